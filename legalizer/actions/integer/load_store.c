/* The actions on scalar loads and stores. The type in memory may be narrower than the register's. If it is
 * not a whole number of bytes, it is the low bits of the integer that fills those bytes. An atomic access is
 * never split. */
#include "legalizer/actions/integer/parts.h"

static uint32_t memory_bits(const Instruction *instruction)
{
    return instruction->access ? type_bits(instruction->access->type) : 0;
}

static bool is_atomic(const Instruction *instruction)
{
    return instruction->access->ordering != ORDERING_NONE;
}

/* Tests whether the queried access would be legal with another opcode and register type. */
static bool allows_access(Legalizer *legalizer, LegalityQuery query, Opcode opcode, Type type)
{
    query.opcode = (uint16_t)opcode;
    query.types[0] = type;
    return rules_get_action(legalizer->rules, &query).action == GISEL_LEGAL;
}

/* The address and memory operand for some whole bytes of an access. */
typedef struct MemoryPiece {
    Register address;
    MemOperand access;
} MemoryPiece;

/* Returns the piece for bits [low, low + bits) of the integer in memory. On a big-endian target the high bits
 * come first. */
static MemoryPiece piece_of(Builder *b, const Instruction *instruction, uint32_t low, uint32_t bits)
{
    uint32_t whole = (uint32_t)round_up(memory_bits(instruction), 8);
    uint32_t offset = (is_big_endian(b) ? whole - low - bits : low) / 8;
    MemoryPiece piece = {build_offset(b, register_at(instruction, 1), offset),
                         mem_operand_part(instruction->access, scalar_type(bits), offset)};
    return piece;
}

/* Returns the size of the less significant piece when an access is split in two. The piece at the lower
 * address is a power of two, so that it stays aligned. */
static uint32_t low_piece_bits(const Builder *b, uint32_t bits)
{
    uint32_t first = (uint32_t)next_power_of_two(bits) / 2;
    return is_big_endian(b) ? bits - first : first;
}

/* Tests whether the access has a size that is a power of two, and is aligned to that size. */
static bool is_naturally_aligned(const Instruction *instruction)
{
    uint32_t bits = memory_bits(instruction);
    return is_power_of_two(bits) && mem_operand_alignment(instruction->access) >= bits / 8;
}

/* An any-extending G_LOAD becomes a G_ZEXTLOAD where that is legal, since known zeros save masks later. */
static Opcode extending_load_opcode(Legalizer *legalizer, Opcode opcode, Type type, Register address,
                                    const MemOperand *access)
{
    if (type_bits(type) == type_bits(access->type))
        return G_LOAD;
    if (opcode != G_LOAD)
        return opcode;
    LegalityQuery query = {.types = {type, register_type(legalizer->function, address)}};
    query_set_mem_operand(&query, access);
    return allows_access(legalizer, query, G_ZEXTLOAD, type) ? G_ZEXTLOAD : G_LOAD;
}

/* Loads bits [low, low + bits) of the access `whole` into a register of the type. */
static Register load_piece(Legalizer *legalizer, const Instruction *whole, Opcode opcode, Type type,
                           uint32_t low, uint32_t bits)
{
    MemoryPiece piece = piece_of(&legalizer->builder, whole, low, bits);
    opcode = extending_load_opcode(legalizer, opcode, type, piece.address, &piece.access);
    return build_load(&legalizer->builder, opcode, type, piece.address, piece.access);
}

/* Replaces a load with `value`, extended to the result's type as the load's opcode says. */
static bool replace_load(Legalizer *legalizer, Instruction *instruction, Value value)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    return replace_with(legalizer, instruction,
                        resize(b, extension_of_load(instruction->opcode), type, value));
}

bool widen_load(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    if (!memory_bits(instruction))
        return false;
    instruction_set_opcode(legalizer->function, instruction,
                           extending_load_opcode(legalizer, instruction->opcode, type,
                                                 register_at(instruction, 1), instruction->access));
    resize_result(legalizer->function, instruction, 0, type, G_ANYEXT);
    return true;
}

/* Loads the whole bytes into `type`, and extends in place. */
static bool load_and_extend(Legalizer *legalizer, Instruction *instruction, Type type)
{
    uint32_t bits = memory_bits(instruction);
    Value bytes = load_piece(legalizer, instruction, G_LOAD, type, 0, (uint32_t)round_up(bits, 8));
    return replace_load(
        legalizer, instruction,
        extend_in_place(&legalizer->builder, extension_of_load(instruction->opcode), bytes, bits));
}

/* Loads a pointer or vector as the integer with the same bits. */
static bool load_as_integer(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0), integer = scalar_type(memory_bits(instruction));
    Type stored = type_bits(type) == type_bits(integer) ? type : instruction->access->type;
    if (type_is_scalable(type) || type_lanes(stored) != type_lanes(type))
        return false;
    MemOperand access = mem_operand_part(instruction->access, integer, 0);
    Register bits = build_load(b, G_LOAD, integer, register_at(instruction, 1), access);
    return replace_load(legalizer, instruction, build_reinterpret(b, stored, bits));
}

/* x = high << n | low. The low n bits are zero-extended, and the rest extend as the whole load does. */
static bool load_in_two(Legalizer *legalizer, Instruction *instruction, uint32_t n)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t bits = memory_bits(instruction);
    Register low = load_piece(legalizer, instruction, G_ZEXTLOAD, type, 0, n);
    Register high = load_piece(legalizer, instruction, instruction->opcode, type, n, bits - n);
    return replace_with(legalizer, instruction, bor(b, shl_by(b, high, n), low));
}

/* Takes one step towards a plain, naturally aligned load. */
bool lower_load(Legalizer *legalizer, Instruction *instruction)
{
    Function *function = legalizer->function;
    Type type = type_at(function, instruction, 0);
    uint32_t bits = memory_bits(instruction);
    if (!bits)
        return false;
    if (!type_is_scalar(type))
        return load_as_integer(legalizer, instruction);
    if (bits % 8)
        return load_and_extend(legalizer, instruction, scalar_type(MAX(type_bits(type), round_up(bits, 8))));
    if (instruction->opcode != G_LOAD &&
        allows_access(legalizer, query_of(function, instruction), G_LOAD, type)) {
        Builder *b = &legalizer->builder;
        Register loaded = build_load(b, G_LOAD, type, register_at(instruction, 1), *instruction->access);
        return replace_with(legalizer, instruction,
                            extend_in_place(b, extension_of_load(instruction->opcode), loaded, bits));
    }
    if (bits < type_bits(type) && is_naturally_aligned(instruction))
        return replace_load(legalizer, instruction,
                            load_piece(legalizer, instruction, G_LOAD, scalar_type(bits), 0, bits));
    return bits > 8 && !is_atomic(instruction) &&
           load_in_two(legalizer, instruction, low_piece_bits(&legalizer->builder, bits));
}

/* Returns the size of the pieces for narrowing to the type, or 0 if the access cannot be split into such
 * pieces. */
static uint32_t piece_bits(const Instruction *instruction, Type narrow)
{
    uint32_t size = type_bits(narrow) / 8 * 8, bits = memory_bits(instruction);
    return bits && (bits <= size || !is_atomic(instruction)) ? size : 0;
}

/* On a big-endian target, whole pieces counted from the low end would lie at misaligned addresses. The
 * leftover bits are then split from the low end first, in a step of their own. Returns their number, or 0. */
static uint32_t low_leftover(const Builder *b, uint32_t bits, uint32_t size)
{
    return is_big_endian(b) && bits > size ? bits % size : 0;
}

bool narrow_load(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t bits = memory_bits(instruction), size = piece_bits(instruction, type);
    if (!size)
        return false;
    if (bits % 8)
        return lower_load(legalizer, instruction);
    if (low_leftover(b, bits, size))
        return load_in_two(legalizer, instruction, low_leftover(b, bits, size));
    PartList parts = parts_make(b, (uint32_t)divide_up(bits, size));
    for (uint32_t done = 0; done < parts.count; done++) {
        uint32_t i = is_big_endian(b) ? parts.count - 1 - done : done;
        parts.at[i] = load_piece(legalizer, instruction, instruction->opcode, scalar_type(size), i * size,
                                 MIN(size, bits - i * size));
    }
    return replace_load(legalizer, instruction, join(b, scalar_type((uint64_t)parts.count * size), parts));
}

static void store_piece(Builder *b, const Instruction *whole, Value value, uint32_t low, uint32_t bits)
{
    MemoryPiece piece = piece_of(b, whole, low, bits);
    build_store(b, value, piece.address, piece.access);
}

static bool store_as_integer(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0), integer = scalar_type(memory_bits(instruction));
    Type stored = type_bits(type) == type_bits(integer) ? type : instruction->access->type;
    if (type_is_scalable(type) || type_lanes(stored) != type_lanes(type))
        return false;
    Register bits = build_reinterpret(b, integer, resize(b, G_ANYEXT, stored, register_at(instruction, 0)));
    build_store(b, bits, register_at(instruction, 1), mem_operand_part(instruction->access, integer, 0));
    return erase_replaced(legalizer, instruction);
}

/* Stores the low n bits, and then the rest. */
static bool store_in_two(Legalizer *legalizer, Instruction *instruction, uint32_t n)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 0);
    store_piece(b, instruction, x, 0, n);
    store_piece(b, instruction, lshr_by(b, x, n), n, memory_bits(instruction) - n);
    return erase_replaced(legalizer, instruction);
}

/* Takes one step towards a plain, naturally aligned store. The spare bits of a last byte are stored as
 * zeros. */
bool lower_store(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 0);
    uint32_t bits = memory_bits(instruction), rounded = (uint32_t)round_up(bits, 8);
    if (!bits)
        return false;
    if (!type_is_scalar(type_of(b, x)))
        return store_as_integer(legalizer, instruction);
    if (bits < rounded)
        x = zero_extend_in_place(b, resize(b, G_ANYEXT, scalar_type(MAX(bits_of(b, x), rounded)), x), bits);
    else if (bits < bits_of(b, x) && is_naturally_aligned(instruction))
        x = resize(b, G_ANYEXT, scalar_type(bits), x);
    else
        return bits > 8 && !is_atomic(instruction) &&
               store_in_two(legalizer, instruction, low_piece_bits(b, bits));
    store_piece(b, instruction, x, 0, rounded);
    return erase_replaced(legalizer, instruction);
}

bool narrow_store(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t bits = memory_bits(instruction), size = piece_bits(instruction, type);
    if (!size)
        return false;
    if (bits % 8)
        return lower_store(legalizer, instruction);
    if (low_leftover(b, bits, size))
        return store_in_two(legalizer, instruction, low_leftover(b, bits, size));
    PartList parts = split_into(b, register_at(instruction, 0), scalar_type(size), G_ANYEXT,
                                (uint32_t)divide_up(bits, size));
    for (uint32_t done = 0; done < parts.count; done++) {
        uint32_t i = is_big_endian(b) ? parts.count - 1 - done : done;
        store_piece(b, instruction, parts.at[i], i * size, MIN(size, bits - i * size));
    }
    return erase_replaced(legalizer, instruction);
}

/* An indexed access is a plain access and a G_PTR_ADD. Operands 2 and 3 are the base and the offset. The
 * immediate in operand 4 says whether the access uses the updated address (pre-indexed) or the old one
 * (post-indexed). */
bool lower_indexed(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    if (!instruction->access)
        return false;
    Value base = register_at(instruction, 2), moved = pointer_add(b, base, register_at(instruction, 3));
    Value address = instruction->operands[4].immediate ? moved : base;
    if (opcode == G_INDEXED_STORE) {
        build_store(b, register_at(instruction, 1), address, *instruction->access);
        return replace_with(legalizer, instruction, moved);
    }
    if (opcode == G_INDEXED_LOAD)
        opcode = G_LOAD;
    else
        opcode = opcode == G_INDEXED_SEXTLOAD ? G_SEXTLOAD : G_ZEXTLOAD;
    Value results[] = {
        build_load(b, opcode, type_at(b->function, instruction, 0), address, *instruction->access), moved};
    return replace_results(legalizer, instruction, results, 2);
}
