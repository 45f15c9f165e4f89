/* Instructions that touch memory. Memory keeps undefined bits, but forgets that they were poison. */
#include "mir/interpret/machine.h"

/* The legalizer may read, or atomically update, the whole aligned word that holds part of an object. */
static bool is_harmless_overhang(Machine *machine, const Instruction *instruction, uint64_t address,
                                 uint64_t size, unsigned right)
{
    bool is_atomic = instruction->access && instruction->access->ordering;
    if (!machine->function->is_legalized || (right == MAY_WRITE && !is_atomic) || !is_power_of_two(size) ||
        size > OBJECT_GAP || address % size)
        return false;
    for (uint64_t i = 0; i < size; i++)
        if (memory_extent(&machine->memory, address + i, 1, right))
            return true;
    return false;
}

static bool is_aligned(Machine *machine, const Access *access, uint64_t address)
{
    return !access || !(address & (access_alignment(access) - 1)) ||
           stop(machine, FAULTED,
                "the address 0x%llx is not aligned to %llu bytes, as the instruction claims",
                (unsigned long long)address, (unsigned long long)access_alignment(access));
}

static bool may_access(Machine *machine, uint64_t address, uint64_t size, unsigned right)
{
    return memory_allows(&machine->memory, address, size, right) ||
           is_harmless_overhang(machine, machine->current, address, size, right) ||
           stop_at_bad_access(machine);
}

/* Where word `index` of a number of `size` bytes lies. */
static uint64_t offset_of_word(const Machine *machine, uint64_t size, uint64_t index)
{
    return !machine->memory.is_big_endian ? 8 * index : size - MIN(size, 8 * index + 8);
}

static Datum load_bytes(Machine *machine, uint64_t address, uint32_t size)
{
    uint64_t count = divide_up(size, 8), narrow[3] = {0};
    uint64_t *words = count == 1 ? narrow : ARENA_ARRAY(&machine->scratch, uint64_t, 1 + 2 * count);
    if (!words || !may_access(machine, address, size, MAY_READ))
        return defined_datum(wide_zero(8 * size));
    for (uint64_t i = 0; i < count; i++) {
        Scalar word = memory_peek_scalar(&machine->memory, address + offset_of_word(machine, size, i),
                                         (unsigned)MIN(8, size - 8 * i));
        words[1 + i] = word.bits;
        words[1 + count + i] = word.undefined;
    }
    return load_cell(words, 8 * size);
}

/* A type that does not fill its last byte is stored with zeros there, and a load may rely on them. */
static Datum load_value(Machine *machine, uint64_t address, Type type)
{
    Datum bytes = load_bytes(machine, address, type_bytes(type));
    Datum value = in_memory_order(machine, part_of(machine, bytes, 0, type_bits(type)), type);
    if (type_bits(type) % 8) {
        Datum padding = part_of(machine, bytes, type_bits(type), 8 - type_bits(type) % 8);
        if (padding.bits.word || padding.undefined.word)
            value =
                (Datum){value.bits, wide_from_signed(&machine->scratch, type_bits(type), -1), MAYBE_POISON};
    }
    return value;
}

static void store_value(Machine *machine, uint64_t address, Type type, Datum value)
{
    uint32_t size = type_bytes(type);
    if (machine->ending || !may_access(machine, address, size, MAY_WRITE))
        return;
    value = in_memory_order(machine, value, type);
    if (value.poison && type_bits(type) % 8) /* It spoils the padding in its last byte too. */
        value.undefined = fitted(machine, value, 8 * size).undefined;
    for (uint64_t i = 0; 8 * i < size; i++)
        memory_poke_scalar(&machine->memory, address + offset_of_word(machine, size, i),
                           (unsigned)MIN(8, size - 8 * i),
                           (Scalar){wide_word(value.bits, i), wide_word(value.undefined, i)});
}

/* The type in memory: the register's own, unless the access extends or truncates each lane. */
static Type stored_type(const Machine *machine, const Instruction *instruction, uint32_t position)
{
    Type type = type_at(machine->function, instruction, position);
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    return bits >= type_lanes(type) && bits < type_bits(type)
               ? type_with_element_bits(type, bits / type_lanes(type))
               : type;
}

static Datum extended(Machine *machine, Datum value, uint32_t bits, Opcode opcode)
{
    bool is_signed = opcode == G_SEXTLOAD || opcode == G_INDEXED_SEXTLOAD;
    if (!is_signed && opcode != G_ZEXTLOAD && opcode != G_INDEXED_ZEXTLOAD)
        return fitted(machine, value, bits);
    return (Datum){wide_extract(&machine->scratch, value.bits, 0, bits, is_signed),
                   wide_extract(&machine->scratch, value.undefined, 0, bits, is_signed || value.poison),
                   value.poison};
}

static void load_result(Machine *machine, const Instruction *instruction, uint64_t address)
{
    Register result = register_at(instruction, 0);
    Type type = register_type(machine->function, result), stored = stored_type(machine, instruction, 0);
    Datum value = load_value(machine, address, stored);
    if (stored == type) {
        set(machine, result, value);
        return;
    }
    uint32_t from = type_element_bits(stored), to = type_element_bits(type);
    clear_register(machine, result);
    for (uint64_t i = 0; i < type_lanes(type); i++)
        put_part(machine, result, i * to,
                 extended(machine, part_of(machine, value, i * from, from), to, instruction->opcode));
}

/* Cuts each lane of a register to its width in memory. */
static Datum narrowed_at(Machine *machine, const Instruction *instruction, uint32_t position, Type stored)
{
    Arena *arena = &machine->scratch;
    Datum value = get_at(machine, instruction, position);
    uint32_t from = bits_at(machine, instruction, position) / type_lanes(stored),
             to = type_element_bits(stored);
    if (from == to || !type_is_vector(stored))
        return part_of(machine, value, 0, type_bits(stored));
    Datum result = defined_datum(wide_zero(type_bits(stored)));
    for (uint64_t i = 0; i < type_lanes(stored); i++) {
        Datum lane = part_of(machine, part_of(machine, value, i * from, to), 0, type_bits(stored));
        result.bits = wide_or(arena, result.bits, wide_shift_left(arena, lane.bits, i * to));
        result.undefined = wide_or(arena, result.undefined, wide_shift_left(arena, lane.undefined, i * to));
    }
    return result;
}

static void store_source(Machine *machine, const Instruction *instruction, uint32_t position,
                         uint64_t address)
{
    Type stored = stored_type(machine, instruction, position);
    store_value(machine, address, stored, narrowed_at(machine, instruction, position, stored));
}

static bool address_at(Machine *machine, const Instruction *instruction, uint32_t position, uint64_t *address)
{
    return number_at(machine, instruction, position, "the address", address) &&
           is_aligned(machine, instruction->access, *address);
}

static void run_indexed(Machine *machine, const Instruction *instruction)
{
    bool stores = instruction->opcode == G_INDEXED_STORE;
    uint64_t base, offset;
    if (!number_at(machine, instruction, 2, "the address", &base) ||
        !number_at(machine, instruction, 3, "the offset", &offset))
        return;
    offset = (uint64_t)sign_extend(offset, bits_at(machine, instruction, 3));
    Datum moved = number_datum(machine, bits_at(machine, instruction, 2), base + offset);
    uint64_t address = instruction->operands[4].immediate ? wide_word(moved.bits, 0) : base;
    if (stores)
        store_source(machine, instruction, 1, address);
    else
        load_result(machine, instruction, address);
    set(machine, register_at(instruction, !stores), moved);
}

static void run_modify(Machine *machine, const Instruction *instruction, uint64_t address)
{
    Type stored = stored_type(machine, instruction, 0);
    uint32_t bits = type_element_bits(stored);
    Register result = register_at(instruction, 0);
    Datum old = load_value(machine, address, stored), operand = narrowed_at(machine, instruction, 2, stored);
    clear_register(machine, result); /* The new value is put together here, for want of another place. */
    for (uint64_t at = 0; at < type_bits(stored); at += bits)
        put_part(machine, result, at,
                 combine_lanes(machine, instruction, part_of(machine, old, at, bits),
                               part_of(machine, operand, at, bits)));
    store_value(machine, address, stored, part_of(machine, get(machine, result), 0, type_bits(stored)));
    set(machine, result, fitted(machine, old, bits_at(machine, instruction, 0)));
}

static void run_exchange(Machine *machine, const Instruction *instruction)
{
    uint32_t first = opcode_shape(instruction->opcode)->def_count;
    uint64_t address;
    if (!address_at(machine, instruction, first, &address))
        return;
    Type stored = stored_type(machine, instruction, 0);
    Datum old = load_value(machine, address, stored),
          expected = narrowed_at(machine, instruction, first + 1, stored);
    if (!depend_on(machine, old, "the old value") || !depend_on(machine, expected, "the expected value"))
        return;
    bool succeeds = wide_equal(old.bits, expected.bits);
    if (succeeds)
        store_value(machine, address, stored, narrowed_at(machine, instruction, first + 2, stored));
    set(machine, register_at(instruction, 0), fitted(machine, old, bits_at(machine, instruction, 0)));
    if (first == 2)
        set(machine, register_at(instruction, 1),
            number_datum(machine, bits_at(machine, instruction, 1), succeeds));
}

static void run_bulk(Machine *machine, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t destination, source, size;
    if (!number_at(machine, instruction, opcode == G_BZERO ? 1 : 2, "the size", &size) || !size ||
        !address_at(machine, instruction, 0, &destination))
        return;
    bool is_done;
    if (opcode == G_MEMSET || opcode == G_BZERO) {
        Datum byte = opcode == G_MEMSET ? get_at(machine, instruction, 1) : number_datum(machine, 8, 0);
        is_done = memory_set(&machine->memory, destination,
                             (Scalar){wide_word(byte.bits, 0), wide_word(byte.undefined, 0)}, size);
    } else {
        if (!number_at(machine, instruction, 1, "the address", &source) ||
            !is_aligned(machine, instruction->access ? instruction->access->next : NULL, source))
            return;
        is_done = memory_move(&machine->memory, destination, source, size);
        if (is_done && opcode != G_MEMMOVE && destination != source &&
            MAX(destination, source) - MIN(destination, source) < size)
            stop(machine, FAULTED, "the source and the destination overlap");
    }
    if (!is_done)
        stop_at_bad_access(machine);
}

static void start_list(Machine *machine, const Instruction *instruction, uint64_t list)
{
    if (instruction->operand_count < 2 || instruction->operands[1].kind != OPERAND_REGISTER ||
        !is_virtual(register_at(instruction, 1)))
        stop(machine, CANNOT_RUN, "the instruction does not say where the variadic arguments are");
    else
        store_value(machine, list, type_at(machine->function, instruction, 1),
                    get_at(machine, instruction, 1));
}

/* Each lane takes whole words, as in a call. */
static void take_from_list(Machine *machine, const Instruction *instruction, uint64_t list)
{
    if (!machine->convention) {
        stop(machine, CANNOT_RUN, "gisel does not know how this target passes variadic arguments");
        return;
    }
    Type type = type_at(machine->function, instruction, 0), pointer = module_pointer_type(machine->module);
    uint32_t bits = type_element_bits(type),
             slot = (uint32_t)round_up(bits, type_bits(machine->convention->word)) / 8;
    Datum next = load_value(machine, list, pointer);
    depend_on(machine, next, "the list");
    uint64_t address = wide_word(next.bits, 0);
    Access word = access_make(0, pointer, type_bytes(machine->convention->word));
    if (!is_aligned(machine, &word, list) || !is_aligned(machine, &word, address))
        return;
    clear_register(machine, register_at(instruction, 0));
    for (uint64_t i = 0; i < type_lanes(type); i++, address += slot)
        put_part(machine, register_at(instruction, 0), i * bits,
                 part_of(machine, load_bytes(machine, address, slot), 0, bits));
    store_value(machine, list, pointer, number_datum(machine, type_bits(pointer), address));
}

bool run_on_memory(Machine *machine, const Instruction *instruction)
{
    uint64_t address;
    switch (instruction->opcode) {
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
        if (address_at(machine, instruction, 1, &address))
            load_result(machine, instruction, address);
        return true;
    case G_STORE:
        if (address_at(machine, instruction, 1, &address))
            store_source(machine, instruction, 0, address);
        return true;
    case G_VASTART:
        if (address_at(machine, instruction, 0, &address))
            start_list(machine, instruction, address);
        return true;
    case G_VAARG:
        if (address_at(machine, instruction, 1, &address))
            take_from_list(machine, instruction, address);
        return true;
    default: break;
    }
    switch (shared_opcodes[instruction->opcode].shape) {
    case SHAPE_INDEXED_LOAD:
    case SHAPE_INDEXED_STORE: run_indexed(machine, instruction); return true;
    case SHAPE_MODIFY:
        if (address_at(machine, instruction, 1, &address))
            run_modify(machine, instruction, address);
        return true;
    case SHAPE_EXCHANGE:
    case SHAPE_EXCHANGE_SUCCESS: run_exchange(machine, instruction); return true;
    case SHAPE_BULK:
    case SHAPE_BULK_INLINE:
    case SHAPE_BULK_ZERO: run_bulk(machine, instruction); return true;
    default: return false;
    }
}
