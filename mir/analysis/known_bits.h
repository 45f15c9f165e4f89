/* What a generic register's definition tells about its value, as in LLVM's GISelValueTracking. */
#ifndef MIR_ANALYSIS_KNOWN_BITS_H
#define MIR_ANALYSIS_KNOWN_BITS_H

#include "mir/function.h"

/* The analyses of bits handle only these types. */
static inline bool is_small_scalar(Type type)
{
    return type >= scalar_type(1) && type <= scalar_type(64);
}

/* Returns whether a G_CONSTANT defines the register, and gives its value. */
static inline bool is_wide_constant(const Function *function, Register reg, Wide *value)
{
    const Instruction *def = register_def(function, reg);
    if (def->opcode != G_CONSTANT)
        return false;
    *value = def->operands[1].wide;
    return true;
}

/* Likewise, for a constant that fits 64 signed bits. */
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

/* Returns the bits that may be one: the complement of the known zeros. All may, unless the type is a small
 * scalar. */
uint64_t nonzero_bits(const Function *function, Register reg);
/* Whether any bit of `mask` may be one. This is quicker than nonzero_bits, as it skips what affects only
 * other bits. */
bool may_have_bits(const Function *function, Register reg, uint64_t mask);
/* Returns how many of the top bits surely equal the sign bit, which counts too. */
uint32_t known_sign_bits(const Function *function, Register reg);

#endif
