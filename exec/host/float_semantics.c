/* What each floating-point opcode means on one lane. */
#include "exec/host/floating.h"
#include "mir/function.h"

/* The work on one operation. `format` is that of its first floating-point source, or else of its result. */
typedef struct Work {
    Arena *arena;
    const Operation *operation;
    FloatOutcome *outcome;
    FloatFormat format;
    Bits128 x, y, sign_bit;
} Work;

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

static Opcode plain_opcode(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (synonyms[i].opcode == opcode)
            return synonyms[i].same_as;
    return opcode;
}

static void leave_unspecified(Work *work, unsigned index, Bits128 mask)
{
    Wide *unspecified = &work->outcome->unspecified[index];
    *unspecified = wide_from_128_bits(work->arena, unspecified->bits, low_128_bits(*unspecified) | mask);
}

static void check_fast_math(Work *work, Unpacked number)
{
    uint32_t flags = work->operation->flags;
    work->outcome->is_poison |=
        ((flags & FLAG_NNAN) && is_nan(number)) || ((flags & FLAG_NINF) && number.kind == KIND_INFINITE);
}

static bool give_bits(Work *work, unsigned index, Bits128 bits)
{
    work->outcome->results[index] =
        wide_from_128_bits(work->arena, work->operation->result_bits[index], bits);
    return true;
}

/* The sign and payload of a NaN are open. So is the sign of a zero under nsz. */
static bool give_number(Work *work, unsigned index, Bits128 bits)
{
    FloatFormat format;
    if (!float_format_of_size(work->operation->result_bits[index], &format))
        return false;
    Unpacked number = float_unpack(format, bits);
    Bits128 sign_bit = (Bits128)1 << (float_size(format) - 1);
    check_fast_math(work, number);
    if (is_nan(number))
        leave_unspecified(work, index, sign_bit | (((Bits128)1 << float_fraction_size(format)) - 1));
    else if (number.kind == KIND_ZERO && (work->operation->flags & FLAG_NSZ))
        leave_unspecified(work, index, sign_bit);
    return give_bits(work, index, bits);
}

static bool step(const Work *work, Opcode opcode, Bits128 x, Bits128 y, Bits128 *result)
{
    return float_arithmetic(opcode, work->format, (Bits128[3]){x, y}, result);
}

static bool extreme(Work *work, Opcode opcode)
{
    Unpacked x = float_unpack(work->format, work->x), y = float_unpack(work->format, work->y);
    bool wants_less =
        opcode == G_FMINNUM || opcode == G_FMINNUM_IEEE || opcode == G_FMINIMUM || opcode == G_FMINIMUMNUM;
    bool is_loose = opcode == G_FMINNUM || opcode == G_FMAXNUM;
    bool signals = x.kind == KIND_SIGNALING_NAN || y.kind == KIND_SIGNALING_NAN;
    bool spreads_nan = opcode == G_FMINIMUM || opcode == G_FMAXIMUM ||
                       (signals && (opcode == G_FMINNUM_IEEE || opcode == G_FMAXNUM_IEEE));
    if (is_loose && signals)
        leave_unspecified(work, 0, ~(Bits128)0);
    if ((is_nan(x) && is_nan(y)) || (spreads_nan && (is_nan(x) || is_nan(y))))
        return give_number(work, 0, float_pack(work->format, (Unpacked){.kind = KIND_QUIET_NAN}));
    if (is_nan(x) || is_nan(y))
        return give_number(work, 0, is_nan(x) ? work->y : work->x);
    Condition order = float_order(work->format, work->x, work->y);
    if (is_loose && order == FCMP_OEQ)
        leave_unspecified(work, 0, work->x ^ work->y);
    bool is_less = order == FCMP_OEQ ? x.is_negative : order == FCMP_OLT;
    return give_number(work, 0, is_less == wants_less ? work->x : work->y);
}

/* The bit of G_IS_FPCLASS: two for NaNs, then the classes from negative to positive infinity. */
static unsigned class_bit(Unpacked number)
{
    if (is_nan(number))
        return number.kind == KIND_QUIET_NAN;
    unsigned from_zero = number.kind == KIND_ZERO       ? 0
                         : number.kind == KIND_INFINITE ? 3
                         : number.is_subnormal          ? 1
                                                        : 2;
    return number.is_negative ? 5 - from_zero : 6 + from_zero;
}

static int64_t exponent_operand(const Work *work)
{
    int64_t value;
    Wide operand = work->operation->sources[1];
    if (!wide_to_signed(operand, &value))
        value = wide_is_negative(operand) ? INT32_MIN : INT32_MAX;
    return MAX(INT32_MIN, MIN(value, INT32_MAX));
}

/* By repeated squaring, as the run-time routine does. An exponent that is cut to an int keeps its parity. */
static bool integer_power(Work *work)
{
    int64_t exponent = exponent_operand(work);
    exponent = (exponent & ~(int64_t)1) | wide_bit(work->operation->sources[1], 0);
    Bits128 one = float_pack(work->format, (Unpacked){.kind = KIND_FINITE, .significand = 1});
    Bits128 power = one, square = work->x;
    bool is_known = true;
    for (int64_t rest = exponent < 0 ? -exponent : exponent; rest; rest /= 2) {
        if (rest & 1)
            is_known &= step(work, G_FMUL, power, square, &power);
        is_known &= step(work, G_FMUL, square, square, &square);
    }
    if (work->format == FLOAT_HALF) /* It may as well be computed in a wider format. */
        leave_unspecified(work, 0, ~(Bits128)0);
    return is_known && (exponent >= 0 || step(work, G_FDIV, one, power, &power)) &&
           give_number(work, 0, power);
}

static bool split_exponent(Work *work, Unpacked x)
{
    uint32_t bits = work->operation->result_bits[1];
    int64_t exponent = x.kind == KIND_FINITE ? x.exponent + active_bits_128(x.significand) : 0;
    x.exponent -= exponent;
    work->outcome->results[1] = wide_from_signed(work->arena, bits, exponent);
    if (x.kind >= KIND_INFINITE)
        work->outcome->unspecified[1] = wide_low_mask(work->arena, bits, bits);
    return give_number(work, 0, float_pack(work->format, x));
}

static bool split_fraction(Work *work, Unpacked x)
{
    Bits128 whole, fraction = 0;
    if (!step(work, G_INTRINSIC_TRUNC, work->x, 0, &whole) ||
        (x.kind != KIND_INFINITE && !step(work, G_FSUB, work->x, whole, &fraction)))
        return false;
    return give_number(work, 0,
                       is_nan(x) ? fraction : (fraction & ~work->sign_bit) | (work->x & work->sign_bit)) &&
           give_number(work, 1, whole);
}

static bool to_integer(Work *work, Opcode opcode)
{
    Bits128 x = work->x;
    bool rounds = opcode == G_LROUND || opcode == G_INTRINSIC_LRINT, fits;
    if (rounds && !step(work, opcode == G_LROUND ? G_INTRINSIC_ROUND : G_FRINT, x, 0, &x))
        return false;
    uint32_t bits = work->operation->result_bits[0];
    work->outcome->results[0] = float_to_integer(work->arena, float_unpack(work->format, x), bits,
                                                 opcode != G_FPTOUI && opcode != G_FPTOUI_SAT, &fits);
    if (!fits && rounds)
        work->outcome->unspecified[0] = wide_low_mask(work->arena, bits, bits);
    work->outcome->is_poison |= !fits && (opcode == G_FPTOSI || opcode == G_FPTOUI);
    return true;
}

static bool from_number(Work *work, Opcode opcode)
{
    const Operation *operation = work->operation;
    Unpacked x = float_unpack(work->format, work->x);
    Bits128 z = low_128_bits(operation->sources[2]), result, second;
    FloatFormat to;
    switch (opcode) {
    case G_FNEG: return give_bits(work, 0, work->x ^ work->sign_bit);
    case G_FABS: return give_bits(work, 0, work->x & ~work->sign_bit);
    case G_FCOPYSIGN:
        return give_bits(work, 0,
                         (work->x & ~work->sign_bit) |
                             (wide_is_negative(operation->sources[1]) ? work->sign_bit : 0));
    case G_FCMP:
        return give_bits(work, 0, (operation->immediate & float_order(work->format, work->x, work->y)) != 0);
    case G_IS_FPCLASS: return give_bits(work, 0, (uint64_t)operation->immediate >> class_bit(x) & 1);
    case G_FCANONICALIZE:
    case G_FPEXT:
    case G_FPTRUNC:
        return float_format_of_size(operation->result_bits[0], &to) &&
               give_number(work, 0, float_pack(to, x));
    case G_FPTOSI:
    case G_FPTOUI:
    case G_FPTOSI_SAT:
    case G_FPTOUI_SAT:
    case G_LROUND:
    case G_INTRINSIC_LRINT: return to_integer(work, opcode);
    case G_FMINNUM:
    case G_FMAXNUM:
    case G_FMINNUM_IEEE:
    case G_FMAXNUM_IEEE:
    case G_FMINIMUM:
    case G_FMAXIMUM:
    case G_FMINIMUMNUM:
    case G_FMAXIMUMNUM: return extreme(work, opcode);
    case G_FLDEXP:
        x.exponent += exponent_operand(work);
        return give_number(work, 0, float_pack(work->format, x));
    case G_FPOWI: return integer_power(work);
    case G_FFREXP: return split_exponent(work, x);
    case G_FMODF: return split_fraction(work, x);
    case G_FSINCOS:
        return step(work, G_FSIN, work->x, 0, &result) && step(work, G_FCOS, work->x, 0, &second) &&
               give_number(work, 0, result) && give_number(work, 1, second);
    case G_FMAD:
        return step(work, G_FMUL, work->x, work->y, &result) && step(work, G_FADD, result, z, &result) &&
               give_number(work, 0, result);
    default:
        return float_arithmetic(opcode, work->format, (Bits128[3]){work->x, work->y, z}, &result) &&
               give_number(work, 0, result);
    }
}

bool float_semantics_of(Arena *arena, const Operation *operation, FloatOutcome *outcome)
{
    Opcode opcode = plain_opcode(operation->opcode);
    Wide x = operation->sources[0];
    *outcome = (FloatOutcome){
        .unspecified = {wide_zero(operation->result_bits[0]), wide_zero(operation->result_bits[1])}};
    Work work = {arena, operation, outcome, .x = low_128_bits(x), .y = low_128_bits(operation->sources[1])};
    if (opcode == G_SITOFP || opcode == G_UITOFP) {
        outcome->is_poison = (operation->flags & FLAG_NNEG) && wide_is_negative(x);
        return float_format_of_size(operation->result_bits[0], &work.format) &&
               give_number(&work, 0, float_from_integer(arena, work.format, x, opcode == G_SITOFP));
    }
    if (!float_format_of_size(x.bits, &work.format))
        return false;
    work.sign_bit = (Bits128)1 << (x.bits - 1);
    unsigned numbers = opcode == G_FLDEXP || opcode == G_FPOWI ? 1 : 3;
    for (unsigned i = 0; i < numbers && (operation->flags & (FLAG_NNAN | FLAG_NINF)); i++)
        if (operation->sources[i].bits == x.bits)
            check_fast_math(&work, float_unpack(work.format, low_128_bits(operation->sources[i])));
    return from_number(&work, opcode);
}
