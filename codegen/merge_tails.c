/* Cross jumping. A block that jumps to a join, and ends as the block that runs into the join does, can jump
 * earlier and into that block. Every path runs the same instructions as before. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/merge_blocks.h"

static bool can_share(const Function *function, const Instruction *kept, const Instruction *dropped)
{
    return kept && dropped && instructions_match(function, kept, dropped) &&
           !instruction_is(function, kept, TERMINATES) && !typed_units_of(function, kept);
}

/* Returns whether the jump moved. */
static bool share_tail(Block *block, Instruction *jump)
{
    Function *function = block->function;
    Block *join = jump->operands[0].block, *host = join->previous;
    if (!host || !host->previous || host == block || host->successors.count != 1 ||
        fall_through(host) != join)
        return false;
    Instruction *first = NULL;
    for (Instruction *at = host->last; can_share(function, at, jump->previous); at = at->previous) {
        absorb_instruction(function, at, jump->previous);
        instruction_erase(function, jump->previous);
        first = at;
    }
    if (!first)
        return false;
    Block *tail = host;
    if (first != host->first) {
        tail = block_split(host, first);
        block_append_successor(host, tail);
    }
    redirect_block(block, join, tail);
    return !function->context->failed;
}

bool merge_tails(Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    if (codegen->fill_delay_slots) /* The tail is what would fill the jump's slot. */
        return true;
    if (!allows_merging(function))
        return true;
    bool has_emptied = false;
    FOR_EACH_BLOCK (block, function) {
        Instruction *jump = block->last;
        while (jump && jump->opcode == codegen->jump && block->successors.count == 1 &&
               share_tail(block, jump))
            has_emptied |= !jump->previous;
    }
    return !function->context->failed && (!has_emptied || fold_branches(function));
}
