/* Orders, reachability, predecessors and dominators of a function's blocks, on top of support/graph.h. */
#include "mir/analysis/control_flow.h"

bool search_blocks(Graph *graph, const Function *function, SearchOrder order, Arena *arena)
{
    if (!graph_create(graph, arena, function->block_count))
        return false;
    FOR_EACH_BLOCK (block, function) {
        uint32_t count = block->successors.count, *ids = graph_add_node(graph, block->id, block, count);
        if (!ids)
            return false;
        for (uint32_t i = 0; i < count; i++)
            ids[order == FIRST_SUCCESSOR_FIRST ? i : count - 1 - i] = block->successors.items[i].block->id;
    }
    if (function->first)
        graph_search(graph, function->first->id);
    return !arena->context->failed;
}

BlockList blocks_in_post_order(Function *function, uint32_t *unreachable)
{
    Arena scratch = arena_make(function->context);
    BlockList list = {(Block **)arena_allocate(&function->arena, function->block_count * sizeof(Block *))};
    Graph graph;
    uint32_t unreached = 0;
    if (list.items && search_blocks(&graph, function, FIRST_SUCCESSOR_FIRST, &scratch)) {
        for (Block *block = function->last; block; block = block->previous)
            if (!graph.nodes[block->id].number)
                list.items[unreached++] = block;
        for (uint32_t i = 0; i < graph.reached_count; i++)
            list.items[unreached + i] = graph.nodes[graph.postorder[i]].item;
        list.count = unreached + graph.reached_count;
    }
    if (unreachable)
        *unreachable = unreached;
    arena_clear(&scratch);
    return list;
}

BlockList erase_unreachable_blocks(Function *function)
{
    uint32_t count;
    BlockList blocks = blocks_in_post_order(function, &count);
    bool *is_unreachable = count ? ARENA_ARRAY(&function->arena, bool, function->block_count) : NULL;
    if (!is_unreachable)
        return blocks;
    for (uint32_t i = 0; i < count; i++) {
        Block *block = blocks.items[i];
        is_unreachable[block->id] = true;
        while (block->phi_uses)
            remove_phi_input(function, block->phi_uses);
        while (block->last)
            instruction_erase(function, block->last);
        block->successors.count = 0;
        if (!block->is_ir_address_taken && !block->is_address_taken)
            block_erase(block);
    }
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        JumpTable *table = &function->jump_tables.items[i];
        for (uint32_t j = 0; j < table->count; j++)
            if (is_unreachable[table->blocks[j]->id] && !table->blocks[j]->is_ir_address_taken)
                table->count = 0; /* The jump through the table was unreachable too. */
    }
    return (BlockList){blocks.items + count, blocks.count - count};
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

const DominatorNode *dominator_tree(Function *function)
{
    Arena scratch = arena_make(function->context);
    Graph graph;
    const DominatorNode *tree = NULL;
    if (search_blocks(&graph, function, LAST_SUCCESSOR_FIRST, &scratch))
        tree = graph_dominators(&graph, &function->arena);
    arena_clear(&scratch);
    return tree;
}
