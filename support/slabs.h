/* Huge pages for a context that uses the default allocator.
 *
 * A compilation touches each page of its arenas for the first time, and the page faults cost up to a fifth of
 * its time. Once a context has outgrown the size of a small compilation, its arena chunks are therefore cut
 * from slabs of one huge page, each of which costs a single fault. */
#ifndef SUPPORT_SLABS_H
#define SUPPORT_SLABS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Slabs {
    bool are_allowed;
    size_t declined_bytes; /* Of the requests that came before the first slab. */
    struct Slab *newest;
    size_t used; /* Bytes of the newest slab. */
} Slabs;

/* `size` is a multiple of 8, and far below 2 MiB. NULL means that the caller should allocate as usual. The
 * memory lasts until slabs_release. */
void *slabs_allocate(Slabs *slabs, size_t size);
/* Asks for huge pages for a large block that the caller has allocated as usual. Tables that span many pages
 * otherwise miss the TLB on most accesses. */
void slabs_advise(const Slabs *slabs, void *memory, size_t size);
void slabs_release(Slabs *slabs);

#endif
