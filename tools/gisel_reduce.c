/* gisel-reduce, the counterpart of llvm-reduce: shrinks a MIR file while a test still finds it interesting.
 *
 * The search is delta debugging (Zeller and Hildebrandt, 2002). Each kind of reduction is tried at all its
 * sites, then at halves of them, and so on down to single sites. The kinds are repeated until none helps.
 * Every candidate is read and verified before the test sees it. */
#include "command_line.h"
#include "output_file.h"
#include "reduce_text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct Strategy {
    const char *name;
    TextReduction *reduce_text; /* If NULL, `reduction` applies. */
    gisel_reduction reduction;
} Strategy;

/* Those that remove the most come first. */
static const Strategy strategies[] = {
    {"functions", erase_functions},
    {"references to IR", NULL, GISEL_REDUCE_IR_REFERENCES},
    {"IR bodies", erase_ir_bodies},
    {"IR metadata", erase_ir_metadata},
    {"IR entities", erase_ir_entities},
    {"exits", NULL, GISEL_REDUCE_EXITS},
    {"branches", NULL, GISEL_REDUCE_BRANCHES},
    {"blocks", NULL, GISEL_REDUCE_BLOCKS},
    {"instructions", NULL, GISEL_REDUCE_INSTRUCTIONS},
    {"results", NULL, GISEL_REDUCE_RESULTS},
    {"operands", NULL, GISEL_REDUCE_OPERANDS},
    {"tables", erase_tables},
};

typedef struct Search {
    CommandLine line;
    const char *test, *output;
    StringList test_arguments;
    gisel_context *context; /* Prints nothing, since invalid candidates are expected. */
    char *best;             /* The smallest interesting text so far. */
    unsigned long test_count;
} Search;

/* The file that the test reads. It is global so that a signal handler can remove it. */
static char candidate_path[PATH_MAX], candidate_folder[PATH_MAX - 16];

static void remove_candidate(void)
{
    unlink(candidate_path);
    rmdir(candidate_folder);
}

static void end_by_signal(int number)
{
    remove_candidate();
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void create_candidate_folder(const Search *search)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(candidate_folder, sizeof candidate_folder, "%s/gisel-reduce-XXXXXX",
                   parent && *parent ? parent : "/tmp");
    if (!mkdtemp(candidate_folder))
        die(&search->line, "cannot create %s: %s", candidate_folder, strerror(errno));
    (void)snprintf(candidate_path, sizeof candidate_path, "%s/candidate.mir", candidate_folder);
    (void)atexit(remove_candidate);
}

/* Writing a file installs handlers of its own, so these are installed after each. */
static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (signal(fatal[i], end_by_signal) == SIG_IGN)
            (void)signal(fatal[i], SIG_IGN);
}

static void save(const Search *search, const char *path, const char *text)
{
    OutputFile file;
    bool is_written = output_file_open(&file, path) && output_file_write(&file, text, strlen(text));
    if (!output_file_close(&file, is_written))
        die(&search->line, "cannot write %s: %s", path, strerror(file.error));
}

static bool is_interesting(Search *search, const char *text)
{
    save(search, candidate_path, text);
    catch_signals();
    const char *arguments[MOST_LISTED + 3] = {search->test};
    for (size_t i = 0; i < search->test_arguments.count; i++)
        arguments[1 + i] = search->test_arguments.items[i];
    arguments[search->test_arguments.count + 1] = candidate_path;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        posix_spawn_file_actions_addopen(&actions, descriptor, "/dev/null", O_RDWR, 0);
    pid_t child;
    int status = 1,
        error = posix_spawnp(&child, search->test, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        die(&search->line, "cannot run %s: %s", search->test, strerror(error));
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    search->test_count++;
    return status == 0;
}

static bool write_to_stream(void *stream, const void *bytes, size_t count)
{
    return fwrite(bytes, 1, count, stream) == count;
}

static FILE *open_string(const Search *search, char **text, size_t *length)
{
    FILE *stream = open_memstream(text, length);
    if (!stream)
        die(&search->line, "out of memory");
    return stream;
}

static void close_string(const Search *search, FILE *stream)
{
    if (ferror(stream) || fclose(stream) != 0)
        die(&search->line, "out of memory");
}

/* Prints and destroys the module. Returns NULL if the module is NULL or invalid. The caller frees the text.
 */
static char *print_module(const Search *search, gisel_module *module)
{
    char *text;
    size_t length;
    FILE *stream = open_string(search, &text, &length);
    bool is_valid = gisel_module_write(
        module, &(gisel_output){sizeof(gisel_output), GISEL_FORMAT_SIMPLE_MIR, write_to_stream, stream});
    close_string(search, stream);
    gisel_module_destroy(module);
    if (is_valid)
        return text;
    free(text);
    return NULL;
}

static gisel_module *read_text(const Search *search, const char *text)
{
    return gisel_module_read(search->context, "candidate.mir", text, strlen(text), &search->line.module);
}

/* Returns the best text, reduced at these sites, or NULL if that is invalid. Counts the sites of the best
 * text. */
static char *make_candidate(const Search *search, const Strategy *strategy, size_t first, size_t count,
                            size_t *sites)
{
    char *text;
    if (strategy->reduce_text) {
        size_t length;
        FILE *stream = open_string(search, &text, &length);
        *sites = strategy->reduce_text(search->best, first, count, stream);
        close_string(search, stream);
    } else {
        gisel_module *module = read_text(search, search->best);
        *sites = 0;
        gisel_module_reduce(module, strategy->reduction, first, count, sites);
        text = print_module(search, module);
    }
    char *checked = text ? print_module(search, read_text(search, text)) : NULL;
    free(text);
    return checked;
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* Returns whether the strategy has helped. */
static bool apply_strategy(Search *search, const Strategy *strategy)
{
    size_t sites;
    free(make_candidate(search, strategy, 0, 0, &sites));
    bool has_helped = false;
    for (size_t count = sites; count; count = count == 1 ? 0 : (count + 1) / 2) {
        for (size_t first = 0; first < sites;) {
            char *candidate = make_candidate(search, strategy, first, count, &sites);
            if (!candidate || strcmp(candidate, search->best) == 0 || !is_interesting(search, candidate)) {
                free(candidate);
                first += count;
                continue;
            }
            free(search->best); /* `first` stays, as other sites have moved there. */
            search->best = candidate;
            has_helped = true;
            if (strcmp(search->output, "-") != 0)
                save(search, search->output, candidate);
        }
    }
    if (has_helped)
        (void)fprintf(stderr, "%-16s %7zu lines after %lu tests\n", strategy->name, count_lines(search->best),
                      search->test_count);
    return has_helped;
}

static void read_request(Search *search, int argc, char **argv)
{
    const Option options[] = {
        {"test", "PROGRAM", "gets a MIR file, and exits with 0 if that is interesting",
         .string = &search->test},
        {"test-arg", "WORD", "an argument for the test, before the file; may be repeated",
         .list = &search->test_arguments, .keeps_commas = true},
        {"o", "FILE", "the output, or - (default: reduced.mir)", .string = &search->output},
        {0},
    };
    CommandLine *line = &search->line;
    *line = (CommandLine){"gisel-reduce", "-test=PROGRAM [options] input.mir",
                          "Shrinks MIR, and keeps it valid, for as long as the test finds it interesting.",
                          options};
    parse_command_line(line, argc, argv);
    line->options = NULL;
    if (!search->test || line->argument_count != 1)
        die(line, "expected -test=PROGRAM and one input; see gisel-reduce --help");
    if (line->disabled_rules.count)
        die(line, "gisel-reduce applies no rules; give -disable-rule to gisel in the test");
}

int main(int argc, char **argv)
{
    Search search = {.output = "reduced.mir"};
    read_request(&search, argc, argv);
    const char *input = search.line.arguments[0];
    gisel_context *reporting = create_context(&search.line);
    search.best = print_module(&search, gisel_module_read_file(reporting, input, &search.line.module));
    gisel_context_destroy(reporting);
    if (!search.best)
        return 1;
    if (!strstr(search.best, "  bb."))
        die(&search.line,
            "%s has no MIR; make some with gisel -stop-after=irtranslator, or reduce IR with llvm-reduce",
            input);
    if (!(search.context = gisel_context_create(NULL)))
        die(&search.line, "out of memory");
    create_candidate_folder(&search);
    if (!is_interesting(&search, search.best))
        die(&search.line, "%s does not find %s interesting, as gisel prints it; the test must exit with 0",
            search.test, input);
    (void)fprintf(stderr, "%-16s %7zu lines\n", "input", count_lines(search.best));
    for (bool has_helped = true; has_helped;) {
        has_helped = false;
        for (size_t i = 0; i < sizeof strategies / sizeof *strategies; i++)
            has_helped |= apply_strategy(&search, &strategies[i]);
    }
    save(&search, search.output, search.best);
    free(search.best);
    gisel_context_destroy(search.context);
    return 0;
}
