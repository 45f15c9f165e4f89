/* Creates a description from its base target, reads its sections, and publishes its tables. */
#include "targets/description/reader.h"

/* A TABLE has no capacity of its own, so the description keeps one under the address of the table's `items`.
 * A table that still belongs to the base has capacity 0, and so is copied when it first grows. */
typedef struct TableCapacity {
    const void *items_field;
    uint32_t capacity;
} TableCapacity;

bool grow_table(Description *d, const void *items_field, uint32_t count, size_t item_size)
{
    TableCapacity *known = table_find(&d->capacities, (Text){(const char *)&items_field, sizeof items_field});
    if (!known && (known = arena_duplicate(d->arena, &(TableCapacity){items_field}, sizeof *known))) {
        TableEntry *entry =
            table_insert(d->arena, &d->capacities, (Text){(const char *)known, sizeof items_field});
        if (entry)
            entry->value = known;
    }
    if (d->context->failed || !known)
        return false;
    if (count < known->capacity)
        return true;
    void *old, *items = arena_allocate_zeroed(d->arena, 2 * (size_t)count + 8, item_size);
    if (!items)
        return false;
    memcpy((void *)&old, items_field, sizeof old);
    if (count)
        memcpy(items, old, count * item_size);
    memcpy((void *)items_field, (const void *)&items, sizeof items);
    known->capacity = 2 * count + 8;
    return true;
}

/* ---- Hooks ---- */

/* Whether a description may name the hook where one of this kind is wanted. It may not name a selector that
 * was added through the API, which has another C type and serves only the row that was made for it. */
static bool can_name_hook(const Hook *hook, const char *kind)
{
    return !hook->is_users && strcmp(kind, hook->kind) == 0;
}

/* The position of the hook among the target's, plus 1; or 0. */
static uint32_t find_hook(const Target *target, Text name, const char *kind)
{
    for (uint32_t i = 0; target && i < target->hooks.count; i++)
        if (text_is(name, target->hooks.items[i]->name) && can_name_hook(target->hooks.items[i], kind))
            return i + 1;
    return 0;
}

/* Returns the hook's position among the target's hooks plus 1, or 0 if it is unknown. A hook of `hook_owner`
 * is added to the target on first use. During the build, any name is accepted and added. */
static uint32_t use_hook(Description *d, Text name, const char *kind, bool is_data, Location location)
{
    uint32_t own = find_hook(&d->target, name, kind), borrowed = find_hook(d->hook_owner, name, kind);
    if (own || (!borrowed && !d->is_for_build))
        return own;
    const Hook *hook;
    if (borrowed) {
        hook = d->hook_owner->hooks.items[borrowed - 1];
        d->first_borrowed_hook = d->first_borrowed_hook.source ? d->first_borrowed_hook : location;
    } else {
        Hook named = {checked_name(d, name, location).data, kind, .data = is_data ? kind : NULL,
                      .file = location.source->name, .line = location_line(location)};
        hook = arena_duplicate(d->arena, &named, sizeof named);
    }
    APPEND(d, d->target.hooks, hook);
    return d->context->failed ? 0 : d->target.hooks.count;
}

static uint32_t find_predicate(TargetNames *names, Text name)
{
    Description *d = (Description *)names;
    return use_hook(d, name, "predicate", false,
                    d->places[SECTION_patterns].source ? d->places[SECTION_patterns]
                                                       : d->places[SECTION_combines]);
}

const Hook *read_hook(Description *d, const Field *field, const char *kind, bool is_data)
{
    Nearest nearest = {text_of_field(d, field)->text};
    uint32_t found =
        d->context->failed ? 0 : use_hook(d, nearest.written, kind, is_data, value_location(d, field));
    if (found)
        return d->target.hooks.items[found - 1];
    const Target *offering = d->hook_owner ? d->hook_owner : &d->target;
    for (uint32_t i = 0; i < offering->hooks.count; i++)
        if (can_name_hook(offering->hooks.items[i], kind))
            nearest_offer(&nearest, text_of(offering->hooks.items[i]->name));
    fail_unknown(d->context, value_location(d, field), "hook for this", &nearest);
    return NULL;
}

static bool opcodes_agree(const TargetOpcode *a, const TargetOpcode *b)
{
    if (!text_equal(a->name, b->name) || a->properties != b->properties || !a->signature != !b->signature)
        return false;
    return !a->signature ||
           (a->signature->def_count == b->signature->def_count &&
            a->signature->operand_count == b->signature->operand_count &&
            a->signature->tied == b->signature->tied &&
            memcmp(a->signature->operands, b->signature->operands, sizeof a->signature->operands) == 0);
}

/* Returns with an error unless the target's `table` starts with all the entries of the hook owner's. `agree`
 * compares the two entries at index i. */
#define REQUIRE_PREFIX(table, what, agree)                              \
    for (uint32_t i = 0; i < owner->table.count; i++)                   \
        if (i == own->table.count || !(agree))                          \
    return fail(d->context, d->first_borrowed_hook,                     \
                "this hook is C code of %s, so the " what               \
                " of %s must come first, unchanged and in their order", \
                owner->name, owner->name)

/* A built-in target's hook has the numbers of registers, instructions and so on compiled in. So a description
 * that uses such a hook must number them as that target does. */
static bool check_borrowed_hooks(const Description *d)
{
    const Target *own = &d->target, *owner = d->hook_owner;
    if (!d->first_borrowed_hook.source)
        return true;
    REQUIRE_PREFIX(features, "features and cpus", own->features.items[i].bit == owner->features.items[i].bit);
    REQUIRE_PREFIX(classes, "classes", own->classes.items[i].bits == owner->classes.items[i].bits);
    REQUIRE_PREFIX(registers, "registers",
                   text_equal(own->registers.items[i].name, owner->registers.items[i].name) &&
                       own->registers.items[i].number == owner->registers.items[i].number);
    REQUIRE_PREFIX(fields, "fields", text_equal(own->fields.items[i]->name, owner->fields.items[i]->name));
    REQUIRE_PREFIX(opcodes, "instructions", opcodes_agree(&own->opcodes.items[i], &owner->opcodes.items[i]));
    return true;
}

/* ---- Reading ---- */

static void name_opcode(Description *d, Text name, Opcode opcode)
{
    TableEntry *entry = table_insert(d->arena, &d->names.opcodes, name);
    if (entry)
        entry->value =
            (void *)(uintptr_t)opcode; // NOLINT(performance-no-int-to-ptr): the table holds pointers.
}

static void add_empty_encoding(Description *d)
{
    APPEND(d, d->mc.encodings, (Encoding){0});
    APPEND(d, d->mc.forms, (AssemblyForm){0});
}

Opcode add_opcode(Description *d, Text name, unsigned properties, const TargetSignature *signature)
{
    Opcode opcode = FIRST_TARGET_OPCODE + d->target.opcodes.count;
    APPEND(d, d->target.opcodes, (TargetOpcode){name, (uint16_t)properties, signature});
    add_empty_encoding(d);
    name_opcode(d, name, opcode);
    return opcode;
}

static void copy_base(Description *d, const Target *base)
{
    d->target = *base;
    d->convention = base->convention ? *base->convention : (Convention){0};
    d->letters = d->convention.letters ? *d->convention.letters : (ConstraintLetters){0};
    d->bank_model = base->bank_model ? *base->bank_model : (BankModel){0};
    d->codegen = base->codegen ? *base->codegen : (TargetCodegen){0};
    d->mc = base->mc ? *base->mc : (TargetMC){0};
    for (uint32_t i = 0; i < base->opcodes.count; i++) {
        name_opcode(d, base->opcodes.items[i].name, FIRST_TARGET_OPCODE + i);
        if (!base->mc)
            add_empty_encoding(d);
    }
    for (uint32_t i = 0; i < d->bank_model.rows.count; i++)
        ARRAY_PUSH(d->arena, d->mappings, d->bank_model.rows.items[i]);
    copy_base_rewrites(d, REWRITE_COMBINE, base->combines);
    copy_base_rewrites(d, REWRITE_PATTERN, base->patterns);
    const Description *earlier = base->description;
    for (uint32_t i = 0; earlier && i < earlier->entries.count; i++)
        ARRAY_PUSH(d->arena, d->entries, earlier->entries.items[i]);
    /* Skips a layer, since description_add_selector uses the layer above the earlier description's. */
    d->layer = earlier ? earlier->layer + 2 : 1;
    d->api_target = earlier ? earlier->api_target : NULL;
    d->built_in = earlier ? earlier->built_in : base;
    d->hook_owner = earlier && earlier->first_borrowed_hook.source ? earlier->hook_owner : NULL;
}

Description *description_create(Arena *arena, const Target *base)
{
    Description *d = ARENA_NEW(arena, Description);
    if (!d)
        return NULL;
    d->names = (TargetNames){&d->target, arena, .find_predicate = find_predicate};
    d->context = arena->context;
    d->arena = arena;
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        name_opcode(d, shared_opcodes[opcode].name, opcode);
    if (base) {
        copy_base(d, base);
    } else { /* Entry 0 of these tables is unused. */
        APPEND(d, d->target.registers, (PhysicalRegister){0});
        APPEND(d, d->target.classes, (RegisterClass){0});
        APPEND(d, d->target.banks, (RegisterBank){0});
        APPEND(d, d->target.subregisters, (Text){0});
        APPEND(d, d->target.operand_flags, (TargetFlag){0});
    }
    d->target.description = d;
    return d->context->failed ? NULL : d;
}

bool description_read_entry(Description *d, SectionName section, const Source *file, const Field *entry)
{
    static void (*const readers[])(Description *d, const Field *entry) = {
#define SECTION(key, kind, reader, what) reader,
#include "targets/description/sections.def"
#undef SECTION
    };
    d->file = file;
    d->places[section] = key_location(d, entry);
    bool concerns_machine = section != SECTION_features && section != SECTION_constants &&
                            section != SECTION_functions && section != SECTION_combines;
    if (d->target.foreign && concerns_machine)
        return fail(d->context, d->places[section],
                    "gisel has no description of %s to add '%s' to; give the file 'classes' too",
                    d->target.name, section_keys[section]);
    if (!d->context->failed)
        readers[section](d, entry);
    return !d->context->failed &&
           ARRAY_PUSH(d->arena, d->entries, (DescriptionEntry){section, d->layer, file, entry});
}

/* Lists a section's entries, those of the extended files first. Returns the file's layer. */
static uint32_t list_section(Description *d, const RuleFile *file, SectionName section, uint32_t first_layer,
                             DescriptionEntries *entries)
{
    uint32_t layer =
        file->base ? list_section(d, file->base, section, first_layer, entries) + 1 : first_layer;
    list_entries(d->arena, file, section, layer, entries);
    return layer;
}

static bool has_usual_pointers(const DataLayout *layout)
{
    uint32_t bits = type_bits(layout_pointer_type(layout, 0));
    return bits == 16 || bits == 32 || bits == 64;
}

static void read_data_layout(Description *d, const RuleFile *file)
{
    for (; file; file = file->base) {
        const Field *field = field_find(file->root, TEXT("data_layout"));
        if (!field)
            continue;
        d->file = file->source;
        Text text = text_of_field(d, field)->text;
        DataLayout layout;
        if (!data_layout_parse(&layout, text))
            fail(d->context, value_location(d, field),
                 "expected a data layout in LLVM's notation, such as e-p:32:32");
        else if (d->target.foreign && !has_usual_pointers(&layout))
            fail(d->context, value_location(d, field),
                 "a machine without 'classes' needs pointers of 16, 32 or 64 bits in address space 0");
        else if (!d->target.foreign && d->target.classes.count > 1 && !text_is(text, d->target.data_layout))
            fail(d->context, value_location(d, field),
                 "%s has its own data layout, which a file cannot change", d->target.name);
        d->target.data_layout = text.data;
        return;
    }
}

/* Checks the top-level keys of the file and of the files that it extends. Version 1 of the format has only
 * the first KEYS_OF_VERSION_1 keys, and `features`. */
static bool check_outline(Description *d, const RuleFile *file)
{
    enum { OTHER_KEYS = 8, KEYS_OF_VERSION_1 = 5 };
    const char *keys[OTHER_KEYS + SECTION_COUNT + 1] = {"version", "target",      "extends",  "expansions",
                                                        "sets",    "data_layout", "libcalls", "costs"};
    memcpy((void *)&keys[OTHER_KEYS], (const void *)section_keys, sizeof section_keys);
    const Field *target = field_find(file->root, TEXT("target")),
                *version = field_find(file->root, TEXT("version"));
    d->file = file->source;
    if (target && (target->kind != FIELD_SCALAR || strlen(target->text.data) != target->text.length))
        fail(d->context, value_location(d, target), "expected a triple");
    check_field_keys(d->context, file->source, file->root, "key of a rule file", keys);
    for (size_t i = KEYS_OF_VERSION_1; version && text_is(version->text, "1") && keys[i]; i++) {
        const Field *newer = strcmp(keys[i], "features") ? field_find(file->root, text_of(keys[i])) : NULL;
        if (newer)
            fail(d->context, key_location(d, newer),
                 "'%s' needs version 2 of the format, and this file says version 1", keys[i]);
    }
    return !d->context->failed && (!file->base || check_outline(d, file->base));
}

bool description_read_file(Description *d, const RuleFile *file)
{
    uint32_t first_layer = d->layer, last_layer = first_layer;
    if (check_outline(d, file))
        read_data_layout(d, file);
    for (SectionName section = 0; section < SECTION_COUNT; section++) {
        DescriptionEntries entries = {0};
        last_layer = list_section(d, file, section, first_layer, &entries);
        for (uint32_t i = 0; i < entries.count && !d->context->failed; i++) {
            d->layer = entries.items[i].layer;
            description_read_entry(d, section, entries.items[i].file, entries.items[i].field);
        }
    }
    d->layer = last_layer + 1;
    return !d->context->failed;
}

bool rule_file_describes_machine(const RuleFile *file)
{
    const RuleFile *first = file;
    while (first->base)
        first = first->base;
    return rule_file_has(file, "classes") &&
           (!first->extended_target || text_is(first->extended_target->text, "generic"));
}

const Target *description_publish(Description *d)
{
    Target *target = &d->target;
    target->combines = publish_rewrites(d, REWRITE_COMBINE);
    if (!target->foreign && target->classes.count > 1) {
        target->patterns = publish_rewrites(d, REWRITE_PATTERN);
        publish_mappings(d);
        finish_settings(d);
    }
    return !d->context->failed && check_borrowed_hooks(d) ? target : NULL;
}
