/* Decides what the units hold when a block is entered.
 *
 * A block with one predecessor goes on where that left off. Where several meet, what most of them have in a
 * unit stays there. A loop also gets what it will use, so that the loads happen before it. These are guesses:
 * sink_reloads takes back those that turn out idle. */
#include "codegen/regalloc/allocator.h"

/* How many sites of constants a loop looks through. */
enum { MOST_LOOP_CONSTANTS = 256 };

static bool is_needed(Allocator *a, Variable *variable)
{
    if (variable->is_constant && variable->next_use == DEAD) {
        variable->next_use = next_use_of_constant(a, variable);
        variable->hint = NO_UNIT;
        variable->contested = 0;
        variable->meets_call = false;
        ARRAY_PUSH(&a->arena, a->live_outs, variable);
    }
    return variable->next_use != DEAD;
}

static void admit(Allocator *a, RegUnit unit, Variable *variable, bool is_dirty)
{
    occupy(a, unit, variable, is_dirty);
    variable->origin = (uint8_t)unit;
    if (variable->node == a->node)
        variable->def_unit = (uint8_t)unit;
}

static void inherit(Allocator *a, const State *state)
{
    FOR_EACH_UNIT (unit, state->occupied)
        if (is_needed(a, state->holders[unit]))
            admit(a, unit, state->holders[unit], state->dirty & unit_bit(unit));
}

/* ---- Candidates ---- */

/* NULL without memory. */
static Candidate *nominate(Allocator *a, Variable *variable)
{
    if (!variable->candidate) {
        if (!ARRAY_PUSH(&a->arena, a->candidates, (Candidate){variable, .wish = NO_UNIT}))
            return NULL;
        variable->candidate = a->candidates.count;
    }
    return &a->candidates.items[variable->candidate - 1];
}

static void vote(Allocator *a, Variable *variable, RegUnit unit, bool is_dirty, float frequency)
{
    Candidate *candidate = nominate(a, variable);
    if (!candidate)
        return;
    candidate->presence += frequency;
    candidate->is_dirty |= is_dirty;
    if (unit == candidate->wish) {
        candidate->wish_presence += frequency;
    } else if (unit != NO_UNIT && frequency > candidate->wish_presence) {
        candidate->wish = unit;
        candidate->wish_presence = frequency;
    }
}

/* Returns how often the block is entered from those that are done. */
static float poll_predecessors(Allocator *a)
{
    const Region *region = region_of(a, a->node);
    float total = 0;
    for (const Arc *arc = a->node->in; arc && !is_back_arc(arc); arc = arc->next_in) {
        const State *exit = &region_of(a, arc->from)->exit;
        total += arc->frequency;
        FOR_EACH_UNIT (unit, exit->occupied)
            if (is_needed(a, exit->holders[unit]))
                vote(a, exit->holders[unit], unit, exit->dirty & unit_bit(unit), arc->frequency);
        for (uint32_t i = 0; i < region->phi_count; i++) {
            Variable *phi = region->live[i].variable, *argument = arguments_of(a, arc)[i];
            RegUnit unit = argument->is_constant ? NO_UNIT : find_unit(exit, argument);
            bool is_in_own_slot = unit == NO_UNIT && slot_owner(argument) == slot_owner(phi);
            if (phi->next_use != DEAD && !is_in_own_slot)
                vote(a, phi, unit, true, arc->frequency);
        }
    }
    return total;
}

static bool is_needed_in_loop(const Allocator *a, const Variable *variable)
{
    return variable->next_use != DEAD && variable->next_use - a->position < BEYOND_LOOP;
}

static void poll_loop(Allocator *a, float total)
{
    const Region *region = region_of(a, a->node);
    for (uint32_t i = 0; i < region->live_count; i++)
        if (is_needed_in_loop(a, region->live[i].variable))
            vote(a, region->live[i].variable, NO_UNIT, i < region->phi_count, total);
    uint32_t count = 0;
    for (const Site *site = region->constants;
         site && site->node < a->node->loop_end && count < MOST_LOOP_CONSTANTS;
         site = site->next_constant, count++)
        if (is_needed(a, site->variable))
            vote(a, site->variable, NO_UNIT, false, site->node->frequency / 4);
}

/* Leaves the best at the front, in order, and returns their number. */
static uint32_t elect(Allocator *a, float quorum)
{
    Candidate *candidates = a->candidates.items;
    uint32_t count = 0, seats = (uint32_t)__builtin_popcount(a->codegen->allocatable);
    for (uint32_t i = 0; i < a->candidates.count; i++) {
        Candidate candidate = candidates[i];
        candidate.variable->candidate = 0;
        if (candidate.presence < quorum)
            continue;
        a->may_have_idle_units |= candidate.presence < quorum * 2 || is_loop_header(a->node);
        candidate.dispensability =
            dispensability(candidate.variable, candidate.variable->is_phi && candidate.is_dirty, a->position);
        uint32_t place = count;
        for (; place && candidates[place - 1].dispensability > candidate.dispensability; place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = candidate;
        count = MIN(count + 1, seats);
    }
    a->candidates.count = 0;
    return count;
}

/* ---- Seats ---- */

static void seat(Allocator *a, const Candidate *candidate, RegUnit unit)
{
    if (candidate->variable->unit == NO_UNIT && unit != NO_UNIT && !(a->state.occupied & unit_bit(unit)))
        admit(a, unit, candidate->variable, candidate->is_dirty);
}

/* What the loop carries round would cost a store as well as a load, and in a slot BPF's verifier loses track
 * of how fast it grows. A constant costs neither. */
typedef enum Claim { CLAIM_CARRIED, CLAIM_INVARIANT, CLAIM_CONSTANT } Claim;

static Claim claim_of(const Allocator *a, const Variable *variable)
{
    return variable->is_constant       ? CLAIM_CONSTANT
           : variable->node == a->node ? CLAIM_CARRIED
                                       : CLAIM_INVARIANT;
}

/* In a loop with calls, the preserved units go to the variables that need them most. */
static void seat_survivors(Allocator *a, const Candidate *candidates, uint32_t count)
{
    const Candidate *chosen[UNIT_COUNT];
    uint32_t chosen_count = 0, seats = (uint32_t)__builtin_popcount(a->preserved);
    for (Claim claim = CLAIM_CARRIED; claim <= CLAIM_CONSTANT; claim++)
        for (const Candidate *at = candidates; at < candidates + count && chosen_count < seats; at++)
            if (claim_of(a, at->variable) == claim && is_needed_in_loop(a, at->variable) &&
                (claim == CLAIM_CONSTANT || at->variable->meets_call))
                chosen[chosen_count++] = at;
    for (uint32_t i = 0; i < chosen_count; i++)
        if (a->preserved & unit_bit(chosen[i]->wish))
            seat(a, chosen[i], chosen[i]->wish);
    RegSet wished = 0;
    for (uint32_t i = 0; i < count; i++)
        wished |= unit_bit(candidates[i].wish);
    for (uint32_t i = 0; i < chosen_count; i++) {
        RegSet free = a->preserved & ~a->state.occupied;
        seat(a, chosen[i], first_unit(free & ~wished ? free & ~wished : free));
    }
}

static void seat_candidates(Allocator *a, const Candidate *candidates, uint32_t count)
{
    const Node *node = a->node;
    if (is_loop_header(node) &&
        region_of(a, node->loop_end - 1)[1].calls_before > region_of(a, node)->calls_before)
        seat_survivors(a, candidates, count);
    for (int is_own = 0; is_own <= 1; is_own++)
        for (const Candidate *at = candidates; at < candidates + count; at++)
            if ((at->variable->node == node) == is_own)
                seat(a, at, at->wish);
    for (const Candidate *at = candidates; at < candidates + count; at++) {
        Variable *variable = at->variable;
        if (variable->unit != NO_UNIT)
            continue;
        Mention mention = {variable, .next_use = variable->next_use, .contested = variable->contested,
                           .hint = variable->hint, .meets_call = variable->meets_call};
        seat(a, at, choose_unit(a, &mention, a->codegen->allocatable & ~a->state.occupied));
    }
}

static void merge(Allocator *a)
{
    float total = poll_predecessors(a);
    if (is_loop_header(a->node))
        poll_loop(a, total);
    uint32_t count = elect(a, total * 0.49F);
    seat_candidates(a, a->candidates.items, count);
}

/* Whatever is in a unit at the top of the loop should be there again at the bottom. */
static void adopt_homes(const State *loop)
{
    FOR_EACH_UNIT (unit, loop->occupied)
        web_root(loop->holders[unit])->home = (uint8_t)unit;
}

static void save_state(const Allocator *a, State *saved)
{
    saved->occupied = a->state.occupied;
    saved->dirty = a->state.dirty;
    FOR_EACH_UNIT (unit, saved->occupied)
        saved->holders[unit] = a->holders[unit];
}

void enter_block(Allocator *a)
{
    const Node *node = a->node;
    Region *region = region_of(a, node);
    a->position = region->start;
    a->block = node->block;
    a->before = node->block->first;
    a->used = 0;
    memset((void *)a->touches, 0, a->unit_limit * sizeof(Instruction *));
    if (!node->index) {
        region->entry.dirty = region->entry.occupied;
        FOR_EACH_UNIT (unit, region->entry.occupied)
            region->entry.holders[unit]->def_unit = (uint8_t)unit;
        inherit(a, &region->entry);
    } else if (node->in_count == 1 && !region->phi_count) {
        inherit(a, &region_of(a, node->in->from)->exit);
    } else if (!region->is_rigid) {
        merge(a);
    }
    save_state(a, &region->entry);
    if (node->loop && (is_loop_header(node) || node->loop != node[-1].loop))
        adopt_homes(&region_of(a, node->loop)->entry);
    FOR_EACH_UNIT (unit, node->index ? 0 : a->state.occupied)
        shelter(a, unit);
}

void leave_block(Allocator *a)
{
    Region *region = region_of(a, a->node);
    save_state(a, &region->exit);
    region->used = a->used;
    FOR_EACH_UNIT (unit, a->state.occupied) {
        region->origins[unit] = a->holders[unit]->origin;
        vacate(a, unit);
    }
    while (a->live_outs.count)
        a->live_outs.items[--a->live_outs.count]->next_use = DEAD;
}
