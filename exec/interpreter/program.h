/* Runs a whole program on the interpreter, from an entry function whose arguments are given as text. */
#ifndef EXEC_INTERPRETER_PROGRAM_H
#define EXEC_INTERPRETER_PROGRAM_H

#include "mir/function.h"

#include <gisel/run.h>

/* Is told of each instruction of the module before it runs. */
typedef void InstructionObserver(void *user, const Function *function, const Instruction *instruction);

/* `observe` may be NULL. It gets the `user` of the options. */
bool run_program(Module *module, const gisel_run_options *options, InstructionObserver *observe,
                 gisel_run_result *result);

#endif
