/* Shrink-wrapping (Chow, "Minimizing Register Usage Penalty at Procedure Calls", 1988), a part of the pass
 * prologepilog: the prologue moves off the paths that need no frame, such as an early return.
 *
 * The save point is the nearest block that dominates all blocks that need the frame, and lies on no cycle.
 * Unlike in LLVM there is no single restore point: each way out of the blocks that the save point dominates
 * gets an epilogue. */
#include "codegen/branches.h"
#include "codegen/frame.h"
#include "mir/analysis/loops.h"

typedef struct SavePointSearch {
    const DominatorNode *tree;
    LoopInfo loops;
    bool *is_on_cycle; /* By node index. */
} SavePointSearch;

/* A node can lie on a cycle only if some back edge spans it. That holds for irreducible loops too. */
static void find_cycles(SavePointSearch *s)
{
    const CfgNode *cycle_end = NULL;
    FOR_EACH_NODE (node, &s->loops) {
        FOR_EACH_IN_EDGE (edge, node)
            if (is_back_edge(edge) && (!cycle_end || edge->from > cycle_end))
                cycle_end = edge->from;
        s->is_on_cycle[node->index] = cycle_end && node <= cycle_end;
    }
}

/* Moves the save point up the dominator tree until it covers `node`. The entry is on no cycle. */
static const CfgNode *cover(const SavePointSearch *s, const CfgNode *save, const CfgNode *node)
{
    save = save ? save : node;
    while (save->index &&
           (s->is_on_cycle[save->index] || !block_dominates(s->tree, save->block, node->block)))
        save = s->loops.of_block[s->tree[save->block->id].parent];
    return save;
}

static bool may_access_memory(const Block *block)
{
    for (const Instruction *at = block->first; at; at = at->next)
        if (instruction_is(at, LOADS | STORES) || at->opcode == INLINEASM || at->opcode == INLINEASM_BR)
            return true;
    return false;
}

/* Whether each edge out of the blocks that `save` dominates can take an epilogue. Only the edge of a direct
 * branch can. */
static bool can_leave(const SavePointSearch *s, const CfgNode *save)
{
    for (const CfgNode *node = save; node < s->loops.end; node++)
        FOR_EACH_OUT_EDGE (edge, node)
            if (block_dominates(s->tree, save->block, node->block) &&
                !block_dominates(s->tree, save->block, edge->to->block) &&
                (ends_in_indirect_jump(node->block) || edge->to->block->is_inline_asm_target))
                return false;
    return true;
}

static Block *search(SavePointSearch *s, const bool *needs_frame, bool has_escaping_objects)
{
    const CfgNode *save = NULL;
    find_cycles(s);
    FOR_EACH_NODE (node, &s->loops)
        if (needs_frame[node->block->id])
            save = cover(s, save, node);
    /* A later access might go through a pointer into the frame, which must then still be there. */
    for (const CfgNode *node = save; has_escaping_objects && node && node < s->loops.end && save->index;
         node++)
        if (may_access_memory(node->block))
            save = cover(s, save, node);
    return save && can_leave(s, save) ? save->block : s->loops.nodes->block;
}

Block *find_save_point(Function *function, const DominatorNode *tree, const bool *needs_frame,
                       bool has_escaping_objects)
{
    Arena arena = arena_make(function->context);
    SavePointSearch s = {tree, .is_on_cycle = ARENA_ARRAY(&arena, bool, function->block_count)};
    bool is_ready = s.is_on_cycle && analyze_loops(&s.loops, function);
    Block *save = is_ready ? search(&s, needs_frame, has_escaping_objects) : function->first;
    arena_clear(&arena);
    return save;
}
