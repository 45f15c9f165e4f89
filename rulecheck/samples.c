/* Collects the types and numbers that rules name, and uses them to find the rules that no query reaches. */
#include "rulecheck/samples.h"

#include "mir/verify/verify.h"

bool sample_is_in(const SampleList *list, uint64_t value)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == value)
            return true;
    return false;
}

void sample_add(SampleList *list, uint64_t value)
{
    if (sample_is_in(list, value))
        return;
    if (list->count < MOST_SAMPLES)
        list->items[list->count++] = value;
    else
        list->is_cut = true;
}

void sample_add_type(SampleList *list, Type type)
{
    if (type_is_valid(type))
        sample_add(list, type);
}

static void note_type(Samples *samples, Type type)
{
    if (!type_is_valid(type))
        return;
    sample_add(&samples->types, type);
    sample_add(&samples->types, type_element(type));
    sample_add(&samples->bits, type_element_bits(type));
    if (type_is_vector(type))
        sample_add(&samples->lanes, type_lanes(type));
}

/* Collects a rule's lists of types. A memory descriptor is two types, a memory type and an alignment. */
static void note_lists(Samples *samples, const RuleExpr *expr)
{
    bool is_product = expr->op->test == TEST_in_product;
    for (uint32_t list = 0; list < (is_product ? expr->width : 1); list++) {
        for (size_t i = 0; i < expr->lists[list].count; i++) {
            Type type = expr->lists[list].types[i];
            if (expr->width != MEM_DESC_WIDTH || i % MEM_DESC_WIDTH < 2)
                note_type(samples, type);
            else if (i % MEM_DESC_WIDTH == 2)
                sample_add(&samples->memory_bits, type_bits(type));
            else
                sample_add(&samples->alignments, next_power_of_two(MAX(type, 8)));
        }
    }
}

void samples_of_expr(Samples *samples, const Module *module, const RuleExpr *expr)
{
    if (!expr)
        return;
    note_type(samples, expr->type);
    if (expr->lists)
        note_lists(samples, expr);
    FOR_EACH_PARAMETER (parameter, expr->op) {
        RuleParameterId name = (RuleParameterId)(parameter - rule_parameters);
        if (name == PARAMETER_count)
            sample_add(&samples->lanes, expr->number);
        else if (name == PARAMETER_bits || (name == PARAMETER_least && expr->number))
            sample_add(expr->mem_operands_used ? &samples->memory_bits : &samples->bits, expr->number);
        else if (name == PARAMETER_space && expr->number != GISEL_ANY_SPACE)
            note_type(samples, layout_pointer_type(&module->layout, (uint32_t)expr->number));
    }
    samples_of_expr(samples, module, expr->predicate);
    samples_of_expr(samples, module, expr->mutation);
    for (uint32_t i = 0; i < expr->predicate_count; i++)
        samples_of_expr(samples, module, expr->predicates[i]);
}

static uint64_t comparisons_of(const RuleExpr *expr)
{
    if (!expr)
        return 0;
    uint64_t count = 1 + comparisons_of(expr->predicate);
    for (uint32_t i = 0; expr->lists && i < (expr->op->test == TEST_in_product ? expr->width : 1); i++)
        count += expr->lists[i].count / expr->width;
    for (uint32_t i = 0; i < expr->predicate_count; i++)
        count += comparisons_of(expr->predicates[i]);
    return count;
}

uint64_t comparisons_per_query(const Rules *rules, Opcode opcode)
{
    uint64_t count = 0;
    FOR_EACH_RULE (at, rules, opcode)
        count += comparisons_of(at.rule->expr);
    return count;
}

/* The search for reachable rules only evaluates predicates, so it can afford many more types than check.c.
 * These limits bound its time for each opcode. */
enum { MOST_QUERIES = 1 << 22, MOST_COMPARISONS = 1 << 28 };

/* Adds each number's neighbours, nearest powers of two and multiples; and then the usual numbers. */
static void add_neighbours(SampleList *list, const uint64_t *usual, size_t usual_count)
{
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        uint64_t value = list->items[i], above = next_power_of_two(value + 1);
        const uint64_t near[] = {value - 1, value + 1, next_power_of_two(value) / 2,
                                 above,     2 * value, 3 * value};
        for (size_t j = 0; j < COUNT_OF(near); j++)
            if (near[j] && near[j] <= LIMIT_VALUE_BITS)
                sample_add(list, near[j]);
    }
    for (size_t i = 0; i < usual_count; i++)
        sample_add(list, usual[i]);
}

/* Extends `samples->types` with scalars, pointers and vectors around each named size and length. */
static void spread_types(Samples *samples, const Module *module)
{
    static const uint64_t bits[] = {1, 3, 8, 16, 32, 64, 128}, lanes[] = {2, 3, 4, 1024};
    SampleList *types = &samples->types, elements = {0};
    sample_add(types, module_pointer_type(module));
    sample_add(types, layout_pointer_type(&module->layout, LIMIT_ADDRESS_SPACE));
    const Type usual[] = {s1, scalar_type(3), s8, s32, scalar_type(1024), module_pointer_type(module)};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        sample_add(&elements, usual[i]);
    for (uint32_t i = 0; i < types->count; i++)
        sample_add(&elements, type_element(types->items[i]));
    for (uint32_t i = 0; i < samples->bits.count; i++) {
        sample_add(&elements, scalar_type(samples->bits.items[i]));
        sample_add_type(types, GISEL_VECTOR(2, scalar_type(samples->bits.items[i] / 2)));
    }
    add_neighbours(&samples->bits, bits, COUNT_OF(bits));
    add_neighbours(&samples->lanes, lanes, COUNT_OF(lanes));
    for (uint32_t i = 0; i < samples->bits.count; i++) {
        sample_add_type(types, scalar_type(samples->bits.items[i]));
        sample_add_type(types, GISEL_VECTOR(2, scalar_type(samples->bits.items[i])));
    }
    for (uint32_t i = 0; i < elements.count; i++)
        for (uint32_t j = 0; j < samples->lanes.count; j++)
            sample_add_type(types, vector_type(MIN(samples->lanes.items[j], LIMIT_LANES), elements.items[i]));
    sample_add(types, GISEL_SCALABLE_VECTOR(2, s32));
}

/* Queries are the Cartesian product of these axes, the first of which are the type indices. */
enum { MEMORY_AXIS = MOST_TYPE_INDICES, ALIGNMENT_AXIS, ORDERING_AXIS, AXIS_COUNT };

/* Chooses the values on each axis. An axis that no rule of the set tests stays empty. */
static void choose_axes(const Rules *rules, const RuleSet *set, Opcode opcode, SampleList *axes)
{
    static const uint64_t sizes[] = {1, 8, 16, 24, 32, 64, 256}, alignments[] = {8, 32, 1 << 20};
    Samples samples = {0};
    uint32_t indices = 0, accesses = 0;
    for (const Rule *rule = set->first; rule; rule = rule->next) {
        samples_of_expr(&samples, rules->module, rule->expr);
        indices |= rule->expr->indices_used;
        accesses |= rule->expr->mem_operands_used;
    }
    spread_types(&samples, rules->module);
    for (unsigned index = 0; index < opcode_type_index_count(opcode); index++) {
        for (uint32_t i = 0; (indices >> index & 1) && i < samples.types.count; i++)
            if (type_suits_index(opcode, index, samples.types.items[i]))
                axes[index].items[axes[index].count++] = samples.types.items[i];
        axes[index].is_cut = samples.types.is_cut;
    }
    if (!accesses || !opcode_mem_operand_count(opcode))
        return;
    axes[MEMORY_AXIS] = samples.memory_bits;
    axes[ALIGNMENT_AXIS] = samples.alignments;
    add_neighbours(&axes[MEMORY_AXIS], sizes, COUNT_OF(sizes));
    for (size_t i = 0; i < COUNT_OF(alignments); i++)
        sample_add(&axes[ALIGNMENT_AXIS], alignments[i]);
    for (uint64_t ordering = 0; ordering <= ORDERING_SEQUENTIAL; ordering++)
        if (rule_ordering_name(ordering))
            sample_add(&axes[ORDERING_AXIS], ordering);
}

static LegalityQuery nth_query(Opcode opcode, const SampleList *axes, uint64_t number)
{
    uint64_t values[AXIS_COUNT] = {0};
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        if (axes[axis].count) {
            values[axis] = axes[axis].items[number % axes[axis].count];
            number /= axes[axis].count;
        }
    }
    uint32_t bits = (uint32_t)values[MEMORY_AXIS], alignment = (uint32_t)values[ALIGNMENT_AXIS];
    return (LegalityQuery){
        {values[0], values[1], values[2]}, .memory_type = bits ? scalar_type(bits) : NO_TYPE,
        .alignment_bits = alignment,       .ordering = (uint8_t)values[ORDERING_AXIS],
        .opcode = (uint16_t)opcode,        .source_bits = bits,
        .source_alignment_bits = alignment};
}

/* Marks the first rule that matches, and returns how many rules are newly marked. A callback may answer
 * anything, and a conditional rule may be absent, so the search goes on after either. */
static uint32_t mark_first_match(const RuleSet *set, const LegalityQuery *query, bool *reached)
{
    uint32_t newly = 0;
    for (const Rule *rule = set->first; rule; rule = rule->next) {
        if (!rule->expr->has_callback && !rule_expr_holds(rule->expr, query))
            continue;
        newly += reached[rule->number] ? 0 : 1;
        reached[rule->number] = true;
        if (!rule->expr->has_callback && !rule->is_conditional)
            break;
    }
    return newly;
}

void mark_reached_rules(const Rules *rules, const RuleSet *set, Opcode opcode, bool *reached)
{
    uint32_t unreached = 0;
    for (const Rule *rule = set->first; rule; rule = rule->next)
        unreached += reached[rule->number] ? 0 : 1;
    if (!unreached)
        return;
    SampleList axes[AXIS_COUNT] = {0};
    choose_axes(rules, set, opcode, axes);
    uint64_t count = 1,
             most = MIN(MOST_QUERIES, MOST_COMPARISONS / (1 + comparisons_per_query(rules, opcode)));
    bool is_too_large = false;
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++) {
        count *= MAX(axes[axis].count, 1);
        is_too_large |= axes[axis].is_cut || count > most;
    }
    for (uint64_t number = 0; !is_too_large && unreached && number < count; number++) {
        LegalityQuery query = nth_query(opcode, axes, number);
        unreached -= mark_first_match(set, &query, reached);
    }
    for (const Rule *rule = set->first; is_too_large && rule; rule = rule->next) {
        reached[rule->number] = true;
        if (rule_always_holds(rule) && !rule->is_conditional)
            break;
    }
}
