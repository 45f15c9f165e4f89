/* The first pass over a module. It reads what bodies can refer to, and only notes where bodies and metadata
 * nodes are. */
#include "ir/reader/read.h"
#include "ir/reader/reader.h"
#include "irtranslator/irtranslator.h"

/* ---- Symbols ---- */

/* Reads the name that is being declared or defined. NULL after an error. */
static Symbol *declare(Reader *reader, SymbolKind kind)
{
    const char *start = token_of(reader)->start;
    Symbol *symbol = read_symbol(reader);
    if (symbol && symbol->kind != SYMBOL_UNDECLARED)
        reader_fail(reader, start, "@%.*s is declared twice", TEXT_FORMAT(symbol->spelling));
    if (reader->context->failed || !symbol || !declare_symbol(reader, symbol, kind))
        return NULL;
    symbol->source_offset = offset_of(reader, start);
    return symbol;
}

static void apply_attributes(Reader *reader, Symbol *symbol, const Attributes *attributes)
{
    symbol->linkage = attributes->linkage;
    symbol->linkage_offset = attributes->linkage_word ? offset_of(reader, attributes->linkage_word) : 0;
    symbol->visibility = attributes->visibility;
    symbol->ir->group = attributes->group;
    symbol->ir->attribute_list = take_attribute_list(reader);
    symbol->is_mergeable = attributes->has_unnamed_address;
    symbol->is_thread_local = attributes->is_thread_local;
    symbol->address_space = attributes->address_space;
    symbol->alignment = attributes->parameter.alignment;
    symbol->section = text_unescape(&reader->module->arena, attributes->section);
    symbol->is_defined &= symbol->linkage != LINKAGE_AVAILABLE_EXTERNALLY;
    if (attributes->has_comdat)
        set_comdat(reader, symbol, attributes->comdat);
}

/* The global that stands for a CO-RE relocation has its type in place of other debug information. */
static void read_attachment(Reader *reader, MetadataReference *debug_info)
{
    Text kind = read_attachment_kind(reader);
    Text node = read_metadata(reader);
    if (!*debug_info && (text_is(kind, "dbg") || text_is(kind, "llvm.preserve.access.index")))
        *debug_info = metadata_reference(node);
}

static void read_variable(Reader *reader, Symbol *symbol, const Attributes *attributes)
{
    symbol->ir->keyword_offset = offset_of(reader, token_of(reader)->start);
    symbol->is_constant = accept_word(reader, KEYWORD_constant);
    if (!symbol->is_constant && !accept_word(reader, KEYWORD_global))
        fail_expecting(reader, "global, constant or alias");
    symbol->is_constant &= !(attributes->properties & IR_SET_BY_LOADER);
    IrType *type = symbol->ir->type = read_type(reader);
    symbol->holds_aggregates =
        type->kind == TYPE_ARRAY && (type->element->kind == TYPE_POINTER || ir_is_aggregate(type->element));
    symbol->is_defined = !attributes->linkage_word || (attributes->linkage != LINKAGE_EXTERNAL &&
                                                       attributes->linkage != LINKAGE_EXTERN_WEAK);
    if (symbol->is_defined)
        read_initializer(reader, symbol, type);
    symbol->ir->end_offset = offset_of(reader, token_of(reader)->start);
}

static void read_global(Reader *reader)
{
    Attributes attributes = {0};
    Symbol *symbol = declare(reader, SYMBOL_VARIABLE);
    if (!symbol || !expect(reader, '='))
        return;
    read_attributes(reader, &attributes);
    symbol->address_space = attributes.address_space;
    bool is_alias = accept_word(reader, KEYWORD_alias);
    if (is_alias || accept_word(reader, KEYWORD_ifunc)) {
        symbol->ir->type = read_type(reader);
        expect(reader, ',');
        read_alias_target(reader, symbol);
        attributes.address_space = symbol->address_space;
        /* The loader decides what an ifunc stands for, so to the code it is a function from elsewhere. */
        if (!declare_symbol(reader, symbol, is_alias ? SYMBOL_ALIAS : SYMBOL_FUNCTION))
            return;
        symbol->is_defined = is_alias;
        symbol->is_ifunc = !is_alias;
        symbol->relocations.count *= is_alias;
    } else {
        read_variable(reader, symbol, &attributes);
    }
    for (read_attributes(reader, &attributes); accept(reader, ','); read_attributes(reader, &attributes))
        if (sees(reader, TOKEN_METADATA))
            read_attachment(reader, &symbol->debug_info);
    apply_attributes(reader, symbol, &attributes);
}

/* ---- Functions ---- */

static void read_parameters(Reader *reader, IrInterface *interface)
{
    reader->parameters.count = 0;
    expect(reader, '(');
    if (!sees(reader, ')')) {
        do {
            if ((interface->is_variadic = accept(reader, TOKEN_ELLIPSIS)))
                break;
            Attributes attributes = {.parameter.type = read_type(reader)};
            read_attributes(reader, &attributes);
            if (sees(reader, TOKEN_LOCAL)) {
                attributes.parameter.name = token_of(reader)->text;
                advance(reader);
            }
            ARRAY_PUSH(reader->arena, reader->parameters, attributes.parameter);
        } while (accept(reader, ','));
    }
    expect(reader, ')');
    uint32_t count = reader->parameters.count;
    interface->parameters =
        arena_duplicate(&reader->module->arena, reader->parameters.items, count * sizeof(IrParameter));
    interface->parameter_count = interface->fixed_count = interface->parameters ? count : 0;
}

static void note_body(Reader *reader, Symbol *symbol)
{
    while (sees(reader, TOKEN_METADATA))
        read_attachment(reader, &symbol->debug_info);
    if (!sees(reader, '{')) {
        fail_expecting_character(reader, '{');
        return;
    }
    symbol->is_defined = true;
    symbol->ir->body_offset = offset_of(reader, token_of(reader)->start);
    skip_brackets(reader);
    symbol->ir->body_length = offset_of(reader, token_of(reader)->start) - symbol->ir->body_offset;
}

static void read_function(Reader *reader, bool has_body)
{
    Module *module = reader->module;
    MetadataReference debug_info = 0;
    while (sees(reader, TOKEN_METADATA))
        read_attachment(reader, &debug_info);
    Attributes attributes = {0};
    read_attributes(reader, &attributes);
    IrParameter result = {.type = read_type(reader), .passing = attributes.parameter.passing};
    Symbol *symbol = declare(reader, SYMBOL_FUNCTION);
    if (!symbol)
        return;
    symbol->debug_info = debug_info;
    IrInterface *interface = symbol->ir->interface;
    interface->result = result;
    read_parameters(reader, interface);
    attributes.parameter.alignment = 0;
    read_attributes(reader, &attributes);
    while (accept_word(reader, KEYWORD_prefix) || accept_word(reader, KEYWORD_prologue)) {
        symbol->has_unknown_data = true;
        read_typed_value(reader);
    }
    if (accept_word(reader, KEYWORD_personality))
        read_typed_value(reader);
    interface->attributes = attributes.properties;
    if (has_body)
        note_body(reader, symbol);
    apply_attributes(reader, symbol, &attributes);
    if (symbol->is_defined)
        ARRAY_PUSH(&module->arena, module->definitions, symbol);
}

/* ---- The top level ---- */

static void note_metadata(Reader *reader)
{
    Token name = *token_of(reader);
    advance(reader);
    expect(reader, '=');
    accept_word(reader, KEYWORD_distinct);
    Text node = read_metadata(reader);
    if (name.number == NOT_NUMBERED)
        note_named_metadata(reader, name.text, node);
    if (name.number == NOT_NUMBERED || reader->context->failed)
        return;
    TableEntry *entry = table_insert(&reader->module->arena, &reader->module->metadata, name.text);
    if (entry && entry->value)
        reader_fail(reader, name.start, "!%.*s is defined twice", TEXT_FORMAT(name.text));
    else if (entry)
        entry->value = (void *)node.data;
}

/* ^0 = module: (...), or ^1 = flags: 8 */
static void skip_summary_entry(Reader *reader)
{
    read_unsigned(reader);
    expect(reader, '=');
    if (!accept(reader, TOKEN_LABEL))
        fail_expecting(reader, "the kind of a summary entry");
    if (sees(reader, '('))
        skip_brackets(reader);
    else
        read_unsigned(reader);
}

static Text read_setting(Reader *reader)
{
    expect(reader, '=');
    return read_string(reader);
}

static void read_entity(Reader *reader)
{
    if (sees(reader, TOKEN_METADATA)) {
        note_metadata(reader);
    } else if (sees(reader, TOKEN_GLOBAL)) {
        read_global(reader);
    } else if (sees(reader, TOKEN_LOCAL)) {
        read_type_definition(reader);
    } else if (accept_word(reader, KEYWORD_define)) {
        read_function(reader, true);
    } else if (accept_word(reader, KEYWORD_declare)) {
        read_function(reader, false);
    } else if (accept_word(reader, KEYWORD_attributes)) {
        read_attribute_group(reader);
    } else if (accept_word(reader, KEYWORD_target)) {
        if (accept_word(reader, KEYWORD_datalayout) || expect_word(reader, KEYWORD_triple))
            read_setting(reader);
    } else if (accept_word(reader, KEYWORD_source_filename)) {
        reader->module->source_name = text_unescape(&reader->module->arena, read_setting(reader));
    } else if (accept_word(reader, KEYWORD_module)) {
        expect_word(reader, KEYWORD_asm);
        Text text = read_string(reader);
        ARRAY_PUSH(&reader->module->arena, reader->module->assembly, text);
    } else if (sees(reader, TOKEN_COMDAT)) {
        read_comdat_definition(reader);
    } else if (accept(reader, '^')) {
        skip_summary_entry(reader);
    } else if (sees_word(reader, KEYWORD_uselistorder) || sees_word(reader, KEYWORD_uselistorder_bb)) {
        skip_use_list_order(reader);
    } else {
        fail_expecting(reader, "a function, a global, a type or metadata");
    }
}

/* ---- What needs the whole module ---- */

static const char *position_of(const Reader *reader, const Symbol *symbol)
{
    return reader->source->text.data + symbol->source_offset;
}

static bool finish_symbol(Reader *reader, Symbol *symbol)
{
    if (symbol->kind == SYMBOL_UNDECLARED)
        return reader_fail(reader, position_of(reader, symbol), "@%.*s is not declared",
                           TEXT_FORMAT(symbol->spelling));
    finish_attributes(reader, symbol);
    if (symbol->kind == SYMBOL_FUNCTION) {
        symbol->is_optnone = symbol->ir->interface->attributes & IR_NO_OPTIMIZATION;
        symbol->is_naked = symbol->ir->interface->attributes & IR_NAKED;
    }
    return finish_placement(reader, symbol);
}

/* Each walk along aliases leaves its own mark, and stops at the mark of an earlier one. */
static bool check_aliases(Reader *reader)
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

/* Any body may take the address of a block in any other, so this looks through all of the text. */
static void find_block_addresses(Reader *reader)
{
    if (!strstr(reader->source->text.data, "blockaddress"))
        return;
    reader_begin(reader, reader->module, reader->arena, 0);
    while (!sees(reader, TOKEN_END) && !reader->context->failed) {
        if (!sees_word(reader, KEYWORD_blockaddress)) {
            advance(reader);
            continue;
        }
        const char *start = token_of(reader)->start;
        const IrValue *address = read_value(reader, ir_pointer_type(reader->types, 0));
        const Symbol *symbol = reader->context->failed ? NULL : address->label.symbol;
        if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->is_defined)
            ARRAY_PUSH(&reader->module->arena, symbol->ir->taken_blocks, address->label.block);
        else
            reader_fail(reader, start, "blockaddress needs a function that is defined in this module");
    }
}

static void finish_module(Reader *reader)
{
    const Module *module = reader->module;
    if (!check_types_are_defined(reader))
        return;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (!finish_symbol(reader, module->symbols.items[i]))
            return;
    read_module_flags(reader);
    if (check_aliases(reader))
        find_block_addresses(reader);
}

bool ir_read_globals(Module *module)
{
    IrModule *ir = module->ir = ARENA_NEW(&module->arena, IrModule);
    if (!ir || !(ir->vocabulary = ARENA_NEW(&module->arena, Vocabulary)))
        return false;
    ir_types_begin(&ir->types, module);
    keyword_index_fill(&ir->vocabulary->keywords);

    Arena scratch = arena_make(module->context);
    Reader reader;
    reader_begin(&reader, module, &scratch, 0);
    while (!sees(&reader, TOKEN_END) && !module->context->failed)
        read_entity(&reader);
    if (!module->context->failed)
        finish_module(&reader);
    arena_clear(&scratch);
    return !module->context->failed;
}

/* As in LLVM, these lines precede everything but the name of the source file. */
IrHeader ir_read_header(const Source *source)
{
    static const KeywordIndex no_keywords;
    IrHeader header = {0};
    Lexer lexer = {.cursor = source->text.data, .index = &no_keywords};
    for (Text *setting = NULL;;) {
        lexer_advance(&lexer);
        const Token *token = &lexer.token;
        if (token->kind == TOKEN_STRING && setting)
            *setting = token->text;
        else if (text_is(token->text, "triple") || text_is(token->text, "datalayout"))
            setting = token->start[0] == 't' ? &header.triple : &header.data_layout;
        else if (text_is(token->text, "target") || text_is(token->text, "source_filename"))
            setting = NULL;
        else if (token->kind != '=' && token->kind != TOKEN_STRING)
            return header;
    }
}
