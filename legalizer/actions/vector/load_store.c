/* The actions on loads and stores of vectors. Lane 0 has the lowest address in both byte orders. Lanes that
 * are not whole bytes are packed without gaps, as in the integer that G_BITCAST makes of the vector. */
#include "legalizer/actions/vector/vector.h"

/* Returns the vector's type in memory, where the lanes may be narrower than in the register. Returns NO_TYPE
 * if the memory operand does not fit the vector. */
static Type stored_type(const Function *function, const Instruction *instruction)
{
    Type type = type_at(function, instruction, 0);
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    if (bits == type_bits(type))
        return type;
    bool is_narrower = bits && bits < type_bits(type) && bits % type_lanes(type) == 0;
    return is_narrower && type_is_scalar(type_element(type))
               ? type_with_element_bits(type, bits / type_lanes(type))
               : NO_TYPE;
}

bool bitcast_load_store(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Type whole = type_at(legalizer->function, instruction, 0),
         stored = stored_type(legalizer->function, instruction);
    if (index != 0 || !stored || type_bits(stored) != type_bits(type))
        return false;
    MemOperand access = mem_operand_part(instruction->access, type, 0);
    Register address = register_at(instruction, 1);
    if (instruction->opcode == G_STORE) {
        Register lanes = build_resize(b, G_ANYEXT, stored, register_at(instruction, 0));
        build_store(b, build_reinterpret(b, type, lanes), address, access);
        return erase_replaced(legalizer, instruction);
    }
    Register lanes = build_reinterpret(b, stored, build_load(b, G_LOAD, type, address, access));
    return replace_with(legalizer, instruction,
                        resize(b, extension_of_load(instruction->opcode), whole, lanes));
}

/* An atomic access, or one whose lanes are not whole bytes, cannot be split by lanes. It becomes a scalar
 * access. */
bool split_load_store(Legalizer *legalizer, Instruction *instruction, unsigned index, Type piece)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    Type type = type_at(function, instruction, 0), stored = stored_type(function, instruction);
    if (index != 0 || !stored)
        return false;
    if (type_element_bits(stored) % 8 || instruction->access->ordering != ORDERING_NONE)
        return bitcast_load_store(legalizer, instruction, 0, scalar_type(type_bits(stored)));

    bool is_store = instruction->opcode == G_STORE;
    uint32_t lanes = type_lanes(piece), total = type_lanes(type), count = (uint32_t)divide_up(total, lanes);
    Register *pieces = is_store ? split_vector(b, register_at(instruction, 0), lanes)
                                : ARENA_ARRAY(&function->arena, Register, count);
    if (!pieces)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = MIN(lanes, total - i * lanes),
                 offset = i * lanes * type_bytes(type_element(stored));
        MemOperand access =
            mem_operand_part(instruction->access, vector_type(length, type_element(stored)), offset);
        Register address = build_offset(b, register_at(instruction, 1), offset);
        if (is_store)
            build_store(b, pieces[i], address, access);
        else
            pieces[i] =
                build_load(b, instruction->opcode, vector_type(length, type_element(type)), address, access);
    }
    if (is_store)
        return erase_replaced(legalizer, instruction);
    return replace_with(legalizer, instruction, join_vector(b, type, pieces, count));
}

/* The memory after the vector must not be accessed. So the access is split instead of padded, into pieces of
 * the largest power of two below its length. */
bool pad_load_store(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    uint32_t total = type_lanes(type_at(legalizer->function, instruction, 0));
    return total > 1 && split_load_store(legalizer, instruction, index,
                                         vector_type(1U << floor_log2(total - 1), type_element(type)));
}
