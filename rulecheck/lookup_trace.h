/* Describes a lookup of a combine, a mapping or a pattern: the instruction, why each earlier row did not take
 * it, the row that did, and what that row made. */
#ifndef RULECHECK_LOOKUP_TRACE_H
#define RULECHECK_LOOKUP_TRACE_H

#include "mir/rewrite/observer.h"

/* The notes from the start of a lookup. They live in the function's arena. */
typedef struct LookupTrace {
    Text instruction;
    ARRAY(Text) reasons; /* By row of the opcode: why it is not applied, should that be the outcome. */
    bool has_users_row;  /* One of those rows is not built in. */
} LookupTrace;

LookupTrace begin_lookup_trace(const RuleLookup *lookup);
/* Most instructions have no combine, so a lookup that finds none is only printed if a user's row was tried.
 */
void put_lookup_trace(Buffer *out, const LookupTrace *trace, const RuleLookup *lookup, const void *rule);

#endif
