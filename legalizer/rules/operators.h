/* The language of rules. A word is a method, a predicate or a mutation; a phrase is a word with its
 * arguments. */
#ifndef LEGALIZER_RULES_OPERATORS_H
#define LEGALIZER_RULES_OPERATORS_H

#include "mir/function.h"

#include <gisel/rules.h>

typedef enum gisel_action {
    GISEL_LEGAL,
    GISEL_WIDEN_SCALAR,
    GISEL_NARROW_SCALAR,
    GISEL_MORE_ELEMENTS,
    GISEL_FEWER_ELEMENTS,
    GISEL_BITCAST,
    GISEL_LOWER,
    GISEL_LIBCALL,
    GISEL_CUSTOM,
    GISEL_UNSUPPORTED,
} gisel_action;

/* What a rule can ask: the predicates, and what only methods ask. */
typedef enum RuleTest {
    TEST_always,
#define METHOD(...)
#define PAIR(...)
#define PREDICATE(name, ...) TEST_##name,
#define MUTATION(...)
#include "legalizer/rules/operators.def"
    TEST_callback,
    TEST_in_product,
    TEST_element_odd_or_narrow,
    TEST_smaller_than_element_of,
    TEST_larger_than_element_of,
    TEST_has_narrower_element,
    TEST_has_wider_element,
    TEST_vector_smaller_than,
    TEST_has_fewer_lanes,
    TEST_has_more_lanes,
    TEST_has_unaligned_lanes,
} RuleTest;

/* Likewise for the new type. */
typedef enum RuleChange {
    CHANGE_given, /* By the method's `mutation`, if it has one. */
#define METHOD(...)
#define PAIR(...)
#define PREDICATE(...)
#define MUTATION(name, ...) CHANGE_##name,
#include "legalizer/rules/operators.def"
    CHANGE_callback,
    CHANGE_type_of_other,
    CHANGE_integers_like_other,
    CHANGE_fill_bits,
    CHANGE_set_lanes,
    CHANGE_align_lanes,
} RuleChange;

typedef enum WordName {
#define METHOD(name, ...) METHOD_##name,
#define PAIR(name, ...) METHOD_##name,
#define PREDICATE(name, ...) PREDICATE_##name,
#define MUTATION(name, ...) MUTATION_##name,
#include "legalizer/rules/operators.def"
    PREDICATE_callback,
    MUTATION_callback,
    WORD_COUNT
} WordName;

typedef enum ParameterName {
    PARAMETER_none,
#define PARAMETER(name, ...) PARAMETER_##name,
#include "legalizer/rules/parameters.def"
} ParameterName;

typedef enum ArgumentKind {
    ARGUMENT_INDEX,
    ARGUMENT_NUMBER,
    ARGUMENT_NUMBER_OR_INDEX, /* A number, or GISEL_TYPE_OF. */
    ARGUMENT_ORDERING,
    ARGUMENT_TYPE,
    ARGUMENT_TYPE_OR_INDEX,
    ARGUMENT_SCALAR,
    ARGUMENT_ELEMENT, /* A scalar or a pointer. */
    ARGUMENT_VECTOR,
    /* The rest are no plain values. */
    ARGUMENT_TUPLES,
    ARGUMENT_LISTS,
    ARGUMENT_PREDICATES,
    ARGUMENT_PREDICATE,
    ARGUMENT_MUTATION,
    ARGUMENT_NAME,
} ArgumentKind;

#define NO_DEFAULT UINT64_MAX

typedef struct Parameter {
    const char *key;
    ArgumentKind kind;
    uint32_t offset, least, most;
    uint64_t fallback;
} Parameter;

typedef enum WordKind { WORD_METHOD, WORD_PREDICATE, WORD_MUTATION, WORD_KIND_COUNT } WordKind;

enum {
    MOST_PARAMETERS = 4,
    MOST_PREDICATE_DEPTH = 12, /* So that any predicate fits a rule file. */
    ACCESS_ENTRY_WIDTH = 4,    /* Two types, the type in memory and an alignment. */
};

typedef struct RuleWord {
    const char *name;
    uint8_t kind;
    uint8_t parameters[MOST_PARAMETERS + 1]; /* Ended by PARAMETER_none. */
    uint8_t action, test, change;
    bool is_pair;
    uint8_t parts[2];
} RuleWord;

extern const RuleWord rule_words[WORD_COUNT];
extern const Parameter rule_parameters[];

#define FOR_EACH_PARAMETER(parameter, word) \
    for (const Parameter *parameter = NULL; (parameter = next_parameter(word, parameter));)

/* The first if `previous` is NULL; NULL after the last. */
const Parameter *next_parameter(const RuleWord *word, const Parameter *previous);

/* The public names for predicates and mutations both stand for this. */
typedef struct gisel_predicate {
    const RuleWord *word;
    uint64_t index, other, third, access, number;
    Type type, max;
    const gisel_type_list *lists; /* One list of entries, each `width` long; or `width` lists. */
    const struct gisel_predicate *const *predicates, *predicate, *mutation;
    uint32_t width, predicate_count, depth;
    uint32_t indices_used, accesses_used; /* A bit for each that it or a part of it names. */
    bool has_callback;
    const char *name;
    const struct CustomAction *named;
} Phrase;

/* With no arguments yet. A word without parameters for its type indices works on 0, 1 and 2. */
static inline Phrase phrase_make(const RuleWord *word)
{
    return (Phrase){.word = word, .other = 1, .third = 2};
}

/* For the kinds before ARGUMENT_TUPLES. */
static inline uint64_t phrase_value(const Phrase *phrase, const Parameter *parameter)
{
    return *(const uint64_t *)(const void *)((const char *)phrase + parameter->offset);
}

static inline void phrase_set_value(Phrase *phrase, const Parameter *parameter, uint64_t value)
{
    memcpy((char *)phrase + parameter->offset, &value, sizeof value);
}

static inline bool is_type_of_index(uint64_t value)
{
    return value & GISEL_TYPE_OF(0);
}

static inline uint64_t index_in(uint64_t type_of_index)
{
    return type_of_index & ~GISEL_TYPE_OF(0);
}

/* By a word of MIR, or "not_atomic". A value past all orderings if there is none. */
uint64_t ordering_named(Text name);
/* NULL for a number that stands for no ordering. */
const char *ordering_word(uint64_t ordering);

#endif
