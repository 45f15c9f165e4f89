/* Operations on slices of text, and the table with text keys: open addressing with linear probing. */
#include "support/text.h"

#include "support/hash.h"

Text text_split(Text *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
    Text first = found ? text_between(rest->data, found) : *rest;
    *rest = text_drop(*rest, first.length + 1);
    return first;
}

Text text_copy(Arena *arena, Text text)
{
    char *copy = arena_allocate(arena, text.length + 1);
    if (!copy)
        return TEXT("");
    if (text.length)
        memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (Text){copy, text.length};
}

Text text_unescape(Arena *arena, Text text)
{
    if (!text.length || !memchr(text.data, '\\', text.length))
        return text;
    char *decoded = arena_allocate(arena, text.length);
    if (!decoded)
        return TEXT("");
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *at = text.data + i;
        char character = *at;
        if (character == '\\' && i + 1 < text.length && at[1] == '\\') {
            i++;
        } else if (character == '\\' && i + 2 < text.length && hex_digit(at[1]) >= 0 &&
                   hex_digit(at[2]) >= 0) {
            character = (char)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
            i += 2;
        }
        decoded[length++] = character;
    }
    return (Text){decoded, length};
}

bool text_to_unsigned(Text text, uint64_t *value)
{
    uint64_t result = 0;
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.data[i]) || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, (uint64_t)(text.data[i] - '0'), &result))
            return false;
    *value = result;
    return text.length > 0;
}

/* xxHash needs many registers for a long key. In a function apart, that code costs a short key nothing. */
static NEVER_INLINE uint32_t hash_long_key(Text key)
{
    return hash_bytes(key.data, key.length);
}

static inline uint32_t hash_key(Text key)
{
    enum { LONGEST_SHORT_KEY = 16 };
    return key.length <= LONGEST_SHORT_KEY ? hash_bytes(key.data, key.length) : hash_long_key(key);
}

static inline TableEntry *probe(const Table *table, Text key, uint32_t hash)
{
    for (uint32_t slot = hash;; slot++) {
        TableEntry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->key || (entry->hash == hash && text_equal((Text){entry->key, entry->length}, key)))
            return entry;
    }
}

void *table_find(const Table *table, Text key)
{
    return table->count ? probe(table, key, hash_key(key))->value : NULL;
}

static NEVER_INLINE bool grow(Arena *arena, Table *table)
{
    Table grown = {.count = table->count, .capacity = MAX(32, table->capacity * 2)};
    grown.entries = ARENA_ARRAY(arena, TableEntry, grown.capacity);
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const TableEntry *entry = &table->entries[i];
        if (entry->key)
            *probe(&grown, (Text){entry->key, entry->length}, entry->hash) = *entry;
    }
    arena_give_back(arena, table->entries, table->capacity * sizeof(TableEntry));
    *table = grown;
    return true;
}

TableEntry *table_insert(Arena *arena, Table *table, Text key)
{
    if (table->count * 4 >= table->capacity * 3 && !grow(arena, table))
        return NULL;
    uint32_t hash = hash_key(key);
    TableEntry *entry = probe(table, key, hash);
    if (!entry->key) {
        *entry = (TableEntry){key.data ? key.data : "", (uint32_t)key.length, hash, NULL};
        table->count++;
    }
    return entry;
}
