/* Low-level types: scalars, pointers and vectors of them. A type is a plain value; compare with ==.
 *
 *   bits 0-23 element size   24-39 lanes (0: no vector)   40-59 address space   60-62 kind */
#ifndef GISEL_TYPE_H
#define GISEL_TYPE_H

#include <stdint.h>

typedef uint64_t gisel_type;

#define GISEL_NO_TYPE ((gisel_type)0)
#define GISEL_SCALAR(bits) ((gisel_type)1 << 60 | (gisel_type)(bits))
#define GISEL_POINTER(space, bits) ((gisel_type)1 << 61 | (gisel_type)(space) << 40 | (gisel_type)(bits))
#define GISEL_VECTOR(lanes, element) ((gisel_type)(lanes) << 24 | (element))
#define GISEL_SCALABLE_VECTOR(lanes, element) ((gisel_type)1 << 62 | GISEL_VECTOR(lanes, element))

#endif

/* Define GISEL_SHORT_NAMES before the include for s32, G_ADD and the like. */
#if defined(GISEL_SHORT_NAMES) && !defined(GISEL_TYPE_SHORT_NAMES_H)
#define GISEL_TYPE_SHORT_NAMES_H
#define s1 GISEL_SCALAR(1)
#define s8 GISEL_SCALAR(8)
#define s16 GISEL_SCALAR(16)
#define s32 GISEL_SCALAR(32)
#define s64 GISEL_SCALAR(64)
#define s128 GISEL_SCALAR(128)
#endif
