/* Tidies the branches that selection and allocation leave. */
#include "codegen/branches.h"
#include "codegen/codegen.h"

typedef struct Ending {
    Block *otherwise;   /* Where control goes if no branch is taken. The jump is off while the pass runs. */
    Block *destination; /* Where control first does something, if it enters this block. */
} Ending;

static bool only_passes_on(const Block *block, const Ending *endings)
{
    return !block->first && endings[block->id].otherwise && !block->is_inline_asm_target &&
           !block->is_ir_address_taken && !block->is_address_taken;
}

/* An empty loop ends at the first block that the walk meets again. */
static void find_destination(Block *start, Ending *endings)
{
    Block *end = start;
    for (; !endings[end->id].destination; end = endings[end->id].otherwise) {
        endings[end->id].destination = end;
        if (!only_passes_on(end, endings))
            break;
    }
    for (Block *at = start; at != end; at = endings[at->id].otherwise)
        endings[at->id].destination = endings[end->id].destination;
}

static void forward_edges(Block *block, Ending *endings, const Block **listers)
{
    Function *function = block->function;
    Ending *ending = &endings[block->id];
    Instruction *branch = final_branch(block);
    Operand *target = branch ? branch_target(function, branch) : NULL;
    if (ending->otherwise)
        ending->otherwise = endings[ending->otherwise->id].destination;
    if (target)
        target->block = endings[target->block->id].destination;
    if (target && target->block == ending->otherwise && !instruction_is(function, branch, EFFECTS))
        instruction_erase(function, branch);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        Edge edge = block->successors.items[i];
        edge.block = endings[edge.block->id].destination;
        if (listers[edge.block->id] != block)
            block->successors.items[kept++] = edge;
        listers[edge.block->id] = block;
    }
    for (uint32_t i = 0; kept < block->successors.count && i < kept; i++)
        block->successors.items[i].probability = UNKNOWN_PROBABILITY;
    block->successors.count = kept;
}

bool fold_branches(Function *function)
{
    Ending *endings = ARENA_ARRAY(&function->arena, Ending, function->block_count);
    const Block **listers = ARENA_ARRAY(&function->arena, const Block *, function->block_count);
    if (!endings || !listers)
        return false;
    FOR_EACH_BLOCK (block, function)
        endings[block->id].otherwise = detach_jump(block);
    FOR_EACH_BLOCK (block, function)
        find_destination(block, endings);
    FOR_EACH_BLOCK (block, function)
        forward_edges(block, endings, listers);
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        for (Block **entry = table->blocks; entry < table->blocks + table->count; entry++)
            *entry = endings[(*entry)->id].destination;
    }
    if (!erase_unreachable_blocks(function))
        return false;
    FOR_EACH_BLOCK (block, function)
        if (block->successors.count)
            attach_jump(block, endings[block->id].otherwise);
    return !function->context->failed;
}
