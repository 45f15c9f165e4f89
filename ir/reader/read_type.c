/* Types as the text writes them. A typed pointer, such as i8*, is read as ptr. */
#include "ir/reader/reader.h"

#include "support/limits.h"

/* A name for a type. Until its definition is read it stands for a struct without a body. */
typedef struct NamedType {
    IrType structure, *type;
    const char *first_use;
    bool is_defined;
} NamedType;

static IrType *void_type(const Reader *reader)
{
    return &reader->types->plain[TYPE_VOID];
}

static NamedType *read_type_name(Reader *reader)
{
    const Token *token = token_of(reader);
    Arena *arena = &reader->module->arena;
    Table *table = token->number == NOT_NUMBERED ? &reader->vocabulary->named_types
                                                 : &reader->vocabulary->numbered_types;
    TableEntry *entry = table_insert(arena, table, name_of_spelling(arena, token->text));
    NamedType *named = entry ? entry->value : NULL;
    if (!named && reader->function) {
        reader_fail(reader, token->start, "the type %%%.*s is not defined", TEXT_FORMAT(token->text));
    } else if (!named && entry && (entry->value = named = ARENA_NEW(arena, NamedType))) {
        named->structure = (IrType){.kind = TYPE_OPAQUE, .name = token->text};
        named->type = &named->structure;
        named->first_use = token->start;
    }
    advance(reader);
    return named;
}

uint32_t read_address_space(Reader *reader)
{
    if (!accept_word(reader, KEYWORD_addrspace))
        return 0;
    expect(reader, '(');
    const char *start = token_of(reader)->start;
    uint64_t space = accept(reader, TOKEN_STRING) ? 0 : read_unsigned(reader);
    if (space > LIMIT_ADDRESS_SPACE)
        reader_fail(reader, start, "this address space is above the limit of %d", LIMIT_ADDRESS_SPACE);
    return expect(reader, ')') ? (uint32_t)space : 0;
}

/* The fields stay valid until the next type is read. */
static void read_fields(Reader *reader, IrType *model, int close)
{
    uint32_t base = reader->fields.count;
    if (!sees(reader, close)) {
        do {
            if (model->kind == TYPE_FUNCTION && (model->is_variadic = accept(reader, TOKEN_ELLIPSIS)))
                break;
            IrType *field = read_type(reader);
            ARRAY_PUSH(reader->arena, reader->fields, field);
        } while (accept(reader, ','));
    }
    expect(reader, close);
    model->field_count = reader->fields.count - base;
    model->fields = model->field_count ? reader->fields.items + base : NULL;
    reader->fields.count = base;
}

static bool sees_struct(const Reader *reader)
{
    return sees(reader, '{') || (sees(reader, '<') && lexer_peek(&reader->lexer) == '{');
}

static IrType read_struct(Reader *reader)
{
    IrType model = {.kind = TYPE_STRUCT, .is_packed = accept(reader, '<')};
    advance(reader);
    read_fields(reader, &model, '}');
    if (model.is_packed)
        expect(reader, '>');
    return model;
}

static IrType *read_sequence(Reader *reader)
{
    const char *start = token_of(reader)->start;
    bool is_vector = sees(reader, '<');
    IrType model = {.kind = is_vector ? TYPE_VECTOR : TYPE_ARRAY};
    advance(reader);
    model.is_scalable = is_vector && accept_word(reader, KEYWORD_vscale) && expect_word(reader, KEYWORD_x);
    model.number = read_unsigned(reader);
    expect_word(reader, KEYWORD_x);
    model.element = read_type(reader);
    expect(reader, is_vector ? '>' : ']');
    if (is_vector && (model.element->kind < TYPE_INTEGER || model.element->kind > TYPE_POINTER))
        reader_fail(reader, start, "a vector holds integers, floating-point numbers or pointers");
    else if (is_vector && (model.number < 1 || model.number > LIMIT_LANES))
        reader_fail(reader, start, "a vector has from 1 lane to the limit of %d", LIMIT_LANES);
    return reader->context->failed ? void_type(reader) : ir_intern_type(reader->types, model);
}

static IrType *read_compound_type(Reader *reader)
{
    if (!reader_enter(reader))
        return void_type(reader);
    IrType *type =
        sees_struct(reader) ? ir_intern_type(reader->types, read_struct(reader)) : read_sequence(reader);
    reader->depth--;
    return type;
}

static IrType *read_keyword_type(Reader *reader)
{
    const KeywordInfo *word = keyword_of(reader);
    bool has_parameters = sees_word(reader, KEYWORD_target);
    advance(reader);
    if (word->fact == TYPE_POINTER)
        return ir_pointer_type(reader->types, read_address_space(reader));
    if (word->fact == TYPE_FLOAT)
        return ir_float_type(reader->types, (FloatFormat)word->detail);
    if (has_parameters && sees(reader, '('))
        skip_brackets(reader);
    return &reader->types->plain[word->fact];
}

static IrType *read_base_type(Reader *reader)
{
    const Token *token = token_of(reader);
    if (token->kind == TOKEN_INTEGER_TYPE) {
        uint64_t bits = token->number;
        if (bits >= 1 && bits <= LIMIT_TYPE_BITS) {
            advance(reader);
            return ir_integer_type(reader->types, bits);
        }
        reader_fail(reader, token->start, "an integer has from 1 bit to the limit of %d", LIMIT_TYPE_BITS);
    } else if (keyword_of(reader)->role == ROLE_TYPE) {
        return read_keyword_type(reader);
    } else if (token->kind == TOKEN_LOCAL) {
        const NamedType *named = read_type_name(reader);
        return named ? named->type : void_type(reader);
    } else if (token->kind == '[' || token->kind == '<' || token->kind == '{') {
        return read_compound_type(reader);
    } else {
        fail_expecting(reader, "a type");
    }
    return void_type(reader);
}

static IrType *read_function_type(Reader *reader, IrType *result)
{
    if (result->kind == TYPE_FUNCTION)
        reader_fail(reader, token_of(reader)->start, "a function cannot return a function");
    if (!reader_enter(reader))
        return void_type(reader);
    IrType model = {.kind = TYPE_FUNCTION, .element = result};
    advance(reader);
    read_fields(reader, &model, ')');
    reader->depth--;
    return ir_intern_type(reader->types, model);
}

IrType *read_type(Reader *reader)
{
    for (IrType *type = read_base_type(reader);;) {
        if (sees(reader, '(')) {
            type = read_function_type(reader, type);
        } else if (sees(reader, '*') || sees_word(reader, KEYWORD_addrspace)) {
            type = ir_pointer_type(reader->types, read_address_space(reader));
            expect(reader, '*');
        } else {
            return type;
        }
    }
}

void read_type_definition(Reader *reader)
{
    const char *start = token_of(reader)->start;
    NamedType *named = read_type_name(reader);
    if (!named || !expect(reader, '=') || !expect_word(reader, KEYWORD_type))
        return;
    IrType *structure = &named->structure;
    if (named->is_defined) {
        reader_fail(reader, start, "the type %%%.*s is defined twice", TEXT_FORMAT(structure->name));
    } else if (sees_struct(reader)) {
        IrType body = read_struct(reader);
        body.name = structure->name;
        body.fields = arena_duplicate(&reader->module->arena, (const void *)body.fields,
                                      body.field_count * sizeof(IrType *));
        if (body.fields)
            *structure = body;
    } else if (!accept_word(reader, KEYWORD_opaque)) {
        named->type = read_type(reader);
        if (named->first_use != start)
            reader_fail(reader, named->first_use, "only a struct type can be used before its definition");
    }
    named->is_defined = true;
}

static const NamedType *first_undefined(const Table *table, const NamedType *first)
{
    for (uint32_t i = 0; i < table->capacity; i++) {
        const NamedType *named = table->entries[i].value;
        if (named && !named->is_defined && (!first || named->first_use < first->first_use))
            first = named;
    }
    return first;
}

bool check_types_are_defined(Reader *reader)
{
    const NamedType *named = first_undefined(&reader->vocabulary->named_types, NULL);
    named = first_undefined(&reader->vocabulary->numbered_types, named);
    return !named || reader_fail(reader, named->first_use, "the type %%%.*s is not defined",
                                 TEXT_FORMAT(named->structure.name));
}
