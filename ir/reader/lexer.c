/* The lexical rules that are too rare or too long to be inlined. */
#include "ir/reader/lexer.h"

/* The class of each ASCII character, 32 to a line. */
const char ir_character_classes[256] = ".........  .. .................."
                                       " ...a........aa#aaaaaaaaaa:#...."
                                       ".aaaaaaaaaaaaaaaaaaaaaaaaaa....a"
                                       ".aaaaaaaaaaaaaaaaaaaaaaaaaa.....";

const char *skip_long_blanks(const char *at)
{
    at += strspn(at, " \n");
    const char *line_end = *at == ';' ? strchr(at, '\n') : NULL;
    return skip_blanks(line_end ? line_end : at);
}

/* `suffix` counts the characters after the text, such as a closing quote. */
static IrToken make_token(int kind, const char *start, const char *end, size_t suffix)
{
    return (IrToken){kind, text_between(start, end), end + suffix};
}

static IrToken scan_punctuation(const char *start)
{
    return make_token((uint8_t)*start, start, start + 1, 0);
}

static IrToken scan_unclosed(const char *start)
{
    return make_token(TOKEN_UNCLOSED, start, start, strlen(start));
}

/* A sigil without a name is punctuation. */
static IrToken scan_sigil(const char *start)
{
    if (!starts_name(start, *start))
        return start[1] == '"' && *start != '!' ? scan_unclosed(start + 1) : scan_punctuation(start);
    Text name = scan_name(start).spelling;
    return (IrToken){TOKEN_NAME, name, name.data + name.length};
}

static IrToken scan_string(int kind, const char *quote)
{
    const char *end = strchr(quote + 1, '"');
    if (!end)
        return scan_unclosed(quote);
    if (end[1] == ':' && kind == TOKEN_STRING)
        return make_token(TOKEN_LABEL, quote, end + 1, 1);
    return make_token(kind, quote + 1, end, 1);
}

/* Scans an integer, a floating-point literal, or a label that starts with a digit or a sign. */
static IrToken scan_number(const char *start)
{
    const char *end = skip_name(start + 1);
    if (*end == ':')
        return make_token(TOKEN_LABEL, start, end, 1);
    if (!is_digit(start[0]) && !is_digit(start[1]))
        return scan_punctuation(start);
    IrNumber integer = scan_integer(start);
    if (integer.end)
        return make_token(TOKEN_INTEGER, start, integer.end, 0);
    bool has_exponent = *end == '+' && (end[-1] | 0x20) == 'e';
    return make_token(TOKEN_FLOAT, start, has_exponent ? skip_name(end + 1) : end, 0);
}

static IrToken scan_word(const char *start)
{
    const char *end = skip_name(start);
    IrToken token = make_token(TOKEN_WORD, start, end, 0);
    if (*end == ':')
        return make_token(TOKEN_LABEL, start, end, 1);
    if (*start == '$')
        return scan_sigil(start);
    if (*end == '"' && text_is(token.text, "c"))
        return scan_string(TOKEN_BYTES, end);
    if (scan_integer_type(start).end)
        token.kind = TOKEN_INTEGER_TYPE;
    else if (text_is(token.text, "..."))
        token.kind = TOKEN_ELLIPSIS;
    else if (text_starts_with(token.text, "u0x") || text_starts_with(token.text, "s0x"))
        token.kind = TOKEN_HEX_INTEGER;
    return token;
}

IrToken scan_token(const char *start)
{
    switch (*start) {
    case '%':
    case '@':
    case '!':
    case '#': return scan_sigil(start);
    case '"': return scan_string(TOKEN_STRING, start);
    case '+':
    case '-': return scan_number(start);
    case '\0': return make_token(TOKEN_END, start, start, 0);
    default:
        if (is_digit(*start))
            return scan_number(start);
        if (is_name_character(*start))
            return scan_word(start);
        return *start == '/' && start[1] == '*' ? scan_unclosed(start) : scan_punctuation(start);
    }
}

const char *scan_brackets(const char *opening)
{
    char open = *opening, close = (char)(open == '(' ? ')' : open == '[' ? ']' : '}');
    const char stops[] = {open, close, '"', ';', '/', '\0'};
    const char *at = opening + 1;
    for (size_t depth = 1; (at = strpbrk(at, stops)); at++) {
        if (*at == open) {
            depth++;
        } else if (*at == close && --depth == 0) {
            return at + 1;
        } else if (*at == '"' || *at == ';') {
            at = strchr(at + 1, *at == '"' ? '"' : '\n');
        } else if (*at == '/' && at[1] == '*') {
            at = strstr(at + 2, "*/");
            at = at ? at + 1 : NULL;
        }
        if (!at)
            break;
    }
    return NULL;
}
