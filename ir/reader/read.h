/* Reads LLVM IR text in two steps: first the module without its function bodies, then each body when it is
 * needed. So only one function has to be in memory at a time. */
#ifndef IR_READER_READ_H
#define IR_READER_READ_H

#include "ir/ir.h"

/* The strings of the `target` lines, without their quotes. `data` is NULL if the line is missing. */
typedef struct IrHeader {
    Text triple, data_layout;
} IrHeader;

/* Reads just enough to choose the target. Errors are left for ir_read_globals to report. */
IrHeader ir_read_header(const Source *source);
/* Finds the next string that starts with `opening`, which includes the opening quote, and moves `*rest` past
 * the string. Comments are skipped. For settings that are needed before the module is parsed. */
bool ir_find_string(Text *rest, const char *opening, Text *contents);
/* Reads all of `module->ir_text` but the bodies: symbols, their data, types, and where each metadata node
 * starts. The module must have its target and layout. The defined functions go to `module->definitions`. */
bool ir_read_globals(Module *module);
/* Reads and checks the body of a defined function, in `arena`. NULL after an error. */
IrFunction *ir_read_function(Module *module, Symbol *symbol, Arena *arena);
/* Reads the body of the function's symbol into `function->ir`, unless the body is there already. */
bool ir_load_body(Function *function);

typedef bool IrSymbolFilter(const Symbol *symbol);
/* Returns true if the instruction is a call whose callee operand does not count as a use. */
typedef bool IrCallFilter(void *user, const IrValue *instruction, Arena *scratch);
typedef void IrBodyVisitor(void *user, IrFunction *function, Arena *scratch);
/* Returns for each symbol index whether an instruction or an initializer uses the symbol. The array lives in
 * the module's arena. NULL after an error. Given `is_of_interest`, this reads and visits only the bodies that
 * are or name such a symbol, and the result holds only for those symbols. `visit` may be NULL. */
const bool *ir_find_used_symbols(Module *module, IrSymbolFilter *is_of_interest, IrBodyVisitor *visit,
                                 IrCallFilter *ignores_callee, void *user);

#endif
