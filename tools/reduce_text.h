/* The reductions of gisel-reduce that work on the text of a MIR file, as gisel prints it. */
#ifndef TOOLS_REDUCE_TEXT_H
#define TOOLS_REDUCE_TEXT_H

#include <stddef.h>
#include <stdio.h>

/* Writes `text` to `out`, reduced at up to `count` sites from number `first` on. Returns the number of all
 * sites. */
typedef size_t TextReduction(const char *text, size_t first, size_t count, FILE *out);

/* Erases the document of a function. */
TextReduction erase_functions;
/* Replaces the body of an IR function by `unreachable`. */
TextReduction erase_ir_bodies;
/* Erases all metadata, which may be cyclic, unless more than attachments refer to it. */
TextReduction erase_ir_metadata;
/* Erases an IR global, type, attribute group or metadata node that nothing names. */
TextReduction erase_ir_entities;
/* Erases the last stack object of a function, or its constant pool or jump tables. */
TextReduction erase_tables;

#endif
