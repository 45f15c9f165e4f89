/* -opt-bisect-limit: optional passes, and the rewrites within them, are numbered as they come, and those past
 * the limit are left out. */
#ifndef MIR_BISECT_H
#define MIR_BISECT_H

#include "mir/function.h"

typedef struct Bisection {
    uint64_t limit, count;
} Bisection;

bool take_bisection_step(const Function *function, const char *kind, const char *name);

/* Numbers and reports a step, such as the "pass" "loop-reduce". Returns false if it must be left out. */
static inline bool bisection_allows(const Function *function, const char *kind, const char *name)
{
    return !UNLIKELY(function->module->bisection) || take_bisection_step(function, kind, name);
}

#endif
