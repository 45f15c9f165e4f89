/* Loops and block frequencies, as in LLVM's MachineLoopInfo and MachineBlockFrequencyInfo, on a copy of the
 * control-flow graph whose nodes are sorted so that each loop is one range of them. */
#ifndef MIR_ANALYSIS_LOOPS_H
#define MIR_ANALYSIS_LOOPS_H

#include "mir/function.h"

typedef struct CfgNode CfgNode;

typedef struct CfgEdge {
    CfgNode *from, *to;
    struct CfgEdge *next_in; /* The edges into a node are in the order of their sources: back edges last. */
    float frequency;
} CfgEdge;

/* A reachable block. A loop is represented by the node of its header. */
struct CfgNode {
    Block *block;
    CfgEdge *out, *in; /* `out` is an array, parallel to the block's successors; `in` is a list. */
    uint32_t index, out_count, in_count;
    float frequency;      /* The estimated executions per call of the function. */
    CfgNode *loop;        /* The innermost loop that contains this node, or NULL. */
    CfgNode *parent_loop; /* Of a header: the loop around its loop, or NULL. */
    CfgNode *loop_end;    /* Of a header: the node after the last of its loop. */
    bool is_dead_end;     /* The block has no successors and does not return. */
};

/* The entry is the first node. Each other node comes after its dominators and after at least one predecessor,
 * and the nodes of a loop follow its header without a gap. Passes compare nodes by address. */
typedef struct LoopInfo {
    CfgNode *nodes, *end;
    CfgEdge *edges;
    CfgNode **of_block; /* By block id; NULL for an unreachable block. */
    uint32_t count, edge_count;
    bool has_loops;
    bool is_reducible; /* Every loop is entered only through its header. */
} LoopInfo;

#define FOR_EACH_NODE(node, loops) for (CfgNode *node = (loops)->nodes; node < (loops)->end; node++)
#define FOR_EACH_NODE_BACKWARDS(node, loops) \
    for (CfgNode *node = (loops)->end; node != (loops)->nodes && (node--, true);)
#define FOR_EACH_OUT_EDGE(edge, node) \
    for (CfgEdge *edge = (node)->out; edge < (node)->out + (node)->out_count; edge++)
#define FOR_EACH_IN_EDGE(edge, node) for (CfgEdge *edge = (node)->in; edge; edge = edge->next_in)

/* Gives the function's loops, which are kept as control_flow.h describes. Returns false without memory. */
bool analyze_loops(LoopInfo *loops, Function *function);

static inline bool is_loop_header(const CfgNode *node)
{
    return node->loop == node;
}

static inline bool loop_contains(const CfgNode *header, const CfgNode *node)
{
    return header <= node && node < header->loop_end;
}

static inline bool is_back_edge(const CfgEdge *edge)
{
    return edge->to <= edge->from;
}

static inline bool is_exit_edge(const CfgEdge *edge)
{
    return edge->from->loop && !loop_contains(edge->from->loop, edge->to);
}

#endif
