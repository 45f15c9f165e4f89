/* What RV64 needs only to select the MIR that llc's legalizer makes. */
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

/* Returns the instruction for one of LLVM's generic RISC-V opcodes, or 0 for any other opcode. `is_float`
 * chooses single over double precision. */
static Opcode instruction_for(Opcode opcode, bool is_float)
{
    switch (opcode) {
    case RISCV_G_SLLW: return RISCV_SLLW;
    case RISCV_G_SRLW: return RISCV_SRLW;
    case RISCV_G_SRAW: return RISCV_SRAW;
    case RISCV_G_DIVW: return RISCV_DIVW;
    case RISCV_G_DIVUW: return RISCV_DIVUW;
    case RISCV_G_REMUW: return RISCV_REMUW;
    case RISCV_G_ROLW: return RISCV_ROLW;
    case RISCV_G_RORW: return RISCV_RORW;
    case RISCV_G_CLZW: return RISCV_CLZW;
    case RISCV_G_CTZW: return RISCV_CTZW;
    case RISCV_G_FCLASS: return is_float ? RISCV_FCLASS_S : RISCV_FCLASS_D;
    case RISCV_G_FCVT_W_RV64: return is_float ? RISCV_FCVT_W_S : RISCV_FCVT_W_D;
    case RISCV_G_FCVT_WU_RV64: return is_float ? RISCV_FCVT_WU_S : RISCV_FCVT_WU_D;
    default: return 0;
    }
}

/* LLVM gives RISC-V generic opcodes of its own, each of which stands for one instruction. */
void riscv_select_llc_opcodes(Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (instruction->opcode >= FIRST_TARGET_OPCODE && instruction_for(instruction->opcode, false))
                instruction_set_opcode(
                    function, instruction,
                    instruction_for(instruction->opcode, type_at(function, instruction, 1) == s32));
}
