/* The lexer of LLVM IR. It never fails: text that it does not recognize becomes a token that no rule of the
 * grammar accepts. */
#ifndef IR_READER_LEXER_H
#define IR_READER_LEXER_H

#include "ir/keywords.h"

/* The kinds of tokens. The kind of a punctuation token is its character. */
enum {
    TOKEN_END,
    TOKEN_WORD = 256,
    TOKEN_INTEGER_TYPE, /* i32, with 32 in `number` */
    TOKEN_LOCAL,        /* %name or %7 */
    TOKEN_GLOBAL,       /* @name */
    TOKEN_LABEL,        /* name: */
    TOKEN_METADATA,     /* !name or !7 */
    TOKEN_GROUP,        /* #7 */
    TOKEN_RECORD,       /* #dbg_value */
    TOKEN_COMDAT,       /* $name */
    TOKEN_STRING,       /* "text" */
    TOKEN_BYTES,        /* c"text" */
    TOKEN_INTEGER,      /* -7, with its value modulo 2^64 in `number` */
    TOKEN_HEX_INTEGER,  /* u0x1F or s0x1F */
    TOKEN_FLOAT,        /* 1.5e3 or 0x3FF0000000000000 */
    TOKEN_ELLIPSIS,
    TOKEN_UNCLOSED, /* A string or comment that runs to the end. */
};

enum { KEYWORD_SLOT_BITS = 11 }; /* Several slots for each keyword, so that most searches take one probe. */

/* A hash table of the keywords, with open addressing. The key is a word's tail: its last eight bytes, which
 * the lexer collects as it scans. So only longer words need a string comparison. */
typedef struct KeywordIndex {
    uint16_t slots[1 << KEYWORD_SLOT_BITS];
    uint64_t tails[KEYWORD_COUNT];
} KeywordIndex;

#define NOT_NUMBERED UINT64_MAX

typedef struct IrToken {
    int kind;
    Keyword keyword; /* NO_KEYWORD unless the token is a known word. */
    const char *start;
    /* A name is without its sigil or colon, but keeps its quotes. A string is without its quotes. */
    Text text;
    uint64_t number; /* For a name, its number or NOT_NUMBERED. */
} IrToken;

typedef struct IrLexer {
    IrToken token;
    const char *cursor; /* Just after the token. A NUL ends the text. */
    const KeywordIndex *index;
} IrLexer;

void keyword_index_fill(KeywordIndex *index);
/* A lexer that takes every word for an unknown one. Call lexer_advance for the first token. */
IrLexer lexer_without_keywords(const char *text);
void lexer_advance(IrLexer *lexer);
/* The first character of the token after this one. */
char lexer_peek(const IrLexer *lexer);
/* Moves from an opening bracket to the matching one without making tokens. False if there is no match. */
bool lexer_find_closing(IrLexer *lexer);

#endif
