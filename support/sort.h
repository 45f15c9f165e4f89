/* A stable sort by integer keys. Unlike qsort it needs no callback, and takes its memory from an arena. */
#ifndef SUPPORT_SORT_H
#define SUPPORT_SORT_H

#include "support/arena.h"

typedef struct SortItem {
    uint64_t key;
    void *object;
} SortItem;

/* Returns the items by rising key, either in `items` or in a new array. Items with equal keys keep their
 * order. Returns NULL without memory. */
SortItem *sort_by_key(SortItem *items, size_t count, Arena *arena);

#endif
