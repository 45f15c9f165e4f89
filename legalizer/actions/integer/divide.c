/* Division and remainder: by powers of two, signed by unsigned, and a bit at a time. */
#include "legalizer/actions/by_constant.h"
#include "legalizer/actions/integer/loop.h"
#include "mir/known_bits.h"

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

static bool is_remainder(const Instruction *instruction)
{
    return instruction->opcode == G_UREM || instruction->opcode == G_SREM;
}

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

/* A shift rounds down. Adding 2^k - 1 to a negative dividend first makes it round towards zero. */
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

/* Long division. The dividend leaves the top of `quotient` for the bottom of `remainder` while the bits of
 * the result come in behind it. After i rounds the remainder is below 2^i, so doubling it loses nothing. */
static Division divide_in_loop(Legalizer *legalizer, Instruction *instruction, Value x, Value y)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t w = type_element_bits(type);
    Value quotient = emit(b, x), divisor = emit(b, y), remainder = constant(b, type, 0);
    if (w == 1)
        return (Division){quotient, remainder};
    Repeat repeat = repeat_begin(legalizer, instruction, w, &quotient, &remainder);
    Value partial = bor(b, shl_by(b, remainder, 1), lshr_by(b, quotient, w - 1));
    Value fits = compare(b, ICMP_UGE, partial, divisor);
    Division next = {bor(b, shl_by(b, quotient, 1), resize(b, G_ZEXT, type, fits)),
                     choose(b, fits, sub(b, partial, divisor), partial)};
    repeat_end(legalizer, &repeat, next.quotient, next.remainder);
    return next;
}

/* The magnitudes are divided. The quotient is negative if the signs differ, and the remainder has the sign of
 * the dividend. */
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

/* Uses no division of its own signedness. */
static bool divide_by_hand(Legalizer *legalizer, Instruction *instruction)
{
    if (is_signed_operation(instruction))
        return divide_signed(legalizer, instruction);
    Division division =
        divide_in_loop(legalizer, instruction, dividend_of(instruction), divisor_of(instruction));
    return replace_division(legalizer, instruction, division);
}

bool narrow_divide(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    (void)index;
    (void)type;
    return divide_by_shifts(legalizer, instruction) || divide_by_hand(legalizer, instruction);
}

/* With the machine's instruction for the pair, or as x % y = x - x / y * y, or else by hand. */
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
    return divide_by_hand(legalizer, instruction);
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
