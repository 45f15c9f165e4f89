/* The state that the files of the verifier share. Each check below assumes that those before it passed. */
#ifndef MIR_VERIFY_VERIFIER_H
#define MIR_VERIFY_VERIFIER_H

#include "mir/analysis/control_flow.h"
#include "mir/verify/verify.h"

typedef struct Verifier {
    Function *function;
    const char *when; /* The end of each message, or NULL; see verify_function. */
    Arena arena;
    const Instruction *instruction; /* The instruction that is being checked. */
} Verifier;

/* Reports that the current instruction breaks a rule. Returns false. */
REPORTS_LIKE_PRINTF(2) bool violation(const Verifier *verifier, const char *format, ...);

/* Checks the number and kinds of the current instruction's operands, and the constraints on its registers. */
bool verify_operands(const Verifier *verifier);
/* Checks the types, immediates and memory operands of the current instruction, which is generic. */
bool verify_types(const Verifier *verifier);
/* Checks that the analyses which the function keeps still describe its control-flow graph. */
bool verify_flow_analyses(const Verifier *verifier);
/* Checks the whole function: PHIs against predecessors, single definitions, and dominance. */
bool verify_ssa(Verifier *verifier);

#endif
