/* The peepholes of RV64, which need selected MIR in SSA form. They are not selection patterns, because llc,
 * which may take over after selection, cannot encode their results. */
#include "codegen/target_codegen.h"
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

/* The instruction that takes a symbol in place of a base and an offset, or 0. */
static Opcode symbolic_form(Opcode opcode)
{
    switch (opcode) {
    case RISCV_LB: return RISCV_PseudoLB;
    case RISCV_LH: return RISCV_PseudoLH;
    case RISCV_LW: return RISCV_PseudoLW;
    case RISCV_LD: return RISCV_PseudoLD;
    case RISCV_LBU: return RISCV_PseudoLBU;
    case RISCV_LHU: return RISCV_PseudoLHU;
    case RISCV_LWU: return RISCV_PseudoLWU;
    case RISCV_FLW: return RISCV_PseudoFLW;
    case RISCV_FLD: return RISCV_PseudoFLD;
    case RISCV_SB: return RISCV_PseudoSB;
    case RISCV_SH: return RISCV_PseudoSH;
    case RISCV_SW: return RISCV_PseudoSW;
    case RISCV_SD: return RISCV_PseudoSD;
    case RISCV_FSW: return RISCV_PseudoFSW;
    case RISCV_FSD: return RISCV_PseudoFSD;
    case RISCV_ADDI: return RISCV_PseudoLLA;
    default: return 0;
    }
}

/* Replaces `user` by its symbolic form. A form with three operands first defines a scratch register for the
 * AUIPC, since a store or a float load has no integer result to use for that. */
static void use_symbolic_form(Function *function, Instruction *user, Operand symbol)
{
    Opcode opcode = symbolic_form(user->opcode);
    Operand operands[3];
    size_t count = 0;
    if (target_opcode(function->target, opcode)->signature->operand_count == COUNT_OF(operands)) {
        Register scratch = register_create(function, NO_TYPE);
        if (!scratch)
            return;
        register_info(function, scratch)->class_id = RISCV_GPR;
        operands[count++] = written(scratch);
    }
    operands[count++] = register_operand(register_at(user, 0), user->operands[0].flags & IS_DEF);
    operands[count++] = symbol;
    Instruction *next = user->next, folded = *user;
    instruction_erase(function, user); /* First, so that the result never has two definitions. */
    Instruction *made =
        insert_in_block(folded.block, next, make_instruction(function, opcode, operands, count));
    made->access = folded.access;
    made->origin = folded.origin;
}

/* Folds the low part of a symbol's address into the one instruction that uses the address, as LLVM's
 * RISCVMergeBaseOffset does:
 *
 *     %a = PseudoLLA @x; %v = LW %a, 4          becomes    %v = PseudoLW @x + 4
 *     %a = ADDI %hi, lo(@x); %v = LW %a, 0      becomes    %v = LW %hi, lo(@x) */
static void fold_address(Function *function, Instruction *user)
{
    Register address = user->operands[1].kind == OPERAND_REGISTER ? register_at(user, 1) : NO_REGISTER;
    if (!is_virtual(address) || user->operands[2].kind != OPERAND_IMMEDIATE ||
        register_use_count(function, address) != 1)
        return;
    Instruction *def = register_def(function, address);
    if (def->block != user->block) /* The address may have been hoisted out of a loop. */
        return;
    int64_t offset = user->operands[2].immediate;
    if (def->opcode == RISCV_PseudoLLA && (def->operands[1].kind == OPERAND_GLOBAL || !offset)) {
        Operand symbol = def->operands[1];
        symbol.offset += offset;
        use_symbolic_form(function, user, symbol);
        instruction_erase(function, def);
    } else if (def->opcode == RISCV_ADDI && def->operands[2].modifier && !offset) {
        instruction_set_operand(function, user, 1, read_from(register_at(def, 1)));
        instruction_set_operand(function, user, 2, def->operands[2]);
        instruction_erase(function, def);
    }
}

/* Returns the definition of a source, if it has this opcode and no other user. */
static Instruction *private_def(const Function *function, const Instruction *user, uint32_t position,
                                Opcode opcode)
{
    Register reg = register_at(user, position);
    bool is_private = is_virtual(reg) && register_use_count(function, reg) == 1;
    return is_private && register_def(function, reg)->opcode == opcode ? register_def(function, reg) : NULL;
}

/* `move` brings the result of an integer select into a float register. If both choices were moved out of
 * float registers, this selects between those registers instead, and erases all three moves. */
static void select_in_floats(Function *function, Instruction *move)
{
    enum { KEPT = 4, CHOSEN = 5 }; /* Operands of a select. */
    bool is_double = move->opcode == RISCV_FMV_D_X;
    Opcode outward = is_double ? RISCV_FMV_X_D : RISCV_FMV_X_W;
    Instruction *select = private_def(function, move, 1, RISCV_PseudoCCMOVGPR);
    Instruction *kept = select ? private_def(function, select, KEPT, outward) : NULL;
    Instruction *chosen = kept ? private_def(function, select, CHOSEN, outward) : NULL;
    if (!chosen || !is_virtual(register_at(kept, 1)) || !is_virtual(register_at(chosen, 1)) ||
        !is_virtual(register_at(move, 0)))
        return;
    Register result = register_at(move, 0);
    instruction_erase(function, move);
    instruction_set_opcode(function, select, is_double ? RISCV_PseudoCCMOVFPR64 : RISCV_PseudoCCMOVFPR32);
    instruction_set_register(function, select, 0, result);
    instruction_set_register(function, select, KEPT, register_at(kept, 1));
    instruction_set_register(function, select, CHOSEN, register_at(chosen, 1));
    instruction_erase(function, kept);
    instruction_erase(function, chosen);
}

bool riscv_run_peepholes(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (symbolic_form(instruction->opcode))
                fold_address(function, instruction);
            else if (instruction->opcode == RISCV_FMV_D_X || instruction->opcode == RISCV_FMV_W_X)
                select_in_floats(function, instruction);
        }
    }
    return !function->context->failed;
}
