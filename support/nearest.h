/* Finds the valid name that a misspelt one most likely stands for. */
#ifndef SUPPORT_NEAREST_H
#define SUPPORT_NEAREST_H

#include "support/diagnostic.h"

/* Set only `written`, the misspelt name, and offer each valid name. `name` is then the nearest, or empty if
 * none was offered. */
typedef struct Nearest {
    Text written, name;
    size_t distance;
} Nearest;

/* Considers one valid name. Case and underscores are ignored, so that legalFor finds legal_for. */
void nearest_offer(Nearest *nearest, Text name);
/* Appends the message that no `what` has the name that was written, with the nearest name. */
void put_unknown(Buffer *out, const char *what, const Nearest *nearest);
/* Fails the context with that message, and returns false. */
bool fail_unknown(Context *context, Location location, const char *what, const Nearest *nearest);

#endif
