/* gisel, the counterpart of llc: compiles LLVM IR or MIR to assembly, an object, or MIR after any pass. */
#include "command_line.h"
#include "output_file.h"
#include "plugins.h"
#include "watch.h"

#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct CompileRequest {
    CommandLine line;
    gisel_pipeline_options pipeline;
    StringList passes, traced_passes, plugins;
    Watch watch;
    const char *input, *output;
    gisel_format format;
    bool counts_rules;
} CompileRequest;

static gisel_format choose_format(const CompileRequest *request, const char *type, bool simplifies)
{
    static const struct {
        const char *name;
        gisel_format format;
    } types[] = {{"asm", GISEL_FORMAT_ASSEMBLY}, {"obj", GISEL_FORMAT_ELF}, {"null", GISEL_FORMAT_NOTHING}};
    const gisel_pipeline_options *pipeline = &request->pipeline;
    size_t i = 0;
    while (strcmp(type, types[i].name) != 0)
        if (++i == sizeof types / sizeof *types)
            die(&request->line, "-filetype must be asm, obj or null, not '%s'", type);
    if (pipeline->is_empty || pipeline->stop_before || pipeline->stop_after)
        return simplifies ? GISEL_FORMAT_SIMPLE_MIR : GISEL_FORMAT_MIR;
    return types[i].format;
}

/* `remarks` is the expression of -pass-remarks-missed, or NULL. Without a second selector to fall back on,
 * code can only be written if no function fails. */
static gisel_fallback choose_fallback(const CompileRequest *request, const char *abort_mode,
                                      const char *remarks)
{
    static const gisel_fallback modes[] = {GISEL_FALLBACK_SILENT, GISEL_FALLBACK_ABORT, GISEL_FALLBACK_WARN};
    static const char *const remarkers[] = {"gisel-irtranslator", "gisel-legalize", "gisel-regbankselect",
                                            "gisel-select"};
    gisel_fallback fallback = modes[parse_number(&request->line, "global-isel-abort", abort_mode, 2)];
    if (remarks) {
        regex_t expression;
        if (regcomp(&expression, remarks, REG_EXTENDED | REG_NOSUB) != 0)
            die(&request->line, "-pass-remarks-missed takes a regular expression, not '%s'", remarks);
        for (size_t i = 0; fallback && i < sizeof remarkers / sizeof *remarkers; i++)
            if (regexec(&expression, remarkers[i], 0, NULL, 0) == 0)
                fallback = GISEL_FALLBACK_WARN;
        regfree(&expression);
    }
    bool writes_mir = request->format == GISEL_FORMAT_MIR || request->format == GISEL_FORMAT_SIMPLE_MIR;
    return writes_mir ? fallback : GISEL_FALLBACK_ABORT;
}

static void read_request(CompileRequest *request, int argc, char **argv)
{
    gisel_pipeline_options *pipeline = &request->pipeline;
    Watch *watch = &request->watch;
    const char *seed = "0", *file_type = "asm";
    const char *abort_mode = "1", *bisect_limit = NULL, *remarks = NULL;
    bool is_fast = false, is_greedy = false, translator_shares = true, legalizer_shares = true, is_unused;
    bool simplifies = false, reads_sources = true, uses_global_isel = true, copies_in_order = true;
    bool function_sections = false, data_sections = false, omits_traps = false;
    const Option options[] = {
        {"o", "FILE", "the output, or - (default: named after the input)", .string = &request->output},
        {"filetype", "TYPE", "asm (the default), obj for an ELF object, or null", .string = &file_type},
        {"stop-after", "PASS", "write MIR after this pass", .string = &pipeline->stop_after},
        {"stop-before", "PASS", "write MIR before this pass", .string = &pipeline->stop_before},
        {"start-after", "PASS", "resume after this pass", .string = &pipeline->start_after},
        {"start-before", "PASS", "resume with this pass", .string = &pipeline->start_before},
        {"run-pass", "LIST", "run just these passes, or none, and write MIR", .list = &request->passes},
        {"simplify-mir", NULL, "leave out what a reader of the MIR can infer", .flag = &simplifies},
        {"verify-machineinstrs", NULL, "verify the MIR after each pass", .flag = &pipeline->verify},
        {"verify-semantics", NULL, "run each function before and after each pass",
         .flag = &pipeline->verify_semantics},
        {"seed", "NUMBER", "choose other inputs for -verify-semantics", .string = &seed},
        {"disable-gisel-legality-check", NULL, "select MIR that the rules call illegal",
         .flag = &pipeline->skip_legality_check},
        {"print-before", "LIST", "print each function before these passes", .list = &watch->before},
        {"print-after", "LIST", "print each function after these passes", .list = &watch->after},
        {"print-before-all", NULL, "print each function before every pass", .flag = &watch->before_all},
        {"print-after-all", NULL, "print each function after every pass", .flag = &watch->after_all},
        {"print-changed", NULL, "print what each pass changes, as a diff", .flag = &watch->changes},
        {"filter-print-funcs", "LIST", "print and draw only these functions", .list = &watch->functions},
        {"dot-cfg", "FILE", "also write the control-flow graphs, for Graphviz", .string = &watch->graph_path},
        {"time-passes", NULL, "print the time of each pass", .flag = &pipeline->measure_time},
        {"debug-only", "LIST", "print each step of these passes, with its rule",
         .list = &request->traced_passes},
        {"stats", NULL, "count the rules that fire and the instructions that they make",
         .flag = &request->counts_rules},
        {"opt-bisect-limit", "NUMBER",
         "run only so many optional passes and rewrites, or -1 for all, and name them",
         .string = &bisect_limit},
        {"load-pass-plugin", "FILE", "call gisel_plugin in this shared object, to add passes",
         .list = &request->plugins, .keeps_commas = true},
        {"read-source-files", NULL, "copy lines of the files that the IR names into BTF (default: true)",
         .flag = &reads_sources},
        {"function-sections", NULL, "give each function a section of its own", .flag = &function_sections},
        {"data-sections", NULL, "give each variable a section of its own", .flag = &data_sections},
        {"bpf-disable-trap-unreachable", NULL, "make no call of __bpf_trap for `unreachable`",
         .flag = &omits_traps},
        {"bpf-expand-memcpy-in-order", NULL, "accepted: gisel always copies in order",
         .flag = &copies_in_order},
        {"global-isel", NULL, "accepted: gisel has no other selector", .flag = &uses_global_isel},
        {"global-isel-abort", "MODE", "when writing MIR, 0 marks a function that fails, and 2 also warns",
         .string = &abort_mode},
        {"pass-remarks-missed", "REGEX", "with gisel*, warn under -global-isel-abort=0 too",
         .string = &remarks},
        {"regbankselect-fast", NULL, "take each instruction's first mapping (default: at -O0)",
         .flag = &is_fast},
        {"regbankselect-greedy", NULL, "take each instruction's cheapest mapping", .flag = &is_greedy},
        {"debugify-and-strip-all-safe", NULL,
         "run each pass on generic MIR with a DBG_VALUE for each register", .flag = &pipeline->debugify},
        {"enable-cse-in-irtranslator", NULL, "accepted: the builder always shares equal instructions",
         .flag = &translator_shares},
        {"enable-cse-in-legalizer", NULL, "accepted, likewise", .flag = &legalizer_shares},
        {"enable-unsafe-fp-math", NULL, "accepted: gisel makes no use of this permission",
         .flag = &is_unused},
        {"enable-no-nans-fp-math", NULL, "accepted, likewise", .flag = &is_unused},
        {0},
    };
    CommandLine *line = &request->line;
    *line = (CommandLine){
        "gisel", "[options] [input.ll | input.mir]",
        "Compiles LLVM IR or MIR for BPF or Lanai, to assembly, an ELF object, or MIR after any pass.\n"
        "Without an input, it reads standard input.",
        options};
    parse_command_line(line, argc, argv);
    line->options = NULL;
    if (line->argument_count > 1)
        die(line, "there can be only one input, but '%s' follows '%s'", line->arguments[1],
            line->arguments[0]);
    request->input = line->argument_count ? line->arguments[0] : "-";
    line->module.read_source_files = reads_sources;
    line->module.function_sections = function_sections;
    line->module.data_sections = data_sections;
    line->module.omit_unreachable_traps = omits_traps;
    if (!uses_global_isel)
        die(line, "-global-isel cannot be turned off, as gisel has no other selector");
    if (!translator_shares || !legalizer_shares)
        die(line, "CSE cannot be turned off, as the builder always shares equal instructions");
    if (is_fast && is_greedy)
        die(line, "-regbankselect-fast and -regbankselect-greedy cannot both be given");
    if (is_fast || is_greedy)
        pipeline->bank_mode = is_fast ? GISEL_BANKS_FAST : GISEL_BANKS_GREEDY;
    pipeline->bisects = bisect_limit;
    pipeline->bisect_limit = INT64_MAX;
    if (bisect_limit && strcmp(bisect_limit, "-1") != 0)
        pipeline->bisect_limit = parse_number(line, "opt-bisect-limit", bisect_limit, INT64_MAX);
    watch->in_color = line->in_color;
    pipeline->size = sizeof *pipeline;
    pipeline->observe = watch_is_wanted(watch) ? watch_observe : NULL;
    pipeline->user = watch;
    pipeline->seed = parse_number(line, "seed", seed, UINT64_MAX);
    pipeline->is_empty = request->passes.count > 0;
    if (pipeline->is_empty &&
        (pipeline->start_before || pipeline->start_after || pipeline->stop_before || pipeline->stop_after))
        die(line,
            "-run-pass cannot be combined with -start-before, -start-after, -stop-before or -stop-after");
    request->format = choose_format(request, file_type, simplifies);
    pipeline->fallback = choose_fallback(request, abort_mode, remarks);
}

/* As in llc, x.ll and x.mir give x.s or x.o, and "-" gives "-". The caller frees the name. */
static char *default_output(const CompileRequest *request)
{
    const char *input = request->input, *dot = strrchr(input, '.');
    bool has_extension = dot && (strcmp(dot, ".ll") == 0 || strcmp(dot, ".mir") == 0);
    int stem = (int)(has_extension ? (size_t)(dot - input) : strlen(input));
    char *name = malloc((size_t)stem + sizeof ".s");
    if (!name)
        die(&request->line, "out of memory");
    const char *extension = request->format == GISEL_FORMAT_ELF ? ".o" : ".s";
    (void)snprintf(name, (size_t)stem + sizeof ".s", "%.*s%s", stem, input,
                   strcmp(input, "-") == 0 ? "" : extension);
    return name;
}

static double now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* `opening` is the time that the module took to open, which counts as reading. */
static void print_times(const gisel_pipeline *pipeline, double opening)
{
    double total = opening, seconds;
    for (size_t i = 0; gisel_pipeline_time(pipeline, i, &seconds); i++)
        total += seconds;
    const char *name;
    for (size_t i = 0; (name = gisel_pipeline_time(pipeline, i, &seconds)); i++) {
        seconds += i ? 0 : opening;
        (void)fprintf(stderr, "%10.3f ms %5.1f%%  %s\n", seconds * 1e3, total > 0 ? 100 * seconds / total : 0,
                      name);
    }
    (void)fprintf(stderr, "%10.3f ms 100.0%%  total\n", total * 1e3);
}

static bool close_output(OutputFile *file, const char *path, bool is_complete)
{
    is_complete = output_file_close(file, is_complete);
    if (file->error)
        (void)fprintf(stderr, "gisel: error: cannot write %s: %s\n", path, strerror(file->error));
    return is_complete;
}

static bool write_result(CompileRequest *request, gisel_pipeline *pipeline, gisel_module *module)
{
    const char *path = request->output ? request->output : "-";
    char *made_name = NULL;
    if (!request->output && request->format != GISEL_FORMAT_NOTHING)
        path = made_name = default_output(request);
    OutputFile file;
    gisel_output output = {sizeof output, request->format, output_file_write, &file};
    Watch *watch = &request->watch;
    bool is_complete = output_file_open(&file, path);
    if (watch->graph_path)
        is_complete &= output_file_open(&watch->graphs, watch->graph_path);
    is_complete = is_complete && gisel_pipeline_stream(pipeline, module, &output) && !watch->has_failed;
    if (watch->graph_path)
        is_complete = close_output(&watch->graphs, watch->graph_path, is_complete);
    is_complete = close_output(&file, path, is_complete);
    free(made_name);
    return is_complete;
}

static bool runs_pass(const gisel_pipeline *pipeline, const char *name)
{
    for (size_t i = 0; gisel_pipeline_time(pipeline, i, NULL); i++)
        if (strcmp(gisel_pipeline_time(pipeline, i, NULL), name) == 0)
            return true;
    return false;
}

/* Checks the names of -print-before or -print-after, where a misspelt name would just print nothing. */
static bool runs_all(const gisel_pipeline *pipeline, const StringList *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (!runs_pass(pipeline, names->items[i])) {
            (void)fprintf(stderr, "gisel: error: cannot print at '%s', as no such pass runs\n",
                          names->items[i]);
            return false;
        }
    }
    return true;
}

static bool write_to_standard_error(void *user, const void *bytes, size_t count)
{
    (void)user;
    return fwrite(bytes, 1, count, stderr) == count;
}

static const gisel_output standard_error = {.size = sizeof standard_error, .write = write_to_standard_error};

static bool watch_rules(const CompileRequest *request, gisel_module *module)
{
    for (size_t i = 0; i < request->traced_passes.count; i++)
        if (!gisel_rules_trace_pass(gisel_module_rules(module), request->traced_passes.items[i],
                                    &standard_error))
            return false;
    return !request->counts_rules || gisel_rules_start_counting(gisel_module_rules(module));
}

/* The handler of SIGBUS, which a read of the mapped input raises if the file has been truncated meanwhile. */
static void end_without_input(int number)
{
    static const char message[] = "gisel: error: the input was cut short while it was being compiled\n";
    (void)number;
    output_file_remove_temporaries();
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(1);
}

static bool compile(CompileRequest *request, gisel_context *context, gisel_pipeline *pipeline)
{
    for (size_t i = 0; i < request->plugins.count; i++)
        if (!load_plugin(request->plugins.items[i], context, pipeline))
            return false;
    for (size_t i = 0; i < request->passes.count; i++)
        if (strcmp(request->passes.items[i], "none") != 0 &&
            !gisel_pipeline_add(pipeline, request->passes.items[i]))
            return false;
    if (!runs_all(pipeline, &request->watch.before) || !runs_all(pipeline, &request->watch.after))
        return false;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = end_without_input}, NULL);
    double start = request->pipeline.measure_time ? now() : 0;
    gisel_module *module =
        disable_rules(&request->line, gisel_module_map_file(context, request->input, &request->line.module));
    double opening = request->pipeline.measure_time ? now() - start : 0;
    bool has_succeeded = module && watch_rules(request, module) && write_result(request, pipeline, module);
    if (has_succeeded && request->counts_rules)
        has_succeeded = gisel_rules_write_counts(gisel_module_rules(module), &standard_error);
    if (has_succeeded && request->pipeline.measure_time)
        print_times(pipeline, opening);
    gisel_module_destroy(module);
    return has_succeeded;
}

int main(int argc, char **argv)
{
    CompileRequest request = {0};
    read_request(&request, argc, argv);
    gisel_context *context = create_context(&request.line);
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &request.pipeline);
    bool has_succeeded = pipeline && compile(&request, context, pipeline);
    gisel_pipeline_destroy(pipeline);
    gisel_context_destroy(context);
    return has_succeeded ? 0 : 1;
}
