/* Reads a relocatable ELF file of either class and byte order, as the System V ABI defines it. The file is
 * untrusted, so each offset and index is checked before use. */
#include "exec/simulator/elf_file.h"

#include "support/diagnostic.h"

#include <elf.h>

typedef struct ElfReader {
    Arena *arena;
    ElfFile *object;
    const uint8_t *bytes;
    uint64_t size;
    const uint8_t *headers; /* The section header table. */
} ElfReader;

/* The size and the fields of a record whose layout depends on the class of the file. */
#define SIZE_OF(reader, Record) \
    ((reader)->object->is_64_bit ? sizeof(Elf64_##Record) : sizeof(Elf32_##Record))
#define FIELD_OF(reader, at, Record, field) \
    get_ordered((at) + offsetof(Record, field), sizeof((Record *)0)->field, (reader)->object->is_big_endian)
#define FIELD(reader, at, Record, field)                                       \
    ((reader)->object->is_64_bit ? FIELD_OF(reader, at, Elf64_##Record, field) \
                                 : FIELD_OF(reader, at, Elf32_##Record, field))

static bool damaged(const ElfReader *reader, const char *how)
{
    return fail(reader->arena->context, NOWHERE, "%s is a damaged ELF file: %s", reader->object->name, how);
}

static bool is_within(const ElfReader *reader, uint64_t offset, uint64_t size)
{
    return offset <= reader->size && size <= reader->size - offset;
}

static const uint8_t *header_of(const ElfReader *reader, uint32_t section)
{
    return reader->headers + section * SIZE_OF(reader, Shdr);
}

/* The string at `offset` in the string table that is section number `table`. */
static Text string_in(const ElfReader *reader, uint64_t table, uint64_t offset)
{
    const ElfFile *object = reader->object;
    const ElfSection *strings = table < object->section_count ? &object->sections[table] : NULL;
    const char *start =
        strings && strings->bytes && offset < strings->size ? (const char *)strings->bytes + offset : NULL;
    const char *end = start ? memchr(start, '\0', strings->size - offset) : NULL;
    if (!end)
        damaged(reader, "a name lies outside its string table");
    return end ? text_between(start, end) : TEXT("");
}

static bool read_header(ElfReader *reader)
{
    ElfFile *object = reader->object;
    Context *context = reader->arena->context;
    const uint8_t *at = reader->bytes;
    if (reader->size < SELFMAG || memcmp(at, ELFMAG, SELFMAG) != 0)
        return fail(context, NOWHERE, "%s is no ELF file", object->name);
    if (reader->size < EI_NIDENT)
        return damaged(reader, "it ends within its header");
    object->is_64_bit = at[EI_CLASS] == ELFCLASS64;
    object->is_big_endian = at[EI_DATA] == ELFDATA2MSB;
    if ((!object->is_64_bit && at[EI_CLASS] != ELFCLASS32) ||
        (!object->is_big_endian && at[EI_DATA] != ELFDATA2LSB))
        return damaged(reader, "its word size or byte order is unknown");
    if (reader->size < SIZE_OF(reader, Ehdr))
        return damaged(reader, "it ends within its header");
    if (FIELD(reader, at, Ehdr, e_type) != ET_REL)
        return fail(context, NOWHERE, "%s is no relocatable object; give the objects that it was linked from",
                    object->name);
    object->machine = (uint16_t)FIELD(reader, at, Ehdr, e_machine);
    object->flags = (uint32_t)FIELD(reader, at, Ehdr, e_flags);
    uint64_t offset = FIELD(reader, at, Ehdr, e_shoff), count = FIELD(reader, at, Ehdr, e_shnum);
    uint64_t entry_size = SIZE_OF(reader, Shdr);
    if (FIELD(reader, at, Ehdr, e_shentsize) != entry_size || !offset ||
        !is_within(reader, offset, entry_size))
        return damaged(reader, "its section headers lie outside it");
    reader->headers = at + offset;
    /* The first section header holds any number that is too large for its field in the file header. */
    count = count ? count : FIELD(reader, reader->headers, Shdr, sh_size);
    if (count > (reader->size - offset) / entry_size)
        return damaged(reader, "its section headers lie outside it");
    object->section_count = (uint32_t)count;
    return true;
}

static bool read_sections(ElfReader *reader)
{
    ElfFile *object = reader->object;
    uint64_t total = 0;
    object->sections = ARENA_ARRAY(reader->arena, ElfSection, object->section_count);
    for (uint32_t i = 1; object->sections && i < object->section_count; i++) {
        const uint8_t *at = header_of(reader, i);
        ElfSection *section = &object->sections[i];
        uint64_t offset = FIELD(reader, at, Shdr, sh_offset);
        section->type = (uint32_t)FIELD(reader, at, Shdr, sh_type);
        section->flags = FIELD(reader, at, Shdr, sh_flags);
        section->size = FIELD(reader, at, Shdr, sh_size);
        section->alignment = MAX(FIELD(reader, at, Shdr, sh_addralign), 1);
        if (!is_power_of_two(section->alignment))
            return damaged(reader, "the alignment of a section is no power of two");
        if (section->type == SHT_NOBITS)
            continue;
        total += section->size;
        if (!is_within(reader, offset, section->size) || total > reader->size)
            return damaged(reader, "a section lies outside it, or over another");
        section->bytes = arena_duplicate(reader->arena, reader->bytes + offset, section->size);
    }
    uint64_t names = FIELD(reader, reader->bytes, Ehdr, e_shstrndx);
    names = names == SHN_XINDEX ? FIELD(reader, reader->headers, Shdr, sh_link) : names;
    for (uint32_t i = 1; i < object->section_count && !reader->arena->context->failed; i++)
        object->sections[i].name =
            string_in(reader, names, FIELD(reader, header_of(reader, i), Shdr, sh_name));
    return object->sections && !reader->arena->context->failed;
}

/* The index of the first section of that type, or 0. */
static uint32_t section_of_type(const ElfFile *object, uint32_t type)
{
    for (uint32_t i = 1; i < object->section_count; i++)
        if (object->sections[i].type == type)
            return i;
    return 0;
}

/* Interprets a symbol's st_shndx. `large_indices` is the SHT_SYMTAB_SHNDX section, or the empty section 0. */
static bool place_symbol(const ElfReader *reader, ElfSymbol *symbol, uint64_t section,
                         const ElfSection *large_indices)
{
    const ElfFile *object = reader->object;
    uint64_t offset = (uint64_t)(symbol - object->symbols) * sizeof(Elf32_Word);
    switch (section) {
    case SHN_UNDEF: symbol->definition = NOT_DEFINED; return true;
    case SHN_ABS: symbol->definition = DEFINED_ABSOLUTE; return true;
    case SHN_COMMON:
        symbol->definition = DEFINED_COMMON;
        return is_power_of_two(symbol->value) ||
               damaged(reader, "the alignment of a common symbol is no power of two");
    default: symbol->definition = DEFINED_IN_SECTION;
    }
    if (section == SHN_XINDEX && offset + sizeof(Elf32_Word) <= large_indices->size)
        section = get_ordered(large_indices->bytes + offset, sizeof(Elf32_Word), object->is_big_endian);
    if (section >= object->section_count)
        return damaged(reader, "a symbol is in a section that does not exist");
    symbol->section = &object->sections[section];
    symbol->name = symbol->is_section ? symbol->section->name : symbol->name;
    return true;
}

static bool read_symbols(ElfReader *reader)
{
    ElfFile *object = reader->object;
    uint32_t table = section_of_type(object, SHT_SYMTAB);
    if (!table)
        return true;
    const ElfSection *large_indices = &object->sections[section_of_type(object, SHT_SYMTAB_SHNDX)];
    uint64_t names = FIELD(reader, header_of(reader, table), Shdr, sh_link);
    object->symbol_count = (uint32_t)(object->sections[table].size / SIZE_OF(reader, Sym));
    object->symbols = ARENA_ARRAY(reader->arena, ElfSymbol, object->symbol_count);
    for (uint32_t i = 0; object->symbols && i < object->symbol_count; i++) {
        const uint8_t *at = object->sections[table].bytes + i * SIZE_OF(reader, Sym);
        uint64_t info = FIELD(reader, at, Sym, st_info);
        object->symbols[i] = (ElfSymbol){.name = string_in(reader, names, FIELD(reader, at, Sym, st_name)),
                                         .value = FIELD(reader, at, Sym, st_value),
                                         .size = FIELD(reader, at, Sym, st_size),
                                         .is_local = ELF32_ST_BIND(info) == STB_LOCAL,
                                         .is_weak = ELF32_ST_BIND(info) == STB_WEAK,
                                         .is_section = ELF32_ST_TYPE(info) == STT_SECTION};
        if (ELF32_ST_TYPE(info) == STT_GNU_IFUNC)
            return fail(reader->arena->context, NOWHERE,
                        "%s has the ifunc %.*s, which gisel cannot resolve; use a function pointer",
                        object->name, TEXT_FORMAT(object->symbols[i].name));
        if (!place_symbol(reader, &object->symbols[i], FIELD(reader, at, Sym, st_shndx), large_indices))
            return false;
    }
    return !reader->arena->context->failed;
}

static bool read_relocations(ElfReader *reader, uint32_t index)
{
    ElfFile *object = reader->object;
    const ElfSection *table = &object->sections[index];
    uint64_t target = FIELD(reader, header_of(reader, index), Shdr, sh_info);
    uint64_t entry_size = table->type == SHT_RELA ? SIZE_OF(reader, Rela) : SIZE_OF(reader, Rel);
    if (target >= object->section_count)
        return damaged(reader, "relocations are for a section that does not exist");
    ElfSection *section = &object->sections[target];
    for (uint64_t offset = 0; offset + entry_size <= table->size; offset += entry_size) {
        const uint8_t *at = table->bytes + offset;
        uint64_t info = FIELD(reader, at, Rel, r_info);
        ElfRelocation relocation = {
            .offset = FIELD(reader, at, Rel, r_offset),
            .symbol = (uint32_t)(object->is_64_bit ? ELF64_R_SYM(info) : ELF32_R_SYM(info)),
            .type = (uint32_t)(object->is_64_bit ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info))};
        if (table->type == SHT_RELA)
            relocation.addend = sign_extend(FIELD(reader, at, Rela, r_addend), object->is_64_bit ? 64 : 32);
        if (relocation.symbol >= object->symbol_count)
            return damaged(reader, "a relocation names a symbol that does not exist");
        if (!section->bytes || relocation.offset >= section->size)
            return damaged(reader, "a relocation lies outside its section");
        if (!ARRAY_PUSH(reader->arena, section->relocations, relocation))
            return false;
    }
    return true;
}

/* A group is a word of flags, and then the index of each member. */
static bool read_group(ElfReader *reader, uint32_t index)
{
    ElfFile *object = reader->object;
    const ElfSection *group = &object->sections[index];
    const unsigned word = sizeof(Elf32_Word);
    uint64_t signature = FIELD(reader, header_of(reader, index), Shdr, sh_info);
    if (signature >= object->symbol_count || group->size < word)
        return damaged(reader, "a section group lacks its signature or its flags");
    bool is_comdat = get_ordered(group->bytes, word, object->is_big_endian) & GRP_COMDAT;
    for (uint64_t at = word; is_comdat && at + word <= group->size; at += word) {
        uint64_t member = get_ordered(group->bytes + at, word, object->is_big_endian);
        if (member >= object->section_count)
            return damaged(reader, "a section group names a section that does not exist");
        object->sections[member].comdat = &object->symbols[signature];
    }
    return true;
}

ElfFile *elf_file_read(Arena *arena, const char *name, const void *bytes, size_t size)
{
    ElfReader reader = {arena, ARENA_NEW(arena, ElfFile), bytes, size, NULL};
    if (!reader.object)
        return NULL;
    reader.object->name = text_copy(arena, text_of(name)).data;
    if (!read_header(&reader) || !read_sections(&reader) || !read_symbols(&reader))
        return NULL;
    for (uint32_t i = 1; i < reader.object->section_count; i++) {
        uint32_t type = reader.object->sections[i].type;
        if ((type == SHT_REL || type == SHT_RELA) && !read_relocations(&reader, i))
            return NULL;
        if (type == SHT_GROUP && !read_group(&reader, i))
            return NULL;
    }
    return reader.object;
}
