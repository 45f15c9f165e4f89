/* A symbolic check of register allocation, which shares no reasoning with the allocator.
 *
 * The ledger is written before allocation, and says which value each operand names. The audit afterwards
 * proves that, on every path, the register that the operand got holds that value. */
#ifndef CODEGEN_REGALLOC_VALUE_NUMBERS_H
#define CODEGEN_REGALLOC_VALUE_NUMBERS_H

#include "codegen/target_codegen.h"

/* Copies share one. So do constants that equal instructions make of equal constants. */
typedef struct Token {
    const Block *block; /* That defines it; NULL for a constant. */
    Register parameter; /* In which it arrives, if it is one. */
    bool is_phi;
} Token;

typedef struct Claim {
    const Token *token; /* NULL unless the operand is a register that the allocator may touch. */
    Register reg;       /* Before allocation. */
} Claim;

/* An instruction that must be there after allocation, in the same order. */
typedef struct Posting {
    struct Posting *next;
    const Instruction *instruction;
    bool is_optional; /* It only makes a constant or a copy. */
    Claim claims[];   /* By operand. */
} Posting;

typedef struct Ledger {
    Function *function;
    Arena arena;
    Posting **postings;                 /* By block id. */
    uint32_t block_count, object_count; /* The allocator's own blocks and slots come after these. */
    Table arguments;                    /* By PHI and predecessor. */
    Table constants;                    /* By the text of their instruction. */
    RegSet steady;
    Token steady_tokens[UNIT_COUNT], undefined;
} Ledger;

/* For a function that has been through prepare_edges. Clear `arena` afterwards. False without memory. */
bool write_ledger(Ledger *ledger, Function *function);
/* False, with an error that names the operand, if the allocation is wrong. */
bool audit_allocation(Ledger *ledger);

/* ---- For both halves ---- */

typedef struct Key {
    const Block *block;
    const Token *token;
    uint64_t place;
} Key;

/* Makes the entry, with a NULL value, if there is none. NULL without memory. */
TableEntry *ledger_entry(Ledger *ledger, Table *table, Key key);
/* Whether it is the target's move from operand 1 to operand 0. */
bool is_machine_copy(Function *function, const Instruction *instruction);
bool is_same_instruction(const Instruction *a, const Instruction *b);
/* What the instruction makes if its registers hold `sources`, by operand. NULL unless that is a constant. */
const Token *constant_token(Ledger *ledger, const Instruction *instruction, const Claim *sources);

#endif
