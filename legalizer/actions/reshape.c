/* An operation on lanes does not care how they are grouped. So splitting, scalarizing and padding are one
 * procedure: cut each source into pieces, repeat the instruction on each piece, and join the results. Padding
 * is the case of a single piece that is longer than the vector. */
#include "legalizer/actions/vectors.h"

Register *cut_vector(Builder *b, Value vector, uint32_t lanes)
{
    Type type = type_of(b, vector), element = type_element(type);
    uint32_t total = type_lanes(type);
    if (total % lanes == 0)
        return build_unmerge(b, vector_type(lanes, element), vector);
    Register *pieces = lanes_of(b, vector);
    for (uint32_t first = 0; pieces && first < total; first += lanes) {
        uint32_t count = MIN(lanes, total - first);
        pieces[first / lanes] = build_merge(b, vector_type(count, element), pieces + first, count);
    }
    return pieces;
}

Register join_vector(Builder *b, Type type, const Register *pieces, uint32_t count)
{
    uint32_t total = type_lanes(type), each = type_lanes(type_of(b, pieces[0]));
    if (each * count == total)
        return build_merge(b, type, pieces, count);
    Register *lanes = ARENA_ARRAY(&b->function->arena, Register, (size_t)each * count);
    for (uint32_t i = 0; i < count; i++) {
        const Register *part = lanes_of(b, pieces[i]);
        if (!lanes || !part)
            return NO_REGISTER;
        memcpy(lanes + (size_t)i * each, part, type_lanes(type_of(b, pieces[i])) * sizeof *part);
    }
    return build_merge(b, type, lanes, total);
}

Register pad_vector(Builder *b, Value vector, uint32_t lanes, Value filler)
{
    Type type = type_of(b, vector), element = type_element(type);
    const Register *old = lanes_of(b, vector);
    Register *padded = ARENA_ARRAY(&b->function->arena, Register, lanes);
    if (!old || !padded)
        return NO_REGISTER;
    Register rest = filler ? emit(b, filler) : build_undefined(b, element);
    for (uint32_t i = 0; i < lanes; i++)
        padded[i] = i < type_lanes(type) ? old[i] : rest;
    return build_merge(b, vector_type(lanes, element), padded, lanes);
}

typedef struct Reshaping {
    uint32_t total, lanes, piece_count;
    /* Junk in a new lane could divide by zero or raise an exception. A copy of lane 0 does only what lane 0
     * does anyway. */
    bool repeats_first_lane;
    Type cast; /* If set, the one piece is the same bits in this type. */
} Reshaping;

static Type piece_type(const Reshaping *how, Type type, uint32_t piece)
{
    if (how->cast)
        return how->cast;
    uint32_t lanes = piece ? MIN(how->lanes, how->total - piece * how->lanes) : how->lanes;
    return vector_type(lanes, type_element(type));
}

static Register *pieces_of(Builder *b, const Reshaping *how, Register value)
{
    if (how->piece_count > 1)
        return cut_vector(b, value, how->lanes);
    const Register *lanes = how->repeats_first_lane ? lanes_of(b, value) : NULL;
    Register piece = how->cast ? build_reinterpret(b, how->cast, value)
                               : pad_vector(b, value, how->lanes, lanes ? lanes[0] : NO_REGISTER);
    return arena_duplicate(&b->function->arena, &piece, sizeof piece);
}

static Register whole_of(Builder *b, const Reshaping *how, Type type, const Register *pieces)
{
    return how->cast ? build_reinterpret(b, type, pieces[0]) : join_vector(b, type, pieces, how->piece_count);
}

static bool reshape_phi(Legalizer *legalizer, Instruction *phi, const Reshaping *how)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    Type type = type_at(function, phi, 0);
    Register *results = ARENA_ARRAY(&function->arena, Register, how->piece_count);
    if (!results)
        return false;
    for (uint32_t i = 0; i < how->piece_count; i++)
        results[i] =
            add_result(function, build_instruction(b, G_PHI, phi->operand_count), piece_type(how, type, i));
    for (uint32_t at = 1; at + 1 < phi->operand_count; at += 2) {
        Block *predecessor = phi->operands[at + 1].block;
        builder_move(b, predecessor, block_first_terminator(predecessor));
        const Register *pieces = pieces_of(b, how, register_at(phi, at));
        if (function->context->failed)
            return false;
        for (uint32_t i = 0; i < how->piece_count; i++)
            add_incoming(function, register_def(function, results[i]), pieces[i], predecessor);
    }
    move_after_phis(legalizer, phi);
    return replace_with(legalizer, phi, whole_of(b, how, type, results));
}

bool bitcast_phi(Legalizer *legalizer, Instruction *phi, Type type)
{
    return reshape_phi(legalizer, phi, &(Reshaping){.piece_count = 1, .cast = type});
}

/* A select's condition and powi's exponent may be one scalar for all lanes. */
static bool serves_all_lanes(const Reshaping *how, Opcode opcode, uint32_t source, Type type, unsigned index)
{
    if (type_lanes(type) != how->total)
        return true;
    return how->total == 1 &&
           ((opcode == G_SELECT && source == 0 && index == 0) || (opcode == G_FPOWI && source));
}

static bool reshape_operation(Legalizer *legalizer, Instruction *instruction, unsigned index,
                              const Reshaping *how)
{
    Builder *b = &legalizer->builder;
    Operands whole = operands_of(legalizer->function, instruction), piece = whole;
    const Register *sources[3] = {0};
    for (uint32_t i = 0; i < whole.source_count; i++)
        if (!serves_all_lanes(how, instruction->opcode, i, type_of(b, whole.sources[i]), index))
            sources[i] = pieces_of(b, how, whole.sources[i]);
    Register *results = ARENA_ARRAY(&legalizer->function->arena, Register, 2 * (size_t)how->piece_count);
    if (legalizer->function->context->failed)
        return false;

    for (uint32_t at = 0; at < how->piece_count; at++) {
        for (uint32_t i = 0; i < whole.source_count; i++)
            piece.sources[i] = sources[i] ? sources[i][at] : whole.sources[i];
        for (uint32_t i = 0; i < whole.result_count; i++)
            piece.results[i] = piece_type(how, whole.results[i], at);
        Pair pair = build_like(b, instruction, &piece);
        results[at] = pair.first;
        results[how->piece_count + at] = pair.second;
    }
    Value joined[2] = {0};
    for (uint32_t i = 0; i < whole.result_count; i++)
        joined[i] = whole_of(b, how, whole.results[i], results + (size_t)i * how->piece_count);
    return replace_results(legalizer, instruction, joined, whole.result_count);
}

static bool minds_junk(Opcode opcode)
{
    return opcode_is(opcode, DIVIDES | EFFECTS);
}

bool reshape_lanes(Legalizer *legalizer, Instruction *instruction, unsigned index, uint32_t lanes)
{
    uint32_t total = type_lanes(type_at(legalizer->function, instruction, 0));
    if (type_lanes(query_of(legalizer->function, instruction).types[index]) != total)
        return false;
    Reshaping how = {total, lanes, (uint32_t)divide_up(total, lanes), minds_junk(instruction->opcode),
                     NO_TYPE};
    return instruction->opcode == G_PHI ? reshape_phi(legalizer, instruction, &how)
                                        : reshape_operation(legalizer, instruction, index, &how);
}
