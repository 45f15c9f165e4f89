/* The standard passes. */
#ifndef PIPELINE_PASSES_H
#define PIPELINE_PASSES_H

#include "mir/function.h"

#include <gisel/pipeline.h>

/* What a pass needs of the function that it is given. */
enum { NEEDS_BODY = 1 << 0, NEEDS_LEGAL = 1 << 1, MAKES_LEGAL = 1 << 2 };

typedef struct Pass {
    const char *name;
    bool (*run)(Function *function);
    unsigned properties;
    /* For a subpass: the name of its parent, which stands next to it in `standard_passes`. Whoever names the
     * parent gets its subpasses too. */
    const char *parent;
    bool (*run_verified)(Function *function); /* In place of `run`, for a pass that can check its own work. */
    /* A registered pass has these in place of `run`. */
    gisel_pass_function *run_for_user;
    void *user;
} Pass;

/* In the order in which they run. */
extern const Pass standard_passes[];
extern const size_t standard_pass_count;

/* The positions in `standard_passes` from `start` up to, but not including, `end`. */
typedef struct PassRange {
    size_t start, end;
} PassRange;

/* A pass and its subpasses. The range is empty, with an error that lists the names, if no pass has the name.
 */
PassRange find_pass(Context *context, const char *name);
/* Both stop at the first pass that fails. They neither verify nor call an observer. */
bool run_standard_passes(Function *function, PassRange range);
void run_remaining_passes(Function *function, size_t first_pass);

#endif
