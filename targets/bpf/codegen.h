/* BPF's passes after selection. Those that return a value return false after an error. */
#ifndef TARGETS_BPF_CODEGEN_H
#define TARGETS_BPF_CODEGEN_H

#include "codegen/target_codegen.h"
#include "targets/bpf/bpf.h"

/* Keeps apart equal code that the verifier must see with different types of pointer. */
extern const MergeGuard bpf_provenance_guard;

typedef struct JumpOperands {
    bool has_immediate, is_32_bits;
} JumpOperands;

Opcode bpf_jump_opcode(Condition condition, JumpOperands operands);
bool bpf_invert_branch(Function *function, Instruction *branch, InvertMode mode);

bool bpf_lay_out_frame(Function *function);
void bpf_close_loops(Function *function);
bool bpf_relax_branches(Function *function);

#endif
