/* The actions fewer_elements and more_elements. Most opcodes go to reshape.c; here are those whose operands
 * differ in length. Where such an opcode has no form with the length that a rule asks for, it is lowered to
 * single lanes, and the rules regroup those. */
#include "legalizer/actions/vectors.h"
#include "support/limits.h"

static bool is_plain_access(Opcode opcode)
{
    return opcode == G_LOAD || opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || opcode == G_STORE;
}

/* Into pieces of `lanes` lanes first. */
static bool split_merge(Legalizer *legalizer, Instruction *merge, uint32_t lanes)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, merge, 0), piece = vector_type(lanes, type_element(type));
    uint32_t total = type_lanes(type), each = type_lanes(type_at(b->function, merge, 1));
    if (lanes == each || (lanes % each && each % lanes) || total % lanes)
        return merge->opcode != G_BUILD_VECTOR && lower_lanes(legalizer, merge);
    Register *pieces = ARENA_ARRAY(&b->function->arena, Register, total);
    if (!pieces)
        return false;
    for (uint32_t i = 0; i < total / each; i++) {
        const Register *parts = cut_vector(b, register_at(merge, 1 + i), MIN(lanes, each));
        if (parts)
            memcpy(pieces + i * MAX(each / lanes, 1), parts, MAX(each / lanes, 1) * sizeof *parts);
    }
    for (uint32_t i = 0; lanes > each && i < total / lanes; i++)
        pieces[i] = build_merge(b, piece, pieces + i * (lanes / each), lanes / each);
    return replace_with(legalizer, merge, build_merge(b, type, pieces, total / lanes));
}

/* Likewise. */
static bool split_unmerge(Legalizer *legalizer, Instruction *unmerge, uint32_t lanes)
{
    Builder *b = &legalizer->builder;
    uint32_t count = unmerge->operand_count - 1;
    Type type = type_at(b->function, unmerge, 0), whole = type_at(b->function, unmerge, count);
    uint32_t each = type_lanes(type);
    if (type_element(type) != type_element(whole))
        return lower_lanes(legalizer, unmerge);
    if (lanes == each)
        return false;
    if ((lanes % each && each % lanes) || type_lanes(whole) % lanes) {
        if (each == 1)
            return false;
        lanes = 1;
    }
    const Register *pieces = cut_vector(b, register_at(unmerge, count), lanes), *parts = NULL;
    Register *results = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!pieces || !results)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (lanes > each && i * each % lanes == 0 && !(parts = cut_vector(b, pieces[i * each / lanes], each)))
            return false;
        results[i] =
            parts ? parts[i % (lanes / each)] : build_merge(b, type, pieces + i * each / lanes, each / lanes);
    }
    return replace_results(legalizer, unmerge, results, count);
}

/* A bitcast of the whole is a bitcast of each piece, if both sides can be cut at the same bits. */
static bool split_bitcast(Legalizer *legalizer, Instruction *instruction, Type piece)
{
    Builder *b = &legalizer->builder;
    Type to = type_at(b->function, instruction, 0), from = type_at(b->function, instruction, 1);
    uint32_t bits = type_bits(piece), count = type_bits(to) / bits;
    if (type_bits(to) % bits || bits % type_element_bits(to) || bits % type_element_bits(from))
        return lower_bitcast(legalizer, instruction);
    Register *pieces = cut_vector(b, register_at(instruction, 1), bits / type_element_bits(from));
    if (!pieces)
        return false;
    for (uint32_t i = 0; i < count; i++)
        pieces[i] =
            build_reinterpret(b, vector_type(bits / type_element_bits(to), type_element(to)), pieces[i]);
    return replace_with(legalizer, instruction, build_merge(b, to, pieces, count));
}

bool fewer_elements(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = instruction->opcode;
    uint32_t lanes = type_lanes(type);
    if (has_scalable_type(legalizer->function, instruction))
        return false;
    if (opcode_is(opcode, LANEWISE) || opcode == G_PHI)
        return reshape_lanes(legalizer, instruction, index, lanes);
    if (is_plain_access(opcode))
        return index == 0 && split_vector_access(legalizer, instruction, lanes);
    if (opcode_is(opcode, REDUCES))
        return split_reduction(legalizer, instruction, lanes);
    switch (opcode) {
    case G_BUILD_VECTOR:
    case G_CONCAT_VECTORS: return split_merge(legalizer, instruction, lanes);
    case G_UNMERGE_VALUES: return split_unmerge(legalizer, instruction, lanes);
    case G_BITCAST: return split_bitcast(legalizer, instruction, type);
    default: return lower_lanes(legalizer, instruction);
    }
}

/* Pads the operands of type index `index` where they stand. For opcodes that count lanes from the start. */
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

/* The result and the sources keep one length if they had one. */
static bool pad_shuffle(Legalizer *legalizer, Instruction *shuffle, unsigned index, Type type)
{
    Function *function = legalizer->function;
    uint32_t made = type_lanes(type_at(function, shuffle, 0)),
             given = type_lanes(type_at(function, shuffle, 1));
    bool pads_result = index == 0 || made == given, pads_sources = index == 1 || made == given;
    Operand mask = shuffle->operands[3];
    mask.offset = pads_result ? type_lanes(type) : made;
    int32_t *entries = ARENA_ARRAY(&function->arena, int32_t, (size_t)mask.offset);
    if (!entries)
        return false;
    for (uint32_t i = 0; i < mask.offset; i++) {
        entries[i] = i < made ? mask.mask[i] : -1;
        if (pads_sources && entries[i] >= (int32_t)given)
            entries[i] += (int32_t)(type_lanes(type) - given);
    }
    mask.mask = entries;
    instruction_set_operand(function, shuffle, 3, mask);
    return (!pads_sources || pad_operands(legalizer, shuffle, 1, type)) &&
           (!pads_result || pad_operands(legalizer, shuffle, 0, type));
}

static bool pad_merge(Legalizer *legalizer, Instruction *merge, Type type)
{
    Builder *b = &legalizer->builder;
    Type part = type_at(b->function, merge, 1);
    if (type_lanes(type) % type_lanes(part))
        return lower_lanes(legalizer, merge);
    uint32_t count = type_lanes(type) / type_lanes(part);
    Register *parts = ARENA_ARRAY(&b->function->arena, Register, count);
    if (!parts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i + 1 < merge->operand_count ? register_at(merge, i + 1) : build_undefined(b, part);
    Register padded = build_merge(b, type, parts, count);
    return replace_with(legalizer, merge, join_vector(b, type_at(b->function, merge, 0), &padded, 1));
}

/* The lanes of a vector are the first bytes in both byte orders, so both sides grow by the same bits. */
static bool pad_bitcast(Legalizer *legalizer, Instruction *instruction, Type type)
{
    Type to = type_at(legalizer->function, instruction, 0),
         from = type_at(legalizer->function, instruction, 1);
    uint32_t bits = type_bits(type), made = bits / type_element_bits(to),
             given = bits / type_element_bits(from);
    if (bits % type_element_bits(to) || bits % type_element_bits(from) || MAX(made, given) > LIMIT_LANES)
        return lower_bitcast(legalizer, instruction);
    return pad_operands(legalizer, instruction, 1, vector_type(given, type_element(from))) &&
           pad_operands(legalizer, instruction, 0, vector_type(made, type_element(to)));
}

bool more_elements(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = instruction->opcode;
    if (has_scalable_type(legalizer->function, instruction) || type_is_scalable(type))
        return false;
    if (opcode_is(opcode, LANEWISE) || opcode == G_PHI)
        return reshape_lanes(legalizer, instruction, index, type_lanes(type));
    if (is_plain_access(
            opcode)) { /* The memory after the vector is someone else's, so this one is cut instead. */
        uint32_t total = type_lanes(type_at(legalizer->function, instruction, 0));
        return index == 0 && total > 1 &&
               split_vector_access(legalizer, instruction, 1U << floor_log2(total - 1));
    }
    if (opcode_is(opcode, REDUCES))
        return index + 1 == opcode_type_index_count(opcode) &&
               pad_reduction(legalizer, instruction, type_lanes(type));
    switch (opcode) {
    case G_EXTRACT_VECTOR_ELT: return index == 1 && pad_operands(legalizer, instruction, index, type);
    case G_INSERT_VECTOR_ELT:
    case G_SPLAT_VECTOR: return index == 0 && pad_operands(legalizer, instruction, index, type);
    case G_SHUFFLE_VECTOR: return pad_shuffle(legalizer, instruction, index, type);
    case G_BUILD_VECTOR: return index == 0 && pad_merge(legalizer, instruction, type);
    case G_CONCAT_VECTORS:
        return index ? lower_lanes(legalizer, instruction) : pad_merge(legalizer, instruction, type);
    case G_BITCAST: return pad_bitcast(legalizer, instruction, type);
    default: return lower_lanes(legalizer, instruction);
    }
}
