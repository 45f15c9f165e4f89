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

void skip_blanks_and_comments(MirParser *parser)
{
    const char *at = parser->at;
    for (const char *next = at; next; next = comment_end(at))
        for (at = next; *at == ' ' || *at == '\t';)
            at++;
    parser->at = *at == ';' ? at + strcspn(at, "\n") : at;
}

unsigned take_flag(MirParser *parser, const FlagName *names)
{
    const char *at = parser->at;
    for (; names->flag; names++) {
        if (*at == names->name.data[0] && starts_with(at, names->name.data) &&
            !is_name_character(at[names->name.length])) {
            skip_to(parser, at + names->name.length);
            break;
        }
    }
    return names->flag;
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
        if (is_name_character(*at)) {
            end = at += word_at(at).length;
            continue;
        }
        const char *after_comment = comment_end(at);
        if (after_comment) {
            at = after_comment;
            end = is_number ? at : end;
            continue;
        }
        char character = *at;
        /* Outside brackets, a brace opens a metadata tuple after `!`, and otherwise starts a bundle. */
        bool opens = character == '(' || character == '[' || character == '<' ||
                     (character == '{' && (depth || (at > start && at[-1] == '!')));
        bool closes = character == ')' || character == ']' || character == '>' || character == '}';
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
