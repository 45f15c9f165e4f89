/* Access to the IR's metadata, which is never parsed into a tree. The IR reader records where each numbered
 * node starts in the text, and these functions scan a node when a field is needed. */
#ifndef MIR_METADATA_H
#define MIR_METADATA_H

#include "mir/module.h"

/* A reference is the number of a node plus 1, so that 0 is none. */
typedef uint32_t MetadataReference;

/* Converts text such as `!7` to a reference. Returns 0 for any other text. */
MetadataReference metadata_reference(Text text);
/* Records where the node with this number starts. False if it is defined already, or without memory. */
bool metadata_define(Module *module, uint64_t number, Text node);
/* Returns the text from the node's `!` to the end of the module; empty if there is no such node. */
Text metadata_node(const Module *module, MetadataReference reference);
/* Returns the value of `name: value` in a node such as !DILocation(...); empty if the field is absent. */
Text metadata_field(Text node, const char *name);
/* Returns an element of a tuple !{...}; empty past the end. */
Text metadata_element(Text node, size_t index);

/* To iterate over the fields or elements of a node, start with rest = metadata_items(node), and call
 * metadata_next_item until `rest` is empty. An empty node has one item, which is empty. */
Text metadata_items(Text node);
Text metadata_next_item(Text *rest);
/* If the next item starts with letters and a colon, removes them and returns the letters. The next item is
 * then the field's value. Otherwise returns an empty text. */
Text metadata_take_name(Text *rest);
/* Returns the node that a value is or refers to; empty for `null`, strings and numbers. */
Text metadata_resolve(const Module *module, Text value);
/* Returns the unescaped bytes of "text" or !"text"; empty for any other value. */
Text metadata_string(Arena *arena, Text value);

/* The fields of a !DILocation. A number that is absent is 0. */
typedef struct DebugLocation {
    uint64_t line, column;
    Text scope;
} DebugLocation;

/* Reads those fields in one scan. Nearly every instruction has a location, so these nodes are read the most.
 */
DebugLocation metadata_location(Text node);

typedef struct SourcePosition {
    Text file; /* The file name, with the IR's escapes. */
    uint64_t line, column;
} SourcePosition;

/* Returns the position that a !DILocation node describes. An unknown line is 0. */
SourcePosition metadata_position(const Module *module, Text location);

#endif
