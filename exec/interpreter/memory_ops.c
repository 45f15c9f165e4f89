/* Interprets the instructions that access memory: loads, stores, atomics, G_MEMCPY and its kin, and va_list
 * operations. Memory keeps the mask of undefined bits, but not whether they were poison. */
#include "exec/interpreter/interpreter.h"

/* The legalizer may read, or atomically update, the whole aligned word that holds part of an object. */
static bool is_widened_access(Interpreter *interp, const Instruction *instruction, uint64_t address,
                              uint64_t size, unsigned right)
{
    bool is_atomic = instruction->access && instruction->access->ordering;
    if (!interp->function->is_legalized || (right == MAY_WRITE && !is_atomic) || !is_power_of_two(size) ||
        size > OBJECT_GAP || address % size)
        return false;
    for (uint64_t i = 0; i < size; i++)
        if (memory_extent(&interp->memory, address + i, 1, right))
            return true;
    return false;
}

static bool check_alignment(Interpreter *interp, const MemOperand *access, uint64_t address)
{
    return !access || !(address & (mem_operand_alignment(access) - 1)) ||
           stop(interp, FAULTED, "the address 0x%llx is not aligned to %llu bytes, as the instruction claims",
                (unsigned long long)address, (unsigned long long)mem_operand_alignment(access));
}

static bool check_access(Interpreter *interp, uint64_t address, uint64_t size, unsigned right)
{
    return memory_allows(&interp->memory, address, size, right) ||
           is_widened_access(interp, interp->current, address, size, right) || stop_at_bad_access(interp);
}

/* The offset in memory of an integer's 64-bit word `index`, where 0 is the least significant. */
static uint64_t offset_of_word(const Interpreter *interp, uint64_t size, uint64_t index)
{
    return !interp->memory.is_big_endian ? 8 * index : size - MIN(size, 8 * index + 8);
}

static Datum load_bytes(Interpreter *interp, uint64_t address, uint32_t size)
{
    uint64_t count = divide_up(size, 8), narrow[3] = {0};
    uint64_t *words = count == 1 ? narrow : ARENA_ARRAY(&interp->scratch, uint64_t, slot_size(8 * size));
    if (!words || !check_access(interp, address, size, MAY_READ))
        return defined_datum(wide_zero(8 * size));
    for (uint64_t i = 0; i < count; i++) {
        Scalar word = memory_peek_scalar(&interp->memory, address + offset_of_word(interp, size, i),
                                         (unsigned)MIN(8, size - 8 * i));
        words[1 + i] = word.bits;
        words[1 + count + i] = word.undefined;
    }
    return load_slot(words, 8 * size);
}

/* A type that does not fill its last byte is stored with zeros there, and a load may rely on them. */
Datum load_value(Interpreter *interp, uint64_t address, Type type)
{
    Datum bytes = load_bytes(interp, address, type_bytes(type));
    Datum value = in_memory_order(interp, part_of(interp, bytes, 0, type_bits(type)), type);
    if (type_bits(type) % 8) {
        Datum padding = part_of(interp, bytes, type_bits(type), 8 - type_bits(type) % 8);
        if (padding.bits.word || padding.undefined.word)
            value = (Datum){value.bits, full_mask(interp, type_bits(type)), MAYBE_POISON};
    }
    return value;
}

void store_value(Interpreter *interp, uint64_t address, Type type, Datum value)
{
    uint32_t size = type_bytes(type);
    if (interp->ending || !check_access(interp, address, size, MAY_WRITE))
        return;
    value = in_memory_order(interp, value, type);
    /* Poison in a lane that does not fill whole bytes also spoils the padding and the neighbouring lanes. */
    if (value.poison && type_element_bits(type) % 8)
        value.undefined = full_mask(interp, 8 * size);
    for (uint64_t i = 0; 8 * i < size; i++)
        memory_poke_scalar(&interp->memory, address + offset_of_word(interp, size, i),
                           (unsigned)MIN(8, size - 8 * i),
                           (Scalar){wide_word(value.bits, i), wide_word(value.undefined, i)});
}

/* The type in memory of operand `position`: the register's type, unless the access extends or truncates. */
static Type stored_type(const Interpreter *interp, const Instruction *instruction, uint32_t position)
{
    Type type = type_at(interp->function, instruction, position);
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    return bits >= type_lanes(type) && bits < type_bits(type)
               ? type_with_element_bits(type, bits / type_lanes(type))
               : type;
}

/* Extends a loaded lane to `bits` in the way that the load's opcode says. */
static Datum extended(Interpreter *interp, Datum value, uint32_t bits, Opcode opcode)
{
    bool is_signed = opcode == G_SEXTLOAD || opcode == G_INDEXED_SEXTLOAD;
    if (!is_signed && opcode != G_ZEXTLOAD && opcode != G_INDEXED_ZEXTLOAD)
        return anyext_or_trunc(interp, value, bits);
    return (Datum){wide_extract(&interp->scratch, value.bits, 0, bits, is_signed),
                   wide_extract(&interp->scratch, value.undefined, 0, bits, is_signed || value.poison),
                   value.poison};
}

static void load_result(Interpreter *interp, const Instruction *instruction, uint64_t address)
{
    Register result = register_at(instruction, 0);
    Type type = register_type(interp->function, result), stored = stored_type(interp, instruction, 0);
    Datum value = load_value(interp, address, stored);
    if (stored == type) {
        write_virtual(interp, result, value);
        return;
    }
    uint32_t from = type_element_bits(stored), to = type_element_bits(type);
    clear_register(interp, result);
    for (uint64_t i = 0; i < type_lanes(type); i++)
        write_part(interp, result, i * to,
                   extended(interp, part_of(interp, value, i * from, from), to, instruction->opcode));
}

/* Truncates each lane of operand `position` to its width in memory. */
static Datum truncated_at(Interpreter *interp, const Instruction *instruction, uint32_t position, Type stored)
{
    Arena *arena = &interp->scratch;
    Datum value = value_at(interp, instruction, position);
    uint32_t from = bits_at(interp, instruction, position) / type_lanes(stored),
             to = type_element_bits(stored);
    if (from == to || !type_is_vector(stored))
        return part_of(interp, value, 0, type_bits(stored));
    Datum result = defined_datum(wide_zero(type_bits(stored)));
    for (uint64_t i = 0; i < type_lanes(stored); i++) {
        Datum lane = part_of(interp, value, i * from, to);
        result.bits = with_part(arena, result.bits, lane.bits, i * to);
        result.undefined = with_part(arena, result.undefined, lane.undefined, i * to);
    }
    return result;
}

static void store_source(Interpreter *interp, const Instruction *instruction, uint32_t position,
                         uint64_t address)
{
    Type stored = stored_type(interp, instruction, position);
    store_value(interp, address, stored, truncated_at(interp, instruction, position, stored));
}

static bool address_at(Interpreter *interp, const Instruction *instruction, uint32_t position,
                       uint64_t *address)
{
    return number_at(interp, instruction, position, "the address", address) &&
           check_alignment(interp, instruction->access, *address);
}

/* value, new_base = G_INDEXED_LOAD base, offset, is_pre_indexed
 *        new_base = G_INDEXED_STORE value, base, offset, is_pre_indexed */
static void run_indexed(Interpreter *interp, const Instruction *instruction)
{
    bool is_store = instruction->opcode == G_INDEXED_STORE;
    uint64_t base, offset;
    if (!number_at(interp, instruction, 2, "the address", &base) ||
        !number_at(interp, instruction, 3, "the offset", &offset))
        return;
    Wide exact = value_at(interp, instruction, 3).bits; /* number_at saturates; an offset is signed. */
    offset = (uint64_t)sign_extend(wide_word(exact, 0), MIN(exact.bits, 64));
    Datum new_base = number_datum(interp, bits_at(interp, instruction, 2), base + offset);
    uint64_t address = instruction->operands[4].immediate ? wide_word(new_base.bits, 0) : base;
    if (!check_alignment(interp, instruction->access, address))
        return;
    if (is_store)
        store_source(interp, instruction, 1, address);
    else
        load_result(interp, instruction, address);
    write_virtual(interp, register_at(instruction, is_store ? 0 : 1), new_base);
}

static void run_atomicrmw(Interpreter *interp, const Instruction *instruction, uint64_t address)
{
    Type stored = stored_type(interp, instruction, 0);
    uint32_t bits = type_element_bits(stored);
    Register result = register_at(instruction, 0);
    Datum old = load_value(interp, address, stored), operand = truncated_at(interp, instruction, 2, stored);
    clear_register(interp, result); /* The result register is the temporary for the new value. */
    for (uint64_t at = 0; at < type_bits(stored); at += bits)
        write_part(interp, result, at,
                   combine_lanes(interp, instruction, part_of(interp, old, at, bits),
                                 part_of(interp, operand, at, bits)));
    store_value(interp, address, stored, part_of(interp, read_virtual(interp, result), 0, type_bits(stored)));
    write_virtual(interp, result, anyext_or_trunc(interp, old, bits_at(interp, instruction, 0)));
}

/* old [, success] = G_ATOMIC_CMPXCHG[_WITH_SUCCESS] address, expected, new */
static void run_cmpxchg(Interpreter *interp, const Instruction *instruction)
{
    uint32_t def_count = generic_signature(instruction->opcode)->def_count;
    uint64_t address;
    if (!address_at(interp, instruction, def_count, &address))
        return;
    Type stored = stored_type(interp, instruction, 0);
    Datum old = load_value(interp, address, stored),
          expected = truncated_at(interp, instruction, def_count + 1, stored);
    if (!depend_on(interp, old, "the old value") || !depend_on(interp, expected, "the expected value"))
        return;
    bool succeeds = wide_equal(old.bits, expected.bits);
    if (succeeds)
        store_value(interp, address, stored, truncated_at(interp, instruction, def_count + 2, stored));
    write_virtual(interp, register_at(instruction, 0),
                  anyext_or_trunc(interp, old, bits_at(interp, instruction, 0)));
    if (def_count == 2)
        write_virtual(interp, register_at(instruction, 1),
                      number_datum(interp, bits_at(interp, instruction, 1), succeeds));
}

/* G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET and G_BZERO. */
static void run_memory_intrinsic(Interpreter *interp, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    uint64_t destination, source, size;
    if (!number_at(interp, instruction, opcode == G_BZERO ? 1 : 2, "the size", &size) || !size ||
        !address_at(interp, instruction, 0, &destination))
        return;
    bool has_succeeded;
    if (opcode == G_MEMSET || opcode == G_BZERO) {
        Datum byte = opcode == G_MEMSET ? value_at(interp, instruction, 1) : number_datum(interp, 8, 0);
        has_succeeded = memory_set(&interp->memory, destination,
                                   (Scalar){wide_word(byte.bits, 0), wide_word(byte.undefined, 0)}, size);
    } else {
        if (!number_at(interp, instruction, 1, "the address", &source) ||
            !check_alignment(interp, instruction->access ? instruction->access->next : NULL, source))
            return;
        has_succeeded = memory_move(&interp->memory, destination, source, size);
        uint64_t distance = MAX(destination, source) - MIN(destination, source);
        if (has_succeeded && opcode != G_MEMMOVE && distance && distance < size)
            stop(interp, FAULTED, "the source and the destination overlap");
    }
    if (!has_succeeded)
        stop_at_bad_access(interp);
}

/* A va_list is one pointer. Call lowering gives G_VASTART its initial value as an implicit operand. */
static void run_vastart(Interpreter *interp, const Instruction *instruction, uint64_t list)
{
    if (instruction->operand_count < 2 || instruction->operands[1].kind != OPERAND_REGISTER ||
        !is_virtual(register_at(instruction, 1)))
        stop(interp, CANNOT_RUN, "the instruction does not say where the variadic arguments are");
    else
        store_value(interp, list, type_at(interp->function, instruction, 1),
                    value_at(interp, instruction, 1));
}

/* Each lane of a variadic argument occupies whole words, as in a call. */
static void run_vaarg(Interpreter *interp, const Instruction *instruction, uint64_t list)
{
    if (!interp->convention) {
        stop(interp, CANNOT_RUN, "gisel does not know how this target passes variadic arguments");
        return;
    }
    Type type = type_at(interp->function, instruction, 0), pointer = module_pointer_type(interp->module);
    uint32_t bits = type_element_bits(type),
             slot = (uint32_t)round_up(bits, type_bits(interp->convention->word)) / 8;
    Datum next = load_value(interp, list, pointer);
    depend_on(interp, next, "the list");
    uint64_t address = wide_word(next.bits, 0);
    MemOperand word = mem_operand_make(0, pointer, type_bytes(interp->convention->word));
    if (!check_alignment(interp, &word, list) || !check_alignment(interp, &word, address))
        return;
    if (is_passed_by_reference(interp->convention, type)) {
        Datum copy = load_value(interp, address, pointer);
        if (depend_on(interp, copy, "the address") && check_alignment(interp, &word, wide_word(copy.bits, 0)))
            write_virtual(interp, register_at(instruction, 0),
                          load_value(interp, wide_word(copy.bits, 0), type));
        store_value(interp, list, pointer,
                    number_datum(interp, type_bits(pointer), address + type_bytes(pointer)));
        return;
    }
    if (interp->convention->aligns_pairs && slot == 2 * type_bytes(interp->convention->word))
        address = round_up(address, slot);
    clear_register(interp, register_at(instruction, 0));
    for (uint64_t i = 0; i < type_lanes(type); i++, address += slot)
        write_part(interp, register_at(instruction, 0), i * bits,
                   part_of(interp, load_bytes(interp, address, slot), 0, bits));
    store_value(interp, list, pointer, number_datum(interp, type_bits(pointer), address));
}

bool run_memory_operation(Interpreter *interp, const Instruction *instruction)
{
    uint64_t address;
    switch (instruction->opcode) {
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
        if (address_at(interp, instruction, 1, &address))
            load_result(interp, instruction, address);
        return true;
    case G_STORE:
        if (address_at(interp, instruction, 1, &address))
            store_source(interp, instruction, 0, address);
        return true;
    case G_VASTART:
        if (address_at(interp, instruction, 0, &address))
            run_vastart(interp, instruction, address);
        return true;
    case G_VAARG:
        if (address_at(interp, instruction, 1, &address))
            run_vaarg(interp, instruction, address);
        return true;
    default: break;
    }
    switch (shared_opcodes[instruction->opcode].signature) {
    case SIGNATURE_INDEXED_LOAD:
    case SIGNATURE_INDEXED_STORE: run_indexed(interp, instruction); return true;
    case SIGNATURE_MODIFY:
        if (address_at(interp, instruction, 1, &address))
            run_atomicrmw(interp, instruction, address);
        return true;
    case SIGNATURE_EXCHANGE:
    case SIGNATURE_EXCHANGE_SUCCESS: run_cmpxchg(interp, instruction); return true;
    case SIGNATURE_BULK:
    case SIGNATURE_BULK_INLINE:
    case SIGNATURE_BULK_ZERO: run_memory_intrinsic(interp, instruction); return true;
    default: return false;
    }
}
