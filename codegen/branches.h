/* Inspecting and changing the branches at the ends of blocks, after selection and for any target. A jump is
 * the target's unconditional, direct branch. */
#ifndef CODEGEN_BRANCHES_H
#define CODEGEN_BRANCHES_H

#include "codegen/target_codegen.h"

/* Returns the first instruction that may leave the block: a terminator, or an `asm goto` just before the
 * terminators. Returns NULL if there is none. */
Instruction *first_exit(const Block *block);

/* Returns the operand that names a direct branch's destination, or NULL for any other instruction. */
static inline Operand *branch_target(Instruction *branch)
{
    if (!instruction_is(branch, TERMINATES))
        return NULL;
    for (uint32_t i = branch->operand_count; i--;)
        if (branch->operands[i].kind == OPERAND_BLOCK)
            return &branch->operands[i];
    return NULL;
}

/* Returns the conditional branch that ends the block, or NULL. */
static inline Instruction *final_branch(const Block *block)
{
    Instruction *last = block->last;
    return last && !instruction_is(last, BARRIER) && branch_target(last) ? last : NULL;
}

static inline bool ends_in_indirect_jump(const Block *block)
{
    return block->last && instruction_is(block->last, BARRIER) && !instruction_is(block->last, RETURNS) &&
           !branch_target(block->last);
}

/* Returns the next block if control can fall into it, else NULL. The time is linear in the successors. */
static inline Block *fall_through(const Block *block)
{
    if (block->last && instruction_is(block->last, BARRIER))
        return NULL;
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (block->successors.items[i].block == block->next)
            return block->next;
    return NULL;
}

/* Negates the condition of a branch. Returns false if the target has no branch for the negation. */
bool invert_branch(Function *function, Instruction *branch, InvertMode mode);
void add_jump(Block *block, Block *destination);
/* Replaces `old` in the block's branches and successors. PHIs and fall-through are the caller's concern. */
void redirect_block(Block *block, Block *old, Block *replacement);
/* Puts a new block on a direct edge, and returns that block. PHIs are not updated. */
Block *split_edge(Block *from, Block *to);

/* Erases the block's final jump, if any. Returns where control goes if no branch is taken, or NULL. */
Block *detach_jump(Block *block);
/* Makes control go to `otherwise` if no branch is taken: by falling through, by inverting the final branch,
 * or else by a jump. */
void attach_jump(Block *block, Block *otherwise);
/* Gives each jump that follows a conditional branch a block of its own. */
void isolate_jumps(Function *function);

/* Returns the bytes of the block's code, without any padding before it. */
uint64_t block_size(const Block *block);
/* Whether the function is so large that relax_branches may need the target's `long_jump`. */
bool may_need_long_jumps(const Function *function);

#endif
