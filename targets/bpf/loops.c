/* The verifier searches the code depth first, and Linux 6.1 accepts a back edge only if it is a jump
 * (push_insn in kernel/bpf/verifier.c). So a block that closes a loop by falling through gets a jump to the
 * next instruction, which the kernel removes again. This needs the final order of the blocks. */
#include "codegen/branches.h"
#include "support/graph.h"
#include "targets/bpf/codegen.h"

/* Lists a block's successors in the order in which the verifier follows them: first the one that is reached
 * if no conditional branch is taken, and then the others. A successor may stand twice. Returns false without
 * memory. */
static bool add_block(Graph *graph, Block *block)
{
    bool has_jump = block->last && block->last->opcode == BPF_JMP;
    const Block *first = has_jump ? branch_target(block->last)->block : fall_through(block);
    uint32_t *ids = graph_add_node(graph, block->id, block, block->successors.count + (first ? 1 : 0));
    if (!ids)
        return false;
    if (first)
        *ids++ = first->id;
    for (uint32_t i = 0; i < block->successors.count; i++)
        ids[i] = block->successors.items[i].block->id;
    return true;
}

void bpf_close_loops(Function *function)
{
    Graph graph;
    if (!function->first->next || !graph_create(&graph, &function->arena, function->block_count))
        return;
    FOR_EACH_BLOCK (block, function)
        if (!add_block(&graph, block))
            return;
    graph_search(&graph, function->first->id);
    FOR_EACH_BLOCK (block, function) {
        if ((block->last && instruction_is(block->last, TERMINATES)) || !fall_through(block))
            continue;
        const GraphNode *from = &graph.nodes[block->id], *to = &graph.nodes[block->next->id];
        bool is_back_edge = to->number < from->number && from->number <= to->last_descendant;
        if (is_back_edge)
            add_jump(block, block->next);
    }
}
