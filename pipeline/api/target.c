/* <gisel/target.h>: each call adds an entry to a description, as a line of a rule file would. */
#include "pipeline/api/entries.h"
#include "pipeline/targets.h"
#include "support/caller.h"
#include "targets/generic.h"

#include <gisel/target.h>

#include <stdio.h>

struct gisel_target {
    Arena arena; /* It holds this struct too. */
    Description *description;
    const char *mistake;     /* The message of the first failed call, which all later calls repeat. */
    const Target *published; /* Set once a module uses the target. */
    gisel_rules_function *define_rules;
    void *rules_user;
    uint32_t unnamed_count;
    bool has_selector[SHARED_OPCODE_COUNT];
};

static void define_users_rules(Rules *rules, const Module *module)
{
    const gisel_target *target = module->target->description->api_target;
    define_default_rules(rules, module);
    rules_begin_layer(rules, rules->top);
    if (!module->context->failed)
        target->define_rules(target->rules_user, rules);
}

gisel_target *gisel_target_create(gisel_context *context, const char *name, const char *data_layout)
{
    if (!context_begin(context))
        return NULL;
    DataLayout layout;
    if (!name || !is_plain_name(text_of(name)))
        fail(context, NOWHERE, "a target needs a name of letters and digits");
    else if (!data_layout || !data_layout_parse(&layout, text_of(data_layout)))
        fail(context, NOWHERE, "the target %s needs a data layout, such as \"e-p:32:32\"", name);
    Arena arena = arena_make(context);
    gisel_target *target = context->failed ? NULL : ARENA_NEW(&arena, gisel_target);
    if (!target)
        return NULL;
    target->arena = arena;
    Description *d = target->description = description_create(&target->arena, &generic_target);
    if (d) {
        d->api_target = target;
        d->target.name = text_copy(d->arena, text_of(name)).data;
        d->target.data_layout = text_copy(d->arena, text_of(data_layout)).data;
        d->target.define_rules = define_users_rules;
    }
    if (!context->failed)
        return target;
    gisel_target_destroy(target);
    return NULL;
}

void gisel_target_destroy(gisel_target *target)
{
    if (target) {
        Arena arena = target->arena;
        arena_clear(&arena);
    }
}

static bool has_no_mistake(const gisel_target *target)
{
    return !target->mistake || fail(target->arena.context, NOWHERE, "the target %s has a mistake: %s",
                                    target->description->target.name, target->mistake);
}

/* Returns the target's description, or NULL after an error if the target cannot be changed. */
static Description *begin_change(gisel_target *target)
{
    if (!target || !context_begin(target->arena.context) || !has_no_mistake(target))
        return NULL;
    if (target->published)
        fail(target->arena.context, NOWHERE, "the target %s cannot be changed, as a module has used it",
             target->published->name);
    return target->published ? NULL : target->description;
}

/* Returns whether the call has succeeded, and otherwise saves its error in `mistake`. */
static bool end_change(gisel_target *target)
{
    Context *context = target->arena.context;
    if (context->failed) {
        Text message = context->error ? text_copy(&target->arena, text_of(context->error)) : (Text){0};
        target->mistake = message.length ? message.data : "out of memory";
    }
    return !context->failed;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *opcode_text(gisel_opcode opcode)
{
    return opcode && opcode < SHARED_OPCODE_COUNT ? shared_opcodes[opcode].name.data : "COPY";
}

bool gisel_target_add_class(gisel_target *target, const char *name, const char *bank, unsigned bits,
                            const char *registers)
{
    Description *d = begin_change(target);
    if (!d)
        return false;
    const EntryKey keys[] = {{"bank", or_empty(bank)},
                             {"bits", number_text(d, bits)},
                             {"registers", or_empty(registers)},
                             {"holds_vectors", "true"}};
    add_map_entry(d, SECTION_classes, name, keys, COUNT_OF(keys));
    return end_change(target);
}

/* The row has the instruction's name before its sources, but an entry has the name as its key. The name is
 * overwritten with blanks, so that diagnostics keep their columns. */
bool gisel_target_add_instruction(gisel_target *target, const char *row)
{
    Description *d = begin_change(target);
    if (!d)
        return false;
    Source source = {"<api>", text_copy(d->arena, text_of(row))};
    Scanner scanner = scanner_make(d->context, &source, false);
    const char *equals = strchr(scanner.at, '=');
    scanner_skip(&scanner, equals ? (size_t)(equals + 1 - scanner.at) : 0);
    Text written = scanner_take_word(&scanner, "a name"), name = text_copy(d->arena, written);
    if (!d->context->failed) {
        memset((char *)written.data, ' ', written.length);
        add_text_entry(d, SECTION_instructions, name.data, source.text.data);
    }
    return end_change(target);
}

bool gisel_target_set_convention(gisel_target *target, const gisel_convention *given)
{
    Description *d = begin_change(target);
    gisel_convention calls = {0};
    if (!d || !TAKE_OPTIONS(d->context, &calls, given))
        return false;
    const EntryKey settings[] = {{"stack_pointer", calls.stack_pointer},
                                 {"arguments", calls.arguments},
                                 {"results", calls.results},
                                 {"call", calls.call},
                                 {"indirect_call", calls.indirect_call},
                                 {"ret", calls.ret}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        add_text_entry(d, SECTION_convention, settings[i].key, settings[i].text);
    if (!d->context->failed)
        description_publish(d); /* Reports an incomplete convention now, not at first use. */
    return end_change(target);
}

bool gisel_target_set_rules(gisel_target *target, gisel_rules_function *define, void *user)
{
    if (!begin_change(target))
        return false;
    target->define_rules = define;
    target->rules_user = user;
    return true;
}

bool gisel_target_add_mapping(gisel_target *target, gisel_opcode opcode, const char *banks, unsigned cost)
{
    Description *d = begin_change(target);
    if (!d)
        return false;
    const EntryKey keys[] = {
        {"banks", or_empty(banks)}, {"ops", opcode_text(opcode)}, {"cost", number_text(d, cost)}};
    add_map_entry(d, SECTION_mappings, NULL, keys, COUNT_OF(keys));
    return end_change(target);
}

bool gisel_target_set_copy_cost(gisel_target *target, const char *from, const char *to, unsigned cost)
{
    Description *d = begin_change(target);
    if (!d)
        return false;
    const EntryKey keys[] = {{"from", or_empty(from)}, {"to", or_empty(to)}, {"cost", number_text(d, cost)}};
    add_map_entry(d, SECTION_copy_costs, NULL, keys, COUNT_OF(keys));
    return end_change(target);
}

/* Rows that come without a name are numbered in the order of their calls: pattern_1, selector_2 and so on. */
static const char *next_name(gisel_target *target, const char *stem)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%u", stem, ++target->unnamed_count);
    return text_copy(&target->arena, text_of(name)).data;
}

bool gisel_target_add_pattern(gisel_target *target, const char *row)
{
    Description *d = begin_change(target);
    if (d)
        add_text_entry(d, SECTION_patterns, next_name(target, "pattern"), row);
    return d && end_change(target);
}

bool gisel_target_add_combine(gisel_target *target, const char *row)
{
    Description *d = begin_change(target);
    if (d)
        add_text_entry(d, SECTION_combines, next_name(target, "combine"), row);
    return d && end_change(target);
}

bool gisel_target_add_selector(gisel_target *target, gisel_opcode opcode, gisel_action_function *select,
                               void *user)
{
    Description *d = begin_change(target);
    if (!d)
        return false;
    Hook hook = {next_name(target, "selector"), "pattern", (void (*)(void))select, .is_users = true,
                 .user = user};
    if (!select || !opcode_is(opcode, GENERIC) || target->has_selector[opcode])
        fail(d->context, NOWHERE,
             "gisel_target_add_selector takes a function, and a generic opcode that has none yet");
    const Hook *kept = arena_duplicate(d->arena, &hook, sizeof hook);
    if (!d->context->failed)
        target->has_selector[opcode] = description_add_selector(d, opcode, kept);
    return end_change(target);
}

const Target *use_api_target(Context *context, gisel_target *target)
{
    Description *d = target->description;
    if (d->context != context)
        fail(context, NOWHERE, "the target %s belongs to another context", d->target.name);
    else if (has_no_mistake(target) && (!d->target.convention || !target->define_rules))
        fail(context, NOWHERE, "the target %s has no %s", d->target.name,
             d->target.convention ? "rules" : "calling convention");
    if (!context->failed && !target->published)
        target->published = description_publish(d);
    return context->failed ? NULL : target->published;
}
