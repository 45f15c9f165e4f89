/* What the files of the pass loop-reduce share: the current loop, its induction variables, and the values
 * that are affine functions of them. */
#ifndef COMBINER_INDUCTION_H
#define COMBINER_INDUCTION_H

#include "combiner/rewriter.h"
#include "mir/analysis/loops.h"

/* A loop with one way in and one back edge. */
typedef struct SimpleLoop {
    Function *function;
    const LoopInfo *loops;
    const CfgNode *header;
    Block *preheader, *latch;
    bool has_calls;
    bool has_one_exit; /* Only the latch leaves the loop. */
} SimpleLoop;

static inline bool is_in_loop(const SimpleLoop *loop, const Instruction *instruction)
{
    const CfgNode *node = instruction->block ? loop->loops->of_block[instruction->block->id] : NULL;
    return node && loop_contains(loop->header, node);
}

/* ---- recurrences.c ---- */

/* A basic induction variable: phi = G_PHI(initial, increment), where the increment is phi + step or phi -
 * step, and the step is invariant. */
typedef struct Induction {
    Instruction *phi, *increment;
    Register initial, step;
} Induction;

/* Returns the position of the PHI's input that adds to or subtracts from the PHI, or 0. */
uint32_t find_increment(const Function *function, const Instruction *phi);
bool match_induction(const SimpleLoop *loop, Instruction *phi, Induction *found);
/* Whether the register is defined before the loop, or is a constant or an address that can be built there. */
bool is_invariant(const SimpleLoop *loop, Register reg);
/* Returns such a register as a value for the builder's block, which is the preheader. */
Value invariant_value(Builder *b, Register reg);

/* An invariant integer, resized to the width of its sum. A `reg` of NO_REGISTER stands for 1. */
typedef struct Factor {
    Register reg;
    Opcode extension; /* G_SEXT or G_ZEXT; 0 if the register is not narrower than the sum. */
} Factor;

typedef struct Product {
    Factor x, y;
    uint64_t coefficient;
} Product;

enum { MOST_PRODUCTS = 4 };

/* base + products + constant, modulo 2 to the width. */
typedef struct InvariantSum {
    Register base; /* A pointer, or NO_REGISTER. */
    uint32_t product_count;
    Product products[MOST_PRODUCTS];
    uint64_t constant;
} InvariantSum;

/* A value that is start + k * step in iteration k: the {start,+,step} of LLVM's ScalarEvolution. */
typedef struct Recurrence {
    InvariantSum start, step;
    uint32_t work;   /* The instructions that compute it in each iteration, apart from adding constants. */
    bool multiplies; /* A G_MUL is among those instructions. */
} Recurrence;

/* How far find_recurrence follows definitions. WITHIN_LOOP treats a value from before the loop as opaque.
 * THROUGH_INVARIANTS expands such sums too: with m = n + 1 before the loop, it shows that a[i + n] and
 * a[i + m] are a constant apart. */
typedef enum Depth { WITHIN_LOOP, THROUGH_INVARIANTS } Depth;

/* Returns false unless the register is an affine function of the loop's integer induction variables. */
bool find_recurrence(const SimpleLoop *loop, Register reg, Depth depth, Recurrence *found);
bool differ_by_constant(const Function *function, const Recurrence *a, const Recurrence *b);
/* Builds the sum in the preheader. `type` is that of its integer part. */
Value sum_value(Builder *b, const InvariantSum *sum, Type type);
Value scale_value(Builder *b, Value x, int64_t factor);

/* ---- exit_tests.c ---- */

/* A pointer that the loop dereferences in every iteration. */
typedef struct SteppingPointer {
    Register start, next;
    int64_t step;
} SteppingPointer;

/* Marks the increment of the loop's counter nuw or nsw, if the exit test shows that it cannot wrap. */
void infer_no_wrap(const SimpleLoop *loop);
/* Rewrites the exit test, so that the counter dies if it has no other use. `pointer` may be NULL. */
void replace_exit_test(const SimpleLoop *loop, Builder *b, const SteppingPointer *pointer);

#endif
