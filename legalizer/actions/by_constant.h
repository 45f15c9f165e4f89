/* Cheap forms of operations on a constant, for the custom actions of a machine that cannot multiply or
 * divide. Each is false, and builds nothing, where it does not apply. */
#ifndef LEGALIZER_ACTIONS_BY_CONSTANT_H
#define LEGALIZER_ACTIONS_BY_CONSTANT_H

#include "legalizer/actions/state.h"

/* G_MUL as a sum or difference of at most `most_terms` shifts. */
bool multiply_by_shifts(Legalizer *legalizer, Instruction *instruction, uint32_t most_terms);
/* G_UDIV, G_SDIV, their remainders and their pairs, by a power of two or, if signed, its negative. */
bool divide_by_shifts(Legalizer *legalizer, Instruction *instruction);
/* The same, or from -O1 up by any constant of at most 32 bits, in about 40 instructions. */
bool divide_by_shifts_and_adds(Legalizer *legalizer, Instruction *instruction);

#endif
