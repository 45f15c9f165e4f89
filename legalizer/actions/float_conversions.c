/* Conversions between floats and integers of any width, with integer instructions alone. */
#include "legalizer/actions/floats.h"

static Value clamp(Builder *b, Value x, int64_t most)
{
    return binary(b, G_SMIN, binary(b, G_SMAX, x, like(b, x, 0)), like(b, x, most));
}

/* The number is its significand times 2 to the `scale`. */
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

    int64_t too_large = MIN(exponent_bias(format) + bits - is_signed, largest_exponent(format));
    Value most = low_ones(b, type, bits - is_signed), is_zero = float_is_nan(b, x);
    Value limit = is_signed ? choose(b, is_negative, bnot(b, most), most) : most;
    result = choose(b, compare_with(b, ICMP_SGE, exponent, too_large), limit, result);
    return choose(b, is_signed ? is_zero : bor(b, is_zero, is_negative), like(b, result, 0), result);
}

/* The magnitude is shifted until its top bit is set. The bits that fit are the significand, and the rest
 * decide the rounding. The leading one and any carry both add to the exponent. */
Value float_bits_from_integer(Builder *b, Type type, Value x, bool is_signed)
{
    uint32_t bits = MAX(bits_of(b, x), type_element_bits(type)), kept = fraction_bits(type) + 1;
    Type wide = type_with_element_bits(type, bits);
    x = resize(b, is_signed ? G_SEXT : G_ZEXT, wide, x);
    Value magnitude = is_signed ? unary(b, G_ABS, x) : x;
    Value zeros = unary(b, G_CTLZ_ZERO_UNDEF, bor(b, magnitude, like(b, x, 1)));
    Value normal = shl(b, magnitude, zeros), significand = lshr_by(b, normal, bits - kept);
    Value rest = bor(b, shl_by(b, normal, kept), band(b, significand, like(b, x, 1)));
    Value rounds_up = compare(b, ICMP_UGT, rest, float_sign_bit(b, wide));

    Value power = sub(b, constant(b, type, bits - 1), resize(b, G_ZEXT, type, zeros));
    Value result = shl_by(b, add(b, power, like(b, power, exponent_bias(type) - 1)), kept - 1);
    result =
        add(b, add(b, result, resize(b, G_ZEXT, type, significand)), convert(b, G_ZEXT, type, rounds_up));
    if (bits - 1 > exponent_bias(type))
        result = choose(b, compare_with(b, ICMP_ULT, zeros, bits - 1 - exponent_bias(type)),
                        float_infinity(b, type), result);
    if (is_signed)
        result = choose(b, float_is_negative(b, x), bor(b, result, float_sign_bit(b, type)), result);
    return choose(b, compare_with(b, ICMP_EQ, x, 0), like(b, result, 0), result);
}
