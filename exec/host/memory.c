/* The memory of a running program, as a hash set of pages with a small direct-mapped cache in front. */
#include "exec/host/memory.h"

#include "support/limits.h"

/* The initializers follow the order of AddressMap's fields. With 16-bit pointers the addresses of code
 * overlap those of data, as on a Harvard machine. */
const AddressMap *address_map_for(uint32_t pointer_bits)
{
    // clang-format off
    static const AddressMap small = {0x100, 0x100, 0x8000, 0x100, 0x7000, 0x9000, 0x9000, 0xec00, 0xec00, 0xf400, 0xf400, 0x100},
                            usual = {NULL_AREA_END, LABELS_START, BLOCKS_START, GLOBALS_START, HEAP_START, HEAP_END,
                                     LOCALS_START, LOCALS_END, STACK_END, STACK_START, STACK_START + 0x100000, 0x1000};
    // clang-format on
    return pointer_bits < 32 ? &small : &usual;
}

Memory memory_make(Context *context, bool is_big_endian, uint64_t seed)
{
    return (Memory){.arena = arena_make(context),
                    .map = address_map_for(32),
                    .is_big_endian = is_big_endian,
                    .junk_state = mix(seed, 0),
                    .pages = hash_set_make(NULL)};
}

/* A page is NULL if its allocation has failed. */
static bool is_page_at(const void *page, const void *address)
{
    return page && ((const Page *)page)->address == *(const uint64_t *)address;
}

Page *memory_find_page(Memory *memory, uint64_t address)
{
    Page **recent = &memory->recent[address / PAGE_BYTES % RECENT_PAGES];
    memory->pages.arena = &memory->arena; /* memory_make returns by value, so it cannot set this. */
    HashEntry *entry = hash_set_insert(&memory->pages, address, is_page_at, &address);
    if (entry && entry->item)
        return *recent = entry->item;
    Page *page = entry ? ARENA_NEW(&memory->arena, Page) : NULL;
    if (!page)
        return NULL;
    page->address = address;
    entry->item = page;
    if (memory->fill)
        memory->fill(memory->user, page);
    return *recent = page;
}

/* The part of an address range that lies in one page. */
typedef struct PageSpan {
    Page *page;
    size_t start, size;
    uint64_t done; /* How many bytes of the range precede this part. */
} PageSpan;

/* Advances to the next part of the range. Returns false after the last, or if the host is out of memory. */
static inline bool next_span(Memory *memory, uint64_t address, uint64_t size, PageSpan *span)
{
    span->done += span->size;
    if (span->done == size)
        return false;
    address += span->done;
    span->start = address % PAGE_BYTES;
    span->size = MIN(size - span->done, PAGE_BYTES - span->start);
    span->page = memory_page(memory, address);
    return span->page;
}

void memory_note_change(Memory *memory, Page *page)
{
    if (!page->is_watched || page->is_changed)
        return;
    if (!page->saved)
        page->saved = ARENA_NEW(&memory->arena, PageContents);
    if (page->saved && ARRAY_PUSH(&memory->arena, memory->changed, page)) {
        *page->saved = page->now;
        page->is_changed = true;
    }
}

void memory_fill_with_junk(Memory *memory, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i += sizeof(uint64_t)) {
        uint64_t junk = next_junk(memory);
        memcpy(bytes + i, &junk, MIN(sizeof junk, count - i));
    }
}

void memory_open(Memory *memory, uint64_t address, uint64_t size)
{
    memory->traffic += size;
    for (PageSpan span = {0}; next_span(memory, address, size, &span);) {
        memory_fill_with_junk(memory, span.page->now.bytes + span.start, span.size);
        memset(span.page->now.undefined + span.start, 0xff, span.size);
        memset(span.page->rights + span.start, MAY_READ | MAY_WRITE, span.size);
    }
}

void memory_set_rights(Memory *memory, uint64_t address, uint64_t size, unsigned rights)
{
    for (PageSpan span = {0}; next_span(memory, address, size, &span);)
        memset(span.page->rights + span.start, (int)rights, span.size);
}

uint64_t memory_extent(Memory *memory, uint64_t address, uint64_t most, unsigned right)
{
    PageSpan span = {0};
    while (next_span(memory, address, most, &span))
        for (size_t i = 0; i < span.size; i++)
            if (!(span.page->rights[span.start + i] & right))
                return span.done + i;
    return span.done;
}

bool memory_allows(Memory *memory, uint64_t address, uint64_t size, unsigned right)
{
    uint64_t extent = memory_extent(memory, address, MIN(size, LIMIT_RUN_OBJECT_BYTES), right);
    memory->traffic += extent;
    if (extent == size)
        return true;
    memory->fault.address = address;
    memory->fault.size = size;
    memory->fault.first_refused = address + extent;
    memory->fault.right = right;
    return false;
}

void memory_peek(Memory *memory, uint64_t address, size_t size, uint8_t *bytes, uint8_t *undefined)
{
    for (PageSpan span = {0}; next_span(memory, address, size, &span);) {
        memcpy(bytes + span.done, span.page->now.bytes + span.start, span.size);
        if (undefined)
            memcpy(undefined + span.done, span.page->now.undefined + span.start, span.size);
    }
}

void memory_poke(Memory *memory, uint64_t address, size_t size, const uint8_t *bytes,
                 const uint8_t *undefined)
{
    for (PageSpan span = {0}; next_span(memory, address, size, &span);) {
        memory_note_change(memory, span.page);
        memcpy(span.page->now.bytes + span.start, bytes + span.done, span.size);
        if (undefined)
            memcpy(span.page->now.undefined + span.start, undefined + span.done, span.size);
        else
            memset(span.page->now.undefined + span.start, 0, span.size);
    }
}

static inline unsigned shift_of_byte(const Memory *memory, uint64_t index, unsigned size)
{
    return 8 * (unsigned)(memory->is_big_endian ? size - 1 - index : index);
}

Scalar memory_peek_scalar(Memory *memory, uint64_t address, unsigned size)
{
    Scalar value = {0};
    for (PageSpan span = {0}; next_span(memory, address, size, &span);)
        for (size_t i = 0; i < span.size; i++) {
            unsigned shift = shift_of_byte(memory, span.done + i, size);
            value.bits |= (uint64_t)span.page->now.bytes[span.start + i] << shift;
            value.undefined |= (uint64_t)span.page->now.undefined[span.start + i] << shift;
        }
    return value;
}

void memory_poke_scalar(Memory *memory, uint64_t address, unsigned size, Scalar value)
{
    for (PageSpan span = {0}; next_span(memory, address, size, &span);) {
        memory_note_change(memory, span.page);
        for (size_t i = 0; i < span.size; i++) {
            unsigned shift = shift_of_byte(memory, span.done + i, size);
            span.page->now.bytes[span.start + i] = (uint8_t)(value.bits >> shift);
            span.page->now.undefined[span.start + i] = (uint8_t)(value.undefined >> shift);
        }
    }
}

bool memory_load(Memory *memory, uint64_t address, unsigned size, Scalar *value)
{
    bool is_allowed = memory_allows(memory, address, size, MAY_READ);
    *value = is_allowed ? memory_peek_scalar(memory, address, size) : (Scalar){0};
    return is_allowed;
}

bool memory_store(Memory *memory, uint64_t address, unsigned size, Scalar value)
{
    if (!memory_allows(memory, address, size, MAY_WRITE))
        return false;
    memory_poke_scalar(memory, address, size, value);
    return true;
}

bool memory_move(Memory *memory, uint64_t destination, uint64_t source, uint64_t size)
{
    if (!memory_allows(memory, source, size, MAY_READ) ||
        !memory_allows(memory, destination, size, MAY_WRITE))
        return false;
    /* The ranges may overlap, so the copy runs backward if the destination lies above the source. */
    PageContents piece;
    for (uint64_t done = 0, count; done < size && !memory->arena.context->failed; done += count) {
        count = MIN(size - done, PAGE_BYTES);
        uint64_t offset = destination > source ? size - done - count : done;
        memory_peek(memory, source + offset, count, piece.bytes, piece.undefined);
        memory_poke(memory, destination + offset, count, piece.bytes, piece.undefined);
    }
    return true;
}

bool memory_set(Memory *memory, uint64_t destination, Scalar byte, uint64_t size)
{
    if (!memory_allows(memory, destination, size, MAY_WRITE))
        return false;
    for (PageSpan span = {0}; next_span(memory, destination, size, &span);) {
        memory_note_change(memory, span.page);
        memset(span.page->now.bytes + span.start, (uint8_t)byte.bits, span.size);
        memset(span.page->now.undefined + span.start, (uint8_t)byte.undefined, span.size);
    }
    return true;
}

void put_refused_access(Buffer *out, Memory *memory)
{
    uint64_t size = memory->fault.size;
    bool is_read_only = memory_extent(memory, memory->fault.first_refused, 1, MAY_READ);
    put_format(out, "%s of %llu byte%s at 0x%llx %s", memory->fault.right == MAY_READ ? "read" : "write",
               (unsigned long long)size, size == 1 ? "" : "s", (unsigned long long)memory->fault.address,
               is_read_only && size <= LIMIT_RUN_OBJECT_BYTES ? "is to read-only memory"
                                                              : "is out of bounds");
}

void put_missed_area(Buffer *out, const Memory *memory, uint64_t address)
{
    if (address < memory->map->null_end)
        put_string(out, ", near the null pointer");
    else if (is_stack_address(memory, address))
        put_string(out, ", outside the live objects of the stack");
    else if (is_heap_address(memory, address))
        put_string(out, ", outside the live objects of the heap");
}
