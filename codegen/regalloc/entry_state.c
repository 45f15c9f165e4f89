/* Chooses what the registers hold at the start of a block, which is Braun and Hack's set W_entry. It needs
 * the exit states of the block's forward predecessors, and the block's next uses.
 *
 * A block with one predecessor goes on with that block's registers. At a join, a variable keeps a register if
 * it arrives in one about half of the time or more. A loop header also gets the variables that the loop will
 * use, so that their reloads happen before the loop. These choices are speculative: sink_reloads.c undoes the
 * bad ones.
 *
 * The state at the block's end is recorded here too, and each edge's two states are compared once both are
 * known. */
#include "codegen/regalloc/register_state.h"

/* A candidate's weight must reach this share of the total frequency of the block's forward in-edges. The
 * share is just under a half, so that rounding cannot exclude a variable that one of two equally likely
 * predecessors has in a register. */
#define MIN_WEIGHT_SHARE 0.49F
/* A use of a constant counts for less than its frequency, since rematerializing is cheaper than reloading. */
#define CONSTANT_USE_WEIGHT 0.25F
/* How many uses of constants a loop header considers. The bound keeps the time linear in deep nests. */
enum { MAX_LOOP_CONSTANTS = 256 };

/* Whether the variable has a use ahead. find_next_uses sees only the constants that this block reads, so any
 * other constant is looked up here. */
static inline bool has_next_use(Allocator *a, RegVariable *variable)
{
    if (variable->next_use == DEAD && variable->is_constant) {
        track_constant(a, variable);
        variable->range_end = 0;
        variable->avoided_units = 0;
    }
    return variable->next_use != DEAD;
}

static bool is_used_in_loop(const Allocator *a, const RegVariable *variable)
{
    return variable->next_use != DEAD && is_within_loop(a, variable->next_use);
}

/* Takes over the registers `units` from a predecessor's exit state, except those whose variables are dead. */
static inline void inherit(Allocator *a, RegVariable *const *holders, RegSet units, RegSet dirty)
{
    FOR_EACH_UNIT (unit, units) {
        RegVariable *variable = holders[unit];
        if (!has_next_use(a, variable)) {
            units &= ~bit_of(unit);
            continue;
        }
        variable->unit = (uint8_t)unit;
        a->holders[unit] = variable;
        a->last_reference[unit] = NULL;
    }
    a->occupied = units;
    a->dirty = dirty;
}

static void occupy_at_entry(Allocator *a, RegUnit unit, RegVariable *variable, bool is_dirty)
{
    occupy(a, unit, variable, is_dirty);
    a->last_reference[unit] = NULL;
    if (variable->node == a->node) {
        variable->def_unit = (uint8_t)unit;
        a->info->phi_units |= variable->is_phi ? bit_of(unit) : 0;
    }
}

/* Keeps the variables that arrive in the same register on every forward edge, which leaves nothing to choose.
 * Returns their registers, including those of the variables that are dead. */
static RegSet inherit_common_registers(Allocator *a)
{
    const RegState *first = &block_info(a, a->node->in->from)->exit;
    RegSet common = first->occupied, dirty = first->dirty;
    for (const CfgEdge *edge = a->node->in->next_in; edge && !is_back_edge(edge) && common;
         edge = edge->next_in) {
        const RegState *exit = &block_info(a, edge->from)->exit;
        common &= exit->occupied;
        dirty |= exit->dirty;
        FOR_EACH_UNIT (unit, common)
            if (exit->holders[unit] != first->holders[unit])
                common &= ~bit_of(unit);
    }
    inherit(a, first->holders, common, dirty);
    return common;
}

/* Makes the variable a candidate, if it is none yet, and adds to its weight. `unit` may be NO_UNIT. */
static inline void add_weight(Allocator *a, RegVariable *variable, RegUnit unit, bool is_dirty, float weight)
{
    if (variable->index >= a->candidates.count || a->candidates.items[variable->index].variable != variable) {
        variable->index = a->candidates.count;
        ARRAY_PUSH(&a->arena, a->candidates,
                   (EntryCandidate){variable, 0, weight, unit, unit == NO_UNIT ? 0 : weight, is_dirty});
        return;
    }
    EntryCandidate *candidate = &a->candidates.items[variable->index];
    candidate->weight += weight;
    candidate->is_dirty |= is_dirty;
    if (unit == candidate->unit) {
        candidate->unit_weight += weight;
    } else if (unit != NO_UNIT && weight > candidate->unit_weight) {
        candidate->unit = unit;
        candidate->unit_weight = weight;
    }
}

/* Adds each forward edge's frequency to the weights of the variables that are in registers other than
 * `settled` on that edge, and returns the total frequency of those edges. A PHI gets the weight of every
 * edge, except where its input is in no register and shares the PHI's spill slot: there, a spilled PHI costs
 * nothing. */
static float weigh_predecessors(Allocator *a, RegSet settled)
{
    const BlockInfo *info = a->info;
    float total = 0;
    for (const CfgEdge *edge = a->node->in; edge && !is_back_edge(edge); edge = edge->next_in) {
        const RegState *exit = &block_info(a, edge->from)->exit;
        total += edge->frequency;
        FOR_EACH_UNIT (unit, exit->occupied & ~settled)
            if (has_next_use(a, exit->holders[unit]))
                add_weight(a, exit->holders[unit], unit, has_unit(exit->dirty, unit), edge->frequency);
        for (uint32_t i = 0; i < info->phi_count; i++) {
            RegVariable *phi = info->live[i].variable, *input = edge_info(a, edge)->phi_inputs[i];
            RegUnit unit = input->is_constant ? NO_UNIT : find_unit(exit, input);
            bool is_in_phi_slot = unit == NO_UNIT && slot_owner(input) == slot_owner(phi);
            if (phi->next_use != DEAD && !is_in_phi_slot)
                add_weight(a, phi, unit, true, edge->frequency);
        }
    }
    return total;
}

/* A live variable that the loop uses weighs as if every edge brought it in a register. */
static void weigh_loop_uses(Allocator *a, float entry_frequency)
{
    const BlockInfo *info = a->info;
    for (uint32_t i = 0; i < info->live_count; i++)
        if (is_used_in_loop(a, info->live[i].variable))
            add_weight(a, info->live[i].variable, NO_UNIT, i < info->phi_count, entry_frequency);
    const UseSite *site = info->constants;
    for (uint32_t count = 0; site && site->node < a->node->loop_end && count < MAX_LOOP_CONSTANTS; count++) {
        if (has_next_use(a, site->variable))
            add_weight(a, site->variable, NO_UNIT, false, site->node->frequency * CONSTANT_USE_WEIGHT);
        site = site->next_constant;
    }
}

/* Frees registers that inherit_common_registers has filled, so that their variables compete with the other
 * candidates. */
static void reconsider(Allocator *a, RegSet units, float entry_frequency)
{
    FOR_EACH_UNIT (unit, units) {
        add_weight(a, a->holders[unit], unit, has_unit(a->dirty, unit), entry_frequency);
        vacate(a, a->holders[unit]);
    }
}

static bool is_eligible(const Allocator *a, const EntryCandidate *candidate, RegSet bank,
                        float entry_frequency)
{
    return candidate->weight >= entry_frequency * MIN_WEIGHT_SHARE &&
           (a->classes[candidate->variable->class_id].units & bank);
}

/* Whether the bank has a free register for each of its eligible candidates. */
static bool do_all_fit(const Allocator *a, RegSet bank, float entry_frequency)
{
    RegSet free = bank & ~a->occupied;
    for (uint32_t i = 0; i < a->candidates.count; i++) {
        if (!is_eligible(a, &a->candidates.items[i], bank, entry_frequency))
            continue;
        if (!free)
            return false;
        free &= free - 1;
    }
    return true;
}

/* Of the bank's eligible candidates, takes as many as there are free registers, and sorts them into `best` by
 * rising eviction score. Returns their number. `best` needs room for one more, which the insertion pushes
 * out. */
static uint32_t select_candidates(Allocator *a, RegSet bank, float entry_frequency,
                                  const EntryCandidate **best)
{
    uint32_t count = 0;
    RegSet free = bank & ~a->occupied;
    for (EntryCandidate *at = a->candidates.items, *end = at + a->candidates.count; at < end; at++) {
        if (!is_eligible(a, at, bank, entry_frequency))
            continue;
        /* Twice the least share is 98%. A candidate below that needs a reload on some edge. */
        a->has_speculative_reloads |=
            at->weight < entry_frequency * MIN_WEIGHT_SHARE * 2 || is_loop_header(a->node);
        at->eviction_score = eviction_score(at->variable, at->variable->is_phi && at->is_dirty, a->position);
        uint32_t index = count;
        for (; index && best[index - 1]->eviction_score > at->eviction_score; index--)
            best[index] = best[index - 1];
        best[index] = at;
        count += free != 0;
        free &= free - 1;
    }
    return count;
}

/* Does nothing if the candidate has a register already, or if `unit` is not free. */
static inline void try_assign(Allocator *a, const EntryCandidate *candidate, RegUnit unit)
{
    if (candidate->variable->unit == NO_UNIT && unit != NO_UNIT && !has_unit(a->occupied, unit))
        occupy_at_entry(a, unit, candidate->variable, candidate->is_dirty);
}

/* The kinds of variable in a loop, from the costliest to spill around a call to the cheapest. A loop-carried
 * variable needs a store and a reload, an invariant a reload, and a constant a rematerialization. */
typedef enum LoopValueKind { LOOP_CARRIED, LOOP_INVARIANT, LOOP_CONSTANT } LoopValueKind;

static LoopValueKind loop_value_kind(const Allocator *a, const RegVariable *variable)
{
    if (variable->is_constant)
        return LOOP_CONSTANT;
    return variable->node == a->node ? LOOP_CARRIED : LOOP_INVARIANT;
}

/* In a loop with calls, the callee-saved registers go to the candidates that would cost most to spill. */
static void assign_callee_saved(Allocator *a, RegSet bank, const EntryCandidate **best, uint32_t count)
{
    const EntryCandidate *chosen[UNIT_COUNT];
    uint32_t chosen_count = 0, register_count = count_units(a->callee_saved & bank);
    for (LoopValueKind kind = LOOP_CARRIED; kind <= LOOP_CONSTANT; kind++)
        for (uint32_t i = 0; i < count && chosen_count < register_count; i++)
            if (loop_value_kind(a, best[i]->variable) == kind && is_used_in_loop(a, best[i]->variable) &&
                (kind == LOOP_CONSTANT || crosses_call(a, best[i]->variable)))
                chosen[chosen_count++] = best[i];
    for (uint32_t i = 0; i < chosen_count; i++)
        if (a->callee_saved & unit_bit(chosen[i]->unit))
            try_assign(a, chosen[i], chosen[i]->unit);
    RegSet arriving = 0;
    for (uint32_t i = 0; i < count; i++)
        arriving |= unit_bit(best[i]->unit);
    for (uint32_t i = 0; i < chosen_count; i++) {
        RegSet free = a->callee_saved & variable_units(a, chosen[i]->variable) & ~a->occupied;
        try_assign(a, chosen[i], first_unit(prefer(free, ~arriving)));
    }
}

/* Handles the candidates that are live through a loop with calls, but unused in it. In a caller-saved
 * register, such a variable would be moved around each call. So it gets a free callee-saved register, or else
 * is spilled before the loop. Removes these candidates, and returns how many remain. */
static uint32_t settle_unused(Allocator *a, const EntryCandidate **best, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_used_in_loop(a, best[i]->variable) && (a->callee_saved & unit_bit(best[i]->unit)))
            try_assign(a, best[i], best[i]->unit);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const RegVariable *variable = best[i]->variable;
        if (variable->node == a->node || is_used_in_loop(a, variable))
            best[kept++] = best[i];
        else if (!variable->is_constant)
            try_assign(a, best[i], first_unit(a->callee_saved & variable_units(a, variable) & ~a->occupied));
    }
    return kept;
}

/* Gives each candidate the register in which it arrives if that is free, and otherwise any free register. The
 * block's PHIs choose after its live-ins, so a PHI's input that is still live keeps its register. */
static void assign_candidates(Allocator *a, RegSet bank, const EntryCandidate **best, uint32_t count)
{
    const CfgNode *node = a->node;
    if (is_loop_header(node) && loop_has_call(a, node)) {
        assign_callee_saved(a, bank, best, count);
        count = settle_unused(a, best, count);
    }
    for (uint32_t i = 0; i < count; i++)
        if (best[i]->variable->node != node)
            try_assign(a, best[i], best[i]->unit);
    for (uint32_t i = 0; i < count; i++)
        if (best[i]->variable->node == node)
            try_assign(a, best[i], best[i]->unit);
    for (uint32_t i = 0; i < count; i++) {
        const RegVariable *variable = best[i]->variable;
        if (variable->unit == NO_UNIT)
            try_assign(a, best[i], take_unit(a, variable, variable_units(a, variable) & ~a->occupied));
    }
}

/* Chooses the registers at a join or a loop header. Returns those that are known to hold the same variable on
 * every forward edge as in the block. */
static RegSet merge_predecessors(Allocator *a)
{
    bool is_header = is_loop_header(a->node);
    float entry_frequency = weigh_predecessors(a, is_header ? 0 : inherit_common_registers(a));
    RegSet common = a->occupied;
    if (is_header)
        weigh_loop_uses(a, entry_frequency);
    RegSet done = 0; /* The banks do not compete, so each is filled in turn. */
    for (uint32_t i = 0; i < a->candidates.count && done != a->allocatable; i++) {
        RegSet bank = a->classes[a->candidates.items[i].variable->class_id].bank_units & a->allocatable;
        if (done & bank)
            continue;
        done |= bank;
        if ((common & bank) && !do_all_fit(a, bank, entry_frequency)) {
            reconsider(a, common & bank, entry_frequency);
            common &= ~bank;
        }
        const EntryCandidate *best[UNIT_COUNT + 1];
        assign_candidates(a, bank, best, select_candidates(a, bank, entry_frequency, best));
    }
    a->candidates.count = 0;
    return common;
}

/* Fills in the edge's `in_place` and `moved`, except for the `known` registers, which are in place. */
static void compare_states(const Allocator *a, const CfgEdge *edge, RegSet known)
{
    const RegState *exit = &block_info(a, edge->from)->exit;
    const BlockInfo *to = block_info(a, edge->to);
    EdgeInfo *info = edge_info(a, edge);
    info->in_place = known;
    RegSet elsewhere = 0;
    FOR_EACH_UNIT (unit, to->entry.occupied & ~known) {
        if (state_has(exit, unit, incoming_variable(to, info, unit)))
            info->in_place |= bit_of(unit);
        else
            elsewhere |= bit_of(unit);
    }
    FOR_EACH_UNIT (unit, elsewhere)
        if (find_unit(exit, incoming_variable(to, info, unit)) != NO_UNIT)
            info->moved |= bit_of(unit);
}

/* Records the current state of the registers in `saved`. `holders` is an array with the current variables
 * that will not change. If it is NULL for lack of memory, the state is recorded as empty. */
static void save_state(const Allocator *a, RegState *saved, RegVariable *const *holders)
{
    RegSet occupied = holders ? a->occupied : 0;
    *saved = (RegState){occupied, a->dirty & occupied, holders};
}

static void enter_first_block(Allocator *a)
{
    RegState *parameters = &a->info->entry;
    FOR_EACH_UNIT (unit, parameters->occupied) {
        RegVariable *parameter = parameters->holders[unit];
        parameter->def_unit = (uint8_t)unit;
        if (parameter->next_use != DEAD)
            occupy_at_entry(a, unit, parameter, true);
    }
    save_state(a, parameters, parameters->holders);
}

static void enter_join(Allocator *a)
{
    RegSet common = 0;
    if (!a->info->has_unsplittable_edges)
        common = merge_predecessors(a);
    save_state(a, &a->info->entry, copy_holders(a, a->holders, a->occupied));
    for (const CfgEdge *edge = a->node->in; edge && !is_back_edge(edge); edge = edge->next_in)
        compare_states(a, edge, common & a->info->entry.occupied);
}

void enter_block(Allocator *a)
{
    const CfgNode *node = a->node;
    BlockInfo *info = a->info;
    a->position = info->start;
    a->block = node->block;
    a->before = node->block->first;
    a->loop_units = node->loop ? block_info(a, node->loop)->entry.occupied : 0;
    if (inherits_state(node, info)) {
        const RegState *before = &block_info(a, node->in->from)->exit;
        inherit(a, before->holders, before->occupied, before->dirty);
        save_state(a, &info->entry, before->holders);
        edge_info(a, node->in)->in_place = a->occupied;
    } else if (node->in_count) {
        enter_join(a);
    } else {
        enter_first_block(a);
    }
    a->unchanged = a->occupied;
    a->used = 0;
    /* At a loop's header, and in the first block after an inner loop, the variables of the header's entry
     * state get their registers there as `preferred_unit`. This avoids moves on the back edge. */
    if (node->loop && (is_loop_header(node) || node->loop != node[-1].loop)) {
        const RegState *header = &block_info(a, node->loop)->entry;
        a->loop_units = header->occupied;
        FOR_EACH_UNIT (unit, header->occupied)
            header->holders[unit]->web->preferred_unit = (uint8_t)unit;
    }
    if (node == a->save_point && node->in_count <= 1)
        FOR_EACH_UNIT (unit, a->occupied)
            move_to_callee_saved(a, unit);
}

void leave_block(Allocator *a)
{
    BlockInfo *info = a->info;
    info->used = a->used;
    info->unchanged = a->unchanged & a->occupied;
    save_state(a, &info->exit,
               info->unchanged == a->occupied ? info->entry.holders
                                              : copy_holders(a, a->holders, a->occupied));
    FOR_EACH_UNIT (unit, a->occupied)
        a->holders[unit]->unit = NO_UNIT;
    a->occupied = 0;
    for (RegVariable *variable = a->live_outs; variable; variable = variable->link)
        variable->next_use = DEAD;
    a->live_outs = NULL;
    FOR_EACH_OUT_EDGE (edge, a->node)
        if (is_back_edge(edge))
            compare_states(a, edge, 0);
}
