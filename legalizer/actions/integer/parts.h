/* A wide integer as an array of narrow parts, which is how narrow_scalar works on it. Where the narrow width
 * does not divide the wide one, the top part is extended, so that all parts have one type. */
#ifndef LEGALIZER_ACTIONS_INTEGER_PARTS_H
#define LEGALIZER_ACTIONS_INTEGER_PARTS_H

#include "legalizer/actions/integer/integer.h"

/* The least significant part comes first, whatever the byte order. If memory has run out, `count` is 0. */
typedef struct PartList {
    Value *at;
    uint32_t count;
} PartList;

PartList parts_make(Builder *b, uint32_t count);
/* Splits x into as many parts as it needs. `extension` fills the rest of the top part. */
PartList split(Builder *b, Value x, Type part, Opcode extension);
/* Splits x into exactly `count` parts, after truncating it or extending it with `extension`. */
PartList split_into(Builder *b, Value x, Type part, Opcode extension, uint32_t count);
/* Merges the parts, and truncates the result to the type. */
Value join(Builder *b, Type type, PartList parts);
bool replace_with_parts(Legalizer *legalizer, Instruction *instruction, PartList parts);

/* Returns the parts from index `first` up. They share their storage with `parts`. */
static inline PartList parts_from(PartList parts, uint32_t first)
{
    return first < parts.count ? (PartList){parts.at + first, parts.count - first} : (PartList){0};
}

/* Computes x += y + carry if `chained` is G_UADDE, or x -= y + carry if it is G_USUBE, and returns the carry
 * out. NO_REGISTER stands for a carry that is known to be zero. */
Value add_parts(Legalizer *legalizer, Opcode chained, PartList x, PartList y, Value carry);

#endif
