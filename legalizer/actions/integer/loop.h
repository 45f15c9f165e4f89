/* Builds a loop in place of an instruction. The trip count is a constant, so even a static verifier can see
 * that the loop ends. */
#ifndef LEGALIZER_ACTIONS_INTEGER_LOOP_H
#define LEGALIZER_ACTIONS_INTEGER_LOOP_H

#include "legalizer/actions/integer/integer.h"

typedef struct CountedLoop {
    Instruction *instruction; /* The instruction that is being replaced. It follows the loop. */
    Block *body;
    Instruction *counter, *variables[2]; /* PHIs. */
} CountedLoop;

/* Starts a loop with the two variables x and y, and leaves the builder in its body. The arguments hold the
 * initial values, and are replaced with the variables' PHIs. The caller must first emit any term that the
 * body shares with the code around it. */
CountedLoop loop_begin(Legalizer *legalizer, Instruction *instruction, uint32_t times, Value *x, Value *y);
/* Closes the loop with the variables' values for the next iteration, and puts the builder back before the
 * instruction. */
void loop_end(Legalizer *legalizer, const CountedLoop *loop, Value x, Value y);

#endif
