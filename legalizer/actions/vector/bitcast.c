/* The bitcast action, which computes in another type of the same size, and the lowering of G_BITCAST.
 *
 * G_BITCAST behaves like a store in one type followed by a load in the other. So lane 0 is the low end of a
 * scalar on a little-endian target, and the high end on a big-endian target. */
#include "legalizer/actions/vector/vector.h"

static void reverse(Register *lanes, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        Register lane = lanes[i];
        lanes[i] = lanes[count - 1 - i];
        lanes[count - 1 - i] = lane;
    }
}

/* Merges all lanes into one integer, without a G_BITCAST. With `starts_high`, lane 0 becomes the high end. */
static Register pack(Builder *b, Register vector, bool starts_high)
{
    Type type = type_of(b, vector);
    Register *lanes = lanes_of(b, vector);
    if (!lanes)
        return NO_REGISTER;
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = build_reinterpret(b, scalar_type(type_element_bits(type)), lanes[i]);
    if (starts_high)
        reverse(lanes, type_lanes(type));
    return build_merge(b, scalar_type(type_bits(type)), lanes, type_lanes(type));
}

/* The inverse of pack. */
static Register unpack(Builder *b, Type type, Register integer, bool starts_high)
{
    Register *lanes = build_unmerge(b, scalar_type(type_element_bits(type)), integer);
    if (!lanes)
        return NO_REGISTER;
    if (starts_high)
        reverse(lanes, type_lanes(type));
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

/* Lowers a G_UNMERGE_VALUES, G_EXTRACT or G_INSERT on a vector to the same opcode on an integer, whose low
 * bits are lane 0. */
bool lower_through_integer(Legalizer *legalizer, Instruction *instruction)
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
    if (!results)
        return false;
    for (uint32_t i = 0; i < count; i++)
        results[i] = unpack(b, type, results[i], false);
    return replace_results(legalizer, instruction, results, count);
}

/* A G_EXTRACT_VECTOR_ELT or G_INSERT_VECTOR_ELT whose vector has been cast to another element size. */
typedef struct LaneAccess {
    Value vector, index;
    Value inserted; /* NO_REGISTER for an extract. */
    Type element;   /* The original element type, in which `index` counts. */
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

/* The original lane is `ratio` consecutive lanes of the cast vector. */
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

/* The original lane is one of `ratio` bit fields in a lane of the cast vector. The ratio is a power of
 * two. */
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

bool bitcast_lane_access(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index != (instruction->opcode == G_EXTRACT_VECTOR_ELT ? 1 : 0)) /* Only the vector can be cast. */
        return false;
    Builder *b = &legalizer->builder;
    LaneAccess access = {.element = type_element(type_at(b->function, instruction, 1))};
    uint32_t old = type_bits(access.element), new = type_element_bits(type);
    bool has_whole_ratio = old % new == 0 || (new % old == 0 && is_power_of_two(new / old));
    if (!has_whole_ratio)
        return lower(legalizer, instruction);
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

/* Each source is cast on its own, if it makes a whole number of the new lanes. */
bool bitcast_concatenation(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index != 0)
        return false;
    Builder *b = &legalizer->builder;
    uint32_t source_bits = type_bits(type_at(b->function, instruction, 1)),
             count = instruction->operand_count - 1;
    if (source_bits % type_element_bits(type))
        return lower(legalizer, instruction);
    Type part = vector_type(source_bits / type_element_bits(type), type_element(type));
    Register *parts = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!parts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_reinterpret(b, part, register_at(instruction, 1 + i));
    Register whole = build_merge(b, type, parts, count);
    return replace_with(legalizer, instruction,
                        build_reinterpret(b, type_at(b->function, instruction, 0), whole));
}

/* Casts the operands of an opcode that does not interpret their bits. */
bool bitcast_operands(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return convert_operands(legalizer, instruction, 1U << index, type, G_BITCAST, G_BITCAST);
}

/* G_AND, G_OR and G_XOR take no pointers. */
bool bitcast_logic(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return type_is_scalar(type_element(type)) && bitcast_operands(legalizer, instruction, index, type);
}

/* A vector of conditions needs the lane count to stay the same. */
bool bitcast_select(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Type condition = type_at(legalizer->function, instruction, 1);
    bool fits_condition = !type_is_vector(condition) || type_lanes(condition) == type_lanes(type);
    return index == 0 && fits_condition && bitcast_operands(legalizer, instruction, index, type);
}
