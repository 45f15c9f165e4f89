#include "exec/simulator/linker.h"

#include "mir/constructors.h"

#include <elf.h>
#include <stdlib.h>

enum { MOST_CODE_BYTES = 1 << 26, TABLE_ENTRY_BYTES = 8 };
enum { NO_INSTRUCTION = 0xff }; /* Fills the gaps between sections of code. */

#define FOR_EACH_OBJECT(object, linked)                                                               \
    for (ElfFile **object##_at = (linked)->objects.items, *object;                                    \
         object##_at != (linked)->objects.items + (linked)->objects.count && (object = *object##_at); \
         object##_at++)
#define FOR_EACH_SECTION(section, object)                                                                   \
    for (ElfSection *section = (object)->sections; section != (object)->sections + (object)->section_count; \
         section++)
#define FOR_EACH_SYMBOL(symbol, object)                                                               \
    for (ElfSymbol *symbol = (object)->symbols; symbol != (object)->symbols + (object)->symbol_count; \
         symbol++)

typedef struct Owned {
    const ElfFile *object;
    ElfSymbol *symbol;
} Owned;

static bool has_failed(const Linked *linked)
{
    return linked->arena->context->failed;
}

static bool is_code(const ElfSection *section)
{
    return (section->flags & SHF_ALLOC) && (section->flags & SHF_EXECINSTR) && section->bytes;
}

static bool holds_offset_tables(const Linked *linked, const ElfSection *section)
{
    const char *name = linked->machine->jump_table_section;
    return name && section && section->bytes && text_is(section->name, name);
}

/* ---- Section groups ---- */

/* Of the COMDAT groups with one signature, the first is kept. What the others define becomes a reference. */
static void discard_duplicate_groups(Linked *linked, ElfFile *object)
{
    FOR_EACH_SECTION (section, object) {
        TableEntry *entry =
            section->comdat ? table_insert(linked->arena, &linked->comdats, section->comdat->name) : NULL;
        if (entry && !entry->value)
            entry->value = object;
        section->is_discarded = entry && entry->value != object;
    }
    FOR_EACH_SYMBOL (symbol, object)
        if (symbol->section && symbol->section->is_discarded)
            symbol->definition = NOT_DEFINED;
}

/* ---- Symbols by name ---- */

static int strength(const ElfSymbol *symbol)
{
    return symbol->is_weak ? 0 : symbol->definition == DEFINED_COMMON ? 1 : 2;
}

static void add_definition(Linked *linked, const ElfFile *object, ElfSymbol *symbol)
{
    TableEntry *entry =
        table_insert(linked->arena, symbol->is_local ? &linked->locals : &linked->definitions, symbol->name);
    const Owned *old = entry ? entry->value : NULL;
    if (!entry || (old && symbol->is_local))
        return;
    if (old && strength(symbol) == 2 && strength(old->symbol) == 2) {
        fail(linked->arena->context, NOWHERE, "%.*s is defined in both %s and %s", TEXT_FORMAT(symbol->name),
             old->object->name, object->name);
    } else if (old && strength(symbol) == 1 && strength(old->symbol) == 1) {
        old->symbol->size = MAX(old->symbol->size, symbol->size);
        old->symbol->value = MAX(old->symbol->value, symbol->value);
    } else if (!old || strength(symbol) > strength(old->symbol)) {
        entry->value = arena_duplicate(linked->arena, &(Owned){object, symbol}, sizeof(Owned));
    }
}

static void collect_definitions(Linked *linked, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        /* llc makes its tables global, though every object numbers them from 0. */
        symbol->is_local |= holds_offset_tables(linked, symbol->section);
        if (symbol->definition && !symbol->is_section && !has_failed(linked))
            add_definition(linked, object, symbol);
    }
}

uint64_t linked_address(const Linked *linked, Text name)
{
    const Owned *found = table_find(&linked->definitions, name);
    found = found ? found : table_find(&linked->locals, name);
    return found ? found->symbol->address : 0;
}

/* ---- Addresses ---- */

static void place_section(Linked *linked, const ElfFile *object, ElfSection *section)
{
    if (section->is_discarded)
        return;
    uint64_t start = round_up(linked->end + OBJECT_GAP, MAX(section->alignment, OBJECT_GAP));
    uint64_t limit = is_code(section) ? MOST_CODE_BYTES : linked->data_start + HEAP_START;
    if (section->alignment > limit || start > limit || section->size > limit - start) {
        fail(linked->arena->context, NOWHERE, "%s: %.*s does not fit; the %s may take %llu bytes",
             object->name, TEXT_FORMAT(section->name), is_code(section) ? "code" : "code and data",
             (unsigned long long)limit);
        return;
    }
    section->address = start;
    linked->end = start + section->size;
    ARRAY_PUSH(linked->arena, linked->sections,
               (Placed){start, section->size, section->name, object, section});
}

static void place_outside_symbols(Linked *linked, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        if (symbol->definition || symbol->is_local || table_find(&linked->definitions, symbol->name) ||
            (symbol->is_weak && !linked->is_served(linked->user, symbol->name)))
            continue;
        TableEntry *entry = table_insert(linked->arena, &linked->outside_addresses, symbol->name);
        if (!entry || entry->value || !ARRAY_PUSH(linked->arena, linked->outside, symbol->name))
            continue;
        entry->value = symbol;
        symbol->address = linked->end;
        linked->end += OUTSIDE_SPACING;
    }
}

/* Each common symbol that is the definition of its name gets a section of its own. */
static void place_common_symbols(Linked *linked, const ElfFile *object)
{
    FOR_EACH_SYMBOL (symbol, object) {
        const Owned *chosen =
            symbol->definition == DEFINED_COMMON ? table_find(&linked->definitions, symbol->name) : NULL;
        if (!chosen || chosen->symbol != symbol || !(symbol->section = ARENA_NEW(linked->arena, ElfSection)))
            continue;
        *symbol->section =
            (ElfSection){symbol->name, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, symbol->size, symbol->value};
        symbol->value = 0;
        place_section(linked, object, symbol->section);
    }
}

static void place_everything(Linked *linked)
{
    linked->end = linked->code_start;
    FOR_EACH_OBJECT (object, linked)
        FOR_EACH_SECTION (section, object)
            if (is_code(section))
                place_section(linked, object, section);
    linked->code_size = round_up(linked->end, OBJECT_GAP) - linked->code_start;
    linked->outside_start = linked->end = linked->code_start + linked->code_size + OUTSIDE_SPACING;
    FOR_EACH_OBJECT (object, linked)
        place_outside_symbols(linked, object);
    linked->end = MAX(linked->end, linked->data_start);
    FOR_EACH_OBJECT (object, linked) {
        FOR_EACH_SECTION (section, object)
            if (!is_code(section) && ((section->flags & SHF_ALLOC) || holds_offset_tables(linked, section)))
                place_section(linked, object, section);
        place_common_symbols(linked, object);
    }
}

static void locate_definitions(Linked *linked, const ElfFile *object)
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
            ARRAY_PUSH(linked->arena, linked->symbols,
                       (Placed){symbol->address, symbol->size, symbol->name, object, section,
                                linked->symbols.count});
    }
}

static uint64_t bound_address(const Linked *linked, const ElfSymbol *symbol)
{
    if (symbol->is_local)
        return symbol->address;
    const Owned *defined = table_find(&linked->definitions, symbol->name);
    const ElfSymbol *bound = defined ? defined->symbol : table_find(&linked->outside_addresses, symbol->name);
    return bound ? bound->address : 0;
}

/* ---- Relocations ---- */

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

static void relocate_section(const Linked *linked, const ElfFile *object, const ElfSection *section)
{
    for (uint32_t i = 0; i < section->relocations.count && !has_failed(linked); i++) {
        const ElfRelocation *relocation = &section->relocations.items[i];
        ElfSymbol *symbol = &object->symbols[relocation->symbol];
        if (is_code(section) && holds_offset_tables(linked, symbol->section))
            rebase_offset_table(object, symbol, section->address);
        Patch patch = {relocation->type, section->bytes + relocation->offset,
                       section->size - relocation->offset, section->address + relocation->offset,
                       bound_address(linked, symbol) + (uint64_t)relocation->addend};
        const char *problem = symbol->is_local && symbol->section && symbol->section->is_discarded
                                  ? "leads into a section group that an earlier object replaces"
                                  : linked->processor->relocate(linked->machine, &patch);
        if (problem)
            fail(linked->arena->context, NOWHERE,
                 "%s: the relocation of type %u at %.*s+0x%llx, for %.*s, %s", object->name, patch.type,
                 TEXT_FORMAT(section->name), (unsigned long long)relocation->offset,
                 TEXT_FORMAT(symbol->name), problem);
    }
}

static int by_placed_address(const void *first, const void *second)
{
    const Placed *a = first, *b = second;
    return a->address != b->address ? (a->address > b->address ? 1 : -1)
                                    : (a->order < b->order) - (a->order > b->order);
}

bool link_objects(Linked *linked)
{
    FOR_EACH_OBJECT (object, linked) {
        discard_duplicate_groups(linked, object);
        collect_definitions(linked, object);
    }
    place_everything(linked);
    FOR_EACH_OBJECT (object, linked)
        locate_definitions(linked, object);
    if (has_failed(linked) || !(linked->code = arena_allocate(linked->arena, linked->code_size)))
        return false;
    memset(linked->code, NO_INSTRUCTION, linked->code_size);
    for (uint32_t i = 0; i < linked->sections.count; i++) {
        const Placed *placed = &linked->sections.items[i];
        relocate_section(linked, placed->object, placed->section);
        if (is_code(placed->section))
            memcpy(linked->code + (placed->address - linked->code_start), placed->section->bytes,
                   placed->size);
    }
    if (linked->symbols.count)
        qsort(linked->symbols.items, linked->symbols.count, sizeof(Placed), by_placed_address);
    return !has_failed(linked);
}

/* ---- Constructors ---- */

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
    const Placed *a = first, *b = second;
    uint64_t left = priority_of(a->name), right = priority_of(b->name);
    return left != right ? (left > right ? 1 : -1) : by_placed_address(a, b);
}

Addresses linked_constructors(const Linked *linked, Arena *arena, uint32_t type)
{
    ARRAY(Placed) lists = {0};
    for (uint32_t i = 0; i < linked->sections.count; i++)
        if (linked->sections.items[i].section->type == type)
            ARRAY_PUSH(arena, lists, linked->sections.items[i]);
    if (lists.count)
        qsort(lists.items, lists.count, sizeof(Placed), by_section_priority);
    Addresses functions = {0};
    for (uint32_t i = 0; i < lists.count; i++) {
        const Placed *list = &lists.items[i];
        unsigned size = list->object->is_64_bit ? 8 : 4;
        for (uint64_t at = 0; at + size <= list->size; at += size)
            ARRAY_PUSH(arena, functions,
                       get_ordered(list->section->bytes + at, size, list->object->is_big_endian));
    }
    return functions;
}

/* ---- Looking up addresses ---- */

static uint32_t count_placed_by(const Placed *items, uint32_t count, uint64_t address)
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

const Placed *linked_section_near(const Linked *linked, uint64_t address)
{
    uint32_t count = count_placed_by(linked->sections.items, linked->sections.count, address);
    const Placed *placed = count ? &linked->sections.items[count - 1] : NULL;
    return placed && address - placed->address < placed->size + OBJECT_GAP ? placed : NULL;
}

const Placed *linked_symbol_near(const Linked *linked, uint64_t address)
{
    const Placed *section = linked_section_near(linked, address);
    uint32_t count = count_placed_by(linked->symbols.items, linked->symbols.count, address);
    const Placed *symbol = count ? &linked->symbols.items[count - 1] : NULL;
    return section && symbol && symbol->section == section->section ? symbol : section;
}

void linked_fill_page(const Linked *linked, Page *page)
{
    const Placed *items = linked->sections.items;
    for (uint32_t i = MAX(count_placed_by(items, linked->sections.count, page->address), 1) - 1;
         i < linked->sections.count && items[i].address < page->address + PAGE_BYTES; i++) {
        const ElfSection *section = items[i].section;
        Overlap part = overlap(page, section->address, section->size);
        bool is_writable = (section->flags & SHF_WRITE) && !is_code(section);
        memset(page->rights + part.in_page, is_writable ? MAY_READ | MAY_WRITE : MAY_READ, part.size);
        if (section->bytes)
            memcpy(page->now.bytes + part.in_page, section->bytes + part.in_range, part.size);
    }
}
