/* Evaluates expressions over the bit-vector primitives of mir/semantics, so that the matcher and the prover
 * cannot disagree about a guard. */
#include "mir/rewrite/expression.h"

#include "mir/semantics/terms.h"

static inline Bits from_truth(const Evaluator *evaluator, Bits truth)
{
    return resized(evaluator->domain, truth, evaluator->bits, false);
}

/* `opcode` is G_CTLZ or G_CTTZ. */
static Bits count_zeros(Domain *d, Opcode opcode, Bits x)
{
    if (d->is_concrete && opcode == G_CTLZ)
        return number(d, x.bits, x.bits - wide_active_bits(x));
    Outcome outcome;
    semantics_of(d, &(Operation){.opcode = opcode, .result_bits = {x.bits}, .sources = {x}}, &outcome);
    return outcome.results[0];
}

static Bits mask_of(Domain *d, Bits count)
{
    return inverted(d, apply(d, BITS_SHIFT_LEFT, number(d, count.bits, -1), count));
}

static Bits sign_extended(Domain *d, Bits x, Bits kept)
{
    Bits rest = minus(d, number(d, x.bits, x.bits), kept);
    return apply(d, BITS_SHIFT_RIGHT_SIGNED, apply(d, BITS_SHIFT_LEFT, x, rest), rest);
}

/* Repeats the low `period` bits of `pattern` across its width, doubling the copies at each step. The period
 * stops growing once it passes the width, so that it cannot wrap. */
static Bits repeated(Domain *d, Bits pattern, Bits period)
{
    pattern = both(d, pattern, mask_of(d, period));
    for (uint32_t copies = 1; copies < pattern.bits; copies *= 2) {
        pattern = either(d, pattern, apply(d, BITS_SHIFT_LEFT, pattern, period));
        period = choose(d, reaches(d, period, pattern.bits), period, plus(d, period, period));
    }
    return pattern;
}

static Bits map_condition(Domain *d, Bits x, Condition (*map)(Condition condition))
{
    Bits result = x;
    for (Condition condition = ICMP_EQ; condition <= ICMP_SLE; condition++) {
        Bits is_this = equals(d, x, number(d, x.bits, condition));
        result = choose(d, is_this, number(d, x.bits, map(condition)), result);
    }
    return result;
}

static ALWAYS_INLINE Bits apply_unary(const Evaluator *evaluator, TreeOperator operation, Bits x)
{
    Domain *d = evaluator->domain;
    Bits one = number(d, x.bits, 1);
    switch (operation) {
    case EXPR_NEGATE: return minus(d, number(d, x.bits, 0), x);
    case EXPR_COMPLEMENT: return inverted(d, x);
    case EXPR_NOT: return from_truth(evaluator, is_zero(d, x));
    case EXPR_LOG2: {
        Bits leading = count_zeros(d, G_CTLZ, either(d, x, one));
        return minus(d, number(d, x.bits, x.bits - 1), leading);
    }
    case EXPR_TRAILING_ZEROS: return count_zeros(d, G_CTTZ, x);
    case EXPR_IS_POWER_OF_TWO: { /* x ^ (x - 1) exceeds x - 1 only if exactly one bit is set. */
        Bits below = minus(d, x, one);
        return from_truth(evaluator, less(d, below, apply(d, BITS_XOR, x, below), false));
    }
    case EXPR_MASK: return mask_of(d, x);
    case EXPR_INVERSE: return map_condition(d, x, condition_inverse);
    default: return map_condition(d, x, condition_swapped);
    }
}

static ALWAYS_INLINE Bits apply_binary(const Evaluator *evaluator, TreeOperator operation, Bits x, Bits y)
{
    Domain *d = evaluator->domain;
    switch (operation) {
    case EXPR_ADD: return plus(d, x, y);
    case EXPR_SUBTRACT: return minus(d, x, y);
    case EXPR_MULTIPLY: return apply(d, BITS_MULTIPLY, x, y);
    case EXPR_DIVIDE: return apply(d, BITS_DIVIDE, x, y);
    case EXPR_AND: return both(d, x, y);
    case EXPR_OR: return either(d, x, y);
    case EXPR_XOR: return apply(d, BITS_XOR, x, y);
    case EXPR_SHIFT_LEFT: return apply(d, BITS_SHIFT_LEFT, x, y);
    case EXPR_SHIFT_RIGHT: return apply(d, BITS_SHIFT_RIGHT_SIGNED, x, y);
    case EXPR_EQUAL: return from_truth(evaluator, equals(d, x, y));
    case EXPR_NOT_EQUAL: return from_truth(evaluator, differs(d, x, y));
    case EXPR_LESS: return from_truth(evaluator, less(d, x, y, true));
    case EXPR_GREATER: return from_truth(evaluator, less(d, y, x, true));
    case EXPR_AT_MOST: return from_truth(evaluator, inverted(d, less(d, y, x, true)));
    case EXPR_AT_LEAST: return from_truth(evaluator, inverted(d, less(d, x, y, true)));
    case EXPR_MIN: return choose(d, less(d, x, y, true), x, y);
    case EXPR_MAX: return choose(d, less(d, x, y, true), y, x);
    case EXPR_SIGN_EXTEND: return sign_extended(d, x, y);
    case EXPR_FITS_SIGNED: return from_truth(evaluator, equals(d, x, sign_extended(d, x, y)));
    case EXPR_FITS_UNSIGNED: return from_truth(evaluator, is_zero(d, apply(d, BITS_SHIFT_RIGHT, x, y)));
    default: return repeated(d, x, y);
    }
}

static bool is_positive(Bits x)
{
    return !wide_is_negative(x) && !wide_is_zero(x);
}

static bool is_doubtful(TreeOperator operation, Bits x, Bits y)
{
    switch (operation) {
    case EXPR_LOG2: return !is_positive(x);
    case EXPR_REPEAT: return !is_positive(y);
    case EXPR_SHIFT_LEFT:
    case EXPR_SHIFT_RIGHT: return wide_is_negative(y);
    case EXPR_DIVIDE: return wide_is_negative(x) || !is_positive(y);
    default: return false;
    }
}

static Bits evaluate_truth(Evaluator *evaluator, const TreeNode *expression)
{
    return is_set(evaluator->domain, evaluate_expression(evaluator, expression));
}

static Bits evaluate_logical(Evaluator *evaluator, const TreeNode *node)
{
    Domain *d = evaluator->domain;
    bool is_or = node->opcode == EXPR_LOGICAL_OR;
    Bits first = evaluate_truth(evaluator, node + 1);
    /* Short-circuit, so that an unused second operand cannot set `doubtful`. */
    if (d->is_concrete && first.word == is_or)
        return from_truth(evaluator, first);
    Bits second = evaluate_truth(evaluator, next_sibling(node + 1));
    return from_truth(evaluator, is_or ? either(d, first, second) : both(d, first, second));
}

static Bits evaluate_conditional(Evaluator *evaluator, const TreeNode *node)
{
    const TreeNode *if_true = next_sibling(node + 1), *if_false = next_sibling(if_true);
    Bits condition = evaluate_truth(evaluator, node + 1);
    if (evaluator->domain->is_concrete)
        return evaluate_expression(evaluator, condition.word ? if_true : if_false);
    Bits first = evaluate_expression(evaluator, if_true);
    Bits second = evaluate_expression(evaluator, if_false);
    return choose(evaluator->domain, condition, first, second);
}

static Bits evaluate_operator(Evaluator *evaluator, const TreeNode *node)
{
    TreeOperator operation = (TreeOperator)node->opcode;
    if (operation == EXPR_LOGICAL_AND || operation == EXPR_LOGICAL_OR)
        return evaluate_logical(evaluator, node);
    if (operation == EXPR_CONDITIONAL)
        return evaluate_conditional(evaluator, node);
    Bits x = evaluate_expression(evaluator, node + 1);
    Bits y = node->operand_count == 2 ? evaluate_expression(evaluator, next_sibling(node + 1)) : x;
    if (evaluator->domain->is_concrete && is_doubtful(operation, x, y) && !evaluator->doubtful)
        evaluator->doubtful = node;
    return node->operand_count == 2 ? apply_binary(evaluator, operation, x, y)
                                    : apply_unary(evaluator, operation, x);
}

Bits evaluate_expression(Evaluator *evaluator, const TreeNode *expression)
{
    if (expression->kind == TREE_NUMBER)
        return number(evaluator->domain, evaluator->bits, expression->number);
    if (expression->kind == TREE_OPERATOR)
        return evaluate_operator(evaluator, expression);
    return evaluator->evaluate_leaf(evaluator, expression);
}

static int64_t evaluate_word_operator(WordEvaluator *evaluator, const TreeNode *node);

static inline int64_t word_of(WordEvaluator *evaluator, const TreeNode *node)
{
    return node->kind == TREE_VALUE      ? evaluator->values[node->number]
           : node->kind == TREE_NUMBER   ? node->number
           : node->kind == TREE_OPERATOR ? evaluate_word_operator(evaluator, node)
                                         : evaluator->ask(evaluator, node);
}

/* Specializes the operators above for concrete 64-bit numbers, so that each compiles to a few machine
 * instructions. An operand that cannot matter is skipped, since queries can be costly. */
static int64_t evaluate_word_operator(WordEvaluator *evaluator, const TreeNode *node)
{
    TreeOperator operation = (TreeOperator)node->opcode;
    const TreeNode *second = next_sibling(node + 1);
    int64_t x = word_of(evaluator, node + 1);
    if (operation == EXPR_CONDITIONAL)
        return word_of(evaluator, x ? second : next_sibling(second));
    if (operation == (x ? EXPR_LOGICAL_OR : EXPR_LOGICAL_AND))
        return x != 0;
    int64_t y = node->operand_count == 2 ? word_of(evaluator, second) : 0;
    if (operation == EXPR_LOGICAL_OR || operation == EXPR_LOGICAL_AND)
        return y != 0;
    if (!evaluator->domain.is_concrete)
        __builtin_unreachable();
    const Evaluator words = {&evaluator->domain, 64};
    Bits first = word_bits(64, (uint64_t)x);
    return (int64_t)(node->operand_count == 2
                         ? apply_binary(&words, operation, first, word_bits(64, (uint64_t)y))
                         : apply_unary(&words, operation, first))
        .word;
}

int64_t evaluate_word(WordEvaluator *evaluator, const TreeNode *expression)
{
    return word_of(evaluator, expression);
}

int64_t evaluate_on_number(const TreeNode *expression, int64_t argument)
{
    /* Numbers of 64 bits need no arena. */
    return word_of(&(WordEvaluator){concrete_domain(NULL), .values[1] = argument}, expression);
}
