/* What instructions read and write once registers are allocated, and what is live where. */
#ifndef CODEGEN_EFFECTS_H
#define CODEGEN_EFFECTS_H

#include "codegen/target_codegen.h"

/* A set of units, and one more bit for the flags. */
typedef uint64_t Resources;

#define FLAGS_RESOURCE ((Resources)1 << NO_UNIT)

typedef struct Effects {
    Resources reads, writes;
} Effects;

static inline Resources resource_of(const Function *function, Register physical)
{
    return is_physical(physical) ? (Resources)1 << unit_of(function->target->codegen, physical) : 0;
}

Effects effects_of(const Function *function, const Instruction *instruction);

/* Whether the order of two instructions matters, for their registers. */
static inline bool effects_conflict(Effects a, Effects b)
{
    return (a.writes & (b.reads | b.writes)) | (a.reads & b.writes);
}

/* Likewise for memory. */
bool accesses_conflict(const Function *function, const Instruction *a, const Instruction *b);
/* The stack object plus 1, or 0 for any other memory. */
uint32_t spill_slot_of(const Function *function, const MemOperand *access);

/* By block id, with room for as many new blocks again. The reserved registers are always live. NULL without
 * memory. */
Resources *find_live_ins(Function *function);

#endif
