/* The legalizer's error messages, and the history of steps from which it explains a cycle in the rules. */
#ifndef LEGALIZER_FAILURES_H
#define LEGALIZER_FAILURES_H

#include "legalizer/rules/tracer.h"

/* Rules that terminate never take this many steps, each on the result of the one before. */
enum { MOST_NESTED_STEPS = 256 };

/* A step that led to an instruction. The chain of parents goes back to an original instruction. */
typedef struct StepHistory {
    const Rule *rule; /* NULL for a step of the artifact combiner. */
    const struct StepHistory *parent;
    struct StepHistory *root;
    void *token; /* What the tracer returned for the step. */
    uint32_t depth;
    uint32_t built_count; /* In the root: how many instructions all the steps below it have built. */
    uint16_t opcode;
    bool resized_artifact; /* The step resized an artifact, so combining its results would undo it. */
} StepHistory;

/* Reports why the step could not be taken on the instruction. */
void fail_step(const Function *function, const Instruction *instruction, LegalizeStep step,
               LegalizeFailure failure);
/* Reports that the history is deeper than MOST_NESTED_STEPS, or has built more than LIMIT_EXPANSION
 * instructions. */
void fail_unbounded(const Function *function, const Instruction *instruction, const StepHistory *history);

#endif
