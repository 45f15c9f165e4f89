/* The memory of a running program. Each byte has a value, a mask of its undefined bits, and the rights to
 * read and write it. The bytes between objects give no rights, so an access that leaves its object is caught.
 * Pages are created when they are first touched. An undefined bit holds junk: a pseudo-random value from the
 * run's seed, so that code which relies on it goes wrong. */
#ifndef EXEC_HOST_MEMORY_H
#define EXEC_HOST_MEMORY_H

#include "support/buffer.h"
#include "support/hash_set.h"

/* The address map, which fits 32 bits. Nothing is stored at the addresses of code. */
enum {
    NULL_AREA_END = 0x00010000,
    LABELS_START = 0x00100000, /* Blocks whose address the IR takes. */
    BLOCKS_START = 0x01000000, /* Entries of jump tables. */
    GLOBALS_START = 0x08000000,
    HEAP_START = 0x40000000,
    HEAP_END = 0x50000000,
    LOCALS_START = 0x60000000, /* Stack objects of fixed size, growing up. */
    LOCALS_END = 0x64000000,
    STACK_END = 0x6c000000,
    STACK_START = 0x70000000, /* Arguments and dynamic objects, growing down. */
    OBJECT_GAP = 16,
    PAGE_BYTES = 1024,
    RECENT_PAGES = 64,
};

/* The same areas as data, since a machine with 16-bit pointers needs others. */
typedef struct AddressMap {
    uint32_t null_end, labels, blocks, globals, heap, heap_end, locals, locals_end, stack_end, stack;
    uint32_t inputs, input_bytes; /* Random input pointers lead to areas of this size, from `inputs` on. */
} AddressMap;

const AddressMap *address_map_for(uint32_t pointer_bits);

enum { MAY_READ = 1, MAY_WRITE = 2 };

typedef struct PageContents {
    uint8_t bytes[PAGE_BYTES], undefined[PAGE_BYTES];
} PageContents;

typedef struct Page {
    uint64_t address;
    PageContents *saved;         /* The contents from before the page was put on Memory.changed. */
    bool is_watched, is_changed; /* The first write to a watched page saves its contents. */
    PageContents now;
    uint8_t rights[PAGE_BYTES];
} Page;

typedef struct Memory {
    Arena arena;
    const AddressMap *map; /* By default, the map for 32-bit pointers. */
    bool is_big_endian;
    uint64_t junk_state;
    uint64_t traffic; /* How many bytes have been accessed or allocated, as a measure of work. */
    /* Initializes a new page, which starts as zeros without rights. May be NULL. */
    void (*fill)(void *user, Page *page);
    void *user;

    HashSet pages;
    Page *recent[RECENT_PAGES];
    ARRAY(Page *) changed; /* The watched pages that have been written. */

    struct {
        uint64_t address, size, first_refused;
        unsigned right;
    } fault; /* The last access that was refused. */
} Memory;

/* Up to eight bytes as a number, with a mask of its undefined bits. */
typedef struct Scalar {
    uint64_t bits, undefined;
} Scalar;

/* Hashes two words. All seeded pseudo-random values of a run come from this function. */
static inline uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a ^ a >> 29) * 0x9e3779b97f4a7c15 + b + 1;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
}

static inline uint64_t next_junk(Memory *memory)
{
    return mix(0, memory->junk_state++);
}

static inline bool is_stack_address(const Memory *memory, uint64_t address)
{
    return address >= memory->map->locals && address < memory->map->stack;
}

static inline bool is_heap_address(const Memory *memory, uint64_t address)
{
    return address >= memory->map->heap && address < memory->map->heap_end;
}

/* The intersection of a page and an address range: its size, and its offset in each. */
typedef struct Overlap {
    size_t in_page, size;
    uint64_t in_range;
} Overlap;

static inline Overlap overlap(const Page *page, uint64_t address, uint64_t size)
{
    uint64_t start = MAX(address, page->address), end = MIN(address + size, page->address + PAGE_BYTES);
    return start < end ? (Overlap){start - page->address, end - start, start - address} : (Overlap){0};
}

/* To free the memory, clear its arena. */
Memory memory_make(Context *context, bool is_big_endian, uint64_t seed);

/* The slow path of memory_page. `address` is the start of the page. */
Page *memory_find_page(Memory *memory, uint64_t address);

/* Returns the page that holds the address, or NULL if the host is out of memory. */
static inline Page *memory_page(Memory *memory, uint64_t address)
{
    Page *page = memory->recent[address / PAGE_BYTES % RECENT_PAGES];
    address -= address % PAGE_BYTES;
    return page && page->address == address ? page : memory_find_page(memory, address);
}

/* Must be called before each write to a page. */
void memory_note_change(Memory *memory, Page *page);
void memory_fill_with_junk(Memory *memory, uint8_t *bytes, size_t count);

/* Allocates a writable object at the address, with undefined contents. */
void memory_open(Memory *memory, uint64_t address, uint64_t size);
void memory_set_rights(Memory *memory, uint64_t address, uint64_t size, unsigned rights);
/* Returns how many consecutive bytes from `address` give the right, up to `most`. */
uint64_t memory_extent(Memory *memory, uint64_t address, uint64_t most, unsigned right);
/* Tests whether all the bytes give the right, and sets `fault` if not. */
bool memory_allows(Memory *memory, uint64_t address, uint64_t size, unsigned right);

/* These four read and write without checking rights. `undefined` may be NULL. */
void memory_peek(Memory *memory, uint64_t address, size_t size, uint8_t *bytes, uint8_t *undefined);
void memory_poke(Memory *memory, uint64_t address, size_t size, const uint8_t *bytes,
                 const uint8_t *undefined);
Scalar memory_peek_scalar(Memory *memory, uint64_t address, unsigned size);
void memory_poke_scalar(Memory *memory, uint64_t address, unsigned size, Scalar value);

/* These four return false, and change nothing, if a right is missing. */
bool memory_load(Memory *memory, uint64_t address, unsigned size, Scalar *value);
bool memory_store(Memory *memory, uint64_t address, unsigned size, Scalar value);
bool memory_move(Memory *memory, uint64_t destination, uint64_t source, uint64_t size);
bool memory_set(Memory *memory, uint64_t destination, Scalar byte, uint64_t size);

/* Describes the access in `fault`. */
void put_refused_access(Buffer *out, Memory *memory);
/* Continues that description with the area of the address map in which the address lies, if any. */
void put_missed_area(Buffer *out, const Memory *memory, uint64_t address);

#endif
