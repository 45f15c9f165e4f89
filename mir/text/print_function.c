/* Prints the YAML document of a function, with llc's order of keys and layout. A value that gisel does not
 * use comes from `kept`: the Field that the function was read from, or NULL. */
#include "mir/text/printer.h"

/* llc breaks a line within braces or brackets once it has passed this column. */
enum { WRAP_COLUMN = 70 };

typedef struct DocumentPrinter {
    Printer printer;
    Arena arena;
    Buffer entry; /* The current `{ ... }` entry, which is buffered so that its columns can be counted. */
    size_t line_start; /* The offset in `entry` of its last line. */
} DocumentPrinter;

static Text truth(bool value)
{
    return value ? TEXT("true") : TEXT("false");
}

static bool is_true(const Field *field)
{
    return field && text_is(field->text, "true");
}

static bool is_default_value(const Field *field, Text fallback)
{
    if (field->kind != FIELD_SCALAR)
        return !field->first && fallback.length;
    return !field->text.length || text_equal(field->text, fallback);
}

/* Prints `key: value`, unless the value is empty, or is the default and the output is simplified. */
static inline void put_value(const Printer *printer, const YamlKey *key, Text value, unsigned indent)
{
    if (!value.length || (printer->simplify && text_equal(value, key->fallback)))
        return;
    char *at = begin_writing(printer->out, value.length);
    if (at)
        end_writing(printer->out,
                    WRITE_LITERAL(write_text(write_yaml_key(at, key->name, indent), value), "\n"));
}

static void put_number_line(Buffer *out, Text key, uint64_t value, unsigned indent)
{
    put_yaml_key(out, key, indent);
    put_unsigned(out, value);
    put_char(out, '\n');
}

/* Prints the key of a list. Returns false if the list is empty, and so is complete already. */
static bool begin_list(const Printer *printer, const YamlKey *key, uint32_t count)
{
    if (!count) {
        put_value(printer, key, key->fallback, 0);
        return false;
    }
    put_text(printer->out, key->name);
    put_string(printer->out, ":\n");
    return true;
}

static void begin_entry(DocumentPrinter *document, const char *start)
{
    document->entry.length = document->line_start = 0;
    put_string(&document->entry, start);
}

static void put_separator(DocumentPrinter *document, size_t indent)
{
    Buffer *entry = &document->entry;
    put_string(entry, ", ");
    if (entry->length - document->line_start > WRAP_COLUMN) {
        put_char(entry, '\n');
        document->line_start = entry->length;
        put_repeated(entry, ' ', indent);
    }
}

/* Starts a key of the current entry. Returns the buffer for its value, or NULL if the key is omitted. */
static inline Buffer *entry_key(DocumentPrinter *document, Text key, bool is_default)
{
    if (is_default && document->printer.simplify)
        return NULL;
    put_separator(document, sizeof "  - { " - 1);
    put_text(&document->entry, key);
    put_string(&document->entry, ": ");
    return &document->entry;
}

static inline void entry_text(DocumentPrinter *document, Text key, Text value, bool is_default)
{
    if (entry_key(document, key, is_default))
        put_text(&document->entry, value);
}

/* Adds a key to the current entry, with its value from `map` as it was read, or else with `fallback`. */
static void entry_kept(DocumentPrinter *document, const Field *map, Text key, Text fallback)
{
    const Field *field = field_find(map, key);
    if (field && !is_default_value(field, fallback))
        put_yaml_flow(entry_key(document, key, false), field);
    else if (fallback.length)
        entry_text(document, key, fallback, true);
}

static void end_entry(DocumentPrinter *document, const char *end)
{
    put_string(&document->entry, end);
    put_bytes(document->printer.out, document->entry.data, document->entry.length);
}

/* Prints the entry of a register that was read with a hint or flags. An allocation hint that names a virtual
 * register is dropped once the registers have been renumbered. */
static void put_register_with_notes(DocumentPrinter *document, Register reg, Text class_name,
                                    const Field *kept)
{
    const Field *hint = field_find(kept, TEXT("preferred-register"));
    bool is_stale = hint && text_starts_with(hint->text, "%") && !document->printer.function->keeps_numbers;
    begin_entry(document, "  - { id: ");
    const RegisterSpelling *spelling = &document->printer.spellings[reg];
    put_bytes(&document->entry, spelling->text + 1, spelling->length - 1U); /* The id has no `%`. */
    entry_text(document, TEXT("class"), class_name, false);
    entry_kept(document, is_stale ? NULL : kept, TEXT("preferred-register"), TEXT("''"));
    entry_kept(document, kept, TEXT("flags"), TEXT("[  ]"));
    end_entry(document, " }\n");
}

/* Prints the `registers:` list. It is a large part of the output, so the usual entry is written directly,
 * without the `entry` buffer. */
static void put_registers(DocumentPrinter *document)
{
    const Printer printer = document->printer;
    const Function *function = printer.function;
    char *at = begin_writing(printer.out, 0);
    if (!at)
        return;
    for (uint32_t i = 0; i < printer.numbered_count; i++) {
        Register reg = printer.numbered[i];
        Text class_name = register_constraint_name(function->target, &function->registers.items[reg]);
        if (reg < function->register_notes.count && function->register_notes.items[reg].yaml) {
            end_writing(printer.out, at);
            put_register_with_notes(document, reg, class_name, function->register_notes.items[reg].yaml);
            at = resume_writing(printer.out);
            continue;
        }
        const RegisterSpelling *spelling = &printer.spellings[reg];
        at = WRITE_LITERAL(at, "  - { id: ");
        memcpy(at, spelling->text + 1, sizeof spelling->text - 1); /* The id has no `%`. */
        at = write_checked(printer.out, WRITE_LITERAL(at + spelling->length - 1, ", class: "), class_name);
        at = printer.simplify ? WRITE_LITERAL(at, " }\n")
                              : WRITE_LITERAL(at, ", preferred-register: '', flags: [  ] }\n");
    }
    end_writing(printer.out, at);
}

static void put_live_ins(const Printer *printer)
{
    const Function *function = printer->function;
    for (uint32_t i = 0; i < function->live_ins.count; i++) {
        Register copy = live_in_copy(function, &function->live_ins.items[i]);
        char *at = begin_writing(printer->out, 0);
        if (!at)
            return;
        at = write_register(printer, WRITE_LITERAL(at, "  - { reg: '"), function->live_ins.items[i].physical);
        if (copy || !printer->simplify)
            at = WRITE_LITERAL(at, "', virtual-reg: '");
        end_writing(printer->out, WRITE_LITERAL(copy ? write_register(printer, at, copy) : at, "' }\n"));
    }
}

static void put_frame_object(DocumentPrinter *document, const FrameObject *object, uint32_t id, bool is_fixed)
{
    Buffer *entry = &document->entry;
    begin_entry(document, "  - { id: ");
    put_unsigned(entry, id);
    if (!is_fixed && entry_key(document, TEXT("name"), !object->name.length))
        put_yaml_scalar(entry, object->name, false);
    if (object->is_variable_sized)
        entry_text(document, TEXT("type"), TEXT("variable-sized"), false);
    else
        entry_text(document, TEXT("type"), object->is_spill_slot ? TEXT("spill-slot") : TEXT("default"),
                   !object->is_spill_slot);
    if (entry_key(document, TEXT("offset"), !object->offset))
        put_signed(entry, object->offset);
    if (!object->is_variable_sized && entry_key(document, TEXT("size"), is_fixed && !object->size))
        put_unsigned(entry, object->size);
    put_unsigned(entry_key(document, TEXT("alignment"), false), MAX(object->alignment, 1));
    entry_kept(document, object->yaml, TEXT("stack-id"), TEXT("default"));
    if (is_fixed && !object->is_spill_slot) {
        entry_text(document, TEXT("isImmutable"), truth(object->is_immutable), !object->is_immutable);
        entry_text(document, TEXT("isAliased"), truth(object->is_aliased), !object->is_aliased);
    }
    for (const YamlKey *key = object_keys; key->name.length; key++)
        entry_kept(document, object->yaml, key->name, key->fallback);
    end_entry(document, " }\n");
}

static void put_constants(const Printer *printer)
{
    Buffer *out = printer->out;
    for (uint32_t i = 0; i < printer->function->constant_pool.count; i++) {
        const PoolConstant *constant = &printer->function->constant_pool.items[i];
        put_string(out, "  - ");
        put_number_line(out, TEXT("id"), i, 0);
        put_yaml_key(out, TEXT("value"), 4);
        put_yaml_scalar(out, constant->text, false);
        put_char(out, '\n');
        if (constant->alignment)
            put_number_line(out, TEXT("alignment"), constant->alignment, 4);
        put_value(printer, &(YamlKey){TEXT("isTargetSpecific"), truth(false)},
                  truth(constant->is_target_specific), 4);
    }
}

static void put_jump_tables(DocumentPrinter *document, const Field *kept)
{
    static const char start[] = "      blocks:          [ ";
    const Printer *printer = &document->printer;
    Buffer *out = printer->out;
    const Field *kind = field_find(kept, TEXT("kind"));
    put_yaml_key(out, TEXT("kind"), 2);
    bool is_relative = is_for_dynamic_linker(printer->function->module);
    put_yaml_scalar(out, kind ? kind->text : text_of(is_relative ? "label-difference32" : "block-address"),
                    false);
    put_string(out, "\n  entries:\n");
    for (uint32_t i = 0; i < printer->function->jump_tables.count; i++) {
        const JumpTable *table = &printer->function->jump_tables.items[i];
        put_string(out, "    - ");
        put_number_line(out, TEXT("id"), i, 0);
        begin_entry(document, start);
        for (uint32_t j = 0; j < table->count; j++) {
            if (j)
                put_separator(document, sizeof start - 1);
            char *at = begin_writing(&document->entry, 0);
            if (!at)
                return;
            at = write_block_reference(printer, WRITE_LITERAL(at, "'"), table->blocks[j]);
            end_writing(&document->entry, WRITE_LITERAL(at, "'"));
        }
        end_entry(document, " ]\n");
    }
}

static uint64_t largest_alignment(const Function *function, const Field *kept)
{
    uint64_t largest = 1;
    /* A foreign target may need more alignment than its objects show, so its input value is a minimum. */
    if (kept && (function->keeps_numbers || function->target->foreign))
        text_to_unsigned(kept->text, &largest);
    for (uint32_t i = 0; i < function->stack.count; i++)
        largest = MAX(largest, function->stack.items[i].alignment);
    return MAX(largest, 1);
}

/* Returns the value to print for noPhis or noVRegs, where `holds` says whether the property is true. llc sets
 * these only after SSA form ends, even if they hold earlier. An untouched function keeps an explicit
 * `false`. */
static bool printed_property(const Function *function, const Field *kept, bool holds)
{
    return holds && (function->keeps_numbers ? !kept || is_true(kept) : function->has_left_ssa);
}

/* Returns false, and prints nothing, if the function has no stack protector. */
static bool put_stack_protector(const Printer *printer, const YamlKey *key, unsigned indent)
{
    const FrameObject *objects = printer->function->stack.items,
                      *protector = frame_protector(printer->function);
    if (!protector)
        return false;
    Text name = is_plain_name(protector->name) ? protector->name : TEXT("");
    put_yaml_key(printer->out, key->name, indent);
    put_format(printer->out, "'%%stack.%u%s%.*s'\n", (unsigned)(protector - objects), name.length ? "." : "",
               TEXT_FORMAT(name));
    return true;
}

static void put_keys(DocumentPrinter *document, const YamlKey *keys, const Field *map, unsigned indent);

static void put_key(DocumentPrinter *document, const YamlKey *key, const Field *kept, unsigned indent)
{
    const Printer *printer = &document->printer;
    const Function *function = printer->function;
    Buffer *out = printer->out;
    Text value = {0};
    if (key->role == KEY_STACK_PROTECTOR && put_stack_protector(printer, key, indent))
        return;
    switch (key->role) {
    case KEY_KEPT:
    case KEY_STACK_PROTECTOR:
    case KEY_POSITION:
        if (kept && !is_default_value(kept, key->fallback) &&
            (key->role != KEY_POSITION || function->keeps_numbers))
            put_yaml_field(out, kept, indent);
        else
            value = key->fallback;
        break;
    case KEY_FLAG: value = truth(*(const bool *)((const char *)function + key->offset)); break;
    case KEY_NO_PHIS: value = truth(printed_property(function, kept, !document->printer.has_phis)); break;
    case KEY_IS_SSA: value = truth(!function->has_left_ssa); break;
    case KEY_NO_VIRTUAL_REGISTERS:
        value = truth(printed_property(function, kept,
                                       !document->printer.numbered_count && !function->register_names.count));
        break;
    case KEY_HAS_FAKE_USES: value = truth(document->printer.has_fake_uses); break;
    case KEY_ADJUSTS_STACK: value = truth(function->has_calls || is_true(kept)); break;
    case KEY_ALIGNMENT: put_number_line(out, key->name, MAX(function->alignment, 1), indent); break;
    case KEY_FRAME_SIZE:
        if (function->frame_size)
            put_number_line(out, key->name, function->frame_size, indent);
        else
            value = key->fallback;
        break;
    case KEY_LARGEST_ALIGNMENT:
        put_number_line(out, key->name, largest_alignment(function, kept), indent);
        break;
    case KEY_NAME:
        put_yaml_key(out, key->name, indent);
        put_yaml_scalar(out, function->symbol->name, false);
        put_char(out, '\n');
        break;
    case KEY_REGISTERS:
        if (begin_list(printer, key, document->printer.numbered_count))
            put_registers(document);
        break;
    case KEY_LIVE_INS:
        if (begin_list(printer, key, function->live_ins.count))
            put_live_ins(printer);
        break;
    case KEY_FRAME:
        begin_list(printer, key, 1);
        put_keys(document, frame_keys, kept, 2);
        break;
    case KEY_FIXED_STACK:
        begin_list(printer, key, function->fixed_stack.count);
        for (uint32_t i = 0; i < function->fixed_stack.count; i++)
            put_frame_object(document, &function->fixed_stack.items[i], i, true);
        break;
    case KEY_STACK:
        begin_list(printer, key, function->stack.count);
        for (uint32_t i = 0; i < function->stack.count; i++)
            put_frame_object(document, &function->stack.items[i], i, false);
        break;
    case KEY_CONSTANTS:
        if (begin_list(printer, key, function->constant_pool.count))
            put_constants(printer);
        break;
    case KEY_JUMP_TABLES:
        if (begin_list(printer, key, function->jump_tables.count))
            put_jump_tables(document, kept);
        break;
    case KEY_BODY:
        put_string(out, "body:             |\n");
        put_body(printer, &document->arena);
        break;
    }
    put_value(printer, key, value, indent);
}

static void put_keys(DocumentPrinter *document, const YamlKey *keys, const Field *map, unsigned indent)
{
    for (const YamlKey *key = keys; key->name.length; key++)
        put_key(document, key, field_find(map, key->name), indent);
}

void print_function(Buffer *out, Function *function, bool simplify)
{
    DocumentPrinter document = {.printer = {.out = out, .function = function, .simplify = simplify},
                                .arena = arena_make(function->context),
                                .entry = buffer_make(function->context)};
    if (number_function(&document.printer, &document.arena)) {
        put_string(out, "---\n");
        put_keys(&document, function_keys, function->yaml, 0);
        put_string(out, "...\n");
    }
    buffer_release(&document.entry);
    arena_clear(&document.arena);
}
