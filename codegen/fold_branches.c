/* Tidies the branches that selection and allocation leave. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/merge_blocks.h"

/* By block id. */
typedef struct Endings {
    Block **otherwise;   /* Where control goes if no branch is taken. The jump is off while the pass runs. */
    Block **destination; /* Where control first does something, if it enters this block. */
} Endings;

static bool only_passes_on(const Block *block, const Endings *endings)
{
    return !block->first && endings->otherwise[block->id] && !block->is_inline_asm_target &&
           !block->is_ir_address_taken && !block->is_address_taken;
}

/* An empty loop ends at the first block that the walk meets again. */
static void find_destination(Block *start, const Endings *endings)
{
    Block *end = start;
    for (; !endings->destination[end->id]; end = endings->otherwise[end->id]) {
        endings->destination[end->id] = end;
        if (!only_passes_on(end, endings))
            break;
    }
    for (Block *at = start; at != end; at = endings->otherwise[at->id])
        endings->destination[at->id] = endings->destination[end->id];
}

static void forward_edges(Block *block, const Endings *endings, const Block **listers)
{
    Function *function = block->function;
    Block **otherwise = &endings->otherwise[block->id];
    Instruction *branch = final_branch(block);
    Operand *target = branch ? branch_target(function, branch) : NULL;
    if (*otherwise)
        *otherwise = endings->destination[(*otherwise)->id];
    if (target)
        target->block = endings->destination[target->block->id];
    if (target && target->block == *otherwise && !instruction_is(function, branch, EFFECTS))
        instruction_erase(function, branch);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Edge edge = block->successors.items[i];
        edge.block = endings->destination[edge.block->id];
        if (listers[edge.block->id] != block)
            block->successors.items[kept++] = edge;
        listers[edge.block->id] = block;
    }
    for (uint32_t i = 0; kept < block->successors.count && i < kept; i++)
        block->successors.items[i].probability = UNKNOWN_PROBABILITY;
    block->successors.count = kept;
}

static bool skip_empty_blocks(Function *function, Block **otherwise)
{
    Endings endings = {otherwise, ARENA_ARRAY(&function->arena, Block *, function->block_count)};
    const Block **listers = ARENA_ARRAY(&function->arena, const Block *, function->block_count);
    if (!endings.destination || !listers)
        return false;
    FOR_EACH_BLOCK (block, function)
        find_destination(block, &endings);
    FOR_EACH_BLOCK (block, function)
        forward_edges(block, &endings, listers);
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        for (Block **entry = table->blocks; entry < table->blocks + table->count; entry++)
            *entry = endings.destination[(*entry)->id];
    }
    return erase_unreachable_blocks(function);
}

/* Each block that has a twin becomes an empty one that leads there. Returns whether there was any. */
static bool empty_twins(Function *function, Block **otherwise)
{
    Block **twins = find_twins(function, otherwise);
    for (Block *block = twins ? function->first : NULL; block; block = block->next) {
        Block *twin = twins[block->id];
        if (!twin)
            continue;
        for (Instruction *kept = twin->first; kept; kept = kept->next) {
            absorb_instruction(function, kept, block->first);
            instruction_erase(function, block->first);
        }
        block->successors.count = 0;
        block_append_successor(block, twin);
        otherwise[block->id] = twin;
    }
    return twins;
}

static bool fold(Function *function, bool merges_twins)
{
    Block **otherwise = ARENA_ARRAY(&function->arena, Block *, function->block_count);
    if (!otherwise)
        return false;
    FOR_EACH_BLOCK (block, function)
        otherwise[block->id] = detach_jump(block);
    if (!skip_empty_blocks(function, otherwise) ||
        (merges_twins && empty_twins(function, otherwise) && !skip_empty_blocks(function, otherwise)))
        return false;
    FOR_EACH_BLOCK (block, function)
        if (block->successors.count)
            attach_jump(block, otherwise[block->id]);
    return !function->context->failed;
}

bool fold_branches(Function *function)
{
    return fold(function, false);
}

bool fold_branches_and_twins(Function *function)
{
    return fold(function, function->first->next);
}
