/* From LLVM IR text to generic MIR. */
#ifndef IRTRANSLATOR_IRTRANSLATOR_H
#define IRTRANSLATOR_IRTRANSLATOR_H

#include "mir/function.h"

/* Slices of the source, between their quotes. `data` is NULL where the line is missing. */
typedef struct IrHeader {
    Text triple, data_layout;
} IrHeader;

/* Reads just enough to choose the target. Faults are left for ir_read_module to report. */
IrHeader ir_read_header(const Source *source);
/* The module has its target and layout. Reads all but the bodies of functions: symbols, their data, types,
 * and where each metadata node starts. The defined functions go to `module->definitions`. */
bool ir_read_module(Module *module, const Source *source);
/* For IR that is to be translated, as opposed to the IR within a MIR file: refuses unsupported attributes of
 * variables and of the module, and settles which symbols the output has. */
bool ir_prepare_translation(Module *module);
/* From -O1 up, takes the local functions that will be inlined at each use out of `module->definitions`. */
bool ir_drop_inlined_functions(Module *module);
/* On a target without a stack pointer, settles how each variadic definition takes its arguments. With
 * `may_add_functions` this can add to `module->definitions`. */
bool ir_plan_variadics(Module *module, bool may_add_functions);
/* Reads the body of the function's symbol, and fills the empty function with generic MIR. */
bool translate_function(Function *function);

#endif
