/* Runs the machine code of one function alone, and records it as the interpreter records generic MIR.
 *
 * Code does not say which registers a call reads, or how large an object is. So the run follows the one that
 * it is compared with: at each call and at the return, it records whatever that run recorded there. */
#ifndef EXEC_VALIDATION_REPLAY_H
#define EXEC_VALIDATION_REPLAY_H

#include "exec/simulator/cpu.h"
#include "exec/validation/observe.h"

/* As baseline_check, for a function that has been through all passes. It is written as an ELF object, linked
 * and simulated. That spoils it, so it should be a copy. A failure to write or link it fails the context. */
Verdict check_machine_code(const Baseline *baseline, Function *function, const TargetSim *processor,
                           Buffer *message);

#endif
