/* The growth of a hash set, which is too rare to be worth inlining. */
#include "support/hash_set.h"

enum { MIN_CAPACITY = 64 };

bool hash_set_reserve(HashSet *set, uint32_t count)
{
    uint64_t capacity = next_power_of_two(MAX(2 * (uint64_t)count, MIN_CAPACITY));
    if (capacity <= set->capacity)
        return true;
    HashEntry *grown = ARENA_ARRAY(set->arena, HashEntry, capacity <= UINT32_MAX ? capacity : SIZE_MAX);
    if (!grown)
        return false;
    for (uint32_t i = 0; i < set->capacity; i++) {
        if (set->entries[i].epoch < set->first_epoch)
            continue;
        uint32_t slot = set->entries[i].hash;
        while (grown[slot & (capacity - 1)].epoch)
            slot++;
        grown[slot & (capacity - 1)] = set->entries[i];
    }
    set->entries = grown;
    set->capacity = (uint32_t)capacity;
    return true;
}
