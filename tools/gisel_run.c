/* gisel-run, the counterpart of lli: interprets IR or generic MIR, or links and simulates objects. */
#include "command_line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct InputFile {
    const char *name;
    char *bytes;
    size_t size;
} InputFile;

static void write_output(void *user, gisel_stream stream, const char *bytes, size_t count)
{
    (void)user;
    (void)fwrite(bytes, 1, count, stream == GISEL_STDERR ? stderr : stdout);
}

/* A prompt must show before the program waits. Flushing is cheap when nothing is pending. */
static size_t read_standard_input(void *user, char *bytes, size_t count)
{
    (void)user;
    (void)fflush(stdout);
    return fread(bytes, 1, count, stdin);
}

static void write_trace(void *user, const char *line)
{
    (void)user;
    (void)fprintf(stderr, "%s\n", line);
}

/* Reads the whole file, because only its first bytes tell an object from text and a pipe cannot be reread. */
static InputFile read_input(const CommandLine *line, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    InputFile input = {is_standard ? "<stdin>" : path};
    FILE *file = is_standard ? stdin : fopen(path, "rb");
    if (!file)
        die(line, "cannot open %s: %s", path, strerror(errno));
    for (size_t room = 1 << 16; !feof(file); room *= 2) {
        if (input.size > INT32_MAX)
            die(line, "%s is larger than the limit of %d bytes", input.name, INT32_MAX);
        char *larger = realloc(input.bytes, room);
        if (!larger)
            die(line, "out of memory");
        input.bytes = larger;
        input.size += fread(input.bytes + input.size, 1, room - input.size, file);
        if (ferror(file))
            die(line, "cannot read %s: %s", input.name, strerror(errno));
    }
    (void)fclose(file);
    return input;
}

static bool is_object(const InputFile *input)
{
    return input->size >= 4 && memcmp(input->bytes, "\177ELF", 4) == 0;
}

/* The first argument is an input. So is each following one that ends in .o, .ll or .mir and precedes the --.
 * The rest are the program's arguments. */
static int count_inputs(const CommandLine *line, int after_dashes)
{
    int count = 1;
    for (; count < line->argument_count - after_dashes; count++) {
        const char *extension = strrchr(line->arguments[count], '.');
        if (!extension ||
            (strcmp(extension, ".o") != 0 && strcmp(extension, ".ll") != 0 && strcmp(extension, ".mir") != 0))
            break;
    }
    return count;
}

static bool add_input(gisel_simulator *simulator, gisel_context *context, const CommandLine *line,
                      InputFile input)
{
    gisel_module *module = NULL;
    bool is_added;
    if (is_object(&input)) {
        is_added = gisel_simulator_add_object(simulator, input.name, input.bytes, input.size);
    } else {
        module = disable_rules(
            line, gisel_module_read(context, input.name, input.bytes, input.size, &line->module));
        is_added = module && gisel_simulator_add_module(simulator, module);
    }
    gisel_module_destroy(module);
    free(input.bytes);
    return is_added;
}

/* Prints the result of -entry and the count of -stats, and returns the exit status. */
static int conclude(const gisel_run_options *run, const gisel_run_result *result, bool counts)
{
    bool prints_result = run->entry && !result->has_exited;
    if (prints_result && *result->text)
        printf("%s\n", result->text);
    if (counts)
        (void)fprintf(stderr, "%llu steps\n", (unsigned long long)result->steps);
    return prints_result ? 0 : (int)(result->value & 0xff);
}

static int run_linked(gisel_context *context, const CommandLine *line, const gisel_run_options *run,
                      InputFile first, int input_count, bool counts)
{
    gisel_simulator_options options = {sizeof options,      line->module.cpu,    line->module.stack_size,
                                       run->step_limit,     run->seed,           .output = run->output,
                                       .trace = run->trace, .input = run->input, .rules = line->module.rules};
    gisel_simulator *simulator = gisel_simulator_create(context, &options);
    if (!simulator)
        die(line, "out of memory");
    bool is_loaded = true;
    for (int i = 0; is_loaded && (i == 0 || i < input_count); i++) {
        InputFile input = i ? read_input(line, line->arguments[i]) : first;
        is_loaded = add_input(simulator, context, line, input);
    }
    gisel_run_result result = {.size = sizeof result};
    int status = 1;
    if (is_loaded && gisel_simulator_run(simulator, run->entry, run->arguments, run->argument_count, &result))
        status = conclude(run, &result, counts);
    gisel_simulator_destroy(simulator);
    return status;
}

static int run_module(gisel_context *context, const CommandLine *line, const gisel_run_options *run,
                      InputFile input, bool counts)
{
    gisel_module *module =
        disable_rules(line, gisel_module_read(context, input.name, input.bytes, input.size, &line->module));
    free(input.bytes);
    gisel_run_result result = {.size = sizeof result};
    int status = module && gisel_module_run(module, run, &result) ? conclude(run, &result, counts) : 1;
    gisel_module_destroy(module);
    return status;
}

int main(int argc, char **argv)
{
    gisel_run_options run = {.size = sizeof run, .output = write_output, .input = read_standard_input};
    const char *step_limit = "0", *seed = "0";
    bool simulates = false, traces = false, counts = false;
    const Option options[] = {
        {"entry", "NAME", "call this function and print its result (default: main)", .string = &run.entry},
        {"simulate", NULL, "compile IR and generic MIR, and run the machine code", .flag = &simulates},
        {"max-steps", "COUNT", "fail after this many instructions (default: 0, no limit)",
         .string = &step_limit},
        {"seed", "NUMBER", "choose other junk for undefined bits", .string = &seed},
        {"trace", NULL, "print each instruction and its results", .flag = &traces},
        {"stats", NULL, "print the number of instructions that ran", .flag = &counts},
        {0},
    };
    CommandLine line = {
        "gisel-run", "[options] [input.ll | input.mir | input.o]... [--] [arguments]",
        "Runs a program, and exits with the result of main. One file of LLVM IR or generic MIR is\n"
        "interpreted. Selected MIR, objects and several files are linked and run on a simulator.\n"
        "Put -- before the arguments if one is negative. Without an input, it reads standard input.",
        options};
    int after_dashes = count_after_dashes(argc, argv);
    parse_command_line(&line, argc, argv);
    int input_count = line.argument_count ? count_inputs(&line, after_dashes) : 0;
    run.step_limit = parse_number(&line, "max-steps", step_limit, UINT64_MAX);
    run.seed = parse_number(&line, "seed", seed, UINT64_MAX);
    run.trace = traces ? write_trace : NULL;
    run.arguments = (const char *const *)line.arguments + input_count;
    run.argument_count = (size_t)(line.argument_count - input_count);

    InputFile first = read_input(&line, input_count ? line.arguments[0] : "-");
    gisel_context *context = create_context(&line);
    int status = simulates || input_count > 1 || is_object(&first)
                     ? run_linked(context, &line, &run, first, input_count, counts)
                     : run_module(context, &line, &run, first, counts);
    gisel_context_destroy(context);
    if (fflush(stdout) != 0 || ferror(stdout))
        die(&line, "cannot write to standard output");
    return status;
}
