/* The actions on extensions, truncations, and the integer operands of pointer arithmetic. The artifact
 * combiner removes most casts, and the rules see only those that are left. */
#include "legalizer/actions/integer/parts.h"

/* Returns the cast's opcode, or G_ANYEXT for a G_TRUNC. */
static Opcode extension_in(const Instruction *cast)
{
    return cast->opcode == G_TRUNC ? G_ANYEXT : cast->opcode;
}

/* Replaces the cast with two, by way of the wider type. */
bool widen_cast(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Opcode extension = extension_in(instruction);
    Value source = register_at(instruction, 1);
    Type result = type_at(b->function, instruction, 0);
    bool goes_past_both = type_element_bits(type) >= MAX(type_element_bits(result), bits_of(b, source));
    unsigned narrow_index = instruction->opcode == G_TRUNC ? 0 : 1;
    Value between;
    if (index == narrow_index && goes_past_both) {
        /* The widened cast would do nothing, or go the other way. An extension is then done within the wide
         * type. */
        if (extension == G_ANYEXT)
            return false;
        between = extend_in_place(b, extension, build_cast(b, G_ANYEXT, type, source), bits_of(b, source));
    } else {
        between = build_cast(b, extension, type, source);
    }
    return replace_with(legalizer, instruction, build_cast(b, extension, result, between));
}

bool narrow_cast(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t count = (uint32_t)divide_up(bits_of(b, register_at(instruction, 0)), type_bits(type));
    return replace_with_parts(
        legalizer, instruction,
        split_into(b, register_at(instruction, 1), type, extension_in(instruction), count));
}

/* G_ZEXT and G_SEXT become a G_ANYEXT and an extension in place. G_ANYEXT becomes a merge with undefined
 * parts, and G_TRUNC takes the first part of an unmerge. */
bool lower_cast(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value source = register_at(instruction, 1);
    Type type = type_at(b->function, instruction, 0), from = type_of(b, source);
    uint32_t bits = type_element_bits(from), wanted = type_element_bits(type);
    if (extension_in(instruction) != G_ANYEXT)
        return replace_with(legalizer, instruction,
                            extend_in_place(b, instruction->opcode, resize(b, G_ANYEXT, type, source), bits));
    if (type_is_vector(type) || MAX(bits, wanted) % MIN(bits, wanted))
        return false;
    return narrow_cast(legalizer, instruction, 0, wanted < bits ? type : from);
}

bool narrow_sign_extend_in_place(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index,
                                 Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t size = type_bits(type), sign = (uint32_t)instruction->operands[2].immediate - 1,
             top = sign / size;
    PartList x = split(b, register_at(instruction, 1), type, G_ANYEXT);
    for (uint32_t i = top; i < x.count; i++)
        x.at[i] = i == top ? sign_extend_in_place(b, x.at[top], sign % size + 1) : sign_of(b, x.at[top]);
    return replace_with_parts(legalizer, instruction, x);
}

/* sext_inreg(x, n) = (x << (w - n)) >>s (w - n) */
bool lower_sign_extend_in_place(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    uint64_t unused = bits_of(b, x) - (uint64_t)instruction->operands[2].immediate;
    return replace_with(legalizer, instruction, ashr_by(b, shl_by(b, x, unused), unused));
}

/* A G_PTRMASK keeps the bits of the pointer above its mask, so the mask is extended with ones. */
static Value resize_mask(Builder *b, Type type, Value mask)
{
    return bits_of(b, mask) < type_element_bits(type) ? bnot(b, resize(b, G_ZEXT, type, bnot(b, mask)))
                                                      : resize(b, G_ZEXT, type, mask);
}

/* Resizes the integer of a G_PTRTOINT, G_INTTOPTR, G_PTR_ADD or G_PTRMASK. It may lose only bits that the
 * pointer lacks. */
bool resize_address_integer(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    Register integer = register_at(instruction, index ? instruction->operand_count - 1 : 0);
    Register pointer = register_at(instruction, index ? 0 : 1);
    if (type_element_bits(type) < MIN(bits_of(b, integer), bits_of(b, pointer)))
        return false;
    if (opcode != G_PTRMASK)
        return retype(legalizer, instruction, index, type, opcode == G_PTR_ADD ? G_SEXT : G_ZEXT);
    return replace_with(legalizer, instruction,
                        binary(b, G_PTRMASK, register_at(instruction, 1), resize_mask(b, type, integer)));
}

/* Converts each pointer to or from an integer of its own size, and resizes between the integers. */
bool lower_pointer_cast(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value source = register_at(instruction, 1);
    Type type = type_at(b->function, instruction, 0);
    uint32_t bits = type_element_bits(type);
    if (instruction->opcode != G_ADDRSPACE_CAST && bits == bits_of(b, source))
        return false;
    Value integer = resize(b, G_ZEXT, type_with_element_bits(type, bits), as_integer(b, source));
    return replace_with(legalizer, instruction, from_integer(b, type, integer));
}

bool lower_pointer_arithmetic(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value address = as_integer(b, register_at(instruction, 1)), operand = register_at(instruction, 2);
    Type type = type_of(b, address);
    Value result = instruction->opcode == G_PTRMASK ? band(b, address, resize_mask(b, type, operand))
                                                    : add(b, address, resize(b, G_SEXT, type, operand));
    return replace_with(legalizer, instruction,
                        from_integer(b, type_at(b->function, instruction, 0), result));
}
