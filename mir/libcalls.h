/* Converts between the patterns of mir/libcalls.def, such as "__add%f3", and names, such as "__adddf3". */
#ifndef MIR_LIBCALLS_H
#define MIR_LIBCALLS_H

#include "mir/module.h"
#include "mir/operand.h"

/* A routine that a rule file names for an opcode. `a` and `b` are the types A and B of its signature; `b` is
 * NO_TYPE if the signature has none. */
typedef struct OwnLibcall {
    const char *name, *signature;
    Opcode opcode;
    Type types[2], a, b;
} OwnLibcall;

/* Returns the name for the types A and B, or NULL if a placeholder has no spelling for its type. The module
 * owns the name, and equal names are the same pointer. */
const char *libcall_spell(Module *module, const char *pattern, Type a, Type b);
/* Tests whether the name fits the pattern, and sets the size and format of the type of each placeholder. The
 * suffix l of libm stands for `long_double`. */
bool libcall_match(const char *pattern, Text name, FloatFormat long_double, uint32_t *bits,
                   FloatFormat *formats);

#endif
