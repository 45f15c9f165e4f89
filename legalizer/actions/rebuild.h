/* Ways to make an instruction again, with other operands or in other blocks. */
#ifndef LEGALIZER_ACTIONS_REBUILD_H
#define LEGALIZER_ACTIONS_REBUILD_H

#include "legalizer/actions/actions.h"

/* The registers of an instruction with a fixed shape. */
typedef struct Operands {
    uint32_t result_count, source_count;
    Type results[2];
    Register sources[3];
} Operands;

Operands operands_of(const Function *function, const Instruction *instruction);
/* The opcode, flags and immediate of `model`, which has no memory operand, on these operands. */
Pair build_like(Builder *builder, const Instruction *model, const Operands *operands);

typedef struct Conversion {
    unsigned indices; /* A bit for each type index that changes. */
    Type type;        /* Its element replaces theirs. With G_BITCAST it replaces the whole type. */
    Opcode inward, outward;
} Conversion;

/* Changes the instruction in place: its sources are converted before it, and its results back after it. */
bool convert_operands(Legalizer *legalizer, Instruction *instruction, Conversion conversion);

/* Moves the rest of the block to a new one, which it returns. The builder is left at the end of the old one.
 */
Block *split_at_builder(Builder *builder);
/* The address of a stack object that all expansions in a function share. It keeps nothing between them. */
Register build_scratch(Legalizer *legalizer, uint64_t size, uint64_t alignment);

/* A pointer as a constant distance from a base. */
typedef struct Placement {
    uint64_t alignment, offset; /* The alignment is that of the base. */
    Register base;
    FrameObject *object; /* NULL unless it is on this function's stack, where it may be changed. */
} Placement;

Placement placement_of(const Function *function, Register pointer);

#endif
