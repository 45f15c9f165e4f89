/* BPF's passes after selection. */
#ifndef TARGETS_BPF_BACKEND_H
#define TARGETS_BPF_BACKEND_H

#include "codegen/target_codegen.h"
#include "targets/bpf/bpf.h"

bool bpf_lay_out_frame(Function *function);
void bpf_close_loops(Function *function);
bool bpf_relax_branches(Function *function);

#endif
