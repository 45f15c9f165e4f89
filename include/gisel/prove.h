/* Proofs that legalizing an integer instruction preserves its semantics. The library states each obligation
 * in SMT-LIB and runs the interpreter; the caller brings the solver. */
#ifndef GISEL_PROVE_H
#define GISEL_PROVE_H

#include <gisel/module.h>
#include <gisel/opcode.h>

typedef enum gisel_verdict {
    GISEL_PROVED,  /* The legalized code is right for every input. */
    GISEL_TESTED,  /* No proof was found, but the code is right for the inputs that the interpreter tried. */
    GISEL_REFUTED, /* The interpreter has seen the legalized code go wrong. */
    GISEL_SKIPPED  /* The rules refuse the instruction, or neither solver nor interpreter can judge it. */
} gisel_verdict;

/* The result for one opcode at one width. Valid only during the call of `report`. */
typedef struct gisel_proof {
    size_t size;
    gisel_opcode opcode;
    const char *opcode_name;
    unsigned width;
    gisel_verdict verdict; /* The worst among the instructions that were tried. */
    /* The instructions that were tried differ in flags, conditions, constants, alignment and the second type.
     * The verdict says nothing of the `refused_count` that the rules refuse to legalize. */
    unsigned instruction_count, refused_count;
    /* Lines that give an instruction, and the inputs that refute it or the reason why it is not proved. Empty
     * if all are proved. */
    const char *explanation;
    size_t number, total; /* This is result `number` of `total`, counted from 1. */
} gisel_proof;

typedef struct gisel_prove_options {
    size_t size;
    const gisel_opcode *opcodes; /* By default all that can be proved. */
    size_t opcode_count;
    /* By default 1, 8, 13, 16, 32, 33, 64 and 128, and the widths in rules that have a user's action. */
    const unsigned *widths;
    size_t width_count;
    uint64_t seed; /* Chooses the inputs for the interpreter. */
    /* Runs a solver on an SMT-LIB script, and returns the solver's whole output, or NULL if it did not run.
     * `name` is usable as a file name. The output must last until the next call, and start with sat, unsat,
     * unknown or timeout; anything else is an error. Without `solve` nothing is proved. */
    const char *(*solve)(void *user, const char *name, const char *script);
    /* Receives each result as it is found. Returning false ends the run early, without an error. */
    bool (*report)(void *user, const gisel_proof *proof);
    void *user;
} gisel_prove_options;

/* Judges the rules with which the module would be legalized. A refutation is a result, not an error. A user's
 * expansion or action that no judged instruction has used gets a warning. */
GISEL_API bool gisel_module_prove(gisel_module *module, const gisel_prove_options *options);

#endif
