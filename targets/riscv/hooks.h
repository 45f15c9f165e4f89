/* Declares every hook that RISC-V's description names. The tables that the build prints include this. */
#ifndef TARGETS_RISCV_HOOKS_H
#define TARGETS_RISCV_HOOKS_H

#include "targets/generic.h"

/* actions.c */
void riscv_define_rules(Rules *rules, const Module *module);
void riscv_prepare_selection(Function *function);
void riscv_check_abi(Module *module);
/* peepholes.c */
bool riscv_run_peepholes(Function *function);
/* split_offsets.c */
void riscv_split_offsets(Function *function);
/* llc_compatibility.c */
void riscv_select_llc_opcodes(Function *function);
/* word_operations.c */
void riscv_use_word_operations(Function *function);
/* select.c */
SelectorHook riscv_select_constant, riscv_select_dynamic_thread_local, riscv_select_compare_exchange;

#endif
