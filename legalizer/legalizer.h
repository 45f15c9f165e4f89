/* The legalizer: rewrites generic instructions, a step at a time, until the rules call them all legal. */
#ifndef LEGALIZER_LEGALIZER_H
#define LEGALIZER_LEGALIZER_H

#include "legalizer/rules/rules.h"
#include "mir/builder/builder.h"

bool legalize_function(Function *function, Rules *rules);
/* Fails the context at the first instruction that the rules would change. */
bool check_legality(Function *function, Rules *rules);

/* What an action works with. The builder stands before the instruction. */
struct Legalizer {
    Builder builder;
    Function *function;
    Rules *rules;
    Instruction *last_phi; /* Where move_after_phis last stopped. */
    uint32_t scratch;      /* The index of build_scratch's stack object plus 1, or 0. */
};

/* Ends an action: the instruction's results become these values, and it is erased. */
bool replace_with(Legalizer *legalizer, Instruction *instruction, Value value);
bool replace_results(Legalizer *legalizer, Instruction *instruction, const Value *values, size_t count);

/* Moves the builder to after the last PHI of this one's block. */
void move_after_phis(Legalizer *legalizer, Instruction *phi);

/* Takes one step. False if its action is not implemented for the instruction, which is then as it was. */
bool apply_step(Legalizer *legalizer, Instruction *instruction, Step step);

#endif
