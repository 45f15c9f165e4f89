/* Splits the text of debug-information nodes into fields, and reads their numbers, flags and lists. */
#include "targets/bpf/btf/debug_info.h"

#include "support/limits.h"

#define FIELD(name, member) {name, sizeof(name) - 1, offsetof(DebugNode, member)}

/* The search is linear, so the most frequent fields come first. */
// clang-format off
static const struct {
    char name[sizeof "retainedNodes"];
    uint8_t length;
    uint16_t offset;
} fields[] = {
    FIELD("line", line),                    FIELD("name", name),
    FIELD("tag", tag),                      FIELD("file", file),
    FIELD("baseType", base_type),           FIELD("size", size),
    FIELD("offset", offset),                FIELD("value", value),
    FIELD("flags", flags),                  FIELD("elements", elements),
    FIELD("type", type),                    FIELD("types", types),
    FIELD("count", count),                  FIELD("encoding", encoding),
    FIELD("arg", argument),                 FIELD("var", variable),
    FIELD("spFlags", subprogram_flags),     FIELD("retainedNodes", retained_nodes),
    FIELD("annotations", annotations),      FIELD("discriminator", discriminator),
    FIELD("filename", filename),            FIELD("directory", directory),
    FIELD("source", source),
};
// clang-format on

DebugNode debug_node(Text node)
{
    DebugNode result = {0};
    for (Text rest = metadata_items(node); rest.length;) {
        Text name = metadata_take_name(&rest), value = metadata_next_item(&rest);
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            if (name.length == fields[i].length && name.data[0] == fields[i].name[0] &&
                memcmp(name.data, fields[i].name, name.length) == 0) {
                memcpy((char *)&result + fields[i].offset, &value, sizeof value);
                break;
            }
        }
    }
    return result;
}

DebugNode debug_node_at(const Module *module, Text value)
{
    return debug_node(metadata_resolve(module, value));
}

uint64_t debug_number(Text value)
{
    bool is_negative = text_starts_with(value, "-");
    uint64_t number;
    if (!text_to_unsigned(text_drop(value, is_negative), &number))
        return 0;
    return is_negative ? 0 - number : number;
}

uint64_t debug_type_bits(const Module *module, Text value)
{
    DebugNode node = debug_node_at(module, value);
    for (unsigned depth = 0; depth < LIMIT_NESTING; depth++) {
        bool is_alias =
            !node.size.length && !node.elements.length && !text_is(node.tag, "DW_TAG_pointer_type");
        if (!is_alias || !node.base_type.length)
            break;
        node = debug_node_at(module, node.base_type);
    }
    return debug_number(node.size);
}

bool debug_has_flag(Text flags, const char *flag)
{
    while (flags.length)
        for (Text words = text_split(&flags, '|'); words.length;)
            if (text_is(text_split(&words, ' '), flag))
                return true;
    return false;
}

Text debug_list(const Module *module, Text value)
{
    Text node = metadata_resolve(module, value);
    return text_starts_with(node, "!{") ? metadata_items(node) : TEXT("");
}
