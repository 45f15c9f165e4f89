/* Makes each arc turn the state at the end of its source into the one at the start of its destination. This
 * is where PHIs become moves. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"

static uint32_t place_of(const State *state, Variable *variable)
{
    RegUnit unit = find_unit(state, variable);
    return unit != NO_UNIT || variable->is_constant ? unit : FIRST_SLOT + slot_owner(variable)->slot;
}

/* Returns the units that have what they should. */
static RegSet collect_moves(Allocator *a, const Arc *arc)
{
    const Region *next = region_of(a, arc->to);
    const State *exit = &region_of(a, arc->from)->exit;
    RegSet kept = 0;
    FOR_EACH_UNIT (unit, next->entry.occupied) {
        Variable *variable = arriving(a, arc, next->entry.holders[unit]);
        if ((exit->occupied & unit_bit(unit)) && exit->holders[unit] == variable)
            kept |= unit_bit(unit);
        else if (variable != a->undefined || a->codegen->clear)
            add_move(a, unit, place_of(exit, variable), variable);
    }
    FOR_EACH_UNIT (unit, a->edge_stores[arc - a->flow.arcs] & exit->dirty)
        if (!exit->holders[unit]->is_stored_at_def)
            add_move(a, FIRST_SLOT + slot_owner(exit->holders[unit])->slot, unit, exit->holders[unit]);
    for (uint32_t i = 0; i < next->phi_count; i++) {
        Variable *phi = next->live[i].variable, *argument = arguments_of(a, arc)[i];
        if (!is_born_in_slot(phi) || slot_owner(argument) == slot_owner(phi))
            continue;
        uint32_t from = place_of(exit, argument), to = FIRST_SLOT + slot_owner(phi)->slot;
        if (from != to)
            add_move(a, to, from, argument);
    }
    return kept;
}

/* Moves that write only free units, and stores to a variable's own slot, do no harm on the other arc. They go
 * before the branch if they cost less there than a block of their own with its jump. */
static bool can_precede_branch(const Allocator *a, const Arc *arc)
{
    const Region *region = region_of(a, arc->from);
    if (arc->from->out_count != 2 || arc->to->block->is_inline_asm_target ||
        first_exit(arc->from->block) == NULL || first_exit(arc->from->block)->opcode == INLINEASM_BR)
        return false;
    float wasted = (arc->from->frequency - arc->frequency) * (float)a->moves.count;
    float saved = arc->frequency * (float)a->codegen->jump_cost;
    for (const Move *move = a->moves.items; move < a->moves.items + a->moves.count; move++) {
        bool is_harmless = move->to < FIRST_SLOT
                               ? !((region->exit.occupied | region->branch_units) & unit_bit(move->to))
                               : move->from < NO_UNIT && slot_owner(move->variable)->needs_slot &&
                                     move->to == FIRST_SLOT + slot_owner(move->variable)->slot;
        if (!is_harmless)
            return false;
    }
    return wasted <= saved * 1.01F;
}

static void resolve_edge(Allocator *a, const Arc *arc)
{
    RegSet kept = collect_moves(a, arc);
    if (!a->moves.count)
        return;
    Region *region = region_of(a, arc->from);
    Block *from = arc->from->block, *to = arc->to->block;
    a->block = from;
    a->before = first_exit(from);
    if (region_of(a, arc->to)->is_rigid) { /* Only stores, which then serve the other arcs too. */
        region->exit.dirty &= ~a->edge_stores[arc - a->flow.arcs];
    } else if (arc->to->in_count == 1) {
        a->block = to;
        a->before = to->first;
    } else if (can_precede_branch(a, arc)) {
        for (uint32_t i = 0; i < a->moves.count; i++)
            region->branch_units |= a->moves.items[i].to < FIRST_SLOT ? unit_bit(a->moves.items[i].to) : 0;
    } else if (arc->from->out_count > 1 || (a->before && a->before->opcode != a->codegen->jump)) {
        a->block = split_edge(from, to);
        a->before = a->block->first;
    }
    emit_moves(a, kept);
}

void resolve_edges(Allocator *a)
{
    for (const Arc *arc = a->flow.arcs;
         arc < a->flow.arcs + a->flow.arc_count && !a->function->context->failed; arc++)
        resolve_edge(a, arc);
}
