/* Prints floating-point constants as LLVM does: in decimal if six digits are exact, else as their bits. */
#include "mir/text/printer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A float is written as the double of the same value. The hardware would change a signalling NaN. */
static uint64_t widen_single(uint32_t bits)
{
    float single;
    memcpy(&single, &bits, sizeof single);
    if (isnan(single))
        return (uint64_t)(bits >> 31) << 63 | (uint64_t)0x7ff << 52 | (uint64_t)(bits & 0x7fffff) << 29;
    double value = single;
    uint64_t wide;
    memcpy(&wide, &value, sizeof wide);
    return wide;
}

static void put_double(Buffer *out, uint64_t bits)
{
    double value;
    char text[32];
    memcpy(&value, &bits, sizeof value);
    snprintf(text, sizeof text, "%.5e", value);
    if (!isfinite(value) || strtod(text, NULL) != value) {
        put_string(out, "0x");
        put_hex(out, bits, floor_log2(bits) / 4 + 1, true);
        return;
    }
    const char *exponent = strrchr(text, 'e');
    put_bytes(out, text, text[0] == '-' ? 2 : 1);
    put_char(out, '.'); /* Whatever the host's locale has. */
    put_bytes(out, exponent - 5, 5);
    put_char(out, '0');
    put_string(out, exponent);
}

void put_float(Buffer *out, FloatFormat format, Wide bits)
{
    const FloatSyntax *syntax = &float_syntax[format];
    uint64_t low = wide_word(bits, 0), high = wide_word(bits, 1);
    put_text(out, syntax->name);
    put_char(out, ' ');
    if (!syntax->letter) {
        put_double(out, format == FLOAT_SINGLE ? widen_single((uint32_t)low) : low);
        return;
    }
    put_string(out, "0x");
    put_char(out, syntax->letter);
    if (format == FLOAT_X87)
        put_hex(out, high, 4, true);
    put_hex(out, low, MIN(syntax->bits, 64) / 4, true);
    if (syntax->bits == 128)
        put_hex(out, high, 16, true);
}
