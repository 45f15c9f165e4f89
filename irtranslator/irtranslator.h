/* The IR translator, which turns LLVM IR into generic MIR, and the steps on the whole module that precede
 * it. */
#ifndef IRTRANSLATOR_IRTRANSLATOR_H
#define IRTRANSLATOR_IRTRANSLATOR_H

#include "mir/function.h"

/* Reads the module's globals from `source` (see ir_read_globals), and lets MIR ask for their signatures. */
bool ir_read_module(Module *module, const Source *source);
/* For a file of IR, as opposed to the IR within a MIR file: refuses unsupported attributes of variables and
 * of the module, and decides which symbols the output has. */
bool ir_prepare_translation(Module *module);
/* If the convention uses an argument block, decides how each variadic definition takes its arguments. With
 * `may_add_functions`, this can add to `module->definitions`. */
bool ir_plan_variadics(Module *module, bool may_add_functions);
/* Fills the empty function with generic MIR for `function->ir`, and frees that IR. */
bool translate_function(Function *function);

#endif
