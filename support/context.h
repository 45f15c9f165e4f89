/* The context: memory from the host, and the sticky error.
 *
 * The first error of a call is recorded and later ones are dropped. Code goes on with inert values after a
 * failure, and each loop over the input tests `failed` once per step. */
#ifndef SUPPORT_CONTEXT_H
#define SUPPORT_CONTEXT_H

#include "support/common.h"
#include "support/slabs.h"

#include <gisel/base.h>

typedef struct gisel_context Context;

/* Of an object that an error can leave half changed. It must stay unusable after the context has moved on. */
typedef struct StickyError {
    bool is_done;
    char *error; /* As in the context. The object releases it. */
} StickyError;

struct gisel_context {
    bool failed;
    char *error;          /* NULL after a failure means that memory ran out. */
    StickyError *at_risk; /* Of the object that the current call changes, if any. */
    gisel_context_options host;
    struct ArenaChunk *spare_chunks;
    struct Allowance *allowance; /* Of the arenas; NULL if they may grow freely. */
    Slabs slabs;
};

/* Returns NULL, and fails the context, without memory. */
void *context_allocate(Context *context, size_t size);
void context_release(Context *context, void *memory);
/* Forgets the last error, or leaves it with the object at risk. Each public function that can fail starts
 * with it. False if `context` is NULL. */
bool context_begin(Context *context);
/* Of a context that has failed, or of damage that is done. */
const char *error_text(const char *error);
void context_out_of_memory(Context *context);

#endif
