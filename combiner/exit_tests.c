/* Linear-function test replacement, the last step of loop-reduce. A counter that only ends its loop is not
 * worth a register and an addition. The number of iterations is computed in the preheader, and the loop ends
 * when a stepping pointer reaches its last value. Without such a pointer, a new counter runs down to zero,
 * which needs no bound, and on a machine with flags no comparison. */
#include "combiner/induction.h"

enum {
    MOST_GUARD_DISTANCE = 12, /* In blocks above the loop. The bound keeps the time linear. */
    STEP_BITS = 16,           /* Of the step of a pointer that ends a loop. */
};

typedef struct Comparison {
    Condition condition;
    Register left, right;
} Comparison;

/* The latch goes on while `counter condition bound`, where the counter is the PHI or its increment. */
typedef struct ExitTest {
    Instruction *branch, *compare;
    Induction counter;
    Condition condition;
    Register bound;
    int64_t step;
    bool tests_increment;
} ExitTest;

/* Returns the G_BRCOND of `from` if it tests a G_ICMP, and gives what holds on the edge to `to`. */
static Instruction *comparison_on_edge(const Block *from, const Block *to, Comparison *holding)
{
    Instruction *branch = from->successors.count == 2 ? two_way_branch(from) : NULL;
    const Instruction *compare = branch ? def_at(from->function, branch, 0) : NULL;
    if (!compare || compare->opcode != G_ICMP)
        return NULL;
    Condition condition = (Condition)compare->operands[1].immediate;
    *holding = (Comparison){branch->operands[1].block == to ? condition : condition_inverse(condition),
                            register_at(compare, 2), register_at(compare, 3)};
    return branch;
}

static Comparison swapped(Comparison c)
{
    return (Comparison){condition_swapped(c.condition), c.right, c.left};
}

/* Whether the condition is < or <=, signed or unsigned. */
static bool is_ascending(Condition condition)
{
    return condition_unsigned(condition) == ICMP_ULT || condition_unsigned(condition) == ICMP_ULE;
}

static bool is_strict(Condition condition)
{
    return condition_unsigned(condition) == ICMP_ULT || condition_unsigned(condition) == ICMP_UGT;
}

/* Whether the latch compares an induction variable that has a constant step with an invariant bound. The test
 * must be !=, or < or <= for a rising counter, or > or >= for a falling one. */
static bool match_exit_test(const SimpleLoop *loop, ExitTest *test)
{
    const Function *function = loop->function;
    Comparison c;
    test->branch = comparison_on_edge(loop->latch, loop->header->block, &c);
    if (!test->branch)
        return false;
    c = is_invariant(loop, c.left) ? swapped(c) : c;
    Instruction *tested = register_def(function, c.left);
    test->tests_increment = tested->opcode == G_ADD;
    if (!is_invariant(loop, c.right) ||
        !match_induction(loop, test->tests_increment ? def_at(function, tested, 1) : tested,
                         &test->counter) ||
        test->counter.increment->opcode != G_ADD ||
        (test->tests_increment && tested != test->counter.increment) ||
        !is_constant(function, test->counter.step, &test->step) || !test->step ||
        !fits_signed(test->step, STEP_BITS))
        return false;
    test->compare = def_at(function, test->branch, 0);
    test->condition = c.condition;
    test->bound = c.right;
    if ((test->compare->flags & FLAG_SAMESIGN) && (test->counter.increment->flags & FLAG_NSW) &&
        !condition_is_equality(c.condition))
        test->condition = (Condition)(condition_unsigned(c.condition) + (ICMP_SGT - ICMP_UGT));
    return c.condition == ICMP_NE ||
           (c.condition != ICMP_EQ && is_ascending(c.condition) == (test->step > 0));
}

/* ---- What the guards before a loop have established ---- */

/* Looks through an extension that preserves the signed or the unsigned order. */
static Register without_extension(const Function *function, Register reg, bool is_signed)
{
    const Instruction *def = register_def(function, reg);
    bool keeps_order =
        def->opcode == G_ZEXT ? !is_signed || (def->flags & FLAG_NNEG) : def->opcode == G_SEXT && is_signed;
    return keeps_order ? register_at(def, 1) : reg;
}

/* Whether `high - low` is a known number, which is added to `slack`. */
static bool add_gap(const Function *function, Register low, Register high, bool is_signed, int64_t *slack)
{
    int64_t a, b;
    if (!is_constant(function, low, &a) || !is_constant(function, high, &b))
        return without_extension(function, low, is_signed) == without_extension(function, high, is_signed);
    if (!fits_signed(a, 32) || !fits_signed(b, 32) || (!is_signed && (a < 0 || b < 0)))
        return false;
    *slack += b - a;
    return true;
}

/* Whether `fact` proves `wanted`. `wanted` must be ascending. A signed fact about numbers that are not
 * negative is an unsigned fact too. */
static bool implies(const Function *function, Comparison fact, Comparison wanted)
{
    if (fact.condition == ICMP_NE && is_constant_equal(function, fact.right, 0))
        fact.condition = ICMP_UGT;
    if (condition_is_equality(fact.condition))
        return false;
    fact = is_ascending(fact.condition) ? fact : swapped(fact);
    bool is_signed = condition_is_signed(wanted.condition);
    int64_t least, slack = (int64_t)is_strict(fact.condition) - (int64_t)is_strict(wanted.condition);
    if (condition_is_signed(fact.condition) != is_signed &&
        (is_signed || !is_constant(function, fact.left, &least) || least < 0))
        return false;
    return add_gap(function, wanted.left, fact.left, is_signed, &slack) &&
           add_gap(function, fact.right, wanted.right, is_signed, &slack) && slack >= 0;
}

/* Whether `wanted` holds on entry to the loop, by its constants or by a branch above. The search climbs
 * through blocks with one forward in-edge. The back edges of an outer loop change nothing that was compared
 * before that loop. */
static bool holds_on_entry(const SimpleLoop *loop, Comparison wanted)
{
    const Function *function = loop->function;
    wanted = is_ascending(wanted.condition) ? wanted : swapped(wanted);
    int64_t gap = 0;
    if (register_def(function, wanted.left)->opcode == G_CONSTANT &&
        add_gap(function, wanted.left, wanted.right, condition_is_signed(wanted.condition), &gap))
        return gap >= (int64_t)is_strict(wanted.condition);
    const CfgNode *node = loop->header;
    for (unsigned distance = 0; distance < MOST_GUARD_DISTANCE && node->in; distance++) {
        const CfgEdge *edge = node->in;
        Comparison fact;
        if (is_back_edge(edge) || (edge->next_in && !is_back_edge(edge->next_in)))
            break;
        if (comparison_on_edge(edge->from->block, node->block, &fact) && implies(function, fact, wanted))
            return true;
        node = edge->from;
    }
    return false;
}

static uint32_t no_wrap_flag(Condition condition)
{
    return condition_is_signed(condition) ? FLAG_NSW : FLAG_NUW;
}

/* A step of 1 cannot wrap from a value that has passed a strict test against the bound. Only the first value
 * is not tested, and needs its own proof. */
void infer_no_wrap(const SimpleLoop *loop)
{
    ExitTest test;
    int64_t first;
    if (!match_exit_test(loop, &test) || !test.tests_increment || !is_strict(test.condition) ||
        (test.step != 1 && (test.step != -1 || !condition_is_signed(test.condition))))
        return;
    bool starts_small =
        is_constant(loop->function, test.counter.initial, &first) && first >= 0 &&
        (uint64_t)first < low_mask(type_bits(type_at(loop->function, test.counter.phi, 0)) - 1);
    if (starts_small || holds_on_entry(loop, (Comparison){test.condition, test.counter.initial, test.bound}))
        test.counter.increment->flags |= no_wrap_flag(test.condition);
}

/* ---- The trip count ---- */

static uint64_t stride_of(const ExitTest *test)
{
    return (uint64_t)(test->step < 0 ? -test->step : test->step);
}

/* Whether the first value is known to satisfy the condition, or gives the right count even if it does not. */
static bool is_guarded(const SimpleLoop *loop, const ExitTest *test)
{
    Comparison wanted = {test->condition, test->counter.initial, test->bound};
    if (!test->tests_increment && stride_of(test) == 1 && is_strict(wanted.condition))
        wanted.condition = condition_swapped(condition_inverse(wanted.condition));
    return test->condition == ICMP_NE || holds_on_entry(loop, wanted);
}

/* Whether trip_count is right in `type`. Its formulas hold if the counter cannot wrap around, or cannot skip
 * its bound. */
static bool is_countable(const SimpleLoop *loop, const ExitTest *test, Type type)
{
    uint32_t flags = test->counter.increment->flags;
    if (!is_power_of_two(stride_of(test)) ||
        type_bits(type_at(loop->function, test->counter.phi, 0)) <= STEP_BITS)
        return false;
    if (test->condition == ICMP_NE && stride_of(test) > 1 && (!loop->has_one_exit || loop->has_calls))
        return false;
    if (test->condition == ICMP_NE)
        return (flags & FLAG_NSW) || (test->step > 0 && (flags & FLAG_NUW)) ||
               (stride_of(test) == 1 &&
                type_bits(type) <= type_bits(type_at(loop->function, test->counter.phi, 0)));
    bool cannot_wrap =
        (flags & no_wrap_flag(test->condition)) && (test->step > 0 || condition_is_signed(test->condition));
    return cannot_wrap || (stride_of(test) == 1 && is_strict(test->condition) && is_guarded(loop, test));
}

/* Builds the number of times that the latch runs, in `type`. This many of the counter's values pass the test:
 *
 *     for !=    distance / stride
 *     for <     (distance - 1) / stride + 1
 *     for <=    distance / stride + 1 */
static Value trip_count(const SimpleLoop *loop, Builder *b, const ExitTest *test, Type type)
{
    Value first = invariant_value(b, test->counter.initial), bound = invariant_value(b, test->bound);
    Value distance = test->step > 0 ? sub(b, bound, first) : sub(b, first, bound);
    bool is_exact = test->condition == ICMP_NE || (is_strict(test->condition) && stride_of(test) == 1);
    if (!is_exact && is_strict(test->condition))
        distance = add(b, distance, like(b, distance, -1));
    Value count = resize(b, G_ZEXT, type, lshr_by(b, distance, floor_log2(stride_of(test))));
    count = add(b, count, constant(b, type, (int64_t)!is_exact + (int64_t)!test->tests_increment));
    if (is_guarded(loop, test))
        return count;
    return choose(b, compare(b, test->condition, first, bound), count, constant(b, type, 1));
}

/* ---- The new test ---- */

/* Whether the counter has no use but its own increment and the exit test. */
static bool only_counts(const Function *function, const ExitTest *test)
{
    return register_use_count(function, register_at(test->compare, 0)) == 1 &&
           register_use_count(function, register_at(test->counter.phi, 0)) ==
               (test->tests_increment ? 1 : 2) &&
           register_use_count(function, register_at(test->counter.increment, 0)) ==
               (test->tests_increment ? 2 : 1);
}

/* Whether the exit test can compare the pointer with its last value. The pointer would meet that value early
 * if the distance to travel wrapped around. No object is that large, but a loop with another exit may have a
 * bound that it never reaches. */
static bool can_end_loop(const SimpleLoop *loop, const ExitTest *test, const SteppingPointer *pointer)
{
    const Function *function = loop->function;
    uint32_t pointer_bits = type_bits(register_type(function, pointer->start));
    uint32_t count_bits = type_bits(type_at(function, test->counter.phi, 0));
    int64_t first, bound;
    if (is_constant(function, test->counter.initial, &first) && is_constant(function, test->bound, &bound) &&
        first >= 0 && bound >= 0 && (first < bound) == (test->step > 0) && first != bound)
        count_bits = floor_log2((uint64_t)(first | bound)) + 2;
    uint64_t stride = pointer->step < 0 ? -(uint64_t)pointer->step : (uint64_t)pointer->step;
    return stride && stride < 1 << STEP_BITS && pointer_bits > STEP_BITS &&
           ((loop->has_one_exit && !loop->has_calls) ||
            count_bits + floor_log2(2 * stride - 1) <= pointer_bits);
}

/* Replaces the exit test, so that the loop goes on while `next != end`. */
static void test_for_end(const SimpleLoop *loop, Builder *b, const ExitTest *test, Value next, Value end)
{
    bool goes_on = test->branch->operands[1].block == loop->header->block;
    Register result = build_compare(b, goes_on ? ICMP_NE : ICMP_EQ, next, end);
    instruction_set_register(loop->function, test->branch, 0, result);
    instruction_erase_tree(loop->function, test->compare);
}

/* Ends the loop by a new counter, which runs from the trip count down to zero. */
static void count_down(const SimpleLoop *loop, Builder *b, const ExitTest *test, Type type)
{
    Register count = emit(b, trip_count(loop, b, test, type));
    Instruction *phi = build_phi(b, loop->header->block, type, 2);
    builder_move(b, loop->latch, test->branch);
    Register next = emit(b, add(b, register_at(phi, 0), constant(b, type, -1)));
    add_incoming(loop->function, phi, count, loop->preheader);
    add_incoming(loop->function, phi, next, loop->latch);
    test_for_end(loop, b, test, next, constant(b, type, 0));
}

/* A counter that stays is tested after its increment, or its old and new values would both be live. The bound
 * may now wrap, and the counter with it. */
static void test_after_increment(const SimpleLoop *loop, Builder *b, const ExitTest *test)
{
    bool meets_bound = test->condition == ICMP_NE ||
                       (stride_of(test) == 1 && is_strict(test->condition) && is_guarded(loop, test));
    if (test->tests_increment || !meets_bound ||
        register_use_count(loop->function, register_at(test->compare, 0)) > 1)
        return;
    Value bound = invariant_value(b, test->bound);
    Register end = emit(b, add(b, bound, like(b, bound, test->step)));
    test->counter.increment->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW);
    builder_move(b, loop->latch, test->branch);
    test_for_end(loop, b, test, register_at(test->counter.increment, 0), end);
}

void replace_exit_test(const SimpleLoop *loop, Builder *b, const SteppingPointer *pointer)
{
    const Function *function = loop->function;
    ExitTest test;
    if (!match_exit_test(loop, &test))
        return;
    b->origin = test.compare->origin;
    builder_move(b, loop->preheader, block_first_terminator(loop->preheader));
    Type offsets = pointer ? scalar_type(bits_of(b, pointer->start)) : NO_TYPE;
    Type type = type_at(function, test.counter.phi, 0);
    if (!only_counts(function, &test)) {
        test_after_increment(loop, b, &test);
    } else if (pointer && can_end_loop(loop, &test, pointer) && is_countable(loop, &test, offsets)) {
        Value distance = scale_value(b, trip_count(loop, b, &test, offsets), pointer->step);
        Register end = emit(b, pointer_add(b, pointer->start, distance));
        builder_move(b, loop->latch, test.branch);
        test_for_end(loop, b, &test, pointer->next, end);
    } else if (!is_constant_equal(function, test.bound, 0) && is_countable(loop, &test, type) &&
               is_guarded(loop, &test)) {
        count_down(loop, b, &test, type);
    }
}
