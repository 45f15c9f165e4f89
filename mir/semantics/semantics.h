/* What each generic integer opcode means, said once over a few bit-vector primitives. With concrete
 * primitives this folds and interprets; with symbolic ones it states a proof obligation. No opcode is defined
 * by the way it is lowered, or a proof of that lowering would be circular. */
#ifndef MIR_SEMANTICS_SEMANTICS_H
#define MIR_SEMANTICS_SEMANTICS_H

#include "mir/opcode.h"
#include "support/wide.h"

/* In the concrete domain, the number. Another domain keeps `bits` and puts a handle of its own in `word`. */
typedef Wide Bits;

/* As in SMT-LIB: shifts by the width or more, and division by zero, have a value. Tests give one bit. */
typedef enum Primitive {
    BITS_ADD,
    BITS_SUBTRACT,
    BITS_MULTIPLY,
    BITS_DIVIDE,
    BITS_REMAINDER,
    BITS_AND,
    BITS_OR,
    BITS_XOR,
    BITS_SHIFT_LEFT,
    BITS_SHIFT_RIGHT,
    BITS_SHIFT_RIGHT_SIGNED,
    BITS_EQUAL,
    BITS_LESS,
    BITS_LESS_SIGNED,
} Primitive;

typedef struct Domain Domain;

struct Domain {
    Arena *arena;
    Bits (*literal)(Domain *domain, Wide value);
    /* Bits that may be anything. */
    Bits (*junk)(Domain *domain, uint32_t bits);
    Bits (*apply)(Domain *domain, Primitive primitive, Bits a, Bits b);
    /* As wide_extract. */
    Bits (*extract)(Domain *domain, Bits value, uint32_t offset, uint32_t bits, bool is_signed);
    Bits (*choose)(Domain *domain, Bits condition, Bits if_one, Bits if_zero);
    bool is_concrete; /* Primitives on up to 64 bits are then done in line. */
};

/* Its junk is zero, which suits folding. */
Domain concrete_domain(Arena *arena);

/* One lane of an instruction. */
typedef struct Operation {
    Opcode opcode;
    uint32_t flags;
    uint32_t result_bits[2];
    int64_t immediate; /* The condition or the immediate operand. */
    Bits sources[4];
} Operation;

typedef struct Outcome {
    Bits results[2];
    Bits is_poison; /* One bit: the results may be anything. Poison in the sources is the caller's affair. */
    Bits is_undefined; /* One bit: running it is an error. */
} Outcome;

/* False if the opcode is no integer operation on lanes. A condition or carry of any width is true when it is
 * not zero, and one that is a result is 0 or 1. */
bool semantics_of(Domain *domain, const Operation *operation, Outcome *outcome);
/* The flags with which the opcode can give poison where it otherwise would not. */
uint32_t poison_flags_of(Opcode opcode);

/* The binary opcode with which a reduction joins two lanes, or an atomicrmw the old value and its operand. 0
 * if there is none. */
Opcode combining_opcode(Opcode opcode);
/* That step for any integer reduction or atomicrmw, also one without such an opcode. */
Bits semantics_of_combining(Domain *domain, Opcode opcode, Bits old, Bits operand);

#endif
