/* Expands memcpy, memmove and memset in line, as loads and stores. The bytes move in the widest pieces for
 * which both addresses are aligned, and each byte is read and written once.
 *
 * A short constant length is unrolled, so that all offsets are constants. Any other length becomes a loop
 * that counts an index instead of comparing pointers. A static verifier, such as BPF's, can follow both. */
#include "legalizer/actions/runtime.h"
#include "mir/analysis/known_bits.h"

enum {
    LONGEST_UNROLLED = 1024, /* In bytes. Past this length, a loop is used to bound the size of the code. */
    /* A constant source of up to this many bytes is stored as immediates, even if loads would be as wide. */
    LONGEST_FOLDED_CONSTANT = 64,
    MOST_BUFFERED_PIECES = 16, /* A memmove of up to this many pieces loads them all before it stores any. */
    STACK_ALIGNMENT = 8,       /* The alignment that a stack object can have without realigning the stack. */
};

typedef struct BulkPointer {
    Register address;
    uint64_t alignment;
    unsigned flags;      /* ACCESS_VOLATILE or 0. */
    FrameObject *object; /* Set if `alignment` holds only once this stack object's alignment is raised. */
} BulkPointer;

typedef struct BulkOperation {
    BulkPointer dst, src; /* For a memset, src.address is NO_REGISTER. */
    uint64_t width;       /* The size of a piece, in bytes. */
    Register fill;        /* The byte of a memset, repeated to the width. */
    Register length;
    bool has_constant_length;
    uint64_t size;               /* The constant length. */
    const Symbol *initializer;   /* If set, the source is this global's constant data, and needs no loads. */
    uint64_t initializer_offset; /* Where in that data the source starts. */
} BulkOperation;

static uint64_t lowest_set_bit(uint64_t value)
{
    return value & (0 - value);
}

static uint32_t length_position(const Instruction *instruction)
{
    return instruction->opcode == G_BZERO ? 1 : 2;
}

/* Describes the destination (position 0) or source (1), with the best alignment that it can have. */
static BulkPointer bulk_pointer_of(const Function *function, const Instruction *instruction,
                                   uint32_t position)
{
    BulkPointer pointer = {register_at(instruction, position), 1, 0, NULL};
    for (const MemOperand *access = instruction->access; access; access = access->next) {
        pointer.flags |= access->flags & ACCESS_VOLATILE;
        if (access->flags & (position ? ACCESS_LOAD : ACCESS_STORE))
            pointer.alignment = mem_operand_alignment(access);
    }
    BaseOffset origin = base_offset_of(function, pointer.address);
    uint64_t possible = lowest_set_bit((origin.object ? STACK_ALIGNMENT : origin.alignment) | origin.offset);
    if (possible > pointer.alignment) {
        pointer.alignment = possible;
        pointer.object = origin.object;
    }
    return pointer;
}

/* Sets `initializer` if the source's bytes are known at compile time. They are unknown if the global has a
 * named section (a loader may write to it), may be replaced by the linker, or has relocations. */
static void find_constant_source(const Function *function, BulkOperation *bulk)
{
    BaseOffset origin = base_offset_of(function, bulk->src.address);
    const Instruction *def = register_def(function, origin.base);
    if (def->opcode != G_GLOBAL_VALUE || def->operands[1].kind != OPERAND_GLOBAL || bulk->src.flags)
        return;
    const Symbol *symbol = def->operands[1].symbol;
    if (symbol->is_constant && symbol->is_defined && symbol->linkage <= LINKAGE_PRIVATE &&
        !symbol->section.length && !symbol->relocations.count && !symbol->has_unknown_data &&
        origin.offset <= symbol->size && bulk->size <= symbol->size - origin.offset) {
        bulk->initializer = symbol;
        bulk->initializer_offset = origin.offset;
    }
}

/* Describes a memcpy, memmove or memset, and chooses the width of its pieces. */
static BulkOperation bulk_of(const Function *function, const Instruction *instruction)
{
    BulkOperation bulk = {.dst = bulk_pointer_of(function, instruction, 0),
                          .length = register_at(instruction, length_position(instruction))};
    bulk.width = MIN(bulk.dst.alignment, lowest_set_bit(type_bytes(module_pointer_type(function->module))));
    Wide size;
    bulk.has_constant_length = is_wide_constant(function, bulk.length, &size) && wide_active_bits(size) < 64;
    if (bulk.has_constant_length) {
        bulk.size = wide_word(size, 0);
        bulk.width = MIN(bulk.width, (uint64_t)1 << floor_log2(bulk.size));
    }
    if (opcode_is(instruction->opcode, LOADS)) {
        bulk.src = bulk_pointer_of(function, instruction, 1);
        bool needs_narrow_loads = bulk.src.alignment < bulk.width;
        if (bulk.has_constant_length &&
            bulk.size <= (needs_narrow_loads ? LONGEST_UNROLLED : LONGEST_FOLDED_CONSTANT))
            find_constant_source(function, &bulk);
        bulk.width = bulk.initializer ? bulk.width : MIN(bulk.width, bulk.src.alignment);
    }
    return bulk;
}

/* Returns how many stores lower_bulk_memory would execute, or UINT64_MAX if the length is not constant. */
static uint64_t bulk_store_count(const Function *function, const Instruction *instruction)
{
    BulkOperation bulk = bulk_of(function, instruction);
    return bulk.has_constant_length
               ? bulk.size / bulk.width + (uint64_t)__builtin_popcountll(bulk.size % bulk.width)
               : UINT64_MAX;
}

static Type offset_type(const Builder *b, const BulkPointer *pointer)
{
    return layout_index_type(&b->function->module->layout, type_of(b, pointer->address));
}

static Value address_in(Builder *b, const BulkPointer *pointer, Value offset)
{
    return pointer_add(b, pointer->address, resize(b, G_ZEXT, offset_type(b, pointer), offset));
}

/* Returns a byte of a global's initializer. The bytes between its runs of data are zero. */
static uint8_t initial_byte(const Module *module, const Symbol *symbol, uint64_t offset)
{
    for (uint32_t low = 0, high = symbol->runs.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const DataRun *run = &symbol->runs.items[middle];
        if (offset < run->offset)
            high = middle;
        else if (offset - run->offset >= run->size)
            low = middle + 1;
        else
            return (uint8_t)module->data.data[run->start + (offset - run->offset)];
    }
    return 0;
}

/* Builds `width` bytes of the source's initializer as a constant, in the target's byte order. */
static Register constant_piece(Builder *b, const BulkOperation *bulk, uint64_t offset, uint64_t width)
{
    const Module *module = b->function->module;
    uint64_t piece = 0;
    for (uint64_t i = 0; i < width; i++)
        piece |= (uint64_t)initial_byte(module, bulk->initializer, bulk->initializer_offset + offset + i)
                 << 8 * (module->layout.is_big_endian ? width - 1 - i : i);
    return build_constant(b, scalar_type(8 * width), (int64_t)piece);
}

/* Loads a piece of the source. For a memset, returns the fill instead. */
static Register read_piece(Builder *b, const BulkOperation *bulk, Value offset, uint64_t width)
{
    Type type = scalar_type(8 * width);
    if (!bulk->src.address)
        return build_resize(b, G_ANYEXT, type, bulk->fill);
    return build_load(b, G_LOAD, type, address_in(b, &bulk->src, offset),
                      mem_operand_make(bulk->src.flags, type, width));
}

static void write_piece(Builder *b, const BulkOperation *bulk, Value offset, Register piece)
{
    Type type = type_of(b, piece);
    build_store(b, piece, address_in(b, &bulk->dst, offset),
                mem_operand_make(bulk->dst.flags, type, type_bytes(type)));
}

/* Moves the bytes from the aligned offset `start` to `end`. Up to `buffered` pieces are read before any of
 * them is written. */
static void move_unrolled(Builder *b, const BulkOperation *bulk, uint64_t start, uint64_t end,
                          bool is_backward, uint32_t buffered)
{
    while (start < end) {
        Value offsets[MOST_BUFFERED_PIECES];
        Register pieces[MOST_BUFFERED_PIECES];
        uint32_t count = 0;
        for (; count < buffered && start < end; count++) {
            uint64_t width =
                MIN(bulk->width, is_backward ? lowest_set_bit(end) : (uint64_t)1 << floor_log2(end - start));
            uint64_t offset = is_backward ? end - width : start;
            offsets[count] = constant(b, offset_type(b, &bulk->dst), (int64_t)offset);
            pieces[count] = bulk->initializer ? constant_piece(b, bulk, offset, width)
                                              : read_piece(b, bulk, offsets[count], width);
            if (is_backward)
                end -= width;
            else
                start += width;
        }
        for (uint32_t i = 0; i < count; i++)
            write_piece(b, bulk, offsets[i], pieces[i]);
    }
}

/* Moves the bytes from `start` to `end`, which are multiples of the width. With a constant length the range
 * is known not to be empty, so the loop needs no guard. */
static void move_in_loop(Builder *b, const BulkOperation *bulk, Register start, Register end, uint64_t width,
                         bool is_backward)
{
    Block *head = b->block, *done = split_at_builder(b), *loop = block_create(b->function, head);
    if (bulk->has_constant_length)
        build_branch(b, loop);
    else
        build_branch_if(b, compare(b, ICMP_ULT, start, end), loop, done);
    builder_move(b, loop, NULL);
    Instruction *phi = build_phi(b, loop, type_of(b, start), 2);
    Value index = register_at(phi, 0),
          next = add(b, index, like(b, index, is_backward ? -(int64_t)width : (int64_t)width));
    Value offset = is_backward ? next : index;
    write_piece(b, bulk, offset, read_piece(b, bulk, offset, width));
    add_incoming(b->function, phi, is_backward ? end : start, head);
    add_incoming(b->function, phi, emit(b, next), loop);
    build_branch_if(b, is_backward ? compare(b, ICMP_UGT, next, start) : compare(b, ICMP_ULT, next, end),
                    loop, done);
    builder_move(b, done, done->first);
}

/* Moves the whole pieces, and the tail of bytes that follows them. A backward move starts with the tail. */
static void move_all(Builder *b, const BulkOperation *bulk, bool is_backward)
{
    if (bulk->has_constant_length && bulk->size <= LONGEST_UNROLLED) {
        move_unrolled(b, bulk, 0, bulk->size, is_backward, 1);
        return;
    }
    Register zero = build_constant(b, offset_type(b, &bulk->dst), 0);
    Register end = build_resize(b, G_ZEXT, type_of(b, zero), bulk->length);
    Register middle = emit(b, band(b, end, like(b, end, -(int64_t)bulk->width)));
    if (!is_backward)
        move_in_loop(b, bulk, zero, middle, bulk->width, false);
    if (bulk->has_constant_length)
        move_unrolled(b, bulk, bulk->size - bulk->size % bulk->width, bulk->size, is_backward, 1);
    else if (bulk->width > 1)
        move_in_loop(b, bulk, middle, end, 1, is_backward);
    if (is_backward)
        move_in_loop(b, bulk, zero, middle, bulk->width, true);
}

/* Expands a memmove. It runs backward if the destination lies above the source, so that no byte is
 * overwritten before it is read. Unless the addresses have a known relation, the direction is chosen at run
 * time. */
static void move_overlapping(Builder *b, const BulkOperation *bulk)
{
    BaseOffset dst = base_offset_of(b->function, bulk->dst.address),
               src = base_offset_of(b->function, bulk->src.address);
    if (dst.base == src.base || (dst.object && src.object)) { /* Distinct objects never overlap. */
        move_all(b, bulk, dst.object == src.object && (int64_t)dst.offset > (int64_t)src.offset);
        return;
    }
    Block *head = b->block, *done = split_at_builder(b);
    Block *upward = block_create(b->function, head), *downward = block_create(b->function, upward);
    Register source_address = build_reinterpret(b, type_of(b, bulk->dst.address), bulk->src.address);
    build_branch_if(b, compare(b, ICMP_UGT, bulk->dst.address, source_address), downward, upward);
    for (int is_backward = 0; is_backward < 2; is_backward++) {
        Block *block = is_backward ? downward : upward;
        builder_move(b, block, NULL);
        build_branch(b, done);
        builder_move(b, block, block->first);
        move_all(b, bulk, is_backward);
    }
    builder_move(b, done, done->first);
}

static Register repeated_byte(Builder *b, Value byte, uint64_t width)
{
    Value fill = resize(b, G_ZEXT, scalar_type(8 * width), resize(b, G_ZEXT, s8, byte));
    for (uint64_t done = 1; done < width; done *= 2)
        fill = bor(b, fill, shl_by(b, fill, 8 * done));
    return emit(b, fill);
}

static void align_object(const BulkPointer *pointer, uint64_t width)
{
    if (pointer->object)
        pointer->object->alignment = MAX(pointer->object->alignment, width);
}

bool lower_bulk_memory(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    BulkOperation bulk = bulk_of(b->function, instruction);
    if (opcode == G_MEMMOVE &&
        type_bits(type_of(b, bulk.dst.address)) != type_bits(type_of(b, bulk.src.address)))
        return false;
    align_object(&bulk.dst, bulk.width);
    align_object(&bulk.src, bulk.width);
    if (!bulk.src.address)
        bulk.fill = repeated_byte(b, opcode == G_BZERO ? constant(b, s8, 0) : register_at(instruction, 1),
                                  bulk.width);
    if (opcode != G_MEMMOVE || bulk.initializer)
        move_all(b, &bulk, false);
    else if (bulk_store_count(b->function, instruction) <= MOST_BUFFERED_PIECES)
        move_unrolled(b, &bulk, 0, bulk.size, false, MOST_BUFFERED_PIECES);
    else
        move_overlapping(b, &bulk);
    return erase_replaced(legalizer, instruction);
}

/* Resizes the length, or the value of a memset. A length never exceeds the address space, and only the low
 * byte of the value counts. */
bool resize_bulk_operand(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Function *function = legalizer->function;
    uint32_t needed =
        index == length_position(instruction) ? type_bits(type_at(function, instruction, 0)) : 8;
    bool is_wider = type_bits(type) > type_bits(type_at(function, instruction, index));
    return (is_wider || type_bits(type) >= needed) &&
           convert_operands(legalizer, instruction, 1U << index, type, is_wider ? G_ZEXT : G_TRUNC, 0);
}

bool lower_short_bulk_memory(Legalizer *legalizer, Instruction *instruction, uint64_t most_stores)
{
    return bulk_store_count(legalizer->function, instruction) <= most_stores
               ? lower(legalizer, instruction)
               : libcall(legalizer, instruction);
}
