/* Loops are found innermost first, and each is collapsed into its header by union-find, after Havlak,
 * "Nesting of Reducible and Irreducible Loops", 1997. The header of an irreducible loop is the entry that the
 * depth-first search meets first; its other entries are ignored. */
#include "support/loop_forest.h"

/* The find of union-find, with path halving: the outermost header that has absorbed the vertex so far, or the
 * vertex itself. */
static LoopVertex *outermost(LoopVertex *vertex)
{
    for (; vertex->merged; vertex = vertex->merged)
        if (vertex->merged->merged)
            vertex->merged = vertex->merged->merged;
    return vertex;
}

/* The loop of node `id`, if there is one, consists of its descendants in the search tree that lead back to
 * it. */
static void collect_loop(const Graph *graph, LoopVertex *vertices, uint32_t id)
{
    LoopVertex *header = &vertices[id], *pending = header;
    *header = (LoopVertex){.size = 1};
    while (pending) {
        const GraphPredecessor *from = graph->nodes[pending - vertices].predecessors;
        pending = pending->next_pending;
        for (; from; from = from->next) {
            uint32_t number = graph->nodes[from->id].number;
            if (number < graph->nodes[id].number || number > graph->nodes[id].last_descendant)
                continue;
            header->is_header = true;
            LoopVertex *member = outermost(&vertices[from->id]);
            if (member == header)
                continue;
            member->header = member->merged = header;
            member->next_pending = pending;
            pending = member;
            header->size += member->size;
        }
    }
}

/* In reverse post-order, each node takes the next free position in its loop. A header reserves the positions
 * for its whole loop. */
static void assign_positions(const Graph *graph, LoopVertex *vertices)
{
    uint32_t next_outside_loops = 0;
    for (uint32_t i = graph->reached_count; i--;) {
        LoopVertex *vertex = &vertices[graph->postorder[i]];
        uint32_t *next_free = vertex->header ? &vertex->header->next_free : &next_outside_loops;
        vertex->position = *next_free;
        vertex->next_free = *next_free + 1;
        *next_free += vertex->size;
    }
}

LoopVertex *graph_loops(Graph *graph)
{
    LoopVertex *vertices = arena_allocate(graph->arena, graph->node_count * sizeof *vertices);
    if (!vertices || !graph_link_predecessors(graph))
        return NULL;
    for (uint32_t i = graph->reached_count; i--;)
        collect_loop(graph, vertices, graph->preorder[i]);
    assign_positions(graph, vertices);
    return vertices;
}

bool loops_are_reducible(const Graph *graph, const LoopVertex *vertices)
{
    for (uint32_t i = 0; i < graph->reached_count; i++) {
        uint32_t id = graph->preorder[i];
        const LoopVertex *header = vertices[id].header;
        for (const GraphPredecessor *from = graph->nodes[id].predecessors; header && from; from = from->next)
            if (!loop_has_vertex(header, &vertices[from->id]))
                return false;
    }
    return true;
}
