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

/* Valid only during the call of the handler. */
typedef struct gisel_diagnostic {
    size_t size;
    gisel_severity severity;
    const char *file;      /* NULL if the message is about no file. */
    unsigned line, column; /* From 1; 0 if unknown. */
    const char *message;
    const char *text; /* All of the above, the source line and a caret, ready to print. */
} gisel_diagnostic;

/* Set `size` to sizeof of the struct, or the call fails; a field left zero takes its default. This holds for
 * all options. */
typedef struct gisel_context_options {
    size_t size;
    void *user; /* Passed to the functions below. */
    /* Gets each warning, and the first error of a call. It must not use the context. */
    void (*diagnose)(void *user, const gisel_diagnostic *diagnostic);
    /* Give both or neither. `allocate` may return NULL, which fails the current call cleanly. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
} gisel_context_options;

/* Such as "0.1.0". The string is static. */
GISEL_API const char *gisel_version(void);

/* `options` may be NULL. Returns NULL without memory, or if the options are unsound. The caller destroys the
 * context, after the objects made in it. */
GISEL_API gisel_context *gisel_context_create(const gisel_context_options *options);
GISEL_API void gisel_context_destroy(gisel_context *context);

/* Why the last call failed, or NULL. The context owns the text until the next call. A NULL context has
 * an error too. */
GISEL_API const char *gisel_context_error(const gisel_context *context);

#endif
