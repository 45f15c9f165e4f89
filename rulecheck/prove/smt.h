/* Bit-vector formulas: a Domain (mir/semantics/semantics.h) whose primitives build a DAG instead of computing
 * numbers, and the exchange of such formulas with a solver in SMT-LIB's logic QF_BV.
 *
 * Nodes are hash-consed, so equal formulas have equal handles. A proof must trust every simplification, so
 * there are few: constant folding, truncating an extension, joining two shifts, dividing by a power of two,
 * and the identities that let a loop with a constant trip count unroll. */
#ifndef RULECHECK_PROVE_SMT_H
#define RULECHECK_PROVE_SMT_H

#include "mir/semantics/semantics.h"

typedef struct SmtNode SmtNode;

/* In this domain, the `word` of a Bits is an index into `nodes`. */
typedef struct Smt {
    Domain domain; /* Comes first, so that the primitives can cast it to the Smt. */
    ARRAY(SmtNode) nodes;
    Table nodes_by_key;
    /* What the `junk` primitive gives for arbitrary bits: a fresh variable, all zeros or all ones. */
    enum { JUNK_FREE, JUNK_ZEROS, JUNK_ONES } junk;
    uint32_t traversal_count;
} Smt;

/* The Smt must not be moved afterwards. All its memory comes from the arena. */
void smt_begin(Smt *smt, Arena *arena);
/* Makes a variable named `prefix` + `number`, whose value the script asks for. `prefix` is not copied. */
Bits smt_variable(Smt *smt, const char *prefix, uint32_t number, uint32_t bits);
bool smt_is_number(const Smt *smt, Bits x, uint64_t number);

/* Junk is an arbitrary but fixed value. An undef, and all that is computed from an undef, may have another
 * value at each use. As in Alive2 (Lopes et al., PLDI 2021), each use is a copy of the formula with new undef
 * variables. */
Bits smt_undef(Smt *smt, uint32_t bits);
Bits smt_read_anew(Smt *smt, Bits x);
/* Replaces the undef variables in `x` by junk, so that the result is the same at all its uses. */
Bits smt_freeze(Smt *smt, Bits x);

/* Applies an uninterpreted function, for an operation that QF_BV lacks, such as floating point. The solver
 * knows only that the same `function` gives the same result for the same formulas. */
Bits smt_uninterpreted(Smt *smt, uint32_t function, uint32_t bits, const Bits sources[3]);

/* Bit-blasted multipliers and dividers defeat a solver even if it only has to see that two of them get the
 * same operands. This replaces each by a variable, and keeps only that fact (Ackermann's reduction) and a few
 * bounds. If the new goal cannot be 1, neither can the old. The result has no width if there is nothing to
 * gain. */
Bits smt_abstract_arithmetic(Smt *smt, Bits goal);

/* Writes a script that is satisfiable if the one-bit formula `goal` can be 1. */
void smt_write_script(Smt *smt, Bits goal, Buffer *out);

typedef enum SolverAnswer { SOLVER_UNSAT, SOLVER_SAT, SOLVER_GAVE_UP, SOLVER_FAILED } SolverAnswer;

/* Parses the solver's answer. `reply` may be NULL. */
SolverAnswer smt_read_answer(const char *reply);
/* The value of a variable, or of a literal, in the reply's model; zero if the model lacks it. */
Wide smt_read_value(const Smt *smt, const char *reply, Bits variable);

#endif
