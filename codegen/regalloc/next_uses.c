/* A backward scan of one block, just before its registers are assigned. It records in each source's
 * OperandInfo where the variable is used next. It leaves each variable with what holds at its definition, or
 * at the start of the block: the next use, the end of the live range, and the hints for its register. Between
 * blocks, every variable's `next_use` is DEAD.
 *
 * The scan carries the set `hinted` of the registers that the live variables want. Only the registers outside
 * it matter, so it may have the bit of NO_UNIT.
 *
 * In SSA form two variables interfere only if one is live where the other is defined. So the scan also finds
 * the members of a web that cannot share the web's slot. */
#include "codegen/regalloc/allocator.h"

/* Returns the number of the web's members that share its slot and are live at the scan's position. The count
 * restarts in each block. A mark in the root's `index` tells which block the count belongs to. */
static uint32_t *live_members(const Allocator *a, RegVariable *root)
{
    uint32_t mark = mark_for(a->info->end);
    if (root->index != mark) {
        root->index = mark;
        root->live_members = 0;
    }
    return &root->live_members;
}

/* Called at the end of the variable's live range in this block, which the scan meets first. */
static inline void open_live_range(const Allocator *a, RegVariable *variable, uint32_t end, RegSet hinted)
{
    variable->hint = NO_UNIT;
    variable->range_end = end;
    variable->avoided_units = hinted;
    if (variable->shares_web_slot)
        ++*live_members(a, variable->web);
}

/* A member that is defined while another is live gets its own slot. The root keeps the web's slot: it is
 * defined first, so an interference with the root shows at the other member's definition. */
static void check_interference(const Allocator *a, RegVariable *defined)
{
    if (defined->shares_web_slot && defined->web != defined && *live_members(a, defined->web) > 1) {
        defined->web->live_members--;
        defined->shares_web_slot = false;
    }
}

/* Makes the variable live at the end of the block, for the sake of `later`, an entry in the live set of a
 * successor that starts at `arrival`. Returns the new set of hinted registers. */
static inline RegSet scan_live_out(Allocator *a, RegVariable *variable, const LiveVariable *later,
                                   uint32_t arrival, RegSet hinted)
{
    uint32_t next_use = arrival + later->distance;
    if (variable->next_use == DEAD) {
        open_live_range(a, variable, a->info->end, hinted);
        add_live_out(a, variable, next_use);
        if (variable->node == a->node && !variable->is_phi) /* This block will choose its register. */
            hinted |= bit_of(variable->web->preferred_unit);
    } else {
        variable->next_use = MIN(variable->next_use, next_use);
    }
    if (later->crosses_call)
        variable->range_end = BEYOND_CALL;
    return hinted;
}

/* Opens the live ranges of the variables that are live at the end of the block. Returns the preferred
 * registers of those that this block defines. */
static RegSet scan_live_outs(Allocator *a)
{
    RegSet hinted = 0;
    FOR_EACH_OUT_EDGE (edge, a->node) {
        const BlockInfo *next = block_info(a, edge->to);
        const LiveVariable *later = next->live, *end = later + next->live_count;
        if (later == end)
            continue;
        uint32_t arrival = a->info->end + edge_length(edge);
        for (uint32_t i = 0; i < next->phi_count; i++, later++) {
            RegVariable *input = edge_info(a, edge)->phi_inputs[i];
            if (!input->is_constant)
                hinted = scan_live_out(a, input, later, arrival, hinted);
        }
        for (; later < end; later++)
            hinted = scan_live_out(a, later->variable, later, arrival, hinted);
    }
    return hinted;
}

/* Whether this instruction is the last to use the variable, which it reads. Only the first source that names
 * the variable can tell. */
static bool dies_at(const InstrInfo *instr, const RegVariable *variable)
{
    const OperandInfo *source = &instr->operands[instr->def_count];
    while (source->variable != variable)
        source++;
    return source->next_use == DEAD;
}

/* A source that dies in a two-address instruction passes its register on to the result, and so inherits the
 * result's hints. If the tied source lives on, the other source may take its place by commuting. */
static inline void propagate_hints(const InstrInfo *instr)
{
    const RegVariable *result = instr->operands[0].variable;
    RegVariable *source = instr->operands[instr->tied].variable;
    if (!dies_at(instr, source)) {
        if (!can_commute(instr))
            return;
        source = instr->operands[instr->tied + 1].variable;
        if (!dies_at(instr, source))
            return;
    }
    if (source->is_constant)
        return;
    source->hint = result->hint;
    source->avoided_units = result->avoided_units;
    source->range_end = MAX(source->range_end, result->range_end);
    if (!source->is_in_web)
        source->end_of_ties = result->end_of_ties;
}

/* The results are defined at once, so all are checked before any leaves the count of its web. */
static void close_web_members(const Allocator *a, InstrInfo *instr)
{
    FOR_EACH_RESULT (result, instr)
        check_interference(a, result->variable);
    FOR_EACH_RESULT (result, instr)
        if (result->variable->shares_web_slot)
            --*live_members(a, result->variable->web);
}

/* This and scan_sources return the new set of hinted registers. */
static inline RegSet scan_results(const Allocator *a, InstrInfo *instr, RegSet hinted)
{
    bool defines_member = false;
    FOR_EACH_RESULT (result, instr) {
        defines_member |= result->variable->shares_web_slot;
        hinted &= ~bit_of(result->variable->hint);
    }
    if (defines_member)
        close_web_members(a, instr);
    return hinted;
}

/* If an instruction reads a variable twice, only the first source records the next use after the instruction.
 * So the assignment goes through the sources backwards, and applies that one last. */
static inline RegSet scan_sources(Allocator *a, InstrInfo *instr, RegSet hinted)
{
    uint32_t position = instr->position;
    FOR_EACH_SOURCE (source, instr) {
        RegVariable *variable = source->variable;
        if (variable->next_use == DEAD) {
            open_live_range(a, variable, position, hinted);
            if (variable->is_constant)
                track_constant(a, variable);
        }
        source->next_use = variable->next_use;
        variable->next_use = position;
        if (source->unit != NO_UNIT && !variable->is_constant) {
            variable->hint = source->unit;
            hinted |= bit_of(source->unit);
        }
    }
    if (instr->tied && !instr->is_constrained) {
        propagate_hints(instr);
        hinted |= bit_of(instr->operands[0].variable->hint);
    }
    return hinted;
}

void find_next_uses(Allocator *a)
{
    BlockInfo *info = a->info;
    a->next_calls = (NextCalls){NO_CALL, NO_CALL};
    RegSet hinted = scan_live_outs(a);
    InstrInfo *scanned = NULL;
    for (InstrInfo *instr = info->instrs, *previous; instr; instr = previous) {
        hinted = scan_results(a, instr, hinted);
        if (instr->has_clobbers) {
            hinted = 0;
            instr->calls_after = a->next_calls;
            a->next_calls.clobber = instr->position;
            if (instr->instruction->opcode >= FIRST_TARGET_OPCODE) /* Not inline assembly. */
                a->next_calls.call = instr->position;
        }
        hinted = scan_sources(a, instr, hinted);
        previous = instr->next;
        instr->next = scanned;
        scanned = instr;
    }
    info->instrs = scanned;
    /* PHIs and parameters are defined at the start. Only the first block has an entry state yet: the
     * parameters. */
    for (uint32_t i = 0; i < info->phi_count; i++)
        check_interference(a, info->live[i].variable);
    FOR_EACH_UNIT (unit, info->entry.occupied)
        check_interference(a, info->entry.holders[unit]);
}
