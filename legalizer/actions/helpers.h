/* Helpers that several families of actions share: rebuilding an instruction with other operands, splitting a
 * block, and finding the base of a pointer. */
#ifndef LEGALIZER_ACTIONS_HELPERS_H
#define LEGALIZER_ACTIONS_HELPERS_H

#include "legalizer/actions/actions.h"

/* The result types and source registers of an instruction that is not variadic. */
typedef struct Operands {
    uint32_t result_count, source_count;
    Type results[2];
    Register sources[3];
} Operands;

Operands operands_of(const Function *function, const Instruction *instruction);
/* Builds an instruction with these operands and the opcode, flags and immediate of `model`, which must have
 * no memory operand. */
Pair build_like(Builder *builder, const Instruction *model, const Operands *operands);

/* A set of type indices has bit i for index i. */
enum { TYPE_0 = 1 << 0, TYPE_1 = 1 << 1 };

/* Changes the element type of the operands whose type index is in `indices` to that of `type`, in place.
 * Sources are converted with the opcode `inward`, and results are converted back with `outward`; either is 0
 * where no such operand exists. G_BITCAST changes the whole type. */
bool convert_operands(Legalizer *legalizer, Instruction *instruction, unsigned indices, Type type,
                      Opcode inward, Opcode outward);
/* Lowers an instruction that has no form in the new type. The rules then resize the simpler opcodes. */
TypeAction resize_by_lowering;

/* Moves the instructions after the builder to a new block, and returns that block. The builder is left at the
 * end of the old block. */
Block *split_at_builder(Builder *builder);

/* A pointer as a base plus a constant offset. */
typedef struct BaseOffset {
    uint64_t alignment, offset; /* The alignment is that of the base. */
    Register base;
    FrameObject *object; /* The stack object that is the base, or NULL. An action may raise its alignment. */
} BaseOffset;

BaseOffset base_offset_of(const Function *function, Register pointer);

static inline bool is_big_endian(const Builder *b)
{
    return b->function->module->layout.is_big_endian;
}

/* Returns the extension that a load opcode applies to the value in memory. */
static inline Opcode extension_of_load(Opcode opcode)
{
    if (opcode == G_SEXTLOAD)
        return G_SEXT;
    return opcode == G_ZEXTLOAD ? G_ZEXT : G_ANYEXT;
}

/* Returns the extension of its sources under which a wider integer operation gives the same low bits. */
static inline Opcode widening_extension(Opcode opcode)
{
    if (shared_opcodes[opcode].widening == WIDENING_SIGN)
        return G_SEXT;
    return shared_opcodes[opcode].widening == WIDENING_ZERO ? G_ZEXT : G_ANYEXT;
}

#endif
