/* -verify-semantics for the passes on IR. The interpreter runs MIR, so the function is translated on the side
 * before the first such pass and after each, and those snapshots are compared. */
#ifndef EXEC_VALIDATION_IR_VALIDATOR_H
#define EXEC_VALIDATION_IR_VALIDATOR_H

#include "mir/function.h"

typedef struct IrValidator IrValidator;

/* Records how the function's IR behaves now. Returns NULL if it cannot be translated or run; the translator
 * and the checks of MIR will say why. The other functions do nothing with NULL. */
IrValidator *ir_validator_create(Function *function, uint64_t seed);
/* Fails the context if the IR no longer refines what was recorded. */
bool ir_validator_after_pass(IrValidator *validator, const char *pass);
void ir_validator_destroy(IrValidator *validator);

#endif
