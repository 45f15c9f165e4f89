/* Lanai's branches and offsets, for the passes after selection. */
#include "targets/lanai/codegen.h"

bool lanai_invert_branch(Function *function, Instruction *branch, InvertMode mode)
{
    (void)function;
    if (branch->opcode == LANAI_BRCC && mode == INVERT_NOW)
        branch->operands[1].immediate ^= 1; /* Opposite conditions differ in the low bit. */
    return branch->opcode == LANAI_BRCC;
}

unsigned lanai_offset_bits(const Target *target, Opcode opcode)
{
    const TargetSignature *signature =
        opcode >= FIRST_TARGET_OPCODE ? target_opcode(target, opcode)->signature : NULL;
    const OperandField *field = signature ? signature->fields[2] : NULL;
    bool is_offset =
        field && (field->number == LANAI_FIELD_OFFSET || field->number == LANAI_FIELD_SHORT_OFFSET);
    return is_offset ? field->range.bits : 0;
}
