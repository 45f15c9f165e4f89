/* The register state within a block, the choice of a register for a variable, and the choice of a variable to
 * evict.
 *
 * Eviction follows Belady's rule: the victim is the variable whose next use is farthest. The distance is
 * weighted by how cheaply the variable can be brought back. */
#include "codegen/regalloc/register_state.h"

void evict(Allocator *a, RegUnit unit)
{
    RegVariable *variable = a->holders[unit];
    if (has_unit(a->dirty, unit))
        ARRAY_PUSH(&a->arena, a->evictions,
                   (Eviction){variable, a->node, a->last_reference[unit], (uint8_t)unit,
                              has_unit(a->unchanged, unit)});
    vacate(a, variable);
}

void relocate(Allocator *a, RegUnit from, RegUnit to)
{
    RegVariable *variable = a->holders[from];
    note_reads(a, bit_of(from));
    vacate(a, variable);
    occupy(a, to, variable, has_unit(a->dirty, from));
}

void move_to_callee_saved(Allocator *a, RegUnit unit)
{
    RegVariable *variable = a->holders[unit], *root = variable->end_of_ties->web;
    RegSet free = a->callee_saved & variable_units(a, variable) & ~a->occupied;
    if (!crosses_call(a, variable) || !free || has_unit(a->callee_saved, unit))
        return;
    RegUnit saved = first_unit(prefer(free, bit_of(root->preferred_unit)));
    emit_copy(a, variable->class_id, saved, unit);
    relocate(a, unit, saved);
    if (root->node == variable->node)
        root->preferred_unit = (uint8_t)saved;
}

/* Whether evicting the register costs a store in the current loop. A variable that is defined before the loop
 * can be stored at its definition, which costs next to nothing. */
static bool is_costly_to_store(const Allocator *a, RegUnit unit)
{
    return has_unit(a->dirty, unit) && (!a->node->loop || a->holders[unit]->node >= a->node->loop);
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

/* Whether evicting the register's variable for `variable` costs little or nothing. A constant is kept only on
 * the chance of a later use, unless the loop's header expects it there. A variable that the next call will
 * evict anyway, before any use, loses nothing by going now. */
static bool is_cheap_to_take(const Allocator *a, RegUnit unit, const RegVariable *variable)
{
    const RegVariable *holder = a->holders[unit];
    const CfgNode *loop = a->node->loop;
    if (holder->is_constant && !variable->is_constant &&
        !(loop && state_has(&block_info(a, loop)->entry, unit, holder)))
        return true;
    bool can_survive_call = a->callee_saved & (bit_of(unit) | (variable_units(a, holder) & ~a->occupied));
    return holder->next_use > a->next_calls.call && !can_survive_call;
}

/* Returns an occupied callee-saved register for the variable to take, or NO_UNIT. The victim is a constant,
 * or has no further use in the loop while `variable` has such a use. */
static RegUnit choose_callee_saved_victim(const Allocator *a, const RegVariable *variable, RegSet allowed)
{
    RegUnit victim = variable->is_constant ? NO_UNIT : choose_victim(a, allowed & a->callee_saved);
    if (victim == NO_UNIT)
        return NO_UNIT;
    const RegVariable *holder = a->holders[victim];
    bool is_more_urgent = is_within_loop(a, variable->next_use) && !is_within_loop(a, holder->next_use);
    return holder->is_constant || is_more_urgent ? victim : NO_UNIT;
}

static inline RegUnit choose_unit(const Allocator *a, const RegVariable *variable, RegSet allowed)
{
    RegSet free = allowed & ~a->occupied;
    if (crosses_call(a, variable) && !a->info->precedes_save_point) {
        /* Outside loops, computing a constant again is no dearer than saving and restoring a register. */
        RegSet worth_saving = a->callee_saved;
        if (variable->is_constant && !a->node->loop)
            worth_saving &= ~a->unsaved;
        if (free & worth_saving) {
            free &= worth_saving;
            allowed &= worth_saving;
        } else if (!(free & a->callee_saved)) {
            RegUnit victim = choose_callee_saved_victim(a, variable, allowed);
            if (victim != NO_UNIT)
                return victim;
        }
    }
    RegUnit desired = desired_unit(variable);
    if (has_unit(free, desired) || (has_unit(allowed, desired) && is_cheap_to_take(a, desired, variable)))
        return desired;
    if (has_unit(free, variable->hint))
        return variable->hint;
    if (!free)
        return choose_victim(a, allowed);
    /* In order of importance, avoid registers that need a further save in the prologue, that are the hints of
     * other variables, that are occupied at the loop's header, and that are callee-saved. */
    free = prefer(free, ~a->unsaved);
    free = prefer(free, ~variable->avoided_units);
    free = prefer(free, ~a->loop_units);
    return first_unit(prefer(free, ~a->callee_saved));
}

RegUnit take_unit(Allocator *a, const RegVariable *variable, RegSet allowed)
{
    RegUnit unit = choose_unit(a, variable, allowed);
    if (has_unit(a->occupied, unit))
        evict(a, unit);
    return unit;
}
