/* Expressions: the guards and immediates of rewrites, and the numbers of expansions. */
#ifndef MIR_REWRITE_EXPRESSION_H
#define MIR_REWRITE_EXPRESSION_H

#include "mir/rewrite/scanner.h"
#include "mir/rewrite/tree.h"
#include "mir/semantics/semantics.h"

/* The state of the expression parser. Rewrites and expansions name their variables differently, so each of
 * their parsers embeds this struct and supplies the two callbacks. */
typedef struct ExpressionParser {
    Scanner scanner;
    Arena *arena;
    ARRAY(TreeNode) nodes;
    uint32_t terms, most_terms; /* The limit bounds the recursion of parsing and of evaluation. */
    bool allows_wide_numbers;
    /* Reads a term that is no number and no built-in function, and appends its nodes. */
    bool (*read_name)(struct ExpressionParser *parser);
    /* Reads the argument of a query, and returns the variable's number. */
    uint32_t (*read_variable)(struct ExpressionParser *parser, TreeQuery query);
} ExpressionParser;

/* Appends the nodes of one expression. */
bool parse_expression(ExpressionParser *parser);
/* Appends a node without operands, which was written at `position`. */
bool add_tree_node(ExpressionParser *parser, const char *position, TreeNode node);
/* Makes `node` the parent of the subtrees that have been appended from the index `first` on. */
bool add_tree_parent(ExpressionParser *parser, const char *position, uint32_t first, TreeNode node);
/* Counts one more term, and fails beyond `most_terms`. */
bool count_term(ExpressionParser *parser);
/* Adds the names of the built-in functions and queries to the candidates for a spelling suggestion. */
void offer_built_in_functions(Nearest *nearest);

/* Evaluates in two's complement, with concrete numbers or as a formula for the prover. */
typedef struct Evaluator {
    Domain *domain;
    uint32_t bits; /* The width of all numbers: 64 in rewrites, and more in expansions. */
    /* The value of a node that is neither TREE_NUMBER nor TREE_OPERATOR. */
    Bits (*evaluate_leaf)(struct Evaluator *evaluator, const TreeNode *leaf);
    /* In the concrete domain: the first logarithm, shift, quotient or `repeat` that got a number which is
     * negative, or zero where that makes no sense. The operator still has a value, as in SMT-LIB. */
    const TreeNode *doubtful;
} Evaluator;

Bits evaluate_expression(Evaluator *evaluator, const TreeNode *expression);

/* Evaluates with concrete numbers of 64 bits, as the matcher does for every guard. */
typedef struct WordEvaluator {
    Domain domain;
    int64_t (*ask)(struct WordEvaluator *evaluator, const TreeNode *query_or_predicate);
    int64_t values[MOST_VARIABLES]; /* By variable. */
} WordEvaluator;

int64_t evaluate_word(WordEvaluator *evaluator, const TreeNode *expression);
/* Evaluates in 64 bits an expression with at most one variable, whose value is `argument`. */
int64_t evaluate_on_number(const TreeNode *expression, int64_t argument);

#endif
