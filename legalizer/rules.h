/* Rules as data, and the answers that they give. */
#ifndef LEGALIZER_RULES_H
#define LEGALIZER_RULES_H

#include "mir/function.h"

#include <gisel/rules.h>

typedef struct gisel_rules Rules;
typedef struct gisel_rule_set RuleSet;
typedef struct gisel_predicate Predicate;
typedef struct gisel_mutation Mutation;
typedef struct Legalizer Legalizer;

/* All that rules can see of an instruction. It has no padding, so it can be hashed and compared as bytes. */
typedef struct Query {
    Type types[MOST_TYPE_INDICES];
    Type memory_type; /* This and the next three are of the first memory operand. */
    uint32_t alignment_bits;
    uint8_t ordering, failure_ordering;
    uint16_t opcode;
} Query;

typedef enum PredicateKind {
    PREDICATE_ALL,
    PREDICATE_ANY,
    PREDICATE_NOT,
    PREDICATE_TYPES_IN_SET,  /* `width` types an entry, against `indices` */
    PREDICATE_ACCESS_IN_SET, /* As in gisel_legal_for_accesses. */
    PREDICATE_IS_SCALAR,
    PREDICATE_IS_VECTOR,
    PREDICATE_IS_POINTER,
    PREDICATE_SCALAR_NARROWER_THAN,
    PREDICATE_SCALAR_WIDER_THAN,
    PREDICATE_SIZE_NOT_POW2,
    PREDICATE_SIZE_NOT_MULTIPLE_OF,
    PREDICATE_LARGER_THAN,
    PREDICATE_SMALLER_THAN,
    PREDICATE_MEM_SIZE_NOT_BYTE_SIZE_POW2,
    PREDICATE_MEM_SIZE_AT_MOST,
    PREDICATE_MEM_IS_ALIGNED,
    PREDICATE_ORDERING_AT_LEAST,
} PredicateKind;

struct gisel_predicate {
    PredicateKind kind;
    uint8_t indices[MOST_TYPE_INDICES], width;
    uint32_t number;
    uint32_t count; /* Of `types` or `children`. */
    const Type *types;
    const Predicate *const *children;
};

typedef enum MutationKind {
    MUTATION_CHANGE_TO,
    MUTATION_ELEMENT_SIZE_OF_OTHER,
    MUTATION_NEXT_POW2,
    MUTATION_NEXT_MULTIPLE,
    MUTATION_SCALARIZE,
} MutationKind;

struct gisel_mutation {
    MutationKind kind;
    uint8_t index, other;
    uint32_t number;
    Type type;
};

/* Returns false if it cannot. An instruction that it leaves as it is stays. */
typedef bool Expansion(Legalizer *legalizer, Instruction *instruction);

typedef struct CustomAction {
    const char *name;
    Expansion *expand;
} CustomAction;

typedef struct Rule {
    gisel_action action;
    unsigned line;
    const char *file;
    const Predicate *predicate;
    const Mutation *mutation;
    const CustomAction *custom;
    struct Rule *next;
} Rule;

struct gisel_rule_set {
    Rules *rules;
    Rule *first, *last;
    const char *file;
    unsigned line;
};

/* An answer: one action, on one type index. */
typedef struct Step {
    const Rule *rule; /* NULL if none matches. */
    Type type;
    uint8_t action, index;
} Step;

typedef struct RememberedStep {
    Query query;
    Step step;
} RememberedStep;

struct gisel_rules {
    Arena *arena;
    RuleSet *sets[SHARED_OPCODE_COUNT];
    ARRAY(const CustomAction *) custom_actions;
    /* What the target does with G_INTRINSIC and its kin, which rules do not see. NULL accepts them all. */
    Expansion *legalize_intrinsic;
    RememberedStep remembered[256];
};

/* The rules of a module's target, made on first use in the module's arena. NULL after an error. */
Rules *module_rules(Module *module);
Rules *rules_create(Arena *arena);
/* The table must outlive the rules. */
void rules_register_actions(Rules *rules, const CustomAction *actions, size_t count);

Query query_of(const Function *function, const Instruction *instruction);
void query_set_access(Query *query, const Access *access);
Step rules_answer(Rules *rules, const Query *query);
/* For an opcode without a memory operand. */
bool rules_allow(Rules *rules, Opcode opcode, Type type0, Type type1);

const Predicate *predicate_create(Rules *rules, Predicate predicate);
const Mutation *mutation_create(Rules *rules, Mutation mutation);
bool predicate_holds(const Predicate *predicate, const Query *query);
Type mutated_type(const Mutation *mutation, const Query *query);
/* Whether the step changes its type in the direction that its action names. */
bool step_is_valid(Step step, const Query *query);
const char *action_name(gisel_action action);

#endif
