/* Lanai for the simulator. */
#ifndef TARGETS_LANAI_PROCESSOR_H
#define TARGETS_LANAI_PROCESSOR_H

#include "codegen/simulate/cpu.h"

extern const Processor lanai_processor;

#endif
