/* gisel_module_run: interprets IR and generic MIR. A module that is already selected is compiled and
 * simulated, or interpreted if its target has no encodings. */
#include "exec/interpreter/program.h"
#include "exec/simulator/simulator.h"
#include "mir/verify/verify.h"
#include "pipeline/input.h"
#include "pipeline/passes.h"
#include "support/caller.h"

static bool is_selected(const Module *module)
{
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->is_selected)
            return true;
    return false;
}

static bool interpret_module(Module *module, const gisel_run_options *options, gisel_run_result *result)
{
    PassRange translator = find_pass(module->context, "irtranslator");
    bool lacks_frame = false;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        lacks_frame |= function->is_selected && function->has_left_ssa && !function->has_frame;
        if ((function->is_unverified && !verify_function(function, NULL)) ||
            !run_standard_passes(function, translator)) {
            module_begin_change(module);
            return false;
        }
    }
    /* Allocated code saves the registers of its caller only once it has a frame. */
    if (lacks_frame && module->target->codegen && !run_default_pipeline(module, "prologepilog"))
        return false;
    /* A rule file has an effect only through the legalizer. */
    return (!module->has_rule_file || is_selected(module) || run_default_pipeline(module, "legalizer")) &&
           run_program(module, options, NULL, result);
}

static bool simulate_module(Module *module, const gisel_run_options *options, gisel_run_result *result)
{
    gisel_simulator_options settings = {sizeof settings,
                                        .cpu = module->cpu.length ? module->cpu.data : NULL,
                                        .stack_size = module->stack_limit,
                                        .step_limit = options->step_limit,
                                        .seed = options->seed,
                                        .user = options->user,
                                        .output = options->output,
                                        .trace = options->trace,
                                        .input = options->input};
    gisel_simulator *simulator = gisel_simulator_create(module->context, &settings);
    if (simulator && !module->target->simulator)
        simulator->cpu.target = module->target; /* The module outlives the simulator. */
    if (simulator && gisel_simulator_add_module(simulator, module) &&
        gisel_simulator_run(simulator, options->entry, options->arguments, options->argument_count, result))
        result->text = text_copy(&module->arena, text_of(result->text)).data;
    gisel_simulator_destroy(simulator);
    return !module->context->failed;
}

bool gisel_module_run(gisel_module *module, const gisel_run_options *given, gisel_run_result *wanted)
{
    gisel_run_options options = {0};
    if (!module_begin(module) || !TAKE_OPTIONS(module->context, &options, given) ||
        !has_result_size(module->context, wanted) ||
        !are_strings_given(module->context, options.arguments, options.argument_count, "the arguments"))
        return false;
    gisel_run_result result = {.size = sizeof result};
    if (!read_all_functions(module))
        return false;
    if (is_selected(module) && module->target->mc ? !simulate_module(module, &options, &result)
                                                  : !interpret_module(module, &options, &result))
        return false;
    give_result(wanted, &result, sizeof result);
    return true;
}
