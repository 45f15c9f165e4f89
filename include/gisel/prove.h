/* Proofs that legalizing an integer instruction keeps its meaning. The library states each obligation in
 * SMT-LIB and runs the interpreter; the caller brings the solver. */
#ifndef GISEL_PROVE_H
#define GISEL_PROVE_H

#include <gisel/module.h>
#include <gisel/opcode.h>

typedef enum gisel_verdict {
    GISEL_PROVED,  /* It holds for every input. */
    GISEL_TESTED,  /* No proof was found, and the inputs that the interpreter tried agree. */
    GISEL_REFUTED, /* The interpreter has seen it go wrong. */
    GISEL_SKIPPED  /* The rules refuse it, or neither the solver nor the interpreter can judge the result. */
} gisel_verdict;

/* The result for one opcode at one width. Valid only during the call of `report`. */
typedef struct gisel_proof {
    size_t size;
    gisel_opcode opcode;
    const char *opcode_name;
    unsigned width;
    gisel_verdict verdict; /* The worst among the instructions that were tried. */
    /* Those instructions differ in flags, conditions, constants, alignment and the second type. The verdict
     * says nothing of those that the rules refuse to legalize. */
    unsigned instruction_count, refused_count;
    /* Lines that give an instruction, and the inputs that refute it or the reason why it is not proved. Empty
     * if all are proved. */
    const char *explanation;
    size_t number, total; /* It is the `number`th, from 1, of the results to come. */
} gisel_proof;

typedef struct gisel_prove_options {
    size_t size;
    const gisel_opcode *opcodes; /* By default all that can be proved. */
    size_t opcode_count;
    /* By default 1, 8, 13, 16, 32, 33, 64 and 128, and those that a rule with an action of one's own names.
     */
    const unsigned *widths;
    size_t width_count;
    uint64_t seed; /* Of the inputs for the interpreter. */
    /* Runs a solver on an SMT-LIB script, whose `name` can serve for a file, and returns all that it printed,
     * or NULL if it did not run. The text must last until the next call. A text that does not start with sat,
     * unsat, unknown or timeout fails the call. Without `solve` nothing is proved. */
    const char *(*solve)(void *user, const char *name, const char *script);
    /* Gets each result as it is found. Returning false ends the run early, which is no error. */
    bool (*report)(void *user, const gisel_proof *proof);
    void *user;
} gisel_prove_options;

/* Judges the rules with which the module would be legalized. A refutation is a result, and no error. An
 * expansion or action of one's own that no judged instruction has used gets a warning. */
GISEL_API bool gisel_module_prove(gisel_module *module, const gisel_prove_options *options);

#endif
