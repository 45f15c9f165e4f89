/* Lanai's registers, moves and branches, for the passes after selection. */
#include "targets/lanai/codegen.h"

// clang-format off
static const uint8_t units[] = {
    NO_UNIT,
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
    16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    2,  4,  5,  8,  10, 11, 15, NO_UNIT, /* The aliases pc, sp, fp, rv, rr1, rr2 and rca, and the flags in sr. */
};

static const Register registers[UNIT_COUNT] = {
    LANAI_R(0),  LANAI_R(1),  LANAI_PC,    LANAI_R(3),  LANAI_SP,    LANAI_FP,    LANAI_R(6),  LANAI_R(7),
    LANAI_RV,    LANAI_R(9),  LANAI_RR1,   LANAI_RR2,   LANAI_R(12), LANAI_R(13), LANAI_R(14), LANAI_RCA,
    LANAI_R(16), LANAI_R(17), LANAI_R(18), LANAI_R(19), LANAI_R(20), LANAI_R(21), LANAI_R(22), LANAI_R(23),
    LANAI_R(24), LANAI_R(25), LANAI_R(26), LANAI_R(27), LANAI_R(28), LANAI_R(29), LANAI_R(30), LANAI_R(31),
};
// clang-format on

static Instruction *copy(Function *function, Register to, Register from)
{
    return MAKE(function, LANAI_OR_I_LO, written(to), read_from(from), immediate_operand(0));
}

static Instruction *spill(Function *function, Register from, uint32_t object)
{
    return MAKE(function, LANAI_SW_RI, read_from(from), index_operand(OPERAND_STACK, object),
                immediate_operand(0), immediate_operand(0));
}

static Instruction *reload(Function *function, Register to, uint32_t object)
{
    return MAKE(function, LANAI_LDW_RI, written(to), index_operand(OPERAND_STACK, object),
                immediate_operand(0), immediate_operand(0));
}

static bool invert_branch(Function *function, Instruction *branch, InvertMode mode)
{
    (void)function;
    if (branch->opcode == LANAI_BRCC && mode == INVERT_NOW)
        branch->operands[1].immediate ^= 1; /* Opposite conditions differ in the low bit. */
    return branch->opcode == LANAI_BRCC;
}

unsigned lanai_offset_bits(Opcode opcode)
{
    switch (opcode) {
    case LANAI_LDW_RI:
    case LANAI_SW_RI: return 16;
    case LANAI_LDHs_RI:
    case LANAI_LDHz_RI:
    case LANAI_LDBs_RI:
    case LANAI_LDBz_RI:
    case LANAI_STH_RI:
    case LANAI_STB_RI: return 10;
    default: return 0;
    }
}

/* All but r0, r1, pc, sp, fp, r10, r11 and rca. A call preserves none of them. */
#define ALLOCATABLE 0xffff73c8U

const TargetCodegen lanai_codegen = {
    .units = units,
    .word_registers = registers,
    .subregisters = registers,
    .allocatable = ALLOCATABLE,
    .call_clobbers = ALLOCATABLE,
    .invariant = 0x33, /* r0, r1, sp and fp */
    .word_class = LANAI_GPR,
    .subregister_class = LANAI_GPR,
    .word_bytes = 4,
    .copy = copy,
    .spill = spill,
    .reload = reload,
    .jump = LANAI_BT,
    .jump_cost = 2, /* With its delay slot. */
    .invert_branch = invert_branch,
    .merges_tails = false, /* The tail is what fills the jump's delay slot. */
    .optimize_selected = lanai_fold_compares,
    .lay_out_frame = lanai_lay_out_frame,
    .optimize_allocated = lanai_fold_increments,
    .fill_delay_slots = lanai_fill_delay_slots,
};
