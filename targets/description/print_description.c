/* Prints a target's description as YAML. The entries of its files, and those added later, become one file:
 * families are written out, and an entry that a later entry has replaced is left out. */
#include "targets/description/reader.h"

#include "mir/text/printer.h"

static void put_value(Buffer *out, const Field *field, bool is_in_flow)
{
    if (field->kind == FIELD_SCALAR) {
        put_yaml_scalar(out, field->text, is_in_flow);
        return;
    }
    put_char(out, field->kind == FIELD_MAP ? '{' : '[');
    FOR_EACH_FIELD (child, field) {
        if (field->kind == FIELD_MAP) {
            put_yaml_scalar(out, child->key, true);
            put_string(out, ": ");
        }
        put_value(out, child, true);
        put_string(out, child->next ? ", " : "");
    }
    put_char(out, field->kind == FIELD_MAP ? '}' : ']');
}

static void put_entry(Buffer *out, const Field *entry, bool is_item)
{
    put_string(out, is_item ? "  - " : "  ");
    if (!is_item) {
        put_yaml_scalar(out, entry->key, false);
        put_string(out, ": ");
    }
    put_value(out, entry, false);
    put_char(out, '\n');
}

static void note_names(Arena *arena, const RewriteTable *table, Table *names)
{
    for (uint32_t i = 0; i < table->rows.count; i++) {
        TableEntry *entry = table_insert(arena, names, text_of(rewrite_name(&table->rows.items[i])));
        if (entry)
            entry->value = (void *)table;
    }
}

/* Rewrites are printed in the order in which they are tried, so the highest layer comes first. */
static void put_rewrites(Buffer *out, Arena *arena, const RewriteTable *table, DescriptionEntries entries)
{
    Table unprinted = {0};
    note_names(arena, table, &unprinted);
    for (uint32_t end = entries.count, start; end; end = start) {
        for (start = end; start && entries.items[start - 1].layer == entries.items[end - 1].layer;)
            start--;
        for (uint32_t i = start; i < end; i++) {
            TableEntry *name = table_insert(arena, &unprinted, entries.items[i].field->key);
            if (name && name->value) {
                put_entry(out, entries.items[i].field, false);
                name->value = NULL;
            }
        }
    }
}

/* Prints the last entry of each key, at the position of the first, since the entries in between may refer to
 * the key. List items have no key, and are all printed. */
static void put_entries(Buffer *out, Arena *arena, DescriptionEntries entries)
{
    Table last = {0};
    for (uint32_t i = 0; i < entries.count; i++) {
        TableEntry *name = table_insert(arena, &last, entries.items[i].field->key);
        if (name)
            name->value = (void *)entries.items[i].field;
    }
    for (uint32_t i = 0; i < entries.count; i++) {
        const Field *field = entries.items[i].field;
        TableEntry *name = field->key.length ? table_insert(arena, &last, field->key) : NULL;
        if (!name) {
            put_entry(out, field, true);
        } else if (name->value) {
            put_entry(out, name->value, false);
            name->value = NULL;
        }
    }
}

void print_description(Buffer *out, const Target *target)
{
    Arena arena = arena_make(out->context);
    const Description *added = target->description;
    uint32_t file_count = target->files.count;
    RuleFile *files = ARENA_ARRAY(&arena, RuleFile, file_count);
    for (uint32_t i = 0; files && i < file_count; i++) {
        files[i].source =
            source_from_memory(&arena, target->files.items[i].name, text_of(target->files.items[i].text));
        files[i].root = files[i].source ? read_rule_document(&arena, files[i].source) : NULL;
    }
    if (target->patterns) {
        put_string(out, "data_layout: ");
        put_yaml_scalar(out, text_of(target->data_layout), false);
        put_char(out, '\n');
    }
    for (SectionName section = 0; section < SECTION_COUNT && !out->context->failed; section++) {
        DescriptionEntries entries = {0};
        /* Without a machine, only what a file has added is printed: every file gets the generic combines
         * anyway. */
        for (uint32_t i = 0; target->patterns && i < file_count; i++)
            list_entries(&arena, &files[i], section, i, &entries);
        for (uint32_t i = 0; added && i < added->entries.count; i++) {
            DescriptionEntry entry = added->entries.items[i];
            entry.layer += file_count;
            if (entry.section == section)
                ARRAY_PUSH(&arena, entries, entry);
        }
        if (entries.count)
            put_format(out, "%s:\n", section_keys[section]);
        if (section == SECTION_combines || (section == SECTION_patterns && target->patterns))
            put_rewrites(out, &arena, section == SECTION_combines ? target->combines : target->patterns,
                         entries);
        else
            put_entries(out, &arena, entries);
    }
    arena_clear(&arena);
}
