/* The table of standard passes. */
#ifndef PIPELINE_PASSES_H
#define PIPELINE_PASSES_H

#include "mir/function.h"

#include <gisel/pipeline.h>

/* The properties of a pass. */
enum {
    /* Preconditions. A function that does not meet them is an error. */
    NEEDS_BODY = 1 << 0,      /* The function has MIR. */
    NEEDS_LEGAL = 1 << 1,     /* All generic instructions are legal. */
    NEEDS_SELECTED = 1 << 2,  /* All instructions are selected. Skipped once registers are allocated. */
    NEEDS_ALLOCATED = 1 << 3, /* All registers are physical. Skipped once delay slots are filled. */
    NEEDS_FRAME = 1 << 4,     /* Like NEEDS_ALLOCATED, and the frame is laid out too. */

    /* Conditions under which the pass is skipped. */
    SKIPS_UNOPTIMIZED = 1 << 5, /* At -O0, and for optnone. */
    SKIPS_LEGALIZED = 1 << 6,
    SKIPS_BANKED = 1 << 7,
    SKIPS_SELECTED = 1 << 8,

    MAKES_LEGAL = 1 << 9, /* A postcondition: all generic instructions are legal. */

    NEEDS_IR = 1 << 10,   /* The pass works on `function->ir`, and is skipped if the function has MIR. */
    CHANGES_IR = 1 << 11, /* The pass leaves IR, not MIR. Implies NEEDS_IR. */
    /* A pass on IR makes the same calls afterwards, so -verify-semantics can compare its input and output. */
    KEEPS_CALLS = 1 << 12,
};

typedef struct Pass {
    const char *name;
    bool (*run)(Function *function);
    unsigned properties;
    /* For a subpass, the name of its parent, which is adjacent in `standard_passes`. Naming the parent, as in
     * -run-pass, selects its subpasses too. */
    const char *parent;
    bool (*run_verified)(Function *function); /* If set, replaces `run` under -verify-machineinstrs. */
    /* A pass that the user registered has these two in place of `run`. */
    gisel_pass_function *run_for_user;
    void *user;
} Pass;

/* The passes in the order in which they run. */
extern const Pass standard_passes[];
extern const size_t standard_pass_count;

/* The positions in `standard_passes` from `start` up to, but not including, `end`. */
typedef struct PassRange {
    size_t start, end;
} PassRange;

/* Finds a pass and its subpasses. An unknown name gives an empty range, and an error that lists the names. */
PassRange find_pass(Context *context, const char *name);
/* Reads the function's IR if the pass needs it. run_standard_pass does so too, but an observer has to see the
 * IR before the pass runs. */
bool load_ir_for(const Pass *pass, Function *function);

/* Runs a standard pass unless its properties skip it. The caller checks NEEDS_BODY and NEEDS_LEGAL. */
bool run_standard_pass(const Pass *pass, Function *function, bool verify);
/* Runs the passes of the range until one fails, without verifying. */
bool run_standard_passes(Function *function, PassRange range);
/* Runs the standard passes from `first_pass` on, unseen by -stats, -debug-only and -opt-bisect-limit.
 * -verify-semantics compiles its copies of a function this way. */
void run_remaining_passes(Function *function, size_t first_pass);
/* Runs a pipeline with default options on a module: all standard passes, or only the one named `pass`. */
bool run_default_pipeline(Module *module, const char *pass);

#endif
