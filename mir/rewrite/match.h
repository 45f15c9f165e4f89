/* The matcher, which serves the combiners and the selector. */
#ifndef MIR_REWRITE_MATCH_H
#define MIR_REWRITE_MATCH_H

#include "mir/function.h"
#include "mir/rewrite/expression.h"

/* The state of matching one instruction against rewrites. */
typedef struct Match {
    Evaluator evaluator; /* First, so that its callback finds the rest. */
    Domain domain;
    Function *function;
    const Instruction *root;
    Type type;         /* Of the root's first operand, with a pointer as a scalar. */
    unsigned class_id; /* Of the same operand, once the selector has set it. */
    unsigned swaps;    /* The swap bits that are being tried. */
    /* After a failure: the node of the left side, or the guard, that failed. NULL if the features, the class
     * or the type did not fit. */
    const TreeNode *mismatch;
    /* By variable. A constant has its operand, if there is one, and its value. */
    Operand operands[MOST_VARIABLES];
    int64_t values[MOST_VARIABLES];
} Match;

/* The type of a predicate that a guard calls. */
typedef bool PredicateHook(const Function *function, Register reg);

void match_begin(Match *match, Function *function);

static inline void match_set_root(Match *match, const Instruction *root)
{
    bool has_register = root->operand_count && root->operands[0].kind == OPERAND_REGISTER;
    Type type = has_register ? type_at(match->function, root, 0) : NO_TYPE;
    match->root = root;
    match->type = type_is_pointer(type) ? scalar_type(type_bits(type)) : type;
}

bool match_left_side(Match *match, const Rewrite *rewrite);

/* Whether the rewrite, which is for the root's opcode, applies. If so, its variables are bound. */
static inline bool rewrite_matches(Match *match, const Rewrite *rewrite)
{
    match->mismatch = NULL;
    if ((rewrite->class_id && rewrite->class_id != match->class_id) ||
        (rewrite->type && rewrite->type != match->type) ||
        !module_passes(match->function->module, rewrite->when))
        return false;
    return rewrite->hook || match_left_side(match, rewrite);
}

/* The value of an expression of the rewrite that has matched. */
int64_t match_evaluate(Match *match, const TreeNode *expression);

/* A pointer as a register or stack object, plus a constant. */
typedef struct Address {
    Operand base;
    int64_t offset;
} Address;

/* Takes as many constant additions into the offset as `range` can hold. */
Address address_of(const Function *function, Register pointer, NumberRange range);

#endif
