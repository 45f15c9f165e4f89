/* Scans the text of metadata nodes; see mir/metadata.h. */
#include "mir/metadata.h"

MetadataReference metadata_reference(Text text)
{
    if (text.length < 2 || text.data[0] != '!')
        return 0;
    uint64_t number = 0;
    for (size_t i = 1; i < text.length; i++) {
        number = number * 10 + (uint64_t)(text.data[i] - '0');
        if (!is_digit(text.data[i]) || number >= INT32_MAX)
            return 0;
    }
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

static inline Text trim(Text text)
{
    while (text.length && (unsigned char)text.data[0] <= ' ')
        text = (Text){text.data + 1, text.length - 1};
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
                                                     ['['] = 1, [']'] = 1, [','] = 1, ['"'] = 1};
    Text text = *rest;
    size_t end = 0;
    for (size_t depth = 0; end < text.length; end++) {
        char character = text.data[end];
        if (!is_delimiter[(uint8_t)character])
            continue;
        if (character == '"') {
            const char *quote = memchr(text.data + end + 1, '"', text.length - end - 1);
            end = quote ? (size_t)(quote - text.data) : text.length - 1;
        } else if (character == '(' || character == '{' || character == '[') {
            depth++;
        } else if (!depth) {
            break;
        } else if (character != ',') {
            depth--;
        }
    }
    *rest = end < text.length && text.data[end] == ',' ? text_drop(text, end + 1) : TEXT("");
    return trim((Text){text.data, end});
}

Text metadata_take_name(Text *rest)
{
    const char *at = rest->data, *end = at + rest->length;
    while (at < end && (unsigned char)*at <= ' ')
        at++;
    const char *start = at;
    while (at < end && (unsigned char)((*at | 0x20) - 'a') < 26)
        at++;
    Text name = text_between(start, at);
    while (at < end && (unsigned char)*at <= ' ')
        at++;
    if (at == end || *at != ':')
        return TEXT("");
    *rest = text_between(at + 1, end);
    return name;
}

/* If the item is `name: value`, gives the value. Unlike metadata_take_name, this seldom has to look past the
 * first letter. */
static inline bool is_field(Text item, Text name, Text *value)
{
    if (item.length <= name.length || item.data[0] != name.data[0] ||
        memcmp(item.data, name.data, name.length) != 0)
        return false;
    Text rest = trim(text_drop(item, name.length));
    if (!text_starts_with(rest, ":"))
        return false;
    *value = trim(text_drop(rest, 1));
    return true;
}

Text metadata_field(Text node, const char *name)
{
    Text wanted = text_of(name), value;
    for (Text rest = metadata_items(node); rest.length;)
        if (is_field(metadata_next_item(&rest), wanted, &value))
            return value;
    return TEXT("");
}

DebugLocation metadata_location(Text node)
{
    Text line = {0}, column = {0};
    DebugLocation location = {.scope = TEXT("")};
    for (Text rest = metadata_items(node);
         rest.length && !(line.length && column.length && location.scope.length);) {
        Text item = metadata_next_item(&rest);
        if (!is_field(item, TEXT("line"), &line) && !is_field(item, TEXT("column"), &column))
            is_field(item, TEXT("scope"), &location.scope);
    }
    text_to_unsigned(line, &location.line);
    text_to_unsigned(column, &location.column);
    return location;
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
    DebugLocation fields = metadata_location(location);
    SourcePosition position = {.line = fields.line, .column = fields.column};
    Text name = metadata_field(follow(module, metadata_resolve(module, fields.scope), "file"), "filename");
    if (name.length >= 2)
        position.file = (Text){name.data + 1, name.length - 2};
    return position;
}
