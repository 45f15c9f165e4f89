/* Each pass leaves alone a function that is already past it, so MIR of any stage can enter at the top. */
#include "pipeline/passes.h"

#include "irtranslator/irtranslator.h"
#include "isel/select.h"
#include "legalizer/legalizer.h"
#include "mir/combine/combine.h"
#include "mir/error.h"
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

static bool run_early_combiner(Function *function)
{
    return function->is_legalized || function->is_selected || !function_is_optimized(function) ||
           combine_function(function, NULL);
}

/* With no rules to ask, only a constant is surely legal. */
static bool is_allowed(void *rules, const Function *function, const Instruction *instruction)
{
    Query query = query_of(function, instruction);
    return rules ? rules_answer(rules, &query).action == GISEL_LEGAL : instruction->opcode == G_CONSTANT;
}

static bool run_late_combiner(Function *function)
{
    if (function->has_banks || function->is_selected || !function_is_optimized(function))
        return true;
    Module *module = function->module;
    Legality legality = {is_allowed, module->target->define_rules ? module_rules(module) : module->rules};
    return !function->context->failed && combine_function(function, &legality);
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
                                     select_banks(function, function->module->optimization_level > 0));
}

static bool run_selection(Function *function)
{
    return function->is_selected ||
           (can_compile(function, "select instructions") && select_instructions(function));
}

const Pass standard_passes[] = {
    {"irtranslator", run_translator, 0},
    {"prelegalizer-combiner", run_early_combiner, NEEDS_BODY},
    {"legalizer", run_legalizer, NEEDS_BODY | MAKES_LEGAL},
    {"postlegalizer-combiner", run_late_combiner, NEEDS_BODY | NEEDS_LEGAL},
    {"regbankselect", run_bank_selection, NEEDS_BODY | NEEDS_LEGAL},
    {"instruction-select", run_selection, NEEDS_BODY | NEEDS_LEGAL},
};

const size_t standard_pass_count = COUNT_OF(standard_passes);

const Pass *find_pass(Context *context, const char *name)
{
    if (strcmp(name, "finalize-isel") == 0) /* llc's name for the point just after selection. */
        name = "instruction-select";
    for (size_t i = 0; i < standard_pass_count; i++)
        if (strcmp(name, standard_passes[i].name) == 0)
            return &standard_passes[i];
    Buffer known = buffer_make(context);
    for (size_t i = 0; i < standard_pass_count; i++)
        put_format(&known, "%s%s", i ? ", " : "", standard_passes[i].name);
    fail(context, NOWHERE, "no pass is named '%s'; the passes are %s", name, buffer_string(&known));
    buffer_release(&known);
    return NULL;
}
