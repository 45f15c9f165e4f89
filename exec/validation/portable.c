/* Machine code lays out its frame as it likes, so nothing that depends on a stack address can bind it. A
 * second run with the stack moved shows what does. */
#include "exec/validation/observe.h"

enum { POINTER_BYTES = 8 };

static bool uses_stack(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == G_FRAME_INDEX || at->opcode == G_DYN_STACKALLOC || at->opcode == G_STACKSAVE)
                return true;
    return false;
}

/* Two addresses may have bytes in common that a third has not, so a byte that differs takes its neighbours
 * along. */
static Datum without_differences(Arena *arena, Datum a, Datum b)
{
    uint64_t size = divide_up(a.bits.bits, 8), count = wide_word_count(a.bits);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, count);
    Wide undefined = wide_or(arena, a.undefined, b.undefined);
    for (uint64_t i = 0; words && i < size; i++) {
        uint64_t differs =
            (wide_word(a.bits, i / 8) ^ wide_word(b.bits, i / 8)) & ~wide_word(undefined, i / 8);
        if (!(differs >> i % 8 * 8 & 0xff))
            continue;
        for (uint64_t j = i - MIN(i, POINTER_BYTES - 1); j < MIN(i + POINTER_BYTES, size); j++)
            words[j / 8] |= 0xffULL << j % 8 * 8;
    }
    a.undefined = wide_or(arena, undefined, wide_from_words(arena, a.bits.bits, words, words ? count : 0));
    return a;
}

static bool have_same_changes(const Observation *a, const Observation *b)
{
    for (uint32_t i = 0; i < MIN(a->changes.count, b->changes.count); i++) {
        const Change *x = &a->changes.items[i], *y = &b->changes.items[i];
        if (x->address != y->address || x->epoch != y->epoch || x->undefined != y->undefined ||
            ((x->now ^ y->now) & ~x->undefined))
            return false;
    }
    return a->changes.count == b->changes.count;
}

/* Why the trial cannot bind machine code, or NULL. Copies to registers that nothing uses bind no allocator.
 */
static const char *make_portable(Arena *arena, Trial *trial, const Observation *moved)
{
    static const char DEPENDS[] = "what it does depends on the addresses of its stack objects";
    const Observation *first = &trial->observation;
    if (moved->ending != first->ending || moved->is_doubtful || moved->events.count != first->events.count ||
        !have_same_changes(first, moved))
        return DEPENDS;
    Observation portable = {first->ending, .changes = first->changes, .supplied = first->supplied};
    bool returns = false;
    uint32_t calls = 0;
    for (uint32_t i = 0; i < first->events.count; i++) {
        Event event = first->events.items[i];
        const Event *other = &moved->events.items[i];
        if (event.kind == EVENT_UNKNOWN)
            return "it has inline assembly";
        if (event.kind != other->kind || event.value.bits.bits != other->value.bits.bits ||
            (event.kind == EVENT_CALL && event.value.bits.word != other->value.bits.word))
            return DEPENDS;
        returns |= event.kind == EVENT_RETURN;
        calls += event.kind == EVENT_CALL;
        event.value = other == &first->events.items[i]
                          ? event.value
                          : without_differences(arena, event.value, other->value);
        if (event.kind != EVENT_COPY && (event.kind != EVENT_OPERAND || is_physical(event.reg)))
            ARRAY_PUSH(arena, portable.events, event);
    }
    /* Such an end is `unreachable`, so the last call does not return, and nothing after it counts. */
    portable.ends_in_call = first->ending == RETURNED && !returns;
    if (portable.ends_in_call && !calls)
        return "control reaches the end of a block that has no return";
    while (portable.ends_in_call && portable.changes.count &&
           portable.changes.items[portable.changes.count - 1].epoch >= calls)
        portable.changes.count--;
    trial->portable = portable;
    return NULL;
}

void baseline_make_portable(Baseline *baseline, Function *function)
{
    bool has_stack = uses_stack(function);
    Arena arena = arena_make(function->context);
    for (uint32_t i = 0; i < baseline->trials.count && !function->context->failed; i++) {
        Trial *trial = &baseline->trials.items[i];
        Observation moved = has_stack ? observe_placed(&arena, baseline->image, function, &trial->stimulus,
                                                       STEPS_PER_TRIAL, true)
                                      : trial->observation;
        const char *excuse = make_portable(&baseline->arena, trial, &moved);
        if (excuse)
            baseline->excuse = text_of(excuse);
        arena_clear(&arena);
    }
}
