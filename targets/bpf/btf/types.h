/* From the types of the debug information to those of BTF.
 *
 * A program that includes the kernel's headers sees thousands of structs that point to each other. So a named
 * struct that is reached only through the pointers in other structs stays a forward declaration, as in llc.
 */
#ifndef TARGETS_BPF_BTF_TYPES_H
#define TARGETS_BPF_BTF_TYPES_H

#include "targets/bpf/btf/debug_info.h"
#include "targets/bpf/btf/table.h"

typedef struct BtfTypes {
    BtfTable table;
    const Module *module;
    Table known; /* By the address of the node's text. */
    ARRAY(struct TypeVisit) visits;
    ARRAY(struct Member) members; /* Of the struct or union that is being described. */
    BtfId index_type;
} BtfTypes;

/* Each takes the text of a node, and gives its number at once; btf_complete_types fills it in. */
BtfId btf_type(BtfTypes *types, Text node);
/* A map's key and value are what its members point to, so these are complete too. */
BtfId btf_map_type(BtfTypes *types, Text node);
void btf_complete_types(BtfTypes *types);

/* A BTF_FUNC_PROTO with unnamed parameters, for a !DISubroutineType. Each has two words: name and type. */
BtfType btf_prototype(BtfTypes *types, const DebugNode *node);

/* Each function from elsewhere has a prototype of its own, which types that are met later share. */
BtfId btf_extern_prototype(BtfTypes *types, Text text);

/* Adds the btf_decl_tag attributes of a declaration, or of its member or parameter `component`. */
#define BTF_WHOLE UINT32_MAX
void btf_add_tags(BtfTypes *types, Text annotations, BtfId id, uint32_t component);

/* The same as btf_identifier, for the string in a field. */
uint32_t btf_name(BtfTypes *types, Text value);

#endif
