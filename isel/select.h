/* InstructionSelect: replaces each generic instruction with the target's own. It needs legal MIR with banks,
 * and leaves target instructions whose registers have classes and no types.
 *
 * Selection works from the bottom up, so a pattern sees the generic definitions of its operands and can fold
 * them in. A definition that loses its last use that way is erased instead of selected. This is greedy tree
 * covering, or "maximal munch": the patterns are rows of the target's description, and the first that matches
 * wins. */
#ifndef ISEL_SELECT_H
#define ISEL_SELECT_H

#include "mir/builder/calls.h"
#include "mir/rewrite/match.h"

bool select_instructions(Function *function);

/* The state of the pass. The builder stands before the instruction that is being selected. */
typedef struct Selection {
    Builder builder;
    Function *function;
    Match match;
    uint64_t frame_size; /* Enough for all stack objects, with the worst padding. */
    Table taken_blocks;  /* Blocks by their IR name. Filled when the first block address is selected. */
    Table pool_entries;  /* For hooks: the index of each constant that they have pooled, by its bytes. */
} Selection;

/* ---- patterns.c ---- */

/* Makes the instruction the root of the match, with the class that a pattern's `class:` is compared with. */
void match_for_selection(Match *match, const Instruction *instruction);
/* Emits the replacement that the first matching pattern gives. False if no pattern matches. */
bool select_by_pattern(Selection *selection, Instruction *instruction);

/* ---- For hooks ---- */

/* A pattern in C, for what no tree can say. A hook builds a replacement that defines the same registers and
 * returns true, and the pass then erases the original. If the hook returns false, having built nothing, the
 * next row is tried. */
typedef bool SelectorHook(Selection *selection, Instruction *instruction);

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

/* Creates a register of this class. */
Register selection_register(Selection *selection, unsigned class_id);
/* Gives `result` the value of `source`: by renaming if their classes agree, else by a copy. Returns true. */
bool select_as_copy(Selection *selection, Register result, Register source);

/* Where an extension's source is a load of just those bits, makes the load do the extending. For a sign
 * extension the load may have no other user; the other users of a zero-extending load get a truncation. */
SelectorHook absorb_into_load;

/* For the result of a G_GLOBAL_VALUE: whether the symbol is thread-local, and whether it surely has a
 * definition in the program or shared library that this module becomes part of. */
PredicateHook is_thread_local, binds_locally;

/* The comparison that a branch or select tests. */
typedef struct Test {
    Condition condition;
    Register left, right; /* `right` is NO_REGISTER for zero. */
} Test;

/* Looks through a condition, which is 0 or 1, to the comparison that computes it. Any other condition is
 * compared with zero. */
Test test_of(const Function *function, Register condition);

/* If a G_BRCOND leads to the next block, swaps its destination with that of the jump after it and returns
 * true. The caller must then invert the condition. */
bool favor_fall_through(Selection *selection, Instruction *branch);

#endif
