/* The passes on LLVM IR, which run before the translator as the subpasses of ir-opt. They do what a front end
 * without `opt` needs. Algebra is left to the combiner, and strength reduction to loop-reduce, on MIR.
 * pipeline/passes.c has their names and order, and optimize.h the utilities that they share.
 *
 * A pass takes a function whose `ir` is loaded, leaves that IR checked, sets `ir->is_changed` if it changed
 * anything, and returns false after an error. A function with no call to inline and no alloca to promote has
 * been through an optimizer, so the passes after sroa skip it. To add a pass, declare it here and give it a
 * row with CHANGES_IR in pipeline/passes.c. */
#ifndef IR_OPTIMIZER_PASSES_H
#define IR_OPTIMIZER_PASSES_H

#include "mir/function.h"

bool ir_inline_calls(Function *function);
bool ir_replace_aggregates(Function *function);
bool ir_number_values(Function *function);
bool ir_thread_jumps(Function *function);
bool ir_eliminate_tail_calls(Function *function);
bool ir_convert_ifs(Function *function);
bool ir_rotate_loops(Function *function);
bool ir_hoist_invariants(Function *function);

/* Checks all of `function->ir` again, as the reader would. */
bool ir_verify(Function *function);
/* From -O1 up, removes from `module->definitions` the local functions that will be inlined at every use. */
bool ir_drop_inlined_functions(Module *module);

#endif
