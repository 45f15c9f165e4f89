/* Runs a probe in the interpreter, before and after legalization, on chosen inputs. */
#ifndef RULECHECK_PROVE_TRIALS_H
#define RULECHECK_PROVE_TRIALS_H

#include "exec/interpreter/image.h"
#include "rulecheck/harness.h"

/* Two probes of one subject, of which `after` has been legalized. In `before` its operands have names. */
typedef struct Twins {
    Probe before, after;
    Image *image;
    Arena *arena;
} Twins;

/* The inputs of one run. */
typedef struct Example {
    Wide sources[MOST_PROBE_VALUES]; /* With the bits that lie above them in their ports. */
    uint64_t poisoned;               /* A bit for each source. */
    Wide memory;                     /* What the instruction accesses, with the first byte lowest. */
    uint64_t seed;                   /* Of the junk in undefined bits. */
    bool has_bad_junk;               /* Some junk is known to make it go wrong, if not that of the seed. */
} Example;

/* The source that is the address of an access; NULL if there is no access. */
const Crossing *address_source(const Probe *probe);

typedef struct TrialCount {
    uint32_t agreeing;
    bool is_refuted, has_unfinished_run;
} TrialCount;

/* Tries examples `first` to `end` - 1 of those that the seed gives, fewer if the runs are long. After a
 * refutation `explanation` has the inputs, made as simple as they can be, and what goes wrong. */
TrialCount try_examples(Twins *twins, uint64_t seed, uint32_t first, uint32_t end, Buffer *explanation);
/* Likewise for a solver's counterexample, whose junk the interpreter can only look for. If the solver
 * `is_sure`, it is enough that a result depends on undefined bits. */
bool confirm_example(Twins *twins, Example example, bool is_sure, Buffer *explanation);

#endif
