/* Jump threading. `if (a && b)`, or a test of an inlined function's result, gives a block that only merges a
 * value and branches on it. The predecessors can bypass that block: one that brings a constant jumps straight
 * to the right successor, and any other gets a copy of the branch.
 *
 * The step needs exact use counts. The block defines nothing that is used elsewhere, so bypassing it keeps
 * SSA form intact. */
#include "ir/optimizer/optimize.h"

/* A block that is just `phi; br`, or `phi; icmp with a constant; br`. */
typedef struct ThreadableBlock {
    IrBlock *block;
    IrValue *phi, *compare, *branch;
} ThreadableBlock;

static bool match_threadable_block(IrBlock *block, ThreadableBlock *candidate)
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
    *candidate = (ThreadableBlock){block, phi, test == phi ? NULL : test, branch};
    if (test == phi)
        return phi->next == branch;
    return test->opcode == IR_COMPARE && test->use_count == 1 && test->operands[0] == phi &&
           test->operands[1]->opcode == IR_INTEGER && phi->next == test && test->next == branch;
}

/* Whether the branch goes to its first successor when the phi has the value `a`. */
static bool is_taken(const ThreadableBlock *candidate, Wide a)
{
    if (!candidate->compare)
        return a.word;
    Condition condition = candidate->compare->operation;
    Wide b = candidate->compare->operands[1]->bits;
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

/* If the branch's operand `side` names a block with phis, puts an empty block on that edge, so that the phis
 * need no new inputs. Returns the new block, or NULL. */
static IrBlock *split_edge_to_phis(IrOptimizer *o, const ThreadableBlock *candidate, uint32_t side)
{
    IrBlock *target = candidate->branch->operands[side]->block;
    IrBlock *edge = target->first->opcode == IR_PHI ? create_block(o) : NULL;
    IrValue *jump = edge ? create_jump(o, target, candidate->branch->origin) : NULL;
    if (!jump)
        return NULL;
    edge->first = edge->last = jump;
    uint32_t position = predecessor_position(target, candidate->block);
    for (IrValue *phi = target->first; phi->opcode == IR_PHI; phi = phi->next)
        phi->operands[2 * position + 1] = &edge->label;
    candidate->branch->operands[side] = &edge->label;
    return edge;
}

/* Replaces the jump that ends `from` by a copy of the candidate's compare and branch, on `input`. The jump's
 * object becomes the first of the copies. */
static void copy_branch(IrOptimizer *o, const ThreadableBlock *candidate, IrBlock *from, IrValue *input)
{
    IrValue *branch = create_instruction(o, IR_BRANCH, NULL, 3, candidate->branch->origin),
            *jump = from->last;
    IrValue *first = candidate->compare ? create_instruction(o, IR_COMPARE, candidate->compare->type, 2,
                                                             candidate->compare->origin)
                                        : branch;
    if (!branch || !first)
        return;
    memcpy((void *)branch->operands, (const void *)candidate->branch->operands, 3 * sizeof(IrValue *));
    first->operands[0] = input;
    if (candidate->compare) {
        first->operation = candidate->compare->operation;
        first->operands[1] = candidate->compare->operands[1];
        first->use_count = 1;
        first->next = from->last = branch;
        branch->operands[0] = jump;
    }
    *jump = *first;
}

static bool can_thread(const IrValue *input, const IrBlock *from)
{
    return from->last->opcode == IR_BRANCH && (input->opcode == IR_INTEGER || from->last->operand_count == 1);
}

/* Redirects the predecessors, provided that one of them brings a constant. `edges` receives the blocks that
 * split the two outgoing edges. A phi input that is no longer needed becomes NULL, since the positions of the
 * others must hold until the end of the step. */
static bool thread_predecessors(IrOptimizer *o, const ThreadableBlock *candidate, IrBlock **edges)
{
    IrValue **inputs = candidate->phi->operands;
    bool has_constant = false;
    for (uint32_t i = 0; i < candidate->phi->operand_count; i += 2)
        has_constant |= inputs[i]->opcode == IR_INTEGER && can_thread(inputs[i], inputs[i + 1]->block);
    if (!has_constant)
        return false;
    edges[0] = split_edge_to_phis(o, candidate, 1);
    edges[1] = split_edge_to_phis(o, candidate, 2);
    for (uint32_t i = 0; i < candidate->phi->operand_count && !o->context->failed; i += 2) {
        IrBlock *from = inputs[i + 1]->block;
        if (!can_thread(inputs[i], from))
            continue;
        if (inputs[i]->opcode == IR_INTEGER) {
            IrValue *successor = candidate->branch->operands[is_taken(candidate, inputs[i]->bits) ? 1 : 2];
            for (uint32_t j = 0; j < from->last->operand_count; j++)
                if (from->last->operands[j] == &candidate->block->label)
                    from->last->operands[j] = successor;
        } else {
            copy_branch(o, candidate, from, inputs[i]);
        }
        inputs[i] = NULL;
    }
    return true;
}

/* Later blocks go first, since a predecessor that gets a copy of a branch may become threadable itself. */
bool thread_jumps(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    IrBlock **edges = ARENA_ARRAY(o->arena, IrBlock *, 2 * (size_t)ir->blocks.count);
    bool has_changed = false;
    ThreadableBlock candidate;
    for (uint32_t i = ir->order.count; i-- && !o->context->failed;)
        if (match_threadable_block(ir->order.items[i], &candidate))
            has_changed |= thread_predecessors(o, &candidate, &edges[2 * candidate.block->index]);
    if (!has_changed)
        return false;
    /* Lay each new block out just after the block whose edge it splits. */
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
    return update_control_flow(o);
}
