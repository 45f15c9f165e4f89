/* Instructions that touch memory. Memory keeps undefined bits, but forgets that they were poison. */
#include "exec/interpreter/interpreter.h"

/* The legalizer may read, or atomically update, the whole aligned word that holds part of an object. */
static bool is_harmless_overhang(Interpreter *interpreter, const Instruction *instruction, uint64_t address,
                                 uint64_t size, unsigned right)
{
    bool is_atomic = instruction->access && instruction->access->ordering;
    if (!interpreter->function->is_legalized || (right == MAY_WRITE && !is_atomic) ||
        !is_power_of_two(size) || size > OBJECT_GAP || address % size)
        return false;
    for (uint64_t i = 0; i < size; i++)
        if (memory_extent(&interpreter->memory, address + i, 1, right))
            return true;
    return false;
}

static bool is_aligned(Interpreter *interpreter, const MemOperand *access, uint64_t address)
{
    return !access || !(address & (mem_operand_alignment(access) - 1)) ||
           stop(interpreter, FAULTED,
                "the address 0x%llx is not aligned to %llu bytes, as the instruction claims",
                (unsigned long long)address, (unsigned long long)mem_operand_alignment(access));
}

static bool may_access(Interpreter *interpreter, uint64_t address, uint64_t size, unsigned right)
{
    return memory_allows(&interpreter->memory, address, size, right) ||
           is_harmless_overhang(interpreter, interpreter->current, address, size, right) ||
           stop_at_bad_access(interpreter);
}

/* Where word `index` of a number of `size` bytes lies. */
static uint64_t offset_of_word(const Interpreter *interpreter, uint64_t size, uint64_t index)
{
    return !interpreter->memory.is_big_endian ? 8 * index : size - MIN(size, 8 * index + 8);
}

static Datum load_bytes(Interpreter *interpreter, uint64_t address, uint32_t size)
{
    uint64_t count = divide_up(size, 8), narrow[3] = {0};
    uint64_t *words = count == 1 ? narrow : ARENA_ARRAY(&interpreter->scratch, uint64_t, 1 + 2 * count);
    if (!words || !may_access(interpreter, address, size, MAY_READ))
        return defined_datum(wide_zero(8 * size));
    for (uint64_t i = 0; i < count; i++) {
        Scalar word = memory_peek_scalar(&interpreter->memory, address + offset_of_word(interpreter, size, i),
                                         (unsigned)MIN(8, size - 8 * i));
        words[1 + i] = word.bits;
        words[1 + count + i] = word.undefined;
    }
    return load_cell(words, 8 * size);
}

/* A type that does not fill its last byte is stored with zeros there, and a load may rely on them. */
static Datum load_value(Interpreter *interpreter, uint64_t address, Type type)
{
    Datum bytes = load_bytes(interpreter, address, type_bytes(type));
    Datum value = in_memory_order(interpreter, part_of(interpreter, bytes, 0, type_bits(type)), type);
    if (type_bits(type) % 8) {
        Datum padding = part_of(interpreter, bytes, type_bits(type), 8 - type_bits(type) % 8);
        if (padding.bits.word || padding.undefined.word)
            value = (Datum){value.bits, wide_from_signed(&interpreter->scratch, type_bits(type), -1),
                            MAYBE_POISON};
    }
    return value;
}

static void store_value(Interpreter *interpreter, uint64_t address, Type type, Datum value)
{
    uint32_t size = type_bytes(type);
    if (interpreter->ending || !may_access(interpreter, address, size, MAY_WRITE))
        return;
    value = in_memory_order(interpreter, value, type);
    if (value.poison &&
        type_element_bits(type) % 8) /* It spoils the padding, and lanes that are packed with it. */
        value.undefined = wide_from_signed(&interpreter->scratch, 8 * size, -1);
    for (uint64_t i = 0; 8 * i < size; i++)
        memory_poke_scalar(&interpreter->memory, address + offset_of_word(interpreter, size, i),
                           (unsigned)MIN(8, size - 8 * i),
                           (Scalar){wide_word(value.bits, i), wide_word(value.undefined, i)});
}

/* The type in memory: the register's own, unless the access extends or truncates each lane. */
static Type stored_type(const Interpreter *interpreter, const Instruction *instruction, uint32_t position)
{
    Type type = type_at(interpreter->function, instruction, position);
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    return bits >= type_lanes(type) && bits < type_bits(type)
               ? type_with_element_bits(type, bits / type_lanes(type))
               : type;
}

static Datum extended(Interpreter *interpreter, Datum value, uint32_t bits, Opcode opcode)
{
    bool is_signed = opcode == G_SEXTLOAD || opcode == G_INDEXED_SEXTLOAD;
    if (!is_signed && opcode != G_ZEXTLOAD && opcode != G_INDEXED_ZEXTLOAD)
        return fitted(interpreter, value, bits);
    return (Datum){wide_extract(&interpreter->scratch, value.bits, 0, bits, is_signed),
                   wide_extract(&interpreter->scratch, value.undefined, 0, bits, is_signed || value.poison),
                   value.poison};
}

static void load_result(Interpreter *interpreter, const Instruction *instruction, uint64_t address)
{
    Register result = register_at(instruction, 0);
    Type type = register_type(interpreter->function, result),
         stored = stored_type(interpreter, instruction, 0);
    Datum value = load_value(interpreter, address, stored);
    if (stored == type) {
        set(interpreter, result, value);
        return;
    }
    uint32_t from = type_element_bits(stored), to = type_element_bits(type);
    clear_register(interpreter, result);
    for (uint64_t i = 0; i < type_lanes(type); i++)
        put_part(interpreter, result, i * to,
                 extended(interpreter, part_of(interpreter, value, i * from, from), to, instruction->opcode));
}

/* Cuts each lane of a register to its width in memory. */
static Datum narrowed_at(Interpreter *interpreter, const Instruction *instruction, uint32_t position,
                         Type stored)
{
    Arena *arena = &interpreter->scratch;
    Datum value = get_at(interpreter, instruction, position);
    uint32_t from = bits_at(interpreter, instruction, position) / type_lanes(stored),
             to = type_element_bits(stored);
    if (from == to || !type_is_vector(stored))
        return part_of(interpreter, value, 0, type_bits(stored));
    Datum result = defined_datum(wide_zero(type_bits(stored)));
    for (uint64_t i = 0; i < type_lanes(stored); i++) {
        Datum lane = part_of(interpreter, part_of(interpreter, value, i * from, to), 0, type_bits(stored));
        result.bits = wide_or(arena, result.bits, wide_shift_left(arena, lane.bits, i * to));
        result.undefined = wide_or(arena, result.undefined, wide_shift_left(arena, lane.undefined, i * to));
    }
    return result;
}

static void store_source(Interpreter *interpreter, const Instruction *instruction, uint32_t position,
                         uint64_t address)
{
    Type stored = stored_type(interpreter, instruction, position);
    store_value(interpreter, address, stored, narrowed_at(interpreter, instruction, position, stored));
}

static bool address_at(Interpreter *interpreter, const Instruction *instruction, uint32_t position,
                       uint64_t *address)
{
    return number_at(interpreter, instruction, position, "the address", address) &&
           is_aligned(interpreter, instruction->access, *address);
}

static void run_indexed(Interpreter *interpreter, const Instruction *instruction)
{
    bool stores = instruction->opcode == G_INDEXED_STORE;
    uint64_t base, offset;
    if (!number_at(interpreter, instruction, 2, "the address", &base) ||
        !number_at(interpreter, instruction, 3, "the offset", &offset))
        return;
    Wide whole = get_at(interpreter, instruction, 3).bits; /* Its high bits may be more than the pointer's. */
    offset = (uint64_t)sign_extend(wide_word(whole, 0), MIN(whole.bits, 64));
    Datum moved = number_datum(interpreter, bits_at(interpreter, instruction, 2), base + offset);
    uint64_t address = instruction->operands[4].immediate ? wide_word(moved.bits, 0) : base;
    if (!is_aligned(interpreter, instruction->access, address))
        return;
    if (stores)
        store_source(interpreter, instruction, 1, address);
    else
        load_result(interpreter, instruction, address);
    set(interpreter, register_at(instruction, !stores), moved);
}

static void run_modify(Interpreter *interpreter, const Instruction *instruction, uint64_t address)
{
    Type stored = stored_type(interpreter, instruction, 0);
    uint32_t bits = type_element_bits(stored);
    Register result = register_at(instruction, 0);
    Datum old = load_value(interpreter, address, stored),
          operand = narrowed_at(interpreter, instruction, 2, stored);
    clear_register(interpreter, result); /* The new value is put together here, for want of another place. */
    for (uint64_t at = 0; at < type_bits(stored); at += bits)
        put_part(interpreter, result, at,
                 combine_lanes(interpreter, instruction, part_of(interpreter, old, at, bits),
                               part_of(interpreter, operand, at, bits)));
    store_value(interpreter, address, stored,
                part_of(interpreter, get(interpreter, result), 0, type_bits(stored)));
    set(interpreter, result, fitted(interpreter, old, bits_at(interpreter, instruction, 0)));
}

static void run_exchange(Interpreter *interpreter, const Instruction *instruction)
{
    uint32_t first = generic_signature(instruction->opcode)->def_count;
    uint64_t address;
    if (!address_at(interpreter, instruction, first, &address))
        return;
    Type stored = stored_type(interpreter, instruction, 0);
    Datum old = load_value(interpreter, address, stored),
          expected = narrowed_at(interpreter, instruction, first + 1, stored);
    if (!depend_on(interpreter, old, "the old value") ||
        !depend_on(interpreter, expected, "the expected value"))
        return;
    bool succeeds = wide_equal(old.bits, expected.bits);
    if (succeeds)
        store_value(interpreter, address, stored, narrowed_at(interpreter, instruction, first + 2, stored));
    set(interpreter, register_at(instruction, 0),
        fitted(interpreter, old, bits_at(interpreter, instruction, 0)));
    if (first == 2)
        set(interpreter, register_at(instruction, 1),
            number_datum(interpreter, bits_at(interpreter, instruction, 1), succeeds));
}

static void run_bulk(Interpreter *interpreter, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t destination, source, size;
    if (!number_at(interpreter, instruction, opcode == G_BZERO ? 1 : 2, "the size", &size) || !size ||
        !address_at(interpreter, instruction, 0, &destination))
        return;
    bool is_done;
    if (opcode == G_MEMSET || opcode == G_BZERO) {
        Datum byte =
            opcode == G_MEMSET ? get_at(interpreter, instruction, 1) : number_datum(interpreter, 8, 0);
        is_done = memory_set(&interpreter->memory, destination,
                             (Scalar){wide_word(byte.bits, 0), wide_word(byte.undefined, 0)}, size);
    } else {
        if (!number_at(interpreter, instruction, 1, "the address", &source) ||
            !is_aligned(interpreter, instruction->access ? instruction->access->next : NULL, source))
            return;
        is_done = memory_move(&interpreter->memory, destination, source, size);
        if (is_done && opcode != G_MEMMOVE && destination != source &&
            MAX(destination, source) - MIN(destination, source) < size)
            stop(interpreter, FAULTED, "the source and the destination overlap");
    }
    if (!is_done)
        stop_at_bad_access(interpreter);
}

static void start_list(Interpreter *interpreter, const Instruction *instruction, uint64_t list)
{
    if (instruction->operand_count < 2 || instruction->operands[1].kind != OPERAND_REGISTER ||
        !is_virtual(register_at(instruction, 1)))
        stop(interpreter, CANNOT_RUN, "the instruction does not say where the variadic arguments are");
    else
        store_value(interpreter, list, type_at(interpreter->function, instruction, 1),
                    get_at(interpreter, instruction, 1));
}

/* Each lane takes whole words, as in a call. */
static void take_from_list(Interpreter *interpreter, const Instruction *instruction, uint64_t list)
{
    if (!interpreter->convention) {
        stop(interpreter, CANNOT_RUN, "gisel does not know how this target passes variadic arguments");
        return;
    }
    Type type = type_at(interpreter->function, instruction, 0),
         pointer = module_pointer_type(interpreter->module);
    uint32_t bits = type_element_bits(type),
             slot = (uint32_t)round_up(bits, type_bits(interpreter->convention->word)) / 8;
    Datum next = load_value(interpreter, list, pointer);
    depend_on(interpreter, next, "the list");
    uint64_t address = wide_word(next.bits, 0);
    MemOperand word = mem_operand_make(0, pointer, type_bytes(interpreter->convention->word));
    if (!is_aligned(interpreter, &word, list) || !is_aligned(interpreter, &word, address))
        return;
    clear_register(interpreter, register_at(instruction, 0));
    for (uint64_t i = 0; i < type_lanes(type); i++, address += slot)
        put_part(interpreter, register_at(instruction, 0), i * bits,
                 part_of(interpreter, load_bytes(interpreter, address, slot), 0, bits));
    store_value(interpreter, list, pointer, number_datum(interpreter, type_bits(pointer), address));
}

bool run_on_memory(Interpreter *interpreter, const Instruction *instruction)
{
    uint64_t address;
    switch (instruction->opcode) {
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
        if (address_at(interpreter, instruction, 1, &address))
            load_result(interpreter, instruction, address);
        return true;
    case G_STORE:
        if (address_at(interpreter, instruction, 1, &address))
            store_source(interpreter, instruction, 0, address);
        return true;
    case G_VASTART:
        if (address_at(interpreter, instruction, 0, &address))
            start_list(interpreter, instruction, address);
        return true;
    case G_VAARG:
        if (address_at(interpreter, instruction, 1, &address))
            take_from_list(interpreter, instruction, address);
        return true;
    default: break;
    }
    switch (shared_opcodes[instruction->opcode].signature) {
    case SIGNATURE_INDEXED_LOAD:
    case SIGNATURE_INDEXED_STORE: run_indexed(interpreter, instruction); return true;
    case SIGNATURE_MODIFY:
        if (address_at(interpreter, instruction, 1, &address))
            run_modify(interpreter, instruction, address);
        return true;
    case SIGNATURE_EXCHANGE:
    case SIGNATURE_EXCHANGE_SUCCESS: run_exchange(interpreter, instruction); return true;
    case SIGNATURE_BULK:
    case SIGNATURE_BULK_INLINE:
    case SIGNATURE_BULK_ZERO: run_bulk(interpreter, instruction); return true;
    default: return false;
    }
}
