/* Rules as data, and the answers that they give. */
#ifndef LEGALIZER_RULES_RULES_H
#define LEGALIZER_RULES_RULES_H

#include "legalizer/rules/operators.h"
#include "support/nearest.h"

typedef struct gisel_rules Rules;
typedef struct gisel_rule_set RuleSet;
typedef struct gisel_predicate Predicate;
typedef struct Legalizer Legalizer;

/* All that rules can see of an instruction. It has no padding, so it can be hashed and compared as bytes. */
typedef struct LegalityQuery {
    Type types[MOST_TYPE_INDICES];
    Type memory_type; /* This and the next three are of the first memory operand. */
    uint32_t alignment_bits;
    uint8_t ordering, failure_ordering;
    uint16_t opcode;
    uint32_t source_bits, source_alignment_bits; /* Of the second, which only copies of memory have. */
} LegalityQuery;

/* Returns false if it cannot. An instruction that it leaves as it is stays. */
typedef bool LowerAction(Legalizer *legalizer, Instruction *instruction);

/* What a phrase can name. One of the five pointers after `name` is set. */
typedef struct CustomAction {
    const char *name;
    LowerAction *expand;             /* A target's own. */
    const struct Template *template; /* An expansion in a rule file. */
    gisel_action_function *act;
    gisel_predicate_function *test;
    gisel_mutation_function *mutate;
    void *user;
    /* Fails the rules if `template` cannot expand the opcode. */
    bool (*check_template)(Rules *rules, const struct Template *template, Opcode opcode);
} CustomAction;

/* Where a rule is written. One in C has no `location`. */
typedef struct RulePlace {
    const char *file;
    unsigned line;
    Location location;
} RulePlace;

typedef struct Rule {
    gisel_action action;
    uint32_t number; /* Below the `rule_count` of its rules, for side tables. */
    RulePlace place;
    const RuleExpr *expr;
    const RuleExpr *written; /* The same, unless the rule is one of a pair. */
    bool is_conditional;     /* With other features it would not be there. */
    struct Rule *next;
} Rule;

struct gisel_rule_set {
    Rules *rules;
    Rule *first, *last;
    RulePlace place;
    Opcode opcode; /* The first of them. */
    uint32_t opcode_count;
    uint32_t index_count, access_count; /* The most that one of its opcodes has. */
    bool is_conditional;                /* For the rules that come next. */
    bool is_dropped;                    /* Its condition is false, so it only checks what it is given. */
};

/* An opcode's set in a layer is tried before its sets in the layers below. */
typedef struct RuleLayer {
    RuleSet *sets[SHARED_OPCODE_COUNT];
    struct RuleLayer *below;
} RuleLayer;

/* An answer: one action, on one type index. */
typedef struct LegalizeStep {
    const Rule *rule; /* NULL if none matches. */
    Type type;
    uint8_t action, index;
} LegalizeStep;

typedef struct CachedStep {
    LegalityQuery query;
    LegalizeStep step;
} CachedStep;

struct gisel_rules {
    Arena *arena;
    Module *module;
    RuleLayer *top, *built_in;
    uint32_t rule_count;
    RulePlace place;                  /* Of what is being added. */
    Table named[OPERATOR_KIND_COUNT]; /* The custom actions, and the callbacks of the other two kinds of word.
                                       */
    Table features; /* Those that rule files declare. The value points to the default, a bool. */
    /* What the target does with G_INTRINSIC and its kin, which rules do not see. NULL accepts them all. */
    LowerAction *legalize_intrinsic;
    struct LegalizerTracer *tracer;
    struct RuleWatch *watch; /* The tracer that the API has asked for, if any. */
    bool is_broken;          /* A mistake has left them incomplete. */
    bool has_answered;
    CachedStep remembered[512];
};

/* ---- Sets and answers (rules.c) ---- */

/* The module's rules; by default its target's, made on first use. NULL after an error. */
Rules *module_rules(Module *module);
/* Without any set, in the module's arena. */
Rules *rules_create(Module *module);
/* Puts a new, empty layer on `below`, which may be NULL, in the place of all that there are. */
void rules_begin_layer(Rules *rules, RuleLayer *below);
void rules_clear_cache(Rules *rules);
/* A set that no opcode uses. */
RuleSet *dropped_set(Rules *rules, const Opcode *opcodes, size_t count);

/* Whether the legalizer asks the rules about it. */
static inline bool opcode_has_rules(Opcode opcode)
{
    return opcode_is(opcode, GENERIC) && !opcode_is(opcode, HINT) &&
           shared_opcodes[opcode].signature != SIGNATURE_FREE;
}

unsigned opcode_mem_operand_count(Opcode opcode);
/* The rules of an opcode in all layers, in the order in which they are tried. */
typedef struct RuleCursor {
    const RuleLayer *layer;
    Opcode opcode;
    const Rule *rule;
} RuleCursor;

bool next_rule(RuleCursor *cursor);
#define FOR_EACH_RULE(cursor, rules, opcode) \
    for (RuleCursor cursor = {(rules)->top, opcode}; next_rule(&cursor);)

LegalityQuery query_of(const Function *function, const Instruction *instruction);
void query_set_mem_operand(LegalityQuery *query, const MemOperand *access);
LegalizeStep rules_get_action(Rules *rules, const LegalityQuery *query);
/* For an opcode without a memory operand. */
bool rules_allow(Rules *rules, Opcode opcode, Type type0, Type type1);
/* Whether the step changes its type in the direction that its action names. */
bool step_is_valid(LegalizeStep step, const LegalityQuery *query);
const char *action_name(gisel_action action);

/* ---- Names and mistakes (names.c) ---- */

/* Fails the context at `rules->place`, and returns false. */
REPORTS_LIKE_PRINTF(2) bool rules_fail(Rules *rules, const char *format, ...);
/* Says that no `what` has the name that was written, and which comes nearest. */
bool rules_fail_unknown(Rules *rules, const char *what, const Nearest *nearest);
/* The table must outlive the rules. */
void rules_register_actions(Rules *rules, const CustomAction *actions, size_t count);
/* For the words of this kind to name. It must outlive the rules. */
bool rules_register(Rules *rules, OperatorKind kind, const CustomAction *named);
/* These fail if the name is unknown, and then give NULL or 0. */
const CustomAction *rules_find_named(Rules *rules, OperatorKind kind, Text name);
Opcode rules_find_opcode(Rules *rules, Text name);
/* Fails unless the target or a rule file declares it. */
bool rules_have_feature(Rules *rules, Text name);

/* ---- Phrases (phrases.c) ---- */

/* Fails unless the argument is one that the parameter can take. */
bool check_argument(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter);
/* A checked copy, with its own lists. NULL after an error. */
const RuleExpr *rule_expr_create(Rules *rules, const RuleExpr *expr);
void rule_set_add(RuleSet *set, const RuleExpr *method);

/* ---- Meaning (predicates.c, mutations.c) ---- */

/* Of a method or a predicate. */
bool rule_expr_holds(const RuleExpr *expr, const LegalityQuery *query);
bool rule_always_holds(const Rule *rule);
/* Gives the step its index and type, by a method or a mutation. */
void rule_expr_mutate(const RuleExpr *expr, const LegalityQuery *query, LegalizeStep *step);
gisel_query public_query(const LegalityQuery *query);

#endif
