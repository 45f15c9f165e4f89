/* Lanai's passes after selection. */
#ifndef TARGETS_LANAI_BACKEND_H
#define TARGETS_LANAI_BACKEND_H

#include "codegen/target_codegen.h"
#include "targets/lanai/lanai.h"

/* The last operand of a load or store may have one of these: the base then takes the sum. */
enum { LANAI_BEFORE_ACCESS = 0x40, LANAI_AFTER_ACCESS = 0x80 };

/* The size of the signed offset of a load or store that has one, else 0. Its base is operand 1. */
unsigned lanai_offset_bits(Opcode opcode);

bool lanai_fold_compares(Function *function);
bool lanai_lay_out_frame(Function *function);
bool lanai_fold_increments(Function *function);
bool lanai_fill_delay_slots(Function *function);

#endif
