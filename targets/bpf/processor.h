/* BPF for the simulator. */
#ifndef TARGETS_BPF_PROCESSOR_H
#define TARGETS_BPF_PROCESSOR_H

#include "codegen/simulate/cpu.h"

extern const Processor bpf_processor;

#endif
