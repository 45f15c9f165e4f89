/* Lanai's pass peephole-opt, the counterpart of LLVM's optimizeCompareInstr. It scans backward from each
 * comparison, and erases the comparison if one of these comes first:
 *
 *     the same comparison, or a flag-setting subtraction of the same operands
 *     a plain subtraction of the same operands, which then sets the flags
 *     for a comparison with zero, the operation that defines the value, which then sets the flags
 *
 * The pass needs selected MIR in SSA form, where a virtual register that was compared still has its value. */
#include "targets/lanai/codegen.h"

enum { SCAN_LIMIT = 16 }; /* Instructions in one backward scan. The limit keeps the pass linear. */

// clang-format off
static const struct {
    Opcode plain, sets_flags;
} flag_setting_opcodes[] = {
    {LANAI_ADD_R,  LANAI_ADD_F_R},  {LANAI_ADD_I_LO,  LANAI_ADD_F_I_LO},  {LANAI_ADD_I_HI,  LANAI_ADD_F_I_HI},
    {LANAI_ADDC_R, LANAI_ADDC_F_R}, {LANAI_ADDC_I_LO, LANAI_ADDC_F_I_LO}, {LANAI_ADDC_I_HI, LANAI_ADDC_F_I_HI},
    {LANAI_SUB_R,  LANAI_SUB_F_R},  {LANAI_SUB_I_LO,  LANAI_SUB_F_I_LO},  {LANAI_SUB_I_HI,  LANAI_SUB_F_I_HI},
    {LANAI_SUBB_R, LANAI_SUBB_F_R}, {LANAI_SUBB_I_LO, LANAI_SUBB_F_I_LO}, {LANAI_SUBB_I_HI, LANAI_SUBB_F_I_HI},
    {LANAI_AND_R,  LANAI_AND_F_R},  {LANAI_AND_I_LO,  LANAI_AND_F_I_LO},  {LANAI_AND_I_HI,  LANAI_AND_F_I_HI},
    {LANAI_OR_R,   LANAI_OR_F_R},   {LANAI_OR_I_LO,   LANAI_OR_F_I_LO},   {LANAI_OR_I_HI,   LANAI_OR_F_I_HI},
    {LANAI_XOR_R,  LANAI_XOR_F_R},  {LANAI_XOR_I_LO,  LANAI_XOR_F_I_LO},  {LANAI_XOR_I_HI,  LANAI_XOR_F_I_HI},
    {LANAI_SHL_R,  LANAI_SHL_F_R},  {LANAI_SRL_R,     LANAI_SRL_F_R},     {LANAI_SRA_R,     LANAI_SRA_F_R},
    {LANAI_SL_I,   LANAI_SL_F_I},   {LANAI_SA_I,      LANAI_SA_F_I},
};
// clang-format on

/* Returns 0 if the opcode has no variant that also sets the flags. */
static Opcode flag_setting_opcode(Opcode plain)
{
    for (size_t i = 0; i < COUNT_OF(flag_setting_opcodes); i++)
        if (flag_setting_opcodes[i].plain == plain)
            return flag_setting_opcodes[i].sets_flags;
    return 0;
}

/* Returns the subtraction that takes the same operands as a comparison; 0 if the opcode is no comparison. */
static Opcode subtraction_for(Opcode compare)
{
    switch (compare) {
    case LANAI_SFSUB_F_RR: return LANAI_SUB_R;
    case LANAI_SFSUB_F_RI_LO: return LANAI_SUB_I_LO;
    case LANAI_SFSUB_F_RI_HI: return LANAI_SUB_I_HI;
    default: return 0;
    }
}

typedef enum FlagsAccess { READS_FLAGS = 0, WRITES_FLAGS = IS_DEF } FlagsAccess;

/* Inline assembly and calls clobber the flags, and do not read them. */
static bool accesses_flags(const Instruction *instruction, FlagsAccess access)
{
    if (instruction->opcode == INLINEASM || instruction->opcode == INLINEASM_BR)
        return access == WRITES_FLAGS;
    for (uint32_t i = instruction->operand_count; i--;) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER_MASK && access == WRITES_FLAGS)
            return true;
        if (operand->kind == OPERAND_REGISTER && operand->reg == LANAI_SR &&
            (operand->flags & IS_DEF) == access)
            return true;
    }
    return false;
}

/* Whether the comparison has these two operands. A physical register other than the constants r0 and r1 never
 * matches, since it may have changed in between. */
static bool has_operands(const Instruction *compare, const Operand *operands)
{
    for (uint32_t i = 0; i < 2; i++) {
        const Operand *operand = &compare->operands[i];
        bool may_change = operand->kind == OPERAND_REGISTER && is_physical(operand->reg) &&
                          operand->reg != LANAI_ZERO && operand->reg != LANAI_ONES;
        if (may_change || !operands_equal(operand, &operands[i]))
            return false;
    }
    return true;
}

/* Whether an instruction that writes the flags leaves them as the comparison would. */
static bool sets_same_flags(const Instruction *writer, const Instruction *compare)
{
    if (writer->opcode == compare->opcode)
        return has_operands(compare, writer->operands);
    if (writer->opcode != flag_setting_opcode(subtraction_for(compare->opcode)) ||
        !has_operands(compare, writer->operands + 1))
        return false;
    /* The operands are a result, two sources, for SUB_F_R a condition, and the implicit flags. */
    if (writer->opcode != LANAI_SUB_F_R)
        return writer->operand_count == 4;
    return writer->operand_count == 5 && writer->operands[3].immediate == LANAI_ALWAYS;
}

/* Whether the operation has a flag-setting variant, is unconditional, and has no symbolic operand. */
static bool can_set_flags(const Instruction *operation)
{
    const Operand *operands = operation->operands;
    if (!flag_setting_opcode(operation->opcode) || operands[1].kind != OPERAND_REGISTER)
        return false;
    if (operation->operand_count == 3)
        return operands[2].kind == OPERAND_IMMEDIATE;
    return operation->operand_count == 4 && operands[3].kind == OPERAND_IMMEDIATE &&
           operands[3].immediate == LANAI_ALWAYS;
}

/* Returns the condition operand of a reader of the flags; NULL if it takes the carry as a number. */
static Operand *condition_of(const Function *function, Instruction *reader)
{
    Opcode opcode = reader->opcode;
    const TargetSignature *signature =
        opcode >= FIRST_TARGET_OPCODE ? target_opcode(function->target, opcode)->signature : NULL;
    if (!signature)
        return NULL;
    bool is_predicated = !signature->implicit_uses && signature->operand_count == 4;
    bool has_condition =
        is_predicated || opcode == LANAI_BRCC || opcode == LANAI_SCC || opcode == LANAI_SELECT;
    return has_condition ? &reader->operands[signature->operand_count - 1] : NULL;
}

/* An operation sets only the flags Z and N as a comparison of its result with zero would. Returns the
 * condition on those two that equals `condition` after such a comparison; LANAI_NEVER if there is none. */
static LanaiCondition condition_on_result(int64_t condition)
{
    switch (condition) {
    case LANAI_EQ:
    case LANAI_ULE: return LANAI_EQ;
    case LANAI_NE:
    case LANAI_UGT: return LANAI_NE;
    case LANAI_POSITIVE:
    case LANAI_GE: return LANAI_POSITIVE;
    case LANAI_NEGATIVE:
    case LANAI_LT: return LANAI_NEGATIVE;
    default: return LANAI_NEVER;
    }
}

/* Whether every reader of the comparison's flags can use condition_on_result. With `should_rewrite`, their
 * conditions are also replaced. */
static bool rewrite_conditions(const Function *function, const Instruction *compare, bool should_rewrite)
{
    for (Instruction *at = compare->next; at; at = at->next) {
        if (accesses_flags(at, READS_FLAGS)) {
            Operand *condition = condition_of(function, at);
            if (!condition || condition_on_result(condition->immediate) == LANAI_NEVER)
                return false;
            if (should_rewrite)
                condition->immediate = condition_on_result(condition->immediate);
        }
        if (accesses_flags(at, WRITES_FLAGS))
            return true;
    }
    const Block *block = compare->block;
    for (uint32_t i = 0; i < block->successors.count; i++)
        for (uint32_t j = 0; j < block->successors.items[i].block->live_ins.count; j++)
            if (block->successors.items[i].block->live_ins.items[j] == LANAI_SR)
                return false;
    return true;
}

/* Returns whether an earlier instruction now provides the comparison's flags. */
static bool fold_compare(Function *function, const Instruction *compare)
{
    const Operand *right = &compare->operands[1];
    bool is_with_zero = right->kind == OPERAND_REGISTER ? right->reg == LANAI_ZERO : !right->immediate;
    const Instruction *def = is_with_zero ? def_at(function, compare, 0) : NULL;
    Opcode subtraction = subtraction_for(compare->opcode);
    bool are_flags_live = false; /* An instruction between `at` and the comparison reads older flags. */
    Instruction *at = compare->previous;
    for (unsigned distance = 0; at && distance < SCAN_LIMIT; distance++, at = at->previous) {
        if (accesses_flags(at, WRITES_FLAGS))
            return sets_same_flags(at, compare);
        bool is_candidate = !are_flags_live && (at == def || at->opcode == subtraction) && can_set_flags(at);
        if (is_candidate && (at == def ? rewrite_conditions(function, compare, false)
                                       : has_operands(compare, at->operands + 1))) {
            if (at == def)
                rewrite_conditions(function, compare, true);
            replace_instruction(at, make_instruction(function, flag_setting_opcode(at->opcode), at->operands,
                                                     at->operand_count));
            return true;
        }
        are_flags_live |= accesses_flags(at, READS_FLAGS);
    }
    return false;
}

bool lanai_fold_compares(Function *function)
{
    if (!function_is_optimized(function))
        return true;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (subtraction_for(instruction->opcode) && fold_compare(function, instruction))
                instruction_erase(function, instruction);
    return !function->context->failed;
}
