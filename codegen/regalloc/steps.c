/* Gives units to the operands of an ordinary instruction. */
#include "codegen/regalloc/allocator.h"

static void look_past(const Mention *mention)
{
    Variable *variable = mention->variable;
    variable->next_use = mention->next_use;
    variable->meets_call = mention->meets_call;
}

void pass_sources(const Step *step)
{
    for (uint32_t i = step->def_count; i < step->count; i++)
        look_past(&step->mentions[i]);
}

/* Every mention has its unit, and those of the results are empty. */
void finish_step(Allocator *a)
{
    Step *step = a->step;
    RegSet named = 0;
    for (Mention *mention = step->mentions; mention < step->mentions + step->count; mention++) {
        Operand *operand = mention->operand;
        if (mention->class_id)
            operand->reg = register_of(a->codegen, mention->unit, mention->class_id);
        operand->modifier = 0;
        operand->flags &= (uint16_t)~(IS_KILLED | IS_UNDEF | IS_RENAMABLE);
        a->touches[mention->unit] = step->instruction;
        named |= unit_bit(mention->unit);
    }
    FOR_EACH_RESULT (result, step) {
        result->variable->def_unit = result->unit;
        if (result->next_use == DEAD)
            continue;
        occupy(a, result->unit, result->variable, true);
        look_past(result);
    }
    if (step->instruction->opcode == INLINEASM_BR ||
        instruction_is(a->function, step->instruction, TERMINATES))
        region_of(a, a->node)->branch_units |= named | step->clobbers;
}

static RegUnit take_unit(Allocator *a, const Mention *mention, RegSet allowed)
{
    RegUnit unit = choose_unit(a, mention, allowed);
    evict(a, unit);
    return unit;
}

/* How well a source would serve as the one that the result overwrites. */
static unsigned fitness(const Allocator *a, const Mention *source, const Mention *result)
{
    RegUnit unit = source->variable->unit;
    if (source->next_use != DEAD)
        return unit == NO_UNIT;
    if (unit == NO_UNIT)
        return 3;
    return 2U + (unit == wished_unit(result) ? 2 : 0) +
           (result->meets_call && (a->preserved & unit_bit(unit)) ? 3 : 0);
}

static void consider_commuting(const Allocator *a, Mention *tied)
{
    Step *step = a->step;
    Mention *other = tied + 1;
    if (other == step->mentions + step->count ||
        fitness(a, other, step->mentions) <= fitness(a, tied, step->mentions) || !a->codegen->commutes ||
        !a->codegen->commutes(step->instruction->opcode))
        return;
    Mention first = *tied;
    *tied = *other;
    *other = first;
    other->operand = tied->operand;
    other->tie = NO_TIE;
    tied->operand = first.operand;
    tied->tie = first.tie;
}

/* Returns a unit that has the source and no holder. `others` have the other sources. */
static RegUnit prepare_overwriting(Allocator *a, const Mention *source, const Mention *result, RegSet others)
{
    Variable *variable = source->variable;
    RegUnit from = variable->unit;
    RegSet allowed = (a->codegen->allocatable & ~others) | unit_bit(from);
    if (from == NO_UNIT) {
        RegUnit unit = take_unit(a, result, allowed);
        emit_load(a, unit, variable);
        return unit;
    }
    if (source->next_use == DEAD) {
        vacate(a, from);
        return from;
    }
    bool source_gives_way = wished_unit(result) == from && !variable->is_constant &&
                            !(source->meets_call && !result->meets_call && (a->preserved & unit_bit(from)));
    RegUnit unit = take_unit(a, source_gives_way ? source : result, allowed);
    if (unit == from)
        return unit;
    emit_copy(a, unit, from);
    if (!source_gives_way)
        return unit;
    relocate(a, from, unit);
    return from;
}

void assign_step(Allocator *a)
{
    Step *step = a->step;
    if (step->is_constrained) {
        assign_constrained_step(a);
        return;
    }
    Mention *tied = NULL, *result = step->def_count ? step->mentions : NULL;
    RegSet locked = 0, others = 0;
    FOR_EACH_SOURCE (source, step) {
        locked |= unit_bit(source->variable->unit);
        note_read(a, source->variable);
        if (source->tie != NO_TIE)
            tied = source;
    }
    if (tied)
        consider_commuting(a, tied);
    FOR_EACH_SOURCE (source, step) {
        Variable *variable = source->variable;
        if (source == tied)
            continue;
        if (variable->unit == NO_UNIT) {
            RegUnit unit = take_unit(a, source, a->codegen->allocatable & ~locked);
            emit_load(a, unit, variable);
            occupy(a, unit, variable, false);
            locked |= unit_bit(unit);
        }
        source->unit = variable->unit;
        others |= unit_bit(source->unit);
    }
    pass_sources(step);
    if (tied)
        result->unit = tied->unit = (uint8_t)prepare_overwriting(a, tied, result, others);
    FOR_EACH_SOURCE (source, step)
        if (source->next_use == DEAD && source->variable->unit != NO_UNIT)
            vacate(a, source->variable->unit);
    if (result && !tied)
        result->unit = (uint8_t)take_unit(a, result, a->codegen->allocatable);
    finish_step(a);
}
