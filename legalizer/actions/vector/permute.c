/* The actions on opcodes that only move lanes: extracts, inserts, shuffles and the like. Each is lowered by
 * unmerging its vectors, picking from the lanes, and building a vector of the picks. The artifact combiner
 * then removes the vectors. */
#include "legalizer/actions/vector/vector.h"
#include "mir/analysis/known_bits.h"
#include "support/limits.h"

static bool replace_with_lanes(Legalizer *legalizer, Instruction *instruction, const Value *lanes)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return lanes && replace_with(legalizer, instruction,
                                 build_merge(&legalizer->builder, type, lanes, type_lanes(type)));
}

/* The lanes from `first` up to, but not including, `end`. */
typedef struct LaneRange {
    uint32_t first, end;
} LaneRange;

/* Returns the lanes that an index may name: one if it is a constant, and none if that constant is out of
 * range. */
static LaneRange lanes_named_by(const Builder *b, Register index, uint32_t total)
{
    Wide value;
    if (!is_wide_constant(b->function, index, &value))
        return (LaneRange){0, (uint32_t)MIN(total - 1, low_mask(bits_of(b, index))) + 1};
    if (wide_active_bits(value) > 32 || wide_word(value, 0) >= total)
        return (LaneRange){0, 0};
    return (LaneRange){(uint32_t)wide_word(value, 0), (uint32_t)wide_word(value, 0) + 1};
}

/* An index out of range gives poison, so only its low bits matter. */
static Value short_index(Builder *b, Register index)
{
    return bits_of(b, index) > 32 ? convert(b, G_TRUNC, s32, index) : index;
}

/* A variable index becomes a chain of selects. They take no more instructions than spilling the lanes to the
 * stack would, and no index can reach outside the vector. */
bool lower_extract_lane(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 1);
    const Register *lanes = lanes_of(b, register_at(instruction, 1));
    if (!lanes)
        return false;
    LaneRange range = lanes_named_by(b, register_at(instruction, 2), type_lanes(type));
    Value index = short_index(b, register_at(instruction, 2));
    Value result = range.end ? lanes[range.first] : undefined(b, type_element(type));
    for (uint32_t i = range.first + 1; i < range.end; i++)
        result = emit(b, choose(b, compare_with(b, ICMP_EQ, index, i), lanes[i], result));
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), result));
}

bool lower_insert_lane(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value *lanes = lanes_of(b, register_at(instruction, 1));
    if (!lanes)
        return false;
    Value value = resize(b, G_ANYEXT, type_element(type), register_at(instruction, 2));
    LaneRange range = lanes_named_by(b, register_at(instruction, 3), type_lanes(type));
    Value index = short_index(b, register_at(instruction, 3));
    for (uint32_t i = range.first; i < range.end; i++)
        lanes[i] = range.end - range.first == 1
                       ? value
                       : choose(b, compare_with(b, ICMP_EQ, index, i), value, lanes[i]);
    return replace_with_lanes(legalizer, instruction, lanes);
}

bool lower_shuffle(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t source_lanes = type_lanes(type_at(b->function, instruction, 1));
    const Register *first = lanes_of(b, register_at(instruction, 1));
    const Register *second = lanes_of(b, register_at(instruction, 2));
    Value *lanes = ARENA_ARRAY(&b->function->arena, Value, type_lanes(type));
    if (!first || !second || !lanes)
        return false;
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        uint32_t from = (uint32_t)instruction->operands[3].mask[i];
        if (from < 2 * source_lanes)
            lanes[i] = from < source_lanes ? first[from] : second[from - source_lanes];
        else /* The mask entry is -1. */
            lanes[i] = undefined(b, type_element(type));
    }
    return replace_with_lanes(legalizer, instruction, lanes);
}

/* Lowers G_EXTRACT_SUBVECTOR and G_INSERT_SUBVECTOR, whose offsets count lanes, and G_EXTRACT and G_INSERT on
 * a vector, whose offsets count bits and may not fall on a lane boundary. */
bool lower_subvector(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_insert = instruction->opcode == G_INSERT_SUBVECTOR || instruction->opcode == G_INSERT;
    Type part = type_at(b->function, instruction, is_insert ? 2 : 0);
    uint64_t first = (uint64_t)instruction->operands[is_insert ? 3 : 2].immediate;
    uint32_t unit = instruction_is(instruction, ARTIFACT) ? type_element_bits(part) : 1;
    if (first % unit || type_element(part) != type_element(type_at(b->function, instruction, 1)))
        return lower_through_integer(legalizer, instruction);
    Register *lanes = lanes_of(b, register_at(instruction, 1));
    if (!is_insert)
        return lanes && replace_with_lanes(legalizer, instruction, lanes + first / unit);
    const Register *inserted = lanes_of(b, register_at(instruction, 2));
    if (!lanes || !inserted)
        return false;
    memcpy(lanes + first / unit, inserted, type_lanes(part) * sizeof *lanes);
    return replace_with_lanes(legalizer, instruction, lanes);
}

static Value lane_number(Builder *b, uint32_t lane)
{
    return constant(b, scalar_type(type_bits(module_pointer_type(b->function->module))), lane);
}

/* Lowers an unmerge of a vector to one G_EXTRACT_VECTOR_ELT for each lane. */
bool lower_vector_unmerge(Legalizer *legalizer, Instruction *unmerge)
{
    Builder *b = &legalizer->builder;
    uint32_t count = unmerge->operand_count - 1;
    Register vector = register_at(unmerge, count);
    Type type = type_at(b->function, unmerge, 0), element = type_element(type);
    if (element != type_element(type_of(b, vector)))
        return lower_through_integer(legalizer, unmerge);
    uint32_t lanes_each = type_lanes(type);
    Value *values = ARENA_ARRAY(&b->function->arena, Value, (size_t)count * lanes_each);
    if (!values)
        return false;
    for (uint32_t i = 0; i < count * lanes_each; i++)
        values[i] = term(b, G_EXTRACT_VECTOR_ELT, element, 0, vector, lane_number(b, i), 0);
    for (uint32_t i = 0; i < count; i++)
        values[i] = build_merge(b, type, values + (size_t)i * lanes_each, lanes_each);
    return replace_results(legalizer, unmerge, values, count);
}

/* G_SPLAT_VECTOR, G_BUILD_VECTOR_TRUNC and G_CONCAT_VECTORS all become G_BUILD_VECTOR. */
bool lower_to_build_vector(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t lanes_each = type_lanes(type_at(b->function, instruction, 1));
    Value *lanes = ARENA_ARRAY(&b->function->arena, Value, type_lanes(type));
    for (uint32_t first = 0; lanes && first < type_lanes(type); first += lanes_each) {
        uint32_t position = MIN(1 + first / lanes_each, instruction->operand_count - 1);
        const Register *sources = lanes_of(b, register_at(instruction, position));
        for (uint32_t i = 0; sources && i < lanes_each; i++)
            lanes[first + i] = resize(b, G_ANYEXT, type_element(type), sources[i]);
    }
    return replace_with_lanes(legalizer, instruction, lanes);
}

bool lower_build_vector(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value result = undefined(b, type);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        result =
            term(b, G_INSERT_VECTOR_ELT, type, 0, result, register_at(instruction, 1 + i), lane_number(b, i));
    return replace_with(legalizer, instruction, result);
}

/* An array on the stack starts as the pass-through vector. Each lane that the mask selects is stored in the
 * next slot of the array, and each other lane in a spare slot past the end. The result is loaded from the
 * array. */
bool lower_compress(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0), element = type_element(type);
    Type slot =
        type_is_pointer(element) ? element : scalar_type(MAX(8, next_power_of_two(type_bits(element))));
    int64_t size = type_bytes(slot), total = type_lanes(type);
    MemOperand access = mem_operand_make(0, slot, MIN(type_bytes(slot), 8));
    const Register *sources = lanes_of(b, register_at(instruction, 1));
    const Register *mask = lanes_of(b, unary(b, G_FREEZE, register_at(instruction, 2)));
    Value *lanes = lanes_of(b, register_at(instruction, 3));
    if (!sources || !mask || !lanes)
        return false;
    Register array = build_scratch(legalizer, (uint64_t)((total + 1) * size), mem_operand_alignment(&access));
    for (int64_t i = 0; i < total; i++)
        build_store(b, resize(b, G_ANYEXT, slot, lanes[i]), build_offset(b, array, i * size), access);
    Value next = constant(b, layout_index_type(&b->function->module->layout, type_of(b, array)), 0);
    for (int64_t i = 0; i < total; i++) {
        Value is_chosen = bits_of(b, mask[i]) == 1 ? mask[i] : compare_with(b, ICMP_NE, mask[i], 0);
        Value offset = choose(b, is_chosen, next, like(b, next, total * size));
        build_store(b, resize(b, G_ANYEXT, slot, sources[i]), pointer_add(b, array, offset), access);
        next = choose(b, is_chosen, add(b, next, like(b, next, size)), next);
    }
    for (int64_t i = 0; i < total; i++)
        lanes[i] = resize(b, G_ANYEXT, element,
                          build_load(b, G_LOAD, slot, build_offset(b, array, i * size), access));
    return replace_with_lanes(legalizer, instruction, lanes);
}

/* Widens the elements of type indices 0 and 1 together, for an opcode that needs them equal. */
bool widen_all_lanes(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    return convert_operands(legalizer, instruction, TYPE_0 | TYPE_1, type, G_ANYEXT, G_TRUNC);
}

/* In G_EXTRACT_VECTOR_ELT and G_INSERT_VECTOR_ELT, type index 2 is that of the lane number. */
bool widen_lane_access(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return index == 2 ? convert_operands(legalizer, instruction, 1U << index, type, G_ZEXT, 0)
                      : widen_all_lanes(legalizer, instruction, index, type);
}

/* A lane number is truncated if it can still name every lane. An element is narrowed by a bitcast of the
 * vector to more, narrower lanes. */
bool narrow_lane_access(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Type vector = type_at(legalizer->function, instruction, 1);
    uint32_t bits = type_element_bits(type), count = type_bits(vector) / bits;
    unsigned vector_index = instruction->opcode == G_EXTRACT_VECTOR_ELT ? 1 : 0;
    if (index == 2 && type_lanes(vector) - 1 <= low_mask(bits))
        return convert_operands(legalizer, instruction, 1U << index, type, G_TRUNC, 0);
    if (index != 2 && type_element_bits(vector) % bits == 0 && count <= LIMIT_LANES)
        return bitcast_lane_access(legalizer, instruction, vector_index,
                                   vector_type(count, scalar_type(bits)));
    return lower(legalizer, instruction);
}

/* G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC and G_SPLAT_VECTOR. The last two accept sources that are wider than a
 * lane. */
bool widen_build_vector(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    bool truncates = instruction->opcode != G_BUILD_VECTOR;
    if (index == 0)
        return truncates ? lower(legalizer, instruction)
                         : widen_all_lanes(legalizer, instruction, index, type);
    if (!truncates)
        instruction_set_opcode(legalizer->function, instruction, G_BUILD_VECTOR_TRUNC);
    return convert_operands(legalizer, instruction, TYPE_1, type, G_ANYEXT, 0);
}

bool widen_compress(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return index == 0 ? convert_operands(legalizer, instruction, TYPE_0, type, G_ANYEXT, G_TRUNC)
                      : lower(legalizer, instruction);
}
