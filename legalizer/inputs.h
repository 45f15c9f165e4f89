/* Protects the copies of a function's live-in registers. MIR that was written by hand may copy a live-in
 * register anywhere in its entry block, and may not track liveness. A step that puts a call or a loop before
 * such a copy would break it. The translator's copies all come first. */
#ifndef LEGALIZER_INPUTS_H
#define LEGALIZER_INPUTS_H

#include "mir/function.h"

typedef ARRAY(Instruction *) InputCopies;

/* Lists the copies from registers that still hold what they held on entry. */
InputCopies find_input_copies(Function *function);
/* Moves those copies before the first call or branch that has appeared. With `has_new_blocks` the function
 * also gets its live-ins and tracks liveness, since llc's verifier accepts no PHI otherwise. */
void protect_inputs(Function *function, const InputCopies *inputs, bool has_new_blocks);

#endif
