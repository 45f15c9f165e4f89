/* The lexical rules that are too rare or too long to be inlined, and the index of the keywords. */
#include "ir/reader/lexer.h"

/* The class of each ASCII character, 32 to a line. */
const char ir_character_classes[256] = ".........  .. .................."
                                       " ...a........aa#aaaaaaaaaa:#...."
                                       ".aaaaaaaaaaaaaaaaaaaaaaaaaa....a"
                                       ".aaaaaaaaaaaaaaaaaaaaaaaaaa.....";

static const char *skip_spaces(const char *at)
{
    while (ir_character_classes[(uint8_t)*at] == CLASS_SPACE)
        at++;
    return at;
}

/* This function is kept apart so that its caller, which runs for each line, need not save registers. */
__attribute__((noinline)) static const char *skip_comments(const char *at)
{
    for (const char *end;; at = skip_spaces(at)) {
        if (*at == ';')
            at = (end = strchr(at, '\n')) ? end : at + strlen(at);
        else if (*at == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
    }
}

const char *skip_blanks_slowly(const char *at)
{
    at = skip_spaces(at);
    return ir_character_classes[(uint8_t)*at] == CLASS_COMMENT ? skip_comments(at) : at;
}

static inline uint64_t extend_tail(uint64_t tail, char character)
{
    return tail << 8 | (uint8_t)character;
}

/* Fibonacci hashing: the multiplier is 2^64 divided by the golden ratio. */
static inline uint32_t first_slot(uint64_t tail)
{
    return (uint32_t)(tail * 0x9e3779b97f4a7c15U >> (64 - KEYWORD_SLOT_BITS));
}

static inline uint32_t next_slot(uint32_t slot)
{
    return (slot + 1) % (1U << KEYWORD_SLOT_BITS);
}

void keyword_index_fill(KeywordIndex *index)
{
    memset(index, 0, sizeof *index);
    for (Keyword keyword = NO_KEYWORD + 1; keyword < KEYWORD_COUNT; keyword++) {
        for (const char *at = ir_keywords[keyword].spelling; *at; at++)
            index->tails[keyword] = extend_tail(index->tails[keyword], *at);
        uint32_t slot = first_slot(index->tails[keyword]);
        while (index->slots[slot])
            slot = next_slot(slot);
        index->slots[slot] = (uint16_t)keyword;
    }
}

/* Whether a word that has the keyword's tail also has the characters before that tail. */
static inline bool has_head_of(const KeywordInfo *keyword, Text word)
{
    if (word.length != keyword->length)
        return false;
    for (size_t i = 0; i + sizeof(uint64_t) < word.length; i++)
        if (word.data[i] != keyword->spelling[i])
            return false;
    return true;
}

Keyword find_keyword(const KeywordIndex *index, const char *start)
{
    uint64_t tail = 0;
    const char *end = start;
    for (; continues_word(*end); end++) /* No keyword has a colon, so no label is taken for one. */
        tail = extend_tail(tail, *end);
    for (uint32_t slot = first_slot(tail);; slot = next_slot(slot)) {
        Keyword keyword = (Keyword)index->slots[slot];
        if (!keyword ||
            (index->tails[keyword] == tail && (end - start < (ptrdiff_t)sizeof tail ||
                                               has_head_of(&ir_keywords[keyword], text_between(start, end)))))
            return keyword;
    }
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

bool digits_begin_other_token(const char *start, const char *end)
{
    return *skip_name(end) == ':' || *end == '.' || (*end == 'x' && end == start + 1 && *start == '0');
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
