/* The artifact combiner. */
#ifndef LEGALIZER_ARTIFACTS_H
#define LEGALIZER_ARTIFACTS_H

#include "legalizer/actions/state.h"

/* Whether the combiner can tell where each bit of the instruction's results comes from. */
bool is_transparent(const Function *function, const Instruction *instruction);
/* Replaces the results of an artifact with values made without the artifacts above it. False if it cannot. */
bool combine_artifact(Legalizer *legalizer, Instruction *instruction);

#endif
