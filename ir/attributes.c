/* The rows of attributes.def, and searches in them and in attribute lists. */
#include "ir/attributes.h"

#include "ir/ir.h"
#include "ir/keywords.h"

#define SAME NULL /* In attributes.def: the text is that of the row above. */

const AttributeRow attribute_rows[] = {
    {TEXT_INITIALIZER("")}, /* NO_KEYWORD */
#define WORD(section, name, treatment, role, fact, text) \
    {TEXT_INITIALIZER(#name), text, 0, OF_##section, TREATMENT_##treatment},
#define NAME(section, name, treatment, property, text)
#include "ir/attributes.def"
#undef WORD
#undef NAME
#define WORD(section, name, treatment, role, fact, text)
#define NAME(section, name, treatment, property, text) \
    {TEXT_INITIALIZER(name), text, property, OF_##section, TREATMENT_##treatment},
#include "ir/attributes.def"
#undef WORD
#undef NAME
};

/* A * at the start or the end of the pattern stands for any text. */
static bool matches(Text pattern, Text name)
{
    size_t fixed = pattern.length - 1;
    if (pattern.data[0] == '*')
        return name.length >= fixed &&
               text_equal(text_drop(name, name.length - fixed), text_drop(pattern, 1));
    if (pattern.data[fixed] == '*')
        return name.length >= fixed && memcmp(name.data, pattern.data, fixed) == 0;
    return text_equal(pattern, name);
}

const AttributeRow *find_attribute_row(AttributeSection section, Text name)
{
    for (size_t i = LAST_ATTRIBUTE_KEYWORD + 1; i < COUNT_OF(attribute_rows); i++)
        if (attribute_rows[i].section == section && matches(attribute_rows[i].name, name))
            return &attribute_rows[i];
    return NULL;
}

IrAttribute ir_attribute_make(const AttributeRow *row, Text key, uint32_t offset)
{
    IrAttribute attribute = {.row = row, .key = key, .value = TEXT(""), .offset = offset};
    if (row->treatment == TREATMENT_REFUSED) {
        while (!row->text)
            row--;
        attribute.advice = row->text;
    }
    return attribute;
}

const IrAttribute *ir_find_attribute(const IrAttribute *list, Text key)
{
    while (list && !(list->row->section == OF_STRING && text_equal(list->key, key)))
        list = list->next;
    return list;
}

Text ir_attribute_value(const IrAttribute *list, const char *key)
{
    const IrAttribute *attribute = ir_find_attribute(list, text_of(key));
    return attribute ? attribute->value : TEXT("");
}

const IrAttribute *ir_find_refusal(const IrAttribute *list)
{
    while (list && !list->advice)
        list = list->next;
    return list;
}

const char *ir_describe_refusal(Arena *arena, const IrAttribute *attribute)
{
    static const struct {
        const char *before, *after;
    } quotes[] = {
        [OF_METADATA] = {"the metadata !", ""},
        [OF_CONVENTION] = {"the calling convention ", ""},
        [OF_PARAMETER] = {"the attribute ", ""},
        [OF_FUNCTION] = {"the attribute ", ""},
        [OF_STRING] = {"the attribute \"", "\""},
        [OF_GLOBAL] = {"the attribute ", ""},
        [OF_BUNDLE] = {"the operand bundle \"", "\""},
        [OF_FLAG] = {"the module flag \"", "\""},
        [OF_LIST] = {"the metadata !", ""},
    };
    uint8_t section = attribute->row->section;
    return arena_format(arena, "%s%.*s%s is not supported; %s", quotes[section].before,
                        TEXT_FORMAT(attribute->key), quotes[section].after, attribute->advice)
        .data;
}
