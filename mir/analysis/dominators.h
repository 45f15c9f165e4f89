/* The dominator tree. A block dominates another if every path from the entry to that one goes through it. */
#ifndef MIR_ANALYSIS_DOMINATORS_H
#define MIR_ANALYSIS_DOMINATORS_H

#include "mir/analysis/control_flow.h"

/* The blocks that one dominates, itself first, are numbered from `first` up to `first + count`. The count is
 * 0 for a block that the entry does not reach. */
typedef struct DominatorNode {
    Block *parent; /* The immediate dominator; NULL for the entry. */
    uint32_t first, count;
} DominatorNode;

/* Indexed by block id, and a snapshot in the function's arena. NULL without memory. */
const DominatorNode *dominator_tree(Function *function, const BlockList *predecessors);

static inline bool block_is_reached(const DominatorNode *tree, const Block *block)
{
    return tree[block->id].count;
}

/* Both are reached. A block dominates itself. */
static inline bool block_dominates(const DominatorNode *tree, const Block *block, const Block *other)
{
    return tree[other->id].first - tree[block->id].first < tree[block->id].count;
}

#endif
