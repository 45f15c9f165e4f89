/* The concrete domain: the bit-vector primitives on actual numbers. */
#include "mir/semantics/semantics.h"

static Bits literal(Domain *domain, Wide value)
{
    (void)domain;
    return value;
}

static Bits junk(Domain *domain, uint32_t bits)
{
    (void)domain;
    return wide_zero(bits);
}

static Bits truth(bool value)
{
    return (Bits){.bits = 1, .word = value};
}

/* Saturates at UINT32_MAX, which exceeds every width. */
static uint64_t shift_amount(Bits amount)
{
    return wide_active_bits(amount) > 32 ? UINT32_MAX : wide_word(amount, 0);
}

static Bits apply(Domain *domain, Primitive primitive, Bits a, Bits b)
{
    Arena *arena = domain->arena;
    Wide remainder;
    switch (primitive) {
    case BITS_ADD: return wide_add(arena, a, b);
    case BITS_SUBTRACT: return wide_subtract(arena, a, b);
    case BITS_MULTIPLY: return wide_multiply(arena, a, b);
    case BITS_DIVIDE: return wide_divide(arena, a, b, &remainder);
    case BITS_REMAINDER: wide_divide(arena, a, b, &remainder); return remainder;
    case BITS_AND: return wide_and(arena, a, b);
    case BITS_OR: return wide_or(arena, a, b);
    case BITS_XOR: return wide_xor(arena, a, b);
    case BITS_SHIFT_LEFT: return wide_shift_left(arena, a, shift_amount(b));
    case BITS_SHIFT_RIGHT: return wide_extract(arena, a, shift_amount(b), a.bits, false);
    case BITS_SHIFT_RIGHT_SIGNED: return wide_extract(arena, a, shift_amount(b), a.bits, true);
    case BITS_EQUAL: return truth(wide_equal(a, b));
    case BITS_LESS: return truth(wide_less(a, b));
    default: return truth(wide_less_signed(a, b));
    }
}

static Bits extract(Domain *domain, Bits value, uint32_t offset, uint32_t bits, bool is_signed)
{
    return wide_extract(domain->arena, value, offset, bits, is_signed);
}

static Bits choose(Domain *domain, Bits condition, Bits if_one, Bits if_zero)
{
    (void)domain;
    return condition.word ? if_one : if_zero;
}

Domain concrete_domain(Arena *arena)
{
    return (Domain){arena, literal, junk, apply, extract, choose, true};
}
