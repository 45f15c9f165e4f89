/* Describes a lookup of a combine, a mapping or a pattern: the instruction, why each earlier row did not take
 * it, the row that did, and what that row made. */
#ifndef RULECHECK_LOOKUP_TRACE_H
#define RULECHECK_LOOKUP_TRACE_H

#include "mir/rewrite/observer.h"

/* What is recorded when a lookup begins. The data lives in the function's arena. */
typedef struct LookupTrace {
    Text instruction;
    ARRAY(Text) reasons; /* For each row of the opcode, the reason to print if the row is not applied. */
    bool has_users_row;  /* One of those rows is not built in. */
} LookupTrace;

LookupTrace begin_lookup_trace(const RuleLookup *lookup);
/* Prints the trace of a finished lookup. `rule` is the row that applied, or NULL. Most instructions have no
 * combine, so a failed combine lookup is printed only if a user's row was tried. */
void put_lookup_trace(Buffer *out, const LookupTrace *trace, const RuleLookup *lookup, const void *rule);

#endif
