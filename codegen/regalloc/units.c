/* Which variable each unit holds, which unit a variable should get, and which variable should go.
 *
 * What goes is what is needed last, as by Belady, weighted by what it costs to get it back. */
#include "codegen/regalloc/allocator.h"

void occupy(Allocator *a, RegUnit unit, Variable *variable, bool is_dirty)
{
    a->holders[unit] = variable;
    a->state.occupied |= unit_bit(unit);
    a->state.dirty |= is_dirty ? unit_bit(unit) : 0;
    variable->unit = (uint8_t)unit;
    Variable *root = web_root(variable);
    if (!root->has_settled)
        root->home = (uint8_t)unit;
    root->has_settled = true;
}

void vacate(Allocator *a, RegUnit unit)
{
    a->holders[unit]->unit = a->holders[unit]->origin = NO_UNIT;
    a->state.occupied &= ~unit_bit(unit);
    a->state.dirty &= ~unit_bit(unit);
}

void evict(Allocator *a, RegUnit unit)
{
    if (!(a->state.occupied & unit_bit(unit)))
        return;
    Variable *variable = a->holders[unit];
    if (a->state.dirty & unit_bit(unit))
        ARRAY_PUSH(&a->arena, a->evictions,
                   (Eviction){variable, a->node, a->touches[unit], (uint8_t)unit, variable->origin});
    vacate(a, unit);
}

void note_read(Allocator *a, const Variable *variable)
{
    a->used |= unit_bit(variable->origin);
}

void relocate(Allocator *a, RegUnit from, RegUnit to)
{
    Variable *variable = a->holders[from];
    bool is_dirty = a->state.dirty & unit_bit(from);
    uint8_t origin = variable->origin;
    note_read(a, variable);
    vacate(a, from);
    occupy(a, to, variable, is_dirty);
    variable->origin = origin;
}

void shelter(Allocator *a, RegUnit unit)
{
    Variable *variable = a->holders[unit], *root = web_root(variable->guide ? variable->guide : variable);
    RegSet free = a->preserved & ~a->state.occupied;
    if (!variable->meets_call || !free || (a->preserved & unit_bit(unit)))
        return;
    RegUnit safe = free & unit_bit(root->home) ? root->home : first_unit(free);
    emit_copy(a, safe, unit);
    relocate(a, unit, safe);
    if (root->node == variable->node)
        root->home = (uint8_t)safe;
}

uint64_t dispensability(const Variable *variable, bool is_dirty, uint32_t position)
{
    enum { CONSTANT = 6, LONG_CONSTANT = 3, CLEAN = 4, DIRTY = 2 };
    uint64_t factor = variable->is_constant ? (variable->inner ? LONG_CONSTANT : CONSTANT)
                      : is_dirty            ? DIRTY
                                            : CLEAN;
    return factor * (variable->next_use - position + 1);
}

/* One that was defined outside of the loop will be stored out there. */
static bool is_costly_to_store(const Allocator *a, RegUnit unit)
{
    return (a->state.dirty & unit_bit(unit)) &&
           a->holders[unit]->node >= (a->node->loop ? a->node->loop : a->flow.nodes);
}

static RegUnit choose_victim(const Allocator *a, RegSet allowed)
{
    RegUnit victim = NO_UNIT;
    uint64_t most = 0;
    FOR_EACH_UNIT (unit, allowed) {
        uint64_t score = dispensability(a->holders[unit], is_costly_to_store(a, unit), a->position);
        if (score > most) {
            most = score;
            victim = unit;
        }
    }
    return victim;
}

RegUnit wished_unit(const Mention *mention)
{
    Variable *variable = mention->variable, *leader = variable->guide ? variable->guide : variable;
    const Variable *root = web_root(leader);
    bool follows_web = leader->web && root->has_settled;
    return mention->hint != NO_UNIT && !follows_web ? mention->hint : root->home;
}

/* A constant that no loop counts on is only a guess at what will be needed. */
static bool holds_idle_constant(const Allocator *a, RegUnit unit)
{
    const State *loop = a->node->loop ? &region_of(a, a->node->loop)->entry : NULL;
    return a->holders[unit]->is_constant &&
           !(loop && (loop->occupied & unit_bit(unit)) && loop->holders[unit] == a->holders[unit]);
}

/* The next call will send its holder to the stack, and nothing reads it before. */
static bool is_doomed(const Allocator *a, RegUnit unit)
{
    return a->step && a->holders[unit]->next_use > a->step->next_call && !(a->preserved & unit_bit(unit)) &&
           !(a->preserved & ~a->state.occupied);
}

static RegSet narrowed(RegSet units, RegSet preferred)
{
    return units & preferred ? units & preferred : units;
}

/* A preserved unit whose holder deserves it less than a variable that is needed within the loop. */
static RegUnit find_shelter(const Allocator *a, const Mention *mention, RegSet allowed)
{
    RegUnit victim = choose_victim(a, allowed & a->preserved);
    if (victim == NO_UNIT || mention->variable->is_constant)
        return NO_UNIT;
    bool is_far = a->holders[victim]->next_use - a->position >= BEYOND_LOOP;
    return a->holders[victim]->is_constant || (is_far && mention->next_use - a->position < BEYOND_LOOP)
               ? victim
               : NO_UNIT;
}

RegUnit choose_unit(const Allocator *a, const Mention *mention, RegSet allowed)
{
    RegSet free = allowed & ~a->state.occupied;
    if (mention->meets_call && a->preserved) {
        RegUnit shelter = free & a->preserved ? NO_UNIT : find_shelter(a, mention, allowed);
        if (shelter != NO_UNIT)
            return shelter;
        if (free & a->preserved) {
            free &= a->preserved;
            allowed &= a->preserved;
        }
    }
    RegUnit wish = wished_unit(mention);
    if ((free & unit_bit(wish)) ||
        ((allowed & unit_bit(wish)) && !mention->variable->is_constant && holds_idle_constant(a, wish)) ||
        ((allowed & unit_bit(wish)) && is_doomed(a, wish)))
        return wish;
    if (free & unit_bit(mention->hint))
        return mention->hint;
    if (!free)
        return choose_victim(a, allowed);
    free = narrowed(free, ~mention->contested);
    if (a->node->loop)
        free = narrowed(free, ~region_of(a, a->node->loop)->entry.occupied);
    return first_unit(narrowed(free, ~a->preserved));
}
