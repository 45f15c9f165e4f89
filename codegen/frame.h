/* The target-independent part of frame layout, which prologue.c and each target's lay_out_frame call. */
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "codegen/target_codegen.h"
#include "mir/analysis/control_flow.h"

typedef struct FrameLayout {
    ARRAY(Operand *) references; /* The operands that name stack objects, for the target to rewrite. */
    uint32_t *use_counts;        /* By stack object. */
    uint64_t bytes;              /* From the frame pointer down to the lowest object. */
    uint64_t argument_bytes;     /* The most that any call passes on the stack. */
} FrameLayout;

/* The end of the frame from which objects are addressed. */
typedef enum FrameBase { FROM_FRAME_POINTER, FROM_STACK_POINTER } FrameBase;

/* Gives each used stack object an offset, starting `reserved` bytes below the frame pointer. Objects of up to
 * `small` bytes lie nearest to `base`, where short offsets reach them. Erases the pseudo-instructions that
 * set up and destroy call frames. Returns false without memory. */
bool place_stack_objects(Function *function, FrameLayout *frame, uint64_t reserved, uint64_t small,
                         FrameBase base);
/* Returns the object's offset from the frame pointer, plus the immediate after `reference`, if any. */
int64_t frame_offset(const Function *function, Operand *reference);
/* Replaces `reference` by `base`, and the immediate operand after it, if any, by `offset`. */
void set_address(Function *function, Operand *reference, Register base, int64_t offset);

/* Returns the block that should hold the prologue. Only that block and those that it dominates then have a
 * frame. `needs_frame` is by block id, and has at least one block. See shrink_wrap.c. */
Block *find_save_point(Function *function, const DominatorNode *tree, const bool *needs_frame,
                       bool has_escaping_objects);

#endif
