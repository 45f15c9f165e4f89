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

/* A part of each object that a failed call can leave half changed. The object keeps that call's error, and
 * stays unusable, after the context has gone on to other calls. */
typedef struct StickyError {
    bool is_done; /* A call has failed on the object. */
    char *error;  /* As the context's `error`. The object owns this string. */
} StickyError;

/* How the host hears of an error. A demoted error still fails the context, until context_recover. */
typedef enum Demotion { DEMOTE_NOTHING, DEMOTE_TO_WARNING, DEMOTE_TO_SILENCE } Demotion;

struct gisel_context {
    bool failed;
    Demotion demotion;
    char *error; /* NULL after a failure means that memory ran out. */
    char
        *handle_error; /* Why the last call that failed to make a module, builder or pipeline did; or NULL. */
    StickyError *at_risk; /* Of the object that the current call changes, if any. */
    gisel_context_options host;
    struct ArenaChunk *spare_chunks; /* From cleared arenas, for reuse. */
    struct Allowance *allowance;     /* Of the arenas; NULL if they may grow freely. */
    Slabs slabs;
};

/* Returns NULL, and fails the context, without memory. */
void *context_allocate(Context *context, size_t size);
void context_release(Context *context, void *memory);
/* Each public function that can fail calls this first. It clears the last error, or hands that error to the
 * object that was at risk. Returns false if `context` is NULL. */
bool context_begin(Context *context);
/* The text for the `error` of a failed context or object, where NULL means that memory ran out. */
const char *error_text(const char *error);
/* Fails the context with the text of an earlier error, which the host has heard of already. Returns false. */
bool fail_again(Context *context, const char *error);
/* Ends a call that has failed to make a handle. It keeps the error for the call that will get the NULL, which
 * it returns. */
void *no_handle(Context *context);
/* Forgets the error, so that the call can go on. Returns false if memory has run out. */
bool context_recover(Context *context);
void context_out_of_memory(Context *context);

#endif
