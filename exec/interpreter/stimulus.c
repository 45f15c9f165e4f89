#include "exec/interpreter/stimulus.h"

#include "exec/host/floating.h"
#include "mir/builder/calls.h"

/* Pointers lead to a few areas above the stack, so that they sometimes alias. */
enum { AREAS_START = STACK_START + 0x100000, AREA_BYTES = 0x1000, AREA_COUNT = 12 };

static Input *find_input(const Inputs *inputs, Register reg)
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

Inputs inputs_of(Arena *arena, const Function *function)
{
    Inputs inputs = {0};
    const Block *entry = function->first;
    for (uint32_t i = 0; entry && i < entry->live_ins.count; i++)
        if (is_input(function, entry->live_ins.items[i]))
            ARRAY_PUSH(arena, inputs, (Input){.reg = entry->live_ins.items[i]});
    for (const Instruction *at = entry ? entry->first : NULL;
         at && !instruction_is(function, at, CALLS | OPAQUE); at = at->next) {
        if (at->opcode != COPY || !is_input(function, register_at(at, 1)))
            continue;
        Input *input = find_input(&inputs, register_at(at, 1));
        if (!input)
            ARRAY_PUSH(arena, inputs, (Input){.reg = register_at(at, 1), .type = type_at(function, at, 0)});
        else if (type_bits(type_at(function, at, 0)) > type_bits(input->type))
            input->type = type_at(function, at, 0);
    }
    for (Input *input = inputs.items; input != inputs.items + inputs.count; input++) {
        input->type = input->type ? input->type : s64;
        input->value = wide_zero(type_bits(input->type));
    }
    return inputs;
}

typedef struct Dice {
    Arena *arena;
    const Stimulus *stimulus;
    uint64_t state;
} Dice;

static uint64_t roll(Dice *dice, uint64_t sides)
{
    dice->state = mix(dice->state, 0);
    return sides ? dice->state % sides : dice->state;
}

/* With `is_ragged`, many of its 32-bit pieces are all zeros or all ones, so that carries run far. */
static Wide random_bits(Dice *dice, uint32_t bits, bool is_ragged)
{
    uint64_t count = divide_up(bits, 64), only = 0;
    uint64_t *words = count == 1 ? &only : ARENA_ARRAY(dice->arena, uint64_t, count);
    for (uint64_t i = 0; words && i < 2 * count; i++) {
        uint64_t kind = is_ragged ? roll(dice, 3) : 2;
        words[i / 2] |= (uint64_t)(uint32_t)(kind == 2 ? roll(dice, 0) : 0 - kind) << i % 2 * 32;
    }
    return wide_from_words(dice->arena, bits, words, words ? count : 0);
}

/* Mostly a width that the function has, since a narrow value often arrives in a wide register. */
static uint32_t some_width(Dice *dice, uint32_t bits)
{
    const Stimulus *stimulus = dice->stimulus;
    uint32_t width =
        stimulus->width_count && roll(dice, 3) ? stimulus->widths[roll(dice, stimulus->width_count)] : 0;
    return width && width <= bits ? width : roll(dice, 2) ? bits : 1 + (uint32_t)roll(dice, bits);
}

static Wide float_bits(Dice *dice, uint32_t bits)
{
    FloatFormat format;
    if (!float_format_of_size(some_width(dice, bits), &format) && !float_format_of_size(bits, &format))
        return random_bits(dice, bits, false);
    Unpacked number = {.kind = roll(dice, 4) ? KIND_FINITE : (FloatKind)roll(dice, KIND_SIGNALING_NAN)};
    number.is_negative = roll(dice, 2);
    number.significand = 1 + roll(dice, roll(dice, 2) ? 16 : UINT64_MAX);
    number.exponent = (int64_t)roll(dice, 8) - (roll(dice, 2) ? 4 : 60);
    return wide_from_128_bits(dice->arena, bits, float_pack(format, number));
}

static Wide some_integer(Dice *dice, uint32_t bits)
{
    Arena *arena = dice->arena;
    const Stimulus *stimulus = dice->stimulus;
    uint32_t width = some_width(dice, bits);
    int64_t nudge = roll(dice, 2) ? 0 : (int64_t)roll(dice, 3) - 1;
    Wide value;
    switch (roll(dice, 12)) {
    case 0: return wide_from_signed(arena, bits, nudge);
    case 1: return wide_from_signed(arena, bits, (int64_t)roll(dice, 12) - 3);
    case 2: return wide_from_unsigned(arena, bits, roll(dice, width + 1ULL));
    case 3:
        value =
            wide_from_signed(arena, bits, stimulus->constants[roll(dice, MAX(stimulus->constant_count, 1))]);
        return wide_add(arena, value, wide_from_signed(arena, bits, nudge));
    case 4: value = wide_low_mask(arena, width, width - (uint32_t)roll(dice, 2)); break;
    case 5: value = wide_shift_left(arena, wide_from_signed(arena, width, 1), width - 1); break;
    case 6:
    case 7: value = random_bits(dice, width, false); break;
    case 8: return random_bits(dice, bits, true);
    case 9: return float_bits(dice, bits);
    default: return random_bits(dice, bits, false);
    }
    return wide_extract(arena, value, 0, bits, roll(dice, 2));
}

static Wide some_pointer(Dice *dice, uint32_t bits)
{
    uint64_t area = AREAS_START + roll(dice, AREA_COUNT) * AREA_BYTES;
    uint64_t offset = roll(dice, 4) ? 0 : roll(dice, 4) << roll(dice, 3);
    return wide_from_unsigned(dice->arena, bits, roll(dice, 16) ? area + offset : 0);
}

Wide stimulus_value(Arena *arena, const Stimulus *stimulus, uint64_t key, Type type)
{
    Dice dice = {arena, stimulus, mix(stimulus->seed, key)};
    uint32_t bits = type_element_bits(type), total = type_bits(type);
    bool is_pointer = type_is_pointer(type_element(type));
    if (!type_is_vector(type))
        return is_pointer ? some_pointer(&dice, bits) : some_integer(&dice, bits);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, divide_up(total, 64));
    for (uint32_t at = 0; words && at < total; at += bits) {
        Wide lane = is_pointer ? some_pointer(&dice, bits) : some_integer(&dice, bits);
        for (uint32_t i = 0; i < bits; i++)
            words[(at + i) / 64] |= (uint64_t)wide_bit(lane, i) << (at + i) % 64;
    }
    return wide_from_words(arena, total, words, words ? divide_up(total, 64) : 0);
}

/* Each run takes memory to be mostly of one type, so that some runs find good pointers there. */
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

/* Keeps a fair sample of any number of items: which place the next takes, or none if that is past the end. */
static uint64_t sample_place(Dice *dice, uint64_t *seen, uint32_t *count, uint32_t capacity)
{
    ++*seen;
    return *count < capacity ? (*count)++ : roll(dice, *seen);
}

static void sample_function(Stimulus *stimulus, const Function *function)
{
    Dice dice = {.state = stimulus->seed};
    uint64_t constants_seen = 0, widths_seen = 0, place;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next) {
            int64_t value;
            if (at->opcode == G_CONSTANT && wide_to_signed(at->operands[1].wide, &value)) {
                place = sample_place(&dice, &constants_seen, &stimulus->constant_count,
                                     COUNT_OF(stimulus->constants));
                if (place < COUNT_OF(stimulus->constants))
                    stimulus->constants[place] = value;
            } else if (opcode_is(at->opcode, GENERIC) && instruction_def_count(at)) {
                place = sample_place(&dice, &widths_seen, &stimulus->width_count, COUNT_OF(stimulus->widths));
                if (place < COUNT_OF(stimulus->widths))
                    stimulus->widths[place] = type_element_bits(type_at(function, at, 0));
            }
        }
}

Stimulus stimulus_make(Arena *arena, const Function *function, uint64_t seed)
{
    Stimulus stimulus = {.seed = mix(seed, 0), .inputs = inputs_of(arena, function)};
    sample_function(&stimulus, function);
    Dice dice = {.state = ~stimulus.seed};
    bool has_twins = roll(&dice, 6) == 0; /* Equal operands are an edge case that chance would not find. */
    for (uint32_t i = 0; i < stimulus.inputs.count; i++) {
        Input *input = &stimulus.inputs.items[i];
        input->value = stimulus_value(arena, &stimulus, has_twins ? roll(&dice, 2) : i, input->type);
    }
    return stimulus;
}
