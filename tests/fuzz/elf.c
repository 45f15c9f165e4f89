/* ELF objects: loaded, linked, and run from main for a few steps, of which the first are also disassembled.
 */
#include "fuzz.h"

#include <string.h>

enum { TRACED_STEPS = 30, STEPS = 1000 };

static void trace(void *user, const char *line)
{
    (void)user;
    if (!strlen(line))
        found("an empty line in the trace", NULL);
}

static void run(const uint8_t *data, size_t size, gisel_simulator_options options)
{
    options.size = sizeof options;
    gisel_context *context = open_context();
    gisel_simulator *simulator = gisel_simulator_create(context, &options);
    gisel_run_result result = {.size = sizeof result};
    if (checked(context, gisel_simulator_add_object(simulator, "input.o", data, size)))
        checked(context, gisel_simulator_run(simulator, NULL, NULL, 0, &result));
    gisel_simulator_destroy(simulator);
    close_context(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run(data, size, (gisel_simulator_options){.step_limit = TRACED_STEPS, .trace = trace});
    run(data, size, (gisel_simulator_options){.step_limit = STEPS, .stack_size = 512});
    return 0;
}
