/* Directed graphs over integer node ids, with depth-first search and dominators. The control-flow graphs of
 * both LLVM IR and MIR are analysed in this form. Nothing here recurses. */
#ifndef SUPPORT_GRAPH_H
#define SUPPORT_GRAPH_H

#include "support/arena.h"

typedef struct GraphEdge {
    uint32_t from, to;
    const struct GraphEdge *next_out, *next_in; /* The next edge out of `from`, and the next into `to`. */
} GraphEdge;

typedef struct GraphNode {
    void *item;                /* The caller's object, such as a block. */
    const GraphEdge *out, *in; /* Both lists start with the edge that was added last. */

    /* Set by graph_search. Nodes are numbered from 1 in preorder; an unreachable node has number 0. In the
     * search tree, the descendants of a node have the numbers in (number, last_descendant]. */
    uint32_t number, parent_number, last_descendant;
} GraphNode;

typedef struct Graph {
    Arena *arena;
    GraphNode *nodes; /* By id. */
    uint32_t node_count;

    /* Set by graph_search: the ids of the reachable nodes. The node with number n is preorder[n - 1]. */
    uint32_t *preorder, *postorder;
    uint32_t reached_count;
} Graph;

/* Makes a graph without edges. Returns false without memory. */
bool graph_create(Graph *graph, Arena *arena, uint32_t node_count);

/* Without memory the edge is dropped, and the arena's context fails. */
static inline void graph_add_edge(Graph *graph, uint32_t from, uint32_t to)
{
    GraphEdge *edge = arena_allocate(graph->arena, sizeof *edge);
    if (!edge)
        return;
    *edge = (GraphEdge){from, to, graph->nodes[from].out, graph->nodes[to].in};
    graph->nodes[from].out = graph->nodes[to].in = edge;
}

/* Searches depth first from `entry`, following each node's edges from the last added to the first. The search
 * uses up the `out` lists, so a graph can be searched only once. */
void graph_search(Graph *graph, uint32_t entry);

/* A node of the dominator tree. The tree is numbered in preorder from 0, so the nodes that a node dominates,
 * itself included, have the numbers in [first, first + count). An unreachable node has count 0. */
typedef struct DominatorNode {
    uint32_t parent; /* The id of the immediate dominator. The entry is its own parent. */
    uint32_t first, count;
} DominatorNode;

/* Returns the dominator tree of a searched graph, indexed by id and allocated in `arena`; NULL without
 * memory. */
DominatorNode *graph_dominators(const Graph *graph, Arena *arena);

#endif
