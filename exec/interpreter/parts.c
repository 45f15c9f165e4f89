/* Instructions that move bits and lanes: merges, extractions, bit casts, shuffles and reductions. */
#include "exec/interpreter/interpreter.h"

typedef struct Parts {
    Interpreter *interpreter;
    const Instruction *instruction;
    Register result;
    Type type;
    uint32_t lane_bits;
} Parts;

static Datum lane_at(const Parts *parts, uint32_t position, uint64_t lane)
{
    uint32_t bits = type_element_bits(type_at(parts->interpreter->function, parts->instruction, position));
    return part_of(parts->interpreter, get_at(parts->interpreter, parts->instruction, position), lane * bits,
                   bits);
}

static uint32_t lanes_at(const Parts *parts, uint32_t position)
{
    return type_lanes(type_at(parts->interpreter->function, parts->instruction, position));
}

static void put_lane(const Parts *parts, uint64_t lane, Datum value)
{
    put_part(parts->interpreter, parts->result, lane * parts->lane_bits,
             fitted(parts->interpreter, value, parts->lane_bits));
}

Datum in_memory_order(Interpreter *interpreter, Datum value, Type type)
{
    if (!type_is_vector(type) || !interpreter->memory.is_big_endian)
        return value;
    uint32_t bits = type_bits(type), lane_bits = type_element_bits(type);
    uint64_t *words = ARENA_ARRAY(&interpreter->scratch, uint64_t, cell_size(bits));
    if (!words)
        return value;
    words[0] = value.poison;
    for (uint32_t bit = 0; bit < bits; bit++) {
        uint32_t to = bits - lane_bits - (bit - bit % lane_bits) + bit % lane_bits;
        words[1 + to / 64] |= (uint64_t)wide_bit(value.bits, bit) << to % 64;
        words[1 + divide_up(bits, 64) + to / 64] |= (uint64_t)wide_bit(value.undefined, bit) << to % 64;
    }
    return load_cell(words, bits);
}

static void merge(const Parts *parts)
{
    uint32_t count = parts->instruction->operand_count - 1, bits = type_bits(parts->type) / count;
    for (uint32_t i = 0; i < count; i++)
        put_part(parts->interpreter, parts->result, (uint64_t)i * bits,
                 part_of(parts->interpreter, get_at(parts->interpreter, parts->instruction, i + 1), 0, bits));
}

static void unmerge(const Parts *parts)
{
    Interpreter *interpreter = parts->interpreter;
    uint32_t count = parts->instruction->operand_count - 1, bits = type_bits(parts->type);
    Datum whole = get_at(interpreter, parts->instruction, count);
    for (uint32_t i = 0; i < count; i++)
        set(interpreter, register_at(parts->instruction, i),
            part_of(interpreter, whole, (uint64_t)i * bits, bits));
}

static void insert(const Parts *parts, uint64_t offset, Datum part)
{
    Interpreter *interpreter = parts->interpreter;
    Datum whole = get_at(interpreter, parts->instruction, 1);
    uint64_t end = offset + part.bits.bits;
    if (offset > whole.bits.bits || end > whole.bits.bits) {
        set(interpreter, parts->result, undefined_datum(interpreter, whole.bits.bits, POISON));
        return;
    }
    if (offset)
        put_part(interpreter, parts->result, 0, part_of(interpreter, whole, 0, (uint32_t)offset));
    put_part(interpreter, parts->result, offset, part);
    if (end < whole.bits.bits)
        put_part(interpreter, parts->result, end,
                 part_of(interpreter, whole, end, (uint32_t)(whole.bits.bits - end)));
}

/* An index past the end makes the result poison. */
static void use_index(const Parts *parts, uint32_t position)
{
    Interpreter *interpreter = parts->interpreter;
    Datum index = get_at(interpreter, parts->instruction, position), result;
    uint64_t lane = wide_active_bits(index.bits) > 32 ? UINT32_MAX : wide_word(index.bits, 0);
    if (lane >= lanes_at(parts, 1))
        set(interpreter, parts->result, undefined_datum(interpreter, type_bits(parts->type), POISON));
    else if (parts->instruction->opcode == G_EXTRACT_VECTOR_ELT)
        put_lane(parts, 0, lane_at(parts, 1, lane));
    else
        insert(parts, lane * parts->lane_bits,
               fitted(interpreter, get_at(interpreter, parts->instruction, 2), parts->lane_bits));
    if (is_defined(index))
        return;
    result = get(interpreter, parts->result);
    result.undefined = wide_from_signed(&interpreter->scratch, result.bits.bits, -1);
    result.poison = MAX(index.poison, MAYBE_POISON);
    set(interpreter, parts->result, result);
}

static void shuffle(const Parts *parts)
{
    const Operand *mask = &parts->instruction->operands[3];
    uint32_t count = lanes_at(parts, 1);
    for (int64_t i = 0; i < mask->offset; i++) {
        uint32_t chosen = (uint32_t)mask->mask[i];
        put_lane(parts, (uint64_t)i,
                 chosen < 2 * count ? lane_at(parts, 1 + chosen / count, chosen % count)
                                    : undefined_datum(parts->interpreter, parts->lane_bits, NOT_POISON));
    }
}

static void compress(const Parts *parts)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < type_lanes(parts->type); i++) {
        Datum is_chosen = lane_at(parts, 2, i);
        if (depend_on(parts->interpreter, is_chosen, "the mask") && !wide_is_zero(is_chosen.bits))
            put_lane(parts, kept++, lane_at(parts, 1, i));
    }
    for (; kept < type_lanes(parts->type); kept++)
        put_lane(parts, kept, lane_at(parts, 3, kept));
}

static void reduce(const Parts *parts, bool is_sequential)
{
    Interpreter *interpreter = parts->interpreter;
    Opcode opcode = parts->instruction->opcode;
    uint32_t position = is_sequential ? 2 : 1, count = lanes_at(parts, position);
    Datum total = lane_at(parts, 1, 0);
    for (uint32_t i = !is_sequential; i < count; i++)
        total = combine_lanes(interpreter, parts->instruction, total, lane_at(parts, position, i));
    /* Any order is allowed, and each rounds in its own way. */
    if ((opcode == G_VECREDUCE_FADD || opcode == G_VECREDUCE_FMUL) && count > 2)
        total.undefined = wide_from_signed(&interpreter->scratch, total.bits.bits, -1);
    put_lane(parts, 0, total);
}

static void fill_lanes(const Parts *parts)
{
    Interpreter *interpreter = parts->interpreter;
    bool is_splat = parts->instruction->opcode == G_SPLAT_VECTOR;
    Datum lane = is_splat ? get_at(interpreter, parts->instruction, 1)
                          : defined_datum(wide_zero(parts->instruction->operands[1].wide.bits));
    for (uint32_t i = 0; i < type_lanes(parts->type); i++) {
        put_lane(parts, i, lane);
        if (!is_splat)
            lane.bits = wide_add(&interpreter->scratch, lane.bits, parts->instruction->operands[1].wide);
    }
}

static bool moves_parts(Opcode opcode)
{
    return opcode_is(opcode, REARRANGES | REDUCES);
}

bool run_on_parts(Interpreter *interpreter, const Instruction *instruction)
{
    if (!moves_parts(instruction->opcode))
        return false;
    Type type = type_at(interpreter->function, instruction, 0);
    Parts parts = {interpreter, instruction, register_at(instruction, 0), type, type_element_bits(type)};
    const Operand *last = &instruction->operands[instruction->operand_count - 1];
    uint64_t offset = last->kind == OPERAND_IMMEDIATE ? (uint64_t)last->immediate : 0;
    if (instruction->opcode == G_EXTRACT_SUBVECTOR || instruction->opcode == G_INSERT_SUBVECTOR)
        offset *= parts.lane_bits;
    clear_register(interpreter, parts.result);
    switch (instruction->opcode) {
    case G_BITCAST: {
        Datum whole = in_memory_order(interpreter, get_at(interpreter, instruction, 1),
                                      type_at(interpreter->function, instruction, 1));
        set(interpreter, parts.result, in_memory_order(interpreter, whole, type));
        break;
    }
    case G_MERGE_VALUES:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS: merge(&parts); break;
    case G_UNMERGE_VALUES: unmerge(&parts); break;
    case G_EXTRACT:
    case G_EXTRACT_SUBVECTOR:
        set(interpreter, parts.result,
            part_of(interpreter, get_at(interpreter, instruction, 1), offset, type_bits(type)));
        break;
    case G_INSERT:
    case G_INSERT_SUBVECTOR: insert(&parts, offset, get_at(interpreter, instruction, 2)); break;
    case G_EXTRACT_VECTOR_ELT: use_index(&parts, 2); break;
    case G_INSERT_VECTOR_ELT: use_index(&parts, 3); break;
    case G_SHUFFLE_VECTOR: shuffle(&parts); break;
    case G_VECTOR_COMPRESS: compress(&parts); break;
    case G_SPLAT_VECTOR:
    case G_STEP_VECTOR: fill_lanes(&parts); break;
    default: reduce(&parts, shared_opcodes[instruction->opcode].signature != SIGNATURE_REDUCE); break;
    }
    return true;
}
