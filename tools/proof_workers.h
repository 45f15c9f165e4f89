/* Shares the results of gisel_module_prove among processes, and delivers them in order. */
#ifndef TOOLS_PROOF_WORKERS_H
#define TOOLS_PROOF_WORKERS_H

#include <gisel/prove.h>

enum { MOST_JOBS = 256 };

/* As gisel_module_prove, with up to `jobs` processes, of which each calls `solve` on its own copy of `user`.
 * Only this process calls `report`. After false, an error has been printed, or else `*reason` is one to
 * print. */
bool prove_in_parallel(gisel_module *module, gisel_prove_options options, unsigned jobs, const char **reason);

#endif
