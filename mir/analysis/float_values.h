/* Which values are floats. A type in MIR gives only a size, so this follows from the opcodes around a value.
 */
#ifndef MIR_ANALYSIS_FLOAT_VALUES_H
#define MIR_ANALYSIS_FLOAT_VALUES_H

#include "mir/function.h"

/* Whether the first result, or the first source, of this opcode is a float. */
bool computes_float(Opcode opcode);
bool reads_float(Opcode opcode);
/* Guesses whether a register holds a float, from its definition and its users. Only speed may depend on this.
 */
bool looks_like_float(const Function *function, Register reg);

#endif
