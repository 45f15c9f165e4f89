/* The refinement check on recorded runs. Only the source's undefined bits count: the target is judged by the
 * bits that it really produced, junk included. So a mask that is too large can hide a miscompilation, but
 * never causes a false alarm. */
#include "exec/validation/refinement.h"

enum {
    STEPS_PER_FUNCTION =
        10 * STEPS_PER_SOURCE_RUN, /* Bounds the time spent on all source runs of a function. */
    STEPS_AFTER_A_PASS = 50000000, /* A pass may turn one step into a loop over the bits of a huge value. */
};

/* Whether the target's value equals the source's in all bits that the source defines. */
static bool allows(Datum source, Datum target)
{
    for (uint32_t i = 0; i < wide_word_count(source.bits); i++) {
        uint64_t defined = ~wide_word(source.undefined, i) & low_mask(source.bits.bits - 64ULL * i);
        if ((wide_word(source.bits, i) ^ wide_word(target.bits, i)) & defined)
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
    const ObservedEvent *event = &observation->events.items[index], *owner = event;
    while (owner->kind >= OBSERVED_OPERAND)
        owner--;
    static const char *const prefixes[] = {[OBSERVED_COPY] = "the copy to $",
                                           [OBSERVED_OPERAND] = "an operand of ",
                                           [OBSERVED_STACK_ARGUMENTS] = "the stack arguments of ",
                                           [OBSERVED_OBJECT] = "a stack object passed to "};
    if (event->kind == OBSERVED_OPERAND && event->name.length)
        put_format(out, "$%.*s at ", TEXT_FORMAT(event->name));
    else if (prefixes[event->kind])
        put_string(out, prefixes[event->kind]);
    put_text(out, owner->name);
}

static bool events_agree(const Observation *target, const Observation *source, Buffer *difference)
{
    for (uint32_t i = 0; i < MAX(source->events.count, target->events.count); i++) {
        const ObservedEvent *old = i < source->events.count ? &source->events.items[i] : NULL;
        const ObservedEvent *now = i < target->events.count ? &target->events.items[i] : NULL;
        bool is_alike = old && now && old->kind == now->kind && text_equal(old->name, now->name);
        if (is_alike && allows(old->value, now->value))
            continue;
        if (!is_alike) {
            put_string(difference, "what was ");
            put_event(difference, source, i);
            put_string(difference, " is now ");
            put_event(difference, target, i);
            return false;
        }
        put_string(difference, old->kind == OBSERVED_CALL ? "the callee of " : "");
        put_event(difference, source, i);
        put_string(difference, " was ");
        put_datum(difference, old->value, NO_TYPE);
        put_string(difference, " and is now ");
        put_datum(difference, defined_datum(now->value.bits), NO_TYPE);
        if (!is_defined(now->value))
            put_string(difference,
                       now->value.poison ? ", which comes of poison" : ", which has undefined bits");
        return false;
    }
    return true;
}

/* The order of changes, in which NULL comes last. */
static bool precedes(const MemoryChange *a, const MemoryChange *b)
{
    return a && (!b || a->epoch < b->epoch || (a->epoch == b->epoch && a->address < b->address));
}

/* Merges the two sorted lists. A byte that only one side changed keeps its old value on the other. */
static bool changes_agree(const Observation *target, const Observation *source, Buffer *difference)
{
    for (uint32_t i = 0, j = 0; i < source->changes.count || j < target->changes.count;) {
        const MemoryChange *src = i < source->changes.count ? &source->changes.items[i] : NULL;
        const MemoryChange *tgt = j < target->changes.count ? &target->changes.items[j] : NULL;
        if (precedes(src, tgt))
            tgt = NULL;
        else if (precedes(tgt, src))
            src = NULL;
        i += src ? 1 : 0;
        j += tgt ? 1 : 0;
        unsigned expected = src ? src->now : tgt->old, actual = tgt ? tgt->now : src->old;
        unsigned undefined = src ? src->undefined : tgt->old_undefined;
        if (!tgt)
            undefined |= src->old_undefined; /* `actual` is then the source's junk, not the target's. */
        if ((expected ^ actual) & ~undefined) {
            put_format(difference, "the byte at 0x%llx was %s 0x%02x and is now %s 0x%02x",
                       (unsigned long long)(src ? src : tgt)->address, src ? "set to" : "left at", expected,
                       tgt ? "set to" : "left at", actual);
            return false;
        }
    }
    return true;
}

bool refines(const Observation *target, const Observation *source, Buffer *difference)
{
    if (!is_well_defined(source))
        return true;
    if (target->ending == source->ending)
        return events_agree(target, source, difference) && changes_agree(target, source, difference);
    put_format(difference, "it %s, and now %s%.*s", source->ending == RETURNED ? "returned" : "trapped",
               target->ending == RETURNED ? "it returns" : "", TEXT_FORMAT(target->reason));
    return false;
}

SourceRuns record_source_runs(Image *image, Function *function, uint64_t seed, unsigned count)
{
    SourceRuns source = {.arena = arena_make(function->context), .image = image};
    uint64_t steps = 0;
    for (unsigned i = 0; i < count && steps < STEPS_PER_FUNCTION && !function->context->failed; i++) {
        SourceRun run = {.stimulus = stimulus_make(&source.arena, function, mix(seed, i))};
        run.observation =
            observe_function(&source.arena, image, function, &run.stimulus, STEPS_PER_SOURCE_RUN);
        steps += run.observation.steps;
        if (is_well_defined(&run.observation))
            ARRAY_PUSH(&source.arena, source.runs, run);
        else if (!source.drop_reason.length)
            source.drop_reason = run.observation.is_nondeterministic
                                     ? TEXT("what it does depends on undefined bits")
                                     : run.observation.reason;
    }
    return source;
}

void repeat_source_runs(SourceRuns *source, Function *function)
{
    for (uint32_t i = 0; i < source->runs.count; i++) {
        SourceRun *run = &source->runs.items[i];
        run->observation = observe_again(&source->arena, source->image, function, &run->stimulus,
                                         &run->observation, STEPS_AFTER_A_PASS);
    }
}

static void put_inputs(Buffer *out, const Target *target, const Stimulus *stimulus)
{
    for (uint32_t i = 0; i < stimulus->inputs.count; i++) {
        const StimulusInput *input = &stimulus->inputs.items[i];
        put_format(out, "%s$%.*s = ", i ? ", " : "with ",
                   TEXT_FORMAT(target->registers.items[physical_number(input->reg)].name));
        put_datum(out, defined_datum(input->value), input->type);
    }
    put_string(out, stimulus->inputs.count ? ", " : "");
}

Verdict check_each_run(const SourceRuns *source, RunTarget *run_target, void *code, bool is_machine_code,
                       Buffer *message)
{
    Context *context = source->arena.context;
    Arena arena = arena_make(context);
    Buffer difference = buffer_make(context);
    Verdict verdict = VERDICT_AGREES;
    bool has_run = false;
    for (uint32_t i = 0; i < source->runs.count && verdict == VERDICT_AGREES; i++) {
        const SourceRun *run = &source->runs.items[i];
        const Observation *expected = is_machine_code ? &run->for_machine_code : &run->observation;
        if (expected->ending == STILL_RUNNING)
            continue;
        Observation actual = run_target(code, &arena, source->image, run, STEPS_AFTER_A_PASS);
        has_run = true;
        if (actual.ending == CANNOT_RUN || context->failed) {
            verdict = VERDICT_UNKNOWN;
            put_text(message, actual.reason);
        } else if (!refines(&actual, expected, &difference)) {
            verdict = VERDICT_DIFFERS;
            put_inputs(message, source->image->module->target, &run->stimulus);
            put_string(message, buffer_string(&difference));
        }
        arena_clear(&arena);
    }
    buffer_release(&difference);
    if (!has_run)
        put_text(message, source->drop_reason);
    return has_run ? verdict : VERDICT_UNKNOWN;
}

static Observation interpret_target(void *function, Arena *arena, Image *image, const SourceRun *run,
                                    uint64_t step_limit)
{
    return observe_again(arena, image, function, &run->stimulus, &run->observation, step_limit);
}

Verdict check_refinement(const SourceRuns *source, Function *function, Buffer *message)
{
    return check_each_run(source, interpret_target, function, false, message);
}
