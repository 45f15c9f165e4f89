/* Reads types, and the definitions of named types. A typed pointer of older LLVM, such as i8*, is read as
 * ptr. */
#include "ir/reader/reader.h"

#include "support/limits.h"

/* The meaning of a %name as a type. */
typedef struct NamedType {
    IrType structure; /* Opaque until the definition is read, which fills it in place. */
    IrType *type;     /* Points to `structure`, unless the name is an alias for another type. */
    const char *first_use;
    bool is_defined;
} NamedType;

static IrType *void_type(const IrReader *reader)
{
    return &reader->types->plain[TYPE_VOID];
}

static NamedType *read_type_name(IrReader *reader)
{
    const IrToken *token = token_of(reader);
    Arena *arena = &reader->module->arena;
    Table *table =
        token->number == NOT_NUMBERED ? &reader->tables->named_types : &reader->tables->numbered_types;
    TableEntry *entry = table_insert(arena, table, name_of_spelling(arena, token->text));
    NamedType *named = entry ? entry->value : NULL;
    if (!named && reader->function) {
        reader_fail(reader, token->start, "the type %%%.*s is not defined", TEXT_FORMAT(token->text));
    } else if (!named && entry) {
        entry->value = named = ARENA_NEW(arena, NamedType);
        if (named)
            *named = (NamedType){{.kind = TYPE_OPAQUE, .name = token->text}, &named->structure, token->start};
    }
    advance(reader);
    return named;
}

uint32_t read_address_space(IrReader *reader)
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

/* Reads a list of types up to `close`. `model->fields` is valid only until the next type is read. */
static void read_fields(IrReader *reader, IrType *model, int close)
{
    uint32_t base = reader->fields.count;
    if (!sees(reader, close)) {
        do {
            model->is_variadic = model->kind == TYPE_FUNCTION && accept(reader, TOKEN_ELLIPSIS);
            if (model->is_variadic)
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

static bool sees_struct(const IrReader *reader)
{
    return sees(reader, '{') || (sees(reader, '<') && lexer_peek(&reader->lexer) == '{');
}

static IrType read_struct(IrReader *reader)
{
    IrType model = {.kind = TYPE_STRUCT, .is_packed = accept(reader, '<')};
    advance(reader);
    read_fields(reader, &model, '}');
    if (model.is_packed)
        expect(reader, '>');
    return model;
}

/* [N x type], <N x type> or <vscale x N x type> */
static IrType *read_vector_or_array(IrReader *reader)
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
    if (is_vector && (!ir_is_scalar(model.element)))
        reader_fail(reader, start, "a vector holds integers, floating-point numbers or pointers");
    else if (is_vector && (model.number < 1 || model.number > LIMIT_LANES))
        reader_fail(reader, start, "a vector has from 1 lane to the limit of %d", LIMIT_LANES);
    return reader->context->failed ? void_type(reader) : ir_intern_type(reader->types, model);
}

static IrType *read_compound_type(IrReader *reader)
{
    if (!enter_nesting(reader))
        return void_type(reader);
    IrType *type = sees_struct(reader) ? ir_intern_type(reader->types, read_struct(reader))
                                       : read_vector_or_array(reader);
    reader->depth--;
    return type;
}

static IrType *read_keyword_type(IrReader *reader)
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

static IrType *read_base_type(IrReader *reader)
{
    const IrToken *token = token_of(reader);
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

static IrType *read_function_type(IrReader *reader, IrType *result)
{
    if (result->kind == TYPE_FUNCTION)
        reader_fail(reader, token_of(reader)->start, "a function cannot return a function");
    if (!enter_nesting(reader))
        return void_type(reader);
    IrType model = {.kind = TYPE_FUNCTION, .element = result};
    advance(reader);
    read_fields(reader, &model, ')');
    reader->depth--;
    return ir_intern_type(reader->types, model);
}

/* type ::= base | type (types) | type [addrspace(N)] * */
IrType *read_type(IrReader *reader)
{
    IrType *type = read_base_type(reader);
    for (;;) {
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

/* %name = type (struct | opaque | type) */
void read_type_definition(IrReader *reader)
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

/* Of `first` and the table's undefined types, returns the one that the text uses first, so that the message
 * does not depend on hash order. */
static const NamedType *first_undefined(const Table *table, const NamedType *first)
{
    for (uint32_t i = 0; i < table->capacity; i++) {
        const NamedType *named = table->entries[i].value;
        if (named && !named->is_defined && (!first || named->first_use < first->first_use))
            first = named;
    }
    return first;
}

bool check_types_are_defined(IrReader *reader)
{
    const NamedType *named = first_undefined(&reader->tables->named_types, NULL);
    named = first_undefined(&reader->tables->numbered_types, named);
    return !named || reader_fail(reader, named->first_use, "the type %%%.*s is not defined",
                                 TEXT_FORMAT(named->structure.name));
}
