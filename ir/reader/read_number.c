/* Reads integer and floating-point literals. */
#include "ir/reader/reader.h"

#include "mir/float_text.h"
#include "support/limits.h"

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

Wide read_integer(IrReader *reader, const IrType *type)
{
    const IrToken *token = token_of(reader);
    uint32_t bits = (uint32_t)type->number;
    Wide value = wide_zero(bits);
    if (token->text.length > LIMIT_DIGITS) {
        reader_fail(reader, token->start, "this number is longer than the limit of %d digits", LIMIT_DIGITS);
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

Wide read_float(IrReader *reader, const IrType *type)
{
    const IrToken *token = token_of(reader);
    Wide bits;
    if (!float_from_text(reader->arena, (FloatFormat)type->number, token->text, &bits))
        reader_fail(reader, token->start, "this is not exactly a number of type %s",
                    ir_type_name(reader->types, type));
    advance(reader);
    return bits;
}
