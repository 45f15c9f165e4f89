/* The verifier searches the code depth first, and Linux 6.1 accepts a back edge only if it is a jump
 * (push_insn in kernel/bpf/verifier.c). So a block that closes a loop by falling through gets a jump to the
 * next instruction, which the kernel removes again. This needs the final order of the blocks. */
#include "codegen/branches.h"
#include "support/graph.h"
#include "targets/bpf/codegen.h"

/* Adds a block's edges in reverse, so that graph_search follows them in the verifier's order: first the edge
 * that is taken if no conditional branch is, and then the branches. */
static void add_edges(Graph *graph, const Block *block)
{
    for (uint32_t i = block->successors.count; i--;)
        graph_add_edge(graph, block->id, block->successors.items[i].block->id);
    bool has_jump = block->last && block->last->opcode == BPF_JMP;
    const Block *first = has_jump ? branch_target(block->function, block->last)->block : fall_through(block);
    if (first)
        graph_add_edge(graph, block->id, first->id);
}

void bpf_close_loops(Function *function)
{
    Graph graph;
    if (!function->first->next || !graph_create(&graph, &function->arena, function->block_count))
        return;
    FOR_EACH_BLOCK (block, function)
        add_edges(&graph, block);
    graph_search(&graph, function->first->id);
    FOR_EACH_BLOCK (block, function) {
        if ((block->last && instruction_is(function, block->last, TERMINATES)) || !fall_through(block))
            continue;
        const GraphNode *from = &graph.nodes[block->id], *to = &graph.nodes[block->next->id];
        bool is_back_edge = to->number < from->number && from->number <= to->last_descendant;
        if (is_back_edge)
            add_jump(block, block->next);
    }
}
