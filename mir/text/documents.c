#include "mir/text/documents.h"

#include "support/limits.h"

#include <yaml.h>

/* A place in the file, both as libyaml counts and as messages do. libyaml's columns are characters, and its
 * lines also end at CR, U+0085, U+2028 and U+2029. */
typedef struct Cursor {
    size_t yaml_line, yaml_column;
    uint32_t offset, line;
} Cursor;

struct YamlReader {
    Context *context;
    const Source *file;
    yaml_parser_t parser;
    yaml_event_t event;
    bool is_at_document;  /* The event is the first of a document's content. */
    Cursor start, cursor; /* Where libyaml's input starts, and the last mark. */
};

/* ---- Input ---- */

/* llc's tests often end a document before they have begun one, which libyaml refuses. Its input therefore
 * starts after such lines. */
static Cursor after_stray_document_ends(const char *text)
{
    Cursor start = {0};
    uint32_t line = 0;
    for (const char *at = text; *at; at += *at == '\n') {
        bool is_end = strncmp(at, "...", 3) == 0;
        at += is_end ? 3 : 0;
        at += strspn(at, " \t");
        if (*at && *at != '#' && *at != '\n')
            break;
        at += strcspn(at, "\n");
        line++;
        if (is_end && *at)
            start = (Cursor){.offset = (uint32_t)(at + 1 - text), .line = line};
    }
    return start;
}

/* ---- Positions ---- */

/* The line breaks of YAML 1.1 other than LF. A pair comes before its first half. */
static const struct {
    Text bytes;
    const char *name;
} other_breaks[] = {
    {TEXT_INITIALIZER("\r\n"), "a carriage return"}, {TEXT_INITIALIZER("\r"), "a carriage return"},
    {TEXT_INITIALIZER("\xc2\x85"), "U+0085"},        {TEXT_INITIALIZER("\xe2\x80\xa8"), "U+2028"},
    {TEXT_INITIALIZER("\xe2\x80\xa9"), "U+2029"},
};

/* In bytes; 0 if `text` starts with no line break. */
static uint32_t line_break_length(Text text)
{
    if (text.data[0] == '\n')
        return 1;
    for (size_t i = 0; i < COUNT_OF(other_breaks); i++)
        if (text_starts_with(text, other_breaks[i].bytes.data))
            return (uint32_t)other_breaks[i].bytes.length;
    return 0;
}

/* Marks mostly move forward, so the cursor goes over the file about once. */
static uint32_t offset_of(YamlReader *reader, yaml_mark_t mark)
{
    Text text = reader->file->text;
    Cursor at = reader->cursor;
    if (mark.line < at.yaml_line || (mark.line == at.yaml_line && mark.column < at.yaml_column))
        at = reader->start;
    while (at.offset < text.length && (at.yaml_line < mark.line || at.yaml_column < mark.column)) {
        bool is_ascii_text = (signed char)text.data[at.offset] >= ' ';
        uint32_t length = is_ascii_text ? 0 : line_break_length(text_drop(text, at.offset));
        if (!length) {
            at.yaml_column++;
            for (at.offset++; (text.data[at.offset] & 0xc0) == 0x80;) /* UTF-8's continuation bytes. */
                at.offset++;
        } else if (at.yaml_line < mark.line) {
            at.offset += length;
            at = (Cursor){at.yaml_line + 1, 0, at.offset, at.line + (text.data[at.offset - 1] == '\n')};
        } else {
            break;
        }
    }
    reader->cursor = at;
    return at.offset;
}

/* The name of a line break that lies before `offset` in what an editor shows as one line; NULL if none does.
 */
static const char *hidden_break_before(Text text, uint32_t offset)
{
    for (; offset && text.data[offset - 1] != '\n'; offset--)
        for (size_t i = 0; i < COUNT_OF(other_breaks); i++)
            if (text_starts_with(text_drop(text, offset - 1), other_breaks[i].bytes.data))
                return other_breaks[i].name;
    return NULL;
}

/* ---- Events ---- */

static Location event_location(YamlReader *reader)
{
    return (Location){reader->file, offset_of(reader, reader->event.start_mark)};
}

static bool fail_to_parse(YamlReader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        context_out_of_memory(reader->context);
        return false;
    }
    if (parser->error == YAML_READER_ERROR)
        return fail(reader->context,
                    (Location){reader->file, (uint32_t)(parser->problem_offset + reader->start.offset)},
                    "YAML must be text in UTF-8: %s", parser->problem);
    Location location = {reader->file, offset_of(reader, parser->problem_mark)};
    Location construct = {reader->file, offset_of(reader, parser->context_mark)};
    const char *hidden = hidden_break_before(reader->file->text, construct.offset);
    if (hidden)
        location = construct;
    if (hidden || (hidden = hidden_break_before(reader->file->text, location.offset)))
        return fail(reader->context, location, "malformed YAML: %s ends the line before here; remove it",
                    hidden);
    if (text_starts_with(text_drop(reader->file->text, location.offset), "\t"))
        return fail(reader->context, location, "malformed YAML: indent with spaces, not with a tab");
    return fail(reader->context, location, "malformed YAML: %s%s%s", parser->problem,
                parser->context ? " " : "", parser->context ? parser->context : "");
}

static bool advance(YamlReader *reader)
{
    yaml_event_delete(&reader->event);
    return !reader->context->failed &&
           (yaml_parser_parse(&reader->parser, &reader->event) || fail_to_parse(reader));
}

YamlReader *yaml_reader_open(Context *context, const Source *file)
{
    YamlReader *reader = context_allocate(context, sizeof *reader);
    if (!reader)
        return NULL;
    *reader = (YamlReader){.context = context, .file = file};
    if (!yaml_parser_initialize(&reader->parser)) {
        context_out_of_memory(context);
        context_release(context, reader);
        return NULL;
    }
    reader->start = reader->cursor = after_stray_document_ends(file->text.data);
    Text input = text_drop(file->text, reader->start.offset);
    yaml_parser_set_input_string(&reader->parser, (const unsigned char *)input.data, input.length);
    return reader;
}

void yaml_reader_close(YamlReader *reader)
{
    if (!reader)
        return;
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->parser);
    context_release(reader->context, reader);
}

bool yaml_reader_peek(YamlReader *reader, FieldKind *kind)
{
    const yaml_event_t *event = &reader->event;
    while (!reader->is_at_document) {
        bool follows_start = event->type == YAML_DOCUMENT_START_EVENT;
        if (event->type == YAML_STREAM_END_EVENT || !advance(reader))
            return false;
        reader->is_at_document =
            follows_start && (event->type != YAML_SCALAR_EVENT || event->data.scalar.length ||
                              event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE);
    }
    *kind = event->type == YAML_SCALAR_EVENT          ? FIELD_SCALAR
            : event->type == YAML_MAPPING_START_EVENT ? FIELD_MAP
                                                      : FIELD_LIST;
    return true;
}

static Text scalar_text(const YamlReader *reader, Arena *arena)
{
    return text_copy(arena,
                     (Text){(const char *)reader->event.data.scalar.value, reader->event.data.scalar.length});
}

static Field *read_field(YamlReader *reader, Arena *arena, unsigned depth);

static bool read_children(YamlReader *reader, Arena *arena, Field *parent, unsigned depth)
{
    const yaml_event_t *event = &reader->event;
    if (depth == LIMIT_YAML_NESTING)
        return fail(reader->context, event_location(reader), "YAML is nested deeper than the limit of %d",
                    LIMIT_YAML_NESTING);
    for (Field **link = &parent->first; advance(reader); link = &(*link)->next) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
            return true;
        Location key_location = event_location(reader);
        Text key = {0};
        if (parent->kind == FIELD_MAP) {
            if (event->type != YAML_SCALAR_EVENT)
                return fail(reader->context, key_location, "expected the name of a key");
            key = scalar_text(reader, arena);
            if (!advance(reader))
                return false;
        }
        if (!(*link = read_field(reader, arena, depth + 1)))
            return false;
        (*link)->key = key;
        (*link)->key_offset = key_location.offset;
    }
    return false;
}

static Field *read_field(YamlReader *reader, Arena *arena, unsigned depth)
{
    const yaml_event_t *event = &reader->event;
    Field *field = ARENA_NEW(arena, Field);
    if (!field)
        return NULL;
    field->offset = field->key_offset = event_location(reader).offset;
    field->line = reader->cursor.line;
    if (event->type == YAML_SCALAR_EVENT) {
        field->text = scalar_text(reader, arena);
        field->is_literal = event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
        field->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    } else if (event->type == YAML_ALIAS_EVENT) {
        fail(reader->context, event_location(reader), "gisel reads no YAML aliases; write the value out");
    } else {
        field->kind = event->type == YAML_MAPPING_START_EVENT ? FIELD_MAP : FIELD_LIST;
        field->is_flow = field->kind == FIELD_MAP
                             ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                             : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        read_children(reader, arena, field, depth);
    }
    return reader->context->failed ? NULL : field;
}

Field *yaml_reader_take(YamlReader *reader, Arena *arena)
{
    reader->is_at_document = false;
    return read_field(reader, arena, 0);
}

/* The blanks before the first character of a block that is not blank. */
static size_t first_indent(const char *text)
{
    size_t end = strspn(text, " \n"), start = end;
    while (start && text[start - 1] == ' ')
        start--;
    return text[end] ? end - start : 0;
}

const Source *field_source(Arena *arena, const Source *file, const Field *field)
{
    Source source = {
        .name = file->name, .text = field->text, .lines_before = field->line + field->is_literal};
    const char *start = file->text.data + field->offset;
    if (field->is_literal) {
        size_t in_file = first_indent(start + strcspn(start, "\n"));
        source.indent = (uint32_t)(in_file - MIN(in_file, first_indent(field->text.data)));
    } else {
        source.indent = field->is_quoted;
        for (; start > file->text.data && start[-1] != '\n'; start--)
            source.indent++;
    }
    return arena_duplicate(arena, &source, sizeof source);
}
