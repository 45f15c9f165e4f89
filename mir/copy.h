/* A copy of a function, on which passes can be tried. */
#ifndef MIR_COPY_H
#define MIR_COPY_H

#include "mir/function.h"

/* The copy shares the symbol, and what no pass changes, with the original, which must outlive it. NULL
 * without memory. */
Function *function_copy(const Function *original);
void function_destroy_copy(Function *copy);

#endif
