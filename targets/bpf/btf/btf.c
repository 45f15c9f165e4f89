/* Collects and writes .BTF and .BTF.ext. The latter has a table of records each for functions, source lines
 * and CO-RE relocations. A table is grouped by the section of the code, and sorted by offset. */
#include "targets/bpf/btf/btf.h"

#include "targets/bpf/btf/declarations.h"
#include "targets/bpf/btf/lines.h"

enum { FUNCTION_RECORDS, LINE_RECORDS, CORE_RECORDS, RECORD_KINDS };

/* The sizes of struct bpf_func_info, bpf_line_info and bpf_core_relo. Each starts with a code offset. */
static const uint32_t record_words[RECORD_KINDS] = {2, 4, 4};

/* The header of .BTF.ext: 8 bytes with the magic number and the header's size, and then the offset and the
 * length of each table. */
enum { EXT_HEADER_BYTES = 8 + 8 * RECORD_KINDS };

typedef struct SectionRecords {
    BtfWords records[RECORD_KINDS];
} SectionRecords;

typedef struct KnownLine {
    BtfLine line;
    bool is_read, has_line;
} KnownLine;

typedef struct Btf {
    BtfTypes types;
    BtfLines lines;
    KnownLine *known_lines;         /* By MetadataReference; see find_line. */
    ARRAY(SectionRecords) sections; /* By Section.index. */
    SectionRecords inert_section;
} Btf;

/* Returns the object's BTF state, which is created on first use; NULL without memory. */
static Btf *btf_of(Object *object)
{
    if (object->target_state)
        return object->target_state;
    Btf *btf = object->target_state = ARENA_NEW(&object->arena, Btf);
    if (btf) {
        btf->types = (BtfTypes){{&object->arena}, object->module};
        btf->lines = (BtfLines){&btf->types.table, object->module};
    }
    return btf;
}

static BtfWords *records_of(Btf *btf, const Section *section, unsigned kind)
{
    while (btf->sections.count <= section->index)
        if (!ARRAY_PUSH(btf->types.table.arena, btf->sections, (SectionRecords){0}))
            return &btf->inert_section.records[kind];
    return &btf->sections.items[section->index].records[kind];
}

uint32_t btf_add_core_relocation(Object *object, MetadataReference type, Text access, uint32_t kind)
{
    Btf *btf = btf_of(object);
    if (!btf)
        return 0;
    BtfTable *table = &btf->types.table;
    BtfId id = btf_type(&btf->types, metadata_node(object->module, type));
    BTF_APPEND(table, records_of(btf, object->section, CORE_RECORDS), (uint32_t)object->section->size, id,
               btf_string(table, access), kind);
    return id;
}

/* The kernel refuses two records for one instruction, so the later wins. */
static void add_line_record(Btf *btf, BtfWords *records, uint32_t offset, BtfLine line)
{
    uint32_t size = record_words[LINE_RECORDS];
    if (records->count >= size && records->items[records->count - size] == offset)
        records->count -= size;
    BTF_APPEND(&btf->types.table, records, offset, line.file, line.text, line.line_and_column);
}

/* Describes a debug location; false if it has no line. Many instructions share a location, so each numbered
 * node is read only once. */
static bool find_line(Btf *btf, const Object *object, uint32_t debug_location, BtfLine *line)
{
    uint32_t node_count = object->module->metadata.count;
    if (!btf->known_lines)
        btf->known_lines = ARENA_ARRAY(btf->types.table.arena, KnownLine, (size_t)node_count + 1);
    KnownLine uncached = {0};
    KnownLine *known =
        btf->known_lines && debug_location <= node_count ? &btf->known_lines[debug_location] : &uncached;
    if (!known->is_read) {
        DebugLocation node = metadata_location(object_location_node(object, debug_location));
        *known = (KnownLine){.is_read = true, .has_line = node.line != 0};
        if (known->has_line)
            known->line = btf_line(&btf->lines, node.scope, node.line, node.column);
    }
    *line = known->line;
    return known->has_line;
}

/* The kernel wants a line at the start of each function. Code without a location keeps the previous line. */
static void add_lines(Btf *btf, const Object *object, const ObjectFunction *function)
{
    const ObjectSymbol *symbol = function->symbol;
    BtfWords *records = records_of(btf, symbol->section, LINE_RECORDS);
    DebugNode subprogram = debug_node(metadata_node(object->module, function->source->debug_info));
    BtfLine last = btf_line_in_file(&btf->lines, subprogram.file, debug_number(subprogram.line));
    add_line_record(btf, records, (uint32_t)symbol->value, last);
    for (uint32_t i = 0; i < function->location_count; i++) {
        const CodeLocation *location = &object->locations.items[function->first_location + i];
        BtfLine line;
        if (location->offset >= symbol->value + symbol->size ||
            !find_line(btf, object, location->debug_location, &line))
            continue;
        if (memcmp(&line, &last, sizeof line) != 0)
            add_line_record(btf, records, location->offset, line);
        last = line;
    }
}

static void add_functions(Btf *btf, const Object *object)
{
    for (uint32_t i = 0; i < object->functions.count && !object->context->failed; i++) {
        const ObjectFunction *function = &object->functions.items[i];
        if (!function->symbol->size)
            continue;
        BtfId id = btf_define_function(&btf->types, function->source);
        BTF_APPEND(&btf->types.table, records_of(btf, function->symbol->section, FUNCTION_RECORDS),
                   (uint32_t)function->symbol->value, id);
        add_lines(btf, object, function);
    }
}

/* Returns one table: the size of a record, and for each section its name, its number of records, and the
 * records. A table without records is empty. */
static BtfWords gather_records(Btf *btf, const Object *object, unsigned kind)
{
    BtfTable *table = &btf->types.table;
    BtfWords words = {0};
    for (uint32_t i = 0; i < btf->sections.count; i++) {
        const BtfWords *records = &btf->sections.items[i].records[kind];
        if (!records->count)
            continue;
        if (!words.count)
            BTF_APPEND(table, &words, 4 * record_words[kind]);
        BTF_APPEND(table, &words, btf_string(table, object->sections.items[i]->name),
                   records->count / record_words[kind]);
        btf_append(table, &words, records->items, records->count);
    }
    return words;
}

static void begin_btf_section(Object *object, Text name)
{
    object->section = object_section(object, NULL, name, SHT_PROGBITS, 0);
    if (object->section->size)
        object_fail(object, "the section %.*s is made from the debug information, and can hold nothing else",
                    TEXT_FORMAT(name));
    object_align(object, 4);
}

static void put_extension(Object *object, const BtfWords tables[RECORD_KINDS])
{
    btf_put_magic(object);
    btf_put_words(object, &(uint32_t){EXT_HEADER_BYTES}, 1);
    uint32_t offset = 0;
    for (unsigned kind = 0; kind < RECORD_KINDS; kind++) {
        btf_put_words(object, (const uint32_t[]){offset, 4 * tables[kind].count}, 2);
        offset += 4 * tables[kind].count;
    }
    for (unsigned kind = 0; kind < RECORD_KINDS; kind++)
        btf_put_words(object, tables[kind].items, tables[kind].count);
}

void btf_finish(Object *object)
{
    Btf *btf = module_has_debug_info(object->module) ? btf_of(object) : NULL;
    if (!btf)
        return;
    add_functions(btf, object);
    btf_complete_types(&btf->types);
    btf_declare_symbols(&btf->types, object);
    btf_complete_types(&btf->types);
    object->source_offset = 0;

    /* The records are gathered first, since they add the names of sections to the strings of .BTF. */
    BtfWords tables[RECORD_KINDS];
    for (unsigned kind = 0; kind < RECORD_KINDS; kind++)
        tables[kind] = gather_records(btf, object, kind);
    if (object->context->failed)
        return;
    begin_btf_section(object, TEXT(".BTF"));
    btf_put_table(object, &btf->types.table);
    if (tables[FUNCTION_RECORDS].count || tables[CORE_RECORDS].count) {
        begin_btf_section(object, TEXT(".BTF.ext"));
        put_extension(object, tables);
    }
}
