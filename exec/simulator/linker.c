/* Links ELF objects in memory; link_objects has the order of the steps. Symbols resolve by the usual rules: a
 * strong definition overrides a common one, which overrides a weak one. */
#include "exec/simulator/linker.h"

#include "mir/constructors.h"

#include <elf.h>
#include <stdlib.h>

enum { MOST_CODE_BYTES = 1 << 26 }; /* Bounds the cache of decoded instructions, which is allocated whole. */
enum { TABLE_ENTRY_BYTES = 8 };
enum { NO_INSTRUCTION = 0xff }; /* Fills the gaps between sections of code. */

#define FOR_EACH_OBJECT(object, program)                                                                \
    for (ElfFile **object##_at = (program)->objects.items, *object;                                     \
         object##_at != (program)->objects.items + (program)->objects.count && (object = *object##_at); \
         object##_at++)
#define FOR_EACH_IN(Item, item, items, count) for (Item *item = items; item != (items) + (count); item++)
#define FOR_EACH_SECTION(section, file) \
    FOR_EACH_IN(ElfSection, section, (file)->sections, (file)->section_count)
#define FOR_EACH_SYMBOL(symbol, file) FOR_EACH_IN(ElfSymbol, symbol, (file)->symbols, (file)->symbol_count)

typedef struct SymbolDefinition {
    const ElfFile *object;
    ElfSymbol *symbol;
} SymbolDefinition;

static bool has_failed(const LinkedProgram *program)
{
    return program->arena->context->failed;
}

static bool is_code(const ElfSection *section)
{
    return (section->flags & SHF_ALLOC) && (section->flags & SHF_EXECINSTR) && section->bytes;
}

/* Whether the section holds jump tables whose entries have no relocations, but are offsets into the section
 * of the code that uses them. */
static bool holds_offset_tables(const LinkedProgram *program, const ElfSection *section)
{
    const char *name = program->target->mc->jump_table_section;
    return name && section && section->bytes && text_is(section->name, name);
}

/* Nothing unwinds the stack, so the tables for that are not loaded. */
static bool is_data(const LinkedProgram *program, const ElfSection *section)
{
    return !is_code(section) && !text_is(section->name, ".eh_frame") &&
           ((section->flags & SHF_ALLOC) || holds_offset_tables(program, section));
}

/* Of the COMDAT groups with one signature, the first is kept. The symbols of the others become undefined. */
static void discard_duplicate_groups(LinkedProgram *program, ElfFile *object)
{
    FOR_EACH_SECTION (section, object) {
        TableEntry *entry =
            section->comdat ? table_insert(program->arena, &program->comdats, section->comdat->name) : NULL;
        if (entry && !entry->value)
            entry->value = object;
        section->is_discarded = entry && entry->value != object;
    }
    FOR_EACH_SYMBOL (symbol, object)
        if (symbol->section && symbol->section->is_discarded)
            symbol->definition = NOT_DEFINED;
}

typedef enum SymbolStrength { WEAK, COMMON, STRONG } SymbolStrength;

static SymbolStrength strength(const ElfSymbol *symbol)
{
    if (symbol->is_weak)
        return WEAK;
    return symbol->definition == DEFINED_COMMON ? COMMON : STRONG;
}

static void add_definition(LinkedProgram *program, const ElfFile *object, ElfSymbol *symbol)
{
    TableEntry *entry =
        table_insert(program->arena, symbol->is_local ? &program->locals : &program->globals, symbol->name);
    const SymbolDefinition *old = entry ? entry->value : NULL;
    if (!entry || (old && symbol->is_local))
        return;
    if (old && strength(symbol) == STRONG && strength(old->symbol) == STRONG) {
        fail(program->arena->context, NOWHERE, "%.*s is defined in both %s and %s", TEXT_FORMAT(symbol->name),
             old->object->name, object->name);
    } else if (old && strength(symbol) == COMMON && strength(old->symbol) == COMMON) {
        old->symbol->size = MAX(old->symbol->size, symbol->size);
        old->symbol->value = MAX(old->symbol->value, symbol->value);
    } else if (!old || strength(symbol) > strength(old->symbol)) {
        entry->value =
            arena_duplicate(program->arena, &(SymbolDefinition){object, symbol}, sizeof(SymbolDefinition));
    }
}

static void collect_definitions(LinkedProgram *program, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        /* llc makes the symbols of jump tables global, although every object uses the same names for them. */
        symbol->is_local |= holds_offset_tables(program, symbol->section);
        if (symbol->definition && !symbol->is_section && !has_failed(program))
            add_definition(program, object, symbol);
    }
}

uint64_t linked_address(const LinkedProgram *program, Text name)
{
    const SymbolDefinition *found = table_find(&program->globals, name);
    found = found ? found : table_find(&program->locals, name);
    return found ? found->symbol->address : 0;
}

static void place_section(LinkedProgram *program, const ElfFile *object, ElfSection *section)
{
    if (section->is_discarded)
        return;
    uint64_t start = round_up(program->end + OBJECT_GAP, MAX(section->alignment, OBJECT_GAP));
    uint64_t limit = is_code(section) ? MOST_CODE_BYTES : program->data_start + HEAP_START;
    if (section->alignment > limit || start > limit || section->size > limit - start) {
        fail(program->arena->context, NOWHERE, "%s: %.*s does not fit; the %s may take %llu bytes",
             object->name, TEXT_FORMAT(section->name), is_code(section) ? "code" : "code and data",
             (unsigned long long)limit);
        return;
    }
    section->address = start;
    program->end = start + section->size;
    ARRAY_PUSH(program->arena, program->sections,
               (Placement){start, section->size, section->name, object, section});
}

static void place_imports(LinkedProgram *program, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        if (symbol->definition || symbol->is_local || table_find(&program->globals, symbol->name))
            continue;
        if (symbol->is_weak && program->can_import && !program->can_import(program->user, symbol->name))
            continue;
        TableEntry *entry = table_insert(program->arena, &program->import_symbols, symbol->name);
        if (!entry || entry->value || !ARRAY_PUSH(program->arena, program->imports, symbol->name))
            continue;
        entry->value = symbol;
        symbol->address = program->end;
        program->end += IMPORT_SPACING;
    }
}

/* Each common symbol that no other definition overrides gets a section of its own. */
static void place_common_symbols(LinkedProgram *program, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        const SymbolDefinition *chosen =
            symbol->definition == DEFINED_COMMON ? table_find(&program->globals, symbol->name) : NULL;
        if (!chosen || chosen->symbol != symbol || !(symbol->section = ARENA_NEW(program->arena, ElfSection)))
            continue;
        *symbol->section =
            (ElfSection){symbol->name, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, symbol->size, symbol->value};
        symbol->value = 0;
        place_section(program, object, symbol->section);
    }
}

static void place_got(LinkedProgram *program)
{
    ElfSection *got = &program->got;
    *got = (ElfSection){TEXT(".got"), SHT_PROGBITS, SHF_ALLOC};
    for (uint32_t i = 0; i < program->sections.count; i++) {
        const ElfSection *section = program->sections.items[i].section;
        for (uint32_t j = 0; j < section->relocations.count; j++)
            if (needs_got_entry(program->target, section->relocations.items[j].type))
                got->size += type_bytes(program->target->convention->word);
    }
    if (got->size && (got->bytes = arena_allocate_zeroed(program->arena, got->size, 1)))
        place_section(program, program->objects.items[0], got);
}

static void place_everything(LinkedProgram *program)
{
    program->end = program->code_start;
    FOR_EACH_OBJECT (object, program)
        FOR_EACH_SECTION (section, object)
            if (is_code(section))
                place_section(program, object, section);
    program->code_size = round_up(program->end, OBJECT_GAP) - program->code_start;
    program->imports_start = program->end = program->code_start + program->code_size + IMPORT_SPACING;
    FOR_EACH_OBJECT (object, program)
        place_imports(program, object);
    program->end = MAX(program->end, program->data_start);
    FOR_EACH_OBJECT (object, program) {
        FOR_EACH_SECTION (section, object)
            if (is_data(program, section))
                place_section(program, object, section);
        place_common_symbols(program, object);
    }
    place_got(program);
}

/* Computes the address of each defined symbol, and lists those that can name an address in a message. */
static void locate_definitions(LinkedProgram *program, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        const ElfSection *section = symbol->section;
        if (symbol->definition == DEFINED_ABSOLUTE)
            symbol->address = symbol->value;
        if (!section || !section->address)
            continue;
        symbol->address = section->address + symbol->value;
        /* A label within a function has no size, and would hide the function's name. */
        if (!symbol->is_section && symbol->name.length && (symbol->size || !symbol->is_local))
            ARRAY_PUSH(program->arena, program->symbols,
                       (Placement){symbol->address, symbol->size, symbol->name, object, section,
                                   program->symbols.count});
    }
}

static uint64_t resolved_address(const LinkedProgram *program, const ElfSymbol *symbol)
{
    if (symbol->is_local)
        return symbol->address;
    const SymbolDefinition *defined = table_find(&program->globals, symbol->name);
    const ElfSymbol *resolved =
        defined ? defined->symbol : table_find(&program->import_symbols, symbol->name);
    return resolved ? resolved->address : 0;
}

/* Turns the entries of a jump table from offsets into addresses, the first time that code refers to it. */
static void rebase_offset_table(const ElfFile *object, ElfSymbol *table, uint64_t code_address)
{
    const ElfSection *section = table->section;
    uint64_t start = MIN(table->value, section->size), end = start + MIN(table->size, section->size - start);
    for (uint64_t at = start; !table->is_rebased && at + TABLE_ENTRY_BYTES <= end; at += TABLE_ENTRY_BYTES) {
        uint64_t offset = get_ordered(section->bytes + at, TABLE_ENTRY_BYTES, object->is_big_endian);
        set_ordered(section->bytes + at, TABLE_ENTRY_BYTES, object->is_big_endian, code_address + offset);
    }
    table->is_rebased = true;
}

/* Applies either the section's paired relocations or all its others, as `is_paired` says. */
static void relocate_section(LinkedProgram *program, const ElfFile *object, const ElfSection *section,
                             bool is_paired)
{
    for (uint32_t i = 0; i < section->relocations.count && !has_failed(program); i++) {
        const ElfRelocation *relocation = &section->relocations.items[i];
        if (is_paired_relocation(program->target, relocation->type) != is_paired)
            continue;
        ElfSymbol *symbol = &object->symbols[relocation->symbol];
        if (is_code(section) && holds_offset_tables(program, symbol->section))
            rebase_offset_table(object, symbol, section->address);
        RelocationSite site = {relocation->type, section->bytes + relocation->offset,
                               section->size - relocation->offset, section->address + relocation->offset,
                               resolved_address(program, symbol) + (uint64_t)relocation->addend};
        const char *problem = "leads into a section group that an earlier object replaces";
        if (!symbol->is_local || !symbol->section || !symbol->section->is_discarded)
            problem = program->target->simulator
                          ? program->target->simulator->relocate(program->target->mc, &site)
                          : relocate_by_description(program, &site);
        if (problem)
            fail(program->arena->context, NOWHERE,
                 "%s: the relocation of type %u at %.*s+0x%llx, for %.*s, %s", object->name, site.type,
                 TEXT_FORMAT(section->name), (unsigned long long)relocation->offset,
                 TEXT_FORMAT(symbol->name), problem);
    }
}

static int by_placed_address(const void *first, const void *second)
{
    const Placement *a = first, *b = second;
    if (a->address != b->address)
        return a->address > b->address ? 1 : -1;
    return (a->order < b->order) - (a->order > b->order); /* Descending: a lookup finds the last. */
}

bool link_objects(LinkedProgram *program)
{
    FOR_EACH_OBJECT (object, program) {
        discard_duplicate_groups(program, object);
        collect_definitions(program, object);
    }
    place_everything(program);
    FOR_EACH_OBJECT (object, program)
        locate_definitions(program, object);
    if (has_failed(program))
        return false;
    program->code = arena_allocate(program->arena, program->code_size);
    program->decoded = arena_allocate_zeroed(program->arena, program->code_size / program->target->mc->unit,
                                             simulator_of(program->target)->decoded_bytes);
    if (has_failed(program))
        return false;
    memset(program->code, NO_INSTRUCTION, program->code_size);
    for (uint32_t i = 0; i < program->sections.count; i++) {
        const Placement *placed = &program->sections.items[i];
        relocate_section(program, placed->object, placed->section, false);
        relocate_section(program, placed->object, placed->section, true);
        if (is_code(placed->section))
            memcpy(program->code + (placed->address - program->code_start), placed->section->bytes,
                   placed->size);
    }
    if (program->symbols.count)
        qsort(program->symbols.items, program->symbols.count, sizeof(Placement), by_placed_address);
    return !has_failed(program);
}

/* .init_array.100 has the priority 100. */
static uint64_t priority_of(Text name)
{
    size_t start = name.length;
    while (start && name.data[start - 1] != '.')
        start--;
    uint64_t priority;
    return text_to_unsigned(text_drop(name, start), &priority) ? priority : DEFAULT_PRIORITY;
}

static int by_section_priority(const void *first, const void *second)
{
    const Placement *a = first, *b = second;
    uint64_t left = priority_of(a->name), right = priority_of(b->name);
    return left != right ? (left > right ? 1 : -1) : by_placed_address(a, b);
}

Addresses linked_constructors(const LinkedProgram *program, Arena *arena, uint32_t type)
{
    ARRAY(Placement) lists = {0};
    for (uint32_t i = 0; i < program->sections.count; i++)
        if (program->sections.items[i].section->type == type)
            ARRAY_PUSH(arena, lists, program->sections.items[i]);
    if (lists.count)
        qsort(lists.items, lists.count, sizeof(Placement), by_section_priority);
    Addresses functions = {0};
    for (uint32_t i = 0; i < lists.count; i++) {
        const Placement *list = &lists.items[i];
        unsigned size = list->object->is_64_bit ? 8 : 4;
        for (uint64_t at = 0; at + size <= list->size; at += size)
            ARRAY_PUSH(arena, functions,
                       get_ordered(list->section->bytes + at, size, list->object->is_big_endian));
    }
    return functions;
}

/* The number of placements that start at or before the address. */
static uint32_t count_placed_up_to(const Placement *items, uint32_t count, uint64_t address)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Placement *linked_section_near(const LinkedProgram *program, uint64_t address)
{
    uint32_t count = count_placed_up_to(program->sections.items, program->sections.count, address);
    const Placement *placed = count ? &program->sections.items[count - 1] : NULL;
    return placed && address - placed->address < placed->size + OBJECT_GAP ? placed : NULL;
}

const Placement *linked_symbol_near(const LinkedProgram *program, uint64_t address)
{
    const Placement *section = linked_section_near(program, address);
    uint32_t count = count_placed_up_to(program->symbols.items, program->symbols.count, address);
    const Placement *symbol = count ? &program->symbols.items[count - 1] : NULL;
    return section && symbol && symbol->section == section->section ? symbol : section;
}

Text linked_import_name(const LinkedProgram *program, uint64_t address)
{
    uint64_t index = (address - program->imports_start) / IMPORT_SPACING;
    return index < program->imports.count ? program->imports.items[index] : TEXT("");
}

void linked_fill_page(const LinkedProgram *program, Page *page)
{
    const Placement *items = program->sections.items;
    uint32_t count = program->sections.count,
             first = MAX(count_placed_up_to(items, count, page->address), 1) - 1;
    for (uint32_t i = first; i < count && items[i].address < page->address + PAGE_BYTES; i++) {
        const ElfSection *section = items[i].section;
        Overlap part = overlap(page, section->address, section->size);
        bool is_writable = (section->flags & SHF_WRITE) && !is_code(section);
        memset(page->rights + part.in_page, is_writable ? MAY_READ | MAY_WRITE : MAY_READ, part.size);
        if (section->bytes)
            memcpy(page->now.bytes + part.in_page, section->bytes + part.in_range, part.size);
    }
}
