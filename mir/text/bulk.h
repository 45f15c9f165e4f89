/* The three long parts of a MIR file: the IR, each `registers:` list and each body.
 *
 * libyaml would take longer over them than gisel does over everything else. So where one is laid out
 * exactly as llc prints it, libyaml gets empty lines in its place. Any other layout is libyaml's to read, or
 * to refuse. */
#ifndef MIR_TEXT_BULK_H
#define MIR_TEXT_BULK_H

#include "support/text.h"

/* Whole lines. Empty unless they are in llc's layout. */
typedef struct Bulk {
    Text lines;
    bool is_block; /* After a `|`; else rows of registers. */
} Bulk;

/* What follows the line that starts at `line`. */
Bulk bulk_after(const char *line);
/* The first that follows a line from `line` on. If there is none, it stands at the end of the text. */
Text next_bulk(const char *line);
/* The block without its indentation, and with a NUL after it. */
Text bulk_block_text(Arena *arena, Text lines);
/* Takes one line such as `  - { id: 0, class: gpr }`. False if another kind of line is there. */
bool scan_register_row(const char **at, Text *id, Text *class_name);

#endif
