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

/* Embedded in each object (a module) that a failed call can leave half changed. The object keeps that call's
 * error and stays unusable, even after later calls have cleared the context's error. */
typedef struct StickyError {
    bool has_failed; /* A call has failed on the object, which is unusable from then on. */
    char *error;     /* The message, owned by the object; NULL if memory ran out. */
} StickyError;

/* Whether an error is reported to the host's diagnostic callback as an error, as a warning, or not at all. A
 * demoted error still fails the context, until context_recover. */
typedef enum Demotion { DEMOTE_NOTHING, DEMOTE_TO_WARNING, DEMOTE_TO_SILENCE } Demotion;

struct gisel_context {
    bool failed;
    Demotion demotion;
    char *error; /* NULL after a failure means that memory ran out. */
    /* The error of the last call that failed to create a module, builder or pipeline; or NULL. */
    char *handle_error;
    /* The StickyError of the object that the current call changes, or NULL. If the call fails, the next
     * context_begin moves the error there. */
    StickyError *changed_object;
    gisel_context_options host;
    struct ArenaChunk *spare_chunks; /* From cleared arenas, for reuse. */
    struct Allowance *allowance;     /* The memory limit of the arenas; NULL if there is none. */
    Slabs slabs;
};

/* Returns NULL, and fails the context, without memory. */
void *context_allocate(Context *context, size_t size);
/* Moves the first `used` bytes of `memory`, which may be NULL, to an allocation of `size` bytes. Without
 * memory it returns NULL, fails the context, and leaves `memory` as it was. */
void *context_reallocate(Context *context, void *memory, size_t used, size_t size);
void context_release(Context *context, void *memory);
/* Each public function that can fail calls this first. It clears the last call's error, or moves it to
 * `changed_object` if that is set. Returns false if `context` is NULL. */
bool context_begin(Context *context);
/* The text for the `error` of a failed context or object, where NULL means that memory ran out. */
const char *error_text(const char *error);
/* Fails the context with an earlier error, without reporting it to the host again. Returns false. */
bool fail_again(Context *context, const char *error);
/* Ends a call that has failed to create a handle, and returns NULL. Saves the error in `handle_error`, so
 * that a later call that is passed the NULL handle can repeat it. */
void *no_handle(Context *context);
/* Forgets the error, so that the call can go on. Returns false if memory has run out. */
bool context_recover(Context *context);
void context_out_of_memory(Context *context);

#endif
