/* What block merging and tail merging share. Both work on allocated code. */
#ifndef CODEGEN_MERGE_BLOCKS_H
#define CODEGEN_MERGE_BLOCKS_H

#include "codegen/target_codegen.h"
#include "mir/analysis/control_flow.h"

static inline bool allows_merging(const Function *function)
{
    const MergeGuard *guard = function->target->codegen->merge_guard;
    return !guard || !guard->forbids_merging(function);
}

static inline bool is_context_sensitive(const Function *function, const Instruction *instruction)
{
    const MergeGuard *guard = function->target->codegen->merge_guard;
    return guard && guard->is_context_sensitive(function, instruction);
}

/* Whether either instruction can stand for both, leaving aside their branch targets and their contexts. */
bool instructions_match(const Function *function, const Instruction *a, const Instruction *b);
/* Erases `dropped`, and weakens the memory operand of `kept` so that it describes both accesses. */
void merge_instructions(Function *function, Instruction *kept, Instruction *dropped);
/* Replaces the code of each block that duplicates another by an edge to that other block. The blocks' final
 * jumps must be detached, with their destinations in `otherwise` by block id. Returns whether anything
 * changed. */
bool merge_equal_blocks(Function *function, Block **otherwise, BlockList post_order, Arena *scratch);

#endif
