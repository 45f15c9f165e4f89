/* Runs a whole program on the interpreter, from an entry function whose arguments are given as text. */
#ifndef EXEC_INTERPRETER_PROGRAM_H
#define EXEC_INTERPRETER_PROGRAM_H

#include "mir/module.h"

#include <gisel/run.h>

/* Every function of the module must be in memory as generic MIR. A fault of the program fails the context. */
bool run_program(Module *module, const gisel_run_options *options, gisel_run_result *result);

#endif
