/* Evaluates mutations: computes the new type that a matching rule asks for. A type that cannot exist comes
 * out as NO_TYPE, which step_is_valid then rejects. */
#include "legalizer/rules/rules.h"

static Type with_lanes(Type type, uint64_t lanes)
{
    return type && lanes <= LIMIT_LANES ? vector_type(lanes, type_element(type)) : NO_TYPE;
}

static Type with_element(Type type, Type element)
{
    return !element || (type_is_vector(type) && type_is_vector(element)) ? NO_TYPE
                                                                         : type_with_element(type, element);
}

static Type new_type(const RuleExpr *expr, const LegalityQuery *query)
{
    Type type = query->types[expr->index], other = query->types[expr->other];
    bool is_of_index = is_type_of_index(expr->type);
    Type given = is_of_index ? query->types[index_in(expr->type)] : expr->type;
    uint64_t bits = type_element_bits(type), lanes = type_lanes(type), number = expr->number;
    switch ((RuleMutation)expr->op->change) {
    case CHANGE_change_to: return given;
    case CHANGE_type_of_other: return other;
    case CHANGE_integers_like_other: return type_with_element_bits(other, type_element_bits(other));
    case CHANGE_change_element_to: return with_element(type, given);
    case CHANGE_change_element_size_to: return type_with_element_bits(type, type_element_bits(other));
    case CHANGE_widen_scalar_or_elt_to_next_pow2:
        return type_with_element_bits(type, MAX(next_power_of_two(bits), number));
    case CHANGE_widen_scalar_or_elt_to_next_multiple_of:
        return type_with_element_bits(type, round_up(bits, number));
    case CHANGE_fill_bits: return type_with_element_bits(type, number / lanes);

    case CHANGE_change_element_count_to:
        return is_of_index ? with_element(given, type_element(type)) : with_lanes(type, given);
    case CHANGE_more_elements_to_next_pow2: return with_lanes(type, MAX(next_power_of_two(lanes), number));
    case CHANGE_set_lanes: return with_lanes(type, number);
    case CHANGE_align_lanes: return with_lanes(type, round_up(lanes, number));
    case CHANGE_scalarize: return type_element(type);
    case CHANGE_given:
    case CHANGE_callback: break;
    }
    return NO_TYPE;
}

static void call_mutation_callback(const CustomAction *callback, const LegalityQuery *query,
                                   LegalizeStep *step)
{
    gisel_query public = public_query(query);
    unsigned index = 0;
    Type type = callback->mutate(callback->user, &public, &index);
    if (index < MOST_TYPE_INDICES && type_is_valid(type)) {
        step->index = (uint8_t)index;
        step->type = type;
    }
}

void rule_expr_mutate(const RuleExpr *expr, const LegalityQuery *query, LegalizeStep *step)
{
    if (expr->op->change == CHANGE_given)
        expr = expr->mutation;
    if (!expr)
        return;
    if (expr->op->change == CHANGE_callback) {
        call_mutation_callback(expr->named, query, step);
    } else {
        step->index = (uint8_t)expr->index;
        step->type = new_type(expr, query);
    }
}
