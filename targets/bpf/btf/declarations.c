#include "targets/bpf/btf/declarations.h"

static const char plain_int[] = "!DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)";

/* ---- Functions ---- */

static BtfId add_function(BtfTypes *types, uint32_t name, uint32_t linkage, BtfType prototype)
{
    return btf_add(&types->table,
                   (BtfType){BTF_FUNC, false, name, linkage, btf_add(&types->table, prototype)});
}

/* The kernel refuses a definition with an unnamed parameter, and clang -O0 lists none of the names. */
static void name_the_unnamed(BtfTable *table, BtfType *prototype)
{
    for (uint32_t i = 0; 2 * i + 1 < prototype->words.count; i++) {
        uint32_t *parameter = &prototype->words.items[2 * i];
        if (parameter[0] || !parameter[1])
            continue;
        Buffer name = buffer_make(table->arena->context);
        put_format(&name, "arg%u", i + 1);
        parameter[0] = btf_string(table, text_copy(table->arena, (Text){name.data, name.length}));
        buffer_release(&name);
    }
}

/* Adds the tags of the function and its parameters, and puts their names into the prototype's words if it is
 * given any. */
static void describe_parameters(BtfTypes *types, const DebugNode *subprogram, BtfId id, BtfWords words)
{
    for (Text list = debug_list(types->module, subprogram->retained_nodes), element;
         debug_next(&list, &element);) {
        DebugNode variable = debug_node_at(types->module, element);
        uint64_t index = debug_number(variable.argument) - 1;
        if (index < words.count / 2)
            words.items[2 * index] = btf_name(types, variable.name);
        if (index < BTF_MOST_ITEMS)
            btf_add_tags(types, variable.annotations, id, (uint32_t)index);
    }
    btf_add_tags(types, subprogram->annotations, id, BTF_WHOLE);
}

/* libbpf wants an entry for each function of a program, or for none. One without a type becomes `static int
 * name(void)`: the verifier follows the calls of a static function, whatever its parameters are, and allows
 * tail calls and packet loads only where the result is an int. */
BtfId btf_define_function(BtfTypes *types, const Symbol *function)
{
    const Module *module = types->module;
    DebugNode subprogram = debug_node(metadata_node(module, function->debug_info));
    Text signature = debug_list(module, debug_node_at(module, subprogram.type).types);
    if (!metadata_next_item(&signature).length ||
        (!signature.length &&
         text_is(subprogram.flags, "DIFlagArtificial"))) /* As the IR builder writes it. */
        return add_function(types, btf_identifier(&types->table, function->name), BTF_STATIC,
                            (BtfType){BTF_FUNC_PROTO, .size_or_type = btf_type(types, TEXT(plain_int))});
    bool is_local = debug_has_flag(subprogram.subprogram_flags, "DISPFlagLocalToUnit");
    DebugNode type = debug_node_at(module, subprogram.type);
    BtfType prototype = btf_prototype(types, &type);
    BtfId id =
        add_function(types, btf_name(types, subprogram.name), is_local ? BTF_STATIC : BTF_GLOBAL, prototype);
    describe_parameters(types, &subprogram, id, prototype.words); /* The table's copy shares the words. */
    name_the_unnamed(&types->table, &prototype);
    return id;
}

/* ---- Sections ---- */

/* Its size stays 0, for libbpf to fill in. NULL without memory. */
static DataSection *section_named(BtfDeclarations *declarations, Text name)
{
    BtfTable *table = &declarations->types->table;
    TableEntry *entry = table_insert(table->arena, &declarations->sections_by_name, name);
    if (entry && !entry->value) {
        DataSection fresh = {.type = {BTF_DATASEC, .name = btf_string(table, name)}};
        fresh.id = btf_add(table, fresh.type);
        if ((entry->value = arena_duplicate(table->arena, &fresh, sizeof fresh)))
            ARRAY_PUSH(table->arena, declarations->sections, entry->value);
    }
    return entry ? entry->value : NULL;
}

static void list_in_section(BtfDeclarations *declarations, Text name, ObjectSymbol *symbol, BtfId id,
                            uint64_t size)
{
    BtfTable *table = &declarations->types->table;
    DataSection *section = name.length ? section_named(declarations, name) : NULL;
    if (!section)
        return;
    if (section->type.item_count == BTF_MOST_ITEMS || size > UINT32_MAX) {
        object_fail(declarations->object,
                    "BTF cannot list '%.*s': a section has at most %d variables of less than 4 GiB; compile "
                    "without -g",
                    TEXT_FORMAT(symbol->name), BTF_MOST_ITEMS);
        return;
    }
    section->type.item_count++;
    BTF_APPEND(table, &section->type.words, id, 0, (uint32_t)size);
    ARRAY_PUSH(table->arena, section->symbols, symbol);
    btf_replace(table, section->id, section->type);
}

/* ---- Variables and externs ---- */

/* An entry needs a symbol in a section. The kernel refuses a variable that is empty, or smaller than its type
 * as after LLVM has split or shrunk it. libbpf finds a global variable by its name, which therefore cannot be
 * changed into an identifier. */
static bool can_list(const Module *module, const Symbol *symbol, const ObjectSymbol *placed, Text type)
{
    return placed->section && symbol->linkage != LINKAGE_PRIVATE && symbol->size &&
           symbol->size >= debug_type_bits(module, type) / 8 &&
           (symbol->linkage == LINKAGE_INTERNAL || btf_is_identifier(symbol->name));
}

static void declare_variable(BtfDeclarations *declarations, const Symbol *symbol)
{
    BtfTypes *types = declarations->types;
    const Module *module = types->module;
    bool is_core_global = !symbol->is_defined && text_starts_with(symbol->name, "llvm.");
    if (is_core_global || symbol->linkage == LINKAGE_APPENDING ||
        symbol->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return;
    ObjectSymbol *placed = object_symbol_for(declarations->object, symbol);
    Text section = placed->section ? placed->section->name : symbol->section;
    /* As in llc, this section has an entry even if no variable in it has one. */
    if (symbol->linkage == LINKAGE_PRIVATE && text_is(section, ".rodata"))
        section_named(declarations, section);
    if (!symbol->debug_info)
        return;

    DebugNode variable =
        debug_node_at(module, debug_node(metadata_node(module, symbol->debug_info)).variable);
    Text type = metadata_resolve(module, variable.type);
    BtfId type_id = text_starts_with(section, ".maps") ? btf_map_type(types, type) : btf_type(types, type);
    if (symbol->is_defined && !can_list(module, symbol, placed, variable.type))
        return;
    BtfType entry = {BTF_VAR, .name = btf_identifier(&types->table, symbol->name), .size_or_type = type_id};
    BTF_APPEND(&types->table, &entry.words,
               symbol->linkage == LINKAGE_INTERNAL ? BTF_STATIC
               : symbol->is_defined                ? BTF_GLOBAL
                                                   : BTF_EXTERN);
    BtfId id = btf_add(&types->table, entry);
    btf_add_tags(types, variable.annotations, id, BTF_WHOLE);
    list_in_section(declarations, section, placed, id, symbol->size);
}

/* A kfunc is one in the section .ksyms. */
static void declare_function(BtfDeclarations *declarations, const Symbol *symbol)
{
    ObjectSymbol *placed = table_find(&declarations->object->symbols_by_name, symbol->name);
    if (symbol->is_defined || !symbol->debug_info || !placed)
        return;
    BtfTypes *types = declarations->types;
    DebugNode subprogram = debug_node(metadata_node(types->module, symbol->debug_info));
    BtfType entry = {BTF_FUNC, false, btf_name(types, subprogram.name), BTF_EXTERN};
    entry.size_or_type = btf_extern_prototype(types, metadata_resolve(types->module, subprogram.type));
    BtfId id = btf_add(&types->table, entry);
    describe_parameters(types, &subprogram, id, (BtfWords){0});
    list_in_section(declarations, symbol->section, placed, id, 0);
}

/* A trap calls a kfunc that has no debug information of the program's. */
static void declare_trap(BtfDeclarations *declarations)
{
    BtfTypes *types = declarations->types;
    Text name = text_of(declarations->object->mc->weak_routine);
    const Symbol *declared = module_symbol_named(types->module, name);
    ObjectSymbol *placed = table_find(&declarations->object->symbols_by_name, name);
    if (placed && !placed->is_defined && !(declared && declared->debug_info))
        list_in_section(
            declarations, TEXT(".ksyms"), placed,
            add_function(types, btf_string(&types->table, name), BTF_EXTERN, (BtfType){BTF_FUNC_PROTO}), 0);
}

void btf_declare_symbols(BtfDeclarations *declarations)
{
    const Module *module = declarations->types->module;
    for (uint32_t i = 0; i < module->symbols.count && !module->context->failed; i++) {
        const Symbol *symbol = module->symbols.items[i];
        declarations->object->source_offset = symbol->source_offset;
        if (symbol->kind == SYMBOL_VARIABLE)
            declare_variable(declarations, symbol);
        else if (symbol->kind == SYMBOL_FUNCTION)
            declare_function(declarations, symbol);
    }
    declare_trap(declarations);
}
