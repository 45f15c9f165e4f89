/* Prints MIR in llc's layout. */
#ifndef MIR_TEXT_PRINT_H
#define MIR_TEXT_PRINT_H

#include "mir/function.h"

void print_type(Buffer *out, Type type);
/* As IR spells it after the sigil: in quotes and with escapes, unless it is plain. */
void print_name(Buffer *out, Text name);
/* For messages and traces: one line without its end, with all types and the registers' own numbers. */
void print_lone_instruction(Buffer *out, const Function *function, const Instruction *instruction);
/* The first document: the module's IR text, with its edits. */
void print_ir_document(Buffer *out, Module *module);
/* `simplify` leaves out what a reader would infer, as llc's -simplify-mir does. */
void print_function(Buffer *out, Function *function, bool simplify);
/* Just the blocks, with the registers' own numbers, which no pass changes. */
void print_listing(Buffer *out, Function *function);

#endif
