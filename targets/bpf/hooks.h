/* Declares every hook that BPF's description names. The tables that the build prints include this. */
#ifndef TARGETS_BPF_HOOKS_H
#define TARGETS_BPF_HOOKS_H

#include "targets/bpf/assembly.h"
#include "targets/bpf/btf/btf.h"
#include "targets/bpf/codegen.h"
#include "targets/bpf/core.h"
#include "targets/bpf/select.h"
#include "targets/bpf/simulator.h"

uint64_t bpf_swap_byte_order(uint64_t word);
uint8_t bpf_data_relocation(const ObjectSymbol *symbol, unsigned size);
extern const struct IntrinsicTable bpf_intrinsics;

#endif
