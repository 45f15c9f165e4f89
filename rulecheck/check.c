/* `gisel-rules check`: finds the faults of a set of legalization rules. For each opcode it enumerates
 * legality queries over sampled types (samples.h). For each query it legalizes a harness, which is a test
 * function around one instruction (harness.h), and classifies any failure. If the target has a selector,
 * legal instructions must also be selectable. */
#include "legalizer/file/rule_file.h"
#include "mir/verify/verify.h"
#include "rulecheck/check_rewrites.h"
#include "rulecheck/queries.h"
#include "rulecheck/report.h"
#include "rulecheck/samples.h"
#include "rulecheck/trace_tree.h"

#include <stdlib.h>

/* Limits that bound the time for any rules. The built-in rules stay far below them. */
enum {
    MOST_REGISTERS = 1 << 22,   /* The virtual registers of all harnesses together. */
    MOST_COMPARISONS = 1 << 25, /* The comparisons of types for one opcode. Beyond it, queries are sampled. */
    QUERY_OVERHEAD = 32,        /* The fixed cost of a query, counted in comparisons. */
    SAMPLING_STRIDE = 1000003,  /* A prime, so that the sampled queries are spread over all type indices. */
};

/* All cases with the same kind and culprit (a rule, a rule set, or an opcode without rules) are one fault. */
typedef struct RuleFault {
    const char *kind;
    RulePlace place;
    Text text; /* Describes the first case. */
    uint32_t number, cases;
} RuleFault;

typedef struct RuleChecker {
    Rules *rules;
    bool has_selector;
    HarnessFactory factory;
    Rules *permissive_rules; /* Rules that allow any register, so that a harness needs no casts. */
    Arena arena;
    Buffer text; /* The description of the next fault. */
    ARRAY(RuleFault *) faults;
    Table faults_by_culprit, tried; /* `tried` is a set; see check_query. */
    SampleList legal_types;         /* The types that some legal rule names. */
    Type widest_legal_vector;
    bool has_vectors, has_sampled;
    uint32_t harness_count, opcode_count;
    uint64_t register_count;
    uint32_t largest_size; /* The register count of `largest`, the largest expansion so far. */
    LegalityQuery largest;
} RuleChecker;

/* Finds or adds the entry for a key of `size` bytes. Returns NULL without memory. */
static TableEntry *entry_for(RuleChecker *checker, Table *table, const uint64_t *key, size_t size)
{
    const char *copy = arena_duplicate(&checker->arena, key, size);
    return copy ? table_insert(&checker->arena, table, (Text){copy, size}) : NULL;
}

/* Records a case of a fault, with `checker->text` as its description, and clears that text. */
static void add_fault(RuleChecker *checker, const char *kind, const void *culprit, RulePlace place)
{
    const uint64_t key[] = {(uintptr_t)kind, (uintptr_t)culprit}; /* Each kind is one string literal. */
    TableEntry *entry = entry_for(checker, &checker->faults_by_culprit, key, sizeof key);
    if (entry && !entry->value) {
        RuleFault fault = {kind, place, text_copy(&checker->arena, text_of(buffer_string(&checker->text))),
                           checker->faults.count};
        entry->value = arena_duplicate(&checker->arena, &fault, sizeof fault);
        ARRAY_PUSH(&checker->arena, checker->faults, entry->value);
    }
    if (entry && entry->value)
        ((RuleFault *)entry->value)->cases++;
    checker->text.length = 0;
}

/* The opcode's rules in the topmost layer that has any. */
static const RuleSet *first_set(const Rules *rules, Opcode opcode)
{
    const RuleLayer *layer = rules->top;
    while (layer && !layer->sets[opcode])
        layer = layer->below;
    return layer ? layer->sets[opcode] : NULL;
}

/* Appends the original query, if `failed` is another query that arose while legalizing the original. */
static void put_origin(RuleChecker *checker, const TraceTree *tree, const LegalityQuery *failed)
{
    if (memcmp(failed, &tree->query, sizeof *failed) == 0)
        return;
    put_string(&checker->text, ", on the way from ");
    put_query(&checker->text, &tree->query);
}

/* Reports a query that no rule matches, which the output calls a hole. */
static void report_hole(RuleChecker *checker, const TraceTree *tree, const LegalityQuery *query)
{
    const RuleSet *set = first_set(checker->rules, query->opcode);
    put_string(&checker->text, "no rule matches ");
    put_query(&checker->text, query);
    put_origin(checker, tree, query);
    /* Many opcodes share a default rule set, but the user must add rules for each, so blame the opcode. */
    bool is_default = checker->rules->built_in && set == checker->rules->built_in->sets[query->opcode];
    add_fault(checker, "hole", set && !is_default ? (const void *)set : &shared_opcodes[query->opcode],
              (set ? set : first_set(checker->rules, tree->query.opcode))->place);
}

/* Returns the earliest rule in the file among the steps of a cycle, so that every way into the cycle blames
 * the same rule. The legalizer detects a cycle by a large depth limit, so the deeper half of the steps lies
 * within the cycle. */
static const Rule *culprit_of_cycle(const TraceNode *node)
{
    const Rule *culprit = NULL;
    for (uint32_t min_depth = node->event.depth / 2; node && node->event.depth >= min_depth;
         node = node->parent)
        if (node->event.step.rule && (!culprit || node->event.step.rule->number < culprit->number))
            culprit = node->event.step.rule;
    return culprit;
}

static void report_size(RuleChecker *checker, const LegalityQuery *query, const char *consequence)
{
    const Rule *rule = rules_get_action(checker->rules, query).rule;
    const RuleSet *set = first_set(checker->rules, query->opcode);
    put_query(&checker->text, query);
    put_format(&checker->text, " %s", consequence);
    add_fault(checker, "too large", consequence, rule ? rule->place : set->place);
}

/* Classifies a failed legalization. A rule that says `unsupported`, or an action that refuses with a message
 * of its own, is deliberate and no fault. */
static void report_failure(RuleChecker *checker, const TraceTree *tree)
{
    Buffer *text = &checker->text;
    const TraceNode *node = tree->failed;
    LegalizeFailure failure = node ? node->event.failure : FAILURE_NONE;
    const Rule *rule = node ? node->event.step.rule : NULL;
    if (failure == FAILURE_CYCLE)
        rule = culprit_of_cycle(node);
    bool is_template = rule && rule->expr->named && rule->expr->named->template;
    if (failure == FAILURE_NO_RULE) {
        report_hole(checker, tree, &node->query);
    } else if (failure == FAILURE_TOO_LARGE) {
        report_size(checker, &tree->query, "passes the limit of instructions for one");
    } else if (failure == FAILURE_INVALID_MUTATION || failure == FAILURE_NOT_IMPLEMENTED) {
        put_format(text, "%s asks for ", rule->written->op->name);
        put_action(text, node->event.step);
        put_string(text, " of ");
        put_query(text, &node->query);
        put_origin(checker, tree, &node->query);
        add_fault(checker, failure == FAILURE_NOT_IMPLEMENTED ? "not implemented" : "invalid mutation", rule,
                  rule->place);
    } else if (!node || failure == FAILURE_CYCLE || (failure == FAILURE_REFUSED && is_template)) {
        /* The legalizer's message for a cycle has the steps after a semicolon. */
        const char *advice = failure == FAILURE_CYCLE ? strstr(tree->harness.error.data, "; ") : NULL;
        const RuleSet *set = first_set(checker->rules, tree->query.opcode);
        rule = rule ? rule : rules_get_action(checker->rules, &tree->query).rule;
        put_query(text, &tree->query);
        put_string(text, checker->factory.stays_whole ? " in whole registers" : "");
        put_format(text, ": %s", advice ? advice + 2 : tree->harness.error.data);
        add_fault(checker, advice ? "cycle" : "invalid result", rule ? (const void *)rule : set,
                  rule ? rule->place : set->place);
    }
}

static bool check_selection(RuleChecker *checker, Function *function, const Instance *instance,
                            const Rule *rule)
{
    if (select_harness(function))
        return true;
    put_format(&checker->text, "%s leaves ", rule->written->op->name);
    put_query(&checker->text, &instance->query);
    if (instance->has_immediate)
        put_format(&checker->text, " condition=%s", condition_name((Condition)instance->immediate));
    put_format(&checker->text, ", and %s has no instruction for it", function->target->name);
    add_fault(checker, "cannot be selected", rule, rule->place);
    return false;
}

/* Selects the instruction without the casts of a usual harness, which might fail first. */
static bool can_be_selected(RuleChecker *checker, const LegalityQuery *query, const Rule *rule)
{
    Instance instance = {*query};
    take_next_condition(&instance);
    bool is_selected;
    do {
        Harness harness;
        checker->factory.rules = checker->permissive_rules;
        bool is_built = harness_build(&checker->factory, &instance, &harness);
        checker->factory.rules = checker->rules;
        is_selected = !is_built || check_selection(checker, harness.function, &instance, rule);
        harness_destroy(&harness);
    } while (is_selected && take_next_condition(&instance));
    return is_selected;
}

/* A legal rule that does not test a type index accepts any type there, unless earlier rules catch the others.
 * Tries sizes that no machine has, and reports a fault and returns false if the rule accepts one. */
static bool is_constrained(RuleChecker *checker, const LegalityQuery *query, const Rule *rule)
{
    static const uint32_t odd_sizes[] = {3, 77, 200};
    if (rule_always_holds(rule) || rule->expr->has_callback)
        return true;
    for (unsigned index = 0; index < opcode_type_index_count(query->opcode); index++) {
        if (rule->expr->indices_used >> index & 1)
            continue;
        for (size_t i = 0; i < COUNT_OF(odd_sizes); i++) {
            LegalityQuery odd = *query;
            odd.types[index] = type_with_element_bits(odd.types[index], odd_sizes[i]);
            if (!type_suits_index(odd.opcode, index, odd.types[index]) ||
                rules_get_action(checker->rules, &odd).rule != rule ||
                !is_valid_instance(&checker->factory, &(Instance){odd}))
                continue;
            put_format(&checker->text, "%s does not test type %u, and so accepts ", rule->written->op->name,
                       index);
            put_query(&checker->text, &odd);
            add_fault(checker, "unconstrained type index", rule, rule->place);
            return false;
        }
    }
    return true;
}

static void count_harness(RuleChecker *checker, const TraceTree *tree)
{
    uint32_t size = tree->harness.function->registers.count;
    checker->harness_count++;
    checker->register_count += size;
    if (size > checker->largest_size) {
        checker->largest_size = size;
        checker->largest = tree->query;
    }
    if (checker->register_count > MOST_REGISTERS)
        report_size(checker, &checker->largest,
                    "is the largest of expansions that grow so far that the check has stopped");
}

/* Whether a value of this type may be opaque: defined by an instruction that the artifact combiner cannot
 * look through. The result of a legal instruction is opaque, and so is a copy from a vector register. Such a
 * register is assumed to hold any vector of 2^n >= 32 bits whose elements have 8 to 64 bits. */
static bool may_be_opaque(const void *user, Type type)
{
    const RuleChecker *checker = user;
    return type_is_vector(type)
               ? checker->widest_legal_vector && type_bits(type) >= 32 && is_power_of_two(type_bits(type)) &&
                     type_element_bits(type) >= 8 && type_element_bits(type) <= 64
               : sample_is_in(&checker->legal_types, type);
}

/* Legalizes the query again with opaque operands. A usual harness merges an illegal operand from parts, so
 * the artifact combiner folds the merges and unmerges away. Here each operand stays in one register, so the
 * artifacts must be legalized by their rules. Those rules may refuse, but must terminate. */
static void check_opaque_operands(RuleChecker *checker, const LegalityQuery *query)
{
    bool has_opaque_operand = false;
    for (unsigned i = 0; i < opcode_type_index_count(query->opcode); i++)
        has_opaque_operand |= may_be_opaque(checker, query->types[i]) &&
                              !rules_allow(checker->rules, G_IMPLICIT_DEF, query->types[i], NO_TYPE);
    if (!has_opaque_operand)
        return;
    TraceTree tree;
    checker->factory.stays_whole = may_be_opaque;
    checker->factory.user = checker;
    if (record_trace_tree(&tree, &checker->factory, &(Instance){*query})) {
        LegalizeFailure failure = tree.failed ? tree.failed->event.failure : FAILURE_NONE;
        count_harness(checker, &tree);
        if (failure == FAILURE_CYCLE || failure == FAILURE_TOO_LARGE)
            report_failure(checker, &tree);
    }
    checker->factory.stays_whole = NULL;
    harness_destroy(&tree.harness);
}

/* Checks one query, to which the rules answer `step`. Returns false if the query is no valid instruction. */
static bool check_instance(RuleChecker *checker, const LegalityQuery *query, LegalizeStep step)
{
    bool is_legal = step.action == GISEL_LEGAL && step.rule, is_phi = query->opcode == G_PHI;
    if (is_legal && !is_valid_instance(&checker->factory, &(Instance){*query}))
        return false;
    if (is_legal && (!is_constrained(checker, query, step.rule) ||
                     (checker->has_selector && !is_phi && !can_be_selected(checker, query, step.rule))))
        return true;
    TraceTree tree;
    bool is_built = record_trace_tree(&tree, &checker->factory, &(Instance){*query});
    if (is_built)
        count_harness(checker, &tree);
    if (is_built && !tree.is_legalized)
        report_failure(checker, &tree);
    else if (is_built && checker->has_selector && step.rule &&
             (step.action == GISEL_CUSTOM || (is_legal && is_phi)))
        check_selection(checker, tree.harness.function, &(Instance){*query}, step.rule);
    harness_destroy(&tree.harness);
    if (is_built && tree.is_legalized)
        check_opaque_operands(checker, query);
    return is_built;
}

/* Checks the query if it is legal, or if its rule has not yet been tried with one of its types at that
 * index. */
static void check_query(RuleChecker *checker, const LegalityQuery *query)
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
    if (!is_new || !check_instance(checker, query, step))
        return;
    for (unsigned i = 0; i < MOST_TYPE_INDICES; i++) {
        TableEntry *entry = entry_for(checker, &checker->tried, keys[i], sizeof keys[i]);
        if (entry)
            entry->value = checker; /* Any non-NULL value marks the key as present. */
    }
}

/* Checks the query with a memory operand. An `alignment` of 0 bytes means the natural one. */
static void check_access(RuleChecker *checker, LegalityQuery query, Type memory, uint64_t alignment,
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
    check_query(checker, &query);
}

/* Checks the query with each kind of memory operand that its opcode can have. `sizes` are memory sizes. */
static void check_accesses(RuleChecker *checker, const LegalityQuery *query, const SampleList *sizes)
{
    Opcode opcode = query->opcode;
    Type value = accessed_type(query);
    if (!opcode_mem_operand_count(opcode)) {
        check_query(checker, query);
    } else if (opcode_is(opcode, BULK_MEMORY)) {
        uint32_t length = type_bits(query->types[opcode_type_index_count(opcode) - 1]);
        if (length == 32 || length == 64 || length == type_bits(value))
            check_access(checker, *query, s8, 1, ORDERING_NONE);
    } else if (opcode_is(opcode, LOADS) && opcode_is(opcode, STORES)) {
        check_access(checker, *query, value, 0, ORDERING_MONOTONIC);
    } else if (query_makes_sense(query)) {
        check_access(checker, *query, value, 0, ORDERING_NONE);
        check_access(checker, *query, value, 1, ORDERING_NONE);
        if (opcode == G_LOAD || opcode == G_STORE)
            check_access(checker, *query, value, 0, ORDERING_SEQUENTIAL);
        /* Extending loads and truncating stores. One size is enough for the rarer opcodes. */
        uint32_t count = opcode_is(opcode, INDEXED) || opcode == G_VASTART ? 1 : sizes->count;
        for (uint32_t i = 0; i < count; i++)
            if (type_is_scalar(value) && sizes->items[i] < type_bits(value)) {
                check_access(checker, *query, scalar_type(sizes->items[i]), 0, ORDERING_NONE);
                check_access(checker, *query, scalar_type(sizes->items[i]), 1, ORDERING_NONE);
            }
    }
}

/* Chooses the types that the rules name, and sizes below, between and above those of a usual machine. */
static void choose_types(const RuleChecker *checker, Opcode opcode, const Samples *named, SampleList *types)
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
    if (checker->widest_legal_vector) /* A vector that must be split, but not into lanes. */
        sample_add_type(types, vector_type(2 * type_bits(checker->widest_legal_vector) / 64, s64));
    for (uint32_t i = 0; i < named->types.count; i++)
        sample_add(types, named->types.items[i]);
    for (uint32_t i = 0, count = types->count; i < count; i++)
        if (is_flag_index(opcode, 0) || is_flag_index(opcode, 1))
            sample_add_type(types, type_of_condition(types->items[i]));
}

/* Checks the Cartesian product of the types that suit each type index, or a sample if that is too large. */
static void check_opcode(RuleChecker *checker, Opcode opcode)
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
    uint64_t tried =
        MIN(count, 1 + MOST_COMPARISONS / (comparisons_per_query(checker->rules, opcode) + QUERY_OVERHEAD));
    checker->has_sampled |= tried < count;
    for (uint64_t i = 0; i < tried; i++) {
        LegalityQuery query = {.opcode = (uint16_t)opcode};
        uint64_t number = tried < count ? i * SAMPLING_STRIDE % count : i;
        /* Decode `number` in mixed radix, with one digit for each type index. */
        for (unsigned index = MOST_TYPE_INDICES; index--; number /= types[index].count)
            query.types[index] = types[index].items[number % types[index].count];
        check_accesses(checker, &query, &named.memory_bits);
    }
    checker->opcode_count++;
}

static void collect_legal_types(RuleChecker *checker)
{
    Samples samples = {0};
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        FOR_EACH_RULE (at, checker->rules, opcode)
            if (at.rule->action == GISEL_LEGAL && !opcode_is(opcode, ARTIFACT) &&
                !opcode_mem_operand_count(opcode))
                samples_of_expr(&samples, checker->rules->module, at.rule->expr);
    checker->legal_types = samples.types;
    for (uint32_t i = 0; i < samples.types.count; i++) {
        Type type = samples.types.items[i];
        if (type_is_vector(type) && !type_is_scalable(type) &&
            type_bits(type) > type_bits(checker->widest_legal_vector))
            checker->widest_legal_vector = type;
    }
}

static bool mentions_vectors(const Rules *rules)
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

/* A layer is meant to override the layers below, so each layer is examined alone. A rule such as clamp_scalar
 * expands into two consecutive rules (`written` differs from `expr`), and is reachable if either
 * of them is. */
static void find_unreachable_rules(RuleChecker *checker, const RuleLayer *layer, bool *reached)
{
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (layer->sets[opcode])
            mark_reached_rules(checker->rules, layer->sets[opcode], opcode, reached);
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        const RuleSet *set = layer->sets[opcode];
        if (!set || set->opcode != opcode) /* A set that several opcodes share is examined once. */
            continue;
        for (const Rule *rule = set->first; rule; rule = rule->next) {
            bool is_reached = reached[rule->number];
            if (rule->written != rule->expr && rule->next) {
                rule = rule->next;
                is_reached |= reached[rule->number];
            }
            if (is_reached)
                continue;
            put_format(&checker->text, "no instruction that comes as far as %s matches it",
                       rule->written->op->name);
            add_fault(checker, "unreachable rule", rule, rule->place);
        }
    }
}

static void find_shadowed_rows(RuleChecker *checker, const RewriteTable *table)
{
    for (uint32_t i = 0; table && i < table->rows.count; i++) {
        const Rewrite *row = &table->rows.items[i],
                      *earlier = shadowing_row(checker->rules->module->target, table, row);
        if (!earlier)
            continue;
        put_format(&checker->text, "%s at line %u takes every instruction that %s matches",
                   rewrite_name(earlier), earlier->line, rewrite_name(row));
        add_fault(checker, "shadowed", row, (RulePlace){rewrite_file(row), row->line});
    }
}

static int compare_faults(const void *first, const void *second)
{
    const RuleFault *a = *(const RuleFault *const *)first, *b = *(const RuleFault *const *)second;
    int order = strcmp(a->place.file, b->place.file);
    if (order)
        return order;
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void put_faults(RuleChecker *checker, Buffer *out)
{
    uint32_t count = checker->faults.count;
    if (count)
        qsort((void *)checker->faults.items, count, sizeof(RuleFault *), compare_faults);
    for (uint32_t i = 0; i < count; i++) {
        const RuleFault *fault = checker->faults.items[i];
        put_format(out, "%s:%u: %s: %.*s", fault->place.file, fault->place.line, fault->kind,
                   TEXT_FORMAT(fault->text));
        if (fault->cases > 1)
            put_format(out, " (and %u more case%s)", fault->cases - 1, plural(fault->cases - 1));
        put_char(out, '\n');
    }
    put_missing_parts(out, checker->rules->module->target);
    put_format(out, "%u fault%s in the rules of %u opcode%s, tried on %u instruction%s%s%s\n", count,
               plural(count), checker->opcode_count, plural(checker->opcode_count), checker->harness_count,
               plural(checker->harness_count), checker->has_vectors ? "" : " without vectors",
               checker->has_sampled ? "; the rules name too many types to try all that go together" : "");
}

bool gisel_rules_check(gisel_rules *rules, const gisel_output *output, size_t *fault_count)
{
    if (!begin_analysis(rules))
        return false;
    Context *context = rules->module->context;
    RuleChecker checker = {rules,
                           .has_selector = rules->module->target->patterns,
                           .permissive_rules = rules_create(rules->module),
                           .arena = arena_make(context),
                           .text = buffer_make(context),
                           .has_vectors = mentions_vectors(rules)};
    gisel_always_legal(gisel_rules_for(checker.permissive_rules, G_IMPLICIT_DEF));
    collect_legal_types(&checker);
    bool *reached = ARENA_ARRAY(&checker.arena, bool, rules->rule_count + 1);
    if (harness_factory_open(&checker.factory, rules->module, rules)) {
        /* Built-in rules are examined only if there are no others. */
        for (const RuleLayer *layer = rules->top; layer && (layer != rules->built_in || layer == rules->top);
             layer = layer->below)
            find_unreachable_rules(&checker, layer, reached);
        for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
            if (first_set(rules, opcode) && checker.register_count <= MOST_REGISTERS)
                check_opcode(&checker, opcode);
    }
    harness_factory_close(&checker.factory);
    find_shadowed_rows(&checker, rules->module->target->combines);
    find_shadowed_rows(&checker, rules->module->target->patterns);
    if (!checker.opcode_count)
        fail(context, NOWHERE, "there are no rules to check for %.*s; give it some with -rules=FILE",
             TEXT_FORMAT(rules->module->triple));
    if (!context->failed)
        put_faults(&checker, &checker.text);
    arena_clear(&checker.arena);
    if (fault_count)
        *fault_count = checker.faults.count;
    return deliver_text(&checker.text, output);
}
