/* The actions on G_VECREDUCE_*. A sequential reduction starts from a scalar operand and takes the lanes in
 * order. The others may take the lanes in any order, and their result may be wider than a lane, with
 * undefined extra bits. */
#include "legalizer/actions/floats.h"
#include "legalizer/actions/vector/vector.h"
#include "mir/semantics/semantics.h"

static bool is_sequential(const Instruction *instruction)
{
    return generic_signature_of(instruction) != &generic_signatures[SIGNATURE_REDUCE];
}

static uint32_t vector_position(const Instruction *instruction)
{
    return is_sequential(instruction) ? 2 : 1;
}

static Register build_combine(Builder *b, const Instruction *reduction, Register x, Register y)
{
    return build_binary(b, combining_opcode(reduction->opcode), x, y, reduction->flags & FLAGS_FAST_MATH);
}

/* Reduces one more piece, a vector or a scalar, into `result`. The result is NO_REGISTER before the first
 * piece. */
static Register accumulate(Builder *b, const Instruction *reduction, Register result, Register piece)
{
    Type type = type_of(b, piece);
    if (type_is_vector(type) && is_sequential(reduction))
        return build_like(b, reduction, &(Operands){1, 2, {type_element(type)}, {result, piece}}).first;
    if (type_is_vector(type))
        piece = build_like(b, reduction, &(Operands){1, 1, {type_element(type)}, {piece}}).first;
    return result ? build_combine(b, reduction, result, piece) : piece;
}

static bool reduce_in_pieces(Legalizer *legalizer, Instruction *instruction, uint32_t lanes)
{
    Builder *b = &legalizer->builder;
    Register vector = register_at(instruction, vector_position(instruction));
    uint32_t total = type_lanes(type_of(b, vector)), count = (uint32_t)divide_up(total, lanes);
    const Register *pieces = split_vector(b, vector, lanes);
    if (!pieces)
        return false;
    uint32_t next = 0;
    Register result = register_at(instruction, 1);
    if (!is_sequential(instruction)) { /* The full pieces are combined lane by lane, and reduced once. */
        Register joined = pieces[next++];
        while (next < total / lanes)
            joined = build_combine(b, instruction, joined, pieces[next++]);
        result = accumulate(b, instruction, NO_REGISTER, joined);
    }
    while (next < count)
        result = accumulate(b, instruction, result, pieces[next++]);
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), result));
}

bool split_reduction(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    return reduce_in_pieces(legalizer, instruction, type_lanes(type));
}

bool lower_reduction(Legalizer *legalizer, Instruction *instruction)
{
    return reduce_in_pieces(legalizer, instruction, 1);
}

/* Returns a padding lane that does not change the result. Minimum, maximum, AND and OR are idempotent, so a
 * copy of lane 0 serves for them. The identity of G_FADD is -0. */
static Value neutral_element(Builder *b, Opcode operation, Register vector)
{
    Type element = type_element(type_of(b, vector));
    switch (operation) {
    case G_ADD:
    case G_XOR: return constant(b, element, 0);
    case G_MUL: return constant(b, element, 1);
    case G_FADD: return float_sign_bit(b, element);
    case G_FMUL: return float_one(b, element);
    default: break;
    }
    const Register *lanes = lanes_of(b, vector);
    return lanes ? lanes[0] : NO_REGISTER;
}

bool pad_reduction(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index != vector_position(instruction))
        return false;
    Builder *b = &legalizer->builder;
    uint32_t position = vector_position(instruction);
    Register vector = register_at(instruction, position);
    if (!type_is_vector(type_of(b, vector)))
        return lower_reduction(legalizer, instruction);
    if (instruction_is(instruction, FLOATING) && !fraction_bits(type_of(b, vector)))
        return false;
    Value filler = neutral_element(b, combining_opcode(instruction->opcode), vector);
    instruction_set_register(b->function, instruction, position,
                             pad_vector(b, vector, type_lanes(type), filler));
    return true;
}

bool widen_reduction(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode operation = combining_opcode(instruction->opcode);
    bool rounds = operation == G_FADD || operation == G_FMUL; /* Each step rounds to the narrow type. */
    if (rounds || !type_is_vector(type_at(legalizer->function, instruction, 1)))
        return lower_reduction(legalizer, instruction);
    if (opcode_is(operation, FLOATING))
        return fraction_bits(type) &&
               convert_operands(legalizer, instruction, TYPE_0 | TYPE_1, type, G_FPEXT, G_FPTRUNC);
    bool outgrows_result = type_element_bits(type) > type_bits(type_at(legalizer->function, instruction, 0));
    unsigned indices = 1U << index | (outgrows_result ? TYPE_0 : 0);
    return convert_operands(legalizer, instruction, indices, type, widening_extension(operation), G_TRUNC);
}
