/* Reads types, and the definitions of named types. A typed pointer of older LLVM, such as i8*, is read as
 * ptr. */
#include "ir/reader/reader.h"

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
    const char *start = reader->cursor;
    IrName name = take_name(reader);
    Arena *arena = &reader->module->arena;
    Table *table =
        name.number == NOT_NUMBERED ? &reader->tables->named_types : &reader->tables->numbered_types;
    TableEntry *entry = table_insert(arena, table, name_of_spelling(arena, name.spelling));
    NamedType *named = entry ? entry->value : NULL;
    if (!named && reader->function) {
        reader_fail(reader, start, "the type %%%.*s is not defined", TEXT_FORMAT(name.spelling));
    } else if (!named && entry) {
        entry->value = named = ARENA_NEW(arena, NamedType);
        if (named)
            *named = (NamedType){{.kind = TYPE_OPAQUE, .name = name.spelling}, &named->structure, start};
    }
    return named;
}

uint32_t read_address_space(IrReader *reader)
{
    if (!accept_word(reader, "addrspace"))
        return 0;
    expect(reader, '(');
    const char *start = reader->cursor;
    uint64_t space = accept_token(reader, TOKEN_STRING) ? 0 : read_unsigned(reader);
    if (space > LIMIT_ADDRESS_SPACE)
        reader_fail(reader, start, "this address space is above the limit of %d", LIMIT_ADDRESS_SPACE);
    return expect(reader, ')') ? (uint32_t)space : 0;
}

/* Reads a list of types up to `close`. `model->fields` is valid only until the next type is read. */
static void read_fields(IrReader *reader, IrType *model, char close)
{
    uint32_t base = reader->tables->fields.count;
    if (!sees(reader, close)) {
        do {
            model->is_variadic = model->kind == TYPE_FUNCTION && accept_word(reader, "...");
            if (model->is_variadic)
                break;
            IrType *field = read_type(reader);
            ARRAY_PUSH(&reader->module->arena, reader->tables->fields, field);
        } while (accept(reader, ','));
    }
    expect(reader, close);
    model->field_count = reader->tables->fields.count - base;
    model->fields = model->field_count ? reader->tables->fields.items + base : NULL;
    reader->tables->fields.count = base;
}

static bool sees_struct(const IrReader *reader)
{
    return sees(reader, '{') || (sees(reader, '<') && start_of_next_token(reader) == '{');
}

static IrType read_struct(IrReader *reader)
{
    IrType model = {.kind = TYPE_STRUCT, .is_packed = accept(reader, '<')};
    expect(reader, '{');
    read_fields(reader, &model, '}');
    if (model.is_packed)
        expect(reader, '>');
    return model;
}

/* [N x type], <N x type> or <vscale x N x type> */
static IrType *read_vector_or_array(IrReader *reader)
{
    const char *start = reader->cursor;
    bool is_vector = sees(reader, '<');
    IrType model = {.kind = is_vector ? TYPE_VECTOR : TYPE_ARRAY};
    move_past(reader, start + 1);
    model.is_scalable = is_vector && accept_word(reader, "vscale") && expect_word(reader, "x");
    model.number = read_unsigned(reader);
    expect_word(reader, "x");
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

/* Reads a type without its suffixes. */
static IrType *read_base_type(IrReader *reader)
{
    if (sees_name(reader, '%')) {
        const NamedType *named = read_type_name(reader);
        return named ? named->type : void_type(reader);
    }
    if (sees(reader, '[') || sees(reader, '<') || sees(reader, '{'))
        return read_compound_type(reader);
    const IrWord *word = peek_word(reader);
    IrType *type = word->type;
    if (type) {
        move_past(reader, reader->cursor + word->length);
        return type->kind == TYPE_POINTER ? ir_pointer_type(reader->types, read_address_space(reader)) : type;
    }
    if (accept_word(reader, "target")) {
        if (sees(reader, '('))
            skip_brackets(reader);
        return &reader->types->plain[TYPE_OPAQUE];
    }
    if (sees_token(reader, TOKEN_INTEGER_TYPE))
        reader_fail(reader, reader->cursor, "an integer has from 1 bit to the limit of %d", LIMIT_TYPE_BITS);
    else
        fail_expecting(reader, "a type");
    return void_type(reader);
}

static IrType *read_function_type(IrReader *reader, IrType *result)
{
    if (result->kind == TYPE_FUNCTION)
        reader_fail(reader, reader->cursor, "a function cannot return a function");
    if (!enter_nesting(reader))
        return void_type(reader);
    IrType model = {.kind = TYPE_FUNCTION, .element = result};
    expect(reader, '(');
    read_fields(reader, &model, ')');
    reader->depth--;
    return ir_intern_type(reader->types, model);
}

static inline bool starts_type_suffix(const char *at)
{
    return *at == '(' || *at == '*' || match_word(at, "addrspace");
}

/* type ::= base | type (types) | type [addrspace(N)] * */
static NEVER_INLINE IrType *read_type_slowly(IrReader *reader)
{
    IrType *type = read_base_type(reader);
    while (starts_type_suffix(reader->cursor)) {
        if (sees(reader, '(')) {
            type = read_function_type(reader, type);
        } else {
            type = ir_pointer_type(reader->types, read_address_space(reader));
            expect(reader, '*');
        }
    }
    return type;
}

/* Nine types in ten are a single word, whose type the cache of words has at hand. */
IrType *read_type(IrReader *reader)
{
    const IrWord *word = find_word_quickly(&reader->tables->vocabulary, reader->cursor);
    if (!word || !word->type)
        return read_type_slowly(reader);
    const char *next = skip_blanks(reader->cursor + word->length);
    if (starts_type_suffix(next))
        return read_type_slowly(reader);
    reader->cursor = next;
    return word->type;
}

/* %name = type (struct | opaque | type) */
void read_type_definition(IrReader *reader)
{
    const char *start = reader->cursor;
    NamedType *named = read_type_name(reader);
    if (!named || !expect(reader, '=') || !expect_word(reader, "type"))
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
    } else if (!accept_word(reader, "opaque")) {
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
