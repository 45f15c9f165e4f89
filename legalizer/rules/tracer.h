/* The observer interface of the legalizer. A tracer is told of every step, which is how -debug-only, -stats
 * and gisel-rules see what the rules do. */
#ifndef LEGALIZER_RULES_TRACER_H
#define LEGALIZER_RULES_TRACER_H

#include "legalizer/rules/rules.h"

typedef enum LegalizerEventKind {
    EVENT_BEGIN, /* The legalizer starts on a function. BEGIN and END have no instruction. */
    EVENT_END,
    EVENT_TRYING, /* A step or a combine is about to be tried. It may fail without a further event. */
    EVENT_LEGAL,
    EVENT_STEP,     /* A rule's step was taken. Function.changes holds the instructions that it built. */
    EVENT_COMBINED, /* Likewise for the artifact combiner. */
    EVENT_FAILED,
} LegalizerEventKind;

typedef enum LegalizeFailure {
    FAILURE_NONE,
    FAILURE_NO_RULE,
    FAILURE_UNSUPPORTED,
    FAILURE_INVALID_MUTATION,
    FAILURE_NOT_IMPLEMENTED,
    FAILURE_REFUSED, /* The action has reported an error of its own. */
    FAILURE_CYCLE,
    FAILURE_TOO_LARGE,
} LegalizeFailure;

typedef struct LegalizerEvent {
    LegalizerEventKind kind;
    LegalizeFailure failure;
    const Function *function;
    const Instruction *instruction;
    const LegalityQuery *query;
    LegalizeStep step;
    void *cause;    /* What `notice` returned for the event that built the instruction, or NULL. */
    uint32_t depth; /* The length of the chain of causes, back to an original instruction. */
} LegalizerEvent;

typedef struct LegalizerTracer {
    void *(*notice)(struct LegalizerTracer *tracer, const LegalizerEvent *event);
} LegalizerTracer;

#endif
