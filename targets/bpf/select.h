/* BPF's selections that are written in C. */
#ifndef TARGETS_BPF_SELECT_H
#define TARGETS_BPF_SELECT_H

#include "isel/select.h"
#include "targets/bpf/bpf.h"

/* Rewrites of generic MIR for the kernel's verifier. The first calls the other two. */
void bpf_prepare_selection(Function *function);
void bpf_prepare_addresses(Function *function);
void bpf_relax_stack_alignment(Function *function);

bool bpf_has_clear_upper_half(const Function *function, Register reg);

/* Branches, and the values that only branches can make. */
bool bpf_select_branch(Selection *selection, Instruction *instruction);
bool bpf_select_choice(Selection *selection, Instruction *instruction);
bool bpf_select_block_address(Selection *selection, Instruction *instruction);

/* Memory beyond plain loads and stores. */
bool bpf_select_ordered_access(Selection *selection, Instruction *instruction);
bool bpf_select_atomic(Selection *selection, Instruction *instruction);
bool bpf_select_exchange(Selection *selection, Instruction *instruction);
bool bpf_select_intrinsic(Selection *selection, Instruction *instruction);

#endif
