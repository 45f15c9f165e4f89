/* A wide integer as a row of narrow ones. Where the narrow width does not divide the wide one, the top part
 * is extended, so that all parts have one type. */
#ifndef LEGALIZER_ACTIONS_INTEGER_PARTS_H
#define LEGALIZER_ACTIONS_INTEGER_PARTS_H

#include "legalizer/actions/integer/integer.h"

/* Lowest first, whatever the byte order. Without memory there are none. */
typedef struct Parts {
    Value *at;
    uint32_t count;
} Parts;

Parts parts_make(Builder *b, uint32_t count);
/* As many parts as x needs. `extension` fills the top one. */
Parts split(Builder *b, Value x, Type part, Opcode extension);
/* `count` parts of x, which goes on as `extension` says. */
Parts split_into(Builder *b, Value x, Type part, Opcode extension, uint32_t count);
/* The parts, truncated to the type. */
Value join(Builder *b, Type type, Parts parts);
bool replace_with_parts(Legalizer *legalizer, Instruction *instruction, Parts parts);

static inline Parts parts_from(Parts parts, uint32_t first)
{
    return first < parts.count ? (Parts){parts.at + first, parts.count - first} : (Parts){0};
}

/* x += y + carry, or x -= y + carry, where `chained` is G_UADDE or G_USUBE. The carry may be NO_REGISTER,
 * which is zero, and so may the carry that it returns. */
Value add_parts(Legalizer *legalizer, Opcode chained, Parts x, Parts y, Value carry);

#endif
