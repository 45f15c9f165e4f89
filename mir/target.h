/* A target: the tables that targets/description makes of a machine description, and the hooks that it names.
 */
#ifndef MIR_TARGET_H
#define MIR_TARGET_H

#include "mir/opcode.h"
#include "mir/type.h"

typedef struct gisel_module Module;
struct gisel_function;
struct gisel_instruction;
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

#define TABLE(Element)        \
    struct {                  \
        const Element *items; \
        uint32_t count;       \
    }
#define TABLE_OF(array) {array, COUNT_OF(array)}

/* ---- Features ---- */

typedef uint64_t FeatureSet;

/* Two options of the module count as features, so that a description can test them. */
enum { FEATURE_SMALL_CODE_MODEL = 1, FEATURE_POSITION_INDEPENDENT = 2, OPTION_FEATURES = 3 };

/* A name for -mattr or -mcpu. A cpu is a feature too, which the cpus that build on it imply. */
typedef struct FeatureName {
    const char *name;
    FeatureSet bit;     /* 0 for a baseline cpu, and for the features that come after the last free bit. */
    FeatureSet implied; /* The features that this one implies, and its own bit. */
    bool is_cpu, is_default;
} FeatureName;

/* A description's `when`. */
typedef struct FeatureTest {
    FeatureSet wanted, unwanted;
} FeatureTest;

static inline bool features_pass(FeatureSet features, FeatureTest test)
{
    return (features & (test.wanted | test.unwanted)) == test.wanted;
}

/* ---- Registers ---- */

enum { MOST_BANKS = 8 };

/* Banks and classes are numbered from 1, as indices into the target's tables; 0 is none. */
typedef struct RegisterBank {
    Text name;
} RegisterBank;

typedef struct RegisterClass {
    Text name;
    uint16_t bits, bank;
    bool holds_vectors;  /* A pattern for this class matches vectors too. */
    bool holds_narrower; /* A scalar for which the bank has no class of its size may lie in the low bits. */
    TABLE(Register) members;
    /* The instructions for the register allocator, or NULL. They write a whole register and keep the flags.
     * `clear` gives an undefined value some value, where a register must not be read before it is written. */
    const struct Rewrite *copy, *spill, *reload, *clear;
} RegisterClass;

/* An invariant register is reserved, and keeps its value unless the function assigns to it. */
typedef enum RegisterUse { REGISTER_ALLOCATABLE, REGISTER_RESERVED, REGISTER_INVARIANT } RegisterUse;

typedef struct PhysicalRegister {
    Text name;
    uint16_t class_id;         /* The first class that contains the register. */
    uint16_t number;           /* The encoding. Registers of one bank with the same number overlap. */
    uint8_t use;               /* A RegisterUse. */
    const char *assembly_name; /* Another name, which assembly text prefers; or NULL. */
} PhysicalRegister;

/* ---- Instructions ---- */

enum { MOST_TARGET_OPERANDS = 6, MOST_MODIFIERS = 16, MOST_FIELD_PIECES = 4 };

/* RANGE_EITHER holds a value that fits as signed or as unsigned, and reads it back as signed. */
enum { RANGE_UNSIGNED, RANGE_SIGNED, RANGE_EITHER };

/* The numbers of `bits` bits whose `scale_log2` lowest bits are zero. */
typedef struct NumberRange {
    uint8_t signedness, bits, scale_log2;
} NumberRange;

static inline bool range_holds(NumberRange range, int64_t value)
{
    if ((uint64_t)value & low_mask(range.scale_log2))
        return false;
    return (range.signedness != RANGE_UNSIGNED && fits_signed(value, range.bits)) ||
           (range.signedness != RANGE_SIGNED && (uint64_t)value <= low_mask(range.bits));
}

/* An entry of TargetSignature.operands is a register class, or one of these. */
enum { OPERAND_TYPE_IMMEDIATE = 0xf0, OPERAND_TYPE_BLOCK, OPERAND_TYPE_ANY };

typedef const char *CString;

typedef struct FieldPiece {
    uint8_t shift, width;
} FieldPiece;

/* One kind of operand: what it holds, and where it lies among the up to 128 bits of an instruction. */
typedef struct OperandField {
    Text name;
    uint8_t number;       /* The index in the target's `fields`. */
    uint8_t operand_type; /* As an entry of TargetSignature.operands. */
    uint8_t class_id;     /* 0 unless the field holds the number of a register. */
    NumberRange range;
    FieldPiece pieces[MOST_FIELD_PIECES]; /* From the low bits of the value up. */
    uint8_t relocations[MOST_MODIFIERS];  /* The ELF relocation type by target flag; 0 if there is none. */
    bool is_relative;       /* The field holds the distance to the address; see TargetMC.counts_from_start. */
    uint64_t symbolic_bits; /* Set in the instruction when the operand is an address. */
    /* In assembly text the operand is spelled by the hook `notation`, or else as the entry of `words` for its
     * value, or else as a number. */
    const struct Notation *notation;
    TABLE(CString) words;
} OperandField;

/* The operand list of a target opcode. */
typedef struct TargetSignature {
    uint8_t def_count, operand_count;
    uint8_t operands[MOST_TARGET_OPERANDS];
    uint8_t tied; /* The position of the source that must share the result's register, or 0. */
    const Register *implicit_defs, *implicit_uses; /* NULL, or ended by NO_REGISTER. */
    /* The field and the name of each operand, or NULL where the description gives none. Operands that exist
     * only in the encoding follow the MIR operands. */
    const OperandField *fields[MOST_TARGET_OPERANDS];
    const char *names[MOST_TARGET_OPERANDS];
    uint8_t early_clobbers; /* A bit for each result that may be written before all sources are read. */
} TargetSignature;

typedef struct TargetOpcode {
    Text name;
    uint16_t properties;
    const TargetSignature *signature; /* NULL if gisel does not know its operands. */
    const struct Rewrite *means;      /* The instruction's semantics, in generic opcodes; or NULL. */
} TargetOpcode;

/* A target flag selects a part of an address, as in `target-flags(lanai-hi) @x`. */
typedef struct TargetFlag {
    Text name;
    const struct Rewrite *function; /* From the address to the part. */
    const char *syntax;             /* The operator in assembly text, as in %hi(x); or NULL. */
    bool needs_symbol;              /* A relocation must name the symbol, not its section and an offset. */
    /* Each of these makes the linker pass another value than the address to `function`. The first three apply
     * in this order. */
    bool is_thread_offset; /* The distance from the thread pointer. */
    bool is_in_got;        /* The address of a GOT entry that holds the value. */
    bool is_relative;      /* The distance from the instruction. */
    bool is_paired;        /* The distance for the instruction that the symbol labels (%pcrel_lo). */
} TargetFlag;

/* ---- The rest of a description ---- */

/* C code that a description names. One of `function` and `data` is set. */
typedef struct Hook {
    const char *name;
    const char
        *kind; /* "pattern", "combine", "predicate", or the name of a setting. It decides the C type. */
    void (*function)(void);
    const void *data;
    bool is_users; /* The function is a gisel_action_function, to be called with `user`. */
    void *user;
    const char *file; /* Where a description first names it; NULL if none does. */
    uint32_t line;
} Hook;

typedef struct NamedNumber {
    const char *name;
    int64_t value;
} NamedNumber;

/* An expression with a name, such as "(c) -> c >> 16". The parser inlines each call. */
typedef struct NamedFunction {
    const char *name, *text;
} NamedFunction;

typedef struct DescriptionFile {
    const char *name, *text;
} DescriptionFile;

typedef struct Target {
    const char *name;
    const char *data_layout;
    uint32_t function_alignment;
    uint32_t stack_alignment; /* The alignment of a frame, in bytes; 0 leaves it to the host. */
    TABLE(FeatureName) features;
    const char *default_cpu; /* If NULL, the first cpu. */

    /* Entry 0 of each of these five tables is unused. */
    TABLE(PhysicalRegister) registers;
    TABLE(RegisterClass) classes;
    TABLE(RegisterBank) banks;
    TABLE(Text) subregisters;
    TABLE(TargetFlag) operand_flags;
    /* Entry i is opcode FIRST_TARGET_OPCODE + i. */
    TABLE(TargetOpcode) opcodes;
    TABLE(OperandField *const) fields;
    TABLE(NamedNumber) constants;
    TABLE(NamedFunction) functions;
    TABLE(Hook *const) hooks;
    TABLE(DescriptionFile) files;          /* The text of a built-in description. */
    const struct Description *description; /* What was read at run time, or NULL. */

    /* The features that a jump table requires; 0 if it needs none. */
    FeatureSet jump_table_features;
    uint32_t fewest_jump_table_cases; /* 0 if the target has no jump tables. */
    bool has_position_independent_code;
    bool has_dynamic_linker; /* PIC is loaded by a dynamic linker; see is_for_dynamic_linker. */
    FeatureSet float_fma_features, double_fma_features; /* With these, llvm.fmuladd is fused; 0 is never. */
    bool is_partial; /* LLVM's target has more, so MIR that does not fit is read as that of a foreign target.
                      */
    FeatureSet
        float_environment_features; /* With these, code has rounding modes and exception flags; 0 is never. */
    TABLE(CString) refused_features; /* Shell patterns for features of the IR that must not be ignored. */
    bool takes_features_from_ir;     /* "target-features" and "target-abi" apply, before -mattr does. */
    const char *linux_features; /* The default of -mattr for Linux, if the IR has no features; or NULL. */
    bool traps_when_unreachable;
    bool has_small_stack;      /* The stack is so small that stack objects must share slots even at -O0. */
    bool lacks_library;        /* There is no run-time library: only the program's own routines are linked. */
    bool has_quad_long_double; /* C's long double is fp128. Otherwise it is double. */
    bool has_conditional_moves; /* A G_SELECT needs no branch. */
    const char *trap_routine;   /* The routine that a trap calls in place of abort, or NULL. */

    /* Set for a target that gisel has no description of. See mir/text/foreign.h. */
    struct ForeignTarget *foreign;

    const struct RewriteTable *combines;

    /* A foreign target has the default convention, and none of the members after it. */
    const struct Convention *convention;
    const struct IntrinsicTable *intrinsics; /* The target's own rows for the IR translator, or NULL. */
    void (*define_rules)(struct gisel_rules *rules, const Module *module);
    const struct BankModel *bank_model;
    const struct RewriteTable *patterns;
    Opcode jump; /* The instruction that G_BR becomes, or 0. */
    /* The pass isel-prepare, which rewrites generic MIR. What it builds must be legal. May be NULL. */
    void (*prepare_selection)(struct gisel_function *function);
    /* Whether a jump to the next block must stay, instead of becoming a fall-through. May be NULL. */
    bool (*keeps_jump)(const struct gisel_instruction *jump);
    const struct TargetCodegen *codegen;
    const struct TargetMC *mc;
    const struct TargetSim *simulator;
    /* Adjusts a module after its IR is read. May be NULL. */
    void (*prepare_module)(Module *module);
    /* Tests whether a load of this global yields a field offset that the loader relocates together with the
     * memory access. Such an offset must stay the last term of its address. May be NULL. */
    bool (*is_relocated_offset)(const struct Symbol *global);
    /* Tests whether the module's code must pass a verifier that follows the range of each register through
     * each path. A check of one register tells the verifier nothing about a pointer that was computed
     * earlier, so an address must not be computed ahead of the branches that guard it. May be NULL. */
    bool (*verifies_ranges)(const Module *module);
} Target;

/* Returns the feature or cpu of this name, or NULL. */
static inline const FeatureName *find_feature(const Target *target, Text name)
{
    for (uint32_t i = 0; i < target->features.count; i++)
        if (text_is(name, target->features.items[i].name))
            return &target->features.items[i];
    return NULL;
}

static inline uint32_t physical_bits(const Target *target, Register reg)
{
    return target->classes.items[target->registers.items[physical_number(reg)].class_id].bits;
}

/* Returns the lowest register that overlaps `reg`, which may be `reg` itself. On a target without a
 * convention, which gisel only reads, no registers overlap. */
static inline Register first_overlapping(const Target *target, Register reg)
{
    const PhysicalRegister *registers = target->registers.items, *own = &registers[physical_number(reg)];
    for (uint32_t i = 1; target->convention && own->class_id && i < physical_number(reg); i++)
        if (registers[i].number == own->number &&
            target->classes.items[registers[i].class_id].bank == target->classes.items[own->class_id].bank)
            return PHYSICAL(i);
    return PHYSICAL(physical_number(reg));
}

/* Returns the first register class of the type's size in `bank` (0 for any bank), or else the first that
 * holds narrower scalars, or else 0. */
static inline unsigned class_for_type(const Target *target, Type type, unsigned bank)
{
    uint32_t bits = type_bits(type);
    for (unsigned i = 1; i < target->classes.count; i++)
        if (target->classes.items[i].bits == bits && (!bank || target->classes.items[i].bank == bank))
            return i;
    for (unsigned i = 1; i < target->classes.count; i++)
        if (target->classes.items[i].holds_narrower && target->classes.items[i].bits > bits &&
            type_is_scalar(type) && (!bank || target->classes.items[i].bank == bank))
            return i;
    return 0;
}

/* Returns the register that assembly text or a constraint calls `name`, or NO_REGISTER. A suffix such as that
 * of f10_d may be left out. Of overlapping registers it takes the one of `bits` bits, or else the widest. */
Register find_assembly_register(const Target *target, Text name, uint32_t bits);

#endif
