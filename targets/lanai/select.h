/* Lanai's selections that use the flags. Flags are never kept as values: whatever reads them gets its own
 * comparison just before it. */
#ifndef TARGETS_LANAI_SELECT_H
#define TARGETS_LANAI_SELECT_H

#include "isel/select.h"
#include "targets/lanai/lanai.h"

bool lanai_select_branch(Selection *selection, Instruction *instruction);
bool lanai_select_compare(Selection *selection, Instruction *instruction);
bool lanai_select_choice(Selection *selection, Instruction *instruction);
bool lanai_select_conditional_operation(Selection *selection, Instruction *instruction);
bool lanai_select_carry_chain(Selection *selection, Instruction *instruction);

/* The constants that fit an instruction: 16 bits in one half, and zeros in the other. */
bool lanai_low_half(int64_t value, int64_t *operand);
bool lanai_high_half(int64_t value, int64_t *operand);

#endif
