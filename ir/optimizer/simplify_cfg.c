/* The clean-up after each step: besides simplifying instructions, it folds branches on constants, and merges
 * a block into its only predecessor. */
#include "ir/optimizer/optimize.h"

/* A folded branch can make a phi constant, which decides the next branch. The bound keeps the time linear. */
enum { MOST_ROUNDS = 4 };

/* Where a br or switch on a constant goes; NULL for any other terminator. */
static IrValue *decided_label(const IrValue *branch)
{
    IrValue *const *operands = branch->operands;
    if ((branch->opcode != IR_BRANCH && branch->opcode != IR_SWITCH) || operands[0]->opcode != IR_INTEGER)
        return NULL;
    if (branch->opcode == IR_BRANCH)
        return operands[operands[0]->bits.word ? 1 : 2];
    for (uint32_t i = 2; i < branch->operand_count; i += 2)
        if (wide_equal(operands[i]->bits, operands[0]->bits))
            return operands[i + 1];
    return operands[1];
}

static bool fold_branch(IrBlock *block)
{
    IrValue *branch = block->last, *label = decided_label(branch);
    if (!label)
        return false;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const IrBlock *lost = block->successors.items[i];
        for (IrValue *phi = lost->first; lost != label->block && phi->opcode == IR_PHI; phi = phi->next)
            phi->operands[2 * predecessor_position(lost, block)] = NULL;
    }
    branch->opcode = IR_BRANCH;
    branch->operands[0] = label;
    branch->operand_count = 1;
    return true;
}

static bool fold_branches(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    bool has_folded = false;
    for (uint32_t i = 0; i < ir->order.count; i++)
        has_folded |= fold_branch(ir->order.items[i]);
    for (uint32_t i = 0; has_folded && i < ir->order.count; i++)
        drop_null_inputs(ir->order.items[i]);
    return has_folded && update_control_flow(o);
}

/* Appends to `block` the chain of blocks that only it leads to, and notes `block` for each in `merged_into`.
 */
static void absorb_successors(IrBlock *block, IrBlock **merged_into)
{
    IrValue **link = &block->first;
    while (is_jump(block->last)) {
        IrBlock *next = block->last->operands[0]->block;
        if (next->predecessors.count != 1 || next->is_address_taken || next->first->opcode == IR_PHI)
            return;
        while (*link != block->last)
            link = &(*link)->next;
        *link = next->first;
        block->last = next->last;
        merged_into[next->index] = block;
    }
}

static void merge_blocks(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    IrBlock **merged_into = ARENA_ARRAY(o->arena, IrBlock *, ir->blocks.count);
    if (o->context->failed)
        return;
    for (uint32_t i = 0; i < ir->order.count; i++)
        if (!merged_into[ir->order.items[i]->index])
            absorb_successors(ir->order.items[i], merged_into);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        IrBlock *block = ir->blocks.items[i];
        if (merged_into[i])
            continue;
        ir->blocks.items[kept++] = block;
        for (IrValue *phi = block->first; phi->opcode == IR_PHI; phi = phi->next)
            for (uint32_t j = 1; j < phi->operand_count; j += 2)
                if (merged_into[phi->operands[j]->block->index])
                    phi->operands[j] = &merged_into[phi->operands[j]->block->index]->label;
    }
    if (kept < ir->blocks.count) {
        ir->blocks.count = kept;
        update_control_flow(o);
    }
}

void clean_up(IrOptimizer *o)
{
    simplify_function(o);
    for (unsigned round = 0; round < MOST_ROUNDS && !o->context->failed && fold_branches(o); round++)
        simplify_function(o);
    merge_blocks(o);
}
