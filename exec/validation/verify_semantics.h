/* -verify-semantics: runs each function before the first pass that gets it as MIR, and again after each. */
#ifndef EXEC_VALIDATION_VERIFY_SEMANTICS_H
#define EXEC_VALIDATION_VERIFY_SEMANTICS_H

#include "mir/module.h"

typedef struct Semantics Semantics;

/* NULL without memory. The other functions then do nothing, as they do when the check is off. */
Semantics *semantics_begin(Module *module, uint64_t seed);
/* Notes which functions went unchecked, and frees it. */
void semantics_finish(Semantics *semantics);

void semantics_begin_function(Semantics *semantics);
void semantics_before_pass(Semantics *semantics, Function *function);
/* Fails the context if the function behaves otherwise than it did. */
bool semantics_after_pass(Semantics *semantics, Function *function, const char *pass);

#endif
