/* Places the stores of spilled variables, and assigns their stack slots. This step runs once the register
 * states at each block's entry and exit are final.
 *
 * A register is dirty if its value is not yet in the variable's slot. An SSA variable never changes, so
 * either one store after its definition suffices, or a store at each eviction from a dirty register, in a
 * block or on an edge. Each variable gets the placement that executes less often. A store in a block follows
 * the last instruction that read or wrote the register, which keeps the store far from the reload. */
#include "codegen/regalloc/allocator.h"

/* To account for code size, each store costs its own frequency plus 1/50 of the definition's frequency. The
 * store at the definition costs 1 + 1.5/50 = 1.03 times that frequency. So if the later stores together run
 * as often as the definition, one later store (1.02) is preferred to it, but two (1.04) are not. */
#define STORE_SIZE_DIVISOR 50
#define STORE_AT_DEF_COST 1.03F

static void count_store(Allocator *a, RegVariable *variable, float frequency)
{
    variable->store_cost += frequency + variable->node->frequency / STORE_SIZE_DIVISOR;
    slot_owner(variable)->needs_slot = a->has_spills = true;
}

/* Whether the evicted variable is still dirty. sink_reloads may have made it clean, or dropped it, at the
 * block's entry. Its slot then has the value. */
static bool needs_store(const Allocator *a, const Eviction *eviction)
{
    return !eviction->is_from_entry || has_unit(block_info(a, eviction->node)->entry.dirty, eviction->unit);
}

/* Returns the dirty registers at the edge's source whose variables are live into the destination, which
 * expects to find them in their slots. `*is_indexed` records that index_live_set has run on the destination,
 * so that it runs at most once for all in-edges. */
static RegSet find_live_in_stores(const Allocator *a, const CfgEdge *edge, bool *is_indexed)
{
    const BlockInfo *next = block_info(a, edge->to);
    const RegState *exit = &block_info(a, edge->from)->exit, *entry = &next->entry;
    RegSet in_place = edge_info(a, edge)->in_place & ~next->phi_units;
    RegSet doubtful = exit->dirty & ~(in_place & entry->dirty), stores = 0;
    if (inherits_state(edge->to, next)) /* Every live variable was inherited in place. */
        return doubtful & in_place;
    if (doubtful && !*is_indexed) {
        index_live_set(next);
        *is_indexed = true;
    }
    FOR_EACH_UNIT (unit, doubtful) {
        const RegVariable *variable = exit->holders[unit];
        if (find_live(next, variable) && variable->index >= next->phi_count &&
            !has_unit(entry->dirty, find_unit(entry, variable)))
            stores |= bit_of(unit);
    }
    return stores;
}

/* Returns the dirty registers at the edge's source whose variables share the slots of spilled PHIs. */
static RegSet find_phi_stores(const Allocator *a, const CfgEdge *edge)
{
    const BlockInfo *next = block_info(a, edge->to);
    const RegState *exit = &block_info(a, edge->from)->exit;
    RegSet stores = 0;
    for (uint32_t i = 0; i < next->phi_count; i++) {
        RegVariable *phi = next->live[i].variable, *input = edge_info(a, edge)->phi_inputs[i];
        if (is_spilled_phi(phi) && slot_owner(input) == slot_owner(phi))
            stores |= bit_of(find_unit(exit, input)) & exit->dirty;
    }
    return stores;
}

/* Sums each variable's `store_cost` over its evictions and edges, and fills in the edges' `stores`. */
static void count_stores(Allocator *a)
{
    for (const Eviction *at = a->evictions.items; at < a->evictions.items + a->evictions.count; at++) {
        if (!needs_store(a, at))
            continue;
        count_store(a, at->variable, at->node->frequency);
        at->variable->is_stored_at_def |= at->node == at->variable->node;
    }
    FOR_EACH_NODE (node, &a->loops) {
        BlockInfo *info = block_info(a, node);
        for (uint32_t i = 0; i < info->phi_count; i++) {
            RegVariable *phi = info->live[i].variable;
            if (is_spilled_phi(phi))
                slot_owner(phi)->needs_slot = info->has_spilled_phis = a->has_spills = true;
        }
        bool is_indexed = false;
        FOR_EACH_IN_EDGE (edge, node) {
            RegSet stores = find_live_in_stores(a, edge, &is_indexed);
            if (info->has_spilled_phis)
                stores |= find_phi_stores(a, edge);
            edge_info(a, edge)->stores = stores;
            FOR_EACH_UNIT (unit, stores)
                count_store(a, block_info(a, edge->from)->exit.holders[unit], edge->frequency);
        }
    }
}

/* Shortens the list of variables to those that have a slot, of their own or of their web. */
static void keep_spilled_variables(Allocator *a)
{
    RegVariable **end = &a->variables;
    for (RegVariable *variable = a->variables; variable; variable = variable->next) {
        if (slot_owner(variable)->needs_slot) {
            *end = variable;
            end = &variable->next;
        }
    }
    *end = NULL;
}

/* Assigns stack slots by linear scan over the live intervals [first, last]. Variables that share a slot are
 * represented by their slot_owner. The list of variables is sorted by `first`. */
static bool assign_slots(Allocator *a)
{
    /* Both arrays hold lists linked by `link`. ending[p] has the owners whose intervals end at
     * position p, and expired[c] the owners of register class c whose slots can be reused. */
    RegVariable **ending = ARENA_ARRAY(&a->arena, RegVariable *, a->position_count + 1);
    RegVariable **expired = ARENA_ARRAY(&a->arena, RegVariable *, a->codegen->classes.count);
    uint32_t position = 0;
    for (RegVariable *variable = a->variables; variable && ending && expired; variable = variable->next) {
        if (!variable->needs_slot)
            continue;
        for (; may_share_slots(a) && position < variable->first; position++) {
            for (RegVariable *at = ending[position], *next; at; at = next) {
                next = at->link;
                at->link = expired[at->class_id];
                expired[at->class_id] = at;
            }
        }
        const RegVariable *former = expired[variable->class_id];
        variable->slot = former ? former->slot : add_spill_slot(a->function, variable->class_id);
        if (former)
            expired[variable->class_id] = former->link;
        variable->link = ending[variable->last];
        ending[variable->last] = variable;
    }
    return !a->function->context->failed;
}

/* Stores the variable from `unit` after `after`, or at the start of the block if that is NULL. */
static void store_after(Allocator *a, RegVariable *variable, const CfgNode *node, Instruction *after,
                        RegUnit unit)
{
    a->block = node->block;
    a->before = after ? after->next : node->block->first;
    emit_store(a, variable->class_id, slot_owner(variable)->slot, unit);
}

bool place_spills(Allocator *a)
{
    count_stores(a);
    if (!a->has_spills)
        return true;
    keep_spilled_variables(a);
    if (!assign_slots(a))
        return false;
    for (const Reload *at = a->reloads.items; at < a->reloads.items + a->reloads.count; at++)
        set_spill_slot(a->function, at->instruction, slot_owner(at->variable)->slot);
    for (RegVariable *variable = a->variables; variable; variable = variable->next) {
        if (!can_store_at_def(variable))
            variable->is_stored_at_def = false;
        else if (variable->is_always_spilled ||
                 variable->store_cost > variable->node->frequency * STORE_AT_DEF_COST)
            variable->is_stored_at_def = true;
        if (variable->is_stored_at_def && variable->def_unit != NO_UNIT)
            store_after(a, variable, variable->node, variable->def, variable->def_unit);
    }
    for (const Eviction *at = a->evictions.items; at < a->evictions.items + a->evictions.count; at++)
        if (needs_store(a, at) && !at->variable->is_stored_at_def)
            store_after(a, at->variable, at->node, at->after, at->unit);
    return !a->function->context->failed;
}
