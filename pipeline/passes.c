/* The standard passes: their order, their names and their preconditions. Each pass skips a function that is
 * already past its stage, so MIR of any stage can enter at the top. The run_* functions adapt the passes that
 * need more than the function, such as the legalization rules or a hook of the target. */
#include "pipeline/passes.h"

#include "codegen/codegen.h"
#include "codegen/target_codegen.h"
#include "combiner/combiner.h"
#include "ir/optimizer/passes.h"
#include "ir/reader/read.h"
#include "irtranslator/irtranslator.h"
#include "isel/select.h"
#include "legalizer/legalizer.h"
#include "mir/bisect.h"
#include "mir/rewrite/observer.h"
#include "mir/text/error.h"
#include "pipeline/targets.h"
#include "regbank/regbank.h"

static bool can_compile(const Function *function, const char *verb)
{
    if (function->module->is_read_as_foreign && !function->target->patterns)
        return fail_as_foreign(function->module);
    return function->target->patterns ||
           fail_at(function, (Origin){0}, "gisel cannot %s for %.*s; its targets are " BUILT_IN_TARGETS, verb,
                   TEXT_FORMAT(function->module->triple));
}

static bool is_untranslated(const Function *function)
{
    return !function->first && function->symbol->ir;
}

bool load_ir_for(const Pass *pass, Function *function)
{
    if (!(pass->properties & (NEEDS_IR | CHANGES_IR)) || !is_untranslated(function))
        return true;
    return ir_load_body(function);
}

/* For a pass that consists only of its subpasses. */
static bool run_nothing(Function *function)
{
    (void)function;
    return true;
}

static bool run_early_combiner(Function *function)
{
    return combine_function(function, NULL);
}

static bool run_legalizer(Function *function)
{
    Rules *rules = module_rules(function->module);
    return rules && legalize_function(function, rules);
}

/* The combiners' test of legality. A foreign target may have no rules; then only a constant is assumed to be
 * legal. */
static bool is_allowed(void *rules, const Function *function, const Instruction *instruction)
{
    return rules ? rules_action_for(rules, function, instruction) == GISEL_LEGAL
                 : instruction->opcode == G_CONSTANT;
}

/* Runs a combiner that may create only legal instructions. */
static bool run_within_legality(Function *function, bool (*run)(Function *function, const Legality *legality))
{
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

static bool run_bank_selection(Function *function)
{
    unsigned mode = function->module->bank_mode;
    return can_compile(function, "select register banks") &&
           select_banks(function, mode ? mode == GISEL_BANKS_GREEDY : function_is_optimized(function));
}

/* Runs a pass, if not NULL, that builds generic instructions after RegBankSelect, and gives them banks. */
static bool run_before_selection(Function *function, void (*run)(Function *function))
{
    Register first_new = function->registers.count;
    if (run)
        run(function);
    if (run && function->has_banks)
        assign_default_banks(function, first_new);
    return !function->context->failed;
}

static bool run_selection_preparation(Function *function)
{
    return can_compile(function, "select instructions") &&
           run_before_selection(function, function->target->prepare_selection);
}

static bool run_stack_coloring(Function *function)
{
    return run_before_selection(function, color_stack_objects);
}

static bool run_stack_realignment(Function *function)
{
    return can_compile(function, "select instructions") &&
           run_before_selection(function, realign_stack_objects);
}

static bool run_selection(Function *function)
{
    return can_compile(function, "select instructions") && select_instructions(function);
}

/* Runs a hook of the target's TargetCodegen, which is NULL if the target has no such pass. */
static bool run_hook(Function *function, bool (*hook)(Function *function))
{
    return !hook || hook(function);
}

static bool run_peepholes(Function *function)
{
    return run_hook(function, function->target->codegen->optimize_selected);
}

static bool run_frame_layout(Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    return function->has_frame ||
           (codegen->lay_out_frame ? codegen->lay_out_frame : insert_prologue_and_epilogues)(function);
}

static bool run_late_peepholes(Function *function)
{
    return run_hook(function, function->target->codegen->optimize_allocated);
}

static bool run_branch_folder(Function *function)
{
    return function_is_optimized(function) ? fold_branches_and_merge_blocks(function)
                                           : fold_branches(function);
}

static bool run_branch_relaxation(Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    return (codegen->relax_branches ? codegen->relax_branches : relax_branches)(function);
}

static bool run_delay_slot_filler(Function *function)
{
    function->is_finished = run_hook(function, function->target->codegen->fill_delay_slots);
    return function->is_finished;
}

/* The properties that the passes of each phase share. */
enum {
    OPTIMIZES_IR = CHANGES_IR | KEEPS_CALLS,
    ON_GENERIC = NEEDS_BODY | SKIPS_SELECTED,
    ON_LEGAL = ON_GENERIC | NEEDS_LEGAL,
    EARLY_COMBINE = ON_GENERIC | SKIPS_LEGALIZED | SKIPS_UNOPTIMIZED,
    LATE_COMBINE = ON_LEGAL | SKIPS_BANKED | SKIPS_UNOPTIMIZED,
    ON_SELECTED = NEEDS_BODY | NEEDS_SELECTED,
    ON_ALLOCATED = NEEDS_BODY | NEEDS_ALLOCATED,
    ON_FRAMED = NEEDS_BODY | NEEDS_FRAME,
};

// clang-format off
const Pass standard_passes[] = {
    /* name                    run                        properties       parent */
    {"inline",                 ir_inline_calls,           CHANGES_IR,      "ir-opt"},
    {"sroa",                   ir_replace_aggregates,     OPTIMIZES_IR,    "ir-opt"},
    {"early-cse",              ir_number_values,          OPTIMIZES_IR,    "ir-opt"},
    {"jump-threading",         ir_thread_jumps,           OPTIMIZES_IR,    "ir-opt"},
    {"tailcallelim",           ir_eliminate_tail_calls,   CHANGES_IR,      "ir-opt"},
    {"if-conversion",          ir_convert_ifs,            OPTIMIZES_IR,    "ir-opt"},
    {"loop-rotate",            ir_rotate_loops,           OPTIMIZES_IR,    "ir-opt"},
    {"licm",                   ir_hoist_invariants,       OPTIMIZES_IR,    "ir-opt"},
    {"gvn",                    ir_number_values,          OPTIMIZES_IR,    "ir-opt"},
    {"ir-opt",                 run_nothing,               CHANGES_IR,      "irtranslator"},
    {"irtranslator",           translate_function,        NEEDS_IR},
    {"prelegalizer-combiner",  run_early_combiner,        EARLY_COMBINE},
    {"loop-reduce",            reduce_strength,           EARLY_COMBINE,   "prelegalizer-combiner"},
    {"simplifycfg",            simplify_cfg,              EARLY_COMBINE,   "prelegalizer-combiner"},
    {"legalizer",              run_legalizer,             ON_GENERIC | MAKES_LEGAL},
    {"postlegalizer-combiner", run_late_combiner,         LATE_COMBINE},
    {"demanded-bits",          run_demanded_bits,         LATE_COMBINE,    "postlegalizer-combiner"},
    {"late-simplifycfg",       simplify_cfg,              LATE_COMBINE,    "postlegalizer-combiner"},
    {"regbankselect",          run_bank_selection,        ON_LEGAL},
    {"isel-prepare",           run_selection_preparation, ON_LEGAL,        "instruction-select"},
    {"stack-coloring",         run_stack_coloring,        ON_LEGAL,        "instruction-select"},
    {"stack-realign",          run_stack_realignment,     ON_LEGAL,        "instruction-select"},
    {"instruction-select",     run_selection,             ON_LEGAL},
    {"peephole-opt",           run_peepholes,             ON_SELECTED},
    {"machine-sink",           sink_instructions,         ON_SELECTED | SKIPS_UNOPTIMIZED},
    {"regalloc",               allocate_registers,        ON_SELECTED,     .run_verified = allocate_and_check_registers},
    {"prologepilog",           run_frame_layout,          ON_ALLOCATED},
    {"late-peephole-opt",      run_late_peepholes,        ON_FRAMED | SKIPS_UNOPTIMIZED},
    {"branch-folder",          run_branch_folder,         ON_ALLOCATED},
    {"block-placement",        place_blocks,              ON_ALLOCATED | SKIPS_UNOPTIMIZED},
    {"tail-merge",             merge_tails,               ON_ALLOCATED | SKIPS_UNOPTIMIZED, "block-placement"},
    {"branch-relaxation",      run_branch_relaxation,     ON_FRAMED},
    {"delay-slot-filler",      run_delay_slot_filler,     ON_FRAMED},
};
// clang-format on

const size_t standard_pass_count = COUNT_OF(standard_passes);

/* Tests whether `name` is that of the pass, its parent or its grandparent. Only the passes on IR have a
 * grandparent, irtranslator. */
static bool is_part_of(const Pass *pass, const char *name)
{
    if (strcmp(name, pass->name) == 0)
        return true;
    return pass->parent && (strcmp(name, pass->parent) == 0 ||
                            ((pass->properties & CHANGES_IR) && strcmp(name, "irtranslator") == 0));
}

/* Maps llc's names of passes to gisel's. llc calls the point just after selection finalize-isel, and gives
 * each target's combiners the target's name, as in aarch64-O0-prelegalizer-combiner. */
static const char *standard_name(const char *name)
{
    static const char *const targets[] = {"aarch64-O0", "aarch64", "amdgpu", "mips",
                                          "riscv-O0",   "riscv",   "spirv",  "x86"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        Text rest = text_drop(text_of(name), strlen(targets[i]));
        if (text_starts_with(text_of(name), targets[i]) &&
            (text_is(rest, "-prelegalizer-combiner") || text_is(rest, "-postlegalizer-combiner")))
            return rest.data + 1;
    }
    return strcmp(name, "finalize-isel") == 0 ? "instruction-select" : name;
}

PassRange find_pass(Context *context, const char *name)
{
    name = standard_name(name);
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

static bool has_bundles(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->is_bundled)
                return true;
    return false;
}

/* Only the last pass makes bundles, so before it only a function that was read from MIR can have them. */
static bool has_filled_delay_slots(const Function *function)
{
    return function->is_finished || (function->yaml && has_bundles(function));
}

static bool is_allocated(const Function *function)
{
    if (!function->is_selected || !function->has_left_ssa)
        return false;
    for (Register reg = 1; reg < function->registers.count; reg++)
        if (register_info(function, reg)->def || register_info(function, reg)->first_use)
            return false;
    return true;
}

/* Returns the message for a precondition of a pass after selection that is not met, or NULL. */
static const char *unmet_precondition(const Function *function, unsigned properties)
{
    if ((properties & NEEDS_FRAME) && !function->has_frame)
        return "this pass needs a frame; run prologepilog first";
    if (properties & (NEEDS_FRAME | NEEDS_ALLOCATED))
        return is_allocated(function) ? NULL : "this pass needs physical registers; run regalloc first";
    if (!function->is_selected)
        return "this pass needs selected MIR; run instruction-select first";
    if (function->has_left_ssa)
        return is_allocated(function)
                   ? NULL
                   : "registers are allocated from SSA form, and this function has left it";
    return has_filled_delay_slots(function) ? "registers cannot be allocated in a bundle" : NULL;
}

static bool is_skipped(const Function *function, unsigned properties)
{
    return ((properties & (NEEDS_IR | CHANGES_IR)) && !is_untranslated(function)) ||
           ((properties & SKIPS_UNOPTIMIZED) && !function_is_optimized(function)) ||
           ((properties & SKIPS_LEGALIZED) && function->is_legalized) ||
           ((properties & SKIPS_BANKED) && function->has_banks) ||
           ((properties & SKIPS_SELECTED) && function->is_selected) ||
           ((properties & NEEDS_SELECTED) && function->has_left_ssa) ||
           ((properties & (NEEDS_ALLOCATED | NEEDS_FRAME)) && has_filled_delay_slots(function));
}

bool run_standard_pass(const Pass *pass, Function *function, bool verify)
{
    if (pass->properties & (NEEDS_SELECTED | NEEDS_ALLOCATED | NEEDS_FRAME)) {
        if (!function->target->codegen)
            return fail_at(function, (Origin){0},
                           "gisel cannot make machine code for %.*s; use -stop-after=instruction-select",
                           TEXT_FORMAT(function->module->triple));
        const char *unmet = unmet_precondition(function, pass->properties);
        if (unmet)
            return fail_at(function, (Origin){0}, "%s", unmet);
    }
    if (is_skipped(function, pass->properties))
        return true;
    if (!load_ir_for(pass, function))
        return false;
    /* A pass on IR runs in any case, since it may have mandatory work, as the inliner has. */
    bool is_left_out = (pass->properties & (SKIPS_UNOPTIMIZED | CHANGES_IR)) &&
                       function_is_optimized(function) && !bisection_allows(function, "pass", pass->name);
    if (is_left_out && (pass->properties & SKIPS_UNOPTIMIZED))
        return true;
    function->is_bisected_out = is_left_out;
    bool has_succeeded = verify && pass->run_verified ? pass->run_verified(function) : pass->run(function);
    function->is_bisected_out = false;
    return has_succeeded;
}

bool run_standard_passes(Function *function, PassRange range)
{
    for (size_t i = range.start; i < range.end; i++)
        if (!run_standard_pass(&standard_passes[i], function, false) || function->context->failed)
            return false;
    return true;
}

void run_remaining_passes(Function *function, size_t first_pass)
{
    Module *module = function->module;
    RewriteObserver *observer = module->rewrite_observer;
    struct LegalizerTracer *tracer = module->rules ? module->rules->tracer : NULL;
    Bisection *bisection = module->bisection;
    module->rewrite_observer = NULL;
    module->bisection = NULL;
    if (tracer)
        module->rules->tracer = NULL;
    run_standard_passes(function, (PassRange){first_pass, standard_pass_count});
    module->rewrite_observer = observer;
    module->bisection = bisection;
    if (tracer)
        module->rules->tracer = tracer;
}
