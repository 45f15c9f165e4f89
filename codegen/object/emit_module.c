/* All of an object but its functions: variables, aliases, constructors, and what is said of undefined
 * symbols. */
#include "codegen/object/emit.h"
#include "codegen/object/listing.h"
#include "mir/constructors.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_SECTION_NAME = 48, USUAL_OTHER_SYMBOLS = 64 };

Object *emit_begin(Module *module, Buffer *listing)
{
    if (!module->target->machine) {
        fail(module->context, NOWHERE, "gisel cannot write code for %.*s, only MIR",
             TEXT_FORMAT(module->triple));
        return NULL;
    }
    Object *object = object_create(module, listing);
    if (!object)
        return NULL;
    /* An arena keeps what an array outgrows. */
    uint32_t expected = module->symbols.count + USUAL_OTHER_SYMBOLS;
    (void)(ARRAY_RESERVE(&object->arena, object->module_symbols, expected) &&
           ARRAY_RESERVE(&object->arena, object->symbols, expected) &&
           ARRAY_RESERVE(&object->arena, object->functions, module->definitions.count));
    ObjectSymbol *file = module->source_name.length ? ARENA_NEW(&object->arena, ObjectSymbol) : NULL;
    if (file && ARRAY_PUSH(&object->arena, object->symbols, file)) {
        *file = (ObjectSymbol){text_copy(&object->arena, module->source_name), .type = STT_FILE,
                               .is_defined = true};
        object->symbols.items[object->symbols.count - 1] = object->symbols.items[0]; /* ELF wants it first. */
        object->symbols.items[0] = file;
        list_file(object, file->name);
    }
    if (!module->context->failed)
        emit_module_assembly(object);
    if (!module->context->failed)
        return object;
    object_destroy(object);
    return NULL;
}

/* Module assembly may have bound the symbol already. */
ObjectSymbol *emit_binding(Object *object, const Symbol *symbol)
{
    static const uint8_t visibilities[] = {STV_DEFAULT, STV_HIDDEN, STV_PROTECTED};
    ObjectSymbol *bound = object_symbol_for(object, symbol);
    if (symbol->linkage == LINKAGE_WEAK || symbol->linkage == LINKAGE_EXTERN_WEAK)
        bound->binding = STB_WEAK;
    else if (symbol->linkage != LINKAGE_INTERNAL && symbol->linkage != LINKAGE_PRIVATE &&
             bound->binding == STB_LOCAL)
        bound->binding = STB_GLOBAL;
    if (symbol->visibility)
        bound->visibility = visibilities[symbol->visibility];
    bound->is_temporary &= bound->binding == STB_LOCAL;
    return bound;
}

/* ---- Choosing a section, as LLVM does ---- */

static Section *mergeable_section(Object *object, const char *name, uint32_t flags, uint64_t entry_size)
{
    Section *section = object_section(object, text_of(name), SHT_PROGBITS, SHF_ALLOC | SHF_MERGE | flags);
    if (section->flags & SHF_MERGE) /* A variable may have made one of that name, which merges nothing. */
        section->entry_size = (uint32_t)entry_size;
    return section;
}

Section *emit_constant_section(Object *object, uint64_t size, uint64_t alignment)
{
    if (!is_power_of_two(size) || size < 4 || size > 32 || alignment > size)
        return object_section_by_convention(object, TEXT(".rodata"), 0);
    char name[LONGEST_SECTION_NAME];
    (void)snprintf(name, sizeof name, ".rodata.cst%u", (unsigned)size);
    return mergeable_section(object, name, 0, size);
}

/* Whether the last element is zero, and no other. */
static bool is_string(const Module *module, const Symbol *symbol)
{
    uint64_t size = symbol->element_size, nonzero = 0, last = UINT64_MAX;
    if (size != 1 && size != 2 && size != 4)
        return false;
    for (uint32_t i = 0; i < symbol->runs.count; i++) {
        const DataRun *run = &symbol->runs.items[i];
        for (uint64_t at = 0; at < run->size; at++) {
            uint64_t element = (run->offset + at) >> size / 2;
            if (module->data.data[run->start + at] && element != last) {
                last = element;
                nonzero++;
            }
        }
    }
    return nonzero == last + 1 && (nonzero + 1) * size == symbol->size;
}

static bool is_all_zeros(const Module *module, const Symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->runs.count; i++)
        for (uint64_t at = 0; at < symbol->runs.items[i].size; at++)
            if (module->data.data[symbol->runs.items[i].start + at])
                return false;
    return !symbol->relocations.count;
}

static uint32_t flags_for(const Symbol *symbol)
{
    return SHF_ALLOC | (symbol->is_constant ? 0 : SHF_WRITE) |
           (symbol->is_thread_local ? SHF_TLS | SHF_WRITE : 0);
}

static Section *section_for(Object *object, const Symbol *symbol)
{
    const Module *module = object->module;
    if (symbol->section.length)
        return object_section_by_convention(object, symbol->section, flags_for(symbol));
    const char *plain = ".rodata";
    if (symbol->is_thread_local) {
        plain = is_all_zeros(module, symbol) ? ".tbss" : ".tdata";
    } else if (!symbol->is_constant) {
        plain = is_all_zeros(module, symbol) ? ".bss" : ".data";
    } else if (symbol->is_mergeable && !symbol->relocations.count) {
        if (!is_string(module, symbol))
            return emit_constant_section(object, symbol->size, symbol->alignment);
        char name[LONGEST_SECTION_NAME];
        (void)snprintf(name, sizeof name, ".rodata.str%u.%llu", symbol->element_size,
                       (unsigned long long)symbol->alignment);
        return mergeable_section(object, name, SHF_STRINGS, symbol->element_size);
    }
    return object_section_by_convention(object, text_of(plain), 0);
}

/* ---- Variables ---- */

static Expression value_of(Object *object, const Relocation *relocation)
{
    ObjectSymbol *plus = relocation->plus.symbol ? object_label_for(object, relocation->plus) : NULL;
    ObjectSymbol *minus = relocation->minus.symbol ? object_label_for(object, relocation->minus) : NULL;
    return (Expression){plus, minus, relocation->addend};
}

/* The bytes from `at` to `end`. Runs before `*next_run` end before them. */
static void put_range(Object *object, const Symbol *symbol, uint32_t *next_run, uint64_t at, uint64_t end)
{
    while (at < end) {
        const DataRun *run = *next_run < symbol->runs.count ? &symbol->runs.items[*next_run] : NULL;
        if (run && run->offset + run->size <= at) {
            ++*next_run;
            continue;
        }
        uint64_t stop = !run ? end : MIN(end, run->offset > at ? run->offset : run->offset + run->size);
        if (run && run->offset <= at)
            object_put(object, object->module->data.data + run->start + (at - run->offset), stop - at);
        else
            object_fill(object, 0, stop - at);
        at = stop;
    }
}

static void put_initializer(Object *object, const Symbol *symbol)
{
    uint64_t at = 0;
    uint32_t next_run = 0;
    for (uint32_t i = 0; i < symbol->relocations.count && !object->context->failed; i++) {
        const Relocation *relocation = &symbol->relocations.items[i];
        if (!is_power_of_two(relocation->size) || relocation->size > 8)
            object_fail(object, "no relocation can put an address into %u bytes", relocation->size);
        put_range(object, symbol, &next_run, at, relocation->offset);
        object_put_value(object, value_of(object, relocation), MIN(relocation->size, 8));
        at = relocation->offset + relocation->size;
    }
    put_range(object, symbol, &next_run, at, symbol->size);
}

static void emit_variable(Object *object, const Symbol *source)
{
    if (source->has_unknown_data) {
        object_fail(object, "the initializer of @%.*s has an expression that a linker cannot compute",
                    TEXT_FORMAT(source->spelling));
        return;
    }
    if (source->size > object_largest_size(object) || source->alignment > object_largest_size(object)) {
        object_fail(object, "the size or alignment of @%.*s is larger than the limit of %llu bytes",
                    TEXT_FORMAT(source->spelling), (unsigned long long)object_largest_size(object));
        return;
    }
    ObjectSymbol *symbol = emit_binding(object, source);
    symbol->type = source->is_thread_local ? STT_TLS : STT_OBJECT;
    symbol->size = source->size;
    if (source->linkage == LINKAGE_COMMON && !source->is_thread_local && !source->section.length &&
        !symbol->is_defined) {
        symbol->is_common = true;
        symbol->size = MAX(source->size, 1);
        symbol->value = source->alignment;
        list_attributes(object, symbol);
        list_common(object, symbol);
        return;
    }
    enter_section(object, section_for(object, source));
    align_section(object, source->alignment);
    list_attributes(object, symbol);
    object_define(object, symbol);
    list_label(object, symbol, TEXT(""));
    put_initializer(object, source);
    list_data(object, source->element_size ? source->element_size
                                           : MIN(source->alignment, source->size & (0 - source->size)));
    list_size(object, symbol);
}

static void emit_alias(Object *object, const Symbol *source)
{
    const Relocation *target = &source->relocations.items[0];
    if (!target->plus.symbol || !target->plus.symbol->is_defined) {
        object_fail(object, "the alias @%.*s must stand for something that this module defines",
                    TEXT_FORMAT(source->spelling));
        return;
    }
    ObjectSymbol *symbol = emit_binding(object, source);
    Expression value = value_of(object, target);
    object_assign(object, symbol, value);
    list_attributes(object, symbol);
    list_assignment(object, symbol, value);
    symbol->size = source->size;
    if (symbol->size)
        list_size(object, symbol);
}

static void emit_constructors(Object *object, const Symbol *list, const char *stem)
{
    Constructors constructors = constructors_in(&object->arena, object->module, list);
    unsigned size = object_address_size(object);
    for (uint32_t i = 0; i < constructors.count; i++) {
        uint32_t priority = constructors.items[i].priority;
        char name[LONGEST_SECTION_NAME];
        (void)snprintf(name, sizeof name, "%s.%u", stem, priority);
        enter_section(object, object_section_by_convention(
                                  object, text_of(priority < DEFAULT_PRIORITY ? name : stem), 0));
        align_section(object, size);
        object_put_value(object, value_of(object, constructors.items[i].function), size);
        list_data(object, size);
    }
}

/* Those named llvm.something, such as llvm.used, speak to the compiler. */
static bool is_ordinary_variable(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->is_defined &&
           !text_starts_with(symbol->name, "llvm.") && !text_is(symbol->section, "llvm.metadata");
}

static int compare_positions(const void *a, const void *b)
{
    const Symbol *first = *(const Symbol *const *)a, *second = *(const Symbol *const *)b;
    if (first->source_offset != second->source_offset)
        return first->source_offset < second->source_offset ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

/* The module has its symbols in the order of their first use, but variables are laid out in that of their
 * definitions. A section that holds constants and variables is writable from the start. */
static void emit_data(Object *object)
{
    const Module *module = object->module;
    ARRAY(const Symbol *) data = {0};
    if (!ARRAY_RESERVE(&object->arena, data, module->symbols.count))
        return;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->is_defined && module->symbols.items[i]->kind != SYMBOL_FUNCTION)
            ARRAY_PUSH(&object->arena, data, module->symbols.items[i]);
    if (data.count)
        qsort((void *)data.items, data.count, sizeof(const Symbol *), compare_positions);
    uint32_t earlier_sections = object->sections.count;
    for (uint32_t i = 0; i < data.count && !object->context->failed; i++) {
        object->variable = data.items[i];
        object->source_offset = data.items[i]->source_offset;
        Section *section = is_ordinary_variable(data.items[i]) && data.items[i]->section.length
                               ? section_for(object, data.items[i])
                               : NULL;
        if (section && section->index >= earlier_sections)
            section->flags |= flags_for(data.items[i]);
    }
    for (uint32_t i = 0; i < data.count && !object->context->failed; i++) {
        const Symbol *symbol = object->variable = data.items[i];
        object->source_offset = symbol->source_offset;
        if (is_ordinary_variable(symbol))
            emit_variable(object, symbol);
        else if (symbol->kind == SYMBOL_ALIAS)
            emit_alias(object, symbol);
        else if (text_is(symbol->name, "llvm.global_ctors"))
            emit_constructors(object, symbol, ".init_array");
        else if (text_is(symbol->name, "llvm.global_dtors"))
            emit_constructors(object, symbol, ".fini_array");
    }
    object->variable = NULL;
    object->source_offset = 0;
}

/* ---- The end ---- */

/* The address of a block that is gone can only be compared with null, so any will do. */
static void define_lost_blocks(Object *object)
{
    for (uint32_t i = 0; i < object->taken_blocks.count; i++) {
        const TakenBlock *taken = &object->taken_blocks.items[i];
        if (!taken->label->is_defined) {
            object_assign(object, taken->label, (Expression){taken->function});
            list_assignment(object, taken->label, (Expression){taken->function});
        }
    }
}

static void add_target_sections(Object *object)
{
    const ObjectHooks *hooks = object->machine->hooks;
    if (hooks && hooks->finish)
        hooks->finish(object);
    for (uint32_t i = 0; object->listing && i < object->sections.count; i++) {
        Section *section = object->sections.items[i];
        if (section->listed_size < section->size) {
            enter_section(object, section);
            if (!section->listed_size)
                list_alignment(object, section->alignment);
            list_data(object, 4);
        }
    }
    if (object->machine->has_stack_note)
        enter_section(object, object_section(object, TEXT(".note.GNU-stack"), SHT_PROGBITS, 0));
}

/* Only now is it known which of them the object names. */
static void bind_undefined_symbols(Object *object)
{
    const Module *module = object->module;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *source = module->symbols.items[i];
        if (source->is_defined || (source->linkage != LINKAGE_EXTERN_WEAK && !source->visibility))
            continue;
        const ObjectSymbol *symbol = emit_binding(object, source);
        if (symbol->is_needed && !symbol->is_defined)
            list_attributes(object, symbol);
    }
    ObjectSymbol *routine = table_find(&object->symbols_by_name, text_of(object->machine->weak_routine));
    if (routine && routine->is_needed && !routine->is_defined && routine->binding != STB_WEAK) {
        routine->binding = STB_WEAK;
        list_attributes(object, routine);
    }
}

bool emit_finish(Object *object)
{
    emit_data(object);
    define_lost_blocks(object);
    if (!object->context->failed)
        add_target_sections(object);
    if (object->context->failed || !object_resolve(object))
        return false;
    bind_undefined_symbols(object);
    return !object->context->failed;
}
