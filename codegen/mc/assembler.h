/* A one-pass assembler for inline and module-level assembly, with the syntax of the GNU assembler. */
#ifndef CODEGEN_MC_ASSEMBLER_H
#define CODEGEN_MC_ASSEMBLER_H

#include "codegen/mc/syntax.h"

typedef struct SectionPair {
    Section *current, *previous;
} SectionPair;

/* The state that lasts from one piece of assembly to the next. */
typedef struct Assembler {
    Object *object;
    Table numeric_labels, macros;
    Section *previous_section;         /* For .previous. */
    ARRAY(SectionPair) section_stack;  /* For .pushsection and .popsection. */
    uint32_t depth, open_conditions;   /* The nesting of macro expansions, and of .if directives. */
    uint32_t piece_count, macro_count; /* The values of ${:uid} and \@. */
    uint64_t expanded_bytes;           /* The text that all macros and repetitions have produced. */
} Assembler;

/* Returns the object's assembler, which is created on first use; NULL without memory. */
Assembler *assembler_of(Object *object);
/* Assembles the source into the object, starting in its current section. */
bool assemble(Assembler *assembler, Text source);

/* The rest is private to the assembler's files. `lines` holds the remaining statements, one to a line. */
bool assemble_lines(Assembler *assembler, Text lines);
/* Reports the scanner's complaint, or else that `wanted` is missing. */
bool fail_scanning(const AsmScanner *scanner, const char *wanted);
bool expect_end(AsmScanner *scanner);
Text trim_blanks(const char *start, const char *end);
/* These return whether they know the statement's first `word`, even if the statement then has an error. */
bool try_directive(Assembler *assembler, Text word, AsmScanner *scanner);
bool try_macro_directive(Assembler *assembler, Text word, AsmScanner *scanner, Text *lines);
/* Assembles the `value` of `name = value` or of `.set name, value`. */
bool assemble_assignment(AsmScanner *scanner, Text name);

#endif
