/* A backward scan of one block, just before its registers are assigned. It records in each OperandInfo what
 * lies ahead of the variable: the next use, a call, a register hint. It leaves the variables themselves with
 * the same facts for the start of the block. During the scan, a variable is live if its `next_use` is not
 * DEAD.
 *
 * In SSA form two variables interfere only if one is live where the other is defined. So the scan also finds
 * the members of a web that cannot share the web's slot. */
#include "codegen/regalloc/allocator.h"

typedef struct BackwardScan {
    Allocator *a;
    uint32_t calls;     /* The calls that the scan has passed. */
    uint32_t next_call; /* The position of the nearest later call, or UINT32_MAX. */
    RegSet hinted;      /* The registers that the live variables want. */
} BackwardScan;

static bool shares_web_slot(const RegVariable *variable)
{
    return variable->web && !variable->interferes_with_web;
}

/* Called at the end of the variable's live range in this block, which the scan meets first. */
static void open_live_range(const BackwardScan *scan, RegVariable *variable)
{
    variable->hint = NO_UNIT;
    variable->crosses_call = false;
    variable->avoided_units = scan->hinted;
    variable->calls_after = scan->calls;
    if (shares_web_slot(variable))
        variable->web->live_members++;
    if (variable->is_constant)
        track_constant(scan->a, variable);
}

/* A member that is defined while another is live gets its own slot. The root keeps the web's slot: it is
 * defined first, so an interference with the root shows at the other member's definition. */
static void check_interference(RegVariable *defined)
{
    if (shares_web_slot(defined) && defined->web != defined && defined->web->live_members > 1) {
        defined->web->live_members--;
        defined->interferes_with_web = true;
    }
}

static void scan_live_outs(BackwardScan *scan)
{
    Allocator *a = scan->a;
    FOR_EACH_OUT_EDGE (edge, a->node) {
        const BlockInfo *next = block_info(a, edge->to);
        uint32_t arrival = block_info(a, a->node)->end + edge_length(edge);
        for (uint32_t i = 0; i < next->live_count; i++) {
            RegVariable *variable = i < next->phi_count ? phi_inputs(a, edge)[i] : next->live[i].variable;
            if (variable->is_constant)
                continue;
            if (variable->next_use == DEAD) {
                open_live_range(scan, variable);
                variable->next_use = UINT32_MAX;
                ARRAY_PUSH(&a->arena, a->live_outs, variable);
            }
            variable->next_use = MIN(variable->next_use, arrival + next->live[i].distance);
            variable->crosses_call |= next->live[i].crosses_call;
            if (variable->node == a->node && !variable->is_phi) /* This block will choose its register. */
                scan->hinted |= unit_bit(web_root(variable)->preferred_unit);
        }
    }
}

static bool crosses_call(const BackwardScan *scan, const RegVariable *variable)
{
    return variable->crosses_call || variable->calls_after != scan->calls;
}

/* Copies into the operand what the scan knows of its variable just after the instruction. */
static void annotate(const BackwardScan *scan, OperandInfo *operand)
{
    const RegVariable *variable = operand->variable;
    bool is_live = variable->next_use != DEAD;
    operand->next_use = variable->next_use;
    operand->hint = is_live ? variable->hint : NO_UNIT;
    operand->avoided_units = is_live ? variable->avoided_units : scan->hinted;
    operand->crosses_call = is_live && crosses_call(scan, variable);
}

/* A source that dies in a two-address instruction passes its register on to the result, and so inherits the
 * result's hints. If the tied source lives on, the other source may take its place by commuting. */
static void propagate_hints(InstrInfo *instr, OperandInfo *tied)
{
    const OperandInfo *result = &instr->operands[tied->tied_to];
    if (tied->next_use != DEAD && can_commute(instr, tied))
        tied++;
    RegVariable *source = tied->variable;
    if (tied->next_use != DEAD || source->is_constant)
        return;
    source->hint = result->hint;
    source->avoided_units = result->avoided_units;
    source->crosses_call = result->crosses_call;
    if (!source->web)
        source->tied_result = end_of_ties(result->variable);
}

static void scan_results(BackwardScan *scan, InstrInfo *instr)
{
    FOR_EACH_RESULT (result, instr) {
        annotate(scan, result);
        check_interference(result->variable);
    }
    FOR_EACH_RESULT (result, instr) {
        RegVariable *variable = result->variable;
        if (shares_web_slot(variable))
            variable->web->live_members--;
        scan->hinted &= ~unit_bit(result->hint);
        variable->next_use = DEAD;
    }
}

/* All sources are annotated before any is made live, since one variable may be read twice. */
static void scan_sources(BackwardScan *scan, InstrInfo *instr)
{
    FOR_EACH_SOURCE (source, instr) {
        if (source->variable->is_constant && source->variable->next_use == DEAD)
            open_live_range(scan, source->variable);
        annotate(scan, source);
    }
    OperandInfo *tied = NULL;
    FOR_EACH_SOURCE (source, instr) {
        RegVariable *variable = source->variable;
        if (variable->next_use == DEAD && !variable->is_constant)
            open_live_range(scan, variable);
        variable->next_use = instr->position;
        if (source->tied_to != NOT_TIED)
            tied = source;
        if (source->fixed_unit != NO_UNIT && !variable->is_constant) {
            variable->hint = source->fixed_unit;
            scan->hinted |= unit_bit(source->fixed_unit);
        }
    }
    if (tied && !instr->is_constrained) {
        propagate_hints(instr, tied);
        scan->hinted |= unit_bit(instr->operands[0].hint);
    }
}

static void finish_live_in(const BackwardScan *scan, RegVariable *variable)
{
    variable->crosses_call = crosses_call(scan, variable);
    if (variable->web)
        variable->web->live_members = 0;
}

void find_next_uses(Allocator *a)
{
    BackwardScan scan = {.a = a, .next_call = UINT32_MAX};
    const BlockInfo *info = block_info(a, a->node);
    scan_live_outs(&scan);
    for (InstrInfo *instr = info->last_instr; instr; instr = instr->previous) {
        scan_results(&scan, instr);
        if (instr->clobbers) {
            scan.calls++;
            scan.hinted = 0;
            if (instr->instruction->opcode >= FIRST_TARGET_OPCODE) /* Not inline assembly. */
                scan.next_call = instr->position;
        }
        instr->next_call = scan.next_call;
        scan_sources(&scan, instr);
    }
    /* PHIs and parameters are defined at the start. Only the first block has an entry state yet: the
     * parameters. */
    for (uint32_t i = 0; i < info->phi_count; i++)
        check_interference(info->live[i].variable);
    FOR_EACH_UNIT (unit, info->entry.occupied)
        check_interference(info->entry.holders[unit]);
    for (uint32_t i = 0; i < info->live_count; i++)
        finish_live_in(&scan, info->live[i].variable);
    FOR_EACH_UNIT (unit, info->entry.occupied)
        finish_live_in(&scan, info->entry.holders[unit]);
    for (uint32_t i = 0; i < a->live_outs.count; i++)
        if (a->live_outs.items[i]->is_constant)
            finish_live_in(&scan, a->live_outs.items[i]);
}
