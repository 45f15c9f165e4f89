/* Reads LLVM's debug information, which a module keeps as text. A `value` below is the text of a field, such
 * as the `!7` of `baseType: !7`. */
#ifndef TARGETS_BPF_BTF_DEBUG_INFO_H
#define TARGETS_BPF_BTF_DEBUG_INFO_H

#include "mir/metadata.h"

/* The fields of a node that BTF needs. Each is the text of its value, or empty if it is absent. */
typedef struct DebugNode {
    Text tag, name, base_type, size, offset, flags, encoding, elements, annotations;
    Text value, count, discriminator;
    Text type, types, variable, argument, retained_nodes, subprogram_flags;
    Text line, file, filename, directory, source;
} DebugNode;

/* These split a node into its fields. debug_node takes the node's text, and debug_node_at a reference to
 * it. */
DebugNode debug_node(Text node);
DebugNode debug_node_at(const Module *module, Text value);

/* Returns the number in two's complement; 0 if the value is no number. */
uint64_t debug_number(Text value);
/* Returns the size of the type that a value refers to, through typedefs and qualifiers; 0 if unknown. */
uint64_t debug_type_bits(const Module *module, Text value);
/* Whether `A | B | C` has this flag. */
bool debug_has_flag(Text flags, const char *flag);

/* Returns the elements of the tuple that a value refers to. debug_next takes them off one by one. */
Text debug_list(const Module *module, Text value);

static inline bool debug_next(Text *list, Text *element)
{
    *element = metadata_next_item(list);
    return element->length;
}

#endif
