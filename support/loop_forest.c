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

typedef struct LoopSearch {
    const Graph *graph;
    LoopVertex *vertices;
    LoopVertex *header;  /* Of the loop that is being collected. */
    LoopVertex *pending; /* The list of its members whose predecessors are yet to be visited. */
    bool is_reducible;
} LoopSearch;

/* Adds node `number` to the current loop, together with the inner loop that it may be in. */
static void add_member(LoopSearch *search, uint32_t number)
{
    LoopVertex *header = search->header;
    LoopVertex *member = outermost(&search->vertices[search->graph->nodes[number].id]);
    if (member == header)
        return;
    member->header = member->merged = header;
    member->next_pending = search->pending;
    search->pending = member;
    header->size += member->size;
}

/* The loop of node `number`, if there is one, consists of its descendants in the search tree that lead back
 * to it. */
static void collect_loop(LoopSearch *search, uint32_t number)
{
    const Graph *graph = search->graph;
    search->header = &search->vertices[graph->nodes[number].id];
    *search->header = (LoopVertex){.size = 1, .number = number};
    for (const GraphPredecessor *from = graph->nodes[number].other_predecessors; from; from = from->next) {
        if (graph_descends_from(graph, from->number, number)) {
            search->header->is_header = true;
            add_member(search, from->number);
        }
    }
    while (search->pending) {
        const GraphNode *member = &graph->nodes[search->pending->number];
        search->pending = search->pending->next_pending;
        add_member(search, member->parent);
        for (const GraphPredecessor *from = member->other_predecessors; from; from = from->next) {
            if (graph_descends_from(graph, from->number, number))
                add_member(search, from->number);
            else
                search->is_reducible = false;
        }
    }
}

/* In reverse post-order, each node takes the next free position in its loop. A header reserves the positions
 * for its whole loop. */
static void assign_positions(const Graph *graph, LoopVertex *vertices)
{
    uint32_t next_outside_loops = 0;
    for (uint32_t i = graph->reached_count; i--;) {
        LoopVertex *vertex = &vertices[graph->nodes[graph->postorder[i]].id];
        uint32_t *next_free = vertex->header ? &vertex->header->next_free : &next_outside_loops;
        vertex->position = *next_free;
        vertex->next_free = *next_free + 1;
        *next_free += vertex->size;
    }
}

LoopVertex *graph_loops(const Graph *graph, Arena *arena, bool *is_reducible)
{
    LoopSearch search = {graph, arena_allocate(arena, graph->id_count * sizeof(LoopVertex)),
                         .is_reducible = true};
    if (!search.vertices)
        return NULL;
    for (uint32_t number = graph->reached_count; number; number--)
        collect_loop(&search, number);
    assign_positions(graph, search.vertices);
    *is_reducible = search.is_reducible;
    return search.vertices;
}
