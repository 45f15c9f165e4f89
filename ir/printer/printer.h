/* Prints LLVM IR. The builder's output, the IR that a pass has changed, and the IR in messages all come from
 * here. */
#ifndef IR_PRINTER_PRINTER_H
#define IR_PRINTER_PRINTER_H

#include "ir/ir.h"

/* ---- print_value.c ---- */

/* Prints the bytes in quotes, with LLVM's escapes. */
void ir_print_string(Buffer *out, Text text);
/* Copies a piece of IR source after a space, without its comments and line breaks. */
void ir_print_source(Buffer *out, Text source);
void ir_print_type(Buffer *out, const IrType *type);
/* Prints a constant, or the name of any other value. ir_print_typed puts the type first. */
void ir_print_operand(Buffer *out, const IrValue *value);
void ir_print_typed(Buffer *out, const IrValue *value);
/* Prints the attributes of a parameter, argument or result, each after a space. */
void ir_print_parameter_attributes(Buffer *out, const IrParameter *parameter);
/* Prints an instruction without its metadata. A phi repeats its input from predecessor i `edge_counts[i]`
 * times, or once if `edge_counts` is NULL. */
void ir_print_instruction(Buffer *out, const IrValue *value, const uint32_t *edge_counts);

/* Prints the name of a block whose address is taken, without the %. */
void ir_print_taken_block(Buffer *out, Label label);

/* ---- print_function.c ---- */

/* Prints the blocks of a checked function whose values all have names. A debug location with the bit
 * INLINE_LOCATION indexes `inline_locations`. */
void ir_print_blocks(Buffer *out, const IrFunction *ir, const Text *inline_locations);
/* Prints the definition of `function->ir`. */
void ir_print_function(Buffer *out, const Function *function);
/* Prints the IR document of a MIR file, with the current bodies of the functions that are changed but not yet
 * translated. */
void ir_print_document(Buffer *out, Module *module);

#endif
