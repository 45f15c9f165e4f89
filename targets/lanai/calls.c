/* Lanai passes inreg and fastcc arguments in four registers, all others on the stack, and results in rv and
 * r9. */
#include "mir/builder/calls.h"
#include "mir/inline_assembly.h"
#include "targets/lanai/lanai.h"

static const Register argument_registers[] = {LANAI_R(6), LANAI_R(7), LANAI_R(18), LANAI_R(19)};
static const Register result_registers[] = {LANAI_RV, LANAI_R(9)};

static const RegisterLetter register_letters[] = {{'r', LANAI_GPR, 1}};
static const NumberLetter number_letters[] = {
    {'I', INT16_MIN, INT16_MAX},
    {'J', 0, 0},
    {'K', 0, UINT16_MAX},
    {'L', 0, 31},
    {'M', INT32_MIN, INT32_MAX, 0xffff},
    {'N', -(1 << 25), (1 << 25) - 1},
    {'O', 0, 0},
};
static const ConstraintLetters letters = {TABLE_OF(register_letters), TABLE_OF(number_letters),
                                          .offset_bits = 10};

/* CALL and TAIL_CALL take only a symbol, so a number goes through a register. */
static Instruction *build_transfer(Builder *builder, Opcode direct, Opcode indirect, Operand callee,
                                   size_t extra)
{
    Function *function = builder->function;
    if (callee.kind == OPERAND_IMMEDIATE)
        callee = register_operand(
            build_constant(builder, module_pointer_type(function->module), callee.immediate), 0);
    Instruction *call =
        build_target_instruction(builder, callee.kind == OPERAND_REGISTER ? indirect : direct, extra);
    add_operand(function, call, callee);
    return call;
}

static Instruction *build_tail_call(Builder *builder, Operand callee, size_t extra)
{
    return build_transfer(builder, LANAI_TAIL_CALL, LANAI_TAIL_CALLR, callee, extra);
}

static Instruction *build_call(Builder *builder, Operand callee, size_t extra)
{
    Function *function = builder->function;
    Instruction *call = build_transfer(builder, LANAI_CALL, LANAI_CALLR, callee, extra + 2);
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
    .letters = &letters,
    .build_call = build_call,
    .build_tail_call = build_tail_call,
    .build_return = build_return,
};
