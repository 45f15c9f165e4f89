/* Edge resolution, the allocator's last stage: each edge gets the parallel copy that turns the exit state of
 * its source into the entry state of its destination. The copy includes the edge's stores and reloads, and
 * the moves that replace the PHIs. A critical edge is split only if its moves cannot go before the branch. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"

static uint32_t slot_location(RegVariable *variable)
{
    return FIRST_SLOT + slot_owner(variable)->slot;
}

/* `unit` is the variable's register, or NO_UNIT. */
static uint32_t location_of(RegVariable *variable, RegUnit unit)
{
    return unit != NO_UNIT || variable->is_constant ? unit : slot_location(variable);
}

/* Adds the moves of the edge's parallel copy. Returns the registers that already hold what the destination
 * expects. */
static RegSet collect_moves(Allocator *a, const CfgEdge *edge)
{
    const BlockInfo *next = block_info(a, edge->to);
    const RegState *exit = &block_info(a, edge->from)->exit;
    const EdgeInfo *states = edge_info(a, edge);
    RegSet kept = next->entry.occupied & states->in_place & exit->occupied;
    FOR_EACH_UNIT (unit, next->entry.occupied & ~kept) {
        RegVariable *variable = incoming_variable(next, states, unit);
        if (is_undefined(a, variable) && !clears_undefined(a->function->target, variable->class_id))
            continue;
        RegUnit from = has_unit(states->moved, unit) ? find_unit(exit, variable) : NO_UNIT;
        add_move(a, unit, location_of(variable, from), variable);
    }
    FOR_EACH_UNIT (unit, states->stores & exit->dirty)
        if (!exit->holders[unit]->is_stored_at_def)
            add_move(a, slot_location(exit->holders[unit]), unit, exit->holders[unit]);
    for (uint32_t i = 0; next->has_spilled_phis && i < next->phi_count; i++) {
        RegVariable *phi = next->live[i].variable, *input = states->phi_inputs[i];
        if (!is_spilled_phi(phi) || slot_owner(input) == slot_owner(phi))
            continue;
        uint32_t from = location_of(input, find_unit(exit, input));
        if (from != slot_location(phi))
            add_move(a, slot_location(phi), from, input);
    }
    return kept;
}

/* A move does no harm on the block's other edge if it writes a free register, or stores a variable to its own
 * slot. */
static bool is_harmless(const BlockInfo *info, const PendingMove *move)
{
    if (move->to < FIRST_SLOT)
        return !((info->exit.occupied | info->branch_units) & unit_bit(move->to));
    return move->from < NO_UNIT && slot_owner(move->variable)->needs_slot &&
           move->to == slot_location(move->variable);
}

/* Whether to put the edge's moves before a two-way branch. They must be harmless on the other edge, and
 * running them needlessly there must cost no more than the jump that splitting this edge would add. */
static bool should_precede_branch(const Allocator *a, const CfgEdge *edge)
{
    const Instruction *branch = first_exit(edge->from->block);
    if (edge->from->out_count != 2 || edge->to->block->is_inline_asm_target || !branch ||
        branch->opcode == INLINEASM_BR)
        return false;
    for (uint32_t i = 0; i < a->moves.count; i++)
        if (!is_harmless(block_info(a, edge->from), &a->moves.items[i]))
            return false;
    float wasted = (edge->from->frequency - edge->frequency) * (float)a->moves.count;
    float saved = edge->frequency * (float)a->codegen->jump_cost;
    return wasted <= saved * ROUNDING_MARGIN;
}

/* Emits the edge's moves at the end of its source, at the start of its destination, or in a new block. */
static void resolve_edge(Allocator *a, const CfgEdge *edge)
{
    RegSet kept = collect_moves(a, edge);
    if (!a->moves.count)
        return;
    BlockInfo *info = block_info(a, edge->from);
    Block *from = edge->from->block, *to = edge->to->block;
    a->block = from;
    a->before = first_exit(from);
    if (block_info(a, edge->to)->has_unsplittable_edges) {
        /* The moves are all stores. Before the indirect jump, they serve its other edges too. */
        info->exit.dirty &= ~edge_info(a, edge)->stores;
    } else if (edge->to->in_count == 1) {
        a->block = to;
        a->before = to->first;
    } else if (should_precede_branch(a, edge)) {
        for (uint32_t i = 0; i < a->moves.count; i++) /* The other edge's moves must not overwrite these. */
            if (a->moves.items[i].to < FIRST_SLOT)
                info->branch_units |= unit_bit(a->moves.items[i].to);
    } else if (edge->from->out_count > 1 || (a->before && a->before->opcode != a->codegen->jump)) {
        a->block = split_edge(from, to);
        a->before = a->block->first;
    }
    emit_parallel_copy(a, kept);
}

void resolve_edges(Allocator *a)
{
    for (uint32_t i = 0; i < a->loops.edge_count && !a->function->context->failed; i++)
        resolve_edge(a, &a->loops.edges[i]);
}
