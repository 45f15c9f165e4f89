/* Views of a function's control-flow graph. Each is a snapshot, which later changes do not update. */
#ifndef MIR_ANALYSIS_CONTROL_FLOW_H
#define MIR_ANALYSIS_CONTROL_FLOW_H

#include "mir/function.h"
#include "support/graph.h"

typedef struct BlockList {
    Block **items;
    uint32_t count;
} BlockList;

typedef enum SearchOrder { FIRST_SUCCESSOR_FIRST, LAST_SUCCESSOR_FIRST } SearchOrder;

/* Builds the graph over block ids, with the blocks as items, and searches it from the entry. Returns false
 * without memory. */
bool search_blocks(Graph *graph, const Function *function, SearchOrder order, Arena *arena);
/* Lists the unreachable blocks, and then the others in post-order, so each after those that it dominates.
 * `*unreachable`, if given, receives the number of unreachable blocks. The list is in the function's arena,
 * and is empty without memory. */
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

/* Returns the dominator tree, by block id and in the function's arena; NULL without memory. */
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
