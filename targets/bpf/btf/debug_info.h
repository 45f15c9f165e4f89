/* A node of LLVM's debug information, cut into the fields that BTF needs. */
#ifndef TARGETS_BPF_BTF_DEBUG_INFO_H
#define TARGETS_BPF_BTF_DEBUG_INFO_H

#include "mir/metadata.h"

/* Each is the text of its value, and empty if the node lacks it. */
typedef struct DebugNode {
    Text tag, name, base_type, size, offset, flags, encoding, elements, annotations;
    Text value, count, discriminator;
    Text type, types, variable, argument, retained_nodes, subprogram_flags;
    Text line, column, scope, file, filename, directory, source;
} DebugNode;

DebugNode debug_node(Text node);
/* Of the node that a field refers to. */
DebugNode debug_node_at(const Module *module, Text value);

/* In two's complement; 0 if it is no number. */
uint64_t debug_number(Text value);
/* The bits in the type that a field refers to, through typedefs and qualifiers; 0 if they are unknown. */
uint64_t debug_type_bits(const Module *module, Text value);
/* Whether `A | B | C` has this flag. */
bool debug_has_flag(Text flags, const char *flag);

/* To walk over the elements of the tuple that a field refers to. */
Text debug_list(const Module *module, Text value);

static inline bool debug_next(Text *list, Text *element)
{
    *element = metadata_next_item(list);
    return element->length;
}

#endif
