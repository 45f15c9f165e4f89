#include "mir/analysis/control_flow.h"

BlockList blocks_in_post_order(Function *function, uint32_t *unreachable)
{
    uint32_t count = function->block_count, depth = 0, reached = 0;
    Block **order = ARENA_ARRAY(&function->arena, Block *, count);
    Block **stack = ARENA_ARRAY(&function->arena, Block *, count);
    /* 0 until a block is entered, then 1 more than the number of successors tried. */
    uint32_t *progress = ARENA_ARRAY(&function->arena, uint32_t, count);
    if (unreachable)
        *unreachable = 0;
    if (!order || !stack || !progress || !function->first)
        return (BlockList){0};
    stack[depth++] = function->first;
    progress[function->first->id] = 1;
    while (depth) {
        Block *block = stack[depth - 1];
        if (progress[block->id] > block->successors.count) {
            order[reached++] = stack[--depth];
            continue;
        }
        Block *next = block->successors.items[progress[block->id]++ - 1].block;
        if (!progress[next->id]) {
            progress[next->id] = 1;
            stack[depth++] = next;
        }
    }
    uint32_t others = 0;
    for (Block *block = function->last; block; block = block->previous)
        if (!progress[block->id])
            stack[others++] = block;
    memcpy((void *)(stack + others), (const void *)order, reached * sizeof(Block *));
    if (unreachable)
        *unreachable = others;
    return (BlockList){stack, others + reached};
}

BlockList *block_predecessors(Function *function)
{
    BlockList *lists = ARENA_ARRAY(&function->arena, BlockList, function->block_count);
    if (!lists)
        return NULL;
    size_t edges = 0;
    FOR_EACH_BLOCK (block, function) {
        edges += block->successors.count;
        for (uint32_t i = 0; i < block->successors.count; i++)
            lists[block->successors.items[i].block->id].count++;
    }
    Block **storage = ARENA_ARRAY(&function->arena, Block *, edges);
    if (!storage)
        return NULL;
    for (uint32_t id = 0; id < function->block_count; id++) {
        lists[id].items = storage;
        storage += lists[id].count;
        lists[id].count = 0;
    }
    FOR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < block->successors.count; i++) {
            BlockList *list = &lists[block->successors.items[i].block->id];
            list->items[list->count++] = block;
        }
    }
    return lists;
}
