/* Floating-point constants as IR and MIR write them: in decimal, as the bits of a double, or after a letter
 * as bits of their own. */
#ifndef MIR_FLOAT_TEXT_H
#define MIR_FLOAT_TEXT_H

#include "mir/operand.h"

/* False unless the name is one such as `half` or `x86_fp80`. */
bool float_format_from_name(Text name, FloatFormat *format);
/* False if the text is malformed, or the format cannot hold its double exactly. */
bool float_from_text(Arena *arena, FloatFormat format, Text text, Wide *bits);
/* With the name of its format. As in LLVM, it is in decimal if six digits are exact. */
void put_float(Buffer *out, FloatFormat format, Wide bits);

#endif
