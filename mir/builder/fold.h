/* The builder's folds: constants, algebraic identities, and casts that undo each other. */
#ifndef MIR_BUILDER_FOLD_H
#define MIR_BUILDER_FOLD_H

#include "mir/builder/builder.h"

/* Returns a register that holds the value of `desc`. Otherwise returns NO_REGISTER, and may have simplified
 * `desc` in place. */
Register fold(Builder *builder, InstrDesc *desc);
/* Fills in the parts of `whole`, and returns true, if they can be had without a G_UNMERGE_VALUES. */
bool fold_unmerge(Builder *builder, Type part, Register whole, Register *parts, uint32_t count);

/* Describes an existing generic instruction that has one result and no memory operand. */
static inline void describe_instruction(const Function *function, const Instruction *instruction,
                                        InstrDesc *desc)
{
    *desc = (InstrDesc){.opcode = instruction->opcode,
                        .flags = instruction->flags,
                        .type = type_at(function, instruction, 0)};
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            desc->immediate = operand->immediate;
        else if (desc->source_count < COUNT_OF(desc->sources))
            desc->sources[desc->source_count++] = operand->reg;
    }
}

#endif
