/* Folding as the builder builds: constants, identities, and casts that undo each other. */
#ifndef MIR_BUILDER_FOLD_H
#define MIR_BUILDER_FOLD_H

#include "mir/builder/builder.h"

/* The register that holds the recipe's value, or NO_REGISTER. It may also just simplify the recipe. */
Register fold(Builder *builder, InstrDesc *desc);
/* Fills in the parts of `whole` if that takes no G_UNMERGE_VALUES. */
bool fold_unmerge(Builder *builder, Type part, Register whole, Register *parts, uint32_t count);
/* The recipe of a generic instruction that has one result and no memory operand. */
static inline InstrDesc desc_of(const Function *function, const Instruction *instruction)
{
    InstrDesc desc = {.opcode = instruction->opcode,
                      .flags = instruction->flags,
                      .type = type_at(function, instruction, 0)};
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            desc.immediate = operand->immediate;
        else if (desc.source_count < COUNT_OF(desc.sources))
            desc.sources[desc.source_count++] = operand->reg;
    }
    return desc;
}

#endif
