/* Self-relative pointers, which hold the distance from themselves to their object.
 *
 * In a position-independent program, the dynamic linker writes every ordinary pointer of a `const` table at
 * start-up, and so copies every page of the table, used or not. A distance within one table is a constant.
 * The price is that a struct with such a member cannot be copied by assignment. */
#ifndef SUPPORT_RELATIVE_H
#define SUPPORT_RELATIVE_H

#include "support/common.h"

/* A zeroed one points to its own zeros, and so to an empty string. */
typedef struct RelativePointer {
    uintptr_t distance; /* Wraps around if the object comes first. */
} RelativePointer;

typedef struct RelativeTable {
    RelativePointer first;
    uint32_t count;
} RelativeTable;

static inline const void *relative_get(const RelativePointer *pointer)
{
    return (const void *)((uintptr_t)pointer + pointer->distance); // NOLINT(performance-no-int-to-ptr)
}

static inline void relative_set(RelativePointer *pointer, const void *object)
{
    pointer->distance = (uintptr_t)object - (uintptr_t)pointer;
}

#endif
