/* Brings input into memory, by reading or mapping it, in the one form that the readers expect: UTF-8 with LF
 * line ends, and a NUL after it. */
#define _DEFAULT_SOURCE /* For madvise and MAP_ANONYMOUS. */
#include "support/source.h"

#include "support/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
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

static size_t byte_order_mark_length(Text text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return text_starts_with(text, mark) ? sizeof mark - 1 : 0;
}

/* Makes a Source of `text`, which a NUL must follow. Fails, and returns NULL, if it is plainly not text. */
static Source *create_source(Arena *arena, const char *name, Text text)
{
    Context *context = arena->context;
    Source *source = ARENA_NEW(arena, Source);
    if (!source)
        return NULL;
    source->name = text_copy(arena, text_of(name)).data;
    source->text = text;
    if (text.length > LIMIT_INPUT_BYTES)
        fail(context, NOWHERE, "%s is larger than the limit of %d bytes", name, LIMIT_INPUT_BYTES);
    else if (text_starts_with(source->text, "BC\xc0\xde"))
        fail(context, NOWHERE, "%s is LLVM bitcode; make text of it with llvm-dis or clang -S", name);
    else if (text_starts_with(source->text, "\xff\xfe") || text_starts_with(source->text, "\xfe\xff"))
        fail(context, NOWHERE, "%s is UTF-16; save it as UTF-8", name);
    else if (strlen(text.data) != text.length)
        fail(context, location_at(source, text.data + strlen(text.data)),
             "a NUL byte: this is not a text file in UTF-8");
    return context->failed ? NULL : source;
}

/* Drops the byte-order mark and the carriage returns in place, and makes a Source of the rest. `data` has
 * room for a NUL after `length` bytes. */
static const Source *normalize_source(Arena *arena, const char *name, char *data, size_t length)
{
    size_t mark = byte_order_mark_length((Text){data, length});
    data += mark;
    length = drop_carriage_returns(data, length - mark);
    data[length] = '\0';
    return create_source(arena, name, (Text){data, length});
}

const Source *source_from_memory(Arena *arena, const char *name, Text text)
{
    char *data = arena_allocate(arena, text.length + 1);
    if (!data)
        return NULL;
    if (text.length)
        memcpy(data, text.data, text.length);
    return normalize_source(arena, name, data, text.length);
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
            return normalize_source(arena, name, bytes.items, bytes.count);
        if (count > 0) {
            bytes.count += (uint32_t)count;
        } else if (errno != EINTR) {
            fail(arena->context, NOWHERE, "cannot read %s: %s", name, strerror(errno));
            return NULL;
        }
    }
}

/* The pages of a mapped file are dropped whenever readers have passed at least this many bytes. So a smaller
 * file gains nothing by mapping. */
enum { WINDOW_BYTES = 256 << 10 };

/* The whole pages of a file, and then an ordinary page with the rest of the file and the NUL. So the text
 * ends even if the file grows. */
typedef struct FileMapping {
    char *start;
    size_t file_bytes, total_bytes;
    int descriptor;
    struct stat status;  /* Of the file when it was mapped. */
    size_t passed_bytes; /* The bytes that readers have passed since pages were last dropped. */
} FileMapping;

/* Maps the file, and returns its text. Returns no data if the file has to be read instead: if it is small, is
 * not a regular file, or has carriage returns to drop. */
static Text map_pages(FileMapping *mapping, int descriptor)
{
    struct stat status;
    long page = sysconf(_SC_PAGESIZE);
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size <= WINDOW_BYTES ||
        status.st_size >= LIMIT_INPUT_BYTES || page <= 0)
        return (Text){0};
    size_t size = (size_t)status.st_size, rest = size % (size_t)page, whole = size - rest;
    char *start =
        mmap(NULL, whole + (size_t)page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return (Text){0};
    *mapping = (FileMapping){start, whole, whole + (size_t)page, descriptor, status};
    if (mmap(start, whole, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED &&
        pread(descriptor, start + whole, rest, (off_t)whole) == (ssize_t)rest && !memchr(start, '\r', size))
        return (Text){start, size};
    munmap(start, mapping->total_bytes);
    return (Text){0};
}

static const Source *map_or_read(Arena *arena, const char *name, int descriptor)
{
    FileMapping *mapping = ARENA_NEW(arena, FileMapping);
    Text text = mapping ? map_pages(mapping, descriptor) : (Text){0};
    if (!text.data)
        return read_all(arena, name, descriptor);
    Source *source = create_source(arena, name, text_drop(text, byte_order_mark_length(text)));
    if (source)
        source->mapping = mapping;
    else
        munmap(mapping->start, mapping->total_bytes);
    return source;
}

static const Source *open_source(Arena *arena, const char *path, bool may_map)
{
    if (strcmp(path, "-") == 0)
        return read_all(arena, "<stdin>", STDIN_FILENO);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(arena->context, NOWHERE, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    const Source *source = (may_map ? map_or_read : read_all)(arena, path, descriptor);
    if (!source || !source->mapping)
        close(descriptor);
    return source;
}

const Source *source_from_file(Arena *arena, const char *path)
{
    return open_source(arena, path, false);
}

const Source *source_map_file(Arena *arena, const char *path)
{
    return open_source(arena, path, true);
}

void source_unmap(const Source *source)
{
    if (!source || !source->mapping)
        return;
    munmap(source->mapping->start, source->mapping->total_bytes);
    close(source->mapping->descriptor);
}

bool source_check_unchanged(Context *context, const Source *source)
{
    struct stat now;
    if (!source->mapping || fstat(source->mapping->descriptor, &now) != 0)
        return true;
    const struct stat *then = &source->mapping->status;
    return (now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == then->st_mtim.tv_nsec) ||
           fail(context, NOWHERE, "%s changed while it was being compiled; compile it again", source->name);
}

/* The system maps the neighbours of each page that is touched, and readers do not go strictly in order. So
 * the whole file is dropped each time. The windows grow with the file, which keeps the work linear. */
void source_passed(const Source *source, size_t bytes)
{
    enum { MOST_WINDOWS = 64 };
    FileMapping *mapping = source->mapping;
    if (!mapping)
        return;
    mapping->passed_bytes += bytes;
    if (mapping->passed_bytes < MAX(WINDOW_BYTES, mapping->file_bytes / MOST_WINDOWS))
        return;
    mapping->passed_bytes = 0;
    (void)madvise(mapping->start, mapping->file_bytes, MADV_DONTNEED);
}
