/* The default rules for the integer opcodes that can be derived from simpler ones, and that no built-in
 * target has an instruction for. */
#ifndef TARGETS_DERIVED_RULES_H
#define TARGETS_DERIVED_RULES_H

#include "legalizer/rules/rules.h"

/* The target computes in the powers of two from `smallest` to `largest`, and its conditions have the type
 * `smallest`. */
void define_derived_rules(Rules *rules, Type smallest, Type largest);

/* The last rules of most sets: scalarize a vector, and resize a scalar to one of those types. This is a macro
 * so that each rule records the line of the caller. */
#define FIT_TO_REGISTERS(set, index, smallest, largest)                              \
    (gisel_scalarize(set, index), gisel_clamp_scalar(set, index, smallest, largest), \
     gisel_widen_scalar_to_next_pow2(gisel_when(set, (smallest) != (largest)), index, 0))

#endif
