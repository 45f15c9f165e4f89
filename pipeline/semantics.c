#include "pipeline/semantics.h"

#include "mir/error.h"
#include "mir/interpret/observe.h"
#include "mir/verify.h"

enum { TRIALS = 64 };

struct Semantics {
    Context *context;
    Image image;
    uint64_t seed;
    /* Every pass is held to the first version, since the fewest of its bits are taken for undefined. */
    Baseline baseline;
    bool has_baseline, has_given_up, has_met_selection;
};

Semantics *semantics_begin(Module *module, uint64_t seed)
{
    Context *context = module->context;
    Semantics *semantics = context_allocate(context, sizeof *semantics);
    if (semantics)
        *semantics =
            (Semantics){context, image_make(module), seed, .baseline = {.arena = arena_make(context)}};
    return semantics;
}

void semantics_finish(Semantics *semantics)
{
    if (!semantics)
        return;
    if (semantics->has_met_selection)
        report(semantics->context, GISEL_NOTE, NOWHERE,
               "-verify-semantics does not run selected MIR, so instruction selection is not checked");
    arena_clear(&semantics->baseline.arena);
    arena_clear(&semantics->image.arena);
    context_release(semantics->context, semantics);
}

void semantics_begin_function(Semantics *semantics)
{
    if (!semantics)
        return;
    arena_clear(&semantics->baseline.arena);
    semantics->has_baseline = semantics->has_given_up = false;
}

void semantics_before_pass(Semantics *semantics, Function *function)
{
    if (!semantics || semantics->has_baseline || !function->first || function->is_selected ||
        !verify_function(function, NULL))
        return;
    semantics->baseline = baseline_record(&semantics->image, function, semantics->seed, TRIALS);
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

bool semantics_after_pass(Semantics *semantics, Function *function, const char *pass)
{
    if (!semantics)
        return true;
    semantics->has_met_selection |= function->is_selected;
    if (!semantics->has_baseline || semantics->has_given_up || function->is_selected)
        return true;
    Buffer message = buffer_make(semantics->context);
    put_format(&message, "after %s", pass);
    if (verify_function(function, buffer_string(&message))) { /* The interpreter trusts what it runs. */
        message.length = 0;
        Verdict verdict = baseline_check(&semantics->baseline, function, &message);
        if (verdict == VERDICT_DIFFERS)
            fail_at(function, (Origin){0}, "%s changed what the function does: %s", pass,
                    buffer_string(&message));
        else if (verdict == VERDICT_UNKNOWN)
            note_unchecked(semantics, function, pass, buffer_string(&message));
    }
    buffer_release(&message);
    return !semantics->context->failed;
}
