/* Interprets the instructions that rearrange bits or lanes: merges, extractions, insertions, bitcasts and
 * shuffles; and vector reductions. */
#include "exec/interpreter/interpreter.h"

/* The instruction being run, with the register, type and lane width of its first result. */
typedef struct Rearrangement {
    Interpreter *interp;
    const Instruction *instruction;
    Register result;
    Type type;
    uint32_t lane_bits;
} Rearrangement;

static Datum source_at(const Rearrangement *op, uint32_t position)
{
    return value_at(op->interp, op->instruction, position);
}

static Datum lane_at(const Rearrangement *op, uint32_t position, uint64_t lane)
{
    uint32_t bits = type_element_bits(type_at(op->interp->function, op->instruction, position));
    return part_of(op->interp, source_at(op, position), lane * bits, bits);
}

static uint32_t lanes_at(const Rearrangement *op, uint32_t position)
{
    return type_lanes(type_at(op->interp->function, op->instruction, position));
}

static void write_lane(const Rearrangement *op, uint64_t lane, Datum value)
{
    write_part(op->interp, op->result, lane * op->lane_bits,
               anyext_or_trunc(op->interp, value, op->lane_bits));
}

Wide reverse_lanes(Arena *arena, Wide value, Type type)
{
    uint32_t bits = type_bits(type), lane_bits = type_element_bits(type);
    uint64_t count = divide_up(bits, 64), *words = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t from = 0; words && from < bits; from++) {
        uint32_t to = (type_lanes(type) - 1 - from / lane_bits) * lane_bits + from % lane_bits;
        words[to / 64] |= (uint64_t)wide_bit(value, from) << (to % 64);
    }
    return wide_from_words(arena, bits, words, words ? count : 0);
}

Datum in_memory_order(Interpreter *interp, Datum value, Type type)
{
    if (!type_is_vector(type) || !interp->memory.is_big_endian)
        return value;
    return (Datum){reverse_lanes(&interp->scratch, value.bits, type),
                   reverse_lanes(&interp->scratch, value.undefined, type), value.poison};
}

static void merge(const Rearrangement *op)
{
    uint32_t count = op->instruction->operand_count - 1, bits = type_bits(op->type) / count;
    for (uint32_t i = 0; i < count; i++)
        write_part(op->interp, op->result, (uint64_t)i * bits,
                   part_of(op->interp, source_at(op, i + 1), 0, bits));
}

static void unmerge(const Rearrangement *op)
{
    Interpreter *interp = op->interp;
    uint32_t count = op->instruction->operand_count - 1, bits = type_bits(op->type);
    Datum whole = source_at(op, count);
    for (uint32_t i = 0; i < count; i++)
        write_virtual(interp, register_at(op->instruction, i),
                      part_of(interp, whole, (uint64_t)i * bits, bits));
}

/* The result is operand 1 with `part` in place of its bits from `offset` on. */
static void insert(const Rearrangement *op, uint64_t offset, Datum part)
{
    Interpreter *interp = op->interp;
    Datum whole = source_at(op, 1);
    uint64_t end = offset + width_of(part);
    if (offset > width_of(whole) || end > width_of(whole)) {
        write_virtual(interp, op->result, undefined_datum(interp, width_of(whole), POISON));
        return;
    }
    if (offset)
        write_part(interp, op->result, 0, part_of(interp, whole, 0, (uint32_t)offset));
    write_part(interp, op->result, offset, part);
    if (end < width_of(whole))
        write_part(interp, op->result, end, part_of(interp, whole, end, (uint32_t)(width_of(whole) - end)));
}

/* Extracts or inserts the element whose index is operand `position`. An index past the end gives poison. */
static void access_element(const Rearrangement *op, uint32_t position)
{
    Interpreter *interp = op->interp;
    Datum index = source_at(op, position), result;
    uint64_t lane = wide_active_bits(index.bits) > 32 ? UINT32_MAX : wide_word(index.bits, 0);
    if (lane >= lanes_at(op, 1))
        write_virtual(interp, op->result, undefined_datum(interp, type_bits(op->type), POISON));
    else if (op->instruction->opcode == G_EXTRACT_VECTOR_ELT)
        write_lane(op, 0, lane_at(op, 1, lane));
    else
        insert(op, lane * op->lane_bits, anyext_or_trunc(interp, source_at(op, 2), op->lane_bits));
    if (is_defined(index))
        return;
    result = read_virtual(interp, op->result);
    result.undefined = full_mask(interp, width_of(result));
    result.poison = MAX(index.poison, MAYBE_POISON);
    write_virtual(interp, op->result, result);
}

static void shuffle(const Rearrangement *op)
{
    const Operand *mask = &op->instruction->operands[3];
    uint32_t count = lanes_at(op, 1);
    for (int64_t i = 0; i < mask->offset; i++) { /* A mask's `offset` is its length. */
        uint32_t chosen = (uint32_t)mask->mask[i];
        write_lane(op, (uint64_t)i,
                   chosen < 2 * count ? lane_at(op, 1 + chosen / count, chosen % count)
                                      : undefined_datum(op->interp, op->lane_bits, NOT_POISON));
    }
}

/* Packs the lanes of operand 1 that the mask (operand 2) selects. Operand 3 supplies the remaining lanes. */
static void compress(const Rearrangement *op)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < type_lanes(op->type); i++) {
        Datum is_chosen = lane_at(op, 2, i);
        if (depend_on(op->interp, is_chosen, "the mask") && !wide_is_zero(is_chosen.bits))
            write_lane(op, kept++, lane_at(op, 1, i));
    }
    for (; kept < type_lanes(op->type); kept++)
        write_lane(op, kept, lane_at(op, 3, kept));
}

/* A sequential reduction has its start value in operand 1 and the vector in operand 2. */
static void reduce(const Rearrangement *op, bool is_sequential)
{
    Interpreter *interp = op->interp;
    Opcode opcode = op->instruction->opcode;
    uint32_t position = is_sequential ? 2 : 1, count = lanes_at(op, position);
    Datum total = lane_at(op, 1, 0);
    for (uint32_t i = is_sequential ? 0 : 1; i < count; i++)
        total = combine_lanes(interp, op->instruction, total, lane_at(op, position, i));
    /* G_VECREDUCE_FADD and G_VECREDUCE_FMUL may combine the lanes in any order, and each order rounds
     * differently. */
    if ((opcode == G_VECREDUCE_FADD || opcode == G_VECREDUCE_FMUL) && count > 2)
        total.undefined = full_mask(interp, width_of(total));
    write_lane(op, 0, total);
}

/* Runs a G_SPLAT_VECTOR, or a G_STEP_VECTOR, whose lane i is i times operand 1. */
static void fill_lanes(const Rearrangement *op)
{
    Interpreter *interp = op->interp;
    bool is_splat = op->instruction->opcode == G_SPLAT_VECTOR;
    Datum lane =
        is_splat ? source_at(op, 1) : defined_datum(wide_zero(op->instruction->operands[1].wide.bits));
    for (uint32_t i = 0; i < type_lanes(op->type); i++) {
        write_lane(op, i, lane);
        if (!is_splat)
            lane.bits = wide_add(&interp->scratch, lane.bits, op->instruction->operands[1].wide);
    }
}

void run_rearrangement(Interpreter *interp, const Instruction *instruction)
{
    Type type = type_at(interp->function, instruction, 0);
    Rearrangement op = {interp, instruction, register_at(instruction, 0), type, type_element_bits(type)};
    const Operand *last = &instruction->operands[instruction->operand_count - 1];
    uint64_t offset = last->kind == OPERAND_IMMEDIATE ? (uint64_t)last->immediate : 0;
    if (instruction->opcode == G_EXTRACT_SUBVECTOR || instruction->opcode == G_INSERT_SUBVECTOR)
        offset *= op.lane_bits;
    clear_register(interp, op.result);
    switch (instruction->opcode) {
    case G_BITCAST: {
        Datum whole = in_memory_order(interp, value_at(interp, instruction, 1),
                                      type_at(interp->function, instruction, 1));
        write_virtual(interp, op.result, in_memory_order(interp, whole, type));
        break;
    }
    case G_MERGE_VALUES:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS: merge(&op); break;
    case G_UNMERGE_VALUES: unmerge(&op); break;
    case G_EXTRACT:
    case G_EXTRACT_SUBVECTOR:
        write_virtual(interp, op.result,
                      part_of(interp, value_at(interp, instruction, 1), offset, type_bits(type)));
        break;
    case G_INSERT:
    case G_INSERT_SUBVECTOR: insert(&op, offset, value_at(interp, instruction, 2)); break;
    case G_EXTRACT_VECTOR_ELT: access_element(&op, 2); break;
    case G_INSERT_VECTOR_ELT: access_element(&op, 3); break;
    case G_SHUFFLE_VECTOR: shuffle(&op); break;
    case G_VECTOR_COMPRESS: compress(&op); break;
    case G_SPLAT_VECTOR:
    case G_STEP_VECTOR: fill_lanes(&op); break;
    default: reduce(&op, shared_opcodes[instruction->opcode].signature != SIGNATURE_REDUCE); break;
    }
}
