/* The built-in targets, and choosing among them. */
#ifndef PIPELINE_TARGETS_H
#define PIPELINE_TARGETS_H

#include "mir/module.h"

#include <gisel/module.h>

#define BUILT_IN_TARGETS "bpfel, bpfeb and lanai" /* For diagnostics. */

/* Gives the module its target, features and data layout, and the rules of the file that the options name.
 * Only a foreign target uses `data_layout`, and only if that is not empty. */
bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout);
/* Returns the target that the user has described in the options; NULL if there is none, or after an error. */
const Target *own_target(Context *context, const gisel_module_options *options);
/* Gives the module such a target, with its name as the triple and with its data layout. */
void adopt_target(Module *module, const Target *target);
/* Enumerates the built-in targets, some of them more than once. Returns NULL past the last. */
const Target *built_in_target(size_t index);
/* Creates the foreign target for a triple of another LLVM architecture. Returns NULL after an error. */
const Target *foreign_target_for(Module *module, const char *triple);

#endif
