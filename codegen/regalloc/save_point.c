/* Prepares for shrink-wrapping. A function often starts with tests that return without any call. A parameter
 * that moved to a callee-saved register before those would make every path pay for the prologue. So the moves
 * wait for the *save point*: the first block after the tests, through which all ways to a call lead. */
#include "codegen/regalloc/allocator.h"

/* The only successor from which a call can be reached, or NULL. */
static const CfgNode *only_way_to_calls(const Allocator *a, const CfgNode *node)
{
    const CfgNode *found = NULL;
    FOR_EACH_OUT_EDGE (edge, node) {
        if (!block_info(a, edge->to)->reaches_call)
            continue;
        if (found)
            return NULL;
        found = edge->to;
    }
    return found;
}

void choose_save_point(Allocator *a)
{
    const CfgNode *node = a->save_point = a->loops.nodes;
    if (!a->unsaved || !a->is_optimizing)
        return;
    FOR_EACH_NODE_BACKWARDS (at, &a->loops) {
        BlockInfo *info = block_info(a, at);
        info->reaches_call = has_call(info) || (at->loop && loop_has_call(a, at->loop));
        FOR_EACH_OUT_EDGE (edge, at)
            info->reaches_call |= block_info(a, edge->to)->reaches_call;
    }
    while (!node->loop && !has_call(block_info(a, node))) {
        const CfgNode *next = only_way_to_calls(a, node);
        bool is_join = next && next->in->next_in && !is_back_edge(next->in->next_in);
        if (!next || next <= node || is_join)
            break;
        if (node->out_count > 1)
            a->save_point = next;
        node = next;
    }
    for (node = a->save_point; node->index; node = node->in->from)
        block_info(a, node->in->from)->precedes_save_point = true;
}
