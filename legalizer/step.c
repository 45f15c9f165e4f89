/* Takes one legalization step: runs the action that a rule has chosen for an instruction. */
#include "legalizer/actions/actions.h"
#include "legalizer/file/template.h"
#include "legalizer/legalizer.h"

static bool run_custom_action(Legalizer *legalizer, Instruction *instruction, const CustomAction *action)
{
    if (action->template)
        return expand_template(legalizer, instruction, action->template);
    return action->act ? action->act(action->user, instruction) : action->expand(legalizer, instruction);
}

bool apply_step(Legalizer *legalizer, Instruction *instruction, LegalizeStep step)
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
    case GISEL_CUSTOM: return run_custom_action(legalizer, instruction, step.rule->expr->named);
    case GISEL_UNSUPPORTED: break;
    }
    return false;
}
