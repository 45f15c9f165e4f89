/* Reads constants with a type: `i32 5` and `double 1.5`. */
#include "mir/text/parser.h"

#include "mir/float_text.h"
#include "support/limits.h"

bool starts_typed_number(const char *at)
{
    FloatFormat format;
    return (at[0] == 'i' && is_digit(at[1])) || float_format_from_name(word_at(at), &format);
}

/* As in LLVM, a value that is too wide for its type loses its high bits. */
static bool parse_integer(MirParser *parser, Operand *operand)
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
    if (bits == 1 && accept_word(parser, "true")) {
        operand->wide.word = 1;
        return true;
    }
    if (bits == 1 && accept_word(parser, "false"))
        return true;
    bool is_negative = *parser->at == '-';
    const char *first_digit = is_negative ? parser->at + 1 : parser->at;
    Text digits = {first_digit, strspn(first_digit, "0123456789")};
    if (digits.length > LIMIT_DIGITS)
        return parser_fail(parser, parser->at, "this number is longer than the limit of %d digits",
                           LIMIT_DIGITS);
    if (!digits.length || word_at(digits.data).length != digits.length)
        return parser_expected(parser, "an integer in decimal");
    operand->wide = wide_from_digits(arena, bits, digits, 10);
    if (is_negative)
        operand->wide = wide_subtract(arena, wide_zero(bits), operand->wide);
    skip_to(parser, digits.data + digits.length);
    return true;
}

bool parse_typed_number(MirParser *parser, Operand *operand)
{
    FloatFormat format;
    Text name = word_at(parser->at);
    if (!float_format_from_name(name, &format))
        return parse_integer(parser, operand);
    take_word(parser);
    const char *start = parser->at, *end = start;
    while (is_name_character(*end) || *end == '+')
        end++;
    skip_to(parser, end);
    *operand = (Operand){.kind = OPERAND_FLOAT, .modifier = (uint8_t)format};
    return float_from_text(&parser->function->arena, format, text_between(start, end), &operand->wide) ||
           parser_fail(parser, start, "this is not exactly a number of type %.*s", TEXT_FORMAT(name));
}
