/* Checks rule expressions, whether they come from C or from a file, and adds them to rule sets. */
#include "legalizer/rules/rules.h"

static bool fail_argument(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter,
                          const char *wanted)
{
    return rules_fail(rules, "'%s' of %s must be %s", parameter->key, expr->op->name, wanted);
}

static bool check_range(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter, uint64_t value)
{
    return (value >= parameter->least && value <= parameter->most) ||
           (value == parameter->fallback && value != NO_DEFAULT) ||
           rules_fail(rules, "'%s' of %s must be from %u to %u", parameter->key, expr->op->name,
                      parameter->least, parameter->most);
}

/* Indexed by the width that a parameter demands of its tuples; 0 if several widths will do. */
static const char *const tuple_descriptions[] = {"a list of types, of pairs or of triples", "a list of types",
                                                 "a list of pairs, as in [[s32, s8]]",
                                                 "a list of triples, as in [[s32, s8, s8]]",
                                                 ("a list of entries with two types, the type in memory and "
                                                  "an alignment in bits, as in [[s32, p0, s8, 8]]")};

static bool check_lists(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter)
{
    bool is_product = parameter->kind == ARGUMENT_LISTS;
    bool has_valid_width = expr->width >= parameter->least && expr->width <= parameter->most;
    if (is_product && (!expr->lists || !has_valid_width))
        return fail_argument(rules, expr, parameter, "one, two or three lists of types");
    if (!is_product && (!has_valid_width || expr->lists->count % expr->width))
        return fail_argument(rules, expr, parameter,
                             tuple_descriptions[parameter->least == parameter->most ? parameter->least : 0]);
    size_t list_count = is_product ? expr->width : 1;
    for (const gisel_type_list *list = expr->lists; list < expr->lists + list_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            bool is_alignment = expr->width == MEM_DESC_WIDTH && i % MEM_DESC_WIDTH == MEM_DESC_WIDTH - 1;
            if (!list->types || (is_alignment ? list->types[i] > UINT32_MAX : !type_is_valid(list->types[i])))
                return fail_argument(rules, expr, parameter,
                                     is_alignment ? "given alignments below 2^32" : "made of valid types");
        }
    }
    return true;
}

static bool check_value(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter)
{
    uint64_t value = rule_expr_value(expr, parameter);
    ArgumentKind kind = parameter->kind;
    if ((kind == ARGUMENT_NUMBER_OR_INDEX || kind == ARGUMENT_TYPE_OR_INDEX) && is_type_of_index(value))
        return index_in(value) < MOST_TYPE_INDICES ||
               fail_argument(rules, expr, parameter, "that of index 0, 1 or 2");
    if (kind <= ARGUMENT_NUMBER_OR_INDEX)
        return check_range(rules, expr, parameter, value);
    if (kind == ARGUMENT_ORDERING)
        return rule_ordering_name(value) ||
               fail_argument(rules, expr, parameter, "an atomic ordering, such as acquire");
    if (!type_is_valid(value))
        return fail_argument(rules, expr, parameter, "a valid type");
    switch (kind) {
    case ARGUMENT_SCALAR: return type_is_scalar(value) || fail_argument(rules, expr, parameter, "a scalar");
    case ARGUMENT_ELEMENT:
        return !type_is_vector(value) || fail_argument(rules, expr, parameter, "a scalar or a pointer");
    case ARGUMENT_VECTOR:
        return (type_is_vector(value) && !type_is_scalable(value)) ||
               fail_argument(rules, expr, parameter, "a fixed vector");
    default: return true;
    }
}

static bool is_expr_of(const RuleExpr *expr, OperatorKind kind)
{
    return expr && expr->op->kind == kind;
}

bool check_argument(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter)
{
    switch (parameter->kind) {
    case ARGUMENT_TUPLES:
    case ARGUMENT_LISTS: return check_lists(rules, expr, parameter);
    case ARGUMENT_PREDICATES:
        for (uint32_t i = 0; i < expr->predicate_count; i++)
            if (!expr->predicates || !is_expr_of(expr->predicates[i], OPERATOR_PREDICATE))
                return fail_argument(rules, expr, parameter, "a list of predicates");
        return true;
    case ARGUMENT_PREDICATE:
        return is_expr_of(expr->predicate, OPERATOR_PREDICATE) ||
               fail_argument(rules, expr, parameter, "a predicate");
    case ARGUMENT_MUTATION:
        return (expr->mutation ? is_expr_of(expr->mutation, OPERATOR_MUTATION)
                               : parameter->fallback != NO_DEFAULT) ||
               fail_argument(rules, expr, parameter, "a mutation");
    case ARGUMENT_NAME: return rules_find_named(rules, expr->op->kind, text_of(expr->name));
    default: return check_value(rules, expr, parameter);
    }
}

/* Adds what is known about a subexpression to the expression that contains it. */
static void merge_summary(RuleExpr *whole, const RuleExpr *part)
{
    if (!part)
        return;
    whole->depth = MAX(whole->depth, part->depth + 1);
    whole->indices_used |= part->indices_used;
    whole->mem_operands_used |= part->mem_operands_used;
    whole->has_callback |= part->has_callback;
}

static void copy_lists(Arena *arena, RuleExpr *expr, bool is_product)
{
    size_t count = is_product ? expr->width : 1;
    gisel_type_list *lists = arena_duplicate(arena, expr->lists, count * sizeof *lists);
    for (size_t i = 0; lists && i < count; i++)
        if (lists[i].count)
            lists[i].types = arena_duplicate(arena, lists[i].types, lists[i].count * sizeof(Type));
    expr->lists = lists;
    if (expr->op->kind != OPERATOR_METHOD) /* A predicate's own parameters say which indices it tests. */
        return;
    /* A tuple tests an index for each of its types. The product of a single list is its square. */
    uint32_t index_count = expr->width == MEM_DESC_WIDTH ? 2 : MAX(expr->width, is_product ? 2 : 1);
    expr->indices_used |= (uint32_t)low_mask(index_count);
}

/* Copies what the argument points to, resolves its name, and records the type indices that it uses. */
static void copy_argument(Rules *rules, RuleExpr *expr, const RuleParameter *parameter)
{
    switch (parameter->kind) {
    case ARGUMENT_INDEX: expr->indices_used |= 1U << rule_expr_value(expr, parameter); break;
    case ARGUMENT_NUMBER_OR_INDEX:
    case ARGUMENT_TYPE_OR_INDEX:
        expr->indices_used |= is_type_of_index(expr->type) ? 1U << index_in(expr->type) : 0;
        break;
    case ARGUMENT_TUPLES:
    case ARGUMENT_LISTS: copy_lists(rules->arena, expr, parameter->kind == ARGUMENT_LISTS); break;
    case ARGUMENT_PREDICATES:
        for (uint32_t i = 0; i < expr->predicate_count; i++)
            merge_summary(expr, expr->predicates[i]);
        if (expr->predicate_count)
            expr->predicates = (const RuleExpr *const *)arena_duplicate(
                rules->arena, (const void *)expr->predicates, expr->predicate_count * sizeof(RuleExpr *));
        break;
    case ARGUMENT_PREDICATE: merge_summary(expr, expr->predicate); break;
    case ARGUMENT_MUTATION: merge_summary(expr, expr->mutation); break;
    case ARGUMENT_NAME:
        expr->named = table_find(&rules->named[expr->op->kind], text_of(expr->name));
        expr->name = expr->named->name;
        expr->has_callback |= expr->op->kind == OPERATOR_PREDICATE;
        break;
    default: break;
    }
}

static bool tests_memory(RuleTest test)
{
    return test == TEST_type_pair_and_mem_desc_in_set ||
           (test >= TEST_mem_size_in_bytes_not_pow2 && test <= TEST_mem_is_aligned);
}

/* Checks the `min` and `max` arguments of a clamp. `expr->type` holds `min`. */
static bool check_bounds(Rules *rules, const RuleExpr *expr)
{
    if (type_element(expr->type) != type_element(expr->max) && type_is_vector(expr->max))
        return rules_fail(rules, "'min' and 'max' of %s must have the same element", expr->op->name);
    return type_bits(expr->type) <= type_bits(expr->max) ||
           rules_fail(rules, "'min' of %s must not be larger than 'max'", expr->op->name);
}

const RuleExpr *rule_expr_create(Rules *rules, const RuleExpr *expr)
{
    if (!rules)
        return NULL;
    RuleExpr *copy = arena_duplicate(rules->arena, expr, sizeof *expr);
    bool is_valid = copy && !rules->module->context->failed;
    FOR_EACH_PARAMETER (parameter, expr->op) {
        is_valid = is_valid && check_argument(rules, copy, parameter);
        if (is_valid)
            copy_argument(rules, copy, parameter);
    }
    is_valid = is_valid && (!copy->max || check_bounds(rules, copy));
    if (is_valid && tests_memory(copy->op->test))
        copy->mem_operands_used |= 1U << copy->access;
    if (is_valid && copy->depth > MOST_PREDICATE_DEPTH)
        rules_fail(rules, "predicates are nested deeper than the limit of %d", MOST_PREDICATE_DEPTH);
    rules->is_broken |= rules->module->context->failed;
    return rules->module->context->failed ? NULL : copy;
}

/* Checks that the set's opcodes have the type indices and memory operands that the method uses, and that its
 * template, if any, can expand each of them. */
static bool fits_set(const RuleSet *set, const RuleExpr *method)
{
    Rules *rules = set->rules;
    const char *subject =
        set->opcode_count > 1 ? "the opcodes of this set have" : shared_opcodes[set->opcode].name.data;
    const char *verb = set->opcode_count > 1 ? "" : " has";
    if (method->indices_used >> set->index_count)
        return rules_fail(rules, "%s%s no type index %u", subject, verb, floor_log2(method->indices_used));
    if (method->mem_operands_used >> set->mem_operand_count)
        return rules_fail(rules, "%s%s no memory operand %u", subject, verb,
                          floor_log2(method->mem_operands_used));
    const struct Template *template = method->named ? method->named->template : NULL;
    if (!template || set->is_dropped)
        return true;
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (rules->top->sets[opcode] == set && !method->named->check_template(rules, template, opcode))
            return false;
    return true;
}

static void add_rule(RuleSet *set, const RuleExpr *expr, const RuleExpr *written)
{
    Rules *rules = set->rules;
    Rule rule = {expr->op->action, rules->rule_count++, rules->place, expr, written, set->is_conditional};
    Rule *added = arena_duplicate(rules->arena, &rule, sizeof rule);
    if (added) {
        *(set->last ? &set->last->next : &set->first) = added;
        set->last = added;
    }
}

/* Adds the first (0) or second (1) rule of a method such as clamp_scalar. The first takes the argument `min`
 * as its type, and the second `max`. A vector bound gives an element type and a lane count. */
static void add_half_of_pair(RuleSet *set, const RuleExpr *pair, unsigned position)
{
    RuleExpr *part = arena_duplicate(set->rules->arena, pair, sizeof *pair);
    if (!part)
        return;
    part->op = &rule_operators[pair->op->parts[position]];
    Type bound = position && pair->max ? pair->max : pair->type;
    part->type = type_element(bound);
    part->number = type_is_vector(bound) ? type_lanes(bound) : pair->number;
    add_rule(set, part, pair);
}

void rule_set_add(RuleSet *set, const RuleExpr *method)
{
    const RuleExpr *written = set ? rule_expr_create(set->rules, method) : NULL;
    if (!written || !fits_set(set, written) || set->is_dropped)
        return;
    rules_clear_cache(set->rules);
    if (written->op->is_pair) {
        add_half_of_pair(set, written, 0);
        add_half_of_pair(set, written, 1);
    } else {
        add_rule(set, written, written);
    }
    set->rules->is_broken |= set->rules->module->context->failed;
}
