/* BPF's conditional jumps, for selection and for the passes after selection.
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

#include "targets/bpf/select.h"

#define JUMPS(name)                                \
    {                                              \
        {BPF_##name##_rr, BPF_##name##_ri},        \
        {                                          \
            BPF_##name##_rr_32, BPF_##name##_ri_32 \
        }                                          \
    }

/* By condition, from ICMP_EQ on; then by `is_32_bits`, and by `has_immediate`. */
static const Opcode jumps[][2][2] = {JUMPS(JEQ),  JUMPS(JNE),  JUMPS(JUGT), JUMPS(JUGE), JUMPS(JULT),
                                     JUMPS(JULE), JUMPS(JSGT), JUMPS(JSGE), JUMPS(JSLT), JUMPS(JSLE)};

Opcode bpf_jump_opcode(Condition condition, JumpOperands operands)
{
    return jumps[condition - ICMP_EQ][operands.is_32_bits][operands.has_immediate];
}

/* v1 has no "less" conditions. It can express one only as "greater", with the two registers swapped. */
bool bpf_invert_branch(Function *function, Instruction *branch, InvertMode mode)
{
    const TargetSignature *signature = branch->opcode >= FIRST_TARGET_OPCODE
                                           ? target_opcode(function->target, branch->opcode)->signature
                                           : NULL;
    if (!signature)
        return false;
    JumpOperands operands = {signature->operands[1] == OPERAND_TYPE_IMMEDIATE,
                             signature->operands[0] == BPF_GPR32};
    Condition condition = ICMP_EQ;
    while (bpf_jump_opcode(condition, operands) != branch->opcode)
        if (condition++ == ICMP_SLE)
            return false;
    condition = condition_inverse(condition);
    bool must_swap = !bpf_has_jump(function->module, condition);
    if (must_swap && operands.has_immediate)
        return false;
    if (mode == INVERT_DRY_RUN)
        return true;
    if (must_swap) {
        Register left = register_at(branch, 0);
        instruction_set_register(function, branch, 0, register_at(branch, 1));
        instruction_set_register(function, branch, 1, left);
        condition = condition_swapped(condition);
    }
    instruction_set_opcode(function, branch, bpf_jump_opcode(condition, operands));
    return true;
}
