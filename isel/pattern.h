/* Selection patterns: rows that say which tree of generic instructions becomes which target instructions.
 *
 *     PATTERN(s64, OP(G_ADD, REG(X), IMM(C, simm32)), OUT(BPF_ADD_ri, USE(X), USE(C)))
 *
 * The type is that of the root's first operand; a pointer counts as a scalar of its size. Both trees are
 * stored in prefix order. */
#ifndef ISEL_PATTERN_H
#define ISEL_PATTERN_H

#include "mir/function.h"

/* The names that a pattern can give to what it matches. */
enum { BOUND_X, BOUND_Y, BOUND_P, BOUND_C, PATTERN_SLOTS = 8 };

/* Whether a constant, sign-extended from its type, fits; and if so, the operand that stands for it. */
typedef bool Encoding(int64_t value, int64_t *operand);

typedef enum NodeKind {
    MATCH_OPERATION, /* `number` is the opcode; its operands follow. */
    MATCH_ACCESS,    /* Before an operation: it accesses `number` bits of memory. */
    MATCH_REGISTER,  /* Of the class `number`, unless that is 0. */
    MATCH_CONSTANT,  /* A G_CONSTANT or an immediate that `encoding` accepts. */
    MATCH_VALUE,     /* One that equals `number`. */
    MATCH_SIGNED,    /* One that fits `number` bits. */
    MATCH_UNSIGNED,
    MATCH_OPERAND,  /* Any operand that is no register. */
    MATCH_ADDRESS,  /* See address_of; `number` is the bits of the offset, which goes to `second_slot`. */
    MATCH_IF,       /* Before a register or an operation: `predicate` holds for it. */
    EMIT_OPERATION, /* `number` is the opcode; its operands follow, then EMIT_END. */
    EMIT_END,
    EMIT_SLOT, /* `number`, if not 0, is a subregister or a target flag. */
    EMIT_IMMEDIATE,
    EMIT_PHYSICAL,
    EMIT_ENCODED, /* The constant in a slot, through another encoding. */
} NodeKind;

typedef struct Node {
    uint8_t kind, slot, second_slot;
    int64_t number;
    union {
        Encoding *encoding;
        bool (*predicate)(const Function *function, Register reg);
    };
} Node;

typedef struct Pattern {
    const Node *match, *output;
    Type type; /* NO_TYPE matches any. */
    const char *file;
    unsigned line;
    uint32_t features; /* It needs all of these. */
    uint16_t class_id; /* Of the root's first operand, where a type does not tell the bank; 0 matches any. */
} Pattern;

// clang-format off
#define PATTERN(type, match, output) {(const Node[]){match}, (const Node[]){output}, type, __FILE__, __LINE__, 0}
#define PATTERN_WITH(features, type, match, output) \
    {(const Node[]){match}, (const Node[]){output}, type, __FILE__, __LINE__, features}

/* What to match. A pattern never folds an instruction that touches memory, other than its root. */
#define OP(opcode, ...)           {MATCH_OPERATION, .number = (opcode)}, __VA_ARGS__
#define LEAF(opcode)              {MATCH_OPERATION, .number = (opcode)}
#define REG(name)                 {MATCH_REGISTER, BOUND_##name}
#define IF(test)                  {MATCH_IF, .predicate = (test)}
#define REG_IF(test, name)        IF(test), REG(name)
#define IMM(name, encode)         {MATCH_CONSTANT, BOUND_##name, .encoding = (encode)}
#define VALUE(value)              {MATCH_VALUE, .number = (value)}
#define ANY(name)                 {MATCH_OPERAND, BOUND_##name}
#define ADDRESS(base, offset, bits) {MATCH_ADDRESS, BOUND_##base, BOUND_##offset, (bits)}
#define MEMORY(bits, ...)         {MATCH_ACCESS, .number = (bits)}, __VA_ARGS__

/* What to emit. An inner OUT defines a new register, of the class that its form or its user's form names. */
#define OUT(opcode, ...)          {EMIT_OPERATION, .number = (opcode)}, __VA_ARGS__, {EMIT_END}
#define OUT_LEAF(opcode)          {EMIT_OPERATION, .number = (opcode)}, {EMIT_END}
#define USE(name)                 {EMIT_SLOT, BOUND_##name}
#define PART(name, modifier)      {EMIT_SLOT, BOUND_##name, .number = (modifier)}
#define ENCODE(name, encode)      {EMIT_ENCODED, BOUND_##name, .encoding = (encode)}
#define K(value)                  {EMIT_IMMEDIATE, .number = (value)}
#define FIXED(reg)                {EMIT_PHYSICAL, .number = (reg)}
// clang-format on

typedef struct Selection Selection;

/* Tries the opcode's custom selection, then emits the first pattern that matches. False if none does. */
bool select_by_pattern(Selection *selection, Instruction *instruction);
/* Whether this row of the target's table has selected anything in the module. */
bool pattern_has_fired(const Module *module, size_t row);

#endif
