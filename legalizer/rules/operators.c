#include "legalizer/rules/operators.h"

#include "mir/text/syntax.h"

const Parameter rule_parameters[] = {
    {0},
#define PARAMETER(name, key, kind, field, least, most, fallback) \
    {key, ARGUMENT_##kind, offsetof(Phrase, field), least, most, fallback},
#include "legalizer/rules/parameters.def"
};

#define FIRST_FOUR(a, b, c, d, ...) {PARAMETER_##a, PARAMETER_##b, PARAMETER_##c, PARAMETER_##d}
#define LISTED(...) FIRST_FOUR(__VA_ARGS__, none, none, none, none)

const RuleWord rule_words[] = {
#define METHOD(name, action, test, change, ...) \
    {#name, WORD_METHOD, LISTED(__VA_ARGS__), GISEL_##action, TEST_##test, CHANGE_##change},
#define PAIR(name, first, second, ...) \
    {#name, WORD_METHOD, LISTED(__VA_ARGS__), .is_pair = true, .parts = {METHOD_##first, METHOD_##second}},
#define PREDICATE(name, ...) {#name, WORD_PREDICATE, LISTED(__VA_ARGS__), .test = TEST_##name},
#define MUTATION(name, suffix, ...) {#name, WORD_MUTATION, LISTED(__VA_ARGS__), .change = CHANGE_##name},
#include "legalizer/rules/operators.def"
    {"callback", WORD_PREDICATE, LISTED(name), .test = TEST_callback},
    {"callback", WORD_MUTATION, LISTED(name), .change = CHANGE_callback},
};

const Parameter *next_parameter(const RuleWord *word, const Parameter *previous)
{
    const uint8_t *name = word->parameters;
    while (previous && &rule_parameters[*name++] != previous)
        continue;
    return *name ? &rule_parameters[*name] : NULL;
}

const char *ordering_word(uint64_t ordering)
{
    return !ordering ? "not_atomic" : ordering <= ORDERING_SEQUENTIAL ? ordering_names[ordering].data : NULL;
}

uint64_t ordering_named(Text name)
{
    uint64_t ordering = 0;
    while (ordering <= ORDERING_SEQUENTIAL && !(name.length && text_is(name, ordering_word(ordering))))
        ordering++;
    return ordering;
}
