/* The meanings of words, and a cache of them.
 *
 * A third of the tokens of IR are a few dozen words, such as load, i32 and !dbg. The cache recognizes such a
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

/* An entry matches a text if `text | ignored == head`. `head` has the word and the character after it, which
 * shows that the word ends there. Both members have all ones in the remaining bytes, so those never matter.
 * An entry of zeros matches no text, since a text has no NUL before its end. */
typedef struct CachedWord {
    TextHead head, ignored;
    IrWord word;
    uint8_t next; /* The next entry of the same bucket, or 0. */
} CachedWord;

enum { BUCKET_BITS = 12, KEYWORD_SLOT_BITS = 10 };

typedef struct Vocabulary {
    /* The cache is a hash table with chaining, by the first four bytes of the text. Entry 0 is all zeros, and
     * ends each chain. A full cache is emptied. */
    uint8_t buckets[1 << BUCKET_BITS];
    CachedWord *entries;
    uint32_t entry_count;
    const char *head_limit; /* A whole TextHead can be read at any position before this. */
    IrWord uncached;        /* The last word that was too long for the cache. */

    IrTypes *types;
    uint16_t
        keywords[1 << KEYWORD_SLOT_BITS]; /* Each Keyword, by a hash of its spelling, with linear probing. */
} Vocabulary;

/* Makes a zeroed `vocabulary` serve the words of `text`. False without memory. */
bool vocabulary_begin(Vocabulary *vocabulary, IrTypes *types, Text text);
/* The part of find_word that searches the whole chain, and adds the word to the cache if it is missing. */
const IrWord *find_word_slowly(Vocabulary *vocabulary, const char *start);

/* Fibonacci hashing: the multiplier is 2^32 divided by the golden ratio. */
static inline uint8_t *bucket_for(Vocabulary *vocabulary, const char *start)
{
    uint32_t bytes;
    memcpy(&bytes, start, sizeof bytes);
    return &vocabulary->buckets[bytes * 0x9e3779b1U >> (32 - BUCKET_BITS)];
}

static inline bool entry_matches(const CachedWord *entry, const char *start)
{
    TextHead head;
    memcpy(&head, start, sizeof head);
    return (head.low | entry->ignored.low) == entry->head.low &&
           (head.high | entry->ignored.high) == entry->head.high;
}

/* Returns the meaning of the word at `start` if it is the first in its bucket, as nearly all words are;
 * otherwise NULL. */
static ALWAYS_INLINE const IrWord *find_word_quickly(Vocabulary *vocabulary, const char *start)
{
    if (UNLIKELY(start >= vocabulary->head_limit))
        return NULL;
    const CachedWord *entry = &vocabulary->entries[*bucket_for(vocabulary, start)];
    return entry_matches(entry, start) ? &entry->word : NULL;
}

/* Returns the meaning of the word at `start`, which is valid until the next call. */
static ALWAYS_INLINE const IrWord *find_word(Vocabulary *vocabulary, const char *start)
{
    const IrWord *word = find_word_quickly(vocabulary, start);
    return UNLIKELY(!word) ? find_word_slowly(vocabulary, start) : word;
}

#endif
