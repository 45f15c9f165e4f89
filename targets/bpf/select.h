/* BPF's preparation for selection, and its custom selections. */
#ifndef TARGETS_BPF_SELECT_H
#define TARGETS_BPF_SELECT_H

#include "isel/select.h"
#include "targets/bpf/bpf.h"

/* The pass isel-prepare: rewrites generic MIR for the kernel's verifier. The first calls the other two. */
void bpf_prepare_selection(Function *function);
/* `arithmetic` has each G_ADD, G_SUB and G_OR. `accesses` has the accesses whose address may change. */
void bpf_prepare_addresses(Function *function, const InstructionList *arithmetic,
                           const InstructionList *accesses);
void bpf_relax_stack_alignment(Function *function);

/* Whether a 32-bit instruction will define `reg`, and so clear the upper half of its 64-bit register. */
bool bpf_has_clear_upper_half(const Function *function, Register reg);

/* ---- select_branches.c ---- */

/* `bpf_select_by_diamond` is for the values that BPF can compute only by branching: G_SELECT and G_ICMP. */
SelectorHook bpf_select_branch, bpf_select_by_diamond, bpf_select_block_address;
/* Whether the cpu has a jump for the condition. v1 has none for "less". */
bool bpf_has_jump(const Module *module, Condition condition);

/* ---- select_operations.c ---- */

SelectorHook bpf_select_address_space_cast, bpf_select_narrow_signed_load, bpf_select_intrinsic;
/* Whether the callee is a helper or a kfunc. */
bool bpf_is_in_kernel(Operand callee);

/* The workarounds of llc_compatibility.c. */
void bpf_edit_arena_variable_for_llc(Module *module, const Symbol *variable);
void bpf_edit_ir_for_llc(Module *module);
bool bpf_select_global_with_offset(Selection *selection, Instruction *instruction);

#endif
