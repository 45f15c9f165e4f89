/* The actions on saturating and fixed-point arithmetic. */
#include "legalizer/actions/integer/integer.h"

/* Returns the least signed w-bit number if `sign` is all ones, and the greatest if it is zero. */
static Value signed_bound(Builder *b, Value sign, uint32_t w)
{
    return bxor(b, sign, low_ones(b, type_of(b, sign), w - 1));
}

/* Returns the number nearest to x that fits `type`. */
static Value clamp(Builder *b, Value x, bool from_signed, Type type, bool to_signed)
{
    Value most = low_ones(b, type_of(b, x), type_element_bits(type) - (to_signed ? 1 : 0));
    Value least = to_signed ? bnot(b, most) : like(b, x, 0);
    Value clamped = choose(b, compare(b, from_signed ? ICMP_SGT : ICMP_UGT, x, most), most, x);
    if (from_signed)
        clamped = choose(b, compare(b, ICMP_SLT, x, least), least, clamped);
    return resize(b, G_ANYEXT, type, clamped);
}

/* Moved to the top of the wide type, a value saturates exactly when it would in its own type: with d = W - w,
 * op(x, y) = op(x << d, y) >> d. An addend y is shifted too; a factor, divisor or shift amount keeps its
 * value. */
bool widen_saturating(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_unsigned(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    Type narrow = type_of(b, x);
    uint32_t d = type_element_bits(type) - type_element_bits(narrow);
    int64_t scale = 0;
    if (shared_opcodes[instruction->opcode].signature == SIGNATURE_BINARY) {
        y = shl_by(b, resize(b, G_ANYEXT, type, y), d);
    } else if (shared_opcodes[instruction->opcode].signature == SIGNATURE_FIXED_POINT) {
        y = resize(b, extension_for(instruction), type, y);
        scale = instruction->operands[3].immediate;
    }
    Value wide = term(b, instruction->opcode, type, scale, shl_by(b, resize(b, G_ANYEXT, type, x), d), y, 0);
    Value result = shift_down(b, wide, d, is_signed_operation(instruction));
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, narrow, result));
}

/* The overflow tests are those of lower_overflow. A signed result can only overflow in the direction of the
 * sign of x. */
bool lower_saturating_add(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    bool is_sum = instruction->opcode == G_UADDSAT || instruction->opcode == G_SADDSAT;
    Value r = is_sum ? add(b, x, y) : sub(b, x, y);
    if (!is_signed_operation(instruction)) {
        Value wraps = is_sum ? compare(b, ICMP_ULT, r, x) : compare(b, ICMP_ULT, x, y);
        return replace_with(legalizer, instruction, choose(b, wraps, like(b, x, is_sum ? -1 : 0), r));
    }
    Value wraps = compare_with(b, ICMP_SLT, band(b, bxor(b, r, x), bxor(b, is_sum ? r : x, y)), 0);
    return replace_with(legalizer, instruction,
                        choose(b, wraps, signed_bound(b, sign_of(b, x), bits_of(b, x)), r));
}

/* Bits were lost if shifting back does not give x. */
bool lower_saturating_shift(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_signed = is_signed_operation(instruction);
    Value x = register_at(instruction, 1), n = register_at(instruction, 2), r = shl(b, x, n);
    Value loses_bits = compare(b, ICMP_NE, binary(b, is_signed ? G_ASHR : G_LSHR, r, n), x);
    Value bound = is_signed ? signed_bound(b, sign_of(b, x), bits_of(b, x)) : like(b, x, -1);
    return replace_with(legalizer, instruction, choose(b, loses_bits, bound, r));
}

bool widen_saturating_truncation(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return index == 1 ? retype(legalizer, instruction, index, type, extension_for(instruction))
                      : lower_saturating_truncation(legalizer, instruction);
}

bool lower_saturating_truncation(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    return replace_with(legalizer, instruction,
                        clamp(b, register_at(instruction, 1), is_signed_operation(instruction),
                              type_at(b->function, instruction, 0), instruction->opcode == G_TRUNC_SSAT_S));
}

/* G_SDIV rounds towards zero, which is one too high for a negative quotient that is not exact. */
static Value divide_rounding_down(Builder *b, Value x, Value y)
{
    Value quotient = binary(b, G_SDIV, x, y);
    Value is_exact = compare(b, ICMP_EQ, mul(b, quotient, y), x);
    return choose(b, is_exact, quotient, add(b, quotient, sign_of(b, bxor(b, x, y))));
}

/* Computes floor(x * y / 2^scale) or floor(x * 2^scale / y) in enough bits to be exact, and then truncates or
 * clamps. */
bool lower_fixed_point(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    bool is_signed = is_signed_operation(instruction);
    bool saturates =
        opcode == G_SMULFIXSAT || opcode == G_UMULFIXSAT || opcode == G_SDIVFIXSAT || opcode == G_UDIVFIXSAT;
    bool divides =
        opcode == G_SDIVFIX || opcode == G_UDIVFIX || opcode == G_SDIVFIXSAT || opcode == G_UDIVFIXSAT;
    Type type = type_at(b->function, instruction, 0);
    uint32_t w = type_element_bits(type),
             scale = (uint32_t)MIN((uint64_t)instruction->operands[3].immediate, w);
    uint32_t product_bits = saturates ? 2 * w : w + scale;
    uint32_t quotient_bits = is_signed ? w + scale + 1 : w + scale;
    Type wide = type_with_element_bits(type, divides ? quotient_bits : product_bits);
    Value x = register_at(instruction, 1);
    if (divides && is_signed) /* Poison could be the least wide number, which G_SDIV must not divide by -1. */
        x = unary(b, G_FREEZE, x);
    x = resize(b, extension_for(instruction), wide, x);
    Value y = resize(b, extension_for(instruction), wide, register_at(instruction, 2));
    Value exact;
    if (!divides)
        exact = shift_down(b, mul(b, x, y), scale, is_signed);
    else if (is_signed)
        exact = divide_rounding_down(b, shl_by(b, x, scale), y);
    else
        exact = binary(b, G_UDIV, shl_by(b, x, scale), y);
    return replace_with(legalizer, instruction,
                        saturates ? clamp(b, exact, is_signed, type, is_signed)
                                  : resize(b, G_ANYEXT, type, exact));
}
