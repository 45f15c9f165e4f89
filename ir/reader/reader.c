/* The helpers of the IR reader: errors, simple tokens, metadata that is skipped, and the making of values. */
#include "ir/reader/reader.h"

enum { LONGEST_QUOTED_TOKEN = 40 };

void reader_begin(IrReader *reader, Module *module, Arena *arena, uint32_t offset)
{
    IrModule *ir = module->ir;
    *reader = (IrReader){
        .cursor = skip_blanks(module->ir_text->text.data + offset),
        .values_kept_since = module->ir_text->text.data + offset,
        .context = module->context,
        .module = module,
        .source = module->ir_text,
        .types = &ir->types,
        .tables = ir->tables,
        .arena = arena,
        .error_value = {.opcode = IR_UNDEF, .type = &ir->types.plain[TYPE_VOID]},
    };
}

/* Most values are small, so the arena is cleared only after each stretch of this many bytes of text. */
enum { TEXT_BETWEEN_CLEARINGS = 2048 };

void reader_forget_values(IrReader *reader)
{
    if (reader->cursor - reader->values_kept_since < TEXT_BETWEEN_CLEARINGS)
        return;
    arena_clear(reader->arena);
    reader->values_kept_since = reader->cursor;
}

bool reader_fail(IrReader *reader, const char *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_list(reader->context, location_at(reader->source, position), format, arguments);
    va_end(arguments);
    /* Skipping to the end of the text makes every loop of the parser stop. */
    reader->cursor = reader->source->text.data + reader->source->text.length;
    return false;
}

bool fail_expecting(IrReader *reader, const char *wanted)
{
    const char *start = reader->cursor;
    if (sees(reader, '\0'))
        return reader_fail(reader, start, "expected %s, but the text ends", wanted);
    if (sees_token(reader, TOKEN_UNCLOSED))
        return reader_fail(reader, start, "this %s is never closed", *start == '/' ? "comment" : "string");
    if (peek_keyword_info(reader)->role == ROLE_UNSUPPORTED)
        return reader_fail(reader, start, "%s is not supported", peek_keyword_info(reader)->spelling);
    if ((uint8_t)*start > '~' || *start < ' ')
        return reader_fail(reader, start, "expected %s, but found the byte 0x%02x", wanted, (uint8_t)*start);
    size_t length = MIN((size_t)(peek_token(reader).end - start), strcspn(start, "\n"));
    return reader_fail(reader, start, "expected %s, but found '%.*s'", wanted,
                       (int)MIN(length, LONGEST_QUOTED_TOKEN), start);
}

bool fail_expecting_character(IrReader *reader, char character)
{
    return fail_expecting(reader, (const char[]){'\'', character, '\'', '\0'});
}

bool enter_nesting(IrReader *reader)
{
    if (reader->depth == LIMIT_NESTING)
        return reader_fail(reader, reader->cursor, "this is nested deeper than the limit of %d",
                           LIMIT_NESTING);
    reader->depth++;
    return true;
}

bool sees_token(const IrReader *reader, int kind)
{
    return peek_token(reader).kind == kind;
}

bool accept_token(IrReader *reader, int kind)
{
    IrToken token = peek_token(reader);
    if (token.kind == kind)
        move_past(reader, token.end);
    return token.kind == kind;
}

void advance(IrReader *reader)
{
    move_past(reader, peek_token(reader).end);
}

char start_of_next_token(const IrReader *reader)
{
    return *skip_blanks(peek_token(reader).end);
}

uint64_t read_unsigned(IrReader *reader)
{
    IrNumber number = scan_integer(reader->cursor);
    if (!number.end || !is_digit(*reader->cursor) ||
        (number.end - reader->cursor > MOST_SAFE_DIGITS &&
         !text_to_unsigned(text_between(reader->cursor, number.end), &(uint64_t){0})))
        return fail_expecting(reader, "an unsigned 64-bit number");
    move_past(reader, number.end);
    return number.value;
}

Text read_string(IrReader *reader)
{
    IrToken token = peek_token(reader);
    if (token.kind != TOKEN_STRING) {
        fail_expecting(reader, "a string");
        return TEXT("");
    }
    move_past(reader, token.end);
    return token.text;
}

const char *skip_brackets(IrReader *reader)
{
    const char *end = scan_brackets(reader->cursor);
    if (!end) {
        reader_fail(reader, reader->cursor, "this '%c' is never closed", *reader->cursor);
        return reader->cursor;
    }
    reader->cursor = *end == '\n' ? skip_long_blanks(end) : skip_blanks(end);
    return end;
}

/* Looking up a field of a node skips the nodes within it, so deep nesting would take quadratic time. */
static void check_metadata_depth(IrReader *reader, Text text)
{
    int depth = 0;
    bool is_in_string = false;
    for (const char *at = text.data; at < text.data + text.length && !reader->context->failed; at++) {
        is_in_string ^= *at == '"';
        if (!is_in_string && (*at == '(' || *at == '{'))
            depth++;
        if (!is_in_string && (*at == ')' || *at == '}'))
            depth--;
        if (depth > LIMIT_NESTING)
            reader_fail(reader, at, "metadata is nested deeper than the limit of %d", LIMIT_NESTING);
    }
}

/* metadata ::= !"string" | !{ ... } | !Name( ... ) */
Text read_metadata_in_place(IrReader *reader)
{
    const char *start = reader->cursor, *end = NULL;
    if (!sees(reader, '!')) {
        fail_expecting(reader, "metadata");
        return TEXT("");
    }
    bool has_name = sees_name(reader, '!');
    move_past(reader, skip_name(start + 1));
    if (sees(reader, has_name ? '(' : '{'))
        end = scan_brackets(reader->cursor);
    else if (!has_name && sees_token(reader, TOKEN_STRING))
        end = peek_token(reader).end;
    if (!end) {
        reader_fail(reader, start, "this metadata is incomplete");
        return TEXT("");
    }
    move_past(reader, end);
    if (end - start > LIMIT_NESTING)
        check_metadata_depth(reader, text_between(start, end));
    return text_between(start, end);
}

IrValue *value_without_memory(IrReader *reader)
{
    reader->error_value.operands = reader->error_operands;
    reader->error_value.operand_count = 0;
    return &reader->error_value;
}

bool grow_operands(IrReader *reader, IrValue *user)
{
    size_t size = user->operand_count * sizeof(IrValue *);
    IrValue **operands = reader->context->failed ? NULL : arena_allocate(reader->arena, 2 * size);
    if (operands)
        user->operands = memcpy((void *)operands, (const void *)user->operands, size);
    return operands != NULL;
}
