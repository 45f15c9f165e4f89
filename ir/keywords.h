/* The keywords of LLVM IR and their meanings, for the reader and the printer. */
#ifndef IR_KEYWORDS_H
#define IR_KEYWORDS_H

#include "support/text.h"

typedef enum Keyword {
    NO_KEYWORD,
#define WORD(section, name, treatment, role, fact, text) KEYWORD_##name,
#define NAME(section, name, treatment, property, text)
#include "ir/attributes.def"
#undef WORD
#undef NAME
#define KEYWORD(name, role, fact, detail) KEYWORD_##name,
#include "ir/keywords.def"
#undef KEYWORD
    KEYWORD_COUNT,
    LAST_ATTRIBUTE_KEYWORD = KEYWORD_void - 1, /* keywords.def starts with void. */
} Keyword;

/* The part that a keyword plays in the grammar. Each comment says what the keyword's `fact` is. The roles up
 * to ROLE_ATTRIBUTE may stand in a list of attributes. */
typedef enum KeywordRole {
    ROLE_UNKNOWN,
    ROLE_PASSING,     /* A PASS_ flag. */
    ROLE_PROPERTY,    /* A bit of IrPrototype.attributes. */
    ROLE_LINKAGE,     /* A Linkage. */
    ROLE_ODR,         /* A Linkage under the one-definition rule. */
    ROLE_VISIBILITY,  /* A Visibility. */
    ROLE_ATTRIBUTE,   /* Any other attribute; it has no fact. */
    ROLE_TYPE,        /* An IrTypeKind; the `detail` is a FloatFormat. */
    ROLE_FLAG,        /* Instruction flags. */
    ROLE_ORDERING,    /* An Ordering. */
    ROLE_INSTRUCTION, /* An IrOpcode; the `detail` is a generic opcode. */
    ROLE_UNSUPPORTED,
    ROLE_OTHER,
} KeywordRole;

typedef struct KeywordInfo {
    char spelling[40]; /* In place, so that the table needs no relocation at start-up. */
    uint8_t length, role;
    uint16_t detail;
    uint32_t fact;
} KeywordInfo;

extern const KeywordInfo ir_keywords[KEYWORD_COUNT];

/* The first keyword with this meaning, or NULL. A `detail` of 0 matches any. */
const char *ir_keyword_spelling(KeywordRole role, uint32_t fact, uint32_t detail);

#endif
