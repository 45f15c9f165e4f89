/* The hooks with which exec/simulator/ executes BPF code. */
#ifndef TARGETS_BPF_SIMULATOR_H
#define TARGETS_BPF_SIMULATOR_H

#include "exec/simulator/cpu.h"

extern const TargetSim bpf_simulator;

#endif
