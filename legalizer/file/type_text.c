/* Reads a type as rule files and command lines write it. */
#include "legalizer/file/type_text.h"

/* If the text starts with `word`, consumes it and any spaces after it. */
static bool accept_word(Text *rest, const char *word)
{
    if (!text_starts_with(*rest, word))
        return false;
    *rest = text_drop(*rest, strlen(word));
    while (text_starts_with(*rest, " "))
        *rest = text_drop(*rest, 1);
    return true;
}

static bool accept_number(Text *rest, uint64_t most, uint64_t *number)
{
    Text digits = {rest->data, 0};
    while (digits.length < rest->length && is_digit(digits.data[digits.length]))
        digits.length++;
    *rest = text_drop(*rest, digits.length);
    return text_to_unsigned(digits, number) && *number <= most && accept_word(rest, "");
}

/* type    = element | "<" ["vscale" "x"] lanes "x" element ">" | ["nx"] "v" lanes element
 * element = "s" bits | "p" address-space */
static Type parse_type(const DataLayout *layout, Text *rest)
{
    uint64_t lanes = 0, number = 0;
    bool has_brackets = accept_word(rest, "<");
    bool is_scalable =
        has_brackets ? accept_word(rest, "vscale") && accept_word(rest, "x") : accept_word(rest, "nx");
    bool is_vector = has_brackets || accept_word(rest, "v");
    if (is_vector && (!accept_number(rest, LIMIT_LANES, &lanes) || !lanes))
        return NO_TYPE;
    if (has_brackets && !accept_word(rest, "x"))
        return NO_TYPE;
    bool is_pointer = accept_word(rest, "p");
    if (!is_pointer && !accept_word(rest, "s"))
        return NO_TYPE;
    if (!accept_number(rest, is_pointer ? LIMIT_ADDRESS_SPACE : LIMIT_VALUE_BITS, &number) ||
        (has_brackets && !accept_word(rest, ">")))
        return NO_TYPE;
    Type element = is_pointer ? layout_pointer_type(layout, (uint32_t)number) : scalar_type(number);
    return is_scalable ? GISEL_SCALABLE_VECTOR(lanes, element) : GISEL_VECTOR(lanes, element);
}

Type read_type_text(Rules *rules, Text text)
{
    Text rest = text;
    Type type = parse_type(&rules->module->layout, &rest);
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
