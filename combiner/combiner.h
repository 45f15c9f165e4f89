/* The combiner: rewrites generic MIR into fewer or cheaper instructions. It runs before the legalizer, and
 * again after it to clear away what legalization left. */
#ifndef COMBINER_COMBINER_H
#define COMBINER_COMBINER_H

#include "mir/function.h"

/* For a legalized function: a rewrite is kept only if this allows every instruction that it makes. */
typedef struct Legality {
    bool (*allows)(void *rules, const Function *function, const Instruction *instruction);
    void *rules;
} Legality;

/* `legality` is NULL before the legalizer. */
bool combine_function(Function *function, const Legality *legality);
/* The pass loop-reduce: gives the addresses and products that a loop computes from its counters PHIs of their
 * own, and replaces exit tests. */
bool reduce_strength(Function *function);
/* The pass demanded-bits: drops the operations that change only bits which nothing reads. */
bool simplify_demanded_bits(Function *function, const Legality *legality);
/* The pass simplifycfg: erases the dead code that the other passes leave, skips empty blocks and joins
 * blocks. */
bool simplify_cfg(Function *function);

/* Removes a successor, and the inputs that its PHIs have for the edge. */
void remove_edge(Block *from, const Block *to);
/* Merges `next` into its only predecessor, which ends in a jump or falls through. */
void merge_into_predecessor(Block *block, Block *next);

#endif
