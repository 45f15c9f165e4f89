/* The hooks with which exec/simulator/ executes Lanai code, and the state that they keep. */
#ifndef TARGETS_LANAI_SIMULATOR_H
#define TARGETS_LANAI_SIMULATOR_H

#include "exec/simulator/cpu.h"

extern const TargetSim lanai_simulator;

#endif
