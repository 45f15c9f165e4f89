/* Which variables are live into each block, and how far it is to their next use.
 *
 * Each variable is followed backwards from its uses to its definition, so the time is the total size of the
 * live sets. That can be quadratic, and so it has a budget: past it, a variable with a long way to go becomes
 * homebound, and needs no live sets. */
#include "codegen/regalloc/allocator.h"

enum { BUDGET_BASE = 1 << 17, BUDGET_PER_POSITION = 12, BUDGET_PER_VARIABLE = 16 };

typedef struct Visit {
    const Node *node;
    const Site *site; /* NULL if the variable only passes through. */
    Variable *variable;
} Visit;

typedef struct Walker {
    Allocator *a;
    ARRAY(Visit) visits;
    const Variable **visitors; /* By node: the last variable that was found live into it. */
    uint64_t budget;
} Walker;

static void visit(Walker *w, Variable *variable, const Node *node, const Site *site)
{
    if (node == variable->node || w->visitors[node->index] == variable)
        return;
    w->visitors[node->index] = variable;
    ARRAY_PUSH(&w->a->arena, w->visits, (Visit){node, site, variable});
}

static void follow(Walker *w, Variable *variable)
{
    uint32_t first = w->visits.count;
    bool may_give_up = !variable->def || variable->def->opcode != INLINEASM_BR; /* Nothing can follow that. */
    w->budget += BUDGET_PER_VARIABLE;
    for (const Site *site = variable->sites; site; site = site->next)
        visit(w, variable, site->node, site);
    for (uint32_t i = first; i < w->visits.count; i++) {
        const Node *node = w->visits.items[i].node;
        if (node->in_count > w->budget && may_give_up) {
            w->visits.count = first;
            variable->is_homebound = variable->needs_slot = true;
            variable->last = w->a->position_count;
            return;
        }
        w->budget -= MIN(node->in_count, w->budget);
        FOR_EACH_ARC_IN (arc, node) {
            variable->last = MAX(variable->last, region_of(w->a, arc->from)->end);
            visit(w, variable, arc->from, NULL);
        }
    }
}

static bool make_live_sets(Allocator *a, const Walker *w)
{
    for (uint32_t i = 0; i < w->visits.count; i++)
        region_of(a, w->visits.items[i].node)->live_count++;
    FOR_EACH_NODE (node, &a->flow) {
        Region *region = region_of(a, node);
        region->live =
            arena_allocate(&a->arena, (region->phi_count + region->live_count) * sizeof(LiveEntry));
        region->live_count = region->phi_count;
        if (!region->live)
            return false;
    }
    for (Variable *phi = a->variables; phi; phi = phi->next) {
        if (!phi->is_phi)
            continue;
        Region *region = region_of(a, phi->node);
        bool is_used_here = phi->first_local_use;
        region->live[phi->phi_index] =
            (LiveEntry){phi, is_used_here ? phi->first_local_use - region->start : FARTHEST,
                        region->first_call && phi->last > region->first_call};
    }
    for (const Visit *at = w->visits.items; at < w->visits.items + w->visits.count; at++) {
        Region *region = region_of(a, at->node);
        LiveEntry *entry = &region->live[region->live_count++];
        *entry = (LiveEntry){at->variable, FARTHEST, false};
        if (at->site && at->site->first < region->end) {
            entry->distance = at->site->first - region->start;
            entry->meets_call = region->first_call && at->site->last > region->first_call;
        }
    }
    return true;
}

/* Takes what the successors know into the live set of a node. */
static void pull_distances(Allocator *a, const Node *node)
{
    Region *region = region_of(a, node);
    for (uint32_t i = 0; i < region->live_count; i++)
        region->live[i].variable->next_use = i + 1;
    FOR_EACH_ARC_OUT (arc, node) {
        const Region *next = region_of(a, arc->to);
        uint32_t length = region->end - region->start + arc_length(arc);
        for (uint32_t i = 0; i < next->live_count; i++) {
            const Variable *variable = i < next->phi_count ? arguments_of(a, arc)[i] : next->live[i].variable;
            if (!variable->next_use)
                continue;
            LiveEntry *entry = &region->live[variable->next_use - 1];
            entry->distance = MIN(entry->distance, length + next->live[i].distance);
            entry->meets_call |= region->first_call || next->live[i].meets_call;
        }
    }
    for (uint32_t i = 0; i < region->live_count; i++)
        region->live[i].variable->next_use = DEAD;
}

bool find_liveness(Allocator *a)
{
    Walker w = {a, .visitors = ARENA_ARRAY(&a->arena, const Variable *, a->flow.count),
                .budget = BUDGET_BASE + (uint64_t)BUDGET_PER_POSITION * a->position_count};
    for (Variable *variable = a->variables; variable && !a->function->context->failed;
         variable = variable->next)
        if (variable->sites)
            follow(&w, variable);
    if (a->function->context->failed || !make_live_sets(a, &w))
        return false;
    /* The second round carries the distances over the back arcs. */
    for (int round = 0; round <= a->flow.has_loops; round++)
        FOR_EACH_NODE_BACKWARDS (node, &a->flow)
            if (!round || node->loop)
                pull_distances(a, node);
    return true;
}

/* ---- Webs ---- */

static Variable *find_root(Variable *variable)
{
    for (; variable->web && variable->web != variable; variable = variable->web)
        variable->web = variable->web->web;
    return variable;
}

static void join(Variable *phi, Variable *argument)
{
    Variable *root = find_root(phi), *other = find_root(argument);
    if (other->first < root->first) {
        Variable *earlier = other;
        other = root;
        root = earlier;
    }
    root->web = other->web = root;
    root->last = MAX(root->last, other->last);
    if (root->home == NO_UNIT)
        root->home = other->home;
}

/* An argument that lives on beside its PHI, or that an earlier PHI takes too, stays out. Other overlaps are
 * found by look_ahead. */
static void join_phis(Allocator *a, const Node *node)
{
    const Region *region = region_of(a, node);
    uint32_t taken = ++a->last_mark;
    for (uint32_t i = 0; i < region->live_count; i++)
        region->live[i].variable->mark = taken;
    for (uint32_t i = 0; i < region->phi_count; i++) {
        Variable *phi = region->live[i].variable;
        for (const Arc *arc = phi->is_used ? node->in : NULL; arc; arc = arc->next_in) {
            Variable *argument = arguments_of(a, arc)[i];
            if (argument->is_constant || argument->is_homebound || phi->is_homebound ||
                argument->mark == taken)
                continue;
            argument->mark = taken;
            join(phi, argument);
        }
    }
}

void form_webs(Allocator *a)
{
    FOR_EACH_NODE (node, &a->flow)
        if (region_of(a, node)->phi_count)
            join_phis(a, node);
    for (Variable *variable = a->variables; variable; variable = variable->next)
        if (variable->web)
            variable->web = find_root(variable);
}
