/* Depth-first search and dominators, for the control-flow graphs of both LLVM IR and MIR. The search reads
 * the caller's own graph through a callback, and records what the other algorithms need. Nothing here
 * recurses. */
#ifndef SUPPORT_GRAPH_H
#define SUPPORT_GRAPH_H

#include "support/arena.h"

/* A node as the caller knows it: an object, such as a block, and its index for side tables. */
typedef struct GraphItem {
    void *object;
    uint32_t id;
} GraphItem;

/* Gives the successor of `object` that the search should try at `position`; false if it has no more. */
typedef bool GraphSuccessor(void *object, uint32_t position, GraphItem *successor);

typedef struct GraphPredecessor {
    uint32_t number;
    const struct GraphPredecessor *next;
} GraphPredecessor;

/* A reachable node. Nodes are numbered from 1 in preorder, so in the search tree the descendants of a node
 * have the numbers in (its own, last_descendant]. */
typedef struct GraphNode {
    void *object;
    const GraphPredecessor *other_predecessors; /* The reachable predecessors apart from `parent`. */
    uint32_t id;
    uint32_t parent; /* The number of the parent in the search tree; 0 for the entry. */
    uint32_t last_descendant, successors_tried;
} GraphNode;

/* The result of a depth-first search. */
typedef struct Graph {
    GraphNode *nodes;    /* By number. */
    uint32_t *number_of; /* By id; 0 for an unreachable node. */
    uint32_t *postorder; /* The numbers of the reachable nodes. */
    uint32_t id_count, reached_count;
} Graph;

/* Searches from `entry` in a graph whose ids are below `id_count`. Returns false without memory. The function
 * is inline so that the callback is too. */
static inline bool graph_search(Graph *graph, Arena *arena, uint32_t id_count, GraphItem entry,
                                GraphSuccessor *successor_of)
{
    GraphNode *nodes = arena_allocate(arena, ((size_t)id_count + 1) * sizeof *nodes);
    uint32_t *number_of = ARENA_ARRAY(arena, uint32_t, id_count);
    uint32_t *postorder = arena_allocate(arena, id_count * sizeof *postorder);
    if (!nodes || !number_of || !postorder)
        return false;
    uint32_t entered = 1, left = 0;
    number_of[entry.id] = 1;
    nodes[1] = (GraphNode){entry.object, .id = entry.id};
    for (uint32_t at = 1; at;) {
        GraphNode *node = &nodes[at];
        GraphItem next;
        if (!successor_of(node->object, node->successors_tried++, &next)) {
            node->last_descendant = entered;
            postorder[left++] = at;
            at = node->parent;
        } else if (!number_of[next.id]) {
            nodes[++entered] = (GraphNode){next.object, .id = next.id, .parent = at};
            at = number_of[next.id] = entered;
        } else {
            GraphPredecessor *link = arena_allocate(arena, sizeof *link);
            if (!link)
                return false;
            GraphNode *seen = &nodes[number_of[next.id]];
            *link = (GraphPredecessor){at, seen->other_predecessors};
            seen->other_predecessors = link;
        }
    }
    *graph = (Graph){nodes, number_of, postorder, id_count, entered};
    return true;
}

/* The search has also tried the position after the last successor. */
static inline uint32_t graph_successor_count(const GraphNode *node)
{
    return node->successors_tried - 1;
}

/* Whether node `number` is `ancestor` or lies below it in the search tree. An edge from it to `ancestor` is
 * then a back edge. */
static inline bool graph_descends_from(const Graph *graph, uint32_t number, uint32_t ancestor)
{
    return ancestor <= number && number <= graph->nodes[ancestor].last_descendant;
}

/* A node of the dominator tree. The tree is numbered in preorder from 0, so the nodes that a node dominates,
 * itself included, have the numbers in [first, first + count). An unreachable node has count 0. */
typedef struct DominatorNode {
    uint32_t parent; /* The id of the immediate dominator. The entry is its own parent. */
    uint32_t first, count;
} DominatorNode;

/* Returns the dominator tree, indexed by id and allocated in `arena`; NULL without memory. */
DominatorNode *graph_dominators(const Graph *graph, Arena *arena);

#endif
