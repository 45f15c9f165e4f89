/* The top level of the MIR reader: steps through the YAML documents, and binds functions to symbols. */
#include "mir/text/read.h"

#include "mir/text/documents.h"
#include "mir/text/parser.h"

struct MirReader {
    Module *module;
    const Source *file;
    YamlReader *yaml;
    bool has_ir;
    Table names[NAME_KIND_COUNT];
    Table functions; /* The spellings of the functions read so far, to detect duplicates. */
};

MirReader *mir_reader_open(Module *module, const Source *file, const Source **ir)
{
    *ir = NULL;
    MirReader *reader = ARENA_NEW(&module->arena, MirReader);
    if (!reader)
        return NULL;
    reader->yaml = yaml_reader_open(module->context, file);
    if (!reader->yaml)
        return NULL;
    reader->module = module;
    reader->file = file;
    FieldKind kind;
    if (!yaml_reader_peek(reader->yaml, &kind)) {
        warn(module->context, NOWHERE, "%s has neither IR nor a function", file->name);
    } else if (kind == FIELD_SCALAR) {
        const Field *text = yaml_reader_take(reader->yaml, &module->arena);
        if (text && !text->is_literal)
            fail(module->context, (Location){file, text->offset},
                 "expected MIR: IR in a block after '--- |', or a function that starts with 'name:'");
        else if (text)
            *ir = field_source(&module->arena, file, text);
        reader->has_ir = true;
    }
    if (!module->context->failed)
        return reader;
    mir_reader_close(reader);
    return NULL;
}

void mir_reader_close(MirReader *reader)
{
    if (reader) {
        yaml_reader_close(reader->yaml);
        reader->yaml = NULL;
    }
}

/* YAML has characters, not bytes: the \xE9 that stands for a byte of a name comes back as the UTF-8 of
 * U+00E9. This turns the two-byte sequences for U+0080 to U+00FF back into single bytes. */
static Text as_bytes(Arena *arena, Text name)
{
    char *bytes = arena_allocate(arena, name.length);
    size_t length = 0;
    for (size_t i = 0; bytes && i < name.length; i++) {
        char byte = name.data[i];
        if ((byte & 0xfe) == 0xc2 && i + 1 < name.length)
            byte = (char)((byte & 3) << 6 | (name.data[++i] & 0x3f));
        bytes[length++] = byte;
    }
    return (Text){bytes, length};
}

/* With an IR document the function must be declared there. Without one, its name declares it. */
static Symbol *find_function(MirReader *reader, const Field *name)
{
    Module *module = reader->module;
    Symbol *symbol = module_symbol_named(module, name->text);
    if (!symbol)
        symbol = table_find(&module->symbols_by_number, name->text);
    if (!symbol && reader->has_ir)
        symbol = module_symbol_named(module, as_bytes(&module->arena, name->text));
    if (reader->has_ir) {
        if (symbol && symbol->kind == SYMBOL_FUNCTION)
            return symbol;
        fail(module->context, (Location){reader->file, name->offset},
             "the IR document has no function '%.*s'", TEXT_FORMAT(name->text));
        return NULL;
    }
    if (!symbol)
        symbol =
            module_symbol(module, spelling_of_name(&module->arena, text_copy(&module->arena, name->text)));
    if (symbol) {
        symbol->kind = SYMBOL_FUNCTION;
        symbol->is_defined = true;
    }
    return symbol;
}

static bool name_function(MirReader *reader, Function *function, const Field *document)
{
    Context *context = function->context;
    const Field *name = field_find(document, TEXT("name"));
    if (document->kind != FIELD_MAP || !name || !name->text.length)
        return fail(context, (Location){reader->file, document->offset},
                    "expected a function, with a 'name'");
    Symbol *symbol = find_function(reader, name);
    TableEntry *entry =
        symbol ? table_insert(&reader->module->arena, &reader->functions, symbol->spelling) : NULL;
    if (!entry)
        return false;
    if (entry->value)
        return fail(context, (Location){reader->file, name->offset}, "the function '%.*s' is defined twice",
                    TEXT_FORMAT(name->text));
    entry->value = function->symbol = symbol;
    symbol->function = function;
    return true;
}

/* Sets the function's `source` to its body. Without a body, diagnostics point at the document's first key. */
static bool find_body(MirReader *reader, Function *function, const Field *document)
{
    const Field *body = field_find(document, TEXT("body"));
    if (body && body->kind != FIELD_SCALAR)
        return fail(function->context, (Location){reader->file, body->key_offset},
                    "expected 'body: |', with the blocks indented under it");
    Field none = {.text = TEXT(""), .offset = document->offset, .line = document->line};
    function->source = field_source(&function->arena, reader->file, body ? body : &none);
    return function->source != NULL;
}

/* The document is read into the function's arena, so the function exists before its name is known. */
Function *mir_read_function(MirReader *reader)
{
    Module *module = reader->module;
    MirParser parser = {.context = module->context,
                        .module = module,
                        .file = reader->file,
                        .has_ir = reader->has_ir,
                        .names = reader->names,
                        .scratch = arena_make(module->context)};
    FieldKind kind;
    if (!yaml_reader_peek(reader->yaml, &kind) ||
        (!reader->names[NAME_OPCODE].count && !index_target_names(&parser)))
        return NULL;
    Symbol nameless = {0};
    Function *function = parser.function = function_create(module, &nameless);
    if (!function)
        return NULL;
    Field *document = yaml_reader_take(reader->yaml, &function->arena);
    bool is_read = document && name_function(reader, function, document) &&
                   find_body(reader, function, document) && read_document(&parser, document);
    arena_clear(&parser.scratch);
    if (is_read)
        return function;
    function_destroy(function);
    return NULL;
}
