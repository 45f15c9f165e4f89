/* The bit-vector primitives of mir/semantics/semantics.h on formulas instead of numbers, and those formulas
 * as SMT-LIB.
 *
 * Equal formulas are one node. Little else is simplified, since a proof trusts all that is: constants fold,
 * and so do the identities that let a loop with a constant trip count unroll. The rest is the solver's work.
 */
#ifndef RULECHECK_PROVE_SMT_H
#define RULECHECK_PROVE_SMT_H

#include "mir/semantics/semantics.h"

typedef struct SmtNode SmtNode;

/* The `word` of its Bits indexes `nodes`. */
typedef struct Smt {
    Domain domain; /* First, so that the primitives can find the rest. */
    ARRAY(SmtNode) nodes;
    Table nodes_by_key;
    /* Junk is a new variable each time, unless it is fixed to all zeros or all ones. */
    enum { JUNK_FREE, JUNK_ZEROS, JUNK_ONES } junk;
    uint32_t substitution_count;
} Smt;

/* It must stay where it is. Everything lives in the arena. */
void smt_begin(Smt *smt, Arena *arena);
/* The script calls it `prefix` and then `number`, and asks for its value. The prefix must outlive it. */
Bits smt_variable(Smt *smt, const char *prefix, uint32_t number, uint32_t bits);
bool smt_is_number(const Smt *smt, Bits x, uint64_t number);

/* Junk is one arbitrary value. An undef, and all that is computed from one, may have another value at each
 * use. As in Alive2 (Lopes et al., PLDI 2021), each use is a copy of the formula with new undef variables. */
Bits smt_undef(Smt *smt, uint32_t bits);
Bits smt_read_anew(Smt *smt, Bits x);
/* `x` with junk for its undef variables, and so the same at all its uses. */
Bits smt_freeze(Smt *smt, Bits x);

/* A script that is satisfiable if the bit `goal` can be 1. */
void smt_write_script(Smt *smt, Bits goal, Buffer *out);

typedef enum SolverAnswer { SOLVER_UNSAT, SOLVER_SAT, SOLVER_GAVE_UP, SOLVER_FAILED } SolverAnswer;

/* `reply` may be NULL. */
SolverAnswer smt_read_answer(const char *reply);
/* The value that a reply gives a variable or a literal; zero if it gives none. */
Wide smt_read_value(const Smt *smt, const char *reply, Bits variable);

#endif
