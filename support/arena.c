#include "support/arena.h"

enum { CHUNK_SIZE = 32 * 1024, LARGEST_SHARED = CHUNK_SIZE / 4 };

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    size_t size;
    char memory[];
} ArenaChunk;

static ArenaChunk *add_chunk(Arena *arena, size_t size)
{
    Context *context = arena->context;
    ArenaChunk *chunk = size == CHUNK_SIZE ? context->spare_chunks : NULL;
    if (chunk)
        context->spare_chunks = chunk->next;
    else
        chunk = context_allocate(context, size > PTRDIFF_MAX ? size : sizeof *chunk + size);
    if (!chunk)
        return NULL;
    *chunk = (ArenaChunk){arena->chunks, size};
    arena->chunks = chunk;
    return chunk;
}

void *arena_allocate_slowly(Arena *arena, size_t size)
{
    ArenaChunk *chunk = add_chunk(arena, size > LARGEST_SHARED ? size : CHUNK_SIZE);
    if (!chunk)
        return NULL;
    if (size <= LARGEST_SHARED) {
        size = round_up(size, 8);
        arena->next = chunk->memory + size;
        arena->room = CHUNK_SIZE - size;
    }
    return chunk->memory;
}

void *arena_duplicate(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return copy && size ? memcpy(copy, memory, size) : copy;
}

void arena_clear(Arena *arena)
{
    Context *context = arena->context;
    ArenaChunk *chunk = arena->chunks;
    *arena = arena_make(context);
    for (ArenaChunk *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk->size == CHUNK_SIZE) {
            chunk->next = context->spare_chunks;
            context->spare_chunks = chunk;
        } else {
            context_release(context, chunk);
        }
    }
}

void arena_release_spares(Context *context)
{
    while (context->spare_chunks) {
        ArenaChunk *chunk = context->spare_chunks;
        context->spare_chunks = chunk->next;
        context_release(context, chunk);
    }
}

bool array_grow(Arena *arena, void *items_field, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(wanted, MAX(4, (size_t)*capacity * 2));
    void *items = arena_allocate(arena, grown <= INT32_MAX ? grown * item_size : SIZE_MAX);
    if (!items)
        return false;
    void *old;
    memcpy((void *)&old, items_field, sizeof old);
    if (*capacity)
        memcpy(items, old, *capacity * item_size);
    memcpy(items_field, (const void *)&items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
