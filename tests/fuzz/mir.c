/* MIR. What is accepted is printed, must then read back and print the same, and goes through the remaining
 * passes. As for most users, only the input is verified: what the verifier lets in, no pass may trip over. */
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

/* With `must_succeed`, only a lack of memory excuses a failure. */
static bool process(const char *text, size_t length, gisel_module_options options,
                    gisel_pipeline_options stages, gisel_output output, bool must_succeed)
{
    options.language = GISEL_LANGUAGE_MIR;
    gisel_context *context = open_context();
    gisel_module *module = gisel_module_read(context, "input.mir", text, length, &options);
    bool has_succeeded = checked(context, module) && run_passes(context, module, stages, output);
    if (must_succeed && !has_succeeded && !is_out_of_memory())
        found("printed MIR is refused", gisel_context_error(context));
    gisel_module_destroy(module);
    close_context(context);
    return has_succeeded;
}

static bool try_target(const char *text, size_t length, gisel_module_options options)
{
    const gisel_pipeline_options none = {.is_empty = true}, all = {0};
    gisel_format format = length % 2 ? GISEL_FORMAT_MIR : GISEL_FORMAT_SIMPLE_MIR;
    Bytes first = {0}, second = {0};
    append_string(&first, "");
    append_string(&second, "");
    bool is_accepted = process(text, length, options, none, output_to(&first, format), false);
    if (is_accepted && process(first.data, first.length, options, none, output_to(&second, format), true) &&
        strcmp(first.data, second.data) != 0)
        found("printed MIR prints otherwise when it is read again", NULL);
    free(first.data);
    free(second.data);
    if (is_accepted)
        process(text, length, options, all,
                output_to(NULL, length % 11 <= 2 ? GISEL_FORMAT_ASSEMBLY : GISEL_FORMAT_ELF), false);
    return is_accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    bool suits_lanai = try_target(text, size, lanai_options(size));
    if (!try_target(text, size, bpf_options(size)) && !suits_lanai)
        try_target(text, size, (gisel_module_options){sizeof(gisel_module_options), "riscv32"});
    return 0;
}
