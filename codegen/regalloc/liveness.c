/* Finds the variables that are live into each block, and the distance from there to each one's next use,
 * which is Braun and Hack's global next-use analysis.
 *
 * Each variable is followed backwards from its uses to its definition, so the time is the total size of the
 * live sets. That size can be quadratic, so the walk has a linear budget. Once the budget is spent, a
 * variable with a long way to go is spilled everywhere, and then needs no live sets. */
#include "codegen/regalloc/allocator.h"

/* The budget counts the CFG edges that the walk follows. BUDGET_BASE suffices for ordinary functions. Each
 * variable adds BUDGET_PER_VARIABLE, so short live ranges are still computed after the rest is spent. */
enum { BUDGET_BASE = 1 << 17, BUDGET_PER_POSITION = 12, BUDGET_PER_VARIABLE = 16 };

/* The fact that a variable is live into a block. */
typedef struct LiveInFact {
    const CfgNode *node;
    const UseSite *site; /* NULL if the variable only passes through the block. */
    RegVariable *variable;
} LiveInFact;

typedef struct LivenessWalk {
    Allocator *a;
    ARRAY(LiveInFact) facts;        /* Also the worklist of the current variable. */
    const RegVariable **last_found; /* By node: the last variable that was found live into it. */
    uint64_t budget;
} LivenessWalk;

static void mark_live_in(LivenessWalk *w, RegVariable *variable, const CfgNode *node, const UseSite *site)
{
    if (node == variable->node || w->last_found[node->index] == variable)
        return;
    w->last_found[node->index] = variable;
    ARRAY_PUSH(&w->a->arena, w->facts, (LiveInFact){node, site, variable});
}

/* Marks the variable live into each block between its uses and its definition, or spills it everywhere if the
 * budget runs out. */
static void walk_to_definition(LivenessWalk *w, RegVariable *variable)
{
    uint32_t first = w->facts.count;
    w->budget += BUDGET_PER_VARIABLE;
    for (const UseSite *site = variable->sites; site; site = site->next)
        mark_live_in(w, variable, site->node, site);
    for (uint32_t i = first; i < w->facts.count; i++) {
        const CfgNode *node = w->facts.items[i].node;
        if (node->in_count > w->budget && can_store_at_def(variable)) {
            w->facts.count = first;
            variable->is_always_spilled = variable->needs_slot = true;
            variable->last = w->a->position_count;
            return;
        }
        w->budget -= MIN(node->in_count, w->budget);
        FOR_EACH_IN_EDGE (edge, node) {
            variable->last = MAX(variable->last, block_info(w->a, edge->from)->end);
            mark_live_in(w, variable, edge->from, NULL);
        }
    }
}

/* Sorts the facts into live sets. Distances and `crosses_call` reflect only each block's own instructions so
 * far. */
static bool make_live_sets(Allocator *a, const LivenessWalk *w)
{
    for (uint32_t i = 0; i < w->facts.count; i++)
        block_info(a, w->facts.items[i].node)->live_count++;
    FOR_EACH_NODE (node, &a->loops) {
        BlockInfo *info = block_info(a, node);
        info->live = arena_allocate(&a->arena, (info->phi_count + info->live_count) * sizeof(LiveVariable));
        info->live_count = info->phi_count;
        if (!info->live)
            return false;
    }
    for (RegVariable *phi = a->variables; phi; phi = phi->next) {
        if (!phi->is_phi)
            continue;
        BlockInfo *info = block_info(a, phi->node);
        uint32_t distance = phi->first_local_use ? phi->first_local_use - info->start : MAX_DISTANCE;
        info->live[phi->phi_index] =
            (LiveVariable){phi, distance, info->first_call && phi->last > info->first_call};
    }
    for (const LiveInFact *fact = w->facts.items; fact < w->facts.items + w->facts.count; fact++) {
        BlockInfo *info = block_info(a, fact->node);
        LiveVariable *live = &info->live[info->live_count++];
        *live = (LiveVariable){fact->variable, MAX_DISTANCE, false};
        if (fact->site && fact->site->first < info->end) { /* A use at the very end is a PHI's. */
            live->distance = fact->site->first - info->start;
            live->crosses_call = info->first_call && fact->site->last > info->first_call;
        }
    }
    return true;
}

/* The dataflow step: updates the distances and `crosses_call` in a block's live set from those of its
 * successors. */
static void propagate_distances(Allocator *a, const CfgNode *node)
{
    BlockInfo *info = block_info(a, node);
    for (uint32_t i = 0; i < info->live_count; i++)
        info->live[i].variable->list_number = i + 1;
    FOR_EACH_OUT_EDGE (edge, node) {
        const BlockInfo *next = block_info(a, edge->to);
        uint32_t length = info->end - info->start + edge_length(edge);
        for (uint32_t i = 0; i < next->live_count; i++) {
            const RegVariable *variable =
                i < next->phi_count ? phi_inputs(a, edge)[i] : next->live[i].variable;
            if (!variable->list_number)
                continue;
            LiveVariable *live = &info->live[variable->list_number - 1];
            live->distance = MIN(live->distance, length + next->live[i].distance);
            live->crosses_call |= info->first_call || next->live[i].crosses_call;
        }
    }
    for (uint32_t i = 0; i < info->live_count; i++)
        info->live[i].variable->list_number = 0;
}

bool find_liveness(Allocator *a)
{
    const Context *context = a->function->context;
    LivenessWalk w = {a, .last_found = ARENA_ARRAY(&a->arena, const RegVariable *, a->loops.count),
                      .budget = BUDGET_BASE + (uint64_t)BUDGET_PER_POSITION * a->position_count};
    for (RegVariable *variable = a->variables; variable && !context->failed; variable = variable->next)
        if (variable->sites)
            walk_to_definition(&w, variable);
    if (context->failed || !make_live_sets(a, &w))
        return false;
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        propagate_distances(a, node);
    /* One more round carries the distances over the back edges. Distances only guide heuristics, so no fixed
     * point is needed. */
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        if (node->loop)
            propagate_distances(a, node);
    return true;
}
