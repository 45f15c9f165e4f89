/* Evaluates predicates, and the conditions of methods, on a legality query. */
#include "legalizer/rules/rules.h"

gisel_query public_query(const LegalityQuery *query)
{
    return (gisel_query){sizeof(gisel_query),
                         query->opcode,
                         {query->types[0], query->types[1], query->types[2]},
                         query->memory_type,
                         query->alignment_bits,
                         query->ordering ? rule_ordering_name(query->ordering) : NULL,
                         query->failure_ordering ? rule_ordering_name(query->failure_ordering) : NULL};
}

/* The memory operand that an expression asks about. */
typedef struct QueriedMemory {
    uint32_t bits, alignment_bits, ordering;
} QueriedMemory;

static QueriedMemory memory_of(const RuleExpr *expr, const LegalityQuery *query)
{
    return expr->access
               ? (QueriedMemory){query->source_bits, query->source_alignment_bits, ORDERING_NONE}
               : (QueriedMemory){type_bits(query->memory_type), query->alignment_bits, query->ordering};
}

/* Tests whether the query's types are one of the list's tuples. A memory descriptor, {type 0, type 1, type in
 * memory, alignment}, also needs the same size in memory and at least that alignment. */
static bool is_in_list(const RuleExpr *expr, const LegalityQuery *query)
{
    const Type wanted[] = {query->types[expr->index], query->types[expr->other], query->types[expr->third]};
    bool has_memory = expr->width == MEM_DESC_WIDTH;
    QueriedMemory memory = memory_of(expr, query);
    for (size_t start = 0; start < expr->lists->count; start += expr->width) {
        const Type *entry = expr->lists->types + start;
        if (memcmp(entry, wanted, (has_memory ? 2 : expr->width) * sizeof(Type)) == 0 &&
            (!has_memory || (type_bits(entry[2]) == memory.bits && memory.alignment_bits >= entry[3])))
            return true;
    }
    return false;
}

/* Tests whether each type is in its list. A single list serves type indices 0 and 1. */
static bool is_in_product(const RuleExpr *expr, const LegalityQuery *query)
{
    for (uint32_t index = 0; index < MAX(expr->width, 2); index++) {
        const gisel_type_list *list = &expr->lists[expr->width == 1 ? 0 : index];
        size_t i = 0;
        while (i < list->count && list->types[i] != query->types[index])
            i++;
        if (i == list->count)
            return false;
    }
    return true;
}

/* Tests whether any operand of `all` or `any` evaluates to `wanted`. */
static bool any_part_gives(bool wanted, const RuleExpr *expr, const LegalityQuery *query)
{
    for (uint32_t i = 0; i < expr->predicate_count; i++)
        if (rule_expr_holds(expr->predicates[i], query) == wanted)
            return true;
    return false;
}

static bool callback_holds(const CustomAction *callback, const LegalityQuery *query)
{
    gisel_query public = public_query(query);
    return callback->test(callback->user, &public);
}

/* Orderings are numbered by strength, except that release does not include acquire. */
static bool includes_ordering(uint64_t ordering, uint64_t weaker)
{
    return ordering >= weaker && !(ordering == ORDERING_RELEASE && weaker == ORDERING_ACQUIRE);
}

static bool test_holds(const RuleExpr *expr, const LegalityQuery *query)
{
    Type type = query->types[expr->index], other = query->types[expr->other];
    uint32_t bits = type_bits(type), element_bits = type_element_bits(type), lanes = type_lanes(type);
    uint64_t number = expr->number;
    uint64_t bound = number ? number : type_bits(expr->type); /* Methods give the bound as a type. */
    bool is_scalar = type_is_scalar(type), is_fixed = type_is_vector(type) && !type_is_scalable(type);
    bool has_element = is_fixed && type_element(type) == expr->type;
    QueriedMemory memory = memory_of(expr, query);
    switch ((RuleTest)expr->op->test) {
    case TEST_always: return true;
    case TEST_all: return !any_part_gives(false, expr, query);
    case TEST_any: return any_part_gives(true, expr, query);
    case TEST_pred_not: return !rule_expr_holds(expr->predicate, query);
    case TEST_callback: return callback_holds(expr->named, query);

    case TEST_type_is: return type == expr->type;
    case TEST_type_is_not: return type != expr->type;
    case TEST_type_in_set:
    case TEST_type_pair_in_set:
    case TEST_type_tuple_in_set:
    case TEST_type_pair_and_mem_desc_in_set: return is_in_list(expr, query);
    case TEST_in_product: return is_in_product(expr, query);
    case TEST_is_scalar: return is_scalar;
    case TEST_is_vector: return type_is_vector(type);
    case TEST_is_pointer:
        return type_is_pointer(type) && (number == GISEL_ANY_SPACE || type_address_space(type) == number);
    case TEST_is_pointer_vector: return type_is_vector(type) && type_is_pointer(type_element(type));
    case TEST_element_type_is: return type_is_vector(type) && type_element(type) == expr->type;

    case TEST_scalar_narrower_than: return is_scalar && bits < bound;
    case TEST_scalar_wider_than: return is_scalar && bits > bound;
    case TEST_scalar_or_elt_narrower_than: return type && element_bits < bound;
    case TEST_scalar_or_elt_wider_than: return element_bits > bound;
    case TEST_scalar_or_elt_size_not_pow2: return type && !is_power_of_two(element_bits);
    case TEST_element_odd_or_narrow: return type && (!is_power_of_two(element_bits) || element_bits < number);
    case TEST_size_not_pow2: return is_scalar && !is_power_of_two(bits);
    case TEST_size_not_multiple_of: return is_scalar && bits % number;
    case TEST_size_is: return bits == number;

    case TEST_same_size: return bits == type_bits(other);
    case TEST_larger_than: return bits > type_bits(other);
    case TEST_smaller_than: return bits < type_bits(other);
    case TEST_smaller_than_element_of: return bits < type_element_bits(other);
    case TEST_larger_than_element_of: return bits > type_element_bits(other);
    case TEST_has_narrower_element: return element_bits < type_element_bits(other);
    case TEST_has_wider_element: return element_bits > type_element_bits(other);

    case TEST_num_elements_not_pow2: return is_fixed && !is_power_of_two(lanes);
    case TEST_vector_element_count_is_greater_than: return is_fixed && lanes > number;
    case TEST_vector_element_count_is_less_than_or_equal_to: return is_fixed && lanes <= number;
    case TEST_vector_smaller_than: return is_fixed && bits < number;
    case TEST_has_fewer_lanes: return has_element && lanes < number;
    case TEST_has_more_lanes: return has_element && lanes > number;
    case TEST_has_unaligned_lanes: return has_element && lanes % number;

    case TEST_mem_size_in_bytes_not_pow2: return !is_power_of_two(divide_up(memory.bits, 8));
    case TEST_mem_size_not_byte_size_pow2: return memory.bits < 8 || !is_power_of_two(memory.bits);
    case TEST_atomic_ordering_at_least_or_stronger_than: return includes_ordering(memory.ordering, number);
    case TEST_mem_size_at_most: return memory.bits <= number;
    case TEST_mem_is_aligned: return memory.alignment_bits >= memory.bits;
    }
    return false;
}

bool rule_expr_holds(const RuleExpr *expr, const LegalityQuery *query)
{
    bool is_guarded = expr->op->kind == OPERATOR_METHOD && expr->predicate;
    return test_holds(expr, query) && (!is_guarded || test_holds(expr->predicate, query));
}

bool rule_always_holds(const Rule *rule)
{
    return rule->expr->op->test == TEST_always && !rule->expr->predicate;
}
