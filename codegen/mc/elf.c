/* A relocatable ELF file. It is laid out first and then written in order:
 *
 *     header, groups, contents of the sections, relocations, symbols, strings, section headers
 *
 * ELF32 and ELF64 differ in the size of an address, and in the order of a symbol's fields. */
#include "codegen/mc/object.h"

/* A section's place in the file is aligned only this far; its place in memory is the linker's business. */
enum { LARGEST_FILE_ALIGNMENT = 64 };

typedef struct Header {
    uint32_t name, type, flags, link, info;
    uint64_t offset, size, alignment, entry_size;
} Header;

typedef struct ElfWriter {
    const Object *object;
    Buffer *file;
    uint64_t position;
    unsigned word; /* Bytes in an address. */
    Buffer strings;
    Header *headers; /* None, groups, the object's sections, their relocations, .symtab, .symtab_shndx,
                        .strtab. */
    uint32_t header_count;
    uint32_t *relocation_headers; /* By Section.index; 0 for a section without relocations. */
    uint32_t *symbol_names;
} ElfWriter;

static void put(ElfWriter *writer, uint64_t number, unsigned size)
{
    if (buffer_reserve(writer->file, size)) {
        store_number(writer->object, writer->file->data + writer->file->length, number, size);
        writer->file->length += size;
    }
    writer->position += size;
}

static void put_contents(ElfWriter *writer, const Buffer *contents)
{
    /* In pieces, or the file's buffer would grow to hold a second copy. */
    for (size_t at = 0; at < contents->length; at += DRAIN_UNIT)
        put_bytes(writer->file, contents->data + at, MIN(contents->length - at, DRAIN_UNIT));
    writer->position += contents->length;
}

static void pad_to(ElfWriter *writer, uint64_t offset)
{
    put_repeated(writer->file, 0, offset - writer->position);
    writer->position = offset;
}

static uint32_t add_string(ElfWriter *writer, const char *prefix, Text name)
{
    uint32_t offset = (uint32_t)writer->strings.length;
    put_string(&writer->strings, prefix);
    put_text(&writer->strings, name);
    put_char(&writer->strings, 0);
    return offset;
}

/* ---- Layout ---- */

static void add_header(ElfWriter *writer, Header header)
{
    writer->headers[writer->header_count++] = header;
}

/* ELF wants the header of a group before those of its members. */
static uint32_t header_index(const Object *object, const Section *section)
{
    return 1 + object->groups.count + section->index;
}

static void describe_group(ElfWriter *writer, const SectionGroup *group, uint32_t table_index)
{
    uint64_t words = 1;
    for (uint32_t i = 0; i < group->members.count; i++)
        words += fixup_count(group->members.items[i]) ? 2 : 1;
    add_header(writer, (Header){add_string(writer, "", TEXT(".group")), SHT_GROUP, 0, table_index,
                                group->signature->index, .size = 4 * words, .alignment = 4, .entry_size = 4});
}

static void describe_relocations(ElfWriter *writer, const Section *section, uint32_t table_index)
{
    bool has_addends = writer->object->mc->has_explicit_addends;
    uint64_t word = writer->word, size = word * (has_addends ? 3 : 2);
    writer->relocation_headers[section->index] = writer->header_count;
    add_header(writer,
               (Header){add_string(writer, has_addends ? ".rela" : ".rel", section->name),
                        has_addends ? SHT_RELA : SHT_REL, SHF_INFO_LINK | (section->flags & SHF_GROUP),
                        table_index, header_index(writer->object, section),
                        .size = size * fixup_count(section), .alignment = word, .entry_size = size});
}

/* A symbol has 16 bits for the index of its section. Larger indices stand in a table of their own. */
static void describe_symbols(ElfWriter *writer)
{
    const Object *object = writer->object;
    uint32_t table_index = writer->header_count, first_global = 1;
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        const ObjectSymbol *symbol = object->symbol_table.items[i];
        writer->symbol_names[i] = symbol->type == STT_SECTION ? 0 : add_string(writer, "", symbol->name);
        first_global += symbol->binding == STB_LOCAL;
    }
    bool has_large_indices = table_index > SHN_LORESERVE;
    uint64_t size = writer->word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym),
             count = 1 + object->symbol_table.count;
    add_header(writer, (Header){add_string(writer, "", TEXT(".symtab")), SHT_SYMTAB, 0,
                                table_index + 1 + has_large_indices, first_global, .size = size * count,
                                .alignment = writer->word, .entry_size = size});
    if (has_large_indices)
        add_header(writer, (Header){add_string(writer, "", TEXT(".symtab_shndx")), SHT_SYMTAB_SHNDX, 0,
                                    table_index, .size = 4 * count, .alignment = 4, .entry_size = 4});
}

static void describe_sections(ElfWriter *writer)
{
    const Object *object = writer->object;
    add_header(writer, (Header){add_string(writer, "", TEXT(""))});
    uint32_t table_index = 1 + object->groups.count + object->sections.count;
    for (uint32_t i = 0; i < object->sections.count; i++)
        table_index += fixup_count(object->sections.items[i]) > 0;
    for (uint32_t i = 0; i < object->groups.count; i++)
        describe_group(writer, object->groups.items[i], table_index);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        add_header(writer, (Header){add_string(writer, "", section->name), section->type, section->flags,
                                    .size = section->size, .alignment = section->alignment,
                                    .entry_size = section->entry_size});
    }
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (fixup_count(object->sections.items[i]))
            describe_relocations(writer, object->sections.items[i], table_index);
    describe_symbols(writer);
    uint32_t name = add_string(writer, "", TEXT(".strtab"));
    add_header(writer, (Header){name, SHT_STRTAB, .size = writer->strings.length, .alignment = 1});
    /* Numbers that outgrow their fields in the file's header stand in the first section header. */
    if (writer->header_count >= SHN_LORESERVE)
        writer->headers[0] = (Header){.size = writer->header_count, .link = writer->header_count - 1};
}

/* Returns where the section headers go. */
static uint64_t place_sections(ElfWriter *writer, uint64_t offset)
{
    for (uint32_t i = 1; i < writer->header_count; i++) {
        Header *header = &writer->headers[i];
        header->offset = round_up(offset, MIN(header->alignment, LARGEST_FILE_ALIGNMENT));
        offset = header->offset + (header->type == SHT_NOBITS ? 0 : header->size);
    }
    return round_up(offset, writer->word);
}

/* ---- Writing ---- */

static void put_file_header(ElfWriter *writer, uint64_t size, uint64_t headers_offset)
{
    bool is_wide = writer->word == 8;
    put_bytes(writer->file, ELFMAG, writer->position = SELFMAG);
    put(writer, is_wide ? ELFCLASS64 : ELFCLASS32, 1);
    put(writer, writer->object->module->layout.is_big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
    put(writer, EV_CURRENT, 1);
    pad_to(writer, EI_NIDENT);
    put(writer, ET_REL, 2);
    put(writer, writer->object->mc->elf_machine, 2);
    put(writer, EV_CURRENT, 4);
    put(writer, 0, writer->word); /* No entry point, */
    put(writer, 0, writer->word); /* no program headers, */
    put(writer, headers_offset, writer->word);
    put(writer, 0, 4); /* and no flags. */
    put(writer, size, 2);
    put(writer, 0, 4);
    put(writer, is_wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
    bool fits = writer->header_count < SHN_LORESERVE;
    put(writer, fits ? writer->header_count : 0, 2);
    put(writer, fits ? writer->header_count - 1 : SHN_XINDEX, 2);
}

static void put_relocations(ElfWriter *writer, const Section *section)
{
    for (uint32_t i = 0; i < fixup_count(section); i++) {
        const Fixup *fixup = fixup_at(section, i);
        put(writer, fixup->offset, writer->word);
        put(writer, (uint64_t)fixup->value.plus->index << (writer->word == 8 ? 32 : 8) | fixup->relocation,
            writer->word);
        if (writer->object->mc->has_explicit_addends)
            put(writer, (uint64_t)fixup->value.addend, writer->word);
    }
}

static void put_group(ElfWriter *writer, const SectionGroup *group)
{
    put(writer, group->is_comdat ? GRP_COMDAT : 0, 4);
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Section *member = group->members.items[i];
        put(writer, header_index(writer->object, member), 4);
        if (fixup_count(member))
            put(writer, writer->relocation_headers[member->index], 4);
    }
}

/* The header of the section that holds the symbol; 0 if none does. */
static uint32_t home_of(const Object *object, const ObjectSymbol *symbol)
{
    if (is_only_a_signature(symbol))
        return 1 + symbol->signed_group->index;
    return symbol->section ? header_index(object, symbol->section) : 0;
}

static void put_large_indices(ElfWriter *writer)
{
    const Object *object = writer->object;
    put(writer, 0, 4);
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        uint32_t home = home_of(object, object->symbol_table.items[i]);
        put(writer, home < SHN_LORESERVE ? 0 : home, 4);
    }
}

static void put_symbol(ElfWriter *writer, const ObjectSymbol *symbol, uint32_t name)
{
    put(writer, name, 4);
    if (writer->word == 4) {
        put(writer, symbol->value, 4);
        put(writer, symbol->size, 4);
    }
    put(writer, (uint64_t)symbol->binding << 4 | symbol->type, 1);
    put(writer, symbol->visibility, 1);
    uint32_t home = home_of(writer->object, symbol);
    put(writer,
        home                 ? (home < SHN_LORESERVE ? home : SHN_XINDEX)
        : symbol->is_common  ? SHN_COMMON
        : symbol->is_defined ? SHN_ABS
                             : SHN_UNDEF,
        2);
    if (writer->word == 8) {
        put(writer, symbol->value, 8);
        put(writer, symbol->size, 8);
    }
}

static void put_section(ElfWriter *writer, uint32_t index)
{
    const Object *object = writer->object;
    const Header *header = &writer->headers[index];
    pad_to(writer, header->offset);
    uint32_t first_section = 1 + object->groups.count;
    if (index < first_section) {
        put_group(writer, object->groups.items[index - 1]);
    } else if (index - first_section < object->sections.count) {
        put_contents(writer, &object->sections.items[index - first_section]->bytes);
    } else if (header->type == SHT_SYMTAB_SHNDX) {
        put_large_indices(writer);
    } else if (header->type == SHT_STRTAB) {
        put_contents(writer, &writer->strings);
    } else if (header->type == SHT_SYMTAB) {
        put_symbol(writer, &(ObjectSymbol){0}, 0);
        for (uint32_t i = 0; i < object->symbol_table.count; i++)
            put_symbol(writer, object->symbol_table.items[i], writer->symbol_names[i]);
    } else {
        put_relocations(writer, object->sections.items[header->info - first_section]);
    }
}

static void put_header(ElfWriter *writer, const Header *header)
{
    put(writer, header->name, 4);
    put(writer, header->type, 4);
    put(writer, header->flags, writer->word);
    put(writer, 0, writer->word); /* It has no address yet. */
    put(writer, header->offset, writer->word);
    put(writer, header->size, writer->word);
    put(writer, header->link, 4);
    put(writer, header->info, 4);
    put(writer, header->alignment, writer->word);
    put(writer, header->entry_size, writer->word);
}

static void write_file(ElfWriter *writer)
{
    describe_sections(writer);
    uint64_t header_size = writer->word == 8 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    uint64_t headers_offset = place_sections(writer, header_size);
    if (headers_offset > low_mask(8ULL * writer->word))
        fail(writer->object->context, NOWHERE, "the object is too large for 32-bit ELF");
    if (writer->object->context->failed)
        return;
    put_file_header(writer, header_size, headers_offset);
    for (uint32_t i = 1; i < writer->header_count; i++)
        put_section(writer, i);
    pad_to(writer, headers_offset);
    for (uint32_t i = 0; i < writer->header_count; i++)
        put_header(writer, &writer->headers[i]);
}

void object_write_elf(const Object *object, Buffer *file)
{
    Arena arena = arena_make(object->context);
    ElfWriter writer = {object, file, .word = object_address_size(object),
                        .strings = buffer_make(object->context)};
    writer.headers =
        ARENA_ARRAY(&arena, Header, 4 + object->groups.count + 2 * (size_t)object->sections.count);
    writer.relocation_headers = ARENA_ARRAY(&arena, uint32_t, object->sections.count);
    writer.symbol_names = ARENA_ARRAY(&arena, uint32_t, 1 + (size_t)object->symbol_table.count);
    if (writer.headers && writer.relocation_headers && writer.symbol_names)
        write_file(&writer);
    buffer_release(&writer.strings);
    arena_clear(&arena);
}
