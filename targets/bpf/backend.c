/* BPF's registers, moves and branches, for the passes after selection. */
#include "targets/bpf/backend.h"

#include "codegen/effects.h"
#include "targets/bpf/core.h"

enum { FRAME_POINTER = 10, FORMS_OF_JUMP = 4, WITH_IMMEDIATE = 1 };

#define EACH_UNIT(NAME) \
    NAME(0), NAME(1), NAME(2), NAME(3), NAME(4), NAME(5), NAME(6), NAME(7), NAME(8), NAME(9), NAME(10)

/* r11 and w11 exist only in MIR. */
static const uint8_t units[] = {NO_UNIT, EACH_UNIT((RegUnit)), NO_UNIT, EACH_UNIT((RegUnit)), NO_UNIT};
static const Register word_registers[] = {EACH_UNIT(BPF_R)}, part_registers[] = {EACH_UNIT(BPF_W)};

/* Whatever its class, a value moves as 64 bits. The kernel's verifier may see a pointer in it, and follows
 * what it knows of a number only through whole copies and spills. */
static Instruction *copy(Function *function, Register to, Register from)
{
    return MAKE(function, BPF_MOV_rr, written(to), read_from(from));
}

static Instruction *spill(Function *function, Register from, uint32_t object)
{
    return MAKE(function, BPF_STD, read_from(from), index_operand(OPERAND_STACK, object),
                immediate_operand(0));
}

static Instruction *reload(Function *function, Register to, uint32_t object)
{
    return MAKE(function, BPF_LDD, written(to), index_operand(OPERAND_STACK, object), immediate_operand(0));
}

static Instruction *clear(Function *function, Register to)
{
    return MAKE(function, BPF_MOV_ri, written(to), immediate_operand(0));
}

static bool commutes(Opcode opcode)
{
    switch (opcode) {
    case BPF_ADD_rr:
    case BPF_ADD_rr_32:
    case BPF_MUL_rr:
    case BPF_MUL_rr_32:
    case BPF_AND_rr:
    case BPF_AND_rr_32:
    case BPF_OR_rr:
    case BPF_OR_rr_32:
    case BPF_XOR_rr:
    case BPF_XOR_rr_32: return true;
    default: return false;
    }
}

/* The base of an access, which is the register before its offset; or else all that it reads. */
static RegSet typed_units(const Function *function, const Instruction *instruction)
{
    const Operand *operands = instruction->operands;
    bool has_base = instruction_is(function, instruction, LOADS | STORES) &&
                    !instruction_is(function, instruction, CALLS);
    for (uint32_t i = 1; has_base && i < instruction->operand_count; i++)
        if (operands[i].kind != OPERAND_REGISTER && operands[i - 1].kind == OPERAND_REGISTER)
            return (RegSet)resource_of(function, operands[i - 1].reg);
    return instruction_is(function, instruction, TERMINATES)
               ? 0
               : (RegSet)effects_of(function, instruction).reads;
}

/* The kernel narrows to 32 bits any arithmetic that it once sees on a pointer into an arena. */
static bool types_arithmetic(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == BPF_ADDR_SPACE_CAST)
                return true;
    return false;
}

/* v1 has no "less", and can only exchange two registers instead. */
static bool invert_branch(Function *function, Instruction *branch, bool applies)
{
    if (branch->opcode < BPF_JEQ_rr || branch->opcode >= BPF_JSET_rr)
        return false;
    Opcode index = branch->opcode - (Opcode)BPF_JEQ_rr, form = index % FORMS_OF_JUMP;
    Condition condition = condition_inverse((Condition)(ICMP_EQ + index / FORMS_OF_JUMP));
    Condition plain = condition_unsigned(condition);
    bool exchanges = (plain == ICMP_ULT || plain == ICMP_ULE) && !module_has(function->module, BPF_JUMP_LESS);
    if (exchanges && (form & WITH_IMMEDIATE))
        return false;
    if (!applies)
        return true;
    if (exchanges) {
        Register left = register_at(branch, 0);
        instruction_set_register(function, branch, 0, register_at(branch, 1));
        instruction_set_register(function, branch, 1, left);
        condition = condition_swapped(condition);
    }
    instruction_set_opcode(function, branch,
                           BPF_JEQ_rr + FORMS_OF_JUMP * (Opcode)(condition - ICMP_EQ) + form);
    return true;
}

const TargetCodegen bpf_codegen = {
    .units = units,
    .word_registers = word_registers,
    .part_registers = part_registers,
    .allocatable = 0x3ff,  /* r0 to r9 */
    .call_clobbers = 0x3f, /* r0 to r5 */
    .steady = 1 << FRAME_POINTER,
    .word_class = BPF_GPR,
    .part_class = BPF_GPR32,
    .word_bytes = 8,
    .copy = copy,
    .spill = spill,
    .reload = reload,
    .clear = clear,
    .commutes = commutes,
    .typed_units = typed_units,
    .types_arithmetic = types_arithmetic,
    .move = BPF_MOV_rr,
    .jump = BPF_JMP,
    .jump_cost = 1,
    .invert_branch = invert_branch,
    .optimize_selected = bpf_fold_relocations,
    .lay_out_frame = bpf_lay_out_frame,
    .relax_branches = bpf_relax_branches,
};
