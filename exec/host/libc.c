/* The host's C library: the heap, strings, character classes, qsort and exit. */
#include "exec/host/host.h"
#include "support/limits.h"

/* The heap has a free list for each size class, a power of two. Each block follows a header that the program
 * cannot touch. The header holds the object's size, and then either a checksum of its address, while the
 * block is live, or the next free block of the class. */
enum { SIZE_OFFSET = 16, LINK_OFFSET = 8 }; /* Back from the object's address. */

static unsigned size_class(uint64_t size)
{
    return floor_log2(next_power_of_two(MAX(size, OBJECT_GAP)));
}

/* The top bit is set, so that the checksum differs from every link of a free list. */
static uint64_t live_checksum(uint64_t address)
{
    return mix(address, 0) | (uint64_t)1 << 63;
}

uint64_t host_allocate(Host *host, uint64_t size)
{
    if (size > LIMIT_RUN_OBJECT_BYTES)
        return 0;
    uint64_t *first_free = &host->free_blocks[size_class(size)], address = *first_free;
    if (address) {
        *first_free = memory_peek_scalar(host->memory, address - LINK_OFFSET, 8).bits;
    } else {
        uint64_t block = OBJECT_GAP + ((uint64_t)1 << size_class(size));
        if (block > host->memory->map->heap_end - host->memory->map->heap - host->heap_used)
            return 0;
        address = host->memory->map->heap + host->heap_used + OBJECT_GAP;
        host->heap_used += block;
    }
    memory_poke_scalar(host->memory, address - SIZE_OFFSET, 8, (Scalar){.bits = size});
    memory_poke_scalar(host->memory, address - LINK_OFFSET, 8, (Scalar){.bits = live_checksum(address)});
    memory_open(host->memory, address, size);
    return address;
}

/* Returns the size of a live heap object, and complains of any other address. */
static uint64_t allocated_size(HostCall *call, uint64_t address)
{
    Memory *memory = call->host->memory;
    if (is_heap_address(memory, address) &&
        memory_peek_scalar(memory, address - LINK_OFFSET, 8).bits == live_checksum(address))
        return memory_peek_scalar(memory, address - SIZE_OFFSET, 8).bits;
    host_complain(call, "the pointer is not that of a live allocation");
    return 0;
}

static void allocate(HostCall *call)
{
    call->result = host_allocate(call->host, argument(call, 0));
}

static void allocate_zeroed(HostCall *call)
{
    uint64_t size = (uint64_t)MIN(call->arguments[0] * call->arguments[1], UINT64_MAX);
    call->result = host_allocate(call->host, size);
    if (call->result)
        memory_set(call->host->memory, (uint64_t)call->result, (Scalar){0}, size);
}

static void release(HostCall *call)
{
    uint64_t address = argument(call, 0), size = address ? allocated_size(call, address) : 0;
    if (!address || !host_is_running(call))
        return;
    uint64_t *first_free = &call->host->free_blocks[size_class(size)];
    memory_set_rights(call->host->memory, address, size, 0);
    memory_poke_scalar(call->host->memory, address - LINK_OFFSET, 8, (Scalar){.bits = *first_free});
    *first_free = address;
}

static void reallocate(HostCall *call)
{
    uint64_t old = argument(call, 0), old_size = old ? allocated_size(call, old) : 0;
    call->result = host_allocate(call->host, argument(call, 1));
    if (!call->result)
        return;
    host_move(call, (uint64_t)call->result, old, MIN(old_size, argument(call, 1)));
    release(call);
}

/* The variants of the string routines. BOUNDED takes a length, APPENDS copies to the end of the destination,
 * GIVES_END returns the end of the copy, and FROM_END searches backward. */
enum { BOUNDED = 1, APPENDS = 2, GIVES_END = 4, FROM_END = 8 };

static bool has_variant(const HostCall *call, unsigned variant)
{
    return call->routine.row->variant & variant;
}

static uint64_t length_limit(const HostCall *call, unsigned index)
{
    return has_variant(call, BOUNDED) ? argument(call, index) : UINT64_MAX;
}

static void string_length(HostCall *call)
{
    call->result = host_string_length(call, argument(call, 0), length_limit(call, 1));
}

static void compare_strings(HostCall *call)
{
    call->result =
        (Bits128)host_compare(call, argument(call, 0), argument(call, 1), length_limit(call, 2), true);
}

static void copy_string(HostCall *call)
{
    uint64_t start = argument(call, 0),
             length = host_string_length(call, argument(call, 1), length_limit(call, 2));
    if (has_variant(call, APPENDS))
        start += host_string_length(call, start, UINT64_MAX);
    host_move(call, start, argument(call, 1), length);
    /* strncpy pads with NULs up to its bound, and the others store one NUL. */
    uint64_t end = has_variant(call, BOUNDED) && !has_variant(call, APPENDS) ? argument(call, 2) : length + 1;
    for (uint64_t i = length; i < end && host_is_running(call); i++)
        host_store(call, start + i, 8, 0);
    call->result = has_variant(call, GIVES_END) ? start + length : argument(call, 0);
}

static void copy_to_end(HostCall *call)
{
    host_move(call, argument(call, 0), argument(call, 1), argument(call, 2));
    call->result = argument(call, 0) + argument(call, 2);
}

static void find_byte(HostCall *call)
{
    uint64_t start = argument(call, 0);
    uint64_t size =
        has_variant(call, BOUNDED) ? argument(call, 2) : host_string_length(call, start, UINT64_MAX) + 1;
    for (uint64_t i = 0; i < size && !call->result && host_is_running(call); i++) {
        uint64_t address = start + (has_variant(call, FROM_END) ? size - 1 - i : i);
        if (host_load(call, address, 8) == call->arguments[1])
            call->result = address;
    }
}

static void find_string(HostCall *call)
{
    uint64_t start = argument(call, 0), length = host_string_length(call, start, UINT64_MAX);
    uint64_t wanted = host_string_length(call, argument(call, 1), UINT64_MAX);
    for (uint64_t i = 0; i + wanted <= length && !call->result; i++)
        if (!host_compare(call, start + i, argument(call, 1), wanted, false))
            call->result = start + i;
}

// clang-format off
enum { DIGITS, UPPER, LOWER, LETTERS, ALPHANUMERIC, SPACES, PRINTABLE };
/* Each class is a list of ranges, each given by its first and last character. */
static const char *const character_classes[] = {"09", "AZ", "az", "AZaz", "09AZaz", "\t\r  ", " ~"};
// clang-format on

static bool is_of_class(uint64_t character, unsigned class)
{
    for (const char *range = character_classes[class]; *range; range += 2)
        if (character >= (uint64_t)range[0] && character <= (uint64_t)range[1])
            return true;
    return false;
}

static void classify(HostCall *call)
{
    call->result = is_of_class(argument(call, 0), call->routine.row->variant);
}

/* toupper and tolower. The variant is the class of the letters that change. */
static void change_case(HostCall *call)
{
    call->result =
        argument(call, 0) ^ (is_of_class(argument(call, 0), call->routine.row->variant) ? 'a' - 'A' : 0);
}

static void read_decimal(HostCall *call)
{
    uint64_t at = argument(call, 0);
    while (is_of_class((uint64_t)host_load(call, at, 8), SPACES))
        at++;
    Bits128 sign = host_load(call, at, 8);
    if (sign == '-' || sign == '+')
        at++;
    for (; is_digit((char)host_load(call, at, 8)); at++)
        call->result = call->result * 10 + host_load(call, at, 8) - '0';
    call->result = sign == '-' ? -call->result : call->result;
}

static void swap_bytes(HostCall *call, uint64_t a, uint64_t b, uint64_t size)
{
    for (uint64_t i = 0; i < size && host_is_running(call); i++) {
        Scalar x, y;
        Memory *memory = call->host->memory;
        if (!memory_load(memory, a + i, 1, &x) || !memory_load(memory, b + i, 1, &y) ||
            !memory_store(memory, a + i, 1, y) || !memory_store(memory, b + i, 1, x))
            call->status = HOST_BAD_ACCESS;
    }
}

/* qsort, as a Shell sort. The comparison is the program's code, so this function returns HOST_CALLS_BACK for
 * each one, and is run again with the result. Element `next` is being inserted among those a multiple of
 * `gap` before it, and has moved down to `place`. */
static void sort(HostCall *call)
{
    uint64_t base = argument(call, 0), count = argument(call, 1), size = argument(call, 2);
    uint64_t *gap = &call->progress[0], *next = &call->progress[1], *place = &call->progress[2];
    if (!*gap) { /* The first run. */
        *place = *next = *gap = count / 3 + 1;
    } else if (call->callee_result > 0) {
        swap_bytes(call, call->callee_arguments[0], call->callee_arguments[1], size);
        *place -= *gap;
    } else {
        *place = 0;
    }
    if (*place < *gap) /* The element is in place. */
        *place = ++*next;
    if (*next >= count && *gap > 1) /* The pass with this gap is complete. */
        *place = *next = *gap = *gap / 3 + 1;
    if (*next >= count || !host_is_running(call))
        return;
    call->status = HOST_CALLS_BACK;
    call->callee = argument(call, 3);
    call->callee_arguments[0] = base + (*place - *gap) * size;
    call->callee_arguments[1] = base + *place * size;
}

/* __tls_get_addr. The linker fills a variable's entry in the GOT with its address, as there is only one
 * thread. */
static void find_thread_variable(HostCall *call)
{
    call->result = host_load(call, argument(call, 0), host_word_bits(call->host));
}

static void end_program(HostCall *call)
{
    call->status = HOST_EXITED;
    call->result = call->arguments[0];
}

// clang-format off
/* Columns: name, signature (see mir/libcalls.def), function, variant. */
static const RoutineRow rows[] = {
    {"malloc",  "pl",    allocate},
    {"calloc",  "pll",   allocate_zeroed},
    {"realloc", "ppl",   reallocate},
    {"free",    "vp",    release},
    {"mempcpy", "pppl",  copy_to_end},
    {"memchr",  "ppbl",  find_byte, BOUNDED},
    {"strchr",  "ppb",   find_byte},
    {"strrchr", "ppb",   find_byte, FROM_END},
    {"strstr",  "ppp",   find_string},
    {"strlen",  "lp",    string_length},
    {"strnlen", "lpl",   string_length, BOUNDED},
    {"strcmp",  "ipp",   compare_strings},
    {"strncmp", "ippl",  compare_strings, BOUNDED},
    {"strcpy",  "ppp",   copy_string},
    {"stpcpy",  "ppp",   copy_string, GIVES_END},
    {"strncpy", "pppl",  copy_string, BOUNDED},
    {"strcat",  "ppp",   copy_string, APPENDS},
    {"strncat", "pppl",  copy_string, APPENDS | BOUNDED},
    {"isdigit", "ii",    classify, DIGITS},
    {"isupper", "ii",    classify, UPPER},
    {"islower", "ii",    classify, LOWER},
    {"isalpha", "ii",    classify, LETTERS},
    {"isalnum", "ii",    classify, ALPHANUMERIC},
    {"isspace", "ii",    classify, SPACES},
    {"isprint", "ii",    classify, PRINTABLE},
    {"toupper", "ii",    change_case, LOWER},
    {"tolower", "ii",    change_case, UPPER},
    {"atoi",    "ip",    read_decimal},
    {"atol",    "lp",    read_decimal},
    {"qsort",   "vpllp", sort},
    {"__tls_get_addr", "pp", find_thread_variable},
    {"exit",    "vi",    end_program},
    {"_exit",   "vi",    end_program},
    {"_Exit",   "vi",    end_program},
};
// clang-format on

const RoutineTable libc_routines = TABLE_OF(rows);
