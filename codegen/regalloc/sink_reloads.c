/* Sinks reloads that entry_state.c placed speculatively and too early. This step runs once all blocks have
 * their registers, and changes only their entry and exit states; resolve_edges.c derives the reloads from
 * those.
 *
 * A variable in a block's entry state costs a reload on each in-edge that does not bring it in a register. If
 * the block does not read the variable, and those reloads are more frequent than the reads further on, the
 * variable is dropped from the block's states. Its reloads thereby sink to the out-edges, where each
 * successor applies the same test. */
#include "codegen/regalloc/allocator.h"

/* Takes the variable that `unit` holds on entry to the edge's destination (for a PHI, its input on this
 * edge), and returns its register at the exit of the edge's source, or NO_UNIT. */
static inline RegUnit unit_before(const Allocator *a, const CfgEdge *edge, RegUnit unit)
{
    const RegState *exit = &block_info(a, edge->from)->exit;
    const RegVariable *variable = incoming_variable(a, edge, block_info(a, edge->to)->entry.holders[unit]);
    return state_has(exit, unit, variable) ? unit : find_unit(exit, variable);
}

/* For each register of the entry state that the block itself does not read, estimates the probability that a
 * later block reads the variable before evicting it. Blocks are visited backwards, so in the first pass loop
 * headers have no estimates yet: `headers_are_known` is false, and a back edge counts only the reads in the
 * header itself. */
static void estimate_read_chances(const Allocator *a, const CfgNode *node, bool headers_are_known)
{
    BlockInfo *info = block_info(a, node);
    RegSet unread = info->entry.occupied & ~info->used;
    float chances[UNIT_COUNT];
    memset(chances, 0, a->unit_limit * sizeof(float));
    for (const CfgEdge *edge = node->out; unread && edge < node->out + node->out_count; edge++) {
        const BlockInfo *next = block_info(a, edge->to);
        float probability = edge->frequency / node->frequency;
        bool is_inherited = inherits_state(a, edge->to);
        RegSet known = headers_are_known || !is_back_edge(edge) ? next->entry.occupied : next->used;
        FOR_EACH_UNIT (unit, known) {
            RegUnit exit_unit = is_inherited ? unit : unit_before(a, edge, unit);
            if (exit_unit == NO_UNIT || !(unread & unit_bit(info->entry_units[exit_unit])))
                continue;
            float chance = next->used & unit_bit(unit) ? probability : probability * next->read_chances[unit];
            chances[info->entry_units[exit_unit]] += chance;
        }
    }
    memcpy(info->read_chances, chances, a->unit_limit * sizeof(float));
}

/* Whether to drop from the entry state a register that the block does not read. `reloads` is the total
 * frequency of the in-edge reloads that keeping the register would cost. */
static bool is_unprofitable(const Allocator *a, const CfgNode *node, RegUnit unit, float reloads)
{
    const BlockInfo *info = block_info(a, node);
    float chance = info->read_chances[unit];
    if (chance == 0 && is_loop_header(node))
        return true;
    /* A spilled PHI costs stores in place of moves, so a PHI is dropped only if nothing would read its
     * register. */
    if (info->entry.holders[unit]->node == node)
        return chance == 0 && reloads > 0;
    return reloads > chance * node->frequency * ROUNDING_MARGIN;
}

/* Decides anew whether a register stays in the entry state, and whether it is dirty there. */
static void revise_register(const Allocator *a, const CfgNode *node, RegUnit unit)
{
    BlockInfo *info = block_info(a, node);
    RegVariable *variable = info->entry.holders[unit];
    bool is_own_phi = variable->node == node, is_dirty = is_own_phi;
    float reloads = 0;
    FOR_EACH_IN_EDGE (edge, node) {
        RegUnit before = unit_before(a, edge, unit);
        if (before != NO_UNIT)
            is_dirty |= !is_back_edge(edge) && (block_info(a, edge->from)->exit.dirty & unit_bit(before));
        else if (!is_own_phi || !incoming_variable(a, edge, variable)->is_constant)
            reloads += edge->frequency; /* A PHI's constant input must be computed on the edge in any case. */
    }
    if (!(info->used & unit_bit(unit)) && is_unprofitable(a, node, unit, reloads)) {
        info->entry.occupied &= ~unit_bit(unit);
        is_dirty = false;
        if (is_own_phi)
            variable->def_unit = NO_UNIT;
    }
    if (!is_dirty)
        info->entry.dirty &= ~unit_bit(unit);
}

/* Revises a block's entry state after those of its forward predecessors. */
static void revise_block(const Allocator *a, const CfgNode *node)
{
    BlockInfo *info = block_info(a, node);
    const RegState old_entry = info->entry;
    RegSet doubtful = info->entry.occupied;
    if (inherits_state(a, node)) { /* Only what the predecessor has just dropped needs a reload. */
        const RegState *before = &block_info(a, node->in->from)->exit;
        doubtful &= ~before->occupied;
        info->entry.dirty &= before->dirty;
    }
    FOR_EACH_UNIT (unit, doubtful)
        revise_register(a, node, unit);
    if (info->entry.occupied == old_entry.occupied && info->entry.dirty == old_entry.dirty)
        return;
    /* Propagates the changes to the exit state: a variable that stayed in registers throughout the block is
     * dropped, or becomes clean, at the exit too. */
    FOR_EACH_UNIT (unit, info->exit.occupied) {
        RegSet at_entry = unit_bit(info->entry_units[unit]);
        if (at_entry & ~info->entry.occupied)
            info->exit.occupied &= ~unit_bit(unit);
        if (at_entry & ~info->entry.dirty)
            info->exit.dirty &= ~unit_bit(unit);
    }
}

void sink_reloads(Allocator *a)
{
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        estimate_read_chances(a, node, false);
    FOR_EACH_NODE_BACKWARDS (node, &a->loops)
        if (node->loop)
            estimate_read_chances(a, node, true);
    for (const CfgNode *node = a->loops.nodes + 1; node < a->loops.end; node++)
        revise_block(a, node);
}
