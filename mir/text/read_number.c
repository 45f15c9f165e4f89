/* Reads constants with a type: `i32 5` and `double 1.5`. */
#include "mir/text/parser.h"

#include "support/limits.h"

#include <stdio.h>
#include <stdlib.h>

static const FloatSyntax *find_float(Text word)
{
    for (size_t i = 0; i < COUNT_OF(float_syntax); i++)
        if (text_equal(word, float_syntax[i].name))
            return &float_syntax[i];
    return NULL;
}

bool starts_typed_number(const char *at)
{
    return (at[0] == 'i' && is_digit(at[1])) || find_float(word_at(at));
}

/* As in LLVM, a value that is too wide for its type loses its high bits. */
static bool parse_integer(Parser *parser, Operand *operand)
{
    Arena *arena = &parser->function->arena;
    uint64_t width = 0;
    const char *start = parser->at++;
    if (!parse_unsigned(parser, LIMIT_VALUE_BITS, &width))
        return false;
    if (!width)
        return parser_fail(parser, start, "an integer has at least one bit");
    uint32_t bits = (uint32_t)width;
    *operand = (Operand){.kind = OPERAND_INTEGER, .wide = wide_zero(bits)};
    if (bits == 1 && ((operand->wide.word = accept_word(parser, "true")) || accept_word(parser, "false")))
        return true;
    bool is_negative = *parser->at == '-';
    Text digits = {parser->at + is_negative, strspn(parser->at + is_negative, "0123456789")};
    if (!digits.length || word_at(digits.data).length != digits.length)
        return parser_expected(parser, "an integer in decimal");
    operand->wide = wide_from_digits(arena, bits, digits, 10);
    if (is_negative)
        operand->wide = wide_subtract(arena, wide_zero(bits), operand->wide);
    skip_to(parser, digits.data + digits.length);
    return true;
}

/* The point is moved into the exponent, since strtod would want it in the form of the host's locale. */
static bool parse_decimal(Parser *parser, uint64_t *bits)
{
    enum { EXPONENT_ROOM = 24, MOST_EXPONENT = 99999 };
    const char *start = parser->at, *digits = start + (*start == '-' || *start == '+');
    size_t whole = strspn(digits, "0123456789");
    if (!whole || digits[whole] != '.')
        return parser_expected(parser, "a floating-point number such as 1.0 or 0x3FF0000000000000");
    Text before = text_between(start, digits + whole),
         after = {digits + whole + 1, strspn(digits + whole + 1, "0123456789")};
    parser->at = after.data + after.length;
    uint64_t exponent = 0;
    bool is_small = false;
    if ((*parser->at | 0x20) == 'e') {
        is_small = parser->at[1] == '-';
        parser->at += is_small || parser->at[1] == '+' ? 2 : 1;
        if (!scan_unsigned(parser, MOST_EXPONENT, &exponent))
            return false;
    }
    char *text = arena_allocate(&parser->scratch, before.length + after.length + EXPONENT_ROOM);
    if (!text)
        return false;
    memcpy(text, before.data, before.length);
    memcpy(text + before.length, after.data, after.length);
    snprintf(text + before.length + after.length, EXPONENT_ROOM, "e%lld",
             (is_small ? -(long long)exponent : (long long)exponent) - (long long)after.length);
    double value = strtod(text, NULL);
    memcpy(bits, &value, sizeof value);
    return true;
}

/* Up to `most` digits; false if there are none. */
static bool scan_hex(Parser *parser, unsigned most, uint64_t *value)
{
    const char *start = parser->at;
    for (*value = 0; most && hex_digit(*parser->at) >= 0; most--)
        *value = *value << 4 | (uint64_t)hex_digit(*parser->at++);
    return parser->at > start || parser_expected(parser, "hexadecimal digits");
}

static bool parse_lettered_bits(Parser *parser, FloatFormat format, uint64_t words[2])
{
    uint32_t bits = float_syntax[format].bits;
    parser->at += strlen("0xH");
    return (format != FLOAT_X87 || scan_hex(parser, 4, &words[1])) &&
           scan_hex(parser, MIN(bits, 64) / 4, &words[0]) && (bits != 128 || scan_hex(parser, 16, &words[1]));
}

/* Turns a double into a format of `width` bits, `fraction_bits` of them after the point. False if that would
 * round. */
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
        if (exponent <= 0) { /* Subnormal: the leading one comes into view. */
            fraction |= (uint64_t)1 << 52;
            shift += (uint64_t)(1 - exponent);
            exponent = 0;
        }
    }
    *bits = *bits >> 63 << (width - 1) | (uint64_t)exponent << fraction_bits | fraction >> shift;
    return !(fraction & low_mask(shift));
}

static bool parse_float_bits(Parser *parser, FloatFormat format, uint64_t words[2])
{
    static const uint8_t fraction_bits[] = {[FLOAT_HALF] = 10, [FLOAT_BFLOAT] = 7, [FLOAT_SINGLE] = 23};
    const FloatSyntax *syntax = &float_syntax[format];
    const char *start = parser->at;
    bool is_hex = starts_with(start, "0x");
    if (is_hex && syntax->letter && start[2] == syntax->letter)
        return parse_lettered_bits(parser, format, words);
    if (format > FLOAT_DOUBLE)
        return parser_fail(parser, start, "expected 0x%c and the bits of the number", syntax->letter);
    parser->at += is_hex ? 2 : 0;
    if (!(is_hex ? scan_hex(parser, 16, words) : parse_decimal(parser, words)))
        return false;
    return format == FLOAT_DOUBLE || narrow_exactly(words, syntax->bits, fraction_bits[format]) ||
           parser_fail(parser, start, "a %.*s cannot hold this number exactly", TEXT_FORMAT(syntax->name));
}

bool parse_typed_number(Parser *parser, Operand *operand)
{
    if (*parser->at == 'i')
        return parse_integer(parser, operand);
    const FloatSyntax *syntax = find_float(take_word(parser));
    FloatFormat format = (FloatFormat)(syntax - float_syntax);
    uint64_t words[2] = {0};
    if (!parse_float_bits(parser, format, words))
        return false;
    *operand =
        (Operand){.kind = OPERAND_FLOAT,
                  .modifier = (uint8_t)format,
                  .wide = wide_from_words(&parser->function->arena, syntax->bits, words, COUNT_OF(words))};
    skip_to(parser, parser->at);
    return true;
}
