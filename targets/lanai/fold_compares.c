/* Drops comparisons whose flags are there already, or that an operation can set on the side. It runs in SSA
 * form, where a register that was compared still has its value. */
#include "targets/lanai/codegen.h"

/* How many instructions may lie between an operation and the comparison. */
enum { REACH = 16, FORMS_OF_OPERATION = 6, SETTING_FLAGS = 3 };

static bool touches_flags(const Instruction *instruction, unsigned direction)
{
    if (instruction->opcode == INLINEASM || instruction->opcode == INLINEASM_BR)
        return direction == IS_DEF;
    for (uint32_t i = instruction->operand_count; i--;) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER_MASK && direction == IS_DEF)
            return true;
        if (operand->kind == OPERAND_REGISTER && operand->reg == LANAI_SR &&
            (operand->flags & IS_DEF) == direction)
            return true;
    }
    return false;
}

static bool is_compare(const Instruction *instruction)
{
    return instruction->opcode >= LANAI_SFSUB_F_RR && instruction->opcode <= LANAI_SFSUB_F_RI_HI;
}

static bool is_zero(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? operand->reg == LANAI_ZERO : !operand->immediate;
}

/* Whether `operands` are those that it compares, with values that cannot have changed. */
static bool compares(const Instruction *compare, const Operand *operands)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Operand *operand = &compare->operands[i];
        if (!operands_equal(operand, &operands[i]) ||
            (operand->kind == OPERAND_REGISTER && operand->reg > LANAI_ONES))
            return false;
    }
    return true;
}

/* The twin of an unconditional operation that sets the flags too, or 0. */
static Opcode flagged_form(const Instruction *operation)
{
    Opcode opcode = operation->opcode;
    bool is_shift = opcode >= LANAI_SL_I && opcode <= LANAI_SRA_R;
    if (!is_shift && (opcode < LANAI_ADD_R || opcode > LANAI_XOR_F_I_HI ||
                      (opcode - LANAI_ADD_R) % FORMS_OF_OPERATION >= SETTING_FLAGS))
        return 0;
    const Operand *operands = operation->operands;
    bool is_plain = operation->operand_count == 3
                        ? operands[2].kind == OPERAND_IMMEDIATE
                        : operation->operand_count == 4 && operands[3].kind == OPERAND_IMMEDIATE &&
                              operands[3].immediate == LANAI_ALWAYS;
    if (!is_plain || operands[1].kind != OPERAND_REGISTER)
        return 0;
    return opcode + (is_shift ? LANAI_SL_F_I - LANAI_SL_I : SETTING_FLAGS);
}

/* The condition of something that reads the flags, or NULL if it takes the carry. */
static Operand *condition_of(const Function *function, Instruction *reader)
{
    const TargetSignature *form =
        reader->opcode >= FIRST_TARGET_OPCODE ? target_opcode(function->target, reader->opcode)->form : NULL;
    bool is_chosen =
        reader->opcode == LANAI_BRCC || reader->opcode == LANAI_SCC || reader->opcode == LANAI_SELECT;
    return form && (is_chosen || (!form->implicit_uses && form->operand_count == 4))
               ? &reader->operands[form->operand_count - 1]
               : NULL;
}

/* After an operation, only Z and N say what they would after comparing its result with zero. */
static bool restate_conditions(const Function *function, const Instruction *compare, bool applies)
{
    for (Instruction *at = compare->next; at; at = at->next) {
        if (touches_flags(at, 0)) {
            Operand *condition = condition_of(function, at);
            int64_t plain = condition ? condition->immediate & ~1 : LANAI_NO_CARRY;
            if (plain != LANAI_NE && plain != LANAI_UGT && plain != LANAI_GE && plain != LANAI_PLUS)
                return false;
            if (applies)
                condition->immediate +=
                    (plain == LANAI_GE || plain == LANAI_PLUS ? LANAI_PLUS : LANAI_NE) - plain;
        }
        if (touches_flags(at, IS_DEF))
            return true;
    }
    const Block *block = compare->block;
    for (uint32_t i = 0; i < block->successors.count; i++)
        for (uint32_t j = 0; j < block->successors.items[i].block->live_ins.count; j++)
            if (block->successors.items[i].block->live_ins.items[j] == LANAI_SR)
                return false;
    return true;
}

static void set_flags_too(Function *function, Instruction *operation)
{
    Instruction *twin =
        make_instruction(function, flagged_form(operation), operation->operands, operation->operand_count);
    replace_instruction(operation, twin);
}

/* Returns whether the flags can be had without the comparison. */
static bool fold_compare(Function *function, const Instruction *compare)
{
    static const Opcode subtractions[] = {LANAI_SUB_R, LANAI_SUB_I_LO, LANAI_SUB_I_HI};
    Opcode subtraction = subtractions[compare->opcode - LANAI_SFSUB_F_RR];
    const Instruction *def = is_zero(&compare->operands[1]) ? def_at(function, compare, 0) : NULL;
    bool are_flags_read = false;
    Instruction *at = compare->previous;
    for (unsigned distance = 0; at && distance < REACH; distance++, at = at->previous) {
        if (touches_flags(at, IS_DEF))
            return (at->opcode == compare->opcode && compares(compare, at->operands)) ||
                   (at->opcode == subtraction + SETTING_FLAGS && compares(compare, at->operands + 1) &&
                    at->operand_count == (subtraction == LANAI_SUB_R ? 5U : 4U) &&
                    (subtraction != LANAI_SUB_R || at->operands[3].immediate == LANAI_ALWAYS));
        bool is_candidate = !are_flags_read && (at == def || at->opcode == subtraction) && flagged_form(at);
        if (is_candidate && (at == def ? restate_conditions(function, compare, false) &&
                                             restate_conditions(function, compare, true)
                                       : compares(compare, at->operands + 1))) {
            set_flags_too(function, at);
            return true;
        }
        are_flags_read |= touches_flags(at, 0);
    }
    return false;
}

bool lanai_fold_compares(Function *function)
{
    for (Block *block = function_is_optimized(function) ? function->first : NULL; block; block = block->next)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (is_compare(instruction) && fold_compare(function, instruction))
                instruction_erase(function, instruction);
    return !function->context->failed;
}
