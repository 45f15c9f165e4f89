/* Floating-point constants as IR and MIR write them: in decimal (1.5e+00), as the bits of the equal double
 * (0x3FF8000000000000), or as the format's own bits after a letter that names the format (0xH3E00). */
#ifndef MIR_FLOAT_TEXT_H
#define MIR_FLOAT_TEXT_H

#include "mir/operand.h"

/* Looks up a type name such as `half` or `x86_fp80`. Returns false for any other name. */
bool float_format_from_name(Text name, FloatFormat *format);
/* Returns false if the text is malformed, or is a double that the format cannot hold exactly. */
bool float_from_text(Arena *arena, FloatFormat format, Text text, Wide *bits);
/* Prints the type name and the value. As in LLVM, the value is decimal if six digits give it exactly. */
void put_float(Buffer *out, FloatFormat format, Wide bits);

#endif
