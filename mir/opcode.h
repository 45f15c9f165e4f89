/* The shared opcodes (those that belong to no target): their properties and operand signatures, and the
 * conditions of comparisons. The table of opcodes itself is <gisel/opcodes.def>. */
#ifndef MIR_OPCODE_H
#define MIR_OPCODE_H

#include "support/text.h"

#include <gisel/opcode.h>

typedef gisel_opcode Opcode;

enum { FIRST_TARGET_OPCODE = GISEL_FIRST_TARGET_OPCODE, MOST_TYPE_INDICES = 3, MOST_SLOTS = 6 };

/* This enum only counts the rows of the table. */
enum {
    OPCODE_BEFORE_FIRST,
#define GISEL_OPCODE(name, signature, widening, properties) OPCODE_COUNTING_##name,
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
    SHARED_OPCODE_COUNT
};

/* Opcode properties. Target opcodes use the low 16 bits too. */
enum {
    LOADS = 1 << 0,
    STORES = 1 << 1,
    EFFECTS = 1 << 2,    /* Has side effects that the operands do not show. */
    TERMINATES = 1 << 3, /* Is a terminator. */
    BARRIER = 1 << 4,    /* Never falls through. */
    CALLS = 1 << 5,
    RETURNS = 1 << 6,
    COMMUTES = 1 << 7, /* The first two sources can be swapped. */
    ARTIFACT = 1 << 8, /* Only moves bits; the legalizer's artifact combiner removes it. */
    LANEWISE = 1 << 9, /* On vectors, applies the scalar operation to each lane. */
    FLOATING = 1 << 10,
    HINT = 1 << 11, /* An optimization hint such as G_ASSERT_ZEXT, which is never legalized. */
    DEBUG = 1 << 12,
    GENERIC = 1 << 13, /* The name starts with G_. */
    OPAQUE = 1 << 14,  /* Belongs to a foreign target, so gisel knows only the name. */
    SIGNED = 1 << 15,  /* Reads its integer sources as signed. */
    /* An instruction with any of these is needed even if none of its results is used. */
    HAS_SIDE_EFFECTS = STORES | EFFECTS | TERMINATES | CALLS | DEBUG,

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

    /* Not a property, but their number of bits. The bits above them hold the opcode's GenericSignatureName,
     * for generic_signature_of. For a target opcode that is 0, or SIGNATURE_FREE. */
    PROPERTY_BITS = 26,
};

/* How to extend the sources so that the operation at a wider type gives the same low bits. */
typedef enum Widening { WIDENING_NONE, WIDENING_ANY, WIDENING_ZERO, WIDENING_SIGN, WIDENING_FLOAT } Widening;

/* The kind of operand that a signature expects in one position. Tn is a register with type index n. */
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
    uint8_t slots[MOST_SLOTS];
    uint8_t first_with_index[MOST_TYPE_INDICES]; /* The first position of each type index, or UINT8_MAX. */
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

/* Returns the kind of operand that the signature expects at a position, among `count` operands. */
static inline Slot signature_slot(const GenericSignature *signature, uint32_t count, uint32_t position)
{
    if (!signature->is_variadic)
        return position < signature->slot_count ? (Slot)signature->slots[position] : SLOT_OTHER;
    switch (signature - generic_signatures) {
    case SIGNATURE_PHI: return position && position % 2 == 0 ? SLOT_BLOCK : SLOT_T0;
    case SIGNATURE_MERGE: return position ? SLOT_T1 : SLOT_T0;
    case SIGNATURE_UNMERGE: return position + 1 == count ? SLOT_T1 : SLOT_T0;
    default: return SLOT_OTHER;
    }
}

static inline bool opcode_has_signature(Opcode opcode, GenericSignatureName name)
{
    return generic_signature(opcode) == &generic_signatures[name];
}

/* Tests for any of the properties. Returns false for every target opcode; instruction_is handles those. */
static inline bool opcode_is(Opcode opcode, unsigned properties)
{
    return opcode < SHARED_OPCODE_COUNT && (shared_opcodes[opcode].properties & properties);
}

unsigned opcode_type_index_count(Opcode opcode);

/* The predicates of G_FCMP and G_ICMP, with LLVM's numbers. An FCMP number is a set of the outcomes for which
 * the predicate holds: bit 0 is equal, bit 1 greater, bit 2 less and bit 3 unordered. */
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
/* Returns the condition that holds exactly when `condition` does not. */
Condition condition_inverse(Condition condition);
/* Returns the condition that holds for (b, a) exactly when `condition` holds for (a, b). */
Condition condition_swapped(Condition condition);

#endif
