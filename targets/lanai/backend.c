/* Lanai's registers, moves and branches, for the passes after selection. */
#include "targets/lanai/backend.h"

enum { RESULT_UNIT = 8 };

static Unit unit_of(Register physical)
{
    static const uint8_t named[] = {2, 4, 5, RESULT_UNIT, 10, 11, 15, NO_UNIT}; /* From pc to sr. */
    return physical >= LANAI_PC ? named[physical - LANAI_PC] : physical - LANAI_R(0);
}

static Register register_of(Unit unit, unsigned class_id)
{
    static const Register named[UNIT_COUNT] = {[2] = LANAI_PC,           [4] = LANAI_SP,   [5] = LANAI_FP,
                                               [RESULT_UNIT] = LANAI_RV, [10] = LANAI_RR1, [11] = LANAI_RR2,
                                               [15] = LANAI_RCA};
    (void)class_id;
    return named[unit] ? named[unit] : LANAI_R(unit);
}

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

static bool invert_branch(Function *function, Instruction *branch, bool applies)
{
    (void)function;
    if (branch->opcode == LANAI_BRCC && applies)
        branch->operands[1].immediate ^= 1;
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

const Backend lanai_backend = {
    .unit_of = unit_of,
    .register_of = register_of,
    .allocatable = ALLOCATABLE,
    .call_clobbers = ALLOCATABLE,
    .steady = 0x33, /* r0, r1, sp and fp */
    .word_class = LANAI_GPR,
    .part_class = LANAI_GPR,
    .word_bytes = 4,
    .copy = copy,
    .spill = spill,
    .reload = reload,
    .jump = LANAI_BT,
    .jump_cost = 2,
    .invert_branch = invert_branch,
    .optimize_selected = lanai_fold_compares,
    .lay_out_frame = lanai_lay_out_frame,
    .optimize_allocated = lanai_fold_increments,
    .fill_delay_slots = lanai_fill_delay_slots,
};
