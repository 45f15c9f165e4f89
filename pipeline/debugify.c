/* Adds synthetic DBG_VALUEs before a pass and strips them after it, as LLVM's MIR debugify does. */
#include "pipeline/debugify.h"

#include "mir/builder/builder.h"

/* The variable (operand 2) of every added DBG_VALUE. Its address tells those from the input's own. */
static const char SYNTHETIC_VARIABLE[] = "!{}";

void add_debug_values(Function *function)
{
    if (function->is_selected || function->has_left_ssa)
        return;
    Builder builder = builder_make(function);
    for (Register reg = 1; reg < function->registers.count; reg++) {
        Instruction *def = register_info(function, reg)->def;
        if (!def || !def->block || instruction_is(def, TERMINATES))
            continue;
        builder_move(&builder, def->block,
                     instruction_is_phi(def) ? block_first_after_phis(def->block) : def->next);
        Instruction *value = build_instruction(&builder, DBG_VALUE, 4);
        add_register(function, value, reg, IS_DEBUG_USE);
        add_register(function, value, NO_REGISTER, IS_DEBUG_USE);
        add_operand(function, value, text_operand(OPERAND_METADATA, text_of(SYNTHETIC_VARIABLE)));
        add_operand(function, value, text_operand(OPERAND_METADATA, TEXT("!DIExpression()")));
    }
}

void strip_debug_values(Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (instruction->opcode == DBG_VALUE && instruction->operands[2].text.data == SYNTHETIC_VARIABLE)
                instruction_erase(function, instruction);
}
