/* The parts of `gisel-rules check` that concern a machine's description, and not its legalization rules. */
#ifndef RULECHECK_CHECK_REWRITES_H
#define RULECHECK_CHECK_REWRITES_H

#include "mir/rewrite/tree.h"
#include "rulecheck/harness.h"

/* Returns an earlier row of the same file that takes every instruction that `row` matches, or NULL. A file
 * is meant to hide the rows of the file that it extends. */
const Rewrite *shadowing_row(const Target *target, const RewriteTable *table, const Rewrite *row);

/* Runs RegBankSelect and selection on a legalized test function (harness.h). Returns whether they succeed. A
 * failure does not fail the context. */
bool select_harness(Function *function);

/* Advances a comparison to its next condition code. Returns false after the last, and for any other
 * opcode. */
bool take_next_condition(Instance *instance);

/* Prints a note for each part that the description still needs for the next stage of compilation. */
void put_missing_parts(Buffer *out, const Target *target);

#endif
