/* -debugify-and-strip-all-safe: tests how passes cope with debug instructions. */
#ifndef PIPELINE_DEBUGIFY_H
#define PIPELINE_DEBUGIFY_H

#include "mir/function.h"

/* Adds a DBG_VALUE for each virtual register of a function that is not yet selected. */
void add_debug_values(Function *function);
/* Erases those DBG_VALUEs, and no others. */
void strip_debug_values(Function *function);

#endif
