/* Assigns registers to the operands of an ordinary instruction: one with at most one result and no fixed
 * register. Sources that are in no register are reloaded, the registers of dying sources are freed, and the
 * result gets a register. For a two-address instruction, that register must first hold the tied source. */
#include "codegen/regalloc/register_state.h"

/* Ranks a source as the one for the result to overwrite; higher is better. */
static unsigned overwrite_rank(const Allocator *a, const RegVariable *source, const RegVariable *result)
{
    enum {
        NEEDS_COPY = 0,
        LIVE_RELOAD = 1,   /* The load goes straight to the result's register, but serves no later use. */
        DYING = 2,         /* No copy is needed, but the result must take this register. */
        DYING_RELOAD = 3,  /* No copy is needed, and the result may choose its register. */
        DESIRED_BONUS = 2, /* The register saves the result a copy later. */
        CALLEE_SAVED_BONUS = 3, /* The register saves the result a spill. */
    };
    RegUnit unit = source->unit;
    if (source->next_use != DEAD)
        return unit == NO_UNIT ? LIVE_RELOAD : NEEDS_COPY;
    if (unit == NO_UNIT)
        return DYING_RELOAD;
    unsigned rank = DYING;
    if (unit == desired_unit(result))
        rank += DESIRED_BONUS;
    if (crosses_call(a, result) && has_unit(a->callee_saved, unit))
        rank += CALLEE_SAVED_BONUS;
    return rank;
}

/* Returns the source that the result of a two-address instruction is to overwrite. If that is the source
 * after the tied one, the two exchange their operands. */
static OperandInfo *choose_overwritten(const Allocator *a, InstrInfo *instr)
{
    OperandInfo *tied = &instr->operands[instr->tied], *other = tied + 1;
    const RegVariable *result = instr->operands[0].variable;
    if (!can_commute(instr) ||
        overwrite_rank(a, other->variable, result) <= overwrite_rank(a, tied->variable, result))
        return tied;
    uint16_t index = tied->index;
    tied->index = other->index;
    other->index = index;
    return other;
}

/* Returns a register that has the tied source's value and counts as free, so that the result may overwrite
 * it. */
static RegUnit prepare_tied_register(Allocator *a, InstrInfo *instr, const OperandInfo *tied)
{
    RegVariable *source = tied->variable, *result = instr->operands[0].variable;
    RegUnit from = source->unit;
    if (from != NO_UNIT && source->next_use == DEAD) {
        vacate(a, source);
        return from;
    }
    RegSet allowed = class_units(a, instr->operands[0].class_id);
    FOR_EACH_SOURCE (other, instr)
        allowed &= ~bit_of(other->unit);
    if (from == NO_UNIT) {
        RegUnit unit = take_unit(a, result, allowed);
        emit_load(a, unit, source);
        return unit;
    }
    /* The source stays live, so a copy is needed. Normally the result overwrites the copy. If the result
     * prefers the source's register, the source continues in the copy instead, unless the source would lose a
     * callee-saved register that the result does not need. */
    bool source_needs_it =
        crosses_call(a, source) && !crosses_call(a, result) && has_unit(a->callee_saved, from);
    bool source_moves = desired_unit(result) == from && !source->is_constant && !source_needs_it;
    RegUnit unit = take_unit(a, source_moves ? source : result, allowed | bit_of(from));
    if (unit == from) /* The source itself was evicted. */
        return unit;
    emit_copy(a, source->class_id, unit, from);
    if (!source_moves)
        return unit;
    relocate(a, from, unit);
    return from;
}

/* Loads the sources that are in no register, except `tied`. `taken` are the registers of the others. */
static void load_sources(Allocator *a, InstrInfo *instr, const OperandInfo *tied, RegSet taken)
{
    FOR_EACH_SOURCE (source, instr) {
        RegVariable *variable = source->variable;
        if (variable->unit == NO_UNIT && source != tied) {
            if (variable->next_use == DEAD) { /* Any hints are those that it inherited from the result. */
                variable->hint = NO_UNIT;
                variable->range_end = 0;
            }
            RegUnit unit = take_unit(a, variable, variable_units(a, variable) & ~taken);
            emit_load(a, unit, variable);
            occupy(a, unit, variable, false);
            taken |= bit_of(unit);
        }
        source->unit = variable->unit;
    }
}

static inline void assign_instruction(Allocator *a, InstrInfo *instr)
{
    OperandInfo *sources = instr->operands + instr->def_count, *end = instr->operands + instr->count;
    RegSet source_units = 0; /* This gets the bit of NO_UNIT if a source must be loaded. */
    for (OperandInfo *source = end; source-- > sources;) {
        RegVariable *variable = source->variable;
        variable->next_use = source->next_use;
        source->unit = variable->unit;
        source_units |= bit_of(variable->unit);
    }
    note_reads(a, source_units);
    OperandInfo *tied = instr->tied ? choose_overwritten(a, instr) : NULL;
    if (has_unit(source_units, NO_UNIT))
        load_sources(a, instr, tied, source_units);
    if (tied)
        tied->unit = (uint8_t)prepare_tied_register(a, instr, tied);
    for (const OperandInfo *source = sources; source < end; source++)
        if (source->next_use == DEAD)
            vacate(a, source->variable);
    if (instr->def_count) {
        const RegVariable *result = instr->operands[0].variable;
        rewrite_result(a, instr->operands,
                       tied ? tied->unit : take_unit(a, result, variable_units(a, result)));
    }
    for (const OperandInfo *source = sources; source < end; source++)
        rewrite_operand(a, source, source->unit);
}

static void note_branch_units(const Allocator *a, const InstrInfo *instr)
{
    RegSet units = is_returning_call(instr->instruction) ? a->call_clobbers : 0;
    for (uint32_t i = 0; i < instr->count; i++)
        units |= bit_of(instr->operands[i].unit);
    a->info->branch_units |= units;
}

void assign_instructions(Allocator *a)
{
    const Context *context = a->function->context;
    for (InstrInfo *instr = a->info->instrs; instr && !context->failed; instr = instr->next) {
        a->position = instr->position;
        a->before = instr->instruction;
        if (!instr->is_constrained)
            assign_instruction(a, instr);
        else if (!assign_constrained_instruction(a, instr))
            return;
        if (instruction_is(instr->instruction, TERMINATES) || instr->instruction->opcode == INLINEASM_BR)
            note_branch_units(a, instr);
    }
}
