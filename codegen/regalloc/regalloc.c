/* The pass regalloc. It needs selected MIR in SSA form, and leaves physical registers and spill slots, with
 * no PHI or COPY.
 *
 * Spilling follows Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form Programs", 2009:
 * Belady's rule of evicting the farthest next use, extended to a control-flow graph. Unlike there, the same
 * walk over the blocks also picks the registers, coalesces by hints and meets two-address constraints. There
 * is no interference graph. Afterwards, each edge gets the moves that reconcile its two blocks, and these
 * replace the PHIs.
 *
 * Without optimization the same stages run, but the steps that only improve the code are left out: see
 * `is_optimizing`. */
#include "codegen/codegen.h"
#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/checker.h"
#include "mir/analysis/control_flow.h"
#include "mir/text/error.h"

static bool initialize(Allocator *a)
{
    Function *function = a->function;
    Arena *arena = &a->arena;
    if (!analyze_loops(&a->loops, function))
        return false;
    bool are_all_reachable = true;
    FOR_EACH_BLOCK (block, function)
        are_all_reachable = are_all_reachable && a->loops.of_block[block->id];
    if (!are_all_reachable)
        erase_unreachable_blocks(function);
    if (a->loops.nodes->in)
        return fail_at(function, (Origin){0}, "nothing may branch to the first block");
    a->classes = a->codegen->classes.items;
    for (unsigned id = 1; id < a->codegen->classes.count; id++)
        a->restricted_classes |= (uint64_t)a->classes[id].is_restricted << id % 64;
    a->is_optimizing = function_is_optimized(function);
    a->allocatable = allocatable_units(function);
    a->call_clobbers = call_clobbers(function) & a->allocatable;
    a->callee_saved = a->allocatable & ~a->call_clobbers;
    /* With a target's own frame layout, callee-saved registers count as free of cost. */
    a->unsaved = a->codegen->lay_out_frame ? 0 : a->callee_saved;
    a->constants = hash_set_make(arena);
    a->blocks = ARENA_ARRAY(arena, BlockInfo, (size_t)a->loops.count + 1);
    a->edges = ARENA_ARRAY(arena, EdgeInfo, a->loops.edge_count);
    a->undefined = ARENA_ARRAY(arena, RegVariable *, a->codegen->classes.count);
    a->temporary_slots = ARENA_ARRAY(arena, TemporarySlots, a->codegen->classes.count);
    a->blank_variable = (RegVariable){.unit = NO_UNIT,
                                      .hint = NO_UNIT,
                                      .preferred_unit = NO_UNIT,
                                      .def_unit = NO_UNIT,
                                      .invariant_unit = NO_UNIT,
                                      .first_local_use = UINT32_MAX};
    a->inert = constant_create(a, a->codegen->word_class);
    return !function->context->failed;
}

static bool assign_blocks(Allocator *a)
{
    const Context *context = a->function->context;
    for (a->node = a->loops.nodes; a->node < a->loops.end && !context->failed; a->node++) {
        a->info = block_info(a, a->node);
        find_next_uses(a);
        enter_block(a);
        assign_instructions(a);
        leave_block(a);
    }
    return !context->failed;
}

/* Drops all virtual registers, and with them the use lists, which went stale as operands were rewritten. */
static void forget_virtual_registers(Function *function)
{
    function->registers.count = 1;
    function->register_names.count = function->register_notes.count = 0;
    for (uint32_t i = 0; i < function->live_ins.count; i++)
        function->live_ins.items[i].copy = NO_REGISTER;
    function->has_left_ssa = true;
    function->tracks_liveness = false;
}

static bool run_stages(Allocator *a)
{
    if (!initialize(a) || !collect_variables(a) || !find_liveness(a))
        return false;
    if (may_share_slots(a))
        form_webs(a);
    choose_save_point(a);
    if (!assign_blocks(a))
        return false;
    if (a->is_optimizing && a->has_speculative_reloads)
        sink_reloads(a);
    if (!place_spills(a))
        return false;
    resolve_edges(a);
    forget_virtual_registers(a->function);
    return !a->function->context->failed;
}

bool assign_registers(Function *function)
{
    Allocator a = {function, function->target->codegen, .arena = arena_make(function->context)};
    bool has_succeeded = run_stages(&a);
    arena_clear(&a.arena);
    return has_succeeded;
}

/* MIR that is written by hand may leave out `liveins`. A register that the entry block reads before writing
 * it comes from the caller. */
static void complete_live_ins(Function *function)
{
    if (!function->first || function->source == function->module->ir_text)
        return;
    const TargetCodegen *codegen = function->target->codegen;
    Block *entry = function->first;
    RegSet unset = allocatable_units(function);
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
    return lower_cross_copies(function) && prepare_edges(function) && assign_registers(function);
}

bool allocate_and_check_registers(Function *function)
{
    complete_live_ins(function);
    if (!lower_cross_copies(function) || !prepare_edges(function))
        return false;
    ValueNumbering numbering;
    bool has_succeeded =
        number_values(&numbering, function) && assign_registers(function) && check_allocation(&numbering);
    arena_clear(&numbering.arena);
    return has_succeeded;
}
