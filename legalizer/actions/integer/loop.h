/* A loop that runs a fixed number of times, as BPF's verifier demands, in place of an instruction. */
#ifndef LEGALIZER_ACTIONS_INTEGER_LOOP_H
#define LEGALIZER_ACTIONS_INTEGER_LOOP_H

#include "legalizer/actions/integer/integer.h"

typedef struct Repeat {
    Instruction *instruction;
    Block *body;
    Instruction *counter, *variables[2];
} Repeat;

/* The two variables come in with their first values, and go out with those at the top of the body. The
 * builder is then in the body. Emit before whatever the body shares with the code around it. */
Repeat repeat_begin(Legalizer *legalizer, Instruction *instruction, uint32_t times, Value *x, Value *y);
/* Takes the values for the next round, and leaves the builder before the instruction again. */
void repeat_end(Legalizer *legalizer, const Repeat *repeat, Value x, Value y);

#endif
