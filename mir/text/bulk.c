#include "mir/text/bulk.h"

#include "mir/text/syntax.h"

static inline bool skip_literal(const char **at, const char *literal)
{
    bool is_there = strncmp(*at, literal, strlen(literal)) == 0;
    *at += is_there ? strlen(literal) : 0;
    return is_there;
}

bool scan_register_row(const char **at, Text *id, Text *class_name)
{
    const char *next = *at;
    if (!skip_literal(&next, "  - { id: "))
        return false;
    *id = word_at(next);
    next += id->length;
    if (!skip_literal(&next, ", class: "))
        return false;
    *class_name = word_at(next);
    next += class_name->length;
    if (skip_literal(&next, ", preferred-register: ''"))
        skip_literal(&next, ", flags: [  ]");
    if (!skip_literal(&next, " }\n"))
        return false;
    *at = next;
    return true;
}

/* The rows from `start` on, if the next key follows them. */
static Text register_rows(const char *start)
{
    const char *end = start;
    for (Text id, class_name; scan_register_row(&end, &id, &class_name);)
        continue;
    return text_between(start, *end >= 'a' && *end <= 'z' ? end : start);
}

static bool is_plain_ascii(Text text)
{
    uint8_t is_other = 0;
    for (size_t i = 0; i < text.length; i++)
        is_other |= ((uint8_t)(text.data[i] - ' ') > '~' - ' ') & (text.data[i] != '\n');
    return !is_other;
}

/* The lines from `start` on, if they are indented by two blanks and the end of the document follows them. */
static Text block_lines(const char *start)
{
    const char *end = start;
    if (strspn(start, " ") != 2 || start[2] == '\n')
        return (Text){start, 0};
    for (const char *line_end; end[0] == ' ' && end[1] == ' ' && (line_end = strchr(end, '\n'));)
        end = line_end + 1;
    Text lines = text_between(start, end);
    return skip_literal(&end, "...\n") && is_plain_ascii(lines) ? lines : (Text){start, 0};
}

Bulk bulk_after(const char *line)
{
    if (skip_literal(&line, "registers:\n"))
        return (Bulk){register_rows(line), false};
    if (skip_literal(&line, "--- |\n") || skip_literal(&line, "body:             |\n"))
        return (Bulk){block_lines(line), true};
    return (Bulk){{line, 0}, false};
}

Text next_bulk(const char *line)
{
    for (;; line++) {
        Text lines = *line == ' ' ? (Text){0} : bulk_after(line).lines;
        if (lines.length)
            return lines;
        line += strcspn(line, "\n");
        if (!*line)
            return (Text){line, 0};
    }
}

Text bulk_block_text(Arena *arena, Text lines)
{
    char *text = arena_allocate(arena, lines.length), *at = text;
    if (!text)
        return TEXT("");
    while (lines.length) {
        Text line = text_drop(text_split(&lines, '\n'), 2);
        memcpy(at, line.data, line.length);
        at += line.length;
        *at++ = '\n';
    }
    *at = '\0';
    return text_between(text, at);
}
