/* Reads LLVM IR text in two steps: the module without its bodies, and then one body at a time. */
#ifndef IR_READER_READ_H
#define IR_READER_READ_H

#include "ir/ir.h"

/* Reads `module->ir_text`. */
bool ir_read_globals(Module *module);
/* The checked body of a defined function, in `arena`; NULL after an error. */
IrFunction *ir_read_function(Module *module, Symbol *symbol, Arena *arena);

#endif
