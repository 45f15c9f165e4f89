/* gisel-run: stands where lli does. */
#include "command_line.h"

#include <stdio.h>

static void write_output(void *user, gisel_stream stream, const char *bytes, size_t count)
{
    (void)user;
    (void)fwrite(bytes, 1, count, stream == GISEL_STDERR ? stderr : stdout);
}

static void write_trace(void *user, const char *line)
{
    (void)user;
    (void)fprintf(stderr, "%s\n", line);
}

int main(int argc, char **argv)
{
    gisel_run_options run = {.size = sizeof run, .output = write_output};
    const char *step_limit = "0", *seed = "0";
    bool traces = false, counts = false;
    const Option options[] = {
        {"entry", "NAME", "call this function and print its result (default: main)", .string = &run.entry},
        {"max-steps", "COUNT", "fail after this many instructions (default: no limit)",
         .string = &step_limit},
        {"seed", "NUMBER", "choose other junk for undefined bits", .string = &seed},
        {"trace", NULL, "print each instruction and its results", .flag = &traces},
        {"stats", NULL, "print the number of instructions that ran", .flag = &counts},
        {0},
    };
    CommandLine line = {
        "gisel-run", "[options] [input.ll | input.mir] [--] [arguments]",
        "Interprets LLVM IR or generic MIR, and exits with the result of main. Put -- before\n"
        "the arguments if one is negative. Without an input, it reads standard input.",
        options};
    parse_command_line(&line, argc, argv);
    run.step_limit = parse_number(&line, "max-steps", step_limit, UINT64_MAX);
    run.seed = parse_number(&line, "seed", seed, UINT64_MAX);
    run.trace = traces ? write_trace : NULL;
    run.arguments = (const char *const *)line.arguments + 1;
    run.argument_count = line.argument_count ? (size_t)line.argument_count - 1 : 0;

    gisel_context *context = create_context(&line);
    gisel_module *module =
        gisel_module_read_file(context, line.argument_count ? line.arguments[0] : "-", &line.module);
    gisel_run_result result = {.size = sizeof result};
    bool has_run = module && gisel_module_run(module, &run, &result);
    bool prints_result = has_run && run.entry && !result.has_exited;
    if (prints_result && *result.text)
        printf("%s\n", result.text);
    if (has_run && counts)
        (void)fprintf(stderr, "%llu steps\n", (unsigned long long)result.steps);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
    if (fflush(stdout) != 0 || ferror(stdout))
        die(&line, "cannot write to standard output");
    return !has_run ? 1 : prints_result ? 0 : (int)(result.value & 0xff);
}
