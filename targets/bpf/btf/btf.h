/* The sections .BTF and .BTF.ext, in the BPF Type Format. They tell libbpf of a program's maps, externs,
 * functions, source lines and CO-RE relocations, and are made from the debug information, if the module has
 * any.
 *
 * The specification is Linux's Documentation/bpf/btf.rst, together with libbpf in tools/lib/bpf. */
#ifndef TARGETS_BPF_BTF_BTF_H
#define TARGETS_BPF_BTF_BTF_H

#include "codegen/mc/object.h"

/* Records a CO-RE relocation for the next instruction of the current section. Returns the BTF id of `type`,
 * which is 0 if the debug information has no such type. */
uint32_t btf_add_core_relocation(Object *object, MetadataReference type, Text access, uint32_t kind);
/* Adds both sections, after all code and data. */
void btf_finish(Object *object);

#endif
