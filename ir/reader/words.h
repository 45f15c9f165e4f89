/* The meanings of words, and a cache of them.
 *
 * Half of the tokens of IR are a few dozen words, such as load, i32 and !dbg. The cache recognizes such a
 * word by comparing 16 bytes at once. That needs no loop over its characters, and no branch that depends on
 * which word it is. */
#ifndef IR_READER_WORDS_H
#define IR_READER_WORDS_H

#include "ir/attributes.h"
#include "ir/keywords.h"
#include "ir/type.h"

/* A word, with or without a ! before it, and what it means in each place of the grammar. */
typedef struct IrWord {
    Keyword keyword;                /* NO_KEYWORD for any other word. */
    uint32_t length;                /* 0 if the text has no word here. */
    IrType *type;                   /* The type that the word names on its own; or NULL. */
    const AttributeRow *attachment; /* For `!name`, the row of that kind of metadata; otherwise NULL. */
} IrWord;

/* The first 16 bytes of a text, in the host's byte order. */
typedef struct TextHead {
    uint64_t low, high;
} TextHead;

/* An entry matches the word and the character after it. All later bytes are set in `ignored` and in `head`.
 * An entry of zeros matches no text. */
typedef struct CachedWord {
    TextHead head, ignored;
    IrWord word;
} CachedWord;

enum { CACHE_SET_BITS = 7, KEYWORD_SLOT_BITS = 10 };

typedef struct Vocabulary {
    IrTypes *types;
    const char *text_end;
    CachedWord cache[1 << CACHE_SET_BITS][2];  /* By the first four bytes of the text. */
    IrWord uncached;                           /* The last word that was too long for the cache. */
    uint16_t keywords[1 << KEYWORD_SLOT_BITS]; /* A hash table with open addressing. */
} Vocabulary;

/* `vocabulary` must be zeroed. It will serve the words of `text`. */
void vocabulary_begin(Vocabulary *vocabulary, IrTypes *types, Text text);
const IrWord *find_word_slowly(Vocabulary *vocabulary, const char *start);

/* Returns the pair of entries that may hold the word, the newer first. This is Fibonacci hashing: the
 * multiplier is 2^32 divided by the golden ratio. */
static inline CachedWord *cache_set_for(Vocabulary *vocabulary, const char *start)
{
    uint32_t bytes;
    memcpy(&bytes, start, sizeof bytes);
    return vocabulary->cache[bytes * 0x9e3779b1U >> (32 - CACHE_SET_BITS)];
}

static inline bool entry_matches(const CachedWord *entry, TextHead head)
{
    return (head.low | entry->ignored.low) == entry->head.low &&
           (head.high | entry->ignored.high) == entry->head.high;
}

/* Returns the meaning of the word at `start` if the cache has it; otherwise NULL. */
static ALWAYS_INLINE const IrWord *find_cached_word(Vocabulary *vocabulary, const char *start)
{
    TextHead head;
    if (UNLIKELY(vocabulary->text_end - start < (ptrdiff_t)sizeof head))
        return NULL;
    memcpy(&head, start, sizeof head);
    const CachedWord *set = cache_set_for(vocabulary, start);
    if (entry_matches(&set[0], head))
        return &set[0].word;
    return entry_matches(&set[1], head) ? &set[1].word : NULL;
}

/* Returns the meaning of the word at `start`, which is valid until the next call. */
static ALWAYS_INLINE const IrWord *find_word(Vocabulary *vocabulary, const char *start)
{
    const IrWord *word = find_cached_word(vocabulary, start);
    return UNLIKELY(!word) ? find_word_slowly(vocabulary, start) : word;
}

#endif
