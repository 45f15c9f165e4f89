/* Declares every hook that Lanai's description names. The tables that the build prints include this. */
#ifndef TARGETS_LANAI_HOOKS_H
#define TARGETS_LANAI_HOOKS_H

#include "targets/lanai/assembly.h"
#include "targets/lanai/codegen.h"
#include "targets/lanai/select.h"
#include "targets/lanai/simulator.h"

void lanai_lower_instruction(Object *object, const Instruction *instruction, MCInstruction *lowered);

#endif
