/* The functions on a module's rules that involve its description too: reading, extending, disabling and
 * dumping. */
#include "mir/text/printer.h"
#include "pipeline/api/entries.h"
#include "pipeline/targets.h"
#include "rulecheck/list.h"
#include "rulecheck/report.h"
#include "support/caller.h"

static bool read_rules(Rules *rules, const Source *source)
{
    const RuleFile *file = open_rules(rules->arena, source);
    if (file && !apply_rule_file(rules->module, file))
        rules_break(rules);
    return !rules->module->context->failed;
}

bool gisel_rules_read(gisel_rules *rules, const char *name, const char *text, size_t length)
{
    if (!rules || !context_begin(rules->module->context) ||
        !is_list_given(rules->module->context, text, length, "the text of the rules"))
        return false;
    return read_rules(
        rules, source_from_memory(rules->arena, name ? name : "<rules>", (Text){text, text ? length : 0}));
}

bool gisel_rules_read_file(gisel_rules *rules, const char *path)
{
    return rules && context_begin(rules->module->context) &&
           is_given(rules->module->context, path, "the path of the rules") &&
           read_rules(rules, source_from_file(rules->arena, path));
}

/* Returns the description to which an API call adds its entry, or NULL after an error. */
static Description *begin_addition(Rules *rules)
{
    return rules && module_begin(rules->module) ? begin_additions(rules->module) : NULL;
}

/* Makes the changed description the module's target. An error may have left the description half changed, so
 * it makes the module unusable. */
static bool end_addition(Rules *rules, Description *description)
{
    module_begin_change(rules->module);
    return !rules->module->context->failed && adopt_description(rules->module, description);
}

static bool add_rewrite(Rules *rules, SectionName section, const char *name, const char *row)
{
    Description *description = begin_addition(rules);
    if (!description)
        return false;
    add_text_entry(description, section, name, row);
    return end_addition(rules, description);
}

bool gisel_rules_add_pattern(gisel_rules *rules, const char *name, const char *row)
{
    return add_rewrite(rules, SECTION_patterns, name, row);
}

bool gisel_rules_add_combine(gisel_rules *rules, const char *name, const char *row)
{
    return add_rewrite(rules, SECTION_combines, name, row);
}

bool gisel_rules_add_instruction(gisel_rules *rules, const char *name,
                                 const gisel_instruction_description *given)
{
    Description *description = begin_addition(rules);
    gisel_instruction_description parts = {0};
    if (!description || !TAKE_OPTIONS(description->context, &parts, given))
        return false;
    const EntryKey keys[] = {{"operands", parts.operands ? parts.operands : ""},
                             {"bits", parts.syntax ? number_text(description, parts.bits) : NULL},
                             {"size", parts.bytes ? number_text(description, parts.bytes) : NULL},
                             {"syntax", parts.syntax},
                             {"means", parts.means}};
    add_map_entry(description, SECTION_instructions, name, keys, COUNT_OF(keys));
    return end_addition(rules, description);
}

bool gisel_rules_disable(gisel_rules *rules, const char *name)
{
    if (!rules || !module_begin(rules->module) ||
        !is_given(rules->module->context, name, "the name of a rule"))
        return false;
    Arena arena = arena_make(rules->module->context);
    ListedRules list = list_rules(&arena, rules);
    Description *description = NULL;
    Nearest nearest = {text_of(name)};
    bool is_known = false;
    for (uint32_t i = 0; i < list.count && !arena.context->failed; i++) {
        const ListedRule *listed = &list.items[i];
        if (listed->kind == RULE_HOOK)
            continue;
        nearest_offer(&nearest, listed->name);
        if (!designates_rule(nearest.written, listed))
            continue;
        is_known = true;
        if (listed->kind == RULE_LEGALIZATION)
            rule_set_remove(listed->set, listed->rule);
        else if (!description && !(description = begin_additions(rules->module)))
            break;
        else if (listed->kind == RULE_MAPPING)
            description_drop_mapping(description, listed->rule);
        else
            description_drop_rewrite(
                description, listed->kind == RULE_PATTERN ? REWRITE_PATTERN : REWRITE_COMBINE, listed->name);
    }
    if (!is_known)
        fail_unknown(arena.context, NOWHERE, "rule", &nearest);
    arena_clear(&arena);
    return description ? end_addition(rules, description) : !rules->module->context->failed;
}

/* A target that was made in C has callbacks, which no file can hold, so only its legalization rules are
 * written. */
static bool has_description_to_dump(const Target *target)
{
    const Description *added = target->description;
    if (added && added->api_target)
        return false;
    for (uint32_t i = 0; added && i < added->entries.count; i++)
        if (added->entries.items[i].section == SECTION_combines)
            return true;
    return target->patterns;
}

bool gisel_rules_dump(gisel_rules *rules, const gisel_output *output)
{
    if (!begin_analysis(rules))
        return false;
    const Module *module = rules->module;
    Buffer text = buffer_make(module->context);
    bool has_description = has_description_to_dump(module->target);
    bool has_layout = !has_description && module->target->foreign && !text_is(module->triple, "generic");
    put_format(
        &text, "version: %d\ntarget: ",
        has_description || has_layout || rules->libcalls.count || rules->costs.count ? RULE_FILE_VERSION : 1);
    put_yaml_scalar(&text, module->triple, false);
    put_char(&text, '\n');
    if (has_description)
        print_description(&text, module->target);
    if (has_layout)
        put_format(&text, "data_layout: \"%s\"\n", module->target->data_layout);
    print_libcalls_and_costs(&text, rules);
    print_sets(&text, rules);
    return deliver_text(&text, output);
}
