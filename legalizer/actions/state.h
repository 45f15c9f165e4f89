/* The state that actions work with, and the ways in which an action ends. */
#ifndef LEGALIZER_ACTIONS_STATE_H
#define LEGALIZER_ACTIONS_STATE_H

#include "legalizer/rules/rules.h"
#include "mir/builder/builder.h"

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

#endif
