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

static void count_store(RegVariable *variable, float frequency)
{
    variable->store_cost += frequency + variable->node->frequency / STORE_SIZE_DIVISOR;
    slot_owner(variable)->needs_slot = true;
}

/* Whether the evicted variable is still dirty. sink_reloads may have made it clean, or dropped it, at the
 * block's entry. Its slot then has the value. */
static bool needs_store(const Allocator *a, const Eviction *eviction)
{
    return eviction->entry_unit == NO_UNIT ||
           (block_info(a, eviction->node)->entry.dirty & unit_bit(eviction->entry_unit));
}

/* Returns the dirty registers at the edge's source whose values the destination expects to find in their
 * slots. The caller must set `mark` to `last_mark` on the destination's live-in variables, other than its
 * PHIs. */
static RegSet find_edge_stores(const Allocator *a, const CfgEdge *edge)
{
    const BlockInfo *next = block_info(a, edge->to);
    const RegState *exit = &block_info(a, edge->from)->exit, *entry = &next->entry;
    RegSet stores = 0;
    FOR_EACH_UNIT (unit, exit->dirty) {
        const RegVariable *variable = exit->holders[unit];
        if (variable->mark != a->last_mark)
            continue;
        RegUnit entry_unit = state_has(entry, unit, variable) ? unit : find_unit(entry, variable);
        if (!(entry->dirty & unit_bit(entry_unit)))
            stores |= unit_bit(unit);
    }
    for (uint32_t i = 0; i < next->phi_count; i++) {
        RegVariable *phi = next->live[i].variable, *input = phi_inputs(a, edge)[i];
        if (!is_spilled_phi(phi))
            continue;
        slot_owner(phi)->needs_slot = true;
        if (slot_owner(input) == slot_owner(phi))
            stores |= unit_bit(find_unit(exit, input)) & exit->dirty;
    }
    return stores;
}

/* Sums each variable's `store_cost` over its evictions and edges, and fills `edge_stores`. */
static void count_stores(Allocator *a)
{
    for (const Eviction *at = a->evictions.items; at < a->evictions.items + a->evictions.count; at++) {
        if (!needs_store(a, at))
            continue;
        count_store(at->variable, at->node->frequency);
        at->variable->is_stored_at_def |= at->node == at->variable->node;
    }
    FOR_EACH_NODE (node, &a->loops) {
        const BlockInfo *info = block_info(a, node);
        a->last_mark++;
        for (uint32_t i = info->phi_count; i < info->live_count; i++)
            info->live[i].variable->mark = a->last_mark;
        FOR_EACH_IN_EDGE (edge, node) {
            RegSet stores = a->edge_stores[edge - a->loops.edges] = find_edge_stores(a, edge);
            FOR_EACH_UNIT (unit, stores)
                count_store(block_info(a, edge->from)->exit.holders[unit], edge->frequency);
        }
    }
}

/* Assigns stack slots by linear scan over the live intervals [first, last]. Variables that share a slot are
 * represented by their slot_owner. The list from `first_owner` is sorted by `first`. */
static bool assign_slots(Allocator *a, RegVariable *first_owner)
{
    /* Both arrays hold lists linked by `next_slot_owner`. ending[p] has the owners whose intervals end at
     * position p, and expired[c] the owners of register class c whose slots can be reused. */
    RegVariable **ending = ARENA_ARRAY(&a->arena, RegVariable *, a->position_count + 1);
    RegVariable **expired = ARENA_ARRAY(&a->arena, RegVariable *, a->codegen->classes.count);
    uint32_t position = 0;
    for (RegVariable *variable = first_owner; variable && ending && expired; variable = variable->next) {
        if (!variable->needs_slot)
            continue;
        for (; may_share_slots(a) && position < variable->first; position++) {
            for (RegVariable *at = ending[position], *next; at; at = next) {
                next = at->next_slot_owner;
                at->next_slot_owner = expired[at->class_id];
                expired[at->class_id] = at;
            }
        }
        const RegVariable *former = expired[variable->class_id];
        variable->slot = former ? former->slot : add_spill_slot(a->function, variable->class_id);
        if (former)
            expired[variable->class_id] = former->next_slot_owner;
        variable->next_slot_owner = ending[variable->last];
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
    RegVariable *first_owner = a->variables;
    while (first_owner && !first_owner->needs_slot)
        first_owner = first_owner->next;
    if (!first_owner)
        return true;
    if (!assign_slots(a, first_owner))
        return false;
    for (const Reload *at = a->reloads.items; at < a->reloads.items + a->reloads.count; at++)
        set_spill_slot(a->function, at->instruction, slot_owner(at->variable)->slot);
    for (RegVariable *variable = first_owner; variable; variable = variable->next) {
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
