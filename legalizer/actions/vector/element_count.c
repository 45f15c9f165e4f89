/* fewer_elements and more_elements for the opcodes whose operands differ in length: merges, unmerges,
 * bitcasts, shuffles and lane accesses. Where such an opcode has no form with the length that a rule asks
 * for, it is lowered to single lanes, and the rules regroup those. */
#include "legalizer/actions/vector/vector.h"
#include "support/limits.h"

/* Splits a G_BUILD_VECTOR or G_CONCAT_VECTORS. The sources are regrouped into pieces of the new length, and
 * the pieces are concatenated. */
bool split_merge(Legalizer *legalizer, Instruction *merge, UNUSED unsigned index, Type piece)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, merge, 0);
    uint32_t lanes = type_lanes(piece), total = type_lanes(type),
             result_lanes = type_lanes(type_at(b->function, merge, 1));
    if (lanes == result_lanes || (lanes % result_lanes && result_lanes % lanes) || total % lanes)
        return merge->opcode != G_BUILD_VECTOR && lower(legalizer, merge);
    Register *pieces = ARENA_ARRAY(&b->function->arena, Register, total);
    if (!pieces)
        return false;
    uint32_t pieces_per_source = MAX(result_lanes / lanes, 1), sources_per_piece = lanes / result_lanes;
    for (uint32_t i = 0; i < total / result_lanes; i++) {
        const Register *parts = split_vector(b, register_at(merge, 1 + i), MIN(lanes, result_lanes));
        if (parts)
            memcpy(pieces + i * pieces_per_source, parts, pieces_per_source * sizeof *parts);
    }
    if (lanes > result_lanes)
        for (uint32_t i = 0; i < total / lanes; i++)
            pieces[i] = build_merge(b, piece, pieces + i * sources_per_piece, sources_per_piece);
    return replace_with(legalizer, merge, build_merge(b, type, pieces, total / lanes));
}

/* The source is split into pieces of the new length, and each result is unmerged or merged from those. */
bool split_unmerge(Legalizer *legalizer, Instruction *unmerge, UNUSED unsigned index, Type piece)
{
    Builder *b = &legalizer->builder;
    uint32_t count = unmerge->operand_count - 1;
    Type type = type_at(b->function, unmerge, 0), whole = type_at(b->function, unmerge, count);
    uint32_t lanes = type_lanes(piece), result_lanes = type_lanes(type);
    if (type_element(type) != type_element(whole))
        return lower(legalizer, unmerge);
    if (lanes == result_lanes)
        return false;
    /* If the lengths do not divide each other, the results are built from single lanes. */
    if ((lanes % result_lanes && result_lanes % lanes) || type_lanes(whole) % lanes) {
        if (result_lanes == 1)
            return false;
        lanes = 1;
    }
    const Register *pieces = split_vector(b, register_at(unmerge, count), lanes), *parts = NULL;
    Register *results = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!pieces || !results)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first_lane = i * result_lanes;
        if (lanes < result_lanes) {
            results[i] = build_merge(b, type, pieces + first_lane / lanes, result_lanes / lanes);
            continue;
        }
        if (first_lane % lanes == 0)
            parts = split_vector(b, pieces[first_lane / lanes], result_lanes);
        if (!parts)
            return false;
        results[i] = parts[first_lane % lanes / result_lanes];
    }
    return replace_results(legalizer, unmerge, results, count);
}

/* A bitcast of the whole is a bitcast of each piece, if both sides can be cut at the same bits. */
bool split_bitcast(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type piece)
{
    Builder *b = &legalizer->builder;
    Type to = type_at(b->function, instruction, 0), from = type_at(b->function, instruction, 1);
    uint32_t bits = type_bits(piece), count = type_bits(to) / bits;
    if (type_bits(to) % bits || bits % type_element_bits(to) || bits % type_element_bits(from))
        return lower_bitcast(legalizer, instruction);
    Register *pieces = split_vector(b, register_at(instruction, 1), bits / type_element_bits(from));
    if (!pieces)
        return false;
    for (uint32_t i = 0; i < count; i++)
        pieces[i] =
            build_reinterpret(b, vector_type(bits / type_element_bits(to), type_element(to)), pieces[i]);
    return replace_with(legalizer, instruction, build_merge(b, to, pieces, count));
}

/* Pads the operands of type index `index` in place. The opcode must number lanes from the start, so that the
 * new lanes disturb nothing. */
static bool pad_operands(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        if (instruction_slot(instruction, i) == (Slot)index)
            instruction_set_register(
                function, instruction, i,
                pad_vector(b, register_at(instruction, i), type_lanes(type), NO_REGISTER));
    if (index == 0) {
        Register old = register_at(instruction, 0), padded = register_create(function, type);
        instruction_set_register(function, instruction, 0, padded);
        builder_move(b, instruction->block, instruction->next);
        register_replace(function, old, join_vector(b, register_type(function, old), &padded, 1));
    }
    return true;
}

/* Pads the vector of a G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT or G_SPLAT_VECTOR. */
bool pad_lane_access(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    unsigned vector_index = instruction->opcode == G_EXTRACT_VECTOR_ELT ? 1 : 0;
    return index == vector_index && pad_operands(legalizer, instruction, index, type);
}

/* If the result and the sources have the same length, both are padded. Mask entries that name the second
 * source move up with the end of the first. */
bool pad_shuffle(Legalizer *legalizer, Instruction *shuffle, unsigned index, Type type)
{
    Function *function = legalizer->function;
    uint32_t result_lanes = type_lanes(type_at(function, shuffle, 0)),
             source_lanes = type_lanes(type_at(function, shuffle, 1));
    bool pads_result = index == 0 || result_lanes == source_lanes,
         pads_sources = index == 1 || result_lanes == source_lanes;
    Operand mask = shuffle->operands[3]; /* A mask operand keeps its length in `offset`. */
    mask.offset = pads_result ? type_lanes(type) : result_lanes;
    int32_t *entries = ARENA_ARRAY(&function->arena, int32_t, (size_t)mask.offset);
    if (!entries)
        return false;
    for (uint32_t i = 0; i < mask.offset; i++) {
        entries[i] = i < result_lanes ? mask.mask[i] : -1;
        if (pads_sources && entries[i] >= (int32_t)source_lanes)
            entries[i] += (int32_t)(type_lanes(type) - source_lanes);
    }
    mask.mask = entries;
    instruction_set_operand(function, shuffle, 3, mask);
    return (!pads_sources || pad_operands(legalizer, shuffle, 1, type)) &&
           (!pads_result || pad_operands(legalizer, shuffle, 0, type));
}

/* Appends undefined sources to a G_BUILD_VECTOR or G_CONCAT_VECTORS. */
bool pad_merge(Legalizer *legalizer, Instruction *merge, unsigned index, Type type)
{
    if (index == 1)
        return merge->opcode == G_CONCAT_VECTORS && lower(legalizer, merge);
    Builder *b = &legalizer->builder;
    Type part = type_at(b->function, merge, 1);
    if (type_lanes(type) % type_lanes(part))
        return lower(legalizer, merge);
    uint32_t count = type_lanes(type) / type_lanes(part);
    Register *parts = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!parts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i + 1 < merge->operand_count ? register_at(merge, i + 1) : build_undefined(b, part);
    Register padded = build_merge(b, type, parts, count);
    return replace_with(legalizer, merge, join_vector(b, type_at(b->function, merge, 0), &padded, 1));
}

/* In both byte orders, new lanes follow the old ones in memory. So both sides can grow by the same number of
 * bits. */
bool pad_bitcast(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Type to = type_at(legalizer->function, instruction, 0),
         from = type_at(legalizer->function, instruction, 1);
    uint32_t bits = type_bits(type), result_lanes = bits / type_element_bits(to),
             source_lanes = bits / type_element_bits(from);
    if (bits % type_element_bits(to) || bits % type_element_bits(from) ||
        MAX(result_lanes, source_lanes) > LIMIT_LANES)
        return lower_bitcast(legalizer, instruction);
    return pad_operands(legalizer, instruction, 1, vector_type(source_lanes, type_element(from))) &&
           pad_operands(legalizer, instruction, 0, vector_type(result_lanes, type_element(to)));
}
