/* Scans the text of metadata nodes; see mir/metadata.h. */
#include "mir/metadata.h"

MetadataReference metadata_reference(Text text)
{
    uint64_t number;
    if (!text_starts_with(text, "!") || !text_to_unsigned(text_drop(text, 1), &number) || number >= INT32_MAX)
        return 0;
    return (MetadataReference)number + 1;
}

/* A node takes several bytes of text, so a number from this limit on arises only from gaps in the numbering.
 * Such numbers go to a hash table, so that the size of the array stays linear in the input. */
static bool is_sparse(const Module *module, uint64_t number)
{
    return number >= module->ir_text->text.length / sizeof "!0 = !{}";
}

bool metadata_define(Module *module, uint64_t number, Text node)
{
    if (is_sparse(module, number)) {
        const char *key = arena_duplicate(&module->arena, &number, sizeof number);
        TableEntry *entry =
            key ? table_insert(&module->arena, &module->sparse_metadata, (Text){key, sizeof number}) : NULL;
        if (!entry || entry->value)
            return false;
        entry->value = (void *)node.data;
        return true;
    }
    while (module->metadata.count <= number)
        if (!ARRAY_PUSH(&module->arena, module->metadata, NULL))
            return false;
    if (module->metadata.items[number])
        return false;
    module->metadata.items[number] = node.data;
    return true;
}

Text metadata_node(const Module *module, MetadataReference reference)
{
    if (!reference)
        return TEXT("");
    uint64_t number = reference - 1;
    const char *node =
        number < module->metadata.count
            ? module->metadata.items[number]
            : table_find(&module->sparse_metadata, (Text){(const char *)&number, sizeof number});
    return node ? text_between(node, module->ir_text->text.data + module->ir_text->text.length) : TEXT("");
}

static Text trim(Text text)
{
    while (text.length && (unsigned char)text.data[0] <= ' ')
        text = text_drop(text, 1);
    while (text.length && (unsigned char)text.data[text.length - 1] <= ' ')
        text.length--;
    return text;
}

Text metadata_items(Text node)
{
    size_t i = 0;
    while (i < node.length && node.data[i] != '(' && node.data[i] != '{')
        i++;
    return text_drop(node, i + 1);
}

/* Takes the text up to the next comma outside brackets and strings. The closing bracket empties `rest`. */
Text metadata_next_item(Text *rest)
{
    static const bool is_delimiter[UINT8_MAX + 1] = {['('] = 1, [')'] = 1, ['{'] = 1, ['}'] = 1,
                                                     ['['] = 1, [']'] = 1, [','] = 1};
    size_t end = 0, depth = 0;
    for (bool in_string = false; end < rest->length; end++) {
        char character = rest->data[end];
        if (character == '"')
            in_string = !in_string;
        else if (in_string || !is_delimiter[(uint8_t)character])
            continue;
        else if (character == '(' || character == '{' || character == '[')
            depth++;
        else if (!depth)
            break;
        else if (character != ',')
            depth--;
    }
    Text item = {rest->data, end};
    *rest = end < rest->length && rest->data[end] == ',' ? text_drop(*rest, end + 1) : TEXT("");
    return trim(item);
}

Text metadata_take_name(Text *item)
{
    Text name = trim(text_split(item, ':'));
    *item = trim(*item);
    return name;
}

Text metadata_field(Text node, const char *name)
{
    for (Text rest = metadata_items(node); rest.length;) {
        Text value = metadata_next_item(&rest);
        if (text_is(metadata_take_name(&value), name))
            return value;
    }
    return TEXT("");
}

Text metadata_element(Text node, size_t index)
{
    Text rest = metadata_items(node);
    for (; index && rest.length; index--)
        metadata_next_item(&rest);
    return metadata_next_item(&rest);
}

Text metadata_resolve(const Module *module, Text value)
{
    if (value.length < 2 || value.data[0] != '!' || value.data[1] == '"')
        return TEXT("");
    return is_digit(value.data[1]) ? metadata_node(module, metadata_reference(value)) : value;
}

Text metadata_string(Arena *arena, Text value)
{
    value = text_drop(value, text_starts_with(value, "!"));
    if (value.length < 2 || value.data[0] != '"')
        return TEXT("");
    return text_unescape(arena, (Text){value.data + 1, value.length - 2});
}

static Text follow(const Module *module, Text node, const char *field)
{
    return metadata_resolve(module, metadata_field(node, field));
}

SourcePosition metadata_position(const Module *module, Text location)
{
    SourcePosition position = {0};
    text_to_unsigned(metadata_field(location, "line"), &position.line);
    text_to_unsigned(metadata_field(location, "column"), &position.column);
    Text name = metadata_field(follow(module, follow(module, location, "scope"), "file"), "filename");
    if (name.length >= 2)
        position.file = (Text){name.data + 1, name.length - 2};
    return position;
}
