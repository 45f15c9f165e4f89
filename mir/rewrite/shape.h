/* A shape sums up an instruction and the opcodes that define its sources, in one word. Each rewrite has the
 * bits that its left side requires, so one comparison rules out most rewrites before any tree is walked. The
 * matcher still checks everything, since a shape leaves much out. */
#ifndef MIR_REWRITE_SHAPE_H
#define MIR_REWRITE_SHAPE_H

#include "mir/function.h"
#include "mir/rewrite/tree.h"

/* From the low end, a shape has the class of operand 0, the size of the access in bytes, whether the access
 * is ordered, and a part for each of the first sources. */
enum {
    SHAPE_CLASS = 0xff,
    SHAPE_ACCESS_SHIFT = 8,
    SHAPE_ACCESS_BYTES = 0x7f,
    SHAPE_IS_ORDERED = 0x8000,
    SHAPE_PARTS_SHIFT = 16,
    SHAPE_PART_BITS = 16,
    SHAPED_SOURCES = 3,
};

/* A part has the opcode that defines a register, or else the low bits of an immediate or a condition. */
enum { SHAPE_CODE = 0x7fff, SHAPE_IS_REPEATED = 0x8000 /* The source before is the same register. */ };

/* The meaning of the query is_ordered(). */
static inline bool is_ordered_access(const MemOperand *access)
{
    return access && access->ordering > ORDERING_MONOTONIC;
}

/* Returns the instruction's shape without the class, which only the selector knows. */
static inline uint64_t shape_of(const Function *function, const Instruction *instruction)
{
    const MemOperand *access = instruction->access;
    uint64_t shape = 0;
    if (access)
        shape = (type_bits(access->type) / 8 & SHAPE_ACCESS_BYTES) << SHAPE_ACCESS_SHIFT |
                (is_ordered_access(access) ? SHAPE_IS_ORDERED : 0);
    uint32_t first = generic_signature_of(instruction)->def_count;
    const Operand *sources = &instruction->operands[first];
    for (unsigned i = 0; i < SHAPED_SOURCES && first + i < instruction->operand_count; i++) {
        uint64_t part = (uint64_t)sources[i].immediate & SHAPE_CODE;
        if (sources[i].kind == OPERAND_REGISTER)
            part = (register_def(function, sources[i].reg)->opcode & SHAPE_CODE) |
                   (i && sources[i].reg == sources[i - 1].reg ? SHAPE_IS_REPEATED : 0);
        shape |= part << (SHAPE_PARTS_SHIFT + i * SHAPE_PART_BITS);
    }
    return shape;
}

/* Sets the shape of a rewrite whose nodes are complete. */
void set_rewrite_shape(Rewrite *rewrite);

#endif
