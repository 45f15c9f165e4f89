/* Spells and recognizes the names of run-time routines. */
#include "mir/libcalls.h"

/* How a placeholder spells one type: %i and %f as GCC's machine modes for integers and floats, %n as a size
 * in bytes, and %m as libm's suffix. */
typedef struct TypeSpelling {
    char placeholder;
    const char *text;
    uint8_t bits; /* 0 for long double, whose size depends on the target. */
    FloatFormat format;
} TypeSpelling;

// clang-format off
static const TypeSpelling spellings[] = {
    {'i', "si", 32}, {'i', "di", 64}, {'i', "ti", 128},
    {'n', "1", 8}, {'n', "2", 16}, {'n', "4", 32}, {'n', "8", 64}, {'n', "16", 128},
    {'f', "hf", 16, FLOAT_HALF}, {'f', "bf", 16, FLOAT_BFLOAT}, {'f', "sf", 32, FLOAT_SINGLE},
    {'f', "df", 64, FLOAT_DOUBLE}, {'f', "tf", 128, FLOAT_QUAD},
    {'m', "f16", 16, FLOAT_HALF}, {'m', "f", 32, FLOAT_SINGLE}, {'m', "", 64, FLOAT_DOUBLE},
    {'m', "f128", 128, FLOAT_QUAD}, {'m', "l", 0},
};
// clang-format on

/* Returns the placeholder's spelling of the type, or NULL. A low-level type has no float format, so the first
 * row of its size is taken. */
static const char *spell_type(const Target *target, char placeholder, Type type)
{
    if (placeholder == 'm' && type == s128 && target->has_quad_long_double)
        return "l";
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].placeholder == placeholder && spellings[i].bits == type_bits(type))
            return type_is_scalar(type) ? spellings[i].text : NULL;
    return NULL;
}

const char *libcall_spell(Module *module, const char *pattern, Type a, Type b)
{
    char name[40]; /* More than the longest name in libcalls.def. */
    char *end = name;
    for (Type type = a; *pattern; pattern++) {
        if (*pattern != '%') {
            *end++ = *pattern;
            continue;
        }
        const char *text = spell_type(module->target, *++pattern, type);
        if (!text)
            return NULL;
        while (*text)
            *end++ = *text++;
        type = b;
    }
    const char *known = table_find(&module->libcall_names, text_between(name, end));
    if (known)
        return known;
    Text copy = text_copy(&module->arena, text_between(name, end));
    TableEntry *entry = table_insert(&module->arena, &module->libcall_names, copy);
    if (!entry)
        return NULL;
    entry->value = (void *)copy.data;
    return copy.data;
}

/* Backtracks over the spellings of each placeholder, with one level of recursion for each. */
bool libcall_match(const char *pattern, Text name, FloatFormat long_double, uint32_t *bits,
                   FloatFormat *formats)
{
    for (; *pattern && *pattern != '%'; pattern++, name = text_drop(name, 1))
        if (!name.length || name.data[0] != *pattern)
            return false;
    if (!*pattern)
        return !name.length;
    for (const TypeSpelling *type = spellings; type < spellings + COUNT_OF(spellings); type++) {
        if (type->placeholder != pattern[1] || !text_starts_with(name, type->text) ||
            !libcall_match(pattern + 2, text_drop(name, strlen(type->text)), long_double, bits + 1,
                           formats + 1))
            continue;
        uint32_t long_double_bits = long_double == FLOAT_QUAD ? 128 : 64;
        *bits = type->bits ? type->bits : long_double_bits;
        *formats = type->bits ? type->format : long_double;
        return true;
    }
    return false;
}
