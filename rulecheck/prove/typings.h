/* Enumerates the typings of a rewrite: the assignments of types at which it is proved. A row leaves most of
 * its types unconstrained, but a formula needs fixed widths. The manual calls a typing a form. */
#ifndef RULECHECK_PROVE_TYPINGS_H
#define RULECHECK_PROVE_TYPINGS_H

#include "mir/rewrite/tree.h"
#include "rulecheck/harness.h"
#include "rulecheck/samples.h"

/* The types of each instruction of the left side, by the position of its node. */
typedef const LegalityQuery *Typing;

typedef struct TypingList {
    Typing *items;
    uint32_t count, capacity;
    bool is_cut; /* There are too many to list all. */
} TypingList;

/* Lists the typings that make a valid left side; for a pattern, one that the legalizer leaves for the
 * selector. `chosen` holds the types to try, and is empty for the usual ones. */
TypingList typings_of(Arena *arena, HarnessFactory *factory, const Rewrite *rewrite, bool is_pattern,
                      const SampleList *chosen);

#endif
