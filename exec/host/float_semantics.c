/* The semantics of each floating-point opcode on one lane. Besides the results, it gives the bits that LLVM
 * leaves unspecified, so that a comparison of two runs can ignore them. */
#include "exec/host/floating.h"
#include "mir/function.h"

/* One operation that is being evaluated. `format` is that of its first floating-point source, or else of its
 * result. `x` and `y` are the first two sources. */
typedef struct FloatEvaluation {
    Arena *arena;
    const Operation *operation;
    FloatOutcome *outcome;
    FloatFormat format;
    Bits128 x, y, sign_bit;
} FloatEvaluation;

/* These opcodes give equal results, as a run always rounds to nearest and ignores exceptions. */
// clang-format off
static const struct {
    Opcode opcode, same_as;
} synonyms[] = {
    {G_STRICT_FADD, G_FADD},   {G_STRICT_FSUB, G_FSUB},      {G_STRICT_FMUL, G_FMUL},
    {G_STRICT_FDIV, G_FDIV},   {G_STRICT_FREM, G_FREM},      {G_STRICT_FMA, G_FMA},
    {G_STRICT_FSQRT, G_FSQRT}, {G_STRICT_FLDEXP, G_FLDEXP},  {G_FNEARBYINT, G_FRINT},
    {G_LLROUND, G_LROUND},     {G_INTRINSIC_LLRINT, G_INTRINSIC_LRINT}, {G_INTRINSIC_ROUNDEVEN, G_FRINT},
};
// clang-format on

static Opcode canonical_opcode(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (synonyms[i].opcode == opcode)
            return synonyms[i].same_as;
    return opcode;
}

static void leave_unspecified(FloatEvaluation *eval, unsigned index, Bits128 mask)
{
    Wide *unspecified = &eval->outcome->unspecified[index];
    *unspecified = wide_from_128_bits(eval->arena, unspecified->bits, low_128_bits(*unspecified) | mask);
}

/* A NaN under the flag nnan, or an infinity under ninf, makes the result poison. */
static void check_fast_math(FloatEvaluation *eval, Unpacked number)
{
    uint32_t flags = eval->operation->flags;
    eval->outcome->is_poison |=
        ((flags & FLAG_NNAN) && is_nan(number)) || ((flags & FLAG_NINF) && number.kind == KIND_INFINITE);
}

static bool set_bits(FloatEvaluation *eval, unsigned index, Bits128 bits)
{
    eval->outcome->results[index] =
        wide_from_128_bits(eval->arena, eval->operation->result_bits[index], bits);
    return true;
}

/* Sets a result that is a float. The sign and payload of a NaN are unspecified, as is the sign of a zero
 * under nsz. */
static bool set_number(FloatEvaluation *eval, unsigned index, Bits128 bits)
{
    FloatFormat format;
    if (!float_format_of_size(eval->operation->result_bits[index], &format))
        return false;
    Unpacked number = float_unpack(format, bits);
    Bits128 sign_bit = (Bits128)1 << (float_size(format) - 1);
    check_fast_math(eval, number);
    if (is_nan(number))
        leave_unspecified(eval, index, sign_bit | (((Bits128)1 << float_fraction_size(format)) - 1));
    else if (number.kind == KIND_ZERO && (eval->operation->flags & FLAG_NSZ))
        leave_unspecified(eval, index, sign_bit);
    return set_bits(eval, index, bits);
}

static bool compute(const FloatEvaluation *eval, Opcode opcode, Bits128 x, Bits128 y, Bits128 *result)
{
    return float_arithmetic(opcode, eval->format, (Bits128[3]){x, y}, result);
}

/* Evaluates a minimum or maximum. The opcodes differ in when a NaN wins over a number. G_FMINNUM and
 * G_FMAXNUM also leave the result unspecified for a signaling NaN, and its sign for two zeros. */
static bool min_max(FloatEvaluation *eval, Opcode opcode)
{
    Unpacked x = float_unpack(eval->format, eval->x), y = float_unpack(eval->format, eval->y);
    bool wants_less =
        opcode == G_FMINNUM || opcode == G_FMINNUM_IEEE || opcode == G_FMINIMUM || opcode == G_FMINIMUMNUM;
    bool is_minnum = opcode == G_FMINNUM || opcode == G_FMAXNUM;
    bool has_signaling_nan = x.kind == KIND_SIGNALING_NAN || y.kind == KIND_SIGNALING_NAN;
    bool propagates_nan = opcode == G_FMINIMUM || opcode == G_FMAXIMUM ||
                          (has_signaling_nan && (opcode == G_FMINNUM_IEEE || opcode == G_FMAXNUM_IEEE));
    if (is_minnum && has_signaling_nan)
        leave_unspecified(eval, 0, ~(Bits128)0);
    if ((is_nan(x) && is_nan(y)) || (propagates_nan && (is_nan(x) || is_nan(y))))
        return set_number(eval, 0, float_pack(eval->format, (Unpacked){.kind = KIND_QUIET_NAN}));
    if (is_nan(x) || is_nan(y))
        return set_number(eval, 0, is_nan(x) ? eval->y : eval->x);
    Condition order = float_order(eval->format, eval->x, eval->y);
    if (is_minnum && order == FCMP_OEQ)
        leave_unspecified(eval, 0, eval->x ^ eval->y);
    bool is_less = order == FCMP_OEQ ? x.is_negative : order == FCMP_OLT;
    return set_number(eval, 0, is_less == wants_less ? eval->x : eval->y);
}

/* Returns the number's bit in the mask of G_IS_FPCLASS: 0 and 1 are the NaNs, and 2 to 9 the classes from
 * -infinity to +infinity. */
static unsigned class_bit(Unpacked number)
{
    if (is_nan(number))
        return number.kind == KIND_QUIET_NAN ? 1 : 0;
    unsigned from_zero = number.is_subnormal ? 1 : 2;
    if (number.kind != KIND_FINITE)
        from_zero = number.kind == KIND_ZERO ? 0 : 3;
    return number.is_negative ? 5 - from_zero : 6 + from_zero;
}

/* Returns the second source of G_FLDEXP or G_FPOWI, clamped to the range of an int. */
static int64_t exponent_operand(const FloatEvaluation *eval)
{
    int64_t value;
    Wide operand = eval->operation->sources[1];
    if (!wide_to_signed(operand, &value))
        value = wide_is_negative(operand) ? INT32_MIN : INT32_MAX;
    return MAX(INT32_MIN, MIN(value, INT32_MAX));
}

/* G_FPOWI, by repeated squaring as in the run-time routine. A clamped exponent keeps its parity, and so the
 * sign. */
static bool integer_power(FloatEvaluation *eval)
{
    int64_t exponent = exponent_operand(eval);
    exponent = (exponent & ~(int64_t)1) | wide_bit(eval->operation->sources[1], 0);
    Bits128 one = float_pack(eval->format, (Unpacked){.kind = KIND_FINITE, .significand = 1});
    Bits128 power = one, square = eval->x;
    bool is_computed = true;
    for (int64_t rest = exponent < 0 ? -exponent : exponent; rest; rest /= 2) {
        if (rest & 1)
            is_computed &= compute(eval, G_FMUL, power, square, &power);
        is_computed &= compute(eval, G_FMUL, square, square, &square);
    }
    if (eval->format == FLOAT_HALF) /* A target may compute half in a wider format. */
        leave_unspecified(eval, 0, ~(Bits128)0);
    return is_computed && (exponent >= 0 || compute(eval, G_FDIV, one, power, &power)) &&
           set_number(eval, 0, power);
}

static bool evaluate_frexp(FloatEvaluation *eval, Unpacked x)
{
    uint32_t bits = eval->operation->result_bits[1];
    int64_t exponent = x.kind == KIND_FINITE ? x.exponent + active_bits_128(x.significand) : 0;
    x.exponent -= exponent;
    eval->outcome->results[1] = wide_from_signed(eval->arena, bits, exponent);
    if (x.kind >= KIND_INFINITE)
        eval->outcome->unspecified[1] = wide_low_mask(eval->arena, bits, bits);
    return set_number(eval, 0, float_pack(eval->format, x));
}

static bool evaluate_modf(FloatEvaluation *eval, Unpacked x)
{
    Bits128 whole, fraction = 0;
    if (!compute(eval, G_INTRINSIC_TRUNC, eval->x, 0, &whole) ||
        (x.kind != KIND_INFINITE && !compute(eval, G_FSUB, eval->x, whole, &fraction)))
        return false;
    return set_number(eval, 0,
                      is_nan(x) ? fraction : (fraction & ~eval->sign_bit) | (eval->x & eval->sign_bit)) &&
           set_number(eval, 1, whole);
}

static bool to_integer(FloatEvaluation *eval, Opcode opcode)
{
    Bits128 x = eval->x;
    bool rounds = opcode == G_LROUND || opcode == G_INTRINSIC_LRINT, fits;
    if (rounds && !compute(eval, opcode == G_LROUND ? G_INTRINSIC_ROUND : G_FRINT, x, 0, &x))
        return false;
    uint32_t bits = eval->operation->result_bits[0];
    eval->outcome->results[0] = float_to_integer(eval->arena, float_unpack(eval->format, x), bits,
                                                 opcode != G_FPTOUI && opcode != G_FPTOUI_SAT, &fits);
    if (!fits && rounds)
        eval->outcome->unspecified[0] = wide_low_mask(eval->arena, bits, bits);
    eval->outcome->is_poison |= !fits && (opcode == G_FPTOSI || opcode == G_FPTOUI);
    return true;
}

static bool evaluate(FloatEvaluation *eval, Opcode opcode)
{
    const Operation *operation = eval->operation;
    Unpacked x = float_unpack(eval->format, eval->x);
    Bits128 z = low_128_bits(operation->sources[2]), result, second;
    FloatFormat to;
    if (opcode_is(opcode, FLOAT_MIN_MAX))
        return min_max(eval, opcode);
    switch (opcode) {
    case G_FNEG: return set_bits(eval, 0, eval->x ^ eval->sign_bit);
    case G_FABS: return set_bits(eval, 0, eval->x & ~eval->sign_bit);
    case G_FCOPYSIGN:
        return set_bits(eval, 0,
                        (eval->x & ~eval->sign_bit) |
                            (wide_is_negative(operation->sources[1]) ? eval->sign_bit : 0));
    case G_FCMP:
        return set_bits(eval, 0, (operation->immediate & float_order(eval->format, eval->x, eval->y)) != 0);
    case G_IS_FPCLASS: return set_bits(eval, 0, (uint64_t)operation->immediate >> class_bit(x) & 1);
    case G_FCANONICALIZE:
    case G_FPEXT:
    case G_FPTRUNC:
        return float_format_of_size(operation->result_bits[0], &to) && set_number(eval, 0, float_pack(to, x));
    case G_FPTOSI:
    case G_FPTOUI:
    case G_FPTOSI_SAT:
    case G_FPTOUI_SAT:
    case G_LROUND:
    case G_INTRINSIC_LRINT: return to_integer(eval, opcode);
    case G_FLDEXP:
        x.exponent += exponent_operand(eval);
        return set_number(eval, 0, float_pack(eval->format, x));
    case G_FPOWI: return integer_power(eval);
    case G_FFREXP: return evaluate_frexp(eval, x);
    case G_FMODF: return evaluate_modf(eval, x);
    case G_FSINCOS:
        return compute(eval, G_FSIN, eval->x, 0, &result) && compute(eval, G_FCOS, eval->x, 0, &second) &&
               set_number(eval, 0, result) && set_number(eval, 1, second);
    case G_FMAD:
        return compute(eval, G_FMUL, eval->x, eval->y, &result) &&
               compute(eval, G_FADD, result, z, &result) && set_number(eval, 0, result);
    default:
        return float_arithmetic(opcode, eval->format, (Bits128[3]){eval->x, eval->y, z}, &result) &&
               set_number(eval, 0, result);
    }
}

bool float_semantics_of(Arena *arena, const Operation *operation, FloatOutcome *outcome)
{
    Opcode opcode = canonical_opcode(operation->opcode);
    Wide x = operation->sources[0];
    *outcome = (FloatOutcome){
        .unspecified = {wide_zero(operation->result_bits[0]), wide_zero(operation->result_bits[1])}};
    FloatEvaluation eval = {arena, operation, outcome, .x = low_128_bits(x),
                            .y = low_128_bits(operation->sources[1])};
    if (opcode == G_SITOFP || opcode == G_UITOFP) {
        outcome->is_poison = (operation->flags & FLAG_NNEG) && wide_is_negative(x);
        return float_format_of_size(operation->result_bits[0], &eval.format) &&
               set_number(&eval, 0, float_from_integer(arena, eval.format, x, opcode == G_SITOFP));
    }
    if (!float_format_of_size(x.bits, &eval.format))
        return false;
    eval.sign_bit = (Bits128)1 << (x.bits - 1);
    unsigned float_source_count = opcode == G_FLDEXP || opcode == G_FPOWI ? 1 : 3;
    for (unsigned i = 0; i < float_source_count && (operation->flags & (FLAG_NNAN | FLAG_NINF)); i++)
        if (operation->sources[i].bits == x.bits)
            check_fast_math(&eval, float_unpack(eval.format, low_128_bits(operation->sources[i])));
    return evaluate(&eval, opcode);
}

bool float_outcome_of(Arena *arena, const Operation *operation, Outcome *outcome)
{
    FloatOutcome computed;
    if (!opcode_is(operation->opcode, FLOATING) || !float_semantics_of(arena, operation, &computed))
        return false;
    outcome->results[0] = computed.results[0];
    outcome->is_poison = (Bits){.bits = 1, .word = computed.is_poison};
    return true;
}
