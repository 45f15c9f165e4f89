/* Assigns registers to the operands of an ordinary instruction: one with at most one result and no fixed
 * register. Sources that are in no register are reloaded, the registers of dying sources are freed, and the
 * result gets a register. For a two-address instruction, that register must first hold the tied source. */
#include "codegen/regalloc/allocator.h"

static void advance(const OperandInfo *operand)
{
    operand->variable->next_use = operand->next_use;
    operand->variable->crosses_call = operand->crosses_call;
}

void advance_sources(const InstrInfo *instr)
{
    for (uint32_t i = instr->def_count; i < instr->count; i++)
        advance(&instr->operands[i]);
}

void rewrite_instruction(Allocator *a)
{
    InstrInfo *instr = a->instr;
    RegSet named = 0;
    for (OperandInfo *info = instr->operands; info < instr->operands + instr->count; info++) {
        Operand *operand = info->operand;
        if (info->class_id) /* The operand is virtual. */
            operand->reg = register_of(a->codegen, info->unit, info->class_id);
        operand->modifier = 0;
        operand->flags &= (uint16_t)~(IS_KILLED | IS_UNDEF | IS_RENAMABLE);
        a->last_reference[info->unit] = instr->instruction;
        named |= unit_bit(info->unit);
    }
    FOR_EACH_RESULT (result, instr) {
        result->variable->def_unit = result->unit;
        if (result->next_use == DEAD)
            continue;
        occupy(a, result->unit, result->variable, true);
        advance(result);
    }
    if (instr->instruction->opcode == INLINEASM_BR || instruction_is(instr->instruction, TERMINATES))
        block_info(a, a->node)->branch_units |= named | instr->clobbers;
}

/* Chooses a register for the operand, and evicts what that register holds. */
static RegUnit take_unit(Allocator *a, const OperandInfo *operand, RegSet allowed)
{
    RegUnit unit = choose_unit(a, operand, allowed);
    evict(a, unit);
    return unit;
}

/* Ranks a source as the one for the result to overwrite; higher is better. */
static unsigned overwrite_rank(const Allocator *a, const OperandInfo *source, const OperandInfo *result)
{
    enum {
        NEEDS_COPY = 0,
        LIVE_RELOAD = 1,   /* The load goes straight to the result's register, but serves no later use. */
        DYING = 2,         /* No copy is needed, but the result must take this register. */
        DYING_RELOAD = 3,  /* No copy is needed, and the result may choose its register. */
        DESIRED_BONUS = 2, /* The register saves the result a copy later. */
        CALLEE_SAVED_BONUS = 3, /* The register saves the result a spill. */
    };
    RegUnit unit = source->variable->unit;
    if (source->next_use != DEAD)
        return unit == NO_UNIT ? LIVE_RELOAD : NEEDS_COPY;
    if (unit == NO_UNIT)
        return DYING_RELOAD;
    unsigned rank = DYING;
    if (unit == desired_unit(result))
        rank += DESIRED_BONUS;
    if (result->crosses_call && (a->callee_saved & unit_bit(unit)))
        rank += CALLEE_SAVED_BONUS;
    return rank;
}

/* Exchanges the variables of the two sources. Each OperandInfo keeps its operand and its tie. */
static void commute_if_better(const Allocator *a, OperandInfo *tied)
{
    OperandInfo *other = tied + 1, *result = a->instr->operands;
    if (!can_commute(a->instr, tied) || overwrite_rank(a, other, result) <= overwrite_rank(a, tied, result))
        return;
    OperandInfo first = *tied;
    *tied = *other;
    *other = first;
    other->operand = tied->operand;
    other->tied_to = NOT_TIED;
    tied->operand = first.operand;
    tied->tied_to = first.tied_to;
}

/* Returns a register that has the tied source's value and counts as free, so that the result may overwrite
 * it. `others` are the registers of the other sources. */
static RegUnit prepare_tied_register(Allocator *a, const OperandInfo *source, const OperandInfo *result,
                                     RegSet others)
{
    RegVariable *variable = source->variable;
    RegUnit from = variable->unit;
    RegSet allowed = (class_units(a, result->class_id) & ~others) | unit_bit(from);
    if (from == NO_UNIT) {
        RegUnit unit = take_unit(a, result, allowed);
        emit_load(a, unit, variable);
        return unit;
    }
    if (source->next_use == DEAD) {
        vacate(a, from);
        return from;
    }
    /* The source stays live, so a copy is needed. Normally the result overwrites the copy. If the result
     * prefers the source's register, the source continues in the copy instead, unless the source would lose a
     * callee-saved register that the result does not need. */
    bool source_needs_it =
        source->crosses_call && !result->crosses_call && (a->callee_saved & unit_bit(from));
    bool source_moves = desired_unit(result) == from && !variable->is_constant && !source_needs_it;
    RegUnit unit = take_unit(a, source_moves ? source : result, allowed);
    if (unit == from) /* The source itself was evicted. */
        return unit;
    emit_copy(a, variable->class_id, unit, from);
    if (!source_moves)
        return unit;
    relocate(a, from, unit);
    return from;
}

void assign_instruction(Allocator *a)
{
    InstrInfo *instr = a->instr;
    if (instr->is_constrained) {
        assign_constrained_instruction(a);
        return;
    }
    OperandInfo *tied = NULL, *result = instr->def_count ? instr->operands : NULL;
    RegSet source_units = 0, untied_units = 0;
    FOR_EACH_SOURCE (source, instr) {
        source_units |= unit_bit(source->variable->unit);
        note_read(a, source->variable);
        if (source->tied_to != NOT_TIED)
            tied = source;
    }
    if (tied)
        commute_if_better(a, tied);
    FOR_EACH_SOURCE (source, instr) {
        RegVariable *variable = source->variable;
        if (source == tied)
            continue;
        if (variable->unit == NO_UNIT) {
            RegUnit unit = take_unit(a, source, variable_units(a, variable) & ~source_units);
            emit_load(a, unit, variable);
            occupy(a, unit, variable, false);
            source_units |= unit_bit(unit);
        }
        source->unit = variable->unit;
        untied_units |= unit_bit(source->unit);
    }
    advance_sources(instr);
    if (tied)
        result->unit = tied->unit = (uint8_t)prepare_tied_register(a, tied, result, untied_units);
    FOR_EACH_SOURCE (source, instr)
        if (source->next_use == DEAD && source->variable->unit != NO_UNIT)
            vacate(a, source->variable->unit);
    if (result && !tied)
        result->unit = (uint8_t)take_unit(a, result, variable_units(a, result->variable));
    rewrite_instruction(a);
}
