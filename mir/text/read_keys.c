/* Reads the YAML keys of a MIR function: its properties, registers, live-ins, stack objects, constants and
 * jump tables. The keys that gisel does not use stay in the tree, for the printer. */
#include "mir/text/parser.h"

#include "support/limits.h"

#include <strings.h>

static bool fail_in(MirParser *parser, const Field *field, const char *what)
{
    return fail(parser->context, (Location){parser->file, field->offset}, "expected %s", what);
}

static bool is_null(const Field *field)
{
    return !field || (field->kind == FIELD_SCALAR && !field->text.length);
}

static bool has_kind(MirParser *parser, const Field *field, FieldKind kind)
{
    static const char *const nouns[] = {"a single value", "a list", "keys with values"};
    return is_null(field) || field->kind == kind || fail_in(parser, field, nouns[kind]);
}

/* Moves the cursor into a scalar. Returns false if the field is absent or empty, and after an error. */
static inline bool enter(MirParser *parser, const Field *field)
{
    if (is_null(field) || !has_kind(parser, field, FIELD_SCALAR))
        return false;
    parser->scalar = field;
    skip_to(parser, field->text.data);
    return true;
}

/* Requires that the cursor has reached the end of the scalar. */
static void leave(MirParser *parser)
{
    if (*parser->at)
        parser_expected(parser, "the end of the value");
}

/* The read_* functions for values return 0 or false for an absent field. */
static inline uint64_t read_unsigned(MirParser *parser, const Field *field, uint64_t most)
{
    uint64_t value = 0;
    if (enter(parser, field) && parse_unsigned(parser, most, &value))
        leave(parser);
    return value;
}

static uint64_t read_alignment(MirParser *parser, const Field *field)
{
    uint64_t value = 0;
    if (enter(parser, field) && !accept_word(parser, "0") && parse_alignment(parser, &value))
        leave(parser);
    return value;
}

static int64_t read_offset(MirParser *parser, const Field *field)
{
    uint64_t magnitude = 0;
    if (!enter(parser, field))
        return 0;
    bool is_negative = accept(parser, "-");
    if (parse_unsigned(parser, LIMIT_OBJECT_BYTES, &magnitude))
        leave(parser);
    return is_negative ? -(int64_t)magnitude : (int64_t)magnitude;
}

/* Reads a YAML boolean, and rewrites the field as `true` or `false` for the printer. In `words`, the odd
 * entries are true. */
static bool read_bool(MirParser *parser, Field *field)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!enter(parser, field))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(field->text.data, words[i]) == 0) {
            field->text = text_of(words[i % 2]);
            field->is_quoted = false;
            return i % 2;
        }
    }
    return fail_in(parser, field, "true or false");
}

static Register read_register(MirParser *parser, const Field *field, bool wants_virtual)
{
    Register reg = NO_REGISTER;
    if (enter(parser, field) && parse_register(parser, &reg))
        leave(parser);
    if (!is_null(field) && !(wants_virtual ? is_virtual(reg) : is_physical(reg)))
        fail_in(parser, field, wants_virtual ? "a virtual register" : "a physical register");
    return reg;
}

/* Returns the position of the row with this name, or -1. The table may be NULL. Files mostly have their keys
 * in the order of the table, so the search starts at `expected`, which is at most the number of rows. */
static inline int find_key(const YamlKey *keys, int expected, Text name)
{
    for (int i = expected; keys && keys[i].name.length; i++)
        if (text_equal(keys[i].name, name))
            return i;
    for (int i = 0; i < expected; i++)
        if (text_equal(keys[i].name, name))
            return i;
    return -1;
}

/* Stores each field of the map in `sorted`, which starts zeroed, at the index of its key in `keys`. Refuses a
 * repeated key, and one that is neither in `keys` nor in `ignored`. */
static bool index_fields_by_key(MirParser *parser, const Field *map, const YamlKey *keys,
                                const YamlKey *ignored, Field **sorted)
{
    if (!has_kind(parser, map, FIELD_MAP))
        return false;
    int expected = 0;
    FOR_EACH_FIELD (field, map) {
        int position = find_key(keys, expected, field->key);
        Location location = {parser->file, field->key_offset};
        if (position < 0 && find_key(ignored, 0, field->key) < 0)
            return fail(parser->context, location, "unknown key '%.*s'", TEXT_FORMAT(field->key));
        if (position < 0 ? field_find(map, field->key) != field : sorted[position] != NULL)
            return fail(parser->context, location, "the key '%.*s' stands twice", TEXT_FORMAT(field->key));
        if (position >= 0) {
            sorted[position] = field;
            expected = position + 1;
        }
    }
    return true;
}

#define KEY(name) {TEXT_INITIALIZER(name)}

static bool read_id(MirParser *parser, const Field *entry, const Field *field, const NumberMap *map,
                    uint32_t *id)
{
    if (is_null(field))
        return fail_in(parser, entry, "an entry with an 'id'");
    *id = (uint32_t)read_unsigned(parser, field, INT32_MAX);
    if (number_map_find(map, *id))
        fail(parser->context, (Location){parser->file, field->offset}, "the id %u stands twice", *id);
    return !parser->context->failed;
}

static bool add_id(MirParser *parser, const Field *entry, const Field *field, NumberMap *map)
{
    uint32_t id = 0;
    return read_id(parser, entry, field, map, &id) && number_map_add(parser, map, id);
}

static void read_register_entry(MirParser *parser, const Field *entry)
{
    enum { ID, CLASS, PREFERRED, FLAGS, COUNT };
    static const YamlKey keys[] = {KEY("id"), KEY("class"), KEY("preferred-register"), KEY("flags"), {{0}}};
    Field *fields[COUNT] = {0};
    uint32_t id = 0;
    if (!index_fields_by_key(parser, entry, keys, NULL, fields) ||
        !read_id(parser, entry, fields[ID], &parser->registers, &id))
        return;
    Register reg = add_numbered_register(parser, id);
    if (reg && enter(parser, fields[CLASS]) && constrain_register(parser, reg, take_word(parser)))
        leave(parser);
    if (reg && (!is_null(fields[PREFERRED]) || (fields[FLAGS] && fields[FLAGS]->first)))
        parser->function->register_notes.items[reg].yaml = entry;
}

static void read_live_in(MirParser *parser, const Field *entry)
{
    enum { PHYSICAL_REGISTER, VIRTUAL_REGISTER, COUNT };
    static const YamlKey keys[] = {KEY("reg"), KEY("virtual-reg"), {{0}}};
    Field *fields[COUNT] = {0};
    if (!index_fields_by_key(parser, entry, keys, NULL, fields))
        return;
    LiveIn live_in = {.physical = read_register(parser, fields[PHYSICAL_REGISTER], false)};
    live_in.copy = read_register(parser, fields[VIRTUAL_REGISTER], true);
    if (!live_in.physical)
        fail_in(parser, entry, "an entry with a 'reg'");
    ARRAY_PUSH(&parser->function->arena, parser->function->live_ins, live_in);
}

static FrameObject read_frame_object(MirParser *parser, const Field *entry, NumberMap *ids)
{
    enum { ID, NAME, TYPE, OFFSET, SIZE, ALIGNMENT, STACK_ID, IMMUTABLE, ALIASED, COUNT };
    static const YamlKey keys[] = {
        KEY("id"),        KEY("name"),     KEY("type"),        KEY("offset"),    KEY("size"),
        KEY("alignment"), KEY("stack-id"), KEY("isImmutable"), KEY("isAliased"), {{0}}};
    Field *fields[COUNT] = {0};
    FrameObject object = {.yaml = entry};
    if (!index_fields_by_key(parser, entry, keys, object_keys, fields) ||
        !add_id(parser, entry, fields[ID], ids))
        return object;
    if (enter(parser, fields[NAME]))
        object.name = fields[NAME]->text;
    if (enter(parser, fields[TYPE])) {
        object.is_spill_slot = text_is(fields[TYPE]->text, "spill-slot");
        object.is_variable_sized = text_is(fields[TYPE]->text, "variable-sized");
        if (!object.is_spill_slot && !object.is_variable_sized && !text_is(fields[TYPE]->text, "default"))
            fail_in(parser, fields[TYPE], "default, spill-slot or variable-sized");
    }
    object.offset = read_offset(parser, fields[OFFSET]);
    object.size = read_unsigned(parser, fields[SIZE], LIMIT_OBJECT_BYTES);
    uint64_t alignment = read_alignment(parser, fields[ALIGNMENT]);
    object.alignment = MAX(alignment, 1);
    object.is_immutable = read_bool(parser, fields[IMMUTABLE]);
    object.is_aliased = read_bool(parser, fields[ALIASED]);
    return object;
}

static void read_stack_object(MirParser *parser, const Field *entry)
{
    FrameObject object = read_frame_object(parser, entry, &parser->stack);
    ARRAY_PUSH(&parser->function->arena, parser->function->stack, object);
}

static void read_fixed_object(MirParser *parser, const Field *entry)
{
    FrameObject object = read_frame_object(parser, entry, &parser->fixed_stack);
    ARRAY_PUSH(&parser->function->arena, parser->function->fixed_stack, object);
}

/* Computes the bytes of a number, or of an array or vector of numbers of whole bytes, so that the interpreter
 * can load them. Any other constant is left without bytes. */
static void read_constant_bytes(MirParser *parser, PoolConstant *constant)
{
    ARRAY(uint8_t) bytes = {0};
    bool is_list = *parser->at == '<' || *parser->at == '[';
    if (is_list) { /* Skip the type, and the bracket that opens the elements. */
        const char *end = parser->at + strcspn(parser->at, ">]");
        skip_to(parser, *end ? end + 1 : end);
        if (!accept(parser, "<") && !accept(parser, "["))
            return;
    }
    do {
        Operand number;
        const char *after_type = parser->at + word_at(parser->at).length;
        char first = after_type[*after_type == ' ' ? 1 : 0]; /* Tells a number from undef or an expression. */
        if (!starts_typed_number(parser->at) || !(is_digit(first) || first == '-') ||
            !parse_typed_number(parser, &number) || (is_list && number.wide.bits % 8))
            return;
        uint32_t size = (number.wide.bits + 7) / 8;
        for (uint32_t i = 0; i < size; i++) {
            uint32_t byte = parser->module->layout.is_big_endian ? size - 1 - i : i;
            if (!ARRAY_PUSH(&parser->function->arena, bytes,
                            (uint8_t)(wide_word(number.wide, byte / 8) >> byte % 8 * 8)))
                return;
        }
    } while (is_list && accept(parser, ","));
    constant->bytes = bytes.items;
    constant->size = bytes.count;
}

static void read_constant(MirParser *parser, const Field *entry)
{
    enum { ID, VALUE, ALIGNMENT, TARGET_SPECIFIC, COUNT };
    static const YamlKey keys[] = {KEY("id"), KEY("value"), KEY("alignment"), KEY("isTargetSpecific"), {{0}}};
    Field *fields[COUNT] = {0};
    if (!index_fields_by_key(parser, entry, keys, NULL, fields) ||
        !add_id(parser, entry, fields[ID], &parser->constants))
        return;
    PoolConstant constant = {.alignment = read_alignment(parser, fields[ALIGNMENT])};
    constant.is_target_specific = read_bool(parser, fields[TARGET_SPECIFIC]);
    if (!enter(parser, fields[VALUE])) {
        fail_in(parser, entry, "an entry with a 'value'");
        return;
    }
    constant.text = fields[VALUE]->text;
    read_constant_bytes(parser, &constant);
    ARRAY_PUSH(&parser->function->arena, parser->function->constant_pool, constant);
}

static void read_jump_table(MirParser *parser, const Field *entry)
{
    enum { ID, BLOCKS, COUNT };
    static const YamlKey keys[] = {KEY("id"), KEY("blocks"), {{0}}};
    Field *fields[COUNT] = {0};
    Function *function = parser->function;
    ARRAY(Block *) blocks = {0};
    if (!index_fields_by_key(parser, entry, keys, NULL, fields) ||
        !add_id(parser, entry, fields[ID], &parser->jump_tables) ||
        !has_kind(parser, fields[BLOCKS], FIELD_LIST))
        return;
    FOR_EACH_FIELD (field, fields[BLOCKS]) {
        Block *block = NULL;
        if (!enter(parser, field))
            fail_in(parser, field, "a block");
        if (parser->context->failed || !parse_block_reference(parser, &block))
            return;
        leave(parser);
        ARRAY_PUSH(&function->arena, blocks, block);
    }
    ARRAY_PUSH(&function->arena, function->jump_tables,
               (JumpTable){.blocks = blocks.items, .count = blocks.count});
}

static void read_list(MirParser *parser, const Field *list, void (*read_entry)(MirParser *, const Field *))
{
    if (!has_kind(parser, list, FIELD_LIST))
        return;
    FOR_EACH_FIELD (entry, list)
        if (!parser->context->failed)
            read_entry(parser, entry);
}

static void read_jump_tables(MirParser *parser, const Field *map)
{
    enum { KIND, ENTRIES, COUNT };
    static const YamlKey keys[] = {KEY("kind"), KEY("entries"), {{0}}};
    Field *fields[COUNT] = {0};
    if (index_fields_by_key(parser, map, keys, NULL, fields) && has_kind(parser, fields[KIND], FIELD_SCALAR))
        read_list(parser, fields[ENTRIES], read_jump_table);
}

/* The printer renumbers blocks and stack objects, so references to them in a kept value are rewritten to
 * match. LIMIT_YAML_NESTING bounds the recursion. */
static void renumber_references(MirParser *parser, Field *field)
{
    static const char *const prefixes[] = {"%bb.", "%stack.", "%fixed-stack."};
    Function *function = parser->function;
    FOR_EACH_FIELD (child, field)
        renumber_references(parser, child);
    for (size_t i = 0; i < COUNT_OF(prefixes) && text_starts_with(field->text, "%"); i++) {
        Operand operand;
        if (!text_starts_with(field->text, prefixes[i]) || !enter(parser, field) ||
            !parse_operand(parser, GISEL_NO_OPCODE, &operand))
            continue;
        Text name = operand.kind == OPERAND_STACK ? function->stack.items[operand.index].name : TEXT("");
        uint32_t index = operand.kind == OPERAND_BLOCK ? operand.block->id : operand.index;
        field->text = is_plain_name(name)
                          ? arena_format(&function->arena, "%s%u.%s", prefixes[i], index, name.data)
                          : arena_format(&function->arena, "%s%u", prefixes[i], index);
    }
}

static void read_stack_protector(MirParser *parser, Field *field)
{
    Operand object;
    if (text_starts_with(field->text, "%stack.") && enter(parser, field) &&
        parse_operand(parser, GISEL_NO_OPCODE, &object) && object.kind == OPERAND_STACK)
        parser->function->stack.items[object.index].is_protector = true;
    else
        renumber_references(parser, field);
}

/* Converts a savePoint or restorePoint from LLVM 21's single block to LLVM 22's list of `point` entries. */
static void update_point(MirParser *parser, Field *field)
{
    if (!field || field->kind != FIELD_SCALAR || is_null(field))
        return;
    Field *added = ARENA_ARRAY(&parser->function->arena, Field, 2);
    if (!added)
        return;
    added[0] = (Field){.kind = FIELD_MAP, .first = &added[1]};
    added[1] = (Field){.key = TEXT("point"), .text = field->text, .offset = field->offset, .is_quoted = true};
    *field = (Field){.kind = FIELD_LIST, .first = added, .next = field->next, .key = field->key};
}

/* Converts the keys of older LLVM releases to their present names and forms. */
static void update_old_keys(MirParser *parser, Field *map)
{
    FOR_EACH_FIELD (field, map) {
        if (text_is(field->key, "hasEHCatchret"))
            field->key = TEXT("hasEHContTarget");
        if (text_is(field->key, "savePoint") || text_is(field->key, "restorePoint"))
            update_point(parser, field);
    }
}

static void read_key(MirParser *parser, const YamlKey *key, Field *field)
{
    Function *function = parser->function;
    switch (key->role) {
    case KEY_KEPT:
        if (text_is(key->fallback, "false"))
            read_bool(parser, field);
        renumber_references(parser, field);
        break;
    case KEY_FLAG: *(bool *)((char *)function + key->offset) = read_bool(parser, field); break;
    case KEY_IS_SSA: function->has_left_ssa = !read_bool(parser, field); break;
    case KEY_NO_PHIS:
    case KEY_NO_VIRTUAL_REGISTERS:
    case KEY_HAS_FAKE_USES:
    case KEY_ADJUSTS_STACK: read_bool(parser, field); break;
    case KEY_ALIGNMENT: function->alignment = (uint32_t)MIN(read_alignment(parser, field), 1U << 31); break;
    case KEY_LARGEST_ALIGNMENT: read_alignment(parser, field); break;
    case KEY_STACK_PROTECTOR: read_stack_protector(parser, field); break;
    case KEY_FRAME_SIZE: function->frame_size = read_unsigned(parser, field, UINT64_MAX); break;
    case KEY_REGISTERS: read_list(parser, field, read_register_entry); break;
    case KEY_LIVE_INS: read_list(parser, field, read_live_in); break;
    case KEY_FIXED_STACK: read_list(parser, field, read_fixed_object); break;
    case KEY_STACK: read_list(parser, field, read_stack_object); break;
    case KEY_CONSTANTS: read_list(parser, field, read_constant); break;
    case KEY_JUMP_TABLES: read_jump_tables(parser, field); break;
    default: break;
    }
}

/* Reads the keys in llc's order, whatever the text's, so that each list is known before references to it. */
static void read_keys(MirParser *parser, Field *map, const YamlKey *keys)
{
    Field *fields[MOST_KEYS] = {0};
    if (!map)
        return;
    update_old_keys(parser, map);
    if (!index_fields_by_key(parser, map, keys, NULL, fields))
        return;
    for (size_t i = 0; keys[i].name.length && !parser->context->failed; i++)
        if (!is_null(fields[i]))
            read_key(parser, &keys[i], fields[i]);
}

/* On a register with a type, after RegBankSelect, a foreign name is more likely a bank than a class. */
static void guess_foreign_banks(MirParser *parser)
{
    Function *function = parser->function;
    for (Register reg = 1; reg < function->registers.count; reg++) {
        VirtualRegister *info = register_info(function, reg);
        if (info->type != NO_TYPE && info->class_id) {
            info->bank =
                (uint16_t)resolve_name(parser, NAME_BANK, register_constraint_name(function->target, info));
            info->class_id = 0;
        }
    }
}

/* frameInfo is read after the other keys, because it refers to stack objects. */
bool read_document(MirParser *parser, Field *document)
{
    Function *function = parser->function;
    function->yaml = document;
    function->keeps_numbers = true;
    if (!read_labels(parser))
        return false;
    read_keys(parser, document, function_keys);
    read_keys(parser, field_find(document, TEXT("frameInfo")), frame_keys);
    if (parser->context->failed || !read_instructions(parser))
        return false;
    function->alignment = MAX(function->alignment, 1);
    if (is_null(field_find(document, TEXT("isSSA"))))
        function->has_left_ssa = parser->redefines_registers;
    if (function->target->foreign && function->has_banks && !function->is_selected)
        guess_foreign_banks(parser);
    return !parser->context->failed;
}
