/* Bottom-up merge sort. */
#include "support/sort.h"

/* Merges the sorted runs [left, middle) and [middle, end). The outcome of each comparison is unpredictable,
 * so it enters the arithmetic, and no branch depends on it. */
static void merge_runs(const SortItem *left, const SortItem *middle, const SortItem *end, SortItem *out)
{
    const SortItem *right = middle;
    while (left < middle && right < end) {
        size_t takes_right = right->key < left->key;
        *out++ = *(takes_right ? right : left);
        right += takes_right;
        left += 1 - takes_right;
    }
    for (const SortItem *rest = left < middle ? left : right, *stop = left < middle ? middle : end;
         rest < stop;)
        *out++ = *rest++;
}

SortItem *sort_by_key(SortItem *items, size_t count, Arena *arena)
{
    enum { FIRST_RUN = 8 }; /* Runs of this length are sorted by insertion, which is faster for so few. */
    for (size_t i = 1; i < count; i++) {
        SortItem item = items[i];
        size_t at = i;
        for (; at % FIRST_RUN && item.key < items[at - 1].key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    SortItem *spare = count > FIRST_RUN ? arena_allocate(arena, count * sizeof *spare) : items;
    if (!spare)
        return NULL;
    for (size_t run = FIRST_RUN; run < count; run *= 2) {
        for (size_t i = 0; i < count; i += 2 * run)
            merge_runs(items + i, items + MIN(i + run, count), items + MIN(i + 2 * run, count), spare + i);
        SortItem *merged = spare;
        spare = items;
        items = merged;
    }
    return items;
}
