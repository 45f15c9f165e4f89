/* Lanai's custom selections. Most of them use the flags, which are never kept as values: each instruction
 * that reads the flags gets its own comparison just before it. */
#ifndef TARGETS_LANAI_SELECT_H
#define TARGETS_LANAI_SELECT_H

#include "isel/select.h"
#include "targets/lanai/lanai.h"

bool lanai_select_branch(Selection *selection, Instruction *instruction);
bool lanai_select_compare(Selection *selection, Instruction *instruction);
bool lanai_select_choice(Selection *selection, Instruction *instruction);
bool lanai_select_conditional_operation(Selection *selection, Instruction *instruction);
bool lanai_select_carry_chain(Selection *selection, Instruction *instruction);

/* The workarounds of llc_compatibility.c. */
bool lanai_keeps_jump(const Instruction *jump);
bool lanai_select_distant_store(Selection *selection, Instruction *instruction);

/* Whether a constant fits an instruction, with 16 bits in the low or the high half and zeros in the other.
 * `operand` gets those 16 bits. */
bool lanai_low_half(int64_t value, int64_t *operand);
bool lanai_high_half(int64_t value, int64_t *operand);

#endif
