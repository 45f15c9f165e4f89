/* What the targets' frame layouts share. */
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "codegen/target_codegen.h"

typedef struct Frame {
    ARRAY(Operand *) references; /* The operands that name stack objects. An offset follows each. */
    bool *is_used;               /* By stack object. */
    uint64_t bytes;              /* From the frame pointer down to the lowest object. */
    uint64_t argument_bytes;     /* The most that a call passes on the stack. */
} Frame;

/* Gives each object that is used an offset below the frame pointer and its `reserved` bytes, those of up to
 * `small` bytes nearest to it. Erases the instructions that mark call frames. False without memory. */
bool place_stack_objects(Function *function, Frame *frame, uint64_t reserved, uint64_t small);
/* From the frame pointer, with the immediate after the operand if there is one. */
int64_t frame_offset(const Function *function, Operand *reference);
/* Replaces the operand and the immediate after it. */
void set_address(Function *function, Operand *reference, Register base, int64_t offset);

#endif
