/* Macros and integer helpers that the whole library uses. */
#ifndef SUPPORT_COMMON_H
#define SUPPORT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ALWAYS_INLINE inline __attribute__((always_inline))
/* Marks the rare path of a function that runs often. If that path were inlined, every call would save the
 * registers that it needs. */
#define NEVER_INLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
/* The compiler moves the paths that call such a function out of the way. */
#define REPORTS_LIKE_PRINTF(position) __attribute__((cold)) PRINTF_LIKE(position)

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* Gives 0 for 0. */
static inline unsigned floor_log2(uint64_t value)
{
    return 63 - (unsigned)__builtin_clzll(value | 1);
}

/* The least power of two that is at least `value`. */
static inline uint64_t next_power_of_two(uint64_t value)
{
    return value <= 1 ? 1 : (uint64_t)2 << floor_log2(value - 1);
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return divisor ? (value + divisor - 1) / divisor : 0;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

static inline uint64_t low_mask(uint64_t bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

/* Sets every bit below the highest set bit. */
static inline uint64_t mask_through_highest(uint64_t value)
{
    return value ? low_mask(floor_log2(value) + 1) : 0;
}

static inline int64_t sign_extend(uint64_t value, uint64_t bits)
{
    return bits >= 64 || bits == 0 ? (int64_t)value : (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline bool fits_signed(int64_t value, unsigned bits)
{
    return sign_extend((uint64_t)value, bits) == value;
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* The value of a hexadecimal digit, or -1. */
static inline int hex_digit(char character)
{
    int lower = character | 0x20;
    if (is_digit(character))
        return character - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#endif
