/* Emits a module's variables, aliases and constructors, and binds its undefined symbols. */
#include "codegen/mc/dwarf.h"
#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"
#include "codegen/mc/placement.h"
#include "mir/constructors.h"
#include "mir/text/error.h"

#include <stdlib.h>

/* Room for symbols that the module lacks: sections and library routines. */
enum { USUAL_OTHER_SYMBOLS = 64 };

Object *emit_begin(Module *module, Buffer *listing)
{
    if (!module->target->mc) {
        if (module->is_read_as_foreign)
            fail_as_foreign(module);
        else
            fail(module->context, NOWHERE, "gisel cannot write code for %.*s, only MIR",
                 TEXT_FORMAT(module->triple));
        return NULL;
    }
    Object *object = object_create(module, listing);
    if (!object)
        return NULL;
    /* The arrays get their size at once, since an arena does not free the memory that an array outgrows. */
    uint32_t expected = module->symbols.count + USUAL_OTHER_SYMBOLS;
    (void)(ARRAY_RESERVE(&object->arena, object->module_symbols, expected) &&
           ARRAY_RESERVE(&object->arena, object->symbols, expected) &&
           ARRAY_RESERVE(&object->arena, object->functions, module->definitions.count));
    ObjectSymbol *file = module->source_name.length ? ARENA_NEW(&object->arena, ObjectSymbol) : NULL;
    if (file && ARRAY_PUSH(&object->arena, object->symbols, file)) {
        *file = (ObjectSymbol){text_copy(&object->arena, module->source_name), .type = STT_FILE,
                               .is_defined = true};
        object->symbols.items[object->symbols.count - 1] =
            object->symbols.items[0]; /* ELF wants STT_FILE first. */
        object->symbols.items[0] = file;
        list_file(object, file->name);
    }
    for (uint32_t i = 0; i < object->mc->options.count; i++)
        if (object->mc->options.items[i].directive &&
            module_passes(module, object->mc->options.items[i].when))
            list_source(object, text_of(object->mc->options.items[i].directive));
    make_retained_code_sections(object);
    if (!module->context->failed)
        emit_module_assembly(object);
    if (!module->context->failed)
        return object;
    object_destroy(object);
    return NULL;
}

/* Module assembly may have bound the symbol already. On a target without section groups, the members of a
 * comdat are weak, so that a linker keeps those of the first object. */
ObjectSymbol *emit_binding(Object *object, const Symbol *symbol)
{
    static const uint8_t visibilities[] = {STV_DEFAULT, STV_HIDDEN, STV_PROTECTED};
    ObjectSymbol *bound = object_symbol_for(object, symbol);
    bool is_weak_for_comdat = is_deduplicated(symbol) && !object->mc->has_section_groups;
    if (symbol->linkage == LINKAGE_WEAK || symbol->linkage == LINKAGE_EXTERN_WEAK ||
        (is_weak_for_comdat && !has_local_linkage(symbol)))
        bound->binding = STB_WEAK;
    else if (!has_local_linkage(symbol) && bound->binding == STB_LOCAL)
        bound->binding = STB_GLOBAL;
    if (symbol->visibility)
        bound->visibility = visibilities[symbol->visibility];
    bound->is_temporary &= bound->binding == STB_LOCAL;
    return bound;
}

static MCValue relocation_value(Object *object, const Relocation *relocation)
{
    ObjectSymbol *plus = relocation->plus.symbol ? object_label_for(object, relocation->plus) : NULL;
    ObjectSymbol *minus = relocation->minus.symbol ? object_label_for(object, relocation->minus) : NULL;
    return (MCValue){plus, minus, relocation->addend};
}

/* Emits the initializer's bytes from offset `at` to `end`. The calls for one symbol go up in offset, and
 * `*next_run` remembers the first DataRun that may still matter. */
static void put_range(Object *object, const Symbol *symbol, uint32_t *next_run, uint64_t at, uint64_t end)
{
    while (at < end) {
        const DataRun *run = *next_run < symbol->runs.count ? &symbol->runs.items[*next_run] : NULL;
        if (!run || at < run->offset) {
            uint64_t zeros = (run ? MIN(end, run->offset) : end) - at;
            object_fill(object, 0, zeros);
            at += zeros;
        } else if (at < run->offset + run->size) {
            uint64_t count = MIN(end, run->offset + run->size) - at;
            object_put(object, object->module->data.data + run->start + (at - run->offset), count);
            at += count;
        } else {
            ++*next_run;
        }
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
        object_put_value(object, relocation_value(object, relocation), MIN(relocation->size, 8));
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
    if (has_local_linkage(source) && symbol_extras(object_symbol_for(object, source)).jump_table)
        return; /* Only the copy is used; see keep_referenced_label_tables. */
    uint64_t alignment = placed_alignment(source);
    if (source->size > object_largest_size(object) || alignment > object_largest_size(object)) {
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
        symbol->value = alignment;
        list_attributes(object, symbol);
        list_common(object, symbol);
        return;
    }
    enter_section(object, section_for_variable(object, source));
    align_section(object, alignment);
    list_attributes(object, symbol);
    object_define(object, symbol);
    list_label(object, symbol, TEXT(""));
    put_initializer(object, source);
    uint64_t size_divisor = source->size & (0 - source->size); /* The lowest set bit of the size. */
    list_data(object, source->element_size ? source->element_size : MIN(source->alignment, size_divisor));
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
    MCValue value = relocation_value(object, target);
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
        const Constructor *constructor = &constructors.items[i];
        enter_section(object, section_for_constructor(object, stem, constructor->priority, constructor->key));
        align_section(object, size);
        object_put_value(object, relocation_value(object, constructor->function), size);
        list_data(object, size);
    }
}

static int compare_positions(const void *a, const void *b)
{
    const Symbol *first = *(const Symbol *const *)a, *second = *(const Symbol *const *)b;
    if (first->source_offset != second->source_offset)
        return first->source_offset < second->source_offset ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static void keep_label_tables_in(MCValue value)
{
    if (value.plus && value.plus->extras)
        value.plus->extras->jump_table = NULL;
    if (value.minus && value.minus->extras)
        value.minus->extras->jump_table = NULL;
}

/* emit_variable omits a local array of labels that has a copy among the jump tables. This function clears
 * `jump_table` for each array that a fixup or an initializer still refers to, so that the array stays. */
static void keep_referenced_label_tables(Object *object)
{
    const Module *module = object->module;
    if (!object->has_label_tables)
        return;
    for (uint32_t i = 0; i < object->sections.count; i++)
        for (uint32_t j = 0; j < fixup_count(object->sections.items[i]); j++)
            keep_label_tables_in(fixup_value(fixup_at(object->sections.items[i], j)));
    for (uint32_t i = 0; i < module->symbols.count; i++)
        for (uint32_t j = 0; j < module->symbols.items[i]->relocations.count; j++)
            keep_label_tables_in(relocation_value(object, &module->symbols.items[i]->relocations.items[j]));
}

/* The module lists its symbols in the order of their first use, but variables are laid out in the order of
 * their definitions. */
static void emit_data(Object *object)
{
    const Module *module = object->module;
    Arena scratch = arena_make(object->context);
    ARRAY(const Symbol *) data = {0};
    if (!ARRAY_RESERVE(&scratch, data, module->symbols.count))
        return;
    for (uint32_t i = 0; i < module->symbols.count; i++)
        if (module->symbols.items[i]->is_defined && module->symbols.items[i]->kind != SYMBOL_FUNCTION)
            ARRAY_PUSH(&scratch, data, module->symbols.items[i]);
    if (data.count)
        qsort((void *)data.items, data.count, sizeof(const Symbol *), compare_positions);
    make_named_sections(object, data.items, data.count);
    keep_referenced_label_tables(object);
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
    arena_clear(&scratch);
}

/* The address of a removed block can only be compared with null, so its function's address will do. */
static void define_removed_blocks(Object *object)
{
    for (uint32_t i = 0; i < object->address_taken_blocks.count; i++) {
        const AddressTakenBlock *taken = &object->address_taken_blocks.items[i];
        if (!taken->label->is_defined) {
            object_assign(object, taken->label, (MCValue){taken->function});
            list_assignment(object, taken->label, (MCValue){taken->function});
        }
    }
}

/* Lets the target add its sections, and lists their bytes. */
static void add_target_sections(Object *object)
{
    if (object->mc->finish_object)
        object->mc->finish_object(object);
    for (uint32_t i = 0; object->listing && i < object->sections.count; i++) {
        Section *section = object->sections.items[i];
        if (section->listed_size < section->size) {
            enter_section(object, section);
            if (!section->listed_size)
                list_alignment(object, section->alignment);
            list_data(object, 4);
        }
    }
    if (object->mc->has_stack_note)
        enter_section(object, object_section(object, NULL, TEXT(".note.GNU-stack"), SHT_PROGBITS, 0));
}

/* Runs after resolution, since only then is it known which undefined symbols the object refers to. */
static void bind_undefined_symbols(Object *object)
{
    const Module *module = object->module;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *source = module->symbols.items[i];
        if (!source->is_defined && source->is_thread_local)
            object_symbol_for(object, source)->type = STT_TLS;
        if (source->is_defined || (source->linkage != LINKAGE_EXTERN_WEAK && !source->visibility))
            continue;
        const ObjectSymbol *symbol = emit_binding(object, source);
        if (symbol->is_referenced && !symbol->is_defined)
            list_attributes(object, symbol);
    }
    ObjectSymbol *routine = object_find_symbol(object, text_of(object->module->target->trap_routine));
    if (routine && routine->is_referenced && !routine->is_defined && routine->binding != STB_WEAK) {
        routine->binding = STB_WEAK;
        list_attributes(object, routine);
    }
}

static void refuse_ifuncs(const Module *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = module->symbols.items[i];
        if (symbol->is_ifunc)
            fail(module->context, (Location){module->ir_text, symbol->source_offset},
                 "%s has no loader that resolves the ifunc @%.*s; call through a function pointer instead",
                 module->target->name, TEXT_FORMAT(symbol->spelling));
    }
}

bool emit_finish(Object *object)
{
    refuse_ifuncs(object->module);
    emit_data(object);
    define_removed_blocks(object);
    lines_finish(object);
    if (!object->context->failed)
        add_target_sections(object);
    if (object->context->failed || !object_resolve(object))
        return false;
    bind_undefined_symbols(object);
    return !object->context->failed;
}
