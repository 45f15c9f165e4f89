/* Compiles IR or MIR for Duo, and prints MIR. */
#include "duo.h"

#include <stdio.h>
#include <string.h>

static bool print(void *file, const void *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

int main(int argc, char **argv)
{
    bool is_fast = argc > 1 && strcmp(argv[1], "-O0") == 0;
    argc -= is_fast;
    argv += is_fast;
    gisel_context *context = argc == 2 || argc == 3 ? gisel_context_create(NULL) : NULL;
    if (!context) {
        (void)fputs("usage: duo [-O0] FILE [LAST-PASS]\n", stderr);
        return 1;
    }
    gisel_target *duo = duo_create(context);
    gisel_pipeline_options passes = {
        .size = sizeof passes, .stop_after = argc == 3 ? argv[2] : "instruction-select", .verify = true};
    gisel_pipeline *pipeline = duo ? gisel_pipeline_create(context, &passes) : NULL;
    gisel_module_options options = {
        .size = sizeof options, .target = duo, .optimization = is_fast ? GISEL_O0 : GISEL_O2};
    gisel_module *module = pipeline ? gisel_module_read_file(context, argv[1], &options) : NULL;
    gisel_output output = {sizeof output, GISEL_FORMAT_SIMPLE_MIR, print, stdout};
    bool ok = module && gisel_pipeline_stream(pipeline, module, &output);
    if (!ok)
        (void)fputs(gisel_context_error(context), stderr);
    gisel_module_destroy(module);
    gisel_pipeline_destroy(pipeline);
    gisel_target_destroy(duo);
    gisel_context_destroy(context);
    return ok ? 0 : 1;
}
