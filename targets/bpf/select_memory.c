/* BPF's atomic instructions, and its loads from a socket buffer. */
#include "targets/bpf/select.h"

#include "mir/analysis/known_bits.h"

/* Atomics on less than 64 bits exist only for the w registers, whatever the type of the value is. */
static bool needs_low_half(const Selection *selection, const Instruction *instruction)
{
    return type_bits(instruction->access->type) < 64 &&
           type_bits(type_at(selection->function, instruction, 0)) == 64;
}

static Operand source_at(Selection *selection, const Instruction *instruction, uint32_t position)
{
    Operand source = use_of(register_at(instruction, position));
    if (!needs_low_half(selection, instruction))
        return source;
    Register half = selection_register(selection, BPF_GPR32);
    source.modifier = BPF_SUB_32;
    EMIT(selection, COPY, half, source);
    return use_of(half);
}

static Register begin_result(Selection *selection, const Instruction *instruction)
{
    return needs_low_half(selection, instruction) ? selection_register(selection, BPF_GPR32)
                                                  : register_at(instruction, 0);
}

static bool finish_result(Selection *selection, const Instruction *instruction, Register result)
{
    Register wanted = register_at(instruction, 0);
    if (result != wanted && register_use_count(selection->function, wanted))
        EMIT(selection, SUBREG_TO_REG, wanted, immediate_operand(0), use_of(result),
             immediate_operand(BPF_SUB_32));
    return true;
}

/* Before v4 there are only plain loads and stores, and the legalizer has put fences around them. */
bool bpf_select_ordered_access(Selection *selection, Instruction *instruction)
{
    static const Opcode loads[] = {BPF_LDBACQ32, BPF_LDHACQ32, BPF_LDWACQ32, BPF_LDDACQ};
    static const Opcode stores[] = {BPF_STBREL32, BPF_STHREL32, BPF_STWREL32, BPF_STDREL};
    const MemOperand *access = instruction->access;
    unsigned size = floor_log2(type_bytes(access->type));
    if (access->ordering <= ORDERING_MONOTONIC || !module_has(selection->function->module, BPF_V4) ||
        size >= COUNT_OF(loads))
        return false;
    Address address = address_of(selection->function, register_at(instruction, 1), 16);
    Operand offset = immediate_operand(address.offset);
    if (instruction->opcode == G_STORE) {
        Operand value = source_at(selection, instruction, 0);
        EMIT(selection, stores[size], NO_REGISTER, value, address.base, offset)->access = access;
        return true;
    }
    Register result = begin_result(selection, instruction);
    EMIT(selection, loads[size], result, address.base, offset)->access = access;
    return finish_result(selection, instruction, result);
}

// clang-format off
static const struct {
    Opcode generic;
    Opcode fetching[2], blind[2]; /* On 32 and on 64 bits. A blind one gives no old value, and orders nothing. */
} atomics[] = {
    {G_ATOMICRMW_ADD,  {BPF_XFADDW32, BPF_XFADDD}, {BPF_XADDW32, BPF_XADDD}},
    {G_ATOMICRMW_AND,  {BPF_XFANDW32, BPF_XFANDD}, {BPF_XANDW32, BPF_XANDD}},
    {G_ATOMICRMW_OR,   {BPF_XFORW32,  BPF_XFORD},  {BPF_XORW32,  BPF_XORD}},
    {G_ATOMICRMW_XOR,  {BPF_XFXORW32, BPF_XFXORD}, {BPF_XXORW32, BPF_XXORD}},
    {G_ATOMICRMW_XCHG, {BPF_XCHGW32,  BPF_XCHGD},  {BPF_XCHGW32, BPF_XCHGD}},
};
// clang-format on

/* The kernels that v1 and v2 are meant for have only the blind addition, so there it serves for any ordering.
 */
bool bpf_select_atomic(Selection *selection, Instruction *instruction)
{
    const Function *function = selection->function;
    const MemOperand *access = instruction->access;
    size_t row = 0;
    while (atomics[row].generic != instruction->opcode)
        row++;
    bool is_old_addition =
        instruction->opcode == G_ATOMICRMW_ADD && !module_has(function->module, BPF_JUMP32);
    bool is_blind = !register_use_count(function, register_at(instruction, 0)) &&
                    (access->ordering <= ORDERING_MONOTONIC || is_old_addition);
    Opcode opcode = (is_blind ? atomics[row].blind : atomics[row].fetching)[type_bits(access->type) == 64];
    Address address = address_of(function, register_at(instruction, 1), 16);
    if (opcode == BPF_XADDW32 && needs_low_half(selection, instruction)) {
        EMIT(selection, BPF_XADDW, register_at(instruction, 0), address.base,
             immediate_operand(address.offset), use_of(register_at(instruction, 2)))
            ->access = access;
        return true;
    }
    Operand value = source_at(selection, instruction, 2);
    Register result = begin_result(selection, instruction);
    EMIT(selection, opcode, result, address.base, immediate_operand(address.offset), value)->access = access;
    return finish_result(selection, instruction, result);
}

/* The expected value goes in, and the old one comes out, through r0. */
bool bpf_select_exchange(Selection *selection, Instruction *instruction)
{
    bool is_wide = type_bits(instruction->access->type) == 64;
    Register through = is_wide ? BPF_R(0) : BPF_W(0);
    Address address = address_of(selection->function, register_at(instruction, 1), 16);
    Operand expected = source_at(selection, instruction, 2);
    Operand desired = source_at(selection, instruction, 3);
    EMIT(selection, COPY, through, expected);
    EMIT(selection, is_wide ? BPF_CMPXCHGD : BPF_CMPXCHGW32, NO_REGISTER, address.base,
         immediate_operand(address.offset), desired)
        ->access = instruction->access;
    Register result = begin_result(selection, instruction);
    EMIT(selection, COPY, result, use_of(through));
    return finish_result(selection, instruction, result);
}

static const struct {
    const char *name;
    Opcode absolute, indirect;
} packet_loads[] = {
    {"llvm.bpf.load.byte", BPF_LD_ABS_B, BPF_LD_IND_B},
    {"llvm.bpf.load.half", BPF_LD_ABS_H, BPF_LD_IND_H},
    {"llvm.bpf.load.word", BPF_LD_ABS_W, BPF_LD_IND_W},
};

/* All that remain have the form `s64 = intrinsic, 64 bits, s64`. A packet load takes the buffer in r6. */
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
