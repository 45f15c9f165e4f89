/* An attempt is work whose failure is an answer, not an error. The host hears nothing of it. */
#ifndef SUPPORT_ATTEMPT_H
#define SUPPORT_ATTEMPT_H

#include "support/text.h"

typedef struct Attempt {
    Context *context;
    void (*diagnose)(void *user, const gisel_diagnostic *diagnostic);
    bool had_failed;
    StickyError *at_risk;
} Attempt;

Attempt attempt_begin(Context *context);
/* False if the work failed. `error` is then its message, with a NUL after it, and the context is as good as
 * before, unless memory has run out. */
bool attempt_end(Attempt attempt, Arena *arena, Text *error);

#endif
