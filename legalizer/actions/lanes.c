/* The opcodes that only move lanes about. Each is lowered by taking its vectors apart, picking from the
 * lanes, and building a vector of those; the artifact combiner then removes the vectors. */
#include "legalizer/actions/vectors.h"
#include "mir/analysis/known_bits.h"
#include "support/limits.h"

static bool replace_with_lanes(Legalizer *legalizer, Instruction *instruction, const Value *lanes)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return lanes && replace_with(legalizer, instruction,
                                 build_merge(&legalizer->builder, type, lanes, type_lanes(type)));
}

/* The lanes that an index may name: one if it is a constant, and none if that is out of range. */
typedef struct Span {
    uint32_t first, end;
} Span;

static Span span_of(const Builder *b, Register index, uint32_t total)
{
    Wide value;
    if (!is_wide_constant(b->function, index, &value))
        return (Span){0, (uint32_t)MIN(total - 1, low_mask(bits_of(b, index))) + 1};
    if (wide_active_bits(value) > 32 || wide_word(value, 0) >= total)
        return (Span){0, 0};
    return (Span){(uint32_t)wide_word(value, 0), (uint32_t)wide_word(value, 0) + 1};
}

/* An index out of range gives poison, so only its low bits matter. */
static Value short_index(Builder *b, Register index)
{
    return bits_of(b, index) > 32 ? convert(b, G_TRUNC, s32, index) : index;
}

/* A variable index picks with selects. They are no more than the stores that would put the lanes on the
 * stack, and no index can reach outside. */
static bool lower_extract_lane(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 1);
    const Register *lanes = lanes_of(b, register_at(instruction, 1));
    if (!lanes)
        return false;
    Span span = span_of(b, register_at(instruction, 2), type_lanes(type));
    Value index = short_index(b, register_at(instruction, 2));
    Value result = span.end ? lanes[span.first] : undefined(b, type_element(type));
    for (uint32_t i = span.first + 1; i < span.end; i++)
        result = emit(b, choose(b, compare_with(b, ICMP_EQ, index, i), lanes[i], result));
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), result));
}

static bool lower_insert_lane(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value *lanes = lanes_of(b, register_at(instruction, 1));
    Value value = resize(b, G_ANYEXT, type_element(type), register_at(instruction, 2));
    Span span = span_of(b, register_at(instruction, 3), type_lanes(type));
    Value index = short_index(b, register_at(instruction, 3));
    for (uint32_t i = span.first; lanes && i < span.end; i++)
        lanes[i] = span.end - span.first == 1
                       ? value
                       : choose(b, compare_with(b, ICMP_EQ, index, i), value, lanes[i]);
    return replace_with_lanes(legalizer, instruction, lanes);
}

static bool lower_shuffle(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t given = type_lanes(type_at(b->function, instruction, 1));
    const Register *first = lanes_of(b, register_at(instruction, 1));
    const Register *second = lanes_of(b, register_at(instruction, 2));
    Value *lanes = ARENA_ARRAY(&b->function->arena, Value, type_lanes(type));
    if (!first || !second || !lanes)
        return false;
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        uint32_t from = (uint32_t)instruction->operands[3].mask[i];
        lanes[i] = from < given       ? first[from]
                   : from < 2 * given ? second[from - given]
                                      : undefined(b, type_element(type));
    }
    return replace_with_lanes(legalizer, instruction, lanes);
}

/* The subvector opcodes count lanes. G_EXTRACT and G_INSERT count bits, which may not come out as lanes. */
static bool lower_subvector(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_insert = instruction->opcode == G_INSERT_SUBVECTOR || instruction->opcode == G_INSERT;
    Type part = type_at(b->function, instruction, is_insert ? 2 : 0);
    uint64_t first = (uint64_t)instruction->operands[is_insert ? 3 : 2].immediate;
    uint32_t unit = opcode_is(instruction->opcode, ARTIFACT) ? type_element_bits(part) : 1;
    if (first % unit || type_element(part) != type_element(type_at(b->function, instruction, 1)))
        return lower_vector_bits(legalizer, instruction);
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

static bool lower_unmerge_lanes(Legalizer *legalizer, Instruction *unmerge)
{
    Builder *b = &legalizer->builder;
    uint32_t count = unmerge->operand_count - 1;
    Register vector = register_at(unmerge, count);
    Type type = type_at(b->function, unmerge, 0), element = type_element(type);
    if (element != type_element(type_of(b, vector)))
        return lower_vector_bits(legalizer, unmerge);
    uint32_t each = type_lanes(type);
    Value *values = ARENA_ARRAY(&b->function->arena, Value, (size_t)count * each);
    if (!values)
        return false;
    for (uint32_t i = 0; i < count * each; i++)
        values[i] = term(b, G_EXTRACT_VECTOR_ELT, element, 0, vector, lane_number(b, i), 0);
    for (uint32_t i = 0; i < count; i++)
        values[i] = build_merge(b, type, values + (size_t)i * each, each);
    return replace_results(legalizer, unmerge, values, count);
}

/* G_SPLAT_VECTOR, G_BUILD_VECTOR_TRUNC and G_CONCAT_VECTORS all become G_BUILD_VECTOR. */
static bool lower_gathering(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    uint32_t each = type_lanes(type_at(b->function, instruction, 1));
    Value *lanes = ARENA_ARRAY(&b->function->arena, Value, type_lanes(type));
    for (uint32_t first = 0; lanes && first < type_lanes(type); first += each) {
        uint32_t position = MIN(1 + first / each, instruction->operand_count - 1);
        const Register *given = lanes_of(b, register_at(instruction, position));
        for (uint32_t i = 0; given && i < each; i++)
            lanes[first + i] = resize(b, G_ANYEXT, type_element(type), given[i]);
    }
    return replace_with_lanes(legalizer, instruction, lanes);
}

static bool lower_build_vector(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value result = undefined(b, type);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        result =
            term(b, G_INSERT_VECTOR_ELT, type, 0, result, register_at(instruction, 1 + i), lane_number(b, i));
    return replace_with(legalizer, instruction, result);
}

/* An array on the stack starts as the pass-through vector. Each chosen lane goes to its next free slot, and
 * each other lane to a spare slot at the end. */
static bool lower_compress(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0), element = type_element(type);
    Type slot =
        type_is_pointer(element) ? element : scalar_type(MAX(8, next_power_of_two(type_bits(element))));
    int64_t size = type_bytes(slot), total = type_lanes(type);
    MemOperand access = mem_operand_make(0, slot, MIN(type_bytes(slot), 8));
    const Register *given = lanes_of(b, register_at(instruction, 1));
    const Register *mask = lanes_of(b, unary(b, G_FREEZE, register_at(instruction, 2)));
    Value *lanes = lanes_of(b, register_at(instruction, 3));
    if (!given || !mask || !lanes)
        return false;
    Register array = build_scratch(legalizer, (uint64_t)((total + 1) * size), mem_operand_alignment(&access));
    for (int64_t i = 0; i < total; i++)
        build_store(b, resize(b, G_ANYEXT, slot, lanes[i]), build_offset(b, array, i * size), access);
    Value next = constant(b, layout_index_type(&b->function->module->layout, type_of(b, array)), 0);
    for (int64_t i = 0; i < total; i++) {
        Value is_chosen = bits_of(b, mask[i]) == 1 ? mask[i] : compare_with(b, ICMP_NE, mask[i], 0);
        Value offset = choose(b, is_chosen, next, like(b, next, total * size));
        build_store(b, resize(b, G_ANYEXT, slot, given[i]), pointer_add(b, array, offset), access);
        next = choose(b, is_chosen, add(b, next, like(b, next, size)), next);
    }
    for (int64_t i = 0; i < total; i++)
        lanes[i] = resize(b, G_ANYEXT, element,
                          build_load(b, G_LOAD, slot, build_offset(b, array, i * size), access));
    return replace_with_lanes(legalizer, instruction, lanes);
}

bool lower_lanes(Legalizer *legalizer, Instruction *instruction)
{
    switch (instruction->opcode) {
    case G_EXTRACT_VECTOR_ELT: return lower_extract_lane(legalizer, instruction);
    case G_INSERT_VECTOR_ELT: return lower_insert_lane(legalizer, instruction);
    case G_SHUFFLE_VECTOR: return lower_shuffle(legalizer, instruction);
    case G_UNMERGE_VALUES: return lower_unmerge_lanes(legalizer, instruction);
    case G_EXTRACT:
    case G_INSERT:
    case G_EXTRACT_SUBVECTOR:
    case G_INSERT_SUBVECTOR: return lower_subvector(legalizer, instruction);
    case G_SPLAT_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS: return lower_gathering(legalizer, instruction);
    case G_BUILD_VECTOR: return lower_build_vector(legalizer, instruction);
    case G_VECTOR_COMPRESS: return lower_compress(legalizer, instruction);
    default: return false;
    }
}

static bool is_lane_index(const Instruction *instruction, unsigned index)
{
    return index == 2 &&
           (instruction->opcode == G_EXTRACT_VECTOR_ELT || instruction->opcode == G_INSERT_VECTOR_ELT);
}

bool widen_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Conversion lanes = {3, type, G_ANYEXT, G_TRUNC}, one = {1U << index, type, G_ANYEXT, G_TRUNC};
    if (is_lane_index(instruction, index))
        return convert_operands(legalizer, instruction, (Conversion){1U << index, type, G_ZEXT, 0});
    switch (instruction->opcode) {
    case G_BUILD_VECTOR:
        if (index == 1)
            instruction_set_opcode(legalizer->function, instruction, G_BUILD_VECTOR_TRUNC);
        return convert_operands(legalizer, instruction, index ? one : lanes);
    case G_SPLAT_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
        return index ? convert_operands(legalizer, instruction, one) : lower_lanes(legalizer, instruction);
    case G_VECTOR_COMPRESS:
        return index ? lower_lanes(legalizer, instruction) : convert_operands(legalizer, instruction, one);
    case G_EXTRACT_VECTOR_ELT:
    case G_INSERT_VECTOR_ELT:
    case G_SHUFFLE_VECTOR:
    case G_EXTRACT_SUBVECTOR:
    case G_INSERT_SUBVECTOR:
    case G_CONCAT_VECTORS: return convert_operands(legalizer, instruction, lanes);
    case G_UNMERGE_VALUES:
        if (type_element(type_at(legalizer->function, instruction, 0)) !=
            type_element(type_at(legalizer->function, instruction, instruction->operand_count - 1)))
            return lower_lanes(legalizer, instruction);
        return convert_operands(legalizer, instruction, lanes);
    default: return false;
    }
}

bool narrow_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = instruction->opcode;
    bool is_access = opcode == G_EXTRACT_VECTOR_ELT || opcode == G_INSERT_VECTOR_ELT;
    Type vector = type_at(legalizer->function, instruction, is_access ? 1 : 0);
    uint32_t bits = type_element_bits(type), count = type_bits(vector) / bits;
    if (is_lane_index(instruction, index)) {
        if (type_lanes(vector) - 1 <= low_mask(bits))
            return convert_operands(legalizer, instruction, (Conversion){1U << index, type, G_TRUNC, 0});
    } else if (is_access && type_element_bits(vector) % bits == 0 && count <= LIMIT_LANES) {
        return bitcast(legalizer, instruction, opcode == G_EXTRACT_VECTOR_ELT,
                       vector_type(count, scalar_type(bits)));
    }
    return lower_lanes(legalizer, instruction);
}
