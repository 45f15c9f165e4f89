/* Compares observations. Only the earlier one's undefined bits count: the later one is judged by the bits
 * that it really made, junk and all. So a mask that is too large can hide a fault, but never invents one. */
#include "exec/validation/observe.h"

/* A pass may turn one step into a loop over all the bits of a very wide value. */
enum { STEPS_PER_BASELINE = 100000, STEPS_AFTER_A_PASS = 50000000 };

static bool allows(Datum before, Datum after)
{
    for (uint32_t i = 0; i < wide_word_count(before.bits); i++) {
        uint64_t defined = ~wide_word(before.undefined, i) & low_mask(before.bits.bits - 64ULL * i);
        if ((wide_word(before.bits, i) ^ wide_word(after.bits, i)) & defined)
            return false;
    }
    return true;
}

static void put_event(Buffer *out, const Observation *observation, uint32_t index)
{
    if (index >= observation->events.count) {
        put_string(out, "the end");
        return;
    }
    const Event *event = &observation->events.items[index], *owner = event;
    while (owner->kind >= EVENT_OPERAND)
        owner--;
    if (event->kind == EVENT_COPY)
        put_string(out, "the copy to $");
    else if (event->kind == EVENT_OPERAND && event->name.length)
        put_format(out, "$%.*s at ", TEXT_FORMAT(event->name));
    else if (event->kind >= EVENT_OPERAND)
        put_string(out, event->kind == EVENT_OPERAND  ? "an operand of "
                        : event->kind == EVENT_OBJECT ? "a stack object passed to "
                                                      : "the stack arguments of ");
    put_text(out, owner->name);
}

static bool events_agree(const Observation *after, const Observation *before, Buffer *difference)
{
    for (uint32_t i = 0; i < MAX(before->events.count, after->events.count); i++) {
        const Event *old = i < before->events.count ? &before->events.items[i] : NULL;
        const Event *now = i < after->events.count ? &after->events.items[i] : NULL;
        bool is_alike = old && now && old->kind == now->kind && text_equal(old->name, now->name);
        if (is_alike && allows(old->value, now->value))
            continue;
        put_string(difference, !is_alike ? "what was " : old->kind == EVENT_CALL ? "the callee of " : "");
        put_event(difference, before, i);
        if (is_alike) {
            put_string(difference, " was ");
            put_datum(difference, old->value, NO_TYPE);
            put_string(difference, " and is now ");
            put_datum(difference, defined_datum(now->value.bits), NO_TYPE);
            put_string(difference, is_defined(now->value) ? ""
                                   : now->value.poison    ? ", which comes of poison"
                                                          : ", which has undefined bits");
        } else {
            put_string(difference, " is now ");
            put_event(difference, after, i);
        }
        return false;
    }
    return true;
}

static bool precedes(const Change *a, const Change *b)
{
    return a && (!b || a->epoch < b->epoch || (a->epoch == b->epoch && a->address < b->address));
}

/* A byte that only one side changed still has its old value on the other. */
static bool changes_agree(const Observation *after, const Observation *before, Buffer *difference)
{
    for (uint32_t i = 0, j = 0; i < before->changes.count || j < after->changes.count;) {
        const Change *old = i < before->changes.count ? &before->changes.items[i] : NULL;
        const Change *now = j < after->changes.count ? &after->changes.items[j] : NULL;
        if (precedes(old, now))
            now = NULL;
        else if (precedes(now, old))
            old = NULL;
        i += old != NULL;
        j += now != NULL;
        unsigned expected = old ? old->now : now->old, actual = now ? now->now : old->old;
        unsigned open = !old  ? now->old_undefined
                        : now ? old->undefined
                              : old->undefined | old->old_undefined;
        if ((expected ^ actual) & ~open) {
            put_format(difference, "the byte at 0x%llx was %s 0x%02x and is now %s 0x%02x",
                       (unsigned long long)(old ? old : now)->address, old ? "set to" : "left at", expected,
                       now ? "set to" : "left at", actual);
            return false;
        }
    }
    return true;
}

bool refines(const Observation *after, const Observation *before, Buffer *difference)
{
    if (!is_binding(before))
        return true;
    if (after->ending == before->ending)
        return events_agree(after, before, difference) && changes_agree(after, before, difference);
    put_format(difference, "it %s, and now %s%.*s", before->ending == RETURNED ? "returned" : "trapped",
               after->ending == RETURNED ? "it returns" : "", TEXT_FORMAT(after->reason));
    return false;
}

Baseline baseline_record(Image *image, Function *function, uint64_t seed, unsigned count)
{
    Baseline baseline = {.arena = arena_make(function->context), .image = image};
    uint64_t steps = 0;
    for (unsigned i = 0; i < count && steps < STEPS_PER_BASELINE && !function->context->failed; i++) {
        Trial trial = {.stimulus = stimulus_make(&baseline.arena, function, mix(seed, i))};
        trial.observation =
            observe_function(&baseline.arena, image, function, &trial.stimulus, STEPS_PER_TRIAL);
        steps += trial.observation.steps;
        if (is_binding(&trial.observation))
            ARRAY_PUSH(&baseline.arena, baseline.trials, trial);
        else if (!baseline.excuse.length)
            baseline.excuse = trial.observation.is_doubtful ? TEXT("what it does depends on undefined bits")
                                                            : trial.observation.reason;
    }
    return baseline;
}

static void put_inputs(Buffer *out, const Target *target, const Stimulus *stimulus)
{
    for (uint32_t i = 0; i < stimulus->inputs.count; i++) {
        const Input *input = &stimulus->inputs.items[i];
        put_format(out, "%s$%.*s = ", i ? ", " : "with ",
                   TEXT_FORMAT(target->registers.items[physical_number(input->reg)].name));
        put_datum(out, defined_datum(input->value), input->type);
    }
    put_string(out, stimulus->inputs.count ? ", " : "");
}

static Verdict check_trials(const Baseline *baseline, Repeat *repeat, void *code, bool is_portable,
                            Buffer *message)
{
    Context *context = baseline->arena.context;
    Arena arena = arena_make(context);
    Buffer difference = buffer_make(context);
    Verdict verdict = VERDICT_AGREES;
    bool has_run = false;
    for (uint32_t i = 0; i < baseline->trials.count && verdict == VERDICT_AGREES; i++) {
        const Trial *trial = &baseline->trials.items[i];
        const Observation *before = is_portable ? &trial->portable : &trial->observation;
        if (!before->ending)
            continue;
        Observation after = repeat(code, &arena, trial, STEPS_AFTER_A_PASS);
        has_run = true;
        if (after.ending == CANNOT_RUN || context->failed) {
            verdict = VERDICT_UNKNOWN;
            put_text(message, after.reason);
        } else if (!refines(&after, before, &difference)) {
            verdict = VERDICT_DIFFERS;
            put_inputs(message, baseline->image->module->target, &trial->stimulus);
            put_string(message, buffer_string(&difference));
        }
        arena_clear(&arena);
    }
    buffer_release(&difference);
    if (!has_run)
        put_text(message, baseline->excuse);
    return has_run ? verdict : VERDICT_UNKNOWN;
}

typedef struct Interpreted {
    Image *image;
    Function *function;
} Interpreted;

static Observation interpret_again(void *code, Arena *arena, const Trial *trial, uint64_t step_limit)
{
    const Interpreted *interpreted = code;
    return observe_function(arena, interpreted->image, interpreted->function, &trial->stimulus, step_limit);
}

Verdict baseline_check(const Baseline *baseline, Function *function, Buffer *message)
{
    return check_trials(baseline, interpret_again, &(Interpreted){baseline->image, function}, false, message);
}

Verdict baseline_check_code(const Baseline *baseline, Repeat *repeat, void *code, Buffer *message)
{
    return check_trials(baseline, repeat, code, true, message);
}
