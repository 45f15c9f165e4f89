/* Runs a whole program, from an entry that gets its arguments as text. */
#ifndef EXEC_INTERPRETER_PROGRAM_H
#define EXEC_INTERPRETER_PROGRAM_H

#include "mir/module.h"

#include <gisel/run.h>

/* All the module's functions are in memory, as generic MIR. A fault of the program fails the context. */
bool run_program(Module *module, const gisel_run_options *options, gisel_run_result *result);

#endif
