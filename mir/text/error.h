/* Errors in passes. Each names the function, points at the input, and gives the place in the user's source
 * program if there is debug information. Those that fail return false. */
#ifndef MIR_TEXT_ERROR_H
#define MIR_TEXT_ERROR_H

#include "mir/function.h"

REPORTS_LIKE_PRINTF(3) bool fail_at(const Function *function, Origin origin, const char *format, ...);
REPORTS_LIKE_PRINTF(3) void warn_at(const Function *function, Origin origin, const char *format, ...);
/* Shows the instruction too, and what to do about it unless `advice` is NULL. */
REPORTS_LIKE_PRINTF(4)
bool fail_on(const Function *function, const Instruction *instruction, const char *advice, const char *format,
             ...);

#endif
