/* Enumerates and describes the rules of every kind, and prints them for `gisel-rules list`. */
#include "rulecheck/list.h"

#include "regbank/regbank.h"
#include "rulecheck/report.h"
#include "support/caller.h"

const char *const rule_kind_names[RULE_KIND_COUNT] = {"legalization", "combine", "mapping", "pattern",
                                                      "hook"};

static Text mapping_name(Arena *arena, const Target *target, const MappingRow *row)
{
    Buffer name = buffer_make(arena->context);
    put_text(&name, shared_opcodes[row->opcode].name);
    for (unsigned i = 0; i < row->bank_count; i++)
        put_format(&name, ".%.*s", TEXT_FORMAT(target->banks.items[row->banks[i]].name));
    return buffer_to_text(arena, &name);
}

ListedRule describe_rule(Arena *arena, const Target *target, RuleKind kind, const void *rule)
{
    const Rule *step = rule;
    const MappingRow *row = rule;
    const Hook *hook = rule;
    const Rewrite *rewrite = rule;
    switch (kind) {
    case RULE_LEGALIZATION: {
        const char *name = step->action == GISEL_CUSTOM ? step->expr->name : step->written->op->name;
        return (ListedRule){kind, rule, text_of(name), step->place.file, step->place.line};
    }
    case RULE_MAPPING:
        return (ListedRule){kind, rule, mapping_name(arena, target, row), row->file, row->line};
    case RULE_HOOK:
        return (ListedRule){kind, rule, text_of(hook->name), hook->file ? hook->file : "<api>", hook->line};
    default:
        return (ListedRule){kind, rule, text_of(rewrite_name(rewrite)), rewrite_file(rewrite), rewrite->line};
    }
}

static void add_rule(Arena *arena, ListedRules *list, const Target *target, RuleKind kind, const void *rule,
                     Opcode opcode, RuleSet *set)
{
    ListedRule listed = describe_rule(arena, target, kind, rule);
    listed.opcode = opcode;
    listed.set = set;
    ARRAY_PUSH(arena, *list, listed);
}

static void add_rewrites(Arena *arena, ListedRules *list, const Target *target, RuleKind kind,
                         const RewriteTable *table)
{
    for (uint32_t i = 0; table && i < table->rows.count; i++)
        add_rule(arena, list, target, kind, &table->rows.items[i], table->rows.items[i].opcode, NULL);
}

ListedRules list_rules(Arena *arena, const Rules *rules)
{
    const Target *target = rules->module->target;
    ListedRules list = {0};
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        for (const RuleLayer *layer = rules->top; layer; layer = layer->below)
            for (const Rule *rule = layer->sets[opcode] ? layer->sets[opcode]->first : NULL; rule;
                 rule = rule->next)
                add_rule(arena, &list, target, RULE_LEGALIZATION, rule, opcode, layer->sets[opcode]);
    add_rewrites(arena, &list, target, RULE_COMBINE, target->combines);
    for (uint32_t i = 0; target->bank_model && i < target->bank_model->rows.count; i++) {
        const MappingRow *row = &target->bank_model->rows.items[i];
        add_rule(arena, &list, target, RULE_MAPPING, row, row->opcode, NULL);
    }
    add_rewrites(arena, &list, target, RULE_PATTERN, target->patterns);
    for (uint32_t i = 0; i < target->hooks.count; i++) {
        const Hook *hook = target->hooks.items[i];
        if (strcmp(hook->kind, "pattern") != 0 && strcmp(hook->kind, "combine") != 0)
            add_rule(arena, &list, target, RULE_HOOK, hook, 0, NULL);
    }
    return list;
}

bool designates_rule(Text word, const ListedRule *rule)
{
    if (text_equal(word, rule->name))
        return true;
    size_t colon = word.length;
    while (colon && word.data[colon - 1] != ':')
        colon--;
    uint64_t line;
    if (colon < 2 || !text_to_unsigned(text_drop(word, colon), &line) || line != rule->line)
        return false;
    Text file = text_of(rule->file), written = {word.data, colon - 1};
    while (file.length > written.length)
        text_split(&file, '/');
    return text_equal(file, written);
}

void put_on_one_line(Buffer *out, Text text)
{
    bool owes_space = false;
    for (size_t i = 0; i < text.length; i++) {
        bool is_blank = (unsigned char)text.data[i] <= ' ';
        if (!is_blank) {
            put_string(out, owes_space ? " " : "");
            put_char(out, text.data[i]);
        }
        owes_space = is_blank;
    }
}

void put_feature_test(Buffer *out, const Target *target, FeatureTest test)
{
    const char *separator = "";
    static const FeatureName options[] = {{"small_code_model", FEATURE_SMALL_CODE_MODEL},
                                          {"pic", FEATURE_POSITION_INDEPENDENT}};
    for (size_t i = 0; i < COUNT_OF(options) + target->features.count; i++) {
        const FeatureName *feature =
            i < COUNT_OF(options) ? &options[i] : &target->features.items[i - COUNT_OF(options)];
        if (feature->bit & (test.wanted | test.unwanted)) {
            put_format(out, "%s%c%s", separator, feature->bit & test.wanted ? '+' : '-', feature->name);
            separator = ", ";
        }
    }
}

static void put_condition(Buffer *out, const Target *target, FeatureTest test)
{
    put_string(out, test.wanted | test.unwanted ? " when " : "");
    put_feature_test(out, target, test);
}

void put_rule_summary(Buffer *out, const Target *target, const ListedRule *rule)
{
    const MappingRow *row = rule->rule;
    const Rewrite *rewrite = rule->rule;
    if (rule->kind == RULE_LEGALIZATION) {
        put_string(out, action_name(((const Rule *)rule->rule)->action));
    } else if (rule->kind == RULE_HOOK) {
        put_string(out, ((const Hook *)rule->rule)->kind);
    } else if (rule->kind == RULE_MAPPING) {
        put_format(out, "cost %u", row->cost);
        if (row->memory_bits)
            put_format(out, " for accesses of %u bits", row->memory_bits);
        put_condition(out, target, row->when);
    } else if (rewrite->hook) {
        put_format(out, "hook %s", rewrite_hook(target, rewrite)->name);
        put_condition(out, target, rewrite->when);
    } else {
        put_on_one_line(out, text_of(rewrite_text(rewrite)));
    }
}

/* What an argument of `gisel-rules list` can name. */
enum { NAMES_KIND = 1, NAMES_OPCODE = 2, NAMES_RULE = 4 };

static unsigned what_word_names(Text word, const ListedRule *rule)
{
    if (text_is(word, rule_kind_names[rule->kind]))
        return NAMES_KIND;
    if (rule->opcode && text_equal(word, shared_opcodes[rule->opcode].name))
        return NAMES_OPCODE;
    return designates_rule(word, rule) ? NAMES_RULE : 0;
}

/* A kind or an opcode may have no rules. Any other word that names nothing is an error. */
static unsigned classify_word(Context *context, Text word, ListedRules list)
{
    Nearest nearest = {word};
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        if (text_is(word, rule_kind_names[kind]))
            return NAMES_KIND;
        nearest_offer(&nearest, text_of(rule_kind_names[kind]));
    }
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++) {
        if (text_equal(word, shared_opcodes[opcode].name))
            return NAMES_OPCODE;
        nearest_offer(&nearest, shared_opcodes[opcode].name);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        if (designates_rule(word, &list.items[i]))
            return NAMES_RULE;
        nearest_offer(&nearest, list.items[i].name);
    }
    return fail_unknown(context, NOWHERE, "kind, opcode or rule", &nearest);
}

static void put_listed_rule(Buffer *out, const Target *target, const ListedRule *rule)
{
    put_format(out, "%-12s %-20s %-28.*s %s:%u  ", rule_kind_names[rule->kind],
               rule->opcode ? shared_opcodes[rule->opcode].name.data : "-", TEXT_FORMAT(rule->name),
               rule->file, rule->line);
    put_rule_summary(out, target, rule);
    put_char(out, '\n');
}

bool gisel_rules_list(gisel_rules *rules, const char *const *words, size_t count, const gisel_output *output)
{
    if (!begin_analysis(rules) || !are_strings_given(rules->module->context, words, count, "the words"))
        return false;
    Context *context = rules->module->context;
    Arena arena = arena_make(context);
    Buffer text = buffer_make(context);
    ListedRules list = list_rules(&arena, rules);
    unsigned wanted = 0;
    for (size_t i = 0; i < count && !context->failed; i++)
        wanted |= classify_word(context, text_of(words[i]), list);
    for (uint32_t i = 0; i < list.count && !context->failed; i++) {
        unsigned named = 0;
        for (size_t j = 0; j < count; j++)
            named |= what_word_names(text_of(words[j]), &list.items[i]);
        if ((named & wanted) == wanted)
            put_listed_rule(&text, rules->module->target, &list.items[i]);
    }
    arena_clear(&arena);
    return deliver_text(&text, output);
}
