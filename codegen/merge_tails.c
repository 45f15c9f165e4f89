/* The pass tail-merge, also known as cross jumping. It needs allocated code in its final block order.
 *
 * If a block jumps to a join, and ends with the same instructions as the block that falls into the join, it
 * can drop those instructions and jump into the other block's copy. Every path runs the same instructions as
 * before. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/merge_blocks.h"

static bool can_merge(const Function *function, const Instruction *kept, const Instruction *dropped)
{
    return kept && dropped && instructions_match(function, kept, dropped) &&
           !instruction_is(kept, TERMINATES) && !is_context_sensitive(function, kept);
}

/* Returns the block that falls into the destination of the block's final jump, if the two end alike. */
static Block *block_with_same_tail(const Block *block)
{
    const Function *function = block->function;
    const Instruction *jump = block->last;
    if (!jump || jump->opcode != function->target->codegen->jump || block->successors.count != 1)
        return NULL;
    Block *join = jump->operands[0].block, *other = join->previous;
    bool falls_into_join = other && other->previous && other != block && other->successors.count == 1 &&
                           fall_through(other) == join;
    return falls_into_join && can_merge(function, other->last, jump->previous) ? other : NULL;
}

/* Drops the instructions that the block shares with `other`, and jumps to those of `other` instead. */
static void merge_tail(Block *block, Block *other)
{
    Function *function = block->function;
    Instruction *jump = block->last, *first_shared = NULL;
    Block *join = other->next, *tail = other;
    for (Instruction *at = other->last; can_merge(function, at, jump->previous); at = at->previous) {
        merge_instructions(function, at, jump->previous);
        first_shared = at;
    }
    if (first_shared != other->first) {
        tail = block_split(other, first_shared);
        block_append_successor(other, tail);
    }
    redirect_block(block, join, tail);
}

bool merge_tails(Function *function)
{
    Block *block = function->target->codegen->merges_tails ? function->first : NULL;
    while (block && !block_with_same_tail(block))
        block = block->next;
    /* A long jump overwrites a register, which may be live in the middle of a block. These tests walk the
     * whole function, so they come only once there is something to merge. */
    if (!block || !allows_merging(function) || may_need_long_jumps(function))
        return true;
    bool has_emptied_block = false;
    for (; block; block = block->next) {
        for (Block *other; !function->context->failed && (other = block_with_same_tail(block));) {
            merge_tail(block, other);
            has_emptied_block |= block->first == block->last;
        }
    }
    return !function->context->failed && (!has_emptied_block || fold_branches(function));
}
