/* Floating point for the interpreter and the host routines, computed on the encodings of IEEE 754 numbers.
 * All operations round to nearest, and every NaN that they produce is the positive quiet NaN. */
#ifndef EXEC_HOST_FLOATING_H
#define EXEC_HOST_FLOATING_H

#include "mir/operand.h"
#include "mir/semantics/semantics.h"
#include "support/buffer.h"

/* The alignment is lowered to what an arena guarantees. */
__extension__ typedef unsigned __int128 Bits128 __attribute__((aligned(8)));

static inline Bits128 low_128_bits(Wide value)
{
    return (Bits128)wide_word(value, 1) << 64 | wide_word(value, 0);
}

static inline Wide wide_from_128_bits(Arena *arena, uint32_t bits, Bits128 value)
{
    return wide_from_words(arena, bits, (uint64_t[]){(uint64_t)value, (uint64_t)(value >> 64)}, 2);
}

typedef enum FloatKind {
    KIND_ZERO,
    KIND_FINITE,
    KIND_INFINITE,
    KIND_QUIET_NAN,
    KIND_SIGNALING_NAN
} FloatKind;

/* A decoded number. A finite one has the magnitude significand * 2^exponent. */
typedef struct Unpacked {
    FloatKind kind;
    bool is_negative, is_subnormal;
    int64_t exponent;
    Bits128 significand;
} Unpacked;

static inline bool is_nan(Unpacked number)
{
    return number.kind >= KIND_QUIET_NAN;
}

/* Finds the format of a size, or returns false. A low-level type has only a size, so 16 bits mean half and
 * 128 mean fp128. */
bool float_format_of_size(uint32_t bits, FloatFormat *format);
uint32_t float_size(FloatFormat format);
uint32_t float_fraction_size(FloatFormat format);
/* Returns the position of the highest set bit plus 1, or 0 for zero. */
uint32_t active_bits_128(Bits128 value);
Unpacked float_unpack(FloatFormat format, Bits128 bits);
/* Encodes a number, rounding it to the format. */
Bits128 float_pack(FloatFormat format, Unpacked number);
Bits128 float_convert(FloatFormat from, FloatFormat to, Bits128 bits);
Bits128 float_from_integer(Arena *arena, FloatFormat format, Wide value, bool is_signed);
/* Rounds towards zero and saturates; a NaN gives 0. `fits` is set unless the number is out of range or a
 * NaN. */
Wide float_to_integer(Arena *arena, Unpacked number, uint32_t bits, bool is_signed, bool *fits);
/* Compares two numbers, and returns FCMP_OEQ, FCMP_OGT, FCMP_OLT or FCMP_UNO. */
Condition float_order(FloatFormat format, Bits128 a, Bits128 b);

typedef struct FloatOutcome {
    Wide results[2];
    Wide unspecified[2]; /* The result bits that another correct implementation might set differently. */
    bool is_poison;
} FloatOutcome;

/* Evaluates one lane of a floating-point opcode. Returns false for any other opcode, or for a size without a
 * format. */
bool float_semantics_of(Arena *arena, const Operation *operation, FloatOutcome *outcome);
/* The same for an instruction's `means`, which has no use for the unspecified bits. */
bool float_outcome_of(Arena *arena, const Operation *operation, Outcome *outcome);
/* Computes an operation whose sources and result have one format, with the host's own arithmetic and libm.
 * Returns false if the host lacks the operation or the format. */
bool float_arithmetic(Opcode opcode, FloatFormat format, const Bits128 sources[3], Bits128 *result);
/* Appends the magnitude of an fp128 number as printf's conversion `letter` does. A negative precision is
 * none. Returns false if the host lacks the format. */
bool put_quad_magnitude(Buffer *out, Bits128 bits, char letter, int precision);

#endif
