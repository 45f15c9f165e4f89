/* Lanai's registers, addressing modes, relocation types, conditions and opcodes, and the parts that make up
 * the target. */
#ifndef TARGETS_LANAI_LANAI_H
#define TARGETS_LANAI_LANAI_H

#include "mir/target.h"

extern const Target lanai_target;

#define LANAI_R(number) PHYSICAL(1 + (number))
#define LANAI_ZERO LANAI_R(0)
#define LANAI_ONES LANAI_R(1)
/* As in LLVM, r2, r4, r5, r8, r10, r11 and r15 are also registers of their own in MIR, under these names. SR
 * is the status register, which holds the flags. */
#define LANAI_PC PHYSICAL(33)
#define LANAI_SP PHYSICAL(34)
#define LANAI_FP PHYSICAL(35)
#define LANAI_RV PHYSICAL(36)
#define LANAI_RR1 PHYSICAL(37)
#define LANAI_RR2 PHYSICAL(38)
#define LANAI_RCA PHYSICAL(39)
#define LANAI_SR PHYSICAL(40)

enum { LANAI_GPR = 1, LANAI_CCR };            /* Register classes. CCR has only SR. */
enum { LANAI_HIGH_HALF = 1, LANAI_LOW_HALF }; /* Target flags: hi(symbol) and lo(symbol). */

/* The mode of a load or store, which is the last operand of its MCInstruction. The address combines a base
 * with an offset or an index register. Only with an index can the operation be other than an addition. */
#define LANAI_MODE_OPERATION(code) ((code) << 7) /* add, addc, sub, subb, and, or, xor */
enum {
    LANAI_MODE_UPDATES = 1 << 0, /* The bit Q: the base register becomes the sum. */
    LANAI_MODE_ADDS = 1 << 1,    /* The bit P: the address is the sum, not the base. */
    LANAI_MODE_SHIFT = LANAI_MODE_OPERATION(7) | 0x10 << 2,
    LANAI_MODE_ARITHMETIC_SHIFT = LANAI_MODE_OPERATION(7) | 0x18 << 2,
};

enum { LANAI_ELF_MACHINE = 244 };

/* R_LANAI_21, R_LANAI_21_F, R_LANAI_25, R_LANAI_32, R_LANAI_HI16 and R_LANAI_LO16. */
enum {
    LANAI_RELOCATION_SPLIT = 1,
    LANAI_RELOCATION_SPLIT_WORD,
    LANAI_RELOCATION_BRANCH,
    LANAI_RELOCATION_DATA,
    LANAI_RELOCATION_HIGH,
    LANAI_RELOCATION_LOW,
};

/* The conditions, by their encoding. Flipping bit 0 gives the opposite one. Subtraction adds the complement,
 * so a set carry means no borrow. */
typedef enum LanaiCondition {
    LANAI_ALWAYS,
    LANAI_NEVER,
    LANAI_UGT,
    LANAI_ULE,
    LANAI_NO_CARRY,
    LANAI_CARRY,
    LANAI_NE,
    LANAI_EQ,
    LANAI_NO_OVERFLOW,
    LANAI_OVERFLOW,
    LANAI_PLUS,
    LANAI_MINUS,
    LANAI_GE,
    LANAI_LT,
    LANAI_GT,
    LANAI_LE,
} LanaiCondition;

enum {
    LANAI_BEFORE_FIRST = FIRST_TARGET_OPCODE - 1,
#define INSTRUCTION(name, ...) LANAI_##name,
#include "targets/lanai/instructions.def"
#undef INSTRUCTION
};

extern const struct Convention lanai_convention;
extern const struct TargetMC lanai_mc;
extern const struct Selector lanai_selector;
extern const struct TargetCodegen lanai_codegen;
void lanai_define_rules(struct gisel_rules *rules, const Module *module);
/* Adds the rules for atomics, memcpy and its like, the stack, traps and intrinsics, after
 * define_software_rules. */
void lanai_define_runtime_rules(struct gisel_rules *rules, const Module *module);

#endif
