/* Integers of any width, as immutable values. Up to 64 bits they need no memory; wider results are allocated
 * in the arena, and read as zero if that fails. The operands of an operation have one width. */
#ifndef SUPPORT_WIDE_H
#define SUPPORT_WIDE_H

#include "support/buffer.h"

/* Bits above `bits` are zero. */
typedef struct Wide {
    uint32_t bits;
    union {
        uint64_t word;
        const uint64_t *words; /* Lowest first. NULL stands for zero. */
    };
} Wide;

static inline uint32_t wide_word_count(Wide value)
{
    return (value.bits + 63) / 64;
}

/* Words past the end read as zero. */
static inline uint64_t wide_word(Wide value, uint64_t index)
{
    if (value.bits <= 64)
        return index ? 0 : value.word;
    return value.words && index < wide_word_count(value) ? value.words[index] : 0;
}

static inline bool wide_bit(Wide value, uint64_t index)
{
    return wide_word(value, index / 64) >> index % 64 & 1;
}

static inline bool wide_is_negative(Wide value)
{
    return wide_bit(value, value.bits - 1);
}

static inline Wide wide_zero(uint32_t bits)
{
    return bits <= 64 ? (Wide){.bits = bits, .word = 0} : (Wide){.bits = bits, .words = NULL};
}

Wide wide_from_words(Arena *arena, uint32_t bits, const uint64_t *words, size_t count);
Wide wide_from_signed(Arena *arena, uint32_t bits, int64_t value);
Wide wide_from_unsigned(Arena *arena, uint32_t bits, uint64_t value);
/* `count` ones at the low end. */
Wide wide_low_mask(Arena *arena, uint32_t bits, uint32_t count);
/* From digits in base 10 or 16, modulo 2^bits. */
Wide wide_from_digits(Arena *arena, uint32_t bits, Text digits, unsigned base);

bool wide_is_zero(Wide value);
bool wide_equal(Wide a, Wide b);
bool wide_less(Wide a, Wide b);
bool wide_less_signed(Wide a, Wide b);
/* The position of the highest set bit, plus 1; 0 for zero. */
uint32_t wide_active_bits(Wide value);
/* False if the value, taken as signed, needs more than 64 bits. */
bool wide_to_signed(Wide value, int64_t *result);

Wide wide_add(Arena *arena, Wide a, Wide b);
Wide wide_subtract(Arena *arena, Wide a, Wide b);
Wide wide_multiply(Arena *arena, Wide a, Wide b);
/* Unsigned. As in SMT-LIB, dividing by zero gives all ones and leaves the dividend. */
Wide wide_divide(Arena *arena, Wide a, Wide b, Wide *remainder);
Wide wide_and(Arena *arena, Wide a, Wide b);
Wide wide_or(Arena *arena, Wide a, Wide b);
Wide wide_xor(Arena *arena, Wide a, Wide b);
Wide wide_shift_left(Arena *arena, Wide value, uint64_t amount);
/* `bits` bits from `offset` up. Past its end the value goes on with zeros, or with its sign. This is the
 * truncation, both extensions and both right shifts. */
Wide wide_extract(Arena *arena, Wide value, uint64_t offset, uint32_t bits, bool is_signed);

/* Prints the value in decimal. */
void put_wide(Buffer *buffer, Wide value, bool is_signed);

#endif
