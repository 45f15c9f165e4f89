/* What the analyses share in writing their results. */
#ifndef LEGALIZER_ANALYSIS_REPORT_H
#define LEGALIZER_ANALYSIS_REPORT_H

#include "legalizer/rules.h"

#include <gisel/analysis.h>

/* Starts a public function. False, with an error, if there are no rules that can be used. */
bool begin_analysis(Rules *rules);
/* Writes the text, unless the context has failed, and releases it. */
bool deliver_text(Buffer *text, const gisel_output *output);

#endif
