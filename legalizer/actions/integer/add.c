/* The actions on addition and subtraction, their overflow and carry forms, absolute values and averages. */
#include "legalizer/actions/integer/parts.h"

static bool subtracts(Opcode opcode)
{
    return opcode == G_SUB || opcode == G_USUBO || opcode == G_SSUBO || opcode == G_USUBE ||
           opcode == G_SSUBE;
}

/* Returns the last operand of `result, carry_out = G_UADDE x, y, carry_in` and its variants. Returns
 * NO_REGISTER for an opcode without a carry in. */
static Register carry_in(const Instruction *instruction)
{
    return instruction->operand_count > 4 ? register_at(instruction, 4) : NO_REGISTER;
}

/* x - y = x + (~y + 1) */
bool lower_subtract(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    return replace_with(legalizer, instruction, add(b, x, add(b, bnot(b, y), like(b, y, 1))));
}

bool narrow_add(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    PartList x = split(b, register_at(instruction, 1), type, G_ANYEXT);
    PartList y = split(b, register_at(instruction, 2), type, G_ANYEXT);
    add_parts(legalizer, subtracts(instruction->opcode) ? G_USUBE : G_UADDE, x, y, NO_REGISTER);
    return replace_with_parts(legalizer, instruction, x);
}

/* The wider type holds the exact result. The operation has overflowed if that result is not the extension of
 * its own low w bits. */
bool widen_overflow(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_condition(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    Opcode extension = extension_for(instruction), opcode = subtracts(instruction->opcode) ? G_SUB : G_ADD;
    Value x = register_at(instruction, 2), y = register_at(instruction, 3);
    Value exact = binary(b, opcode, resize(b, extension, type, x), resize(b, extension, type, y));
    if (carry_in(instruction))
        exact = binary(b, opcode, exact, resize(b, G_ZEXT, type, truth_of(b, carry_in(instruction))));
    Value kept = extend_in_place(b, extension, exact, bits_of(b, x));
    return replace_with_flag(legalizer, instruction, exact, compare(b, ICMP_NE, exact, kept));
}

/* Builds an unsigned carry chain. For a signed opcode, the top part then uses the signed form. */
bool narrow_overflow(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_condition(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    uint32_t bits = bits_of(b, register_at(instruction, 0));
    if (bits % type_bits(type))
        return widen_overflow(legalizer, instruction, 0, scalar_type(round_up(bits, type_bits(type))));
    bool is_signed = is_signed_operation(instruction), is_difference = subtracts(instruction->opcode);
    PartList x = split(b, register_at(instruction, 2), type, G_ANYEXT);
    PartList y = split(b, register_at(instruction, 3), type, G_ANYEXT);
    if (!y.count)
        return false;
    PartList low_parts = {x.at, is_signed ? x.count - 1 : x.count};
    Value carry =
        add_parts(legalizer, is_difference ? G_USUBE : G_UADDE, low_parts, y, carry_in(instruction));
    if (is_signed) {
        Opcode chained = is_difference ? G_SSUBE : G_SADDE, unchained = is_difference ? G_SSUBO : G_SADDO;
        Pair top = build_pair(b, carry ? chained : unchained, type, carry ? type_of(b, carry) : s1,
                              x.at[low_parts.count], y.at[low_parts.count], carry);
        x.at[low_parts.count] = top.first;
        carry = top.second;
    }
    return replace_with_flag(legalizer, instruction, join(b, scalar_type(bits), x),
                             carry ? carry : constant(b, s1, 0));
}

/* With the carry c, t = x ± y and r = t ± c, the flag is:
 *
 *     unsigned +   t < x or r < t              signed +   ((r ^ x) & (r ^ y)) < 0
 *     unsigned -   x < y or t < c              signed -   ((r ^ x) & (x ^ y)) < 0 */
bool lower_overflow(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_difference = subtracts(instruction->opcode);
    Opcode opcode = is_difference ? G_SUB : G_ADD;
    Value x = register_at(instruction, 2), y = register_at(instruction, 3);
    Value t = binary(b, opcode, x, y), r = t;
    Value flag = is_difference ? compare(b, ICMP_ULT, x, y) : compare(b, ICMP_ULT, t, x);
    if (carry_in(instruction)) {
        Value c = resize(b, G_ZEXT, type_of(b, x), truth_of(b, carry_in(instruction)));
        r = binary(b, opcode, t, c);
        flag = bor(b, flag, is_difference ? compare(b, ICMP_ULT, t, c) : compare(b, ICMP_ULT, r, t));
    }
    if (is_signed_operation(instruction))
        flag = compare_with(b, ICMP_SLT, band(b, bxor(b, r, x), bxor(b, is_difference ? x : r, y)), 0);
    return replace_with_flag(legalizer, instruction, r, flag);
}

bool lower_abs(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    return replace_with(legalizer, instruction, negate_where(b, sign_of(b, x), x));
}

/* |x - y| = x < y ? y - x : x - y */
bool lower_difference(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    Value is_less = compare(b, is_signed_operation(instruction) ? ICMP_SLT : ICMP_ULT, x, y);
    return replace_with(legalizer, instruction, choose(b, is_less, sub(b, y, x), sub(b, x, y)));
}

/* x + y = 2(x & y) + (x ^ y) = 2(x | y) - (x ^ y). Halving the first rounds down, and the second up. */
bool lower_average(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    Value half = shift_down(b, bxor(b, x, y), 1, is_signed_operation(instruction));
    bool rounds_up = instruction->opcode == G_SAVGCEIL || instruction->opcode == G_UAVGCEIL;
    return replace_with(legalizer, instruction,
                        rounds_up ? sub(b, bor(b, x, y), half) : add(b, band(b, x, y), half));
}
