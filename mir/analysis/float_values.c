/* Guesses whether a register holds a float, by a bounded search of the definitions and users around it. */
#include "mir/analysis/float_values.h"

/* The search passes through this many PHIs and selects, and looks at this many operands or users of each. */
enum { MAX_DEPTH = 2, MOST_NEIGHBOURS = 6 };

bool computes_float(Opcode opcode)
{
    switch (opcode) {
    case G_FCMP:
    case G_IS_FPCLASS:
    case G_FPTOSI:
    case G_FPTOUI:
    case G_FPTOSI_SAT:
    case G_FPTOUI_SAT:
    case G_LROUND:
    case G_LLROUND:
    case G_INTRINSIC_LRINT:
    case G_INTRINSIC_LLRINT: return false;
    default: return opcode == G_FCONSTANT || opcode_is(opcode, FLOATING);
    }
}

bool reads_float(Opcode opcode)
{
    return opcode_is(opcode, FLOATING) && opcode != G_SITOFP && opcode != G_UITOFP;
}

/* Whether this is a COPY whose operand at `position` is a physical register outside bank 1, the integer
 * bank. */
static bool is_copy_with_other_bank(const Function *function, const Instruction *copy, uint32_t position)
{
    const Target *target = function->target;
    if (copy->opcode != COPY || !is_physical(register_at(copy, position)))
        return false;
    const PhysicalRegister *reg = &target->registers.items[physical_number(register_at(copy, position))];
    return target->classes.items[reg->class_id].bank > 1;
}

static bool passes_value_on(const Instruction *instruction)
{
    return instruction->opcode == G_PHI || instruction->opcode == G_SELECT || instruction->opcode == G_FREEZE;
}

static bool is_defined_as_float(const Function *function, Register reg, unsigned depth)
{
    const Instruction *def = register_def(function, reg);
    if (!depth || !passes_value_on(def))
        return computes_float(def->opcode) || is_copy_with_other_bank(function, def, 1);
    for (uint32_t i = 1; i < MIN(def->operand_count, 2 * MOST_NEIGHBOURS); i++)
        if (def->operands[i].kind == OPERAND_REGISTER &&
            is_defined_as_float(function, register_at(def, i), depth - 1))
            return true;
    return false;
}

static bool is_used_as_float(const Function *function, Register reg, unsigned depth)
{
    unsigned count = 0;
    FOR_EACH_USE (use, function, reg) {
        const Instruction *user = operand_instruction(use);
        if (reads_float(user->opcode) || is_copy_with_other_bank(function, user, 0) ||
            (depth && passes_value_on(user) && is_used_as_float(function, register_at(user, 0), depth - 1)))
            return true;
        if (++count == MOST_NEIGHBOURS)
            break;
    }
    return false;
}

bool looks_like_float(const Function *function, Register reg)
{
    return is_defined_as_float(function, reg, MAX_DEPTH) || is_used_as_float(function, reg, MAX_DEPTH);
}
