/* Low-level types (LLVM's LLT): scalars, pointers and vectors of either, packed into an integer as
 * <gisel/type.h> describes. The queries about lanes treat a scalar or pointer as a vector of one lane. */
#ifndef MIR_TYPE_H
#define MIR_TYPE_H

#include "support/common.h"
#include "support/limits.h"

#include <gisel/type.h>

typedef gisel_type Type;

#define NO_TYPE GISEL_NO_TYPE

static inline Type scalar_type(uint64_t bits)
{
    return GISEL_SCALAR(bits);
}

static inline bool type_is_vector(Type type)
{
    return type & GISEL_VECTOR(0xffff, 0);
}

static inline bool type_is_scalable(Type type)
{
    return type & GISEL_SCALABLE_VECTOR(0, 0);
}

static inline Type type_element(Type type)
{
    return type & ~GISEL_SCALABLE_VECTOR(0xffff, 0);
}

static inline bool type_is_scalar(Type type)
{
    return type >> 24 == GISEL_SCALAR(0) >> 24;
}

static inline bool type_is_pointer(Type type)
{
    return (type & GISEL_POINTER(0, 0)) && !type_is_vector(type);
}

static inline uint32_t type_address_space(Type type)
{
    return type >> 40 & 0xfffff;
}

static inline uint32_t type_lanes(Type type)
{
    return type_is_vector(type) ? type >> 24 & 0xffff : 1;
}

static inline uint32_t type_element_bits(Type type)
{
    return type & 0xffffff;
}

/* The product cannot overflow, because the readers refuse types of more than LIMIT_VALUE_BITS. */
static inline uint32_t type_bits(Type type)
{
    return type_element_bits(type) * type_lanes(type);
}

static inline uint32_t type_bytes(Type type)
{
    return (type_bits(type) + 7) / 8;
}

/* Checks a type that a caller of the public API has encoded. */
static inline bool type_is_valid(Type type)
{
    Type element = type_element(type);
    uint32_t bits = type_element_bits(type);
    uint32_t lanes = type_lanes(type);
    if (element != GISEL_SCALAR(bits) && element != GISEL_POINTER(type_address_space(type), bits))
        return false;
    /* A scalable type must be a vector, and a fixed vector must have at least two lanes. */
    if (type_is_scalable(type) ? !type_is_vector(type) : type_is_vector(type) && lanes == 1)
        return false;
    return bits && (uint64_t)bits * lanes <= LIMIT_VALUE_BITS;
}

/* There is no fixed vector of one lane, so `lanes` == 1 returns the element type. */
static inline Type vector_type(uint64_t lanes, Type element)
{
    return lanes == 1 ? element : GISEL_VECTOR(lanes, element);
}

static inline Type type_with_element(Type type, Type element)
{
    return (type & GISEL_SCALABLE_VECTOR(0xffff, 0)) | element;
}

static inline Type type_with_element_bits(Type type, uint64_t bits)
{
    return type_with_element(type, scalar_type(bits));
}

/* Returns the type that results from comparing values of `type`. */
static inline Type type_of_condition(Type type)
{
    return type_with_element_bits(type, 1);
}

#endif
