/* BPF passes arguments in r1 to r5 and the result in r0. */
#include "mir/builder/calls.h"
#include "mir/inline_assembly.h"
#include "targets/bpf/bpf.h"

static const Register argument_registers[] = {BPF_R(1), BPF_R(2), BPF_R(3), BPF_R(4), BPF_R(5)};
static const Register result_registers[] = {BPF_R(0)};

static const RegisterLetter register_letters[] = {{'r', BPF_GPR, 2}, {'w', BPF_GPR32, 1, BPF_ALU32}};
static const ConstraintLetters letters = {TABLE_OF(register_letters), .offset_bits = 16, .addition = 59};

static Register low_half(Register reg)
{
    return reg - BPF_R(0) + BPF_W(0);
}

/* Helpers are called by number, and kfuncs are declared in .ksyms. */
static bool is_in_kernel(Operand callee)
{
    return callee.kind == OPERAND_IMMEDIATE || (callee.kind == OPERAND_GLOBAL && !callee.symbol->is_defined &&
                                                text_is(callee.symbol->section, ".ksyms"));
}

static Instruction *build_call(Builder *builder, Operand callee, size_t extra)
{
    Function *function = builder->function;
    Instruction *call =
        build_target_instruction(builder, callee.kind == OPERAND_REGISTER ? BPF_JALX : BPF_JAL, extra + 2);
    add_operand(function, call, callee);
    add_operand(function, call, text_operand(OPERAND_REGISTER_MASK, TEXT("csr")));
    add_implicit_operands(function, call);
    add_register(function, call, BPF_R(11), IS_IMPLICIT | IS_DEF);
    return call;
}

static Instruction *build_return(Builder *builder, size_t extra)
{
    return build_target_instruction(builder, BPF_RET, extra);
}

const Convention bpf_convention = {
    .word = s64,
    .argument_registers = TABLE_OF(argument_registers),
    .result_registers = TABLE_OF(result_registers),
    .uses_argument_block = true,
    .forbids_undefined_registers = true, /* The verifier refuses to read an unwritten register. */
    .frame_setup = BPF_ADJCALLSTACKDOWN,
    .frame_destroy = BPF_ADJCALLSTACKUP,
    .half_word = s32,
    .half_word_features = BPF_ALU32,
    .low_half = low_half,
    .letters = &letters,
    .is_register_only = is_in_kernel,
    .register_only_noun = "a helper or kfunc",
    .build_call = build_call,
    .build_return = build_return,
};
