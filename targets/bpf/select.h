/* BPF's preparation for selection, and its custom selections. */
#ifndef TARGETS_BPF_SELECT_H
#define TARGETS_BPF_SELECT_H

#include "isel/select.h"
#include "targets/bpf/bpf.h"

/* The pass isel-prepare: rewrites generic MIR for the kernel's verifier. The first calls the other two. */
void bpf_prepare_selection(Function *function);
void bpf_prepare_addresses(Function *function);
void bpf_relax_stack_alignment(Function *function);

/* Whether a 32-bit instruction will define `reg`, and so clear the upper half of its 64-bit register. */
bool bpf_has_clear_upper_half(const Function *function, Register reg);

/* Branches, and the values that BPF can compute only by branching: G_SELECT and G_ICMP. */
bool bpf_select_branch(Selection *selection, Instruction *instruction);
bool bpf_select_choice(Selection *selection, Instruction *instruction);
bool bpf_select_block_address(Selection *selection, Instruction *instruction);

/* Atomic accesses and intrinsics. */
bool bpf_select_ordered_access(Selection *selection, Instruction *instruction);
bool bpf_select_atomic(Selection *selection, Instruction *instruction);
bool bpf_select_exchange(Selection *selection, Instruction *instruction);
bool bpf_select_intrinsic(Selection *selection, Instruction *instruction);

/* The workarounds of llc_compatibility.c. */
void bpf_edit_arena_variable_for_llc(Module *module, const Symbol *variable);
void bpf_edit_ir_for_llc(Module *module);
bool bpf_select_global_with_offset(Selection *selection, Instruction *instruction);

#endif
