/* Prints MIR in llc's layout. */
#ifndef MIR_TEXT_PRINT_H
#define MIR_TEXT_PRINT_H

#include "mir/function.h"

void print_type(Buffer *out, Type type);
/* Prints a name as IR spells it after the sigil: in quotes and with escapes, unless it is plain. */
void print_name(Buffer *out, Text name);
/* Prints an instruction for a diagnostic: with all types and the original numbers, and no newline. */
void print_lone_instruction(Buffer *out, const Function *function, const Instruction *instruction);
/* Prints the first document of a MIR file: the module's IR text, with its edits. */
void print_ir_document(Buffer *out, Module *module);
/* Prints a function's document. `simplify` omits what a reader would infer, as llc's -simplify-mir does. */
void print_function(Buffer *out, Function *function, bool simplify);
/* Prints only the blocks. Registers keep their original numbers, so passes can be compared. */
void print_listing(Buffer *out, Function *function);
/* Prints the control-flow graph for Graphviz: a box of MIR for each block, numbered as by print_function. */
void print_graph(Buffer *out, Function *function);

#endif
