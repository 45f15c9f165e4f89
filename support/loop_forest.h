/* The loops of a directed graph, and how they nest. The control-flow graphs of both LLVM IR and MIR are
 * analysed in this form. */
#ifndef SUPPORT_LOOP_FOREST_H
#define SUPPORT_LOOP_FOREST_H

#include "support/graph.h"

/* A reachable node. A loop is represented by its header. */
typedef struct LoopVertex {
    struct LoopVertex *header; /* Of the innermost loop around this node, other than its own; or NULL. */
    /* The nodes are put in an order in which each comes after its dominators, and the nodes of a loop have
     * the positions in [position, position + size) of its header. Any other node has size 1. */
    uint32_t position, size;
    bool is_header;

    /* Working state of graph_loops. */
    uint32_t number;           /* The node's number in the graph. */
    uint32_t next_free;        /* Of a header: the position for the next node of its loop. */
    struct LoopVertex *merged; /* The union-find link, towards the outermost header found so far. */
    struct LoopVertex *next_pending;
} LoopVertex;

/* Returns the vertices, indexed by id; NULL without memory. `*is_reducible` tells whether every loop is
 * entered only through its header. Otherwise a loop may lack some of its nodes. */
LoopVertex *graph_loops(const Graph *graph, Arena *arena, bool *is_reducible);

static inline bool loop_has_vertex(const LoopVertex *header, const LoopVertex *vertex)
{
    /* The unsigned difference wraps for a vertex before the header, so one comparison tests both bounds. */
    return vertex->position - header->position < header->size;
}

#endif
