/* The bitcast action, which computes in another type of the same size, and the lowering of G_BITCAST.
 *
 * A G_BITCAST is a store in one type and a load in the other. So lane 0 is the low end of a scalar on a
 * little-endian machine, and the high end on a big-endian one. */
#include "legalizer/actions/vectors.h"

static bool is_big_endian(const Builder *b)
{
    return b->function->module->layout.is_big_endian;
}

static void reverse(Register *lanes, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        Register lane = lanes[i];
        lanes[i] = lanes[count - 1 - i];
        lanes[count - 1 - i] = lane;
    }
}

/* All the lanes as one integer, without a G_BITCAST. */
static Register pack(Builder *b, Register vector, bool starts_high)
{
    Type type = type_of(b, vector);
    Register *lanes = lanes_of(b, vector);
    if (!lanes)
        return NO_REGISTER;
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = build_reinterpret(b, scalar_type(type_element_bits(type)), lanes[i]);
    reverse(lanes, starts_high ? type_lanes(type) : 0);
    return build_merge(b, scalar_type(type_bits(type)), lanes, type_lanes(type));
}

static Register unpack(Builder *b, Type type, Register integer, bool starts_high)
{
    Register *lanes = build_unmerge(b, scalar_type(type_element_bits(type)), integer);
    if (!lanes)
        return NO_REGISTER;
    reverse(lanes, starts_high ? type_lanes(type) : 0);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = build_reinterpret(b, type_element(type), lanes[i]);
    return build_merge(b, type, lanes, type_lanes(type));
}

bool lower_bitcast(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Register integer = pack(b, register_at(instruction, 1), is_big_endian(b));
    return replace_with(legalizer, instruction,
                        unpack(b, type_at(b->function, instruction, 0), integer, is_big_endian(b)));
}

bool lower_vector_bits(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0), integer = scalar_type(type_bits(type));
    uint32_t count = instruction_def_count(instruction);
    Register whole = pack(b, register_at(instruction, count), false), *results = &whole;
    if (instruction->opcode == G_UNMERGE_VALUES) {
        results = build_unmerge(b, integer, whole);
    } else {
        Register field =
            instruction->opcode == G_INSERT ? pack(b, register_at(instruction, 2), false) : NO_REGISTER;
        whole = build_like(b, instruction, &(Operands){1, 2, {integer}, {whole, field}}).first;
    }
    for (uint32_t i = 0; results && i < count; i++)
        results[i] = unpack(b, type, results[i], false);
    return results && replace_results(legalizer, instruction, results, count);
}

/* ---- One lane, of a vector that is seen with other lanes ---- */

typedef struct LaneAccess {
    Value vector, index;
    Value inserted; /* NO_REGISTER to extract. */
    Type element;
} LaneAccess;

static Value extract_lane(Builder *b, Value vector, Value index)
{
    Type type = type_of(b, vector);
    return type_is_vector(type) ? term(b, G_EXTRACT_VECTOR_ELT, type_element(type), 0, vector, index, 0)
                                : vector;
}

static Value insert_lane(Builder *b, Value vector, Value lane, Value index)
{
    Type type = type_of(b, vector);
    return type_is_vector(type) ? term(b, G_INSERT_VECTOR_ELT, type, 0, vector, lane, index) : lane;
}

/* The lane is `ratio` lanes in a row. */
static Value access_narrow_lanes(Builder *b, LaneAccess access, uint32_t ratio)
{
    Type group = vector_type(ratio, type_element(type_of(b, access.vector)));
    Value *parts = access.inserted ? lanes_of(b, build_reinterpret(b, group, access.inserted))
                                   : ARENA_ARRAY(&b->function->arena, Value, ratio);
    if (!parts)
        return NO_REGISTER;
    Value first = mul(b, access.index, like(b, access.index, ratio));
    for (uint32_t i = 0; i < ratio; i++) {
        Value index = add(b, first, like(b, first, i));
        if (access.inserted)
            access.vector = insert_lane(b, access.vector, parts[i], index);
        else
            parts[i] = extract_lane(b, access.vector, index);
    }
    return access.inserted ? access.vector : build_merge(b, group, parts, ratio);
}

/* The lane is one of the `ratio` fields of a lane, and `ratio` is a power of two. */
static Value access_wide_lane(Builder *b, LaneAccess access, uint32_t ratio)
{
    Type wide = scalar_type(bits_of(b, access.vector)), narrow = scalar_type(type_bits(access.element));
    Value index = lshr_by(b, access.index, floor_log2(ratio));
    Value position =
        band(b, is_big_endian(b) ? bnot(b, access.index) : access.index, like(b, index, ratio - 1));
    Value shift = mul(b, resize(b, G_ZEXT, wide, position), constant(b, wide, type_bits(narrow)));
    Value lane = build_reinterpret(b, wide, extract_lane(b, access.vector, index));
    if (!access.inserted)
        return convert(b, G_TRUNC, narrow, lshr(b, lane, shift));
    Value field = shl(b, convert(b, G_ZEXT, wide, build_reinterpret(b, narrow, access.inserted)), shift);
    lane = bor(b, band(b, lane, bnot(b, shl(b, low_ones(b, wide, type_bits(narrow)), shift))), field);
    return insert_lane(b, access.vector, build_reinterpret(b, type_element(type_of(b, access.vector)), lane),
                       index);
}

static bool bitcast_lane_access(Legalizer *legalizer, Instruction *instruction, Type type)
{
    Builder *b = &legalizer->builder;
    LaneAccess access = {.element = type_element(type_at(b->function, instruction, 1))};
    uint32_t old = type_bits(access.element), new = type_element_bits(type);
    if (old % new && (new % old || !is_power_of_two(new / old)))
        return lower_lanes(legalizer, instruction);
    access.vector = build_reinterpret(b, type, register_at(instruction, 1));
    access.index = register_at(instruction, instruction->operand_count - 1);
    if (bits_of(b, access.index) < 32)
        access.index = convert(b, G_ZEXT, s32, access.index);
    if (instruction->opcode == G_INSERT_VECTOR_ELT)
        access.inserted = register_at(instruction, 2);
    Value result =
        old >= new ? access_narrow_lanes(b, access, old / new) : access_wide_lane(b, access, new / old);
    return replace_with(legalizer, instruction,
                        build_reinterpret(b, type_at(b->function, instruction, 0), result));
}

/* ---- The action ---- */

/* For an opcode that moves whole groups of lanes: the group is cast along with the vector, if it comes out
 * as whole lanes. NO_TYPE otherwise. */
static Type cast_group(Type group, Type type)
{
    uint32_t bits = type_element_bits(type);
    return type_bits(group) % bits ? NO_TYPE : vector_type(type_bits(group) / bits, type_element(type));
}

static bool bitcast_concatenation(Legalizer *legalizer, Instruction *instruction, Type type)
{
    Builder *b = &legalizer->builder;
    Type part = cast_group(type_at(b->function, instruction, 1), type);
    uint32_t count = instruction->operand_count - 1;
    if (!part)
        return lower_lanes(legalizer, instruction);
    Register *parts = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!parts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_reinterpret(b, part, register_at(instruction, 1 + i));
    Register whole = build_merge(b, type, parts, count);
    return replace_with(legalizer, instruction,
                        build_reinterpret(b, type_at(b->function, instruction, 0), whole));
}

bool bitcast(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Function *function = legalizer->function;
    Conversion cast = {1U << index, type, G_BITCAST, G_BITCAST};
    if (has_scalable_type(function, instruction) || type_is_scalable(type))
        return false;
    switch (instruction->opcode) {
    case G_SELECT:
        if (type_is_vector(type_at(function, instruction, 1)) &&
            type_lanes(type_at(function, instruction, 1)) != type_lanes(type))
            return false;
        return index == 0 && convert_operands(legalizer, instruction, cast);
    case G_AND:
    case G_OR:
    case G_XOR: return type_is_scalar(type_element(type)) && convert_operands(legalizer, instruction, cast);
    case G_IMPLICIT_DEF:
    case G_FREEZE:
    case G_CONSTANT_FOLD_BARRIER: return convert_operands(legalizer, instruction, cast);
    case G_PHI: return bitcast_phi(legalizer, instruction, type);
    case G_LOAD:
    case G_STORE: return index == 0 && bitcast_access(legalizer, instruction, type);
    case G_ATOMICRMW_XCHG:
    case G_ATOMIC_CMPXCHG:
        if (index || (instruction->opcode == G_ATOMIC_CMPXCHG && type_is_vector(type)) ||
            type_bits(instruction->access->type) != type_bits(type))
            return false;
        instruction_set_mem_operand(function, instruction, mem_operand_part(instruction->access, type, 0));
        return convert_operands(legalizer, instruction, cast);
    case G_EXTRACT_VECTOR_ELT: return index == 1 && bitcast_lane_access(legalizer, instruction, type);
    case G_INSERT_VECTOR_ELT: return index == 0 && bitcast_lane_access(legalizer, instruction, type);
    case G_CONCAT_VECTORS: return index == 0 && bitcast_concatenation(legalizer, instruction, type);
    case G_SHUFFLE_VECTOR:
    case G_EXTRACT_SUBVECTOR:
    case G_INSERT_SUBVECTOR: return lower_lanes(legalizer, instruction);
    default: return false;
    }
}
