/* The assembler's directives for data, sections and symbols. The table at the end maps each to a handler,
 * which scans the operands and returns false after an error. */
#include "codegen/mc/assembler.h"
#include "codegen/mc/listing.h"
#include "support/limits.h"

static bool expect_number(AsmScanner *scanner, int64_t minimum, int64_t maximum, int64_t *number)
{
    if (!scan_number(scanner, number))
        return fail_scanning(scanner, "a number that is known at this point");
    return (*number >= minimum && *number <= maximum) ||
           object_fail(scanner->object, "%lld is not between %lld and %lld", (long long)*number,
                       (long long)minimum, (long long)maximum);
}

/* Scans a comma and a number. `number` keeps its value if either is omitted, as in `.p2align 3,,7`. */
static bool optional_number(AsmScanner *scanner, int64_t minimum, int64_t maximum, int64_t *number)
{
    return !scan_character(scanner, ',') || scan_peek(scanner) == ',' ||
           expect_number(scanner, minimum, maximum, number);
}

static bool expect_comma(AsmScanner *scanner)
{
    return scan_character(scanner, ',') || fail_scanning(scanner, "a comma");
}

static ObjectSymbol *expect_symbol(AsmScanner *scanner)
{
    Text name;
    if (scan_name(scanner, &name))
        return object_symbol(scanner->object, name);
    fail_scanning(scanner, "a symbol");
    return NULL;
}

static bool put_values(AsmScanner *scanner, unsigned size)
{
    for (bool has_more = scan_peek(scanner); has_more; has_more = scan_character(scanner, ',')) {
        MCValue value;
        if (!scan_expression(scanner, &value))
            return fail_scanning(scanner, "an expression");
        if (value_is_absolute(value) && !fits_in_bytes(value.addend, size))
            return object_fail(scanner->object, "%lld does not fit %u bits", (long long)value.addend,
                               8 * size);
        object_put_value(scanner->object, value, size);
    }
    return true;
}

static bool put_strings(AsmScanner *scanner, unsigned terminator_size)
{
    do {
        Text string;
        if (!scan_string(scanner, &string))
            return fail_scanning(scanner, "a string");
        object_put(scanner->object, string.data, string.length);
        object_fill(scanner->object, 0, terminator_size);
    } while (scan_character(scanner, ',') || scan_peek(scanner) == '"');
    return true;
}

static bool put_space(AsmScanner *scanner, unsigned unused)
{
    (void)unused;
    int64_t count, byte = 0;
    if (!expect_number(scanner, 0, INT64_MAX, &count) ||
        !optional_number(scanner, INT8_MIN, UINT8_MAX, &byte))
        return false;
    object_fill(scanner->object, (uint8_t)byte, (uint64_t)count);
    return true;
}

/* .fill count, size, value. As in the GNU assembler, only an element's first four bytes take the value. */
static bool put_fill(AsmScanner *scanner, unsigned unused)
{
    (void)unused;
    Object *object = scanner->object;
    int64_t count, size = 1, value = 0;
    if (!expect_number(scanner, 0, LIMIT_CONTENT_BYTES, &count) || !optional_number(scanner, 0, 8, &size) ||
        !optional_number(scanner, INT64_MIN, INT64_MAX, &value))
        return false;
    if (!size)
        return true;
    uint8_t element[8] = {0};
    store_number(object, element, (uint64_t)value, (unsigned)MIN(size, 4));
    if (!load_number(object, element, (unsigned)size) || object->is_measuring) {
        object_fill(object, 0, (uint64_t)(count * size));
        return true;
    }
    for (; count && !object->context->failed; count--)
        object_put(object, element, (size_t)size);
    return true;
}

/* .align alignment, fill byte, largest padding */
static bool put_alignment(AsmScanner *scanner, unsigned is_logarithm)
{
    enum { LARGEST_LOG2 = 30 }; /* More padding would exceed LIMIT_CONTENT_BYTES. */
    Object *object = scanner->object;
    int64_t number, byte = INT64_MAX, maximum = INT64_MAX; /* INT64_MAX stands for an omitted operand. */
    if (!expect_number(scanner, 0, is_logarithm ? LARGEST_LOG2 : 1 << LARGEST_LOG2, &number) ||
        !optional_number(scanner, INT8_MIN, UINT8_MAX, &byte) ||
        !optional_number(scanner, 0, INT64_MAX, &maximum))
        return false;
    uint64_t alignment = is_logarithm ? (uint64_t)1 << number : (uint64_t)MAX(number, 1);
    if (!is_power_of_two(alignment))
        return object_fail(object, "an alignment must be a power of two");
    uint64_t padding = round_up(object->section->size, alignment) - object->section->size;
    if (object->is_measuring) { /* The final offset is unknown, so assume the worst padding. */
        object_fill(object, 0, MAX(padding, alignment - MIN(alignment, object->mc->unit)));
    } else if (padding <= (uint64_t)maximum) {
        object_fill(object, (uint8_t)byte, byte == INT64_MAX ? 0 : padding);
        object_align(object, alignment);
    }
    return true;
}

static void switch_section(Object *object, Section *section)
{
    object->assembler->previous_section = object->section;
    object->section = section;
    object->listed_section = NULL;
}

/* Looks up a word, and adds its bits to `value`. */
static bool find_word(const ElfKeyword *words, size_t count, Text word, uint32_t *value)
{
    for (size_t i = 0; i < count; i++) {
        if (text_is(word, words[i].word)) {
            *value |= words[i].value;
            return true;
        }
    }
    return false;
}

/* Scans a type such as `@progbits`, `%function` or `object`. */
static bool scan_type(AsmScanner *scanner, const ElfKeyword *types, size_t count, uint32_t *type)
{
    Text word;
    if (!scan_character(scanner, '@'))
        scan_character(scanner, '%');
    return scan_name(scanner, &word) && find_word(types, count, word, type);
}

typedef struct SectionAttributes {
    uint32_t flags, type;
    int64_t entry_size;
    SectionGroup *group;
} SectionAttributes;

/* Scans `, signature` and an optional `, comdat`. */
static bool scan_group(AsmScanner *scanner, SectionAttributes *attributes)
{
    Text signature, linkage;
    if (!scanner->object->mc->has_section_groups)
        return object_fail(scanner->object, "objects for %s have no section groups; use weak symbols",
                           scanner->object->module->target->name);
    if (!scan_character(scanner, ',') || !scan_name(scanner, &signature))
        return fail_scanning(scanner, "the signature of the section's group");
    bool is_comdat = scan_character(scanner, ',');
    if (is_comdat && (!scan_name(scanner, &linkage) || !text_is(linkage, "comdat")))
        return fail_scanning(scanner, "comdat");
    attributes->group = object_group(scanner->object, signature, is_comdat);
    return attributes->group;
}

/* Scans `, "flags", @type, entry size, group`. The flag ? asks for the group of the current section. */
static bool scan_section_attributes(AsmScanner *scanner, SectionAttributes *attributes)
{
    Text word;
    if (!scan_character(scanner, ','))
        return true;
    if (!scan_string(scanner, &word))
        return fail_scanning(scanner, "the section's flags, in quotes");
    for (size_t i = 0; i < word.length; i++) {
        if (word.data[i] == '?')
            attributes->group = scanner->object->section->group;
        else if (!find_word(section_flags, SECTION_FLAG_COUNT, (Text){word.data + i, 1}, &attributes->flags))
            return object_fail(scanner->object, "gisel does not know the section flag '%c'", word.data[i]);
    }
    bool names_group = attributes->flags & SHF_GROUP;
    bool has_type = scan_character(scanner, ',');
    if (!has_type && !names_group)
        return true;
    if (!has_type || !scan_type(scanner, section_types, SECTION_TYPE_COUNT, &attributes->type))
        return fail_scanning(scanner, "a type of section, such as @progbits");
    if ((!names_group || (attributes->flags & SHF_MERGE)) &&
        !optional_number(scanner, 0, UINT32_MAX, &attributes->entry_size))
        return false;
    return !names_group || scan_group(scanner, attributes);
}

static bool enter_named_section(AsmScanner *scanner, unsigned pushes)
{
    Object *object = scanner->object;
    Text name;
    if (!scan_string(scanner, &name)) {
        name = (Text){scanner->at, 0};
        for (; scanner->at < scanner->end && !strchr(", \t", *scanner->at); scanner->at++)
            name.length++;
    }
    SectionAttributes attributes = {0};
    if (!name.length)
        return fail_scanning(scanner, "the name of a section");
    if (!scan_section_attributes(scanner, &attributes))
        return false;
    if (pushes)
        ARRAY_PUSH(&object->arena, object->assembler->section_stack,
                   (SectionPair){object->section, object->assembler->previous_section});
    uint32_t known_sections = object->sections.count;
    switch_section(object, object_section_by_convention(object, attributes.group, name, attributes.flags));
    if (object->sections.count > known_sections) {
        object->section->type = attributes.type ? attributes.type : object->section->type;
        object->section->entry_size = (uint32_t)attributes.entry_size;
    }
    return true;
}

static bool enter_standard_section(AsmScanner *scanner, unsigned which)
{
    static const char *const names[] = {".text", ".data", ".bss", ".rodata"};
    switch_section(scanner->object, object_standard_section(scanner->object, names[which]));
    return true;
}

static bool return_to_section(AsmScanner *scanner, unsigned pops)
{
    Assembler *assembler = scanner->object->assembler;
    if (pops ? !assembler->section_stack.count : !assembler->previous_section)
        return object_fail(scanner->object, "there is no section to return to");
    SectionPair pair = pops ? assembler->section_stack.items[--assembler->section_stack.count]
                            : (SectionPair){assembler->previous_section, scanner->object->section};
    switch_section(scanner->object, pair.current);
    assembler->previous_section = pair.previous;
    return true;
}

/* The argument of set_symbol_attribute is an STB_ binding, or this bit with an STV_ visibility. */
enum { IS_VISIBILITY = 0x10 };

static bool set_symbol_attribute(AsmScanner *scanner, unsigned attribute)
{
    do {
        ObjectSymbol *symbol = expect_symbol(scanner);
        if (!symbol)
            return false;
        if (attribute & IS_VISIBILITY)
            symbol->visibility = (uint8_t)(attribute - IS_VISIBILITY);
        else
            symbol->binding = (uint8_t)attribute;
        symbol->is_referenced |= attribute != STB_LOCAL;
        symbol->is_declared_local |= attribute == STB_LOCAL;
        symbol->is_temporary &= symbol->binding == STB_LOCAL;
    } while (scan_character(scanner, ','));
    return true;
}

static bool set_type(AsmScanner *scanner, unsigned unused)
{
    (void)unused;
    static const ElfKeyword types[] = {{"function", STT_FUNC},  {"STT_FUNC", STT_FUNC},
                                       {"object", STT_OBJECT},  {"STT_OBJECT", STT_OBJECT},
                                       {"tls_object", STT_TLS}, {"notype", STT_NOTYPE}};
    ObjectSymbol *symbol = expect_symbol(scanner);
    scan_character(scanner, ',');
    uint32_t type = 0;
    if (!symbol || !scan_type(scanner, types, COUNT_OF(types), &type))
        return fail_scanning(scanner, "@function or @object");
    symbol->type = (uint8_t)type;
    return true;
}

static bool set_size(AsmScanner *scanner, unsigned unused)
{
    (void)unused;
    ObjectSymbol *symbol = expect_symbol(scanner);
    int64_t size;
    if (!symbol || !expect_comma(scanner) ||
        !expect_number(scanner, 0, (int64_t)object_largest_size(scanner->object), &size))
        return false;
    symbol->size = (uint64_t)size;
    return true;
}

static bool set_value(AsmScanner *scanner, unsigned must_be_new)
{
    const ObjectSymbol *symbol = expect_symbol(scanner);
    if (symbol && symbol->is_defined && must_be_new)
        return object_fail(scanner->object, "the symbol is defined already");
    return symbol && expect_comma(scanner) && assemble_assignment(scanner, symbol->name);
}

/* .comm and .lcomm. A local symbol gets its room in .bss at once, and any other gets it from the linker. */
static bool reserve_common(AsmScanner *scanner, unsigned is_local)
{
    Object *object = scanner->object;
    ObjectSymbol *symbol = expect_symbol(scanner);
    int64_t size, alignment = 1;
    if (!symbol || !expect_comma(scanner) ||
        !expect_number(scanner, 0, (int64_t)object_largest_size(scanner->object), &size) ||
        !optional_number(scanner, 1, INT32_MAX, &alignment))
        return false;
    if (symbol->is_defined || !is_power_of_two((uint64_t)alignment))
        return object_fail(object, "the symbol must be new, and its alignment a power of two");
    symbol->type = STT_OBJECT;
    symbol->size = (uint64_t)size;
    if (!is_local && !symbol->is_declared_local) {
        symbol->is_common = true;
        symbol->value = (uint64_t)alignment;
        return true;
    }
    Section *current = object->section;
    object->section = object_standard_section(object, ".bss");
    object_align(object, (uint64_t)alignment);
    object_define(object, symbol);
    object_fill(object, 0, symbol->size);
    skip_listing(object);
    object->section = current;
    return true;
}

static bool ignore(AsmScanner *scanner, unsigned unused)
{
    (void)unused;
    scanner->at = scanner->end;
    return true;
}

static bool raise_message(AsmScanner *scanner, unsigned is_error)
{
    const Object *object = scanner->object;
    Text message = TEXT("the assembly asks for this message");
    scan_string(scanner, &message);
    if (is_error)
        return object_fail(object, "%.*s", TEXT_FORMAT(message));
    if (!object->is_measuring)
        warn(object->context, (Location){object->module->ir_text, object_source_offset(object)}, "%.*s",
             TEXT_FORMAT(message));
    return true;
}

static bool put_own_alignment(AsmScanner *scanner, unsigned argument)
{
    (void)argument;
    return put_alignment(scanner, scanner->object->mc->aligns_by_logarithm);
}

static const struct {
    const char *names[3]; /* Synonyms. */
    bool (*run)(AsmScanner *scanner, unsigned argument);
    unsigned argument;
} directives[] = {
    {{".byte"}, put_values, 1},
    {{".2byte", ".short", ".value"}, put_values, 2},
    {{".4byte", ".long", ".int"}, put_values, 4},
    {{".8byte", ".quad", ".dword"}, put_values, 8},
    {{".half"}, put_values, 2},
    {{".word"}, put_values, 4},
    {{".ascii"}, put_strings, 0},
    {{".asciz", ".string"}, put_strings, 1},
    {{".zero", ".space", ".skip"}, put_space},
    {{".fill"}, put_fill},
    {{".balign"}, put_alignment, false},
    {{".align"}, put_own_alignment},
    {{".p2align"}, put_alignment, true},
    {{".section"}, enter_named_section, false},
    {{".pushsection"}, enter_named_section, true},
    {{".previous"}, return_to_section, false},
    {{".popsection"}, return_to_section, true},
    {{".text"}, enter_standard_section, 0},
    {{".data"}, enter_standard_section, 1},
    {{".bss"}, enter_standard_section, 2},
    {{".rodata"}, enter_standard_section, 3},
    {{".globl", ".global"}, set_symbol_attribute, STB_GLOBAL},
    {{".weak"}, set_symbol_attribute, STB_WEAK},
    {{".local"}, set_symbol_attribute, STB_LOCAL},
    {{".hidden"}, set_symbol_attribute, IS_VISIBILITY | STV_HIDDEN},
    {{".protected"}, set_symbol_attribute, IS_VISIBILITY | STV_PROTECTED},
    {{".internal"}, set_symbol_attribute, IS_VISIBILITY | STV_INTERNAL},
    {{".type"}, set_type},
    {{".size"}, set_size},
    {{".set", ".equ"}, set_value, false},
    {{".equiv"}, set_value, true},
    {{".comm"}, reserve_common, false},
    {{".lcomm"}, reserve_common, true},
    {{".error", ".err"}, raise_message, true},
    {{".warning"}, raise_message, false},
    {{".extern", ".addrsig", ".addrsig_sym"}, ignore},
    {{".file", ".ident", ".loc"}, ignore},
};

bool try_directive(Assembler *assembler, Text word, AsmScanner *scanner)
{
    if (!text_starts_with(word, "."))
        return false;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        const char *const *names = directives[i].names;
        if (!text_is(word, names[0]) && !text_is(word, names[1]) && !text_is(word, names[2]))
            continue;
        if (directives[i].run(scanner, directives[i].argument))
            expect_end(scanner);
        else if (assembler->object->is_measuring) /* The directive may use a symbol of other assembly. */
            object_fill(assembler->object, 0, MOST_INSTRUCTION_BYTES);
        return true;
    }
    return text_starts_with(word, ".cfi_"); /* Only compiled code gets unwind tables. */
}
