/* The notations of BPF's operands in assembly text. */
#ifndef TARGETS_BPF_ASSEMBLY_H
#define TARGETS_BPF_ASSEMBLY_H

#include "codegen/mc/target_mc.h"

/* In order: `r1`; `w1`; `-5`; the `- 8` of an address; and the `+3` or the label of a jump. */
extern const Notation bpf_register, bpf_register32, bpf_number, bpf_displacement, bpf_distance;

bool bpf_is_register_name(Text name);
bool bpf_is_reserved_word(Text name);
void bpf_print_address(Buffer *text, Text base, int64_t offset);

#endif
