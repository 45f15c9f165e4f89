#define _DEFAULT_SOURCE /* For madvise. */
#include "heap.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, POOL_SIZE = 3 * HUGE_PAGE, LARGEST_IN_POOL = HUGE_PAGE };

/* Most of what the library asks for it keeps and reuses itself, so the pool takes nothing back. */
static char *pool;
static size_t used;

static void *allocate(void *user, size_t size)
{
    (void)user;
    if (size > LARGEST_IN_POOL || size > POOL_SIZE - used)
        return malloc(size);
    void *memory = pool + used;
    used += (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    return memory;
}

static void release(void *user, void *memory)
{
    (void)user;
    if ((uintptr_t)memory - (uintptr_t)pool >= POOL_SIZE)
        free(memory);
}

void use_huge_pages(gisel_context_options *options)
{
    if (!(pool = aligned_alloc(HUGE_PAGE, POOL_SIZE)))
        return;
    (void)madvise(pool, POOL_SIZE, MADV_HUGEPAGE);
    options->allocate = allocate;
    options->release = release;
}
