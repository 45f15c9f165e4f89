/* The actions. Each takes one small step and leaves the rest to the rules: what it builds need not be legal,
 * only nearer to it. It either replaces the instruction, changes it in place, or returns false before it has
 * built anything. `type` is a valid new type for type index `index`. */
#ifndef LEGALIZER_ACTIONS_ACTIONS_H
#define LEGALIZER_ACTIONS_ACTIONS_H

#include "legalizer/actions/state.h"
#include "mir/builder/formula.h"

bool widen_scalar(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool narrow_scalar(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool more_elements(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool fewer_elements(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool bitcast(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
bool lower(Legalizer *legalizer, Instruction *instruction);
bool libcall(Legalizer *legalizer, Instruction *instruction);

#endif
