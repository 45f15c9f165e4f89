/* A trace tree records the steps that the legalizer takes on one instruction. The children of a step are the
 * steps on the instructions that it made. */
#ifndef RULECHECK_TRACE_TREE_H
#define RULECHECK_TRACE_TREE_H

#include "rulecheck/harness.h"

typedef struct TraceNode {
    LegalizerEvent event;
    LegalityQuery query;
    struct TraceNode *parent, *first, *last, *next;
    uint64_t digest;      /* A hash of the subtree. */
    uint32_t occurrences; /* How many equal sibling subtrees this node stands for. */
} TraceNode;

typedef struct TraceTree {
    LegalizerTracer tracer;
    Harness harness;
    LegalityQuery query;
    TraceNode *root;         /* NULL if the instruction vanished without a step. */
    TraceNode around;        /* The parent of the steps on the harness's own casts. */
    const TraceNode *failed; /* The step at which legalization failed, if any; perhaps under `around`. */
    bool is_legalized;
} TraceTree;

/* Builds a test function (harness.h) and legalizes it. Returns false if the instance is no valid instruction;
 * the harness's `error` says why. The harness, which owns the nodes, must be destroyed in either case. */
bool record_trace_tree(TraceTree *tree, HarnessFactory *factory, const Instance *instance);
/* Prints the tree, and then the resulting MIR or the error. Each of the two is cut after `most_lines`. */
void put_trace_tree(Buffer *out, TraceTree *tree, uint32_t most_lines);

#endif
