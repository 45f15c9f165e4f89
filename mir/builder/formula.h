/* Expressions that read as formulas:
 *
 *     x = sub(b, x, band(b, lshr_by(b, x, 1), like(b, x, 0x55)));
 *
 * Each function only records a term. When a result is needed its terms are emitted from the left, whatever
 * order the compiler chose for the arguments, and terms that nothing needs are never emitted. Results take
 * the type of the first operand, and everything works on vectors, lane by lane. */
#ifndef MIR_BUILDER_FORMULA_H
#define MIR_BUILDER_FORMULA_H

#include "mir/builder/builder.h"

/* Records a term. Unused trailing sources are NO_REGISTER. */
Value term(Builder *b, Opcode opcode, Type type, int64_t immediate, Value x, Value y, Value z);

/* The value is sign-extended or truncated to the type. */
static inline Value constant(Builder *b, Type type, int64_t value)
{
    return term(b, G_CONSTANT, type, value, 0, 0, 0);
}

/* A constant with the type of `model`. */
static inline Value like(Builder *b, Value model, int64_t value)
{
    return constant(b, type_of(b, model), value);
}

static inline Value undefined(Builder *b, Type type)
{
    return term(b, G_IMPLICIT_DEF, type, 0, 0, 0, 0);
}

static inline Value convert(Builder *b, Opcode opcode, Type type, Value x)
{
    return term(b, opcode, type, 0, x, 0, 0);
}

static inline Value unary(Builder *b, Opcode opcode, Value x)
{
    return convert(b, opcode, type_of(b, x), x);
}

static inline Value binary(Builder *b, Opcode opcode, Value x, Value y)
{
    return term(b, opcode, type_of(b, x), 0, x, y, 0);
}

#define BINARY_FORMULA(name, opcode)                       \
    static inline Value name(Builder *b, Value x, Value y) \
    {                                                      \
        return binary(b, opcode, x, y);                    \
    }
BINARY_FORMULA(add, G_ADD)
BINARY_FORMULA(sub, G_SUB)
BINARY_FORMULA(mul, G_MUL)
BINARY_FORMULA(band, G_AND)
BINARY_FORMULA(bor, G_OR)
BINARY_FORMULA(bxor, G_XOR)
BINARY_FORMULA(shl, G_SHL)
BINARY_FORMULA(lshr, G_LSHR)
BINARY_FORMULA(ashr, G_ASHR)
BINARY_FORMULA(pointer_add, G_PTR_ADD)
#undef BINARY_FORMULA

/* The amount is less than the width, so it fits the type. */
#define SHIFT_FORMULA(name, opcode)                                            \
    static inline Value name(Builder *b, Value x, uint64_t amount)             \
    {                                                                          \
        return amount ? binary(b, opcode, x, like(b, x, (int64_t)amount)) : x; \
    }
SHIFT_FORMULA(shl_by, G_SHL)
SHIFT_FORMULA(lshr_by, G_LSHR)
SHIFT_FORMULA(ashr_by, G_ASHR)
#undef SHIFT_FORMULA

static inline Value bnot(Builder *b, Value x)
{
    return bxor(b, x, like(b, x, -1));
}

static inline Value negate(Builder *b, Value x)
{
    return sub(b, like(b, x, 0), x);
}

/* All ones if x is negative, else zero. */
static inline Value sign_of(Builder *b, Value x)
{
    return ashr_by(b, x, bits_of(b, x) - 1);
}

static inline Value compare(Builder *b, Condition condition, Value x, Value y)
{
    return term(b, condition <= FCMP_TRUE ? G_FCMP : G_ICMP, type_of_condition(type_of(b, x)), condition, x,
                y, 0);
}

static inline Value compare_with(Builder *b, Condition condition, Value x, int64_t value)
{
    return compare(b, condition, x, like(b, x, value));
}

static inline Value choose(Builder *b, Value condition, Value if_true, Value if_false)
{
    return term(b, G_SELECT, type_of(b, if_true), 0, condition, if_true, if_false);
}

/* Extends with G_ANYEXT, G_ZEXT or G_SEXT, truncates, or does nothing, as the sizes demand. */
static inline Value resize(Builder *b, Opcode extension, Type type, Value x)
{
    uint32_t from = bits_of(b, x), to = type_element_bits(type);
    return from == to ? x : convert(b, from < to ? extension : G_TRUNC, type, x);
}

/* Splats a scalar to as many lanes as `model` has. A value that has those lanes already is unchanged. */
static inline Value spread(Builder *b, Type model, Value x)
{
    Type type = type_with_element(model, type_element(type_of(b, x)));
    return type == type_of(b, x) ? x : convert(b, G_SPLAT_VECTOR, type, x);
}

/* The mask 2^count - 1. A constant term holds only 64 bits, so a longer mask is made by a shift. */
static inline Value low_ones(Builder *b, Type type, uint32_t count)
{
    uint32_t bits = type_element_bits(type);
    if (count < 64 || count >= bits)
        return constant(b, type, (int64_t)low_mask(count >= bits ? 64 : count));
    return lshr_by(b, constant(b, type, -1), bits - count);
}

/* Both extend the low `bits` bits of x to the whole of its type. */
static inline Value zero_extend_in_place(Builder *b, Value x, uint32_t bits)
{
    return bits >= bits_of(b, x) ? x : band(b, x, low_ones(b, type_of(b, x), bits));
}

static inline Value sign_extend_in_place(Builder *b, Value x, uint32_t bits)
{
    return bits >= bits_of(b, x) ? x : term(b, G_SEXT_INREG, type_of(b, x), bits, x, 0, 0);
}

#endif
