/* Calls, returns and inline assembly: instructions that want certain units, or destroy them.
 *
 * The state that such an instruction needs is planned as a whole, and reached by one parallel move. */
#include "codegen/regalloc/allocator.h"
#include "mir/text/error.h"

typedef struct Plan {
    Variable *inputs[UNIT_COUNT];
    RegSet read, written;        /* By the instruction. */
    RegSet early;                /* Written before all is read. */
    RegSet surviving;            /* Their holders are needed afterwards. */
    RegSet staying;              /* And can remain where they are. */
    uint8_t refuges[UNIT_COUNT]; /* Where each of the others goes, or NO_UNIT. */
} Plan;

static RegUnit pick(RegSet allowed, RegSet preferred, RegUnit wish)
{
    if (allowed & preferred)
        allowed &= preferred;
    return allowed & unit_bit(wish) ? wish : first_unit(allowed);
}

static bool plan_input(Plan *plan, Step *step, Mention *source, RegUnit unit)
{
    if (unit == NO_UNIT || ((plan->read & unit_bit(unit)) && plan->inputs[unit] != source->variable))
        return false;
    source->unit = (uint8_t)unit;
    plan->inputs[unit] = source->variable;
    plan->read |= unit_bit(unit);
    if (source->tie != NO_TIE) {
        step->mentions[source->tie].unit = (uint8_t)unit;
        plan->written |= unit_bit(unit);
    }
    return true;
}

static RegUnit unit_for_input(const Allocator *a, const Plan *plan, const Mention *source)
{
    const Variable *variable = source->variable;
    bool is_tied = source->tie != NO_TIE;
    FOR_EACH_UNIT (unit, is_tied ? 0 : plan->read & ~plan->written)
        if (plan->inputs[unit] == variable)
            return unit;
    RegSet allowed = a->codegen->allocatable & ~plan->read & ~(is_tied ? plan->written : plan->early);
    return pick(allowed, ~a->state.occupied | unit_bit(variable->unit), variable->unit);
}

static bool plan_operands(const Allocator *a, Plan *plan)
{
    Step *step = a->step;
    FOR_EACH_RESULT (result, step) {
        result->unit = result->fixed;
        if (result->is_early || step->instruction->opcode < FIRST_TARGET_OPCODE)
            plan->early |= unit_bit(result->fixed);
    }
    FOR_EACH_SOURCE (source, step)
        if (source->fixed != NO_UNIT && !plan_input(plan, step, source, source->fixed))
            return false;
    FOR_EACH_SOURCE (source, step)
        if (source->fixed == NO_UNIT && !plan_input(plan, step, source, unit_for_input(a, plan, source)))
            return false;
    for (int is_early = 1; is_early >= 0; is_early--) {
        FOR_EACH_RESULT (result, step) {
            if (result->unit != NO_UNIT || result->is_early != is_early)
                continue;
            RegSet allowed = a->codegen->allocatable & ~plan->written & ~(is_early ? plan->read : 0);
            if (!allowed)
                return false;
            result->unit = (uint8_t)pick(allowed, ~plan->surviving, wished_unit(result));
            plan->written |= unit_bit(result->unit);
        }
    }
    return true;
}

/* The one that is needed first. */
static RegUnit most_urgent(const Allocator *a, RegSet units)
{
    RegUnit best = first_unit(units);
    FOR_EACH_UNIT (unit, units)
        if (a->holders[unit]->next_use < a->holders[best]->next_use)
            best = unit;
    return best;
}

/* One that stays although it is a constant, or is not needed again in this loop. */
static RegUnit find_idler(const Allocator *a, const Plan *plan, const Variable *displaced)
{
    bool is_near = displaced->next_use - a->position < BEYOND_LOOP;
    FOR_EACH_UNIT (unit, plan->staying & ~plan->read)
        if (a->holders[unit]->is_constant ||
            (is_near && a->holders[unit]->next_use - a->position >= BEYOND_LOOP))
            return unit;
    return NO_UNIT;
}

/* A move now saves a store and a load. For a clean variable it would only replace the load. */
static void plan_survivors(const Allocator *a, Plan *plan)
{
    RegSet free = a->codegen->allocatable & ~plan->written & ~plan->read;
    plan->staying = plan->surviving & free;
    FOR_EACH_UNIT (unit, plan->surviving & plan->read & ~plan->written)
        if (plan->inputs[unit] == a->holders[unit])
            plan->staying |= unit_bit(unit);
    free &= ~plan->staying;
    memset(plan->refuges, NO_UNIT, sizeof plan->refuges);
    bool has_room = a->codegen->allocatable & ~plan->written;
    for (RegSet displaced = has_room ? a->state.dirty & plan->surviving & ~plan->staying : 0; displaced;) {
        RegUnit unit = most_urgent(a, displaced);
        Variable *variable = a->holders[unit];
        displaced &= ~unit_bit(unit);
        RegUnit refuge =
            free ? pick(free, a->preserved, web_root(variable)->home) : find_idler(a, plan, variable);
        plan->refuges[unit] = (uint8_t)refuge;
        plan->staying &= ~unit_bit(refuge);
        free &= ~unit_bit(refuge);
    }
}

static void follow_plan(Allocator *a, const Plan *plan)
{
    RegSet kept = plan->staying, moving = 0;
    FOR_EACH_UNIT (unit, plan->read) {
        Variable *variable = plan->inputs[unit];
        note_read(a, variable);
        if (variable->unit == unit)
            kept |= unit_bit(unit);
        else
            add_move(a, unit, variable->unit, variable);
    }
    FOR_EACH_UNIT (unit, a->state.occupied & ~plan->staying) {
        if (!(plan->surviving & unit_bit(unit))) {
            vacate(a, unit);
        } else if (plan->refuges[unit] == NO_UNIT) {
            evict(a, unit);
        } else {
            add_move(a, plan->refuges[unit], unit, a->holders[unit]);
            moving |= unit_bit(unit);
        }
    }
    emit_moves(a, kept);
    /* A refuge is neither read nor written, so what moves never stands in one. */
    FOR_EACH_UNIT (unit, moving) {
        if (!a->holders[unit]->web)
            a->holders[unit]->home = plan->refuges[unit];
        relocate(a, unit, plan->refuges[unit]);
    }
}

void assign_constrained_step(Allocator *a)
{
    Step *step = a->step;
    Plan plan;
    plan.read = plan.early = plan.surviving = 0;
    plan.written = step->clobbers;
    pass_sources(step);
    FOR_EACH_UNIT (unit, a->state.occupied)
        if (a->holders[unit]->next_use != DEAD)
            plan.surviving |= unit_bit(unit);
    if (!plan_operands(a, &plan)) {
        fail_on(a->function, step->instruction, "give it fewer operands or clobbers",
                "%s has too few registers for this", a->function->target->name);
        return;
    }
    plan_survivors(a, &plan);
    follow_plan(a, &plan);
    finish_step(a);
    a->before = step->instruction->next;
    FOR_EACH_RESULT (result, step)
        if (result->next_use != DEAD && step->instruction->opcode != INLINEASM_BR)
            shelter(a, result->unit);
}
