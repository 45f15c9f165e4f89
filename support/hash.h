/* xxHash, inlined: keys are a few words long, and a call would cost more than the hash. */
#ifndef SUPPORT_HASH_H
#define SUPPORT_HASH_H

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint32_t hash_bytes(const void *data, size_t size)
{
    return (uint32_t)XXH3_64bits(data, size);
}

#endif
