/* Finds a host routine by name, and carries its arguments and result between words and numbers. */
#include "exec/host/host.h"

// clang-format off
static const struct {
    char letter;
    const char *spelling;
    uint8_t bits, format;
} modes[] = {
    {'i', "si", 32, 0}, {'i', "di", 64, 0}, {'i', "ti", 128, 0},
    {'n', "1", 8, 0}, {'n', "2", 16, 0}, {'n', "4", 32, 0}, {'n', "8", 64, 0}, {'n', "16", 128, 0},
    {'f', "hf", 16, FLOAT_HALF}, {'f', "bf", 16, FLOAT_BFLOAT}, {'f', "sf", 32, FLOAT_SINGLE},
    {'f', "df", 64, FLOAT_DOUBLE}, {'f', "tf", 128, FLOAT_QUAD},
    {'m', "f16", 16, FLOAT_HALF}, {'m', "f", 32, FLOAT_SINGLE}, {'m', "", 64, FLOAT_DOUBLE},
    {'m', "f128", 128, FLOAT_QUAD}, {'m', "l", 0, FLOAT_QUAD},
};
// clang-format on

/* It recurses once for each % of the pattern. */
static bool matches(const char *pattern, Text name, Routine *routine, unsigned bound)
{
    for (; *pattern && *pattern != '%'; pattern++, name = text_drop(name, 1))
        if (!name.length || name.data[0] != *pattern)
            return false;
    if (!*pattern)
        return !name.length;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (modes[i].letter != pattern[1] || !text_starts_with(name, modes[i].spelling) ||
            !matches(pattern + 2, text_drop(name, strlen(modes[i].spelling)), routine, bound + 1))
            continue;
        routine->bits[bound] = modes[i].bits;
        routine->formats[bound] = (FloatFormat)modes[i].format;
        return true;
    }
    return false;
}

bool host_find_routine(Text name, bool is_invented, Routine *routine)
{
    const RoutineTable *tables[] = {&operation_routines, &libc_routines, &output_routines};
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (uint32_t i = 0; i < tables[t]->count; i++) {
            *routine =
                (Routine){.row = &tables[t]->items[i], .is_operation = tables[t] == &operation_routines};
            if (!matches(routine->row->name, name, routine, 0))
                continue;
            if (!routine->bits[0]) {
                routine->formats[0] = is_invented ? FLOAT_QUAD : FLOAT_DOUBLE;
                routine->bits[0] = float_size(routine->formats[0]);
            }
            return true;
        }
    return false;
}

void host_complain(HostCall *call, const char *complaint)
{
    if (!host_is_running(call))
        return;
    call->status = HOST_MISUSED;
    call->complaint = complaint;
}

static bool allows(HostCall *call, uint64_t address, uint64_t size, unsigned right)
{
    if (host_is_running(call) && !memory_allows(call->host->memory, address, size, right))
        call->status = HOST_BAD_ACCESS;
    return host_is_running(call);
}

/* Which part, counted from the low end, stands at `position` in memory or among words. */
static uint32_t part_at(const HostCall *call, uint32_t position, uint32_t count)
{
    return call->host->memory->is_big_endian ? count - 1 - position : position;
}

Bits128 host_load(HostCall *call, uint64_t address, uint32_t bits)
{
    Bits128 value = 0;
    uint32_t count = bits > 64 ? 2 : 1;
    for (uint32_t i = 0; i < count && allows(call, address, bits / 8, MAY_READ); i++) {
        Scalar part = memory_peek_scalar(call->host->memory, address + 8ULL * i, bits / 8 / count);
        call->saw_undefined |= part.undefined != 0;
        value |= (Bits128)part.bits << 64 * part_at(call, i, count);
    }
    return value;
}

static void store_partly_defined(HostCall *call, uint64_t address, uint32_t bits, Bits128 value,
                                 Bits128 undefined)
{
    uint32_t count = bits > 64 ? 2 : 1;
    for (uint32_t i = 0; i < count && allows(call, address, bits / 8, MAY_WRITE); i++) {
        uint32_t shift = 64 * part_at(call, i, count);
        memory_poke_scalar(call->host->memory, address + 8ULL * i, bits / 8 / count,
                           (Scalar){(uint64_t)(value >> shift), (uint64_t)(undefined >> shift)});
    }
}

void host_store(HostCall *call, uint64_t address, uint32_t bits, Bits128 value)
{
    store_partly_defined(call, address, bits, value,
                         call->saw_undefined || call->unspecified ? ~(Bits128)0 : 0);
}

void host_move(HostCall *call, uint64_t destination, uint64_t source, uint64_t size)
{
    if (host_is_running(call) && !memory_move(call->host->memory, destination, source, size))
        call->status = HOST_BAD_ACCESS;
}

uint64_t host_string_length(HostCall *call, uint64_t address, uint64_t most)
{
    uint64_t length = 0;
    while (length < most && host_load(call, address + length, 8))
        length++;
    return length;
}

int host_compare(HostCall *call, uint64_t a, uint64_t b, uint64_t size, bool is_string)
{
    for (uint64_t i = 0; i < size && host_is_running(call); i++) {
        Bits128 x = host_load(call, a + i, 8), y = host_load(call, b + i, 8);
        if (x != y || (is_string && !x))
            return (x > y) - (x < y);
    }
    return 0;
}

static uint32_t words_for(const HostCall *call, uint32_t bits)
{
    return (uint32_t)divide_up(bits, host_word_bits(call->host));
}

static Scalar take_word(HostCall *call)
{
    if (call->registers_taken < call->register_count)
        return call->registers[call->registers_taken++];
    uint32_t size = host_word_bits(call->host) / 8;
    if (!call->stack)
        host_complain(call, "it needs more arguments than it was given");
    call->stack += size;
    if (!allows(call, call->stack - size, size, MAY_READ))
        return (Scalar){0};
    return memory_peek_scalar(call->host->memory, call->stack - size, size);
}

Bits128 host_take(HostCall *call, uint32_t bits)
{
    uint32_t count = words_for(call, bits), word_bits = host_word_bits(call->host);
    uint64_t mask = low_mask(MIN(bits, word_bits));
    Bits128 value = 0;
    for (uint32_t i = 0; i < count; i++) {
        Scalar word = take_word(call);
        call->saw_undefined |= (word.undefined & mask) != 0;
        value |= (Bits128)(word.bits & mask) << word_bits * part_at(call, i, count);
    }
    return value;
}

static uint32_t bits_of_code(const HostCall *call, char code)
{
    switch (code) {
    case 'v': return 0;
    case 'b': return 8;
    case 'i': return 32;
    case 'q': return 64;
    case 'A': return call->routine.bits[0];
    case 'B': return call->routine.bits[1];
    default: return host_word_bits(call->host);
    }
}

static bool routine_returns_in_memory(const HostCall *call)
{
    uint32_t bits = bits_of_code(call, call->routine.row->signature[0]);
    return words_for(call, bits) > call->host->convention->result_registers.count;
}

/* A result narrower than an int is extended to one, and the rest of its word is junk. */
static void give_result(HostCall *call)
{
    uint32_t bits = bits_of_code(call, call->routine.row->signature[0]),
             word_bits = host_word_bits(call->host);
    Bits128 undefined = call->saw_undefined ? ~(Bits128)0 : call->unspecified;
    if (routine_returns_in_memory(call)) {
        store_partly_defined(call, call->result_address, bits, call->result, undefined);
        return;
    }
    uint64_t used = low_mask(MIN(bits, word_bits)), spare = low_mask(word_bits) & ~low_mask(MAX(bits, 32));
    call->result_word_count = words_for(call, bits);
    for (uint32_t i = 0; i < call->result_word_count; i++) {
        uint32_t shift = word_bits * part_at(call, i, call->result_word_count);
        uint64_t junk = next_junk(call->host->memory) & spare;
        call->result_words[i] = (Scalar){((uint64_t)(call->result >> shift) & used) | junk,
                                         ((uint64_t)(undefined >> shift) & used) | spare};
    }
}

HostStatus host_resume(HostCall *call, int32_t callee_result)
{
    call->callee_result = callee_result;
    call->status = HOST_RETURNED;
    call->routine.row->run(call);
    if (host_is_running(call))
        give_result(call);
    return call->status;
}

uint32_t host_argument_words(const HostCall *call)
{
    uint32_t words = routine_returns_in_memory(call);
    for (const char *code = call->routine.row->signature + 1; *code; code++)
        words += words_for(call, bits_of_code(call, *code));
    return words;
}

/* Without a stack, words that outnumber the registers are in a block to which the last one points. */
static void find_argument_block(HostCall *call)
{
    const Convention *convention = call->host->convention;
    uint32_t words = host_argument_words(call);
    if (!convention->stack_pointer && words > convention->argument_registers.count && call->register_count)
        call->stack = call->registers[--call->register_count].bits;
}

HostStatus host_call(HostCall *call)
{
    find_argument_block(call);
    if (routine_returns_in_memory(call))
        call->result_address = (uint64_t)host_take(call, host_word_bits(call->host));
    const char *parameters = call->routine.row->signature + 1;
    for (size_t i = 0; parameters[i]; i++)
        call->arguments[i] = host_take(call, bits_of_code(call, parameters[i]));
    return host_is_running(call) ? host_resume(call, 0) : call->status;
}
