/* Cloning a function, so that passes can run on the clone and leave the original unchanged. */
#ifndef MIR_COPY_H
#define MIR_COPY_H

#include "mir/function.h"

/* The original must outlive the copy, which shares its symbol and immutable data, such as memory operands.
 * The symbol goes on pointing to the original. Returns NULL when memory runs out. */
Function *function_copy(const Function *original);
/* Makes `copy` equal to `original`, without its IR. Assigning a function's copy back to the function undoes
 * the changes since. */
void function_assign(Function *copy, const Function *original);
void function_destroy_copy(Function *copy);

#endif
