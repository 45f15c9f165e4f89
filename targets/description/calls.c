/* The calling convention of a described target. */
#include "targets/description/described.h"

#include "support/caller.h"

static Instruction *build_call(Builder *builder, Operand callee, size_t extra)
{
    Function *function = builder->function;
    const Described *target = described(function->target);
    if (callee.kind == OPERAND_IMMEDIATE)
        callee = use_of(build_constant(builder, module_pointer_type(function->module), callee.immediate));
    Opcode opcode = callee.kind == OPERAND_REGISTER ? target->indirect_call : target->call;
    Instruction *call = build_target_instruction(builder, opcode, extra + 1);
    add_operand(function, call, callee);
    add_operand(function, call, text_operand(OPERAND_REGISTER_MASK, TEXT("csr")));
    add_implicit_operands(function, call);
    return call;
}

static Instruction *build_return(Builder *builder, size_t extra)
{
    Instruction *instruction =
        build_target_instruction(builder, described(builder->function->target)->ret, extra);
    add_implicit_operands(builder->function, instruction);
    return instruction;
}

static const RegisterClass *class_of_register(const Described *target, Register reg)
{
    return &target->classes.items[target->registers.items[physical_number(reg)].class_id];
}

static const Register *read_word_registers(Described *target, const char *names, uint32_t *count)
{
    Row row = row_of(target, names);
    const Register *list = row_registers(&row, count);
    for (uint32_t i = 0; !target->context->failed && i < *count; i++)
        if (class_of_register(target, list[i])->bits != type_bits(target->convention.word))
            row_fail(&row, "these must have the size of the stack pointer");
    return list;
}

static Opcode read_instruction(Described *target, const char *name, unsigned property, unsigned operands)
{
    Row row = row_of(target, name);
    Opcode opcode = row_opcode(&row);
    const TargetOpcode *info =
        opcode >= FIRST_TARGET_OPCODE ? &target->opcodes.items[opcode - FIRST_TARGET_OPCODE] : NULL;
    if (row_finish(&row) && (!info || !(info->properties & property) || info->form->def_count ||
                             info->form->operand_count != operands))
        row_fail(&row, "the convention needs an instruction that %s",
                 operands ? "calls, with one operand" : "returns, without operands");
    return opcode;
}

/* As on the built-in targets, a pair of these brackets each call, with the bytes that its arguments take. */
static Opcode add_frame_marker(Described *target, Text name, const Register *stack_pointer)
{
    TargetSignature form = {
        0, 2, {OPERAND_TYPE_IMMEDIATE, OPERAND_TYPE_IMMEDIATE}, 0, stack_pointer, stack_pointer};
    if (find_described_opcode(target, name))
        row_fail(&(Row){target, name.data},
                 "the convention adds this instruction itself, and can be set only once");
    return add_described_opcode(target, name, EFFECTS, form);
}

bool gisel_target_set_convention(gisel_target *target, const gisel_convention *given)
{
    if (!begin_description(target))
        return false;
    gisel_convention options = {0};
    if (!TAKE_OPTIONS(target->context, &options, given))
        return false;
    Row row = row_of(target, options.stack_pointer);
    uint32_t count;
    const Register *stack_pointer = row_registers(&row, &count);
    DataLayout layout;
    data_layout_parse(&layout, text_of(target->target.data_layout));
    if (target->context->failed || count != 1 ||
        class_of_register(target, *stack_pointer)->bits != layout.rules[0].bits) {
        row_fail(&row,
                 "the convention needs one stack pointer, of the size that the data layout gives pointers");
        return end_description(target);
    }
    Convention *convention = &target->convention;
    *convention = (Convention){.word = scalar_type(layout.rules[0].bits),
                               .stack_pointer = *stack_pointer,
                               .letters = &target->letters,
                               .build_call = build_call,
                               .build_return = build_return};
    convention->argument_registers.items =
        read_word_registers(target, options.arguments, &convention->argument_registers.count);
    convention->result_registers.items =
        read_word_registers(target, options.results, &convention->result_registers.count);
    convention->frame_setup = add_frame_marker(target, TEXT("ADJCALLSTACKDOWN"), stack_pointer);
    convention->frame_destroy = add_frame_marker(target, TEXT("ADJCALLSTACKUP"), stack_pointer);
    target->letter =
        (RegisterLetter){'r', (uint8_t)target->registers.items[physical_number(*stack_pointer)].class_id, 1};
    target->letters.registers.items = &target->letter;
    target->letters.registers.count = 1;
    target->call = read_instruction(target, options.call, CALLS, 1);
    target->indirect_call = read_instruction(target, options.indirect_call, CALLS, 1);
    target->ret = read_instruction(target, options.ret, RETURNS, 0);
    return end_description(target);
}
