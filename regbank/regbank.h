/* RegBankSelect: gives every virtual register a bank, and copies values between banks where it must. It needs
 * legal generic MIR. The ways to execute each opcode are the `mappings` of the target's description. */
#ifndef REGBANK_REGBANK_H
#define REGBANK_REGBANK_H

#include "mir/function.h"

enum {
    MOST_MAPPINGS = 4,   /* The rows for one opcode, all of which the greedy mode weighs. */
    MAPPED_OPERANDS = 6, /* The operands for which a row can name banks. */
};

/* One way to execute an opcode. */
typedef struct MappingRow {
    const char *file;
    uint32_t line;
    uint16_t opcode;
    uint8_t banks[MAPPED_OPERANDS],
        bank_count; /* By register operand. The last bank stands for the rest too. */
    uint32_t cost;
    uint32_t bits;        /* The row is only for a first operand of this size; 0 is any. */
    uint32_t memory_bits; /* The row is only for accesses of this size; 0 is any. */
    FeatureTest when;
} MappingRow;

typedef struct BankCopy {
    uint8_t from, to;
    uint32_t cost;
} BankCopy;

/* An opcode without rows runs in the first bank, and a copy without an entry costs 1. */
typedef struct BankModel {
    TABLE(MappingRow) rows;                   /* Grouped by opcode, with the usual mapping first. */
    uint16_t starts[SHARED_OPCODE_COUNT + 1]; /* An opcode's rows are [starts[op], starts[op + 1]). */
    TABLE(BankCopy) copies;
} BankModel;

/* The fast mode takes each instruction's usual mapping. The greedy mode takes the cheapest, copies included.
 */
bool select_banks(Function *function, bool is_greedy);
/* Gives each register from `first` on, if it has no bank, the bank of the first class of its size. */
void assign_default_banks(Function *function, Register first);

#endif
