/* BPF's hooks for casts, loads and intrinsics that no pattern can express. */
#include "targets/bpf/select.h"

#include "mir/analysis/known_bits.h"

bool bpf_has_clear_upper_half(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    Opcode opcode = def->opcode;
    if (opcode == G_SEXT_INREG) /* On v4 it may fold into a signed load, which sets all 64 bits. */
        return !module_has(function->module, BPF_V4) || !def_at(function, def, 1)->access;
    switch (opcode) {
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_CONSTANT:
    case G_LOAD:
    case G_ZEXTLOAD: return true;
    default: return opcode_is(opcode, SHIFTS | DIVIDES);
    }
}

bool bpf_select_address_space_cast(Selection *selection, Instruction *instruction)
{
    uint32_t to = type_address_space(type_at(selection->function, instruction, 0));
    uint32_t from = type_address_space(type_at(selection->function, instruction, 1));
    EMIT(selection, BPF_ADDR_SPACE_CAST, register_at(instruction, 0), use_of(register_at(instruction, 1)),
         immediate_operand(to), immediate_operand(from));
    return true;
}

/* BPF's signed loads extend only to 64 bits, so a 32-bit one becomes a 64-bit load and a truncation. */
bool bpf_select_narrow_signed_load(Selection *selection, Instruction *instruction)
{
    Builder *builder = &selection->builder;
    if (type_at(selection->function, instruction, 0) != s32)
        return false;
    Register wide = build_load(builder, G_SEXTLOAD, s64, register_at(instruction, 1), *instruction->access);
    return select_as_copy(selection, register_at(instruction, 0), build_unary(builder, G_TRUNC, s32, wide));
}

/* Helpers are called by number, and kfuncs are declared in .ksyms. */
bool bpf_is_in_kernel(Operand callee)
{
    return callee.kind == OPERAND_IMMEDIATE || (callee.kind == OPERAND_GLOBAL && !callee.symbol->is_defined &&
                                                text_is(callee.symbol->section, ".ksyms"));
}

static const struct {
    const char *name;
    Opcode absolute, indirect;
} packet_loads[] = {
    {"llvm.bpf.load.byte", BPF_LD_ABS_B, BPF_LD_IND_B},
    {"llvm.bpf.load.half", BPF_LD_ABS_H, BPF_LD_IND_H},
    {"llvm.bpf.load.word", BPF_LD_ABS_W, BPF_LD_IND_W},
};

/* Selects llvm.bpf.pseudo and the packet loads, the only intrinsics that legalization leaves. Each has an s64
 * result and two 64-bit arguments, in operands 2 and 3. A packet load takes the buffer in r6, and returns in
 * r0. */
bool bpf_select_intrinsic(Selection *selection, Instruction *instruction)
{
    const Function *function = selection->function;
    const Operand *operands = instruction->operands;
    if (instruction->operand_count != 4 || operands[1].kind != OPERAND_INTRINSIC ||
        operands[2].kind != OPERAND_REGISTER || operands[3].kind != OPERAND_REGISTER ||
        type_at(function, instruction, 0) != s64 || type_bits(type_at(function, instruction, 2)) != 64 ||
        type_at(function, instruction, 3) != s64)
        return false;
    int64_t first, second;
    bool is_fixed = is_constant(function, operands[3].reg, &second);
    if (text_is(operands[1].text, "llvm.bpf.pseudo") && is_fixed &&
        is_constant(function, operands[2].reg, &first)) {
        EMIT(selection, BPF_LD_pseudo, operands[0].reg, immediate_operand(first), immediate_operand(second));
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(packet_loads); i++) {
        if (!text_is(operands[1].text, packet_loads[i].name))
            continue;
        EMIT(selection, COPY, BPF_R(6), use_of(operands[2].reg));
        if (is_fixed && fits_signed(second, 32))
            EMIT(selection, packet_loads[i].absolute, NO_REGISTER, immediate_operand(second));
        else
            EMIT(selection, packet_loads[i].indirect, NO_REGISTER, use_of(operands[3].reg));
        EMIT(selection, COPY, operands[0].reg, use_of(BPF_R(0)));
        return true;
    }
    return false;
}
