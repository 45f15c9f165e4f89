/* A relocatable ELF file. It is laid out first and then written in order:
 *
 *     header, contents of the sections, relocations, symbols, strings, section headers
 *
 * ELF32 and ELF64 differ in the size of an address, and in the order of a symbol's fields. */
#include "codegen/object/object.h"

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
    Header *headers; /* None, the object's sections, their relocations, .symtab, .strtab. */
    uint32_t header_count;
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

static void describe_sections(ElfWriter *writer)
{
    const Object *object = writer->object;
    add_header(writer, (Header){add_string(writer, "", TEXT(""))});
    uint32_t table_index = 1 + object->sections.count, first_global = 1;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        table_index += fixup_count(section) > 0;
        add_header(writer, (Header){add_string(writer, "", section->name), section->type, section->flags,
                                    .size = section->size, .alignment = section->alignment,
                                    .entry_size = section->entry_size});
    }
    bool has_addends = object->machine->has_explicit_addends;
    uint64_t word = writer->word, size = word * (has_addends ? 3 : 2);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const Section *section = object->sections.items[i];
        if (fixup_count(section))
            add_header(writer,
                       (Header){add_string(writer, has_addends ? ".rela" : ".rel", section->name),
                                has_addends ? SHT_RELA : SHT_REL, SHF_INFO_LINK, table_index, 1 + i,
                                .size = size * fixup_count(section), .alignment = word, .entry_size = size});
    }
    for (uint32_t i = 0; i < object->symbol_table.count; i++) {
        const ObjectSymbol *symbol = object->symbol_table.items[i];
        writer->symbol_names[i] = symbol->type == STT_SECTION ? 0 : add_string(writer, "", symbol->name);
        first_global += symbol->binding == STB_LOCAL;
    }
    size = word == 8 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    add_header(writer, (Header){add_string(writer, "", TEXT(".symtab")), SHT_SYMTAB, 0, table_index + 1,
                                first_global, .size = size * (1 + object->symbol_table.count),
                                .alignment = word, .entry_size = size});
    uint32_t name = add_string(writer, "", TEXT(".strtab"));
    add_header(writer, (Header){name, SHT_STRTAB, .size = writer->strings.length, .alignment = 1});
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
    put(writer, writer->object->machine->elf_machine, 2);
    put(writer, EV_CURRENT, 4);
    put(writer, 0, writer->word); /* No entry point, */
    put(writer, 0, writer->word); /* no program headers, */
    put(writer, headers_offset, writer->word);
    put(writer, 0, 4); /* and no flags. */
    put(writer, size, 2);
    put(writer, 0, 4);
    put(writer, is_wide ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr), 2);
    put(writer, writer->header_count, 2);
    put(writer, writer->header_count - 1, 2);
}

static void put_relocations(ElfWriter *writer, const Section *section)
{
    for (uint32_t i = 0; i < fixup_count(section); i++) {
        const Fixup *fixup = fixup_at(section, i);
        put(writer, fixup->offset, writer->word);
        put(writer, (uint64_t)fixup->value.plus->index << (writer->word == 8 ? 32 : 8) | fixup->relocation,
            writer->word);
        if (writer->object->machine->has_explicit_addends)
            put(writer, (uint64_t)fixup->value.addend, writer->word);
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
    put(writer,
        symbol->section      ? 1 + symbol->section->index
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
    if (index <= object->sections.count) {
        put_contents(writer, &object->sections.items[index - 1]->bytes);
    } else if (header->type == SHT_STRTAB) {
        put_contents(writer, &writer->strings);
    } else if (header->type == SHT_SYMTAB) {
        put_symbol(writer, &(ObjectSymbol){0}, 0);
        for (uint32_t i = 0; i < object->symbol_table.count; i++)
            put_symbol(writer, object->symbol_table.items[i], writer->symbol_names[i]);
    } else {
        put_relocations(writer, object->sections.items[header->info - 1]);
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
    writer.headers = ARENA_ARRAY(&arena, Header, 3 + 2 * (size_t)object->sections.count);
    writer.symbol_names = ARENA_ARRAY(&arena, uint32_t, 1 + (size_t)object->symbol_table.count);
    if (writer.headers && writer.symbol_names)
        write_file(&writer);
    buffer_release(&writer.strings);
    arena_clear(&arena);
}
