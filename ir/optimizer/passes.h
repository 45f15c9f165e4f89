/* The passes on LLVM IR, which run before the translator. They do what a front end without `opt` needs: they
 * inline `alwaysinline` functions, promote allocas to registers, and clean up after both. Constants are
 * folded later, on MIR.
 *
 * A pass takes a function whose `ir` is loaded, leaves that IR checked, and sets `ir->is_changed` if it
 * changed anything. To add a pass, declare it here and give it a row with CHANGES_IR in pipeline/passes.c. */
#ifndef IR_OPTIMIZER_PASSES_H
#define IR_OPTIMIZER_PASSES_H

#include "mir/function.h"

/* The pass ir-opt. A function with no call to inline and no alloca to promote stays as it is. False after an
 * error. */
bool ir_optimize(Function *function);
/* Checks all of `function->ir` again, as the reader would. */
bool ir_verify(Function *function);
/* From -O1 up, removes from `module->definitions` the local functions that ir-opt will inline at every
 * use. */
bool ir_drop_inlined_functions(Module *module);

#endif
