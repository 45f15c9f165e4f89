/* BPF. The description is in the YAML files of this folder, and names.h has its names for C. */
#ifndef TARGETS_BPF_BPF_H
#define TARGETS_BPF_BPF_H

#include "targets/bpf/names.h"

extern const Target bpfel_target, bpfeb_target;

#define BPF_R(number) (BPF_R0 + (Register)(number))
#define BPF_W(number) (BPF_W0 + (Register)(number))

/* The `trap_routine` of machine.yaml, for C strings. */
#define BPF_TRAP "__bpf_trap"

/* The bits of a module's `target_flags`. */
enum {
    BPF_MODULE_FOR_KERNEL = 1,   /* The module's section names show that libbpf will load it. */
    BPF_MODULE_WITHOUT_CORE = 2, /* The module declares no global that stands for a CO-RE constant. */
};

void bpf_prepare_module(Module *module);
bool bpf_is_for_kernel(const Module *module);
/* Whether the global stands for the CO-RE offset of a field. */
bool bpf_is_field_offset(const struct Symbol *global);
void bpf_define_rules(struct gisel_rules *rules, const Module *module);
/* Adds the rules for atomics, memcpy and its like, the stack, traps and intrinsics, after
 * define_software_rules. */
void bpf_define_runtime_rules(struct gisel_rules *rules, const Module *module);

#endif
