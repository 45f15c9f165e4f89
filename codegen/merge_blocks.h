/* Equal code in two places, and whether one copy can serve for both. */
#ifndef CODEGEN_MERGE_BLOCKS_H
#define CODEGEN_MERGE_BLOCKS_H

#include "codegen/target_codegen.h"

static inline bool allows_merging(const Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    return !codegen->types_arithmetic || !codegen->types_arithmetic(function);
}

bool instructions_match(const Function *function, const Instruction *a, const Instruction *b);
/* Makes what `kept` says about memory true of `dropped` too. It keeps its own line. */
void absorb_instruction(Function *function, Instruction *kept, const Instruction *dropped);
/* The registers that must hold the same kind of value each time it runs. The steady ones always do. */
RegSet typed_units_of(const Function *function, const Instruction *instruction);

/* By block id: a block that can take its place, or NULL. Jumps are detached, and `otherwise` says where they
 * went. Returns NULL if there are no twins, or without memory. */
Block **find_twins(Function *function, Block *const *otherwise);

/* By block id: a digest of the kinds that its instructions find in their typed units, or 0 if one of them is
 * unknown. NULL without memory. */
uint64_t *digest_kinds(Function *function);

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Equal for equal operands. Of a block it says nothing. */
static inline uint64_t operand_digest(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return operand->reg;
    case OPERAND_IMMEDIATE: return (uint64_t)operand->immediate;
    case OPERAND_GLOBAL: return mix(mix(0, (uintptr_t)operand->symbol), (uint64_t)operand->offset);
    case OPERAND_STACK: return operand->index;
    default: return 0;
    }
}

#endif
