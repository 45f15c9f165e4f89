/* Writes a relocatable ELF file, as the System V ABI specifies it. The file is laid out first and then
 * written in order:
 *
 *     header, groups, contents of the sections, relocations, symbols, strings, section headers
 *
 * ELF32 and ELF64 differ in the size of an address, and in the order of a symbol's fields. */
#include "codegen/mc/object.h"

/* The cap on a section's alignment within the file, which saves padding. Only the alignment in memory
 * matters, and the linker sees to that. */
enum { LARGEST_FILE_ALIGNMENT = 64 };

typedef struct SectionHeader {
    uint32_t name, type, flags, link, info;
    uint64_t offset, size, alignment, entry_size;
} SectionHeader;

typedef struct ElfWriter {
    const Object *object;
    Buffer *file;
    uint64_t position;
    unsigned address_size;
    bool is_big_endian;
    /* .strtab holds the names of both sections and symbols. `strings` has only those of the sections. The
     * symbols' names are written straight from the symbols, and are inserted at `symbol_names_position`. */
    Buffer strings;
    size_t symbol_names_position;
    uint32_t symbol_names_size;
    SectionHeader *headers; /* The null header first, and the others in the order of the file. */
    uint32_t header_count;
    uint32_t *relocation_headers; /* By Section.index; 0 for a section without relocations. */
    uint8_t scratch[sizeof(Elf64_Shdr)];
} ElfWriter;

/* The room for a record of the file, which add_field fills from left to right. */
typedef struct Record {
    uint8_t *next;
    bool is_big_endian;
} Record;

/* `size` is at most that of a section header. Without memory, the record is written to a scratch area. */
static inline Record begin_record(ElfWriter *writer, size_t size)
{
    Buffer *file = writer->file;
    writer->position += size;
    if (!buffer_reserve(file, size))
        return (Record){writer->scratch};
    file->length += size;
    return (Record){(uint8_t *)file->data + file->length - size, writer->is_big_endian};
}

static inline void add_field(Record *record, uint64_t number, unsigned size)
{
    store_in_order(record->next, number, size, record->is_big_endian);
    record->next += size;
}

static void put_field(ElfWriter *writer, uint64_t number, unsigned size)
{
    Record record = begin_record(writer, size);
    add_field(&record, number, size);
}

static void put_contents(ElfWriter *writer, Text contents)
{
    /* The buffer drains between pieces. Given all at once, it would grow to hold a second copy. */
    enum { PIECE = DRAIN_UNIT / 16 };
    for (size_t at = 0; at < contents.length; at += PIECE)
        put_bytes(writer->file, contents.data + at, MIN(contents.length - at, PIECE));
    writer->position += contents.length;
}

static void pad_to(ElfWriter *writer, uint64_t offset)
{
    put_repeated(writer->file, 0, offset - writer->position);
    writer->position = offset;
}

static uint32_t add_string(ElfWriter *writer, const char *prefix, Text name)
{
    uint32_t offset = (uint32_t)writer->strings.length + writer->symbol_names_size;
    put_string(&writer->strings, prefix);
    put_text(&writer->strings, name);
    put_char(&writer->strings, 0);
    return offset;
}

static void add_header(ElfWriter *writer, SectionHeader header)
{
    writer->headers[writer->header_count++] = header;
}

/* Returns the index of the section's header. The null header comes first, and then the groups, since ELF
 * wants the header of a group before those of its members. */
static uint32_t header_index(const Object *object, const Section *section)
{
    return 1 + object->groups.count + section->index;
}

static void add_group_header(ElfWriter *writer, const SectionGroup *group, uint32_t symtab_index)
{
    uint64_t words = 1; /* The flags, and then the index of each member and of its relocations. */
    for (uint32_t i = 0; i < group->members.count; i++)
        words += fixup_count(group->members.items[i]) ? 2 : 1;
    add_header(writer,
               (SectionHeader){add_string(writer, "", TEXT(".group")), SHT_GROUP, 0, symtab_index,
                               group->signature->index, .size = 4 * words, .alignment = 4, .entry_size = 4});
}

static void add_relocation_header(ElfWriter *writer, const Section *section, uint32_t symtab_index)
{
    bool has_addends = writer->object->mc->has_explicit_addends;
    /* An entry has the words r_offset and r_info, and with RELA also r_addend. */
    uint64_t size = writer->address_size * (has_addends ? 3ULL : 2ULL);
    writer->relocation_headers[section->index] = writer->header_count;
    add_header(writer,
               (SectionHeader){add_string(writer, has_addends ? ".rela" : ".rel", section->name),
                               has_addends ? SHT_RELA : SHT_REL, SHF_INFO_LINK | (section->flags & SHF_GROUP),
                               symtab_index, header_index(writer->object, section),
                               .size = size * fixup_count(section), .alignment = writer->address_size,
                               .entry_size = size});
}

/* Returns the bytes of the symbol's name in .strtab, with the final NUL. A section symbol has no name. */
static uint32_t name_size(const ObjectSymbol *symbol)
{
    return symbol->type == STT_SECTION ? 0 : (uint32_t)symbol->name.length + 1;
}

/* A symbol has 16 bits for the index of its section. Larger indices stand in a table of their own. */
static void add_symbol_table_headers(ElfWriter *writer)
{
    const Object *object = writer->object;
    uint32_t symtab_index = writer->header_count, first_global = 1;
    writer->symbol_names_position = writer->strings.length;
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        const ObjectSymbol *symbol = object->symbol_table.items[i];
        writer->symbol_names_size += name_size(symbol);
        first_global += symbol->binding == STB_LOCAL;
    }
    bool has_large_indices = symtab_index > SHN_LORESERVE;
    uint32_t strtab_index = symtab_index + (has_large_indices ? 2 : 1);
    uint64_t size = writer->address_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    uint64_t count = 1 + object->symbol_table.count;
    add_header(writer, (SectionHeader){add_string(writer, "", TEXT(".symtab")), SHT_SYMTAB, 0, strtab_index,
                                       first_global, .size = size * count, .alignment = writer->address_size,
                                       .entry_size = size});
    if (has_large_indices)
        add_header(writer, (SectionHeader){add_string(writer, "", TEXT(".symtab_shndx")), SHT_SYMTAB_SHNDX, 0,
                                           symtab_index, .size = 4 * count, .alignment = 4, .entry_size = 4});
}

static void add_headers(ElfWriter *writer)
{
    const Object *object = writer->object;
    add_header(writer, (SectionHeader){add_string(writer, "", TEXT(""))});
    uint32_t symtab_index = 1 + object->groups.count + object->sections.count;
    for (uint32_t i = 0; i < object->sections.count; i++)
        symtab_index += fixup_count(object->sections.items[i]) > 0;
    for (uint32_t i = 0; i < object->groups.count; i++)
        add_group_header(writer, object->groups.items[i], symtab_index);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        add_header(writer,
                   (SectionHeader){add_string(writer, "", section->name), section->type, section->flags,
                                   .size = section->size, .alignment = section->alignment,
                                   .entry_size = section->entry_size});
    }
    for (uint32_t i = 0; i < object->sections.count; i++)
        if (fixup_count(object->sections.items[i]))
            add_relocation_header(writer, object->sections.items[i], symtab_index);
    add_symbol_table_headers(writer);
    uint32_t name = add_string(writer, "", TEXT(".strtab"));
    add_header(writer,
               (SectionHeader){name, SHT_STRTAB, .size = writer->strings.length + writer->symbol_names_size,
                               .alignment = 1});
    /* Numbers that outgrow their fields in the file's header stand in the first section header. */
    if (writer->header_count >= SHN_LORESERVE)
        writer->headers[0] = (SectionHeader){.size = writer->header_count, .link = writer->header_count - 1};
}

/* Assigns file offsets to the sections, from `offset` on. Returns the offset of the section headers. */
static uint64_t place_sections(ElfWriter *writer, uint64_t offset)
{
    for (uint32_t i = 1; i < writer->header_count; i++) {
        SectionHeader *header = &writer->headers[i];
        header->offset = round_up(offset, MIN(header->alignment, LARGEST_FILE_ALIGNMENT));
        offset = header->offset + (header->type == SHT_NOBITS ? 0 : header->size);
    }
    return round_up(offset, writer->address_size);
}

static uint32_t file_flags(const Object *object)
{
    uint32_t flags = 0;
    for (uint32_t i = 0; i < object->mc->options.count; i++)
        if (module_passes(object->module, object->mc->options.items[i].when))
            flags |= object->mc->options.items[i].elf_flags;
    return flags;
}

static void put_file_header(ElfWriter *writer, uint64_t size, uint64_t headers_offset)
{
    bool is_64_bit = writer->address_size == 8;
    put_bytes(writer->file, ELFMAG, SELFMAG);
    writer->position = SELFMAG;
    put_field(writer, is_64_bit ? ELFCLASS64 : ELFCLASS32, 1);
    put_field(writer, writer->is_big_endian ? ELFDATA2MSB : ELFDATA2LSB, 1);
    put_field(writer, EV_CURRENT, 1);
    pad_to(writer, EI_NIDENT);
    put_field(writer, ET_REL, 2);
    put_field(writer, writer->object->mc->elf_machine, 2);
    put_field(writer, EV_CURRENT, 4);
    put_field(writer, 0, writer->address_size); /* e_entry */
    put_field(writer, 0, writer->address_size); /* e_phoff */
    put_field(writer, headers_offset, writer->address_size);
    put_field(writer, file_flags(writer->object), 4);
    put_field(writer, size, 2);
    put_field(writer, 0, 4); /* e_phentsize and e_phnum */
    put_field(writer, is_64_bit ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
    bool fits = writer->header_count < SHN_LORESERVE;
    put_field(writer, fits ? writer->header_count : 0, 2);              /* e_shnum */
    put_field(writer, fits ? writer->header_count - 1 : SHN_XINDEX, 2); /* e_shstrndx */
}

static void put_relocations(ElfWriter *writer, const Section *section, size_t entry_size)
{
    unsigned size = writer->address_size == 8 ? 8 : 4;
    bool has_addends = writer->object->mc->has_explicit_addends;
    for (const Fixup *fixup = fixup_at(section, 0), *end = fixup + fixup_count(section); fixup < end;
         fixup++) {
        MCValue value = fixup_value(fixup);
        uint64_t symbol = value.plus->index, type = fixup->relocation;
        Record record = begin_record(writer, entry_size);
        add_field(&record, fixup->offset, size);
        add_field(&record, size == 8 ? ELF64_R_INFO(symbol, type) : ELF32_R_INFO(symbol, type), size);
        if (has_addends)
            add_field(&record, (uint64_t)value.addend, size);
    }
}

static void put_group(ElfWriter *writer, const SectionGroup *group)
{
    put_field(writer, group->is_comdat ? GRP_COMDAT : 0, 4);
    for (uint32_t i = 0; i < group->members.count; i++) {
        const Section *member = group->members.items[i];
        put_field(writer, header_index(writer->object, member), 4);
        if (fixup_count(member))
            put_field(writer, writer->relocation_headers[member->index], 4);
    }
}

/* Returns the header index of the section that holds the symbol; 0 if none does. */
static uint32_t section_index_of(const Object *object, const ObjectSymbol *symbol)
{
    if (is_only_a_signature(symbol))
        return 1 + symbol_extras(symbol).signed_group->index;
    return symbol->section ? header_index(object, symbol->section) : 0;
}

/* Writes .symtab_shndx, which has a word for each symbol, starting with the null symbol. */
static void put_large_indices(ElfWriter *writer)
{
    const Object *object = writer->object;
    put_field(writer, 0, 4);
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        uint32_t index = section_index_of(object, object->symbol_table.items[i]);
        put_field(writer, index < SHN_LORESERVE ? 0 : index, 4);
    }
}

static void put_symbol(ElfWriter *writer, const ObjectSymbol *symbol, uint32_t name)
{
    Record record = begin_record(writer, writer->address_size == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
    add_field(&record, name, 4);
    if (writer->address_size != 8) {
        add_field(&record, symbol->value, 4);
        add_field(&record, symbol->size, 4);
    }
    add_field(&record, (uint64_t)symbol->binding << 4 | symbol->type, 1);
    add_field(&record, symbol->visibility, 1);
    uint32_t index = section_index_of(writer->object, symbol);
    if (!index && symbol->is_common)
        add_field(&record, SHN_COMMON, 2);
    else if (!index)
        add_field(&record, symbol->is_defined ? SHN_ABS : SHN_UNDEF, 2);
    else
        add_field(&record, index < SHN_LORESERVE ? index : SHN_XINDEX, 2);
    if (writer->address_size == 8) {
        add_field(&record, symbol->value, 8);
        add_field(&record, symbol->size, 8);
    }
}

static void put_symbols(ElfWriter *writer)
{
    const Object *object = writer->object;
    put_symbol(writer, &(ObjectSymbol){0}, 0);
    uint32_t name = (uint32_t)writer->symbol_names_position;
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        const ObjectSymbol *symbol = object->symbol_table.items[i];
        put_symbol(writer, symbol, name_size(symbol) ? name : 0);
        name += name_size(symbol);
    }
}

static void put_strings(ElfWriter *writer)
{
    const Object *object = writer->object;
    Text section_names = {writer->strings.data, writer->strings.length};
    put_contents(writer, (Text){section_names.data, writer->symbol_names_position});
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        const ObjectSymbol *symbol = object->symbol_table.items[i];
        if (name_size(symbol)) {
            put_text(writer->file, symbol->name);
            put_char(writer->file, 0);
        }
    }
    writer->position += writer->symbol_names_size;
    put_contents(writer, text_drop(section_names, writer->symbol_names_position));
}

static void put_section(ElfWriter *writer, uint32_t index)
{
    const Object *object = writer->object;
    const SectionHeader *header = &writer->headers[index];
    pad_to(writer, header->offset);
    uint32_t first_section = 1 + object->groups.count;
    if (index < first_section) {
        put_group(writer, object->groups.items[index - 1]);
    } else if (index - first_section < object->sections.count) {
        const Buffer *bytes = &object->sections.items[index - first_section]->bytes;
        put_contents(writer, (Text){bytes->data, bytes->length});
    } else if (header->type == SHT_SYMTAB_SHNDX) {
        put_large_indices(writer);
    } else if (header->type == SHT_STRTAB) {
        put_strings(writer);
    } else if (header->type == SHT_SYMTAB) {
        put_symbols(writer);
    } else {
        put_relocations(writer, object->sections.items[header->info - first_section], header->entry_size);
    }
}

static void put_section_header(ElfWriter *writer, const SectionHeader *header)
{
    put_field(writer, header->name, 4);
    put_field(writer, header->type, 4);
    put_field(writer, header->flags, writer->address_size);
    put_field(writer, 0, writer->address_size); /* sh_addr */
    put_field(writer, header->offset, writer->address_size);
    put_field(writer, header->size, writer->address_size);
    put_field(writer, header->link, 4);
    put_field(writer, header->info, 4);
    put_field(writer, header->alignment, writer->address_size);
    put_field(writer, header->entry_size, writer->address_size);
}

static void write_file(ElfWriter *writer)
{
    add_headers(writer);
    uint64_t header_size = writer->address_size == 8 ? sizeof(Elf64_Ehdr) : sizeof(Elf32_Ehdr);
    uint64_t headers_offset = place_sections(writer, header_size);
    if (headers_offset > low_mask(8ULL * writer->address_size))
        fail(writer->object->context, NOWHERE, "the object is too large for 32-bit ELF");
    if (writer->object->context->failed)
        return;
    put_file_header(writer, header_size, headers_offset);
    for (uint32_t i = 1; i < writer->header_count; i++)
        put_section(writer, i);
    pad_to(writer, headers_offset);
    for (uint32_t i = 0; i < writer->header_count; i++)
        put_section_header(writer, &writer->headers[i]);
}

void object_write_elf(const Object *object, Buffer *file)
{
    Arena arena = arena_make(object->context);
    ElfWriter writer = {object, file, .address_size = object_address_size(object),
                        .is_big_endian = object->module->layout.is_big_endian,
                        .strings = buffer_make(object->context)};
    /* Each section may have relocations. The 4 are the null header, .symtab, .symtab_shndx and .strtab. */
    writer.headers =
        ARENA_ARRAY(&arena, SectionHeader, 4 + object->groups.count + 2 * (size_t)object->sections.count);
    writer.relocation_headers = ARENA_ARRAY(&arena, uint32_t, object->sections.count);
    if (writer.headers && writer.relocation_headers)
        write_file(&writer);
    buffer_release(&writer.strings);
    arena_clear(&arena);
}
