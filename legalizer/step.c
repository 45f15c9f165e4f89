/* One step on one instruction. */
#include "legalizer/actions/actions.h"
#include "legalizer/file/template.h"

bool replace_results(Legalizer *legalizer, Instruction *instruction, const Value *values, size_t count)
{
    Function *function = legalizer->function;
    for (uint32_t i = 0; i < count; i++) {
        Register old = register_at(instruction, i);
        if (!register_info(function, old)->first_use)
            continue;
        Register value = emit(&legalizer->builder, values[i]);
        const VirtualRegister *info = register_info(function, old);
        if (info->bank || info->class_id) /* Its users may need that bank or class. */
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

/* The search goes on from the one before, or a block of many PHIs would take quadratic time. */
void move_after_phis(Legalizer *legalizer, Instruction *phi)
{
    Instruction *last =
        legalizer->last_phi && legalizer->last_phi->block == phi->block ? legalizer->last_phi : phi;
    while (last->next && instruction_is_phi(last->next))
        last = last->next;
    legalizer->last_phi = last;
    builder_move(&legalizer->builder, phi->block, last->next);
}

static bool run_custom_action(Legalizer *legalizer, Instruction *instruction, const CustomAction *action)
{
    if (action->template)
        return expand_template(legalizer, instruction, action->template);
    return action->act ? action->act(action->user, instruction) : action->expand(legalizer, instruction);
}

bool apply_step(Legalizer *legalizer, Instruction *instruction, Step step)
{
    builder_forget_terms(&legalizer->builder);
    switch ((gisel_action)step.action) {
    case GISEL_LEGAL: return true;
    case GISEL_WIDEN_SCALAR: return widen_scalar(legalizer, instruction, step.index, step.type);
    case GISEL_NARROW_SCALAR: return narrow_scalar(legalizer, instruction, step.index, step.type);
    case GISEL_MORE_ELEMENTS: return more_elements(legalizer, instruction, step.index, step.type);
    case GISEL_FEWER_ELEMENTS: return fewer_elements(legalizer, instruction, step.index, step.type);
    case GISEL_BITCAST: return bitcast(legalizer, instruction, step.index, step.type);
    case GISEL_LOWER: return lower(legalizer, instruction);
    case GISEL_LIBCALL: return libcall(legalizer, instruction);
    case GISEL_CUSTOM: return run_custom_action(legalizer, instruction, step.rule->phrase->named);
    case GISEL_UNSUPPORTED: break;
    }
    return false;
}
