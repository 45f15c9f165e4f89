/* The actions on floating point, and the layout of its formats. A low-level type does not say whether it
 * holds a float, so the size gives the format: IEEE 754's half, single, double or quad. Each has a sign bit,
 * then a biased exponent, then the fraction. */
#ifndef LEGALIZER_ACTIONS_FLOATS_H
#define LEGALIZER_ACTIONS_FLOATS_H

#include "legalizer/actions/helpers.h"

/* Returns the width of the fraction, or 0 if no format has the size of the type's element. */
static inline uint32_t fraction_bits(Type type)
{
    switch (type_element_bits(type)) {
    case 16: return 10;
    case 32: return 23;
    case 64: return 52;
    case 128: return 112;
    default: return 0;
    }
}

/* Returns the biased exponent of infinities and NaNs. */
static inline int64_t largest_exponent(Type type)
{
    return (int64_t)low_mask(type_element_bits(type) - 1 - fraction_bits(type));
}

static inline int64_t exponent_bias(Type type)
{
    return largest_exponent(type) / 2;
}

static inline Value float_sign_bit(Builder *b, Type type)
{
    return shl_by(b, constant(b, type, 1), type_element_bits(type) - 1);
}

/* Returns the power of two that has this biased exponent. */
static inline Value float_power(Builder *b, Type type, int64_t exponent)
{
    return shl_by(b, constant(b, type, exponent), fraction_bits(type));
}

static inline Value float_one(Builder *b, Type type)
{
    return float_power(b, type, exponent_bias(type));
}

static inline Value float_infinity(Builder *b, Type type)
{
    return float_power(b, type, largest_exponent(type));
}

/* Returns |x|. Magnitudes are ordered like unsigned integers, with the NaNs above infinity. */
static inline Value float_magnitude(Builder *b, Value x)
{
    return zero_extend_in_place(b, x, bits_of(b, x) - 1);
}

static inline Value float_is_nan(Builder *b, Value x)
{
    return compare(b, ICMP_UGT, float_magnitude(b, x), float_infinity(b, type_of(b, x)));
}

static inline Value float_is_negative(Builder *b, Value x)
{
    return compare_with(b, ICMP_SLT, x, 0);
}

/* Returns the biased exponent as a 32-bit integer. */
static inline Value float_exponent(Builder *b, Value x)
{
    Type type = type_of(b, x);
    return resize(b, G_ZEXT, type_with_element(type, s32),
                  lshr_by(b, float_magnitude(b, x), fraction_bits(type)));
}

/* Returns the set of the opcode's type indices that hold floats, with bit i for index i. */
unsigned float_type_indices(Opcode opcode);
/* Tests whether each of those types has the size of a format. */
bool has_float_formats(const Function *function, const Instruction *instruction);
/* Returns G_FADD for G_STRICT_FADD, and so on. Any other opcode is returned unchanged. */
Opcode non_strict_opcode(Opcode opcode);

TypeAction widen_float, narrow_float;
LowerAction lower_float, lower_float_constant;

/* Computes the instruction's result with integer operations alone. Returns NO_REGISTER for an opcode that
 * needs floating-point arithmetic. */
Value float_operation_in_bits(Builder *b, const Instruction *instruction);
/* These convert between floats and integers, also with integer operations alone. */
Value integer_from_float_bits(Builder *b, Type type, Value x, bool is_signed, bool saturates);
Value float_bits_from_integer(Builder *b, Type type, Value x, bool is_signed);

#endif
