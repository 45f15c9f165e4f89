/* Brings a module to generic MIR and runs it. */
#include "mir/interpret/program.h"
#include "pipeline/input.h"
#include "pipeline/passes.h"

bool gisel_module_run(gisel_module *module, const gisel_run_options *given, gisel_run_result *wanted)
{
    gisel_run_options options = {0};
    copy_options(&options, sizeof options, given);
    context_begin(module->context);
    const Pass *translator = find_pass(module->context, "irtranslator");
    if (!read_all_functions(module))
        return false;
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!translator->run(module->functions.items[i]) || module->context->failed)
            return false;
    gisel_run_result result = {.size = wanted ? wanted->size : 0};
    if (!run_program(module, &options, &result))
        return false;
    if (wanted)
        memcpy(wanted, &result, MIN(result.size, sizeof result));
    return true;
}
