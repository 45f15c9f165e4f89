/* A walk backwards through a block, just before it is allocated. It tells each mention what lies ahead of its
 * variable: the next use, a call, a unit that it will be wanted in. It leaves the variables with the same
 * facts for the start of the block.
 *
 * In SSA form two variables overlap only if one is live where the other is defined, so this walk also finds
 * the members of a web that cannot share its slot. */
#include "codegen/regalloc/allocator.h"

typedef struct Lookout {
    Allocator *a;
    uint32_t calls; /* Passed so far. A variable's `mark` has the number at its death. */
    uint32_t next_call;
    RegSet wanted; /* By the variables that are live. */
} Lookout;

static bool counts_in_web(const Variable *variable)
{
    return variable->web && !variable->overlaps_web;
}

static void bring_to_life(const Lookout *lookout, Variable *variable)
{
    variable->hint = NO_UNIT;
    variable->meets_call = false;
    variable->contested = lookout->wanted;
    variable->mark = lookout->calls;
    if (counts_in_web(variable))
        variable->web->live_members++;
    if (variable->is_constant) {
        variable->next_use = next_use_of_constant(lookout->a, variable);
        ARRAY_PUSH(&lookout->a->arena, lookout->a->live_outs, variable);
    }
}

/* The root is defined first, so what overlaps it is found at that one's definition. */
static void check_overlap(Variable *defined)
{
    if (counts_in_web(defined) && defined->web != defined && defined->web->live_members > 1) {
        defined->web->live_members--;
        defined->overlaps_web = true;
    }
}

static void start_at_end(Lookout *lookout)
{
    Allocator *a = lookout->a;
    uint32_t end = region_of(a, a->node)->end;
    FOR_EACH_ARC_OUT (arc, a->node) {
        const Region *next = region_of(a, arc->to);
        uint32_t arrival = end + arc_length(arc);
        for (uint32_t i = 0; i < next->live_count; i++) {
            Variable *variable = i < next->phi_count ? arguments_of(a, arc)[i] : next->live[i].variable;
            if (variable->is_constant)
                continue;
            if (variable->next_use == DEAD) {
                bring_to_life(lookout, variable);
                variable->next_use = UINT32_MAX;
                ARRAY_PUSH(&a->arena, a->live_outs, variable);
            }
            variable->next_use = MIN(variable->next_use, arrival + next->live[i].distance);
            variable->meets_call |= next->live[i].meets_call;
            if (variable->node == a->node && !variable->is_phi)
                lookout->wanted |= unit_bit(web_root(variable)->home);
        }
    }
}

static void describe(const Lookout *lookout, Mention *mention)
{
    const Variable *variable = mention->variable;
    bool is_live = variable->next_use != DEAD;
    mention->next_use = variable->next_use;
    mention->hint = is_live ? variable->hint : NO_UNIT;
    mention->contested = is_live ? variable->contested : lookout->wanted;
    mention->meets_call = is_live && (variable->meets_call || variable->mark != lookout->calls);
}

/* A source that dies in a two-address instruction lives on as its result, and wants what that wants. */
static void pass_wishes_on(const Allocator *a, Step *step, Mention *tied)
{
    const Mention *result = &step->mentions[tied->tie];
    Mention *other = tied + 1;
    if (tied->next_use != DEAD && other < step->mentions + step->count && a->codegen->commutes &&
        a->codegen->commutes(step->instruction->opcode))
        tied = other;
    Variable *source = tied->variable;
    if (tied->next_use != DEAD || source->is_constant)
        return;
    source->hint = result->hint;
    source->contested = result->contested;
    source->meets_call = result->meets_call;
    if (!source->web)
        source->guide = result->variable->guide ? result->variable->guide : result->variable;
}

static void pass_step(Lookout *lookout, Step *step)
{
    FOR_EACH_RESULT (result, step) {
        describe(lookout, result);
        check_overlap(result->variable);
    }
    FOR_EACH_RESULT (result, step) {
        Variable *variable = result->variable;
        if (counts_in_web(variable))
            variable->web->live_members--;
        lookout->wanted &= ~unit_bit(result->hint);
        variable->next_use = DEAD;
    }
    if (step->clobbers) {
        lookout->calls++;
        lookout->wanted = 0;
        if (step->instruction->opcode >= FIRST_TARGET_OPCODE)
            lookout->next_call = step->position;
    }
    step->next_call = lookout->next_call;
    FOR_EACH_SOURCE (source, step) {
        if (source->variable->is_constant && source->variable->next_use == DEAD)
            bring_to_life(lookout, source->variable);
        describe(lookout, source);
    }
    Mention *tied = NULL;
    FOR_EACH_SOURCE (source, step) {
        Variable *variable = source->variable;
        if (variable->next_use == DEAD && !variable->is_constant)
            bring_to_life(lookout, variable);
        variable->next_use = step->position;
        if (source->tie != NO_TIE)
            tied = source;
        if (source->fixed != NO_UNIT && !variable->is_constant) {
            variable->hint = source->fixed;
            lookout->wanted |= unit_bit(source->fixed);
        }
    }
    if (tied && !step->is_constrained) {
        pass_wishes_on(lookout->a, step, tied);
        lookout->wanted |= unit_bit(step->mentions[0].hint);
    }
}

static void arrive_at_start(const Lookout *lookout, Variable *variable)
{
    variable->meets_call |= variable->mark != lookout->calls;
    if (variable->web)
        variable->web->live_members = 0;
}

void look_ahead(Allocator *a)
{
    Lookout lookout = {.a = a, .next_call = UINT32_MAX};
    const Region *region = region_of(a, a->node);
    start_at_end(&lookout);
    for (Step *step = region->last_step; step; step = step->previous)
        pass_step(&lookout, step);
    for (uint32_t i = 0; i < region->phi_count; i++)
        check_overlap(region->live[i].variable);
    FOR_EACH_UNIT (unit, region->entry.occupied) /* The parameters. */
        check_overlap(region->entry.holders[unit]);
    for (uint32_t i = 0; i < region->live_count; i++)
        arrive_at_start(&lookout, region->live[i].variable);
    FOR_EACH_UNIT (unit, region->entry.occupied)
        arrive_at_start(&lookout, region->entry.holders[unit]);
    for (uint32_t i = 0; i < a->live_outs.count; i++)
        if (a->live_outs.items[i]->is_constant)
            arrive_at_start(&lookout, a->live_outs.items[i]);
}
