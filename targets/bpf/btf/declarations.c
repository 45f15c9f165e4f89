/* Describes a module's functions and variables in .BTF. The kernel refuses the whole section for one bad
 * entry, so a symbol that BTF cannot describe is simplified or left out. */
#include "targets/bpf/btf/declarations.h"

/* A BTF_DATASEC that is still gaining items. */
typedef struct DataSection {
    BtfId id;
    BtfType type;
    ARRAY(ObjectSymbol *) symbols;
} DataSection;

typedef struct BtfDeclarations {
    BtfTypes *types;
    Object *object;
    Table sections_by_name;
} BtfDeclarations;

static const char plain_int[] = "!DIBasicType(name: \"int\", size: 32, encoding: DW_ATE_signed)";

static BtfId add_function(BtfTypes *types, uint32_t name, uint32_t linkage, BtfType prototype)
{
    return btf_add(&types->table,
                   (BtfType){BTF_FUNC, false, name, linkage, btf_add(&types->table, prototype)});
}

/* Names unnamed parameters arg1, arg2... The kernel refuses a definition with an unnamed parameter, and clang
 * -O0 lists none of the names. A prototype has two words for each parameter: its name and its type. */
static void name_parameters(BtfTable *table, BtfType *prototype)
{
    for (uint32_t i = 0; 2 * i + 1 < prototype->words.count; i++) {
        uint32_t *name = &prototype->words.items[2 * i], type = prototype->words.items[2 * i + 1];
        if (!*name && type) /* The type 0 stands for `...`. */
            *name = btf_string(table, arena_format(table->arena, "arg%u", i + 1));
    }
}

/* Adds the btf_decl_tag attributes of a function and its parameters, and writes the parameters' names into
 * `words`, which are those of the prototype or empty. */
static void describe_parameters(BtfTypes *types, const DebugNode *subprogram, BtfId id, BtfWords words)
{
    for (Text list = debug_list(types->module, subprogram->retained_nodes), element;
         debug_next(&list, &element);) {
        DebugNode variable = debug_node_at(types->module, element);
        uint64_t index = debug_number(variable.argument) - 1; /* UINT64_MAX if not a parameter. */
        if (index < words.count / 2)
            words.items[2 * index] = btf_name(types, variable.name);
        if (index < BTF_MAX_ITEMS)
            btf_add_tags(types, variable.annotations, id, (uint32_t)index);
    }
    btf_add_tags(types, subprogram->annotations, id, BTF_WHOLE);
}

/* libbpf wants an entry for each function of a program, or for none. A function without a type becomes
 * `static int name(void)`: the verifier follows the calls of a static function, whatever its parameters are,
 * and allows tail calls and packet loads only where the result is an int. */
BtfId btf_define_function(BtfTypes *types, const Symbol *function)
{
    const Module *module = types->module;
    DebugNode subprogram = debug_node(metadata_node(module, function->debug_info));
    DebugNode type = debug_node_at(module, subprogram.type);
    Text parameters = debug_list(module, type.types), result = metadata_next_item(&parameters);
    /* A function that the compiler generated may have a placeholder type without parameters. */
    bool has_placeholder_type = !parameters.length && text_is(subprogram.flags, "DIFlagArtificial");
    if (!result.length || has_placeholder_type)
        return add_function(types, btf_identifier(&types->table, function->name), BTF_STATIC,
                            (BtfType){BTF_FUNC_PROTO, .size_or_type = btf_type(types, TEXT(plain_int))});
    bool is_local = debug_has_flag(subprogram.subprogram_flags, "DISPFlagLocalToUnit");
    BtfType prototype = btf_prototype(types, &type);
    BtfId id =
        add_function(types, btf_name(types, subprogram.name), is_local ? BTF_STATIC : BTF_GLOBAL, prototype);
    describe_parameters(types, &subprogram, id, prototype.words); /* The table's copy shares the words. */
    name_parameters(&types->table, &prototype);
    return id;
}

/* Finds or adds a BTF_DATASEC. Its size stays 0, for libbpf to fill in. Returns NULL without memory. */
static DataSection *section_named(BtfDeclarations *declarations, Text name)
{
    BtfTable *table = &declarations->types->table;
    TableEntry *entry = table_insert(table->arena, &declarations->sections_by_name, name);
    if (entry && !entry->value) {
        DataSection fresh = {.type = {BTF_DATASEC, .name = btf_string(table, name)}};
        fresh.id = btf_add(table, fresh.type);
        entry->value = arena_duplicate(table->arena, &fresh, sizeof fresh);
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
    if (section->type.item_count == BTF_MAX_ITEMS || size > UINT32_MAX) {
        object_fail(declarations->object,
                    "BTF cannot list '%.*s': a section has at most %d variables of less than 4 GiB; compile "
                    "without -g",
                    TEXT_FORMAT(symbol->name), BTF_MAX_ITEMS);
        return;
    }
    section->type.item_count++;
    /* A btf_var_secinfo: type, offset and size. The offset comes from the symbol. */
    BTF_APPEND(table, &section->type.words, id, 0, (uint32_t)size);
    ARRAY_PUSH(table->arena, section->symbols, symbol);
    section->type.symbols = section->symbols.items;
    btf_replace(table, section->id, section->type);
}

/* Whether a defined variable can have an entry, which needs a symbol in a section. The kernel refuses a
 * variable that is empty, or smaller than its type, as it is after LLVM has split or shrunk it. libbpf finds
 * a global variable by its name, so that name must be an identifier as it stands. */
static bool can_list(const Module *module, const Symbol *symbol, const ObjectSymbol *emitted, Text type)
{
    return emitted->section && symbol->linkage != LINKAGE_PRIVATE && symbol->size &&
           symbol->size >= debug_type_bits(module, type) / 8 &&
           (symbol->linkage == LINKAGE_INTERNAL || btf_is_identifier(symbol->name));
}

static void declare_variable(BtfDeclarations *declarations, const Symbol *symbol)
{
    BtfTypes *types = declarations->types;
    const Module *module = types->module;
    /* An undefined llvm.* variable stands for a CO-RE relocation, not for data. */
    bool is_co_re_relocation = !symbol->is_defined && text_starts_with(symbol->name, "llvm.");
    if (is_co_re_relocation || symbol->linkage == LINKAGE_APPENDING ||
        symbol->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return;
    ObjectSymbol *emitted = object_symbol_for(declarations->object, symbol);
    Text section = emitted->section ? emitted->section->name : symbol->section;
    /* As in llc, .rodata has a BTF_DATASEC even if none of its variables has an entry. */
    if (symbol->linkage == LINKAGE_PRIVATE && text_is(section, ".rodata"))
        section_named(declarations, section);
    if (!symbol->debug_info)
        return;

    DebugNode variable =
        debug_node_at(module, debug_node(metadata_node(module, symbol->debug_info)).variable);
    Text type = metadata_resolve(module, variable.type);
    BtfId type_id = text_starts_with(section, ".maps") ? btf_map_type(types, type) : btf_type(types, type);
    if (symbol->is_defined && !can_list(module, symbol, emitted, variable.type))
        return;
    BtfType entry = {BTF_VAR, .name = btf_identifier(&types->table, symbol->name), .size_or_type = type_id};
    uint32_t visible_linkage = symbol->is_defined ? BTF_GLOBAL : BTF_EXTERN;
    BTF_APPEND(&types->table, &entry.words,
               symbol->linkage == LINKAGE_INTERNAL ? BTF_STATIC : visible_linkage);
    BtfId id = btf_add(&types->table, entry);
    btf_add_tags(types, variable.annotations, id, BTF_WHOLE);
    list_in_section(declarations, section, emitted, id, symbol->size);
}

/* Declares an external function. One in the section .ksyms is a kfunc: a function of the kernel. */
static void declare_function(BtfDeclarations *declarations, const Symbol *symbol)
{
    ObjectSymbol *emitted = object_find_symbol(declarations->object, symbol->name);
    if (symbol->is_defined || !symbol->debug_info || !emitted)
        return;
    BtfTypes *types = declarations->types;
    DebugNode subprogram = debug_node(metadata_node(types->module, symbol->debug_info));
    BtfType entry = {BTF_FUNC, false, btf_name(types, subprogram.name), BTF_EXTERN};
    entry.size_or_type = btf_extern_prototype(types, metadata_resolve(types->module, subprogram.type));
    BtfId id = btf_add(&types->table, entry);
    describe_parameters(types, &subprogram, id, (BtfWords){0});
    list_in_section(declarations, symbol->section, emitted, id, 0);
}

/* Declares the kfunc that traps call, unless the program's debug information has done so. */
static void declare_trap(BtfDeclarations *declarations)
{
    BtfTypes *types = declarations->types;
    Text name = text_of(declarations->object->module->target->trap_routine);
    const Symbol *declared = module_symbol_named(types->module, name);
    ObjectSymbol *emitted = object_find_symbol(declarations->object, name);
    if (emitted && !emitted->is_defined && !(declared && declared->debug_info))
        list_in_section(
            declarations, TEXT(".ksyms"), emitted,
            add_function(types, btf_string(&types->table, name), BTF_EXTERN, (BtfType){BTF_FUNC_PROTO}), 0);
}

void btf_declare_symbols(BtfTypes *types, Object *object)
{
    BtfDeclarations declarations = {types, object};
    const Module *module = types->module;
    for (uint32_t i = 0; i < module->symbols.count && !module->context->failed; i++) {
        const Symbol *symbol = module->symbols.items[i];
        object->source_offset = symbol->source_offset;
        if (symbol->kind == SYMBOL_VARIABLE)
            declare_variable(&declarations, symbol);
        else if (symbol->kind == SYMBOL_FUNCTION)
            declare_function(&declarations, symbol);
    }
    declare_trap(&declarations);
}
