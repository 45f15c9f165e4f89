/* The size of an instruction's code, for the passes that lay out blocks. */
#ifndef CODEGEN_MC_SIZE_H
#define CODEGEN_MC_SIZE_H

#include "mir/function.h"

/* In bytes, with all that a pseudo-instruction such as a call expands to; 0 for one that makes no code.
 * Inline assembly, whose registers must be physical, is assembled to find out. */
uint64_t instruction_size(const Function *function, const Instruction *instruction);

#endif
