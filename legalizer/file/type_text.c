#include "legalizer/file/type_text.h"

static bool take_word(Text *rest, const char *word)
{
    if (!text_starts_with(*rest, word))
        return false;
    *rest = text_drop(*rest, strlen(word));
    while (text_starts_with(*rest, " "))
        *rest = text_drop(*rest, 1);
    return true;
}

static bool take_number(Text *rest, uint64_t most, uint64_t *number)
{
    Text digits = {rest->data, 0};
    while (digits.length < rest->length && is_digit(digits.data[digits.length]))
        digits.length++;
    *rest = text_drop(*rest, digits.length);
    return text_to_unsigned(digits, number) && *number <= most && take_word(rest, "");
}

static Type take_type(const DataLayout *layout, Text *rest)
{
    uint64_t lanes = 0, number = 0;
    bool has_brackets = take_word(rest, "<");
    bool is_scalable =
        has_brackets ? take_word(rest, "vscale") && take_word(rest, "x") : take_word(rest, "nx");
    if ((has_brackets || take_word(rest, "v")) &&
        (!take_number(rest, LIMIT_LANES, &lanes) || !lanes || (has_brackets && !take_word(rest, "x"))))
        return NO_TYPE;
    bool is_pointer = take_word(rest, "p");
    if ((!is_pointer && !take_word(rest, "s")) ||
        !take_number(rest, is_pointer ? LIMIT_ADDRESS_SPACE : LIMIT_VALUE_BITS, &number) ||
        (has_brackets && !take_word(rest, ">")))
        return NO_TYPE;
    Type element = is_pointer ? layout_pointer_type(layout, (uint32_t)number) : scalar_type(number);
    return is_scalable ? GISEL_SCALABLE_VECTOR(lanes, element) : GISEL_VECTOR(lanes, element);
}

Type read_type_text(Rules *rules, Text text)
{
    Text rest = text;
    Type type = take_type(&rules->module->layout, &rest);
    uint64_t bits;
    if (type_is_valid(type) && !rest.length)
        return type;
    if ((text_starts_with(text, "i") || text_starts_with(text, "f") || text_starts_with(text, "S")) &&
        text_to_unsigned(text_drop(text, 1), &bits))
        rules_fail(rules, "no type is named '%.*s'; the nearest is 's%llu'", TEXT_FORMAT(text),
                   (unsigned long long)bits);
    else
        rules_fail(rules, "'%.*s' is no type; write one such as s32, p0 or <4 x s8>, of up to %d bits",
                   TEXT_FORMAT(text), LIMIT_VALUE_BITS);
    return NO_TYPE;
}
