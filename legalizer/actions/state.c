/* How an action replaces its instruction, and the state that the actions of one function share. */
#include "legalizer/actions/state.h"

bool replace_results(Legalizer *legalizer, Instruction *instruction, const Value *values, size_t count)
{
    Function *function = legalizer->function;
    for (uint32_t i = 0; i < count; i++) {
        Register old = register_at(instruction, i);
        if (!register_info(function, old)->first_use)
            continue;
        Register value = emit(&legalizer->builder, values[i]);
        const VirtualRegister *info = register_info(function, old);
        if (info->bank || info->class_id) /* The users may need that bank or class. */
            build_copy_to(&legalizer->builder, old, value);
        else
            register_replace(function, old, value);
    }
    instruction_erase(function, instruction);
    return true;
}

bool replace_with(Legalizer *legalizer, Instruction *instruction, Value value)
{
    return replace_results(legalizer, instruction, &value, 1);
}

bool erase_replaced(Legalizer *legalizer, Instruction *instruction)
{
    return replace_results(legalizer, instruction, NULL, 0);
}

/* The search resumes where the last one stopped; otherwise a block of many PHIs would take quadratic time. */
void move_after_phis(Legalizer *legalizer, Instruction *phi)
{
    Instruction *last =
        legalizer->last_phi && legalizer->last_phi->block == phi->block ? legalizer->last_phi : phi;
    while (last->next && instruction_is_phi(last->next))
        last = last->next;
    legalizer->last_phi = last;
    builder_move(&legalizer->builder, phi->block, last->next);
}

Register build_scratch(Legalizer *legalizer, uint64_t size, uint64_t alignment)
{
    Function *function = legalizer->function;
    if (!legalizer->scratch)
        legalizer->scratch = 1 + frame_add_object(function, size, alignment);
    frame_grow_object(function, legalizer->scratch - 1, size, alignment);
    return build_address(&legalizer->builder, module_pointer_type(function->module),
                         index_operand(OPERAND_STACK, legalizer->scratch - 1));
}
