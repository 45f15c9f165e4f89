/* The driver of InstructionSelect: walks the blocks bottom-up, selects each instruction, and gives each
 * register a class. */
#include "isel/select.h"

#include "mir/analysis/control_flow.h"
#include "mir/text/error.h"

Instruction *emit_operands(Selection *selection, Opcode opcode, Register result, const Operand *operands,
                           size_t count)
{
    Function *function = selection->function;
    Instruction *instruction = opcode < FIRST_TARGET_OPCODE
                                   ? build_instruction(&selection->builder, opcode, count + 1)
                                   : build_target_instruction(&selection->builder, opcode, 0);
    if (result)
        add_def(function, instruction, result);
    for (size_t i = 0; i < count; i++)
        add_operand(function, instruction, operands[i]);
    add_implicit_operands(function, instruction);
    return instruction;
}

Register selection_register(Selection *selection, unsigned class_id)
{
    Register reg = register_create(selection->function, NO_TYPE);
    if (reg)
        register_info(selection->function, reg)->class_id = (uint16_t)class_id;
    return reg;
}

bool select_as_copy(Selection *selection, Register result, Register source)
{
    if (is_virtual(source) && class_of(selection->function, source) == class_of(selection->function, result))
        register_replace(selection->function, result, source);
    else
        build_copy_to(&selection->builder, result, source);
    return true;
}

/* "dontcall-error" and "dontcall-warn" concern only the calls that no combiner has removed. */
static void report_forbidden_call(const Function *function, const Instruction *call)
{
    const Operand *callee = call->operand_count ? &call->operands[0] : NULL;
    const DontCall *ban = callee && callee->kind == OPERAND_GLOBAL ? callee->symbol->dont_call : NULL;
    if (ban && ban->is_error)
        fail_at(function, call->origin, "this calls @%.*s, which is marked \"dontcall-error\": %.*s",
                TEXT_FORMAT(callee->symbol->spelling), TEXT_FORMAT(ban->note));
    else if (ban)
        warn_at(function, call->origin, "this calls @%.*s, which is marked \"dontcall-warn\": %.*s",
                TEXT_FORMAT(callee->symbol->spelling), TEXT_FORMAT(ban->note));
}

/* Returns whether the instruction must be erased, since it has been replaced or is not needed. */
static bool select_instruction(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    if (instruction_is_dead(function, instruction))
        return true;
    switch (instruction->opcode) {
    case G_PHI: instruction_set_opcode(function, instruction, PHI); return false;
    case LIFETIME_START: /* stack-coloring has made use of the markers. */
    case LIFETIME_END: return true;
    case EH_LABEL:
        return fail_on(function, instruction, "compile without exceptions", "%s cannot unwind the stack",
                       function->target->name);
    case LOCAL_ESCAPE:
    case LOAD_STACK_GUARD:
    case CONVERGENCECTRL_ENTRY:
    case CONVERGENCECTRL_ANCHOR:
    case CONVERGENCECTRL_LOOP:
        return fail_on(function, instruction, NULL, "this has no meaning on %s", function->target->name);
    default: break;
    }
    if (instruction_is(instruction, CALLS))
        report_forbidden_call(function, instruction);
    if (!instruction_is(instruction, GENERIC))
        return false;
    builder_move(&selection->builder, instruction->block, instruction);
    selection->builder.origin = instruction->origin;
    if (instruction_is(instruction, HINT))
        return select_as_copy(selection, register_at(instruction, 0), register_at(instruction, 1));
    if (!select_by_pattern(selection, instruction))
        return fail_on(function, instruction, "the rules must not leave it for the selector",
                       "%s has no instruction for this", function->target->name);
    return instruction_is(instruction, GENERIC); /* Otherwise a pattern has rewritten it in place. */
}

static void select_block(Selection *selection, Block *block)
{
    Function *function = selection->function;
    for (Instruction *instruction = block->last, *previous; instruction && !function->context->failed;
         instruction = previous) {
        bool is_replaced = select_instruction(selection, instruction);
        previous = instruction->previous;
        if (is_replaced)
            instruction_erase(function, instruction);
    }
}

static void drop_jump_to_next_block(const Selection *selection, Block *block)
{
    Instruction *jump = block->last;
    if (!jump || jump->opcode != selection->function->target->jump || jump->operands[0].block != block->next)
        return;
    if (selection->function->target->keeps_jump && selection->function->target->keeps_jump(jump))
        return;
    /* llc gives no label to a block that is only fallen into, even if a table holds its address. */
    if (!block->next->is_ir_address_taken)
        instruction_erase(selection->function, jump);
}

/* Replaces each register's type and bank with a register class. */
static void assign_classes(const Selection *selection)
{
    Function *function = selection->function;
    const Instruction *unfit = NULL;
    for (Register reg = 1; reg < function->registers.count; reg++) {
        VirtualRegister *info = &function->registers.items[reg];
        if (!info->def && !info->first_use)
            continue;
        unsigned class_id = class_of(selection->function, reg);
        if (class_id)
            *info = (VirtualRegister){NO_TYPE,         info->def, info->first_use,
                                      info->use_count, 0,         (uint16_t)class_id};
        else if (!unfit)
            unfit = info->def ? info->def : operand_instruction(info->first_use);
    }
    if (unfit)
        fail_on(function, unfit, NULL, "%s has no register class for a type here", function->target->name);
}

/* Whether a generic instruction defines or uses the register, so that a pattern will meet its class. */
static bool meets_generic_instruction(const Function *function, Register reg)
{
    FOR_EACH_USE (use, function, reg)
        if (instruction_is(operand_instruction(use), GENERIC))
            return true;
    return instruction_is(register_def(function, reg), GENERIC);
}

/* Asks for the verifier if the input gave a register another class than its type implies. Patterns go by
 * types, so that class may not suit them. */
static void distrust_given_classes(Function *function)
{
    for (Register reg = 1; reg < function->registers.count; reg++) {
        const VirtualRegister *info = &function->registers.items[reg];
        if (info->class_id && info->type != NO_TYPE &&
            info->class_id != class_for_type(function->target, info->type, info->bank) &&
            meets_generic_instruction(function, reg))
            function->is_unverified = true;
    }
}

bool select_instructions(Function *function)
{
    distrust_given_classes(function);
    Selection selection = {builder_make(function), function};
    match_begin(&selection.match, function);
    for (uint32_t i = 0; i < function->stack.count; i++)
        selection.frame_size +=
            MIN(function->stack.items[i].size + function->stack.items[i].alignment, UINT32_MAX);
    BlockList blocks = blocks_in_post_order(function, NULL);
    for (uint32_t i = 0; i < blocks.count; i++)
        select_block(&selection, blocks.items[i]);
    if (function->context->failed)
        return false;
    FOR_EACH_BLOCK (block, function)
        drop_jump_to_next_block(&selection, block);
    assign_classes(&selection);
    function->is_legalized = function->has_banks = function->is_selected = true;
    return !function->context->failed;
}
