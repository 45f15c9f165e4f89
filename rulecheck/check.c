#include "rulecheck/check.h"

#include "legalizer/file/rule_file.h"
#include "mir/verify/verify.h"
#include "rulecheck/explain.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "rulecheck/samples.h"
#include "support/attempt.h"

#include <stdlib.h>

/* What bounds the time, whatever the rules: the registers of all probes together, and the types that the
 * queries of one opcode are compared with. The built-in rules stay far below both. */
enum { MOST_REGISTERS = 1 << 22, MOST_COMPARISONS = 1 << 25, SPREADING_PRIME = 1000003 };

typedef enum FaultKind {
    FAULT_HOLE,
    FAULT_UNREACHABLE,
    FAULT_UNCONSTRAINED,
    FAULT_INVALID_MUTATION,
    FAULT_NOT_IMPLEMENTED,
    FAULT_INVALID_RESULT,
    FAULT_CYCLE,
    FAULT_TOO_LARGE,
    FAULT_UNSELECTABLE,
} FaultKind;

static const char *const fault_names[] = {"hole",
                                          "unreachable rule",
                                          "unconstrained type index",
                                          "invalid mutation",
                                          "not implemented",
                                          "invalid result",
                                          "cycle",
                                          "too large",
                                          "cannot be selected"};

/* One stands for all of its kind with the same culprit: a rule, a set, or an opcode without one. */
typedef struct Fault {
    FaultKind kind;
    RulePlace place;
    Text text;
    uint32_t number, cases;
} Fault;

typedef struct Checker {
    Rules *rules;
    SelectFunction *select;
    Prober prober;
    Rules *holding_all; /* With these a probe has no casts around its instruction. */
    Arena arena;
    Buffer text; /* Of the fault that is being described. */
    ARRAY(Fault *) faults;
    Table faults_by_culprit, tried;
    bool has_vectors, has_sampled;
    uint32_t probe_count, opcode_count;
    uint64_t register_count;
    uint32_t largest_size;
    LegalityQuery largest;
} Checker;

/* NULL without memory. */
static TableEntry *entry_for(Checker *checker, Table *table, const uint64_t *key, size_t size)
{
    const char *copy = arena_duplicate(&checker->arena, key, size);
    return copy ? table_insert(&checker->arena, table, (Text){copy, size}) : NULL;
}

/* Takes the checker's text. */
static void add_fault(Checker *checker, FaultKind kind, const void *culprit, RulePlace place)
{
    const uint64_t key[] = {kind, (uintptr_t)culprit};
    TableEntry *entry = entry_for(checker, &checker->faults_by_culprit, key, sizeof key);
    if (entry && !entry->value) {
        Fault fault = {kind, place, text_copy(&checker->arena, text_of(buffer_string(&checker->text))),
                       checker->faults.count};
        entry->value = arena_duplicate(&checker->arena, &fault, sizeof fault);
        ARRAY_PUSH(&checker->arena, checker->faults, entry->value);
    }
    if (entry && entry->value)
        ((Fault *)entry->value)->cases++;
    checker->text.length = 0;
}

static const RuleSet *first_set(const Rules *rules, Opcode opcode)
{
    const RuleLayer *layer = rules->top;
    while (layer && !layer->sets[opcode])
        layer = layer->below;
    return layer ? layer->sets[opcode] : NULL;
}

/* ---- One probe ---- */

static void put_origin(Checker *checker, const Story *story, const LegalityQuery *failed)
{
    if (memcmp(failed, &story->query, sizeof *failed) == 0)
        return;
    put_string(&checker->text, ", on the way from ");
    put_query(&checker->text, &story->query);
}

static void report_hole(Checker *checker, const Story *story, const LegalityQuery *query)
{
    const RuleSet *set = first_set(checker->rules, query->opcode);
    put_string(&checker->text, "no rule matches ");
    put_query(&checker->text, query);
    put_origin(checker, story, query);
    add_fault(checker, FAULT_HOLE, set ? (const void *)set : &shared_opcodes[query->opcode],
              (set ? set : first_set(checker->rules, story->query.opcode))->place);
}

/* The one that is written first among the steps of the cycle, so that each way into it finds the same. */
static const Rule *culprit_of_cycle(const StoryNode *node)
{
    const Rule *culprit = NULL;
    for (uint32_t least_depth = node->event.depth / 2; node && node->event.depth >= least_depth;
         node = node->parent)
        if (node->event.step.rule && (!culprit || node->event.step.rule->number < culprit->number))
            culprit = node->event.step.rule;
    return culprit;
}

static void report_size(Checker *checker, const LegalityQuery *query, const char *consequence)
{
    const Rule *rule = rules_get_action(checker->rules, query).rule;
    const RuleSet *set = first_set(checker->rules, query->opcode);
    put_query(&checker->text, query);
    put_format(&checker->text, " %s", consequence);
    add_fault(checker, FAULT_TOO_LARGE, consequence, rule ? rule->place : set->place);
}

/* A rule that says `unsupported`, and an action that refuses with a message of its own, mean what they do. */
static void report_failure(Checker *checker, const Story *story)
{
    Buffer *text = &checker->text;
    const StoryNode *node = story->failed;
    LegalizeFailure failure = node ? node->event.failure : FAILURE_NONE;
    const Rule *rule = failure == FAILURE_CYCLE ? culprit_of_cycle(node)
                       : node                   ? node->event.step.rule
                                                : NULL;
    bool is_template = rule && rule->expr->named && rule->expr->named->template;
    if (failure == FAILURE_NO_RULE) {
        report_hole(checker, story, &node->query);
    } else if (failure == FAILURE_TOO_LARGE) {
        report_size(checker, &story->query, "passes the limit of instructions for one");
    } else if (failure == FAILURE_INVALID_MUTATION || failure == FAILURE_NOT_IMPLEMENTED) {
        put_format(text, "%s asks for ", rule->written->op->name);
        put_action(text, node->event.step);
        put_string(text, " of ");
        put_query(text, &node->query);
        put_origin(checker, story, &node->query);
        add_fault(checker,
                  failure == FAILURE_NOT_IMPLEMENTED ? FAULT_NOT_IMPLEMENTED : FAULT_INVALID_MUTATION, rule,
                  rule->place);
    } else if (!node || failure == FAILURE_CYCLE || (failure == FAILURE_REFUSED && is_template)) {
        const char *advice = failure == FAILURE_CYCLE ? strstr(story->probe.error.data, "; ") : NULL;
        const RuleSet *set = first_set(checker->rules, story->query.opcode);
        rule = rule ? rule : rules_get_action(checker->rules, &story->query).rule;
        put_query(text, &story->query);
        put_format(text, ": %s", advice ? advice + 2 : story->probe.error.data);
        add_fault(checker, advice ? FAULT_CYCLE : FAULT_INVALID_RESULT, rule ? (const void *)rule : set,
                  rule ? rule->place : set->place);
    }
}

static bool check_selection(Checker *checker, Function *function, const LegalityQuery *query,
                            const Rule *rule)
{
    Text error;
    function->is_legalized = true;
    Attempt attempt = attempt_begin(function->context);
    checker->select(function);
    if (attempt_end(attempt, &function->arena, &error))
        return true;
    put_format(&checker->text, "%s leaves ", rule->written->op->name);
    put_query(&checker->text, query);
    put_format(&checker->text, ", and %s has no instruction for it", function->target->name);
    add_fault(checker, FAULT_UNSELECTABLE, rule, rule->place);
    return false;
}

/* The instruction alone, since the casts around it might fail first. */
static bool can_be_selected(Checker *checker, const LegalityQuery *query, const Rule *rule)
{
    Probe probe;
    checker->prober.rules = checker->holding_all;
    bool is_built = probe_build(&checker->prober, &(Subject){*query}, &probe);
    checker->prober.rules = checker->rules;
    bool can = !is_built || check_selection(checker, probe.function, query, rule);
    probe_destroy(&probe);
    return can;
}

static bool is_valid(Checker *checker, const LegalityQuery *query)
{
    Probe probe;
    bool is_built = probe_build(&checker->prober, &(Subject){*query}, &probe);
    probe_destroy(&probe);
    return is_built;
}

/* A legal rule that says nothing of an index lets any type through, unless earlier rules have seen to it. */
static bool is_constrained(Checker *checker, const LegalityQuery *query, const Rule *rule)
{
    static const uint32_t odd_sizes[] = {3, 77, 200};
    if (rule_always_holds(rule) || rule->expr->has_callback)
        return true;
    for (unsigned index = 0; index < opcode_type_index_count(query->opcode); index++) {
        for (size_t i = 0; i < COUNT_OF(odd_sizes) && !(rule->expr->indices_used >> index & 1); i++) {
            LegalityQuery odd = *query;
            odd.types[index] = type_with_element_bits(odd.types[index], odd_sizes[i]);
            if (!type_suits_index(odd.opcode, index, odd.types[index]) ||
                rules_get_action(checker->rules, &odd).rule != rule || !is_valid(checker, &odd))
                continue;
            put_format(&checker->text, "%s does not test type %u, and so accepts ", rule->written->op->name,
                       index);
            put_query(&checker->text, &odd);
            add_fault(checker, FAULT_UNCONSTRAINED, rule, rule->place);
            return false;
        }
    }
    return true;
}

static void count_probe(Checker *checker, const Story *story)
{
    uint32_t size = story->probe.function->registers.count;
    checker->probe_count++;
    checker->register_count += size;
    if (size > checker->largest_size) {
        checker->largest_size = size;
        checker->largest = story->query;
    }
    if (checker->register_count > MOST_REGISTERS)
        report_size(checker, &checker->largest,
                    "is the largest of expansions that grow so far that the check has stopped");
}

/* False if the query is no valid instruction. */
static bool run_probe(Checker *checker, const LegalityQuery *query, LegalizeStep step)
{
    bool is_legal = step.action == GISEL_LEGAL && step.rule, is_phi = query->opcode == G_PHI;
    if (is_legal && !is_valid(checker, query))
        return false;
    if (is_legal && (!is_constrained(checker, query, step.rule) ||
                     (checker->select && !is_phi && !can_be_selected(checker, query, step.rule))))
        return true;
    Story story;
    bool is_built = story_begin(&story, &checker->prober, &(Subject){*query});
    if (is_built)
        count_probe(checker, &story);
    if (is_built && !story.is_legalized)
        report_failure(checker, &story);
    else if (is_built && checker->select && step.rule &&
             (step.action == GISEL_CUSTOM || (is_legal && is_phi)))
        check_selection(checker, story.probe.function, query, step.rule);
    story_end(&story);
    return is_built;
}

/* Of the queries that one rule answers, enough are tried that each type has stood at each index. */
static void consider(Checker *checker, const LegalityQuery *query)
{
    if (!query_makes_sense(query) || checker->rules->module->context->failed ||
        checker->register_count > MOST_REGISTERS)
        return;
    LegalizeStep step = rules_get_action(checker->rules, query);
    uint64_t keys[MOST_TYPE_INDICES][6];
    bool is_new = step.action == GISEL_LEGAL;
    for (unsigned i = 0; i < MOST_TYPE_INDICES; i++) {
        const uint64_t key[] = {(uintptr_t)step.rule,  query->opcode * MOST_TYPE_INDICES + i,
                                query->types[i],       query->memory_type,
                                query->alignment_bits, query->ordering};
        memcpy(keys[i], key, sizeof key);
        is_new |= !table_find(&checker->tried, (Text){(const char *)key, sizeof key});
    }
    if (!is_new || !run_probe(checker, query, step))
        return;
    for (unsigned i = 0; i < MOST_TYPE_INDICES; i++) {
        TableEntry *entry = entry_for(checker, &checker->tried, keys[i], sizeof keys[i]);
        if (entry)
            entry->value = checker;
    }
}

/* ---- The probes of an opcode ---- */

static void consider_access(Checker *checker, LegalityQuery query, Type memory, uint64_t alignment,
                            Ordering ordering)
{
    query.memory_type = memory;
    query.alignment_bits = (uint32_t)(8 * (alignment ? alignment : next_power_of_two(type_bytes(memory))));
    query.ordering = (uint8_t)ordering;
    if (opcode_mem_operand_count(query.opcode) == 2) {
        query.source_bits = 8;
        query.source_alignment_bits = query.alignment_bits;
    }
    if (query.opcode == G_ATOMIC_CMPXCHG || query.opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        query.failure_ordering = ORDERING_MONOTONIC;
    consider(checker, &query);
}

static void consider_accesses(Checker *checker, const LegalityQuery *query, const SampleList *sizes)
{
    Opcode opcode = query->opcode;
    Type value = query->types[opcode == G_INDEXED_STORE];
    if (!opcode_mem_operand_count(opcode)) {
        consider(checker, query);
    } else if (opcode_is(opcode, BULK_MEMORY)) {
        uint32_t length = type_bits(query->types[opcode_type_index_count(opcode) - 1]);
        if (length == 32 || length == 64 || length == type_bits(value))
            consider_access(checker, *query, s8, 1, ORDERING_NONE);
    } else if (opcode_is(opcode, LOADS) && opcode_is(opcode, STORES)) {
        consider_access(checker, *query, value, 0, ORDERING_MONOTONIC);
    } else if (query_makes_sense(query)) {
        bool is_plain = !opcode_is(opcode, INDEXED) && opcode != G_VASTART;
        for (uint32_t i = 0; i <= (is_plain && type_is_scalar(value) ? sizes->count : 1); i++) {
            Type memory = i ? scalar_type(sizes->items[i - 1]) : value;
            if (i && (!type_is_scalar(value) || type_bits(memory) >= type_bits(value)))
                continue;
            consider_access(checker, *query, memory, 0, ORDERING_NONE);
            consider_access(checker, *query, memory, 1, ORDERING_NONE);
            if ((opcode == G_LOAD || opcode == G_STORE) && !i)
                consider_access(checker, *query, memory, 0, ORDERING_SEQUENTIAL);
        }
    }
}

/* Those that the rules name, and usual ones: sizes below, between and above a machine's. */
static void choose_types(const Checker *checker, Opcode opcode, const Samples *named, SampleList *types)
{
    static const uint32_t sizes[] = {32, 64, 8, 16, 1, 13, 48, 65, 128};
    const Module *module = checker->rules->module;
    Type pointer = module_pointer_type(module);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sample_add(types, scalar_type(sizes[i]));
    for (uint32_t i = 0; i < named->bits.count; i++)
        if (named->bits.items[i] >= 128)
            sample_add_type(types, scalar_type(2 * named->bits.items[i]));
    sample_add(types, pointer);
    if (opcode == G_ADDRSPACE_CAST)
        sample_add(types, layout_pointer_type(&module->layout, 1));
    const Type vectors[] = {vector_type(2, s32), vector_type(4, s32), vector_type(3, s8),
                            vector_type(4, s8),  vector_type(2, s64), vector_type(2, pointer)};
    for (size_t i = 0; checker->has_vectors && i < COUNT_OF(vectors); i++)
        sample_add(types, vectors[i]);
    for (uint32_t i = 0; i < named->types.count; i++)
        sample_add(types, named->types.items[i]);
    for (uint32_t i = 0, count = types->count; i < count; i++)
        if (is_flag_index(opcode, 0) || is_flag_index(opcode, 1))
            sample_add_type(types, type_of_condition(types->items[i]));
}

static void probe_opcode(Checker *checker, Opcode opcode)
{
    Samples named = {.memory_bits = {{8, 16, 24, 32}, 4}};
    SampleList all = {0}, types[MOST_TYPE_INDICES] = {0};
    FOR_EACH_RULE (at, checker->rules, opcode)
        samples_of_expr(&named, checker->rules->module, at.rule->expr);
    choose_types(checker, opcode, &named, &all);
    for (unsigned index = 0; index < MOST_TYPE_INDICES; index++) {
        for (uint32_t i = 0; index < opcode_type_index_count(opcode) && i < all.count; i++) {
            Type type = all.items[i];
            if (type_suits_index(opcode, index, type) &&
                (!is_flag_index(opcode, index) || type_element(type) == s1 ||
                 sample_is_in(&named.types, type)))
                sample_add(&types[index], type);
        }
        if (index >= opcode_type_index_count(opcode))
            sample_add(&types[index], NO_TYPE);
    }
    uint64_t count = (uint64_t)types[0].count * types[1].count * types[2].count;
    uint64_t tried = MIN(count, 1 + MOST_COMPARISONS / (comparisons_per_query(checker->rules, opcode) + 32));
    checker->has_sampled |= tried < count;
    for (uint64_t i = 0; i < tried; i++) {
        LegalityQuery query = {.opcode = (uint16_t)opcode};
        uint64_t number = tried < count ? i * SPREADING_PRIME % count : i;
        for (unsigned index = MOST_TYPE_INDICES; index--; number /= types[index].count)
            query.types[index] = types[index].items[number % types[index].count];
        consider_accesses(checker, &query, &named.memory_bits);
    }
    checker->opcode_count++;
}

/* ---- All the rules ---- */

static bool speaks_of_vectors(const Rules *rules)
{
    Samples samples = {0};
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        FOR_EACH_RULE (at, rules, opcode) {
            samples_of_expr(&samples, rules->module, at.rule->expr);
            if (samples.lanes.count || at.rule->action == GISEL_FEWER_ELEMENTS ||
                at.rule->action == GISEL_MORE_ELEMENTS)
                return true;
        }
    }
    return false;
}

/* A layer is meant to hide rules below it, so each is looked at alone. A pair is reached if either of its
 * rules is. */
static void find_unreachable_rules(Checker *checker, const RuleLayer *layer, bool *reached)
{
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (layer->sets[opcode])
            mark_reached_rules(checker->rules, layer->sets[opcode], opcode, reached);
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        const RuleSet *set = layer->sets[opcode];
        for (const Rule *rule = set && set->opcode == opcode ? set->first : NULL; rule; rule = rule->next) {
            bool is_reached = reached[rule->number];
            if (rule->written != rule->expr && rule->next)
                is_reached |= reached[(rule = rule->next)->number];
            if (is_reached)
                continue;
            put_format(&checker->text, "no instruction that comes as far as %s matches it",
                       rule->written->op->name);
            add_fault(checker, FAULT_UNREACHABLE, rule, rule->place);
        }
    }
}

static int compare_faults(const void *first, const void *second)
{
    const Fault *a = *(const Fault *const *)first, *b = *(const Fault *const *)second;
    int order = strcmp(a->place.file, b->place.file);
    if (order || a->place.line != b->place.line)
        return order ? order : a->place.line < b->place.line ? -1 : 1;
    return a->number < b->number ? -1 : a != b;
}

static void put_faults(Checker *checker, Buffer *out)
{
    uint32_t count = checker->faults.count;
    if (count)
        qsort((void *)checker->faults.items, count, sizeof(Fault *), compare_faults);
    for (uint32_t i = 0; i < count; i++) {
        const Fault *fault = checker->faults.items[i];
        put_format(out, "%s:%u: %s: %.*s", fault->place.file, fault->place.line, fault_names[fault->kind],
                   TEXT_FORMAT(fault->text));
        if (fault->cases > 1)
            put_format(out, " (and %u more case%s)", fault->cases - 1, plural(fault->cases - 1));
        put_char(out, '\n');
    }
    put_format(out, "%u fault%s in the rules of %u opcode%s, tried on %u instruction%s%s%s\n", count,
               plural(count), checker->opcode_count, plural(checker->opcode_count), checker->probe_count,
               plural(checker->probe_count), checker->has_vectors ? "" : " without vectors",
               checker->has_sampled ? "; the rules name too many types to try all that go together" : "");
}

size_t check_rules(Rules *rules, SelectFunction *select, Buffer *out)
{
    Context *context = out->context;
    Checker checker = {rules,
                       select,
                       .holding_all = rules_create(rules->module),
                       .arena = arena_make(context),
                       .text = buffer_make(context),
                       .has_vectors = speaks_of_vectors(rules)};
    gisel_always_legal(gisel_rules_for(checker.holding_all, G_IMPLICIT_DEF));
    bool *reached = ARENA_ARRAY(&checker.arena, bool, rules->rule_count + 1);
    if (prober_open(&checker.prober, rules->module, rules)) {
        for (const RuleLayer *layer = rules->top; layer && (layer != rules->built_in || layer == rules->top);
             layer = layer->below)
            find_unreachable_rules(&checker, layer, reached);
        for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
            if (first_set(rules, opcode) && checker.register_count <= MOST_REGISTERS)
                probe_opcode(&checker, opcode);
    }
    prober_close(&checker.prober);
    if (!checker.opcode_count)
        fail(context, NOWHERE, "there are no rules to check for %.*s; give it some with -rules=FILE",
             TEXT_FORMAT(rules->module->triple));
    if (!context->failed)
        put_faults(&checker, out);
    arena_clear(&checker.arena);
    buffer_release(&checker.text);
    return checker.faults.count;
}
