/* Orders, reachability, predecessors and dominators of a function's blocks, on top of support/graph.h. */
#include "mir/analysis/control_flow.h"

FlowAnalyses *flow_analyses(Function *function)
{
    if (!function->flow)
        function->flow = ARENA_NEW(&function->arena, FlowAnalyses);
    return function->flow;
}

static inline bool successor_from_first(void *object, uint32_t position, GraphItem *successor)
{
    const Block *block = object;
    if (position == block->successors.count)
        return false;
    Block *found = block->successors.items[position].block;
    *successor = (GraphItem){found, found->id};
    return true;
}

/* Returns the analyses with the search and the post-order done; NULL without memory. */
static FlowAnalyses *search_blocks(Function *function)
{
    FlowAnalyses *flow = flow_analyses(function);
    if (!flow || flow->post_order.items)
        return flow;
    Block **blocks = (Block **)arena_allocate(&function->arena, function->block_count * sizeof(Block *));
    Graph graph = {0};
    if (!blocks || (function->first &&
                    !graph_search(&graph, &function->arena, function->block_count,
                                  (GraphItem){function->first, function->first->id}, successor_from_first)))
        return NULL;
    uint32_t unreachable = 0;
    if (graph.reached_count && graph.reached_count < function->block_count)
        for (Block *block = function->last; block; block = block->previous)
            if (!graph.number_of[block->id])
                blocks[unreachable++] = block;
    for (uint32_t i = 0; i < graph.reached_count; i++)
        blocks[unreachable + i] = graph.nodes[graph.postorder[i]].object;
    flow->search = graph;
    flow->post_order = (BlockList){blocks, unreachable + graph.reached_count};
    flow->unreachable_count = unreachable;
    return flow;
}

const Graph *searched_blocks(Function *function)
{
    const FlowAnalyses *flow = search_blocks(function);
    return flow ? &flow->search : NULL;
}

BlockList blocks_in_post_order(Function *function, uint32_t *unreachable)
{
    const FlowAnalyses *flow = search_blocks(function);
    if (unreachable)
        *unreachable = flow ? flow->unreachable_count : 0;
    return flow ? flow->post_order : (BlockList){0};
}

BlockList erase_unreachable_blocks(Function *function)
{
    FlowAnalyses *flow = search_blocks(function);
    if (!flow || !flow->unreachable_count)
        return flow ? flow->post_order : (BlockList){0};
    bool are_all_erased = true;
    for (uint32_t i = 0; i < flow->unreachable_count; i++) {
        Block *block = flow->post_order.items[i];
        while (block->phi_uses)
            remove_phi_input(function, block->phi_uses);
        while (block->last)
            instruction_erase(function, block->last);
        block_truncate_successors(block, 0);
        if (block->is_ir_address_taken || block->is_address_taken)
            are_all_erased = false;
        else
            block_erase(block);
    }
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        JumpTable *table = &function->jump_tables.items[i];
        for (uint32_t j = 0; j < table->count; j++)
            if (!flow->search.number_of[table->blocks[j]->id] && !table->blocks[j]->is_ir_address_taken)
                table->count = 0; /* The jump through the table was unreachable too. */
    }
    BlockList reachable = {flow->post_order.items + flow->unreachable_count, flow->search.reached_count};
    if (are_all_erased) { /* The reachable blocks have not changed, so their analyses still hold. */
        flow->post_order = reachable;
        flow->unreachable_count = 0;
        function->flow = flow;
    }
    return reachable;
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
    FlowAnalyses *flow = search_blocks(function);
    if (flow && !flow->dominators)
        flow->dominators = graph_dominators(&flow->search, &function->arena);
    return flow ? flow->dominators : NULL;
}
