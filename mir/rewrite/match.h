/* The matcher, which serves the combiners and the selector. */
#ifndef MIR_REWRITE_MATCH_H
#define MIR_REWRITE_MATCH_H

#include "mir/rewrite/expression.h"
#include "mir/rewrite/shape.h"

/* The state of matching one instruction against rewrites. */
typedef struct Match {
    /* Holds the values of the matched constants. Must be first: its callback casts it to a Match. */
    WordEvaluator evaluator;
    Function *function;
    const Instruction *root;
    Type type;         /* The type of the root's first operand, with a pointer as a scalar. */
    unsigned class_id; /* The class of the root's first operand, once the selector has set it. */
    uint64_t shape;
    /* After a failure: the node of the left side, or the guard, that failed. NULL if the features, the class
     * or the type did not fit. */
    const TreeNode *mismatch;
    Operand operands[MOST_VARIABLES]; /* By variable. */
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
    match->shape = shape_of(match->function, root);
}

/* The first rewrite from `row` on that the root's shape does not rule out; or `end`. */
static inline const Rewrite *next_candidate(const Match *match, const Rewrite *row, const Rewrite *end)
{
    while (row < end && (match->shape & row->shape_mask) != row->shape)
        row++;
    return row;
}

#define FOR_EACH_CANDIDATE(row, table, match)                                                         \
    for (const Rewrite *row = (table)->rows.items + (table)->starts[(match)->root->opcode],           \
                       *row##_end = (table)->rows.items + (table)->starts[(match)->root->opcode + 1]; \
         (row = next_candidate(match, row, row##_end)) < row##_end; row++)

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
static inline int64_t match_evaluate(Match *match, const TreeNode *expression)
{
    return evaluate_word(&match->evaluator, expression);
}

/* Splits a pointer into a base, which is a register or stack object, and the offset that it returns. It folds
 * as many constant additions as `range` can hold. */
int64_t split_address(const Function *function, Register pointer, NumberRange range, Operand *base);

#endif
