/* What the passes after selection need to know about a target, and helpers for building its instructions. */
#ifndef CODEGEN_TARGET_CODEGEN_H
#define CODEGEN_TARGET_CODEGEN_H

#include "mir/function.h"
#include "support/hash_set.h"

/* A register unit is a hardware register with all its names and subregisters. A RegSet has a bit for each. */
typedef unsigned RegUnit;
typedef uint32_t RegSet;

enum { UNIT_COUNT = 32, NO_UNIT = UNIT_COUNT };

#define ALL_UNITS UINT32_MAX

/* NO_UNIT gives the empty set. */
static inline RegSet unit_bit(RegUnit unit)
{
    return (RegSet)((uint64_t)1 << unit);
}

/* The empty set gives NO_UNIT. */
static inline RegUnit first_unit(RegSet units)
{
    return (RegUnit)__builtin_ctzll(units | (uint64_t)1 << NO_UNIT);
}

/* The set is evaluated once, so the body may change it. */
#define FOR_EACH_UNIT(unit, units)                                                        \
    for (RegSet unit##_left = (units), unit; (unit = first_unit(unit##_left)) != NO_UNIT; \
         unit##_left &= unit##_left - 1)

/* Restricts the merging of equal code, for a target whose loader specializes an instruction to its context:
 * the values that reach it. Two copies of such an instruction may be merged only if their contexts agree. */
typedef struct MergeGuard {
    bool (*forbids_merging)(const Function *function);
    bool (*is_context_sensitive)(const Function *function, const Instruction *instruction);
    /* Returns, by block id, a hash of the contexts of the block's sensitive instructions, or 0 if one of them
     * is unknown. Returns NULL without memory. */
    const uint64_t *(*block_contexts)(Function *function);
} MergeGuard;

typedef enum InvertMode { INVERT_DRY_RUN, INVERT_NOW } InvertMode;

typedef struct TargetCodegen {
    TABLE(uint8_t) units; /* By the number of a physical register. NO_UNIT for flags and the like. */
    Register word_registers[UNIT_COUNT],
        subregisters[UNIT_COUNT];           /* By unit: the whole register, and its low part. */
    uint16_t word_class, subregister_class; /* The register classes of those two. */
    uint32_t word_bytes;
    RegSet allocatable, call_clobbers;
    RegSet invariant; /* Reserved registers that keep their value unless the function assigns to them. */

    Opcode jump;
    uint32_t jump_cost; /* In executed instructions. */
    /* Negates the condition of a branch. Returns false if the target has no branch for the negation. */
    bool (*invert_branch)(Function *function, Instruction *branch, InvertMode mode);
    bool merges_tails;             /* Whether the pass tail-merge pays on this target. */
    const MergeGuard *merge_guard; /* NULL if any equal code may be merged. */

    /* The target's own passes. All but lay_out_frame may be NULL. */
    bool (*optimize_selected)(Function *function);
    bool (*lay_out_frame)(Function *function);
    bool (*optimize_allocated)(Function *function);
    bool (*relax_branches)(Function *function);
    bool (*fill_delay_slots)(Function *function);
} TargetCodegen;

static inline RegUnit unit_of(const TargetCodegen *codegen, Register physical)
{
    return codegen->units.items[physical & ~PHYSICAL(0)];
}

static inline Register register_of(const TargetCodegen *codegen, RegUnit unit, unsigned class_id)
{
    return (class_id == codegen->subregister_class ? codegen->subregisters : codegen->word_registers)[unit];
}

/* Makes a target instruction in no block, with these explicit operands and the implicit ones of its
 * signature. */
Instruction *make_instruction(Function *function, Opcode opcode, const Operand *operands, size_t count);

#define MAKE(function, opcode, ...)                                    \
    make_instruction(function, opcode, (const Operand[]){__VA_ARGS__}, \
                     sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

/* These make an instruction that is in no block, by the `moves` of the target's description. */
Instruction *make_copy(Function *function, Register to, Register from);
Instruction *make_spill(Function *function, Register from, uint32_t object);
Instruction *make_reload(Function *function, Register to, uint32_t object);
Instruction *make_clear(Function *function, Register to);

/* Whether the target forbids reading a register that was never written, and so has an instruction for
 * make_clear. */
static inline bool clears_undefined(const Target *target)
{
    return target->classes.items[target->codegen->word_class].clear;
}

static inline Operand written(Register reg)
{
    return register_operand(reg, IS_DEF);
}

static inline Operand read_from(Register reg)
{
    return register_operand(reg, 0);
}

/* Inserts `added` before `place`, with the origin of `place`, and returns `added`. */
Instruction *insert_before(Instruction *place, Instruction *added);
/* Like insert_before, but erases `old`, whose memory operands `added` takes over. */
Instruction *replace_instruction(Instruction *old, Instruction *added);
/* Inserts `added` before `before`, or at the end if that is NULL, with the origin of a neighbour. */
Instruction *insert_in_block(Block *block, Instruction *before, Instruction *added);
/* The clone is in no block. */
Instruction *clone_instruction(Function *function, const Instruction *model);
/* Always false for the kinds of operand that only inline assembly and foreign instructions have. */
bool operands_equal(const Operand *a, const Operand *b);

/* Equal operands have equal hashes. Branch targets are ignored. */
static inline uint64_t operand_hash(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return operand->reg;
    case OPERAND_IMMEDIATE: return (uint64_t)operand->immediate;
    case OPERAND_GLOBAL: return hash_mix(hash_mix(0, (uintptr_t)operand->symbol), (uint64_t)operand->offset);
    case OPERAND_STACK:
    case OPERAND_FIXED_STACK:
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: return operand->index;
    default: return 0;
    }
}

#endif
