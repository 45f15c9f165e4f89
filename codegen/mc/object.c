/* Builds an object: creates its symbols and sections, and appends bytes and fixups to the sections. */
#include "codegen/mc/object.h"

#include "codegen/mc/syntax.h"
#include "mir/text/error.h"
#include "support/limits.h"

enum { LONGEST_EXCERPT = 120 }; /* Characters of a statement that a message quotes: about one line. */

Object *object_create(Module *module, Buffer *listing)
{
    Object *object = context_allocate(module->context, sizeof *object);
    if (!object)
        return NULL;
    *object = (Object){.context = module->context,
                       .arena = arena_make(module->context),
                       .module = module,
                       .mc = module->target->mc,
                       .listing = listing};
    object->inert_section = (Section){.type = SHT_NOBITS, .symbol = &object->inert_symbol};
    object->section = object_standard_section(object, ".text");
    object->section->alignment = module->target->function_alignment;
    return object;
}

void object_destroy(Object *object)
{
    if (!object)
        return;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        buffer_release(&object->sections.items[i]->bytes);
        buffer_release(&object->sections.items[i]->fixups);
    }
    arena_clear(&object->arena);
    context_release(object->context, object);
}

bool object_fail(const Object *object, const char *format, ...)
{
    if (object->is_measuring)
        return false;
    Buffer message = buffer_make(object->context);
    if (object->statement.length)
        put_format(&message, "cannot assemble '%.*s': ", (int)MIN(object->statement.length, LONGEST_EXCERPT),
                   object->statement.data);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    bool has_location = object->source_offset || object->variable;
    Location location = {has_location ? object->module->ir_text : NULL, object->source_offset};
    if (object->function)
        fail_at(object->function, object->origin, "%s", buffer_string(&message));
    else
        fail(object->context, location, "%s", buffer_string(&message));
    buffer_release(&message);
    return false;
}

Text object_location_node(const Object *object, uint32_t debug_location)
{
    return debug_location & INLINE_LOCATION
               ? object->inline_locations.items[debug_location & ~INLINE_LOCATION]
               : metadata_node(object->module, debug_location);
}

/* Refuses a name that would silently turn into another. ELF ends a name at a NUL. An assembler cannot read a
 * line end in a name, keeps the escapes in a section's name, and reserves .symtab and .strtab. */
static void check_name(const Object *object, Text name, bool is_section)
{
    bool fits_elf = name.length && !text_has(name, '\0');
    bool is_bad_section_name =
        is_section && (needs_escapes(name) || text_is(name, ".symtab") || text_is(name, ".strtab"));
    bool fits_text = !object->listing || !(is_bad_section_name || text_has(name, '\n'));
    if (fits_elf && fits_text)
        return;
    Buffer quoted = buffer_make(object->context);
    print_quoted(&quoted, name);
    object_fail(object, "%s cannot have a %s named %s%s", fits_elf ? "assembly text" : "an object",
                is_section ? "section" : "symbol", buffer_string(&quoted),
                fits_elf ? "; use -filetype=obj" : "");
    buffer_release(&quoted);
}

static ObjectSymbol *new_symbol(Object *object)
{
    ObjectSymbol *symbol = ARENA_NEW(&object->arena, ObjectSymbol);
    return symbol ? symbol : &object->inert_symbol;
}

SymbolExtras *object_extras_for(Object *object, ObjectSymbol *symbol)
{
    if (!symbol->extras)
        symbol->extras = ARENA_NEW(&object->arena, SymbolExtras);
    return symbol->extras ? symbol->extras : &object->inert_extras;
}

static Text with_prefix(Object *object, const char *prefix, Text name)
{
    size_t length = strlen(prefix);
    char *text = arena_allocate_zeroed(&object->arena, length + name.length + 1, 1);
    if (!text)
        return TEXT("");
    memcpy(text, prefix, length + 1);
    if (name.length)
        memcpy(text + length, name.data, name.length);
    return (Text){text, length + name.length};
}

/* The name must live as long as the object. */
static ObjectSymbol *new_named_symbol(Object *object, Text name)
{
    check_name(object, name, false);
    ObjectSymbol *symbol = new_symbol(object);
    symbol->name = name;
    symbol->is_temporary = text_starts_with(name, ".L");
    ARRAY_PUSH(&object->arena, object->symbols, symbol);
    return symbol;
}

ObjectSymbol *object_find_symbol(const Object *object, Text name)
{
    ObjectSymbol *symbol = table_find(&object->symbols_by_name, name);
    const Symbol *source = symbol ? NULL : module_symbol_named(object->module, name);
    if (!source || source->index >= object->module_symbols.count)
        return symbol;
    symbol = object->module_symbols.items[source->index];
    return symbol && text_equal(symbol->name, name) ? symbol : NULL;
}

ObjectSymbol *object_symbol(Object *object, Text name)
{
    ObjectSymbol *symbol = object_find_symbol(object, name);
    if (symbol)
        return symbol;
    symbol = new_named_symbol(object, text_copy(&object->arena, name));
    TableEntry *entry = table_insert(&object->arena, &object->symbols_by_name, symbol->name);
    if (entry)
        entry->value = symbol;
    return symbol;
}

/* Mangles a name as LLVM does for ELF. A leading byte 1 asks for the rest of the name unchanged. */
static Text linker_name(Object *object, const Symbol *symbol)
{
    bool is_numbered = symbol->spelling.length && is_digit(symbol->spelling.data[0]);
    Text name = is_numbered ? with_prefix(object, "__unnamed_", symbol->name) : symbol->name;
    if (text_starts_with(name, "\1"))
        return text_drop(name, 1);
    return symbol->linkage == LINKAGE_PRIVATE ? with_prefix(object, ".L", name) : name;
}

ObjectSymbol *object_add_symbol_for(Object *object, const Symbol *symbol)
{
    while (object->module_symbols.count <= symbol->index)
        if (!ARRAY_PUSH(&object->arena, object->module_symbols, NULL))
            return &object->inert_symbol;
    Text name = linker_name(object, symbol);
    bool is_mangled = name.data != symbol->name.data;
    ObjectSymbol *made =
        is_mangled ? object_symbol(object, name) : table_find(&object->symbols_by_name, name);
    return object->module_symbols.items[symbol->index] = made ? made : new_named_symbol(object, name);
}

ObjectSymbol *object_label_for(Object *object, Label label)
{
    ObjectSymbol *owner = object_symbol_for(object, label.symbol);
    if (!label.block.length)
        return owner;
    Text key = arena_format(&object->arena, "%u %.*s", label.symbol->index, TEXT_FORMAT(label.block));
    TableEntry *entry = table_insert(&object->arena, &object->block_addresses, key);
    if (!entry)
        return &object->inert_symbol;
    if (!entry->value) {
        entry->value = object_temporary(object, "tmp", object->block_addresses.count - 1);
        ARRAY_PUSH(&object->arena, object->address_taken_blocks, (AddressTakenBlock){entry->value, owner});
    }
    return entry->value;
}

/* Whether a symbol has or will get this name, which starts with .L. A private symbol of the module gets that
 * prefix too, so the name is also looked up without it. */
static bool is_name_in_use(const Object *object, Text name)
{
    return table_find(&object->symbols_by_name, name) || module_symbol_named(object->module, name) ||
           module_symbol_named(object->module, text_drop(name, 2));
}

static char *append_decimal(char *end, uint32_t number)
{
    char digits[10];
    size_t count = 0;
    do
        digits[count++] = (char)('0' + number % 10);
    while (number /= 10);
    while (count)
        *end++ = digits[--count];
    return end;
}

void object_name_temporary(Object *object, ObjectSymbol *symbol, const char *stem, uint32_t number)
{
    char spelling[48] = ".L";
    uint32_t function_number = MAX(object->functions.count, 1) - 1;
    char *end = append_decimal(stpcpy(spelling + 2, stem), function_number);
    *end++ = '_';
    symbol->name = text_copy(&object->arena, text_between(spelling, append_decimal(end, number)));
    while (is_name_in_use(object, symbol->name) && !object->context->failed)
        symbol->name = with_prefix(object, ".L_", text_drop(symbol->name, 2));
}

ObjectSymbol *object_temporary(Object *object, const char *stem, uint32_t number)
{
    ObjectSymbol *symbol = new_symbol(object);
    symbol->is_temporary = symbol->is_loose = true;
    if (object->listing)
        object_name_temporary(object, symbol, stem, number);
    return symbol;
}

void object_keep_label(Object *object, ObjectSymbol *symbol)
{
    if (!symbol->is_loose)
        return;
    symbol->is_loose = false;
    symbol->name = TEXT(".L0 "); /* The name that assemblers give such labels, and that tools know to hide. */
    ARRAY_PUSH(&object->arena, object->symbols, symbol);
}

void object_publish(Object *object, ObjectSymbol *symbol)
{
    if (!symbol->name.length)
        object_name_temporary(object, symbol, "label", object->symbols_by_name.count);
    TableEntry *entry = table_insert(&object->arena, &object->symbols_by_name, symbol->name);
    if (entry)
        entry->value = symbol;
}

bool object_define(Object *object, ObjectSymbol *symbol)
{
    if (symbol->is_defined || symbol->is_common)
        return object_fail(object, "the symbol '%.*s' is defined twice", TEXT_FORMAT(symbol->name));
    symbol->is_defined = true;
    symbol->section = object->section;
    symbol->value = object->section->size;
    return true;
}

SectionGroup *object_group(Object *object, Text signature, bool is_comdat)
{
    ObjectSymbol *symbol = object_symbol(object, signature);
    if (symbol_extras(symbol).signed_group)
        return symbol_extras(symbol).signed_group;
    SectionGroup fresh = {symbol, is_comdat, object->groups.count};
    SectionGroup *group = arena_duplicate(&object->arena, &fresh, sizeof fresh);
    if (group && ARRAY_PUSH(&object->arena, object->groups, group))
        object_extras_for(object, symbol)->signed_group = group;
    return symbol_extras(symbol).signed_group;
}

static Section *find_section(const Object *object, const SectionGroup *group, Text name)
{
    /* Neighbouring functions and variables mostly share their section. */
    if (object->section && object->section->group == group && name.length &&
        text_equal(object->section->name, name))
        return object->section;
    return table_find(group ? &group->sections_by_name : &object->sections_by_name, name);
}

static Section *add_section(Object *object, SectionGroup *group, Text name, uint32_t type, uint32_t flags)
{
    Table *by_name = group ? &group->sections_by_name : &object->sections_by_name;
    check_name(object, name, true);
    if (object->sections.count == LIMIT_SECTIONS)
        object_fail(object, "an object can have at most %d sections", LIMIT_SECTIONS);
    name = text_copy(&object->arena, name);
    TableEntry *entry = table_insert(&object->arena, by_name, name);
    ObjectSymbol *start = object_temporary(object, "section", object->sections.count);
    Section *section = ARENA_NEW(&object->arena, Section);
    if (!entry || !section || !ARRAY_PUSH(&object->arena, object->symbols, start) ||
        (group && !ARRAY_PUSH(&object->arena, group->members, section)) ||
        !ARRAY_PUSH(&object->arena, object->sections, section))
        return &object->inert_section;
    *section = (Section){.name = name,
                         .group = group,
                         .type = type,
                         .flags = flags | (group ? SHF_GROUP : 0),
                         .index = object->sections.count - 1,
                         .alignment = 1,
                         .bytes = buffer_make(object->context),
                         .symbol = start,
                         .fixups = buffer_make(object->context)};
    *start = (ObjectSymbol){.name = start->name, .section = section, .type = STT_SECTION, .is_defined = true};
    return entry->value = section;
}

Section *object_section(Object *object, SectionGroup *group, Text name, uint32_t type, uint32_t flags)
{
    Section *section = find_section(object, group, name);
    return section ? section : add_section(object, group, name, type, flags);
}

Section *object_section_by_convention(Object *object, SectionGroup *group, Text name, uint32_t flags)
{
    static const struct {
        char name[16]; /* .text also covers .text.anything, and so on. */
        uint32_t type, flags;
    } conventions[] = {
        {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
        {".rodata", SHT_PROGBITS, SHF_ALLOC},
        {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
        {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
        {".tdata", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
        {".tbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
        {".init_array", SHT_INIT_ARRAY, SHF_ALLOC | SHF_WRITE},
        {".fini_array", SHT_FINI_ARRAY, SHF_ALLOC | SHF_WRITE},
        {".preinit_array", SHT_PREINIT_ARRAY, SHF_ALLOC | SHF_WRITE},
        {".note", SHT_NOTE, 0},
    };
    Section *section = find_section(object, group, name);
    if (section)
        return section;
    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        size_t length = strlen(conventions[i].name);
        if (text_starts_with(name, conventions[i].name) &&
            (name.length == length || name.data[length] == '.'))
            return add_section(object, group, name, conventions[i].type, conventions[i].flags | flags);
    }
    return add_section(object, group, name, SHT_PROGBITS, flags);
}

Section *object_standard_section(Object *object, const char *name)
{
    return object_section_by_convention(object, NULL, text_of(name), 0);
}

/* Grows a section that stores no bytes: one of type SHT_NOBITS, or any section of a measuring object. */
static void grow_without_bytes(Object *object, uint64_t count, bool is_zero)
{
    Section *section = object->section;
    uint64_t limit = object_largest_size(object);
    if (section->type == SHT_NOBITS && !is_zero)
        object_fail(object, "the section %.*s can hold only zeros", TEXT_FORMAT(section->name));
    else if (count > limit - section->size)
        object_fail(object, "the section %.*s would be larger than the limit of %llu bytes",
                    TEXT_FORMAT(section->name), (unsigned long long)limit);
    else
        section->size += count;
}

bool object_reserve(Object *object, uint64_t count, bool is_zero)
{
    if (object->section->type == SHT_NOBITS || object->is_measuring) {
        grow_without_bytes(object, count, is_zero);
        return false;
    }
    if (count > LIMIT_CONTENT_BYTES - object->content_size)
        return object_fail(object, "the object would be larger than the limit of %d bytes",
                           LIMIT_CONTENT_BYTES);
    return buffer_reserve(&object->section->bytes, count);
}

void object_put(Object *object, const void *bytes, size_t count)
{
    const uint8_t *given = bytes;
    bool is_zero = object->section->type == SHT_NOBITS;
    for (size_t i = 0; is_zero && i < count; i++)
        is_zero = !given[i];
    uint8_t *room = count ? object_grow(object, count, is_zero) : NULL;
    if (room)
        memcpy(room, bytes, count);
}

void object_fill(Object *object, uint8_t byte, uint64_t count)
{
    uint8_t *room = count ? object_grow(object, count, !byte) : NULL;
    if (room)
        memset(room, byte, count);
}

void object_add_fixup(Object *object, MCValue value, unsigned size, uint8_t field, uint8_t modifier)
{
    Section *section = object->section;
    if (!buffer_reserve(&section->fixups, sizeof(Fixup)))
        return;
    Fixup *fixup = (Fixup *)(void *)(section->fixups.data + section->fixups.length);
    section->fixups.length += sizeof(Fixup);
    *fixup = (Fixup){.offset = (uint32_t)(section->size - size),
                     .source_offset = object_source_offset(object),
                     .field = field,
                     .size = (uint8_t)size,
                     .modifier = modifier};
    fixup_set_value(object, fixup, value);
}

void object_put_value(Object *object, MCValue value, unsigned size)
{
    bool is_absolute = value_is_absolute(value);
    uint8_t *room = object_grow(object, size, is_absolute && !value.addend);
    if (!room)
        return;
    store_number(object, room, is_absolute ? (uint64_t)value.addend : 0, size);
    if (!is_absolute)
        object_add_fixup(object, value, size, 0, 0);
}

void object_align(Object *object, uint64_t alignment)
{
    Section *section = object->section;
    if (alignment > low_mask(8ULL * object_address_size(object)))
        object_fail(object, "the alignment %llu does not fit an address", (unsigned long long)alignment);
    section->alignment = MAX(section->alignment, alignment);
    uint64_t padding = round_up(section->size, MAX(alignment, 1)) - section->size;
    bool is_code = section->flags & SHF_EXECINSTR;
    uint64_t no_ops = is_code && padding <= LIMIT_CONTENT_BYTES ? padding / object->mc->unit : 0;
    object_fill(object, 0, padding - no_ops * object->mc->unit);
    for (; no_ops && !object->context->failed; no_ops--)
        object_put_instruction(object, &(MCInstruction){.opcode = object->mc->no_operation});
}
