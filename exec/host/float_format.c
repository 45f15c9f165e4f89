/* Decodes and encodes IEEE 754 numbers, and converts them with integer arithmetic alone, so that the results
 * do not depend on the host. */
#include "exec/host/floating.h"

// clang-format off
static const struct {
    uint8_t exponent, fraction;
} field_bits[] = {
    [FLOAT_HALF] = {5, 10}, [FLOAT_BFLOAT] = {8, 7}, [FLOAT_SINGLE] = {8, 23}, [FLOAT_DOUBLE] = {11, 52},
    [FLOAT_QUAD] = {15, 112},
};
// clang-format on

bool float_format_of_size(uint32_t bits, FloatFormat *format)
{
    static const FloatFormat formats[] = {FLOAT_HALF, FLOAT_SINGLE, FLOAT_DOUBLE, FLOAT_QUAD};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (float_size(*format) == bits)
            return true;
    }
    return false;
}

uint32_t float_size(FloatFormat format)
{
    return 1U + field_bits[format].exponent + field_bits[format].fraction;
}

uint32_t float_fraction_size(FloatFormat format)
{
    return field_bits[format].fraction;
}

uint32_t active_bits_128(Bits128 value)
{
    if (value >> 64)
        return 65 + floor_log2((uint64_t)(value >> 64));
    return value ? 1 + floor_log2((uint64_t)value) : 0;
}

/* Returns the exponent of the least significant bit of a subnormal number. */
static int64_t least_exponent(FloatFormat format)
{
    return 1 - (int64_t)low_mask(field_bits[format].exponent - 1U) - field_bits[format].fraction;
}

Unpacked float_unpack(FloatFormat format, Bits128 bits)
{
    uint32_t fraction_size = field_bits[format].fraction;
    Bits128 leading_one = (Bits128)1 << fraction_size, fraction = bits & (leading_one - 1);
    uint64_t largest = low_mask(field_bits[format].exponent),
             biased = (uint64_t)(bits >> fraction_size) & largest;
    Unpacked number = {.is_negative = bits >> (float_size(format) - 1) & 1};
    if (biased == largest && !fraction) {
        number.kind = KIND_INFINITE;
    } else if (biased == largest) {
        number.kind = fraction & (leading_one / 2) ? KIND_QUIET_NAN : KIND_SIGNALING_NAN;
    } else if (biased || fraction) {
        number.kind = KIND_FINITE;
        number.is_subnormal = !biased;
        number.significand = biased ? fraction | leading_one : fraction;
        number.exponent = least_exponent(format) + (int64_t)MAX(biased, 1) - 1;
    }
    return number;
}

/* Returns value / 2^dropped, rounded to nearest with ties to even. The value is below 2^127. */
static Bits128 shift_and_round(Bits128 value, int64_t dropped)
{
    if (dropped <= 0 || dropped > 127)
        return dropped <= 0 ? value << -dropped : 0;
    Bits128 kept = value >> dropped, rest = value - (kept << dropped), half = (Bits128)1 << (dropped - 1);
    return kept + (rest > half || (rest == half && (kept & 1)));
}

Bits128 float_pack(FloatFormat format, Unpacked number)
{
    uint32_t fraction_size = field_bits[format].fraction;
    uint64_t largest = low_mask(field_bits[format].exponent);
    Bits128 sign = (Bits128)number.is_negative << (float_size(format) - 1);
    Bits128 infinity = (Bits128)largest << fraction_size;
    if (is_nan(number))
        return infinity | (Bits128)1 << (fraction_size - 1);
    if (number.kind != KIND_FINITE)
        return number.kind == KIND_ZERO ? sign : sign | infinity;
    /* `last` is the exponent of the least significant bit that the format keeps. */
    int64_t last = number.exponent + active_bits_128(number.significand) - (fraction_size + 1);
    last = MAX(last, least_exponent(format));
    uint64_t binades = (uint64_t)(last - least_exponent(format));
    if (binades >= largest)
        return sign | infinity;
    /* The leading one adds 1 to the exponent field, as does a carry out of the rounding. */
    Bits128 bits =
        ((Bits128)binades << fraction_size) + shift_and_round(number.significand, last - number.exponent);
    return sign | MIN(bits, infinity);
}

Bits128 float_convert(FloatFormat from, FloatFormat to, Bits128 bits)
{
    return float_pack(to, float_unpack(from, bits));
}

Bits128 float_from_integer(Arena *arena, FloatFormat format, Wide value, bool is_signed)
{
    enum { KEPT_BITS = 120 }; /* More than any format keeps, so the lowest can be a sticky bit. */
    Unpacked number = {.is_negative = is_signed && wide_is_negative(value)};
    if (number.is_negative)
        value = wide_subtract(arena, wide_zero(value.bits), value);
    uint32_t dropped = MAX(wide_active_bits(value), KEPT_BITS) - KEPT_BITS;
    number.exponent = dropped;
    number.significand =
        low_128_bits(dropped ? wide_extract(arena, value, dropped, KEPT_BITS, false) : value);
    number.significand |= dropped && !wide_is_zero(wide_extract(arena, value, 0, dropped, false));
    number.kind = number.significand ? KIND_FINITE : KIND_ZERO;
    return float_pack(format, number);
}

Wide float_to_integer(Arena *arena, Unpacked number, uint32_t bits, bool is_signed, bool *fits)
{
    int64_t size = number.exponent + active_bits_128(number.significand);
    *fits = !is_nan(number);
    if (number.kind != KIND_INFINITE && (number.kind != KIND_FINITE || size <= 0))
        return wide_zero(bits);
    if (number.kind == KIND_FINITE && size <= bits && (is_signed || !number.is_negative)) {
        Wide value = wide_from_128_bits(arena, bits, number.significand >> -MIN(number.exponent, 0));
        value = wide_shift_left(arena, value, (uint64_t)MAX(number.exponent, 0));
        if (number.is_negative)
            value = wide_subtract(arena, wide_zero(bits), value);
        if (!is_signed || wide_is_negative(value) == number.is_negative)
            return value;
    }
    *fits = false;
    Wide most = wide_low_mask(arena, bits, is_signed ? bits - 1 : bits);
    return number.is_negative ? wide_xor(arena, most, wide_low_mask(arena, bits, bits)) : most;
}

Condition float_order(FloatFormat format, Bits128 a, Bits128 b)
{
    Unpacked x = float_unpack(format, a), y = float_unpack(format, b);
    if (is_nan(x) || is_nan(y))
        return FCMP_UNO;
    if (a == b || (x.kind == KIND_ZERO && y.kind == KIND_ZERO))
        return FCMP_OEQ;
    bool is_less = x.is_negative != y.is_negative ? x.is_negative : (a < b) != x.is_negative;
    return is_less ? FCMP_OLT : FCMP_OGT;
}
