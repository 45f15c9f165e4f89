/* The description of a target: constant tables, and the hooks through which each pass reaches the target. */
#ifndef MIR_TARGET_H
#define MIR_TARGET_H

#include "mir/opcode.h"
#include "mir/type.h"

typedef struct gisel_module Module;
struct gisel_rules;
struct Symbol;

/* 0 is no register. A virtual register indexes its function's table, a physical one the target's. */
typedef uint32_t Register;

#define NO_REGISTER ((Register)0)
#define PHYSICAL(number) ((Register)0x40000000 | (Register)(number))

static inline bool is_physical(Register reg)
{
    return reg & PHYSICAL(0);
}

static inline bool is_virtual(Register reg)
{
    return reg - 1 < PHYSICAL(0) - 1; /* NO_REGISTER wraps around, and fails the test. */
}

static inline uint32_t physical_number(Register reg)
{
    return reg & ~PHYSICAL(0);
}

/* Banks and classes are numbered from 1, as indices into the target's tables; 0 is none. */
typedef struct RegisterBank {
    Text name;
} RegisterBank;

typedef struct RegisterClass {
    Text name;
    uint16_t bits, bank;
} RegisterClass;

typedef struct PhysicalRegister {
    Text name;
    uint16_t class_id;
} PhysicalRegister;

/* An entry of TargetSignature.operands is a register class, or one of these. */
enum { OPERAND_TYPE_IMMEDIATE = 0xf0, OPERAND_TYPE_BLOCK, OPERAND_TYPE_ANY };

/* The operand list of a target opcode. Opcodes with equal lists share a signature. */
typedef struct TargetSignature {
    uint8_t def_count, operand_count;
    uint8_t operands[6];
    uint8_t tied; /* The position of the source that must share the result's register, or 0. */
    const Register *implicit_defs, *implicit_uses; /* NULL, or ended by NO_REGISTER. */
} TargetSignature;

typedef struct TargetOpcode {
    Text name;
    uint16_t properties;
    const TargetSignature *form; /* NULL for an OPAQUE opcode. */
} TargetOpcode;

/* A name for -mcpu or -mattr, and the feature bits that it stands for. */
typedef struct FeatureName {
    const char *name;
    uint32_t features;
} FeatureName;

#define TABLE(Element)        \
    struct {                  \
        const Element *items; \
        uint32_t count;       \
    }
#define TABLE_OF(array) {array, COUNT_OF(array)}

typedef struct Target {
    const char *name;
    const char *data_layout;
    uint32_t function_alignment;
    uint32_t stack_alignment; /* The alignment of a frame, in bytes. */
    TABLE(FeatureName) cpus;  /* The first entry is the default. */
    TABLE(FeatureName) attributes;

    /* Entry 0 of each of these five tables is unused. */
    TABLE(PhysicalRegister) registers;
    TABLE(RegisterClass) classes;
    TABLE(RegisterBank) banks;
    TABLE(Text) subregisters;
    TABLE(Text) operand_flags;
    /* Entry i is opcode FIRST_TARGET_OPCODE + i. */
    TABLE(TargetOpcode) opcodes;

    /* The features that a jump table requires; 0 if it needs none. */
    uint32_t jump_table_features;
    uint32_t fewest_jump_table_cases;
    bool traps_when_unreachable;
    bool has_small_stack;      /* The stack is so small that stack objects must share slots even at -O0. */
    bool lacks_library;        /* There is no run-time library: only the program's own routines are linked. */
    bool has_quad_long_double; /* C's long double is fp128. Otherwise it is double. */
    const char *trap_routine;  /* The routine that a trap calls in place of abort, or NULL. */

    /* Set for a target that gisel has no description of. See mir/text/foreign.h. */
    struct ForeignTarget *foreign;

    /* These hooks are all NULL for a foreign target. */
    const struct Convention *convention;
    const struct IntrinsicTable *intrinsics; /* Those that the translator expands for this target; or NULL. */
    void (*define_rules)(struct gisel_rules *rules, const Module *module);
    const struct BankModel *bank_model;
    const struct Selector *selector;
    const struct TargetCodegen *codegen;
    const struct TargetMC *mc;
    const struct TargetSim *simulator;
    /* Adjusts a module after its IR is read. May be NULL. */
    void (*prepare_module)(Module *module);
    /* Tests whether a load of this global yields a field offset that the loader relocates together with the
     * memory access. Such an offset must stay the last term of its address. May be NULL. */
    bool (*is_relocated_offset)(const struct Symbol *global);
} Target;

/* Returns the first register class of the type's size in `bank` (0 for any bank), or 0 if there is none. */
static inline unsigned class_for_type(const Target *target, Type type, unsigned bank)
{
    for (unsigned i = 1; i < target->classes.count; i++)
        if (target->classes.items[i].bits == type_bits(type) &&
            (!bank || target->classes.items[i].bank == bank))
            return i;
    return 0;
}

#endif
