/* Chooses a module's target and features, and applies rule files to them. */
#ifndef PIPELINE_TARGETS_H
#define PIPELINE_TARGETS_H

#include "targets/description/description.h"

#include <gisel/module.h>

#define BUILT_IN_TARGETS "bpfel, bpfeb, lanai and riscv64" /* For diagnostics. */

/* Gives the module its target, features and data layout, and the rules of the file that the options name.
 * Only a foreign target uses `data_layout`, and only if that is not empty. */
bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout);
/* Gives the module a target that has no triple but its name, and that target's data layout. */
void adopt_target(Module *module, const Target *target);
/* Enumerates the built-in targets, some of them more than once. Returns NULL past the last. */
const Target *built_in_target(size_t index);

/* Replaces what an earlier rule file, or the API, has added to the module's target and rules. */
bool apply_rule_file(Module *module, const RuleFile *file);
/* Returns a description that extends the module's target; NULL after an error. The module may use it for
 * several additions, which are then tried in the order in which they were made. */
Description *begin_additions(Module *module);
/* Makes the description the target of the module and of its functions. */
bool adopt_description(Module *module, Description *description);

/* Creates the foreign target for a triple of another LLVM architecture. Returns NULL after an error. */
const Target *foreign_target_for(Module *module, const char *triple);
/* Returns the tables of a target that was made with <gisel/target.h>; NULL after an error. */
const Target *use_api_target(Context *context, gisel_target *target);

#endif
