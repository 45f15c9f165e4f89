/* What the proofs of all kinds of rules share: the current result, and the call of the solver. */
#ifndef RULECHECK_PROVE_PROVER_H
#define RULECHECK_PROVE_PROVER_H

#include "mir/rewrite/tree.h"
#include "rulecheck/prove/instances.h"
#include "rulecheck/prove/smt.h"
#include "rulecheck/prove/testing.h"

#include <gisel/prove.h>

enum { TESTS_BEFORE_SOLVING = 32, TESTS_WITHOUT_PROOF = 512 }; /* The manual quotes TESTS_WITHOUT_PROOF. */

typedef struct Prover {
    gisel_prove_options options;
    Context *context;
    HarnessFactory factory;
    Image image;
    SampleList types; /* The types that the caller has asked for, if any. */

    /* The state for the current result. */
    gisel_proof proof;
    Buffer explanation;
    unsigned script_count;
    bool is_solver_stuck; /* The solver has given up on a form, so the result cannot be a proof any more. */
} Prover;

/* Asks whether the one-bit formula `goal` is satisfiable. `claim` describes what is proved if it is not.
 * After SOLVER_SAT, `*model` has the inputs. SOLVER_FAILED means that no solver was asked, or that the
 * context has failed. */
SolverAnswer solve(Prover *prover, Smt *smt, Bits goal, Text claim, const char **model);

/* These fill in the verdict, the basis and the counts of `proof`, and `explanation`. */
void prove_legalization(Prover *prover, InstanceList instances);
void prove_rewrite(Prover *prover, const Rewrite *rewrite);

#endif
