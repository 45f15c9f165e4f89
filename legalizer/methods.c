/* The builder's methods. Each is an action, a predicate and a mutation. A name in parentheses is the
 * function, not the macro that notes the caller's line. */
#include "legalizer/rules.h"

static Rules *rules_of(const RuleSet *set)
{
    return set ? set->rules : NULL;
}

static void add_rule(RuleSet *set, Rule rule)
{
    if (!set || set->rules->arena->context->failed)
        return;
    rule.file = set->file;
    rule.line = set->line;
    Rule *added = arena_duplicate(set->rules->arena, &rule, sizeof rule);
    if (added) {
        *(set->last ? &set->last->next : &set->first) = added;
        set->last = added;
    }
}

void gisel_rule_add(gisel_rule_set *set, gisel_action action, const gisel_predicate *predicate,
                    const gisel_mutation *mutation)
{
    add_rule(set, (Rule){.action = action, .predicate = predicate, .mutation = mutation});
}

void gisel_rule_add_for(gisel_rule_set *set, gisel_action action, unsigned width, const gisel_type *types,
                        size_t count)
{
    if (set && (width < 1 || width > MOST_TYPE_INDICES || count % width))
        fail(set->rules->arena->context, NOWHERE, "%s:%u: %zu types do not make entries of %u", set->file,
             set->line, count, width);
    Predicate in_set = {
        PREDICATE_TYPES_IN_SET, {0, 1, 2}, (uint8_t)width, .count = (uint32_t)count, .types = types};
    gisel_rule_add(set, action, predicate_create(rules_of(set), in_set), NULL);
}

void(gisel_custom_if)(gisel_rule_set *set, const gisel_predicate *predicate, const char *name)
{
    if (!set)
        return;
    for (uint32_t i = 0; i < set->rules->custom_actions.count; i++) {
        const CustomAction *custom = set->rules->custom_actions.items[i];
        if (strcmp(custom->name, name) == 0) {
            add_rule(set, (Rule){.action = GISEL_CUSTOM, .predicate = predicate, .custom = custom});
            return;
        }
    }
    fail(set->rules->arena->context, NOWHERE, "%s:%u: no custom action is named '%s'", set->file, set->line,
         name);
}

void gisel_legal_for_accesses(gisel_rule_set *set, const gisel_type *entries, size_t count)
{
    Predicate in_set = {PREDICATE_ACCESS_IN_SET, {0, 1}, .count = (uint32_t)count, .types = entries};
    gisel_rule_add(set, GISEL_LEGAL, predicate_create(rules_of(set), in_set), NULL);
}

void(gisel_min_scalar)(gisel_rule_set *set, unsigned index, gisel_type type)
{
    Rules *rules = rules_of(set);
    gisel_rule_add(set, GISEL_WIDEN_SCALAR, gisel_scalar_narrower_than(rules, index, type_bits(type)),
                   gisel_change_to(rules, index, type));
}

void(gisel_max_scalar)(gisel_rule_set *set, unsigned index, gisel_type type)
{
    Rules *rules = rules_of(set);
    gisel_rule_add(set, GISEL_NARROW_SCALAR, gisel_scalar_wider_than(rules, index, type_bits(type)),
                   gisel_change_to(rules, index, type));
}

void(gisel_clamp_scalar)(gisel_rule_set *set, unsigned index, gisel_type min, gisel_type max)
{
    (gisel_min_scalar)(set, index, min);
    (gisel_max_scalar)(set, index, max);
}

static const Mutation *mutation(RuleSet *set, MutationKind kind, unsigned index, unsigned number)
{
    return mutation_create(rules_of(set), (Mutation){kind, (uint8_t)index, .number = number});
}

void(gisel_widen_scalar_to_next_pow2)(gisel_rule_set *set, unsigned index, unsigned min_bits)
{
    gisel_rule_add(set, GISEL_WIDEN_SCALAR, gisel_size_not_pow2(rules_of(set), index),
                   mutation(set, MUTATION_NEXT_POW2, index, min_bits));
}

void(gisel_widen_scalar_to_next_multiple_of)(gisel_rule_set *set, unsigned index, unsigned bits)
{
    gisel_rule_add(set, GISEL_WIDEN_SCALAR, gisel_size_not_multiple_of(rules_of(set), index, bits),
                   mutation(set, MUTATION_NEXT_MULTIPLE, index, bits));
}

void(gisel_scalar_same_size_as)(gisel_rule_set *set, unsigned index, unsigned other)
{
    Rules *rules = rules_of(set);
    const Mutation *to_other =
        mutation_create(rules, (Mutation){MUTATION_ELEMENT_SIZE_OF_OTHER, (uint8_t)index, (uint8_t)other});
    gisel_rule_add(set, GISEL_WIDEN_SCALAR, gisel_smaller_than(rules, index, other), to_other);
    gisel_rule_add(set, GISEL_NARROW_SCALAR, gisel_larger_than(rules, index, other), to_other);
}

void(gisel_scalarize)(gisel_rule_set *set, unsigned index)
{
    gisel_rule_add(set, GISEL_FEWER_ELEMENTS, gisel_is_vector(rules_of(set), index),
                   mutation(set, MUTATION_SCALARIZE, index, 0));
}
