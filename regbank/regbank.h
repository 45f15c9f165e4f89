/* RegBankSelect: gives every virtual register a bank, and copies values between banks where it must. */
#ifndef REGBANK_REGBANK_H
#define REGBANK_REGBANK_H

#include "mir/function.h"

enum { MOST_MAPPINGS = 4, MAPPED_OPERANDS = 6 };

/* One way to execute an instruction. Operands past the end of `banks` are like its last. */
typedef struct Mapping {
    uint32_t cost;
    uint8_t banks[MAPPED_OPERANDS];
} Mapping;

typedef struct BankModel {
    /* Fills in the ways to execute a generic instruction, the usual one first, and returns their number. */
    size_t (*mappings)(const struct BankModel *model, const Function *function,
                       const Instruction *instruction, Mapping mappings[MOST_MAPPINGS]);
    uint32_t (*copy_cost)(const struct BankModel *model, unsigned from, unsigned to, Type type);
} BankModel;

/* Everything is in bank 1. */
extern const BankModel single_bank_model;

/* The fast mode takes each instruction's usual mapping. The greedy one takes the cheapest, copies included.
 */
bool select_banks(Function *function, bool is_greedy);
/* Gives each register from `first` on, if it has no bank, the bank of the first class of its size. */
void assign_default_banks(Function *function, Register first);

#endif
