/* Marshals the arguments and results of calls between the host and the simulated program, by the convention
 * that mir/builder/calls.h describes: each lane of a value takes a float register, or is split into
 * register-sized words. */
#include "exec/simulator/simulator.h"

enum { CALL_ALIGNMENT = 16 };

/* Iterates over the locations of a call's argument words: the argument registers, then memory. */
typedef struct ArgumentCursor {
    Cpu *cpu;
    const CallSignature *signature;
    uint32_t registers_taken, register_count, floats_taken;
    bool has_block;   /* Words in memory form a block that the last argument register points to. */
    uint64_t address; /* The address of the next word in memory. */
} ArgumentCursor;

static uint32_t word_bits(const Cpu *cpu)
{
    return host_word_bits(cpu->host);
}

static uint32_t lane_words(const Cpu *cpu, Type type)
{
    return (uint32_t)divide_up(type_element_bits(type), word_bits(cpu));
}

static uint64_t argument_words(const Cpu *cpu, const CallSignature *signature)
{
    return count_argument_parts(cpu->host->convention, cpu->host->features, signature,
                                signature->parameter_count);
}

/* The bit offset, within a lane of `count` words, of the word that is passed at `position`. */
static uint32_t shift_of_word(const Cpu *cpu, uint32_t position, uint32_t count)
{
    return word_bits(cpu) * (cpu->memory->is_big_endian ? count - 1 - position : position);
}

static ArgumentCursor cursor_make(Cpu *cpu, const CallSignature *signature)
{
    const Convention *convention = cpu->host->convention;
    uint32_t count = convention->arguments.count;
    bool has_block = convention->uses_argument_block &&
                     (signature->has_variadic_block || argument_words(cpu, signature) > count);
    return (ArgumentCursor){cpu, signature, .register_count = has_block ? count - 1 : count,
                            .has_block = has_block};
}

static uint64_t *argument_register(const ArgumentCursor *cursor, uint32_t index)
{
    return cpu_register(cursor->cpu, cursor->cpu->host->convention->arguments.items[index]);
}

/* Advances the cursor and returns the next word's register. For a word in memory, returns NULL and leaves
 * `address` just past the word. */
static uint64_t *next_location(ArgumentCursor *cursor, uint32_t flags)
{
    const CallSignature *signature = cursor->signature;
    bool may_take_register = !cursor->cpu->host->convention->needs_in_register ||
                             (!signature->is_variadic && (signature->is_fast || (flags & PASS_IN_REGISTER)));
    if (may_take_register && cursor->registers_taken < cursor->register_count)
        return argument_register(cursor, cursor->registers_taken++);
    cursor->address += word_bits(cursor->cpu) / 8;
    return NULL;
}

/* Aligns a two-word lane that is passed in memory; see Convention.aligns_pairs. The host passes and takes no
 * variadic arguments. */
static void align_lane(ArgumentCursor *cursor, uint32_t words)
{
    if (words == 2 && cursor->cpu->host->convention->aligns_pairs &&
        cursor->registers_taken == cursor->register_count)
        cursor->address = round_up(cursor->address, 2 * word_bits(cursor->cpu) / 8);
}

/* Returns the float register for the next lane of the value, or NULL if that is passed like an integer. */
static uint64_t *next_float_register(Cpu *cpu, const ArgInfo *value, bool is_result, uint32_t *taken)
{
    const FloatRegisters *floats =
        value->is_float
            ? float_registers_for(cpu->host->convention, cpu->host->features, type_element_bits(value->type))
            : NULL;
    if (!floats || *taken >= (is_result ? floats->results.count : floats->arguments.count))
        return NULL;
    return cpu_register(cpu, (is_result ? floats->results.items : floats->arguments.items)[(*taken)++]);
}

static void pass_word(ArgumentCursor *cursor, uint32_t flags, uint64_t word)
{
    unsigned size = word_bits(cursor->cpu) / 8;
    uint64_t *reg = next_location(cursor, flags);
    if (reg)
        *reg = word;
    else
        cpu_store(cursor->cpu, cursor->address - size, size, word);
}

static uint64_t take_argument_word(ArgumentCursor *cursor, uint32_t flags)
{
    unsigned size = word_bits(cursor->cpu) / 8;
    const uint64_t *reg = next_location(cursor, flags);
    uint64_t word = reg ? *reg & low_mask(word_bits(cursor->cpu)) : 0;
    if (!reg)
        cpu_load(cursor->cpu, cursor->address - size, size, &word);
    return word;
}

CallSignature untyped_signature(ArgInfo *values, const Convention *convention, uint32_t parameter_count)
{
    for (uint32_t i = 0; i <= parameter_count; i++)
        values[i] = (ArgInfo){.flags = PASS_IN_REGISTER, .type = convention->word};
    return (CallSignature){values + 1, values, parameter_count, 1, parameter_count};
}

static uint64_t allocate_stack(Cpu *cpu, uint64_t size, uint64_t alignment)
{
    uint64_t *pointer = cpu_stack_pointer(cpu);
    *pointer -= MIN(size, *pointer);
    *pointer -= *pointer % MAX(alignment, CALL_ALIGNMENT);
    return *pointer;
}

static void pass_value(ArgumentCursor *cursor, Arena *arena, const ArgInfo *passed, Wide value)
{
    Cpu *cpu = cursor->cpu;
    uint32_t bits = type_element_bits(passed->type), count = lane_words(cpu, passed->type);
    for (uint64_t i = 0; i < type_lanes(passed->type); i++) {
        Wide lane = wide_extract(arena, value, i * bits, bits, false);
        uint64_t *float_register = next_float_register(cpu, passed, false, &cursor->floats_taken);
        if (float_register) {
            *float_register = wide_word(lane, 0) | ~low_mask(bits);
            continue;
        }
        align_lane(cursor, count);
        for (uint32_t j = 0; j < count; j++)
            pass_word(cursor, passed->flags,
                      wide_extract(arena, lane, shift_of_word(cpu, j, count), word_bits(cpu),
                                   passed->flags & PASS_SIGN_EXTENDED)
                          .word);
    }
}

/* Puts a value that is passed by reference at the address, and returns the address after it. */
static uint64_t store_copy(Cpu *cpu, Arena *arena, Type type, Wide value, uint64_t address)
{
    bool is_big_endian = cpu->memory->is_big_endian;
    uint64_t size = type_bytes(type);
    value = is_big_endian ? reverse_lanes(arena, value, type) : value;
    for (uint64_t i = 0; i < size && cpu_is_running(cpu); i++)
        cpu_store(cpu, address + (is_big_endian ? size - 1 - i : i), 1, byte_of(value, i));
    return address + round_up(size, CALL_ALIGNMENT);
}

uint64_t pass_arguments(Cpu *cpu, Arena *arena, const CallSignature *signature, const Wide *arguments,
                        bool is_untyped)
{
    ArgumentCursor cursor = cursor_make(cpu, signature);
    uint64_t words = argument_words(cpu, signature), result_address = 0, size = word_bits(cpu) / 8;
    if (returns_in_memory(cpu->host->convention, cpu->host->features, signature))
        result_address = allocate_stack(cpu, signature->result_size, signature->result_alignment);
    uint64_t copies = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (is_passed_by_reference(cpu->host->convention, signature->parameters[i].type))
            copies =
                allocate_stack(cpu, round_up(type_bytes(signature->parameters[i].type), CALL_ALIGNMENT), 0);
    cursor.address = allocate_stack(cpu, (cpu->host->convention->aligns_pairs ? 2 * words : words) * size, 0);
    if (cursor.has_block)
        *argument_register(&cursor, cursor.register_count) = cursor.address;
    if (result_address)
        pass_word(&cursor, 0, result_address);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArgInfo *passed = &signature->parameters[i];
        if (is_passed_by_reference(cpu->host->convention, passed->type)) {
            pass_word(&cursor, passed->flags, copies);
            copies = store_copy(cpu, arena, passed->type, arguments[i], copies);
        } else {
            pass_value(&cursor, arena, passed, arguments[i]);
        }
    }
    for (uint32_t i = 0; is_untyped && words <= cursor.register_count && i < words; i++)
        cpu_store(cpu, cursor.address + i * size, (unsigned)size, *argument_register(&cursor, i));
    return result_address;
}

static Wide result_in_registers(Cpu *cpu, Arena *arena, const ArgInfo *result, uint32_t *taken,
                                uint32_t *floats_taken)
{
    Type type = result->type;
    uint32_t bits = type_element_bits(type), count = lane_words(cpu, type);
    Wide whole = wide_zero(type_bits(type));
    for (uint64_t i = 0; i < type_lanes(type); i++) {
        const uint64_t *float_register = next_float_register(cpu, result, true, floats_taken);
        Wide lane = wide_from_unsigned(arena, bits, float_register ? *float_register : 0);
        for (uint32_t j = 0; j < count && !float_register; j++) {
            uint64_t word = *cpu_register(cpu, cpu->host->convention->results.items[(*taken)++]) &
                            low_mask(word_bits(cpu));
            lane = with_part(arena, lane, wide_from_unsigned(arena, 64, word), shift_of_word(cpu, j, count));
        }
        whole = with_part(arena, whole, lane, i * bits);
    }
    return whole;
}

static Wide result_in_memory(Cpu *cpu, Arena *arena, Type type, uint64_t address)
{
    bool is_big_endian = cpu->memory->is_big_endian;
    uint64_t size = type_bytes(type), count = divide_up(size, 8);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, count);
    for (uint64_t i = 0; words && i < size; i++)
        words[i / 8] |= memory_peek_scalar(cpu->memory, address + (is_big_endian ? size - 1 - i : i), 1).bits
                        << i % 8 * 8;
    Wide number = wide_from_words(arena, type_bits(type), words, words ? count : 0);
    return is_big_endian ? reverse_lanes(arena, number, type) : number;
}

void take_results(Cpu *cpu, Arena *arena, const CallSignature *signature, uint64_t address, Wide *results)
{
    uint32_t taken = 0, floats_taken = 0;
    for (uint32_t i = 0; i < signature->result_count; i++) {
        const ArgInfo *result = &signature->results[i];
        results[i] = address ? result_in_memory(cpu, arena, result->type, address + result->offset)
                             : result_in_registers(cpu, arena, result, &taken, &floats_taken);
    }
}

static bool is_simple(Type type)
{
    return !type_is_vector(type) && type_bits(type) <= 64;
}

bool has_simple_types(const CallSignature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (!is_simple(signature->parameters[i].type))
            return false;
    return !signature->result_count || (signature->result_count == 1 && is_simple(signature->results->type));
}

void take_arguments(Cpu *cpu, const CallSignature *signature, bool is_all_on_stack, int64_t *arguments)
{
    ArgumentCursor cursor = cursor_make(cpu, signature);
    cursor.address = cursor.has_block ? *argument_register(&cursor, cursor.register_count)
                                      : *cpu_stack_pointer(cpu) + cpu->sim->pushed_bytes;
    cursor.register_count = is_all_on_stack ? 0 : cursor.register_count;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArgInfo *passed = &signature->parameters[i];
        uint32_t bits = type_bits(passed->type), count = lane_words(cpu, passed->type);
        const uint64_t *float_register = next_float_register(cpu, passed, false, &cursor.floats_taken);
        uint64_t value = float_register ? *float_register : 0;
        if (!float_register)
            align_lane(&cursor, count);
        for (uint32_t j = 0; j < count && !float_register; j++)
            value |= take_argument_word(&cursor, passed->flags) << shift_of_word(cpu, j, count);
        arguments[i] = number_of((Wide){.bits = bits, .word = value & low_mask(bits)});
    }
}

void pass_result(Cpu *cpu, const CallSignature *signature, int64_t result)
{
    if (!signature->result_count)
        return;
    const ArgInfo *passed = signature->results;
    uint32_t bits = type_bits(passed->type), count = lane_words(cpu, passed->type);
    uint64_t value = passed->flags & PASS_SIGN_EXTENDED ? (uint64_t)sign_extend((uint64_t)result, bits)
                                                        : (uint64_t)result & low_mask(bits);
    uint64_t *float_register = next_float_register(cpu, passed, true, &(uint32_t){0});
    if (float_register)
        *float_register = value | ~low_mask(bits);
    for (uint32_t j = 0; j < count && !float_register; j++)
        cpu_set_result(cpu, j, value >> shift_of_word(cpu, j, count));
}
