/* Lanai's passes after selection. Each returns false after an error. */
#ifndef TARGETS_LANAI_CODEGEN_H
#define TARGETS_LANAI_CODEGEN_H

#include "codegen/target_codegen.h"
#include "targets/lanai/lanai.h"

/* Flags in the last operand of a load or store, for pre- and post-increment: base + offset is written to the
 * base. */
enum { LANAI_BEFORE_ACCESS = 0x40, LANAI_AFTER_ACCESS = 0x80 };

/* Returns the width of the signed offset of a load or store, whose base is operand 1; 0 for other opcodes. */
unsigned lanai_offset_bits(const Target *target, Opcode opcode);
bool lanai_invert_branch(Function *function, Instruction *branch, InvertMode mode);

bool lanai_fold_compares(Function *function);
bool lanai_lay_out_frame(Function *function);
bool lanai_fold_increments(Function *function);
bool lanai_fill_delay_slots(Function *function);

#endif
