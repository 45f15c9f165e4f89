/* -verify-semantics, which is translation validation by testing: each function is run before the first pass
 * that gets it as MIR, and again after each pass, and must behave alike. */
#ifndef EXEC_VALIDATION_VALIDATOR_H
#define EXEC_VALIDATION_VALIDATOR_H

#include "mir/module.h"

typedef struct TranslationValidator TranslationValidator;

/* Runs the standard passes from position `first_pass` to the end. */
typedef void FinishCompiling(Function *function, size_t first_pass);

/* Returns NULL without memory. */
TranslationValidator *validator_create(Module *module, uint64_t seed, FinishCompiling *finish_compiling);
/* Reports a note if functions were skipped for being selected already, and frees the validator. */
void validator_finish(TranslationValidator *validator);

void validator_begin_function(TranslationValidator *validator);
void validator_before_pass(TranslationValidator *validator, Function *function);
/* Fails the context if the function no longer refines its first version. `next_pass` is the position of the
 * standard pass that follows `pass`, or 0 after a user's pass. */
bool validator_after_pass(TranslationValidator *validator, Function *function, const char *pass,
                          size_t next_pass);

#endif
