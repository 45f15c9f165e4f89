/* A BPF jump reaches 32767 slots. v4 has one that reaches further, if without a condition. Before v4 a far
 * jump hops: the code is cut into stretches, and between two of them lies an island of jumps that pass on. */
#include "codegen/branches.h"
#include "codegen/mc/emit.h"
#include "mir/text/error.h"
#include "targets/bpf/codegen.h"

/* A hop passes one stretch and at most two islands. */
enum { SLOT_BYTES = 8, REACH = 32767, STRETCH = 8000, LARGEST_ISLAND = 12000, MOST_GROWTH = 2 };

/* By block id, where each starts if every branch grows as much as it can. */
static uint64_t *measure(Function *function)
{
    uint64_t *starts = ARENA_ARRAY(&function->arena, uint64_t, function->block_count), position = 0;
    for (Block *block = starts ? function->first : NULL; block; block = block->next) {
        starts[block->id] = position;
        position += MOST_GROWTH;
        for (const Instruction *at = block->first; at; at = at->next)
            position += instruction_size(function, at) / SLOT_BYTES;
    }
    return starts;
}

/* ---- v4 ---- */

static void lengthen(Block *block)
{
    Function *function = block->function;
    Instruction *branch = final_branch(block);
    if (branch) {
        Block *otherwise = block->next, *destination = branch_target(function, branch)->block;
        Block *far = block_create(function, block);
        redirect_block(block, destination, far);
        attach_jump(block, otherwise);
        block_append_successor(far, destination);
        add_jump(far, destination);
        block = far;
    }
    if (block->last)
        instruction_set_opcode(function, block->last, BPF_JMPL);
}

static void lengthen_far_branches(Function *function)
{
    const uint64_t *starts = measure(function);
    for (Block *block = starts ? function->first : NULL, *next; block; block = next) {
        next = block->next;
        const Operand *target = block->last ? branch_target(function, block->last) : NULL;
        if (!target)
            continue;
        uint64_t to = starts[target->block->id], from = starts[block->id] + MOST_GROWTH;
        for (const Instruction *at = block->first; at; at = at->next)
            from += instruction_size(function, at) / SLOT_BYTES;
        if (MAX(from, to) - MIN(from, to) + MOST_GROWTH >= REACH)
            lengthen(block);
    }
}

/* ---- Islands ---- */

typedef struct Island {
    Block *last;
    uint32_t size;
} Island;

typedef ARRAY(Block *) Hops; /* From the island next to their destination outwards. */

typedef struct Archipelago {
    Function *function;
    ARRAY(Island) islands; /* Island i follows stretch i. */
    uint32_t *stretches;   /* By block id. */
    Hops (*hops)[2];       /* By block id: from before it, and from behind. */
} Archipelago;

static void cut_into_stretches(Archipelago *sea)
{
    Function *function = sea->function;
    uint64_t length = 0;
    FOR_EACH_BLOCK (block, function) {
        for (Instruction *at = block->first; at; at = at->next) {
            if (length >= STRETCH && !(at->previous && at->previous->opcode == INLINEASM_BR)) {
                Block *tail = block_split(block, at);
                block_append_successor(block, tail);
                add_jump(block, tail);
                ARRAY_PUSH(&function->arena, sea->islands, (Island){block, 0});
                length = 0;
                break;
            }
            length += instruction_size(function, at) / SLOT_BYTES;
        }
    }
}

/* The first of `count` hops to the destination. */
static Block *first_hop(Archipelago *sea, Block *destination, uint32_t count, bool is_backward)
{
    Function *function = sea->function;
    Hops *hops = &sea->hops[destination->id][is_backward];
    uint32_t stretch = sea->stretches[destination->id];
    while (hops->count < count) {
        Island *island = &sea->islands.items[is_backward ? stretch + hops->count : stretch - 1 - hops->count];
        Block *next = hops->count ? hops->items[hops->count - 1] : destination;
        island->last = block_create(function, island->last);
        block_append_successor(island->last, next);
        add_jump(island->last, next);
        if (++island->size > LARGEST_ISLAND)
            fail_at(function, (Origin){0},
                    "more than %d far jumps pass one place; use -mcpu=v4, whose jumps reach further",
                    LARGEST_ISLAND);
        if (function->context->failed || !ARRAY_PUSH(&function->arena, *hops, island->last))
            return destination;
    }
    return hops->items[count - 1];
}

static void add_islands(Function *function)
{
    Archipelago sea = {.function = function};
    cut_into_stretches(&sea);
    uint32_t block_count = function->block_count, stretch = 0;
    sea.stretches = ARENA_ARRAY(&function->arena, uint32_t, block_count);
    sea.hops = arena_allocate_zeroed(&function->arena, block_count, sizeof *sea.hops);
    if (function->context->failed)
        return;
    FOR_EACH_BLOCK (block, function) {
        sea.stretches[block->id] = stretch;
        stretch += stretch < sea.islands.count && sea.islands.items[stretch].last == block;
    }
    for (Block *block = function->first; block && !function->context->failed; block = block->next) {
        const Operand *target =
            block->id < block_count && block->last ? branch_target(function, block->last) : NULL;
        if (!target)
            continue;
        Block *destination = target->block;
        uint32_t from = sea.stretches[block->id], to = sea.stretches[destination->id];
        uint32_t crossed = MAX(from, to) - MIN(from, to);
        if (crossed > 1)
            redirect_block(block, destination, first_hop(&sea, destination, crossed, to < from));
    }
}

bool bpf_relax_branches(Function *function)
{
    bpf_close_loops(function);
    uint64_t bytes = 0;
    for (const Block *block = function->first->next ? function->first : NULL; block; block = block->next)
        for (const Instruction *at = block->first; at; at = at->next)
            bytes += instruction_size(function, at);
    if (bytes / SLOT_BYTES <= REACH)
        return !function->context->failed;
    isolate_jumps(function);
    if (module_has(function->module, BPF_V4))
        lengthen_far_branches(function);
    else
        add_islands(function);
    return !function->context->failed;
}
