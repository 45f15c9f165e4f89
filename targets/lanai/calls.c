/* Lanai passes inreg and fastcc arguments in four registers, all others on the stack, and results in rv and
 * r9. */
#include "mir/calls.h"
#include "targets/lanai/lanai.h"

static const Register argument_registers[] = {LANAI_R(6), LANAI_R(7), LANAI_R(18), LANAI_R(19)};
static const Register result_registers[] = {LANAI_RV, LANAI_R(9)};

/* CALL takes only a symbol, so a number goes through a register. */
static Instruction *build_call(Builder *builder, Operand callee, size_t extra)
{
    Function *function = builder->function;
    if (callee.kind == OPERAND_IMMEDIATE)
        callee = register_operand(
            build_constant(builder, module_pointer_type(function->module), callee.immediate), 0);
    Instruction *call = build_target_instruction(
        builder, callee.kind == OPERAND_REGISTER ? LANAI_CALLR : LANAI_CALL, extra + 2);
    add_operand(function, call, callee);
    add_operand(function, call, text_operand(OPERAND_REGISTER_MASK, TEXT("csr")));
    add_implicit_operands(function, call);
    add_register(function, call, LANAI_SP, IS_IMPLICIT | IS_DEF);
    return call;
}

static Instruction *build_return(Builder *builder, size_t extra)
{
    Instruction *instruction = build_target_instruction(builder, LANAI_RET, extra);
    add_implicit_operands(builder->function, instruction);
    return instruction;
}

const Convention lanai_convention = {
    .word = s32,
    .argument_registers = TABLE_OF(argument_registers),
    .result_registers = TABLE_OF(result_registers),
    .needs_in_register = true,
    .returns_struct_pointer = true,
    .stack_pointer = LANAI_SP,
    .frame_setup = LANAI_ADJCALLSTACKDOWN,
    .frame_destroy = LANAI_ADJCALLSTACKUP,
    .zero_register = LANAI_ZERO,
    .ones_register = LANAI_ONES,
    .build_call = build_call,
    .build_return = build_return,
};
