/* fewer_elements and more_elements for G_PHI and the LANEWISE opcodes, which treat each lane on its own.
 * Splitting, scalarizing and padding are one procedure: split each source into pieces, repeat the instruction
 * on each piece, and join the results. Padding is the case of a single piece that is longer than the
 * vector. */
#include "legalizer/actions/vector/vector.h"

Register *split_vector(Builder *b, Value vector, uint32_t lanes)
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
    uint32_t total = type_lanes(type), piece_lanes = type_lanes(type_of(b, pieces[0]));
    if (piece_lanes * count == total)
        return build_merge(b, type, pieces, count);
    Register *lanes = ARENA_ARRAY(&b->function->arena, Register, (size_t)piece_lanes * count);
    for (uint32_t i = 0; i < count; i++) {
        const Register *part = lanes_of(b, pieces[i]);
        if (!lanes || !part)
            return NO_REGISTER;
        memcpy(lanes + (size_t)i * piece_lanes, part, type_lanes(type_of(b, pieces[i])) * sizeof *part);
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

typedef struct SplitPlan {
    uint32_t total, lanes, piece_count; /* The vector has `total` lanes, and a full piece has `lanes`. */
    /* Pad with copies of lane 0. An undefined lane could divide by zero or raise an exception. */
    bool repeats_first_lane;
    Type cast; /* For the bitcast of a PHI: the single piece has the same bits in this type. */
} SplitPlan;

static Type piece_type(const SplitPlan *plan, Type type, uint32_t piece)
{
    if (plan->cast)
        return plan->cast;
    uint32_t lanes = piece ? MIN(plan->lanes, plan->total - piece * plan->lanes) : plan->lanes;
    return vector_type(lanes, type_element(type));
}

/* Returns the plan's pieces of a value, by splitting, padding or casting it. whole_of is the
 * inverse. */
static Register *pieces_of(Builder *b, const SplitPlan *plan, Register value)
{
    if (plan->piece_count > 1)
        return split_vector(b, value, plan->lanes);
    const Register *lanes = plan->repeats_first_lane ? lanes_of(b, value) : NULL;
    Register piece = plan->cast ? build_reinterpret(b, plan->cast, value)
                                : pad_vector(b, value, plan->lanes, lanes ? lanes[0] : NO_REGISTER);
    return arena_duplicate(&b->function->arena, &piece, sizeof piece);
}

static Register whole_of(Builder *b, const SplitPlan *plan, Type type, const Register *pieces)
{
    return plan->cast ? build_reinterpret(b, type, pieces[0])
                      : join_vector(b, type, pieces, plan->piece_count);
}

/* Builds a PHI for each piece. Each incoming value is split at the end of its block. */
static bool split_phi(Legalizer *legalizer, Instruction *phi, const SplitPlan *plan)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    Type type = type_at(function, phi, 0);
    Register *results = ARENA_ARRAY(&function->arena, Register, plan->piece_count);
    if (!results)
        return false;
    for (uint32_t i = 0; i < plan->piece_count; i++)
        results[i] =
            add_result(function, build_instruction(b, G_PHI, phi->operand_count), piece_type(plan, type, i));
    for (uint32_t at = 1; at + 1 < phi->operand_count; at += 2) {
        Block *predecessor = phi->operands[at + 1].block;
        builder_move(b, predecessor, block_first_terminator(predecessor));
        const Register *pieces = pieces_of(b, plan, register_at(phi, at));
        if (function->context->failed)
            return false;
        for (uint32_t i = 0; i < plan->piece_count; i++)
            add_incoming(function, register_def(function, results[i]), pieces[i], predecessor);
    }
    move_after_phis(legalizer, phi);
    return replace_with(legalizer, phi, whole_of(b, plan, type, results));
}

bool bitcast_phi(Legalizer *legalizer, Instruction *phi, UNUSED unsigned index, Type type)
{
    return split_phi(legalizer, phi, &(SplitPlan){.piece_count = 1, .cast = type});
}

/* Tests whether a source is one scalar for all lanes, as the condition of a select and the exponent of powi
 * may be. When a scalar operation is padded, its types cannot tell, so the opcode decides. */
static bool is_shared_by_lanes(const SplitPlan *plan, Opcode opcode, uint32_t source, Type type,
                               unsigned index)
{
    if (type_lanes(type) != plan->total)
        return true;
    bool is_kept_condition = opcode == G_SELECT && source == 0 && index == 0;
    return plan->total == 1 && (is_kept_condition || (opcode == G_FPOWI && source == 1));
}

/* Repeats the instruction on each piece. `results` holds the pieces of the first result, followed
 * by those of the second. */
static bool split_operation(Legalizer *legalizer, Instruction *instruction, unsigned index,
                            const SplitPlan *plan)
{
    Builder *b = &legalizer->builder;
    Operands whole = operands_of(legalizer->function, instruction), piece = whole;
    const Register *sources[3] = {0};
    for (uint32_t i = 0; i < whole.source_count; i++)
        if (!is_shared_by_lanes(plan, instruction->opcode, i, type_of(b, whole.sources[i]), index))
            sources[i] = pieces_of(b, plan, whole.sources[i]);
    Register *results = ARENA_ARRAY(&legalizer->function->arena, Register, 2 * (size_t)plan->piece_count);
    if (legalizer->function->context->failed)
        return false;

    for (uint32_t at = 0; at < plan->piece_count; at++) {
        for (uint32_t i = 0; i < whole.source_count; i++)
            piece.sources[i] = sources[i] ? sources[i][at] : whole.sources[i];
        for (uint32_t i = 0; i < whole.result_count; i++)
            piece.results[i] = piece_type(plan, whole.results[i], at);
        Pair pair = build_like(b, instruction, &piece);
        results[at] = pair.first;
        results[plan->piece_count + at] = pair.second;
    }
    Value joined[2] = {0};
    for (uint32_t i = 0; i < whole.result_count; i++)
        joined[i] = whole_of(b, plan, whole.results[i], results + (size_t)i * plan->piece_count);
    return replace_results(legalizer, instruction, joined, whole.result_count);
}

bool resize_lanewise(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    uint32_t lanes = type_lanes(type), total = type_lanes(type_at(legalizer->function, instruction, 0));
    if (type_lanes(query_of(legalizer->function, instruction).types[index]) != total)
        return false;
    SplitPlan plan = {total, lanes, (uint32_t)divide_up(total, lanes),
                      opcode_is(instruction->opcode, DIVIDES | EFFECTS)};
    return instruction->opcode == G_PHI ? split_phi(legalizer, instruction, &plan)
                                        : split_operation(legalizer, instruction, index, &plan);
}
