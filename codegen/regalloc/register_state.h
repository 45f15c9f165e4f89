/* The state of the registers at the allocator's current position: how it changes, and how a register is
 * chosen. choose_register.c has the functions that are not inline. */
#ifndef CODEGEN_REGALLOC_REGISTER_STATE_H
#define CODEGEN_REGALLOC_REGISTER_STATE_H

#include "codegen/regalloc/allocator.h"

/* occupy, vacate, evict and relocate only change the state. They emit no instruction. */
static inline void occupy(Allocator *a, RegUnit unit, RegVariable *variable, bool is_dirty)
{
    RegSet bit = bit_of(unit);
    a->occupied |= bit;
    a->dirty = is_dirty ? a->dirty | bit : a->dirty & ~bit;
    a->unchanged &= ~bit;
    a->unsaved &= ~bit;
    a->holders[unit] = variable;
    variable->unit = (uint8_t)unit;
    RegVariable *root = variable->web;
    if (!root->has_been_assigned)
        root->preferred_unit = (uint8_t)unit;
    root->has_been_assigned = true;
}

static inline void vacate(Allocator *a, RegVariable *variable)
{
    a->occupied &= ~bit_of(variable->unit);
    variable->unit = NO_UNIT;
}

/* Frees an occupied register, and records the store that a dirty variable needs. */
void evict(Allocator *a, RegUnit unit);
/* Records that the variable in `from` now lives in the free register `to`. */
void relocate(Allocator *a, RegUnit from, RegUnit to);

/* Records, for sink_reloads, that the current block reads these registers. */
static inline void note_reads(Allocator *a, RegSet units)
{
    a->used |= units & a->unchanged;
}

/* Copies the register's variable to a free callee-saved register, if there is one and the variable crosses a
 * call. */
void move_to_callee_saved(Allocator *a, RegUnit unit);

/* The higher the score, the less is lost if the variable has no register at `position`. */
static inline uint64_t eviction_score(const RegVariable *variable, bool is_dirty, uint32_t position)
{
    /* Each weight is 12 divided by the cost of the eviction, where a plain instruction costs 2, and a load or
     * store 3. */
    enum { ONE_INSTRUCTION = 6, TWO_INSTRUCTIONS = 3, RELOAD = 4, STORE_AND_RELOAD = 2 };
    uint64_t distance = variable->next_use - position + 1;
    if (variable->is_constant)
        return distance * (variable->remat_input ? TWO_INSTRUCTIONS : ONE_INSTRUCTION);
    return distance * (is_dirty ? STORE_AND_RELOAD : RELOAD);
}

/* Returns the register that would save the variable a copy, or NO_UNIT. The hint wins, unless the variable is
 * or becomes a member of a web that has a register already. */
static inline RegUnit desired_unit(const RegVariable *variable)
{
    const RegVariable *root = variable->end_of_ties->web;
    bool follows_web = root->is_in_web && root->has_been_assigned;
    return variable->hint != NO_UNIT && !follows_web ? variable->hint : root->preferred_unit;
}

/* Returns the best of the `allowed` registers for the variable, after evicting what that register holds. */
RegUnit take_unit(Allocator *a, const RegVariable *variable, RegSet allowed);

/* Writes the chosen register into the operand of the current instruction, which is `before`. */
static inline void rewrite_operand(Allocator *a, const OperandInfo *info, RegUnit unit)
{
    Operand *operand = &a->before->operands[info->index];
    if (info->class_id) /* The operand is virtual. */
        operand->reg = a->classes[info->class_id].registers[unit];
    operand->modifier = 0;
    operand->flags &= (uint16_t)~(IS_KILLED | IS_UNDEF | IS_RENAMABLE);
    a->last_reference[unit] = a->before;
}

/* Gives the result a register, which is free. */
static inline void rewrite_result(Allocator *a, OperandInfo *result, RegUnit unit)
{
    RegVariable *variable = result->variable;
    rewrite_operand(a, result, unit);
    result->unit = variable->def_unit = (uint8_t)unit;
    if (variable->next_use != DEAD)
        occupy(a, unit, variable, true);
}

#endif
