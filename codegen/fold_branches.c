/* The pass branch-folder, on allocated code. It sends branches past empty blocks, and erases unreachable
 * blocks and branches whose two ways meet at once. Above -O0 it also merges equal blocks.
 *
 * While the pass runs, the final jump of each block is detached. The array `otherwise`, by block id, then
 * says where control goes if no branch is taken. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/merge_blocks.h"

/* The state of sending edges past empty blocks. All three arrays are indexed by block id. */
typedef struct Forwarding {
    Block **otherwise;
    Block **destination;     /* The first block that cannot be skipped, on the way from this one. */
    const Block **listed_by; /* The last block to get this one as a successor, for dropping duplicates. */
} Forwarding;

static bool can_skip(const Block *block, const Forwarding *f)
{
    return !block->first && f->otherwise[block->id] && !block->is_inline_asm_target &&
           !block->is_ir_address_taken && !block->is_address_taken;
}

/* Sets the `destination` of `start`, and of the empty blocks that follow it. In a cycle of empty blocks, the
 * destination is the first block that the walk meets again. */
static void find_destination(Block *start, const Forwarding *f)
{
    Block *end = start;
    for (; !f->destination[end->id]; end = f->otherwise[end->id]) {
        f->destination[end->id] = end;
        if (!can_skip(end, f))
            break;
    }
    for (Block *at = start; at != end; at = f->otherwise[at->id])
        f->destination[at->id] = f->destination[end->id];
}

static bool has_skipped_successor(const Block *block, const Forwarding *f)
{
    bool has_skipped = false;
    for (uint32_t i = 0; i < block->successors.count; i++)
        has_skipped |=
            f->destination[block->successors.items[i].block->id] != block->successors.items[i].block;
    return has_skipped;
}

/* Points the block's branch and successors at their destinations, and drops a branch that became useless. */
static void forward_edges(Block *block, const Forwarding *f)
{
    Function *function = block->function;
    Block **otherwise = &f->otherwise[block->id];
    /* If no successor is skipped, only a branch whose two edges already lead to one block needs any work. */
    if (!has_skipped_successor(block, f) && (block->successors.count > 1 || !final_branch(block)))
        return;
    if (*otherwise)
        *otherwise = f->destination[(*otherwise)->id];
    Instruction *branch = final_branch(block);
    if (branch) {
        Operand *target = branch_target(branch);
        target->block = f->destination[target->block->id];
        if (target->block == *otherwise && !instruction_is(branch, EFFECTS))
            instruction_erase(function, branch);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Block *successor = f->destination[block->successors.items[i].block->id];
        if (f->listed_by[successor->id] != block)
            block_set_successor(block, kept++, successor);
        f->listed_by[successor->id] = block;
    }
    block_truncate_successors(block, kept);
}

/* Returns the remaining blocks in post-order. */
static BlockList skip_empty_blocks(Function *function, Block **otherwise, Arena *scratch)
{
    Forwarding f = {otherwise, ARENA_ARRAY(scratch, Block *, function->block_count)};
    f.listed_by = ARENA_ARRAY(scratch, const Block *, function->block_count);
    if (!f.destination || !f.listed_by)
        return (BlockList){0};
    FOR_EACH_BLOCK (block, function)
        find_destination(block, &f);
    FOR_EACH_BLOCK (block, function)
        forward_edges(block, &f);
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        for (Block **entry = table->blocks; entry < table->blocks + table->count; entry++)
            *entry = f.destination[(*entry)->id];
    }
    return erase_unreachable_blocks(function);
}

static bool fold(Function *function, bool merges_blocks)
{
    Arena scratch = arena_make(function->context);
    Block **otherwise = ARENA_ARRAY(&scratch, Block *, function->block_count);
    if (!otherwise)
        return false;
    FOR_EACH_BLOCK (block, function)
        otherwise[block->id] = detach_jump(block);
    BlockList post_order = skip_empty_blocks(function, otherwise, &scratch);
    if (merges_blocks && merge_equal_blocks(function, otherwise, post_order, &scratch))
        skip_empty_blocks(function, otherwise, &scratch);
    FOR_EACH_BLOCK (block, function)
        if (block->successors.count && otherwise[block->id] != block->next)
            attach_jump(block, otherwise[block->id]);
    arena_clear(&scratch);
    return !function->context->failed;
}

bool fold_branches(Function *function)
{
    return fold(function, false);
}

bool fold_branches_and_merge_blocks(Function *function)
{
    return fold(function, function->first != function->last);
}
