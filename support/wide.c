/* Schoolbook arithmetic on integers of any width, in words of 64 bits. */
#include "support/wide.h"

__extension__ typedef unsigned __int128 DoubleWord;

/* A result under construction. After a failed allocation `count` is 0, so the loops do nothing. */
typedef struct WideDraft {
    uint32_t bits, count;
    uint64_t *words;
    uint64_t only_word;
} WideDraft;

static void begin(WideDraft *draft, Arena *arena, uint32_t bits)
{
    *draft = (WideDraft){.bits = bits, .count = (bits + 63) / 64};
    draft->words = bits <= 64 ? &draft->only_word : ARENA_ARRAY(arena, uint64_t, draft->count);
    if (!draft->words)
        draft->count = 0;
}

/* Clears the bits above the width, and returns the result. */
static Wide finish(WideDraft *draft)
{
    if (!draft->count)
        return wide_zero(draft->bits);
    draft->words[draft->count - 1] &= low_mask((draft->bits - 1) % 64 + 1);
    if (draft->bits <= 64)
        return (Wide){.bits = draft->bits, .word = draft->only_word};
    return (Wide){.bits = draft->bits, .words = draft->words};
}

Wide wide_from_words(Arena *arena, uint32_t bits, const uint64_t *words, size_t count)
{
    WideDraft result;
    begin(&result, arena, bits);
    for (size_t i = 0; i < MIN(count, result.count); i++)
        result.words[i] = words[i];
    return finish(&result);
}

Wide wide_from_signed(Arena *arena, uint32_t bits, int64_t value)
{
    if (bits <= 64)
        return (Wide){.bits = bits, .word = (uint64_t)value & low_mask(bits)};
    return wide_extract(arena, (Wide){.bits = 64, .word = (uint64_t)value}, 0, bits, true);
}

Wide wide_from_unsigned(Arena *arena, uint32_t bits, uint64_t value)
{
    return wide_from_words(arena, bits, &value, 1);
}

Wide wide_low_mask(Arena *arena, uint32_t bits, uint32_t count)
{
    WideDraft result;
    begin(&result, arena, bits);
    for (uint32_t i = 0; i < result.count && i * 64 < count; i++)
        result.words[i] = low_mask(count - i * 64);
    return finish(&result);
}

Wide wide_from_digits(Arena *arena, uint32_t bits, Text digits, unsigned base)
{
    WideDraft result;
    begin(&result, arena, bits);
    uint32_t used = 0; /* The words that can be nonzero so far. */
    /* Each round takes as many digits as fit a word: result = result * scale + those digits. */
    for (size_t at = 0; at < digits.length;) {
        uint64_t scale = 1, carry = 0;
        for (; at < digits.length && scale <= UINT64_MAX / base; at++, scale *= base)
            carry = carry * base + (uint64_t)hex_digit(digits.data[at]);
        used = MIN(used + 1, result.count);
        for (uint32_t i = 0; i < used; i++) {
            DoubleWord product = (DoubleWord)result.words[i] * scale + carry;
            result.words[i] = (uint64_t)product;
            carry = (uint64_t)(product >> 64);
        }
    }
    return finish(&result);
}

uint32_t wide_active_bits(Wide value)
{
    for (uint32_t i = wide_word_count(value); i--;)
        if (wide_word(value, i))
            return i * 64 + floor_log2(wide_word(value, i)) + 1;
    return 0;
}

bool wide_is_zero(Wide value)
{
    return wide_active_bits(value) == 0;
}

bool wide_equal(Wide a, Wide b)
{
    for (uint32_t i = 0; i < wide_word_count(a); i++)
        if (wide_word(a, i) != wide_word(b, i))
            return false;
    return true;
}

bool wide_less(Wide a, Wide b)
{
    for (uint32_t i = wide_word_count(a); i--;)
        if (wide_word(a, i) != wide_word(b, i))
            return wide_word(a, i) < wide_word(b, i);
    return false;
}

bool wide_less_signed(Wide a, Wide b)
{
    return wide_is_negative(a) == wide_is_negative(b) ? wide_less(a, b) : wide_is_negative(a);
}

/* Word `index` of the value, extended without end by `fill`, which is all zeros or all ones. */
static uint64_t extended_word(Wide value, uint64_t index, uint64_t fill)
{
    if (index >= wide_word_count(value))
        return fill;
    return wide_word(value, index) | (fill & ~low_mask(value.bits - index * 64));
}

bool wide_to_signed(Wide value, int64_t *result)
{
    uint64_t fill = wide_is_negative(value) ? UINT64_MAX : 0;
    *result = (int64_t)extended_word(value, 0, fill);
    for (uint32_t i = 1; i < wide_word_count(value); i++)
        if (extended_word(value, i, fill) != fill)
            return false;
    return (*result < 0) == (fill != 0);
}

/* a - b is a + ~b + 1. */
static Wide add_or_subtract(Arena *arena, Wide a, Wide b, bool subtracts)
{
    WideDraft result;
    begin(&result, arena, a.bits);
    DoubleWord sum = subtracts;
    for (uint32_t i = 0; i < result.count; i++, sum >>= 64) {
        sum += (DoubleWord)wide_word(a, i) + (subtracts ? ~wide_word(b, i) : wide_word(b, i));
        result.words[i] = (uint64_t)sum;
    }
    return finish(&result);
}

Wide wide_add(Arena *arena, Wide a, Wide b)
{
    return add_or_subtract(arena, a, b, false);
}

Wide wide_subtract(Arena *arena, Wide a, Wide b)
{
    return add_or_subtract(arena, a, b, true);
}

Wide wide_multiply(Arena *arena, Wide a, Wide b)
{
    WideDraft result;
    begin(&result, arena, a.bits);
    for (uint32_t i = 0; i < result.count; i++) {
        DoubleWord sum = 0;
        uint64_t factor = wide_word(a, i);
        for (uint32_t j = 0; factor && i + j < result.count; j++, sum >>= 64) {
            sum += (DoubleWord)factor * wide_word(b, j) + result.words[i + j];
            result.words[i + j] = (uint64_t)sum;
        }
    }
    return finish(&result);
}

/* One digit of long division in base 2^64. `rest` has a word more than the divisor, whose top bit is set; so
 * a guess from the top words is at most 2 too large (Knuth, 4.3.1). */
static uint64_t divide_step(uint64_t *rest, Wide divisor)
{
    uint32_t count = divisor.bits / 64;
    DoubleWord guess = ((DoubleWord)rest[count] << 64 | rest[count - 1]) / wide_word(divisor, count - 1);
    uint64_t digit = (uint64_t)MIN(guess, UINT64_MAX), borrow = 0;
    for (uint32_t i = 0; digit && i <= count; i++) {
        DoubleWord product = (DoubleWord)digit * (i < count ? wide_word(divisor, i) : 0) + borrow;
        borrow = (uint64_t)(product >> 64) + (rest[i] < (uint64_t)product);
        rest[i] -= (uint64_t)product;
    }
    for (; rest[count];
         digit--) { /* The guess was too large and left `rest` negative: add the divisor back. */
        DoubleWord sum = 0;
        for (uint32_t i = 0; i <= count; i++, sum >>= 64) {
            sum += (DoubleWord)rest[i] + (i < count ? wide_word(divisor, i) : 0);
            rest[i] = (uint64_t)sum;
        }
    }
    return digit;
}

Wide wide_divide(Arena *arena, Wide a, Wide b, Wide *remainder)
{
    if (wide_is_zero(b)) {
        *remainder = a;
        return wide_from_signed(arena, a.bits, -1);
    }
    if (a.bits <= 64) {
        *remainder = (Wide){.bits = a.bits, .word = a.word % b.word};
        return (Wide){.bits = a.bits, .word = a.word / b.word};
    }
    /* Both operands are shifted left until the top bit of the divisor's top word is set. */
    uint32_t active = wide_active_bits(b), count = (active + 63) / 64, shift = 64 * count - active;
    Wide divisor = wide_shift_left(arena, wide_extract(arena, b, 0, 64 * count, false), shift);
    WideDraft quotient, rest;
    begin(&quotient, arena, a.bits);
    begin(&rest, arena, 64 * (quotient.count + 1));
    Wide dividend = wide_shift_left(arena, wide_extract(arena, a, 0, rest.bits, false), shift);
    for (uint32_t i = 0; i < rest.count; i++)
        rest.words[i] = wide_word(dividend, i);
    if (quotient.count && rest.count && !wide_is_zero(divisor)) /* Otherwise memory ran out. */
        for (uint32_t i = rest.count - count; i--;)
            quotient.words[i] = divide_step(rest.words + i, divisor);
    *remainder = wide_extract(arena, finish(&rest), shift, a.bits, false);
    return finish(&quotient);
}

static Wide bitwise(Arena *arena, Wide a, char operation, Wide b)
{
    WideDraft result;
    begin(&result, arena, a.bits);
    for (uint32_t i = 0; i < result.count; i++) {
        uint64_t x = wide_word(a, i), y = wide_word(b, i);
        if (operation == '&')
            result.words[i] = x & y;
        else
            result.words[i] = operation == '|' ? x | y : x ^ y;
    }
    return finish(&result);
}

Wide wide_and(Arena *arena, Wide a, Wide b)
{
    return bitwise(arena, a, '&', b);
}

Wide wide_or(Arena *arena, Wide a, Wide b)
{
    return bitwise(arena, a, '|', b);
}

Wide wide_xor(Arena *arena, Wide a, Wide b)
{
    return bitwise(arena, a, '^', b);
}

Wide wide_shift_left(Arena *arena, Wide value, uint64_t amount)
{
    WideDraft result;
    begin(&result, arena, value.bits);
    uint64_t skipped = amount / 64, shift = amount % 64;
    for (uint64_t i = skipped; i < result.count; i++) {
        result.words[i] = wide_word(value, i - skipped) << shift;
        if (shift && i > skipped)
            result.words[i] |= wide_word(value, i - skipped - 1) >> (64 - shift);
    }
    return finish(&result);
}

Wide wide_extract(Arena *arena, Wide value, uint64_t offset, uint32_t bits, bool is_signed)
{
    WideDraft result;
    begin(&result, arena, bits);
    uint64_t fill = is_signed && wide_is_negative(value) ? UINT64_MAX : 0;
    uint64_t skipped = offset / 64, shift = offset % 64;
    for (uint32_t i = 0; i < result.count; i++) {
        result.words[i] = extended_word(value, skipped + i, fill) >> shift;
        if (shift)
            result.words[i] |= extended_word(value, skipped + i + 1, fill) << (64 - shift);
    }
    return finish(&result);
}

/* Divides by 10^18 again and again, which gives groups of 18 digits from the lowest up. */
void put_wide(Buffer *buffer, Wide value, bool is_signed)
{
    enum { GROUP_DIGITS = 18 };
    static const uint64_t GROUP = 1000000000000000000;
    if (value.bits <= 64) {
        if (is_signed)
            put_signed(buffer, sign_extend(value.word, value.bits));
        else
            put_unsigned(buffer, value.word);
        return;
    }
    Arena arena = arena_make(buffer->context);
    if (is_signed && wide_is_negative(value)) {
        put_char(buffer, '-');
        value = wide_subtract(&arena, wide_zero(value.bits), value);
    }
    WideDraft rest;
    begin(&rest, &arena, value.bits);
    for (uint32_t i = 0; i < rest.count; i++)
        rest.words[i] = wide_word(value, i);
    ARRAY(uint64_t) groups = {0};
    do {
        DoubleWord carry = 0;
        for (uint32_t i = rest.count; i--; carry %= GROUP) {
            carry = carry << 64 | rest.words[i];
            rest.words[i] = (uint64_t)(carry / GROUP);
        }
        ARRAY_PUSH(&arena, groups, (uint64_t)carry);
        while (rest.count && !rest.words[rest.count - 1])
            rest.count--;
    } while (rest.count);
    for (uint32_t i = groups.count; i--;)
        put_format(buffer, "%0*llu", i + 1 == groups.count ? 1 : GROUP_DIGITS,
                   (unsigned long long)groups.items[i]);
    arena_clear(&arena);
}
