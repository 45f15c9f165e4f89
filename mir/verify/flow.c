/* Checks the analyses that a function keeps against fresh ones. They differ only if a pass has changed the
 * edges of a block directly, and not through the functions of mir/function.h. */
#include "mir/analysis/loops.h"
#include "mir/text/error.h"
#include "mir/verify/verifier.h"

static bool is_search_current(Function *function, const FlowAnalyses *kept)
{
    BlockList order = blocks_in_post_order(function, NULL);
    const DominatorNode *tree = dominator_tree(function);
    const DominatorNode *kept_tree =
        kept->dominators ? kept->dominators : graph_dominators(&kept->search, &function->arena);
    if (!tree || !kept_tree || order.count != kept->post_order.count)
        return false;
    for (uint32_t i = 0; i < order.count; i++) {
        uint32_t id = order.items[i]->id;
        if (order.items[i] != kept->post_order.items[i] || tree[id].parent != kept_tree[id].parent)
            return false;
    }
    return true;
}

/* Compares only the edges, in order and with their frequencies, since they determine the loops. */
static bool are_loops_current(Function *function, const LoopInfo *kept)
{
    LoopInfo loops;
    if (!analyze_loops(&loops, function) || loops.edge_count != kept->edge_count)
        return false;
    for (uint32_t i = 0; i < loops.edge_count; i++) {
        const CfgEdge *fresh = &loops.edges[i], *old = &kept->edges[i];
        if (fresh->from->block != old->from->block || fresh->to->block != old->to->block ||
            fresh->frequency != old->frequency)
            return false;
    }
    return true;
}

bool verify_flow_analyses(const Verifier *verifier)
{
    Function *function = verifier->function;
    const FlowAnalyses *kept = function->flow;
    LoopInfo kept_loops = {0}; /* What a pass would get. */
    if (kept && kept->loops && !analyze_loops(&kept_loops, function))
        return false;
    function->flow = NULL; /* So the queries below compute afresh. */
    if (!kept || ((!kept->post_order.items || is_search_current(function, kept)) &&
                  (!kept->loops || are_loops_current(function, &kept_loops))))
        return true;
    return fail_at(function, (Origin){0},
                   "the control-flow graph has changed, but its analyses were kept%s%s",
                   verifier->when ? "; " : "", verifier->when ? verifier->when : "");
}
