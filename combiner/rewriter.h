/* What the combiner's passes and peepholes share. */
#ifndef COMBINER_REWRITER_H
#define COMBINER_REWRITER_H

#include "combiner/combiner.h"
#include "mir/analysis/control_flow.h"
#include "mir/analysis/known_bits.h"
#include "mir/builder/formula.h"

typedef struct Rewriter {
    Builder builder;
    Function *function;
    const Legality *legality;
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
    Opcode opcode = instruction->opcode;
    return opcode_is(opcode, LANEWISE) && !opcode_is(opcode, EFFECTS | FLOATING) &&
           generic_signature(opcode)->def_count == 1 && instruction->operand_count > 1 &&
           opcode != G_CONSTANT_FOLD_BARRIER;
}

/* Puts `value` in the place of the instruction's result and erases the instruction. If the value needs an
 * illegal instruction it returns false, and what was built is dead. */
bool rewrite(Rewriter *rewriter, Instruction *instruction, Value value);

/* Peepholes. Each looks at an instruction with one result, before which the builder stands, and returns a
 * formula for that result or NO_REGISTER. Sources are scalars of at most 64 bits, and constants stand on the
 * right. */
typedef Value Peephole(Builder *b, const Instruction *instruction);
Peephole combine_add, combine_subtract, combine_multiply, combine_divide, combine_logic, combine_shift,
    combine_sign_extension, combine_address, combine_compare, combine_choice;

/* The pure instructions seen so far in a walk that takes each block after its dominators. */
typedef struct CseTable {
    const DominatorNode *tree; /* May be NULL in a function of one block. */
    HashSet expressions;
} CseTable;

/* Returns an equal instruction that dominates `instruction`. If there is none, adds `instruction` to the
 * table and returns NULL. */
Instruction *find_available(Function *function, CseTable *table, Instruction *instruction);

/* Turns the block's conditional branch into a jump if its condition is a constant. Returns whether an edge
 * went. */
bool fold_branch(Block *block);

#endif
