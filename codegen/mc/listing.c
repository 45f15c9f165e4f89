/* Writes assembly text, in a form that llvm-mc assembles to the same contents as the object has. */
#include "codegen/mc/listing.h"

#include "codegen/mc/syntax.h"

/* These only keep the lines of data short enough to read. A long enough run of zeros becomes one .zero. */
enum { SHORTEST_ZERO_RUN = 16, NUMBERS_PER_LINE = 8, CHARACTERS_PER_LINE = 64 };

static void begin_directive(const Object *object, const char *directive, const ObjectSymbol *symbol)
{
    put_char(object->listing, '\t');
    put_string(object->listing, directive);
    put_char(object->listing, ' ');
    if (symbol)
        print_symbol(object->listing, object->mc, symbol);
}

static void end_with_number(const Object *object, const char *separator, uint64_t number)
{
    put_string(object->listing, separator);
    put_unsigned(object->listing, number);
    put_char(object->listing, '\n');
}

void skip_listing(Object *object)
{
    object->section->listed_size = object->section->size;
    object->section->listed_fixups = fixup_count(object->section);
}

const ElfKeyword section_flags[SECTION_FLAG_COUNT] = {
    {"a", SHF_ALLOC}, {"w", SHF_WRITE},      {"x", SHF_EXECINSTR}, {"M", SHF_MERGE}, {"S", SHF_STRINGS},
    {"T", SHF_TLS},   {"R", SHF_GNU_RETAIN}, {"e", SHF_EXCLUDE},   {"G", SHF_GROUP},
};

const ElfKeyword section_types[SECTION_TYPE_COUNT] = {
    {"progbits", SHT_PROGBITS},     {"nobits", SHT_NOBITS},         {"note", SHT_NOTE},
    {"init_array", SHT_INIT_ARRAY}, {"fini_array", SHT_FINI_ARRAY}, {"preinit_array", SHT_PREINIT_ARRAY},
};

static void list_section(const Object *object, const Section *section)
{
    Buffer *text = object->listing;
    put_string(text, "\n\t.section ");
    print_assembly_name(text, object->mc, section->name);
    put_string(text, ",\"");
    for (size_t i = 0; i < SECTION_FLAG_COUNT; i++)
        if (section->flags & section_flags[i].value)
            put_string(text, section_flags[i].word);
    put_string(text, "\",@");
    for (size_t i = 0; i < SECTION_TYPE_COUNT; i++)
        if (section->type == section_types[i].value)
            put_string(text, section_types[i].word);
    if (section->flags & SHF_MERGE)
        put_format(text, ",%u", section->entry_size);
    if (section->group) {
        put_char(text, ',');
        print_assembly_name(text, object->mc, section->group->signature->name);
        put_string(text, section->group->is_comdat ? ",comdat" : "");
    }
    put_char(text, '\n');
}

void enter_section(Object *object, Section *section)
{
    object->section = section;
    if (!object->listing || object->listed_section == section)
        return;
    object->listed_section = section;
    list_section(object, section);
    if (section->is_listed)
        return;
    section->is_listed = true;
    if (!section->listed_size) {
        list_label(object, section->symbol, TEXT(""));
    } else { /* Inline assembly has already added bytes, so the section symbol lies before them. */
        begin_directive(object, ".set", section->symbol);
        end_with_number(object, ", .-", section->listed_size);
    }
}

void list_alignment(Object *object, uint64_t alignment)
{
    if (object->listing && alignment > 1)
        end_with_number(object, "\t.p2align ", floor_log2(alignment));
}

/* The padding of code is listed as no-ops, since llvm-mc would pad with bytes that are no instructions. */
void align_section(Object *object, uint64_t alignment)
{
    const Section *section = object->section;
    uint64_t start = section->size, unit = object->mc->unit;
    object_align(object, alignment);
    if (!object->listing || alignment <= 1)
        return;
    uint64_t padding = section->flags & SHF_EXECINSTR ? section->size - start : 0;
    if (padding % unit)
        end_with_number(object, "\t.zero ", padding % unit);
    for (; padding >= unit; padding -= unit)
        list_instruction(object, &(MCInstruction){.opcode = object->mc->no_operation});
    list_alignment(object, alignment);
    skip_listing(object);
}

void list_file(Object *object, Text name)
{
    if (!object->listing)
        return;
    begin_directive(object, ".file", NULL);
    print_quoted(object->listing, name);
    put_char(object->listing, '\n');
}

static void list_attribute(const Object *object, const char *directive, const ObjectSymbol *symbol,
                           const char *rest)
{
    begin_directive(object, directive, symbol);
    put_string(object->listing, rest);
}

void list_attributes(Object *object, const ObjectSymbol *symbol)
{
    if (!object->listing)
        return;
    if (symbol->binding != STB_LOCAL && !symbol->is_common)
        list_attribute(object, symbol->binding == STB_WEAK ? ".weak" : ".globl", symbol, "\n");
    if (symbol->visibility)
        list_attribute(object, symbol->visibility == STV_HIDDEN ? ".hidden" : ".protected", symbol, "\n");
    if (symbol->type && !symbol->is_temporary)
        list_attribute(object, ".type", symbol, symbol->type == STT_FUNC ? ",@function\n" : ",@object\n");
}

void list_label(Object *object, const ObjectSymbol *symbol, Text remark)
{
    Buffer *text = object->listing;
    if (!text)
        return;
    print_symbol(text, object->mc, symbol);
    put_char(text, ':');
    if (remark.length && is_plain_name(remark)) {
        put_char(text, ' ');
        put_char(text, object->mc->comment);
        put_char(text, ' ');
        put_text(text, remark);
    }
    put_char(text, '\n');
}

void list_size(Object *object, const ObjectSymbol *symbol)
{
    if (!object->listing || symbol->is_temporary)
        return;
    begin_directive(object, ".size", symbol);
    end_with_number(object, ", ", symbol->size);
}

void list_common(Object *object, const ObjectSymbol *symbol)
{
    if (!object->listing)
        return;
    begin_directive(object, ".comm", symbol);
    put_format(object->listing, ", %llu", (unsigned long long)symbol->size);
    end_with_number(object, ", ", symbol->value);
}

void list_assignment(Object *object, const ObjectSymbol *symbol, MCValue value)
{
    if (!object->listing)
        return;
    list_attribute(object, ".set", symbol, ", ");
    print_expression(object->listing, object->mc, value);
    put_char(object->listing, '\n');
}

void list_instruction(Object *object, const MCInstruction *instruction)
{
    if (!object->listing)
        return;
    put_char(object->listing, '\t');
    print_machine_instruction(object->listing, object->mc, instruction);
    put_char(object->listing, '\n');
    skip_listing(object);
}

void list_source(Object *object, Text source)
{
    if (!object->listing)
        return;
    put_char(object->listing, '\t');
    put_text(object->listing, source);
    put_char(object->listing, '\n');
}

static const char *number_directive(unsigned size)
{
    static const char *const directives[] = {"\t.byte ", "\t.short ", "\t.long ", "\t.quad "};
    return directives[floor_log2(size)];
}

/* Whether most bytes are printable, or all but a final NUL. */
static bool looks_like_text(const uint8_t *bytes, size_t count)
{
    size_t printable = 0;
    for (size_t i = 0; i < count; i++)
        printable += (bytes[i] >= ' ' && bytes[i] <= '~') || bytes[i] == '\n';
    return printable > count / 2 || (printable && printable + 1 == count && !bytes[printable]);
}

static void list_numbers(const Object *object, const uint8_t *bytes, size_t count, unsigned size)
{
    put_string(object->listing, number_directive(size));
    for (size_t at = 0; at < count; at += size) {
        uint64_t number = load_number(object, bytes + at, size);
        put_string(object->listing, at ? ", " : "");
        put_signed(object->listing, size == 1 ? (int64_t)number : sign_extend(number, 8ULL * size));
    }
    put_char(object->listing, '\n');
}

/* Lists one line of zeros, text or numbers of `size` bytes. Returns how many bytes the line covers. */
static size_t list_data_line(const Object *object, const uint8_t *bytes, size_t count, unsigned size)
{
    size_t zeros = 0, characters = MIN(count, CHARACTERS_PER_LINE);
    while (zeros < count && !bytes[zeros])
        zeros++;
    if (zeros >= SHORTEST_ZERO_RUN) {
        zeros -= zeros < count ? zeros % size : 0;
        end_with_number(object, "\t.zero ", zeros);
        return zeros;
    }
    if (size == 1 && looks_like_text(bytes, characters)) {
        bool is_terminated = !bytes[characters - 1];
        begin_directive(object, is_terminated ? ".asciz" : ".ascii", NULL);
        print_quoted(object->listing,
                     (Text){(const char *)bytes, is_terminated ? characters - 1 : characters});
        put_char(object->listing, '\n');
        return characters;
    }
    size = count < size ? 1 : size;
    count = MIN(count / size, NUMBERS_PER_LINE) * size;
    list_numbers(object, bytes, count, size);
    return count;
}

void list_data(Object *object, uint64_t element_size)
{
    Section *section = object->section;
    if (!object->listing || object->context->failed)
        return;
    unsigned size = is_power_of_two(element_size) ? (unsigned)MIN(element_size, 8) : 1;
    uint64_t at = section->listed_size;
    if (section->type == SHT_NOBITS && at < section->size)
        end_with_number(object, "\t.zero ", section->size - at);
    for (uint32_t i = section->listed_fixups; section->type != SHT_NOBITS && at < section->size; i++) {
        const Fixup *fixup = i < fixup_count(section) ? fixup_at(section, i) : NULL;
        for (uint64_t end = fixup ? fixup->offset : section->size; at < end;)
            at += list_data_line(object, (const uint8_t *)section->bytes.data + at, end - at, size);
        if (fixup) {
            put_string(object->listing, number_directive(fixup->size));
            print_expression(object->listing, object->mc, fixup_value(fixup));
            put_char(object->listing, '\n');
            at += fixup->size;
        }
    }
    skip_listing(object);
}
