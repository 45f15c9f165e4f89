/* The actions on division and remainder. A constant divisor becomes shifts or a multiplication, a signed
 * division becomes an unsigned one, and the last resort is a loop that finds one bit in each iteration. */
#include "legalizer/actions/integer/loop.h"
#include "mir/analysis/known_bits.h"

typedef struct Division {
    Value quotient, remainder;
} Division;

static Register dividend_of(const Instruction *instruction)
{
    return register_at(instruction, instruction->operand_count - 2);
}

static Register divisor_of(const Instruction *instruction)
{
    return register_at(instruction, instruction->operand_count - 1);
}

/* Tests for a nonzero constant divisor in an optimized function, where a longer but faster expansion pays. */
static bool has_constant_divisor(const Function *function, const Instruction *instruction, Wide *divisor)
{
    return function_is_optimized(function) && is_wide_constant(function, divisor_of(instruction), divisor) &&
           !wide_is_zero(*divisor);
}

static bool is_remainder(const Instruction *instruction)
{
    return instruction->opcode == G_UREM || instruction->opcode == G_SREM;
}

/* Tests whether the instruction has both the quotient and the remainder as results. */
static bool is_pair(const Instruction *instruction)
{
    return instruction->opcode == G_UDIVREM || instruction->opcode == G_SDIVREM;
}

static bool replace_division(Legalizer *legalizer, Instruction *instruction, Division division)
{
    Value results[] = {is_remainder(instruction) ? division.remainder : division.quotient,
                       division.remainder};
    return replace_results(legalizer, instruction, results, is_pair(instruction) ? 2 : 1);
}

/* Expands a division by 2^k or -2^k. A shift rounds down, so 2^k - 1 is first added to a negative dividend to
 * make it round towards zero. */
bool divide_by_shifts(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Arena *arena = &b->function->arena;
    Wide divisor;
    if (!is_wide_constant(b->function, divisor_of(instruction), &divisor) || wide_is_zero(divisor))
        return false;
    bool is_signed = is_signed_operation(instruction), is_negative = is_signed && wide_is_negative(divisor);
    if (is_negative)
        divisor = wide_subtract(arena, wide_zero(divisor.bits), divisor);
    uint32_t k = wide_active_bits(divisor) - 1;
    if (k && !wide_is_zero(wide_extract(arena, divisor, 0, k, false)))
        return false;

    Value x = dividend_of(instruction), below = low_ones(b, type_of(b, x), k);
    if (!is_signed)
        return replace_division(legalizer, instruction, (Division){lshr_by(b, x, k), band(b, x, below)});
    Value bias = instruction->flags & FLAG_EXACT ? like(b, x, 0)
                                                 : shift_down(b, sign_of(b, x), divisor.bits - k, false);
    Value biased = add(b, x, bias), quotient = ashr_by(b, biased, k);
    Division division = {is_negative ? negate(b, quotient) : quotient, sub(b, band(b, biased, below), bias)};
    return replace_division(legalizer, instruction, division);
}

/* Granlund and Montgomery, "Division by invariant integers using multiplication" (1994), figure 4.1: with
 * l = ceil(log2 d), the reciprocal 2^(w + l) / d has w + 1 bits, so its top bit is applied by an addition. */
static Division divide_by_multiplying(Builder *b, Value x, Value y, Wide divisor)
{
    Arena *arena = &b->function->arena;
    uint32_t w = divisor.bits, l = wide_active_bits(divisor);
    Wide one = wide_from_unsigned(arena, 2 * w, 1), d = wide_extract(arena, divisor, 0, 2 * w, false), rest;
    Wide excess = wide_subtract(arena, wide_shift_left(arena, one, l), d);
    Wide reciprocal = wide_add(arena, wide_divide(arena, wide_shift_left(arena, excess, w), d, &rest), one);
    Value factor = build_wide_constant(b, type_of(b, x), wide_extract(arena, reciprocal, 0, w, false));
    Value high = binary(b, G_UMULH, x, factor);
    Value quotient = lshr_by(b, add(b, high, lshr_by(b, sub(b, x, high), 1)), l - 1);
    return (Division){quotient, sub(b, x, mul(b, quotient, y))};
}

/* Divides without a multiplier. With 2^l < d < 2^(l + 1), x / d is (x * f) >> l for the fraction f = 2^l / d.
 * Horner's rule sums x times each binary digit of f. Dropping the last digits costs the quotient less than
 * 1/2, and the truncating shifts cost less than 3 / 2^l. So the estimate is at most 1 too small, or 2 if l <
 * 3, and that many rounds of correction follow. */
static Division divide_by_adding(Builder *b, Value x, Value y, uint64_t divisor)
{
    uint32_t l = floor_log2(divisor), dividend_bits = floor_log2(nonzero_bits(b->function, x)) + 1;
    uint32_t digits = MAX(dividend_bits, l) - l + 1, last = 0;
    uint64_t fraction = ((uint64_t)1 << (l + digits)) / divisor;
    Value half = lshr_by(b, x, 1), sum = NO_REGISTER;
    for (uint32_t i = 0; i < digits; i++) {
        if (fraction >> i & 1) {
            sum = sum ? add(b, lshr_by(b, sum, i - last), half) : half;
            last = i;
        }
    }
    Division division = {lshr_by(b, sum, l)};
    division.remainder = sub(b, x, mul(b, division.quotient, y));
    for (unsigned round = 0; round < (l < 3 ? 2 : 1); round++) {
        Value is_quotient_too_small = compare(b, ICMP_UGE, division.remainder, y);
        division =
            (Division){add(b, division.quotient, resize(b, G_ZEXT, type_of(b, x), is_quotient_too_small)),
                       choose(b, is_quotient_too_small, sub(b, division.remainder, y), division.remainder)};
    }
    return division;
}

/* Restoring division. The bits of the dividend shift out of the top of `quotient` into `remainder`, while the
 * bits of the result shift in behind them. After i iterations the remainder is below 2^i, so doubling it
 * cannot overflow. */
static Division divide_in_loop(Legalizer *legalizer, Instruction *instruction, Value x, Value y)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t w = type_element_bits(type);
    Value quotient = emit(b, x), divisor = emit(b, y), remainder = constant(b, type, 0);
    if (w == 1)
        return (Division){quotient, remainder};
    CountedLoop loop = loop_begin(legalizer, instruction, w, &quotient, &remainder);
    Value partial = bor(b, shl_by(b, remainder, 1), lshr_by(b, quotient, w - 1));
    Value fits = compare(b, ICMP_UGE, partial, divisor);
    Division next = {bor(b, shl_by(b, quotient, 1), resize(b, G_ZEXT, type, fits)),
                     choose(b, fits, sub(b, partial, divisor), partial)};
    loop_end(legalizer, &loop, next.quotient, next.remainder);
    return next;
}

/* Divides the magnitudes. The quotient is negative if the signs differ, and the remainder has the sign of the
 * dividend. */
static bool divide_signed(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = dividend_of(instruction), x_sign = sign_of(b, x);
    Value y = divisor_of(instruction), y_sign = sign_of(b, y);
    x = negate_where(b, x_sign, x);
    y = negate_where(b, y_sign, y);
    Pair magnitudes = {binary(b, G_UDIV, x, y), binary(b, G_UREM, x, y)};
    if (is_pair(instruction))
        magnitudes = build_pair(b, G_UDIVREM, type_of(b, x), type_of(b, x), x, y, NO_REGISTER);
    Division division = {negate_where(b, bxor(b, x_sign, y_sign), magnitudes.first),
                         negate_where(b, x_sign, magnitudes.second)};
    return replace_division(legalizer, instruction, division);
}

/* Expands a signed division to an unsigned one, and an unsigned division to code that does not divide. */
static bool expand_division(Legalizer *legalizer, Instruction *instruction)
{
    if (is_signed_operation(instruction))
        return divide_signed(legalizer, instruction);
    Register x = dividend_of(instruction), y = divisor_of(instruction);
    Type type = register_type(legalizer->function, x);
    Wide divisor;
    /* divide_by_shifts has handled powers of two. Past this width, the quadratic code of the product
     * outweighs the loop. */
    enum { WIDEST_RECIPROCAL = 256 };
    if (has_constant_divisor(legalizer->function, instruction, &divisor) &&
        divisor.bits <= WIDEST_RECIPROCAL &&
        action_for(legalizer, G_UMULH, type, NO_TYPE) != GISEL_UNSUPPORTED &&
        action_for(legalizer, G_MUL, type, NO_TYPE) != GISEL_UNSUPPORTED)
        return replace_division(legalizer, instruction,
                                divide_by_multiplying(&legalizer->builder, x, y, divisor));
    return replace_division(legalizer, instruction, divide_in_loop(legalizer, instruction, x, y));
}

bool divide_by_shifts_and_adds(Legalizer *legalizer, Instruction *instruction)
{
    Wide divisor;
    if (divide_by_shifts(legalizer, instruction))
        return true;
    if (!has_constant_divisor(legalizer->function, instruction, &divisor) || divisor.bits > 32 ||
        divisor.bits < 4)
        return false;
    if (is_signed_operation(instruction))
        return divide_signed(legalizer, instruction);
    Division division = divide_by_adding(&legalizer->builder, dividend_of(instruction),
                                         divisor_of(instruction), divisor.word);
    return replace_division(legalizer, instruction, division);
}

bool narrow_divide(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, UNUSED Type type)
{
    return divide_by_shifts(legalizer, instruction) || expand_division(legalizer, instruction);
}

/* Uses the target's G_UDIVREM or G_SDIVREM if that is legal, or else x % y = x - x / y * y if the target can
 * divide. */
bool lower_divide(Legalizer *legalizer, Instruction *instruction)
{
    if (divide_by_shifts(legalizer, instruction))
        return true;
    Builder *b = &legalizer->builder;
    Value x = dividend_of(instruction), y = divisor_of(instruction);
    Type type = type_of(b, x);
    Opcode both = is_signed_operation(instruction) ? G_SDIVREM : G_UDIVREM;
    Opcode quotient = is_signed_operation(instruction) ? G_SDIV : G_UDIV;
    if (rules_allow(legalizer->rules, both, type, NO_TYPE)) {
        Pair pair = build_pair(b, both, type, type, x, y, NO_REGISTER);
        return replace_division(legalizer, instruction, (Division){pair.first, pair.second});
    }
    gisel_action action = action_for(legalizer, quotient, type, NO_TYPE);
    if (is_remainder(instruction) && action != GISEL_LOWER && action != GISEL_UNSUPPORTED)
        return replace_with(legalizer, instruction, sub(b, x, mul(b, binary(b, quotient, x, y), y)));
    return expand_division(legalizer, instruction);
}

bool lower_divide_pair(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_signed = is_signed_operation(instruction);
    Value x = dividend_of(instruction), y = divisor_of(instruction);
    Division division = {binary(b, is_signed ? G_SDIV : G_UDIV, x, y),
                         binary(b, is_signed ? G_SREM : G_UREM, x, y)};
    return replace_division(legalizer, instruction, division);
}
