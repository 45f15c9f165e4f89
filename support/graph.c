/* Dominators by the simple variant (path compression without balancing, O(E log N)) of Lengauer and Tarjan,
 * "A Fast Algorithm for Finding Dominators in a Flowgraph", 1979. */
#include "support/graph.h"

/* The paper's variables for one node. Vertices are indexed by preorder number, as are all these fields, and 0
 * stands for none. Vertices are processed by falling number, so those above the current one form the paper's
 * forest, and LINK has nothing to do. */
typedef struct DominatorVertex {
    uint32_t semidominator, dominator;
    uint32_t ancestor;               /* The parent in the forest of processed vertices. */
    uint32_t label;                  /* Has the least semidominator from here to just below `ancestor`. */
    uint32_t bucket, next_in_bucket; /* The list of vertices that have this one as semidominator. */
    uint32_t below;                  /* The child on the path that is being compressed. */
    uint32_t size; /* Of its subtree of the dominator tree, and later the tree's number for its next child. */
} DominatorVertex;

/* The paper's EVAL: the vertex with the least semidominator on the path from `start` up through the vertices
 * with numbers above `current`. Compresses that path. */
static inline uint32_t evaluate(DominatorVertex *vertices, uint32_t start, uint32_t current)
{
    uint32_t at = start;
    for (; vertices[at].ancestor > current; at = vertices[at].ancestor)
        vertices[vertices[at].ancestor].below = at;
    while (at != start) {
        const DominatorVertex *above = &vertices[at];
        at = above->below;
        if (vertices[above->label].semidominator < vertices[vertices[at].label].semidominator)
            vertices[at].label = above->label;
        vertices[at].ancestor = above->ancestor;
    }
    return vertices[start].label;
}

/* Sets each `dominator` to the immediate dominator or, where the paper defers that, to another vertex with
 * the same immediate dominator. */
static void find_semidominators(const Graph *graph, DominatorVertex *vertices)
{
    for (uint32_t at = graph->reached_count; at; at--) {
        const GraphNode *node = &graph->nodes[at];
        DominatorVertex *vertex = &vertices[at];
        for (uint32_t waiting = vertex->bucket; waiting; waiting = vertices[waiting].next_in_bucket) {
            uint32_t least = evaluate(vertices, waiting, at);
            vertices[waiting].dominator = vertices[least].semidominator < at ? least : at;
        }
        uint32_t semidominator = node->parent;
        for (const GraphPredecessor *from = node->other_predecessors; from; from = from->next) {
            uint32_t candidate = from->number;
            if (candidate > at)
                candidate = vertices[evaluate(vertices, candidate, at)].semidominator;
            semidominator = MIN(semidominator, candidate);
        }
        vertex->semidominator = semidominator;
        vertex->dominator = vertex->ancestor = node->parent;
        vertex->label = at;
        /* If the parent is the semidominator, it is the immediate dominator too. So most vertices never enter
         * a bucket. */
        if (semidominator != node->parent) {
            vertex->next_in_bucket = vertices[semidominator].bucket;
            vertices[semidominator].bucket = at;
        }
    }
}

/* A dominator precedes what it dominates in the search's preorder. So a backward sweep sums the sizes of the
 * subtrees, and a forward sweep hands out their ranges of numbers. */
static void number_tree(const Graph *graph, DominatorVertex *vertices, DominatorNode *tree)
{
    for (uint32_t at = graph->reached_count; at > 1; at--)
        vertices[vertices[at].dominator].size += ++vertices[at].size;
    tree[graph->nodes[1].id] = (DominatorNode){graph->nodes[1].id, 0, graph->reached_count};
    vertices[1].size = 1;
    for (uint32_t at = 2; at <= graph->reached_count; at++) {
        DominatorVertex *vertex = &vertices[at], *dominator = &vertices[vertex->dominator];
        DominatorNode node = {graph->nodes[vertex->dominator].id, dominator->size, vertex->size};
        dominator->size += node.count;
        vertex->size = node.first + 1;
        tree[graph->nodes[at].id] = node;
    }
}

DominatorNode *graph_dominators(const Graph *graph, Arena *arena)
{
    DominatorNode *tree = ARENA_ARRAY(arena, DominatorNode, graph->id_count);
    DominatorVertex *vertices = ARENA_ARRAY(arena, DominatorVertex, (size_t)graph->reached_count + 1);
    if (!tree || !vertices)
        return NULL;
    find_semidominators(graph, vertices);
    /* The paper's step 4: a deferred vertex takes the immediate dominator of the vertex that was noted for
     * it. */
    for (uint32_t at = 2; at <= graph->reached_count; at++)
        if (vertices[at].dominator != vertices[at].semidominator)
            vertices[at].dominator = vertices[vertices[at].dominator].dominator;
    if (graph->reached_count)
        number_tree(graph, vertices, tree);
    return tree;
}
