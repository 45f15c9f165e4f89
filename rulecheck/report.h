/* What the functions of <gisel/analysis.h> share: their start and end, and the printing of steps. */
#ifndef RULECHECK_REPORT_H
#define RULECHECK_REPORT_H

#include "legalizer/rules/tracer.h"

#include <gisel/analysis.h>

/* Starts a public function. Fails and returns false if the rules cannot be used. */
bool begin_analysis(Rules *rules);
/* Writes the text to `output`, unless the context has failed, and releases the buffer. */
bool deliver_text(Buffer *text, const gisel_output *output);

/* Prints "G_LOAD s32 p0 memory=s8": the words that gisel_rules_explain takes for this query. */
void put_query(Buffer *out, const LegalityQuery *query);
/* Prints "narrow_scalar type 1 to s32". */
void put_action(Buffer *out, LegalizeStep step);
/* Prints "clamp_scalar at lanai.yaml:12". */
void put_rule(Buffer *out, const Rule *rule);
/* Prints the event's query, action and rule, and its failure if it has one. */
void put_event(Buffer *out, const LegalizerEvent *event);

/* Prints text for an element of an HTML page. */
void put_escaped(Buffer *out, Text text);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
