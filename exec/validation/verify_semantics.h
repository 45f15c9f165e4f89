/* -verify-semantics: runs each function before the first pass that gets it as MIR, and again after each. */
#ifndef EXEC_VALIDATION_VERIFY_SEMANTICS_H
#define EXEC_VALIDATION_VERIFY_SEMANTICS_H

#include "mir/module.h"

typedef struct Semantics Semantics;

/* Runs the standard passes from position `first_pass` to the end. */
typedef void FinishCompiling(Function *function, size_t first_pass);

/* NULL without memory. The other functions then do nothing, as they do when the check is off. */
Semantics *semantics_begin(Module *module, uint64_t seed, FinishCompiling *finish_compiling);
/* Notes which functions went unchecked, and frees it. */
void semantics_finish(Semantics *semantics);

void semantics_begin_function(Semantics *semantics);
void semantics_before_pass(Semantics *semantics, Function *function);
/* Fails the context if the function behaves otherwise than it did. `next_pass` is the position of the
 * standard pass that follows `pass`, or 0 after a user's pass. */
bool semantics_after_pass(Semantics *semantics, Function *function, const char *pass, size_t next_pass);

#endif
