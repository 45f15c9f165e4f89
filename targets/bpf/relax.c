/* BPF's pass branch-relaxation. It needs the final order of the blocks, and leaves every branch within reach
 * of its destination. Distances are counted in slots of 8 bytes, and a branch has 16 bits for one.
 *
 * On v4, a far branch becomes `gotol`, an unconditional jump with 32 bits. Earlier versions use branch
 * islands: the code is cut into segments, and after each segment lies an island of jumps. A far branch then
 * hops from island to island. */
#include "codegen/branches.h"
#include "codegen/mc/emit.h"
#include "mir/text/error.h"
#include "targets/bpf/codegen.h"

enum {
    SLOT_BYTES = 8,
    BRANCH_RANGE = 32767,
    /* A hop crosses one segment and at most two islands, and 8,000 + 2 * 12,000 is within BRANCH_RANGE. */
    SEGMENT_SLOTS = 8000,
    MAX_ISLAND_SLOTS = 12000,
    MAX_GROWTH = 2, /* The jumps that relax_with_long_jump may add to a block. */
};

static uint64_t block_slots(const Block *block)
{
    return block_size(block) / SLOT_BYTES;
}

/* A jump becomes gotol. A conditional branch is redirected to a gotol in a new block just after it. */
static void relax_with_long_jump(Block *block)
{
    Function *function = block->function;
    Instruction *branch = final_branch(block);
    if (branch) {
        Block *otherwise = block->next, *destination = branch_target(branch)->block;
        Block *trampoline = block_create(function, block);
        redirect_block(block, destination, trampoline);
        attach_jump(block, otherwise);
        block_append_successor(trampoline, destination);
        add_jump(trampoline, destination);
        block = trampoline;
    }
    if (block->last)
        instruction_set_opcode(function, block->last, BPF_JMPL);
}

/* Where a block lies, in slots from the function's start. */
typedef struct BlockSpan {
    uint64_t start, end;
} BlockSpan;

/* Returns the spans by block id, or NULL without memory. They are measured as if every block grew by
 * MAX_GROWTH, so one round of relaxation is enough. */
static const BlockSpan *measure_blocks(Function *function)
{
    BlockSpan *spans = arena_allocate(&function->arena, function->block_count * sizeof *spans);
    uint64_t position = 0;
    for (const Block *block = function->first; spans && block; block = block->next) {
        spans[block->id].start = position;
        spans[block->id].end = position += block_slots(block) + MAX_GROWTH;
    }
    return spans;
}

static void use_long_jumps(Function *function)
{
    const BlockSpan *spans = measure_blocks(function);
    for (Block *block = function->first, *next; spans && block; block = next) {
        next = block->next;
        const Operand *target = block->last ? branch_target(block->last) : NULL;
        if (!target)
            continue;
        uint64_t from = spans[block->id].end, to = spans[target->block->id].start;
        if (MAX(from, to) - MIN(from, to) + MAX_GROWTH >= BRANCH_RANGE)
            relax_with_long_jump(block);
    }
}

typedef struct BranchIsland {
    Block *last; /* New jumps go after this block, which at first is the last of the segment. */
    uint32_t slots;
} BranchIsland;

/* The island jumps that lead to one block from one side, the nearest first. Branches share them. */
typedef ARRAY(Block *) HopChain;

typedef struct BranchIslands {
    Function *function;
    ARRAY(BranchIsland) islands;            /* Island i follows segment i. */
    uint32_t *segments;                     /* By block id: the segment that holds the block. */
    HopChain *forward_hops, *backward_hops; /* By the id of the destination. */
} BranchIslands;

/* Each segment ends in a jump over its island. An `asm goto` must stay at the end of its block. */
static void cut_into_segments(BranchIslands *layout)
{
    Function *function = layout->function;
    uint64_t slots = 0;
    FOR_EACH_BLOCK (block, function) {
        for (Instruction *at = block->first; at; at = at->next) {
            if (slots >= SEGMENT_SLOTS && !(at->previous && at->previous->opcode == INLINEASM_BR)) {
                Block *tail = block_split(block, at);
                block_append_successor(block, tail);
                add_jump(block, tail);
                ARRAY_PUSH(&function->arena, layout->islands, (BranchIsland){block, 0});
                slots = 0;
                break;
            }
            slots += instruction_size(function, at) / SLOT_BYTES;
        }
    }
}

/* Returns the jump that is `count` islands away from the destination, and creates any missing hops. */
static Block *first_hop(BranchIslands *layout, Block *destination, uint32_t count, bool is_backward)
{
    Function *function = layout->function;
    HopChain *hops = (is_backward ? layout->backward_hops : layout->forward_hops) + destination->id;
    uint32_t segment = layout->segments[destination->id];
    while (hops->count < count) {
        uint32_t index = is_backward ? segment + hops->count : segment - 1 - hops->count;
        BranchIsland *island = &layout->islands.items[index];
        Block *next = hops->count ? hops->items[hops->count - 1] : destination;
        island->last = block_create(function, island->last);
        block_append_successor(island->last, next);
        add_jump(island->last, next);
        if (++island->slots > MAX_ISLAND_SLOTS)
            fail_at(function, (Origin){0},
                    "more than %d far jumps pass one place; use -mcpu=v4, whose jumps reach further",
                    MAX_ISLAND_SLOTS);
        if (function->context->failed || !ARRAY_PUSH(&function->arena, *hops, island->last))
            return destination;
    }
    return hops->items[count - 1];
}

static void use_branch_islands(Function *function)
{
    BranchIslands layout = {.function = function};
    cut_into_segments(&layout);
    uint32_t block_count = function->block_count, segment = 0;
    layout.segments = ARENA_ARRAY(&function->arena, uint32_t, block_count);
    layout.forward_hops = ARENA_ARRAY(&function->arena, HopChain, block_count);
    layout.backward_hops = ARENA_ARRAY(&function->arena, HopChain, block_count);
    if (function->context->failed)
        return;
    FOR_EACH_BLOCK (block, function) {
        layout.segments[block->id] = segment;
        if (segment < layout.islands.count && layout.islands.items[segment].last == block)
            segment++;
    }
    for (Block *block = function->first; block && !function->context->failed; block = block->next) {
        bool is_hop = block->id >= block_count;
        const Operand *target = !is_hop && block->last ? branch_target(block->last) : NULL;
        if (!target)
            continue;
        Block *destination = target->block;
        uint32_t from = layout.segments[block->id], to = layout.segments[destination->id];
        uint32_t islands_crossed = MAX(from, to) - MIN(from, to);
        if (islands_crossed > 1)
            redirect_block(block, destination, first_hop(&layout, destination, islands_crossed, to < from));
    }
}

bool bpf_relax_branches(Function *function)
{
    bpf_close_loops(function);
    uint64_t slots = 0;
    if (function->first->next)
        for (const Block *block = function->first; block && slots <= BRANCH_RANGE; block = block->next)
            slots += block_slots(block);
    if (slots <= BRANCH_RANGE)
        return !function->context->failed;
    isolate_jumps(function);
    if (module_has(function->module, BPF_V4))
        use_long_jumps(function);
    else
        use_branch_islands(function);
    return !function->context->failed;
}
