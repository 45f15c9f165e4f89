/* A target that a user describes through the API. It fills the same tables that the built-in ones have. */
#ifndef TARGETS_DESCRIPTION_DESCRIBED_H
#define TARGETS_DESCRIPTION_DESCRIBED_H

#include "isel/select.h"
#include "mir/inline_assembly.h"
#include "regbank/regbank.h"

#include <gisel/target.h>

enum { MOST_BANKS = 8 };

/* Its banks are by register operand. */
typedef struct MappingRow {
    Mapping mapping;
    uint32_t bank_count;
    uint64_t access_bits; /* It is only for accesses of this size; 0 is any. */
    struct MappingRow *next;
} MappingRow;

typedef struct UserSelection {
    gisel_action_function *select;
    void *user;
} UserSelection;

typedef struct gisel_target {
    Target target; /* First, so that a hook finds the rest. */
    Context *context;
    Arena arena;
    const char *mistake;
    bool is_in_use;

    ARRAY(PhysicalRegister) registers;
    ARRAY(RegisterClass) classes;
    ARRAY(RegisterBank) banks;
    ARRAY(TargetOpcode) opcodes;

    Convention convention;
    ConstraintLetters letters;
    RegisterLetter letter;
    Opcode call, indirect_call, ret;

    gisel_rules_function *define_rules;
    void *rules_user;

    BankModel bank_model;
    MappingRow *mappings[SHARED_OPCODE_COUNT];
    uint32_t copy_costs[MOST_BANKS + 1][MOST_BANKS + 1]; /* Less 1, so that zero is the default. */

    Selector selector;
    ARRAY(Pattern) patterns;
    ARRAY(CustomSelection) custom;
    UserSelection user_selections[SHARED_OPCODE_COUNT];
} Described;

static inline const Described *described(const Target *target)
{
    return (const Described *)(const void *)target;
}

/* The tables for a module to use. NULL, with an error, if the description is wrong or incomplete. */
const Target *use_described_target(Context *context, Described *target);

/* ---- Reading rows (rows.c) ---- */

/* One argument of one call. */
typedef struct Row {
    Described *target;
    const char *text, *at;
} Row;

/* Both are false if the target is wrong; the second also keeps the message of a new mistake. */
bool begin_description(Described *target);
bool end_description(Described *target);

Row row_of(Described *target, const char *text);
REPORTS_LIKE_PRINTF(2) bool row_fail(const Row *row, const char *format, ...);
/* True after an error too. */
bool row_has_ended(Row *row);
bool row_accept(Row *row, const char *punctuation);
bool row_expect(Row *row, const char *punctuation);
/* Fails unless nothing is left. */
bool row_finish(Row *row);
/* A name or a number. Fails if there is none. */
Text row_word(Row *row);

/* These give 0 if there is none of that name. */
Register find_described_register(const Described *target, Text name);
unsigned find_described_class(const Described *target, Text name);
unsigned find_described_bank(const Described *target, Text name);
Opcode find_described_opcode(const Described *target, Text name);
/* These read a name, and fail if it is unknown. */
Register row_register(Row *row);
Opcode row_opcode(Row *row);

/* In the target's arena, and ended by NO_REGISTER. */
Register *row_registers(Row *row, uint32_t *count);
Opcode add_described_opcode(Described *target, Text name, unsigned properties, TargetSignature form);

extern const BankModel described_bank_model;

#endif
