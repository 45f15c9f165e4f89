/* Reduces a source run to what machine code must reproduce. Code generation lays out the frame as it likes,
 * so no value that depends on a stack address can be required of it. A second run with shifted addresses
 * shows which values do. They become undefined; if the control flow or memory differs, the run is dropped. */
#include "exec/validation/refinement.h"

enum { POINTER_BYTES = 8 };

static bool uses_stack(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == G_FRAME_INDEX || at->opcode == G_DYN_STACKALLOC || at->opcode == G_STACKSAVE)
                return true;
    return false;
}

/* Returns `a` with the bytes that differ from `b` marked undefined. Two addresses may agree in some bytes by
 * chance, so every byte within a pointer's length of a difference is marked too. */
static Datum without_differences(Arena *arena, Datum a, Datum b)
{
    uint64_t size = divide_up(a.bits.bits, 8), count = wide_word_count(a.bits);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, count);
    Wide undefined = wide_or(arena, a.undefined, b.undefined);
    for (uint64_t i = 0; words && i < size; i++) {
        if (!((byte_of(a.bits, i) ^ byte_of(b.bits, i)) & ~byte_of(undefined, i)))
            continue;
        for (uint64_t j = i - MIN(i, POINTER_BYTES - 1); j < MIN(i + POINTER_BYTES, size); j++)
            words[j / 8] |= 0xffULL << (j % 8 * 8);
    }
    a.undefined = wide_or(arena, undefined, wide_from_words(arena, a.bits.bits, words, words ? count : 0));
    return a;
}

static bool have_same_changes(const Observation *a, const Observation *b)
{
    for (uint32_t i = 0; i < MIN(a->changes.count, b->changes.count); i++) {
        const MemoryChange *x = &a->changes.items[i], *y = &b->changes.items[i];
        if (x->address != y->address || x->epoch != y->epoch || x->undefined != y->undefined ||
            ((x->now ^ y->now) & ~x->undefined))
            return false;
    }
    return a->changes.count == b->changes.count;
}

/* Sets `for_machine_code`, or returns why the run cannot be used. Unused COPYs and virtual operands are left
 * out, because the register allocator need not keep them. */
static const char *reduce_run(Arena *arena, SourceRun *run, const Observation *shifted)
{
    static const char DEPENDS[] = "what it does depends on the addresses of its stack objects";
    const Observation *first = &run->observation;
    if (shifted->ending != first->ending || shifted->is_nondeterministic ||
        shifted->events.count != first->events.count || !have_same_changes(first, shifted))
        return DEPENDS;
    Observation reduced = {first->ending, .changes = first->changes, .supplied = first->supplied};
    bool returns = false;
    uint32_t calls = 0;
    for (uint32_t i = 0; i < first->events.count; i++) {
        ObservedEvent event = first->events.items[i];
        const ObservedEvent *other = &shifted->events.items[i];
        if (event.kind == OBSERVED_UNKNOWN)
            return "it has inline assembly";
        if (event.kind != other->kind || width_of(event.value) != width_of(other->value) ||
            (event.kind == OBSERVED_CALL && event.value.bits.word != other->value.bits.word))
            return DEPENDS;
        returns |= event.kind == OBSERVED_RETURN;
        calls += event.kind == OBSERVED_CALL ? 1 : 0;
        if (other != &first->events.items[i]) /* Without stack objects, there is only one run. */
            event.value = without_differences(arena, event.value, other->value);
        if (event.kind != OBSERVED_COPY && (event.kind != OBSERVED_OPERAND || is_physical(event.reg)))
            ARRAY_PUSH(arena, reduced.events, event);
    }
    /* An end without a return is `unreachable`, so nothing after the last call counts. */
    reduced.ends_in_call = first->ending == RETURNED && !returns;
    if (reduced.ends_in_call && !calls)
        return "control reaches the end of a block that has no return";
    while (reduced.ends_in_call && reduced.changes.count &&
           reduced.changes.items[reduced.changes.count - 1].epoch >= calls)
        reduced.changes.count--;
    run->for_machine_code = reduced;
    return NULL;
}

void prepare_for_machine_code(SourceRuns *source, Function *function)
{
    bool has_stack = uses_stack(function);
    Arena arena = arena_make(function->context);
    for (uint32_t i = 0; i < source->runs.count && !function->context->failed; i++) {
        SourceRun *run = &source->runs.items[i];
        Stimulus stimulus = run->stimulus;
        stimulus.shifts_addresses = true;
        Observation shifted = run->observation;
        if (has_stack)
            shifted = observe_function(&arena, source->image, function, &stimulus, STEPS_PER_SOURCE_RUN);
        const char *reason = reduce_run(&source->arena, run, &shifted);
        if (reason)
            source->drop_reason = text_of(reason);
        arena_clear(&arena);
    }
}
