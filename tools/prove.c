/* The library states the obligations. This runs z3 on them, and prints a line for each opcode as results
 * come. */
#include "prove.h"

#include "output_file.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* z3's `rlimit` counts its own steps, so a result does not depend on the machine or its load. The clock is
 * only a last resort, for work that z3 does not count. */
enum { STEPS_PER_EFFORT = 1000000, DEFAULT_EFFORT = 10, MOST_EFFORT = 4000, SECONDS_PER_EFFORT = 10 };

typedef struct Session {
    const CommandLine *line;
    const ProveSettings *settings;
    const char *solver; /* NULL if there is none. */
    unsigned effort;
    char *reply;
    size_t reply_capacity;

    bool explains_all;
    size_t counts[GISEL_SKIPPED + 1];
    gisel_opcode opcode;   /* Of the line that is being printed, if there is one. */
    gisel_verdict verdict; /* The last on that line. */
} Session;

/* ---- z3 ---- */

/* Returns 0 or an errno. Files stand where pipes could fill up. */
static int run_solver(Session *session, const char *script)
{
    char limit[32], seconds[32];
    (void)snprintf(limit, sizeof limit, "rlimit=%u", session->effort * STEPS_PER_EFFORT);
    (void)snprintf(seconds, sizeof seconds, "-T:%u", session->effort * SECONDS_PER_EFFORT);
    char *arguments[] = {(char *)session->solver,          "-smt2", "-in", limit,
                         session->effort ? seconds : NULL, NULL};
    FILE *input = tmpfile(), *output = tmpfile();
    posix_spawn_file_actions_t actions;
    if (!input || !output || fputs(script, input) < 0 || fseek(input, 0, SEEK_SET) != 0 ||
        posix_spawn_file_actions_init(&actions) != 0)
        die(session->line, "cannot write a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDERR_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, session->solver, &actions, NULL, arguments, environ);
    if (!error && waitpid(child, NULL, 0) < 0)
        error = errno;
    if (fseek(output, 0, SEEK_SET) != 0 ||
        getdelim(&session->reply, &session->reply_capacity, '\0', output) < 0) {
        free(session->reply);
        session->reply = NULL;
    }
    posix_spawn_file_actions_destroy(&actions);
    (void)fclose(input);
    (void)fclose(output);
    return error;
}

static void save_script(const Session *session, const char *name, const char *script)
{
    char path[4096];
    OutputFile file;
    if (snprintf(path, sizeof path, "%s/%s.smt2", session->settings->directory, name) >= (int)sizeof path)
        die(session->line, "the path of -save-smt is too long");
    bool is_written = output_file_open(&file, path) && output_file_write(&file, script, strlen(script));
    if (!output_file_close(&file, is_written))
        die(session->line, "cannot write %s: %s", path, strerror(file.error));
}

static const char *solve(void *user, const char *name, const char *script)
{
    Session *session = user;
    if (session->settings->directory)
        save_script(session, name, script);
    return session->solver && run_solver(session, script) == 0 ? session->reply : NULL;
}

/* A solver that is named must work. Without the default one, testing goes on. */
static void find_solver(Session *session)
{
    const char *named = session->settings->solver;
    session->solver = !named ? "z3" : strcmp(named, "none") != 0 ? named : NULL;
    if (!session->solver)
        return;
    int error = run_solver(session, "(assert false)(check-sat)\n");
    if (!error && session->reply && strcmp(session->reply, "unsat\n") == 0)
        return;
    const char *reason = error ? strerror(error) : "it does not answer as z3 does";
    if (named)
        die(session->line, "cannot run %s: %s", named, reason);
    (void)fprintf(stderr,
                  "%s: warning: cannot run z3 (%s), so this only tests; to prove, install it with "
                  "'apt install z3', 'dnf install z3' or 'brew install z3'\n",
                  session->line->tool, reason);
    session->solver = NULL;
}

/* ---- Results ---- */

static void end_line(Session *session)
{
    if (session->opcode)
        putchar('\n');
    session->opcode = GISEL_NO_OPCODE;
}

static bool report(void *user, const gisel_proof *proof)
{
    static const char *const verdicts[] = {"proved", "tested", "refuted", "skipped"};
    Session *session = user;
    session->counts[proof->verdict]++;
    if (proof->opcode != session->opcode) {
        end_line(session);
        printf("[%3zu%%] %-23s %s", 100 * (proof->number - 1) / proof->total, proof->opcode_name,
               verdicts[proof->verdict]);
    } else if (proof->verdict != session->verdict) {
        printf(", %s", verdicts[proof->verdict]);
    }
    session->opcode = proof->opcode;
    session->verdict = proof->verdict;
    printf(" s%u", proof->width);
    if (proof->refused_count && proof->refused_count < proof->instruction_count)
        printf(" (%u of %u forms)", proof->instruction_count - proof->refused_count,
               proof->instruction_count);
    if (*proof->explanation && (proof->verdict == GISEL_REFUTED || session->explains_all)) {
        end_line(session);
        for (const char *line = proof->explanation; *line; line += strcspn(line, "\n") + 1)
            printf("    %.*s\n", (int)strcspn(line, "\n"), line);
    }
    return fflush(stdout) == 0;
}

static void print_counts(Session *session)
{
    const size_t *counts = session->counts;
    end_line(session);
    if (counts[GISEL_SKIPPED])
        printf("%zu skipped%s\n", counts[GISEL_SKIPPED], session->explains_all ? "" : "; -verbose says why");
    printf("%zu proved, %zu tested, %zu refuted\n", counts[GISEL_PROVED], counts[GISEL_TESTED],
           counts[GISEL_REFUTED]);
}

/* ---- The command ---- */

static gisel_opcode opcode_named(const CommandLine *line, const char *word)
{
    static const char *const names[] = {
        "",
#define GISEL_OPCODE(name, shape, widening, properties) #name,
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
    };
    for (gisel_opcode opcode = 1; opcode < sizeof names / sizeof *names; opcode++)
        if (strcmp(word, names[opcode]) == 0)
            return opcode;
    die(line, "'%s' is neither an opcode, such as G_ADD, nor a width, such as s32", word);
}

int run_prove(const CommandLine *line, const ProveSettings *settings, gisel_module *module,
              char *const *words, int word_count)
{
    enum { MOST_WORDS = 1024 };
    gisel_opcode opcodes[MOST_WORDS];
    unsigned widths[MOST_WORDS];
    Session session = {line, settings, .effort = DEFAULT_EFFORT};
    gisel_prove_options options = {sizeof options, .opcodes = opcodes, .widths = widths, .report = report,
                                   .user = &session};
    if (word_count > MOST_WORDS)
        die(line, "prove takes at most %d opcodes and widths", MOST_WORDS);
    for (int i = 0; i < word_count; i++) {
        const char *digits = words[i] + (words[i][0] == 's');
        if (*digits && !digits[strspn(digits, "0123456789")])
            widths[options.width_count++] = strlen(digits) < 10 ? (unsigned)strtoul(digits, NULL, 10) : 0;
        else
            opcodes[options.opcode_count++] = opcode_named(line, words[i]);
    }
    if (settings->effort)
        session.effort = (unsigned)parse_number(line, "effort", settings->effort, MOST_EFFORT);
    if (settings->seed)
        options.seed = parse_number(line, "seed", settings->seed, UINT64_MAX);
    if (settings->directory && mkdir(settings->directory, 0777) != 0 && errno != EEXIST)
        die(line, "cannot make %s: %s", settings->directory, strerror(errno));
    session.explains_all = settings->is_verbose;
    find_solver(&session);
    options.solve = session.solver || settings->directory ? solve : NULL;

    bool has_run = gisel_module_prove(module, &options);
    free(session.reply);
    if (!has_run)
        return 1;
    print_counts(&session);
    const size_t *counts = session.counts;
    if (fflush(stdout) != 0 || ferror(stdout))
        die(line, "cannot write to standard output");
    if (!counts[GISEL_PROVED] && !counts[GISEL_TESTED] && !counts[GISEL_REFUTED])
        die(line,
            counts[GISEL_SKIPPED] ? "nothing could be judged" : "no instruction has that opcode and width");
    return counts[GISEL_REFUTED] > 0;
}
