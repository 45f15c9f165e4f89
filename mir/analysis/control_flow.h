/* Analyses of a function's control-flow graph. The post-order, the dominator tree and the loops are each
 * computed on first demand, and kept on the function until a block or an edge changes. So a pass just asks
 * for what it needs, and never invalidates anything.
 *
 * The results are in the function's arena and must not be changed. A pass may go on reading one while it
 * changes the graph, as a snapshot. */
#ifndef MIR_ANALYSIS_CONTROL_FLOW_H
#define MIR_ANALYSIS_CONTROL_FLOW_H

#include "mir/function.h"
#include "support/graph.h"

typedef struct BlockList {
    Block **items;
    uint32_t count;
} BlockList;

/* What `function->flow` keeps. */
typedef struct FlowAnalyses {
    Graph search;         /* From the entry, trying the first successor first. */
    BlockList post_order; /* Its `items` are NULL until the search is done. */
    uint32_t unreachable_count;
    const DominatorNode *dominators; /* NULL until it is asked for, as is `loops`. */
    const struct LoopInfo *loops;
} FlowAnalyses;

/* Returns the function's record of analyses, which may be empty; NULL without memory. */
FlowAnalyses *flow_analyses(Function *function);
/* Returns the depth-first search, whose objects are the blocks; NULL without memory. */
const Graph *searched_blocks(Function *function);
/* Lists the unreachable blocks, and then the others in post-order, so each after those that it dominates.
 * `*unreachable`, if given, receives the number of unreachable blocks. The list is empty without memory. */
BlockList blocks_in_post_order(Function *function, uint32_t *unreachable);
/* Erases the unreachable blocks, and lists the others in post-order. An unreachable block whose address is
 * taken stays, empty, so that its label exists. */
BlockList erase_unreachable_blocks(Function *function);
/* Returns each block's predecessors in layout order, by block id and in the function's arena; NULL without
 * memory. */
BlockList *block_predecessors(Function *function);

/* Removes from a PHI the operand that names a predecessor, and the value before that operand. */
static inline void remove_phi_input(Function *function, Operand *predecessor)
{
    instruction_remove_operands(function, operand_instruction(predecessor), predecessor->position - 1, 2);
}

/* Returns the dominator tree, by block id; NULL without memory. */
const DominatorNode *dominator_tree(Function *function);

static inline bool block_is_reached(const DominatorNode *tree, const Block *block)
{
    return tree[block->id].count;
}

/* Whether each path from the entry to `other` goes through `block`. Both blocks must be reachable. */
static inline bool block_dominates(const DominatorNode *tree, const Block *block, const Block *other)
{
    return tree[other->id].first - tree[block->id].first < tree[block->id].count;
}

#endif
