/* Reading and changing how blocks end, on any target. */
#ifndef CODEGEN_BRANCHES_H
#define CODEGEN_BRANCHES_H

#include "codegen/target_codegen.h"

/* The first instruction that may leave the block: a terminator, or an `asm goto` just before them. NULL if
 * there is none. */
Instruction *first_exit(const Block *block);
/* The operand that names where a branch goes; NULL for anything else. */
Operand *branch_target(const Function *function, Instruction *branch);
bool ends_in_indirect_jump(const Block *block);
/* The next block if control can run into it, else NULL. Takes time linear in the number of successors. */
Block *fall_through(const Block *block);

void add_jump(Block *block, Block *destination);
/* Changes the operands of its branches and its list of successors, but neither PHIs nor where it falls. */
void redirect_block(Block *block, Block *old, Block *replacement);
/* Puts a new block on an edge that is not indirect, and returns it. PHIs are left as they are. */
Block *split_edge(Block *from, Block *to);

/* Erases a jump at the end of the block. Returns where control goes if no branch is taken, or NULL. */
Block *detach_jump(Block *block);
/* Makes control go there if no branch is taken, with a jump unless it is next or inverting a branch will do.
 */
void attach_jump(Block *block, Block *otherwise);
/* The conditional branch that ends the block, or NULL. */
Instruction *final_branch(const Block *block);
/* Gives each jump that follows a conditional branch a block of its own. */
void isolate_jumps(Function *function);

/* One whose address is taken stays, empty, so that its label exists. False without memory. */
bool erase_unreachable_blocks(Function *function);

#endif
