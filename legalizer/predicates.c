/* Predicates and mutations: how each is made, and what it means. */
#include "legalizer/rules.h"

const Predicate *predicate_create(Rules *rules, Predicate predicate)
{
    if (!rules)
        return NULL;
    for (size_t i = 0; i < MOST_TYPE_INDICES; i++)
        if (predicate.indices[i] >= MOST_TYPE_INDICES)
            fail(rules->arena->context, NOWHERE, "no opcode has the type index %u", predicate.indices[i]);
    if (predicate.types)
        predicate.types = arena_duplicate(rules->arena, predicate.types, predicate.count * sizeof(Type));
    if (predicate.children)
        predicate.children = arena_duplicate(rules->arena, (const void *)predicate.children,
                                             predicate.count * sizeof(Predicate *));
    return rules->arena->context->failed ? NULL : arena_duplicate(rules->arena, &predicate, sizeof predicate);
}

const Mutation *mutation_create(Rules *rules, Mutation mutation)
{
    if (rules && MAX(mutation.index, mutation.other) >= MOST_TYPE_INDICES)
        fail(rules->arena->context, NOWHERE, "no opcode has the type index %u",
             MAX(mutation.index, mutation.other));
    return !rules || rules->arena->context->failed
               ? NULL
               : arena_duplicate(rules->arena, &mutation, sizeof mutation);
}

static const Predicate *simple(Rules *rules, PredicateKind kind, unsigned index, unsigned number)
{
    return predicate_create(rules, (Predicate){kind, {(uint8_t)index}, .number = number});
}

const gisel_predicate *gisel_all_of(gisel_rules *rules, const gisel_predicate *const *list, size_t count)
{
    return predicate_create(rules, (Predicate){PREDICATE_ALL, .count = (uint32_t)count, .children = list});
}

const gisel_predicate *gisel_any_of(gisel_rules *rules, const gisel_predicate *const *list, size_t count)
{
    return predicate_create(rules, (Predicate){PREDICATE_ANY, .count = (uint32_t)count, .children = list});
}

const gisel_predicate *gisel_pred_not(gisel_rules *rules, const gisel_predicate *predicate)
{
    return predicate_create(rules, (Predicate){PREDICATE_NOT, .count = 1, .children = &predicate});
}

const gisel_predicate *gisel_type_in_list(gisel_rules *rules, unsigned index, const gisel_type *types,
                                          size_t count)
{
    return predicate_create(
        rules,
        (Predicate){PREDICATE_TYPES_IN_SET, {(uint8_t)index}, 1, .count = (uint32_t)count, .types = types});
}

const gisel_predicate *gisel_type_is(gisel_rules *rules, unsigned index, gisel_type type)
{
    return gisel_type_in_list(rules, index, &type, 1);
}

const gisel_predicate *gisel_is_scalar(gisel_rules *rules, unsigned index)
{
    return simple(rules, PREDICATE_IS_SCALAR, index, 0);
}

const gisel_predicate *gisel_is_vector(gisel_rules *rules, unsigned index)
{
    return simple(rules, PREDICATE_IS_VECTOR, index, 0);
}

const gisel_predicate *gisel_is_pointer(gisel_rules *rules, unsigned index)
{
    return simple(rules, PREDICATE_IS_POINTER, index, 0);
}

const gisel_predicate *gisel_scalar_narrower_than(gisel_rules *rules, unsigned index, unsigned bits)
{
    return simple(rules, PREDICATE_SCALAR_NARROWER_THAN, index, bits);
}

const gisel_predicate *gisel_scalar_wider_than(gisel_rules *rules, unsigned index, unsigned bits)
{
    return simple(rules, PREDICATE_SCALAR_WIDER_THAN, index, bits);
}

const gisel_predicate *gisel_size_not_pow2(gisel_rules *rules, unsigned index)
{
    return simple(rules, PREDICATE_SIZE_NOT_POW2, index, 0);
}

const gisel_predicate *gisel_size_not_multiple_of(gisel_rules *rules, unsigned index, unsigned bits)
{
    return simple(rules, PREDICATE_SIZE_NOT_MULTIPLE_OF, index, bits);
}

const gisel_predicate *gisel_larger_than(gisel_rules *rules, unsigned index, unsigned other)
{
    return predicate_create(rules, (Predicate){PREDICATE_LARGER_THAN, {(uint8_t)index, (uint8_t)other}});
}

const gisel_predicate *gisel_smaller_than(gisel_rules *rules, unsigned index, unsigned other)
{
    return predicate_create(rules, (Predicate){PREDICATE_SMALLER_THAN, {(uint8_t)index, (uint8_t)other}});
}

const gisel_predicate *gisel_mem_size_not_byte_size_pow2(gisel_rules *rules, unsigned access)
{
    return simple(rules, PREDICATE_MEM_SIZE_NOT_BYTE_SIZE_POW2, access, 0);
}

const gisel_predicate *gisel_mem_size_at_most(gisel_rules *rules, unsigned access, unsigned bits)
{
    return simple(rules, PREDICATE_MEM_SIZE_AT_MOST, access, bits);
}

const gisel_predicate *gisel_mem_is_aligned(gisel_rules *rules, unsigned access)
{
    return simple(rules, PREDICATE_MEM_IS_ALIGNED, access, 0);
}

const gisel_predicate *gisel_atomic_ordering_at_least_or_stronger_than(gisel_rules *rules, unsigned access,
                                                                       const char *ordering)
{
    static const char *const names[] = {"not_atomic", "unordered", "monotonic", "",
                                        "acquire",    "release",   "acq_rel",   "seq_cst"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        if (*ordering && strcmp(ordering, names[i]) == 0)
            return simple(rules, PREDICATE_ORDERING_AT_LEAST, access, i);
    if (rules)
        fail(rules->arena->context, NOWHERE, "'%s' is no atomic ordering", ordering);
    return NULL;
}

const gisel_mutation *gisel_change_to(gisel_rules *rules, unsigned index, gisel_type type)
{
    return mutation_create(rules, (Mutation){MUTATION_CHANGE_TO, (uint8_t)index, .type = type});
}

static bool types_are_in_set(const Predicate *predicate, const Query *query)
{
    for (uint32_t entry = 0; entry + predicate->width <= predicate->count; entry += predicate->width) {
        uint32_t i = 0;
        while (i < predicate->width && predicate->types[entry + i] == query->types[predicate->indices[i]])
            i++;
        if (i == predicate->width)
            return true;
    }
    return false;
}

static bool access_is_in_set(const Predicate *predicate, const Query *query)
{
    for (const Type *entry = predicate->types; entry + 4 <= predicate->types + predicate->count; entry += 4)
        if (entry[0] == query->types[predicate->indices[0]] &&
            entry[1] == query->types[predicate->indices[1]] &&
            type_bits(entry[2]) == type_bits(query->memory_type) && query->alignment_bits >= entry[3])
            return true;
    return false;
}

/* Whether some child gives the answer `wanted`. */
static bool some_child_is(bool wanted, const Predicate *predicate, const Query *query)
{
    for (uint32_t i = 0; i < predicate->count; i++)
        if (predicate_holds(predicate->children[i], query) == wanted)
            return true;
    return false;
}

bool predicate_holds(const Predicate *predicate, const Query *query)
{
    if (!predicate)
        return true;
    Type type = query->types[predicate->indices[0]], other = query->types[predicate->indices[1]];
    uint32_t bits = type_bits(type), memory_bits = type_bits(query->memory_type), number = predicate->number;
    switch (predicate->kind) {
    case PREDICATE_ALL: return !some_child_is(false, predicate, query);
    case PREDICATE_ANY: return some_child_is(true, predicate, query);
    case PREDICATE_NOT: return some_child_is(false, predicate, query);
    case PREDICATE_TYPES_IN_SET: return types_are_in_set(predicate, query);
    case PREDICATE_ACCESS_IN_SET: return access_is_in_set(predicate, query);
    case PREDICATE_IS_SCALAR: return type_is_scalar(type);
    case PREDICATE_IS_VECTOR: return type_is_vector(type);
    case PREDICATE_IS_POINTER: return type_is_pointer(type);
    case PREDICATE_SCALAR_NARROWER_THAN: return type_is_scalar(type) && bits < number;
    case PREDICATE_SCALAR_WIDER_THAN: return type_is_scalar(type) && bits > number;
    case PREDICATE_SIZE_NOT_POW2: return type_is_scalar(type) && !is_power_of_two(bits);
    case PREDICATE_SIZE_NOT_MULTIPLE_OF: return type_is_scalar(type) && round_up(bits, number) != bits;
    case PREDICATE_LARGER_THAN: return bits > type_bits(other);
    case PREDICATE_SMALLER_THAN: return bits < type_bits(other);
    case PREDICATE_MEM_SIZE_NOT_BYTE_SIZE_POW2: return memory_bits < 8 || !is_power_of_two(memory_bits);
    case PREDICATE_MEM_SIZE_AT_MOST: return memory_bits <= number;
    case PREDICATE_MEM_IS_ALIGNED: return query->alignment_bits >= memory_bits;
    case PREDICATE_ORDERING_AT_LEAST: /* Release does not include acquire. */
        return query->ordering >= number &&
               !(query->ordering == ORDERING_RELEASE && number == ORDERING_ACQUIRE);
    }
    return false;
}

Type mutated_type(const Mutation *mutation, const Query *query)
{
    Type type = query->types[mutation->index];
    uint32_t bits = type_element_bits(type);
    switch (mutation->kind) {
    case MUTATION_CHANGE_TO: return mutation->type;
    case MUTATION_ELEMENT_SIZE_OF_OTHER:
        return type_with_element_bits(type, type_element_bits(query->types[mutation->other]));
    case MUTATION_NEXT_POW2:
        return type_with_element_bits(type, MAX(next_power_of_two(bits), mutation->number));
    case MUTATION_NEXT_MULTIPLE: return type_with_element_bits(type, round_up(bits, mutation->number));
    case MUTATION_SCALARIZE: return type_element(type);
    }
    return NO_TYPE;
}
