/* Symbolic execution of a test function (harness.h): runs it on formulas, and so for all inputs at once.
 *
 * Both sides of a branch are executed, each under its path condition (the guard). A write chooses between the
 * new and the old value by the guard, so there is a single merged state, however many paths there are. */
#ifndef RULECHECK_PROVE_SYMBOLIC_H
#define RULECHECK_PROVE_SYMBOLIC_H

#include "rulecheck/harness.h"
#include "rulecheck/prove/smt.h"
#include "rulecheck/prove/state.h"

/* The inputs of a harness. `memory` has size 0 unless the instruction accesses memory. */
typedef struct SymbolicInputs {
    const Symbolic *inputs; /* By the number of the $in register. */
    MemoryRegion memory;
} SymbolicInputs;

typedef struct SymbolicRun {
    Smt *smt;
    const Harness *harness;
    Symbolic *registers, *physicals; /* By register number. */
    SymbolicState state;             /* Its regions are the memory of the inputs, then the stack objects. */

    /* One-bit formulas about the whole run. */
    Bits has_valid_addresses; /* The addresses of the stack objects are aligned, and no objects overlap. */
    Bits branches_on_poison;  /* The run branches on poison, so all its outputs count as poison. */
    Bits is_unfinished;       /* A loop goes on for longer than it was unrolled. */

    /* The first instruction that has no formula, which makes the other fields meaningless; or NULL. */
    const Instruction *unsupported;
} SymbolicRun;

/* A loop whose end depends on the inputs is unrolled `most_rounds` times. */
SymbolicRun run_symbolically(Smt *smt, const Harness *harness, const SymbolicInputs *start,
                             uint32_t most_rounds);
/* The value that a register holds, as one of this type. */
Symbolic read_symbolically(SymbolicRun *run, Register reg, Type type);
/* One of `count` equal parts of a value, such as a lane. Part 0 is the lowest. */
Symbolic part_of_value(Domain *d, Symbolic whole, uint32_t index, uint32_t count);

#endif
