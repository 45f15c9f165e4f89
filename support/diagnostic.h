/* Source texts, and messages that point into them. */
#ifndef SUPPORT_DIAGNOSTIC_H
#define SUPPORT_DIAGNOSTIC_H

#include "support/buffer.h"

/* A file, or a block within a YAML file. A NUL follows the text. */
typedef struct Source {
    const char *name;
    Text text;
    uint32_t lines_before, indent; /* Where a block stands in its file. */
    /* For a scalar whose lines YAML may have joined: the file, and where the text starts there. */
    const struct Source *file;
    uint32_t start;
    struct FileMapping *mapping; /* NULL unless the text is mapped from its file; see support/source.h. */
} Source;

/* Lines and columns are counted only when a message needs them. */
typedef struct Location {
    const Source *source;
    uint32_t offset;
} Location;

#define NOWHERE ((Location){NULL, 0})

static inline Location location_at(const Source *source, const char *position)
{
    return (Location){source, (uint32_t)(position - source->text.data)};
}

/* The line in the file, from 1. The location must have a source. */
unsigned location_line(Location location);

/* Both drop a byte-order mark and the CR of each CRLF, and return NULL after an error. The path "-" is
 * standard input. */
const Source *source_from_file(Arena *arena, const char *path);
const Source *source_from_memory(Arena *arena, const char *name, Text text);

/* An error also fails the context. */
void report(Context *context, gisel_severity severity, Location location, const char *message);
/* For a place in a file whose text is unknown. `file` may be NULL. */
void report_in(Context *context, gisel_severity severity, const char *file, unsigned line, unsigned column,
               const char *message);
/* Fails the context. Returns false, for `return fail(...)`. */
REPORTS_LIKE_PRINTF(3) bool fail(Context *context, Location location, const char *format, ...);
__attribute__((format(printf, 3, 0))) bool fail_list(Context *context, Location location, const char *format,
                                                     va_list arguments);
REPORTS_LIKE_PRINTF(3) void warn(Context *context, Location location, const char *format, ...);

#endif
