#include "mir/text/documents.h"

#include "mir/text/bulk.h"
#include "support/limits.h"

#include <yaml.h>

struct YamlReader {
    Context *context;
    const Source *file;
    yaml_parser_t parser;
    yaml_event_t event;
    bool is_at_document;      /* The event is the first of a document's content. */
    size_t line, line_offset; /* The last line that a mark was on. */
    /* libyaml has been given the file up to `fed`, but for `hidden_bytes`. Of `hidden`, the next lines that
     * it is not to see, it gets only the ends. */
    const char *fed;
    Text hidden;
    size_t hidden_bytes;
};

/* ---- Input ---- */

/* llc's tests often end a document before they have begun one, which libyaml refuses. */
static Text stray_document_ends(const char *start)
{
    const char *end = start;
    for (const char *at = start; *at; at += *at == '\n') {
        bool is_end = strncmp(at, "...", 3) == 0;
        at += is_end ? 3 : 0;
        at += strspn(at, " \t");
        if (*at && *at != '#' && *at != '\n')
            break;
        at += strcspn(at, "\n");
        end = is_end && *at ? at + 1 : end;
    }
    return text_between(start, end);
}

/* Never crosses an edge of the hidden part, so that `hidden_bytes` is right for whatever libyaml objects to.
 */
static int feed(void *user, unsigned char *buffer, size_t room, size_t *count)
{
    YamlReader *reader = user;
    const char *end = reader->file->text.data + reader->file->text.length;
    for (*count = 0; !*count && reader->fed < end;) {
        const char *hidden_end = reader->hidden.data + reader->hidden.length;
        if (reader->fed < reader->hidden.data) {
            *count = MIN(room, (size_t)(reader->hidden.data - reader->fed));
            memcpy(buffer, reader->fed, *count);
            reader->fed += *count;
        } else if (reader->fed < hidden_end) {
            const char *start = reader->fed;
            for (; reader->fed < hidden_end && *count < room; buffer[(*count)++] = '\n')
                reader->fed += strcspn(reader->fed, "\n") + 1;
            reader->hidden_bytes += (size_t)(reader->fed - start) - *count;
        } else {
            reader->hidden = next_bulk(reader->fed);
        }
    }
    return 1;
}

/* ---- Events ---- */

/* libyaml counts characters, not bytes, so offsets come from its lines. Marks mostly move forward. */
static uint32_t offset_of(YamlReader *reader, yaml_mark_t mark)
{
    Text text = reader->file->text;
    if (mark.line < reader->line)
        reader->line = reader->line_offset = 0;
    for (; reader->line < mark.line; reader->line++) {
        const char *end = memchr(text.data + reader->line_offset, '\n', text.length - reader->line_offset);
        reader->line_offset = end ? (size_t)(end + 1 - text.data) : text.length;
    }
    return (uint32_t)MIN(reader->line_offset + mark.column, text.length);
}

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
                    (Location){reader->file, (uint32_t)(parser->problem_offset + reader->hidden_bytes)},
                    "YAML must be text in UTF-8: %s", parser->problem);
    Location location = {reader->file, offset_of(reader, parser->problem_mark)};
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
    reader->fed = file->text.data;
    reader->hidden = stray_document_ends(file->text.data);
    yaml_parser_set_input(&reader->parser, feed, reader);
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

/* Gives an empty value what was hidden from libyaml after its line, if anything was. */
static void restore_bulk(const YamlReader *reader, Arena *arena, Field *field)
{
    const char *file = reader->file->text.data;
    Bulk bulk = bulk_after(file + reader->line_offset);
    if (bulk.lines.length && bulk.is_block) {
        field->text = bulk_block_text(arena, bulk.lines);
    } else if (bulk.lines.length) {
        field->kind = FIELD_REGISTER_ROWS;
        field->text = bulk.lines;
        field->offset = (uint32_t)(bulk.lines.data - file);
    }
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
    field->line = (uint32_t)event->start_mark.line;
    if (event->type == YAML_SCALAR_EVENT) {
        field->text = scalar_text(reader, arena);
        field->is_literal = event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
        field->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        if (!field->text.length && depth <= 1)
            restore_bulk(reader, arena, field);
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
