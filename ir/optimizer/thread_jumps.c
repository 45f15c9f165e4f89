/* The pass jump-threading. `if (a && b)`, a test of an inlined function's result, or clang's code for leaving
 * a scope gives a block that merges a value and branches on it. Each predecessor gets a copy of that block,
 * and in a copy that receives a constant, the branch folds. */
#include "ir/optimizer/optimize.h"

enum {
    MOST_INSTRUCTIONS = 4,
    MOST_OPERANDS = 64, /* Of a predecessor's terminator, which is searched once for each of its edges. */
    MOST_ROUNDS = 3,    /* A predecessor that gets a copy of a branch may become threadable itself. */
};

/* The phi of the block that decides its branch alone, or NULL. */
static const IrValue *deciding_phi(const IrBlock *block)
{
    if (block->successors.count < 2)
        return NULL;
    const IrValue *value = block->last->operands[0];
    while (value->block == block &&
           (value->opcode == IR_CAST || ((value->opcode == IR_ARITHMETIC || value->opcode == IR_COMPARE) &&
                                         value->operands[value->operand_count - 1]->opcode == IR_INTEGER)))
        value = value->operands[0];
    return value->block == block && value->opcode == IR_PHI ? value : NULL;
}

/* Bypassing a loop header would give the loop a second entry. */
static bool is_threadable(const IrBlock *block, const IrValue *phi)
{
    bool has_constant = false;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const IrBlock *from = block->predecessors.items[i];
        if (ir_dominates(block, from) || from->last->operand_count > MOST_OPERANDS)
            return false;
        has_constant |= phi->operands[2 * i]->opcode == IR_INTEGER;
    }
    return has_constant && is_duplicable(block, MOST_INSTRUCTIONS);
}

/* A copy pays even without a constant if it saves putting a truth value in a register. */
static bool thread_jumps(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    ARRAY(IrEdge) edges = {0};
    if (!has_plain_edges(ir))
        return false;
    for (uint32_t i = ir->order.count; i--;) {
        IrBlock *block = ir->order.items[i];
        const IrValue *phi = deciding_phi(block);
        if (!phi || !is_threadable(block, phi))
            continue;
        for (uint32_t j = 0; j < block->predecessors.count; j++) {
            const IrValue *input = phi->operands[2 * j];
            if (input->opcode == IR_INTEGER || input->opcode == IR_CAST || ir_is_boolean(input->type))
                ARRAY_PUSH(o->arena, edges, (IrEdge){block->predecessors.items[j], block});
        }
    }
    if (edges.count)
        duplicate_blocks(o, edges.items, edges.count);
    return edges.count;
}

bool ir_thread_jumps(Function *function)
{
    return run_step(function, thread_jumps, MOST_ROUNDS);
}
