/* The proof obligation: the target (a test function of harness.h, legalized) must refine the source (the
 * original function), in the sense of Alive (Lopes et al., PLDI 2015).
 *
 * For all inputs on which the source has no undefined behaviour, and whatever values ("junk") undefined bits
 * take, the target has none either. Each output or byte of memory that is not poison in the source is not
 * poison in the target, and agrees in the bits that the source defines. The solver searches for a
 * violation. */
#ifndef RULECHECK_PROVE_OBLIGATION_H
#define RULECHECK_PROVE_OBLIGATION_H

#include "rulecheck/prove/symbolic.h"
#include "rulecheck/prove/testing.h"

typedef struct Obligation {
    Smt smt;
    SymbolicInputs start;
    Bits is_violated;
    bool is_unrolled_in_part; /* A loop that outlasts its unrolling counts as a violation, though it is none.
                               */
    const Instruction *unsupported; /* See SymbolicRun. */
} Obligation;

/* Builds the formula `is_violated`. The obligation must start zeroed, and must not be moved afterwards. */
void state_obligation(Obligation *obligation, const HarnessPair *pair, uint32_t width);
/* Extracts the counterexample from the solver's model. */
TestCase read_counterexample(const Obligation *obligation, const Harness *harness, const char *reply);

#endif
