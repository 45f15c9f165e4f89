/* Takes back the guesses of entry.c that did not pay.
 *
 * A variable that is in a unit when a block is entered costs a load on each arc that does not bring it along.
 * If the block does not read it, and those loads are more frequent than the reads that follow, it leaves the
 * block's states. The loads then fall on the arcs further down, where the same question is asked again. */
#include "codegen/regalloc/allocator.h"

/* A block with one predecessor and no PHI has taken over its units as they were. */
static bool inherits(const Allocator *a, const Node *node)
{
    return node->in_count == 1 && !region_of(a, node)->phi_count;
}

/* The unit of the exit state that the arc takes to `unit` of its destination, or NO_UNIT. */
static inline RegUnit unit_before(const Allocator *a, const Arc *arc, RegUnit unit)
{
    const State *exit = &region_of(a, arc->from)->exit;
    const Variable *variable = arriving(a, arc, region_of(a, arc->to)->entry.holders[unit]);
    return (exit->occupied & unit_bit(unit)) && exit->holders[unit] == variable ? unit
                                                                                : find_unit(exit, variable);
}

/* Only for the units that the block does not read. */
static void estimate_needs(const Allocator *a, const Node *node, bool knows_loops)
{
    Region *region = region_of(a, node);
    RegSet unread = region->entry.occupied & ~region->used;
    float needs[UNIT_COUNT] = {0};
    for (const Arc *arc = node->out; unread && arc < node->out + node->out_count; arc++) {
        const Region *next = region_of(a, arc->to);
        float chance = arc->frequency / node->frequency;
        bool is_inherited = inherits(a, arc->to);
        FOR_EACH_UNIT (unit, knows_loops || !is_back_arc(arc) ? next->entry.occupied : next->used) {
            RegUnit before = is_inherited ? unit : unit_before(a, arc, unit);
            if (before == NO_UNIT || !(unread & unit_bit(region->origins[before])))
                continue;
            float share = next->used & unit_bit(unit) ? chance : chance * next->needs[unit];
            needs[region->origins[before]] += share;
        }
    }
    memcpy(region->needs, needs, a->unit_limit * sizeof(float));
}

/* A PHI that leaves its unit costs stores in place of moves, so it does so only if nothing would read it. */
static bool is_idle(const Node *node, const Variable *variable, float need, float loads)
{
    if (variable->node == node)
        return need == 0 && loads > 0;
    return loads > need * node->frequency * 1.01F;
}

static void review_entry(const Allocator *a, const Node *node)
{
    Region *region = region_of(a, node);
    State *entry = &region->entry, *exit = &region->exit;
    RegSet occupied = entry->occupied, dirty = entry->dirty, doubtful = occupied;
    if (inherits(a, node)) {
        const State *before = &region_of(a, node->in->from)->exit;
        doubtful &= ~before->occupied;
        entry->dirty &= before->dirty;
    }
    FOR_EACH_UNIT (unit, doubtful) {
        Variable *variable = entry->holders[unit];
        float loads = 0;
        bool is_dirty = variable->node == node;
        FOR_EACH_ARC_IN (arc, node) {
            RegUnit before = unit_before(a, arc, unit);
            if (before != NO_UNIT)
                is_dirty |= !is_back_arc(arc) && (region_of(a, arc->from)->exit.dirty & unit_bit(before));
            else if (variable->node != node || !arriving(a, arc, variable)->is_constant)
                loads += arc->frequency;
        }
        float need = region->needs[unit];
        if (!(region->used & unit_bit(unit)) &&
            (is_idle(node, variable, need, loads) || (need == 0 && is_loop_header(node)))) {
            entry->occupied &= ~unit_bit(unit);
            if (variable->node == node)
                variable->def_unit = NO_UNIT;
        }
        if (!is_dirty)
            entry->dirty &= ~unit_bit(unit);
    }
    entry->dirty &= entry->occupied;
    FOR_EACH_UNIT (unit, entry->occupied == occupied && entry->dirty == dirty ? 0 : exit->occupied) {
        RegSet origin = unit_bit(region->origins[unit]);
        if (origin & ~entry->occupied)
            exit->occupied &= ~unit_bit(unit);
        if (origin & ~entry->dirty)
            exit->dirty &= ~unit_bit(unit);
    }
}

void sink_reloads(Allocator *a)
{
    if (!a->may_have_idle_units)
        return;
    for (int round = 0; round <= a->flow.has_loops; round++)
        FOR_EACH_NODE_BACKWARDS (node, &a->flow)
            if (!round || node->loop)
                estimate_needs(a, node, round);
    for (const Node *node = a->flow.nodes + 1; node < a->flow.end; node++)
        review_entry(a, node);
}
