/* The parts of the generic combines that are C. combines.yaml names them. */
#ifndef COMBINER_HOOKS_H
#define COMBINER_HOOKS_H

#include "mir/builder/builder.h"
#include "mir/rewrite/match.h"

/* Looks at an instruction with one result, before which the builder stands. Returns a formula for that
 * result, or NO_REGISTER to let the next combine try. The types are scalars or pointers of at most 64 bits.
 */
typedef Value CombineHook(Builder *b, const Instruction *instruction);

/* In a sum, difference or address: (p + i + c) - (p + j + d) is i - j + (c - d). */
CombineHook cancel_common_base;
/* A comparison with a constant whose outcome follows from the known bits of the other operand. */
CombineHook decide_comparison_by_range;

/* Whether the register serves only as the address of loads and stores. */
PredicateHook is_only_accessed;
/* Whether the register holds an offset that the loader relocates; see Target.is_relocated_offset. */
PredicateHook is_relocated_offset;

#endif
