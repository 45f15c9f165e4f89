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
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(table->arena, *words, more[i]);
}

static void put_number(const BtfTable *table, Buffer *out, uint32_t number, unsigned size)
{
    uint8_t bytes[sizeof number];
    for (unsigned i = 0; i < size; i++)
        bytes[table->is_big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
    put_bytes(out, bytes, size);
}

void btf_put_magic(const BtfTable *table, Buffer *out)
{
    put_number(table, out, MAGIC, 2);
    put_number(table, out, VERSION, 1);
    put_number(table, out, 0, 1);
}

void btf_put_words(const BtfTable *table, Buffer *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(table, out, words[i], 4);
}

static uint32_t bytes_of(const BtfType *type)
{
    return TYPE_BYTES + 4 * type->words.count;
}

void btf_put_table(const BtfTable *table, Buffer *out)
{
    uint32_t type_bytes = 0;
    for (uint32_t i = 0; i < table->types.count; i++)
        type_bytes += bytes_of(&table->types.items[i]);
    const uint32_t header[] = {HEADER_BYTES, 0, type_bytes, type_bytes, 1 + table->string_bytes};
    btf_put_magic(table, out);
    btf_put_words(table, out, header, COUNT_OF(header));
    for (uint32_t i = 0; i < table->types.count; i++) {
        const BtfType *type = &table->types.items[i];
        uint32_t info = (uint32_t)type->flag << 31 | (uint32_t)type->kind << 24 | type->item_count;
        btf_put_words(table, out, (const uint32_t[]){type->name, info, type->size_or_type}, 3);
        btf_put_words(table, out, type->words.items, type->words.count);
    }
    put_char(out, '\0');
    for (uint32_t i = 0; i < table->strings.count; i++) {
        put_text(out, table->strings.items[i]);
        put_char(out, '\0');
    }
}

uint32_t *btf_word_offsets(const BtfTable *table)
{
    uint32_t *offsets = ARENA_ARRAY(table->arena, uint32_t, 1 + (size_t)table->types.count);
    for (uint32_t i = 0, start = HEADER_BYTES; offsets && i < table->types.count; i++) {
        offsets[i + 1] = start + TYPE_BYTES;
        start += bytes_of(&table->types.items[i]);
    }
    return offsets;
}
