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
    bool is_unsure; /* The fault may lie in the model, so it refutes nothing. */
} Violation;

/* What a side of a rewrite gives and does. */
typedef struct Effects {
    Symbolic results[2];
    Bits defined; /* The bits of the first result that the left side does not leave open. */
    Bits is_jumping, jump_target;
} Effects;

/* What the guard has been told about a variable, so that it gets the same answer again. */
typedef struct VariableFacts {
    Bits nonzero_bits, sign_bits, uses, is_constant;
} VariableFacts;

typedef struct RewriteRun {
    Evaluator evaluator; /* First, so that its callback finds the rest. */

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
    Bits applies; /* Moreover, the left side has no undefined behaviour. */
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

/* Notes a fault that is there whenever the rewrite matches and `condition` holds. */
PRINTF_LIKE(3) void add_fault(RewriteRun *run, Bits condition, const char *format, ...);
/* Notes that there is no formula because of this opcode. Returns a zero of `bits` bits, to go on with. */
Symbolic give_up(RewriteRun *run, Opcode opcode, const char *reason, uint32_t bits);
Bits holds_in_range(Domain *d, NumberRange range, Bits value);
/* Computes a generic operation. If it has a condition or an immediate, that is the operand `immediate`, with
 * the value `value`, and the result says whether that is valid. */
Bits compute_operation(RewriteRun *run, Operation operation, const Symbolic *sources, uint32_t count,
                       const TreeNode *immediate, Bits value, Symbolic results[2]);
Symbolic physical_value(RewriteRun *run, Register reg);
void run_combine_result(RewriteRun *run);
void run_pattern_result(RewriteRun *run);

#endif
