/* Lowers the floating-point opcodes that need no arithmetic to integer operations on the IEEE 754 encoding:
 * sign operations, classification, comparisons, minimum and maximum, and rounding to an integer. */
#include "legalizer/actions/floats.h"

/* Returns the top bit of the fraction, which is set in a quiet NaN and clear in a signaling one. */
static Value quiet_bit(Builder *b, Type type)
{
    return shl_by(b, constant(b, type, 1), fraction_bits(type) - 1);
}

static Value copy_sign(Builder *b, Value x, Value sign)
{
    Type type = type_of(b, x);
    if (type_of(b, sign) != type)
        sign = resize(b, G_SEXT, type, sign_of(b, sign));
    return bor(b, float_magnitude(b, x), band(b, sign, float_sign_bit(b, type)));
}

/* The classes of a magnitude, in the order of their encodings. */
enum { ZERO, SUBNORMAL, NORMAL, INFINITE, SIGNALING, QUIET, CLASS_COUNT };
/* The mask of G_IS_FPCLASS has two bits for NaNs, then one for each class from -infinity to +infinity. */
enum { SIGNALING_NAN_MASK = 1, NAN_MASK = 3, NEGATIVE_ZERO_BIT = 5, POSITIVE_ZERO_BIT = 6 };

/* Returns a bit for each class of magnitude that the mask accepts for numbers of one sign. */
static unsigned classes_in_mask(uint64_t mask, bool is_negative)
{
    unsigned classes = (unsigned)(mask & NAN_MASK) << SIGNALING;
    for (unsigned i = ZERO; i <= INFINITE; i++)
        classes |= (unsigned)(mask >> (is_negative ? NEGATIVE_ZERO_BIT - i : POSITIVE_ZERO_BIT + i) & 1) << i;
    return classes;
}

/* Returns the smallest encoding in a class. For CLASS_COUNT it is one past the largest magnitude. */
static Value least_magnitude(Builder *b, Type type, unsigned class)
{
    switch (class) {
    case ZERO:
    case SUBNORMAL: return constant(b, type, class == SUBNORMAL);
    case NORMAL: return float_power(b, type, 1);
    case INFINITE: return float_infinity(b, type);
    case SIGNALING: return bor(b, float_infinity(b, type), constant(b, type, 1));
    case QUIET: return bor(b, float_infinity(b, type), quiet_bit(b, type));
    default: return float_sign_bit(b, type);
    }
}

/* Returns `result` ORed with the test of whether `magnitude` is in one of the classes. A run of adjacent
 * classes is a range of encodings, and takes one comparison. A value whose sign bit is set is in no class. */
static Value is_in_classes(Builder *b, Value magnitude, unsigned classes, Value result)
{
    Type type = type_of(b, magnitude);
    for (unsigned first = 0; first < CLASS_COUNT; first++) {
        if (!(classes >> first & 1))
            continue;
        Value low = least_magnitude(b, type, first);
        while (classes >> (first + 1) & 1)
            first++;
        Value length = sub(b, least_magnitude(b, type, first + 1), low);
        result = bor(b, compare(b, ICMP_ULT, sub(b, magnitude, low), length), result);
    }
    return result;
}

/* Tests the classes that the mask accepts for both signs, then those for positive and for negative numbers
 * only. */
static Value is_in_mask(Builder *b, Value x, uint64_t mask)
{
    unsigned positive = classes_in_mask(mask, false), negative = classes_in_mask(mask, true);
    Value result = constant(b, type_of_condition(type_of(b, x)), 0);
    result = is_in_classes(b, float_magnitude(b, x), positive & negative, result);
    result = is_in_classes(b, x, positive & ~negative, result);
    return is_in_classes(b, bxor(b, x, float_sign_bit(b, type_of(b, x))), negative & ~positive, result);
}

/* Returns a signed integer that is ordered like the number x. Both zeros give 0. */
static Value signed_magnitude(Builder *b, Value x)
{
    Value sign = sign_of(b, x);
    return sub(b, bxor(b, float_magnitude(b, x), sign), sign);
}

/* Lowers G_FCMP. The low bits of a condition say which of equal, greater and less it accepts; FCMP_UNO adds
 * NaNs. */
static Value compare_floats(Builder *b, Condition condition, Value x, Value y)
{
    static const Condition ordered[] = {0, ICMP_EQ, ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE, ICMP_NE};
    Condition outcomes = condition & FCMP_ORD;
    Value is_unordered = bor(b, float_is_nan(b, x), float_is_nan(b, y));
    Value holds = outcomes == FCMP_FALSE || outcomes == FCMP_ORD
                      ? like(b, is_unordered, outcomes == FCMP_ORD)
                      : compare(b, ordered[outcomes], signed_magnitude(b, x), signed_magnitude(b, y));
    return condition & FCMP_UNO ? bor(b, is_unordered, holds) : band(b, bnot(b, is_unordered), holds);
}

/* Like signed_magnitude, except that -0 is less than +0. */
static Value total_order(Builder *b, Value x)
{
    return bxor(b, x, lshr_by(b, sign_of(b, x), 1));
}

/* Lowers a floating-point minimum or maximum. The opcodes differ in which NaNs take precedence over a number:
 * all for G_FMINIMUM and G_FMAXIMUM, signaling NaNs for the _IEEE opcodes, and none for the rest. */
static Value min_max(Builder *b, Opcode opcode, Value x, Value y)
{
    bool is_min =
        opcode == G_FMINNUM || opcode == G_FMINNUM_IEEE || opcode == G_FMINIMUM || opcode == G_FMINIMUMNUM;
    Value quiet = quiet_bit(b, type_of(b, x)), x_is_nan = float_is_nan(b, x), y_is_nan = float_is_nan(b, y);
    Value best =
        choose(b, compare(b, is_min ? ICMP_SLT : ICMP_SGT, total_order(b, x), total_order(b, y)), x, y);
    if (opcode == G_FMINIMUM || opcode == G_FMAXIMUM)
        return choose(b, x_is_nan, bor(b, x, quiet), choose(b, y_is_nan, bor(b, y, quiet), best));
    best = choose(b, x_is_nan, choose(b, y_is_nan, bor(b, y, quiet), y), choose(b, y_is_nan, x, best));
    if (opcode == G_FMINNUM_IEEE || opcode == G_FMAXNUM_IEEE)
        best = choose(b, is_in_mask(b, x, SIGNALING_NAN_MASK), bor(b, x, quiet),
                      choose(b, is_in_mask(b, y, SIGNALING_NAN_MASK), bor(b, y, quiet), best));
    return best;
}

/* For |x| >= 1, `fraction_mask` covers the bits of x below the binary point. An increment is added to those
 * bits, and then they are cleared. A carry rounds the magnitude up, correctly even if it reaches the
 * exponent. For |x| < 1 the result is 0 or 1, with the sign of x. */
static Value round_to_integer(Builder *b, Opcode opcode, Value x)
{
    Type type = type_of(b, x);
    Value exponent = float_exponent(b, x), magnitude = float_magnitude(b, x), zero = like(b, x, 0);
    Value integer_bits = binary(b, G_UMIN, sub(b, exponent, like(b, exponent, exponent_bias(type))),
                                like(b, exponent, fraction_bits(type)));
    Value fraction_mask =
        lshr(b, low_ones(b, type, fraction_bits(type)), resize(b, G_ZEXT, type, integer_bits));
    Value unit = add(b, fraction_mask, like(b, x, 1)), half = float_power(b, type, exponent_bias(type) - 1);
    Value increment = zero, rounds_to_one = constant(b, type_of_condition(type), 0);
    if (opcode == G_FFLOOR || opcode == G_FCEIL) {
        Value rounds_away = compare_with(b, opcode == G_FFLOOR ? ICMP_SLT : ICMP_SGE, x, 0);
        increment = choose(b, rounds_away, fraction_mask, zero);
        rounds_to_one = band(b, rounds_away, compare_with(b, ICMP_NE, magnitude, 0));
    } else if (opcode == G_INTRINSIC_ROUND) {
        increment = lshr_by(b, unit, 1);
        rounds_to_one = compare(b, ICMP_UGE, magnitude, half);
    } else if (opcode == G_INTRINSIC_ROUNDEVEN) {
        Value is_odd = compare_with(b, ICMP_NE, band(b, x, unit), 0);
        increment = lshr_by(b, choose(b, is_odd, unit, fraction_mask), 1);
        rounds_to_one = compare(b, ICMP_UGT, magnitude, half);
    }
    Value one = float_one(b, type);
    return choose(b, compare(b, ICMP_ULT, magnitude, one),
                  copy_sign(b, choose(b, rounds_to_one, one, zero), x),
                  band(b, add(b, x, increment), bnot(b, fraction_mask)));
}

Value float_operation_in_bits(Builder *b, const Instruction *instruction)
{
    Operands operands = operands_of(b->function, instruction);
    Value x = operands.sources[0], y = operands.sources[1];
    Type type = operands.results[0];
    Opcode opcode = instruction->opcode;
    if (opcode_is(opcode, FLOAT_MIN_MAX))
        return min_max(b, opcode, x, y);
    switch (opcode) {
    case G_FNEG: return bxor(b, x, float_sign_bit(b, type));
    case G_FABS: return float_magnitude(b, x);
    case G_FCOPYSIGN: return copy_sign(b, x, y);
    case G_FCANONICALIZE: return choose(b, float_is_nan(b, x), bor(b, x, quiet_bit(b, type)), x);
    case G_IS_FPCLASS:
        return resize(b, G_ZEXT, type, is_in_mask(b, x, (uint64_t)instruction->operands[2].immediate));
    case G_FCMP:
        return resize(b, G_ZEXT, type,
                      compare_floats(b, (Condition)instruction->operands[1].immediate, x, y));
    case G_INTRINSIC_TRUNC:
    case G_INTRINSIC_ROUND:
    case G_INTRINSIC_ROUNDEVEN:
    case G_FCEIL:
    case G_FFLOOR: return round_to_integer(b, opcode, x);
    default: return NO_REGISTER;
    }
}
