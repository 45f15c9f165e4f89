/* The analysis and rewriting of branches, which LLVM keeps in TargetInstrInfo and MachineBasicBlock. */
#include "codegen/branches.h"

Instruction *first_exit(const Block *block)
{
    Instruction *terminator = block_first_terminator(block);
    Instruction *before = terminator ? terminator->previous : block->last;
    return before && before->opcode == INLINEASM_BR ? before : terminator;
}

bool invert_branch(Function *function, Instruction *branch, InvertMode mode)
{
    const TargetCodegen *codegen = function->target->codegen;
    for (uint32_t i = 0; i < codegen->opposite_branches.count; i++) {
        BranchPair pair = codegen->opposite_branches.items[i];
        if (branch->opcode != pair.branch && branch->opcode != pair.inverse)
            continue;
        if (mode == INVERT_NOW)
            instruction_set_opcode(function, branch,
                                   branch->opcode == pair.branch ? pair.inverse : pair.branch);
        return true;
    }
    return codegen->invert_branch && codegen->invert_branch(function, branch, mode);
}

void add_jump(Block *block, Block *destination)
{
    Function *function = block->function;
    insert_in_block(block, NULL, MAKE(function, function->target->codegen->jump, block_operand(destination)));
}

void redirect_block(Block *block, Block *old, Block *replacement)
{
    for (Instruction *exit = first_exit(block); exit; exit = exit->next)
        for (uint32_t i = 0; i < exit->operand_count; i++)
            if (exit->operands[i].kind == OPERAND_BLOCK && exit->operands[i].block == old)
                exit->operands[i].block = replacement;
    uint32_t kept = 0;
    bool is_listed = false; /* `replacement` may have been a successor already, and must not stand twice. */
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Block *successor = block->successors.items[i].block;
        if (successor == old)
            successor = replacement;
        if (successor != replacement || !is_listed)
            block_set_successor(block, kept++, successor);
        is_listed |= successor == replacement;
    }
    block_truncate_successors(block, kept);
}

Block *split_edge(Block *from, Block *to)
{
    bool falls = fall_through(from) == to;
    Block *middle = block_create(from->function, falls ? from : NULL);
    if (middle == from->function->inert_block) /* Memory ran out. */
        return middle;
    redirect_block(from, to, middle);
    block_append_successor(middle, to);
    middle->is_inline_asm_target = to->is_inline_asm_target;
    if (!falls)
        add_jump(middle, to);
    return middle;
}

Block *detach_jump(Block *block)
{
    Instruction *jump = block->last;
    if (!jump || jump->opcode != block->function->target->codegen->jump)
        return fall_through(block);
    instruction_erase(block->function, jump);
    return jump->operands[0].block;
}

void attach_jump(Block *block, Block *otherwise)
{
    Function *function = block->function;
    if (!otherwise || otherwise == block->next)
        return;
    Instruction *branch = final_branch(block);
    if (branch && branch_target(branch)->block == block->next && invert_branch(function, branch, INVERT_NOW))
        branch_target(branch)->block = otherwise;
    else
        add_jump(block, otherwise);
}

void isolate_jumps(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        Instruction *jump = block->last;
        if (!jump || jump->opcode != function->target->codegen->jump || !jump->previous ||
            !branch_target(jump->previous))
            continue;
        Block *taken = branch_target(jump->previous)->block, *tail = block_split(block, jump);
        block_truncate_successors(tail, 0);
        block_append_successor(tail, jump->operands[0].block);
        block_append_successor(block, taken);
        block_append_successor(block, tail);
    }
}
