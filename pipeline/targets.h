/* The built-in targets, and choosing among them. */
#ifndef PIPELINE_TARGETS_H
#define PIPELINE_TARGETS_H

#include "mir/module.h"

#include <gisel/module.h>

/* Gives the module its target, features, data layout, and the rules of the file that the options name. A
 * built-in target has its own layout; for any other, `data_layout` counts if it is not empty. */
bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout);
/* The user's own target that the options give. NULL if there is none, and after an error. */
const Target *own_target(Context *context, const gisel_module_options *options);
/* Such a target gives the triple and the layout too. */
void adopt_target(Module *module, const Target *target);

#endif
