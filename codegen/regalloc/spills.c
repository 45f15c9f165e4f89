/* Places the stores, and gives out the slots.
 *
 * A variable never changes, so one store where it is defined would do. So would a store wherever it leaves a
 * unit while dirty. Each variable takes whichever runs less often.
 *
 * Within one block the store comes as early as it can. BPF's verifier takes a load from the stack at a
 * variable offset to read every slot, and the stale contents of those not yet written keep a loop's states
 * apart. Across blocks it comes late, so that the slot gets what the verifier learnt from the branches. */
#include "codegen/regalloc/allocator.h"

uint32_t add_spill_slot(Function *function)
{
    uint32_t bytes = function->target->codegen->word_bytes, object = frame_add_object(function, bytes, bytes);
    if (object < function->stack.count)
        function->stack.items[object].is_spill_slot = true;
    return object;
}

/* The constant term makes one store better than two that are as frequent together. */
static void count_store(Variable *variable, float frequency)
{
    float size = variable->node->frequency / 50;
    variable->store_cost += frequency + size;
    slot_owner(variable)->needs_slot = true;
}

static bool is_still_needed(const Allocator *a, const Eviction *eviction)
{
    return !(unit_bit(eviction->origin) & ~region_of(a, eviction->node)->entry.dirty);
}

/* The dirty units whose variables the destination expects in their slots. Its live ones are marked. */
static RegSet find_edge_stores(const Allocator *a, const Arc *arc)
{
    const Region *next = region_of(a, arc->to);
    const State *exit = &region_of(a, arc->from)->exit, *entry = &next->entry;
    RegSet stores = 0;
    FOR_EACH_UNIT (unit, exit->dirty) {
        const Variable *variable = exit->holders[unit];
        bool stays = (entry->dirty & unit_bit(unit)) && entry->holders[unit] == variable;
        if (variable->mark == a->last_mark && !stays &&
            !(entry->dirty & unit_bit(find_unit(entry, variable))))
            stores |= unit_bit(unit);
    }
    for (uint32_t i = 0; i < next->phi_count; i++) {
        Variable *phi = next->live[i].variable, *argument = arguments_of(a, arc)[i];
        if (!is_born_in_slot(phi))
            continue;
        slot_owner(phi)->needs_slot = true;
        if (slot_owner(argument) == slot_owner(phi))
            stores |= unit_bit(find_unit(exit, argument)) & exit->dirty;
    }
    return stores;
}

static void count_stores(Allocator *a)
{
    for (const Eviction *at = a->evictions.items; at < a->evictions.items + a->evictions.count; at++) {
        if (!is_still_needed(a, at))
            continue;
        count_store(at->variable, at->node->frequency);
        at->variable->is_stored_at_def |= at->node == at->variable->node;
    }
    a->last_mark = MAX(a->last_mark, a->position_count); /* Above the counts that look_ahead left. */
    FOR_EACH_NODE (node, &a->flow) {
        const Region *region = region_of(a, node);
        a->last_mark++;
        for (uint32_t i = region->phi_count; i < region->live_count; i++)
            region->live[i].variable->mark = a->last_mark;
        FOR_EACH_ARC_IN (arc, node) {
            RegSet stores = a->edge_stores[arc - a->flow.arcs] = find_edge_stores(a, arc);
            FOR_EACH_UNIT (unit, stores)
                count_store(region_of(a, arc->from)->exit.holders[unit], arc->frequency);
        }
    }
}

/* A linear scan: variables come in the order of their first positions, and a slot is free after the last. */
static bool assign_slots(Allocator *a, Variable *first)
{
    Variable **dying = ARENA_ARRAY(&a->arena, Variable *, a->position_count + 1), *dead = NULL;
    uint32_t position = 0;
    for (Variable *variable = first; variable && dying; variable = variable->next) {
        if (!variable->needs_slot)
            continue;
        for (; may_share_slots(a) && position < variable->first; position++) {
            for (Variable *at = dying[position], *next; at; at = next) {
                next = at->guide;
                at->guide = dead;
                dead = at;
            }
        }
        variable->slot = dead ? dead->slot : add_spill_slot(a->function);
        dead = dead ? dead->guide : NULL;
        variable->guide = dying[variable->last];
        dying[variable->last] = variable;
    }
    return !a->function->context->failed;
}

static void store_after(Allocator *a, Variable *variable, const Node *node, Instruction *after, RegUnit unit)
{
    a->block = node->block;
    a->before = after ? after->next : node->block->first;
    emit_store(a, slot_owner(variable)->slot, unit);
}

bool place_spills(Allocator *a)
{
    count_stores(a);
    Variable *first = a->variables;
    while (first && !first->needs_slot)
        first = first->next;
    if (!first)
        return true;
    if (!assign_slots(a, first))
        return false;
    for (const Reload *at = a->reloads.items; at < a->reloads.items + a->reloads.count; at++)
        name_slot(a, at->instruction, slot_owner(at->variable)->slot);
    for (Variable *variable = first; variable; variable = variable->next) {
        float at_def = variable->node->frequency * 1.03F;
        variable->is_stored_at_def =
            (variable->is_stored_at_def || variable->is_homebound || variable->store_cost > at_def) &&
            !(variable->def && variable->def->opcode == INLINEASM_BR);
        if (variable->is_stored_at_def && variable->def_unit != NO_UNIT)
            store_after(a, variable, variable->node, variable->def, variable->def_unit);
    }
    for (const Eviction *at = a->evictions.items; at < a->evictions.items + a->evictions.count; at++)
        if (is_still_needed(a, at) && !at->variable->is_stored_at_def)
            store_after(a, at->variable, at->node, at->after, at->unit);
    return !a->function->context->failed;
}
