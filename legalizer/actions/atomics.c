/* Atomic updates in terms of other atomic updates. The memory operand gives the width of an update; a wider
 * register has junk above it. */
#include "legalizer/actions/runtime.h"
#include "mir/semantics/semantics.h"

enum { WORD_BYTES = 4 };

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

/* What was found, and with G_ATOMIC_CMPXCHG_WITH_SUCCESS whether that was `expected`. */
static Pair build_exchange(Builder *b, Opcode opcode, Register address, Value expected, Value desired,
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
    if (access.failure_ordering == ORDERING_NONE) /* A failed attempt of a loop is not seen. */
        access.failure_ordering = ORDERING_MONOTONIC;
    instruction_set_mem_operand(b->function, exchange, access);
    return results;
}

static Value updated(Builder *b, Opcode opcode, Value old, Value operand)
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

/* ---- Cells ---- */

/* The memory that is updated at once, and where in it the value lies. */
typedef struct Cell {
    Register address;
    MemOperand access;
    Type value_type;
    Register shift; /* NO_REGISTER if the value fills the cell. */
} Cell;

static Cell own_cell(const Function *function, const Instruction *instruction)
{
    uint32_t results = instruction_def_count(instruction), bits = type_bits(instruction->access->type);
    Type type = type_at(function, instruction, 0);
    return (Cell){register_at(instruction, results),
                  mem_operand_part(instruction->access, scalar_type(bits), 0),
                  type_bits(type) == bits ? type : scalar_type(bits), NO_REGISTER};
}

/* The distance from the start of the word is a constant where that can be known, since BPF's verifier does
 * not let a program look at the bits of an address. */
static Value offset_in_word(Builder *b, const Cell *cell)
{
    Type integer = layout_index_type(&b->function->module->layout, type_of(b, cell->address));
    Placement placement = placement_of(b->function, cell->address);
    if (placement.object) {
        placement.object->alignment = placement.alignment = MAX(placement.alignment, WORD_BYTES);
        placement.object->size = round_up(placement.object->size, WORD_BYTES);
    }
    if (placement.alignment < WORD_BYTES)
        placement =
            (Placement){(uint64_t)1 << cell->access.base_alignment_log2, (uint64_t)cell->access.offset};
    if (placement.alignment >= WORD_BYTES)
        return constant(b, integer, (int64_t)(placement.offset % WORD_BYTES));
    return band(b, convert(b, G_PTRTOINT, integer, cell->address), constant(b, integer, WORD_BYTES - 1));
}

static Cell containing_word(Builder *b, Cell cell)
{
    Value offset = offset_in_word(b, &cell), position = resize(b, G_ZEXT, s32, offset);
    if (b->function->module->layout.is_big_endian)
        position = bxor(b, position, constant(b, s32, WORD_BYTES - type_bytes(cell.value_type)));
    cell.address = emit(b, pointer_add(b, cell.address, negate(b, offset)));
    cell.shift = emit(b, shl_by(b, position, 3));
    cell.access.type = s32;
    cell.access.base = BASE_UNKNOWN;
    cell.access.offset = 0;
    cell.access.base_alignment_log2 = (uint8_t)floor_log2(WORD_BYTES);
    return cell;
}

static Value value_in(Builder *b, const Cell *cell, Value contents)
{
    if (cell->shift)
        contents =
            convert(b, G_TRUNC, scalar_type(type_bits(cell->value_type)), lshr(b, contents, cell->shift));
    return build_reinterpret(b, cell->value_type, contents);
}

/* In its place, with zeros around it. */
static Value placed(Builder *b, const Cell *cell, Value value)
{
    value = build_reinterpret(b, scalar_type(type_bits(cell->value_type)), value);
    return cell->shift ? shl(b, convert(b, G_ZEXT, s32, value), cell->shift) : value;
}

static Value neighbours_mask(Builder *b, const Cell *cell)
{
    return bnot(b, shl(b, low_ones(b, s32, type_bits(cell->value_type)), cell->shift));
}

static Value with_value(Builder *b, const Cell *cell, Value contents, Value value)
{
    value = placed(b, cell, value);
    return cell->shift ? bor(b, band(b, contents, neighbours_mask(b, cell)), value) : value;
}

static Value operand_of(Builder *b, const Cell *cell, const Instruction *instruction, uint32_t position)
{
    return build_resize(b, G_ANYEXT, cell->value_type, register_at(instruction, position));
}

static bool replace_with_old(Legalizer *legalizer, Instruction *instruction, const Cell *cell, Value contents)
{
    Builder *b = &legalizer->builder;
    Value old = value_in(b, cell, contents);
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), old));
}

/* ---- Loops ---- */

typedef struct Retry {
    Block *loop, *done;
    Instruction *phi;
    Register guess;
} Retry;

/* The first guess at the contents needs no atomic load: a wrong one just costs a round. */
static Retry begin_retry(Builder *b, const Cell *cell)
{
    MemOperand plain = cell->access;
    plain.ordering = plain.failure_ordering = ORDERING_NONE;
    plain.notes = NULL;
    Register first = build_load(b, G_LOAD, plain.type, cell->address, plain);
    Retry retry = {.done = split_at_builder(b)};
    retry.loop = block_create(b->function, b->block);
    retry.phi = build_phi(b, retry.loop, plain.type, 2);
    retry.guess = register_at(retry.phi, 0);
    add_incoming(b->function, retry.phi, first, b->block);
    build_branch(b, retry.loop);
    builder_move(b, retry.loop, NULL);
    return retry;
}

static void end_retry(Builder *b, const Retry *retry, Register found, Value is_done)
{
    add_incoming(b->function, retry->phi, found, retry->loop);
    build_branch_if(b, is_done, retry->done, retry->loop);
    builder_move(b, retry->done, retry->done->first);
}

static bool update_in_loop(Legalizer *legalizer, Instruction *instruction, const Cell *cell)
{
    Builder *b = &legalizer->builder;
    Value operand = operand_of(b, cell, instruction, 2);
    Retry retry = begin_retry(b, cell);
    Value new = updated(b, instruction->opcode, value_in(b, cell, retry.guess), operand);
    Pair found = build_exchange(b, G_ATOMIC_CMPXCHG_WITH_SUCCESS, cell->address, retry.guess,
                                with_value(b, cell, retry.guess, new), cell->access);
    end_retry(b, &retry, found.first, found.second);
    return replace_with_old(legalizer, instruction, cell, found.first);
}

/* An attempt that failed only because the neighbours changed is made again. */
static bool exchange_in_word(Legalizer *legalizer, Instruction *instruction, const Cell *cell)
{
    Builder *b = &legalizer->builder;
    Value expected = operand_of(b, cell, instruction, 2);
    Value desired = operand_of(b, cell, instruction, 3);
    Retry retry = begin_retry(b, cell);
    Value old = with_value(b, cell, retry.guess, expected);
    Value new = with_value(b, cell, retry.guess, desired);
    Pair found = build_exchange(b, G_ATOMIC_CMPXCHG_WITH_SUCCESS, cell->address, old, new, cell->access);
    end_retry(b, &retry, found.first,
              bor(b, found.second, compare(b, ICMP_NE, value_in(b, cell, found.first), expected)));
    return replace_with_old(legalizer, instruction, cell, found.first);
}

/* ---- Actions ---- */

static bool lower_success(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Cell cell = own_cell(b->function, instruction);
    Value expected = operand_of(b, &cell, instruction, 3);
    Value desired = operand_of(b, &cell, instruction, 4);
    Value old =
        build_exchange(b, G_ATOMIC_CMPXCHG, cell.address, expected, desired, *instruction->access).first;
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
        return lower_success(legalizer, instruction);
    if (instruction->opcode == G_ATOMICRMW_SUB)
        return replace_with(legalizer, instruction,
                            build_atomic_update(b, G_ATOMICRMW_ADD, register_at(instruction, 1),
                                                negate(b, register_at(instruction, 2)),
                                                *instruction->access));
    Cell cell = own_cell(b->function, instruction);
    return update_in_loop(legalizer, instruction, &cell);
}

bool update_containing_word(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    uint32_t bits = instruction->access ? type_bits(instruction->access->type) : 0;
    if (bits != 8 && bits != 16)
        return false;
    if (opcode == G_ATOMIC_CMPXCHG_WITH_SUCCESS)
        return lower_success(legalizer, instruction);
    Cell cell = containing_word(b, own_cell(b->function, instruction));
    if (opcode == G_ATOMIC_CMPXCHG)
        return exchange_in_word(legalizer, instruction, &cell);
    if (opcode != G_ATOMICRMW_AND && opcode != G_ATOMICRMW_OR && opcode != G_ATOMICRMW_XOR)
        return update_in_loop(legalizer, instruction, &cell);
    Value operand = placed(b, &cell, operand_of(b, &cell, instruction, 2));
    if (opcode == G_ATOMICRMW_AND)
        operand = bor(b, operand, neighbours_mask(b, &cell));
    return replace_with_old(legalizer, instruction, &cell,
                            build_atomic_update(b, opcode, cell.address, operand, cell.access));
}

bool widen_atomic(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (opcode_is(instruction->opcode, FLOATING) || type_is_vector(type))
        return lower_atomic(legalizer, instruction);
    return convert_operands(legalizer, instruction, (Conversion){1U << index, type, G_ANYEXT, G_TRUNC});
}
