/* Bump allocation, and growing arrays on top of it. An arena's chunks go back to the context, so the next
 * function reuses pages that are already mapped and cached. */
#ifndef SUPPORT_ARENA_H
#define SUPPORT_ARENA_H

#include "support/context.h"

typedef struct Arena {
    char *next;
    size_t room;
    struct ArenaChunk *chunks;
    Context *context;
} Arena;

static inline Arena arena_make(Context *context)
{
    return (Arena){.context = context};
}

/* AddressSanitizer sees a chunk as one object. To let it find overruns, allocations get poisoned gaps between
 * them. */
#ifdef __has_feature
#define ARENA_HAS_GAPS __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define ARENA_HAS_GAPS 1
#else
#define ARENA_HAS_GAPS 0
#endif

void *arena_allocate_slowly(Arena *arena, size_t size);

/* Uninitialized and 8-aligned. Returns NULL, and fails the context, without memory. */
static inline void *arena_allocate(Arena *arena, size_t size)
{
    if (ARENA_HAS_GAPS || UNLIKELY(size >= arena->room))
        return arena_allocate_slowly(arena, size);
    size = (size + 7) & ~(size_t)7;
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

static inline void *arena_allocate_zeroed(Arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
        return arena_allocate_slowly(arena, SIZE_MAX);
    void *memory = arena_allocate(arena, total);
    return memory ? memset(memory, 0, total) : NULL;
}

#define ARENA_NEW(arena, Element) ((Element *)arena_allocate_zeroed(arena, 1, sizeof(Element)))
#define ARENA_ARRAY(arena, Element, count) ((Element *)arena_allocate_zeroed(arena, count, sizeof(Element)))

void *arena_duplicate(Arena *arena, const void *memory, size_t size);
/* Lets later allocations reuse the memory, if it is larger than what the current chunk has left. */
void arena_give_back(Arena *arena, void *memory, size_t size);
/* Frees everything in the arena, which stays usable. */
void arena_clear(Arena *arena);
/* Returns the context's spare chunks to the host. */
void arena_release_spares(Context *context);

/* A growing array in an arena. A zeroed one is empty. Growing moves the items. */
#define ARRAY(Element)            \
    struct {                      \
        Element *items;           \
        uint32_t count, capacity; \
    }

/* Without memory, both macros yield false and leave the array as it was. */
#define ARRAY_RESERVE(arena, array, wanted)    \
    (!UNLIKELY((wanted) > (array).capacity) || \
     array_grow(arena, &(array).items, &(array).capacity, wanted, sizeof *(array).items))
#define ARRAY_PUSH(arena, array, ...)                              \
    array_pushed(ARRAY_RESERVE(arena, array, (array).count + 1) && \
                 ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

bool array_grow(Arena *arena, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size);

/* Lets a caller ignore the result of ARRAY_PUSH without a warning. */
static inline bool array_pushed(bool pushed)
{
    return pushed;
}

#endif
