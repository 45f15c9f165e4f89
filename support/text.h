/* Slices of text, and a hash table with them as keys. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include "support/arena.h"

/* A slice has no final NUL, and does not own its bytes. */
typedef struct Text {
    const char *data;
    size_t length;
} Text;

#define TEXT(literal) ((Text){literal, sizeof(literal) - 1})
#define TEXT_INITIALIZER(literal) {literal, sizeof(literal) - 1}
/* The arguments for "%.*s". */
#define TEXT_FORMAT(text) (int)(text).length, (text).data ? (text).data : ""

static inline Text text_of(const char *string)
{
    return (Text){string, string ? strlen(string) : 0};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline bool text_equal(Text a, Text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length >= length && (length == 0 || memcmp(text.data, prefix, length) == 0);
}

static inline Text text_drop(Text text, size_t count)
{
    return count < text.length ? (Text){text.data + count, text.length - count} : TEXT("");
}

/* Returns what precedes the first `separator`, and leaves in `rest` what follows it. */
Text text_split(Text *rest, char separator);
/* The copy ends in a NUL, and is empty if memory runs out. */
Text text_copy(Arena *arena, Text text);
/* Decodes LLVM's escapes, `\\` and `\5C`. Copies only if there is one. */
Text text_unescape(Arena *arena, Text text);
/* False unless all of the text is a decimal number that fits. */
bool text_to_unsigned(Text text, uint64_t *value);

typedef struct TableEntry {
    const char *key;
    uint32_t length, hash;
    void *value;
} TableEntry;

/* A map from text to pointers. A zeroed table is empty. Keys are not copied, and must outlive the table. */
typedef struct Table {
    TableEntry *entries;
    uint32_t count, capacity;
} Table;

/* Returns the value of `key`, or NULL. */
void *table_find(const Table *table, Text key);
/* The entry of `key`, added with a NULL value if it is new. NULL if memory runs out.
 * The entry is valid until the next call on this table. */
TableEntry *table_insert(Arena *arena, Table *table, Text key);

#endif
