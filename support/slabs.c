/* Bump allocation from huge pages, which are freed only with the context. */
#define _DEFAULT_SOURCE /* For madvise. */
#include "support/slabs.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SLAB_BYTES = 2 << 20,
    /* The kernel must clear the whole of a huge page, which does not pay for a small compilation. */
    BYTES_BEFORE_FIRST_SLAB = 512 << 10,
};

typedef struct Slab {
    struct Slab *older;
} Slab;

void slabs_advise(const Slabs *slabs, void *memory, size_t size)
{
    size_t skipped = -(uintptr_t)memory % SLAB_BYTES; /* The bytes before the first whole huge page. */
    if (!slabs->are_allowed || size < skipped + SLAB_BYTES)
        return;
#ifdef MADV_HUGEPAGE
    (void)madvise((char *)memory + skipped, (size - skipped) / SLAB_BYTES * SLAB_BYTES, MADV_HUGEPAGE);
#endif
}

static bool add_slab(Slabs *slabs)
{
    Slab *slab = aligned_alloc(SLAB_BYTES, SLAB_BYTES);
    if (!slab)
        return false;
    slabs_advise(slabs, slab, SLAB_BYTES);
    slab->older = slabs->newest;
    slabs->newest = slab;
    slabs->used = sizeof *slab;
    return true;
}

void *slabs_allocate(Slabs *slabs, size_t size)
{
    if (!slabs->are_allowed)
        return NULL;
    if (slabs->declined_bytes < BYTES_BEFORE_FIRST_SLAB) {
        slabs->declined_bytes += size;
        return NULL;
    }
    if ((!slabs->newest || size > SLAB_BYTES - slabs->used) && !add_slab(slabs))
        return NULL;
    void *memory = (char *)slabs->newest + slabs->used;
    slabs->used += size;
    return memory;
}

void slabs_release(Slabs *slabs)
{
    while (slabs->newest) {
        Slab *slab = slabs->newest;
        slabs->newest = slab->older;
        free(slab);
    }
}
