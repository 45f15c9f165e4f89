/* Diagnostics of passes. Each names the function, points into the input file, and gives the position in the
 * user's source program if there is debug information. The fail_* functions return false. */
#ifndef MIR_TEXT_ERROR_H
#define MIR_TEXT_ERROR_H

#include "mir/function.h"

REPORTS_LIKE_PRINTF(3) bool fail_at(const Function *function, Origin origin, const char *format, ...);
REPORTS_LIKE_PRINTF(3) void warn_at(const Function *function, Origin origin, const char *format, ...);
/* Like fail_at, but also prints the instruction, and then `advice` unless that is NULL. */
REPORTS_LIKE_PRINTF(4)
bool fail_on(const Function *function, const Instruction *instruction, const char *advice, const char *format,
             ...);
/* Refuses to compile a module that `is_read_as_foreign`. The usual messages about a foreign target would
 * blame the built-in target of the same name, which lacks nothing. */
bool fail_as_foreign(const Module *module);

#endif
