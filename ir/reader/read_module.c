/* Reads the top level of a module: everything that function bodies can refer to. Of the bodies and the
 * metadata nodes it only records where they are. */
#include "ir/reader/read.h"
#include "ir/reader/reader.h"

#include "mir/metadata.h"
#include "support/source.h"

/* Reads the name that is being declared or defined. NULL after an error. */
static Symbol *declare(IrReader *reader, SymbolKind kind)
{
    const char *start = reader->cursor;
    Symbol *symbol = read_symbol(reader);
    if (symbol && symbol->kind != SYMBOL_UNDECLARED)
        reader_fail(reader, start, "@%.*s is declared twice", TEXT_FORMAT(symbol->spelling));
    if (reader->context->failed || !symbol || !declare_symbol(reader, symbol, kind))
        return NULL;
    symbol->source_offset = offset_of(reader, start);
    return symbol;
}

/* Copies a text that is read again later, so that reading it does not bring back a dropped page of a mapped
 * source (support/source.h). */
static Text keep_text(const IrReader *reader, Text text)
{
    return text.length ? text_copy(&reader->module->arena, text) : text;
}

static void apply_attributes(IrReader *reader, Symbol *symbol, const ParsedAttributes *attributes)
{
    symbol->linkage = attributes->linkage;
    symbol->linkage_offset = attributes->linkage_word ? offset_of(reader, attributes->linkage_word) : 0;
    symbol->visibility = attributes->visibility;
    symbol->ir->group = keep_text(reader, attributes->group);
    symbol->ir->attribute_list = take_attribute_list(reader);
    symbol->is_mergeable = attributes->has_unnamed_address;
    symbol->is_thread_local = attributes->is_thread_local;
    symbol->is_dso_local = attributes->is_dso_local;
    symbol->address_space = attributes->address_space;
    symbol->alignment = attributes->parameter.alignment;
    symbol->section = keep_text(reader, text_unescape(&reader->module->arena, attributes->section));
    symbol->is_defined &= symbol->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
    if (attributes->has_comdat)
        set_comdat(reader, symbol, attributes->comdat);
}

/* Reads a `!kind node` of a global. A global that stands for a CO-RE relocation has the accessed type in
 * place of !dbg. */
static void read_attachment(IrReader *reader, MetadataReference *debug_info)
{
    Text kind = read_attachment_kind(reader)->name;
    Text node = read_metadata(reader);
    if (!*debug_info && (text_is(kind, "dbg") || text_is(kind, "llvm.preserve.access.index")))
        *debug_info = metadata_reference(node);
}

static void read_variable(IrReader *reader, Symbol *symbol, const ParsedAttributes *attributes)
{
    symbol->ir->keyword_offset = offset_of(reader, reader->cursor);
    symbol->is_constant = accept_word(reader, "constant");
    if (!symbol->is_constant && !accept_word(reader, "global"))
        fail_expecting(reader, "global, constant or alias");
    symbol->is_constant &= !(attributes->properties & IR_EXTERNALLY_INITIALIZED);
    IrType *type = symbol->ir->type = read_type(reader);
    symbol->holds_aggregates =
        type->kind == TYPE_ARRAY && (type->element->kind == TYPE_POINTER || ir_is_aggregate(type->element));
    symbol->is_defined = !attributes->linkage_word || (attributes->linkage != LINKAGE_EXTERNAL &&
                                                       attributes->linkage != LINKAGE_EXTERN_WEAK);
    if (symbol->is_defined)
        read_initializer(reader, symbol, type);
    symbol->ir->end_offset = offset_of(reader, reader->cursor);
}

/* @name = attributes (global | constant | alias | ifunc) type [initializer] [, attribute]... */
static void read_global(IrReader *reader)
{
    ParsedAttributes attributes = {0};
    Symbol *symbol = declare(reader, SYMBOL_VARIABLE);
    if (!symbol || !expect(reader, '='))
        return;
    read_attributes(reader, &attributes);
    symbol->address_space = attributes.address_space;
    bool is_alias = accept_word(reader, "alias");
    if (is_alias || accept_word(reader, "ifunc")) {
        symbol->ir->type = read_type(reader);
        expect(reader, ',');
        read_alias_target(reader, symbol);
        attributes.address_space = symbol->address_space;
        /* The loader resolves an ifunc, so code generation treats it as an external function. */
        if (!declare_symbol(reader, symbol, is_alias ? SYMBOL_ALIAS : SYMBOL_FUNCTION))
            return;
        symbol->is_defined = is_alias;
        symbol->is_ifunc = !is_alias;
        if (symbol->is_ifunc)
            symbol->relocations.count = 0;
    } else {
        read_variable(reader, symbol, &attributes);
    }
    read_attributes(reader, &attributes);
    while (accept(reader, ',')) {
        if (sees_name(reader, '!'))
            read_attachment(reader, &symbol->debug_info);
        read_attributes(reader, &attributes);
    }
    apply_attributes(reader, symbol, &attributes);
}

static void read_parameters(IrReader *reader, IrPrototype *prototype)
{
    reader->tables->parameters.count = 0;
    expect(reader, '(');
    if (!sees(reader, ')')) {
        do {
            prototype->is_variadic = accept_word(reader, "...");
            if (prototype->is_variadic)
                break;
            ParsedAttributes attributes = {.parameter.type = read_type(reader)};
            read_attributes(reader, &attributes);
            if (sees_name(reader, '%'))
                attributes.parameter.name = take_name(reader).spelling;
            ARRAY_PUSH(&reader->module->arena, reader->tables->parameters, attributes.parameter);
        } while (accept(reader, ','));
    }
    expect(reader, ')');
    uint32_t count = reader->tables->parameters.count;
    prototype->parameters = arena_duplicate(&reader->module->arena, reader->tables->parameters.items,
                                            count * sizeof(IrParameter));
    prototype->parameter_count = prototype->fixed_count = prototype->parameters ? count : 0;
}

static void note_body(IrReader *reader, Symbol *symbol)
{
    while (sees_name(reader, '!'))
        read_attachment(reader, &symbol->debug_info);
    if (!sees(reader, '{')) {
        fail_expecting_character(reader, '{');
        return;
    }
    symbol->is_defined = true;
    symbol->ir->body_offset = offset_of(reader, reader->cursor);
    symbol->ir->end_offset = offset_of(reader, skip_brackets(reader));
}

/* (define | declare) attributes type @name(parameters) attributes [{ body }] */
static void read_function(IrReader *reader)
{
    Module *module = reader->module;
    bool has_body = sees_word(reader, "define");
    uint32_t keyword_offset = offset_of(reader, reader->cursor);
    advance(reader);
    MetadataReference debug_info = 0;
    while (sees_name(reader, '!'))
        read_attachment(reader, &debug_info);
    ParsedAttributes attributes = {0};
    read_attributes(reader, &attributes);
    IrParameter result = {.type = read_type(reader), .passing = attributes.parameter.passing};
    Symbol *symbol = declare(reader, SYMBOL_FUNCTION);
    if (!symbol)
        return;
    symbol->debug_info = debug_info;
    IrPrototype *prototype = symbol->ir->prototype;
    prototype->result = result;
    read_parameters(reader, prototype);
    attributes.parameter.alignment = 0; /* From here on, `align` is the function's and not the result's. */
    read_address_attributes(reader, &attributes);
    symbol->ir->keyword_offset = keyword_offset;
    symbol->ir->attributes_offset = offset_of(reader, reader->cursor);
    read_attributes(reader, &attributes);
    while (accept_word(reader, "prefix") || accept_word(reader, "prologue")) {
        symbol->has_unknown_data = true;
        read_typed_value(reader);
    }
    if (accept_word(reader, "personality"))
        read_typed_value(reader);
    prototype->attributes = attributes.properties;
    if (has_body)
        note_body(reader, symbol);
    apply_attributes(reader, symbol, &attributes);
    if (symbol->is_defined)
        ARRAY_PUSH(&module->arena, module->definitions, symbol);
}

/* !7 = [distinct] node, or !name = node */
static void note_metadata(IrReader *reader)
{
    const char *start = reader->cursor;
    IrName name = take_name(reader);
    expect(reader, '=');
    accept_word(reader, "distinct");
    Text node = read_metadata(reader);
    if (name.number == NOT_NUMBERED)
        note_named_metadata(reader, name.spelling, node);
    else if (!reader->context->failed && !metadata_define(reader->module, name.number, node))
        reader_fail(reader, start, "!%.*s is defined twice", TEXT_FORMAT(name.spelling));
}

/* Skips an entry of a ThinLTO summary, such as ^0 = module: (...) or ^1 = flags: 8. */
static void skip_summary_entry(IrReader *reader)
{
    read_unsigned(reader);
    expect(reader, '=');
    if (!accept_token(reader, TOKEN_LABEL))
        fail_expecting(reader, "the kind of a summary entry");
    if (sees(reader, '('))
        skip_brackets(reader);
    else
        read_unsigned(reader);
}

static Text read_setting(IrReader *reader)
{
    expect(reader, '=');
    return read_string(reader);
}

static void read_entity(IrReader *reader)
{
    if (sees_name(reader, '!')) {
        note_metadata(reader);
    } else if (sees_name(reader, '@')) {
        read_global(reader);
    } else if (sees_name(reader, '%')) {
        read_type_definition(reader);
    } else if (sees_word(reader, "define") || sees_word(reader, "declare")) {
        read_function(reader);
    } else if (accept_word(reader, "attributes")) {
        read_attribute_group(reader);
    } else if (accept_word(reader, "target")) {
        if (accept_word(reader, "datalayout") || expect_word(reader, "triple"))
            read_setting(reader);
    } else if (accept_word(reader, "source_filename")) {
        reader->module->source_name = text_unescape(&reader->module->arena, read_setting(reader));
    } else if (accept_word(reader, "module")) {
        expect_word(reader, "asm");
        Text text = read_string(reader);
        ARRAY_PUSH(&reader->module->arena, reader->module->assembly, text);
    } else if (sees_comdat(reader)) {
        read_comdat_definition(reader);
    } else if (accept(reader, '^')) {
        skip_summary_entry(reader);
    } else if (sees_word(reader, "uselistorder") || sees_word(reader, "uselistorder_bb")) {
        skip_use_list_order(reader);
    } else {
        fail_expecting(reader, "a function, a global, a type or metadata");
    }
}

static const char *position_of(const IrReader *reader, const Symbol *symbol)
{
    return reader->source->text.data + symbol->source_offset;
}

static bool finish_symbol(IrReader *reader, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_UNDECLARED)
        return reader_fail(reader, position_of(reader, symbol), "@%.*s is not declared",
                           TEXT_FORMAT(symbol->spelling));
    finish_attributes(reader, symbol);
    if (symbol->kind == SYMBOL_FUNCTION) {
        symbol->is_optnone = symbol->ir->prototype->attributes & IR_OPTNONE;
        symbol->is_naked = symbol->ir->prototype->attributes & IR_NAKED;
    }
    return finish_placement(reader, symbol);
}

/* Refuses a cycle of aliases in linear time. The walk from symbol i marks its aliases with i + 1 and stops at
 * any mark, so it has found a cycle if the mark is its own. */
static bool check_aliases(IrReader *reader)
{
    const Module *module = reader->module;
    uint32_t *marks = ARENA_ARRAY(reader->arena, uint32_t, module->symbols.count);
    for (uint32_t i = 0; marks && i < module->symbols.count; i++) {
        const Symbol *symbol = module->symbols.items[i];
        for (; symbol->kind == SYMBOL_ALIAS && !marks[symbol->index];
             symbol = symbol->relocations.items[0].plus.symbol)
            marks[symbol->index] = i + 1;
        if (marks[symbol->index] == i + 1)
            return reader_fail(reader, position_of(reader, symbol), "the alias @%.*s leads back to itself",
                               TEXT_FORMAT(symbol->spelling));
    }
    return marks;
}

/* Whether the text has the word blockaddress. The letter k is rare in IR, so a search for it with memchr is
 * several times as fast as strstr. */
static bool mentions_block_address(Text text)
{
    const size_t k_position = strlen("bloc");
    if (text.length <= k_position)
        return false;
    const char *end = text.data + text.length;
    for (const char *k = text.data + k_position; (k = memchr(k, 'k', (size_t)(end - k))); k++)
        if (starts_with(k - k_position, "blockaddress"))
            return true;
    return false;
}

/* Any body may take the address of a block in any other, so this scans all of the text. */
static void find_block_addresses(IrReader *reader)
{
    reader_begin(reader, reader->module, reader->arena, 0);
    while (!sees(reader, '\0') && !reader->context->failed) {
        if (!sees_word(reader, "blockaddress")) {
            advance(reader);
            continue;
        }
        const char *start = reader->cursor;
        const IrValue *address = read_value(reader, ir_pointer_type(reader->types, 0));
        const Symbol *symbol = reader->context->failed ? NULL : address->label.symbol;
        if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->is_defined)
            ARRAY_PUSH(&reader->module->arena, symbol->ir->address_taken_blocks, address->label.block);
        else
            reader_fail(reader, start, "blockaddress needs a function that is defined in this module");
    }
}

static bool finish_module(IrReader *reader)
{
    const Module *module = reader->module;
    if (!check_types_are_defined(reader))
        return false;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (!finish_symbol(reader, module->symbols.items[i]))
            return false;
    read_module_flags(reader);
    return check_aliases(reader);
}

bool ir_read_globals(Module *module)
{
    IrModule *ir = module->ir = ARENA_NEW(&module->arena, IrModule);
    if (!ir || !(ir->tables = ARENA_NEW(&module->arena, IrReaderTables)))
        return false;
    ir_types_begin(&ir->types, module);
    if (!vocabulary_begin(&ir->tables->vocabulary, &ir->types, module->ir_text->text))
        return false;

    Arena scratch = arena_make(module->context);
    IrReader reader;
    reader_begin(&reader, module, &scratch, 0);
    bool has_block_addresses = mentions_block_address(reader.source->text);
    source_passed(reader.source, reader.source->text.length);
    while (!sees(&reader, '\0') && !module->context->failed) {
        const char *start = reader.cursor;
        read_entity(&reader);
        source_passed(reader.source, (size_t)(reader.cursor - start));
    }
    if (!module->context->failed && finish_module(&reader) && has_block_addresses)
        find_block_addresses(&reader);
    arena_clear(&scratch);
    return !module->context->failed;
}

/* As in LLVM, only source_filename may precede the `target` lines. */
IrHeader ir_read_header(const Source *source)
{
    IrHeader header = {0};
    Text *setting = NULL; /* Receives the next string. */
    for (const char *at = source->text.data;;) {
        IrToken token = scan_token(skip_blanks(at));
        at = token.end;
        if (token.kind == TOKEN_STRING && setting)
            *setting = token.text;
        else if (text_is(token.text, "triple") || text_is(token.text, "datalayout"))
            setting = text_is(token.text, "triple") ? &header.triple : &header.data_layout;
        else if (text_is(token.text, "target") || text_is(token.text, "source_filename"))
            setting = NULL;
        else if (token.kind != '=' && token.kind != TOKEN_STRING)
            return header;
    }
}

static bool is_in_comment(const char *start, const char *at)
{
    const char *line = at;
    while (line > start && line[-1] != '\n')
        line--;
    bool is_in_string = false;
    for (; line < at && (is_in_string || *line != ';'); line++)
        is_in_string ^= *line == '"';
    return line < at;
}

/* A quote within a string is escaped, so `opening` cannot occur in one. The text of a Source ends in a NUL.
 */
bool ir_find_string(Text *rest, const char *opening, Text *contents)
{
    for (const char *found; rest->length && (found = strstr(rest->data, opening));) {
        bool is_comment = is_in_comment(rest->data, found);
        *rest = text_drop(*rest, (size_t)(found - rest->data) + strlen(opening));
        *contents = text_split(rest, is_comment ? '\n' : '"');
        if (!is_comment)
            return true;
    }
    return false;
}
