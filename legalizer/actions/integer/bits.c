/* The actions on bit counts (G_CTPOP, G_CTLZ, G_CTTZ) and reversals (G_BSWAP, G_BITREVERSE). The lowerings
 * are those of Warren's "Hacker's Delight", chapters 5 and 7. A count has a type of its own, and wraps if
 * that type is too narrow. */
#include "legalizer/actions/integer/parts.h"

/* Builds a constant of `run` ones and `run` zeros in turn, from the low end: 0x5555, 0x3333, 0x0f0f and so
 * on. */
static Register build_alternating_mask(Builder *b, Type type, uint32_t run)
{
    Arena *arena = &b->function->arena;
    uint32_t bits = type_element_bits(type);
    Wide mask = wide_low_mask(arena, bits, run);
    for (uint32_t done = 2 * run; done < bits; done *= 2)
        mask = wide_or(arena, mask, wide_shift_left(arena, mask, done));
    return build_wide_constant(b, type, mask);
}

static bool counts_from_top(Opcode opcode)
{
    return opcode == G_CTLZ || opcode == G_CTLZ_ZERO_UNDEF;
}

/*     ctpop(x) = ctpop(zext x)          ctlz(x) = ctlz(zext x) - (W - w)     cttz(x) = cttz(x | 2^w)
 *
 * For the _ZERO_UNDEF opcodes, ctlz(x) = ctlz(x << (W - w)), and cttz needs nothing. */
bool widen_count(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    if (index == 0 || opcode == G_CTPOP || opcode == G_CTTZ_ZERO_UNDEF)
        return retype(legalizer, instruction, index, type, opcode == G_CTPOP ? G_ZEXT : G_ANYEXT);
    Type count_type = type_at(b->function, instruction, 0);
    uint32_t w = bits_of(b, register_at(instruction, 1)), added = type_element_bits(type) - w;
    Value x = resize(b, opcode == G_CTLZ ? G_ZEXT : G_ANYEXT, type, register_at(instruction, 1));
    if (opcode != G_CTLZ)
        x = opcode == G_CTTZ ? bor(b, x, single_bit(b, type, w)) : shl_by(b, x, added);
    Value count = convert(b, opcode, count_type, x);
    return replace_with(legalizer, instruction, sub(b, count, like(b, count, opcode == G_CTLZ ? added : 0)));
}

/* Counts the leading or trailing zeros of a w-bit value in parts: the count within the first nonzero part,
 * plus the bits of the zero parts before it. The chain of selects starts at the far end, so that nearer parts
 * override it. */
static Value count_zeros_of_parts(Builder *b, Opcode opcode, Type count_type, PartList x, uint32_t w)
{
    int64_t size = bits_of(b, x.at[0]);
    Value count = NO_REGISTER;
    for (uint32_t tried = 0; tried < x.count; tried++) {
        uint32_t i = counts_from_top(opcode) ? tried : x.count - 1 - tried;
        int64_t before = counts_from_top(opcode) ? w - (i + 1) * size : i * size;
        Value here = add(b, convert(b, opcode, count_type, x.at[i]), constant(b, count_type, before));
        count = tried ? choose(b, compare_with(b, ICMP_NE, x.at[i], 0), here, count) : here;
    }
    return count;
}

bool narrow_count(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    uint32_t w = bits_of(b, register_at(instruction, 1)), leftover = w % type_bits(type);
    if (index == 0 && can_count_to(type, w))
        return resize_unsigned(legalizer, instruction, index, type);
    PartList x = split(b, register_at(instruction, 1), type, G_ZEXT);
    if (!x.count)
        return false;
    /* Each part is counted in its own type, and the total in one that holds it. */
    Type count_type = can_count_to(type, w) ? type : counter_type(legalizer, w);
    Value count = constant(b, count_type, 0);
    if (opcode == G_CTTZ && leftover) /* A one above the value stops the count at w. */
        x.at[x.count - 1] = bor(b, x.at[x.count - 1], single_bit(b, type, leftover));
    if (opcode != G_CTPOP)
        count = count_zeros_of_parts(b, opcode, count_type, x, w);
    else
        for (uint32_t i = 0; i < x.count; i++)
            count = add(b, convert(b, G_CTPOP, count_type, x.at[i]), count);
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), count));
}

/* Fields of 1, 2, 4... bits each hold the count of their own ones, and neighbouring fields are added. A 2-bit
 * field p has p - p / 2 ones. From 4 bits on, a sum fits its field, so one mask per round is enough. Once a
 * field can hold the total, a multiplication adds all fields into the top one, or else shifts add them with
 * one last mask. */
bool lower_count_ones(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    Type type = type_of(b, x);
    uint32_t w = type_element_bits(type), field = 1;
    for (; field < w && (field < 8 || !can_count_to(scalar_type(field), w)); field *= 2) {
        Value mask = build_alternating_mask(b, type, field), upper = lshr_by(b, x, field);
        if (field == 1)
            x = emit(b, sub(b, x, band(b, upper, mask)));
        else if (field == 2)
            x = emit(b, add(b, band(b, x, mask), band(b, upper, mask)));
        else
            x = emit(b, band(b, add(b, x, upper), mask));
    }
    if (w > 2 * field && w % field == 0 && w <= 64 && rules_allow(legalizer->rules, G_MUL, type, NO_TYPE)) {
        x = lshr_by(b, mul(b, x, like(b, x, (int64_t)(low_mask(w) / low_mask(field)))), w - field);
    } else {
        for (uint32_t distance = field; distance < w; distance *= 2)
            x = add(b, x, lshr_by(b, x, distance));
        x = zero_extend_in_place(b, x, field);
    }
    return replace_with(legalizer, instruction, resize(b, G_ZEXT, type_at(b->function, instruction, 0), x));
}

/*     ctlz(x) = ctpop(~s), where s is x with all bits set below its highest one
 *     cttz(x) = ctpop(t) = w - ctlz(t), where t = ~x & (x - 1) has the trailing zeros as ones */
bool lower_count_zeros(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Rules *rules = legalizer->rules;
    Value x = register_at(instruction, 1), count;
    Type type = type_of(b, x), count_type = type_at(b->function, instruction, 0);
    uint32_t w = type_element_bits(type);
    bool from_top = counts_from_top(instruction->opcode);
    Opcode defined_at_zero = from_top ? G_CTLZ : G_CTTZ,
           undefined_at_zero = from_top ? G_CTLZ_ZERO_UNDEF : G_CTTZ_ZERO_UNDEF;
    if (instruction->opcode == undefined_at_zero) {
        count = convert(b, defined_at_zero, count_type, x);
    } else if (rules_allow(rules, undefined_at_zero, count_type, type)) {
        count = choose(b, compare_with(b, ICMP_NE, x, 0), convert(b, undefined_at_zero, count_type, x),
                       constant(b, count_type, w));
    } else if (from_top) {
        for (uint32_t distance = 1; distance < w; distance *= 2)
            x = bor(b, x, lshr_by(b, x, distance));
        count = convert(b, G_CTPOP, count_type, bnot(b, x));
    } else {
        Value t = band(b, bnot(b, x), add(b, x, like(b, x, -1)));
        count = rules_allow(rules, G_CTLZ, count_type, type) && !rules_allow(rules, G_CTPOP, count_type, type)
                    ? sub(b, constant(b, count_type, w), convert(b, G_CTLZ, count_type, t))
                    : convert(b, G_CTPOP, count_type, t);
    }
    return replace_with(legalizer, instruction, count);
}

static uint32_t reversed_unit_bits(const Instruction *reversal)
{
    return reversal->opcode == G_BSWAP ? 8 : 1;
}

/* G_BSWAP takes an even number of bytes. */
static bool can_reverse(const Instruction *reversal, Type type)
{
    return reversal->opcode == G_BITREVERSE || type_element_bits(type) % 16 == 0;
}

/* Replaces the result with the top bits of `reversed`, which is where reversing an extended value puts the
 * original. */
static bool replace_with_top(Legalizer *legalizer, Instruction *instruction, Value reversed)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value top = lshr_by(b, reversed, bits_of(b, reversed) - type_element_bits(type));
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, type, top));
}

bool widen_reversal(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    if (!can_reverse(instruction, type))
        return lower_reversal(legalizer, instruction);
    Value x = resize(b, G_ANYEXT, type, register_at(instruction, 1));
    return replace_with_top(legalizer, instruction, unary(b, instruction->opcode, x));
}

/* Reverses each part, and the order of the parts. */
bool narrow_reversal(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t size = type_bits(type);
    if (size != reversed_unit_bits(instruction) && !can_reverse(instruction, type))
        return lower_reversal(legalizer, instruction);
    PartList x = split(b, register_at(instruction, 1), type, G_ANYEXT), reversed = parts_make(b, x.count);
    for (uint32_t i = 0; i < reversed.count; i++) {
        Value part = x.at[x.count - 1 - i];
        reversed.at[i] = size == reversed_unit_bits(instruction) ? part : unary(b, instruction->opcode, part);
    }
    return reversed.count &&
           replace_with_top(legalizer, instruction, join(b, scalar_type((uint64_t)x.count * size), reversed));
}

/* The width is rounded up to a power of two. Then the halves are swapped, the halves of each half, and so on.
 * If the target has G_BSWAP, a G_BITREVERSE uses it for the rounds down to bytes. */
bool lower_reversal(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    uint32_t bits = (uint32_t)next_power_of_two(bits_of(b, x)), run = bits / 2;
    Type type = type_with_element_bits(type_of(b, x), bits);
    x = resize(b, G_ANYEXT, type, x);
    gisel_action swap = action_for(legalizer, G_BSWAP, type, NO_TYPE);
    if (instruction->opcode == G_BITREVERSE && run >= 8 && swap != GISEL_LOWER && swap != GISEL_UNSUPPORTED) {
        x = unary(b, G_BSWAP, x);
        run = 4;
    } else if (run >= reversed_unit_bits(instruction)) {
        x = bor(b, shl_by(b, x, run), lshr_by(b, x, run));
        run /= 2;
    }
    for (; run >= reversed_unit_bits(instruction); run /= 2) {
        x = emit(b, x);
        Value mask = build_alternating_mask(b, type, run);
        x = bor(b, shl_by(b, band(b, x, mask), run), band(b, lshr_by(b, x, run), mask));
    }
    return replace_with_top(legalizer, instruction, x);
}
