/* Finds the text of source lines: in the debug information if clang embedded the source, and otherwise in the
 * file that it names, if the host allows reading it. */
#include "targets/bpf/btf/lines.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COLUMN_BITS = 10, LINE_BITS = 22 };
enum { LARGEST_SOURCE = 64 << 20 }; /* Bounds the memory that a file name in the input can cost. */

typedef struct BtfSourceFile {
    uint32_t name;
    ARRAY(Text) lines;
} BtfSourceFile;

/* The text of a line is optional, so a file that is missing, unreadable or too large counts as empty. */
static Text read_if_possible(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE)
        return TEXT("");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return TEXT("");
    char *bytes = arena_allocate(arena, (size_t)status.st_size);
    ssize_t count = bytes ? read(descriptor, bytes, (size_t)status.st_size) : 0;
    close(descriptor);
    return count > 0 ? (Text){bytes, (size_t)count} : TEXT("");
}

/* Drops a byte-order mark and the CR of each CRLF. A line ends at a NUL, as a string of BTF does. */
static void split_lines(Arena *arena, BtfSourceFile *file, Text text)
{
    text = text_drop(text, text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0);
    while (text.length && !arena->context->failed) {
        Text line = text_split(&text, '\n');
        if (line.length && line.data[line.length - 1] == '\r')
            line.length--;
        ARRAY_PUSH(arena, file->lines, text_split(&line, '\0'));
    }
}

static Text path_of(Arena *arena, const DebugNode *file)
{
    Text name = metadata_string(arena, file->filename), directory = metadata_string(arena, file->directory);
    if (!directory.length || text_starts_with(name, "/"))
        return text_copy(arena, name);
    return arena_format(arena, "%.*s/%.*s", TEXT_FORMAT(directory), TEXT_FORMAT(name));
}

static BtfSourceFile *file_at(BtfLines *lines, Text value)
{
    Arena *arena = lines->table->arena;
    DebugNode node = debug_node_at(lines->module, value);
    Text path = path_of(arena, &node);
    TableEntry *entry = table_insert(arena, &lines->files_by_path, path);
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    BtfSourceFile *file = entry->value = ARENA_NEW(arena, BtfSourceFile);
    if (file) {
        file->name = btf_string(lines->table, path);
        if (node.source.length)
            split_lines(arena, file, metadata_string(arena, node.source));
        else if (lines->module->reads_source_files)
            split_lines(arena, file, read_if_possible(arena, path.data));
    }
    return file;
}

static BtfLine line_of(BtfLines *lines, const BtfSourceFile *file, uint64_t line, uint64_t column)
{
    if (!file)
        return (BtfLine){0};
    bool has_text = line >= 1 && line <= file->lines.count;
    uint64_t position = MIN(line, low_mask(LINE_BITS)) << COLUMN_BITS | MIN(column, low_mask(COLUMN_BITS));
    return (BtfLine){file->name, has_text ? btf_string(lines->table, file->lines.items[line - 1]) : 0,
                     (uint32_t)position};
}

BtfLine btf_line(BtfLines *lines, Text scope, uint64_t line, uint64_t column)
{
    TableEntry *entry = table_insert(lines->table->arena, &lines->files_by_scope, scope);
    if (entry && !entry->value)
        entry->value = file_at(lines, metadata_field(metadata_resolve(lines->module, scope), "file"));
    return line_of(lines, entry ? entry->value : NULL, line, column);
}

BtfLine btf_line_in_file(BtfLines *lines, Text file, uint64_t line)
{
    return line_of(lines, file_at(lines, file), line, 0);
}
