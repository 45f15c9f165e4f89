/* The IR is the first document, after `--- |`, and each of its lines is indented by two spaces. Each function
 * is a document from `---` to `...`. */
#include "reduce_text.h"

#include <stdbool.h>
#include <string.h>

/* Copies a text, but for the chosen sites. */
typedef struct Editor {
    const char *copied; /* The text before this has been written or dropped. */
    size_t first, count, sites;
    FILE *out;
} Editor;

/* Counts a site. If it is chosen, the text from `start` to `end` is dropped. */
static bool drop_if_chosen(Editor *editor, const char *start, const char *end)
{
    size_t site = editor->sites++;
    if (site < editor->first || site - editor->first >= editor->count)
        return false;
    (void)fwrite(editor->copied, 1, (size_t)(start - editor->copied), editor->out);
    editor->copied = end;
    return true;
}

static size_t finish(const Editor *editor)
{
    (void)fputs(editor->copied, editor->out);
    return editor->sites;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* Returns the first line from `line` on that starts with the prefix, or else the end of the text. */
static const char *find_line(const char *line, const char *prefix)
{
    while (*line && !starts_with(line, prefix))
        line = next_line(line);
    return line;
}

static const char *end_of_ir(const char *text)
{
    return starts_with(text, "--- |") ? find_line(text, "...") : text;
}

size_t erase_functions(const char *text, size_t first, size_t count, FILE *out)
{
    Editor editor = {text, first, count, 0, out};
    for (const char *start = end_of_ir(text), *end; *(start = find_line(start, "---")); start = end) {
        end = next_line(find_line(start, "..."));
        drop_if_chosen(&editor, start, end);
    }
    return finish(&editor);
}

static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._";

/* The length of a name, which may be quoted, with its sigil. */
static size_t name_length(const char *name)
{
    return name[1] == '"' ? 3 + strcspn(name + 2, "\"\n") : 1 + strspn(name + 1, NAME_CHARACTERS);
}

/* Whether the name occurs in the text outside the entity from `start` to `end`. A global's name also occurs
 * without its sigil, as the name of a MIR function. */
static bool is_named_elsewhere(const char *text, const char *name, const char *start, const char *end)
{
    size_t length = name_length(name);
    for (const char *at = text; (at = strchr(at, *name)); at++)
        if ((at < start || at >= end) && strncmp(at, name, length) == 0 && name_length(at) == length)
            return true;
    if (*name != '@')
        return false;
    for (const char *line = end; *(line = find_line(line, "name:")); line = next_line(line)) {
        const char *value = line + strlen("name:") + strspn(line + strlen("name:"), " '\"");
        bool is_quoted = name[1] == '"';
        size_t bare = is_quoted ? length - 3 : length - 1;
        if (strncmp(value, name + 1 + is_quoted, bare) == 0 && strchr("'\"\n", value[bare]))
            return true;
    }
    return false;
}

/* Returns the line after the entity that starts on this line. A definition may have its whole body on one
 * line. */
static const char *end_of_entity(const char *line)
{
    const char *next = next_line(line), *last = next - 1;
    while (last > line && strchr(" \n", *last))
        last--;
    return starts_with(line, "  define ") && *last != '}' ? next_line(find_line(line, "  }")) : next;
}

size_t erase_ir_bodies(const char *text, size_t first, size_t count, FILE *out)
{
    static const char stub[] = "    unreachable\n  }\n";
    Editor editor = {text, first, count, 0, out};
    for (const char *line = text, *stop = end_of_ir(text); line < stop; line = end_of_entity(line)) {
        const char *body = next_line(line), *end = end_of_entity(line);
        if (end > body && end <= stop && !starts_with(body, stub) && drop_if_chosen(&editor, body, end))
            (void)fputs(stub, out);
    }
    return finish(&editor);
}

/* The length of an attachment, such as `, !dbg !7`, that starts here; or 0. */
static size_t attachment_length(const char *start)
{
    const char *at = start + (*start == ',');
    if (!starts_with(at, " !") || name_length(at + 1) == 1)
        return 0;
    at += 1 + name_length(at + 1);
    size_t digits = starts_with(at, " !") ? strspn(at + 2, "0123456789") : 0;
    return digits ? (size_t)(at - start) + 2 + digits : 0;
}

/* Copies the text without metadata, if `out` is not NULL. Returns false if a reference would remain. */
static bool copy_without_metadata(const char *text, FILE *out)
{
    for (const char *at = text; *at;) {
        size_t skipped = starts_with(at, "\n  !") ? 1 + strcspn(at + 1, "\n") : attachment_length(at);
        if (*at == '!' && at[1] >= '0' && at[1] <= '9')
            return false;
        if (out && !skipped)
            (void)fputc(*at, out);
        at += skipped ? skipped : 1;
    }
    return true;
}

size_t erase_ir_metadata(const char *text, size_t first, size_t count, FILE *out)
{
    bool has_site = strstr(text, "\n  !") && copy_without_metadata(text, NULL);
    if (has_site && !first && count)
        copy_without_metadata(text, out);
    else
        (void)fputs(text, out);
    return has_site;
}

size_t erase_ir_entities(const char *text, size_t first, size_t count, FILE *out)
{
    Editor editor = {text, first, count, 0, out};
    for (const char *line = next_line(text), *stop = end_of_ir(text); line < stop;
         line = end_of_entity(line)) {
        const char *end = end_of_entity(line);
        if (starts_with(line, "  target ") || end > stop)
            continue;
        bool is_function = starts_with(line, "  define ") || starts_with(line, "  declare ");
        const char *name = line + strcspn(line, is_function ? "@\n" : "@%!#$\n");
        if (*name == '\n' || !is_named_elsewhere(text, name, line, end))
            drop_if_chosen(&editor, line, end);
    }
    return finish(&editor);
}

size_t erase_tables(const char *text, size_t first, size_t count, FILE *out)
{
    Editor editor = {text, first, count, 0, out};
    for (const char *line = end_of_ir(text), *end; *line; line = end) {
        const char *last_item = line;
        for (end = next_line(line); *end == ' '; end = next_line(end))
            last_item = starts_with(end, "  - ") ? end : last_item;
        if (starts_with(line, "constants:") || starts_with(line, "jumpTable:"))
            drop_if_chosen(&editor, line, end);
        else if (starts_with(line, "stack:") || starts_with(line, "fixedStack:"))
            drop_if_chosen(&editor, last_item == next_line(line) ? line : last_item, end);
    }
    return finish(&editor);
}
