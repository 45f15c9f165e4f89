/* The lexical rules of LLVM IR, as functions of a position in the text. The text ends in a NUL, so no scan
 * needs a bounds check.
 *
 * The parser nearly always knows what may come next. So it tests the text at its cursor for that, and scans
 * only what it finds: a comma costs one comparison. Where anything may come, scan_token applies all the
 * rules. It never fails: text that it does not recognize becomes a token that the grammar never accepts. */
#ifndef IR_READER_LEXER_H
#define IR_READER_LEXER_H

#include "support/text.h"

/* The classes of characters. Each is a printable character, so that their table can be written as a string.
 * CLASS_COMMENT has the characters that may start a comment, and a byte outside ASCII has class 0.
 * skip_blanks and continues_word rely on the order, to test for several classes with one comparison. */
enum { CLASS_SPACE = ' ', CLASS_COMMENT = '#', CLASS_OTHER = '.', CLASS_COLON = ':', CLASS_NAME = 'a' };

extern const char ir_character_classes[256];

static inline bool is_name_character(char character)
{
    return ir_character_classes[(uint8_t)character] == CLASS_NAME;
}

/* Whether the character would make a longer word of the word before it, or a label. */
static inline bool continues_word(char character)
{
    return ir_character_classes[(uint8_t)character] >= CLASS_COLON;
}

/* Returns the position of the character, or else of the end of the text. */
static inline const char *skip_until(const char *at, char character)
{
    while (*at != character && *at)
        at++;
    return at;
}

/* Returns the end of the comment at `start`; `start` itself if there is none, or if it is never closed. */
static inline const char *skip_comment(const char *start)
{
    if (start[0] == ';')
        return skip_until(start, '\n');
    if (start[0] == '/' && start[1] == '*')
        for (const char *star = skip_until(start + 2, '*'); *star; star = skip_until(star + 1, '*'))
            if (star[1] == '/')
                return star + 2;
    return start;
}

/* The general case of skip_blanks, which every rule of the parser may reach. It is static and calls nothing,
 * so that the compiler knows which registers it changes, and the rules need not save the others. */
__attribute__((noinline, unused)) static const char *skip_blanks_slowly(const char *at)
{
    if (at[0] == '\n' && at[1] == ' ' && at[2] == ' ') /* The usual start of an instruction's line. */
        at += 3;
    for (const char *end;; at = end) {
        while (ir_character_classes[(uint8_t)*at] == CLASS_SPACE)
            at++;
        if (ir_character_classes[(uint8_t)*at] != CLASS_COMMENT || (end = skip_comment(at)) == at)
            return at;
    }
}

/* Skips white space and comments, but not a comment that is never closed. */
static ALWAYS_INLINE const char *skip_blanks(const char *at)
{
    if (*at == ' ')
        at++;
    return ir_character_classes[(uint8_t)*at] > CLASS_COMMENT ? at : skip_blanks_slowly(at);
}

/* Like skip_blanks, but faster for a long run of blanks and a comment. LLVM prints those after each label and
 * each body. */
const char *skip_long_blanks(const char *at);

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

/* Whether `prefix` stands at `at`. For a literal, the compiler unrolls the loop into a comparison for each
 * character, of which the first usually decides. */
static ALWAYS_INLINE bool starts_with(const char *at, const char *prefix)
{
    for (size_t i = 0, length = strlen(prefix); i < length; i++)
        if (at[i] != prefix[i])
            return false;
    return true;
}

/* Returns the end of `word` if exactly that word stands at `at`; otherwise NULL. */
static ALWAYS_INLINE const char *match_word(const char *at, const char *word)
{
    return starts_with(at, word) && !continues_word(at[strlen(word)]) ? at + strlen(word) : NULL;
}

/* Returns the end of the digits, and gives their value modulo 2^64. */
static inline const char *scan_digits(const char *at, uint64_t *number)
{
    uint64_t value = 0;
    for (uint64_t digit; (digit = (uint64_t)(uint8_t)*at - '0') < 10; at++)
        value = value * 10 + digit;
    *number = value;
    return at;
}

#define NOT_NUMBERED UINT64_MAX /* The `number` of an IrName that is not digits. */

enum { MOST_SAFE_DIGITS = 18 }; /* A number of this many digits fits in 63 bits. */

/* Like scan_digits, but saturates, so that a huge number cannot wrap around to a valid one. */
static inline const char *scan_digits_saturating(const char *start, uint64_t *number)
{
    const char *end = scan_digits(start, number);
    if (UNLIKELY(end - start > MOST_SAFE_DIGITS))
        *number = NOT_NUMBERED - 1;
    return end;
}

/* What follows a sigil such as % or @, or precedes the colon of a label. */
typedef struct IrName {
    Text spelling;   /* With its quotes, if it has any. */
    uint64_t number; /* NOT_NUMBERED unless the spelling is digits. */
} IrName;

/* Whether a name with this sigil stands at `at`. The name of metadata cannot be quoted. */
static ALWAYS_INLINE bool starts_name(const char *at, char sigil)
{
    return at[0] == sigil &&
           (is_name_character(at[1]) || (UNLIKELY(at[1] == '"') && sigil != '!' && *skip_until(at + 2, '"')));
}

/* Scans the name that starts_name has found. */
static ALWAYS_INLINE IrName scan_name(const char *sigil)
{
    const char *start = sigil + 1, *end;
    uint64_t number = NOT_NUMBERED;
    if (is_digit(*start))
        end = scan_digits_saturating(start, &number);
    else
        end = *start == '"' ? skip_until(start + 1, '"') + 1 : skip_name(start);
    return (IrName){text_between(start, end), number};
}

/* An integer literal or an integer type, as scan_integer and scan_integer_type find it. */
typedef struct IrNumber {
    const char *end; /* NULL if there is no such token. */
    uint64_t value;
} IrNumber;

/* Whether the digits of a number, which end at `end`, only begin a label or a floating-point literal. */
static inline bool digits_begin_other_token(const char *start, const char *end)
{
    return *skip_name(end) == ':' || *end == '.' || (*end == 'x' && end == start + 1 && *start == '0');
}

/* Scans a decimal integer such as -7. Its value is taken modulo 2^64. */
static ALWAYS_INLINE IrNumber scan_integer(const char *start)
{
    uint64_t value;
    const char *digits = start + (*start == '-' || *start == '+'), *end = scan_digits(digits, &value);
    if (end == digits || (UNLIKELY(continues_word(*end)) && digits_begin_other_token(start, end)))
        return (IrNumber){0};
    return (IrNumber){end, *start == '-' ? 0 - value : value};
}

/* Scans a type such as i32, whose value is its number of bits. */
static inline IrNumber scan_integer_type(const char *start)
{
    if (start[0] != 'i' || !is_digit(start[1]))
        return (IrNumber){0};
    uint64_t bits;
    const char *end = scan_digits_saturating(start + 1, &bits);
    return (IrNumber){continues_word(*end) ? NULL : end, bits};
}

/* The kinds of tokens. The kind of a punctuation token is its character. */
enum {
    TOKEN_END,
    TOKEN_WORD = 256,
    TOKEN_INTEGER_TYPE, /* i32 */
    TOKEN_NAME,         /* %name, %7, @name, !name, #7, #dbg_value or $name */
    TOKEN_LABEL,        /* name: */
    TOKEN_STRING,       /* "text" */
    TOKEN_BYTES,        /* c"text" */
    TOKEN_INTEGER,      /* -7 */
    TOKEN_HEX_INTEGER,  /* u0x1F or s0x1F */
    TOKEN_FLOAT,        /* 1.5e3 or 0x3FF0000000000000 */
    TOKEN_ELLIPSIS,
    TOKEN_UNCLOSED, /* A string or comment that runs to the end. */
};

typedef struct IrToken {
    int kind;
    /* A name is without its sigil or colon, but keeps its quotes. A string is without its quotes. */
    Text text;
    const char *end;
} IrToken;

/* Scans whatever token stands at `start`, which must follow any blanks. */
IrToken scan_token(const char *start);
/* Returns the position after the bracket that matches the one at `opening`; NULL if there is none. */
const char *scan_brackets(const char *opening);

#endif
