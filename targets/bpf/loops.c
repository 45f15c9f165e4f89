/* The verifier searches the code depth first, and Linux 6.1 accepts a back edge only if it is a jump
 * (push_insn in kernel/bpf/verifier.c). So a block that closes a loop by falling through gets a jump to the
 * next instruction, which the kernel removes again. This needs the final order of the blocks. */
#include "codegen/branches.h"
#include "support/graph.h"
#include "targets/bpf/codegen.h"

/* Gives a block's successors in the order in which the verifier follows them. The one that is reached if no
 * branch is taken comes first, so the two successors of a conditional branch may need exchanging. Longer
 * lists are in order already: a jump table has no such successor, and an `asm goto` lists it first. */
static inline bool successor_for_verifier(void *object, uint32_t position, GraphItem *successor)
{
    const Block *block = object;
    const Edge *edges = block->successors.items;
    if (position == block->successors.count)
        return false;
    if (block->successors.count == 2) {
        bool has_jump = block->last && block->last->opcode == BPF_JMP;
        position ^= edges[1].block == (has_jump ? block->last->operands[0].block : block->next);
    }
    *successor = (GraphItem){edges[position].block, edges[position].block->id};
    return true;
}

void bpf_close_loops(Function *function)
{
    Graph graph;
    GraphItem entry = {function->first, function->first->id};
    if (!function->first->next ||
        !graph_search(&graph, &function->arena, function->block_count, entry, successor_for_verifier))
        return;
    for (uint32_t number = 1; number <= graph.reached_count; number++) {
        Block *header = graph.nodes[number].object;
        for (const GraphPredecessor *from = graph.nodes[number].other_predecessors; from; from = from->next) {
            Block *block = graph.nodes[from->number].object;
            if (from->number > number && graph_descends_from(&graph, from->number, number) &&
                block->next == header && !(block->last && instruction_is(block->last, TERMINATES)))
                add_jump(block, header);
        }
    }
}
