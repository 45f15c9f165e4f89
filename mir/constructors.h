/* The functions that a module wants called before and after its program. */
#ifndef MIR_CONSTRUCTORS_H
#define MIR_CONSTRUCTORS_H

#include "mir/module.h"

enum { DEFAULT_PRIORITY = 65535 };

typedef struct Constructor {
    uint32_t priority;
    const Relocation *function;
    const Symbol *key; /* The global that it initializes, or NULL. It runs only if the linker keeps that. */
} Constructor;

typedef ARRAY(Constructor) Constructors;

/* `list` is llvm.global_ctors, llvm.global_dtors or NULL. The result is ordered by rising priority, and then
 * as the list is. Constructors run from its start, and destructors from its end. An entry whose key
 * another module defines is left to that module. */
Constructors constructors_in(Arena *arena, const Module *module, const Symbol *list);

#endif
