/* Turns libyaml's events into trees of Fields, and libyaml's marks into byte offsets for diagnostics. */
#include "mir/text/documents.h"

#include "support/limits.h"

#include <yaml.h>

/* libyaml's marks count characters, and lines that also end at CR, U+0085, U+2028 and U+2029. Diagnostics
 * count bytes, and lines that end at LF. The two counts drift apart only at a CR or a character outside
 * ASCII, so a mark is converted by adding the drift after the last such "irregular" character before it. */
typedef struct MarkDrift {
    size_t first_index;      /* The drift holds for marks from this index on, */
    uint32_t next_irregular; /* up to the irregular character at this offset, or the end of the text. */
    uint32_t bytes;          /* A mark's offset minus its index. */
    int32_t lines;           /* The number of LFs before a mark, minus its line. */
} MarkDrift;

struct YamlReader {
    Context *context;
    const Source *file;
    yaml_parser_t parser;
    yaml_event_t event;
    bool is_at_document;    /* `event` is the first event of a document's content. */
    uint32_t input_offset;  /* Where libyaml's input starts in the file. */
    MarkDrift start, drift; /* At the first mark, and at the mark that was converted last. */
};

/* llc's tests often have a `...` line before the first document, which libyaml refuses. Returns the drift
 * of input that starts after the last such line among the leading comments. */
static MarkDrift after_stray_document_ends(const char *text)
{
    MarkDrift start = {0};
    int32_t line = 0;
    for (const char *at = text; *at; at++) {
        bool is_end = strncmp(at, "...", 3) == 0;
        at += is_end ? 3 : 0;
        at += strspn(at, " \t");
        if (*at != '#' && *at != '\n')
            break;
        at += strcspn(at, "\n");
        if (!*at)
            break;
        line++;
        if (is_end)
            start = (MarkDrift){.bytes = (uint32_t)(at + 1 - text), .lines = line};
    }
    return start;
}

/* The line breaks of YAML 1.1 other than LF. */
static const struct {
    Text bytes;
    const char *name;
} other_breaks[] = {
    {TEXT_INITIALIZER("\r"), "a carriage return"},
    {TEXT_INITIALIZER("\xc2\x85"), "U+0085"},
    {TEXT_INITIALIZER("\xe2\x80\xa8"), "U+2028"},
    {TEXT_INITIALIZER("\xe2\x80\xa9"), "U+2029"},
};

static bool is_irregular(char byte)
{
    return (byte & 0x80) || byte == '\r';
}

/* Returns the offset of the first irregular byte from `offset` on, or the length of the text. The loop over a
 * block has no early exit, so that compilers vectorize it. */
static uint32_t find_irregular(Text text, uint32_t offset)
{
    enum { BLOCK = 128 };
    for (; (size_t)offset + BLOCK <= text.length && !is_irregular(text.data[offset]); offset += BLOCK) {
        const char *block = text.data + offset;
        uint8_t high_bits = 0; /* The high bit gets set by an irregular byte. */
        for (size_t i = 0; i < BLOCK; i++)
            high_bits |= (uint8_t)(block[i] | -(block[i] == '\r'));
        if (high_bits & 0x80)
            break;
    }
    while (offset < text.length && !is_irregular(text.data[offset]))
        offset++;
    return offset;
}

/* Moves the reader's drift to the mark with this index, by accounting for each irregular character before
 * it. An earlier mark restarts from the top of the file, which only a diagnostic needs. */
static void update_drift(YamlReader *reader, size_t index)
{
    Text text = reader->file->text;
    MarkDrift drift = index < reader->drift.first_index ? reader->start : reader->drift;
    while (drift.next_irregular < MIN(index + drift.bytes, text.length)) {
        Text rest = text_drop(text, drift.next_irregular);
        for (size_t i = 0; i < COUNT_OF(other_breaks); i++)
            drift.lines -=
                text_starts_with(rest, other_breaks[i].bytes.data) && !text_starts_with(rest, "\r\n");
        uint32_t end = drift.next_irregular + 1;
        for (; (text.data[end] & 0xc0) == 0x80; end++) /* These are UTF-8's continuation bytes. */
            drift.bytes++;
        drift.first_index = end - drift.bytes;
        drift.next_irregular = find_irregular(text, end);
    }
    reader->drift = drift;
}

/* Converts a mark to a byte offset, and leaves the mark's drift in the reader. */
static inline uint32_t offset_of(YamlReader *reader, yaml_mark_t mark)
{
    const MarkDrift *drift = &reader->drift;
    if (UNLIKELY(mark.index < drift->first_index || mark.index + drift->bytes > drift->next_irregular)) {
        update_drift(reader, mark.index);
        return (uint32_t)MIN(mark.index + drift->bytes, reader->file->text.length);
    }
    return (uint32_t)mark.index + drift->bytes;
}

/* Names a YAML line break that precedes `offset` in what an editor shows as one line, or returns NULL. */
static const char *hidden_break_before(Text text, uint32_t offset)
{
    for (; offset && text.data[offset - 1] != '\n'; offset--)
        for (size_t i = 0; i < COUNT_OF(other_breaks); i++)
            if (text_starts_with(text_drop(text, offset - 1), other_breaks[i].bytes.data))
                return other_breaks[i].name;
    return NULL;
}

static inline Location event_location(YamlReader *reader)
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
                    (Location){reader->file, (uint32_t)(parser->problem_offset + reader->input_offset)},
                    "YAML must be text in UTF-8: %s", parser->problem);
    Location location = {reader->file, offset_of(reader, parser->problem_mark)};
    /* A hidden line break explains the error better than libyaml does. It may precede the error itself, or
     * the start of the construct that contains the error. */
    Location construct = {reader->file, offset_of(reader, parser->context_mark)};
    const char *hidden = hidden_break_before(reader->file->text, construct.offset);
    if (hidden)
        location = construct;
    else
        hidden = hidden_break_before(reader->file->text, location.offset);
    if (hidden)
        return fail(reader->context, location, "malformed YAML: %s ends the line before here; remove it",
                    hidden);
    if (text_starts_with(text_drop(reader->file->text, location.offset), "\t"))
        return fail(reader->context, location, "malformed YAML: indent with spaces, not with a tab");
    const char *colon = strstr(reader->file->text.data, ":\xc2\xa0");
    if (colon && location_at(reader->file, colon).offset <= location.offset)
        return fail(reader->context, location_at(reader->file, colon + 1),
                    "malformed YAML: this is a no-break space; type a plain one");
    if (text_starts_with(text_drop(reader->file->text, location.offset), ": "))
        return fail(
            reader->context, location,
            "malformed YAML: no key can end here; if the colon is part of a value, put the value in quotes");
    return fail(reader->context, location, "malformed YAML: %s%s%s", parser->problem,
                parser->context ? " " : "", parser->context ? parser->context : "");
}

static inline bool advance(YamlReader *reader)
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
    reader->start = after_stray_document_ends(file->text.data);
    reader->input_offset = reader->start.bytes;
    Text input = text_drop(file->text, reader->input_offset);
    if (text_starts_with(input, "\xef\xbb\xbf")) /* libyaml does not count a byte-order mark. */
        reader->start.bytes += 3;
    reader->start.next_irregular = find_irregular(file->text, reader->start.bytes);
    reader->drift = reader->start;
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

static FieldKind kind_of_event(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return FIELD_SCALAR;
    return event->type == YAML_MAPPING_START_EVENT ? FIELD_MAP : FIELD_LIST;
}

bool yaml_reader_peek(YamlReader *reader, FieldKind *kind)
{
    const yaml_event_t *event = &reader->event;
    while (!reader->is_at_document) {
        bool follows_start = event->type == YAML_DOCUMENT_START_EVENT;
        if (event->type == YAML_STREAM_END_EVENT || !advance(reader))
            return false;
        bool is_empty = event->type == YAML_SCALAR_EVENT && !event->data.scalar.length &&
                        event->data.scalar.style != YAML_LITERAL_SCALAR_STYLE;
        reader->is_at_document = follows_start && !is_empty;
    }
    *kind = kind_of_event(event);
    return true;
}

/* Copies the scalar together with the NUL that libyaml puts after it. */
static inline Text scalar_text(const YamlReader *reader, Arena *arena)
{
    size_t length = reader->event.data.scalar.length;
    char *copy = length ? arena_allocate(arena, length + 1) : NULL;
    return copy ? (Text){memcpy(copy, reader->event.data.scalar.value, length + 1), length} : TEXT("");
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
        *link = read_field(reader, arena, depth + 1);
        if (!*link)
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
    field->line = (uint32_t)event->start_mark.line + (uint32_t)reader->drift.lines;
    if (event->type == YAML_SCALAR_EVENT) {
        field->text = scalar_text(reader, arena);
        field->is_literal = event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
        field->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    } else if (event->type == YAML_ALIAS_EVENT) {
        fail(reader->context, event_location(reader), "gisel reads no YAML aliases; write the value out");
    } else {
        field->kind = (uint8_t)kind_of_event(event);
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

/* Returns the indentation of the first line that is not blank. */
static size_t first_indent(const char *text)
{
    size_t end = strspn(text, " \n"), start = end;
    while (start && text[start - 1] == ' ')
        start--;
    return text[end] ? end - start : 0;
}

const Source *field_source(Arena *arena, const Source *file, const Field *field)
{
    /* A literal block starts on the line after its `|`, and YAML has stripped its indentation. Any other
     * scalar starts in the middle of a line, after its opening quote if it has one. */
    Source source = {
        .name = file->name, .text = field->text, .lines_before = field->line + field->is_literal};
    const char *start = file->text.data + field->offset;
    if (field->is_literal) {
        size_t in_file = first_indent(start + strcspn(start, "\n"));
        source.indent = (uint32_t)(in_file - MIN(in_file, first_indent(field->text.data)));
    } else {
        source.file = file;
        source.start = (uint32_t)MIN(field->offset + field->is_quoted, file->text.length);
        source.indent = field->is_quoted;
        for (; start > file->text.data && start[-1] != '\n'; start--)
            source.indent++;
    }
    return arena_duplicate(arena, &source, sizeof source);
}
