/* Conversions between floats and integers of any width, with integer instructions alone. */
#include "legalizer/actions/floats.h"

/* Clamps the signed x to [0, most]. */
static Value clamp(Builder *b, Value x, int64_t most)
{
    return binary(b, G_SMIN, binary(b, G_SMAX, x, like(b, x, 0)), like(b, x, most));
}

/* |x| is its significand times 2^scale, so the integer is the significand shifted right or left. Both shifts
 * are emitted with clamped amounts, of which at least one is zero. */
Value integer_from_float_bits(Builder *b, Type type, Value x, bool is_signed, bool saturates)
{
    Type format = type_of(b, x);
    uint32_t fraction = fraction_bits(format), bits = type_element_bits(type);
    Value exponent = float_exponent(b, x), is_negative = float_is_negative(b, x);
    Value scale = sub(b, exponent, like(b, exponent, exponent_bias(format) + fraction));
    Value significand = bor(b, zero_extend_in_place(b, x, fraction), float_power(b, format, 1));
    Value whole = lshr(b, significand, resize(b, G_ZEXT, format, clamp(b, negate(b, scale), fraction + 1)));
    Value result = resize(b, G_ZEXT, type, whole);
    if (bits > fraction + 1)
        result = shl(b, result, resize(b, G_ZEXT, type, clamp(b, scale, bits - 1)));
    if (is_signed)
        result = choose(b, is_negative, negate(b, result), result);
    if (!saturates)
        return result;

    /* A NaN gives 0, and so does a negative number if the result is unsigned. */
    uint32_t magnitude_bits = is_signed ? bits - 1 : bits;
    int64_t too_large = MIN(exponent_bias(format) + magnitude_bits, largest_exponent(format));
    Value most = low_ones(b, type, magnitude_bits), is_nan = float_is_nan(b, x);
    Value limit = is_signed ? choose(b, is_negative, bnot(b, most), most) : most;
    result = choose(b, compare_with(b, ICMP_SGE, exponent, too_large), limit, result);
    return choose(b, is_signed ? is_nan : bor(b, is_nan, is_negative), like(b, result, 0), result);
}

/* The magnitude is shifted left until its top bit is set. Its top `precision` bits are the significand, and
 * the rest decide the rounding: to nearest, with ties to even. The significand is added to the exponent
 * field, so its leading one, and any carry from rounding, increment the exponent. */
Value float_bits_from_integer(Builder *b, Type type, Value x, bool is_signed)
{
    uint32_t bits = MAX(bits_of(b, x), type_element_bits(type)), precision = fraction_bits(type) + 1;
    Type wide = type_with_element_bits(type, bits);
    x = resize(b, is_signed ? G_SEXT : G_ZEXT, wide, x);
    Value magnitude = is_signed ? unary(b, G_ABS, x) : x;
    Value zeros = unary(b, G_CTLZ_ZERO_UNDEF, bor(b, magnitude, like(b, x, 1)));
    Value normalized = shl(b, magnitude, zeros), significand = lshr_by(b, normalized, bits - precision);
    /* The significand's low bit is ORed in, so that a tie exceeds one half only if the significand is odd. */
    Value rest = bor(b, shl_by(b, normalized, precision), band(b, significand, like(b, x, 1)));
    Value rounds_up = compare(b, ICMP_UGT, rest, float_sign_bit(b, wide));

    Value power = sub(b, constant(b, type, bits - 1), resize(b, G_ZEXT, type, zeros));
    Value result = shl_by(b, add(b, power, like(b, power, exponent_bias(type) - 1)), precision - 1);
    result =
        add(b, add(b, result, resize(b, G_ZEXT, type, significand)), convert(b, G_ZEXT, type, rounds_up));
    if (bits - 1 > exponent_bias(type)) /* The integer may overflow the format. */
        result = choose(b, compare_with(b, ICMP_ULT, zeros, bits - 1 - exponent_bias(type)),
                        float_infinity(b, type), result);
    if (is_signed)
        result = choose(b, float_is_negative(b, x), bor(b, result, float_sign_bit(b, type)), result);
    return choose(b, compare_with(b, ICMP_EQ, x, 0), like(b, result, 0), result);
}
