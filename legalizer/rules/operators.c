/* Expands operators.def and parameters.def into the tables of operators and parameters. */
#include "legalizer/rules/operators.h"

#include "mir/text/syntax.h"

const RuleParameter rule_parameters[] = {
    {0},
#define PARAMETER(name, key, kind, field, least, most, fallback) \
    {key, ARGUMENT_##kind, offsetof(RuleExpr, field), least, most, fallback},
#include "legalizer/rules/parameters.def"
};

/* LISTED(index, type) gives {PARAMETER_index, PARAMETER_type, PARAMETER_none, PARAMETER_none}. */
#define FIRST_FOUR(a, b, c, d, ...) {PARAMETER_##a, PARAMETER_##b, PARAMETER_##c, PARAMETER_##d}
#define LISTED(...) FIRST_FOUR(__VA_ARGS__, none, none, none, none)

const RuleOperator rule_operators[] = {
#define METHOD(name, action, test, change, ...) \
    {#name, OPERATOR_METHOD, LISTED(__VA_ARGS__), GISEL_##action, TEST_##test, CHANGE_##change},
#define PAIR(name, first, second, ...)                             \
    {#name, OPERATOR_METHOD, LISTED(__VA_ARGS__), .is_pair = true, \
     .parts = {METHOD_##first, METHOD_##second}},
#define PREDICATE(name, ...) {#name, OPERATOR_PREDICATE, LISTED(__VA_ARGS__), .test = TEST_##name},
#define MUTATION(name, suffix, ...) {#name, OPERATOR_MUTATION, LISTED(__VA_ARGS__), .change = CHANGE_##name},
#include "legalizer/rules/operators.def"
    {"callback", OPERATOR_PREDICATE, LISTED(name), .test = TEST_callback},
    {"callback", OPERATOR_MUTATION, LISTED(name), .change = CHANGE_callback},
};

const RuleParameter *next_parameter(const RuleOperator *op, const RuleParameter *previous)
{
    const uint8_t *id = op->parameters;
    if (previous) {
        while (&rule_parameters[*id] != previous)
            id++;
        id++;
    }
    return *id == PARAMETER_none ? NULL : &rule_parameters[*id];
}

const char *rule_ordering_name(uint64_t ordering)
{
    if (ordering == ORDERING_NONE)
        return "not_atomic";
    return ordering <= ORDERING_SEQUENTIAL ? ordering_names[ordering].data : NULL;
}

uint64_t rule_ordering_from_name(Text name)
{
    uint64_t ordering = 0;
    while (ordering <= ORDERING_SEQUENTIAL && !(name.length && text_is(name, rule_ordering_name(ordering))))
        ordering++;
    return ordering;
}
