/* Metadata stays text. The IR reader notes where each numbered node starts, and a field is read only when
 * someone asks for it. */
#ifndef MIR_METADATA_H
#define MIR_METADATA_H

#include "mir/module.h"

/* A reference is the number of a node plus 1, so that 0 is none. */
typedef uint32_t MetadataReference;

/* The reference that the text `!7` makes; 0 for any other text. */
MetadataReference metadata_reference(Text text);
/* The node's text from its `!` to the end of the module; empty if there is no such node. */
Text metadata_node(const Module *module, MetadataReference reference);
/* The text of `name: value` in a node such as !DILocation(...); empty if it is left out. */
Text metadata_field(Text node, const char *name);
/* The text of an element of !{...}; empty past the end. */
Text metadata_element(Text node, size_t index);

/* To walk over all fields or elements: what follows the node's opening bracket, and then one item after the
 * other until `rest` is empty. The only item of an empty node is empty. */
Text metadata_items(Text node);
Text metadata_next_item(Text *rest);
/* Takes `name:` off the front of an item, and returns the name. */
Text metadata_take_name(Text *item);
/* The node that a value refers to, or is; empty for null and anything else. */
Text metadata_resolve(const Module *module, Text value);
/* The bytes of "text" or !"text"; empty for anything else. */
Text metadata_string(Arena *arena, Text value);

typedef struct SourcePosition {
    Text file; /* Still with its escapes. */
    uint64_t line, column;
} SourcePosition;

/* Follows a !DILocation to its file. The line is 0 if it is unknown. */
SourcePosition metadata_position(const Module *module, Text location);

#endif
