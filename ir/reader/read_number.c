/* Reads integer and floating-point literals. */
#include "ir/reader/reader.h"

#include "mir/float_text.h"

static bool is_hexadecimal(Text digits)
{
    for (size_t i = 0; i < digits.length; i++)
        if (hex_digit(digits.data[i]) < 0)
            return false;
    return digits.length > 0;
}

/* Reads u0x1F or s0x1F. As in LLVM, the highest set bit of an s0x literal is its sign bit. */
static Wide hexadecimal_integer(Arena *arena, Text text, uint32_t bits)
{
    Text digits = text_drop(text, 3);
    Wide value = wide_from_digits(arena, (uint32_t)digits.length * 4, digits, 16);
    if (!wide_is_zero(value))
        value = wide_extract(arena, value, 0, wide_active_bits(value), false);
    return wide_extract(arena, value, 0, bits, text.data[0] == 's');
}

static bool check_digit_count(IrReader *reader, Text text)
{
    return text.length <= LIMIT_DIGITS ||
           reader_fail(reader, text.data, "this number is longer than the limit of %d digits", LIMIT_DIGITS);
}

Wide take_long_integer(IrReader *reader, const IrType *type, IrNumber number)
{
    Text text = text_between(reader->cursor, number.end);
    Wide zero = wide_zero((uint32_t)type->number);
    if (!check_digit_count(reader, text))
        return zero;
    move_past(reader, number.end);
    Wide magnitude = wide_from_digits(reader->arena, zero.bits, text_drop(text, !is_digit(*text.data)), 10);
    return *text.data == '-' ? wide_subtract(reader->arena, zero, magnitude) : magnitude;
}

Wide read_hexadecimal_integer(IrReader *reader, const IrType *type)
{
    Text text = peek_token(reader).text;
    if (!check_digit_count(reader, text) ||
        !(is_hexadecimal(text_drop(text, 3)) || fail_expecting(reader, "an integer")))
        return wide_zero((uint32_t)type->number);
    advance(reader);
    return hexadecimal_integer(reader->arena, text, (uint32_t)type->number);
}

Wide read_float(IrReader *reader, const IrType *type)
{
    Wide bits;
    if (!float_from_text(reader->arena, (FloatFormat)type->number, peek_token(reader).text, &bits))
        reader_fail(reader, reader->cursor, "this is not exactly a number of type %s",
                    ir_type_name(reader->types, type));
    advance(reader);
    return bits;
}
