/* The part of symbolic execution that legalizations and rewrites share: values with their poison, memory,
 * undefined behaviour, and the refinement of one value by another. It is written over a Domain, so it builds
 * formulas or computes numbers. */
#ifndef RULECHECK_PROVE_STATE_H
#define RULECHECK_PROVE_STATE_H

#include "mir/function.h"
#include "mir/semantics/terms.h"

/* A value, and a bit for the poison of each lane. A width of 0 means "not written yet". */
typedef struct Symbolic {
    Bits bits, is_poison;
} Symbolic;

/* An object in memory. An access outside all objects is undefined behaviour. */
typedef struct MemoryRegion {
    Bits address;
    uint32_t size;
    Symbolic *bytes;
} MemoryRegion;

typedef struct SymbolicState {
    Domain *domain;
    const Module *module;
    ARRAY(MemoryRegion) regions;
    Bits guard;        /* The path condition: whether the current instruction runs. */
    Bits is_undefined; /* There has been undefined behaviour: a bad division or a bad access. */
} SymbolicState;

static inline SymbolicState state_make(Domain *d, const Module *module)
{
    return (SymbolicState){d, module, .guard = number(d, 1, 1), .is_undefined = number(d, 1, 0)};
}

static inline Symbolic not_poison(Domain *d, Bits bits)
{
    return (Symbolic){bits, number(d, 1, 0)};
}

/* guard ? now : old */
Symbolic guarded(Domain *d, Bits guard, Symbolic now, Symbolic old);
/* Truncates the value, or extends it with junk. An unwritten value is all junk. */
Symbolic any_resized(Domain *d, Symbolic value, uint32_t bits);
/* Notes undefined behaviour if the condition holds on the current path. */
void undefined_if(SymbolicState *state, Bits condition);
/* Computes one lane of an integer operation from `count` sources. Returns false for any other opcode. */
bool compute_symbolically(SymbolicState *state, Operation *operation, const Symbolic *sources, uint32_t count,
                          Symbolic results[2]);

/* Adds an object whose bytes are junk. Returns a bit for "it is aligned, and overlaps no other object". */
Bits add_region(SymbolicState *state, Bits address, uint32_t size, uint64_t alignment);
Symbolic load_symbolically(SymbolicState *state, Symbolic address, uint32_t bits, uint64_t alignment);
void store_symbolically(SymbolicState *state, Symbolic address, uint64_t alignment, Symbolic value);

/* Whether `target` fails to refine `source`: the source is not poison, but the target is poison or differs in
 * one of the `defined` bits. */
Bits fails_to_refine(Domain *d, Symbolic source, Bits defined, Symbolic target);

#endif
