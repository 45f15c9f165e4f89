/* Folding as the builder builds: constants, identities, and casts that undo each other. */
#ifndef MIR_COMBINE_FOLD_H
#define MIR_COMBINE_FOLD_H

#include "mir/builder.h"

/* The register that holds the recipe's value, or NO_REGISTER. It may also just simplify the recipe. */
Register fold(Builder *builder, Recipe *recipe);
/* Fills in the parts of `whole` if that takes no G_UNMERGE_VALUES. */
bool fold_unmerge(Builder *builder, Type part, Register whole, Register *parts, uint32_t count);
/* The recipe of a generic instruction that has one result and no memory operand. */
static inline Recipe recipe_of(const Function *function, const Instruction *instruction)
{
    Recipe recipe = {.opcode = instruction->opcode,
                     .flags = instruction->flags,
                     .type = type_at(function, instruction, 0)};
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            recipe.immediate = operand->immediate;
        else if (recipe.source_count < COUNT_OF(recipe.sources))
            recipe.sources[recipe.source_count++] = operand->reg;
    }
    return recipe;
}

#endif
