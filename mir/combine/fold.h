/* Folding as the builder builds: constants, identities, and casts that undo each other. */
#ifndef MIR_COMBINE_FOLD_H
#define MIR_COMBINE_FOLD_H

#include "mir/builder.h"

/* The register that holds the recipe's value, or NO_REGISTER. It may also just simplify the recipe. */
Register fold(Builder *builder, Recipe *recipe);
/* Fills in the parts of `whole` if that takes no G_UNMERGE_VALUES. */
bool fold_unmerge(Builder *builder, Type part, Register whole, Register *parts, uint32_t count);
/* The recipe of a generic instruction that has one result and no memory operand. */
Recipe recipe_of(const Function *function, const Instruction *instruction);

#endif
