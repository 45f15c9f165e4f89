/* The errors of the legalizer, and the record that it keeps to explain one that would not end. */
#ifndef LEGALIZER_FAILURES_H
#define LEGALIZER_FAILURES_H

#include "legalizer/rules/tracer.h"

/* No sound set of rules takes this many steps, each on the result of the one before. */
enum { MOST_NESTED_STEPS = 256 };

/* The steps that led to an instruction, last first. */
typedef struct Trail {
    const Rule *rule; /* NULL for a step of the combiner. */
    const struct Trail *parent;
    struct Trail *root;
    void *token; /* The tracer's. */
    uint32_t depth;
    uint32_t made; /* In the root: the instructions that have come of the original one. */
    uint16_t opcode;
    bool resized_artifact; /* Combining the results of this step would undo it. */
} Trail;

void fail_step(const Function *function, const Instruction *instruction, Step step, Failure failure);
/* The trail is too deep, or has made too much. */
void fail_endless(const Function *function, const Instruction *instruction, const Trail *trail);

#endif
