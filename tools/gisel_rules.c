/* gisel-rules: shows what the rules of a machine do, and what is wrong with them. */
#include "gisel_rules.h"
#include "output_file.h"
#include "proof_workers.h"

#include <stdio.h>
#include <string.h>

static CommandStatus list(RulesRequest *request)
{
    const char **words = (const char **)request->line.arguments;
    size_t count = (size_t)request->line.argument_count;
    if (request->kind) { /* -kind takes the place of the command's name. */
        *--words = request->kind;
        count++;
    }
    return gisel_rules_list(request->rules, words, count, &request->output) ? COMMAND_SUCCEEDED
                                                                            : COMMAND_FAILED;
}

static CommandStatus explain(RulesRequest *request)
{
    bool is_legalized;
    if (!gisel_rules_explain(request->rules, (const char *const *)request->line.arguments,
                             (size_t)request->line.argument_count, &request->output, &is_legalized))
        return COMMAND_FAILED;
    return is_legalized ? COMMAND_SUCCEEDED : COMMAND_FOUND_FAULTS;
}

static bool wants_html(const RulesRequest *request)
{
    const char *extension = strrchr(request->output_path, '.');
    return request->as_html || (extension && strcmp(extension, ".html") == 0);
}

static CommandStatus compare(RulesRequest *request)
{
    const CommandLine *line = &request->line;
    int count = line->argument_count - request->after_dashes;
    gisel_compare_options options = request->compare;
    options.size = sizeof options;
    options.program = line->arguments[0];
    options.machines = (const char *const *)line->arguments + 1;
    options.machine_count = (size_t)count - 1;
    options.arguments = (const char *const *)line->arguments + count;
    options.argument_count = (size_t)request->after_dashes;
    options.optimization = line->module.optimization;
    options.as_html = wants_html(request);
    bool agree;
    if (!gisel_rules_compare(request->context, &options, &request->output, &agree))
        return COMMAND_FAILED;
    return agree ? COMMAND_SUCCEEDED : COMMAND_FOUND_FAULTS;
}

static CommandStatus table(RulesRequest *request)
{
    gisel_table_options options = {sizeof options, (const char *const *)request->line.arguments,
                                   (size_t)request->line.argument_count, wants_html(request)};
    return gisel_rules_table(request->rules, &options, &request->output) ? COMMAND_SUCCEEDED : COMMAND_FAILED;
}

static CommandStatus check(RulesRequest *request)
{
    size_t fault_count;
    if (!gisel_rules_check(request->rules, &request->output, &fault_count))
        return COMMAND_FAILED;
    return fault_count ? COMMAND_FOUND_FAULTS : COMMAND_SUCCEEDED;
}

static CommandStatus dump(RulesRequest *request)
{
    return gisel_rules_dump(request->rules, &request->output) ? COMMAND_SUCCEEDED : COMMAND_FAILED;
}

typedef struct Command {
    const char *name;
    CommandStatus (*run)(RulesRequest *request);
    bool takes_arguments;
} Command;

static const Command commands[] = {
    {"list", list, true},   {"explain", explain, true}, {"table", table, true},     {"check", check, false},
    {"prove", prove, true}, {"dump", dump, false},      {"compare", compare, true},
};

static unsigned parse_proof_kind(const CommandLine *line, const char *word)
{
    static const char *const kinds[] = {"legalization", "combine",
                                        "pattern"}; /* The bits of gisel_proof_kind. */
    for (unsigned i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(word, kinds[i]) == 0)
            return 1U << i;
    die(line, "-kind must be legalization, combine or pattern, not '%s'", word);
}

static const Command *read_request(RulesRequest *request, int argc, char **argv)
{
    const char *effort = NULL, *seed = "0", *jobs = "0", *step_limit = "0";
    const Option options[] = {
        {"o", "FILE", "the output (default: standard output)", .string = &request->output_path},
        {"html", NULL, "table, compare: write a web page (default: if the output is named *.html)",
         .flag = &request->as_html},
        {"entry", "NAME", "compare: call this function (default: main)", .string = &request->compare.entry},
        {"max-steps", "COUNT", "compare: fail after this many instructions (default: 0, no limit)",
         .string = &step_limit},
        {"kind", "KIND", "list and prove: only legalization, combine or pattern; list: or mapping",
         .string = &request->kind},
        {"jobs", "NUMBER", "prove: the solvers to run at once (default: one for each processor)",
         .string = &jobs},
        {"z3", "PROGRAM", "prove: the solver (default: z3); with none, only test",
         .string = &request->prove.solver},
        {"effort", "NUMBER",
         "prove: z3's budget for one proof; 0 is no limit (default: 10 for what is named, else 5)",
         .string = &effort},
        {"save-smt", "DIRECTORY", "prove: keep each SMT-LIB script there",
         .string = &request->prove.directory},
        {"seed", "NUMBER", "prove: test with other inputs", .string = &seed},
        {"verbose", NULL, "prove: give the reason for all that is not proved",
         .flag = &request->prove.is_verbose},
        {0},
    };
    CommandLine *line = &request->line;
    *line = (CommandLine){
        "gisel-rules", "COMMAND [options] [arguments]",
        "Works on the rules of a target (by default bpfel) or of a rule file.\n\n"
        "  list [KIND|OPCODE|NAME...]      show each rule with its kind, name, file and line\n"
        "  explain OPCODE TYPE...          show the steps from one instruction to legal and selected ones\n"
        "  table [OPCODE...] [TYPE...]     show the action and the cost for each opcode and type\n"
        "  check                           find holes, cycles, shadowed rows and other faults\n"
        "  prove [NAME|OPCODE|TYPE...]     prove that legalization, combines and patterns are right\n"
        "  compare PROGRAM MACHINE...      run IR on triples or rule files, as in riscv32:+m, and count\n"
        "  dump                            write the rules as a rule file",
        options};
    request->after_dashes = count_after_dashes(argc, argv);
    parse_command_line(line, argc, argv);
    line->options = NULL;
    if (!effort)
        effort = line->argument_count > 1 ? "10" : "5";
    request->prove.effort = (unsigned)parse_number(line, "effort", effort, MOST_EFFORT);
    request->prove.jobs = (unsigned)parse_number(line, "jobs", jobs, MOST_JOBS);
    /* The command `list` checks -kind itself, since it also knows kinds that cannot be proved. */
    bool is_list = line->argument_count && strcmp(line->arguments[0], "list") == 0;
    request->prove.kinds = request->kind && !is_list ? parse_proof_kind(line, request->kind) : 0;
    request->prove.seed = parse_number(line, "seed", seed, UINT64_MAX);
    request->compare.step_limit = parse_number(line, "max-steps", step_limit, UINT64_MAX);
    if (line->argument_count && strcmp(line->arguments[0], "compare") == 0 &&
        (line->argument_count - request->after_dashes < 3 || line->module.triple || line->module.rules ||
         line->module.cpu || line->module.attributes))
        die(line,
            "compare takes a program and then machines, as in: compare x.ll riscv32:+m mine.yaml lanai");
    if (!line->module.triple && !line->module.rules)
        line->module.triple = "bpfel";
    if (!line->argument_count)
        die(line, "expected a command; see gisel-rules --help");
    const char *name = *line->arguments++;
    line->argument_count--;
    for (const Command *command = commands; command < commands + sizeof commands / sizeof *commands;
         command++) {
        if (strcmp(name, command->name) != 0)
            continue;
        if (line->argument_count && !command->takes_arguments)
            die(line, "%s takes no arguments, but '%s' follows it; a rule file goes after -rules", name,
                line->arguments[0]);
        return command;
    }
    die(line, "no command is named '%s'; see gisel-rules --help", name);
}

static CommandStatus run(const Command *command, RulesRequest *request)
{
    OutputFile file;
    request->output =
        (gisel_output){.size = sizeof request->output, .write = output_file_write, .user = &file};
    CommandStatus status =
        output_file_open(&file, request->output_path) ? command->run(request) : COMMAND_FAILED;
    if (!output_file_close(&file, status != COMMAND_FAILED))
        status = COMMAND_FAILED;
    if (file.error)
        (void)fprintf(stderr, "gisel-rules: error: cannot write %s: %s\n", request->output_path,
                      strerror(file.error));
    return status;
}

int main(int argc, char **argv)
{
    RulesRequest request = {.output_path = "-"};
    const Command *command = read_request(&request, argc, argv);
    gisel_context *context = request.context = create_context(&request.line);
    request.module =
        disable_rules(&request.line, gisel_module_read(context, "<rules>", "", 0, &request.line.module));
    request.rules = gisel_module_rules(request.module);
    CommandStatus status = request.rules ? run(command, &request) : COMMAND_FAILED;
    gisel_module_destroy(request.module);
    gisel_context_destroy(context);
    return status == COMMAND_SUCCEEDED ? 0 : 1;
}
