/* A set of pointers, with open addressing and linear probing. The caller supplies the hash and the equality
 * test, which is inlined along with the lookup. Items cannot be removed, but the set is cleared in constant
 * time. */
#ifndef SUPPORT_HASH_SET_H
#define SUPPORT_HASH_SET_H

#include "support/arena.h"

/* Adds a word to a hash. The multiplier is 2^64 divided by the golden ratio. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

typedef struct HashEntry {
    void *item;
    uint32_t hash;
    uint32_t epoch; /* The set's epoch when the entry was made. */
} HashEntry;

typedef struct HashSet {
    Arena *arena;
    HashEntry *entries;
    uint32_t count, capacity; /* The capacity is a power of two, and at least twice the count. */
    /* Entries from before `first_epoch` count as free. The owner may advance `epoch` to date its entries. */
    uint32_t epoch, first_epoch;
} HashSet;

typedef bool HashMatches(const void *item, const void *key);

static inline HashSet hash_set_make(Arena *arena)
{
    return (HashSet){.arena = arena, .epoch = 1, .first_epoch = 1};
}

static inline void hash_set_clear(HashSet *set)
{
    set->first_epoch = ++set->epoch;
    set->count = 0;
}

/* Makes room for `count` items in all. Returns false without memory. */
bool hash_set_reserve(HashSet *set, uint32_t count);

/* Returns the entry whose item matches `key`, or else a new entry with a NULL item, which the caller must set
 * before the next call. Returns NULL without memory. */
static inline HashEntry *hash_set_insert(HashSet *set, uint64_t key_hash, HashMatches *matches,
                                         const void *key)
{
    if (UNLIKELY(set->count * 2 >= set->capacity) && !hash_set_reserve(set, set->count + 1))
        return NULL;
    uint32_t hash = (uint32_t)hash_mix(key_hash, 0); /* Lets the key's highest bits reach the lowest. */
    for (uint32_t slot = hash;; slot++) {
        HashEntry *entry = &set->entries[slot & (set->capacity - 1)];
        if (entry->epoch < set->first_epoch) {
            *entry = (HashEntry){NULL, hash, set->epoch};
            set->count++;
            return entry;
        }
        if (entry->hash == hash && matches(entry->item, key))
            return entry;
    }
}

#endif
