/* Splits LLVM IR text into tokens. The text ends in a NUL, so no scan needs a bounds check. */
#include "ir/reader/lexer.h"

/* The class of each ASCII character, 32 to a line: 'a' if it may stand in a name, '_' if it is white space.
 */
static const char classes[256] = ".........__.._.................."
                                 "_...a........aa.aaaaaaaaaa......"
                                 ".aaaaaaaaaaaaaaaaaaaaaaaaaa....a"
                                 ".aaaaaaaaaaaaaaaaaaaaaaaaaa.....";

static inline bool is_name_character(char character)
{
    return classes[(uint8_t)character] == 'a';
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

IrLexer lexer_without_keywords(const char *text)
{
    static const KeywordIndex empty;
    return (IrLexer){.cursor = text, .index = &empty};
}

static inline Keyword find_keyword(const KeywordIndex *index, Text word, uint64_t tail)
{
    for (uint32_t slot = first_slot(tail);; slot = next_slot(slot)) {
        Keyword keyword = (Keyword)index->slots[slot];
        const KeywordInfo *info = &ir_keywords[keyword];
        if (!keyword ||
            (index->tails[keyword] == tail &&
             (word.length < sizeof tail || text_equal(word, (Text){info->spelling, info->length}))))
            return keyword;
    }
}

/* Skips white space and comments. An unclosed comment is left for scan_unclosed. */
static inline const char *skip_blanks(const char *at)
{
    at += *at == ' '; /* The usual case, without a branch to mispredict. */
    for (;;) {
        while (classes[(uint8_t)*at] == '_')
            at++;
        if (*at == ';') {
            const char *end = strchr(at, '\n');
            at = end ? end : at + strlen(at);
        } else if (*at == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                return at;
            at = end + 2;
        } else {
            return at;
        }
    }
}

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static inline const char *scan_digits(const char *at, uint64_t *number)
{
    uint64_t value = 0;
    while (is_digit(*at))
        value = value * 10 + (uint64_t)(*at++ - '0');
    *number = value;
    return at;
}

/* Sets the token's kind and text. `suffix` counts the characters after the text, such as a closing quote. */
static inline void finish(IrLexer *lexer, int kind, const char *start, const char *end, size_t suffix)
{
    lexer->token.kind = kind;
    lexer->token.text = text_between(start, end);
    lexer->cursor = end + suffix;
}

/* Like scan_digits, but saturates, so that a huge number cannot wrap around to a valid one. Any 18 digits
 * fit. */
static inline const char *scan_count(const char *start, uint64_t *number)
{
    const char *end = scan_digits(start, number);
    if (end - start > 18)
        *number = NOT_NUMBERED - 1;
    return end;
}

static void scan_unclosed(IrLexer *lexer, const char *start)
{
    finish(lexer, TOKEN_UNCLOSED, start, start, strlen(start));
}

/* Scans the name after a sigil such as % or @. A sigil without a name is punctuation. */
static inline void scan_name(IrLexer *lexer, int kind, const char *start)
{
    const char *end;
    lexer->token.number = NOT_NUMBERED;
    if (is_digit(*start))
        finish(lexer, kind, start, scan_count(start, &lexer->token.number), 0);
    else if (is_name_character(*start))
        finish(lexer, kind, start, skip_name(start), 0);
    else if (*start != '"' || kind == TOKEN_METADATA)
        finish(lexer, start[-1], start - 1, start, 0);
    else if ((end = strchr(start + 1, '"')))
        finish(lexer, kind, start, end + 1, 0);
    else
        scan_unclosed(lexer, start);
}

static void scan_label(IrLexer *lexer, const char *start, const char *colon)
{
    if (scan_count(start, &lexer->token.number) != colon)
        lexer->token.number = NOT_NUMBERED;
    finish(lexer, TOKEN_LABEL, start, colon, 1);
}

static void scan_string(IrLexer *lexer, int kind, const char *quote)
{
    const char *end = strchr(quote + 1, '"');
    if (!end)
        scan_unclosed(lexer, quote);
    else if (end[1] == ':' && kind == TOKEN_STRING)
        scan_label(lexer, quote, end + 1);
    else
        finish(lexer, kind, quote + 1, end, 1);
}

/* Scans an integer, a floating-point literal, or a label that starts with a digit or a sign. */
static void scan_number(IrLexer *lexer, const char *start)
{
    IrToken *token = &lexer->token;
    const char *digits = start + !is_digit(*start), *end = scan_digits(digits, &token->number);
    const char *name_end = skip_name(end);
    if (*name_end == ':') {
        scan_label(lexer, start, name_end);
    } else if (end == digits) {
        finish(lexer, *start, start, start + 1, 0);
    } else if (*end == '.' || (*end == 'x' && end == start + 1 && *start == '0')) {
        bool has_exponent = *name_end == '+' && (name_end[-1] | 0x20) == 'e';
        finish(lexer, TOKEN_FLOAT, start, has_exponent ? skip_name(name_end + 1) : name_end, 0);
    } else {
        token->number = *start == '-' ? 0 - token->number : token->number;
        finish(lexer, TOKEN_INTEGER, start, end, 0);
    }
}

static inline void scan_word(IrLexer *lexer, const char *start)
{
    IrToken *token = &lexer->token;
    const char *end = start;
    if (*start == 'i' && is_digit(start[1])) {
        end = scan_count(start + 1, &token->number);
        if (!is_name_character(*end) && *end != ':') {
            finish(lexer, TOKEN_INTEGER_TYPE, start, end, 0);
            return;
        }
    }
    uint64_t tail = 0;
    for (end = start; is_name_character(*end); end++)
        tail = extend_tail(tail, *end);
    if (*end == ':') {
        scan_label(lexer, start, end);
        return;
    }
    finish(lexer, TOKEN_WORD, start, end, 0);
    token->keyword = find_keyword(lexer->index, token->text, tail);
    if (token->keyword)
        return;
    if (*start == '$')
        scan_name(lexer, TOKEN_COMDAT, start + 1);
    else if (*end == '"' && text_is(token->text, "c"))
        scan_string(lexer, TOKEN_BYTES, end);
    else if (text_is(token->text, "..."))
        token->kind = TOKEN_ELLIPSIS;
    else if (text_starts_with(token->text, "u0x") || text_starts_with(token->text, "s0x"))
        token->kind = TOKEN_HEX_INTEGER;
}

void lexer_advance(IrLexer *lexer)
{
    const char *start = skip_blanks(lexer->cursor);
    lexer->token.start = start;
    lexer->token.keyword = NO_KEYWORD;
    switch (*start) {
    case '%': scan_name(lexer, TOKEN_LOCAL, start + 1); break;
    case '@': scan_name(lexer, TOKEN_GLOBAL, start + 1); break;
    case '!': scan_name(lexer, TOKEN_METADATA, start + 1); break;
    case '#': scan_name(lexer, is_digit(start[1]) ? TOKEN_GROUP : TOKEN_RECORD, start + 1); break;
    case '"': scan_string(lexer, TOKEN_STRING, start); break;
    case '+':
    case '-': scan_number(lexer, start); break;
    case '\0': finish(lexer, TOKEN_END, start, start, 0); break;
    default:
        if (is_digit(*start))
            scan_number(lexer, start);
        else if (is_name_character(*start))
            scan_word(lexer, start);
        else if (*start == '/' && start[1] == '*')
            scan_unclosed(lexer, start);
        else
            finish(lexer, (uint8_t)*start, start, start + 1, 0);
    }
}

char lexer_peek(const IrLexer *lexer)
{
    return *skip_blanks(lexer->cursor);
}

bool lexer_find_closing(IrLexer *lexer)
{
    char open = (char)lexer->token.kind, close = (char)(open == '(' ? ')' : open == '[' ? ']' : '}');
    const char stops[] = {open, close, '"', ';', '/', '\0'};
    const char *at = lexer->cursor;
    for (size_t depth = 1; (at = strpbrk(at, stops)); at++) {
        if (*at == open) {
            depth++;
        } else if (*at == close && --depth == 0) {
            lexer->token.start = at;
            finish(lexer, close, at, at + 1, 0);
            return true;
        } else if (*at == '"' || *at == ';') {
            at = strchr(at + 1, *at == '"' ? '"' : '\n');
        } else if (*at == '/' && at[1] == '*') {
            at = strstr(at + 2, "*/");
            at = at ? at + 1 : NULL;
        }
        if (!at)
            break;
    }
    return false;
}
