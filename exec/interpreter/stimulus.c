/* Generates the inputs of a run in isolation. Uniformly random bits would almost never hit a boundary, so
 * values are drawn from a mixture of edge cases. The odds in the mixture are rough choices, not tuned. */
#include "exec/interpreter/stimulus.h"

#include "exec/host/floating.h"
#include "mir/builder/calls.h"

/* Generated pointers lead to a few areas above the stack, so that they sometimes alias. */
enum { AREA_COUNT = 12 };

static StimulusInput *find_input(const StimulusInputs *inputs, Register reg)
{
    for (uint32_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].reg == reg)
            return &inputs->items[i];
    return NULL;
}

static bool is_input(const Function *function, Register reg)
{
    const Convention *convention = function->target->convention;
    return is_physical(reg) &&
           (!convention || (reg != convention->stack_pointer && reg != convention->zero_register &&
                            reg != convention->ones_register));
}

StimulusInputs inputs_of(Arena *arena, const Function *function)
{
    StimulusInputs inputs = {0};
    const Block *entry = function->first;
    for (uint32_t i = 0; entry && i < entry->live_ins.count; i++)
        if (is_input(function, entry->live_ins.items[i]))
            ARRAY_PUSH(arena, inputs, (StimulusInput){.reg = entry->live_ins.items[i]});
    const Instruction *at = entry ? entry->first : NULL;
    for (; at && !instruction_is(at, CALLS | OPAQUE); at = at->next) {
        if (at->opcode != COPY || !is_input(function, register_at(at, 1)))
            continue;
        StimulusInput *input = find_input(&inputs, register_at(at, 1));
        if (!input)
            ARRAY_PUSH(arena, inputs,
                       (StimulusInput){.reg = register_at(at, 1), .type = type_at(function, at, 0)});
        else if (type_bits(type_at(function, at, 0)) > type_bits(input->type))
            input->type = type_at(function, at, 0);
    }
    for (StimulusInput *input = inputs.items; input != inputs.items + inputs.count; input++) {
        input->type = input->type ? input->type : s64;
        input->value = wide_zero(type_bits(input->type));
    }
    return inputs;
}

/* A pseudo-random number generator, with what the generators of values need besides. */
typedef struct StimulusRng {
    Arena *arena;
    const Stimulus *stimulus;
    uint64_t state;
} StimulusRng;

static uint64_t random_word(StimulusRng *rng)
{
    return rng->state = mix(rng->state, 0);
}

static uint64_t random_below(StimulusRng *rng, uint64_t bound)
{
    return random_word(rng) % bound;
}

static bool one_in(StimulusRng *rng, uint64_t odds)
{
    return random_below(rng, odds) == 0;
}

/* With `has_runs`, two thirds of the 32-bit pieces are all zeros or all ones, so that carries travel far. */
static Wide random_bits(StimulusRng *rng, uint32_t bits, bool has_runs)
{
    enum { ZEROS, ONES, RANDOM, KINDS };
    uint64_t count = divide_up(bits, 64), only = 0;
    uint64_t *words = count == 1 ? &only : ARENA_ARRAY(rng->arena, uint64_t, count);
    for (uint64_t i = 0; words && i < 2 * count; i++) {
        uint64_t kind = has_runs ? random_below(rng, KINDS) : RANDOM;
        uint64_t piece = kind == ONES ? UINT32_MAX : 0;
        if (kind == RANDOM)
            piece = (uint32_t)random_word(rng);
        words[i / 2] |= piece << (i % 2 * 32);
    }
    return wide_from_words(rng->arena, bits, words, words ? count : 0);
}

/* Prefers a width that occurs in the function, since a narrow value often arrives in a wide register. */
static uint32_t random_width(StimulusRng *rng, uint32_t bits)
{
    if (rng->stimulus->width_count && !one_in(rng, 3)) {
        uint32_t width = rng->stimulus->widths[random_below(rng, rng->stimulus->width_count)];
        if (width && width <= bits)
            return width;
    }
    return one_in(rng, 2) ? 1 + (uint32_t)random_below(rng, bits) : bits;
}

static Wide random_float(StimulusRng *rng, uint32_t bits)
{
    FloatFormat format;
    if (!float_format_of_size(random_width(rng, bits), &format) && !float_format_of_size(bits, &format))
        return random_bits(rng, bits, false);
    Unpacked number = {.kind =
                           one_in(rng, 4) ? (FloatKind)random_below(rng, KIND_SIGNALING_NAN) : KIND_FINITE};
    number.is_negative = random_below(rng, 2);
    number.significand = 1 + random_below(rng, one_in(rng, 2) ? UINT64_MAX : 16);
    number.exponent = (int64_t)random_below(rng, 8);
    number.exponent -= one_in(rng, 2) ? 60 : 4; /* Brings a long or a short significand near 1. */
    return wide_from_128_bits(rng->arena, bits, float_pack(format, number));
}

static Wide random_integer(StimulusRng *rng, uint32_t bits)
{
    Arena *arena = rng->arena;
    const Stimulus *stimulus = rng->stimulus;
    uint32_t width = random_width(rng, bits);
    int64_t nudge = one_in(rng, 2) ? (int64_t)random_below(rng, 3) - 1 : 0;
    Wide value;
    switch (random_below(rng, 12)) {
    case 0: return wide_from_signed(arena, bits, nudge);                              /* -1, 0 or 1 */
    case 1: return wide_from_signed(arena, bits, (int64_t)random_below(rng, 12) - 3); /* Small. */
    case 2: return wide_from_unsigned(arena, bits, random_below(rng, width + 1ULL));  /* A shift amount. */
    case 3: { /* Next to a constant of the function. */
        int64_t constant = stimulus->constants[random_below(rng, MAX(stimulus->constant_count, 1))];
        return wide_add(arena, wide_from_signed(arena, bits, constant), wide_from_signed(arena, bits, nudge));
    }
    case 4:
        value = wide_low_mask(arena, width, width - (uint32_t)random_below(rng, 2));
        break; /* A maximum. */
    case 5: value = wide_shift_left(arena, wide_from_signed(arena, width, 1), width - 1); break; /* INT_MIN */
    case 6:
    case 7: value = random_bits(rng, width, false); break;
    case 8: return random_bits(rng, bits, true);
    case 9: return random_float(rng, bits);
    default: return random_bits(rng, bits, false);
    }
    return wide_extract(arena, value, 0, bits, /*is_signed=*/random_below(rng, 2));
}

/* Mostly the start of an area; sometimes a few elements into it, and rarely null. */
static Wide random_pointer(StimulusRng *rng, uint32_t bits)
{
    const AddressMap *map = address_map_for(bits);
    uint64_t area = map->inputs + random_below(rng, AREA_COUNT) * map->input_bytes;
    uint64_t offset = 0;
    if (one_in(rng, 4)) {
        offset = random_below(rng, 4);
        offset <<= random_below(rng, 3);
    }
    return wide_from_unsigned(rng->arena, bits, one_in(rng, 16) ? 0 : area + offset);
}

Wide stimulus_value(Arena *arena, const Stimulus *stimulus, uint64_t key, Type type)
{
    StimulusRng rng = {arena, stimulus, mix(stimulus->seed, key)};
    uint32_t bits = type_element_bits(type), total = type_bits(type);
    bool is_pointer = type_is_pointer(type_element(type));
    if (!type_is_vector(type))
        return is_pointer ? random_pointer(&rng, bits) : random_integer(&rng, bits);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, divide_up(total, 64));
    for (uint32_t at = 0; words && at < total; at += bits) {
        Wide lane = is_pointer ? random_pointer(&rng, bits) : random_integer(&rng, bits);
        for (uint32_t i = 0; i < bits; i++)
            words[(at + i) / 64] |= (uint64_t)wide_bit(lane, i) << (at + i) % 64;
    }
    return wide_from_words(arena, total, words, words ? divide_up(total, 64) : 0);
}

/* The seed chooses one type for most of memory, so that some runs find valid pointers there. */
void stimulus_fill(const Stimulus *stimulus, const Module *module, uint64_t address, uint8_t *bytes,
                   size_t count)
{
    Type pointer = GISEL_POINTER(0, type_bits(module_pointer_type(module)) > 32 ? 64 : 32);
    const Type types[] = {s32, s64, pointer, pointer};
    Type type = types[mix(stimulus->seed, 0) % COUNT_OF(types)];
    bool is_mixed = type == pointer && mix(stimulus->seed, 1) % 4;
    size_t size = type_bytes(type);
    for (size_t at = 0; at < count; at += size) {
        uint64_t key = address + at;
        Type chosen = is_mixed && mix(stimulus->seed, ~key) % 2 ? scalar_type(8 * size) : type;
        uint64_t value = stimulus_value(NULL, stimulus, key, chosen).word;
        for (size_t i = 0; i < size && at + i < count; i++)
            bytes[at + i] = (uint8_t)(value >> 8 * (module->layout.is_big_endian ? size - 1 - i : i));
    }
    for (size_t i = 0; i < stimulus->preset_bytes.length; i++)
        if (stimulus->preset_address + i - address < count)
            bytes[stimulus->preset_address + i - address] = (uint8_t)stimulus->preset_bytes.data[i];
}

/* Reservoir sampling: returns the index at which to store the next item. An index past the end drops it. */
static uint64_t reservoir_index(StimulusRng *rng, uint64_t *seen, uint32_t *count, uint32_t capacity)
{
    ++*seen;
    return *count < capacity ? (*count)++ : random_below(rng, *seen);
}

static void sample_function(Stimulus *stimulus, const Function *function)
{
    StimulusRng rng = {.state = stimulus->seed};
    uint64_t constants_seen = 0, widths_seen = 0, index;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next) {
            int64_t value;
            if (at->opcode == G_CONSTANT && wide_to_signed(at->operands[1].wide, &value)) {
                index = reservoir_index(&rng, &constants_seen, &stimulus->constant_count,
                                        COUNT_OF(stimulus->constants));
                if (index < COUNT_OF(stimulus->constants))
                    stimulus->constants[index] = value;
            } else if (instruction_is(at, GENERIC) && instruction_def_count(at)) {
                index =
                    reservoir_index(&rng, &widths_seen, &stimulus->width_count, COUNT_OF(stimulus->widths));
                if (index < COUNT_OF(stimulus->widths))
                    stimulus->widths[index] = type_element_bits(type_at(function, at, 0));
            }
        }
}

Stimulus stimulus_make(Arena *arena, const Function *function, uint64_t seed)
{
    Stimulus stimulus = {.seed = mix(seed, 0), .inputs = inputs_of(arena, function)};
    sample_function(&stimulus, function);
    StimulusRng rng = {.state = ~stimulus.seed};
    /* Equal operands are an edge case that chance would not find, so some runs draw from only two values. */
    bool repeats_values = one_in(&rng, 6);
    for (uint32_t i = 0; i < stimulus.inputs.count; i++) {
        StimulusInput *input = &stimulus.inputs.items[i];
        input->value =
            stimulus_value(arena, &stimulus, repeats_values ? random_below(&rng, 2) : i, input->type);
    }
    return stimulus;
}
