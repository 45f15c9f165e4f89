/* The slow paths of a Buffer, and the printing of numbers without printf. */
#include "support/buffer.h"

#include <stdio.h>

void buffer_release(Buffer *buffer)
{
    context_release(buffer->context, buffer->data);
    *buffer = buffer_make(buffer->context);
}

void buffer_flush(Buffer *buffer)
{
    if (buffer->length && !buffer->context->failed)
        buffer->drain(buffer);
    buffer->length = 0;
}

bool buffer_grow(Buffer *buffer, size_t extra)
{
    if (buffer->drain && buffer->length >= DRAIN_UNIT) {
        size_t rest = buffer->length % DRAIN_UNIT, whole = buffer->length - rest;
        buffer->length = whole;
        buffer_flush(buffer);
        memcpy(buffer->data, buffer->data + whole, rest);
        buffer->length = rest;
        if (buffer->capacity - rest > extra)
            return true;
    }
    size_t capacity = extra > PTRDIFF_MAX ? extra : MAX(buffer->length + extra + 256, buffer->capacity * 2);
    /* A full buffer drains only if it holds a whole DRAIN_UNIT, so it gets somewhat more room than that.
     * Output of a few kilobytes does without, since the C library maps and unmaps a block of that size. */
    if (buffer->drain && capacity > DRAIN_UNIT / 16)
        capacity = MAX(capacity, DRAIN_UNIT + DRAIN_UNIT / 8);
    char *data = context_reallocate(buffer->context, buffer->data, buffer->length, capacity);
    if (!data)
        return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void put_unsigned(Buffer *buffer, uint64_t value)
{
    enum { MAX_DIGITS = 20 };
    if (!buffer_reserve(buffer, MAX_DIGITS))
        return;
    size_t digits = 1;
    for (uint64_t bound = 10; digits < MAX_DIGITS && value >= bound; bound *= 10)
        digits++;
    buffer->length += digits;
    for (char *at = buffer->data + buffer->length; digits--; value /= 10)
        *--at = (char)('0' + value % 10);
}

void put_signed(Buffer *buffer, int64_t value)
{
    if (value < 0)
        put_char(buffer, '-');
    put_unsigned(buffer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void put_hex(Buffer *buffer, uint64_t value, unsigned digits, bool upper_case)
{
    const char *alphabet = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    while (digits--)
        put_char(buffer, alphabet[value >> (digits * 4) & 15]);
}

void put_repeated(Buffer *buffer, char character, size_t count)
{
    if (buffer_reserve(buffer, count)) {
        memset(buffer->data + buffer->length, character, count);
        buffer->length += count;
    }
}

void put_format_list(Buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length > 0 && buffer_reserve(buffer, (size_t)length))
        buffer->length +=
            (size_t)vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
}

void put_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_list(buffer, format, arguments);
    va_end(arguments);
}

Text buffer_to_text(Arena *arena, Buffer *buffer)
{
    Text text = text_copy(arena, (Text){buffer->data, buffer->length});
    buffer_release(buffer);
    return text;
}

Text arena_format(Arena *arena, const char *format, ...)
{
    Buffer buffer = buffer_make(arena->context);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&buffer, format, arguments);
    va_end(arguments);
    Text text = text_copy(arena, (Text){buffer.data, buffer.length});
    buffer_release(&buffer);
    return text;
}

const char *buffer_string(Buffer *buffer)
{
    if (!buffer_reserve(buffer, 0))
        return "";
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}
