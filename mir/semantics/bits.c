/* The semantics of shifts, rotations, bit counts, reversals and bit fields. */
#include "mir/function.h"
#include "mir/semantics/terms.h"

/* A shift by the width or more is poison. With nuw, nsw or exact, so is a shift that loses bits, which shows
 * when shifting back does not restore x. */
static Bits shifted(Domain *d, Primitive primitive, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0], amount = resized(d, operation->sources[1], x.bits, false);
    Bits result = apply(d, primitive, x, amount);
    poison_if(d, outcome, reaches(d, operation->sources[1], x.bits));
    if (primitive == BITS_SHIFT_LEFT && (operation->flags & FLAG_NUW))
        poison_if(d, outcome, differs(d, x, apply(d, BITS_SHIFT_RIGHT, result, amount)));
    if (primitive == BITS_SHIFT_LEFT && (operation->flags & FLAG_NSW))
        poison_if(d, outcome, differs(d, x, apply(d, BITS_SHIFT_RIGHT_SIGNED, result, amount)));
    if (primitive != BITS_SHIFT_LEFT && (operation->flags & FLAG_EXACT))
        poison_if(d, outcome, differs(d, x, apply(d, BITS_SHIFT_LEFT, result, amount)));
    return result;
}

/* Shifts the concatenation high:low by the amount modulo the width. A left shift keeps the high half, and a
 * right shift the low half. */
static Bits funnel(Domain *d, Bits high, Bits low, Bits amount, bool goes_left)
{
    uint32_t bits = high.bits, amount_bits = MAX(amount.bits, floor_log2(bits) + 1);
    amount = resized(d, amount, amount_bits, false);
    amount = resized(d, apply(d, BITS_REMAINDER, amount, number(d, amount_bits, bits)), 2 * bits, false);
    Bits moved = apply(d, goes_left ? BITS_SHIFT_LEFT : BITS_SHIFT_RIGHT, joined(d, high, low), amount);
    return field(d, moved, goes_left ? bits : 0, bits);
}

/* Returns a width that can hold any count of x's bits. */
static uint32_t count_width(Bits x)
{
    return floor_log2(x.bits) + 1;
}

static Bits count_ones(Domain *d, Bits x)
{
    Bits count = number(d, count_width(x), 0);
    for (uint32_t i = 0; i < x.bits; i++)
        count = plus(d, count, resized(d, field(d, x, i, 1), count.bits, false));
    return count;
}

/* The distance from one end of x to the nearest set bit. Nearer bits are chosen later, and so override. */
static Bits count_zeros(Domain *d, Bits x, bool from_top)
{
    Bits count = number(d, count_width(x), x.bits);
    for (uint32_t distance = x.bits; distance--;) {
        Bits bit = field(d, x, from_top ? x.bits - 1 - distance : distance, 1);
        count = choose(d, bit, number(d, count.bits, distance), count);
    }
    return count;
}

/* Reverses the order of x's groups of `unit` bits. The recursion depth is logarithmic in the width. */
static Bits reversed(Domain *d, Bits x, uint32_t unit)
{
    uint32_t low_bits = x.bits / unit / 2 * unit;
    if (!low_bits)
        return x;
    Bits low = reversed(d, field(d, x, 0, low_bits), unit);
    Bits high = reversed(d, field(d, x, low_bits, x.bits - low_bits), unit);
    return joined(d, low, high);
}

/* Extracts `width` bits from bit `lowest` up. A field past the end is poison; an empty field is zero. */
static Bits bit_field(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0], lowest = operation->sources[1], width = operation->sources[2];
    poison_if(d, outcome, reaches(d, exactly(d, BITS_ADD, lowest, width, false), x.bits + 1));
    poison_if(d, outcome, reaches(d, lowest, x.bits));
    Bits above = apply(d, BITS_SHIFT_LEFT, number(d, x.bits, -1), resized(d, width, x.bits, false));
    Bits inside = inverted(d, above);
    Bits value = both(d, apply(d, BITS_SHIFT_RIGHT, x, resized(d, lowest, x.bits, false)), inside);
    if (operation->opcode == G_UBFX)
        return value;
    Bits largest_positive = apply(d, BITS_SHIFT_RIGHT, inside, number(d, x.bits, 1));
    return choose(d, less(d, largest_positive, value, false), either(d, value, above), value);
}

bool semantics_of_bits(Domain *d, const Operation *operation, Outcome *outcome)
{
    Opcode opcode = operation->opcode;
    Bits x = operation->sources[0], y = operation->sources[1];
    uint32_t bits = operation->result_bits[0];
    Bits *result = &outcome->results[0];
    if (opcode == G_CTLZ_ZERO_UNDEF || opcode == G_CTTZ_ZERO_UNDEF)
        poison_if(d, outcome, is_zero(d, x));
    switch (opcode) {
    case G_SHL: *result = shifted(d, BITS_SHIFT_LEFT, operation, outcome); break;
    case G_LSHR: *result = shifted(d, BITS_SHIFT_RIGHT, operation, outcome); break;
    case G_ASHR: *result = shifted(d, BITS_SHIFT_RIGHT_SIGNED, operation, outcome); break;
    case G_FSHL:
    case G_FSHR: *result = funnel(d, x, y, operation->sources[2], opcode == G_FSHL); break;
    case G_ROTL:
    case G_ROTR: *result = funnel(d, x, x, y, opcode == G_ROTL); break;
    case G_CTLZ:
    case G_CTLZ_ZERO_UNDEF: *result = resized(d, count_zeros(d, x, true), bits, false); break;
    case G_CTTZ:
    case G_CTTZ_ZERO_UNDEF: *result = resized(d, count_zeros(d, x, false), bits, false); break;
    case G_CTPOP: *result = resized(d, count_ones(d, x), bits, false); break;
    case G_BSWAP: *result = reversed(d, x, 8); break;
    case G_BITREVERSE: *result = reversed(d, x, 1); break;
    case G_SBFX:
    case G_UBFX: *result = bit_field(d, operation, outcome); break;
    default: return false;
    }
    return true;
}
