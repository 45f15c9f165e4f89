/* The contract of all legalization actions. legalizer/dispatch.c says which function serves which opcode.
 *
 * An action takes one small step and leaves the rest to the rules: the code that it builds need not be legal,
 * only closer to legal. It replaces the instruction or changes it in place, and returns true; or it returns
 * false without having built anything. On entry the builder stands before the instruction. */
#ifndef LEGALIZER_ACTIONS_ACTIONS_H
#define LEGALIZER_ACTIONS_ACTIONS_H

#include "legalizer/actions/state.h"
#include "mir/builder/formula.h"

/* An action that gives the operands of type index `index` a new type: widen_scalar, narrow_scalar,
 * fewer_elements, more_elements or bitcast. step_is_valid has checked the type. */
typedef bool TypeAction(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);

#define UNUSED __attribute__((unused)) /* Marks a parameter of TypeAction that an action does not need. */

/* Rewrites the instruction in terms of simpler opcodes. */
bool lower(Legalizer *legalizer, Instruction *instruction);
/* Replaces the instruction with a call of a run-time routine. */
bool libcall(Legalizer *legalizer, Instruction *instruction);

#endif
