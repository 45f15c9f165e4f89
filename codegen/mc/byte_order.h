/* Reads and writes numbers of 1, 2, 4 or 8 bytes in either byte order, at any alignment. */
#ifndef CODEGEN_MC_BYTE_ORDER_H
#define CODEGEN_MC_BYTE_ORDER_H

#include "support/common.h"

/* Converts the low `size` bytes of a number between the host's byte order and the given one. */
static inline uint64_t convert_byte_order(uint64_t number, unsigned size, bool is_big_endian)
{
    bool is_host_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return is_big_endian == is_host_big_endian ? number : __builtin_bswap64(number) >> (64 - 8 * size);
}

static inline void store_in_order(void *bytes, uint64_t number, unsigned size, bool is_big_endian)
{
    number = convert_byte_order(number, size, is_big_endian);
    if (size == 8)
        memcpy(bytes, &number, 8);
    else if (size == 4)
        memcpy(bytes, &(uint32_t){(uint32_t)number}, 4);
    else if (size == 2)
        memcpy(bytes, &(uint16_t){(uint16_t)number}, 2);
    else
        *(uint8_t *)bytes = (uint8_t)number;
}

static inline uint64_t load_in_order(const void *bytes, unsigned size, bool is_big_endian)
{
    uint64_t number;
    uint32_t four;
    uint16_t two;
    if (size == 8) {
        memcpy(&number, bytes, 8);
    } else if (size == 4) {
        memcpy(&four, bytes, 4);
        number = four;
    } else if (size == 2) {
        memcpy(&two, bytes, 2);
        number = two;
    } else {
        number = *(const uint8_t *)bytes;
    }
    return convert_byte_order(number, size, is_big_endian);
}

#endif
