/* Reads memory operands, such as (volatile load (s32) from %ir.p + 4, align 2). */
#include "mir/text/parser.h"

#include "support/limits.h"

static uint8_t take_ordering(MirParser *parser)
{
    if (*parser->at == '(') /* The usual case: the size follows at once. */
        return ORDERING_NONE;
    for (size_t i = 0; i < COUNT_OF(ordering_names); i++)
        if (ordering_names[i].length && accept_word(parser, ordering_names[i].data))
            return (uint8_t)i;
    return ORDERING_NONE;
}

/* Extends `span`, which may be empty, to the end of `part`. */
static void extend(Text *span, Text part)
{
    *span = text_between(span->length ? span->data : part.data, part.data + part.length);
}

/* flags "target-flags"... flags [load] [store] [syncscope("name")] [ordering [failure-ordering]] */
static bool parse_direction(MirParser *parser, MemOperand *access, MemOperandNotes *notes)
{
    unsigned flags = take_flags(parser, access_flag_names);
    while (*parser->at == '"') {
        Text flag;
        if (!parse_spelling(parser, &flag))
            return false;
        extend(&notes->target_flags, flag);
    }
    if (notes->target_flags.length) /* More of the ordinary flags may follow the target's. */
        flags |= take_flags(parser, access_flag_names);
    flags |= accept_word(parser, "load") ? ACCESS_LOAD : 0;
    flags |= accept_word(parser, "store") ? ACCESS_STORE : 0;
    if (!(flags & (ACCESS_LOAD | ACCESS_STORE)))
        return parser_expected(parser, "'load' or 'store'");
    access->flags = (uint8_t)flags;
    if (accept(parser, "syncscope(") && !(parse_spelling(parser, &notes->scope) && expect(parser, ")")))
        return false;
    access->ordering = take_ordering(parser);
    access->failure_ordering = take_ordering(parser);
    return true;
}

/* Parses `(type)`, `unknown-size`, or a number of bytes: the syntax of LLVM 12, which LLVM still reads. */
static bool parse_size(MirParser *parser, Type *type)
{
    uint64_t bytes = 0;
    if (accept(parser, "("))
        return parse_type(parser, LIMIT_TYPE_BITS, type) && expect(parser, ")");
    if (accept_word(parser, "unknown-size"))
        return true;
    if (!is_digit(*parser->at))
        return parser_expected(parser, "a size such as (s32), or unknown-size");
    if (!parse_unsigned(parser, LIMIT_TYPE_BITS / 8, &bytes))
        return false;
    *type = scalar_type(8 * bytes);
    return true;
}

/* A word such as `jump-table`, `call-entry @name` or `custom "name"`, or an IR constant in backquotes. */
static bool parse_opaque_base(MirParser *parser, MemOperand *access)
{
    Text part = {0};
    if (!parse_spelling(parser, &access->base_text))
        return false;
    if (!text_is(access->base_text, "call-entry") && !text_is(access->base_text, "custom"))
        return true;
    if (*parser->at == '@' || *parser->at == '&')
        parser->at++;
    if (!parse_spelling(parser, &part))
        return false;
    extend(&access->base_text, part);
    return true;
}

static bool parse_base(MirParser *parser, MemOperand *access)
{
    if (accept_word(parser, "unknown-address"))
        return true;
    access->base = BASE_OPAQUE;
    if (accept(parser, "%ir."))
        access->base = BASE_IR_VALUE;
    else if (accept(parser, "@"))
        access->base = BASE_GLOBAL;
    if (access->base != BASE_OPAQUE)
        return parse_spelling(parser, &access->base_text);
    if (*parser->at != '%')
        return parse_opaque_base(parser, access);
    Operand object;
    if (!starts_with(parser->at, "%stack.") && !starts_with(parser->at, "%fixed-stack."))
        return parser_expected(parser, "an IR value, a global or a stack object");
    if (!parse_operand(parser, GISEL_NO_OPCODE, &object))
        return false;
    access->base = object.kind == OPERAND_STACK ? BASE_STACK : BASE_FIXED_STACK;
    access->base_index = object.index;
    return true;
}

/* Appends ", " and an item such as `!tbaa !5` to the notes. The limit bounds the cost of recopying them. */
static bool parse_metadata(MirParser *parser, MemOperandNotes *notes)
{
    Text item, before = notes->metadata;
    if (!parse_item(parser, &item))
        return false;
    if (before.length + item.length > LIMIT_ACCESS_METADATA)
        return parser_fail(parser, item.data,
                           "the metadata of a memory operand is above the limit of %d bytes",
                           LIMIT_ACCESS_METADATA);
    size_t length = before.length + 2 + item.length;
    char *joined = arena_allocate(&parser->function->arena, length);
    if (!joined)
        return false;
    memcpy(joined, before.data, before.length);
    joined[before.length] = ',';
    joined[before.length + 1] = ' ';
    memcpy(joined + before.length + 2, item.data, item.length);
    notes->metadata = (Text){joined, length};
    return true;
}

static bool parse_attribute(MirParser *parser, MemOperand *access, MemOperandNotes *notes)
{
    uint64_t number = 0;
    if (*parser->at == '!')
        return parse_metadata(parser, notes);
    if (accept_word(parser, "align") || accept_word(parser, "basealign")) {
        parse_alignment(parser, &number);
        access->base_alignment_log2 = (uint8_t)floor_log2(number);
    } else if (accept_word(parser, "addrspace")) {
        parse_unsigned(parser, LIMIT_ADDRESS_SPACE, &number);
        access->address_space = (uint32_t)number;
    } else {
        parser_expected(parser, "'align', 'basealign', 'addrspace' or metadata");
    }
    return !parser->context->failed;
}

/* ( direction size [from|into|on base [offset]] {, attribute} ) */
static bool parse_mem_operand(MirParser *parser, MemOperand *access)
{
    MemOperandNotes notes = {.metadata = TEXT("")};
    if (!expect(parser, "(") || !parse_direction(parser, access, &notes) ||
        !parse_size(parser, &access->type))
        return false;
    access->base_alignment_log2 = (uint8_t)floor_log2(next_power_of_two(type_bytes(access->type)));
    if ((accept_word(parser, "from") || accept_word(parser, "into") || accept_word(parser, "on")) &&
        !(parse_base(parser, access) && parse_offset(parser, &access->offset)))
        return false;
    while (accept(parser, ","))
        if (!parse_attribute(parser, access, &notes))
            return false;
    if (notes.target_flags.length || notes.scope.length || notes.metadata.length)
        access->notes = arena_duplicate(&parser->function->arena, &notes, sizeof notes);
    return expect(parser, ")");
}

const MemOperand *parse_mem_operands(MirParser *parser)
{
    const MemOperand *first = NULL, **link = &first;
    do {
        MemOperand *access = ARENA_NEW(&parser->function->arena, MemOperand);
        if (!access || !parse_mem_operand(parser, access))
            return NULL;
        *link = access;
        link = &access->next;
    } while (accept(parser, ","));
    return first;
}
