/* Sinks reloads that entry_state.c placed speculatively and too early. This step runs once all blocks have
 * their registers, and changes only their entry and exit states; resolve_edges.c derives the reloads from
 * those.
 *
 * A variable in a block's entry state costs a reload on each in-edge that does not bring it in a register. If
 * the block does not read the variable, and those reloads are more frequent than the reads further on, the
 * variable is dropped from the block's states. Its reloads thereby sink to the out-edges, where each
 * successor applies the same test. */
#include "codegen/regalloc/allocator.h"

/* `unit` is among the edge's `moved` registers. Returns the register that has its variable at the end of the
 * edge's source, or NO_UNIT if the variable has been dropped there. */
static RegUnit moved_from(const Allocator *a, const CfgEdge *edge, RegUnit unit)
{
    return find_unit(&block_info(a, edge->from)->exit,
                     incoming_variable(block_info(a, edge->to), edge_info(a, edge), unit));
}

/* For each register that passes through the block unread, estimates the probability that a later block reads
 * the variable before evicting it. Only the registers of `read_later` have any chance. Blocks are visited
 * backwards, so the first pass finds no estimates at loop headers, and a back edge counts only the reads in
 * the header itself. */
static void estimate_read_chances(Allocator *a, const CfgNode *node)
{
    BlockInfo *info = block_info(a, node);
    RegSet passing = info->unchanged & ~info->used, read_later = 0;
    float *chances = passing ? ARENA_ARRAY(&a->arena, float, unit_limit(passing)) : NULL;
    if (!chances)
        return;
    FOR_EACH_OUT_EDGE (edge, node) {
        const BlockInfo *next = block_info(a, edge->to);
        const EdgeInfo *states = edge_info(a, edge);
        float probability = edge->frequency / node->frequency;
        RegSet staying = passing & states->in_place, read = next->used | next->read_later;
        FOR_EACH_UNIT (unit, staying & next->used)
            chances[unit] += probability;
        FOR_EACH_UNIT (unit, staying & next->read_later)
            chances[unit] += probability * next->read_chances[unit];
        read_later |= staying & read;
        FOR_EACH_UNIT (unit, states->moved & read) {
            RegUnit from = moved_from(a, edge, unit);
            if (!has_unit(passing, from))
                continue;
            chances[from] +=
                has_unit(next->used, unit) ? probability : probability * next->read_chances[unit];
            read_later |= bit_of(from);
        }
    }
    info->read_later = read_later;
    info->read_chances = chances;
}

/* Returns the total frequency of the in-edges on which a register of the entry state must be loaded. A PHI's
 * constant input does not count, as it must be computed on the edge in any case. */
static float reload_frequency(const Allocator *a, const CfgNode *node, RegUnit unit)
{
    const BlockInfo *info = block_info(a, node);
    float reloads = 0;
    FOR_EACH_IN_EDGE (edge, node) {
        const EdgeInfo *states = edge_info(a, edge);
        bool arrives = has_unit(states->moved, unit)
                           ? moved_from(a, edge, unit) != NO_UNIT
                           : has_unit(states->in_place & block_info(a, edge->from)->exit.occupied, unit);
        if (!arrives &&
            !(has_unit(info->phi_units, unit) && incoming_variable(info, states, unit)->is_constant))
            reloads += edge->frequency;
    }
    return reloads;
}

/* Whether to drop from the entry state a register that the block does not read. */
static bool is_unprofitable(const Allocator *a, const CfgNode *node, RegUnit unit)
{
    const BlockInfo *info = block_info(a, node);
    float chance = has_unit(info->read_later, unit) ? info->read_chances[unit] : 0;
    if (chance == 0 && is_loop_header(node))
        return true;
    /* A spilled PHI costs stores in place of moves, so a PHI is dropped only if nothing would read its
     * register. */
    if (chance != 0 && has_unit(info->phi_units, unit))
        return false;
    return reload_frequency(a, node, unit) > chance * node->frequency * ROUNDING_MARGIN;
}

/* Decides anew which registers stay in a block's entry state, and which are dirty there. The states of the
 * block's forward predecessors are revised already. */
static void revise_block(const Allocator *a, const CfgNode *node)
{
    BlockInfo *info = block_info(a, node);
    RegSet reloaded = 0, dirty = info->phi_units;
    FOR_EACH_IN_EDGE (edge, node) {
        const EdgeInfo *states = edge_info(a, edge);
        const RegState *exit = &block_info(a, edge->from)->exit;
        reloaded |= ~(states->in_place & exit->occupied);
        if (is_back_edge(edge))
            continue;
        dirty |= states->in_place & exit->dirty;
        FOR_EACH_UNIT (unit, states->moved & ~dirty)
            if (has_unit(exit->dirty, moved_from(a, edge, unit)))
                dirty |= bit_of(unit);
    }
    RegSet unread = info->entry.occupied & ~info->used, dropped = 0;
    FOR_EACH_UNIT (unit, is_loop_header(node) ? unread : unread & reloaded)
        if (is_unprofitable(a, node, unit))
            dropped |= bit_of(unit);
    FOR_EACH_UNIT (unit, dropped & info->phi_units)
        info->entry.holders[unit]->def_unit = NO_UNIT;
    info->entry.occupied &= ~dropped;
    info->entry.dirty &= dirty & ~dropped;
    /* A variable that keeps its register all through is dropped, or becomes clean, at the exit too. */
    info->exit.occupied &= ~(info->unchanged & dropped);
    info->exit.dirty &= ~info->unchanged | info->entry.dirty;
}

void sink_reloads(Allocator *a)
{
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        estimate_read_chances(a, node);
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        if (node->loop)
            estimate_read_chances(a, node);
    for (const CfgNode *node = a->loops.nodes + 1; node < a->loops.end; node++)
        revise_block(a, node);
}
