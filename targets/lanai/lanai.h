/* Lanai. The description is in the YAML files of this folder, and names.h has its names for C. */
#ifndef TARGETS_LANAI_LANAI_H
#define TARGETS_LANAI_LANAI_H

#include "targets/lanai/names.h"

extern const Target lanai_target;

#define LANAI_R(number) (LANAI_R0 + (Register)(number))
#define LANAI_ZERO LANAI_R0
#define LANAI_ONES LANAI_R1

/* The mode of a load or store, which is the last operand of its MCInstruction. The address combines a base
 * with an offset or an index register. Only with an index can the operation be other than an addition. */
#define LANAI_MODE_OPERATION(code) ((code) << 7) /* add, addc, sub, subb, and, or, xor */
enum {
    LANAI_MODE_UPDATES = 1 << 0, /* The bit Q: the base register becomes the sum. */
    LANAI_MODE_ADDS = 1 << 1,    /* The bit P: the address is the sum, not the base. */
    LANAI_MODE_SHIFT = LANAI_MODE_OPERATION(7) | 0x10 << 2,
    LANAI_MODE_ARITHMETIC_SHIFT = LANAI_MODE_OPERATION(7) | 0x18 << 2,
};

/* Subtraction adds the complement, so a set carry means no borrow. Flipping bit 0 gives the opposite. */
typedef enum LanaiCondition {
    LANAI_NEVER = LANAI_ALWAYS + 1,
    LANAI_UGT,
    LANAI_ULE,
    LANAI_NO_CARRY,
    LANAI_CARRY,
    LANAI_NE,
    LANAI_EQ,
    LANAI_NO_OVERFLOW,
    LANAI_OVERFLOW,
    LANAI_POSITIVE,
    LANAI_NEGATIVE,
    LANAI_GE,
    LANAI_LT,
    LANAI_GT,
    LANAI_LE,
} LanaiCondition;

void lanai_define_rules(struct gisel_rules *rules, const Module *module);
/* Adds the rules for atomics, memcpy and its like, the stack, traps and intrinsics, after
 * define_software_rules. */
void lanai_define_runtime_rules(struct gisel_rules *rules, const Module *module);

#endif
