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

/* Returns whether the block had a tail to drop. Its jump then has a new destination. */
static bool merge_tail(Block *block, Instruction *jump)
{
    Function *function = block->function;
    Block *join = jump->operands[0].block, *other = join->previous;
    if (!other || !other->previous || other == block || other->successors.count != 1 ||
        fall_through(other) != join)
        return false;
    Instruction *first_shared = NULL;
    for (Instruction *at = other->last; can_merge(function, at, jump->previous); at = at->previous) {
        merge_instructions(function, at, jump->previous);
        first_shared = at;
    }
    if (!first_shared)
        return false;
    Block *tail = other;
    if (first_shared != other->first) {
        tail = block_split(other, first_shared);
        block_append_successor(other, tail);
    }
    redirect_block(block, join, tail);
    return !function->context->failed;
}

bool merge_tails(Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    /* A long jump overwrites a register, which may be live in the middle of a block. */
    if (!codegen->merges_tails || !allows_merging(function) || may_need_long_jumps(function))
        return true;
    bool has_emptied_block = false;
    FOR_EACH_BLOCK (block, function) {
        Instruction *jump = block->last;
        while (jump && jump->opcode == codegen->jump && block->successors.count == 1 &&
               merge_tail(block, jump))
            has_emptied_block |= !jump->previous;
    }
    return !function->context->failed && (!has_emptied_block || fold_branches(function));
}
