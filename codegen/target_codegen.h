/* What the passes after selection need to know about a machine. */
#ifndef CODEGEN_TARGET_CODEGEN_H
#define CODEGEN_TARGET_CODEGEN_H

#include "mir/function.h"

/* A unit is one register of the machine, whichever of its names or parts an operand uses. */
typedef unsigned RegUnit;
typedef uint32_t RegSet;

enum { UNIT_COUNT = 32, NO_UNIT = UNIT_COUNT };

#define ALL_UNITS UINT32_MAX

/* NO_UNIT gives the empty set. */
static inline RegSet unit_bit(RegUnit unit)
{
    return (RegSet)((uint64_t)1 << unit);
}

static inline RegUnit first_unit(RegSet units)
{
    return (RegUnit)__builtin_ctzll(units | (uint64_t)1 << NO_UNIT);
}

/* Over the set as it is when the loop starts. */
#define FOR_EACH_UNIT(unit, units)                                                        \
    for (RegSet unit##_left = (units), unit; (unit = first_unit(unit##_left)) != NO_UNIT; \
         unit##_left &= unit##_left - 1)

typedef struct TargetCodegen {
    /* ---- Registers ---- */
    const uint8_t *units; /* By the number of a physical register. NO_UNIT for flags and the like. */
    const Register *word_registers, *part_registers; /* By unit. */
    RegSet allocatable, call_clobbers;
    RegSet steady;                   /* Reserved, and unchanged in a function that does not assign to them. */
    uint16_t word_class, part_class; /* Of a whole register, and of an operand with a subregister index. */
    uint32_t word_bytes;

    /* ---- Instructions. Those that are made are in no block, move whole words and keep the flags. ---- */
    Instruction *(*copy)(Function *function, Register to, Register from);
    Instruction *(*spill)(Function *function, Register from, uint32_t object);
    Instruction *(*reload)(Function *function, Register to, uint32_t object);
    /* For undefined values. NULL if a register may be read before it is written. */
    Instruction *(*clear)(Function *function, Register to);
    /* Whether operands 1 and 2 of a two-address instruction may be exchanged. */
    bool (*commutes)(Opcode opcode);
    /* Of an access or a call: the registers that must hold the same kind of value each time it runs, because
     * a loader rewrites it to suit them. May be NULL. */
    RegSet (*typed_units)(const Function *function, const Instruction *instruction);
    /* Whether it may do that to any instruction of this function. May be NULL. */
    bool (*types_arithmetic)(const Function *function);
    Opcode move; /* What `copy` makes. Only needed with typed_units. */

    /* ---- Branches ---- */
    Opcode jump;
    uint32_t jump_cost; /* In executed instructions. */
    /* Makes a branch go when it did not, if `applies`. False if the machine has no such branch. */
    bool (*invert_branch)(Function *function, Instruction *branch, bool applies);

    /* ---- The target's own passes. All but lay_out_frame may be NULL. ---- */
    bool (*optimize_selected)(Function *function);
    bool (*lay_out_frame)(Function *function);
    bool (*optimize_allocated)(Function *function);
    bool (*relax_branches)(Function *function);
    bool (*fill_delay_slots)(Function *function);
} TargetCodegen;

static inline RegUnit unit_of(const TargetCodegen *codegen, Register physical)
{
    return codegen->units[physical & ~PHYSICAL(0)];
}

static inline Register register_of(const TargetCodegen *codegen, RegUnit unit, unsigned class_id)
{
    return (class_id == codegen->part_class ? codegen->part_registers : codegen->word_registers)[unit];
}

/* A target instruction in no block, with these explicit operands and the implicit ones of its form. */
Instruction *make_instruction(Function *function, Opcode opcode, const Operand *operands, size_t count);

#define MAKE(function, opcode, ...)                                    \
    make_instruction(function, opcode, (const Operand[]){__VA_ARGS__}, \
                     sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

static inline Operand written(Register reg)
{
    return register_operand(reg, IS_DEF);
}

static inline Operand read_from(Register reg)
{
    return register_operand(reg, 0);
}

/* Inserts `added` with the origin of `place`, and returns it. */
Instruction *insert_before(Instruction *place, Instruction *added);
/* The same, but erases `old`, whose memory operands `added` takes over. */
Instruction *replace_instruction(Instruction *old, Instruction *added);
/* Inserts it before `before`, or at the end if that is NULL, with the origin of a neighbour. */
Instruction *insert_in_block(Block *block, Instruction *before, Instruction *added);
/* In no block. */
Instruction *clone_instruction(Function *function, const Instruction *model);
/* False for the kinds that only inline assembly and foreign instructions have. */
bool operands_equal(const Operand *a, const Operand *b);

#endif
