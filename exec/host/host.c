/* Finds a host routine by name, and converts its arguments and result between numbers and the words of the
 * target's calling convention. */
#include "exec/host/host.h"

#include "mir/analysis/float_values.h"
#include "mir/libcalls.h"

bool host_find_routine(const Target *target, Text name, bool is_libcall, Routine *routine)
{
    const RoutineTable *tables[] = {&operation_routines, &libc_routines, &input_routines, &output_routines};
    bool is_trap = target->trap_routine && text_is(name, target->trap_routine);
    FloatFormat long_double = is_libcall || target->has_quad_long_double ? FLOAT_QUAD : FLOAT_DOUBLE;
    *routine = (Routine){.has_quad_long_double = target->has_quad_long_double};
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (const RoutineRow *row = tables[t]->items; row < tables[t]->items + tables[t]->count; row++) {
            if (!libcall_match(row->name, is_trap ? TEXT("abort") : name, long_double, routine->bits,
                               routine->formats))
                continue;
            routine->row = row;
            routine->name = is_trap ? target->trap_routine : row->name;
            routine->is_operation = tables[t] == &operation_routines;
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

/* Tests whether the access has the right, and ends the call with HOST_BAD_ACCESS if not. */
static bool check_access(HostCall *call, uint64_t address, uint64_t size, unsigned right)
{
    if (host_is_running(call) && !memory_allows(call->host->memory, address, size, right))
        call->status = HOST_BAD_ACCESS;
    return host_is_running(call);
}

/* Returns which of a value's `count` parts, counted from the low end, comes at `position` in memory or among
 * the argument words. */
static uint32_t part_index(const HostCall *call, uint32_t position, uint32_t count)
{
    return call->host->memory->is_big_endian ? count - 1 - position : position;
}

Bits128 host_load(HostCall *call, uint64_t address, uint32_t bits)
{
    Bits128 value = 0;
    uint32_t count = bits > 64 ? 2 : 1;
    for (uint32_t i = 0; i < count && check_access(call, address, bits / 8, MAY_READ); i++) {
        Scalar part = memory_peek_scalar(call->host->memory, address + 8ULL * i, bits / 8 / count);
        call->saw_undefined |= part.undefined != 0;
        value |= (Bits128)part.bits << 64 * part_index(call, i, count);
    }
    return value;
}

static void store_partly_defined(HostCall *call, uint64_t address, uint32_t bits, Bits128 value,
                                 Bits128 undefined)
{
    uint32_t count = bits > 64 ? 2 : 1;
    for (uint32_t i = 0; i < count && check_access(call, address, bits / 8, MAY_WRITE); i++) {
        uint32_t shift = 64 * part_index(call, i, count);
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

/* Takes the next argument word from a register or, when those are used up, from memory. */
static Scalar take_word(HostCall *call)
{
    if (call->registers_taken < call->register_count)
        return call->registers[call->registers_taken++];
    uint32_t size = host_word_bits(call->host) / 8;
    if (!call->stack)
        host_complain(call, "it needs more arguments than it was given");
    call->stack += size;
    if (!check_access(call, call->stack - size, size, MAY_READ))
        return (Scalar){0};
    return memory_peek_scalar(call->host->memory, call->stack - size, size);
}

/* Skips padding before a two-word argument: an odd register, if the argument is variadic, or a misaligned
 * word of the stack. See Convention.aligns_pairs. */
static void align_pair(HostCall *call)
{
    if (call->is_past_fixed && call->registers_taken < call->register_count)
        call->registers_taken += call->registers_taken % 2;
    if (call->registers_taken >= call->register_count)
        call->stack = round_up(call->stack, 2 * host_word_bits(call->host) / 8);
}

Bits128 host_take(HostCall *call, uint32_t bits)
{
    const Convention *convention = call->host->convention;
    uint32_t count = words_for(call, bits), word_bits = host_word_bits(call->host);
    if (count > 1 && is_passed_by_reference(convention, scalar_type(bits))) {
        Scalar address = take_word(call);
        call->saw_undefined |= address.undefined != 0;
        return host_load(call, address.bits, bits);
    }
    if (count == 2 && convention->aligns_pairs)
        align_pair(call);
    uint64_t mask = low_mask(MIN(bits, word_bits));
    Bits128 value = 0;
    for (uint32_t i = 0; i < count; i++) {
        Scalar word = take_word(call);
        call->saw_undefined |= (word.undefined & mask) != 0;
        value |= (Bits128)(word.bits & mask) << word_bits * part_index(call, i, count);
    }
    return value;
}

Bits128 host_take_promoted(HostCall *call, uint32_t bits)
{
    uint32_t promoted = host_int_bits(&call->routine);
    return words_for(call, bits) < words_for(call, promoted) ? host_take(call, promoted) & low_mask(bits)
                                                             : host_take(call, bits);
}

uint32_t host_operand_bits(const Routine *routine, const Convention *convention, size_t position)
{
    switch (routine->row->signature[position]) {
    case 'v': return 0;
    case 'b':
        return type_bits(convention->word) < 32 ? host_int_bits(routine) : 8; /* It is promoted to int. */
    case 'i': return host_int_bits(routine);
    case 'q': return 64;
    case 'A': return routine->bits[0];
    case 'B': return routine->bits[1];
    default: return type_bits(convention->word);
    }
}

static uint32_t operand_bits(const HostCall *call, size_t position)
{
    return host_operand_bits(&call->routine, call->host->convention, position);
}

/* Tests whether the routine's result (position 0) or a parameter is a float. In a name pattern, %f and %m
 * stand for a floating-point type; see mir/libcalls.def. */
static bool is_float_at(const Routine *routine, size_t position)
{
    const RoutineRow *row = routine->row;
    if (routine->is_own)
        return position ? reads_float(row->variant) && position <= strspn(row->signature + 1, "A")
                        : computes_float(row->variant);
    char letter = row->signature[position];
    const char *placeholder = letter == 'A' || letter == 'B' ? strchr(row->name, '%') : NULL;
    if (placeholder && letter == 'B')
        placeholder = strchr(placeholder + 1, '%');
    return placeholder && (placeholder[1] == 'f' || placeholder[1] == 'm');
}

/* Returns the float registers that pass the result (position 0) or a parameter. Returns NULL if the value is
 * passed like an integer. */
static const FloatRegisters *float_registers_at(const HostCall *call, size_t position)
{
    if (!is_float_at(&call->routine, position))
        return NULL;
    return float_registers_for(call->host->convention, call->host->features, operand_bits(call, position));
}

static Bits128 take_parameter(HostCall *call, size_t position)
{
    uint32_t bits = operand_bits(call, position);
    if (!float_registers_at(call, position) || call->floats_taken == call->float_count)
        return host_take(call, bits);
    Scalar value = call->floats[call->floats_taken++];
    call->saw_undefined |= (value.undefined & low_mask(bits)) != 0;
    return value.bits & low_mask(bits);
}

static bool has_result_in_memory(const HostCall *call)
{
    return !float_registers_at(call, 0) &&
           words_for(call, operand_bits(call, 0)) > call->host->convention->results.count;
}

/* Puts the result in `result_words` or in memory. A result narrower than an int is extended to an int. The
 * rest of its word is undefined, and holds junk, unless the convention sign-extends an int. */
static void return_result(HostCall *call)
{
    uint32_t bits = operand_bits(call, 0), word_bits = host_word_bits(call->host);
    Bits128 undefined = call->saw_undefined ? ~(Bits128)0 : call->unspecified;
    if (has_result_in_memory(call)) {
        store_partly_defined(call, call->result_address, bits, call->result, undefined);
        return;
    }
    const FloatRegisters *floats = float_registers_at(call, 0);
    if (floats && floats->results.count) {
        call->float_result = floats->results.items[0];
        call->result_words[0] = (Scalar){((uint64_t)call->result | ~low_mask(bits)) & low_mask(floats->bits),
                                         (uint64_t)undefined & low_mask(bits)};
        return;
    }
    if (bits == 32 && word_bits == 64 && call->host->convention->sign_extends_int) {
        call->result = (Bits128)sign_extend((uint64_t)call->result, bits);
        undefined = (Bits128)sign_extend((uint64_t)undefined, bits);
        bits = word_bits;
    }
    uint64_t used = low_mask(MIN(bits, word_bits)), spare = low_mask(word_bits) & ~low_mask(MAX(bits, 32));
    call->result_word_count = words_for(call, bits);
    for (uint32_t i = 0; i < call->result_word_count; i++) {
        uint32_t shift = word_bits * part_index(call, i, call->result_word_count);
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
        return_result(call);
    return call->status;
}

uint32_t host_argument_words(const HostCall *call)
{
    uint32_t words = has_result_in_memory(call) ? 1 : 0;
    for (size_t position = 1; call->routine.row->signature[position]; position++)
        words += words_for(call, operand_bits(call, position));
    return words;
}

/* On a target without a stack pointer, the words that do not fit the registers lie in a block of memory, and
 * the last argument register points to that block. */
static void find_argument_block(HostCall *call)
{
    const Convention *convention = call->host->convention;
    uint32_t words = host_argument_words(call);
    if (convention->uses_argument_block && words > convention->arguments.count && call->register_count)
        call->stack = call->registers[--call->register_count].bits;
}

HostStatus host_call(HostCall *call)
{
    find_argument_block(call);
    if (has_result_in_memory(call))
        call->result_address = (uint64_t)host_take(call, host_word_bits(call->host));
    for (size_t position = 1; call->routine.row->signature[position]; position++)
        call->arguments[position - 1] = take_parameter(call, position);
    call->is_past_fixed = true;
    return host_is_running(call) ? host_resume(call, 0) : call->status;
}
