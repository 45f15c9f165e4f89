/* The proof obligation: the legalized probe must refine the original.
 *
 * For all inputs on which the original is defined, and whatever junk fills undefined bits, it is defined too;
 * and each result or byte of memory that is not poison in the original is not poison in it either, and has
 * the same defined bits. The solver looks for a breach. */
#ifndef RULECHECK_PROVE_OBLIGATION_H
#define RULECHECK_PROVE_OBLIGATION_H

#include "rulecheck/prove/symbolic.h"
#include "rulecheck/prove/trials.h"

typedef struct Obligation {
    Smt smt;
    Start start;
    Bits is_breached;
    bool is_unrolled_in_part;    /* A loop that goes on for longer counts as a breach, though it is none. */
    const Instruction *obstacle; /* As in a run. */
} Obligation;

/* It starts as zeros, and must stay where it is. */
void state_obligation(Obligation *obligation, const Twins *twins, uint32_t width);
/* The inputs of the breach that a solver has found. */
Example read_example(const Obligation *obligation, const Probe *probe, const char *reply);

#endif
