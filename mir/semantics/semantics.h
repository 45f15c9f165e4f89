/* The semantics of each generic integer opcode, defined once over a few bit-vector primitives. A
 * Domain supplies the primitives: the concrete domain folds and interprets, and a symbolic one builds proof
 * obligations. No opcode is defined by the way it is lowered, or a proof of that lowering would be circular.
 */
#ifndef MIR_SEMANTICS_SEMANTICS_H
#define MIR_SEMANTICS_SEMANTICS_H

#include "mir/opcode.h"
#include "support/wide.h"

/* A bit vector. In the concrete domain it is the number; a symbolic domain keeps its own handle in `word`. */
typedef Wide Bits;

/* As in SMT-LIB, shifts by the width or more and division by zero have a value. Comparisons give one bit. */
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
    /* Returns an arbitrary value, as for G_IMPLICIT_DEF or the high bits of G_ANYEXT. */
    Bits (*junk)(Domain *domain, uint32_t bits);
    Bits (*apply)(Domain *domain, Primitive primitive, Bits a, Bits b);
    /* Returns `bits` bits from `offset` up. Past the end of `value` they are zeros, or copies of the sign. */
    Bits (*extract)(Domain *domain, Bits value, uint32_t offset, uint32_t bits, bool is_signed);
    Bits (*choose)(Domain *domain, Bits condition, Bits if_one, Bits if_zero);
    bool is_concrete; /* Lets mir/semantics/terms.h compute inline on values of up to 64 bits. */
};

/* In this domain `junk` is zero, which suits constant folding. */
Domain concrete_domain(Arena *arena);

/* The inputs of an instruction, for one lane. */
typedef struct Operation {
    Opcode opcode;
    uint32_t flags;
    uint32_t result_bits[2];
    int64_t immediate; /* The condition or the immediate operand. */
    Bits sources[4];
} Operation;

typedef struct Outcome {
    Bits results[2];
    Bits
        is_poison; /* One bit: the results are poison. Propagating the sources' poison is up to the caller. */
    Bits is_undefined; /* One bit: the operation has undefined behaviour. */
} Outcome;

/* Computes the outcome. Returns false if the opcode is not a lanewise integer operation. A condition or carry
 * of any width is true if it is not zero; as a result it is 0 or 1. */
bool semantics_of(Domain *domain, const Operation *operation, Outcome *outcome);
/* Returns the instruction flags that can make the opcode give poison. */
uint32_t poison_flags_of(Opcode opcode);

/* Returns the binary opcode with which a reduction combines two lanes, or an atomicrmw combines the old value
 * and its operand; 0 if there is none. */
Opcode combining_opcode(Opcode opcode);
/* Computes that combination for any integer reduction or atomicrmw, even if it has no binary opcode. */
Bits semantics_of_combining(Domain *domain, Opcode opcode, Bits old, Bits operand);

#endif
