/* Lanai's custom selections. Most of them use the flags, which are never kept as values: each instruction
 * that reads the flags gets its own comparison just before it. */
#ifndef TARGETS_LANAI_SELECT_H
#define TARGETS_LANAI_SELECT_H

#include "isel/select.h"
#include "targets/lanai/lanai.h"

SelectorHook lanai_select_branch, lanai_select_compare, lanai_select_select,
    lanai_select_conditional_operation, lanai_select_carry_chain;
/* Whether the register holds a G_IMPLICIT_DEF, perhaps through casts, which become no instructions. */
PredicateHook lanai_is_undefined;

/* The workarounds of llc_compatibility.c. */
bool lanai_keeps_jump(const Instruction *jump);
bool lanai_select_distant_store(Selection *selection, Instruction *instruction);

#endif
