/* Cuts LLVM IR text into tokens. It never fails: what it does not know is a token that no rule accepts. */
#ifndef IR_READER_LEXER_H
#define IR_READER_LEXER_H

#include "support/text.h"

/* Punctuation is its own character. */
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

typedef enum Keyword {
    NO_KEYWORD,
#define WORD(section, name, treatment, role, fact, text) KEYWORD_##name,
#define NAME(section, name, treatment, property, text)
#include "ir/attributes.def"
#undef WORD
#undef NAME
#define KEYWORD(name, role, fact, detail) KEYWORD_##name,
#include "ir/reader/keywords.def"
#undef KEYWORD
    KEYWORD_COUNT,
    LAST_ATTRIBUTE_KEYWORD = KEYWORD_void - 1, /* keywords.def starts with void. */
} Keyword;

/* The roles up to ROLE_ATTRIBUTE are attributes. */
typedef enum Role {
    ROLE_UNKNOWN,
    ROLE_PASSING,    /* The fact is a PASS_ flag. */
    ROLE_PROPERTY,   /* An attribute of an IrInterface. */
    ROLE_LINKAGE,    /* A Linkage. */
    ROLE_ODR,        /* A Linkage under the one-definition rule. */
    ROLE_VISIBILITY, /* A Visibility. */
    ROLE_ATTRIBUTE,
    ROLE_TYPE,        /* An IrTypeKind; the detail is a FloatFormat. */
    ROLE_FLAG,        /* Instruction flags. */
    ROLE_ORDERING,    /* An Ordering. */
    ROLE_INSTRUCTION, /* An IrOpcode; the detail is a generic opcode. */
    ROLE_UNSUPPORTED,
    ROLE_OTHER,
} Role;

typedef struct KeywordInfo {
    const char *spelling;
    uint8_t length, role;
    uint16_t detail;
    uint32_t fact;
} KeywordInfo;

extern const KeywordInfo ir_keywords[KEYWORD_COUNT];

enum { KEYWORD_SLOT_BITS = 11 };

typedef struct KeywordIndex {
    uint16_t slots[1 << KEYWORD_SLOT_BITS];
    uint64_t tails[KEYWORD_COUNT];
} KeywordIndex;

#define NOT_NUMBERED UINT64_MAX

typedef struct Token {
    int kind;
    Keyword keyword; /* NO_KEYWORD for all but the words that are known. */
    const char *start;
    /* A name is without its sigil or colon, but keeps its quotes. A string is without its quotes. */
    Text text;
    uint64_t number; /* For a name, its number or NOT_NUMBERED. */
} Token;

typedef struct Lexer {
    Token token;
    const char *cursor; /* Just after the token. A NUL ends the text. */
    const KeywordIndex *index;
} Lexer;

void keyword_index_fill(KeywordIndex *index);
void lexer_advance(Lexer *lexer);
/* The first character of the token after this one. */
char lexer_peek(const Lexer *lexer);
/* The token is an opening bracket. Moves to its partner without making tokens; false if there is none. */
bool lexer_find_closing(Lexer *lexer);

#endif
