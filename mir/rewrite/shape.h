/* A shape sums up an instruction and the opcodes that define its sources, in one word. Each rewrite has the
 * bits that its left side requires, so one comparison rules out most rewrites before any tree is walked. The
 * matcher still checks everything, since a shape leaves much out. */
#ifndef MIR_REWRITE_SHAPE_H
#define MIR_REWRITE_SHAPE_H

#include "mir/function.h"
#include "mir/rewrite/tree.h"

/* From the low end: the class of operand 0, a part for each of the operands 1 to 3, and the size of the
 * access. */
enum { SHAPE_PART_BITS = 12, LAST_SHAPED_OPERAND = 3, SHAPE_ACCESS_SHIFT = 48 };

/* A part has the opcode that defines a register, or else a condition. */
enum { SHAPE_CODE = 0x7ff, SHAPE_IS_REPEATED = 0x800 /* The operand before is the same register. */ };

static inline uint64_t shape_part(const Function *function, const Instruction *instruction, unsigned position)
{
    const Operand *operand = &instruction->operands[position];
    uint64_t part = (uint64_t)operand->immediate & SHAPE_CODE;
    if (operand->kind == OPERAND_REGISTER)
        part = (register_def(function, operand->reg)->opcode & SHAPE_CODE) |
               (position > 1 && operand->reg == operand[-1].reg ? SHAPE_IS_REPEATED : 0);
    return part << position * SHAPE_PART_BITS;
}

/* Returns the instruction's shape without the class, which only the selector knows. */
static inline uint64_t shape_of(const Function *function, const Instruction *instruction)
{
    uint64_t shape =
        instruction->access ? (uint64_t)type_bits(instruction->access->type) << SHAPE_ACCESS_SHIFT : 0;
    for (unsigned position = 1; position <= LAST_SHAPED_OPERAND; position++) {
        if (position >= instruction->operand_count)
            break;
        shape |= shape_part(function, instruction, position);
    }
    return shape;
}

/* Sets the shape of a rewrite whose nodes are complete. */
void set_rewrite_shape(Rewrite *rewrite);

#endif
