/* The proof obligation of a combine or pattern: wherever the left side matches and the guard holds, the right
 * side must refine the left (see obligation.h). Constants and immediates are variables like any other input.
 *
 * The obligation is written over a Domain, and takes all its inputs from the `junk` primitive, in a fixed
 * order. So the same code builds the solver's formula, and runs a test or a counterexample on numbers. */
#ifndef RULECHECK_PROVE_REWRITE_RUN_H
#define RULECHECK_PROVE_REWRITE_RUN_H

#include "mir/rewrite/expression.h"
#include "mir/rewrite/types.h"
#include "rulecheck/prove/state.h"
#include "rulecheck/prove/typings.h"

/* One way in which the rewrite can be wrong. */
typedef struct Violation {
    Bits is_present;
    /* If `expected` has a width, `what` names a value; otherwise it describes the fault. */
    const char *what;
    Symbolic expected, actual;
    bool is_unsure; /* The violation may come from imprecise modelling, so it refutes nothing. */
} Violation;

/* The results and side effects of one side of a rewrite. */
typedef struct Effects {
    Symbolic results[2];
    Bits defined; /* The bits of the first result that the left side defines. */
    Bits is_jumping, jump_target;
} Effects;

/* The answers to the guard's queries about a variable, kept so that a repeated query gets the same answer. */
typedef struct VariableFacts {
    Bits nonzero_bits, sign_bits, uses, is_constant;
} VariableFacts;

typedef struct RewriteRun {
    Evaluator evaluator; /* Must be first: the callback casts it to a RewriteRun. */

    /* The caller sets these, and leaves the others zero. */
    HarnessFactory *factory;
    const Rewrite *rewrite;
    Typing typing;
    bool is_pattern;
    /* Computes a floating-point operation. */
    bool (*compute_floating)(Domain *domain, const Operation *operation, Outcome *outcome);
    /* If not 0, this constant of the left side has the value `pinned_value`. */
    unsigned pinned;
    int64_t pinned_value;

    SymbolicState state;
    TypeScope scope;
    Symbolic values[MOST_VARIABLES];
    VariableFacts facts[MOST_VARIABLES];
    Bits is_ordered;
    Symbolic *physicals; /* By register number. */
    /* The memory that the left side accesses: its address, and its contents before and after. */
    Symbolic address, old_memory, new_memory;
    Bits new_stack_pointer;
    Effects left, right;

    Bits matches; /* The left side matches, and the guard holds. */
    Bits applies; /* `matches`, and the left side has no undefined behaviour. */
    ARRAY(Violation) violations;
    Bits is_violated;
    const char *unsupported; /* Why there is no formula, which makes the other fields meaningless; or NULL. */
    bool asks_predicate;     /* The guard calls C code, whose answer is taken to be arbitrary. */
    bool has_floating_point;
    bool has_open_operand; /* An inner instruction of the left side has undefined bits. */
} RewriteRun;

/* Fills in the rest of `run`. The domain must not be marked concrete, or it would skip some inputs. */
void run_rewrite(RewriteRun *run, Domain *domain);

/* ---- Between rewrite_run.c, run_combine.c and run_pattern.c ---- */

/* Records a violation that occurs whenever the rewrite matches and `condition` holds. */
PRINTF_LIKE(3) void add_fault(RewriteRun *run, Bits condition, const char *format, ...);
/* Records that the opcode is unsupported. Returns a placeholder zero of `bits` bits. */
Symbolic give_up(RewriteRun *run, Opcode opcode, const char *reason, uint32_t bits);
Bits holds_in_range(Domain *d, NumberRange range, Bits value);
/* Computes a generic operation. If the operation has a condition or an immediate, `immediate` is that
 * operand's position and `value` its value. Returns a bit that says whether `value` is valid there. */
Bits compute_operation(RewriteRun *run, Operation operation, const Symbolic *sources, uint32_t count,
                       const TreeNode *immediate, Bits value, Symbolic results[2]);
Symbolic physical_value(RewriteRun *run, Register reg);
void run_combine_result(RewriteRun *run);
void run_pattern_result(RewriteRun *run);

#endif
