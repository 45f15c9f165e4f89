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
/* A *fact* says that a variable is live into a block. Initial room for this many spares small functions from
 * growing the array. */
enum { INITIAL_FACTS = 256 };

/* A variable that is a PHI or is live into some block. Its facts lie between the previous
 * GlobalVariable's `end_of_facts` and its own. */
typedef struct GlobalVariable {
    RegVariable *variable;
    uint32_t end_of_facts;
} GlobalVariable;

typedef struct LivenessWalk {
    Allocator *a;
    ARRAY(GlobalVariable) globals;
    /* Each fact is the index of a node that a variable is live into. The facts of the current variable are
     * also its worklist. */
    ARRAY(uint32_t) facts;
    const RegVariable **last_found; /* By node: the last variable that was found live into it. */
    uint64_t budget;
} LivenessWalk;

/* Appends a fact at `end` unless it is known, and returns the new end. The store is unconditional, to avoid a
 * branch, so there must be room at `end` in either case. */
static inline uint32_t *mark_live_in(const RegVariable **last_found, const RegVariable *variable,
                                     uint32_t index, uint32_t *end)
{
    *end = index;
    end += last_found[index] != variable;
    last_found[index] = variable;
    return end;
}

/* Marks the variable live into each block between its uses and its definition, or spills it everywhere if the
 * budget runs out. */
static void walk_to_definition(LivenessWalk *w, RegVariable *variable)
{
    Allocator *a = w->a;
    if (!ARRAY_RESERVE(&a->arena, w->facts, (size_t)w->facts.count + a->loops.count))
        return;
    const RegVariable **last_found = w->last_found;
    const CfgNode *nodes = a->loops.nodes;
    uint32_t *fact = w->facts.items + w->facts.count, *end = fact, last_index = 0;
    uint64_t budget = w->budget + BUDGET_PER_VARIABLE;
    last_found[variable->node->index] = variable; /* The walk stops at the definition. */
    for (const UseSite *site = variable->sites; site; site = site->next)
        end = mark_live_in(last_found, variable, site->node->index, end);
    for (; fact < end; fact++) {
        const CfgNode *node = &nodes[*fact];
        if (UNLIKELY(node->in_count > budget)) {
            if (can_store_at_def(variable))
                break;
            budget = node->in_count;
        }
        budget -= node->in_count;
        FOR_EACH_IN_EDGE (edge, node) {
            uint32_t from = edge->from->index;
            last_index = MAX(last_index, from);
            end = mark_live_in(last_found, variable, from, end);
        }
    }
    w->budget = budget;
    if (fact < end) {
        variable->is_always_spilled = variable->needs_slot = a->has_spills = true;
        variable->last = a->position_count;
    } else {
        variable->last = MAX(variable->last, a->blocks[last_index].end);
        w->facts.count = (uint32_t)(end - w->facts.items);
    }
}

/* Gives each block room for its live set. Returns, by node, the first place after the PHIs; or NULL without
 * memory. The counts and places have arrays of their own, which fit the cache better than the BlockInfos. */
static LiveVariable **allocate_live_sets(Allocator *a, const LivenessWalk *w)
{
    uint32_t *counts = ARENA_ARRAY(&a->arena, uint32_t, a->loops.count);
    LiveVariable **places =
        (LiveVariable **)arena_allocate(&a->arena, a->loops.count * sizeof(LiveVariable *));
    if (!counts || !places)
        return NULL;
    for (const uint32_t *fact = w->facts.items, *end = fact + w->facts.count; fact < end; fact++)
        counts[*fact]++;
    for (uint32_t i = 0; i < a->loops.count; i++) {
        BlockInfo *info = &a->blocks[i];
        info->live_count = info->phi_count + counts[i];
        info->live = arena_allocate(&a->arena, info->live_count * sizeof(LiveVariable));
        if (!info->live)
            return NULL;
        places[i] = info->live + info->phi_count;
    }
    return places;
}

/* Sorts the facts into live sets, each of which is filled from its entry of `places` on. Distances and
 * `crosses_call` reflect only each block's own instructions so far. */
static void fill_live_sets(const Allocator *a, const LivenessWalk *w, LiveVariable **places)
{
    const uint32_t *fact = w->facts.items;
    for (uint32_t i = 0; i < w->globals.count; i++) {
        RegVariable *variable = w->globals.items[i].variable;
        if (variable->is_phi) {
            BlockInfo *info = block_info(a, variable->node);
            info->live[variable->phi_index] =
                (LiveVariable){variable, MIN(variable->first_local_use - info->start, MAX_DISTANCE),
                               variable->last > info->first_call};
        }
        for (const uint32_t *end = w->facts.items + w->globals.items[i].end_of_facts; fact < end; fact++)
            *places[*fact]++ = (LiveVariable){variable, MAX_DISTANCE, false};
        for (const UseSite *site = variable->sites; site && !variable->is_always_spilled; site = site->next) {
            const BlockInfo *info = block_info(a, site->node);
            if (site->first == info->end) /* A use at the very end is a PHI's. */
                continue;
            LiveVariable *live = places[site->node->index] - 1;
            live->distance = site->first - info->start;
            live->crosses_call = site->last > info->first_call;
        }
    }
}

static inline void propagate_distance(const BlockInfo *info, const RegVariable *variable,
                                      const LiveVariable *later, uint32_t length)
{
    LiveVariable *live = find_live(info, variable);
    if (live) {
        live->distance = MIN(live->distance, length + later->distance);
        live->crosses_call |= has_call(info) | later->crosses_call;
    }
}

/* The dataflow step: updates the distances and `crosses_call` in a block's live set from those of its
 * successors. */
static void propagate_distances(const Allocator *a, const CfgNode *node)
{
    /* This is a copy, so that the compiler can keep its fields in registers. */
    const BlockInfo info = *block_info(a, node);
    if (!info.live_count)
        return;
    index_live_set(&info);
    FOR_EACH_OUT_EDGE (edge, node) {
        const BlockInfo *next = block_info(a, edge->to);
        const LiveVariable *later = next->live, *end = later + next->live_count;
        uint32_t length = info.end - info.start + edge_length(edge);
        for (uint32_t i = 0; i < next->phi_count; i++)
            propagate_distance(&info, edge_info(a, edge)->phi_inputs[i], later++, length);
        for (; later < end; later++)
            propagate_distance(&info, later->variable, later, length);
    }
}

bool find_liveness(Allocator *a)
{
    const Context *context = a->function->context;
    LivenessWalk w = {a, .last_found = ARENA_ARRAY(&a->arena, const RegVariable *, a->loops.count),
                      .budget = BUDGET_BASE + (uint64_t)BUDGET_PER_POSITION * a->position_count};
    if (!w.last_found || !ARRAY_RESERVE(&a->arena, w.facts, INITIAL_FACTS))
        return false;
    for (RegVariable *variable = a->variables; variable; variable = variable->next) {
        if (variable->sites)
            walk_to_definition(&w, variable);
        if (variable->sites || variable->is_phi)
            ARRAY_PUSH(&a->arena, w.globals, (GlobalVariable){variable, w.facts.count});
    }
    LiveVariable **places = context->failed ? NULL : allocate_live_sets(a, &w);
    if (!places)
        return false;
    fill_live_sets(a, &w, places);
    /* The first round runs without optimization too. Code that does not foresee the calls of later blocks
     * spills around them, and can take BPF's verifier many times as long. */
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        propagate_distances(a, node);
    /* One more round carries the distances over the back edges. Distances only guide heuristics, so no fixed
     * point is needed. */
    if (a->is_optimizing && a->loops.has_loops)
        FOR_EACH_NODE_BACKWARDS (node, &a->loops)
            if (node->loop)
                propagate_distances(a, node);
    return true;
}
