/* The legalizer: rewrites generic instructions, a step at a time, until the rules call them all legal. */
#ifndef LEGALIZER_LEGALIZER_H
#define LEGALIZER_LEGALIZER_H

#include "legalizer/actions/state.h"

bool legalize_function(Function *function, Rules *rules);
/* Fails the context at the first instruction that the rules would change. */
bool check_legality(Function *function, Rules *rules);

/* Takes one step. False if its action is not implemented for the instruction, which is then as it was. */
bool apply_step(Legalizer *legalizer, Instruction *instruction, LegalizeStep step);

#endif
