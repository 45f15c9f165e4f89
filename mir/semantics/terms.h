/* The operations on bit vectors in which the semantics are written. A definition may branch on widths,
 * opcodes and flags but never on a value, because a symbolic domain has no values; it uses `choose` instead.
 * A truth value is a vector of one bit. */
#ifndef MIR_SEMANTICS_TERMS_H
#define MIR_SEMANTICS_TERMS_H

#include "mir/semantics/semantics.h"

/* The families of opcodes in bits.c and range.c. Each returns false for an opcode outside its family. */
bool semantics_of_bits(Domain *d, const Operation *operation, Outcome *outcome);
bool semantics_of_range(Domain *d, const Operation *operation, Outcome *outcome);

/* The next five functions call the domain, but compute inline on concrete values of up to 64 bits. */

static inline Bits word_bits(uint32_t bits, uint64_t word)
{
    return (Bits){.bits = bits, .word = word & low_mask(bits)};
}

static ALWAYS_INLINE Bits apply(Domain *d, Primitive primitive, Bits a, Bits b)
{
    if (!d->is_concrete || a.bits > 64)
        return d->apply(d, primitive, a, b);
    uint32_t bits = a.bits;
    uint64_t x = a.word, y = b.word;
    switch (primitive) {
    case BITS_ADD: return word_bits(bits, x + y);
    case BITS_SUBTRACT: return word_bits(bits, x - y);
    case BITS_MULTIPLY: return word_bits(bits, x * y);
    case BITS_AND: return word_bits(bits, x & y);
    case BITS_OR: return word_bits(bits, x | y);
    case BITS_XOR: return word_bits(bits, x ^ y);
    case BITS_SHIFT_LEFT: return word_bits(bits, y < bits ? x << y : 0);
    case BITS_SHIFT_RIGHT: return word_bits(bits, y < bits ? x >> y : 0);
    case BITS_SHIFT_RIGHT_SIGNED: return word_bits(bits, (uint64_t)(sign_extend(x, bits) >> MIN(y, 63)));
    case BITS_EQUAL: return word_bits(1, x == y);
    case BITS_LESS: return word_bits(1, x < y);
    case BITS_LESS_SIGNED: return word_bits(1, sign_extend(x, bits) < sign_extend(y, bits));
    default: return d->apply(d, primitive, a, b);
    }
}

static inline Bits number(Domain *d, uint32_t bits, int64_t value)
{
    if (d->is_concrete && bits <= 64)
        return word_bits(bits, (uint64_t)value);
    return d->literal(d, wide_from_signed(d->arena, bits, value));
}

/* Extracts `bits` bits of x from bit `offset` up. */
static inline Bits field(Domain *d, Bits x, uint32_t offset, uint32_t bits)
{
    if (d->is_concrete && x.bits <= 64 && bits <= 64 && offset < 64)
        return word_bits(bits, x.word >> offset);
    return d->extract(d, x, offset, bits, false);
}

static inline Bits resized(Domain *d, Bits x, uint32_t bits, bool is_signed)
{
    if (x.bits == bits)
        return x;
    if (d->is_concrete && x.bits <= 64 && bits <= 64)
        return word_bits(bits, is_signed ? (uint64_t)sign_extend(x.word, x.bits) : x.word);
    return d->extract(d, x, 0, bits, is_signed);
}

static inline Bits choose(Domain *d, Bits condition, Bits if_one, Bits if_zero)
{
    if (d->is_concrete)
        return condition.word ? if_one : if_zero;
    return d->choose(d, condition, if_one, if_zero);
}

static inline Bits plus(Domain *d, Bits x, Bits y)
{
    return apply(d, BITS_ADD, x, y);
}

static inline Bits minus(Domain *d, Bits x, Bits y)
{
    return apply(d, BITS_SUBTRACT, x, y);
}

/* `both`, `either` and `inverted` are bitwise and, or and not. */
static inline Bits both(Domain *d, Bits x, Bits y)
{
    return apply(d, BITS_AND, x, y);
}

static inline Bits either(Domain *d, Bits x, Bits y)
{
    return apply(d, BITS_OR, x, y);
}

static inline Bits inverted(Domain *d, Bits x)
{
    return apply(d, BITS_XOR, x, number(d, x.bits, -1));
}

static inline Bits equals(Domain *d, Bits x, Bits y)
{
    return apply(d, BITS_EQUAL, x, y);
}

static inline Bits differs(Domain *d, Bits x, Bits y)
{
    return inverted(d, equals(d, x, y));
}

static inline Bits less(Domain *d, Bits x, Bits y, bool is_signed)
{
    return is_signed ? apply(d, BITS_LESS_SIGNED, x, y) : apply(d, BITS_LESS, x, y);
}

static inline Bits is_zero(Domain *d, Bits x)
{
    return equals(d, x, number(d, x.bits, 0));
}

static inline Bits is_set(Domain *d, Bits x)
{
    return inverted(d, is_zero(d, x));
}

static inline Bits sign_of(Domain *d, Bits x)
{
    return field(d, x, x.bits - 1, 1);
}

static inline Bits negated_if(Domain *d, Bits condition, Bits x)
{
    return choose(d, condition, minus(d, number(d, x.bits, 0), x), x);
}

/* The absolute value. Read as unsigned, it is right for the most negative number too. */
static inline Bits magnitude(Domain *d, Bits x)
{
    return negated_if(d, sign_of(d, x), x);
}

/* The concatenation high:low. */
static inline Bits joined(Domain *d, Bits high, Bits low)
{
    uint32_t bits = high.bits + low.bits;
    Bits raised = apply(d, BITS_SHIFT_LEFT, resized(d, high, bits, false), number(d, bits, low.bits));
    return either(d, raised, resized(d, low, bits, false));
}

/* Tests whether truncating `exact` to `bits` changes its signed or unsigned value. */
static inline Bits outgrows(Domain *d, Bits exact, uint32_t bits, bool is_signed)
{
    return differs(d, exact, resized(d, resized(d, exact, bits, false), exact.bits, is_signed));
}

/* A sum, difference or product, in enough bits that it cannot wrap. */
static inline Bits exactly(Domain *d, Primitive primitive, Bits x, Bits y, bool is_signed)
{
    uint32_t bits = primitive == BITS_MULTIPLY ? 2 * x.bits : x.bits + 1;
    Bits wide_x = resized(d, x, bits, is_signed), wide_y = resized(d, y, bits, is_signed);
    return apply(d, primitive, wide_x, wide_y);
}

/* Tests whether an unsigned `amount` of any width is `limit` or more. */
static inline Bits reaches(Domain *d, Bits amount, uint32_t limit)
{
    uint32_t bits = MAX(amount.bits, 32);
    Bits wide = resized(d, amount, bits, false);
    return inverted(d, less(d, wide, number(d, bits, limit), false));
}

static inline void poison_if(Domain *d, Outcome *outcome, Bits condition)
{
    outcome->is_poison = either(d, outcome->is_poison, condition);
}

#endif
