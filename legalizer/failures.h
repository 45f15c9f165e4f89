/* The errors of the legalizer, and the record that it keeps to explain one that would not end. */
#ifndef LEGALIZER_FAILURES_H
#define LEGALIZER_FAILURES_H

#include "legalizer/rules/tracer.h"

/* No sound set of rules takes this many steps, each on the result of the one before. */
enum { MOST_NESTED_STEPS = 256 };

/* The steps that led to an instruction, last first. */
typedef struct StepHistory {
    const Rule *rule; /* NULL for a step of the combiner. */
    const struct StepHistory *parent;
    struct StepHistory *root;
    void *token; /* The tracer's. */
    uint32_t depth;
    uint32_t made; /* In the root: the instructions that have come of the original one. */
    uint16_t opcode;
    bool resized_artifact; /* Combining the results of this step would undo it. */
} StepHistory;

void fail_step(const Function *function, const Instruction *instruction, LegalizeStep step,
               LegalizeFailure failure);
/* The trail is too deep, or has made too much. */
void fail_endless(const Function *function, const Instruction *instruction, const StepHistory *trail);

#endif
