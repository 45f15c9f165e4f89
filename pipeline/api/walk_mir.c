/* The public view of MIR: the functions of <gisel/mir.h> that change nothing. */
#include "ir/printer/printer.h"
#include "mir/analysis/known_bits.h"
#include "mir/text/print.h"
#include "pipeline/input.h"
#include "support/caller.h"

#include <gisel/mir.h>

gisel_function *gisel_module_function(gisel_module *module, size_t index)
{
    if (!module_begin_within(module))
        return NULL;
    if (module->is_streamed)
        fail(module->context, NOWHERE, "a stream has only one function in memory at a time");
    else if (read_all_functions(module) && index < module->functions.count)
        return module->functions.items[index];
    return NULL;
}

static const char *string_of(Function *function, Text text)
{
    return text_copy(&function->arena, text).data;
}

const char *gisel_function_name(gisel_function *function)
{
    return function ? string_of(function, function->symbol->name) : NULL;
}

gisel_module *gisel_function_module(gisel_function *function)
{
    return function ? function->module : NULL;
}

bool gisel_module_global(gisel_module *module, size_t index, gisel_global *view)
{
    if (!module_begin_within(module) || !has_result_size(module->context, view) ||
        index >= module->symbols.count)
        return false;
    const Symbol *symbol = module->symbols.items[index];
    gisel_global full = {sizeof full,
                         text_copy(&module->arena, symbol->name).data,
                         symbol->section.length ? text_copy(&module->arena, symbol->section).data : NULL,
                         symbol->size,
                         placed_alignment(symbol),
                         symbol->kind == SYMBOL_FUNCTION,
                         symbol->is_defined,
                         symbol->is_constant,
                         symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE};
    give_result(view, &full, sizeof full);
    return !module->context->failed;
}

bool gisel_function_stack_object(gisel_function *function, size_t index, gisel_stack_object *view)
{
    if (!function || !has_result_size(function->context, view) ||
        index >= (size_t)function->stack.count + function->fixed_stack.count)
        return false;
    bool is_fixed = index >= function->stack.count;
    const FrameObject *object = is_fixed ? &function->fixed_stack.items[index - function->stack.count]
                                         : &function->stack.items[index];
    gisel_stack_object full = {sizeof full,           string_of(function, object->name),
                               object->size,          object->alignment,
                               object->offset,        is_fixed,
                               object->is_spill_slot, object->is_variable_sized};
    give_result(view, &full, sizeof full);
    return true;
}

const char *gisel_function_text(gisel_function *function, gisel_view view)
{
    if (!function || !module_begin_within(function->module))
        return NULL;
    Buffer text = buffer_make(function->context);
    if (view == GISEL_VIEW_DOT)
        print_graph(&text, function);
    else if (view == GISEL_VIEW_BODY && function->ir)
        ir_print_function(&text, function);
    else if (view == GISEL_VIEW_BODY)
        print_listing(&text, function);
    else
        fail(function->context, NOWHERE, "%d is no gisel_view", (int)view);
    const char *copy = string_of(function, (Text){text.data, text.length});
    buffer_release(&text);
    return function->context->failed ? NULL : copy;
}

gisel_block *gisel_function_first_block(gisel_function *function)
{
    return function ? function->first : NULL;
}

gisel_block *gisel_block_next(gisel_block *block)
{
    return block ? block->next : NULL;
}

gisel_function *gisel_block_function(gisel_block *block)
{
    return block ? block->function : NULL;
}

gisel_block *gisel_block_successor(gisel_block *block, size_t index)
{
    return block && index < block->successors.count ? block->successors.items[index].block : NULL;
}

gisel_instruction *gisel_block_first_instruction(gisel_block *block)
{
    return block ? block->first : NULL;
}

gisel_instruction *gisel_block_last_instruction(gisel_block *block)
{
    return block ? block->last : NULL;
}

gisel_register gisel_register_named(gisel_function *function, const char *name)
{
    for (uint32_t number = 1; function && number < function->target->registers.count; number++)
        if (text_is(function->target->registers.items[number].name, name))
            return PHYSICAL(number);
    return NO_REGISTER;
}

/* Maps any number that is not a virtual register of the function to NO_REGISTER, whose entry is a dummy. */
static Register checked(const Function *function, Register reg)
{
    return reg < function->registers.count ? reg : NO_REGISTER;
}

bool gisel_register_is_physical(gisel_function *function, gisel_register reg)
{
    return function && reg > PHYSICAL(0) && physical_number(reg) < function->target->registers.count;
}

const char *gisel_register_name(gisel_function *function, gisel_register reg)
{
    if (gisel_register_is_physical(function, reg))
        return function->target->registers.items[physical_number(reg)].name.data;
    bool has_name =
        function && reg < function->register_names.count && function->register_names.items[reg].length;
    return has_name ? string_of(function, function->register_names.items[reg]) : NULL;
}

/* Returns the register's class, or else class 0, which has neither a name nor a bank. */
static const RegisterClass *class_given_to(Function *function, Register reg)
{
    const Target *target = function->target;
    return &target->classes.items[gisel_register_is_physical(function, reg)
                                      ? target->registers.items[physical_number(reg)].class_id
                                      : register_info(function, checked(function, reg))->class_id];
}

const char *gisel_register_class(gisel_function *function, gisel_register reg)
{
    Text name = function ? class_given_to(function, reg)->name : TEXT("");
    return name.length ? name.data : NULL;
}

const char *gisel_register_bank(gisel_function *function, gisel_register reg)
{
    if (!function)
        return NULL;
    unsigned bank = class_given_to(function, reg)->bank;
    bank = bank ? bank : register_info(function, checked(function, reg))->bank;
    return bank ? function->target->banks.items[bank].name.data : NULL;
}

gisel_type gisel_register_type(gisel_function *function, gisel_register reg)
{
    return function ? register_type(function, checked(function, reg)) : NO_TYPE;
}

gisel_instruction *gisel_register_def(gisel_function *function, gisel_register reg)
{
    return function ? register_info(function, checked(function, reg))->def : NULL;
}

size_t gisel_register_use_count(gisel_function *function, gisel_register reg)
{
    return function ? register_use_count(function, checked(function, reg)) : 0;
}

bool gisel_register_constant(gisel_function *function, gisel_register reg, int64_t *value)
{
    int64_t unwanted;
    return function && is_constant(function, checked(function, reg), value ? value : &unwanted);
}

const char *gisel_opcode_name(gisel_function *function, gisel_opcode opcode)
{
    if (opcode < FIRST_TARGET_OPCODE)
        return opcode && opcode < SHARED_OPCODE_COUNT ? shared_opcodes[opcode].name.data : NULL;
    bool exists = function && opcode - FIRST_TARGET_OPCODE < function->target->opcodes.count;
    return exists ? opcode_name(function->target, opcode).data : NULL;
}

gisel_opcode gisel_opcode_named(gisel_function *function, const char *name)
{
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (text_is(shared_opcodes[opcode].name, name))
            return opcode;
    for (uint32_t i = 0; function && i < function->target->opcodes.count; i++)
        if (text_is(function->target->opcodes.items[i].name, name))
            return FIRST_TARGET_OPCODE + i;
    return GISEL_NO_OPCODE;
}

gisel_instruction *gisel_instruction_next(gisel_instruction *instruction)
{
    return instruction ? instruction->next : NULL;
}

gisel_instruction *gisel_instruction_previous(gisel_instruction *instruction)
{
    return instruction ? instruction->previous : NULL;
}

gisel_block *gisel_instruction_block(gisel_instruction *instruction)
{
    return instruction ? instruction->block : NULL;
}

gisel_opcode gisel_instruction_opcode(gisel_instruction *instruction)
{
    return instruction ? instruction->opcode : GISEL_NO_OPCODE;
}

size_t gisel_instruction_operand_count(gisel_instruction *instruction)
{
    return instruction ? instruction->operand_count : 0;
}

gisel_operand gisel_instruction_operand(gisel_instruction *instruction, size_t position)
{
    gisel_operand view = {GISEL_OPERAND_OTHER};
    if (!instruction || position >= instruction->operand_count || !instruction->block)
        return view;
    Function *function = instruction->block->function;
    const Operand *operand = &instruction->operands[position];
    switch (operand->kind) {
    case OPERAND_REGISTER:
        return (gisel_operand){operand->flags & IS_DEF ? GISEL_OPERAND_DEF : GISEL_OPERAND_USE, operand->reg,
                               .is_implicit = operand->flags & IS_IMPLICIT};
    case OPERAND_IMMEDIATE: return (gisel_operand){GISEL_OPERAND_IMMEDIATE, .number = operand->immediate};
    case OPERAND_INTEGER:
        view.kind =
            wide_to_signed(operand->wide, &view.number) ? GISEL_OPERAND_IMMEDIATE : GISEL_OPERAND_OTHER;
        return view;
    case OPERAND_CONDITION:
        return (gisel_operand){GISEL_OPERAND_CONDITION,
                               .name = condition_name((Condition)operand->immediate)};
    case OPERAND_BLOCK: return (gisel_operand){GISEL_OPERAND_BLOCK, .block = operand->block};
    case OPERAND_STACK: return (gisel_operand){GISEL_OPERAND_STACK, .number = operand->index};
    case OPERAND_GLOBAL:
        return (gisel_operand){GISEL_OPERAND_GLOBAL, .number = operand->offset,
                               .name = string_of(function, operand->symbol->name)};
    case OPERAND_EXTERNAL:
        return (gisel_operand){GISEL_OPERAND_EXTERNAL, .name = string_of(function, operand->text)};
    default: return view;
    }
}

bool gisel_instruction_access(gisel_instruction *instruction, gisel_access *view)
{
    const MemOperand *access = instruction && instruction->block ? instruction->access : NULL;
    if (!access || !has_result_size(instruction->block->function->context, view))
        return false;
    gisel_access full = {sizeof full, access->type, mem_operand_alignment(access),
                         access->flags & ACCESS_VOLATILE, access->ordering};
    give_result(view, &full, sizeof full);
    return true;
}
