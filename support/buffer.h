/* A growing output buffer. Without memory the output is dropped, and the context fails. */
#ifndef SUPPORT_BUFFER_H
#define SUPPORT_BUFFER_H

#include "support/text.h"

#include <stdarg.h>

/* Output is drained in multiples of this size: large enough to make system calls rare, and small enough to
 * stay in the cache. A file system writes aligned pieces in about half the time of unaligned ones. */
enum { DRAIN_UNIT = 128 * 1024 };

typedef struct Buffer {
    char *data;
    size_t length, capacity;
    Context *context;
    /* May be NULL. A buffer that must grow first passes its whole DRAIN_UNITs to this function, and keeps
     * only the rest. The function writes `length` bytes, or fails the context. */
    void (*drain)(struct Buffer *buffer);
    void *user;
} Buffer;

static inline Buffer buffer_make(Context *context)
{
    return (Buffer){.context = context};
}

void buffer_release(Buffer *buffer);
/* Passes all the contents to `drain`, and empties the buffer. */
void buffer_flush(Buffer *buffer);
bool buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and a NUL. Returns false without memory. */
static inline bool buffer_reserve(Buffer *buffer, size_t extra)
{
    return buffer->capacity - buffer->length > extra || buffer_grow(buffer, extra);
}

static inline void put_bytes(Buffer *buffer, const void *bytes, size_t count)
{
    if (count && buffer_reserve(buffer, count)) {
        memcpy(buffer->data + buffer->length, bytes, count);
        buffer->length += count;
    }
}

static inline void put_text(Buffer *buffer, Text text)
{
    put_bytes(buffer, text.data, text.length);
}

static inline void put_string(Buffer *buffer, const char *string)
{
    put_bytes(buffer, string, strlen(string));
}

static inline void put_char(Buffer *buffer, char character)
{
    if (buffer_reserve(buffer, 1))
        buffer->data[buffer->length++] = character;
}

void put_unsigned(Buffer *buffer, uint64_t value);
void put_signed(Buffer *buffer, int64_t value);
void put_hex(Buffer *buffer, uint64_t value, unsigned digits, bool upper_case);
void put_repeated(Buffer *buffer, char character, size_t count);
/* For messages only: printf is too slow to use once per instruction. */
PRINTF_LIKE(2) void put_format(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void put_format_list(Buffer *buffer, const char *format,
                                                           va_list arguments);
/* The contents with a NUL after them, valid until the buffer changes. */
const char *buffer_string(Buffer *buffer);
/* Moves the contents to the arena, as text_copy would copy them, and releases the buffer. */
Text buffer_to_text(Arena *arena, Buffer *buffer);
/* Formats a text in the arena. The text ends in a NUL, and is empty if memory runs out. */
PRINTF_LIKE(2) Text arena_format(Arena *arena, const char *format, ...);

#endif
