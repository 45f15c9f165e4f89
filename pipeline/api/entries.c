/* Passes the arguments of an API call to the description reader, as an entry of a rule file. */
#include "pipeline/api/entries.h"

#include <stdio.h>

/* Builds the fields that a rule file would have for the entry, and passes them to the description reader.
 * Diagnostics point into a synthetic file with the name and each text on a line of its own. */
static bool add_entry(Description *d, SectionName section, const char *name, const EntryKey *keys,
                      size_t count, bool is_map)
{
    Field *fields = ARENA_ARRAY(d->arena, Field, count + 1);
    if (!fields)
        return false;
    Buffer text = buffer_make(d->context);
    Field *entry = fields, **link = &entry->first;
    *entry = (Field){.key = text_copy(d->arena, text_of(name)), .kind = FIELD_MAP};
    put_text(&text, entry->key);
    for (uint32_t i = 0, line = 0; i < count; i++) {
        if (!keys[i].text)
            continue;
        put_char(&text, '\n');
        Field *field = *link = &fields[i + 1];
        *field = (Field){
            .key = text_of(keys[i].key), .text = text_copy(d->arena, text_of(keys[i].text)), .line = ++line};
        field->offset = field->key_offset = (uint32_t)text.length;
        put_text(&text, field->text);
        link = &field->next;
    }
    if (!is_map)
        *entry = (Field){.key = entry->key, .text = fields[1].text, .offset = fields[1].offset, .line = 1};
    Source file = {"<api>", text_copy(d->arena, (Text){text.data, text.length})};
    buffer_release(&text);
    const Source *kept = arena_duplicate(d->arena, &file, sizeof file);
    return !d->context->failed && description_read_entry(d, section, kept, entry);
}

bool add_text_entry(Description *d, SectionName section, const char *name, const char *text)
{
    return add_entry(d, section, name, &(EntryKey){"", text ? text : ""}, 1, false);
}

bool add_map_entry(Description *d, SectionName section, const char *name, const EntryKey *keys, size_t count)
{
    return add_entry(d, section, name, keys, count, true);
}

const char *number_text(Description *d, uint64_t number)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    return text_copy(d->arena, text_of(digits)).data;
}
