#include "rulecheck/prove/trials.h"

#include "exec/validation/refinement.h"

enum {
    STEPS_PER_RUN = 2000000,
    STEPS_PER_EXAMPLE = 2000, /* On average. Longer runs are fewer. */
    JUNK_TRIES = 64,
    LOW_ADDRESSES = 0x8000,
};

const Crossing *address_source(const Probe *probe)
{
    return probe->instruction->access ? &probe->sources[probe->source_count - 1] : NULL;
}

static uint32_t padded_bits(const Crossing *crossing)
{
    return crossing->piece_count * type_bits(crossing->piece);
}

/* ---- One run of each ---- */

typedef enum Comparison { NOT_BINDING, UNFINISHED, AGREES, DIFFERS } Comparison;

typedef struct Runs {
    Arena arena;
    Observation before, after;
} Runs;

static Stimulus stimulus_of(Arena *arena, const Probe *probe, const Example *example)
{
    Stimulus stimulus = {.seed = example->seed};
    for (uint32_t i = 0; i < probe->source_count; i++) {
        const Crossing *source = &probe->sources[i];
        uint32_t bits = type_bits(source->piece);
        for (uint32_t piece = 0; piece < source->piece_count; piece++)
            ARRAY_PUSH(
                arena, stimulus.inputs,
                (StimulusInput){input_port(probe->prober, source->first_port + piece), source->piece,
                                wide_extract(arena, example->sources[i], (uint64_t)piece * bits, bits, false),
                                example->poisoned >> i & 1});
    }
    uint32_t size = example->memory.bits / 8;
    char *bytes = size ? arena_allocate(arena, size) : NULL;
    for (uint32_t i = 0; bytes && i < size; i++)
        bytes[i] = (char)(wide_word(example->memory, i / 8) >> i % 8 * 8);
    if (bytes) {
        stimulus.preset_address = wide_word(example->sources[probe->source_count - 1], 0);
        stimulus.preset_bytes = (Text){bytes, size};
    }
    return stimulus;
}

/* What the run has left in the ports of a result. */
static Datum result_of(Arena *arena, const Probe *probe, const Observation *run, uint32_t index)
{
    const Crossing *result = &probe->results[index];
    uint32_t bits = type_bits(result->type);
    Datum value = defined_datum(wide_zero(bits));
    for (const ObservedEvent *event = run->events.items; event != run->events.items + run->events.count;
         event++) {
        uint64_t piece = event->reg - output_port(probe->prober, result->first_port);
        if (event->kind != EVENT_COPY || piece >= result->piece_count)
            continue;
        uint64_t offset = piece * type_bits(result->piece);
        Wide part = wide_extract(arena, event->value.bits, 0, bits, false);
        Wide undefined = wide_extract(arena, event->value.undefined, 0, bits, false);
        value.bits = wide_or(arena, value.bits, wide_shift_left(arena, part, offset));
        value.undefined = wide_or(arena, value.undefined, wide_shift_left(arena, undefined, offset));
        value.poison = MAX(value.poison, event->value.poison);
    }
    return value;
}

/* Equal bits are not enough, as poison may happen to have the right ones. */
static bool result_differs(Arena *arena, const Example *example, Datum before, Datum after)
{
    Wide changed = wide_xor(arena, before.bits, after.bits);
    if (example->has_bad_junk)
        changed = wide_or(arena, changed, after.undefined);
    return !before.poison && (after.poison == POISON ||
                              !wide_equal(wide_or(arena, changed, before.undefined), before.undefined));
}

/* Clear the arena of the runs afterwards. */
static Comparison compare_runs(const Twins *twins, const Example *example, Runs *runs, Buffer *difference)
{
    const Probe *probe = &twins->before;
    Arena *arena = &runs->arena;
    *runs = (Runs){arena_make(probe->function->context)};
    Stimulus stimulus = stimulus_of(arena, probe, example);
    runs->before = observe_function(arena, twins->image, probe->function, &stimulus, STEPS_PER_RUN);
    if (!is_well_defined(&runs->before))
        return NOT_BINDING;
    runs->after = observe_function(arena, twins->image, twins->after.function, &stimulus, STEPS_PER_RUN);
    /* A run that is cut short might still have come out right. */
    if (runs->after.ending == CANNOT_RUN || runs->after.ending == OUT_OF_STEPS || arena->context->failed)
        return UNFINISHED;
    bool agrees = refines(&runs->after, &runs->before, difference);
    for (uint32_t i = 0; i < probe->result_count && agrees; i++)
        agrees = !result_differs(arena, example, result_of(arena, probe, &runs->before, i),
                                 result_of(arena, probe, &runs->after, i));
    return agrees ? AGREES : DIFFERS;
}

static Comparison try_example(const Twins *twins, const Example *example, uint64_t *steps)
{
    Runs runs;
    Buffer difference = buffer_make(twins->arena->context);
    Comparison comparison = compare_runs(twins, example, &runs, &difference);
    *steps += runs.after.steps;
    buffer_release(&difference);
    arena_clear(&runs.arena);
    return comparison;
}

/* ---- Explaining a refutation ---- */

/* Clears the bits of a value of the example that the fault does not need, in ever shorter runs from the top.
 */
static void simplify_value(const Twins *twins, Example *example, Wide *value)
{
    Arena *arena = twins->arena;
    uint64_t steps = 0;
    for (uint32_t run = (uint32_t)next_power_of_two(value->bits); run && steps < STEPS_PER_RUN; run /= 2) {
        for (uint64_t place = divide_up(value->bits, run); place--;) {
            Wide old = *value,
                 mask =
                     wide_shift_left(arena, wide_low_mask(arena, old.bits, MIN(run, old.bits)), place * run);
            *value = wide_xor(arena, old, wide_and(arena, old, mask));
            if (wide_equal(*value, old) || try_example(twins, example, &steps) != DIFFERS)
                *value = old;
        }
    }
}

static void simplify(const Twins *twins, Example *example)
{
    uint64_t steps = 0;
    for (uint32_t i = 0; i < twins->before.source_count; i++) {
        uint64_t poisoned = example->poisoned;
        example->poisoned &= ~((uint64_t)1 << i);
        if (poisoned != example->poisoned && try_example(twins, example, &steps) != DIFFERS)
            example->poisoned = poisoned;
        simplify_value(twins, example, &example->sources[i]);
    }
    if (example->memory.bits)
        simplify_value(twins, example, &example->memory);
}

static void put_hexadecimal(Buffer *out, Wide value)
{
    put_string(out, "0x");
    for (uint32_t digit = (uint32_t)divide_up(MAX(wide_active_bits(value), 1), 4); digit--;)
        put_hex(out, wide_word(value, digit / 16) >> digit % 16 * 4 & 0xf, 1, false);
}

static const char *name_at(const Probe *probe, uint32_t position)
{
    return probe->function->register_names.items[register_at(probe->instruction, position)].data;
}

static void put_source(Buffer *out, Arena *arena, const Probe *probe, const Example *example, uint32_t source)
{
    Wide padded = example->sources[source];
    Wide value = wide_extract(arena, padded, 0, type_bits(probe->sources[source].type), false);
    if (example->poisoned >> source & 1) {
        put_string(out, "poison");
        return;
    }
    put_hexadecimal(out, value);
    if (wide_active_bits(padded) > value.bits) {
        put_string(out, " (as the low bits of ");
        put_hexadecimal(out, padded);
        put_char(out, ')');
    }
}

static void put_inputs(Buffer *out, Arena *arena, const Probe *probe, const Example *example)
{
    const Instruction *instruction = probe->instruction;
    uint32_t source = 0;
    if (instruction->opcode == G_PHI) /* Its probe's first source is the condition of the branch before it. */
        put_format(out, "the %s way in", wide_bit(example->sources[source++], 0) ? "first" : "second");
    for (uint32_t i = probe->result_count; i < instruction->operand_count && source < probe->source_count;
         i++) {
        if (instruction->operands[i].kind != OPERAND_REGISTER)
            continue;
        put_format(out, "%s%%%s = ", source ? ", " : "", name_at(probe, i));
        put_source(out, arena, probe, example, source++);
    }
    for (uint32_t i = 0; i < example->memory.bits / 8; i++) {
        put_string(out, i ? " " : ", and there the bytes ");
        put_hex(out, wide_word(example->memory, i / 8) >> i % 8 * 8 & 0xff, 2, false);
    }
}

/* False if the fault lies in no result. */
static bool put_wrong_results(Buffer *out, const Probe *probe, const Example *example, Runs *runs)
{
    size_t length = out->length;
    for (uint32_t i = 0; i < probe->result_count && runs->after.ending == RETURNED; i++) {
        Datum before = result_of(&runs->arena, probe, &runs->before, i);
        Datum after = result_of(&runs->arena, probe, &runs->after, i);
        if (!result_differs(&runs->arena, example, before, after))
            continue;
        put_format(out, "%%%s must be ", name_at(probe, i));
        if (wide_equal(before.undefined, wide_low_mask(&runs->arena, before.bits.bits, before.bits.bits))) {
            put_string(out, "some number");
        } else {
            put_hexadecimal(out, before.bits);
            put_string(out, is_defined(before) ? "" : " in its defined bits");
        }
        if (after.poison || example->has_bad_junk) {
            put_string(out, after.poison == POISON ? ", but is poison\n"
                            : after.poison         ? ", but may be poison\n"
                                                   : ", but depends on undefined bits\n");
            continue;
        }
        put_string(out, ", but is ");
        put_hexadecimal(out, after.bits);
        put_string(out, is_defined(after) ? "\n" : ", which depends on undefined bits\n");
    }
    return out->length > length;
}

static void explain(const Twins *twins, Example example, Buffer *out)
{
    const Probe *probe = &twins->before;
    if (!example.has_bad_junk)
        simplify(twins, &example);
    Runs runs;
    Buffer difference = buffer_make(out->context);
    compare_runs(twins, &example, &runs, &difference);
    if (probe->source_count) {
        put_string(out, "with ");
        put_inputs(out, &runs.arena, probe, &example);
        put_char(out, '\n');
    }
    if (!put_wrong_results(out, probe, &example, &runs))
        put_format(out, "%s\n", buffer_string(&difference));
    buffer_release(&difference);
    arena_clear(&runs.arena);
}

/* ---- Examples ---- */

/* The interpreter keeps code and stacks in the middle of the address space. */
static void move_to_free_memory(const Probe *probe, Example *example)
{
    if (!address_source(probe))
        return;
    uint64_t *address = &example->sources[probe->source_count - 1].word;
    uint64_t room = low_mask(type_bits(address_source(probe)->type)) - *address;
    if ((*address >= LABELS_START - LOW_ADDRESSES && *address < 2ULL * STACK_START) || room < LOW_ADDRESSES)
        *address %= LOW_ADDRESSES;
}

static Wide some_source(Arena *arena, const Probe *probe, const Stimulus *stimulus, uint32_t index)
{
    const Crossing *source = &probe->sources[index];
    uint64_t dice = mix(stimulus->seed, ~(uint64_t)index);
    uint32_t bits = type_bits(source->type), padded = padded_bits(source);
    Wide value = stimulus_value(arena, stimulus, stimulus->seed % 8 ? index : 0, source->type);
    /* Few random amounts would be in range, and few addresses aligned. */
    if (source == address_source(probe))
        value =
            wide_from_unsigned(arena, bits, dice % 16 * mem_operand_alignment(probe->instruction->access));
    else if (index && dice % 2 && opcode_type_index_count(probe->instruction->opcode) > 1 &&
             instruction_slot(probe->instruction, instruction_def_count(probe->instruction) + index) ==
                 SLOT_T1)
        value = wide_from_unsigned(arena, bits, dice / 2 % (type_bits(probe->sources[0].type) + 1));
    Wide above = wide_shift_left(arena, wide_from_signed(arena, padded, (int64_t)dice), bits);
    return wide_or(arena, wide_extract(arena, value, 0, padded, false), above);
}

static Example some_example(Arena *arena, const Probe *probe, uint64_t seed)
{
    Stimulus stimulus = stimulus_make(arena, probe->function, seed);
    Example example = {.seed = seed};
    for (uint32_t i = 0; i < probe->source_count; i++)
        example.sources[i] = some_source(arena, probe, &stimulus, i);
    if (probe->source_count && seed % 8 == 0)
        example.poisoned = (uint64_t)1 << seed / 8 % probe->source_count;
    if (address_source(probe)) {
        uint32_t bits = type_bits(probe->instruction->access->type), size = (uint32_t)divide_up(bits, 8);
        bool is_big_endian = probe->function->module->layout.is_big_endian;
        Wide value = stimulus_value(arena, &stimulus, MOST_PROBE_VALUES, scalar_type(bits));
        example.memory = wide_zero(8 * size);
        for (uint64_t i = 0; i < size; i++) {
            Wide byte = wide_from_unsigned(arena, 8 * size, wide_word(value, i / 8) >> i % 8 * 8 & 0xff);
            example.memory = wide_or(arena, example.memory,
                                     wide_shift_left(arena, byte, 8 * (is_big_endian ? size - 1 - i : i)));
        }
    }
    return example;
}

/* The interpreter's stack is out of the reach of short pointers. */
static bool can_run(const Twins *twins)
{
    const Function *function = twins->after.function;
    return !function->stack.count || type_bits(module_pointer_type(function->module)) >= 32;
}

TrialCount try_examples(Twins *twins, uint64_t seed, uint32_t first, uint32_t end, Buffer *explanation)
{
    TrialCount count = {0};
    uint64_t steps = 0, budget = can_run(twins) ? (uint64_t)(end - first) * STEPS_PER_EXAMPLE : 0;
    Arena arena = arena_make(twins->arena->context);
    for (uint32_t i = first; i < end && steps < budget && !count.is_refuted && !arena.context->failed; i++) {
        Example example = some_example(&arena, &twins->before, mix(seed, i));
        Comparison comparison = try_example(twins, &example, &steps);
        count.agreeing += comparison == AGREES;
        count.has_unfinished_run |= comparison == UNFINISHED;
        count.is_refuted = comparison == DIFFERS;
        if (count.is_refuted)
            explain(twins, example, explanation);
        arena_clear(&arena);
    }
    return count;
}

bool confirm_example(Twins *twins, Example example, bool is_sure, Buffer *explanation)
{
    uint64_t steps = 0;
    move_to_free_memory(&twins->before, &example);
    for (example.seed = 0; example.seed <= JUNK_TRIES && can_run(twins); example.seed++) {
        if (steps > STEPS_PER_RUN)
            example.seed = JUNK_TRIES;
        example.has_bad_junk = is_sure && example.seed == JUNK_TRIES;
        if (try_example(twins, &example, &steps) == DIFFERS) {
            explain(twins, example, explanation);
            return true;
        }
    }
    return false;
}
