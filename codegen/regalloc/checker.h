/* A symbolic check of register allocation, in the spirit of regalloc2's checker. It shares no reasoning with
 * the allocator, and runs under -verify-machineinstrs.
 *
 * Before allocation, value_numbers.c records which value each operand names. Afterwards, checker.c proves
 * that on every path the register which the operand was given holds that value. */
#ifndef CODEGEN_REGALLOC_CHECKER_H
#define CODEGEN_REGALLOC_CHECKER_H

#include "codegen/target_codegen.h"

/* A value, identified by the address of this struct. Copies have their source's number, and equal
 * instructions on equal constants give equal numbers. */
typedef struct ValueNumber {
    const Block *block; /* Of the definition; NULL for a constant. */
    Register parameter; /* For a parameter: the register in which it arrives. */
    bool is_phi;
    uint16_t bits; /* What a move must carry over. 0 for a constant. */
} ValueNumber;

typedef struct ExpectedOperand {
    const ValueNumber *value; /* NULL for a reserved register that may change, and for what is no register. */
    Register reg;             /* Before allocation. */
    unsigned class_id;        /* Of a virtual register: what the instruction needs. */
} ExpectedOperand;

/* An instruction that must still be in its block after allocation, and in the same order. */
typedef struct ExpectedInstr {
    struct ExpectedInstr *next;
    const Instruction *instruction;
    bool is_optional; /* It defines a constant, so the allocator may erase it and rematerialize. */
    ExpectedOperand operands[];
} ExpectedInstr;

typedef struct ValueNumbering {
    Function *function;
    Arena arena;
    ExpectedInstr **instructions;       /* By block id. */
    uint32_t block_count, object_count; /* Blocks and stack objects from these on are the allocator's own. */
    Table phi_inputs;                   /* From a predecessor and a PHI's value, to the input's value. */
    Table constants;                    /* From the bytes of an instruction, to its value. */
    RegSet allocatable, invariant;
    ValueNumber invariant_values[UNIT_COUNT], undefined;
} ValueNumbering;

/* Runs after prepare_edges. The caller clears `arena` in the end. Returns false without memory. */
bool number_values(ValueNumbering *numbering, Function *function);
/* Returns false, with an error that names the operand, if the allocation is wrong. */
bool check_allocation(ValueNumbering *numbering);

/* The key of the checker's tables, each of which leaves the fields that it does not need at zero. */
typedef struct CheckerKey {
    const Block *block;
    const ValueNumber *value;
    uint64_t location;
} CheckerKey;

/* Returns the key's entry, added with a NULL value if it is new; NULL without memory. */
TableEntry *checker_entry(ValueNumbering *numbering, Table *table, CheckerKey key);
/* Returns the class whose copy, spill or reload the instruction is, or 0. Operand 0 is the register that is
 * written or spilled, and operand 1 the source of a copy. A spill or reload must name `slot`. */
typedef enum MoveKind { MOVE_COPY, MOVE_SPILL, MOVE_RELOAD } MoveKind;
unsigned match_move(Function *function, const Instruction *instruction, MoveKind kind, uint32_t slot);
/* Returns the constant that the instruction computes from these operands, or NULL if its result is no
 * constant. */
const ValueNumber *number_constant(ValueNumbering *numbering, const Instruction *instruction,
                                   const ExpectedOperand *operands);

#endif
