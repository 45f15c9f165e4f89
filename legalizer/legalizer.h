/* The legalizer: rewrites generic instructions, a step at a time, until the rules call them all legal. rules/
 * chooses each step, dispatch.c and actions/ carry it out, and file/ reads rules from YAML. */
#ifndef LEGALIZER_LEGALIZER_H
#define LEGALIZER_LEGALIZER_H

#include "legalizer/actions/state.h"

/* Runs the pass. Returns false after reporting an error. */
bool legalize_function(Function *function, Rules *rules);
/* Reports an error at the first instruction that the rules would change. */
bool check_legality(Function *function, Rules *rules);
/* Carries out one step. Returns false, and leaves the instruction unchanged, if the step's action is not
 * implemented for it. */
bool apply_step(Legalizer *legalizer, Instruction *instruction, LegalizeStep step);

#endif
