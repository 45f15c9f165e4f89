/* Proofs that legalization, combines and patterns preserve the semantics of instructions. The library states
 * each obligation in SMT-LIB and runs the interpreter; the caller brings the solver. */
#ifndef GISEL_PROVE_H
#define GISEL_PROVE_H

#include <gisel/module.h>
#include <gisel/opcode.h>

typedef enum gisel_verdict {
    GISEL_PROVED,  /* The new code is right for every input. */
    GISEL_TESTED,  /* No proof was found, but the code is right for the inputs that the interpreter tried. */
    GISEL_REFUTED, /* The interpreter has seen the new code go wrong. */
    GISEL_SKIPPED  /* The rules refuse the instruction, or neither solver nor interpreter can judge it. */
} gisel_verdict;

typedef enum gisel_proof_kind {
    GISEL_PROVE_LEGALIZATION = 1,
    GISEL_PROVE_COMBINES = 2,
    GISEL_PROVE_PATTERNS = 4
} gisel_proof_kind;

/* What a verdict is about. All but the first say little, and should be counted apart. */
typedef enum gisel_proof_basis {
    GISEL_REWRITTEN,
    GISEL_ALREADY_LEGAL, /* The legalizer leaves the instruction as it is. */
    GISEL_LIBRARY_CALL,  /* The legalizer only calls a routine, which is trusted. */
    GISEL_HOOK           /* The rule is C code, or is right only if a predicate in C is. It is skipped. */
} gisel_proof_basis;

/* The result for the legalization of one opcode at one type, or for one combine or pattern. Valid only during
 * the call of `report`. */
typedef struct gisel_proof {
    size_t size;
    gisel_opcode opcode;
    const char *opcode_name;
    unsigned width;        /* Of the type, or of its lanes. 0 for a combine or pattern. */
    gisel_verdict verdict; /* The worst among the instructions that were tried. */
    /* The instructions that were tried differ in flags, conditions, constants, alignment and the second type.
     * The verdict says nothing of the `refused_count` that the rules refuse to legalize. */
    unsigned instruction_count, refused_count;
    /* Lines that give an instruction, and the inputs that refute it or the reason why it is not proved. Empty
     * if all are proved. */
    const char *explanation;
    size_t number, total; /* This is result `number` of `total`, counted from 1. */
    gisel_proof_kind kind;
    gisel_proof_basis basis;
    const char *name;      /* Of the combine or pattern, or else of the opcode. */
    const char *type_name; /* As in "s32" or "v2s16". Empty for a combine or pattern. */
} gisel_proof;

typedef struct gisel_prove_options {
    size_t size;
    const gisel_opcode *opcodes; /* By default all that can be proved. */
    size_t opcode_count;
    /* By default 1, 8, 13, 16, 32, 33, 64 and 128, two short vectors, and the types in rules that have a
     * user's action. */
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
    /* A set of gisel_proof_kind. By default legalization, and the combines and patterns that `words` name. */
    unsigned kinds;
    /* What to prove, besides `opcodes` and `widths`: names of patterns, combines, expansions, opcodes and
     * types. */
    const char *const *words;
    size_t word_count;
    /* Whether to work out result `number` of `total`; by default all are. The numbers depend only on the
     * rules and the options, so several processes can share the results among them. */
    bool (*wants)(void *user, size_t number, size_t total);
} gisel_prove_options;

/* Judges the rules with which the module would be compiled. A refutation is a result, not an error. A user's
 * expansion or action that no judged instruction has used gets a warning. */
GISEL_API bool gisel_module_prove(gisel_module *module, const gisel_prove_options *options);

#endif
