/* Register allocation straight from SSA form, in one walk over the blocks: spilling, colouring, coalescing
 * and two-address forms are all decided as it goes, and PHIs become moves at the end. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/value_numbers.h"
#include "mir/text/error.h"

static bool has_node_for_each_block(const Allocator *a)
{
    FOR_EACH_BLOCK (block, a->function)
        if (!a->flow.of_block[block->id])
            return false;
    return true;
}

static bool begin(Allocator *a)
{
    Function *function = a->function;
    Arena *arena = &a->arena;
    if (!analyze_flow(&a->flow, function, arena) ||
        (!has_node_for_each_block(a) && !erase_unreachable_blocks(function)))
        return false;
    if (a->flow.nodes->in)
        return fail_at(function, (Origin){0}, "nothing may branch to the first block");
    size_t count = a->flow.count, limit = a->unit_limit = floor_log2(a->codegen->allocatable) + 1;
    a->preserved = a->codegen->allocatable & ~a->codegen->call_clobbers;
    a->constant_mask = (uint32_t)next_power_of_two(function->registers.count / 8) - 1;
    a->constants = ARENA_ARRAY(arena, Variable *, a->constant_mask + 1);
    a->regions = ARENA_ARRAY(arena, Region, count + 1);
    a->arguments = ARENA_ARRAY(arena, Variable **, a->flow.arc_count);
    a->edge_stores = ARENA_ARRAY(arena, RegSet, a->flow.arc_count);
    a->undefined = variable_create(a);
    for (size_t i = 0; i < count && !function->context->failed; i++) {
        Region *region = &a->regions[i];
        region->entry.holders = (Variable **)arena_allocate(arena, limit * sizeof(Variable *));
        region->exit.holders = (Variable **)arena_allocate(arena, limit * sizeof(Variable *));
        region->needs = arena_allocate(arena, limit * sizeof(float));
        region->origins = arena_allocate(arena, limit);
    }
    if (function->context->failed)
        return false;
    a->undefined->is_constant = true;
    return true;
}

static bool assign_units(Allocator *a)
{
    const Context *context = a->function->context;
    for (a->node = a->flow.nodes; a->node < a->flow.end && !context->failed; a->node++) {
        look_ahead(a);
        enter_block(a);
        for (a->step = region_of(a, a->node)->first_step; a->step && !context->failed;
             a->step = a->step->next) {
            a->position = a->step->position;
            a->before = a->step->instruction;
            assign_step(a);
        }
        leave_block(a);
    }
    return !context->failed;
}

/* Operands were given their units behind the back of the use lists, which nothing needs any more. */
static void forget_virtual_registers(Function *function)
{
    function->registers.count = 1;
    function->register_names.count = function->register_notes.count = 0;
    for (uint32_t i = 0; i < function->live_ins.count; i++)
        function->live_ins.items[i].copy = NO_REGISTER;
    function->has_left_ssa = true;
    function->tracks_liveness = false;
}

static bool allocate(Allocator *a)
{
    if (!begin(a) || !collect_variables(a) || !find_liveness(a))
        return false;
    if (may_share_slots(a))
        form_webs(a);
    if (!assign_units(a))
        return false;
    if (function_is_optimized(a->function))
        sink_reloads(a);
    if (!place_spills(a))
        return false;
    resolve_edges(a);
    forget_virtual_registers(a->function);
    return !a->function->context->failed;
}

bool assign_registers(Function *function)
{
    Allocator a = {
        .function = function, .codegen = function->target->codegen, .arena = arena_make(function->context)};
    a.state.holders = a.holders;
    bool has_succeeded = allocate(&a);
    arena_clear(&a.arena);
    return has_succeeded;
}

/* MIR that is written by hand may leave out `liveins`. What the entry reads before it writes comes from the
 * caller. */
static void complete_live_ins(Function *function)
{
    if (!function->first || function->source == function->module->ir_text)
        return;
    const TargetCodegen *codegen = function->target->codegen;
    Block *entry = function->first;
    RegSet unset = codegen->allocatable;
    for (uint32_t i = 0; i < entry->live_ins.count; i++)
        unset &= ~unit_bit(unit_of(codegen, entry->live_ins.items[i]));
    for (const Instruction *at = entry->first; at; at = at->next) {
        RegSet written = 0;
        for (const Operand *operand = at->operands; operand < at->operands + at->operand_count; operand++) {
            if (operand->kind != OPERAND_REGISTER || !is_physical(operand->reg))
                continue;
            RegSet unit = unit_bit(unit_of(codegen, operand->reg));
            if (operand->flags & IS_DEF) {
                written |= unit;
            } else if ((unset & unit) && !(operand->flags & (IS_UNDEF | IS_DEBUG_USE))) {
                block_add_live_in(entry, operand->reg);
                unset &= ~unit;
            }
        }
        unset &= ~written;
    }
}

bool allocate_registers(Function *function)
{
    complete_live_ins(function);
    return prepare_edges(function) && assign_registers(function);
}

bool allocate_and_audit(Function *function)
{
    complete_live_ins(function);
    if (!prepare_edges(function))
        return false;
    Ledger ledger;
    bool has_succeeded =
        write_ledger(&ledger, function) && assign_registers(function) && audit_allocation(&ledger);
    arena_clear(&ledger.arena);
    return has_succeeded;
}
