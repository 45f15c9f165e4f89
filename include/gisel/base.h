/* Contexts and diagnostics. Everything that gisel allocates belongs to a context. A context is for one
 * thread at a time; separate contexts share nothing. */
#ifndef GISEL_BASE_H
#define GISEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define GISEL_API extern "C" __attribute__((visibility("default")))
#else
#define GISEL_API extern __attribute__((visibility("default")))
#endif

typedef struct gisel_context gisel_context;

typedef enum gisel_severity { GISEL_ERROR, GISEL_WARNING, GISEL_NOTE } gisel_severity;

/* A diagnostic is valid only during the call of the handler. */
typedef struct gisel_diagnostic {
    size_t size;
    gisel_severity severity;
    const char *file;      /* NULL if the message is not about a file. */
    unsigned line, column; /* From 1; 0 if unknown. */
    const char *message;
    const char *text; /* All of the above, the source line and a caret, ready to print. */
} gisel_diagnostic;

/* In every options struct of this API, set `size` to the struct's sizeof, or the call fails. A field that is
 * left zero takes its default. */
typedef struct gisel_context_options {
    size_t size;
    void *user; /* Passed to the functions below. */
    /* Receives each warning, and the first error of a call. The handler must not use the context. */
    void (*diagnose)(void *user, const gisel_diagnostic *diagnostic);
    /* Give both or neither. `allocate` may return NULL, which fails the current call cleanly. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
} gisel_context_options;

/* Returns a static string, such as "0.2.0". */
GISEL_API const char *gisel_version(void);

/* `options` may be NULL. Returns NULL if memory runs out or the options are invalid. The caller destroys the
 * context, after the objects made in it. */
GISEL_API gisel_context *gisel_context_create(const gisel_context_options *options);
GISEL_API void gisel_context_destroy(gisel_context *context);

/* Returns why the last call failed, or NULL if it succeeded. The text lasts until the next call on the
 * context. A NULL context, as from a failed gisel_context_create, also has an error. */
GISEL_API const char *gisel_context_error(const gisel_context *context);

#endif
