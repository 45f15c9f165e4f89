/* The passes from selected MIR to final MIR that all targets share. Each returns false after an error. */
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "mir/function.h"

/* Moves computations to where their values are needed. */
bool sink_instructions(Function *function);
/* From SSA form to physical registers and spill slots, with no PHI or COPY left. */
bool allocate_registers(Function *function);
/* The same, and then a proof that each operand finds its value. */
bool allocate_and_audit(Function *function);
/* Sends branches past empty blocks, and drops those that decide nothing and the blocks that none reaches. */
bool fold_branches(Function *function);
/* The same, and keeps one of each set of equal blocks. */
bool fold_branches_and_twins(Function *function);
/* Orders the blocks so that few jumps are run. */
bool place_blocks(Function *function);
/* Lets blocks share their last instructions, where that adds no jump. */
bool merge_tails(Function *function);

#endif
