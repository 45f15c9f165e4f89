/* The pass loop-rotate, which turns `while (c) body` into `if (c) do body while (c)`. The preheader gets a
 * copy of the header, and the header itself becomes the latch. Each iteration then takes one branch and not
 * two, and the body is sure to run once the loop is entered, so its loads can be hoisted. */
#include "ir/optimizer/optimize.h"

enum { MOST_HEADER_INSTRUCTIONS = 16 };

/* A loop with a latch that only jumps has its test at the top, or in the middle. */
static bool should_rotate(const IrLoop *loop)
{
    const IrBlock *header = loop->header;
    bool has_jumping_latch = false;
    for (uint32_t i = 0; i < header->predecessors.count; i++) {
        const IrBlock *from = header->predecessors.items[i];
        has_jumping_latch |= from != loop->preheader && !is_exiting(loop, from);
    }
    return has_jumping_latch && header->successors.count == 2 && is_exiting(loop, header) &&
           is_duplicable(header, MOST_HEADER_INSTRUCTIONS);
}

static bool rotate_loops(IrOptimizer *o)
{
    IrLoops loops = find_loops(o);
    ARRAY(IrEdge) entries = {0};
    for (uint32_t i = 0; i < loops.count; i++)
        if (should_rotate(&loops.items[i]))
            ARRAY_PUSH(o->arena, entries, (IrEdge){loops.items[i].preheader, loops.items[i].header});
    if (entries.count)
        duplicate_blocks(o, entries.items, entries.count);
    return loops.count;
}

bool ir_rotate_loops(Function *function)
{
    return run_step(function, rotate_loops, 1);
}
