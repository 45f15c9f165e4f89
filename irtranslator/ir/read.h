/* Reads LLVM IR text in two steps: the module without its bodies, and then one body at a time. */
#ifndef IRTRANSLATOR_IR_READ_H
#define IRTRANSLATOR_IR_READ_H

#include "irtranslator/ir/ir.h"

/* Reads `module->ir_text`. */
bool ir_read_globals(Module *module);
/* The checked body of a defined function, in `arena`; NULL after an error. */
IrFunction *ir_read_function(Module *module, Symbol *symbol, Arena *arena);

#endif
