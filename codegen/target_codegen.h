/* What the passes after selection need to know about a target, and helpers for building its instructions. */
#ifndef CODEGEN_TARGET_CODEGEN_H
#define CODEGEN_TARGET_CODEGEN_H

#include "mir/function.h"
#include "support/hash_set.h"

/* A register unit is a hardware register with all its names and subregisters. A RegSet has a bit for each. */
typedef unsigned RegUnit;
typedef uint64_t RegSet;

/* The last bit of a RegSet is left for what has no unit, such as the flags; see codegen/effects.h. */
enum { UNIT_COUNT = 63, NO_UNIT = UNIT_COUNT };

#define ALL_UNITS (((RegSet)1 << UNIT_COUNT) - 1)

/* NO_UNIT gives the empty set. */
static inline RegSet unit_bit(RegUnit unit)
{
    return (RegSet)1 << unit & ALL_UNITS;
}

/* The empty set gives NO_UNIT. */
static inline RegUnit first_unit(RegSet units)
{
    return (RegUnit)__builtin_ctzll(units | (RegSet)1 << NO_UNIT);
}

static inline uint32_t count_units(RegSet units)
{
    return (uint32_t)__builtin_popcountll(units);
}

/* The set is evaluated once, so the body may change it. The outer loop only declares a variable. */
#define FOR_EACH_UNIT(unit, units)                                                              \
    for (RegSet unit##_left = (units); unit##_left; unit##_left = 0)                            \
        for (RegUnit unit; unit##_left && (unit = (RegUnit)__builtin_ctzll(unit##_left), true); \
             unit##_left &= unit##_left - 1)

/* A register class as the allocator sees it. */
typedef struct ClassUnits {
    RegSet units, bank_units; /* Of the members, and of their whole bank. Both include reserved registers. */
    /* The class whose `moves` copy, spill and reload a value of this class, and among whose members the value
     * lives between its uses; or 0. */
    uint8_t move_class;
    uint8_t subregister_class;      /* The class of the members' low parts. */
    bool is_restricted;             /* It is small, or lacks some allocatable member of `move_class`. */
    Register registers[UNIT_COUNT]; /* By unit of the bank: its name at the size of this class. */
} ClassUnits;

/* The instruction for a COPY from one bank to another. */
typedef struct CrossCopy {
    uint8_t to, from; /* Classes. */
    const struct Rewrite *move;
} CrossCopy;

/* Two conditional branches with the same operands and opposite conditions. */
typedef struct BranchPair {
    Opcode branch, inverse;
} BranchPair;

/* Registers that a call preserves only under some features, such as those that select a hard-float ABI. */
typedef struct SavedRegisters {
    FeatureTest when;
    TABLE(Register) registers;
    RegSet units;
} SavedRegisters;

/* The section `frame`, from which codegen/prologue.c builds frames. */
typedef struct FrameModel {
    Register return_address; /* Reserved. Once saved, it serves as the temporary for large offsets. */
    Opcode add_immediate;    /* result = register + immediate */
    Opcode add;              /* result = register + register */
    Opcode load_upper;       /* Sets as many of the upper bits of a 32-bit number as its immediate has. */
    TABLE(SavedRegisters) also_saved;
} FrameModel;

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
    TABLE(ClassUnits) classes;
    TABLE(CrossCopy) cross_copies;
    uint8_t word_class; /* The first class, which holds pointers. */
    bool has_one_move_class;
    uint32_t word_bytes;
    RegSet allocatable, call_clobbers; /* Of the target. A function's are given by the functions below. */
    RegSet invariant; /* Reserved registers that keep their value unless the function assigns to them. */

    Opcode jump;
    uint32_t jump_cost; /* In executed instructions. */
    Opcode long_jump;   /* Reaches further than `jump`, and overwrites the return address register; or 0. */
    TABLE(BranchPair) opposite_branches;
    /* Negates the condition of a branch that `opposite_branches` lacks. Returns false if the target has no
     * branch for the negation. May be NULL. */
    bool (*invert_branch)(Function *function, Instruction *branch, InvertMode mode);
    bool merges_tails;             /* Whether the pass tail-merge pays on this target. */
    const MergeGuard *merge_guard; /* NULL if any equal code may be merged. */

    FrameModel frame; /* All zero if the target has the hook lay_out_frame. */

    /* The target's own passes, which may be NULL. */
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
    return codegen->classes.items[class_id].registers[unit];
}

/* The ClassUnits.move_class of a virtual or a physical register. */
static inline unsigned move_class_of(const Function *function, Register reg)
{
    const Target *target = function->target;
    unsigned class_id = is_physical(reg) ? target->registers.items[physical_number(reg)].class_id
                                         : register_info(function, reg)->class_id;
    return target->codegen->classes.items[class_id].move_class;
}

/* Whether the function allocates stack at run time. */
bool has_dynamic_stack(const Function *function);
/* Whether the register Convention.frame_pointer is reserved in this function, and points to its frame. */
bool has_frame_pointer(const Function *function);
RegSet allocatable_units(const Function *function);

static inline RegSet call_clobbers(const Function *function)
{
    const TargetCodegen *codegen = function->target->codegen;
    RegSet clobbers = codegen->call_clobbers;
    for (uint32_t i = 0; i < codegen->frame.also_saved.count; i++)
        if (module_passes(function->module, codegen->frame.also_saved.items[i].when))
            clobbers &= ~codegen->frame.also_saved.items[i].units;
    return clobbers;
}

/* Returns NULL for an opcode that is not the target's, such as inline assembly. */
static inline const TargetSignature *signature_of(const Function *function, const Instruction *instruction)
{
    return instruction->opcode < FIRST_TARGET_OPCODE
               ? NULL
               : target_opcode(function->target, instruction->opcode)->signature;
}

/* Whether a result may be written before all sources are read. `signature` is NULL for inline assembly. */
static inline bool is_early_clobber(const TargetSignature *signature, const Operand *operand)
{
    return (operand->flags & IS_EARLY_CLOBBER) || (signature && operand->position < signature->def_count &&
                                                   (signature->early_clobbers >> operand->position & 1));
}

/* The class from which the instruction needs the register of a virtual operand to be. */
static inline unsigned operand_class(const Function *function, const TargetSignature *signature,
                                     const Operand *operand)
{
    if (signature && operand->position < signature->operand_count &&
        signature->operands[operand->position] < OPERAND_TYPE_IMMEDIATE)
        return signature->operands[operand->position];
    unsigned class_id = register_info(function, operand->reg)->class_id;
    return operand->modifier ? function->target->codegen->classes.items[class_id].subregister_class
                             : class_id;
}

/* Makes a target instruction in no block, with these explicit operands and the implicit ones of its
 * signature. */
Instruction *make_instruction(Function *function, Opcode opcode, const Operand *operands, size_t count);

#define MAKE(function, opcode, ...)                                    \
    make_instruction(function, opcode, (const Operand[]){__VA_ARGS__}, \
                     sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

/* These make an instruction that is in no block, by the `moves` of a class that has them. */
Instruction *make_copy(Function *function, unsigned class_id, Register to, Register from);
Instruction *make_spill(Function *function, unsigned class_id, Register from, uint32_t object);
Instruction *make_reload(Function *function, unsigned class_id, Register to, uint32_t object);
Instruction *make_clear(Function *function, unsigned class_id, Register to);
/* Copies between registers of two move classes. Returns NULL if the target has no instruction for that. */
Instruction *make_cross_copy(Function *function, Register to, Register from);
/* Adds a stack object that holds a register of the class. */
uint32_t add_spill_slot(Function *function, unsigned class_id);
/* Sets the stack object and the memory operand of a spill or a reload. */
void set_spill_slot(Function *function, Instruction *instruction, uint32_t object);

/* Whether the target forbids reading a register that was never written, and so has an instruction for
 * make_clear. */
static inline bool clears_undefined(const Target *target, unsigned class_id)
{
    return target->classes.items[class_id].clear;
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
