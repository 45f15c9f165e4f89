/* Splits a YAML section into entries, and has the helpers that read an entry's keys, names and text. A family
 * is a template for entries, with the keys `for`, `in` and `rows`. Its `rows` are instantiated once for each
 * tuple of `in`, with each <name> of `for` replaced by the tuple's value. */
#include "targets/description/reader.h"

#include "mir/text/documents.h"

/* Limits the expansion of one section's families. Its size is the product of the sizes of `in` and `rows`,
 * and so can be quadratic in the input. */
enum { MOST_FAMILY_BYTES = 16 << 20 };

const char *const section_keys[SECTION_COUNT] = {
#define SECTION(key, ...) #key,
#include "targets/description/sections.def"
#undef SECTION
};

typedef struct Family {
    Arena *arena;
    const Field *names, *values;
    size_t bytes;
} Family;

static Text substitute(Family *family, Text text)
{
    Buffer out = buffer_make(family->arena->context);
    while (text.length && family->bytes + out.length <= MOST_FAMILY_BYTES) {
        const Field *name = text.data[0] == '<' ? family->names->first : NULL, *value = family->values->first;
        for (; name; name = name->next, value = value->next)
            if (text_starts_with(text_drop(text, 1), name->text.data) &&
                text.data[name->text.length + 1] == '>')
                break;
        put_text(&out, name ? value->text : (Text){text.data, 1});
        text = text_drop(text, name ? name->text.length + 2 : 1);
    }
    family->bytes += out.length + sizeof(Field);
    Text result = text_copy(family->arena, (Text){out.data, out.length});
    buffer_release(&out);
    return result;
}

/* Copies a row of a family, with each <name> replaced. The YAML reader bounds the depth of the recursion. */
static Field *instantiate(Family *family, const Field *model)
{
    Field *copy = arena_duplicate(family->arena, model, sizeof *model);
    if (!copy)
        return NULL;
    copy->key = substitute(family, model->key);
    copy->text = substitute(family, model->text);
    copy->first = copy->next = NULL;
    Field **link = &copy->first;
    FOR_EACH_FIELD (child, model)
        if (family->bytes <= MOST_FAMILY_BYTES && (*link = instantiate(family, child)))
            link = &(*link)->next;
    return copy;
}

/* The length of a list of scalars; 0 for anything else. */
static uint32_t count_words(const Field *list)
{
    uint32_t count = 0;
    FOR_EACH_FIELD (word, list) {
        if (list->kind != FIELD_LIST || word->kind != FIELD_SCALAR ||
            strlen(word->text.data) != word->text.length)
            return 0;
        count++;
    }
    return count;
}

static void list_family(Family *family, DescriptionEntry entry, DescriptionEntries *entries)
{
    enum { MOST_NAMES = 16 };
    static const char *const keys[] = {"for", "in", "rows", NULL};
    Context *context = family->arena->context;
    const Field *tuples = field_find(entry.field, TEXT("in")), *rows = field_find(entry.field, TEXT("rows"));
    Location location = {entry.file, entry.field->key_offset};
    family->names = field_find(entry.field, TEXT("for"));
    uint32_t width = count_words(family->names);
    if (!check_field_keys(context, entry.file, entry.field, "key of a family", keys))
        return;
    if (!width || width > MOST_NAMES || !tuples || tuples->kind != FIELD_LIST || !rows ||
        rows->kind != FIELD_MAP)
        fail(context, location,
             "a family needs 'for' with up to %d names, 'in' with lists of their values, and 'rows'",
             MOST_NAMES);
    FOR_EACH_FIELD (tuple, tuples) {
        family->values = tuple;
        if (count_words(tuple) != width)
            fail(context, (Location){entry.file, tuple->offset},
                 "expected a list of %u values, one for each name of 'for'", width);
        for (const Field *row = context->failed ? NULL : rows->first; row && !context->failed;
             row = row->next) {
            entry.field = instantiate(family, row);
            if (entry.field)
                ARRAY_PUSH(family->arena, *entries, entry);
            if (family->bytes > MOST_FAMILY_BYTES)
                fail(context, location, "the families of a section expand to more than the limit of %d bytes",
                     MOST_FAMILY_BYTES);
        }
    }
}

void list_entries(Arena *arena, const RuleFile *file, SectionName section, uint32_t layer,
                  DescriptionEntries *entries)
{
    static const struct {
        FieldKind kind;
        const char *what;
    } sections[] = {
#define SECTION(key, kind, reader, what) {kind, what},
#include "targets/description/sections.def"
#undef SECTION
    };
    const Field *field = field_find(file->root, text_of(section_keys[section]));
    if (field && field->kind != sections[section].kind && (field->kind != FIELD_SCALAR || field->text.length))
        fail(arena->context, (Location){file->source, field->offset}, "expected %s", sections[section].what);
    Family family = {arena};
    for (const Field *child = field ? field->first : NULL; child && !arena->context->failed;
         child = child->next) {
        DescriptionEntry entry = {section, layer, file->source, child};
        if (child->kind == FIELD_MAP && field->kind == FIELD_MAP && field_find(child, TEXT("for")))
            list_family(&family, entry, entries);
        else
            ARRAY_PUSH(arena, *entries, entry);
    }
}

bool expect_map(Description *d, const Field *field, const char *what, const char *const *keys)
{
    if (field->kind != FIELD_MAP)
        return fail(d->context, value_location(d, field), "expected a map with keys such as '%s'", keys[0]);
    return check_field_keys(d->context, d->file, field, what, keys);
}

void check_limit(Description *d, Location location, uint32_t count, uint32_t most, const char *what)
{
    if (count > most)
        fail(d->context, location, "a target has at most %u %s", most, what);
}

const Field *required_key(Description *d, const Field *map, const char *key)
{
    static const Field missing = {.text = TEXT_INITIALIZER("")};
    const Field *field = field_find(map, text_of(key));
    if (!field)
        fail(d->context, key_location(d, map), "this needs the key '%s'", key);
    return field ? field : &missing;
}

const Source *text_of_field(Description *d, const Field *field)
{
    static const Source nothing = {"", TEXT_INITIALIZER("")};
    Field joined = *field;
    if (field->kind == FIELD_LIST && (!field->first || count_words(field))) {
        Buffer text = buffer_make(d->context);
        FOR_EACH_FIELD (word, field)
            put_format(&text, "%s%s", word->text.data, word->next ? ", " : "");
        joined = (Field){.text = text_copy(d->arena, (Text){text.data, text.length}),
                         .offset = field->offset,
                         .line = field->line,
                         .is_quoted = true};
        buffer_release(&text);
    }
    if (joined.kind != FIELD_SCALAR || strlen(joined.text.data) != joined.text.length)
        fail(d->context, value_location(d, field),
             "expected text; if it has a colon or starts with a bracket, put it in quotes");
    const Source *source = d->context->failed ? NULL : field_source(d->arena, d->file, &joined);
    return source ? source : &nothing;
}

Scanner scan_field(Description *d, const Field *field)
{
    return scanner_make(d->context, text_of_field(d, field), false);
}

Scanner scan_key(Description *d, const Field *entry)
{
    Text name = checked_name(d, entry->key, key_location(d, entry));
    return scan_field(d, &(Field){.text = name, .offset = entry->key_offset, .line = entry->line});
}

Text checked_name(Description *d, Text name, Location location)
{
    Text copy = text_copy(d->arena, name);
    Source source = {"", copy};
    Scanner scanner = scanner_make(d->context, &source, false);
    if (!name.length || name.data[0] == '-' || !text_equal(scanner_peek_name(&scanner, "-"), name))
        fail(d->context, location, "expected a name of letters, digits, underscores and dashes");
    return copy;
}
