#include "mir/meaning.h"

static Bits number(Domain *d, uint32_t bits, int64_t value)
{
    return d->literal(d, wide_from_signed(d->arena, bits, value));
}

static Bits resized(Domain *d, Bits x, uint32_t bits, bool is_signed)
{
    return d->extract(d, x, 0, bits, is_signed);
}

static Bits inverted(Domain *d, Bits x)
{
    return d->apply(d, BITS_XOR, x, number(d, x.bits, -1));
}

static Bits is_zero(Domain *d, Bits x)
{
    return d->apply(d, BITS_EQUAL, x, number(d, x.bits, 0));
}

static Bits holds(Domain *d, Condition condition, Bits x, Bits y)
{
    Primitive less = condition_is_signed(condition) ? BITS_LESS_SIGNED : BITS_LESS;
    switch (condition_unsigned(condition)) {
    case ICMP_EQ: return d->apply(d, BITS_EQUAL, x, y);
    case ICMP_NE: return inverted(d, d->apply(d, BITS_EQUAL, x, y));
    case ICMP_ULT: return d->apply(d, less, x, y);
    case ICMP_UGT: return d->apply(d, less, y, x);
    case ICMP_UGE: return inverted(d, d->apply(d, less, x, y));
    default: return inverted(d, d->apply(d, less, y, x));
    }
}

/* A shift by the width or more is poison. */
static Bits shifted(Domain *d, Primitive primitive, Bits x, Bits amount, Outcome *outcome)
{
    uint32_t bits = MAX(amount.bits, 32);
    outcome->is_poison = holds(d, ICMP_UGE, resized(d, amount, bits, false), number(d, bits, x.bits));
    return d->apply(d, primitive, x, resized(d, amount, x.bits, false));
}

bool meaning_of(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0], y = operation->sources[1];
    uint32_t bits = operation->result_bits[0];
    Bits *result = &outcome->results[0];
    outcome->is_poison = outcome->is_undefined = number(d, 1, 0);
    switch (operation->opcode) {
    case G_ADD: *result = d->apply(d, BITS_ADD, x, y); break;
    case G_SUB: *result = d->apply(d, BITS_SUBTRACT, x, y); break;
    case G_MUL: *result = d->apply(d, BITS_MULTIPLY, x, y); break;
    case G_AND: *result = d->apply(d, BITS_AND, x, y); break;
    case G_OR: *result = d->apply(d, BITS_OR, x, y); break;
    case G_XOR: *result = d->apply(d, BITS_XOR, x, y); break;
    case G_UDIV:
    case G_UREM:
        *result = d->apply(d, operation->opcode == G_UDIV ? BITS_DIVIDE : BITS_REMAINDER, x, y);
        outcome->is_undefined = is_zero(d, y);
        break;
    case G_SHL: *result = shifted(d, BITS_SHIFT_LEFT, x, y, outcome); break;
    case G_LSHR: *result = shifted(d, BITS_SHIFT_RIGHT, x, y, outcome); break;
    case G_ASHR: *result = shifted(d, BITS_SHIFT_RIGHT_SIGNED, x, y, outcome); break;
    case G_TRUNC:
    case G_ZEXT: *result = resized(d, x, bits, false); break;
    case G_SEXT: *result = resized(d, x, bits, true); break;
    case G_SEXT_INREG:
        *result = resized(d, resized(d, x, (uint32_t)operation->immediate, false), bits, true);
        break;
    case G_ICMP: *result = resized(d, holds(d, (Condition)operation->immediate, x, y), bits, false); break;
    case G_SELECT: *result = d->choose(d, is_zero(d, x), operation->sources[2], y); break;
    default: return false;
    }
    return true;
}
