/* The assembler behind inline and module-level assembly. It takes the syntax of the GNU assembler, in one
 * pass. */
#ifndef CODEGEN_MC_ASSEMBLER_H
#define CODEGEN_MC_ASSEMBLER_H

#include "codegen/mc/syntax.h"

typedef struct SectionPair {
    Section *current, *previous;
} SectionPair;

/* What lasts from one piece of assembly to the next. */
typedef struct Assembler {
    Object *object;
    Table numeric_labels, macros;
    Section *previous_section;
    ARRAY(SectionPair) section_stack;
    uint32_t depth, open_conditions;
    uint32_t piece_count, macro_count; /* For ${:uid} and \@. */
    uint64_t expanded_bytes;
} Assembler;

/* NULL without memory. */
Assembler *assembler_of(Object *object);
/* Adds to the object, starting in its current section. */
bool assemble(Assembler *assembler, Text source);

/* ---- Between the assembler's files. `lines` are the statements that follow, one to a line. ---- */

bool assemble_lines(Assembler *assembler, Text lines);
/* Reports the scanner's complaint, or else that `wanted` is missing. */
bool fail_scanning(const AsmScanner *scanner, const char *wanted);
bool expect_end(AsmScanner *scanner);
/* Both are false if they do not know the word, whatever becomes of the statement otherwise. */
bool try_directive(Assembler *assembler, Text word, AsmScanner *scanner);
bool try_macro_directive(Assembler *assembler, Text word, AsmScanner *scanner, Text *lines);
/* The rest of `name = value` or of `.set name, value`. */
bool assemble_assignment(AsmScanner *scanner, Text name);

#endif
