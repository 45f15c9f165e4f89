/* The register state within a block, the choice of a register for a variable, and the choice of a variable to
 * evict.
 *
 * Eviction follows Belady's rule: the victim is the variable whose next use is farthest. The distance is
 * weighted by how cheaply the variable can be brought back. */
#include "codegen/regalloc/allocator.h"

void occupy(Allocator *a, RegUnit unit, RegVariable *variable, bool is_dirty)
{
    a->holders[unit] = variable;
    a->state.occupied |= unit_bit(unit);
    a->state.dirty |= is_dirty ? unit_bit(unit) : 0;
    variable->unit = (uint8_t)unit;
    a->unsaved &= ~unit_bit(unit);
    RegVariable *root = web_root(variable);
    if (!root->has_been_assigned)
        root->preferred_unit = (uint8_t)unit;
    root->has_been_assigned = true;
}

void vacate(Allocator *a, RegUnit unit)
{
    a->holders[unit]->unit = a->holders[unit]->entry_unit = NO_UNIT;
    a->state.occupied &= ~unit_bit(unit);
    a->state.dirty &= ~unit_bit(unit);
}

void evict(Allocator *a, RegUnit unit)
{
    if (!(a->state.occupied & unit_bit(unit)))
        return;
    RegVariable *variable = a->holders[unit];
    if (a->state.dirty & unit_bit(unit))
        ARRAY_PUSH(
            &a->arena, a->evictions,
            (Eviction){variable, a->node, a->last_reference[unit], (uint8_t)unit, variable->entry_unit});
    vacate(a, unit);
}

void relocate(Allocator *a, RegUnit from, RegUnit to)
{
    RegVariable *variable = a->holders[from];
    bool is_dirty = a->state.dirty & unit_bit(from);
    uint8_t entry_unit = variable->entry_unit;
    note_read(a, variable);
    vacate(a, from);
    occupy(a, to, variable, is_dirty);
    variable->entry_unit = entry_unit;
}

void move_to_callee_saved(Allocator *a, RegUnit unit)
{
    RegVariable *variable = a->holders[unit], *root = web_root(end_of_ties(variable));
    RegSet free = a->callee_saved & variable_units(a, variable) & ~a->state.occupied;
    if (!variable->crosses_call || !free || (a->callee_saved & unit_bit(unit)))
        return;
    RegUnit saved = first_unit(prefer(free, unit_bit(root->preferred_unit)));
    emit_copy(a, variable->class_id, saved, unit);
    relocate(a, unit, saved);
    if (root->node == variable->node)
        root->preferred_unit = (uint8_t)saved;
}

uint64_t eviction_score(const RegVariable *variable, bool is_dirty, uint32_t position)
{
    /* Each weight is 12 divided by the cost of the eviction, where a plain instruction costs 2, and a load or
     * store 3. */
    enum { ONE_INSTRUCTION = 6, TWO_INSTRUCTIONS = 3, RELOAD = 4, STORE_AND_RELOAD = 2 };
    uint64_t distance = variable->next_use - position + 1;
    if (variable->is_constant)
        return distance * (variable->remat_input ? TWO_INSTRUCTIONS : ONE_INSTRUCTION);
    return distance * (is_dirty ? STORE_AND_RELOAD : RELOAD);
}

/* Whether evicting the register costs a store in the current loop. A variable that is defined before the loop
 * can be stored at its definition, which costs next to nothing. */
static bool is_costly_to_store(const Allocator *a, RegUnit unit)
{
    return (a->state.dirty & unit_bit(unit)) && (!a->node->loop || a->holders[unit]->node >= a->node->loop);
}

/* Returns the register with the highest eviction score, or NO_UNIT. All the `allowed` ones are occupied. */
static RegUnit choose_victim(const Allocator *a, RegSet allowed)
{
    RegUnit victim = NO_UNIT;
    uint64_t highest = 0;
    FOR_EACH_UNIT (unit, allowed) {
        uint64_t score = eviction_score(a->holders[unit], is_costly_to_store(a, unit), a->position);
        if (score > highest) {
            highest = score;
            victim = unit;
        }
    }
    return victim;
}

/* The hint wins, unless the variable is or becomes a member of a web that has a register already. */
RegUnit desired_unit(const OperandInfo *operand)
{
    RegVariable *variable = end_of_ties(operand->variable);
    const RegVariable *root = web_root(variable);
    bool follows_web = variable->web && root->has_been_assigned;
    return operand->hint != NO_UNIT && !follows_web ? operand->hint : root->preferred_unit;
}

/* Whether evicting the register's variable for `operand` costs little or nothing. A constant is kept only on
 * the chance of a later use, unless the loop's header expects it there. A variable that the next call will
 * evict anyway, before any use, loses nothing by going now. */
static bool is_cheap_to_take(const Allocator *a, RegUnit unit, const OperandInfo *operand)
{
    const RegVariable *holder = a->holders[unit];
    const CfgNode *loop = a->node->loop;
    if (holder->is_constant && !operand->variable->is_constant &&
        !(loop && state_has(&block_info(a, loop)->entry, unit, holder)))
        return true;
    bool can_survive_call =
        a->callee_saved & (unit_bit(unit) | (variable_units(a, holder) & ~a->state.occupied));
    return a->instr && holder->next_use > a->instr->next_call && !can_survive_call;
}

/* Returns an occupied callee-saved register for the operand to take, or NO_UNIT. The victim is a constant, or
 * is a variable with no further use in the loop while the operand's variable has such a use. */
static RegUnit choose_callee_saved_victim(const Allocator *a, const OperandInfo *operand, RegSet allowed)
{
    RegUnit victim = choose_victim(a, allowed & a->callee_saved);
    if (victim == NO_UNIT || operand->variable->is_constant)
        return NO_UNIT;
    const RegVariable *holder = a->holders[victim];
    bool is_more_urgent = is_within_loop(a, operand->next_use) && !is_within_loop(a, holder->next_use);
    return holder->is_constant || is_more_urgent ? victim : NO_UNIT;
}

RegUnit choose_unit(const Allocator *a, const OperandInfo *operand, RegSet allowed)
{
    RegSet free = allowed & ~a->state.occupied;
    bool crosses_call = operand->crosses_call && !block_info(a, a->node)->precedes_save_point;
    /* Outside loops, computing a constant again is no dearer than saving and restoring a register. */
    RegSet worth_saving = a->callee_saved;
    if (operand->variable->is_constant && !a->node->loop)
        worth_saving &= ~a->unsaved;
    if (crosses_call && (free & worth_saving)) {
        free &= worth_saving;
        allowed &= worth_saving;
    } else if (crosses_call && a->callee_saved && !(free & a->callee_saved)) {
        RegUnit victim = choose_callee_saved_victim(a, operand, allowed);
        if (victim != NO_UNIT)
            return victim;
    }
    RegUnit desired = desired_unit(operand);
    if ((free & unit_bit(desired)) ||
        ((allowed & unit_bit(desired)) && is_cheap_to_take(a, desired, operand)))
        return desired;
    if (free & unit_bit(operand->hint))
        return operand->hint;
    if (!free)
        return choose_victim(a, allowed);
    /* In order of importance, avoid registers that need a further save in the prologue, that are the hints of
     * other variables, that are occupied at the loop's header, and that are callee-saved. */
    free = prefer(free, ~a->unsaved);
    free = prefer(free, ~operand->avoided_units);
    if (a->node->loop)
        free = prefer(free, ~block_info(a, a->node->loop)->entry.occupied);
    return first_unit(prefer(free, ~a->callee_saved));
}
