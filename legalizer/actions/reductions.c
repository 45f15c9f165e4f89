/* Reductions. The sequential ones start from a scalar and take the lanes in order; the others may take them
 * in any order, and their result may be wider than a lane, with junk in the extra bits. */
#include "legalizer/actions/floats.h"
#include "legalizer/actions/vectors.h"
#include "mir/semantics/semantics.h"

static bool is_sequential(const Instruction *instruction)
{
    return generic_signature(instruction->opcode) != &generic_signatures[SIGNATURE_REDUCE];
}

static uint32_t vector_position(const Instruction *instruction)
{
    return is_sequential(instruction) ? 2 : 1;
}

static Register build_step(Builder *b, const Instruction *reduction, Register x, Register y)
{
    return build_binary(b, combining_opcode(reduction->opcode), x, y, reduction->flags & FLAGS_FAST_MATH);
}

/* Takes one more piece into the running result, which may be NO_REGISTER. */
static Register absorb(Builder *b, const Instruction *reduction, Register result, Register piece)
{
    Type type = type_of(b, piece);
    if (type_is_vector(type) && is_sequential(reduction))
        return build_like(b, reduction, &(Operands){1, 2, {type_element(type)}, {result, piece}}).first;
    if (type_is_vector(type))
        piece = build_like(b, reduction, &(Operands){1, 1, {type_element(type)}, {piece}}).first;
    return result ? build_step(b, reduction, result, piece) : piece;
}

bool split_reduction(Legalizer *legalizer, Instruction *instruction, uint32_t lanes)
{
    Builder *b = &legalizer->builder;
    Register vector = register_at(instruction, vector_position(instruction));
    uint32_t total = type_lanes(type_of(b, vector)), count = (uint32_t)divide_up(total, lanes);
    const Register *pieces = cut_vector(b, vector, lanes);
    if (!pieces)
        return false;
    uint32_t next = 0;
    Register result = register_at(instruction, 1);
    if (!is_sequential(instruction)) { /* The full pieces are joined lane by lane, and reduced once. */
        Register joined = pieces[next++];
        while (next < total / lanes)
            joined = build_step(b, instruction, joined, pieces[next++]);
        result = absorb(b, instruction, NO_REGISTER, joined);
    }
    while (next < count)
        result = absorb(b, instruction, result, pieces[next++]);
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, type_at(b->function, instruction, 0), result));
}

bool lower_reduction(Legalizer *legalizer, Instruction *instruction)
{
    return split_reduction(legalizer, instruction, 1);
}

/* A lane that changes nothing. To a minimum, a maximum, AND and OR, that is any lane which they have seen. */
static Value neutral_lane(Builder *b, Opcode step, Register vector)
{
    Type element = type_element(type_of(b, vector));
    switch (step) {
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

bool pad_reduction(Legalizer *legalizer, Instruction *instruction, uint32_t lanes)
{
    Builder *b = &legalizer->builder;
    uint32_t position = vector_position(instruction);
    Register vector = register_at(instruction, position);
    if (!type_is_vector(type_of(b, vector)))
        return lower_reduction(legalizer, instruction);
    if (opcode_is(instruction->opcode, FLOATING) && !fraction_bits(type_of(b, vector)))
        return false;
    Value filler = neutral_lane(b, combining_opcode(instruction->opcode), vector);
    instruction_set_register(b->function, instruction, position, pad_vector(b, vector, lanes, filler));
    return true;
}

bool widen_reduction(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode step = combining_opcode(instruction->opcode);
    bool rounds = step == G_FADD || step == G_FMUL; /* Each step must, and in the narrow type. */
    if (rounds || !type_is_vector(type_at(legalizer->function, instruction, 1)))
        return lower_reduction(legalizer, instruction);
    if (opcode_is(step, FLOATING))
        return fraction_bits(type) &&
               convert_operands(legalizer, instruction, (Conversion){3, type, G_FPEXT, G_FPTRUNC});
    Widening widening = shared_opcodes[step].widening;
    Opcode extension = widening == WIDENING_SIGN ? G_SEXT : widening == WIDENING_ZERO ? G_ZEXT : G_ANYEXT;
    bool outgrows_result = type_element_bits(type) > type_bits(type_at(legalizer->function, instruction, 0));
    return convert_operands(legalizer, instruction,
                            (Conversion){1U << index | outgrows_result, type, extension, G_TRUNC});
}
