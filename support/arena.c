/* The arena's slow paths. Ordinary chunks have one size and are recycled through the context. A large
 * allocation gets a chunk of its own. */
#include "support/arena.h"

#include "support/allowance.h"

#include <stdalign.h>

#if ARENA_HAS_GAPS
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

/* A test defines this as 1, so that each allocation reaches the host's allocator and can be refused. */
#ifndef ARENA_SHARES_NOTHING
#define ARENA_SHARES_NOTHING 0
#endif

/* An allocation above MAX_SHARED_SIZE gets its own chunk, since it could waste over a quarter of an ordinary
 * chunk. GAP is the redzone, in bytes, that follows each allocation under AddressSanitizer. */
enum { CHUNK_SIZE = 32 * 1024, MAX_SHARED_SIZE = CHUNK_SIZE / 4, GAP = ARENA_HAS_GAPS ? 32 : 0 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;
    bool is_in_slab;
    alignas(8) char memory[];
} ArenaChunk;

/* A size above PTRDIFF_MAX stands for an overflow, and makes context_allocate fail. */
static ArenaChunk *allocate_chunk(Context *context, size_t size)
{
    ArenaChunk *chunk = size == CHUNK_SIZE ? slabs_allocate(&context->slabs, sizeof *chunk + size) : NULL;
    bool is_in_slab = chunk != NULL;
    if (!is_in_slab)
        chunk = context_allocate(context, size > PTRDIFF_MAX ? size : sizeof *chunk + size);
    if (!chunk)
        return NULL;
    slabs_advise(&context->slabs, chunk, size);
    *chunk = (ArenaChunk){.size = size, .is_in_slab = is_in_slab};
    return chunk;
}

static ArenaChunk *add_chunk(Arena *arena, size_t size)
{
    Context *context = arena->context;
    if (size <= PTRDIFF_MAX && !allowance_take(context, size))
        return NULL;
    ArenaChunk *chunk = size == CHUNK_SIZE ? context->spare_chunks : NULL;
    if (chunk)
        context->spare_chunks = chunk->next;
    else
        chunk = allocate_chunk(context, size);
    if (!chunk)
        return NULL;
    ASAN_UNPOISON_MEMORY_REGION(chunk->memory, size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk;
}

void *arena_allocate_slowly(Arena *arena, size_t size)
{
    if (ARENA_SHARES_NOTHING || size > MAX_SHARED_SIZE) {
        ArenaChunk *own = add_chunk(arena, size);
        return own ? own->memory : NULL;
    }
    size_t taken = round_up(size, 8) + GAP;
    if (taken >= arena->room) {
        ArenaChunk *chunk = add_chunk(arena, CHUNK_SIZE);
        if (!chunk)
            return NULL;
        ASAN_POISON_MEMORY_REGION(chunk->memory, CHUNK_SIZE);
        arena->next = chunk->memory;
        arena->room = CHUNK_SIZE;
    }
    void *memory = arena->next;
    arena->next += taken;
    arena->room -= taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_duplicate(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return copy && size ? memcpy(copy, memory, size) : copy;
}

void arena_give_back(Arena *arena, void *memory, size_t size)
{
    ASAN_POISON_MEMORY_REGION(memory, size);
    if (ARENA_SHARES_NOTHING)
        return;
    if (!ARENA_HAS_GAPS && size > arena->room) {
        arena->next = memory;
        arena->room = size & ~(size_t)7;
    }
}

void arena_clear(Arena *arena)
{
    Context *context = arena->context;
    ArenaChunk *chunk = arena->chunks;
    *arena = arena_make(context);
    for (ArenaChunk *next; chunk; chunk = next) {
        next = chunk->next;
        allowance_give_back(context, chunk->size);
        if (chunk->size == CHUNK_SIZE) {
            ASAN_POISON_MEMORY_REGION(chunk->memory, CHUNK_SIZE);
            chunk->next = context->spare_chunks;
            context->spare_chunks = chunk;
        } else {
            ASAN_UNPOISON_MEMORY_REGION(chunk->memory, chunk->size); /* The host may use it again. */
            context_release(context, chunk);
        }
    }
}

void arena_release_spares(Context *context)
{
    while (context->spare_chunks) {
        ArenaChunk *chunk = context->spare_chunks;
        context->spare_chunks = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk->memory, CHUNK_SIZE); /* The host may use it again. */
        if (!chunk->is_in_slab)
            context_release(context, chunk);
    }
}

bool array_grow(Arena *arena, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size)
{
    /* Many arrays never get a second item, so only arrays of small items start with room to spare. */
    size_t grown = MAX(wanted, MAX(item_size <= 16 ? 4 : 1, (size_t)*capacity * 2));
    void *items = arena_allocate(arena, grown <= INT32_MAX ? grown * item_size : SIZE_MAX);
    if (!items)
        return false;
    /* `items_field` points to a pointer of any type, so memcpy accesses it to respect strict aliasing. */
    void *old;
    memcpy((void *)&old, items_field, sizeof old);
    if (*capacity)
        memcpy(items, old, *capacity * item_size);
    memcpy(items_field, (const void *)&items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
