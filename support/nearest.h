/* Finds the valid name that a misspelt one most likely stands for. */
#ifndef SUPPORT_NEAREST_H
#define SUPPORT_NEAREST_H

#include "support/text.h"

/* Set only `written`, the misspelt name, and offer each valid name. `name` is then the nearest, or empty if
 * none was offered. */
typedef struct Nearest {
    Text written, name;
    size_t distance;
} Nearest;

/* Case and underscores count for nothing, so that legalFor finds legal_for. */
void nearest_offer(Nearest *nearest, Text name);

#endif
