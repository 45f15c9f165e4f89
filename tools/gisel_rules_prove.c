/* The command `gisel-rules prove`. The library states each proof obligation as an SMT-LIB script. This file
 * runs z3 on the scripts, and prints a line for each opcode, combine and pattern as the results arrive. */
#include "gisel_rules.h"
#include "output_file.h"
#include "proof_workers.h"

#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* z3's `rlimit` counts its own steps, so a result does not depend on the machine or its load. The clock is
 * only a last resort, for work that z3 does not count. */
enum { STEPS_PER_EFFORT = 1000000, SECONDS_PER_EFFORT = 10, MOST_WORDS = 1024 };

typedef struct ProofSession {
    const RulesRequest *request;
    const char *solver; /* NULL if there is none. */
    char *reply;        /* The solver's output in its last run, or NULL. */
    size_t reply_capacity;
    int solver_status; /* The status of that run, from waitpid. */
    bool has_failed;

    size_t counts[GISEL_SKIPPED + 1]; /* The number of results with each verdict. */
    size_t apart[GISEL_HOOK + 1];     /* Those that are counted by their basis instead. */
    size_t undecided_count;           /* The results that were skipped although the rules do make code. */
    gisel_opcode opcode;              /* The opcode of the unfinished output line, or GISEL_NO_OPCODE. */
    const char *verdict;              /* The last verdict on that line. */
} ProofSession;

/* Prints an error, unless one has been printed already. Returns false. */
__attribute__((format(printf, 2, 3))) static bool complain(ProofSession *session, const char *format, ...)
{
    if (session->has_failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s%s: error: ", session->opcode ? "\n" : "", session->request->line.tool);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    session->has_failed = true;
    return false;
}

/* Runs the solver to its end. Returns 0 or an errno. */
static int spawn_solver(ProofSession *session, FILE *input, FILE *output)
{
    unsigned effort = session->request->prove.effort;
    char steps[32], seconds[32];
    (void)snprintf(steps, sizeof steps, "rlimit=%u", effort * STEPS_PER_EFFORT);
    (void)snprintf(seconds, sizeof seconds, "-T:%u", effort * SECONDS_PER_EFFORT);
    char *arguments[] = {(char *)session->solver, "-smt2", "-in", steps, effort ? seconds : NULL, NULL};
    posix_spawn_file_actions_t actions;
    pid_t child;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDERR_FILENO);
    error = posix_spawnp(&child, session->solver, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return error;
    return waitpid(child, &session->solver_status, 0) < 0 ? errno : 0;
}

/* Sets `reply`, and returns 0 or an errno. Temporary files replace pipes, which could deadlock. */
static int run_solver(ProofSession *session, const char *script)
{
    FILE *input = tmpfile(), *output = tmpfile();
    bool is_ready = input && output && fputs(script, input) >= 0 && fseek(input, 0, SEEK_SET) == 0;
    int error = is_ready ? spawn_solver(session, input, output) : errno;
    if (!is_ready || fseek(output, 0, SEEK_SET) != 0 ||
        getdelim(&session->reply, &session->reply_capacity, '\0', output) < 0) {
        free(session->reply);
        session->reply = NULL;
    }
    if (input)
        (void)fclose(input);
    if (output)
        (void)fclose(output);
    return error;
}

static void save_script(ProofSession *session, const char *name, const char *script)
{
    char path[4096];
    OutputFile file;
    if (snprintf(path, sizeof path, "%s/%s.smt2", session->request->prove.directory, name) >=
        (int)sizeof path) {
        complain(session, "the path of -save-smt is too long");
        return;
    }
    bool is_written = output_file_open(&file, path) && output_file_write(&file, script, strlen(script));
    if (!output_file_close(&file, is_written))
        complain(session, "cannot write %s: %s", path, strerror(file.error));
}

/* Runs in a worker, which an error ends. */
static const char *solve(void *user, const char *name, const char *script)
{
    ProofSession *session = user;
    if (session->request->prove.directory)
        save_script(session, name, script);
    int error = session->solver && !session->has_failed ? run_solver(session, script) : 0;
    if (error)
        complain(session, "cannot run %s: %s", session->solver, strerror(error));
    else if (WIFSIGNALED(session->solver_status))
        complain(session, "%s failed on %s: %s", session->solver, name,
                 strsignal(WTERMSIG(session->solver_status)));
    /* The exit status is ignored, because z3 exits with 1 when it is asked for a model after unsat. */
    if (session->has_failed)
        _exit(1);
    return !session->solver ? NULL : session->reply ? session->reply : "";
}

/* Only -z3=none lets the run go on without a solver. */
static bool find_solver(ProofSession *session)
{
    const char *named = session->request->prove.solver;
    if (named && strcmp(named, "none") == 0)
        return true;
    session->solver = named ? named : "z3";
    int error = run_solver(session, "(assert false)(check-sat)\n");
    if (!error && session->reply && strcmp(session->reply, "unsat\n") == 0)
        return true;
    const char *reason = error ? strerror(error) : "it does not answer as z3 does";
    if (named)
        return complain(session, "cannot run %s: %s", named, reason);
    return complain(
        session,
        "cannot run z3 (%s); install it with 'apt install z3', 'dnf install z3' or 'brew install z3', "
        "or give -z3=none to test without proving",
        reason);
}

static void write_text(ProofSession *session, const char *text, size_t length)
{
    const gisel_output *output = &session->request->output;
    session->has_failed |= !output->write(output->user, text, length);
}

/* Formats a short piece of output; a longer one would be cut off. */
__attribute__((format(printf, 2, 3))) static void say(ProofSession *session, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_text(session, text, strlen(text));
}

static void end_line(ProofSession *session)
{
    if (session->opcode)
        say(session, "\n");
    session->opcode = GISEL_NO_OPCODE;
}

/* Results for one opcode share a line, such as "G_ADD proved s8 s16, legal s32". */
static bool report(void *user, const gisel_proof *proof)
{
    static const char *const verdicts[] = {"proved", "tested", "refuted", "skipped"};
    static const char *const bases[] = {[GISEL_ALREADY_LEGAL] = "legal", "libcall", "hook"};
    ProofSession *session = user;
    const char *verdict = proof->basis ? bases[proof->basis] : verdicts[proof->verdict];
    ++*(proof->basis ? &session->apart[proof->basis] : &session->counts[proof->verdict]);
    bool is_undecided = proof->verdict == GISEL_SKIPPED && proof->refused_count < proof->instruction_count;
    bool is_rewrite = proof->kind != GISEL_PROVE_LEGALIZATION;
    if (is_undecided)
        session->undecided_count++;
    if (is_rewrite || proof->opcode != session->opcode) {
        end_line(session);
        say(session, "[%3zu%%] %s", 100 * (proof->number - 1) / proof->total,
            !is_rewrite                           ? ""
            : proof->kind == GISEL_PROVE_COMBINES ? "combine "
                                                  : "pattern ");
        write_text(session, proof->name, strlen(proof->name));
        int room = (is_rewrite ? 32 : 23) - (int)strnlen(proof->name, 32);
        say(session, "%*s %s", room > 0 ? room : 0, "", verdict);
    } else if (verdict != session->verdict) {
        say(session, ", %s", verdict);
    }
    session->opcode = proof->opcode;
    session->verdict = verdict;
    say(session, "%s%s", is_rewrite ? "" : " ", proof->type_name);
    if (proof->refused_count && proof->refused_count < proof->instruction_count)
        say(session, " (%u of %u forms)", proof->instruction_count - proof->refused_count,
            proof->instruction_count);
    if (*proof->explanation &&
        (proof->verdict == GISEL_REFUTED || is_undecided || session->request->prove.is_verbose)) {
        end_line(session);
        for (const char *line = proof->explanation; *line; line += strcspn(line, "\n") + 1) {
            say(session, "    ");
            write_text(session, line, strcspn(line, "\n") + 1);
        }
    }
    if (is_rewrite || proof->number == proof->total)
        end_line(session);
    return !session->has_failed;
}

static CommandStatus conclude(ProofSession *session)
{
    const size_t *counts = session->counts;
    if (counts[GISEL_SKIPPED])
        say(session, "%zu skipped%s\n", counts[GISEL_SKIPPED],
            session->request->prove.is_verbose ? "" : "; -verbose says why");
    say(session, "%zu proved, %zu tested, %zu refuted", counts[GISEL_PROVED], counts[GISEL_TESTED],
        counts[GISEL_REFUTED]);
    static const char *const nouns[] = {[GISEL_ALREADY_LEGAL] = "already legal", "library call", "hook"};
    const char *separator = ";";
    for (gisel_proof_basis basis = GISEL_ALREADY_LEGAL; basis <= GISEL_HOOK; basis++) {
        size_t count = session->apart[basis];
        if (count)
            say(session, "%s %zu %s%s", separator, count, nouns[basis],
                count > 1 && basis != GISEL_ALREADY_LEGAL ? "s" : "");
        separator = count ? "," : separator;
    }
    say(session, "\n");
    if (!counts[GISEL_PROVED] && !counts[GISEL_TESTED] && !counts[GISEL_REFUTED] &&
        !session->apart[GISEL_ALREADY_LEGAL] && !session->apart[GISEL_LIBRARY_CALL])
        complain(session, counts[GISEL_SKIPPED] || session->apart[GISEL_HOOK] ? "nothing could be judged"
                          : session->request->prove.kinds > GISEL_PROVE_LEGALIZATION
                              ? "no rule of that kind has that name or opcode"
                              : "no instruction has that opcode and width");
    else if (session->undecided_count)
        (void)fprintf(stderr,
                      "%s: error: %zu of the skipped results may be wrong, as they could not be judged\n",
                      session->request->line.tool, session->undecided_count);
    if (session->has_failed)
        return COMMAND_FAILED;
    return counts[GISEL_REFUTED] || session->undecided_count ? COMMAND_FOUND_FAULTS : COMMAND_SUCCEEDED;
}

CommandStatus prove(RulesRequest *request)
{
    const char *words[MOST_WORDS];
    unsigned widths[MOST_WORDS];
    const char *directory = request->prove.directory;
    ProofSession session = {request};
    gisel_prove_options options = {sizeof options,
                                   .words = words,
                                   .kinds = request->prove.kinds,
                                   .widths = widths,
                                   .seed = request->prove.seed,
                                   .report = report,
                                   .user = &session};
    if (request->line.argument_count > MOST_WORDS)
        complain(&session, "prove takes at most %d names and widths", MOST_WORDS);
    for (int i = 0; i < request->line.argument_count && !session.has_failed; i++) {
        const char *word = request->line.arguments[i], *digits = word[0] == 's' ? word + 1 : word;
        if (*digits && !digits[strspn(digits, "0123456789")]) {
            /* A width that might overflow becomes 0, which the library refuses. */
            widths[options.width_count++] = strlen(digits) < 10 ? (unsigned)strtoul(digits, NULL, 10) : 0;
        } else {
            words[options.word_count++] = word;
        }
    }
    if (!options.kinds && !request->line.argument_count)
        options.kinds = GISEL_PROVE_LEGALIZATION | GISEL_PROVE_COMBINES | GISEL_PROVE_PATTERNS;
    if (!session.has_failed && directory && mkdir(directory, 0777) != 0 && errno != EEXIST)
        complain(&session, "cannot make %s: %s", directory, strerror(errno));
    bool is_ready = !session.has_failed && find_solver(&session);
    options.solve = session.solver || directory ? solve : NULL;
    const char *reason = NULL;
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    unsigned jobs = request->prove.jobs      ? request->prove.jobs
                    : processors < 1         ? 1
                    : processors > MOST_JOBS ? MOST_JOBS
                                             : (unsigned)processors;
    bool has_run = is_ready && prove_in_parallel(request->module, options, jobs, &reason);
    if (reason)
        complain(&session, "a process for the proofs failed: %s", reason);
    end_line(&session);
    free(session.reply);
    return has_run ? conclude(&session) : COMMAND_FAILED;
}
