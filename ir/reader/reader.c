/* The helpers of the IR reader: errors, simple tokens, metadata that is skipped, and the making of values. */
#include "ir/reader/reader.h"

#include "support/limits.h"

enum { LONGEST_QUOTED_TOKEN = 40 };

void reader_begin(IrReader *reader, Module *module, Arena *arena, uint32_t offset)
{
    IrModule *ir = module->ir;
    *reader = (IrReader){
        .lexer = {.cursor = module->ir_text->text.data + offset, .index = &ir->tables->keywords},
        .context = module->context,
        .module = module,
        .source = module->ir_text,
        .types = &ir->types,
        .tables = ir->tables,
        .arena = arena,
        .error_value = {.opcode = IR_UNDEF, .type = &ir->types.plain[TYPE_VOID]},
    };
    advance(reader);
}

void reader_forget_values(IrReader *reader)
{
    arena_clear(reader->arena);
    memset(&reader->operands, 0, sizeof reader->operands);
    memset(&reader->fields, 0, sizeof reader->fields);
    memset(&reader->parameters, 0, sizeof reader->parameters);
}

bool reader_fail(IrReader *reader, const char *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_list(reader->context, location_at(reader->source, position), format, arguments);
    va_end(arguments);
    /* Skipping to the end of the text makes every loop of the parser stop. */
    reader->lexer.cursor = reader->source->text.data + reader->source->text.length;
    advance(reader);
    return false;
}

bool fail_expecting(IrReader *reader, const char *wanted)
{
    const char *start = token_of(reader)->start;
    if (sees(reader, TOKEN_END))
        return reader_fail(reader, start, "expected %s, but the text ends", wanted);
    if (sees(reader, TOKEN_UNCLOSED))
        return reader_fail(reader, start, "this %s is never closed", *start == '/' ? "comment" : "string");
    if (keyword_of(reader)->role == ROLE_UNSUPPORTED)
        return reader_fail(reader, start, "%s is not supported", keyword_of(reader)->spelling);
    if ((uint8_t)*start > '~' || *start < ' ')
        return reader_fail(reader, start, "expected %s, but found the byte 0x%02x", wanted, (uint8_t)*start);
    size_t length = MIN((size_t)(reader->lexer.cursor - start), strcspn(start, "\n"));
    return reader_fail(reader, start, "expected %s, but found '%.*s'", wanted,
                       (int)MIN(length, LONGEST_QUOTED_TOKEN), start);
}

bool fail_expecting_character(IrReader *reader, int character)
{
    return fail_expecting(reader, (const char[]){'\'', (char)character, '\'', '\0'});
}

bool enter_nesting(IrReader *reader)
{
    if (reader->depth == LIMIT_NESTING)
        return reader_fail(reader, token_of(reader)->start, "this is nested deeper than the limit of %d",
                           LIMIT_NESTING);
    reader->depth++;
    return true;
}

bool expect_word(IrReader *reader, Keyword keyword)
{
    return accept_word(reader, keyword) || fail_expecting(reader, ir_keywords[keyword].spelling);
}

uint64_t read_unsigned(IrReader *reader)
{
    uint64_t number = 0;
    if (sees(reader, TOKEN_INTEGER) && text_to_unsigned(token_of(reader)->text, &number))
        advance(reader);
    else
        fail_expecting(reader, "an unsigned 64-bit number");
    return number;
}

Text read_string(IrReader *reader)
{
    Text text = token_of(reader)->text;
    return accept(reader, TOKEN_STRING) || fail_expecting(reader, "a string") ? text : TEXT("");
}

const char *skip_brackets(IrReader *reader)
{
    if (!lexer_find_closing(&reader->lexer))
        reader_fail(reader, token_of(reader)->start, "this '%c' is never closed", token_of(reader)->kind);
    const char *end = reader->lexer.cursor;
    advance(reader);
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

/* metadata ::= !7 | !"string" | !{ ... } | !Name( ... ) */
Text read_metadata(IrReader *reader)
{
    const char *start = token_of(reader)->start;
    bool is_tuple = sees(reader, '!');
    if (!is_tuple && !sees(reader, TOKEN_METADATA)) {
        fail_expecting(reader, "metadata");
        return TEXT("");
    }
    if (is_tuple || token_of(reader)->number == NOT_NUMBERED) {
        advance(reader);
        bool is_string = is_tuple && sees(reader, TOKEN_STRING);
        if (!is_string && !(sees(reader, is_tuple ? '{' : '(') && lexer_find_closing(&reader->lexer)))
            reader_fail(reader, start, "this metadata is incomplete");
    }
    Text text = text_between(start, reader->lexer.cursor);
    if (text.length > LIMIT_NESTING)
        check_metadata_depth(reader, text);
    advance(reader);
    return text;
}

IrValue *new_value(IrReader *reader, IrOpcode opcode, IrType *type)
{
    IrValue *value = arena_allocate(reader->arena, sizeof *value);
    if (UNLIKELY(!value))
        return &reader->error_value;
    *value = (IrValue){
        .opcode = (uint8_t)opcode, .type = type, .origin = {offset_of(reader, token_of(reader)->start)}};
    return value;
}

void take_operands(IrReader *reader, IrValue *value, uint32_t base)
{
    uint32_t count = reader->operands.count - base;
    value->operands = arena_allocate(reader->arena, count * sizeof(IrValue *));
    value->operand_count = value->operands ? count : 0;
    for (uint32_t i = 0; i < value->operand_count; i++)
        value->operands[i] = reader->operands.items[base + i];
    reader->operands.count = base;
}
