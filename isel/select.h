/* InstructionSelect: replaces each generic instruction with the target's own.
 *
 * It works from the bottom up, so a pattern sees the generic definitions of its operands and can fold them
 * in. A definition that loses its last use that way is erased instead of selected. */
#ifndef ISEL_SELECT_H
#define ISEL_SELECT_H

#include "isel/pattern.h"
#include "mir/builder/calls.h"

bool select_instructions(Function *function);

/* What selecting one instruction works with. The builder stands before that instruction. */
typedef struct Selection {
    Builder builder;
    Function *function;
    const struct Selector *selector;
    uint64_t frame_size; /* Enough for all stack objects, with the worst padding. */
    Table taken_blocks;  /* Blocks by their IR name. Filled when the first block address is selected. */
} Selection;

/* For what no pattern can say. It builds the replacement, which defines the same registers, and returns true;
 * the pass erases the original. On false, having built nothing, the patterns are tried. */
typedef struct CustomSelection {
    Opcode opcode;
    bool (*select)(Selection *selection, Instruction *instruction);
} CustomSelection;

typedef struct Selector {
    TABLE(Pattern) patterns;       /* The first that matches wins. */
    TABLE(CustomSelection) custom; /* One for an opcode at most. */
    /* The pass isel-prepare, which rewrites generic MIR. What it builds must be legal. May be NULL. */
    void (*prepare)(Function *function);
    Opcode jump; /* The unconditional one. */
    /* Whether a jump to the next block must stay, instead of becoming a fall-through. May be NULL. */
    bool (*keeps_jump)(const Instruction *jump);
    bool is_untrusted; /* It has a user's patterns or hooks, so the verifier checks the selected code. */
} Selector;

/* Builds an instruction that defines `result`, unless that is NO_REGISTER, with its implicit operands. */
Instruction *emit_operands(Selection *selection, Opcode opcode, Register result, const Operand *operands,
                           size_t count);
#define EMIT(selection, opcode, result, ...)                                 \
    emit_operands(selection, opcode, result, (const Operand[]){__VA_ARGS__}, \
                  sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

static inline Operand use_of(Register reg)
{
    return register_operand(reg, 0);
}

/* The class that a register has, or will get. */
static inline unsigned class_of(const Function *function, Register reg)
{
    const VirtualRegister *info = register_info(function, reg);
    return info->class_id ? info->class_id : class_for_type(function->target, info->type, info->bank);
}

/* A new register of this class. */
Register selection_register(Selection *selection, unsigned class_id);
/* Makes the result of an instruction the same as a register: by renaming if their classes agree, else by a
 * copy. */
bool select_as_copy(Selection *selection, Instruction *instruction, Register source);
/* The custom selection of a cast that changes no bit. */
bool select_no_operation(Selection *selection, Instruction *instruction);

/* Where an extension's source is a load of just those bits, makes the load do the extending. The load must be
 * the only user of the source for a sign extension; other users of a zero-extending one get a truncation. */
bool absorb_into_load(Selection *selection, Instruction *extension);

/* What a branch or select tests. */
typedef struct Test {
    Condition condition;
    Register left, right; /* `right` is NO_REGISTER for zero. */
} Test;

/* Looks through a condition, which is 0 or 1, to the comparison that makes it, or else compares it with zero.
 */
Test test_of(const Function *function, Register condition);

/* For a G_BRCOND: if its destination is the next block, swaps that with the destination of the jump after it.
 * True if so, and the condition must then be inverted. */
bool favor_fall_through(Selection *selection, Instruction *branch);

/* A pointer as a register or stack object plus a constant that fits `offset_bits` signed bits. */
typedef struct Address {
    Operand base;
    int64_t offset;
} Address;

Address address_of(const Function *function, Register pointer, unsigned offset_bits);

#endif
