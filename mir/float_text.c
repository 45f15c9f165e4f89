/* Reads and prints floating-point constants, independently of the host's locale. */
#include "mir/float_text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct FloatSyntax {
    Text name;
    uint8_t bits;
    uint8_t fraction_bits; /* 0 if constants of the format cannot be written as doubles. */
    char letter;           /* The letter after 0x that announces the format's own bits, or 0. */
} FloatSyntax;

/* The columns are the type's name, its bits, its fraction bits and its letter. */
// clang-format off
static const FloatSyntax float_syntax[] = {
    [FLOAT_HALF]          = {TEXT_INITIALIZER("half"),      16,  10, 'H'},
    [FLOAT_BFLOAT]        = {TEXT_INITIALIZER("bfloat"),    16,  7,  'R'},
    [FLOAT_SINGLE]        = {TEXT_INITIALIZER("float"),     32,  23, 0},
    [FLOAT_DOUBLE]        = {TEXT_INITIALIZER("double"),    64,  52, 0},
    [FLOAT_X87]           = {TEXT_INITIALIZER("x86_fp80"),  80,  0,  'K'},
    [FLOAT_QUAD]          = {TEXT_INITIALIZER("fp128"),     128, 0,  'L'},
    [FLOAT_DOUBLE_DOUBLE] = {TEXT_INITIALIZER("ppc_fp128"), 128, 0,  'M'},
};
// clang-format on

bool float_format_from_name(Text name, FloatFormat *format)
{
    for (*format = FLOAT_HALF; *format <= FLOAT_DOUBLE_DOUBLE; ++*format)
        if (text_equal(name, float_syntax[*format].name))
            return true;
    return false;
}

static Text take_digits(Text *text)
{
    Text digits = {text->data, 0};
    while (digits.length < text->length && is_digit(text->data[digits.length]))
        digits.length++;
    *text = text_drop(*text, digits.length);
    return digits;
}

static bool take_character(Text *text, const char *choices)
{
    if (!text->length || !strchr(choices, text->data[0]))
        return false;
    *text = text_drop(*text, 1);
    return true;
}

/* Consumes an optional sign, and returns whether it was a minus. */
static bool take_minus(Text *text)
{
    return !take_character(text, "+") && take_character(text, "-");
}

/* Reads a decimal as the bits of a double. strtod wants the decimal point of the host's locale, so the point
 * is removed first: 1.25e3 becomes 125e1. */
static bool read_decimal(Context *context, Text text, uint64_t *bits)
{
    bool is_negative = take_minus(&text), is_exponent_negative = false;
    uint64_t exponent = 0;
    Text whole = take_digits(&text);
    if (!whole.length || !take_character(&text, "."))
        return false;
    Text fraction = take_digits(&text);
    if (take_character(&text, "eE")) {
        is_exponent_negative = take_minus(&text);
        if (!text_to_unsigned(take_digits(&text), &exponent))
            return false;
    }
    Buffer plain = buffer_make(context);
    put_text(&plain, whole);
    put_text(&plain, fraction);
    put_char(&plain, 'e');
    int64_t magnitude = (int64_t)MIN(exponent, UINT32_MAX);
    put_signed(&plain, (is_exponent_negative ? -magnitude : magnitude) - (int64_t)fraction.length);
    double value = strtod(buffer_string(&plain), NULL);
    buffer_release(&plain);
    memcpy(bits, &value, sizeof value);
    *bits |= (uint64_t)is_negative << 63;
    return !text.length;
}

/* Reads 1 to `most` hexadecimal digits into a 128-bit number, whose low word is words[0]. */
static bool read_hexadecimal(Text digits, size_t most, uint64_t words[2])
{
    for (size_t i = 0; i < digits.length; i++) {
        if (hex_digit(digits.data[i]) < 0)
            return false;
        words[1] = words[1] << 4 | words[0] >> 60;
        words[0] = words[0] << 4 | (uint64_t)hex_digit(digits.data[i]);
    }
    return digits.length && digits.length <= most;
}

/* Converts an IEEE double (11 exponent bits with a bias of 1023, and 52 fraction bits) to a narrower IEEE
 * format. Returns false if that would round. `top` is the narrow format's exponent of infinity and NaN. */
static bool narrow_exactly(uint64_t *bits, unsigned width, unsigned fraction_bits)
{
    int64_t top = (int64_t)low_mask(width - 1 - fraction_bits), exponent = (int64_t)(*bits >> 52 & 0x7ff);
    uint64_t fraction = *bits & low_mask(52), shift = 52 - fraction_bits;
    if (exponent == 0x7ff) {
        exponent = top;
    } else if (exponent || fraction) {
        exponent += top / 2 - 1023;
        if (exponent >= top || exponent < -(int64_t)fraction_bits)
            return false;
        if (exponent <= 0) { /* The result is subnormal, so the leading 1 becomes explicit. */
            fraction |= (uint64_t)1 << 52;
            shift += (uint64_t)(1 - exponent);
            exponent = 0;
        }
    }
    *bits = *bits >> 63 << (width - 1) | (uint64_t)exponent << fraction_bits | fraction >> shift;
    return !(fraction & low_mask(shift));
}

bool float_from_text(Arena *arena, FloatFormat format, Text text, Wide *bits)
{
    const FloatSyntax *syntax = &float_syntax[format];
    uint64_t words[2] = {0};
    bool is_hexadecimal = text_starts_with(text, "0x"), is_valid;
    if (is_hexadecimal && text.length > 2 && text.data[2] == syntax->letter) {
        is_valid = read_hexadecimal(text_drop(text, 3), syntax->bits / 4, words);
        if (syntax->bits == 128) { /* The low word comes first. */
            uint64_t high = words[0];
            words[0] = words[1];
            words[1] = high;
        }
    } else {
        is_valid = syntax->fraction_bits &&
                   (is_hexadecimal ? read_hexadecimal(text_drop(text, 2), 16, words)
                                   : read_decimal(arena->context, text, words)) &&
                   (format == FLOAT_DOUBLE || narrow_exactly(words, syntax->bits, syntax->fraction_bits));
    }
    *bits = wide_from_words(arena, syntax->bits, words, COUNT_OF(words));
    return is_valid;
}

/* Returns the bits of the equal double. NaNs are widened by hand, as a cast would quiet a signalling NaN. */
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

/* Prints a double in decimal if that is exact, else in hexadecimal. LLVM's decimal form has six significant
 * digits and a trailing zero: 1.500000e+00. */
static void put_double(Buffer *out, uint64_t bits)
{
    double value;
    char text[32];
    memcpy(&value, &bits, sizeof value);
    (void)snprintf(text, sizeof text, "%.5e", value);
    if (!isfinite(value) || strtod(text, NULL) != value) {
        put_string(out, "0x");
        put_hex(out, bits, floor_log2(bits) / 4 + 1, true);
        return;
    }
    const char *exponent = strrchr(text, 'e');
    put_bytes(out, text, text[0] == '-' ? 2 : 1);
    put_char(out, '.'); /* snprintf has used the decimal point of the host's locale. */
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
    put_hex(out, low, MIN(syntax->bits, 64U) / 4, true);
    if (syntax->bits == 128)
        put_hex(out, high, 16, true);
}
