/* Assigns registers around an instruction that needs certain registers or clobbers some: a call, a return or
 * inline assembly. The registers of all its operands, and of the variables that live across it, are planned
 * together. One parallel copy before the instruction then carries out the plan. */
#include "codegen/regalloc/register_state.h"
#include "mir/text/error.h"

typedef struct RegisterPlan {
    InstrInfo *instr;
    const TargetSignature *signature;
    RegSet read, written;  /* By the instruction. */
    RegSet early_clobbers; /* Fixed results that may be written before all sources are read. */
    RegSet live_through;   /* The registers whose present variables are live after the instruction. */
    RegSet staying;        /* Those of `live_through` whose variables can remain where they are. */
    RegSet moving;         /* Those whose variables go to other registers. The rest are evicted. */
    RegVariable *inputs[UNIT_COUNT]; /* For each register of `read`: the variable that it must hold. */
    uint8_t new_units[UNIT_COUNT];   /* For each register of `moving`: where its variable goes. */
} RegisterPlan;

/* Returns an `allowed` register, or NO_UNIT. The choice is narrowed first to `preferred` and then to `best`,
 * each only if a register remains. */
static RegUnit pick(RegSet allowed, RegSet preferred, RegUnit best)
{
    return first_unit(prefer(prefer(allowed, preferred), bit_of(best)));
}

OperandInfo *tied_result(InstrInfo *instr, const TargetSignature *signature, const OperandInfo *source)
{
    const Operand *use = &instr->instruction->operands[source->index];
    if (!(use->flags & IS_TIED) && !(signature && signature->tied && signature->tied == source->index))
        return NULL;
    FOR_EACH_RESULT (result, instr)
        if (result->index == (use->flags & IS_TIED ? use->tied_to : 0))
            return result;
    return NULL; /* The result is a reserved register. */
}

static OperandInfo *result_tied_to(const RegisterPlan *plan, const OperandInfo *source)
{
    return plan->instr->tied ? tied_result(plan->instr, plan->signature, source) : NULL;
}

static bool clobbers_early(const RegisterPlan *plan, const OperandInfo *result)
{
    return is_early_clobber(plan->signature, &plan->instr->instruction->operands[result->index]);
}

/* Plans for the source to be read from `unit`. Returns false if `unit` is NO_UNIT, or is already planned for
 * another variable. */
static bool plan_source(RegisterPlan *plan, OperandInfo *source, RegUnit unit)
{
    if (unit == NO_UNIT || ((plan->read & bit_of(unit)) && plan->inputs[unit] != source->variable))
        return false;
    source->unit = (uint8_t)unit;
    plan->inputs[unit] = source->variable;
    plan->read |= bit_of(unit);
    OperandInfo *result = result_tied_to(plan, source);
    if (result) {
        result->unit = (uint8_t)unit;
        plan->written |= bit_of(unit);
    }
    return true;
}

/* Chooses the register of a source that has no fixed one. Untied sources of one variable share a register.
 * Otherwise the variable stays where it is, or takes a free register. */
static RegUnit unit_for_source(const Allocator *a, const RegisterPlan *plan, const OperandInfo *source)
{
    const RegVariable *variable = source->variable;
    bool is_overwritten = result_tied_to(plan, source);
    RegSet members = class_units(a, source->class_id);
    FOR_EACH_UNIT (unit, members & plan->read & ~plan->written)
        if (!is_overwritten && plan->inputs[unit] == variable)
            return unit;
    RegSet allowed = members & ~plan->read & ~(is_overwritten ? plan->written : plan->early_clobbers);
    return pick(allowed, ~a->occupied | unit_bit(variable->unit), variable->unit);
}

/* Plans the results that have no register yet: either the early clobbers, or the others. */
static bool plan_results(const Allocator *a, RegisterPlan *plan, bool early_clobbers)
{
    FOR_EACH_RESULT (result, plan->instr) {
        if (result->unit != NO_UNIT || clobbers_early(plan, result) != early_clobbers)
            continue;
        RegSet allowed =
            class_units(a, result->class_id) & ~plan->written & ~(early_clobbers ? plan->read : 0);
        if (!allowed)
            return false;
        result->unit = (uint8_t)pick(allowed, ~plan->live_through, desired_unit(result->variable));
        plan->written |= unit_bit(result->unit);
    }
    return true;
}

/* The most constrained operands choose first. Returns false if the registers do not suffice. */
static bool plan_operands(const Allocator *a, RegisterPlan *plan)
{
    InstrInfo *instr = plan->instr;
    /* Inline assembly may write a fixed result before it has read all its sources. */
    bool is_inline_assembly = instr->instruction->opcode < FIRST_TARGET_OPCODE;
    FOR_EACH_RESULT (result, instr) {
        plan->written |= unit_bit(result->unit);
        if (is_inline_assembly || clobbers_early(plan, result))
            plan->early_clobbers |= unit_bit(result->unit);
    }
    FOR_EACH_SOURCE (source, instr)
        if (source->unit != NO_UNIT && !plan_source(plan, source, source->unit))
            return false;
    FOR_EACH_SOURCE (source, instr)
        if (source->unit == NO_UNIT && !plan_source(plan, source, unit_for_source(a, plan, source)))
            return false;
    return plan_results(a, plan, true) && plan_results(a, plan, false);
}

static RegUnit with_nearest_use(const Allocator *a, RegSet units)
{
    RegUnit best = first_unit(units);
    FOR_EACH_UNIT (unit, units)
        if (a->holders[unit]->next_use < a->holders[best]->next_use)
            best = unit;
    return best;
}

/* Returns a register of `plan->staying` whose variable should be evicted in favor of `displaced`, or NO_UNIT.
 * The victim is a constant, or is a variable with no further use in the loop while `displaced` has such a
 * use. */
static RegUnit find_victim(const Allocator *a, const RegisterPlan *plan, const RegVariable *displaced)
{
    FOR_EACH_UNIT (unit, variable_units(a, displaced) & plan->staying & ~plan->read)
        if (a->holders[unit]->is_constant ||
            (is_within_loop(a, displaced->next_use) && !is_within_loop(a, a->holders[unit]->next_use)))
            return unit;
    return NO_UNIT;
}

/* Decides where the variables that are live across the instruction go. A dirty variable that must give up its
 * register moves to another if it can, which saves a store and a reload. A clean one is evicted, since a move
 * would only take the place of the reload. */
static void plan_live_through(const Allocator *a, RegisterPlan *plan)
{
    RegSet unwritten = a->allocatable & ~plan->written, free = unwritten & ~plan->read;
    plan->staying = plan->live_through & free;
    FOR_EACH_UNIT (unit, plan->live_through & plan->read & ~plan->written)
        if (plan->inputs[unit] == a->holders[unit])
            plan->staying |= bit_of(unit);
    free &= ~plan->staying;
    plan->moving = 0;
    RegSet displaced = a->dirty & plan->live_through & ~plan->staying;
    while (displaced && unwritten) {
        RegUnit unit = with_nearest_use(a, displaced);
        RegVariable *variable = a->holders[unit];
        displaced &= ~bit_of(unit);
        RegSet allowed = free & variable_units(a, variable);
        RegUnit new_unit = allowed ? pick(allowed, a->callee_saved, variable->web->preferred_unit)
                                   : find_victim(a, plan, variable);
        if (new_unit == NO_UNIT)
            continue;
        plan->moving |= bit_of(unit);
        plan->new_units[unit] = (uint8_t)new_unit;
        plan->staying &= ~bit_of(new_unit);
        free &= ~bit_of(new_unit);
    }
}

/* Emits the plan's parallel copy, and updates the register state to match. */
static void carry_out(Allocator *a, const RegisterPlan *plan)
{
    RegSet kept = plan->staying;
    FOR_EACH_UNIT (unit, plan->read) {
        RegVariable *variable = plan->inputs[unit];
        note_reads(a, bit_of(variable->unit));
        if (variable->unit == unit)
            kept |= bit_of(unit);
        else
            add_move(a, unit, variable->unit, variable);
    }
    FOR_EACH_UNIT (unit, a->occupied & ~plan->staying) {
        if (!has_unit(plan->live_through, unit))
            vacate(a, a->holders[unit]);
        else if (has_unit(plan->moving, unit))
            add_move(a, plan->new_units[unit], unit, a->holders[unit]);
        else
            evict(a, unit);
    }
    emit_parallel_copy(a, kept);
    /* Updates the state for the moves. Each goes from a register that the instruction reads or writes to a
     * register that it leaves alone. So no destination is another move's source, and the order does not
     * matter. */
    FOR_EACH_UNIT (unit, plan->moving) {
        if (!a->holders[unit]->is_in_web)
            a->holders[unit]->preferred_unit = plan->new_units[unit];
        relocate(a, unit, plan->new_units[unit]);
    }
}

bool assign_constrained_instruction(Allocator *a, InstrInfo *instr)
{
    RegisterPlan plan; /* Its arrays are large, and need no clearing. */
    plan.instr = instr;
    plan.signature = signature_of(a->function, instr->instruction);
    plan.read = plan.early_clobbers = plan.live_through = 0;
    plan.written = is_returning_call(instr->instruction) ? a->call_clobbers : 0;
    for (uint32_t i = instr->count; i-- > instr->def_count;)
        instr->operands[i].variable->next_use = instr->operands[i].next_use;
    FOR_EACH_UNIT (unit, a->occupied)
        if (a->holders[unit]->next_use != DEAD)
            plan.live_through |= bit_of(unit);
    if (!plan_operands(a, &plan))
        return fail_on(a->function, instr->instruction, "give it fewer operands or clobbers",
                       "%s has too few registers for this", a->function->target->name);
    plan_live_through(a, &plan);
    carry_out(a, &plan);
    FOR_EACH_SOURCE (source, instr)
        rewrite_operand(a, source, source->unit);
    FOR_EACH_RESULT (result, instr)
        rewrite_result(a, result, result->unit);
    if (instr->has_clobbers)
        a->next_calls = instr->calls_after;
    a->before = instr->instruction->next;
    FOR_EACH_RESULT (result, instr)
        if (result->variable->next_use != DEAD && instr->instruction->opcode != INLINEASM_BR)
            move_to_callee_saved(a, result->unit);
    return true;
}
