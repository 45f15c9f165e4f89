/* Runs a whole program on the interpreter, from an entry function whose arguments are given as text. */
#ifndef EXEC_INTERPRETER_PROGRAM_H
#define EXEC_INTERPRETER_PROGRAM_H

#include "mir/function.h"

#include <gisel/run.h>

/* A callback that is called before each instruction of the module runs. */
typedef void InstructionObserver(void *user, const Function *function, const Instruction *instruction);

/* Runs the constructors, the entry and, after main or exit, the destructors. `observe` may be NULL; it gets
 * the `user` of the options. */
bool run_program(Module *module, const gisel_run_options *options, InstructionObserver *observe,
                 gisel_run_result *result);

#endif
