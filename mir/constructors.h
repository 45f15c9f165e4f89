/* Global constructors and destructors: the contents of llvm.global_ctors and llvm.global_dtors. */
#ifndef MIR_CONSTRUCTORS_H
#define MIR_CONSTRUCTORS_H

#include "mir/module.h"

enum { DEFAULT_PRIORITY = 65535 };

typedef struct Constructor {
    uint32_t priority;
    const Relocation *function;
    const Symbol *key; /* If not NULL, the function runs only if the linker keeps this global. */
} Constructor;

typedef ARRAY(Constructor) Constructors;

/* Decodes `list`, which may be NULL. The result is stably sorted by rising priority: constructors run from
 * its start, and destructors from its end. An entry whose key is defined in another module is omitted. */
Constructors constructors_in(Arena *arena, const Module *module, const Symbol *list);

#endif
