/* Lowers atomic read-modify-write and compare-and-exchange instructions to other atomics, as LLVM's
 * AtomicExpand pass does: to a compare-and-exchange loop, or to an operation on the aligned word that holds a
 * narrow value. The memory operand gives the width of an access; in a wider register the bits above it are
 * undefined. */
#include "legalizer/actions/runtime.h"
#include "mir/semantics/semantics.h"

enum { WORD_BYTES = 4 };

/* G_FENCE's operands are the ordering and the synchronization scope. Scope 0 is `singlethread`. */
bool is_single_thread_fence(const Instruction *fence)
{
    return fence->operands[1].immediate == 0;
}

Register build_atomic_update(Builder *b, Opcode opcode, Value address, Value operand, MemOperand access)
{
    Register pointer = emit(b, address);
    Register value = emit(b, operand);
    Instruction *update = build_instruction(b, opcode, 3);
    Register old = add_result(b->function, update, type_of(b, value));
    add_use(b->function, update, pointer);
    add_use(b->function, update, value);
    access.flags |= ACCESS_LOAD | ACCESS_STORE;
    instruction_set_mem_operand(b->function, update, access);
    return old;
}

/* Returns the value that was found and, for G_ATOMIC_CMPXCHG_WITH_SUCCESS, whether it equalled `expected`. */
static Pair build_cmpxchg(Builder *b, Opcode opcode, Register address, Value expected, Value desired,
                          MemOperand access)
{
    Register old = emit(b, expected);
    Register new = emit(b, desired);
    Instruction *exchange = build_instruction(b, opcode, 5);
    Pair results = {add_result(b->function, exchange, type_of(b, old)), NO_REGISTER};
    if (opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        results.second = add_result(b->function, exchange, s1);
    add_use(b->function, exchange, address);
    add_use(b->function, exchange, old);
    add_use(b->function, exchange, new);
    if (access.failure_ordering == ORDERING_NONE) /* A loop's failed attempt has no visible effect. */
        access.failure_ordering = ORDERING_MONOTONIC;
    instruction_set_mem_operand(b->function, exchange, access);
    return results;
}

/* Returns the value that a G_ATOMICRMW_* opcode stores. */
static Value updated_value(Builder *b, Opcode opcode, Value old, Value operand)
{
    Value one = like(b, old, 1);
    switch (opcode) {
    case G_ATOMICRMW_XCHG: return operand;
    case G_ATOMICRMW_NAND: return bnot(b, band(b, old, operand));
    case G_ATOMICRMW_UINC_WRAP:
        return choose(b, compare(b, ICMP_ULT, old, operand), add(b, old, one), like(b, old, 0));
    case G_ATOMICRMW_UDEC_WRAP: return binary(b, G_UMIN, sub(b, old, one), operand);
    case G_ATOMICRMW_USUB_COND:
        return choose(b, compare(b, ICMP_ULT, old, operand), old, sub(b, old, operand));
    default: return binary(b, combining_opcode(opcode), old, operand);
    }
}

/* The memory that one atomic instruction updates, and the position of the program's value within it. */
typedef struct AtomicLocation {
    Register address;
    MemOperand access;
    Type value_type;
    Register shift; /* The value's bit offset, or NO_REGISTER if the value fills the location. */
} AtomicLocation;

/* Returns the location that the instruction itself names. */
static AtomicLocation own_location(const Function *function, const Instruction *instruction)
{
    uint32_t results = instruction_def_count(instruction), bits = type_bits(instruction->access->type);
    Type type = type_at(function, instruction, 0);
    return (AtomicLocation){register_at(instruction, results),
                            mem_operand_part(instruction->access, scalar_type(bits), 0),
                            type_bits(type) == bits ? type : scalar_type(bits), NO_REGISTER};
}

/* Returns the location's byte offset from the start of its word. The offset is a constant where the alignment
 * is known or can be raised. That is shorter code, and some targets (BPF) forbid masking an address. */
static Value offset_in_word(Builder *b, const AtomicLocation *loc)
{
    Type integer = layout_index_type(&b->function->module->layout, type_of(b, loc->address));
    BaseOffset known = base_offset_of(b->function, loc->address);
    if (known.object) {
        known.object->alignment = known.alignment = MAX(known.alignment, WORD_BYTES);
        known.object->size = round_up(known.object->size, WORD_BYTES);
    }
    if (known.alignment < WORD_BYTES) /* The memory operand may know more. */
        known = (BaseOffset){(uint64_t)1 << loc->access.base_alignment_log2, (uint64_t)loc->access.offset};
    if (known.alignment >= WORD_BYTES)
        return constant(b, integer, (int64_t)(known.offset % WORD_BYTES));
    return band(b, convert(b, G_PTRTOINT, integer, loc->address), constant(b, integer, WORD_BYTES - 1));
}

/* Returns the aligned word that holds a location of one or two bytes. */
static AtomicLocation containing_word(Builder *b, AtomicLocation loc)
{
    Value offset = offset_in_word(b, &loc), position = resize(b, G_ZEXT, s32, offset);
    if (is_big_endian(b))
        position = bxor(b, position, constant(b, s32, WORD_BYTES - type_bytes(loc.value_type)));
    loc.address = emit(b, pointer_add(b, loc.address, negate(b, offset)));
    loc.shift = emit(b, shl_by(b, position, 3)); /* From bytes to bits. */
    loc.access.type = s32;
    loc.access.base = BASE_UNKNOWN;
    loc.access.offset = 0;
    loc.access.base_alignment_log2 = (uint8_t)floor_log2(WORD_BYTES);
    return loc;
}

/* Returns the program's value, given the contents of the whole location. */
static Value extract_value(Builder *b, const AtomicLocation *loc, Value contents)
{
    if (loc->shift)
        contents =
            convert(b, G_TRUNC, scalar_type(type_bits(loc->value_type)), lshr(b, contents, loc->shift));
    return build_reinterpret(b, loc->value_type, contents);
}

/* Shifts the value to its position in the location, with zeros around it. */
static Value position_value(Builder *b, const AtomicLocation *loc, Value value)
{
    value = build_reinterpret(b, scalar_type(type_bits(loc->value_type)), value);
    return loc->shift ? shl(b, convert(b, G_ZEXT, s32, value), loc->shift) : value;
}

static Value other_bytes_mask(Builder *b, const AtomicLocation *loc)
{
    return bnot(b, shl(b, low_ones(b, s32, type_bits(loc->value_type)), loc->shift));
}

/* Returns the location's contents with the program's value replaced by `value`. */
static Value insert_value(Builder *b, const AtomicLocation *loc, Value contents, Value value)
{
    value = position_value(b, loc, value);
    return loc->shift ? bor(b, band(b, contents, other_bytes_mask(b, loc)), value) : value;
}

/* Returns a source operand, resized to the type of the value in memory. */
static Value operand_of(Builder *b, const AtomicLocation *loc, const Instruction *instruction,
                        uint32_t position)
{
    return build_resize(b, G_ANYEXT, loc->value_type, register_at(instruction, position));
}

/* Replaces the instruction's result with the value that the location's old `contents` held. */
static bool replace_with_old(Legalizer *legalizer, Instruction *instruction, const AtomicLocation *loc,
                             Value contents)
{
    Builder *b = &legalizer->builder;
    Value old = extract_value(b, loc, contents);
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), old));
}

typedef struct CmpXchgLoop {
    Block *body, *done;
    Instruction *phi;
    Register guess; /* The contents that the location is expected to have. */
} CmpXchgLoop;

/* Starts the loop, and leaves the builder in its body. The first guess needs no atomic load, since a wrong
 * guess only costs an iteration. */
static CmpXchgLoop begin_cmpxchg_loop(Builder *b, const AtomicLocation *loc)
{
    MemOperand plain = loc->access;
    plain.ordering = plain.failure_ordering = ORDERING_NONE;
    plain.notes = NULL;
    Register first = build_load(b, G_LOAD, plain.type, loc->address, plain);
    CmpXchgLoop loop = {.done = split_at_builder(b)};
    loop.body = block_create(b->function, b->block);
    loop.phi = build_phi(b, loop.body, plain.type, 2);
    loop.guess = register_at(loop.phi, 0);
    add_incoming(b->function, loop.phi, first, b->block);
    build_branch(b, loop.body);
    builder_move(b, loop.body, NULL);
    return loop;
}

/* Closes the loop. Unless `should_exit` holds, the contents that were `found` are the next guess. */
static void end_cmpxchg_loop(Builder *b, const CmpXchgLoop *loop, Register found, Value should_exit)
{
    add_incoming(b->function, loop->phi, found, loop->body);
    build_branch_if(b, should_exit, loop->done, loop->body);
    builder_move(b, loop->done, loop->done->first);
}

/* Expands `old = G_ATOMICRMW_* address, operand` to a compare-and-exchange loop. */
static bool update_in_loop(Legalizer *legalizer, Instruction *instruction, const AtomicLocation *loc)
{
    Builder *b = &legalizer->builder;
    Value operand = operand_of(b, loc, instruction, 2);
    CmpXchgLoop loop = begin_cmpxchg_loop(b, loc);
    Value new = updated_value(b, instruction->opcode, extract_value(b, loc, loop.guess), operand);
    Pair found = build_cmpxchg(b, G_ATOMIC_CMPXCHG_WITH_SUCCESS, loc->address, loop.guess,
                               insert_value(b, loc, loop.guess, new), loc->access);
    end_cmpxchg_loop(b, &loop, found.first, found.second);
    return replace_with_old(legalizer, instruction, loc, found.first);
}

/* A compare-and-exchange of part of a word. An attempt that fails only because the word's other bytes have
 * changed is repeated. */
static bool cmpxchg_in_word(Legalizer *legalizer, Instruction *instruction, const AtomicLocation *loc)
{
    Builder *b = &legalizer->builder;
    Value expected = operand_of(b, loc, instruction, 2);
    Value desired = operand_of(b, loc, instruction, 3);
    CmpXchgLoop loop = begin_cmpxchg_loop(b, loc);
    Value old = insert_value(b, loc, loop.guess, expected);
    Value new = insert_value(b, loc, loop.guess, desired);
    Pair found = build_cmpxchg(b, G_ATOMIC_CMPXCHG_WITH_SUCCESS, loc->address, old, new, loc->access);
    end_cmpxchg_loop(b, &loop, found.first,
                     bor(b, found.second, compare(b, ICMP_NE, extract_value(b, loc, found.first), expected)));
    return replace_with_old(legalizer, instruction, loc, found.first);
}

/* Lowers `old, success = G_ATOMIC_CMPXCHG_WITH_SUCCESS address, expected, desired` to a G_ATOMIC_CMPXCHG and
 * a comparison of `old` with `expected`. */
static bool lower_cmpxchg_with_success(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    AtomicLocation loc = own_location(b->function, instruction);
    Value expected = operand_of(b, &loc, instruction, 3);
    Value desired = operand_of(b, &loc, instruction, 4);
    Value old =
        build_cmpxchg(b, G_ATOMIC_CMPXCHG, loc.address, expected, desired, *instruction->access).first;
    Value results[] = {
        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), old),
        resize(b, G_ZEXT, type_at(b->function, instruction, 1), compare(b, ICMP_EQ, old, expected))};
    return replace_results(legalizer, instruction, results, 2);
}

bool lower_atomic(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    if (!instruction->access || instruction->opcode == G_ATOMIC_CMPXCHG)
        return false;
    if (instruction->opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        return lower_cmpxchg_with_success(legalizer, instruction);
    if (instruction->opcode == G_ATOMICRMW_SUB)
        return replace_with(legalizer, instruction,
                            build_atomic_update(b, G_ATOMICRMW_ADD, register_at(instruction, 1),
                                                negate(b, register_at(instruction, 2)),
                                                *instruction->access));
    AtomicLocation loc = own_location(b->function, instruction);
    return update_in_loop(legalizer, instruction, &loc);
}

bool update_containing_word(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    if (bits != 8 && bits != 16)
        return false;
    if (opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        return lower_cmpxchg_with_success(legalizer, instruction);
    AtomicLocation loc = containing_word(b, own_location(b->function, instruction));
    if (opcode == G_ATOMIC_CMPXCHG)
        return cmpxchg_in_word(legalizer, instruction, &loc);
    /* A bitwise operation needs no loop: its operand is padded with the identity, which keeps the other
     * bytes. */
    if (opcode != G_ATOMICRMW_AND && opcode != G_ATOMICRMW_OR && opcode != G_ATOMICRMW_XOR)
        return update_in_loop(legalizer, instruction, &loc);
    Value operand = position_value(b, &loc, operand_of(b, &loc, instruction, 2));
    if (opcode == G_ATOMICRMW_AND)
        operand = bor(b, operand, other_bytes_mask(b, &loc));
    return replace_with_old(legalizer, instruction, &loc,
                            build_atomic_update(b, opcode, loc.address, operand, loc.access));
}

bool widen_atomic(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (instruction_is(instruction, FLOATING) || type_is_vector(type))
        return lower_atomic(legalizer, instruction);
    return convert_operands(legalizer, instruction, 1U << index, type, G_ANYEXT, G_TRUNC);
}

/* An exchange only moves bits, so any type of the same size will do. G_ATOMIC_CMPXCHG takes no vector. */
bool bitcast_atomic(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    bool can_cast = instruction->opcode == G_ATOMICRMW_XCHG ||
                    (instruction->opcode == G_ATOMIC_CMPXCHG && !type_is_vector(type));
    if (!can_cast || index != 0 || type_bits(instruction->access->type) != type_bits(type))
        return false;
    instruction_set_mem_operand(legalizer->function, instruction,
                                mem_operand_part(instruction->access, type, 0));
    return convert_operands(legalizer, instruction, TYPE_0, type, G_BITCAST, G_BITCAST);
}
