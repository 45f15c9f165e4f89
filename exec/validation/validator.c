/* Drives -verify-semantics. Generic MIR is checked on the interpreter. Selected MIR cannot be interpreted, so
 * a copy of it goes through the remaining passes, and that machine code is checked on the simulator. */
#include "exec/validation/validator.h"

#include "exec/validation/refinement.h"
#include "mir/copy.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

enum { TRIALS = 64 }; /* The inputs tried on each function; the manual states this number. */

struct TranslationValidator {
    Context *context;
    Image image;
    uint64_t seed;
    FinishCompiling *finish_compiling;
    /* Every pass is compared with the first version, whose undefined masks are the most precise. */
    SourceRuns source;
    bool has_source, has_given_up;
    size_t next_pass;      /* The first standard pass that the function has not been through. */
    bool is_code_checked;  /* The machine code that the passes from `next_pass` on make has been checked. */
    bool has_met_selected; /* Some function was already selected when it arrived. */
};

TranslationValidator *validator_create(Module *module, uint64_t seed, FinishCompiling *finish_compiling)
{
    Context *context = module->context;
    TranslationValidator *validator = context_allocate(context, sizeof *validator);
    if (validator)
        *validator = (TranslationValidator){context, image_make(module), seed, finish_compiling,
                                            .source = {.arena = arena_make(context)}};
    return validator;
}

void validator_finish(TranslationValidator *validator)
{
    if (!validator)
        return;
    if (validator->has_met_selected)
        report(validator->context, GISEL_NOTE, NOWHERE,
               "-verify-semantics compares code with generic MIR, so it skips functions that are selected "
               "already");
    arena_clear(&validator->source.arena);
    arena_clear(&validator->image.arena);
    context_release(validator->context, validator);
}

void validator_begin_function(TranslationValidator *validator)
{
    if (!validator)
        return;
    arena_clear(&validator->source.arena);
    validator->has_source = validator->has_given_up = validator->is_code_checked = false;
    validator->next_pass = 0;
}

void validator_before_pass(TranslationValidator *validator, Function *function)
{
    if (!validator || validator->has_source || !function->first)
        return;
    validator->has_met_selected |= function->is_selected;
    if (function->is_selected || !verify_function(function, NULL))
        return;
    validator->source = record_source_runs(&validator->image, function, validator->seed, TRIALS);
    if (function->target->simulator)
        prepare_for_machine_code(&validator->source, function);
    validator->has_source = true;
}

static void note_unchecked(TranslationValidator *validator, const Function *function, const char *pass,
                           const char *reason)
{
    Text note = arena_format(&validator->source.arena, "-verify-semantics could not run @%.*s %s %s: %s",
                             TEXT_FORMAT(function->symbol->spelling),
                             validator->source.runs.count ? "after" : "on any input before", pass, reason);
    report(validator->context, GISEL_NOTE, NOWHERE, note.data);
    validator->has_given_up = true;
}

/* Compiles a copy of the function to machine code, and checks that. The user may never have asked for this
 * code, so an error on the way is silenced and becomes the reason for VERDICT_UNKNOWN. */
static Verdict check_finished_copy(TranslationValidator *validator, const Function *function, Buffer *message)
{
    Context *context = validator->context;
    if (!function->target->simulator) {
        put_string(message, "the target has no simulator");
        return VERDICT_UNKNOWN;
    }
    Attempt attempt = attempt_begin(context);
    Function *copy = function_copy(function);
    if (copy)
        validator->finish_compiling(copy, validator->next_pass);
    Verdict verdict =
        context->failed ? VERDICT_UNKNOWN : check_machine_code(&validator->source, copy, message);
    if (copy)
        function_destroy_copy(copy);
    Text error;
    if (attempt_end(attempt, &validator->source.arena, &error))
        return verdict;
    put_text(message, error);
    return VERDICT_UNKNOWN;
}

/* Advances `next_pass`. Returns false if the pass that just ran is the next of those that the checked copy
 * went through, since the machine code would be the same again. */
static bool needs_check(TranslationValidator *validator, const Function *function, size_t next_pass)
{
    size_t expected = validator->next_pass;
    validator->next_pass = MAX(expected, next_pass);
    bool is_covered = validator->is_code_checked && validator->next_pass == expected + 1;
    validator->is_code_checked = function->is_selected;
    return !is_covered;
}

bool validator_after_pass(TranslationValidator *validator, Function *function, const char *pass,
                          size_t next_pass)
{
    if (!validator || !validator->has_source || validator->has_given_up ||
        !needs_check(validator, function, next_pass))
        return true;
    Buffer message = buffer_make(validator->context);
    put_format(&message, "after %s", pass);
    if (verify_function(function, buffer_string(&message))) { /* The interpreter trusts what it runs. */
        message.length = 0;
        Verdict verdict = function->is_selected ? check_finished_copy(validator, function, &message)
                                                : check_refinement(&validator->source, function, &message);
        if (verdict == VERDICT_DIFFERS)
            fail_at(function, (Origin){0}, "%s%s changed what the function does: %s", pass,
                    function->is_selected ? ", or a step from there to machine code," : "",
                    buffer_string(&message));
        else if (verdict == VERDICT_UNKNOWN)
            note_unchecked(validator, function, pass, buffer_string(&message));
    }
    buffer_release(&message);
    return !validator->context->failed;
}
