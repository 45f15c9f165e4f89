/* The entries of .BTF that are no types: functions, variables, and the sections that list them. */
#ifndef TARGETS_BPF_BTF_DECLARATIONS_H
#define TARGETS_BPF_BTF_DECLARATIONS_H

#include "targets/bpf/btf/types.h"

/* Adds the BTF_FUNC of a function that the module defines, and returns its id. */
BtfId btf_define_function(BtfTypes *types, const Symbol *function);
/* Adds all variables, the external functions that the object uses, and a BTF_DATASEC for each section. */
void btf_declare_symbols(BtfTypes *types, Object *object);

#endif
