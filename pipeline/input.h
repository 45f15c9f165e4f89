/* Where a module's functions come from: its MIR file, or the definitions of its IR. */
#ifndef PIPELINE_INPUT_H
#define PIPELINE_INPUT_H

#include "mir/function.h"

#include <gisel/module.h>

/* Returns the next function that is not in memory yet: verified MIR, or an empty function for the translator
 * to fill. The caller must destroy it. Returns NULL at the end and after an error. */
Function *read_next_function(Module *module);
/* Appends all remaining functions to `module->functions`. */
bool read_all_functions(Module *module);
/* Fails if the module maps its file and the file has been written since, as the output may then be wrong. */
bool check_input_is_unchanged(const Module *module);
/* Copies and checks the caller's options. `given` may be NULL. */
bool take_module_options(Context *context, gisel_module_options *options, const gisel_module_options *given);

#endif
