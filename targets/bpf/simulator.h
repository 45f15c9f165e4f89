/* BPF for the simulator. */
#ifndef TARGETS_BPF_SIMULATOR_H
#define TARGETS_BPF_SIMULATOR_H

#include "exec/simulator/cpu.h"

extern const TargetSim bpf_simulator;

#endif
