/* Generates the public C function of each row of operators.def. The function gathers its arguments into a
 * RuleExpr. For example, METHOD(min_scalar, ..., index, scalar) becomes
 *
 *     void (gisel_min_scalar)(gisel_rule_set *set, unsigned index, gisel_type type)
 *
 * The parentheses keep the macro of the same name, which records the caller's line, from being expanded. */
#include "legalizer/rules/rules.h"

/* For each parameter, TAKES_ declares it in the function's signature, and KEEPS_ stores it in `expr`. */
// clang-format off
#define TAKES_none
#define KEEPS_none
#define TAKES_index      , unsigned index
#define KEEPS_index      expr.index = index;
#define TAKES_other      , unsigned other
#define KEEPS_other      expr.other = other;
#define TAKES_third      , unsigned third
#define KEEPS_third      expr.third = third;
#define TAKES_access     , unsigned access
#define KEEPS_access     expr.access = access;
#define TAKES_bits       , unsigned bits
#define KEEPS_bits       expr.number = bits;
#define TAKES_count      , unsigned count
#define KEEPS_count      expr.number = count;
#define TAKES_least      , unsigned min
#define KEEPS_least      expr.number = min;
#define TAKES_space      , unsigned space
#define KEEPS_space      expr.number = space;
#define TAKES_new_count  , uint64_t count
#define KEEPS_new_count  expr.type = count;
#define TAKES_ordering   , const char *ordering
#define KEEPS_ordering   expr.number = rule_ordering_from_name(text_of(ordering));
#define TAKES_type       , gisel_type type
#define KEEPS_type       expr.type = type;
#define TAKES_new_type   TAKES_type
#define KEEPS_new_type   KEEPS_type
#define TAKES_scalar     TAKES_type
#define KEEPS_scalar     KEEPS_type
#define TAKES_element    , gisel_type element
#define KEEPS_element    expr.type = element;
#define TAKES_min        , gisel_type min
#define KEEPS_min        expr.type = min;
#define TAKES_max        , gisel_type max
#define KEEPS_max        expr.max = max;
#define TAKES_min_vector TAKES_min
#define KEEPS_min_vector KEEPS_min
#define TAKES_max_vector TAKES_max
#define KEEPS_max_vector KEEPS_max
#define TAKES_types      , const gisel_type *types, size_t count
#define KEEPS_types      KEEPS_LIST(types, 1)
#define TAKES_pairs      , const gisel_type *pairs, size_t count
#define KEEPS_pairs      KEEPS_LIST(pairs, 2)
#define TAKES_triples    , const gisel_type *triples, size_t count
#define KEEPS_triples    KEEPS_LIST(triples, 3)
#define TAKES_tuples     , unsigned width TAKES_types
#define KEEPS_tuples     KEEPS_LIST(types, width)
#define TAKES_accesses   , const gisel_type *accesses, size_t count
#define KEEPS_accesses   KEEPS_LIST(accesses, MEM_DESC_WIDTH)
#define TAKES_lists      , const gisel_type_list *lists, size_t count
#define KEEPS_lists      expr.lists = lists, expr.width = (uint32_t)MIN(count, UINT32_MAX);
#define TAKES_predicate  , const gisel_predicate *predicate
#define KEEPS_predicate  expr.predicate = predicate;
#define TAKES_predicates , const gisel_predicate *const *predicates, size_t count
#define KEEPS_predicates expr.predicates = predicates, expr.predicate_count = (uint32_t)count;
#define TAKES_mutation   , const gisel_mutation *mutation
#define KEEPS_mutation   expr.mutation = (const RuleExpr *)mutation;
#define TAKES_hint       TAKES_mutation
#define KEEPS_hint       KEEPS_mutation
#define TAKES_action     , const char *action
#define KEEPS_action     expr.name = action;

#define KEEPS_LIST(types, entry) expr.lists = &(gisel_type_list){types, count}, expr.width = entry;
/* EACH(TAKES_, index, type) gives TAKES_index TAKES_type. */
#define FIRST_FOUR(verb, a, b, c, d, ...) verb##a verb##b verb##c verb##d
#define EACH(verb, ...) FIRST_FOUR(verb, __VA_ARGS__, none, none, none, none)
#define GATHER(op, ...) RuleExpr expr = rule_expr_make(&rule_operators[op]); EACH(KEEPS_, __VA_ARGS__)

/* A method and a pair have the same function: rule_set_add tells them apart. */
#define PAIR(name, first, second, ...)                                                  \
    void (gisel_##name)(gisel_rule_set *set EACH(TAKES_, __VA_ARGS__))                  \
    {                                                                                   \
        GATHER(METHOD_##name, __VA_ARGS__)                                              \
        rule_set_add(set, &expr);                                                     \
    }
#define METHOD(name, action, test, change, ...) PAIR(name, test, change, __VA_ARGS__)
#define MAKER(Result, function, op, ...)                                              \
    const Result *(function)(gisel_rules *rules EACH(TAKES_, __VA_ARGS__))              \
    {                                                                                   \
        GATHER(op, __VA_ARGS__)                                                       \
        return (const Result *)rule_expr_create(rules, &expr);                           \
    }
#define PREDICATE(name, ...) MAKER(gisel_predicate, gisel_##name, PREDICATE_##name, __VA_ARGS__)
#define MUTATION(name, suffix, ...) MAKER(gisel_mutation, gisel_##name##suffix, MUTATION_##name, __VA_ARGS__)
// clang-format on

#include "legalizer/rules/operators.def"
