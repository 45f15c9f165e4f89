/* Legalization rules as data, and the queries that they answer. This is LLVM's LegalizerInfo: each opcode has
 * an ordered set of rules, and the first rule that matches an instruction gives the next step. */
#ifndef LEGALIZER_RULES_RULES_H
#define LEGALIZER_RULES_RULES_H

#include "legalizer/rules/operators.h"
#include "mir/libcalls.h"
#include "support/nearest.h"

typedef struct gisel_rules Rules;
typedef struct gisel_rule_set RuleSet;
typedef struct gisel_predicate Predicate;
typedef struct Legalizer Legalizer;

/* Everything that rules can see of an instruction. */
typedef struct LegalityQuery {
    Type types[MOST_TYPE_INDICES];
    Type memory_type; /* This field and the next three describe the first memory operand. */
    uint32_t alignment_bits;
    uint8_t ordering, failure_ordering;
    uint16_t opcode;
    uint32_t source_bits, source_alignment_bits; /* The second memory operand: the source of a memcpy. */
} LegalityQuery;

/* Rewrites an instruction; see legalizer/actions/actions.h. If a custom action returns true without a change,
 * the instruction counts as legal. */
typedef bool LowerAction(Legalizer *legalizer, Instruction *instruction);

/* Code that a rule refers to by name: a custom action, a predicate callback or a mutation callback. Exactly
 * one of the five pointers after `name` is set. */
typedef struct CustomAction {
    const char *name;
    LowerAction *expand;             /* An action of a built-in target. */
    const struct Template *template; /* An expansion in a rule file. */
    gisel_action_function *act;      /* These three come from the public API, and take `user`. */
    gisel_predicate_function *test;
    gisel_mutation_function *mutate;
    void *user;
    /* Fails the rules if `template` cannot expand the opcode. */
    bool (*check_template)(Rules *rules, const struct Template *template, Opcode opcode);
} CustomAction;

/* Where a rule is written. A rule in C has no `location`. */
typedef struct RulePlace {
    const char *file;
    unsigned line;
    Location location;
} RulePlace;

typedef struct Rule {
    gisel_action action;
    uint32_t number; /* A dense index, below Rules.rule_count, for side tables. */
    RulePlace place;
    const RuleExpr *expr;    /* The method call that the rule evaluates. */
    const RuleExpr *written; /* The call as written: clamp_scalar, if `expr` is its min_scalar half. */
    bool is_conditional;     /* The rule exists only with certain features. */
    struct Rule *next;
} Rule;

struct gisel_rule_set {
    Rules *rules;
    Rule *first, *last;
    RulePlace place;
    Opcode opcode; /* The first of the opcodes that share the set. */
    uint32_t opcode_count;
    uint32_t index_count, mem_operand_count; /* The most type indices and memory operands of any of them. */
    bool is_conditional;                     /* Copied to each rule that is added. */
    bool is_dropped; /* The set's condition is false, so new rules are checked and then discarded. */
};

/* The sets of one rule file or target. A file that extends another lies on top of it: an opcode's set in a
 * layer is tried before its sets in the layers below. */
typedef struct RuleLayer {
    RuleSet *sets[SHARED_OPCODE_COUNT];
    struct RuleLayer *below;
} RuleLayer;

/* The answer to a query: an action and, if that changes a type, the type index and its new type. */
typedef struct LegalizeStep {
    const Rule *rule; /* NULL if no rule matches. */
    Type type;
    uint8_t action, index;
} LegalizeStep;

enum { STEP_CACHE_BITS = 9, MOST_CACHED_STEPS = 1024 };

typedef struct AnsweredQuery {
    LegalityQuery query;
    LegalizeStep step;
} AnsweredQuery;

/* A query packed into whole words, so that it can be hashed and compared in the processor's registers. */
typedef struct QueryKey {
    uint64_t types[MOST_TYPE_INDICES], memory_type;
    uint64_t opcode_and_access; /* With the alignment and the orderings. */
    uint64_t source_access;     /* The size and alignment of the second memory operand. */
} QueryKey;

typedef struct CachedStep {
    QueryKey key;
    AnsweredQuery answer;
} CachedStep;

/* An entry of a file's `costs`. `opcode` is 0 unless the key names an opcode, and `type` is NO_TYPE for every
 * type. */
typedef struct CostEntry {
    Text key;
    Opcode opcode;
    Type type;
    uint32_t cost;
} CostEntry;

struct gisel_rules {
    Arena *arena;
    Module *module;
    RuleLayer *top, *built_in;
    uint32_t rule_count;
    RulePlace place;                  /* Where the rule that is being added is written. */
    Table named[OPERATOR_KIND_COUNT]; /* CustomActions by name: actions, predicate and mutation callbacks. */
    /* The target's hook for G_INTRINSIC and its variants, which rules do not see. NULL accepts them all. */
    LowerAction *legalize_intrinsic;
    /* From rule files. A later entry overrides an earlier one. */
    ARRAY(OwnLibcall) libcalls;
    ARRAY(CostEntry) costs;
    struct LegalizerTracer *tracer;
    struct RuleWatch *watch; /* The tracer that the public API has asked for, if any. */
    Text error;              /* The first line of the error that has broken the rules, if it is known. */
    bool is_broken;          /* An error has left the rules incomplete. */
    /* The cache of answers is two-way set-associative, by a hash of the query. A way holds an index into
     * `steps`, which fills from the front, so that a small module touches little memory. Step 0 matches no
     * query. */
    uint16_t cache[1 << STEP_CACHE_BITS][2];
    CachedStep *steps;
    uint16_t last_step; /* The index of the newest entry of `steps`. */
};

/* Returns the module's rules. By default they are its target's, built on first use. Returns NULL after an
 * error. */
Rules *module_rules(Module *module);
/* Creates rules without any set, in the module's arena. */
Rules *rules_create(Module *module);
/* Makes a new, empty layer the top one. It lies on `below`, which may be NULL, and any other layers are
 * dropped. */
void rules_begin_layer(Rules *rules, RuleLayer *below);
void rules_clear_cache(Rules *rules);
/* Creates a set for these opcodes that is not installed, so that rules can be checked against it. */
RuleSet *dropped_set(Rules *rules, const Opcode *opcodes, size_t count);

/* Tests whether the legalizer queries the rules for this opcode. */
static inline bool opcode_has_rules(Opcode opcode)
{
    return opcode_is(opcode, GENERIC) && !opcode_is(opcode, HINT) &&
           shared_opcodes[opcode].signature != SIGNATURE_FREE;
}

unsigned opcode_mem_operand_count(Opcode opcode);
/* Iterates over an opcode's rules in all layers, in the order in which they are tried. */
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
/* Returns the step that the first matching rule gives. */
LegalizeStep rules_get_action(Rules *rules, const LegalityQuery *query);
/* Returns an instruction's query with its step. The next query of the rules may overwrite them. */
const AnsweredQuery *rules_look_up(Rules *rules, const Function *function, const Instruction *instruction);

static inline gisel_action rules_action_for(Rules *rules, const Function *function,
                                            const Instruction *instruction)
{
    return (gisel_action)rules_look_up(rules, function, instruction)->step.action;
}

/* Tests whether an opcode without a memory operand is legal for these types. */
bool rules_allow(Rules *rules, Opcode opcode, Type type0, Type type1);
/* Tests whether the step's new type differs from the old one in the way that its action requires. */
bool step_is_valid(LegalizeStep step, const LegalityQuery *query);
const char *action_name(gisel_action action);

/* Marks the rules as broken by the context's error. */
void rules_break(Rules *rules);
/* Reports an error at `rules->place`, marks the rules as broken, and returns false. */
REPORTS_LIKE_PRINTF(2) bool rules_fail(Rules *rules, const char *format, ...);
/* Reports that no `what` has the name that was written, and suggests the nearest name. */
bool rules_fail_unknown(Rules *rules, const char *what, const Nearest *nearest);
/* Registers a target's custom actions. The table must outlive the rules. */
void rules_register_actions(Rules *rules, const CustomAction *actions, size_t count);
/* Makes `named` available to the operators of this kind. It must outlive the rules. */
bool rules_register(Rules *rules, OperatorKind kind, const CustomAction *named);
/* These three report an unknown name, and then return NULL, 0 or false. */
const CustomAction *rules_find_named(Rules *rules, OperatorKind kind, Text name);
Opcode rules_find_opcode(Rules *rules, Text name);
bool rules_have_feature(Rules *rules, Text name);

/* Strips the + or - from an item of -mattr or of a rule file's `when`. */
static inline Text feature_name(Text item)
{
    return text_drop(item, text_starts_with(item, "+") || text_starts_with(item, "-") ? 1 : 0);
}

/* Reports an error unless the expression's argument is valid for the parameter. */
bool check_argument(Rules *rules, const RuleExpr *expr, const RuleParameter *parameter);
/* Checks the expression, and returns a copy that owns its lists. Returns NULL after an error. */
const RuleExpr *rule_expr_create(Rules *rules, const RuleExpr *expr);
/* Checks a method call, and appends its rule, or its two rules, to the set. */
void rule_set_add(RuleSet *set, const RuleExpr *method);
/* Removes the rule from the set, if it is there. */
void rule_set_remove(RuleSet *set, const Rule *rule);

/* Evaluates a predicate, or the condition of a method. */
bool rule_expr_holds(const RuleExpr *expr, const LegalityQuery *query);
bool rule_always_holds(const Rule *rule);
/* Sets the step's type index and new type, as a method or a mutation says. */
void rule_expr_mutate(const RuleExpr *expr, const LegalityQuery *query, LegalizeStep *step);
gisel_query public_query(const LegalityQuery *query);

#endif
