/* The expression language of rules. An operator is a method of a rule set (clamp_scalar), a predicate
 * (is_vector) or a mutation (change_to). A rule expression is an operator with its arguments. Expressions are
 * data, not closures, so tools can print and analyse them. */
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

/* The condition that an operator tests: one for each predicate, then those that only methods use. */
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

/* How an operator computes the new type: one for each mutation, then those that only methods use. */
typedef enum RuleMutation {
    CHANGE_given, /* By the method's `mutation` argument, if it has one. */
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
} RuleMutation;

typedef enum OperatorId {
#define METHOD(name, ...) METHOD_##name,
#define PAIR(name, ...) METHOD_##name,
#define PREDICATE(name, ...) PREDICATE_##name,
#define MUTATION(name, ...) MUTATION_##name,
#include "legalizer/rules/operators.def"
    PREDICATE_callback,
    MUTATION_callback,
    OPERATOR_COUNT
} OperatorId;

typedef enum RuleParameterId {
    PARAMETER_none,
#define PARAMETER(name, ...) PARAMETER_##name,
#include "legalizer/rules/parameters.def"
} RuleParameterId;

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
    /* The kinds above are stored in a uint64_t. Those below are lists and pointers. */
    ARGUMENT_TUPLES,
    ARGUMENT_LISTS,
    ARGUMENT_PREDICATES,
    ARGUMENT_PREDICATE,
    ARGUMENT_MUTATION,
    ARGUMENT_NAME,
} ArgumentKind;

#define NO_DEFAULT UINT64_MAX

/* A row of parameters.def. */
typedef struct RuleParameter {
    const char *key;
    ArgumentKind kind;
    uint32_t offset, least, most; /* `offset` is that of the field in RuleExpr. */
    uint64_t fallback;            /* The default value, or NO_DEFAULT. */
} RuleParameter;

typedef enum OperatorKind {
    OPERATOR_METHOD,
    OPERATOR_PREDICATE,
    OPERATOR_MUTATION,
    OPERATOR_KIND_COUNT
} OperatorKind;

enum {
    MOST_PARAMETERS = 4,
    MOST_PREDICATE_DEPTH = 12, /* Keeps any predicate within the nesting limit of a rule file. */
    MEM_DESC_WIDTH = 4,        /* A memory descriptor has two types, the type in memory and an alignment. */
};

/* A row of operators.def. */
typedef struct RuleOperator {
    const char *name;
    uint8_t kind;
    uint8_t parameters[MOST_PARAMETERS + 1]; /* Ended by PARAMETER_none. */
    uint8_t action, test, change;            /* A gisel_action, a RuleTest and a RuleMutation. */
    bool is_pair;                            /* The method adds the rules of the two methods in `parts`. */
    uint8_t parts[2];
} RuleOperator;

extern const RuleOperator rule_operators[OPERATOR_COUNT];
extern const RuleParameter rule_parameters[];

#define FOR_EACH_PARAMETER(parameter, op) \
    for (const RuleParameter *parameter = NULL; (parameter = next_parameter(op, parameter));)

/* Returns the first parameter if `previous` is NULL, and NULL after the last. */
const RuleParameter *next_parameter(const RuleOperator *op, const RuleParameter *previous);

/* A rule expression. The public types gisel_predicate and gisel_mutation are both this. parameters.def says
 * which field holds which argument. */
typedef struct gisel_predicate {
    const RuleOperator *op;
    uint64_t index, other, third, access, number;
    Type type, max;
    const gisel_type_list *lists; /* One list of tuples of `width` types; or a product of `width` lists. */
    const struct gisel_predicate *const *predicates, *predicate, *mutation;
    uint32_t width, predicate_count, depth;
    uint32_t indices_used, mem_operands_used; /* A bit for each that the expression or a part of it names. */
    bool has_callback;
    const char *name; /* The name of a custom action or callback, which `named` then points to. */
    const struct CustomAction *named;
} RuleExpr;

/* Returns an expression without arguments. An operator that has no parameters for its type indices uses 0, 1
 * and 2. */
static inline RuleExpr rule_expr_make(const RuleOperator *op)
{
    return (RuleExpr){.op = op, .other = 1, .third = 2};
}

/* These two access an argument whose kind comes before ARGUMENT_TUPLES. */
static inline uint64_t rule_expr_value(const RuleExpr *expr, const RuleParameter *parameter)
{
    return *(const uint64_t *)(const void *)((const char *)expr + parameter->offset);
}

static inline void rule_expr_set_value(RuleExpr *expr, const RuleParameter *parameter, uint64_t value)
{
    memcpy((char *)expr + parameter->offset, &value, sizeof value);
}

/* Tests whether an argument is GISEL_TYPE_OF(i), which stands for the instruction's type i. index_in returns
 * i. */
static inline bool is_type_of_index(uint64_t value)
{
    return value & GISEL_TYPE_OF(0);
}

static inline uint64_t index_in(uint64_t type_of_index)
{
    return type_of_index & ~GISEL_TYPE_OF(0);
}

/* Takes an atomic ordering as MIR spells it, or "not_atomic". For any other name the result is past the last
 * ordering. */
uint64_t rule_ordering_from_name(Text name);
/* Returns NULL if the number is not an ordering. */
const char *rule_ordering_name(uint64_t ordering);

#endif
