/* The lexical level of the MIR reader: comments, flags, numbers, names and verbatim text. */
#include "mir/text/parser.h"

#include "support/limits.h"

static Location locate(const MirParser *parser, const char *position)
{
    const Field *scalar = parser->scalar;
    if (!scalar)
        return location_at(parser->function->source, position);
    uint32_t start = scalar->offset + (scalar->is_quoted ? 1 : 0);
    return (Location){parser->file, start + (uint32_t)(position - scalar->text.data)};
}

bool parser_fail(MirParser *parser, const char *position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_list(parser->context, locate(parser, position), format, arguments);
    va_end(arguments);
    return false;
}

bool parser_expected(MirParser *parser, const char *what)
{
    return parser_fail(parser, parser->at, "expected %s", what);
}

bool expect(MirParser *parser, const char *punctuation)
{
    return accept(parser, punctuation) || parser_fail(parser, parser->at, "expected '%s'", punctuation);
}

/* Returns the end of the C-style comment that starts at `at`, or NULL if none does. The comment must end on
 * its line; an unterminated one is left for the grammar to refuse. */
static const char *comment_end(const char *at)
{
    if (!starts_with(at, "/*"))
        return NULL;
    for (at += 2; *at && *at != '\n'; at++)
        if (starts_with(at, "*/"))
            return at + 2;
    return NULL;
}

void skip_comments(MirParser *parser)
{
    for (const char *end = comment_end(parser->at); end; end = comment_end(parser->at))
        parser->at = end + strspn(end, " \t");
    if (*parser->at == ';')
        parser->at += strcspn(parser->at, "\n");
}

unsigned take_flags(MirParser *parser, const FlagName *names)
{
    unsigned flags = 0;
    while (*parser->at >= 'a') { /* All flags are in lower case, and opcodes are not. */
        Text word = word_at(parser->at);
        const FlagName *row = names;
        while (row->flag && !text_equal(row->name, word))
            row++;
        if (!row->flag)
            break;
        flags |= row->flag;
        skip_to(parser, word.data + word.length);
    }
    return flags;
}

bool scan_unsigned(MirParser *parser, uint64_t most, uint64_t *value)
{
    const char *at = parser->at;
    uint64_t result = 0;
    if (!is_digit(*at))
        return parser_expected(parser, "a number");
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, (uint64_t)(*at - '0'), &result) || result > most)
            return parser_fail(parser, parser->at, "this number is above the limit of %llu",
                               (unsigned long long)most);
    parser->at = at;
    *value = result;
    return true;
}

bool parse_unsigned(MirParser *parser, uint64_t most, uint64_t *value)
{
    if (!scan_unsigned(parser, most, value))
        return false;
    skip_to(parser, parser->at);
    return true;
}

bool parse_signed(MirParser *parser, int64_t *value)
{
    bool is_negative = *parser->at == '-';
    uint64_t magnitude = 0;
    parser->at += is_negative;
    if (!parse_unsigned(parser, is_negative ? (uint64_t)1 << 63 : UINT64_MAX, &magnitude))
        return false;
    *value = (int64_t)(is_negative ? 0 - magnitude : magnitude);
    return true;
}

bool parse_alignment(MirParser *parser, uint64_t *alignment)
{
    const char *start = parser->at;
    return parse_unsigned(parser, LIMIT_ALIGNMENT, alignment) &&
           (is_power_of_two(*alignment) || parser_fail(parser, start, "an alignment must be a power of two"));
}

bool parse_offset(MirParser *parser, int64_t *offset)
{
    bool is_negative = accept(parser, "-");
    if (!is_negative && !accept(parser, "+"))
        return true;
    if (!parse_signed(parser, offset))
        return false;
    if (is_negative)
        *offset = (int64_t)(0 - (uint64_t)*offset);
    return true;
}

/* Returns the position after the quote or backquote that closes the one at `start`; NULL after an error. */
static const char *string_end(MirParser *parser, const char *start)
{
    const char *end = start + 1 + strcspn(start + 1, *start == '"' ? "\"\n" : "`\n");
    if (*end == *start)
        return end + 1;
    parser_fail(parser, start, "this quote is not closed on its line");
    return NULL;
}

bool parse_spelling(MirParser *parser, Text *spelling)
{
    const char *start = parser->at;
    const char *end =
        *start == '"' || *start == '`' ? string_end(parser, start) : start + word_at(start).length;
    if (!end || end == start)
        return parser_expected(parser, "a name");
    *spelling = text_between(start, end);
    skip_to(parser, end);
    return true;
}

bool parse_item(MirParser *parser, Text *item)
{
    const char *start = parser->at, *end = start; /* `end` excludes trailing blanks and comments. */
    size_t depth = 0;
    bool is_number = is_digit(start[*start == '-']); /* llc's comment on an immediate is part of the item. */
    for (const char *at = start; *at && *at != '\n' && *at != ';';) {
        const char *after_comment = comment_end(at);
        if (after_comment) {
            at = after_comment;
            end = is_number ? at : end;
            continue;
        }
        char character = *at;
        /* Outside brackets, a brace opens a metadata tuple after `!`, and otherwise starts a bundle. */
        bool opens =
            strchr("([<", character) || (character == '{' && (depth || (at > start && at[-1] == '!')));
        bool closes = strchr(")]>}", character);
        if (!depth && !opens && (closes || character == ',' || character == '{' || starts_with(at, "::")))
            break;
        if (opens)
            depth++;
        else if (closes)
            depth--;
        at = character == '"' ? string_end(parser, at) : at + 1;
        if (!at)
            return false;
        if (character != ' ' && character != '\t')
            end = at;
    }
    if (depth)
        return parser_fail(parser, start, "a bracket is not closed on its line");
    if (end == start)
        return parser_expected(parser, "an operand");
    *item = text_between(start, end);
    skip_to(parser, end);
    return true;
}
