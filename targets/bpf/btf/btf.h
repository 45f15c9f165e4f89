/* The sections .BTF and .BTF.ext, through which libbpf learns of a program's maps, externs, functions, source
 * lines and CO-RE relocations. They are made from the debug information, if the module has any.
 *
 * The sources are Linux's Documentation/bpf/btf.rst, and libbpf in its tools/lib/bpf. */
#ifndef TARGETS_BPF_BTF_BTF_H
#define TARGETS_BPF_BTF_BTF_H

#include "codegen/object/object.h"

/* The value for an operand with the flag BPF_CORE_VALUE. It records the relocation for the instruction that
 * is emitted next. */
int64_t btf_core_value(Object *object, const Symbol *global);
/* Adds both sections, after all code and data. */
void btf_finish(Object *object);

#endif
