/* What the parts of the verifier share. Each part relies on those before it in this list. */
#ifndef MIR_VERIFY_VERIFIER_H
#define MIR_VERIFY_VERIFIER_H

#include "mir/analysis/control_flow.h"
#include "mir/verify/verify.h"

typedef struct Verifier {
    Function *function;
    const char *when;
    Arena arena;
    const Instruction *instruction; /* The one that is being checked. */
} Verifier;

/* Reports that the current instruction breaks a rule. Returns false. */
REPORTS_LIKE_PRINTF(2) bool broken(const Verifier *verifier, const char *format, ...);

/* The number and kinds of the current instruction's operands, and what the stage asks of its registers. */
bool verify_operands(const Verifier *verifier);
/* The types, immediates and memory operands of a generic instruction. */
bool verify_types(const Verifier *verifier);
/* Of the whole function: PHIs against predecessors, single definitions, and dominance. */
bool verify_ssa(Verifier *verifier);

#endif
