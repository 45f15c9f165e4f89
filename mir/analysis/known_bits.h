/* What can be told about a value from a few instructions above it. */
#ifndef MIR_ANALYSIS_KNOWN_BITS_H
#define MIR_ANALYSIS_KNOWN_BITS_H

#include "mir/function.h"

/* Whether the register is a G_CONSTANT. The second also needs the value to fit 64 signed bits. */
static inline bool is_wide_constant(const Function *function, Register reg, Wide *value)
{
    const Instruction *def = register_def(function, reg);
    if (def->opcode != G_CONSTANT)
        return false;
    *value = def->operands[1].wide;
    return true;
}

static inline bool is_constant(const Function *function, Register reg, int64_t *value)
{
    Wide wide;
    if (!is_wide_constant(function, reg, &wide))
        return false;
    if (wide.bits > 64)
        return wide_to_signed(wide, value);
    *value = sign_extend(wide.word, wide.bits);
    return true;
}

static inline bool is_constant_equal(const Function *function, Register reg, int64_t wanted)
{
    int64_t value;
    return is_constant(function, reg, &value) && value == wanted;
}

/* The bits that may be one. Anything but a scalar of at most 64 bits has all of them. */
uint64_t nonzero_bits(const Function *function, Register reg);
/* How many of the top bits surely equal the sign bit: 1 at least. */
uint32_t known_sign_bits(const Function *function, Register reg);

#endif
