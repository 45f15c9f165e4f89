/* Decides where a global goes in an object file: its comdat, its section and its alignment. */
#include "ir/reader/reader.h"

/* As in LLVM, a definition larger than 16 bytes that states no alignment is aligned to 16. */
enum { LARGE_VARIABLE = 16 };

/* Finds or adds a comdat, since a use may precede the definition. NULL without memory. */
static Comdat *comdat_named(IrReader *reader, Text name)
{
    Arena *arena = &reader->module->arena;
    TableEntry *entry = table_insert(arena, &reader->tables->comdats, name);
    if (entry && !entry->value)
        entry->value = arena_duplicate(arena, &(Comdat){name}, sizeof(Comdat));
    return entry ? entry->value : NULL;
}

void set_comdat(IrReader *reader, Symbol *symbol, Text spelling)
{
    symbol->comdat = comdat_named(reader, spelling.length ? name_of_spelling(&reader->module->arena, spelling)
                                                          : symbol->name);
}

void read_comdat_definition(IrReader *reader)
{
    static const struct {
        const char *word;
        ComdatSelection selection;
    } kinds[] = {{"any", COMDAT_ANY},
                 {"nodeduplicate", COMDAT_NO_DEDUPLICATION},
                 {"exactmatch", COMDAT_BY_CONTENTS},
                 {"largest", COMDAT_BY_CONTENTS},
                 {"samesize", COMDAT_BY_CONTENTS}};
    const char *start = reader->cursor;
    Text name = take_name(reader).spelling;
    Comdat *comdat = comdat_named(reader, name_of_spelling(&reader->module->arena, name));
    if (!comdat || !expect(reader, '=') || !expect_word(reader, "comdat"))
        return;
    if (comdat->selection)
        reader_fail(reader, start, "$%.*s is defined twice", TEXT_FORMAT(name));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(peek_token(reader).text, kinds[i].word))
            comdat->selection = kinds[i].selection;
    if (!comdat->selection || !accept_token(reader, TOKEN_WORD))
        fail_expecting(reader, "a kind of comdat, such as any");
}

/* The attribute through which `#pragma clang section` places this kind of global; NULL if there is none. */
static const char *section_pragma_for(const Module *module, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        return "implicit-section-name";
    if (symbol->is_thread_local || symbol->linkage == LINKAGE_COMMON)
        return NULL;
    if (!symbol->is_constant)
        return is_all_zeros(module, symbol) ? "bss-section" : "data-section";
    bool has_relro = ir_attribute_value(symbol->ir->attribute_list, "relro-section").length;
    return symbol->relocations.count && has_relro ? "relro-section" : "rodata-section";
}

static void apply_section_pragma(const Module *module, Symbol *symbol)
{
    if (!symbol->is_defined || symbol->section.length || !symbol->ir->attribute_list)
        return;
    const char *pragma = section_pragma_for(module, symbol);
    if (!pragma)
        return;
    symbol->section = ir_attribute_value(symbol->ir->attribute_list, pragma);
    symbol->has_bss_section = symbol->section.length && strcmp(pragma, "bss-section") == 0;
}

/* LLVM's optimizer counts on the preferred alignment of a definition that the linker cannot replace, and on
 * the ABI's alignment of any other variable. */
static void choose_alignment(Symbol *symbol, const IrType *type)
{
    symbol->alignment = type->has_layout ? type->alignment : 1;
    if (!symbol->is_defined || !type->has_layout)
        return;
    symbol->preferred_alignment =
        MAX(type->preferred_alignment, symbol->size > LARGE_VARIABLE ? LARGE_VARIABLE : 1);
    if (symbol->linkage != LINKAGE_WEAK && symbol->linkage != LINKAGE_COMMON)
        symbol->alignment = symbol->preferred_alignment;
}

/* Whether the variable is a constant array of block addresses of one function, as a computed goto uses. */
static bool is_label_table(const Module *module, const Symbol *symbol)
{
    const Relocation *entries = symbol->relocations.items;
    uint64_t count = symbol->relocations.count, size = type_bytes(module_pointer_type(module));
    bool holds = symbol->is_constant && symbol->is_mergeable && count && count * size == symbol->size;
    for (uint32_t i = 0; holds && i < count; i++)
        holds = entries[i].plus.block.length && entries[i].plus.symbol == entries[0].plus.symbol &&
                !entries[i].minus.symbol && !entries[i].addend && entries[i].size == size;
    return holds;
}

/* A declaration may have a type without a size, as `extern struct unknown x;` has. */
static bool finish_variable(IrReader *reader, Symbol *symbol)
{
    IrType *type = symbol->ir->type;
    if (symbol->is_defined && !ir_require_native_memory(reader->types, symbol->address_space))
        return false;
    if (symbol->is_defined || ir_is_sized(type)) {
        if (!ir_lay_out(reader->types, type, (Location){reader->source, symbol->source_offset}))
            return false;
        symbol->size = type->size;
        if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_INTEGER && type->element->size <= 8)
            symbol->element_size = (uint8_t)type->element->size;
    }
    if (!symbol->alignment && symbol->kind == SYMBOL_VARIABLE)
        choose_alignment(symbol, type);
    symbol->alignment = MAX(symbol->alignment, 1);
    symbol->is_label_table = is_label_table(reader->module, symbol);
    for (uint32_t i = 0; text_is(symbol->name, "llvm.used") && i < symbol->relocations.count; i++)
        if (symbol->relocations.items[i].plus.symbol)
            symbol->relocations.items[i].plus.symbol->is_retained = true;
    return true;
}

bool finish_placement(IrReader *reader, Symbol *symbol)
{
    if (symbol->comdat && !symbol->comdat->selection)
        return reader_fail(reader, reader->source->text.data + symbol->source_offset,
                           "the comdat $%.*s is not defined", TEXT_FORMAT(symbol->comdat->name));
    if (symbol->kind != SYMBOL_ALIAS)
        apply_section_pragma(reader->module, symbol);
    if (symbol->kind == SYMBOL_FUNCTION) {
        symbol->alignment = MAX(symbol->alignment, reader->module->target->function_alignment);
        return true;
    }
    return (symbol->kind == SYMBOL_ALIAS && !ir_is_sized(symbol->ir->type)) ||
           finish_variable(reader, symbol);
}
