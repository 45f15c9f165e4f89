/* The target-independent part of frame layout, which prologue.c and each target's lay_out_frame call. */
#ifndef CODEGEN_FRAME_H
#define CODEGEN_FRAME_H

#include "codegen/target_codegen.h"
#include "mir/analysis/control_flow.h"

typedef struct FrameLayout {
    ARRAY(Operand *) references;       /* The operands that name stack objects, for the target to rewrite. */
    uint32_t *use_counts;              /* By stack object. */
    uint64_t bytes;                    /* From the frame pointer down to the lowest object. */
    uint64_t argument_bytes;           /* The most that any call passes on the stack. */
    Opcode frame_setup, frame_destroy; /* Those of the target's convention. */
    bool has_objects;                  /* Whether there are any stack objects to refer to. */
} FrameLayout;

/* Collects the instruction's references to stack objects. A pseudo-instruction that sets up or destroys a
 * call frame is measured and erased instead. */
static inline void scan_for_frame(Function *function, FrameLayout *frame, Instruction *instruction)
{
    if (instruction->opcode == frame->frame_setup || instruction->opcode == frame->frame_destroy) {
        frame->argument_bytes = MAX(frame->argument_bytes, (uint32_t)instruction->operands[0].immediate);
        instruction_erase(function, instruction);
        return;
    }
    if (!frame->has_objects)
        return;
    for (Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++) {
        if (at->kind != OPERAND_STACK && at->kind != OPERAND_FIXED_STACK)
            continue;
        if (at->kind == OPERAND_STACK)
            frame->use_counts[at->index]++;
        ARRAY_PUSH(&function->arena, frame->references, at);
    }
}

/* scan_frame calls scan_for_frame on each instruction. A caller that walks the function anyway can do that
 * itself, after begin_frame_scan. Both return false without memory. */
bool scan_frame(Function *function, FrameLayout *frame);
bool begin_frame_scan(Function *function, FrameLayout *frame);

/* The end of the frame from which objects are addressed. */
typedef enum FrameBase { FROM_FRAME_POINTER, FROM_STACK_POINTER } FrameBase;

/* Gives each stack object that the scan found in use an offset, starting `reserved` bytes below the frame
 * pointer. Objects of up to `small` bytes lie nearest to `base`, where short offsets reach them. Returns
 * false without memory. */
bool place_stack_objects(Function *function, FrameLayout *frame, uint64_t reserved, uint64_t small,
                         FrameBase base);

/* Returns the immediate operand that follows a reference to a stack object, or NULL. */
static inline Operand *offset_after(Operand *reference)
{
    bool has_next = reference->position + 1 < operand_instruction(reference)->operand_count;
    return has_next && reference[1].kind == OPERAND_IMMEDIATE ? reference + 1 : NULL;
}

/* Returns the object's offset from the frame pointer, plus the immediate after `reference`, if any. */
static inline int64_t frame_offset(const Function *function, Operand *reference)
{
    const FrameObject *objects =
        reference->kind == OPERAND_STACK ? function->stack.items : function->fixed_stack.items;
    const Operand *added = offset_after(reference);
    return (int64_t)((uint64_t)objects[reference->index].offset + (uint64_t)(added ? added->immediate : 0));
}

/* Replaces `reference` by the physical register `base`, and the immediate operand after it, if any, by
 * `offset`. Neither a stack object nor a physical register has a use list to update. */
static inline void set_address(Operand *reference, Register base, int64_t offset)
{
    Operand *added = offset_after(reference), address = read_from(base);
    if (added)
        added->immediate = offset;
    address.position = reference->position;
    *reference = address;
}

/* Returns the block that should hold the prologue. Only that block and those that it dominates then have a
 * frame. `needs_frame` is by block id, and has at least one block. See shrink_wrap.c. */
Block *find_save_point(Function *function, const DominatorNode *tree, const bool *needs_frame,
                       bool has_escaping_objects);

#endif
