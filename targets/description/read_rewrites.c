/* Reads the sections `constants`, `functions`, `combines` and `patterns` of a target description, and sorts
 * the rewrites into the order in which they are tried. Also lets callers add a selector hook, or drop a
 * rewrite or a register bank mapping. */
#include "targets/description/reader.h"

#include <stdlib.h>

/* The limits keep the linear searches by name short, and the positions in a RewriteTable within 16 bits. */
enum { MOST_DEFINITIONS = 1024, MOST_REWRITES = 32768 };

/* The parser takes the last definition of a name, so a file can replace a definition of the file that it
 * extends. */
void read_constant(Description *d, const Field *entry)
{
    NamedNumber constant = {checked_name(d, entry->key, key_location(d, entry)).data};
    constant.value = read_number(d, entry, INT64_MIN, INT64_MAX);
    check_limit(d, key_location(d, entry), d->target.constants.count + 1, MOST_DEFINITIONS, "constants");
    APPEND(d, d->target.constants, constant);
}

void read_function(Description *d, const Field *entry)
{
    NamedFunction function = {checked_name(d, entry->key, key_location(d, entry)).data};
    const Source *text = text_of_field(d, entry);
    function.text = text->text.data;
    parse_function(&d->names, text, false, &(Rewrite){0});
    check_limit(d, key_location(d, entry), d->target.functions.count + 1, MOST_DEFINITIONS, "functions");
    APPEND(d, d->target.functions, function);
}

Rewrite *new_rewrite(Description *d, const char *name, const char *file, uint32_t line)
{
    Rewrite *rewrite = ARENA_NEW(d->arena, Rewrite);
    if (!rewrite)
        return NULL;
    relative_set(&rewrite->name, name);
    relative_set(&rewrite->file, file);
    rewrite->line = line;
    return rewrite;
}

/* Registers a rewrite name, and returns the record that its rows share. A layer is a level of precedence,
 * with the base target at 0. Any earlier rows of the same name are dropped. */
static RewriteName *add_name(Description *d, RewriteKind kind, Text name, uint32_t layer)
{
    RewriteName *added = arena_duplicate(d->arena, &(RewriteName){layer}, sizeof *added);
    TableEntry *entry = added ? table_insert(d->arena, &d->rewrites[kind].names, name) : NULL;
    if (!entry)
        return NULL;
    if (entry->value)
        ((RewriteName *)entry->value)->is_dropped = true;
    return entry->value = added;
}

/* The rewrite must live as long as the description. */
static void add_row(Description *d, RewriteKind kind, const RewriteName *name, const Rewrite *rewrite)
{
    RewriteList *list = &d->rewrites[kind];
    if (list->rows.count == MOST_REWRITES)
        fail(d->context, d->places[kind == REWRITE_PATTERN ? SECTION_patterns : SECTION_combines],
             "a target has at most %d patterns, and as many combines", MOST_REWRITES);
    if (!d->context->failed)
        ARRAY_PUSH(d->arena, list->rows, (ListedRewrite){rewrite, name, list->rows.count});
}

void copy_base_rewrites(Description *d, RewriteKind kind, const RewriteTable *table)
{
    for (uint32_t i = 0; table && i < table->rows.count; i++) {
        const Rewrite *row = &table->rows.items[i];
        const RewriteName *name = table_find(&d->rewrites[kind].names, text_of(rewrite_name(row)));
        add_row(d, kind, name ? name : add_name(d, kind, text_of(rewrite_name(row)), 0), row);
    }
}

static bool has_hook_row(const Target *target, const RewriteTable *table, const Hook *hook, Opcode opcode)
{
    FOR_EACH_REWRITE (row, table, opcode)
        if (row->hook && rewrite_hook(target, row) == hook)
            return true;
    return false;
}

/* Whether the hook may be used for the opcode. A hook is C code that assumes certain operands, so only the
 * opcodes for which a built-in target uses the hook are allowed. The descriptions that the build reads define
 * those uses, so they may give any opcode. */
static bool hook_takes(const Description *d, RewriteKind kind, const Hook *hook, Opcode opcode)
{
    const Target *owners[] = {d->built_in, d->hook_owner};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        const RewriteTable *table = !owners[i]                ? NULL
                                    : kind == REWRITE_PATTERN ? owners[i]->patterns
                                                              : owners[i]->combines;
        if (table && has_hook_row(owners[i], table, hook, opcode))
            return true;
    }
    return d->is_for_build;
}

/* {op: OPCODES, hook: NAME, when: FEATURES} gives a row for each opcode. */
static void read_hook_rows(Description *d, RewriteKind kind, const Field *entry, const RewriteName *name,
                           Rewrite *rewrite)
{
    static const char *const keys[] = {"op", "hook", "when", NULL};
    if (!expect_map(d, entry, "key of a hook", keys))
        return;
    const Hook *hook =
        read_hook(d, required_key(d, entry, "hook"), kind == REWRITE_PATTERN ? "pattern" : "combine", false);
    for (uint32_t i = 0; i < d->target.hooks.count; i++)
        if (d->target.hooks.items[i] == hook)
            rewrite->hook = i + 1;
    rewrite->when = read_feature_test(d, field_find(entry, TEXT("when")));
    for (Scanner ops = scan_field(d, required_key(d, entry, "op")); !scanner_at_end(&ops);
         scanner_accept(&ops, ",")) {
        const char *start = ops.at;
        rewrite->opcode = (uint16_t)scan_opcode(&ops, &d->names);
        if (!opcode_is(rewrite->opcode, GENERIC) || !hook_takes(d, kind, hook, rewrite->opcode))
            scanner_fail(&ops, start, "the hook is not written for this opcode");
        Rewrite *row = ARENA_NEW(d->arena, Rewrite);
        if (row)
            rewrite_copy(row, rewrite);
        add_row(d, kind, name, row);
    }
}

static void read_rewrite(Description *d, RewriteKind kind, const Field *entry)
{
    Rewrite *rewrite = new_rewrite(d, checked_name(d, entry->key, key_location(d, entry)).data, d->file->name,
                                   entry->line + 1);
    if (!rewrite)
        return;
    rewrite->is_built_in = d->is_for_build;
    const RewriteName *same = table_find(&d->rewrites[kind].names, entry->key);
    if (same && same->layer == d->layer)
        fail(d->context, key_location(d, entry), "'%s' is given twice", rewrite_name(rewrite));
    const RewriteName *name = add_name(d, kind, text_of(rewrite_name(rewrite)), d->layer);
    if (entry->kind == FIELD_MAP)
        read_hook_rows(d, kind, entry, name, rewrite);
    else if (parse_rewrite(&d->names, text_of_field(d, entry), kind, rewrite))
        add_row(d, kind, name, rewrite);
}

void read_combine(Description *d, const Field *entry)
{
    read_rewrite(d, REWRITE_COMBINE, entry);
}

void read_pattern(Description *d, const Field *entry)
{
    read_rewrite(d, REWRITE_PATTERN, entry);
}

bool description_add_selector(Description *d, Opcode opcode, const Hook *hook)
{
    Rewrite *rewrite = new_rewrite(d, hook->name, "<selector>", 0);
    APPEND(d, d->target.hooks, hook);
    if (d->context->failed)
        return false;
    rewrite->opcode = (uint16_t)opcode;
    rewrite->hook = d->target.hooks.count;
    add_row(d, REWRITE_PATTERN, add_name(d, REWRITE_PATTERN, text_of(hook->name), d->layer + 1), rewrite);
    return !d->context->failed;
}

void description_drop_rewrite(Description *d, RewriteKind kind, Text name)
{
    RewriteName *found = table_find(&d->rewrites[kind].names, name);
    if (found)
        found->is_dropped = true;
}

void description_drop_mapping(Description *d, const MappingRow *row)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < d->mappings.count; i++) {
        const MappingRow *other = &d->mappings.items[i];
        if (other->file != row->file || other->line != row->line || other->opcode != row->opcode ||
            memcmp(other->banks, row->banks, sizeof row->banks) != 0)
            d->mappings.items[kept++] = *other;
    }
    d->mappings.count = kept;
}

/* Orders rows by opcode, then from the highest layer down, then as they were added. */
static int compare_rows(const void *first, const void *second)
{
    const ListedRewrite *a = first, *b = second;
    if (a->rewrite->opcode != b->rewrite->opcode)
        return a->rewrite->opcode - b->rewrite->opcode;
    if (a->name->layer != b->name->layer)
        return a->name->layer > b->name->layer ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

const RewriteTable *publish_rewrites(Description *d, RewriteKind kind)
{
    RewriteList *list = &d->rewrites[kind];
    RewriteTable *table = ARENA_NEW(d->arena, RewriteTable);
    Rewrite *rows = ARENA_ARRAY(d->arena, Rewrite, list->rows.count);
    if (!table || !rows || d->context->failed)
        return NULL;
    if (list->rows.count)
        qsort(list->rows.items, list->rows.count, sizeof *list->rows.items, compare_rows);
    table->rows.items = rows;
    for (uint32_t opcode = 0, next = 0; opcode <= SHARED_OPCODE_COUNT; opcode++) {
        table->starts[opcode] = (uint16_t)table->rows.count;
        for (; next < list->rows.count && list->rows.items[next].rewrite->opcode == opcode; next++)
            if (!list->rows.items[next].name->is_dropped)
                rewrite_copy(&rows[table->rows.count++], list->rows.items[next].rewrite);
    }
    return table;
}
