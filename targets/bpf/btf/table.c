/* Stores the types and strings of .BTF, and writes the section: a header, the types, and the strings. */
#include "targets/bpf/btf/table.h"

enum { MAGIC = 0xeb9f, VERSION = 1, HEADER_BYTES = 24, TYPE_BYTES = 12 };
enum { LONGEST_IDENTIFIER = 511 }; /* The kernel's KSYM_NAME_LEN, without the terminator. */

uint32_t btf_string(BtfTable *table, Text text)
{
    TableEntry *entry = text.length ? table_insert(table->arena, &table->string_offsets, text) : NULL;
    if (entry && !entry->value && ARRAY_PUSH(table->arena, table->strings, text)) {
        entry->value = arena_duplicate(table->arena, &(uint32_t){1 + table->string_bytes}, sizeof(uint32_t));
        table->string_bytes += (uint32_t)text.length + 1;
    }
    return entry && entry->value ? *(const uint32_t *)entry->value : 0;
}

static bool fits_identifier(char character, size_t position)
{
    char lower = (char)(character | ('a' - 'A'));
    return (lower >= 'a' && lower <= 'z') || character == '_' || character == '.' ||
           (position && is_digit(character));
}

bool btf_is_identifier(Text name)
{
    size_t length = 0;
    while (length < name.length && fits_identifier(name.data[length], length))
        length++;
    return length == name.length && length <= LONGEST_IDENTIFIER;
}

uint32_t btf_identifier(BtfTable *table, Text name)
{
    if (btf_is_identifier(name))
        return btf_string(table, name);
    Buffer escaped = buffer_make(table->arena->context);
    for (size_t i = 0; i < MIN(name.length, LONGEST_IDENTIFIER); i++) {
        if (fits_identifier(name.data[i], i))
            put_char(&escaped, name.data[i]);
        else
            put_format(&escaped, "_%02X_", (unsigned char)name.data[i]);
    }
    name = text_copy(table->arena, (Text){escaped.data, MIN(escaped.length, LONGEST_IDENTIFIER)});
    buffer_release(&escaped);
    return btf_string(table, name);
}

BtfId btf_add(BtfTable *table, BtfType type)
{
    return ARRAY_PUSH(table->arena, table->types, type) ? table->types.count : 0;
}

void btf_replace(BtfTable *table, BtfId id, BtfType type)
{
    if (id)
        table->types.items[id - 1] = type;
}

void btf_append(BtfTable *table, BtfWords *words, const uint32_t *more, size_t count)
{
    if (!count || !ARRAY_RESERVE(table->arena, *words, words->count + count))
        return;
    memcpy(words->items + words->count, more, count * sizeof *more);
    words->count += (uint32_t)count;
}

void btf_put_magic(Object *object)
{
    object_put_value(object, (MCValue){.addend = MAGIC}, 2);
    object_put(object, (const uint8_t[]){VERSION, 0}, 2); /* No flags. */
}

void btf_put_words(Object *object, const uint32_t *words, size_t count)
{
    uint8_t *room = count ? object_grow(object, count * sizeof *words, false) : NULL;
    for (size_t i = 0; room && i < count; i++)
        store_number(object, room + i * sizeof *words, words[i], sizeof *words);
}

/* Writes a struct btf_type and its data. The second of each three words of a BTF_DATASEC is a symbol's
 * offset. */
static void put_type(Object *object, const BtfType *type)
{
    uint32_t info = (uint32_t)type->flag << 31 | (uint32_t)type->kind << 24 | type->item_count;
    btf_put_words(object, (const uint32_t[]){type->name, info, type->size_or_type}, 3);
    if (type->kind != BTF_DATASEC) {
        btf_put_words(object, type->words.items, type->words.count);
        return;
    }
    for (uint32_t i = 0; i < type->words.count; i++)
        object_put_value(object,
                         (MCValue){i % 3 == 1 ? type->symbols[i / 3] : NULL, NULL, type->words.items[i]}, 4);
}

void btf_put_table(Object *object, const BtfTable *table)
{
    uint32_t type_bytes = 0;
    for (uint32_t i = 0; i < table->types.count; i++)
        type_bytes += TYPE_BYTES + 4 * table->types.items[i].words.count;
    /* The header's size, and then the offset and the length of the types and of the strings. */
    const uint32_t header[] = {HEADER_BYTES, 0, type_bytes, type_bytes, 1 + table->string_bytes};
    btf_put_magic(object);
    btf_put_words(object, header, COUNT_OF(header));
    for (uint32_t i = 0; i < table->types.count; i++)
        put_type(object, &table->types.items[i]);
    object_fill(object, 0, 1);
    for (uint32_t i = 0; i < table->strings.count; i++) {
        object_put(object, table->strings.items[i].data, table->strings.items[i].length);
        object_fill(object, 0, 1);
    }
}
