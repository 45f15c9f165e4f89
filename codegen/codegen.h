/* The passes around and after instruction selection that all targets share, in the order in which they run.
 * Each pass's file says what it needs and leaves. Those that return a value return false after an error. */
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "mir/function.h"

void color_stack_objects(Function *function);
void realign_stack_objects(Function *function);
bool sink_instructions(Function *function);
bool allocate_registers(Function *function);
/* Also runs the checker of codegen/regalloc/checker.h on the result. */
bool allocate_and_check_registers(Function *function);
/* For a target without the hook lay_out_frame. */
bool insert_prologue_and_epilogues(Function *function);
bool fold_branches(Function *function);
bool fold_branches_and_merge_blocks(Function *function);
bool place_blocks(Function *function);
bool merge_tails(Function *function);
/* For a target without the hook relax_branches. */
bool relax_branches(Function *function);

#endif
