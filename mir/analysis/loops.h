/* The control-flow graph as the late passes want it: in an order to work in, with its loops, and with a guess
 * at how often each part runs. */
#ifndef MIR_ANALYSIS_LOOPS_H
#define MIR_ANALYSIS_LOOPS_H

#include "mir/function.h"

typedef struct Node Node;

typedef struct Arc {
    Node *from, *to;
    struct Arc *next_in; /* Of the arcs into `to`, which are in the order of their sources. */
    float frequency;
} Arc;

struct Node {
    Block *block;
    Arc *out, *in; /* `out` has one for each successor of the block. */
    uint32_t index, out_count, in_count;
    float frequency; /* Per call of the function. */
    Node *loop;      /* The header of the innermost loop that it is in, perhaps itself; or NULL. */
    Node *outer;     /* For a header: that of the loop around its own. */
    Node *loop_end;  /* For a header: the node after the last of its loop. */
};

/* Each node but the first comes after one of its predecessors and after its dominators, and the nodes of a
 * loop follow its header without a gap. Blocks that the entry does not reach have no node. */
typedef struct Flow {
    Node *nodes, *end;
    Arc *arcs;
    Node **of_block; /* By block id. */
    uint32_t count, arc_count;
    bool has_loops;
} Flow;

#define FOR_EACH_NODE(node, flow) for (Node *node = (flow)->nodes; node < (flow)->end; node++)
#define FOR_EACH_NODE_BACKWARDS(node, flow) \
    for (Node *node = (flow)->end; node != (flow)->nodes && (node--, true);)
#define FOR_EACH_ARC_OUT(arc, node) for (Arc *arc = (node)->out; arc < (node)->out + (node)->out_count; arc++)
#define FOR_EACH_ARC_IN(arc, node) for (Arc *arc = (node)->in; arc; arc = arc->next_in)

/* A snapshot in `arena`. False without memory. */
bool analyze_flow(Flow *flow, Function *function, Arena *arena);

static inline bool is_loop_header(const Node *node)
{
    return node->loop == node;
}

static inline bool is_back_arc(const Arc *arc)
{
    return arc->to <= arc->from;
}

static inline bool leaves_loop(const Arc *arc)
{
    const Node *loop = arc->from->loop;
    return loop && (arc->to < loop || arc->to >= loop->loop_end);
}

#endif
