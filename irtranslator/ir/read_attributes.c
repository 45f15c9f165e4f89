/* Attributes, and the other words that qualify parameters, calls and globals. LLVM adds some with each
 * release, so an unknown one is skipped with its arguments. */
#include "irtranslator/ir/reader.h"

#include "mir/calls.h"

enum { FAST_CALLING_CONVENTION = 8, LARGEST_ALIGNMENT_LOG2 = 32 };

typedef struct AttributeGroup {
    uint32_t properties;
    IrAttribute *list;
} AttributeGroup;

uint64_t read_alignment(Reader *reader)
{
    bool has_parentheses = accept(reader, '(');
    const char *start = token_of(reader)->start;
    uint64_t alignment = read_unsigned(reader);
    if (!is_power_of_two(alignment) || floor_log2(alignment) > LARGEST_ALIGNMENT_LOG2)
        return reader_fail(reader, start, "an alignment must be a power of two, up to 2^%d",
                           LARGEST_ALIGNMENT_LOG2);
    if (has_parentheses)
        expect(reader, ')');
    return alignment;
}

/* Outside a list of parameters, an unknown word at the start of a line is more likely a misspelled
 * instruction than an attribute. */
static bool starts_line(const Reader *reader)
{
    const char *at = token_of(reader)->start;
    while (at > reader->source->text.data && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == reader->source->text.data || at[-1] == '\n';
}

static void skip_arguments(Reader *reader)
{
    if (sees(reader, '('))
        skip_brackets(reader);
    else if (accept(reader, '=') && !accept(reader, TOKEN_STRING))
        read_unsigned(reader);
}

static void read_valued_attribute(Reader *reader, Attributes *attributes, Keyword keyword)
{
    switch (keyword) {
    case KEYWORD_align:
        accept(reader, '=');
        attributes->parameter.alignment = read_alignment(reader);
        return;
    case KEYWORD_cc:
        attributes->properties |= read_unsigned(reader) == FAST_CALLING_CONVENTION ? IR_FAST_CALL : 0;
        return;
    case KEYWORD_section: attributes->section = read_string(reader); return;
    case KEYWORD_memory:
        attributes->properties |= strncmp(token_of(reader)->start, "(none)", 6) ? 0 : IR_NO_MEMORY;
        break;
    case KEYWORD_unnamed_addr: attributes->has_unnamed_address = true; return;
    case KEYWORD_thread_local: attributes->is_thread_local = true; break;
    default: break;
    }
    skip_arguments(reader);
}

static void read_attribute_word(Reader *reader, Attributes *attributes)
{
    const KeywordInfo *word = keyword_of(reader);
    Keyword keyword = token_of(reader)->keyword;
    const char *start = token_of(reader)->start;
    if (keyword == KEYWORD_addrspace) {
        attributes->address_space = read_address_space(reader);
        return;
    }
    advance(reader);
    switch (word->role) {
    case ROLE_PASSING:
        attributes->parameter.passing |= word->fact;
        if (word->fact == PASS_BY_VALUE ? expect(reader, '(') : accept(reader, '(')) {
            attributes->parameter.pointee = read_type(reader);
            expect(reader, ')');
        }
        break;
    case ROLE_PROPERTY: attributes->properties |= word->fact; break;
    case ROLE_LINKAGE:
        attributes->linkage = (Linkage)word->fact;
        attributes->linkage_word = start;
        break;
    case ROLE_VISIBILITY: attributes->visibility = (Visibility)word->fact; break;
    default: read_valued_attribute(reader, attributes, keyword); break;
    }
}

static void read_string_attribute(Reader *reader)
{
    Arena *arena = reader->function ? reader->arena : &reader->module->arena;
    IrAttribute attribute = {reader->attribute_list, text_unescape(arena, read_string(reader)), TEXT("")};
    if (accept(reader, '='))
        attribute.value = text_unescape(arena, read_string(reader));
    reader->attribute_list = arena_duplicate(arena, &attribute, sizeof attribute);
}

void read_attributes(Reader *reader, Attributes *attributes)
{
    for (const Token *token = token_of(reader);;) {
        if (token->kind == TOKEN_WORD && keyword_of(reader)->role <= ROLE_ATTRIBUTE &&
            (token->keyword || attributes->parameter.type || !starts_line(reader))) {
            read_attribute_word(reader, attributes);
        } else if (token->kind == TOKEN_GROUP) {
            attributes->group = token->text;
            advance(reader);
        } else if (token->kind == TOKEN_STRING) {
            read_string_attribute(reader);
        } else {
            return;
        }
    }
}

void read_attribute_group(Reader *reader)
{
    Attributes attributes = {0};
    Text group = token_of(reader)->text;
    if (!accept(reader, TOKEN_GROUP))
        fail_expecting(reader, "an attribute group such as #0");
    expect(reader, '=');
    expect(reader, '{');
    for (read_attributes(reader, &attributes); sees(reader, TOKEN_WORD); read_attributes(reader, &attributes))
        read_attribute_word(reader, &attributes);
    Arena *arena = &reader->module->arena;
    TableEntry *entry = expect(reader, '}') ? table_insert(arena, &reader->vocabulary->groups, group) : NULL;
    AttributeGroup contents = {attributes.properties, take_attribute_list(reader)};
    if (entry)
        entry->value = arena_duplicate(arena, &contents, sizeof contents);
}

IrAttribute *take_attribute_list(Reader *reader)
{
    IrAttribute *list = reader->attribute_list;
    reader->attribute_list = NULL;
    return list;
}

void apply_group(const Reader *reader, Text group, uint32_t *properties, IrAttribute **list)
{
    const AttributeGroup *contents = group.length ? table_find(&reader->vocabulary->groups, group) : NULL;
    if (!contents)
        return;
    *properties |= contents->properties;
    while (*list)
        list = &(*list)->next;
    *list = contents->list;
}

void finish_attributes(Reader *reader, Symbol *symbol)
{
    IrGlobal *global = symbol->ir;
    uint32_t properties = 0;
    apply_group(reader, global->group, &properties, &global->attribute_list);
    if (symbol->kind == SYMBOL_FUNCTION)
        global->interface->attributes |= properties;
}

Text read_attachment_kind(Reader *reader)
{
    Text kind = token_of(reader)->text;
    if (!accept(reader, TOKEN_METADATA))
        fail_expecting(reader, "metadata such as !dbg");
    return kind;
}

Text ir_attribute_value(const IrAttribute *list, const char *key)
{
    for (; list; list = list->next)
        if (text_equal(list->key, text_of(key)))
            return list->value;
    return TEXT("");
}
