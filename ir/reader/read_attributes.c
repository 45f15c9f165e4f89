/* Reads attributes, and the other words that qualify parameters, calls, globals and the module. The rows of
 * attributes.def say whether each is honoured, ignored or refused. */
#include "ir/reader/reader.h"

#include "mir/builder/calls.h"
#include "mir/metadata.h"

/* LLVM's numbers for ccc, fastcc and coldcc. */
enum { C_CONVENTION = 0, FAST_CONVENTION = 8, COLD_CONVENTION = 9 };
enum { LARGEST_ALIGNMENT_LOG2 = 32 };
/* The alignments in bytes that every target guarantees for the stack, and for an argument on it. */
enum { STACK_ALIGNMENT = 8, STACK_ARGUMENT_ALIGNMENT = 4 };

typedef struct AttributeGroup {
    uint32_t properties;
    IrAttribute *list;
} AttributeGroup;

/* The attributes of a call live as long as its function, and the others as long as the module. */
static Arena *attribute_arena(const IrReader *reader)
{
    return reader->function ? reader->arena : &reader->module->arena;
}

/* Adds to the reader's pending list. Keeping one attribute per row of attributes.def bounds its length. */
static void add_to_list(IrReader *reader, IrAttribute attribute)
{
    for (const IrAttribute *other = reader->attribute_list; other; other = other->next)
        if (other->row == attribute.row)
            return;
    attribute.next = reader->attribute_list;
    reader->attribute_list = arena_duplicate(attribute_arena(reader), &attribute, sizeof attribute);
}

/* Refuses this use of an attribute whose row is only partly supported. `spelling` must point into the
 * source. */
static void note_refusal(IrReader *reader, Keyword keyword, Text spelling, const char *advice)
{
    IrAttribute attribute =
        ir_attribute_make(&attribute_rows[keyword], spelling, offset_of(reader, spelling.data));
    attribute.advice = advice;
    add_to_list(reader, attribute);
}

void note_attribute(IrReader *reader, const AttributeRow *row, Text key, const char *position)
{
    add_to_list(reader, ir_attribute_make(row, key, offset_of(reader, position)));
}

IrAttribute *take_attribute_list(IrReader *reader)
{
    IrAttribute *list = reader->attribute_list;
    reader->attribute_list = NULL;
    return list;
}

static bool is_alignment(uint64_t number)
{
    return is_power_of_two(number) && number <= (uint64_t)1 << LARGEST_ALIGNMENT_LOG2;
}

/* Reads an alignment that is in parentheses, or wrong. */
static NEVER_INLINE uint64_t read_unusual_alignment(IrReader *reader)
{
    bool has_parentheses = accept(reader, '(');
    const char *start = reader->cursor;
    uint64_t alignment = read_unsigned(reader);
    if (!is_alignment(alignment))
        return reader_fail(reader, start, "an alignment must be a power of two, up to 2^%d",
                           LARGEST_ALIGNMENT_LOG2);
    if (has_parentheses)
        expect(reader, ')');
    return alignment;
}

uint64_t read_alignment(IrReader *reader)
{
    uint64_t alignment;
    const char *end = scan_digits_saturating(reader->cursor, &alignment);
    if (!is_alignment(alignment) || continues_word(*end))
        return read_unusual_alignment(reader);
    move_past(reader, end);
    return alignment;
}

/* Whether the current token is the first on its line. Outside a list of parameters, an unknown word at the
 * start of a line is more likely a misspelled instruction than an attribute. */
static bool starts_line(const IrReader *reader)
{
    const char *at = reader->cursor;
    while (at > reader->source->text.data && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == reader->source->text.data || at[-1] == '\n';
}

/* Skips the `(...)` or `=value` after an attribute. */
static void skip_arguments(IrReader *reader)
{
    if (sees(reader, '('))
        skip_brackets(reader);
    else if (accept(reader, '=') && !accept_token(reader, TOKEN_STRING))
        read_unsigned(reader);
}

static void apply_numbered_convention(IrReader *reader, ParsedAttributes *attributes, uint64_t number,
                                      Text spelling)
{
    if (number == FAST_CONVENTION)
        attributes->properties |= IR_FASTCC;
    else if (number != C_CONVENTION && number != COLD_CONVENTION)
        note_refusal(reader, KEYWORD_cc, spelling, "use ccc or fastcc");
}

static NEVER_INLINE void read_stack_alignment(IrReader *reader, const ParsedAttributes *attributes, Text word)
{
    accept(reader, '=');
    /* Only the attributes of a parameter have a `parameter.type`. */
    if (read_alignment(reader) > (attributes->parameter.type ? STACK_ARGUMENT_ALIGNMENT : STACK_ALIGNMENT))
        note_refusal(reader, KEYWORD_alignstack, word,
                     "the stack is not realigned, so align the allocas that need it");
}

/* Handles a word that is no keyword: a named calling convention, a numbered convention (LLVM prints `cc 11`
 * as cc11), or an unknown attribute. */
static NEVER_INLINE void note_unknown_word(IrReader *reader, ParsedAttributes *attributes, Text word)
{
    uint64_t number;
    const AttributeRow *convention = find_attribute_row(OF_CONVENTION, word);
    /* A target without a description (mir/text/foreign.h) treats every named convention as the default. */
    if (convention && reader->module->target->foreign)
        return;
    if (!text_starts_with(word, "cc") || !text_to_unsigned(text_drop(word, 2), &number))
        note_attribute(reader, convention ? convention : find_attribute_row(OF_OTHER, word), word, word.data);
    else
        apply_numbered_convention(reader, attributes, number, word);
}

static NEVER_INLINE void read_comdat_use(IrReader *reader, ParsedAttributes *attributes)
{
    attributes->has_comdat = true;
    if (!accept(reader, '('))
        return;
    if (sees_comdat(reader))
        attributes->comdat = take_name(reader).spelling;
    else
        fail_expecting(reader, "a comdat such as $name");
    expect(reader, ')');
}

/* Handles an attribute whose keyword has been consumed, and whose role does not say what to do with it. */
static void read_valued_attribute(IrReader *reader, ParsedAttributes *attributes, Keyword keyword, Text word)
{
    switch (keyword) {
    case NO_KEYWORD: note_unknown_word(reader, attributes, word); break;
    case KEYWORD_align:
        accept(reader, '=');
        attributes->parameter.alignment = read_alignment(reader);
        return;
    case KEYWORD_alignstack: read_stack_alignment(reader, attributes, word); return;
    case KEYWORD_cc:
        word = text_between(word.data, peek_token(reader).end);
        apply_numbered_convention(reader, attributes, read_unsigned(reader), word);
        return;
    case KEYWORD_section: attributes->section = read_string(reader); return;
    case KEYWORD_comdat: read_comdat_use(reader, attributes); return;
    case KEYWORD_memory:
        if (starts_with(reader->cursor, "(none)"))
            attributes->properties |= IR_NO_MEMORY;
        break;
    case KEYWORD_unnamed_addr: attributes->has_unnamed_address = true; return;
    case KEYWORD_dso_local: attributes->is_dso_local = true; return;
    case KEYWORD_thread_local: attributes->is_thread_local = true; break;
    default:
        if (attribute_rows[keyword].treatment == TREATMENT_REFUSED)
            note_attribute(reader, &attribute_rows[keyword], word, word.data);
        break;
    }
    skip_arguments(reader);
}

/* `keyword` is that of the current token, which must be a word. */
static void read_attribute_word(IrReader *reader, ParsedAttributes *attributes, Keyword keyword)
{
    const KeywordInfo *info = &ir_keywords[keyword];
    Text word = keyword ? (Text){reader->cursor, info->length} : peek_token(reader).text;
    if (keyword == KEYWORD_addrspace) {
        attributes->address_space = read_address_space(reader);
        return;
    }
    move_past(reader, word.data + word.length);
    switch (info->role) {
    case ROLE_PASSING:
        attributes->parameter.passing |= info->fact;
        if (info->fact == PASS_BY_VALUE ? expect(reader, '(') : accept(reader, '(')) {
            attributes->parameter.pointee = read_type(reader);
            expect(reader, ')');
        }
        break;
    case ROLE_PROPERTY:
        attributes->properties |= info->fact;
        reader->module->ir->has_returns_twice |= keyword == KEYWORD_returns_twice;
        break;
    case ROLE_LINKAGE:
    case ROLE_ODR:
        attributes->linkage = (Linkage)info->fact;
        attributes->linkage_word = word.data;
        attributes->properties |= info->role == ROLE_ODR ? IR_ODR : 0;
        break;
    case ROLE_VISIBILITY: attributes->visibility = (Visibility)info->fact; break;
    default:
        read_valued_attribute(reader, attributes, keyword <= LAST_ATTRIBUTE_KEYWORD ? keyword : NO_KEYWORD,
                              word);
        break;
    }
}

void read_address_attributes(IrReader *reader, ParsedAttributes *attributes)
{
    while (sees_word(reader, "unnamed_addr") || sees_word(reader, "local_unnamed_addr") ||
           sees_word(reader, "addrspace"))
        read_attribute_word(reader, attributes, peek_keyword(reader));
}

/* Whether the value of a string attribute or module flag switches its feature off. */
static bool asks_for_nothing(Text value)
{
    return text_is(value, "false") || text_is(value, "0") || text_is(value, "none") || text_is(value, "skip");
}

static NEVER_INLINE void read_string_attribute(IrReader *reader, ParsedAttributes *attributes)
{
    Arena *arena = attribute_arena(reader);
    uint32_t offset = offset_of(reader, reader->cursor);
    Text key = text_unescape(arena, read_string(reader));
    IrAttribute attribute = ir_attribute_make(find_attribute_row(OF_STRING, key), key, offset);
    if (accept(reader, '='))
        attribute.value = text_unescape(arena, read_string(reader));
    /* A refused attribute (it has `advice`) or a property has no effect if its value turns it off. */
    bool can_be_turned_off = attribute.advice || attribute.row->property;
    if (attribute.row->treatment == TREATMENT_HINT ||
        (can_be_turned_off && asks_for_nothing(attribute.value)))
        return;
    attributes->properties |= attribute.row->property;
    add_to_list(reader, attribute);
}

/* Whether the current token, which is no keyword, is an attribute that gisel does not know. */
static bool sees_unknown_attribute(const IrReader *reader, const ParsedAttributes *attributes)
{
    /* The first tests only spare the common tokens the cost of sees_token. */
    return is_name_character(*reader->cursor) && !is_digit(*reader->cursor) &&
           !scan_integer_type(reader->cursor).end && sees_token(reader, TOKEN_WORD) &&
           (attributes->parameter.type || !starts_line(reader));
}

static bool sees_group(const IrReader *reader)
{
    return sees(reader, '#') && is_digit(reader->cursor[1]);
}

void read_attributes(IrReader *reader, ParsedAttributes *attributes)
{
    for (;;) {
        Keyword keyword = peek_keyword(reader);
        if (keyword ? ir_keywords[keyword].role <= ROLE_ATTRIBUTE
                    : sees_unknown_attribute(reader, attributes)) {
            read_attribute_word(reader, attributes, keyword);
        } else if (sees_group(reader)) { /* `group` grows to span all references to groups. */
            Text digits = take_name(reader).spelling;
            attributes->group = text_between(attributes->group.length ? attributes->group.data : digits.data,
                                             digits.data + digits.length);
        } else if (sees(reader, '"') && sees_token(reader, TOKEN_STRING)) {
            read_string_attribute(reader, attributes);
        } else {
            return;
        }
    }
}

/* attributes #7 = { attribute... } */
void read_attribute_group(IrReader *reader)
{
    ParsedAttributes attributes = {0};
    if (!sees_group(reader)) {
        fail_expecting(reader, "an attribute group such as #0");
        return;
    }
    Text group = take_name(reader).spelling;
    expect(reader, '=');
    expect(reader, '{');
    for (read_attributes(reader, &attributes); sees_token(reader, TOKEN_WORD);
         read_attributes(reader, &attributes))
        read_attribute_word(reader, &attributes, peek_keyword(reader));
    Arena *arena = &reader->module->arena;
    TableEntry *entry = expect(reader, '}') ? table_insert(arena, &reader->tables->groups, group) : NULL;
    AttributeGroup contents = {attributes.properties, take_attribute_list(reader)};
    if (entry)
        entry->value = arena_duplicate(arena, &contents, sizeof contents);
}

/* Adds the attributes of `groups`, such as "#0 #3", to `properties` and `list`. The list shares the nodes of
 * the last group, and gets copies of the nodes of any earlier group. */
void apply_groups(IrReader *reader, Text groups, uint32_t *properties, IrAttribute **list)
{
    IrAttribute *shared = NULL;
    if (!groups.length)
        return;
    reader->attribute_list = *list;
    while (groups.length) {
        Text digits = text_split(&groups, '#');
        digits = text_between(digits.data, scan_digits(digits.data, &(uint64_t){0}));
        const AttributeGroup *group = table_find(&reader->tables->groups, digits);
        if (!group)
            continue;
        for (; shared; shared = shared->next)
            add_to_list(reader, *shared);
        *properties |= group->properties;
        shared = group->list;
    }
    *list = take_attribute_list(reader);
    while (*list)
        list = &(*list)->next;
    *list = shared;
}

void finish_attributes(IrReader *reader, Symbol *symbol)
{
    IrGlobal *global = symbol->ir;
    uint32_t properties = 0;
    apply_groups(reader, global->group, &properties, &global->attribute_list);
    if (symbol->kind != SYMBOL_FUNCTION)
        return;
    global->prototype->attributes |= properties;
    const IrAttribute *frames = ir_find_attribute(global->attribute_list, TEXT("frame-pointer"));
    symbol->keeps_frame_pointer = frames && text_is(frames->value, "all");
    symbol->keeps_frame_pointer_for_calls = frames && text_starts_with(frames->value, "non-leaf");
    const IrAttribute *error = ir_find_attribute(global->attribute_list, TEXT("dontcall-error"));
    const IrAttribute *note =
        error ? error : ir_find_attribute(global->attribute_list, TEXT("dontcall-warn"));
    if (note)
        symbol->dont_call = arena_duplicate(&reader->module->arena, &(DontCall){note->value, error != NULL},
                                            sizeof(DontCall));
}

const AttributeRow *read_unusual_attachment_kind(IrReader *reader)
{
    const char *start = reader->cursor;
    Text kind = TEXT("");
    if (sees_name(reader, '!'))
        kind = take_name(reader).spelling;
    else
        fail_expecting(reader, "metadata such as !dbg");
    const AttributeRow *row = find_attribute_row(OF_METADATA, kind);
    if (row->treatment == TREATMENT_REFUSED)
        note_attribute(reader, row, kind, start);
    return row;
}

void note_named_metadata(IrReader *reader, Text name, Text node)
{
    IrModule *ir = reader->module->ir;
    const AttributeRow *row = find_attribute_row(OF_LIST, name);
    if (text_is(name, "llvm.module.flags")) {
        ir->flags = node;
    } else if (row->treatment == TREATMENT_REFUSED && metadata_element(node, 0).length) {
        IrAttribute refusal =
            ir_attribute_make(row, name, offset_of(reader, name.data - 1)); /* At the `!`. */
        refusal.next = ir->attribute_list;
        ir->attribute_list = arena_duplicate(&reader->module->arena, &refusal, sizeof refusal);
    }
}

/* A flag is !{i32 behaviour, !"name", value}, and its value is a string or a typed number. */
static void read_module_flag(IrReader *reader, Text node)
{
    Arena *arena = &reader->module->arena;
    Text name = metadata_string(arena, metadata_element(node, 1)), value = metadata_element(node, 2);
    const AttributeRow *row = find_attribute_row(OF_FLAG, name);
    if (row->treatment == TREATMENT_HINT)
        return;
    IrAttribute flag = ir_attribute_make(row, name, offset_of(reader, node.data));
    if (text_starts_with(value, "!"))
        value = metadata_string(arena, value);
    else
        text_split(&value, ' '); /* Drops the type, as in `i32 1`. */
    flag.value = value;
    uint64_t alignment;
    if (text_is(name, "override-stack-alignment") && text_to_unsigned(value, &alignment) &&
        alignment > STACK_ALIGNMENT)
        flag.advice = "compile without -mstack-alignment";
    if (!flag.advice || !asks_for_nothing(value))
        add_to_list(reader, flag);
}

void read_module_flags(IrReader *reader)
{
    IrModule *ir = reader->module->ir;
    reader->attribute_list = ir->attribute_list;
    for (Text rest = metadata_items(ir->flags); rest.length;)
        read_module_flag(reader, metadata_resolve(reader->module, metadata_next_item(&rest)));
    ir->attribute_list = take_attribute_list(reader);
}
