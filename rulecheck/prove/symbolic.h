/* Symbolic execution of a harness: runs it on formulas, and so for all inputs at once.
 *
 * Both sides of a branch are executed, each under its path condition (the guard). A write chooses between the
 * new and the old value by the guard, so there is a single merged state, however many paths there are. */
#ifndef RULECHECK_PROVE_SYMBOLIC_H
#define RULECHECK_PROVE_SYMBOLIC_H

#include "rulecheck/harness.h"
#include "rulecheck/prove/smt.h"

/* A formula for a value, and a one-bit formula for its poison. A width of 0 means "not written yet". */
typedef struct Symbolic {
    Bits bits, is_poison;
} Symbolic;

/* An object in memory. An access outside all objects is undefined behaviour. */
typedef struct MemoryRegion {
    Bits address;
    uint32_t size;
    Symbolic *bytes;
} MemoryRegion;

/* The inputs of a harness. `memory` has size 0 unless the instruction accesses memory. */
typedef struct SymbolicInputs {
    const Symbolic *inputs; /* By the number of the $in register. */
    MemoryRegion memory;
} SymbolicInputs;

typedef struct SymbolicRun {
    Smt *smt;
    const Harness *harness;
    Symbolic *registers, *physicals; /* By register number. */
    ARRAY(MemoryRegion) regions;     /* The memory of the inputs, then the stack objects. */
    Bits guard;

    /* One-bit formulas about the whole run. */
    Bits has_valid_addresses; /* The addresses of the stack objects are aligned, and no objects overlap. */
    Bits is_undefined;        /* The run has undefined behaviour: a bad division or a bad access. */
    Bits branches_on_poison;  /* The run branches on poison, so all its outputs count as poison. */
    Bits is_unfinished;       /* A loop goes on for longer than it was unrolled. */

    /* The first instruction that has no formula, which makes the other fields meaningless; or NULL. */
    const Instruction *unsupported;
} SymbolicRun;

/* A loop whose end depends on the inputs is unrolled `most_rounds` times. */
SymbolicRun run_symbolically(Smt *smt, const Harness *harness, const SymbolicInputs *start,
                             uint32_t most_rounds);

/* ---- Between symbolic.c and symbolic_memory.c ---- */

/* guard ? now : old */
Symbolic guarded(SymbolicRun *run, Bits guard, Symbolic now, Symbolic old);
/* Notes undefined behaviour if the condition holds on the current path. */
void undefined_if(SymbolicRun *run, Bits condition);
/* Creates `regions`, with a fresh variable for the address of each stack object. */
void place_regions(SymbolicRun *run, const MemoryRegion *memory);
Symbolic load_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access);
void store_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access, Symbolic value);

#endif
