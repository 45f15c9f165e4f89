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
    /* A registered pass has these in place of `run`. */
    gisel_pass_function *run_for_user;
    void *user;
    bool (*run_verified)(Function *function); /* In place of `run`, for a pass that can check its own work. */
} Pass;

/* In the order in which they run. */
extern const Pass standard_passes[];
extern const size_t standard_pass_count;

/* NULL, with an error that lists the names, if there is none. */
const Pass *find_pass(Context *context, const char *name);

#endif
