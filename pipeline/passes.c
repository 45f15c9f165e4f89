/* Each pass leaves alone a function that is already past it, so MIR of any stage can enter at the top. */
#include "pipeline/passes.h"

#include "codegen/codegen.h"
#include "codegen/stack_coloring.h"
#include "codegen/stack_realignment.h"
#include "codegen/target_codegen.h"
#include "combiner/combiner.h"
#include "irtranslator/irtranslator.h"
#include "isel/select.h"
#include "legalizer/legalizer.h"
#include "mir/text/error.h"
#include "regbank/regbank.h"

static bool can_compile(const Function *function, const char *verb)
{
    return function->target->selector ||
           fail_at(function, (Origin){0}, "gisel cannot %s for %.*s; its targets are bpfel, bpfeb and lanai",
                   verb, TEXT_FORMAT(function->module->triple));
}

static bool run_translator(Function *function)
{
    if (function->first || !function->symbol->ir)
        return true;
    return can_compile(function, "translate IR") && translate_function(function);
}

static bool combines_before_legalizer(const Function *function)
{
    return !function->is_legalized && !function->is_selected && function_is_optimized(function);
}

static bool run_early_combiner(Function *function)
{
    return !combines_before_legalizer(function) || combine_function(function, NULL);
}

static bool run_strength_reduction(Function *function)
{
    return !combines_before_legalizer(function) || reduce_strength(function);
}

static bool run_early_cfg_simplification(Function *function)
{
    return !combines_before_legalizer(function) || simplify_cfg(function);
}

/* With no rules to ask, only a constant is surely legal. */
static bool is_allowed(void *rules, const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    return rules ? rules_get_action(rules, &query).action == GISEL_LEGAL : instruction->opcode == G_CONSTANT;
}

static bool combines_after_legalizer(const Function *function)
{
    return !function->has_banks && !function->is_selected && function_is_optimized(function);
}

static bool run_within_legality(Function *function, bool (*run)(Function *function, const Legality *legality))
{
    if (!combines_after_legalizer(function))
        return true;
    Module *module = function->module;
    Legality legality = {is_allowed, module->target->define_rules ? module_rules(module) : module->rules};
    return !function->context->failed && run(function, &legality);
}

static bool run_late_combiner(Function *function)
{
    return run_within_legality(function, combine_function);
}

static bool run_demanded_bits(Function *function)
{
    return run_within_legality(function, simplify_demanded_bits);
}

static bool run_late_cfg_simplification(Function *function)
{
    return !combines_after_legalizer(function) || simplify_cfg(function);
}

static bool run_legalizer(Function *function)
{
    if (function->is_selected)
        return true;
    Rules *rules = module_rules(function->module);
    return rules && legalize_function(function, rules);
}

static bool run_bank_selection(Function *function)
{
    return function->is_selected || (can_compile(function, "select register banks") &&
                                     select_banks(function, function_is_optimized(function)));
}

/* For a step of selection that builds generic instructions, whose registers need banks like the others. */
static bool run_before_selection(Function *function, void (*run)(Function *function))
{
    Register first_new = function->registers.count;
    run(function);
    if (function->has_banks)
        assign_default_banks(function, first_new);
    return !function->context->failed;
}

static bool can_select(const Function *function)
{
    return can_compile(function, "select instructions");
}

static bool run_selection_preparation(Function *function)
{
    if (function->is_selected)
        return true;
    return can_select(function) && (!function->target->selector->prepare ||
                                    run_before_selection(function, function->target->selector->prepare));
}

static bool run_stack_coloring(Function *function)
{
    return function->is_selected || run_before_selection(function, color_stack_objects);
}

static bool run_stack_realignment(Function *function)
{
    return function->is_selected ||
           (can_select(function) && run_before_selection(function, realign_stack_objects));
}

static bool run_selection(Function *function)
{
    return function->is_selected || (can_select(function) && select_instructions(function));
}

/* ---- After selection ---- */

static bool has_backend(const Function *function)
{
    return function->target->codegen ||
           fail_at(function, (Origin){0},
                   "gisel cannot make machine code for %.*s; use -stop-after=instruction-select",
                   TEXT_FORMAT(function->module->triple));
}

static bool is_allocated(const Function *function)
{
    for (Register reg = 1; function->has_left_ssa && reg < function->registers.count; reg++)
        if (register_info(function, reg)->def || register_info(function, reg)->first_use)
            return false;
    return function->has_left_ssa;
}

/* Only MIR that was read can have them before the last pass. */
static bool has_delay_slots(const Function *function)
{
    for (const Block *block = function->yaml ? function->first : NULL; block; block = block->next)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->is_bundled)
                return true;
    return false;
}

static bool run_on_selected(Function *function, bool (*run)(Function *function))
{
    if (!function->is_selected)
        return fail_at(function, (Origin){0}, "this pass needs selected MIR; run instruction-select first");
    if (function->has_left_ssa)
        return is_allocated(function) ||
               fail_at(function, (Origin){0},
                       "registers are allocated from SSA form, and this function has left it");
    if (has_delay_slots(function))
        return fail_at(function, (Origin){0}, "registers cannot be allocated in a bundle");
    return !run || run(function);
}

static bool run_on_allocated(Function *function, bool (*run)(Function *function))
{
    if (!function->is_selected || !is_allocated(function))
        return fail_at(function, (Origin){0}, "this pass needs physical registers; run regalloc first");
    return !run || function->is_finished || has_delay_slots(function) || run(function);
}

static bool run_on_framed(Function *function, bool (*run)(Function *function))
{
    return function->has_frame
               ? run_on_allocated(function, run)
               : fail_at(function, (Origin){0}, "this pass needs a frame; run prologepilog first");
}

static bool run_peepholes(Function *function)
{
    return has_backend(function) && run_on_selected(function, function->target->codegen->optimize_selected);
}

static bool run_sinking(Function *function)
{
    return has_backend(function) &&
           run_on_selected(function, function_is_optimized(function) ? sink_instructions : NULL);
}

static bool run_allocator(Function *function)
{
    return has_backend(function) && run_on_selected(function, allocate_registers);
}

static bool run_audited_allocator(Function *function)
{
    return has_backend(function) && run_on_selected(function, allocate_and_audit);
}

static bool run_frame_layout(Function *function)
{
    return has_backend(function) &&
           run_on_allocated(function, function->has_frame ? NULL : function->target->codegen->lay_out_frame);
}

static bool run_late_peepholes(Function *function)
{
    return has_backend(function) &&
           run_on_framed(function, function_is_optimized(function)
                                       ? function->target->codegen->optimize_allocated
                                       : NULL);
}

static bool run_branch_folder(Function *function)
{
    return has_backend(function) &&
           run_on_allocated(function,
                            function_is_optimized(function) ? fold_branches_and_twins : fold_branches);
}

static bool run_block_placement(Function *function)
{
    return has_backend(function) &&
           run_on_allocated(function, function_is_optimized(function) ? place_blocks : NULL);
}

static bool run_tail_merging(Function *function)
{
    return has_backend(function) &&
           run_on_allocated(function, function_is_optimized(function) ? merge_tails : NULL);
}

static bool run_branch_relaxation(Function *function)
{
    return has_backend(function) && run_on_framed(function, function->target->codegen->relax_branches);
}

static bool run_delay_slot_filler(Function *function)
{
    return function->is_finished =
               has_backend(function) && run_on_framed(function, function->target->codegen->fill_delay_slots);
}

const Pass standard_passes[] = {
    {"irtranslator", run_translator, 0},
    {"prelegalizer-combiner", run_early_combiner, NEEDS_BODY},
    {"loop-reduce", run_strength_reduction, NEEDS_BODY, "prelegalizer-combiner"},
    {"simplifycfg", run_early_cfg_simplification, NEEDS_BODY, "prelegalizer-combiner"},
    {"legalizer", run_legalizer, NEEDS_BODY | MAKES_LEGAL},
    {"postlegalizer-combiner", run_late_combiner, NEEDS_BODY | NEEDS_LEGAL},
    {"demanded-bits", run_demanded_bits, NEEDS_BODY | NEEDS_LEGAL, "postlegalizer-combiner"},
    {"late-simplifycfg", run_late_cfg_simplification, NEEDS_BODY | NEEDS_LEGAL, "postlegalizer-combiner"},
    {"regbankselect", run_bank_selection, NEEDS_BODY | NEEDS_LEGAL},
    {"isel-prepare", run_selection_preparation, NEEDS_BODY | NEEDS_LEGAL, "instruction-select"},
    {"stack-coloring", run_stack_coloring, NEEDS_BODY | NEEDS_LEGAL, "instruction-select"},
    {"stack-realign", run_stack_realignment, NEEDS_BODY | NEEDS_LEGAL, "instruction-select"},
    {"instruction-select", run_selection, NEEDS_BODY | NEEDS_LEGAL},
    {"peephole-opt", run_peepholes, NEEDS_BODY},
    {"machine-sink", run_sinking, NEEDS_BODY},
    {"regalloc", run_allocator, NEEDS_BODY, .run_verified = run_audited_allocator},
    {"prologepilog", run_frame_layout, NEEDS_BODY},
    {"late-peephole-opt", run_late_peepholes, NEEDS_BODY},
    {"branch-folder", run_branch_folder, NEEDS_BODY},
    {"block-placement", run_block_placement, NEEDS_BODY},
    {"tail-merge", run_tail_merging, NEEDS_BODY, "block-placement"},
    {"branch-relaxation", run_branch_relaxation, NEEDS_BODY},
    {"delay-slot-filler", run_delay_slot_filler, NEEDS_BODY},
};

const size_t standard_pass_count = COUNT_OF(standard_passes);

static bool is_part_of(const Pass *pass, const char *name)
{
    return strcmp(name, pass->name) == 0 || (pass->parent && strcmp(name, pass->parent) == 0);
}

PassRange find_pass(Context *context, const char *name)
{
    if (strcmp(name, "finalize-isel") == 0) /* llc's name for the point just after selection. */
        name = "instruction-select";
    PassRange range = {0};
    while (range.start < standard_pass_count && !is_part_of(&standard_passes[range.start], name))
        range.start++;
    range.end = range.start;
    while (range.end < standard_pass_count && is_part_of(&standard_passes[range.end], name))
        range.end++;
    if (range.start < range.end)
        return range;
    Buffer known = buffer_make(context);
    for (size_t i = 0; i < standard_pass_count; i++)
        put_format(&known, "%s%s", i ? ", " : "", standard_passes[i].name);
    fail(context, NOWHERE, "no pass is named '%s'; the passes are %s", name, buffer_string(&known));
    buffer_release(&known);
    return range;
}

bool run_standard_passes(Function *function, PassRange range)
{
    for (size_t i = range.start; i < range.end; i++)
        if (!standard_passes[i].run(function) || function->context->failed)
            return false;
    return true;
}

void run_remaining_passes(Function *function, size_t first_pass)
{
    run_standard_passes(function, (PassRange){first_pass, standard_pass_count});
}
