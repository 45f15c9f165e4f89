/* The entries of .BTF that are no types: functions, variables, and the sections that list them. */
#ifndef TARGETS_BPF_BTF_DECLARATIONS_H
#define TARGETS_BPF_BTF_DECLARATIONS_H

#include "codegen/mc/object.h"
#include "targets/bpf/btf/types.h"

/* A BTF_DATASEC. Each symbol has three words in it: its entry, its offset and its size. */
typedef struct DataSection {
    BtfId id;
    BtfType type;
    ARRAY(ObjectSymbol *) symbols;
} DataSection;

typedef struct BtfDeclarations {
    BtfTypes *types;
    Object *object;
    ARRAY(DataSection *) sections;
    Table sections_by_name;
} BtfDeclarations;

/* A function of the module. */
BtfId btf_define_function(BtfTypes *types, const Symbol *function);
/* All variables, and the functions from elsewhere that the object refers to. */
void btf_declare_symbols(BtfDeclarations *declarations);

#endif
