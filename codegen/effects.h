/* Dependences and liveness of physical registers, for the passes after register allocation. */
#ifndef CODEGEN_EFFECTS_H
#define CODEGEN_EFFECTS_H

#include "codegen/target_codegen.h"

/* A RegSet with one more bit, that of NO_UNIT, for the flags and any other register without a unit. */
typedef uint64_t Resources;

#define FLAGS_RESOURCE ((Resources)1 << NO_UNIT)

typedef struct Effects {
    Resources reads, writes;
} Effects;

static inline Resources resource_of(const Function *function, Register physical)
{
    return is_physical(physical) ? (Resources)1 << unit_of(function->target->codegen, physical) : 0;
}

/* What inline assembly, or an instruction with a register mask, overwrites beyond its register operands. */
Resources clobbered_by(const Function *function, const Instruction *instruction);

static inline Effects effects_of(const Function *function, const Instruction *instruction)
{
    const TargetCodegen *codegen = function->target->codegen;
    Effects effects = {0};
    bool has_clobbers = instruction->opcode == INLINEASM || instruction->opcode == INLINEASM_BR;
    for (const Operand *at = instruction->operands, *end = at + instruction->operand_count; at < end; at++) {
        if (at->kind != OPERAND_REGISTER)
            has_clobbers |= at->kind == OPERAND_REGISTER_MASK;
        else if (is_physical(at->reg) && (at->flags & IS_DEF))
            effects.writes |= (Resources)1 << unit_of(codegen, at->reg);
        else if (is_physical(at->reg))
            effects.reads |= (Resources)1 << unit_of(codegen, at->reg);
    }
    if (UNLIKELY(has_clobbers))
        effects.writes |= clobbered_by(function, instruction);
    return effects;
}

/* Whether two instructions have a true, anti or output dependence through a register. */
static inline bool effects_conflict(Effects a, Effects b)
{
    return (a.writes & (b.reads | b.writes)) | (a.reads & b.writes);
}

/* Whether two instructions may have a dependence through memory. Spill slots alias nothing else. */
bool accesses_conflict(const Function *function, const Instruction *a, const Instruction *b);
/* Returns the index of the accessed spill slot plus 1, or 0 for any other memory. */
uint32_t spill_slot_of(const Function *function, const MemOperand *access);

/* Returns what is live into each block, by block id and with room for twice as many blocks; NULL without
 * memory. Reserved registers are always live. */
Resources *find_live_ins(Function *function);

#endif
