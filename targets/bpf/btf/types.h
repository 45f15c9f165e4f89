/* Translates the types of the debug information into those of BTF.
 *
 * A program that includes the kernel's headers sees thousands of structs that point to each other. So a named
 * struct that is reached only through pointers in other structs stays a forward declaration, as in llc. */
#ifndef TARGETS_BPF_BTF_TYPES_H
#define TARGETS_BPF_BTF_TYPES_H

#include "targets/bpf/btf/debug_info.h"
#include "targets/bpf/btf/table.h"

typedef struct BtfTypes {
    BtfTable table;
    const Module *module;
    Table known; /* The types that have an id, by the address of their node's text. */
    ARRAY(struct TypeVisit) worklist;
    ARRAY(struct BtfMember) members; /* Scratch space for the struct or union that is being translated. */
    BtfId index_type;                /* The integer type that indexes all arrays; 0 until the first array. */
} BtfTypes;

/* Returns the id for the text of a node at once. btf_complete_types translates the type later. */
BtfId btf_type(BtfTypes *types, Text node);
/* As btf_type, but also completes the structs that the members point to: the map's key and value. */
BtfId btf_map_type(BtfTypes *types, Text node);
void btf_complete_types(BtfTypes *types);

/* Translates a !DISubroutineType. Each parameter has two words: a name, which is left 0, and a type. */
BtfType btf_prototype(BtfTypes *types, const DebugNode *node);

/* Returns a BTF_FUNC_PROTO that no other external function has. Later types may share it. */
BtfId btf_extern_prototype(BtfTypes *types, Text text);

/* Adds the btf_decl_tag attributes of a declaration, or of its member or parameter `component`. */
#define BTF_WHOLE UINT32_MAX
void btf_add_tags(BtfTypes *types, Text annotations, BtfId id, uint32_t component);

/* As btf_identifier, for the quoted string in a field. */
uint32_t btf_name(BtfTypes *types, Text value);

#endif
