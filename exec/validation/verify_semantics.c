#include "exec/validation/verify_semantics.h"

#include "exec/validation/observe.h"
#include "exec/validation/replay.h"
#include "mir/copy.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"

enum { TRIALS = 64 };

struct Semantics {
    Context *context;
    Image image;
    uint64_t seed;
    FinishCompiling *finish_compiling;
    /* Every pass is held to the first version, since the fewest of its bits are taken for undefined. */
    Baseline baseline;
    bool has_baseline, has_given_up;
    /* After selection: the first standard pass that the function has not been through, and whether the code
     * that those passes make of it has been checked. */
    size_t next_pass;
    bool is_code_checked;
    bool has_met_selected;
};

Semantics *semantics_begin(Module *module, uint64_t seed, FinishCompiling *finish_compiling)
{
    Context *context = module->context;
    Semantics *semantics = context_allocate(context, sizeof *semantics);
    if (semantics)
        *semantics = (Semantics){context, image_make(module), seed, finish_compiling,
                                 .baseline = {.arena = arena_make(context)}};
    return semantics;
}

void semantics_finish(Semantics *semantics)
{
    if (!semantics)
        return;
    if (semantics->has_met_selected)
        report(semantics->context, GISEL_NOTE, NOWHERE,
               "-verify-semantics compares code with generic MIR, so it skips functions that are selected "
               "already");
    arena_clear(&semantics->baseline.arena);
    arena_clear(&semantics->image.arena);
    context_release(semantics->context, semantics);
}

void semantics_begin_function(Semantics *semantics)
{
    if (!semantics)
        return;
    arena_clear(&semantics->baseline.arena);
    semantics->has_baseline = semantics->has_given_up = semantics->is_code_checked = false;
    semantics->next_pass = 0;
}

void semantics_before_pass(Semantics *semantics, Function *function)
{
    if (!semantics || semantics->has_baseline || !function->first)
        return;
    semantics->has_met_selected |= function->is_selected;
    if (function->is_selected || !verify_function(function, NULL))
        return;
    semantics->baseline = baseline_record(&semantics->image, function, semantics->seed, TRIALS);
    if (function->target->simulator)
        baseline_make_portable(&semantics->baseline, function);
    semantics->has_baseline = true;
}

static void note_unchecked(Semantics *semantics, const Function *function, const char *pass,
                           const char *reason)
{
    Buffer note = buffer_make(semantics->context);
    put_format(&note, "-verify-semantics could not run @%.*s %s %s: %s",
               TEXT_FORMAT(function->symbol->spelling),
               semantics->baseline.trials.count ? "after" : "on any input before", pass, reason);
    report(semantics->context, GISEL_NOTE, NOWHERE, buffer_string(&note));
    buffer_release(&note);
    semantics->has_given_up = true;
}

/* The pipeline may never ask for this code, so a failure to make it is only a reason for a note. */
static Verdict check_finished_copy(Semantics *semantics, const Function *function, Buffer *message)
{
    Context *context = semantics->context;
    const TargetSim *processor = function->target->simulator;
    if (!processor) {
        put_string(message, "the target has no simulator");
        return VERDICT_UNKNOWN;
    }
    gisel_context_options host = context->host;
    context->host.diagnose = NULL;
    Function *copy = function_copy(function);
    if (copy)
        semantics->finish_compiling(copy, semantics->next_pass);
    Verdict verdict = context->failed ? VERDICT_UNKNOWN
                                      : check_machine_code(&semantics->baseline, copy, processor, message);
    if (copy)
        function_destroy_copy(copy);
    context->host = host;
    if (!context->failed)
        return verdict;
    const char *error = context->error ? strstr(context->error, "error: ") : NULL;
    context->failed = false;
    if (error) {
        Text rest = text_drop(text_of(error), strlen("error: "));
        put_text(message, text_split(&rest, '\n'));
        context_release(context, context->error);
        context->error = NULL;
    } else {
        context_out_of_memory(context);
    }
    return VERDICT_UNKNOWN;
}

/* False if the pass has only done what was done to the copy that was checked. */
static bool has_news(Semantics *semantics, const Function *function, size_t next_pass)
{
    size_t expected = semantics->next_pass;
    semantics->next_pass = MAX(expected, next_pass);
    bool was_foreseen = semantics->is_code_checked && semantics->next_pass == expected + 1;
    semantics->is_code_checked = function->is_selected;
    return !was_foreseen;
}

bool semantics_after_pass(Semantics *semantics, Function *function, const char *pass, size_t next_pass)
{
    if (!semantics || !semantics->has_baseline || semantics->has_given_up ||
        !has_news(semantics, function, next_pass))
        return true;
    Buffer message = buffer_make(semantics->context);
    put_format(&message, "after %s", pass);
    if (verify_function(function, buffer_string(&message))) { /* The interpreter trusts what it runs. */
        message.length = 0;
        Verdict verdict = function->is_selected ? check_finished_copy(semantics, function, &message)
                                                : baseline_check(&semantics->baseline, function, &message);
        if (verdict == VERDICT_DIFFERS)
            fail_at(function, (Origin){0}, "%s%s changed what the function does: %s", pass,
                    function->is_selected ? ", or a step from there to machine code," : "",
                    buffer_string(&message));
        else if (verdict == VERDICT_UNKNOWN)
            note_unchecked(semantics, function, pass, buffer_string(&message));
    }
    buffer_release(&message);
    return !semantics->context->failed;
}
