/* What is known about each shared opcode. The rows are in <gisel/opcodes.def>. */
#ifndef MIR_OPCODE_H
#define MIR_OPCODE_H

#include "support/text.h"

#include <gisel/opcode.h>

typedef gisel_opcode Opcode;

enum { FIRST_TARGET_OPCODE = GISEL_FIRST_TARGET_OPCODE, MOST_TYPE_INDICES = 3 };

enum {
    OPCODE_BEFORE_FIRST,
#define GISEL_OPCODE(name, signature, widening, properties) OPCODE_COUNTING_##name,
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
    SHARED_OPCODE_COUNT
};

/* Properties, of shared and of target opcodes alike. */
enum {
    LOADS = 1 << 0,
    STORES = 1 << 1,
    EFFECTS = 1 << 2,    /* Does something that its operands do not show. */
    TERMINATES = 1 << 3, /* Stands among the last instructions of a block. */
    BARRIER = 1 << 4,    /* Control never falls through it. */
    CALLS = 1 << 5,
    RETURNS = 1 << 6,
    COMMUTES = 1 << 7, /* Its first two sources can be swapped. */
    ARTIFACT = 1 << 8, /* Only moves bits; the legalizer combines these away. */
    LANEWISE = 1 << 9, /* On vectors it is the scalar operation in each lane. */
    FLOATING = 1 << 10,
    HINT = 1 << 11,
    DEBUG = 1 << 12,
    GENERIC = 1 << 13, /* Its name starts with G_. */
    OPAQUE = 1 << 14,  /* Of a target that gisel does not know. */
    SIGNED = 1 << 15,  /* It reads its integer sources as signed. */

    /* Families of generic opcodes. */
    SHIFTS = 1 << 16,        /* G_SHL, G_LSHR and G_ASHR. */
    DIVIDES = 1 << 17,       /* Integer or fixed-point division, so a zero divisor is undefined behaviour. */
    RESIZES = 1 << 18,       /* The three extensions and G_TRUNC. */
    COUNTS_BITS = 1 << 19,   /* G_CTTZ, G_CTLZ and G_CTPOP. */
    ATOMIC = 1 << 20,        /* Compare-and-exchange, and read-modify-write. */
    BULK_MEMORY = 1 << 21,   /* G_MEMCPY, G_MEMSET and their variants. */
    INDEXED = 1 << 22,       /* A load or store that also updates its address. */
    REDUCES = 1 << 23,       /* G_VECREDUCE_*. */
    REARRANGES = 1 << 24,    /* Puts a value together from parts or lanes, or takes a value apart. */
    FLOAT_MIN_MAX = 1 << 25, /* G_FMINNUM, G_FMAXIMUM and their variants. */
};

typedef enum Widening { WIDENING_NONE, WIDENING_ANY, WIDENING_ZERO, WIDENING_SIGN, WIDENING_FLOAT } Widening;

/* What a generic opcode wants in one position. T0 to T2 are registers with that type index. */
typedef enum Slot {
    SLOT_T0,
    SLOT_T1,
    SLOT_T2,
    SLOT_IMMEDIATE,
    SLOT_INTEGER,
    SLOT_FLOAT,
    SLOT_PREDICATE,
    SLOT_BLOCK,
    SLOT_OTHER,
} Slot;

typedef enum GenericSignatureName {
#define SIGNATURE(name, defs, variadic, ...) SIGNATURE_##name,
#include "mir/signatures.def"
#undef SIGNATURE
} GenericSignatureName;

typedef struct GenericSignature {
    uint8_t def_count, slot_count;
    bool is_variadic;
    uint8_t slots[6];
    uint8_t first_with_index[MOST_TYPE_INDICES]; /* The position of its first slot, or UINT8_MAX. */
} GenericSignature;

typedef struct OpcodeInfo {
    Text name;
    uint32_t properties;
    uint8_t signature, widening;
} OpcodeInfo;

extern const OpcodeInfo shared_opcodes[SHARED_OPCODE_COUNT];
extern const GenericSignature generic_signatures[];

static inline const GenericSignature *generic_signature(Opcode opcode)
{
    return &generic_signatures[opcode < SHARED_OPCODE_COUNT ? shared_opcodes[opcode].signature
                                                            : SIGNATURE_FREE];
}

static inline bool opcode_has_signature(Opcode opcode, GenericSignatureName name)
{
    return generic_signature(opcode) == &generic_signatures[name];
}

/* False for every target opcode; see instruction_is for those. */
static inline bool opcode_is(Opcode opcode, unsigned properties)
{
    return opcode < SHARED_OPCODE_COUNT && (shared_opcodes[opcode].properties & properties);
}

unsigned opcode_type_index_count(Opcode opcode);

/* The conditions of G_FCMP and G_ICMP, with LLVM's numbers. Those of G_FCMP are sets of four outcomes. */
typedef enum Condition {
    FCMP_FALSE,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UNO,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_TRUE,
    ICMP_EQ = 32,
    ICMP_NE,
    ICMP_UGT,
    ICMP_UGE,
    ICMP_ULT,
    ICMP_ULE,
    ICMP_SGT,
    ICMP_SGE,
    ICMP_SLT,
    ICMP_SLE,
} Condition;

static inline bool condition_is_signed(Condition condition)
{
    return condition >= ICMP_SGT;
}

static inline bool condition_is_equality(Condition condition)
{
    return condition == ICMP_EQ || condition == ICMP_NE;
}

static inline Condition condition_unsigned(Condition condition)
{
    return condition_is_signed(condition) ? (Condition)(condition - (ICMP_SGT - ICMP_UGT)) : condition;
}

const char *condition_name(Condition condition);
bool condition_from_name(Text name, bool is_float, Condition *condition);
/* Holds when `condition` does not. */
Condition condition_inverse(Condition condition);
/* Holds for (b, a) when `condition` holds for (a, b). */
Condition condition_swapped(Condition condition);

#endif
