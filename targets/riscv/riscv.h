/* RV64. The description is in the YAML files of this folder, from which the build prints names.h. */
#ifndef TARGETS_RISCV_RISCV_H
#define TARGETS_RISCV_RISCV_H

#include "mir/target.h"
#include "targets/riscv/names.h"

extern const Target riscv64_target;

#endif
