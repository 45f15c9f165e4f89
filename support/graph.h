/* Directed graphs over integer node ids, with depth-first search and dominators. The control-flow graphs of
 * both LLVM IR and MIR are analysed in this form. Nothing here recurses. */
#ifndef SUPPORT_GRAPH_H
#define SUPPORT_GRAPH_H

#include "support/arena.h"

typedef struct GraphPredecessor {
    uint32_t id;
    const struct GraphPredecessor *next;
} GraphPredecessor;

typedef struct GraphNode {
    void *item;                           /* The caller's object, such as a block. */
    const uint32_t *successors;           /* Their ids. */
    const GraphPredecessor *predecessors; /* Set by graph_link_predecessors: the reachable ones. */
    uint32_t successor_count;

    /* Set by graph_search. Nodes are numbered from 1 in preorder; an unreachable node has number 0. In the
     * search tree, the descendants of a node have the numbers in (number, last_descendant]. */
    uint32_t number, parent_number, last_descendant, successors_tried;
} GraphNode;

typedef struct Graph {
    Arena *arena;
    GraphNode *nodes; /* By id. */
    uint32_t node_count;

    /* Set by graph_search: the ids of the reachable nodes. The node with number n is preorder[n - 1]. */
    uint32_t *preorder, *postorder;
    uint32_t reached_count;
} Graph;

/* Makes room for the ids below `node_count`, not all of which need get a node. Returns false without memory.
 */
bool graph_create(Graph *graph, Arena *arena, uint32_t node_count);

/* Returns the array that the caller must fill with the successors' ids, or NULL without memory. */
static inline uint32_t *graph_add_node(Graph *graph, uint32_t id, void *item, uint32_t successor_count)
{
    uint32_t *successors = arena_allocate(graph->arena, successor_count * sizeof(uint32_t));
    graph->nodes[id] = (GraphNode){item, successors, NULL, successor_count};
    return successors;
}

/* Searches depth first from `entry`, trying each node's successors in order. */
void graph_search(Graph *graph, uint32_t entry);
/* For a searched graph. Returns false without memory. */
bool graph_link_predecessors(Graph *graph);

/* A node of the dominator tree. The tree is numbered in preorder from 0, so the nodes that a node dominates,
 * itself included, have the numbers in [first, first + count). An unreachable node has count 0. */
typedef struct DominatorNode {
    uint32_t parent; /* The id of the immediate dominator. The entry is its own parent. */
    uint32_t first, count;
} DominatorNode;

/* Returns the dominator tree of a searched graph, indexed by id and allocated in `arena`; NULL without
 * memory. */
DominatorNode *graph_dominators(Graph *graph, Arena *arena);

#endif
