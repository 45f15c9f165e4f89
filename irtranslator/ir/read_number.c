/* Integer and floating-point literals. */
#include "irtranslator/ir/reader.h"

#include "support/limits.h"

#include <stdlib.h>

/* Converting digits takes quadratic time. This many spell any value that a register can hold. */
enum { MOST_DIGITS = LIMIT_VALUE_BITS / 3 };

static bool is_hexadecimal(Text digits)
{
    for (size_t i = 0; i < digits.length; i++)
        if (hex_digit(digits.data[i]) < 0)
            return false;
    return digits.length > 0;
}

/* The highest one of an s0x literal is its sign. */
static Wide hexadecimal_integer(Arena *arena, Text text, uint32_t bits)
{
    Text digits = text_drop(text, 3);
    Wide value = wide_from_digits(arena, (uint32_t)digits.length * 4, digits, 16);
    if (!wide_is_zero(value))
        value = wide_extract(arena, value, 0, wide_active_bits(value), false);
    return wide_extract(arena, value, 0, bits, text.data[0] == 's');
}

Wide read_integer(Reader *reader, const IrType *type)
{
    const Token *token = token_of(reader);
    uint32_t bits = (uint32_t)type->number;
    Wide value = wide_zero(bits);
    if (token->text.length > MOST_DIGITS) {
        reader_fail(reader, token->start, "this number is longer than the limit of %d digits", MOST_DIGITS);
    } else if (token->kind == TOKEN_INTEGER && bits <= 64) {
        value.word = token->number & low_mask(bits);
    } else if (token->kind == TOKEN_INTEGER) {
        Wide magnitude =
            wide_from_digits(reader->arena, bits, text_drop(token->text, !is_digit(*token->start)), 10);
        value = *token->start == '-' ? wide_subtract(reader->arena, value, magnitude) : magnitude;
    } else if (is_hexadecimal(text_drop(token->text, 3))) {
        value = hexadecimal_integer(reader->arena, token->text, bits);
    } else {
        fail_expecting(reader, "an integer");
    }
    advance(reader);
    return value;
}

/* strtod wants the decimal point of the host's locale, so it is given none: 1.25e3 becomes 125e1. */
static bool decimal_to_double(Context *context, Text text, uint64_t *bits)
{
    Buffer plain = buffer_make(context);
    put_text(&plain, text_split(&text, '.'));
    size_t places = 0;
    while (places < text.length && is_digit(text.data[places]))
        put_char(&plain, text.data[places++]);
    char *end = NULL;
    long long exponent = places < text.length ? strtoll(text.data + places + 1, &end, 10) : 0;
    bool is_valid =
        !end || ((text.data[places] | 0x20) == 'e' && end == text.data + text.length && is_digit(end[-1]));
    put_char(&plain, 'e');
    put_signed(&plain, MAX(exponent, INT32_MIN) - (long long)places);
    double number = strtod(buffer_string(&plain), NULL);
    buffer_release(&plain);
    memcpy(bits, &number, sizeof *bits);
    return is_valid;
}

/* Re-encodes a double with fewer bits. False unless it is exact. */
static bool narrow_double(uint64_t *bits, unsigned exponent_bits, unsigned fraction_bits)
{
    uint64_t fraction = *bits & low_mask(52), shift = 52 - fraction_bits;
    int64_t exponent = *bits >> 52 & 0x7ff, infinite = (int64_t)low_mask(exponent_bits);
    if (exponent == 0x7ff) {
        exponent = infinite;
    } else if (exponent || fraction) {
        exponent += infinite / 2 - 1023;
        if (exponent >= infinite || exponent < -(int64_t)fraction_bits)
            return false;
        if (exponent <= 0) {
            fraction |= (uint64_t)1 << 52;
            shift += (uint64_t)(1 - exponent);
            exponent = 0;
        }
    }
    *bits = (*bits >> 63 << exponent_bits | (uint64_t)exponent) << fraction_bits | fraction >> shift;
    return !(fraction & low_mask(shift));
}

Wide read_float(Reader *reader, const IrType *type)
{
    /* In the order of FloatFormat. Those with an exponent can also be written as a double. */
    static const struct {
        char letter;
        uint8_t exponent_bits, fraction_bits;
    } formats[] = {{'H', 5, 10}, {'R', 8, 7}, {0, 8, 23}, {0, 11, 52}, {'K', 0, 0}, {'L', 0, 0}, {'M', 0, 0}};

    const Token *token = token_of(reader);
    Arena *arena = reader->arena;
    uint32_t bits = (uint32_t)ir_type_bits(reader->types, type);
    bool is_hex = text_starts_with(token->text, "0x");
    bool is_raw = is_hex && formats[type->number].letter && token->start[2] == formats[type->number].letter;
    Text digits = text_drop(token->text, is_raw ? 3 : 2);
    uint64_t words[2] = {0};
    bool is_valid = !is_hex || (is_hexadecimal(digits) && digits.length <= (is_raw ? bits / 4 : 16));
    if (!is_hex) {
        is_valid = decimal_to_double(reader->context, token->text, &words[0]);
    } else if (is_valid && bits == 128) { /* The low word comes first. */
        size_t split = digits.length < 16 ? 0 : 16;
        words[0] = wide_from_digits(arena, 64, (Text){digits.data, split}, 16).word;
        words[1] = wide_from_digits(arena, 64, text_drop(digits, split), 16).word;
    } else if (is_valid) {
        Wide value = wide_from_digits(arena, MAX(bits, 64), digits, 16);
        words[0] = wide_word(value, 0);
        words[1] = wide_word(value, 1);
    }
    if (is_valid && !is_raw && type->number != FLOAT_DOUBLE)
        is_valid = formats[type->number].exponent_bits &&
                   narrow_double(&words[0], formats[type->number].exponent_bits,
                                 formats[type->number].fraction_bits);
    if (!is_valid)
        reader_fail(reader, token->start, "this is not exactly a number of type %s",
                    ir_type_name(reader->types, type));
    advance(reader);
    return wide_from_words(arena, bits, words, COUNT_OF(words));
}
