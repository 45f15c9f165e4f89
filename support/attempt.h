/* An attempt is work that is allowed to fail, such as trying whether a rule can legalize an instruction. Its
 * error goes to the caller as text, and the host's diagnostic callback is not called. */
#ifndef SUPPORT_ATTEMPT_H
#define SUPPORT_ATTEMPT_H

#include "support/text.h"

/* The context's state from before the attempt. */
typedef struct Attempt {
    Context *context;
    void (*diagnose)(void *user, const gisel_diagnostic *diagnostic);
    bool had_failed;
    StickyError *changed_object;
} Attempt;

Attempt attempt_begin(Context *context);
/* Returns false if the work failed. `error` is then the message, NUL-terminated and in `arena`, and the
 * context is usable again, unless memory ran out. */
bool attempt_end(Attempt attempt, Arena *arena, Text *error);

#endif
