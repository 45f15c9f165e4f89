/* What the combiner's passes share. */
#ifndef COMBINER_REWRITER_H
#define COMBINER_REWRITER_H

#include "combiner/combiner.h"
#include "mir/analysis/control_flow.h"
#include "mir/analysis/known_bits.h"
#include "mir/builder/formula.h"
#include "mir/rewrite/match.h"

typedef struct Rewriter {
    Builder builder;
    Function *function;
    const Legality *legality;
    Match match;
} Rewriter;

/* Whether the register has neither a bank nor a class, so that any other of its type can replace it. */
static inline bool is_unconstrained(const Function *function, Register reg)
{
    const VirtualRegister *info = register_info(function, reg);
    return info->type && !info->bank && !info->class_id;
}

/* Returns the instruction with the register's only use, debug uses aside; NULL if it has none or several. */
static inline Instruction *only_user(const Function *function, Register reg)
{
    if (register_use_count(function, reg) != 1)
        return NULL;
    Operand *use = register_info(function, reg)->first_use;
    while (use->flags & IS_DEBUG_USE)
        use = use->next_use;
    return operand_instruction(use);
}

static inline bool is_pure(const Instruction *instruction)
{
    return instruction_is(instruction, LANEWISE) && !instruction_is(instruction, EFFECTS | FLOATING) &&
           generic_signature_of(instruction)->def_count == 1 && instruction->operand_count > 1 &&
           instruction->opcode != G_CONSTANT_FOLD_BARRIER;
}

/* Puts `value` in the place of the instruction's result and erases the instruction. If the value needs an
 * illegal instruction, the result is false, and what was built is dead. */
bool replace_by_value(Rewriter *rewriter, Instruction *instruction, Value value);
/* Builds the results of a combine that has just matched. False after an error. */
bool build_right_side(Rewriter *rewriter, const Rewrite *combine, Value results[2]);

/* The pure instructions seen so far in a walk that takes each block after its dominators. */
typedef struct CseTable {
    const DominatorNode *tree; /* May be NULL in a function of one block. */
    HashSet expressions;
} CseTable;

/* Returns an equal instruction that dominates `instruction`. If there is none, adds `instruction` to the
 * table and returns NULL. */
Instruction *find_available(Function *function, CseTable *table, Instruction *instruction);

/* Returns the G_BRCOND of a block that ends in `G_BRCOND; G_BR` and has no other way out, or else NULL. */
Instruction *two_way_branch(const Block *block);
/* Turns the block's conditional branch into a jump if its condition is a constant. Returns whether an edge
 * went. */
bool fold_branch(Block *block);

#endif
