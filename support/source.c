/* Brings input into memory, in the one form that the readers expect. */
#include "support/diagnostic.h"
#include "support/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Turns each CRLF into LF, and returns the new length. In a file without any LF, each CR becomes LF. */
static size_t drop_carriage_returns(char *data, size_t length)
{
    const char *first = memchr(data, '\r', length);
    if (!first)
        return length;
    if (!memchr(data, '\n', length)) {
        for (size_t i = 0; i < length; i++)
            if (data[i] == '\r')
                data[i] = '\n';
        return length;
    }
    size_t kept = (size_t)(first - data);
    for (size_t i = kept; i < length; i++)
        if (data[i] != '\r' || i + 1 == length || data[i + 1] != '\n')
            data[kept++] = data[i];
    return kept;
}

/* `data` has room for a NUL after `length` bytes. */
static const Source *make_source(Arena *arena, const char *name, char *data, size_t length)
{
    Context *context = arena->context;
    Source *source = ARENA_NEW(arena, Source);
    if (!source)
        return NULL;
    if (text_starts_with((Text){data, length}, "\xef\xbb\xbf")) {
        data += 3;
        length -= 3;
    }
    length = drop_carriage_returns(data, length);
    data[length] = '\0';
    source->name = text_copy(arena, text_of(name)).data;
    source->text = (Text){data, length};
    if (length > LIMIT_INPUT_BYTES)
        fail(context, NOWHERE, "%s is larger than the limit of %d bytes", name, LIMIT_INPUT_BYTES);
    else if (text_starts_with(source->text, "BC\xc0\xde"))
        fail(context, NOWHERE, "%s is LLVM bitcode; make text of it with llvm-dis or clang -S", name);
    else if (text_starts_with(source->text, "\xff\xfe") || text_starts_with(source->text, "\xfe\xff"))
        fail(context, NOWHERE, "%s is UTF-16; save it as UTF-8", name);
    else if (strlen(data) != length)
        fail(context, location_at(source, data + strlen(data)),
             "a NUL byte: this is not a text file in UTF-8");
    return context->failed ? NULL : source;
}

const Source *source_from_memory(Arena *arena, const char *name, Text text)
{
    char *data = arena_allocate(arena, text.length + 1);
    if (!data)
        return NULL;
    if (text.length)
        memcpy(data, text.data, text.length);
    return make_source(arena, name, data, text.length);
}

static const Source *read_all(Arena *arena, const char *name, int descriptor)
{
    struct stat status;
    ARRAY(char) bytes = {0};
    size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    /* One byte more than the file has, so that the read which finds its end needs no growth. */
    for (size_t wanted = MAX(expected + 1, 4096);; wanted = (size_t)bytes.count + 1) {
        if (wanted > LIMIT_INPUT_BYTES) {
            fail(arena->context, NOWHERE, "%s is larger than the limit of %d bytes", name, LIMIT_INPUT_BYTES);
            return NULL;
        }
        if (!ARRAY_RESERVE(arena, bytes, wanted))
            return NULL;
        ssize_t count = read(descriptor, bytes.items + bytes.count, bytes.capacity - bytes.count);
        if (count == 0)
            return make_source(arena, name, bytes.items, bytes.count);
        if (count > 0) {
            bytes.count += (uint32_t)count;
        } else if (errno != EINTR) {
            fail(arena->context, NOWHERE, "cannot read %s: %s", name, strerror(errno));
            return NULL;
        }
    }
}

const Source *source_from_file(Arena *arena, const char *path)
{
    if (strcmp(path, "-") == 0)
        return read_all(arena, "<stdin>", STDIN_FILENO);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(arena->context, NOWHERE, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    const Source *source = read_all(arena, path, descriptor);
    close(descriptor);
    return source;
}
