/* Decodes the initializer of llvm.global_ctors or llvm.global_dtors from its data runs and relocations. */
#include "mir/constructors.h"

#include <stdlib.h>

enum { PRIORITY_BYTES = 4 };

/* Reads a byte of an initializer. `*next_run` is a cursor, so successive offsets must not decrease. */
static uint8_t byte_at(const Module *module, const Symbol *symbol, uint32_t *next_run, uint64_t offset)
{
    for (; *next_run < symbol->runs.count; ++*next_run) {
        const DataRun *run = &symbol->runs.items[*next_run];
        if (offset < run->offset + run->size)
            return offset < run->offset ? 0 : (uint8_t)module->data.data[run->start + (offset - run->offset)];
    }
    return 0;
}

static int by_priority(const void *first, const void *second)
{
    const Constructor *a = first, *b = second;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

/* Each element { i32, ptr, ptr } takes three pointer-sized words: the priority, the function and the key. */
Constructors constructors_in(Arena *arena, const Module *module, const Symbol *list)
{
    if (!list)
        return (Constructors){0};
    Constructors found = {0};
    uint64_t word = module->layout.rules[0].bits / 8; /* Rule 0 describes pointers in address space 0. */
    uint32_t next_run = 0;
    for (uint32_t i = 0; i < list->relocations.count; i++) {
        const Relocation *address = &list->relocations.items[i];
        uint64_t field_offset = address->offset % (3 * word);
        if (list->size % (3 * word) || (field_offset != word && field_offset != 2 * word) ||
            !address->plus.symbol) {
            fail(module->context, (Location){module->ir_text, list->source_offset},
                 "@%.*s must be an array of { i32, ptr, ptr }", TEXT_FORMAT(list->spelling));
            return (Constructors){0};
        }
        if (field_offset != word)
            continue;
        uint32_t priority = 0;
        for (unsigned j = 0; j < PRIORITY_BYTES; j++)
            priority |= (uint32_t)byte_at(module, list, &next_run, address->offset - word + j)
                        << 8 * (module->layout.is_big_endian ? PRIORITY_BYTES - 1 - j : j);
        bool has_key = i + 1 < list->relocations.count && address[1].offset == address->offset + word;
        const Symbol *key = has_key ? address[1].plus.symbol : NULL;
        if (!key || key->is_defined)
            ARRAY_PUSH(arena, found, (Constructor){MIN(priority, DEFAULT_PRIORITY), address, key});
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_priority);
    return found;
}
