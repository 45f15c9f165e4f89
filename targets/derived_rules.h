/* The integer operations for which neither built-in machine has an instruction. */
#ifndef TARGETS_DERIVED_RULES_H
#define TARGETS_DERIVED_RULES_H

#include "legalizer/rules/rules.h"

/* The machine computes in the powers of two from `smallest` to `largest`, and has conditions in `smallest`.
 */
void define_derived_rules(Rules *rules, Type smallest, Type largest);

/* The last rules of most sets: a vector goes to its lanes, and a scalar to one of those sizes. */
#define FIT_TO_REGISTERS(set, index, smallest, largest)                              \
    (gisel_scalarize(set, index), gisel_clamp_scalar(set, index, smallest, largest), \
     gisel_widen_scalar_to_next_pow2(gisel_when(set, (smallest) != (largest)), index, 0))

#endif
