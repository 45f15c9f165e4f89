/* Limits how much a context's arenas may grow while one function is compiled. A few lines of input can ask
 * for gigabytes, in many ways; this one check refuses them all, before the host runs out of memory. */
#ifndef SUPPORT_ALLOWANCE_H
#define SUPPORT_ALLOWANCE_H

#include "support/diagnostic.h"

/* An allowance is in force while the context points to it. */
typedef struct Allowance {
    int64_t limit, used; /* Bytes. Freeing older memory can make `used` negative. */
    Location location;
    Text function; /* The name of the function being compiled, for the message. */
} Allowance;

/* Fails the context, and returns false, if `size` more bytes would pass the limit. */
static inline bool allowance_take(Context *context, size_t size)
{
    Allowance *allowance = context->allowance;
    if (!allowance)
        return true;
    if ((int64_t)size > allowance->limit - allowance->used)
        return fail(context, allowance->location,
                    "compiling @%.*s takes more than the limit of %lld MiB; use smaller types, or split it",
                    TEXT_FORMAT(allowance->function), (long long)(allowance->limit >> 20));
    allowance->used += (int64_t)size;
    return true;
}

static inline void allowance_give_back(Context *context, size_t size)
{
    if (context->allowance)
        context->allowance->used -= (int64_t)size;
}

#endif
