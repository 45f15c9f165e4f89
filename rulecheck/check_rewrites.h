/* The parts of `gisel-rules check` that concern a machine's description, and not its legalization rules. */
#ifndef RULECHECK_CHECK_REWRITES_H
#define RULECHECK_CHECK_REWRITES_H

#include "mir/rewrite/tree.h"
#include "rulecheck/harness.h"

/* Returns an earlier row of the same file that takes every instruction that `row` matches, or NULL. A file
 * is meant to hide the rows of the file that it extends. */
const Rewrite *shadowing_row(const Target *target, const RewriteTable *table, const Rewrite *row);

/* Takes a harness of legal instructions through RegBankSelect and selection. Returns whether they succeed. A
 * failure does not fail the context. */
bool select_harness(Function *function);

/* Steps a comparison through all its conditions. Returns false after the last, and for any other opcode. */
bool take_next_condition(Instance *instance);

/* Prints a note for each thing that the description lacks to take code through the next stage. */
void put_missing_parts(Buffer *out, const Target *target);

#endif
