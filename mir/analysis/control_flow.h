/* Views of the control-flow graph. Each is a snapshot in the function's arena, and empty without memory. */
#ifndef MIR_ANALYSIS_CONTROL_FLOW_H
#define MIR_ANALYSIS_CONTROL_FLOW_H

#include "mir/function.h"

typedef struct BlockList {
    Block **items;
    uint32_t count;
} BlockList;

/* Each block comes after those that it dominates. Blocks that the entry does not reach come first, and
 * `unreachable`, unless it is NULL, gets their number. */
BlockList blocks_in_post_order(Function *function, uint32_t *unreachable);
/* Indexed by block id; each list is in layout order. NULL without memory. */
BlockList *block_predecessors(Function *function);

#endif
