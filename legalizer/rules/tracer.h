/* A tracer hears of everything that the legalizer does with a set of rules. */
#ifndef LEGALIZER_RULES_TRACER_H
#define LEGALIZER_RULES_TRACER_H

#include "legalizer/rules/rules.h"

typedef enum LegalizerEventKind {
    EVENT_BEGIN, /* This and the next are about the function, and have no instruction. */
    EVENT_END,
    EVENT_TRYING, /* The instruction is as yet unchanged. What follows may be any event. */
    EVENT_LEGAL,
    EVENT_STEP, /* After this and the next, the function's `changes` hold what has been made. */
    EVENT_COMBINED,
    EVENT_FAILED,
} LegalizerEventKind;

typedef enum LegalizeFailure {
    FAILURE_NONE,
    FAILURE_NO_RULE,
    FAILURE_UNSUPPORTED,
    FAILURE_INVALID_MUTATION,
    FAILURE_NOT_IMPLEMENTED,
    FAILURE_REFUSED, /* The action has given an error of its own. */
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
    void *cause;    /* What the tracer returned for the event that made the instruction, or NULL. */
    uint32_t depth; /* The number of such events, back to an original instruction. */
} LegalizerEvent;

typedef struct LegalizerTracer {
    void *(*notice)(struct LegalizerTracer *tracer, const LegalizerEvent *event);
} LegalizerTracer;

#endif
