/* BPF's registers, moves and branches, for the passes after selection.
 *
 * The kernel's verifier also depends on these choices of the shared passes, each of which has a reason of its
 * own:
 * - Block placement lets the path that does work fall through. The verifier explores the fall-through first,
 * and prunes a later path only if that path knows at least as much. The path that skips the work knows most;
 * explored first in a loop, it makes each iteration's state new, and all that follows is verified once for
 * each.
 * - Values that a loop carries get callee-saved registers first. In a slot, the verifier loses track of their
 * growth.
 * - Within a block, a spill is stored early. The verifier takes a load at a variable stack offset to read
 * every slot, and the stale contents of slots not yet written keep a loop's states apart.
 * - Across blocks, a spill is stored late, so that the slot gets the bounds that the verifier learnt from
 * branches.
 * - Parallel copies never swap by XOR, after which the verifier would no longer see a pointer.
 * - Strength reduction takes only counters that start at a constant, in loops without calls, where the
 * verifier knows the pointer's offset in each iteration as exactly as it knew the index. */
#include "targets/bpf/codegen.h"

#include "targets/bpf/core.h"

enum { FRAME_POINTER = 10 };
/* The conditional jumps are in the order of the ICMP conditions. Each condition has four variants: for 64 and
 * 32 bits, with a register and with an immediate. The low bit of the variant means an immediate. */
enum { JUMP_VARIANTS = 4, WITH_IMMEDIATE = 1 };

#define EACH_UNIT(NAME) \
    NAME(0), NAME(1), NAME(2), NAME(3), NAME(4), NAME(5), NAME(6), NAME(7), NAME(8), NAME(9), NAME(10)

/* In the order of the registers: none, r0 to r11, w0 to w11. r11 and w11 exist only in MIR. */
static const uint8_t units[] = {NO_UNIT, EACH_UNIT((RegUnit)), NO_UNIT, EACH_UNIT((RegUnit)), NO_UNIT};
static const Register word_registers[] = {EACH_UNIT(BPF_R)}, subregisters[] = {EACH_UNIT(BPF_W)};

/* Whatever its class, a value moves as 64 bits. The kernel's verifier may see a pointer in the value, and
 * tracks the bounds of a number only through whole copies and spills. */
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

/* v1 has no "less" conditions. It can express one only as "greater" with the two registers swapped. */
static bool invert_branch(Function *function, Instruction *branch, InvertMode mode)
{
    if (branch->opcode < BPF_JEQ_rr || branch->opcode >= BPF_JSET_rr)
        return false;
    Opcode index = branch->opcode - (Opcode)BPF_JEQ_rr, variant = index % JUMP_VARIANTS;
    Condition condition = condition_inverse((Condition)(ICMP_EQ + index / JUMP_VARIANTS));
    bool is_less = condition_unsigned(condition) == ICMP_ULT || condition_unsigned(condition) == ICMP_ULE;
    bool must_swap = is_less && !module_has(function->module, BPF_JUMP_LESS);
    if (must_swap && (variant & WITH_IMMEDIATE))
        return false;
    if (mode == INVERT_DRY_RUN)
        return true;
    if (must_swap) {
        Register left = register_at(branch, 0);
        instruction_set_register(function, branch, 0, register_at(branch, 1));
        instruction_set_register(function, branch, 1, left);
        condition = condition_swapped(condition);
    }
    instruction_set_opcode(function, branch,
                           BPF_JEQ_rr + JUMP_VARIANTS * (Opcode)(condition - ICMP_EQ) + variant);
    return true;
}

const TargetCodegen bpf_codegen = {
    .units = units,
    .word_registers = word_registers,
    .subregisters = subregisters,
    .allocatable = 0x3ff,  /* r0 to r9 */
    .call_clobbers = 0x3f, /* r0 to r5 */
    .invariant = 1 << FRAME_POINTER,
    .word_class = BPF_GPR,
    .subregister_class = BPF_GPR32,
    .word_bytes = 8,
    .copy = copy,
    .spill = spill,
    .reload = reload,
    .clear = clear,
    .commutes = commutes,
    .jump = BPF_JMP,
    .jump_cost = 1,
    .invert_branch = invert_branch,
    .merges_tails = true,
    .merge_guard = &bpf_provenance_guard,
    .optimize_selected = bpf_fold_relocations,
    .lay_out_frame = bpf_lay_out_frame,
    .relax_branches = bpf_relax_branches,
};
