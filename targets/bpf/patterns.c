/* What BPF selects, as patterns. Every immediate is 32 bits, and the machine extends its sign. */
#include "targets/bpf/select.h"

#include "mir/analysis/known_bits.h"

static bool any_value(int64_t value, int64_t *operand)
{
    *operand = value;
    return true;
}

static bool simm32(int64_t value, int64_t *operand)
{
    *operand = value;
    return fits_signed(value, 32);
}

static bool simm16(int64_t value, int64_t *operand)
{
    *operand = value;
    return fits_signed(value, 16);
}

/* The kernel's verifier lets a stack address be added to, but not subtracted from. */
static bool negated_simm32(int64_t value, int64_t *operand)
{
    return value != INT64_MIN && simm32(-value, operand);
}

/* It also rejects a constant divisor of zero, and a constant shift by the width or more, even where they
 * never run. */
static bool divisor(int64_t value, int64_t *operand)
{
    return value != 0 && simm32(value, operand);
}

static bool amount64(int64_t value, int64_t *operand)
{
    return any_value(value & 63, operand);
}

static bool amount32(int64_t value, int64_t *operand)
{
    return any_value(value & 31, operand);
}

static bool rest_of_64(int64_t value, int64_t *operand)
{
    return any_value(64 - value, operand);
}

static bool rest_of_32(int64_t value, int64_t *operand)
{
    return any_value(32 - value, operand);
}

/* Whether a real 32-bit instruction will define it, and so clear the upper half. A truncation is none. */
bool bpf_has_clear_upper_half(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    Opcode opcode = def->opcode;
    if (opcode == G_SEXT_INREG) /* On v4 its load may take it over, and that fills all 64 bits. */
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

static bool is_big_endian(const Function *function, Register reg)
{
    (void)reg;
    return function->module->layout.is_big_endian;
}

// clang-format off
#define ALU(generic, name, encode64, encode32)                                                        \
    PATTERN(s64, OP(generic, REG(X), IMM(C, encode64)), OUT(BPF_##name##_ri,    USE(X), USE(C))),     \
    PATTERN(s64, OP(generic, REG(X), REG(Y)),           OUT(BPF_##name##_rr,    USE(X), USE(Y))),     \
    PATTERN(s32, OP(generic, REG(X), IMM(C, encode32)), OUT(BPF_##name##_ri_32, USE(X), USE(C))),     \
    PATTERN(s32, OP(generic, REG(X), REG(Y)),           OUT(BPF_##name##_rr_32, USE(X), USE(Y)))

#define LOAD(type, generic, bits, opcode) \
    PATTERN(type, MEMORY(bits, OP(generic, ADDRESS(P, C, 16))), OUT(opcode, USE(P), USE(C)))
#define LOADS(type, bits, opcode) LOAD(type, G_LOAD, bits, opcode), LOAD(type, G_ZEXTLOAD, bits, opcode)
#define STORE(type, bits, opcode, immediate_opcode)                                                                                  \
    PATTERN_WITH(BPF_V4, type, MEMORY(bits, OP(G_STORE, IMM(X, simm32), ADDRESS(P, C, 16))), OUT(immediate_opcode, USE(X), USE(P), USE(C))), \
    PATTERN(type, MEMORY(bits, OP(G_STORE, REG(X), ADDRESS(P, C, 16))), OUT(opcode, USE(X), USE(P), USE(C)))

static const Pattern patterns[] = {
    /* Constants and addresses. The verifier rejects the use of a register that was never written. */
    PATTERN(s64, OP(G_CONSTANT, IMM(C, simm32)),    OUT(BPF_MOV_ri, USE(C))),
    PATTERN(s64, OP(G_CONSTANT, IMM(C, any_value)), OUT(BPF_LD_imm64, USE(C))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, any_value)), OUT(BPF_MOV_ri_32, USE(C))),
    PATTERN(s64, LEAF(G_IMPLICIT_DEF),              OUT(BPF_MOV_ri, K(0))),
    PATTERN(s32, LEAF(G_IMPLICIT_DEF),              OUT(BPF_MOV_ri_32, K(0))),
    PATTERN(s64, OP(G_FRAME_INDEX, ANY(P)),         OUT(BPF_MOV_rr, USE(P))),
    PATTERN(s64, OP(G_GLOBAL_VALUE, ANY(P)),        OUT(BPF_LD_imm64, USE(P))),
    PATTERN(s64, OP(G_JUMP_TABLE, ANY(P)),          OUT(BPF_LD_imm64, USE(P))),
    PATTERN(s64, OP(G_CONSTANT_POOL, ANY(P)),       OUT(BPF_LD_imm64, USE(P))),
    PATTERN(s64, OP(G_PTR_ADD, OP(G_FRAME_INDEX, ANY(P)), IMM(C, simm16)), OUT(BPF_FI_ri, USE(P), USE(C))),
    PATTERN(s64, OP(G_PTR_ADD, REG(X), IMM(C, simm32)),                    OUT(BPF_ADD_ri, USE(X), USE(C))),
    PATTERN(s64, OP(G_PTR_ADD, REG(X), REG(Y)),                            OUT(BPF_ADD_rr, USE(X), USE(Y))),

    /* Byte swaps. A narrow one arrives as a wide one, shifted down. Before v4, a swap is a conversion to the byte
     * order that the machine does not have. */
    PATTERN_WITH(BPF_V4, s64, OP(G_LSHR, OP(G_BSWAP, REG(X)), VALUE(48)),          OUT(BPF_BSWAP16, USE(X))),
    PATTERN(s64, OP(G_LSHR, OP(G_BSWAP, REG_IF(is_big_endian, X)), VALUE(48)),     OUT(BPF_LE16, USE(X))),
    PATTERN(s64, OP(G_LSHR, OP(G_BSWAP, REG(X)), VALUE(48)),                       OUT(BPF_BE16, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_LSHR, OP(G_BSWAP, REG(X)), VALUE(32)),          OUT(BPF_BSWAP32, USE(X))),
    PATTERN(s64, OP(G_LSHR, OP(G_BSWAP, REG_IF(is_big_endian, X)), VALUE(32)),     OUT(BPF_LE32, USE(X))),
    PATTERN(s64, OP(G_LSHR, OP(G_BSWAP, REG(X)), VALUE(32)),                       OUT(BPF_BE32, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_BSWAP, REG(X)),                                 OUT(BPF_BSWAP64, USE(X))),
    PATTERN(s64, OP(G_BSWAP, REG_IF(is_big_endian, X)),                            OUT(BPF_LE64, USE(X))),
    PATTERN(s64, OP(G_BSWAP, REG(X)),                                              OUT(BPF_BE64, USE(X))),

    /* Extensions. */
    PATTERN(s32, OP(G_TRUNC, REG(X)),                        OUT(COPY, PART(X, BPF_SUB_32))),
    PATTERN(s64, OP(G_ANYEXT, REG(X)),                       OUT(SUBREG_TO_REG, K(0), USE(X), K(BPF_SUB_32))),
    PATTERN(s64, OP(G_ZEXT, REG_IF(bpf_has_clear_upper_half, X)), OUT(SUBREG_TO_REG, K(0), USE(X), K(BPF_SUB_32))),
    PATTERN(s64, OP(G_ZEXT, REG(X)),                         OUT(BPF_MOV_32_64, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_SEXT, REG(X)),            OUT(BPF_MOVSX_rr_32, OUT(SUBREG_TO_REG, K(0), USE(X), K(BPF_SUB_32)))),
    PATTERN(s64, OP(G_SEXT, REG(X)), OUT(BPF_SRA_ri, OUT(BPF_SLL_ri, OUT(SUBREG_TO_REG, K(0), USE(X), K(BPF_SUB_32)), K(32)), K(32))),
    PATTERN_WITH(BPF_ALU32, s64, OP(G_AND, REG(X), VALUE(0xffffffff)), OUT(BPF_MOV_32_64, OUT(COPY, PART(X, BPF_SUB_32)))),
    PATTERN(s64, OP(G_AND, REG(X), VALUE(0xffffffff)),       OUT(BPF_SRL_ri, OUT(BPF_SLL_ri, USE(X), K(32)), K(32))),
    PATTERN_WITH(BPF_V4, s64, OP(G_SEXT_INREG, REG(X), VALUE(8)),  OUT(BPF_MOVSX_rr_8, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_SEXT_INREG, REG(X), VALUE(16)), OUT(BPF_MOVSX_rr_16, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_SEXT_INREG, REG(X), VALUE(32)), OUT(BPF_MOVSX_rr_32, USE(X))),
    PATTERN_WITH(BPF_V4, s32, OP(G_SEXT_INREG, REG(X), VALUE(8)),  OUT(BPF_MOVSX_rr_32_8, USE(X))),
    PATTERN_WITH(BPF_V4, s32, OP(G_SEXT_INREG, REG(X), VALUE(16)), OUT(BPF_MOVSX_rr_32_16, USE(X))),
    PATTERN(s64, OP(G_SEXT_INREG, REG(X), IMM(C, rest_of_64)), OUT(BPF_SRA_ri, OUT(BPF_SLL_ri, USE(X), USE(C)), USE(C))),
    PATTERN(s32, OP(G_SEXT_INREG, REG(X), IMM(C, rest_of_32)), OUT(BPF_SRA_ri_32, OUT(BPF_SLL_ri_32, USE(X), USE(C)), USE(C))),

    /* Arithmetic. Linux 6.1 knows nothing of a negated register, so what may become an offset is taken from zero. */
    PATTERN(s32, OP(G_SUB, VALUE(0), REG(X)), OUT(BPF_NEG_32, USE(X))),
    PATTERN(s64, OP(G_SUB, REG(X), IMM(C, negated_simm32)), OUT(BPF_ADD_ri, USE(X), USE(C))),
    ALU(G_ADD,  ADD,  simm32,   simm32),
    ALU(G_SUB,  SUB,  simm32,   simm32),
    ALU(G_MUL,  MUL,  simm32,   simm32),
    ALU(G_AND,  AND,  simm32,   simm32),
    ALU(G_OR,   OR,   simm32,   simm32),
    ALU(G_XOR,  XOR,  simm32,   simm32),
    ALU(G_UDIV, DIV,  divisor,  divisor),
    ALU(G_UREM, MOD,  divisor,  divisor),
    ALU(G_SDIV, SDIV, divisor,  divisor),
    ALU(G_SREM, SMOD, divisor,  divisor),
    ALU(G_SHL,  SLL,  amount64, amount32),
    ALU(G_LSHR, SRL,  amount64, amount32),
    ALU(G_ASHR, SRA,  amount64, amount32),

    /* Memory. A load clears the bits above what it loads. */
    LOADS(s64, 8, BPF_LDB),   LOADS(s64, 16, BPF_LDH),   LOADS(s64, 32, BPF_LDW), LOAD(s64, G_LOAD, 64, BPF_LDD),
    LOADS(s32, 8, BPF_LDB32), LOADS(s32, 16, BPF_LDH32), LOAD(s32, G_LOAD, 32, BPF_LDW32),
    LOAD(s64, G_SEXTLOAD, 8, BPF_LDBSX), LOAD(s64, G_SEXTLOAD, 16, BPF_LDHSX), LOAD(s64, G_SEXTLOAD, 32, BPF_LDWSX),
    STORE(s64, 8,  BPF_STB,   BPF_STB_imm),
    STORE(s64, 16, BPF_STH,   BPF_STH_imm),
    STORE(s64, 32, BPF_STW,   BPF_STW_imm),
    STORE(s64, 64, BPF_STD,   BPF_STD_imm),
    STORE(s32, 8,  BPF_STB32, BPF_STB_imm),
    STORE(s32, 16, BPF_STH32, BPF_STH_imm),
    STORE(s32, 32, BPF_STW32, BPF_STW_imm),

    /* Jumps. */
    PATTERN(NO_TYPE, OP(G_BR, ANY(P)),               OUT(BPF_JMP, USE(P))),
    PATTERN_WITH(BPF_V4, s64, OP(G_BRINDIRECT, REG(X)), OUT(BPF_JX, USE(X))),
    PATTERN_WITH(BPF_V4, s64, OP(G_BRJT, REG(X), ANY(P), REG(Y)),
                 OUT(BPF_JX, OUT(BPF_LDD, OUT(BPF_ADD_rr, USE(X), OUT(BPF_SLL_ri, USE(Y), K(3))), K(0)))),
};
// clang-format on

static bool select_space_cast(Selection *selection, Instruction *instruction)
{
    uint32_t to = type_address_space(type_at(selection->function, instruction, 0));
    uint32_t from = type_address_space(type_at(selection->function, instruction, 1));
    EMIT(selection, BPF_ADDR_SPACE_CAST, register_at(instruction, 0), use_of(register_at(instruction, 1)),
         immediate_operand(to), immediate_operand(from));
    return true;
}

static bool select_signed_extension(Selection *selection, Instruction *instruction)
{
    return module_has(selection->function->module, BPF_V4) && absorb_into_load(selection, instruction);
}

/* The machine extends signs only into 64 bits. */
static bool select_narrow_signed_load(Selection *selection, Instruction *instruction)
{
    Builder *builder = &selection->builder;
    if (type_at(selection->function, instruction, 0) != s32)
        return false;
    Register wide = build_load(builder, G_SEXTLOAD, s64, register_at(instruction, 1), *instruction->access);
    return select_as_copy(selection, instruction, build_unary(builder, G_TRUNC, s32, wide));
}

/* G_ZEXT must go into its load: the kernel's verifier sees a pointer in what `load i32` reads from the
 * context, and any 32-bit move in between would make it a number. */
static const CustomSelection custom[] = {
    {G_LOAD, bpf_select_ordered_access},
    {G_STORE, bpf_select_ordered_access},
    {G_ZEXTLOAD, bpf_select_ordered_access},
    {G_SEXTLOAD, select_narrow_signed_load},
    {G_BRCOND, bpf_select_branch},
    {G_SELECT, bpf_select_choice},
    {G_ICMP, bpf_select_choice},
    {G_ZEXT, absorb_into_load},
    {G_SEXT, select_signed_extension},
    {G_SEXT_INREG, select_signed_extension},
    {G_GLOBAL_VALUE, bpf_select_global_with_offset},
    {G_BLOCK_ADDR, bpf_select_block_address},
    {G_PTRTOINT, select_no_operation},
    {G_INTTOPTR, select_no_operation},
    {G_FREEZE, select_no_operation},
    {G_CONSTANT_FOLD_BARRIER, select_no_operation},
    {G_ADDRSPACE_CAST, select_space_cast},
    {G_ATOMICRMW_ADD, bpf_select_atomic},
    {G_ATOMICRMW_AND, bpf_select_atomic},
    {G_ATOMICRMW_OR, bpf_select_atomic},
    {G_ATOMICRMW_XOR, bpf_select_atomic},
    {G_ATOMICRMW_XCHG, bpf_select_atomic},
    {G_ATOMIC_CMPXCHG, bpf_select_exchange},
    {G_INTRINSIC, bpf_select_intrinsic},
    {G_INTRINSIC_W_SIDE_EFFECTS, bpf_select_intrinsic},
};

const Selector bpf_selector = {
    .patterns = TABLE_OF(patterns),
    .custom = TABLE_OF(custom),
    .prepare = bpf_prepare_selection,
    .jump = BPF_JMP,
};
