/* The sections .BTF and .BTF.ext, through which libbpf learns of a program's maps, externs, functions, source
 * lines and CO-RE relocations. They are made from the debug information, if the module has any.
 *
 * The sources are Linux's Documentation/bpf/btf.rst, and libbpf in its tools/lib/bpf. */
#ifndef TARGETS_BPF_BTF_BTF_H
#define TARGETS_BPF_BTF_BTF_H

#include "codegen/mc/object.h"

/* Turns an operand with the flag BPF_CORE_VALUE into its number, and records the relocation. */
void btf_lower_constant(Object *object, const Instruction *instruction, MCInstruction *lowered);
/* Adds both sections, after all code and data. */
void btf_finish(Object *object);

#endif
