/* Writes the DWARF line table from the !dbg locations of the IR. Section numbers refer to DWARF 4; the line
 * table is in 6.2. Debuggers find a line table only through .debug_info, so there is also one compile unit
 * with the names and addresses of the functions. Types, variables and inlined calls are not described:
 * inlined code has its own lines, under the name of the function that holds it. */
#include "codegen/mc/dwarf.h"
#include "codegen/mc/listing.h"
#include "codegen/mc/syntax.h"

typedef struct LineRow {
    uint32_t offset; /* In the function's section. */
    uint32_t file, line, column;
    bool ends_prologue;
} LineRow;

typedef struct LineSequence {
    const ObjectSymbol *function;
    Text name; /* In the source. */
    uint32_t first_row;
} LineSequence;

typedef struct LineTable {
    Text unit_name, directory; /* Of the first function's compile unit. */
    ARRAY(Text) files;         /* Entry i is file i + 1. */
    Table files_by_path, files_by_scope;
    ARRAY(LineSequence) sequences;
    ARRAY(LineRow) rows;
    uint32_t last_location;
    bool is_in_prologue;
} LineTable;

/* ---- Collecting rows ---- */

/* Returns the metadata node that a field of `node` refers to. */
static Text follow(const Object *object, Text node, const char *field)
{
    return metadata_resolve(object->module, metadata_field(node, field));
}

/* DWARF ends a string at a NUL. */
static Text string_field(Object *object, Text node, const char *field)
{
    Text text = metadata_string(&object->arena, metadata_field(node, field));
    return text_split(&text, '\0');
}

static uint32_t number_field(Text node, const char *field)
{
    uint64_t number;
    return text_to_unsigned(metadata_field(node, field), &number) && number <= INT32_MAX ? (uint32_t)number
                                                                                         : 0;
}

/* Stores `number` in the table under `key`, and returns `number`. */
static uint32_t remember(Object *object, Table *table, Text key, uint32_t number)
{
    TableEntry *entry = table_insert(&object->arena, table, text_copy(&object->arena, key));
    if (entry)
        entry->value = arena_duplicate(&object->arena, &number, sizeof number);
    return number;
}

/* Returns the number of the scope's file, and adds the file to the table if it is new. A path in the table is
 * absolute, or relative to the unit's directory. */
static uint32_t file_number(Object *object, Text scope)
{
    LineTable *table = object->lines;
    Text file = follow(object, scope, "file");
    Text path = string_field(object, file, "filename"), directory = string_field(object, file, "directory");
    path = path.length ? path : TEXT("<unknown>");
    if (path.data[0] != '/' && directory.length && !text_equal(directory, table->directory))
        path = arena_format(&object->arena, "%.*s/%.*s", TEXT_FORMAT(directory), TEXT_FORMAT(path));
    const uint32_t *known = table_find(&table->files_by_path, path);
    if (known || !ARRAY_PUSH(&object->arena, table->files, path))
        return known ? *known : 0;
    if (object->listing) {
        put_format(object->listing, "\t.file %u ", table->files.count);
        print_quoted(object->listing, path);
        put_char(object->listing, '\n');
    }
    return remember(object, &table->files_by_path, path, table->files.count);
}

/* `scope` is the text of a reference, such as !12. */
static uint32_t file_of_scope(Object *object, Text scope)
{
    Table *cache = &object->lines->files_by_scope;
    const uint32_t *known = table_find(cache, scope);
    return known
               ? *known
               : remember(object, cache, scope, file_number(object, metadata_resolve(object->module, scope)));
}

static void add_row(Object *object, LineRow row)
{
    row.offset = (uint32_t)object->section->size;
    row.column = row.column <= UINT16_MAX ? row.column : 0; /* Assemblers take no more. */
    ARRAY_PUSH(&object->arena, object->lines->rows, row);
    if (object->listing)
        put_format(object->listing, "\t.loc %u %u %u%s\n", row.file, row.line, row.column,
                   row.ends_prologue ? " prologue_end" : "");
}

bool lines_begin_function(Object *object, const Function *function)
{
    if (!object->mc->has_line_tables || !function->symbol->debug_info)
        return false;
    Text subprogram = metadata_node(object->module, function->symbol->debug_info),
         unit = follow(object, subprogram, "unit");
    if (text_is(metadata_field(unit, "emissionKind"), "NoDebug"))
        return false;
    if (!object->lines) {
        Text file = follow(object, unit, "file");
        LineTable fresh = {string_field(object, file, "filename"), string_field(object, file, "directory")};
        object->lines = arena_duplicate(&object->arena, &fresh, sizeof fresh);
    }
    LineTable *table = object->lines;
    if (!table || !ARRAY_PUSH(&object->arena, table->sequences,
                              (LineSequence){object_symbol_for(object, function->symbol),
                                             string_field(object, subprogram, "name"), table->rows.count}))
        return false;
    uint32_t line = number_field(subprogram, "scopeLine");
    add_row(object, (LineRow){.file = file_number(object, subprogram),
                              .line = line ? line : number_field(subprogram, "line")});
    table->last_location = 0;
    table->is_in_prologue = true;
    return true;
}

/* Adds a row if the instruction's location differs from the last. An instruction without a location continues
 * the previous row. At the start of a block, the previous row describes another block, so the first location
 * in this block is used instead. */
void lines_note_instruction(Object *object, const Instruction *instruction)
{
    LineTable *table = object->lines;
    const Instruction *located = instruction;
    if (!instruction->previous && instruction->block->previous)
        while (!located->origin.debug_location && located->next)
            located = located->next;
    uint32_t location = located->origin.debug_location;
    if (!location || location == table->last_location ||
        (table->is_in_prologue && (instruction->flags & FLAG_FRAME_SETUP)))
        return;
    DebugLocation node = metadata_location(debug_location_node(object->function, location));
    LineRow row = {.file = file_of_scope(object, node.scope),
                   .line = node.line <= INT32_MAX ? (uint32_t)node.line : 0,
                   .column = node.column <= INT32_MAX ? (uint32_t)node.column : 0};
    row.ends_prologue = table->is_in_prologue && row.line;
    table->is_in_prologue &= !row.ends_prologue;
    table->last_location = location;
    add_row(object, row);
}

/* ---- .debug_line ---- */

enum {
    DWARF_VERSION = 4,
    LNS_ADVANCE_PC = 2,
    LNS_ADVANCE_LINE,
    LNS_SET_FILE,
    LNS_SET_COLUMN,
    LNS_SET_PROLOGUE_END = 10,
    LNE_END_SEQUENCE = 1,
    LNE_SET_ADDRESS,
    /* A special opcode is OPCODE_BASE + (lines - LINE_BASE) + LINE_RANGE * bytes. */
    OPCODE_BASE = 13,
    LINE_BASE = -3,
    LINE_RANGE = 12,
};

static void put_number(Object *object, uint64_t value, unsigned size)
{
    object_put_value(object, (MCValue){.addend = (int64_t)value}, size);
}

static void put_c_text(Object *object, Text text)
{
    object_put(object, text.data, text.length);
    put_number(object, 0, 1);
}

/* Writes the address relative to the section's symbol, since the linker may resolve the function's own symbol
 * to another definition. */
static void put_code_address(Object *object, const ObjectSymbol *function, uint64_t offset)
{
    object_put_value(object, (MCValue){function->section->symbol, NULL, (int64_t)(function->value + offset)},
                     object_address_size(object));
}

/* Writes the opcodes that take the line state machine from the row `last` to `row`. */
static void put_row(Buffer *out, const LineRow *last, const LineRow *row)
{
    if (row->file != last->file) {
        put_char(out, LNS_SET_FILE);
        put_uleb128(out, row->file);
    }
    if (row->column != last->column) {
        put_char(out, LNS_SET_COLUMN);
        put_uleb128(out, row->column);
    }
    if (row->ends_prologue)
        put_char(out, LNS_SET_PROLOGUE_END);
    int64_t lines = (int64_t)row->line - last->line, bytes = row->offset - last->offset;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        put_char(out, LNS_ADVANCE_LINE);
        put_sleb128(out, lines);
        lines = 0;
    }
    if (OPCODE_BASE + lines - LINE_BASE + LINE_RANGE * bytes > UINT8_MAX) {
        put_char(out, LNS_ADVANCE_PC);
        put_uleb128(out, (uint64_t)bytes);
        bytes = 0;
    }
    put_char(out, (char)(OPCODE_BASE + lines - LINE_BASE + LINE_RANGE * bytes));
}

static void put_sequence(Object *object, const LineSequence *sequence, uint32_t end_row, Buffer *bytes)
{
    const ObjectSymbol *function = sequence->function;
    /* An extended opcode is a zero byte, the length of the rest, and then the opcode with its operands. */
    object_put(object, (const uint8_t[]){0, (uint8_t)(1 + object_address_size(object)), LNE_SET_ADDRESS}, 3);
    put_code_address(object, function, 0);
    const LineRow *last = &(LineRow){(uint32_t)function->value, .file = 1, .line = 1};
    for (const LineRow *row = object->lines->rows.items + sequence->first_row;
         row < object->lines->rows.items + end_row; last = row++)
        put_row(bytes, last, row);
    put_char(bytes, LNS_ADVANCE_PC);
    put_uleb128(bytes, function->value + function->size - last->offset);
    put_bytes(bytes, (const uint8_t[]){0, 1, LNE_END_SEQUENCE}, 3);
    flush_bytes(object, bytes);
}

/* Writes the header of section 6.2.4, and then a sequence for each function. finish_length fills in the
 * lengths of the unit and of the header, which start as zero. */
static void put_line_program(Object *object)
{
    static const uint8_t parameters[] = {
        1,
        1,
        1, /* minimum_instruction_length, maximum_operations_per_instruction and default_is_stmt */
        (uint8_t)LINE_BASE,
        LINE_RANGE,
        OPCODE_BASE,
        0,
        1,
        1,
        1,
        1,
        0,
        0,
        0,
        1,
        0,
        0,
        1, /* The last 12 entries are standard_opcode_lengths: the operand counts of opcodes 1 to 12. */
        0, /* There are no include directories. */
    };
    const LineTable *table = object->lines;
    uint64_t start = object->section->size;
    put_number(object, 0, 4);
    put_number(object, DWARF_VERSION, 2);
    uint64_t header = object->section->size;
    put_number(object, 0, 4);
    object_put(object, parameters, sizeof parameters);
    for (uint32_t i = 0; i < table->files.count; i++) {
        put_c_text(object, table->files.items[i]);
        object_fill(object, 0, 3); /* No directory, time or size. */
    }
    put_number(object, 0, 1);
    finish_length(object, header);
    Buffer bytes = buffer_make(object->context);
    for (uint32_t i = 0; i < table->sequences.count; i++)
        put_sequence(object, &table->sequences.items[i],
                     i + 1 < table->sequences.count ? table->sequences.items[i + 1].first_row
                                                    : table->rows.count,
                     &bytes);
    buffer_release(&bytes);
    finish_length(object, start);
}

/* ---- .debug_info ---- */

enum { UNIT_ABBREVIATION = 1, FUNCTION_ABBREVIATION };

/* Each abbreviation has a code, a tag, whether it has children, and pairs of an attribute and its form. */
// clang-format off
static const uint8_t abbreviations[] = {
    UNIT_ABBREVIATION, 0x11, 1,     /* DW_TAG_compile_unit */
    0x25, 0x08,                     /* DW_AT_producer, DW_FORM_string */
    0x03, 0x08,                     /* DW_AT_name, DW_FORM_string */
    0x1b, 0x08,                     /* DW_AT_comp_dir, DW_FORM_string */
    0x10, 0x17,                     /* DW_AT_stmt_list, DW_FORM_sec_offset */
    0x11, 0x01,                     /* DW_AT_low_pc, DW_FORM_addr */
    0x55, 0x17,                     /* DW_AT_ranges, DW_FORM_sec_offset */
    0, 0,
    FUNCTION_ABBREVIATION, 0x2e, 0, /* DW_TAG_subprogram */
    0x03, 0x08,                     /* DW_AT_name, DW_FORM_string */
    0x6e, 0x08,                     /* DW_AT_linkage_name, DW_FORM_string */
    0x3f, 0x0c,                     /* DW_AT_external, DW_FORM_flag */
    0x11, 0x01,                     /* DW_AT_low_pc, DW_FORM_addr */
    0x12, 0x06,                     /* DW_AT_high_pc, DW_FORM_data4 */
    0, 0,
    0,
};
// clang-format on

/* Returns the place in the section at which this unit's part starts. */
static MCValue begin_section(Object *object, const char *name)
{
    enter_section(object, object_standard_section(object, name));
    return (MCValue){object->section->symbol, NULL, (int64_t)object->section->size};
}

static void put_ranges(Object *object)
{
    const LineTable *table = object->lines;
    for (const LineSequence *at = table->sequences.items;
         at < table->sequences.items + table->sequences.count; at++) {
        if (at->function->size) { /* An empty range at address 0 would end the list. */
            put_code_address(object, at->function, 0);
            put_code_address(object, at->function, at->function->size);
        }
    }
    object_fill(object, 0, 2 * (uint64_t)object_address_size(object));
}

/* Writes the compile unit: its header (section 7.5.1.1), and then entries in the forms of `abbreviations`. */
static void put_unit(Object *object, MCValue abbreviation_table, MCValue lines, MCValue ranges)
{
    const LineTable *table = object->lines;
    uint64_t start = object->section->size;
    put_number(object, 0, 4);
    put_number(object, DWARF_VERSION, 2);
    object_put_value(object, abbreviation_table, 4);
    put_number(object, object_address_size(object), 1);
    put_number(object, UNIT_ABBREVIATION, 1);
    put_c_text(object, TEXT("gisel"));
    put_c_text(object, table->unit_name);
    put_c_text(object, table->directory);
    object_put_value(object, lines, 4);
    put_number(object, 0, object_address_size(object)); /* The base of the ranges. */
    object_put_value(object, ranges, 4);
    for (const LineSequence *at = table->sequences.items;
         at < table->sequences.items + table->sequences.count; at++) {
        put_number(object, FUNCTION_ABBREVIATION, 1);
        put_c_text(object, at->name.length ? at->name : at->function->name);
        put_c_text(object, at->function->name);
        put_number(object, at->function->binding != STB_LOCAL, 1);
        put_code_address(object, at->function, 0);
        put_number(object, at->function->size, 4);
    }
    put_number(object, 0, 1);
    finish_length(object, start);
}

void lines_finish(Object *object)
{
    if (!object->lines || object->context->failed)
        return;
    MCValue lines = begin_section(object, ".debug_line");
    if (!object->listing) /* An assembler fills the section from the directives. */
        put_line_program(object);
    MCValue abbreviation_table = begin_section(object, ".debug_abbrev");
    object_put(object, abbreviations, sizeof abbreviations);
    list_data(object, 1);
    MCValue ranges = begin_section(object, ".debug_ranges");
    put_ranges(object);
    list_data(object, object_address_size(object));
    begin_section(object, ".debug_info");
    put_unit(object, abbreviation_table, lines, ranges);
    list_data(object, 1);
}
