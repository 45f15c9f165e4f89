/* `if (a && b)`, and a test of an inlined function's result, come out as a block that only merges a truth
 * value and branches on it. Its predecessors can branch for themselves: straight to one side if they bring a
 * constant, and otherwise on the value that they bring. The block defines nothing that is used elsewhere, so
 * passing it by leaves SSA form intact. */
#include "ir/optimizer/optimize.h"

/* A block that is just `phi; br`, or `phi; icmp with a constant; br`. */
typedef struct Fork {
    IrBlock *block;
    IrValue *phi, *compare, *branch;
} Fork;

static bool match_fork(IrBlock *block, Fork *fork)
{
    IrValue *phi = block->first, *branch = block->last;
    if (phi->opcode != IR_PHI || phi->use_count != 1 || phi->type->kind != TYPE_INTEGER ||
        branch->opcode != IR_BRANCH || branch->operand_count != 3 ||
        branch->operands[1] == branch->operands[2])
        return false;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (ir_dominates(block, block->predecessors.items[i])) /* The loop would get a second entry. */
            return false;
    IrValue *test = branch->operands[0];
    *fork = (Fork){block, phi, test == phi ? NULL : test, branch};
    return test == phi
               ? phi->next == branch
               : test->opcode == IR_COMPARE && test->use_count == 1 && test->operands[0] == phi &&
                     test->operands[1]->opcode == IR_INTEGER && phi->next == test && test->next == branch;
}

static bool is_taken(const Fork *fork, Wide a)
{
    if (!fork->compare)
        return a.word;
    Condition condition = fork->compare->operation;
    Wide b = fork->compare->operands[1]->bits;
    bool is_less = condition_is_signed(condition) ? wide_less_signed(a, b) : wide_less(a, b);
    switch (condition_unsigned(condition)) {
    case ICMP_EQ: return wide_equal(a, b);
    case ICMP_NE: return !wide_equal(a, b);
    case ICMP_ULT: return is_less;
    case ICMP_UGE: return !is_less;
    case ICMP_ULE: return is_less || wide_equal(a, b);
    default: return !is_less && !wide_equal(a, b);
    }
}

/* Puts an empty block on the edge to a target with phis, so that those need no more inputs. */
static IrBlock *shield_phis(Optimizer *o, const Fork *fork, uint32_t side)
{
    IrBlock *target = fork->branch->operands[side]->block;
    IrBlock *edge = target->first->opcode == IR_PHI ? optimizer_new_block(o) : NULL;
    if (!edge || !(edge->first = edge->last = optimizer_new_jump(o, target, fork->branch->origin)))
        return NULL;
    uint32_t position = predecessor_position(target, fork->block);
    for (IrValue *phi = target->first; phi->opcode == IR_PHI; phi = phi->next)
        phi->operands[2 * position + 1] = &edge->label;
    fork->branch->operands[side] = &edge->label;
    return edge;
}

/* Turns the predecessor's jump into a copy of the fork's compare and branch. */
static void copy_branch(Optimizer *o, const Fork *fork, IrBlock *from, IrValue *input)
{
    IrValue *branch = optimizer_new_value(o, IR_BRANCH, NULL, 3, fork->branch->origin), *jump = from->last;
    IrValue *first = fork->compare
                         ? optimizer_new_value(o, IR_COMPARE, fork->compare->type, 2, fork->compare->origin)
                         : branch;
    if (!branch || !first)
        return;
    memcpy((void *)branch->operands, (const void *)fork->branch->operands, 3 * sizeof(IrValue *));
    first->operands[0] = input;
    if (fork->compare) {
        first->operation = fork->compare->operation;
        first->operands[1] = fork->compare->operands[1];
        first->use_count = 1;
        first->next = from->last = branch;
        branch->operands[0] = jump;
    }
    *jump = *first;
}

static bool can_pass_by(const IrValue *input, const IrBlock *from)
{
    return from->last->opcode == IR_BRANCH && (input->opcode == IR_INTEGER || from->last->operand_count == 1);
}

/* An input that is no longer needed becomes NULL, as the positions of the others must hold until the end. */
static bool thread_fork(Optimizer *o, const Fork *fork, IrBlock **edges)
{
    IrValue **inputs = fork->phi->operands;
    bool has_constant = false;
    for (uint32_t i = 0; i < fork->phi->operand_count; i += 2)
        has_constant |= inputs[i]->opcode == IR_INTEGER && can_pass_by(inputs[i], inputs[i + 1]->block);
    if (!has_constant)
        return false;
    edges[0] = shield_phis(o, fork, 1);
    edges[1] = shield_phis(o, fork, 2);
    for (uint32_t i = 0; i < fork->phi->operand_count && !o->context->failed; i += 2) {
        IrBlock *from = inputs[i + 1]->block;
        if (!can_pass_by(inputs[i], from))
            continue;
        if (inputs[i]->opcode != IR_INTEGER)
            copy_branch(o, fork, from, inputs[i]);
        for (uint32_t j = 0; j < from->last->operand_count && inputs[i]->opcode == IR_INTEGER; j++)
            if (from->last->operands[j] == &fork->block->label)
                from->last->operands[j] = fork->branch->operands[is_taken(fork, inputs[i]->bits) ? 1 : 2];
        inputs[i] = NULL;
    }
    return true;
}

/* Later blocks go first: a predecessor that takes over a branch may thereby become a fork itself. */
bool thread_jumps(Optimizer *o)
{
    IrFunction *ir = o->ir;
    IrBlock **edges = ARENA_ARRAY(o->arena, IrBlock *, 2 * (size_t)ir->blocks.count);
    bool has_changed = false;
    Fork fork;
    for (uint32_t i = ir->order.count; i-- && !o->context->failed;)
        if (match_fork(ir->order.items[i], &fork))
            has_changed |= thread_fork(o, &fork, &edges[2 * fork.block->index]);
    if (!has_changed)
        return false;
    IrBlock **blocks = ir->blocks.items;
    uint32_t count = ir->blocks.count;
    memset(&ir->blocks, 0, sizeof ir->blocks);
    for (uint32_t i = 0; i < count; i++) {
        drop_null_inputs(blocks[i]);
        ARRAY_PUSH(o->arena, ir->blocks, blocks[i]);
        for (uint32_t side = 2 * i; side < 2 * i + 2; side++)
            if (edges[side])
                ARRAY_PUSH(o->arena, ir->blocks, edges[side]);
    }
    return optimizer_refresh(o);
}
