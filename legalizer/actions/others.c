/* Hands each opcode that is no integer operation to its family. */
#include "legalizer/actions/others.h"

#include "legalizer/actions/floats.h"
#include "legalizer/actions/runtime.h"
#include "legalizer/actions/vectors.h"

static bool lower_float_constant(Legalizer *legalizer, Instruction *instruction)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return replace_with(legalizer, instruction,
                        build_wide_constant(&legalizer->builder, type, instruction->operands[1].wide));
}

bool lower_other(Legalizer *legalizer, Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (has_scalable_type(legalizer->function, instruction))
        return false;
    if (opcode_is(opcode, ATOMIC))
        return lower_atomic(legalizer, instruction);
    if (opcode_is(opcode, BULK_MEMORY))
        return lower_bulk_memory(legalizer, instruction);
    if (opcode_is(opcode, REDUCES))
        return lower_reduction(legalizer, instruction);
    if (opcode_is(opcode, FLOATING))
        return lower_float(legalizer, instruction);
    if (opcode == G_FCONSTANT)
        return lower_float_constant(legalizer, instruction);
    if (opcode == G_BITCAST)
        return lower_bitcast(legalizer, instruction);
    return lower_lanes(legalizer, instruction) || lower_machine_state(legalizer, instruction);
}

/* These have no form in another width, but what they are lowered to has. */
static bool is_resized_by_lowering(Opcode opcode)
{
    return opcode == G_FCONSTANT || opcode == G_BITCAST || opcode == G_VAARG;
}

bool widen_other(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = instruction->opcode;
    if (has_scalable_type(legalizer->function, instruction))
        return false;
    if (opcode_is(opcode, ATOMIC))
        return widen_atomic(legalizer, instruction, index, type);
    if (opcode_is(opcode, BULK_MEMORY))
        return resize_bulk_operand(legalizer, instruction, index, type);
    if (opcode_is(opcode, REDUCES))
        return widen_reduction(legalizer, instruction, index, type);
    if (opcode_is(opcode, FLOATING))
        return widen_float(legalizer, instruction, index, type);
    if (opcode == G_DYN_STACKALLOC || opcode == G_GET_ROUNDING || opcode == G_SET_ROUNDING)
        return convert_operands(legalizer, instruction, (Conversion){1U << index, type, G_ZEXT, G_TRUNC});
    return is_resized_by_lowering(opcode) ? lower_other(legalizer, instruction)
                                          : widen_lanes(legalizer, instruction, index, type);
}

bool narrow_other(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = instruction->opcode;
    if (has_scalable_type(legalizer->function, instruction) || opcode_is(opcode, ATOMIC))
        return false;
    if (opcode_is(opcode, BULK_MEMORY))
        return resize_bulk_operand(legalizer, instruction, index, type);
    if (opcode_is(opcode, REDUCES) || is_resized_by_lowering(opcode))
        return lower_other(legalizer, instruction);
    if (opcode_is(opcode, FLOATING))
        return narrow_float(legalizer, instruction, index, type);
    if (opcode == G_DYN_STACKALLOC)
        return type_bits(type) >= type_bits(type_at(legalizer->function, instruction, 0)) &&
               convert_operands(legalizer, instruction, (Conversion){1U << index, type, G_TRUNC, 0});
    return opcode_type_index_count(opcode) > 1 && narrow_lanes(legalizer, instruction, index, type);
}
