/* The artifact combiner, which removes the casts, merges and unmerges that legalization steps leave
 * behind. */
#ifndef LEGALIZER_ARTIFACTS_H
#define LEGALIZER_ARTIFACTS_H

#include "legalizer/actions/state.h"

/* Tests whether the combiner can tell where each bit of the instruction's results comes from. */
bool is_transparent(const Function *function, const Instruction *instruction);
/* Rebuilds the results of an artifact without the artifacts that feed it. Returns whether anything has
 * changed. */
bool combine_artifact(Legalizer *legalizer, Instruction *instruction);

#endif
