/* Where lower, widen_scalar and narrow_scalar send what is no integer operation: floating point, vectors,
 * atomics, bulk memory and the state of the machine. Each is false for an opcode that it does not know. */
#ifndef LEGALIZER_ACTIONS_OTHERS_H
#define LEGALIZER_ACTIONS_OTHERS_H

#include "legalizer/actions/actions.h"

bool lower_other(Legalizer *legalizer, Instruction *instruction);
bool widen_other(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool narrow_other(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);

#endif
