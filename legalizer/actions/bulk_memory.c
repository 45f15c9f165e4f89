/* memcpy, memmove and memset in line. The bytes go in the widest pieces that both addresses are aligned for,
 * in the order of their addresses, and each byte is read and written once. BPF's verifier shapes the rest: it
 * wants constant offsets into the stack, so constant lengths are unrolled a long way, and it can bound a loop
 * that counts an index but not one that compares pointers. */
#include "legalizer/actions/runtime.h"
#include "mir/analysis/known_bits.h"

enum {
    LONGEST_UNROLLED = 1024, /* Bytes. */
    LONGEST_KNOWN = 64,  /* Bytes of a constant that are stored as numbers even if loads would be as wide. */
    MOST_HELD = 16,      /* The pieces that a memmove loads before it stores any. */
    STACK_ALIGNMENT = 8, /* What a stack object can have without realigning the stack. */
};

typedef struct Side {
    Register address;
    uint64_t alignment;
    unsigned flags;
    FrameObject *object; /* Set if `alignment` counts on a stack object that does not have it yet. */
} Side;

typedef struct Bulk {
    Side to, from; /* A memset has no address in `from`. */
    uint64_t width;
    Register fill; /* The byte of a memset, repeated to the width. */
    Register length;
    bool is_constant;
    uint64_t size;
    const Symbol *known; /* If set, the source is this constant from `known_offset` on, and needs no loads. */
    uint64_t known_offset;
} Bulk;

static uint64_t lowest_one(uint64_t value)
{
    return value & (0 - value);
}

static uint32_t length_position(const Instruction *instruction)
{
    return instruction->opcode == G_BZERO ? 1 : 2;
}

static Side side_of(const Function *function, const Instruction *instruction, uint32_t position)
{
    Side side = {register_at(instruction, position), 1, 0, NULL};
    for (const MemOperand *access = instruction->access; access; access = access->next) {
        side.flags |= access->flags & ACCESS_VOLATILE;
        if (access->flags & (position ? ACCESS_LOAD : ACCESS_STORE))
            side.alignment = mem_operand_alignment(access);
    }
    Placement placement = placement_of(function, side.address);
    uint64_t possible =
        lowest_one((placement.object ? STACK_ALIGNMENT : placement.alignment) | placement.offset);
    if (possible > side.alignment) {
        side.alignment = possible;
        side.object = placement.object;
    }
    return side;
}

/* A loader may write to a constant in a section of its own, and a linker to a weak one or a relocation. */
static void find_known_source(const Function *function, Bulk *bulk)
{
    Placement placement = placement_of(function, bulk->from.address);
    const Instruction *def = register_def(function, placement.base);
    if (def->opcode != G_GLOBAL_VALUE || def->operands[1].kind != OPERAND_GLOBAL || bulk->from.flags)
        return;
    const Symbol *symbol = def->operands[1].symbol;
    if (symbol->is_constant && symbol->is_defined && symbol->linkage <= LINKAGE_PRIVATE &&
        !symbol->section.length && !symbol->relocations.count && !symbol->has_unknown_data &&
        placement.offset <= symbol->size && bulk->size <= symbol->size - placement.offset) {
        bulk->known = symbol;
        bulk->known_offset = placement.offset;
    }
}

static Bulk bulk_of(const Function *function, const Instruction *instruction)
{
    Bulk bulk = {.to = side_of(function, instruction, 0),
                 .length = register_at(instruction, length_position(instruction))};
    bulk.width = MIN(bulk.to.alignment, lowest_one(type_bytes(module_pointer_type(function->module))));
    Wide size;
    bulk.is_constant = is_wide_constant(function, bulk.length, &size) && wide_active_bits(size) < 64;
    if (bulk.is_constant) {
        bulk.size = wide_word(size, 0);
        bulk.width = MIN(bulk.width, (uint64_t)1 << floor_log2(bulk.size));
    }
    if (opcode_is(instruction->opcode, LOADS)) {
        bulk.from = side_of(function, instruction, 1);
        if (bulk.is_constant &&
            bulk.size <= (bulk.from.alignment < bulk.width ? LONGEST_UNROLLED : LONGEST_KNOWN))
            find_known_source(function, &bulk);
        bulk.width = bulk.known ? bulk.width : MIN(bulk.width, bulk.from.alignment);
    }
    return bulk;
}

uint64_t bulk_store_count(const Function *function, const Instruction *instruction)
{
    Bulk bulk = bulk_of(function, instruction);
    return bulk.is_constant ? bulk.size / bulk.width + (uint64_t)__builtin_popcountll(bulk.size % bulk.width)
                            : UINT64_MAX;
}

/* ---- Pieces ---- */

static Type offset_type(const Builder *b, const Side *side)
{
    return layout_index_type(&b->function->module->layout, type_of(b, side->address));
}

static Value address_in(Builder *b, const Side *side, Value offset)
{
    return pointer_add(b, side->address, resize(b, G_ZEXT, offset_type(b, side), offset));
}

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

static Register known_piece(Builder *b, const Bulk *bulk, uint64_t offset, uint64_t width)
{
    const Module *module = b->function->module;
    uint64_t piece = 0;
    for (uint64_t i = 0; i < width; i++)
        piece |= (uint64_t)initial_byte(module, bulk->known, bulk->known_offset + offset + i)
                 << 8 * (module->layout.is_big_endian ? width - 1 - i : i);
    return build_constant(b, scalar_type(8 * width), (int64_t)piece);
}

static Register read_piece(Builder *b, const Bulk *bulk, Value offset, uint64_t width)
{
    Type type = scalar_type(8 * width);
    if (!bulk->from.address)
        return build_resize(b, G_ANYEXT, type, bulk->fill);
    return build_load(b, G_LOAD, type, address_in(b, &bulk->from, offset),
                      mem_operand_make(bulk->from.flags, type, width));
}

static void write_piece(Builder *b, const Bulk *bulk, Value offset, Register piece)
{
    Type type = type_of(b, piece);
    build_store(b, piece, address_in(b, &bulk->to, offset),
                mem_operand_make(bulk->to.flags, type, type_bytes(type)));
}

/* The bytes from `start`, which is aligned, to `end`. Up to `held` pieces are read before they are written.
 */
static void move_unrolled(Builder *b, const Bulk *bulk, uint64_t start, uint64_t end, bool is_backward,
                          uint32_t held)
{
    while (start < end) {
        Value offsets[MOST_HELD];
        Register pieces[MOST_HELD];
        uint32_t count = 0;
        for (; count < held && start < end; count++) {
            uint64_t width =
                MIN(bulk->width, is_backward ? lowest_one(end) : (uint64_t)1 << floor_log2(end - start));
            uint64_t offset = is_backward ? end - width : start;
            offsets[count] = constant(b, offset_type(b, &bulk->to), (int64_t)offset);
            pieces[count] = bulk->known ? known_piece(b, bulk, offset, width)
                                        : read_piece(b, bulk, offsets[count], width);
            start += is_backward ? 0 : width;
            end -= is_backward ? width : 0;
        }
        for (uint32_t i = 0; i < count; i++)
            write_piece(b, bulk, offsets[i], pieces[i]);
    }
}

/* Both bounds are multiples of the width. */
static void move_in_loop(Builder *b, const Bulk *bulk, Register start, Register end, uint64_t width,
                         bool is_backward)
{
    Block *head = b->block, *done = split_at_builder(b), *loop = block_create(b->function, head);
    build_branch_if(b, bulk->is_constant ? NO_REGISTER : compare(b, ICMP_ULT, start, end), loop,
                    bulk->is_constant ? loop : done);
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

/* The whole pieces, and the bytes that are left after them. */
static void move_all(Builder *b, const Bulk *bulk, bool is_backward)
{
    if (bulk->is_constant && bulk->size <= LONGEST_UNROLLED) {
        move_unrolled(b, bulk, 0, bulk->size, is_backward, 1);
        return;
    }
    Register zero = build_constant(b, offset_type(b, &bulk->to), 0);
    Register end = build_resize(b, G_ZEXT, type_of(b, zero), bulk->length);
    Register middle = emit(b, band(b, end, like(b, end, -(int64_t)bulk->width)));
    if (!is_backward)
        move_in_loop(b, bulk, zero, middle, bulk->width, false);
    if (bulk->is_constant)
        move_unrolled(b, bulk, bulk->size - bulk->size % bulk->width, bulk->size, is_backward, 1);
    else if (bulk->width > 1)
        move_in_loop(b, bulk, middle, end, 1, is_backward);
    if (is_backward)
        move_in_loop(b, bulk, zero, middle, bulk->width, true);
}

/* Starts from the end at which the destination sticks out, so that no byte is overwritten before it is read.
 */
static void move_overlapping(Builder *b, const Bulk *bulk)
{
    Placement to = placement_of(b->function, bulk->to.address),
              from = placement_of(b->function, bulk->from.address);
    if (to.base == from.base || (to.object && from.object)) { /* Two objects do not overlap at all. */
        move_all(b, bulk, to.object == from.object && (int64_t)to.offset > (int64_t)from.offset);
        return;
    }
    Block *head = b->block, *done = split_at_builder(b);
    Block *upward = block_create(b->function, head), *downward = block_create(b->function, upward);
    Register source = build_reinterpret(b, type_of(b, bulk->to.address), bulk->from.address);
    build_branch_if(b, compare(b, ICMP_UGT, bulk->to.address, source), downward, upward);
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

static void align_object(const Side *side, uint64_t width)
{
    if (side->object)
        side->object->alignment = MAX(side->object->alignment, width);
}

bool lower_bulk_memory(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    Bulk bulk = bulk_of(b->function, instruction);
    if (opcode == G_MEMMOVE &&
        type_bits(type_of(b, bulk.to.address)) != type_bits(type_of(b, bulk.from.address)))
        return false;
    align_object(&bulk.to, bulk.width);
    align_object(&bulk.from, bulk.width);
    if (!bulk.from.address)
        bulk.fill = repeated_byte(b, opcode == G_BZERO ? constant(b, s8, 0) : register_at(instruction, 1),
                                  bulk.width);
    if (opcode != G_MEMMOVE || bulk.known)
        move_all(b, &bulk, false);
    else if (bulk_store_count(b->function, instruction) <= MOST_HELD)
        move_unrolled(b, &bulk, 0, bulk.size, false, MOST_HELD);
    else
        move_overlapping(b, &bulk);
    return replace_results(legalizer, instruction, NULL, 0);
}

/* No length exceeds the address space, and only the low byte of a memset's value counts. */
bool resize_bulk_operand(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Function *function = legalizer->function;
    uint32_t needed =
        index == length_position(instruction) ? type_bits(type_at(function, instruction, 0)) : 8;
    bool is_wider = type_bits(type) > type_bits(type_at(function, instruction, index));
    return (is_wider || type_bits(type) >= needed) &&
           convert_operands(legalizer, instruction,
                            (Conversion){1U << index, type, is_wider ? G_ZEXT : G_TRUNC, 0});
}
