/* The state that actions work with, and the ways in which an action ends. */
#ifndef LEGALIZER_ACTIONS_STATE_H
#define LEGALIZER_ACTIONS_STATE_H

#include "legalizer/rules/rules.h"
#include "mir/builder/builder.h"

struct Legalizer {
    Builder builder;
    Function *function;
    Rules *rules;
    Instruction *last_phi; /* The PHI at which move_after_phis last stopped. */
    uint32_t scratch;      /* The index of build_scratch's stack object plus 1, or 0 before there is one. */
};

/* These end an action. They replace the uses of the instruction's results with the values, erase the
 * instruction, and return true. erase_replaced is for an instruction without results. */
bool replace_with(Legalizer *legalizer, Instruction *instruction, Value value);
bool replace_results(Legalizer *legalizer, Instruction *instruction, const Value *values, size_t count);
bool erase_replaced(Legalizer *legalizer, Instruction *instruction);

/* Moves the builder to after the last PHI of the block that holds `phi`. */
void move_after_phis(Legalizer *legalizer, Instruction *phi);
/* Returns the address of a stack object that all actions in a function share. The object grows to the size
 * and alignment, and its contents do not last from one action to the next. */
Register build_scratch(Legalizer *legalizer, uint64_t size, uint64_t alignment);

#endif
