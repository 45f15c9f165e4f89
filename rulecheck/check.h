/* Finds the faults of rules, by legalizing instructions of many types. */
#ifndef RULECHECK_CHECK_H
#define RULECHECK_CHECK_H

#include "legalizer/rules/rules.h"

/* Takes a legal function through the passes that select it, and fails the context if one cannot. */
typedef void SelectFunction(Function *function);

/* Describes the faults, and returns their number. `select` is NULL for a target without a selector. */
size_t check_rules(Rules *rules, SelectFunction *select, Buffer *out);

#endif
