/* What the analyses share in writing their results. */
#ifndef RULECHECK_REPORT_H
#define RULECHECK_REPORT_H

#include "legalizer/rules/tracer.h"

#include <gisel/analysis.h>

/* Starts a public function. False, with an error, if there are no rules that can be used. */
bool begin_analysis(Rules *rules);
/* Writes the text, unless the context has failed, and releases it. */
bool deliver_text(Buffer *text, const gisel_output *output);

/* G_LOAD s32 p0 memory=s8: the words that gisel_rules_explain takes for it. */
void put_query(Buffer *out, const LegalityQuery *query);
/* narrow_scalar type 1 to s32 */
void put_action(Buffer *out, LegalizeStep step);
/* clamp_scalar at lanai.yaml:12 */
void put_rule(Buffer *out, const Rule *rule);
/* All three, and what went wrong. */
void put_event(Buffer *out, const LegalizerEvent *event);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
