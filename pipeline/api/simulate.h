/* The simulator's way in: which processor runs a target's code, and compiling a module for it. */
#ifndef PIPELINE_API_SIMULATE_H
#define PIPELINE_API_SIMULATE_H

#include "mir/target.h"

/* NULL if the target has none. */
const struct TargetSim *processor_of(const Target *target);

#endif
