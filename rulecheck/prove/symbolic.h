/* Runs a probe on formulas, for all inputs at once.
 *
 * Both ways of a branch are taken, each under a guard: the bit that says whether a real run comes there. What
 * a block writes is chosen by its guard, so there is one state however many paths there are. */
#ifndef RULECHECK_PROVE_SYMBOLIC_H
#define RULECHECK_PROVE_SYMBOLIC_H

#include "rulecheck/harness.h"
#include "rulecheck/prove/smt.h"

/* A value with no bits has not been written. */
typedef struct Symbolic {
    Bits bits, is_poison;
} Symbolic;

/* An object in memory. Nothing else may be touched. */
typedef struct Region {
    Bits address;
    uint32_t size;
    Symbolic *bytes;
} Region;

/* What a probe starts with. `memory` has no size unless the instruction accesses it. */
typedef struct Start {
    const Symbolic *inputs; /* By port. */
    Region memory;
} Start;

typedef struct SymbolicRun {
    Smt *smt;
    const Probe *probe;
    Symbolic *registers, *physicals; /* By their numbers. */
    ARRAY(Region) regions;           /* The memory of the start, then the stack objects. */
    Bits guard;

    /* One bit each. */
    Bits is_placed;     /* The stack objects are aligned, and overlap nothing. */
    Bits is_undefined;  /* It divides by zero, or touches memory that it must not. */
    Bits is_derailed;   /* It has branched on poison, so all that it does is poison. */
    Bits is_unfinished; /* A loop goes on for longer than it was unrolled. */

    /* The first instruction that no formula can stand for, or NULL. All else is then meaningless. */
    const Instruction *obstacle;
} SymbolicRun;

/* A loop whose end depends on the inputs is unrolled `most_rounds` times. */
SymbolicRun run_symbolically(Smt *smt, const Probe *probe, const Start *start, uint32_t most_rounds);

/* ---- Between symbolic.c and symbolic_memory.c ---- */

/* `old` where the guard is 0. */
Symbolic guarded(SymbolicRun *run, Bits guard, Symbolic now, Symbolic old);
void undefined_if(SymbolicRun *run, Bits condition);
void place_regions(SymbolicRun *run, const Region *memory);
Symbolic load_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access);
void store_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access, Symbolic value);

#endif
