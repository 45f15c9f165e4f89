/* Chooses sections and section groups by llc's conventions for ELF. A section's name is a stem such as .text,
 * to which a symbol's name is appended if the linker must be able to drop that symbol alone. */
#include "codegen/mc/placement.h"

#include "codegen/mc/syntax.h"
#include "mir/constructors.h"

#include <stdio.h>

enum { LONGEST_STEM = 48 }; /* Room for a name such as .rodata.str4.4294967296. */

/* Returns NULL if the symbol has no comdat, or if the target's objects have no groups. */
static SectionGroup *group_of(Object *object, const Symbol *symbol)
{
    const Comdat *comdat = symbol->comdat;
    if (comdat && comdat->selection == COMDAT_BY_CONTENTS)
        object_fail(object,
                    "@%.*s has a comdat of a kind that ELF lacks; use `comdat any` or `comdat nodeduplicate`",
                    TEXT_FORMAT(symbol->spelling));
    if (!comdat || !object->mc->has_section_groups)
        return NULL;
    return object_group(object, comdat->name, comdat->selection == COMDAT_ANY);
}

/* Without groups, a linker keeps the constructor entry of every object that has the comdat. */
static void refuse_repeated_constructor(const Object *object, const Symbol *owner)
{
    object_fail(
        object,
        "objects for %s have no section groups, so the constructor or destructor that is tied to @%.*s "
        "would run once for each object that has it; give @%.*s one definition that is neither inline "
        "nor a template",
        object->module->target->name, TEXT_FORMAT(owner->spelling), TEXT_FORMAT(owner->spelling));
}

Section *section_for_constructor(Object *object, const char *stem, uint32_t priority, const Symbol *key)
{
    SectionGroup *group = key ? group_of(object, key) : NULL;
    if (key && !group && (is_deduplicated(key) || key->linkage == LINKAGE_WEAK)) {
        if (object->mc->has_section_groups)
            group = object_group(object, object_symbol_for(object, key)->name, true);
        else
            refuse_repeated_constructor(object, key);
    }
    char name[LONGEST_STEM];
    (void)snprintf(name, sizeof name, "%s.%u", stem, priority);
    return object_section_by_convention(object, group, text_of(priority < DEFAULT_PRIORITY ? name : stem), 0);
}

/* Returns the section `stem`, or `stem.name` if the symbol is in a group, is retained, or `is_separate`
 * holds. Assembly text cannot spell every section name, so a symbol whose name needs escapes gets the stem
 * alone. */
static Section *section_with_stem(Object *object, const Symbol *symbol, const char *stem, bool is_separate,
                                  uint32_t flags)
{
    SectionGroup *group = group_of(object, symbol);
    Text name = object_symbol_for(object, symbol)->name;
    if ((!group && !is_separate && !symbol->is_retained) || needs_escapes(name))
        return object_section_by_convention(object, group, text_of(stem), flags);
    Text full_name = arena_format(&object->arena, "%s.%.*s", stem, TEXT_FORMAT(name));
    Section *section = object_section_by_convention(object, group, full_name, flags);
    /* A constant that happens to be named cst4 must not land in the mergeable section .rodata.cst4. */
    if ((section->flags & SHF_MERGE) && !(flags & SHF_MERGE))
        return object_section_by_convention(object, group, text_of(stem), flags);
    return section;
}

Section *section_for_function(Object *object, const Symbol *function)
{
    if (function->section.length)
        return object_section_by_convention(object, group_of(object, function), function->section,
                                            SHF_ALLOC | SHF_EXECINSTR);
    return section_with_stem(object, function, ".text", object->module->has_function_sections, 0);
}

void make_retained_code_sections(Object *object)
{
    for (uint32_t i = 0; i < object->module->symbols.count; i++) {
        const Symbol *symbol = object->module->symbols.items[i];
        if (symbol->is_retained && symbol->is_defined && symbol->kind == SYMBOL_FUNCTION)
            section_for_function(object, symbol)->flags |= SHF_GNU_RETAIN;
    }
}

/* A jump table refers to local labels, so the linker has to drop it together with its function. */
Section *section_for_jump_tables(Object *object, const Symbol *function)
{
    if (object->mc->jump_table_section)
        return object_standard_section(object, object->mc->jump_table_section);
    return section_with_stem(object, function, ".rodata", object->module->has_function_sections, 0);
}

static Section *with_entry_size(Section *section, uint64_t entry_size)
{
    if (section->flags & SHF_MERGE) /* A variable may have created a plain section of this name. */
        section->entry_size = (uint32_t)entry_size;
    return section;
}

/* Returns the name of the mergeable section for constants of `size` bytes, or NULL if there is none. */
static const char *constant_section_name(uint64_t size, uint64_t alignment)
{
    static const char names[][16] = {".rodata.cst4", ".rodata.cst8", ".rodata.cst16", ".rodata.cst32"};
    bool exists = is_power_of_two(size) && size >= 4 && size <= 32 && alignment <= size;
    return exists ? names[floor_log2(size / 4)] : NULL;
}

Section *section_for_constant(Object *object, uint64_t size, uint64_t alignment)
{
    const char *name = constant_section_name(size, alignment);
    if (!name)
        return object_standard_section(object, ".rodata");
    return with_entry_size(object_section_by_convention(object, NULL, text_of(name), SHF_MERGE), size);
}

/* Whether the symbol is a C string: its last element is zero, and no other is. */
static bool is_string(const Module *module, const Symbol *symbol)
{
    uint64_t size = symbol->element_size, length = 0; /* The first `length` elements are nonzero. */
    if (size != 1 && size != 2 && size != 4)
        return false;
    for (uint32_t i = 0; i < symbol->runs.count; i++) {
        const DataRun *run = &symbol->runs.items[i];
        for (uint64_t at = 0; at < run->size; at++) {
            if (!module->data.data[run->start + at])
                continue;
            uint64_t element = (run->offset + at) >> floor_log2(size);
            if (element > length)
                return false;
            length = element + 1;
        }
    }
    return (length + 1) * size == symbol->size;
}

/* Returns NULL if no mergeable section suits the constant. */
static Section *mergeable_section(Object *object, const Symbol *symbol)
{
    if (is_string(object->module, symbol)) {
        char stem[LONGEST_STEM] = ".rodata.str1.1"; /* The usual case, for which printf would be slow. */
        if (symbol->element_size != 1 || placed_alignment(symbol) != 1)
            (void)snprintf(stem, sizeof stem, ".rodata.str%u.%llu", symbol->element_size,
                           (unsigned long long)placed_alignment(symbol));
        return with_entry_size(section_with_stem(object, symbol, stem, false, SHF_MERGE | SHF_STRINGS),
                               symbol->element_size);
    }
    const char *name = constant_section_name(symbol->size, placed_alignment(symbol));
    return name ? with_entry_size(section_with_stem(object, symbol, name, false, SHF_MERGE), symbol->size)
                : NULL;
}

static uint32_t flags_for(const Symbol *symbol)
{
    return SHF_ALLOC | (symbol->is_constant ? 0 : SHF_WRITE) |
           (symbol->is_thread_local ? SHF_TLS | SHF_WRITE : 0) | (symbol->is_retained ? SHF_GNU_RETAIN : 0);
}

static Section *named_section(Object *object, const Symbol *symbol)
{
    SectionGroup *group = group_of(object, symbol);
    if (symbol->has_bss_section)
        return object_section(object, group, symbol->section, SHT_NOBITS, flags_for(symbol));
    Section *section = object_section_by_convention(object, group, symbol->section, flags_for(symbol));
    bool lists_constructors = section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY ||
                              section->type == SHT_PREINIT_ARRAY;
    if (lists_constructors && !group && is_deduplicated(symbol))
        refuse_repeated_constructor(object, symbol);
    return section;
}

/* A section that holds both constants and variables must be writable from the start. Variables with the
 * attribute "bss-section" come last, as their section is SHT_NOBITS only if no other variable names it. */
void make_named_sections(Object *object, const Symbol *const *variables, uint32_t count)
{
    uint32_t earlier_sections = object->sections.count;
    for (int is_bss_round = 0; is_bss_round <= 1; is_bss_round++) {
        for (uint32_t i = 0; i < count && !object->context->failed; i++) {
            const Symbol *symbol = object->variable = variables[i];
            if (!is_ordinary_variable(symbol) || !symbol->section.length ||
                symbol->has_bss_section != is_bss_round)
                continue;
            object->source_offset = symbol->source_offset;
            Section *section = named_section(object, symbol);
            if (section->index >= earlier_sections)
                section->flags |= flags_for(symbol);
            else if (flags_for(symbol) & ~section->flags & (SHF_WRITE | SHF_TLS))
                object_fail(
                    object, "@%.*s is %s, and the section %.*s is not; give the variable another section",
                    TEXT_FORMAT(symbol->spelling), symbol->is_thread_local ? "thread-local" : "writable",
                    TEXT_FORMAT(section->name));
        }
    }
}

static Section *choose_variable_section(Object *object, const Symbol *variable)
{
    const Module *module = object->module;
    if (variable->section.length)
        return named_section(object, variable);
    const char *stem = ".rodata";
    if (variable->is_thread_local) {
        stem = is_all_zeros(module, variable) ? ".tbss" : ".tdata";
    } else if (!variable->is_constant) {
        stem = is_all_zeros(module, variable) ? ".bss" : ".data";
    } else if (variable->relocations.count && is_for_dynamic_linker(module)) {
        stem = ".data.rel.ro"; /* The dynamic linker writes the addresses, and then protects the section. */
    } else if (variable->is_mergeable && !variable->relocations.count) {
        Section *section = mergeable_section(object, variable);
        if (section)
            return section;
    }
    return section_with_stem(object, variable, stem, module->has_data_sections, 0);
}

Section *section_for_variable(Object *object, const Symbol *variable)
{
    Section *section = choose_variable_section(object, variable);
    section->flags |= flags_for(variable) & SHF_GNU_RETAIN;
    return section;
}
