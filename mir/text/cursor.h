/* Writes into a Buffer through a pointer, the cursor, which is faster than the put_* functions because most
 * writes do not check the capacity.
 *
 * Between begin_writing and end_writing, each write_* function takes the cursor and returns it advanced. It
 * relies on WRITING_ROOM free bytes after the cursor, which is enough for punctuation and numbers. So a loop
 * must call keep_room once for each item, and text of unbounded length must go through write_checked. The
 * buffer's `length` is stale meanwhile: to call a put_* function, end writing and resume it afterwards. */
#ifndef MIR_TEXT_CURSOR_H
#define MIR_TEXT_CURSOR_H

#include "support/buffer.h"

/* The longest run of unchecked writes is a memory operand, of about 230 bytes. */
enum { WRITING_ROOM = 512 };

#define WRITE_LITERAL(at, literal) write_text(at, TEXT(literal))

/* Returns a cursor with room for `extra` bytes besides WRITING_ROOM, or NULL when memory runs out. */
static inline char *begin_writing(Buffer *out, size_t extra)
{
    return buffer_reserve(out, extra + WRITING_ROOM) ? out->data + out->length : NULL;
}

static inline void end_writing(Buffer *out, const char *at)
{
    out->length = (size_t)(at - out->data);
}

/* Like begin_writing, for a buffer on which that has succeeded before. It never returns NULL: without memory
 * the output is lost anyway, so the cursor goes back to the start of the buffer. */
char *resume_writing(Buffer *out);
/* The slow path of write_checked, which grows or drains the buffer. */
char *write_beyond_room(Buffer *out, const char *at, Text text);

static inline bool has_room(const Buffer *out, const char *at, size_t extra)
{
    return (size_t)(out->data + out->capacity - at) > extra + WRITING_ROOM;
}

/* Renews the room after the cursor, which may move. */
static inline char *keep_room(Buffer *out, char *at)
{
    return UNLIKELY(!has_room(out, at, 0)) ? write_beyond_room(out, at, TEXT("")) : at;
}

/* The caller must know that the text fits. */
static inline char *write_text(char *at, Text text)
{
    memcpy(at, text.data, text.length);
    return at + text.length;
}

/* Writes text of any length, and renews the room after it. */
static inline char *write_checked(Buffer *out, char *at, Text text)
{
    return UNLIKELY(!has_room(out, at, text.length)) ? write_beyond_room(out, at, text)
                                                     : write_text(at, text);
}

static inline char *write_number(char *at, uint64_t value)
{
    char *last = at;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        last++;
    for (char *digit = last; digit > at; value /= 10)
        *digit-- = (char)('0' + value % 10);
    *at = (char)('0' + value);
    return last + 1;
}

static inline char *write_signed(char *at, int64_t value)
{
    *at = '-';
    return write_number(at + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

#endif
