/* The program with which the build turns the descriptions of built-in targets into C:
 *
 *     print-tables header PREFIX ROOT FILE      the enums that the target's C code uses
 *     print-tables tables HOOKS ROOT FILE...    a `const Target NAME_target` for each file
 *     print-tables texts HEADER ROOT FILE...    the text of each file, in the array `machine_files`
 *     print-tables parsed NAME ROOT FILE        the file's YAML as the `const StoredDocument NAME`
 *
 * ROOT is the folder of the sources, from which the other paths count. HOOKS is the header that declares the
 * hooks. The C goes to standard output. This program is no part of the library. */
#include "targets/description/reader.h"

#include "mir/text/stored_document.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

/* Every built-in target starts with these files, the second of which is the target `generic`. */
#define GENERIC_COMBINES "combiner/combines.yaml"
#define GENERIC_TARGET "targets/generic.yaml"

typedef struct TablePrinter {
    Arena *arena;
    Buffer out;
    Table objects;     /* From the type and initializer of each object that has been printed to its name. */
    struct Pool *pool; /* Of the innermost array that is being printed. */
} TablePrinter;

/* C knows the distance between two objects only if they are members of one struct. So an array with
 * self-relative pointers is printed as the member `items` of a struct, its *pool*. The other members,
 * the *parts*, are what those pointers lead to. */
typedef struct Pool {
    const char *items; /* The array that is being printed. */
    Buffer declarations, initializers;
    Table parts; /* From the initializer of each further member to its name. */
} Pool;

/* ---- Tables ---- */

static void put_c_string(Buffer *out, Text text)
{
    put_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
            put_format(out, "\\%03o", byte);
        else
            put_char(out, (char)byte);
    }
    put_char(out, '"');
}

/* Prints an array unless an equal one has been printed, and returns its name. So the variants of a target
 * share most of their tables. `elements` is released. */
static const char *define_array(TablePrinter *printer, const char *type, Buffer *elements)
{
    put_format(elements, " /* %s */", type);
    Text key = text_copy(printer->arena, text_of(buffer_string(elements)));
    TableEntry *entry = table_insert(printer->arena, &printer->objects, key);
    if (entry && !entry->value) {
        char name[32];
        (void)snprintf(name, sizeof name, "table_%u", printer->objects.count);
        entry->value = (void *)text_copy(printer->arena, text_of(name)).data;
        put_format(&printer->out, "static %s const %s[] = {%s};\n", type, name, key.data);
    }
    buffer_release(elements);
    return entry ? entry->value : "NULL";
}

/* As define_array, for the `count` elements of an array that has a pool. */
static const char *define_pool(TablePrinter *printer, const char *type, size_t count, Buffer *elements,
                               Pool *pool)
{
    Text key = arena_format(printer->arena,
                            "POOL {\n    %s items[%zu];\n%s};\nstatic const POOL NAME = {{%s},\n%s};", type,
                            count, buffer_string(&pool->declarations), buffer_string(elements),
                            buffer_string(&pool->initializers));
    TableEntry *entry = table_insert(printer->arena, &printer->objects, key);
    if (entry && !entry->value) {
        uint32_t number = printer->objects.count;
        entry->value = (void *)arena_format(printer->arena, "table_%u.items", number).data;
        put_format(&printer->out,
                   "#define POOL struct pool_%u\n#define NAME table_%u\n%s\n#undef POOL\n#undef NAME\n",
                   number, number, key.data);
    }
    buffer_release(elements);
    buffer_release(&pool->declarations);
    buffer_release(&pool->initializers);
    return entry ? entry->value : "NULL";
}

/* Adds an array to the pool unless it has an equal one, and prints the self-relative pointer at `place` that
 * leads there. `initializer` is released. */
static void put_relative_pointer(TablePrinter *printer, Buffer *out, const char *place, const char *type,
                                 size_t count, Buffer *initializer)
{
    Pool *pool = printer->pool;
    Text key = buffer_to_text(printer->arena, initializer);
    TableEntry *entry = table_insert(printer->arena, &pool->parts, key);
    if (!entry)
        return;
    if (!entry->value) {
        entry->value = (void *)arena_format(printer->arena, "part_%u", pool->parts.count).data;
        put_format(&pool->declarations, "    %s %s[%zu];\n", type, (const char *)entry->value, count);
        put_format(&pool->initializers, "    %s,\n", key.data);
    }
    put_format(out, "{offsetof(POOL, %s) - %td}", (const char *)entry->value, place - pool->items);
}

static const void *load_pointer(const void *place)
{
    const void *pointer;
    memcpy((void *)&pointer, place, sizeof pointer);
    return pointer;
}

static void put_struct(TablePrinter *printer, Buffer *out, const Member *members, const char *owner);

static const char *define_values(TablePrinter *printer, const Member *member, const char *first,
                                 size_t count);

enum { LONGEST_LITERAL = 4000 }; /* A string literal has a limit of 4095 characters in ISO C. */

static void put_characters(Buffer *out, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        put_format(out, "'\\%o',%s", (unsigned char)text.data[i], text.data[i] == '\n' ? "\n" : "");
    put_char(out, '0');
}

static void put_string_value(TablePrinter *printer, Buffer *out, const char *string)
{
    if (!string || strlen(string) <= LONGEST_LITERAL) {
        string ? put_c_string(out, text_of(string)) : put_string(out, "NULL");
        return;
    }
    Buffer bytes = buffer_make(out->context);
    put_characters(&bytes, text_of(string));
    put_string(out, define_array(printer, "char", &bytes));
}

static void put_relative_string(TablePrinter *printer, Buffer *out, const char *place)
{
    Text text = text_of(relative_get((const void *)place));
    Buffer initializer = buffer_make(out->context);
    put_char(&initializer, '{');
    if (text.length <= LONGEST_LITERAL)
        put_c_string(&initializer, text);
    else
        put_characters(&initializer, text);
    put_char(&initializer, '}');
    put_relative_pointer(printer, out, place, "char", text.length + 1, &initializer);
}

static void put_pointer(TablePrinter *printer, Buffer *out, const Member *member, const void *pointer)
{
    const Hook *hook = pointer;
    if (!pointer) {
        put_string(out, "NULL");
    } else if (member->kind == VALUE_FUNCTION || member->kind == VALUE_OBJECT) {
        put_format(out, "&%s", hook->name);
    } else if (member->kind == VALUE_POINTER) {
        Member pointee = {.kind = VALUE_STRUCT, .type = member->type, .members = member->members};
        put_string(out, define_values(printer, &pointee, pointer, 1));
    } else {
        Buffer object = buffer_make(out->context);
        put_format(&object, "{\"%s\", \"%s\", %s&%s, .file = \"%s\", .line = %u}", hook->name, hook->kind,
                   hook->data ? ".data = " : "(void (*)(void))", hook->name, hook->file, hook->line);
        put_string(out, define_array(printer, member->type, &object));
    }
}

static void put_value(TablePrinter *printer, Buffer *out, const Member *member, const char *place)
{
    switch ((ValueKind)member->kind) {
    case VALUE_STRING: put_string_value(printer, out, load_pointer(place)); break;
    case VALUE_RELATIVE_STRING: put_relative_string(printer, out, place); break;
    case VALUE_TEXT: {
        Text text;
        memcpy(&text, place, sizeof text);
        put_char(out, '{');
        put_c_string(out, text);
        put_format(out, ", %zu}", text.length);
        break;
    }
    case VALUE_STRUCT: put_struct(printer, out, member->members, place); break;
    case VALUE_FUNCTION:
    case VALUE_OBJECT:
    case VALUE_HOOK:
    case VALUE_POINTER: put_pointer(printer, out, member, load_pointer(place)); break;
    case VALUE_SIGNED:
        put_format(out, "(int64_t)%#llxU", (unsigned long long)load_integer(place, member->size));
        break;
    default: put_format(out, "%#llx", (unsigned long long)load_integer(place, member->size));
    }
}

static void put_values(TablePrinter *printer, Buffer *out, const Member *member, const char *first,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        put_string(out, member->kind == VALUE_STRUCT && count > 1 ? "\n    " : "");
        put_value(printer, out, member, first + i * member->size);
        put_string(out, i + 1 < count ? ", " : "");
    }
}

/* Prints the array that a table or a list points to, and returns its name. */
static const char *define_values(TablePrinter *printer, const Member *member, const char *first, size_t count)
{
    Buffer elements = buffer_make(printer->out.context);
    Pool pool = {first, buffer_make(elements.context), buffer_make(elements.context)}, *outer = printer->pool;
    printer->pool = &pool;
    put_values(printer, &elements, member, first, count);
    printer->pool = outer;
    if (pool.parts.count)
        return define_pool(printer, member->type, count, &elements, &pool);
    char type[64];
    bool holds_pointers = member->kind == VALUE_POINTER || member->kind == VALUE_HOOK;
    (void)snprintf(type, sizeof type, "%s%s", member->type, holds_pointers ? " const *" : "");
    return define_array(printer, type, &elements);
}

static void put_relative_table(TablePrinter *printer, Buffer *out, const Member *member, const char *place)
{
    const RelativeTable *table = (const void *)place;
    Buffer initializer = buffer_make(out->context);
    put_char(&initializer, '{');
    put_values(printer, &initializer, member, relative_get(&table->first), table->count);
    put_char(&initializer, '}');
    put_char(out, '{');
    put_relative_pointer(printer, out, place, member->type, table->count, &initializer);
    put_format(out, ", %u}", table->count);
}

static void put_member(TablePrinter *printer, Buffer *out, const Member *member, const char *place)
{
    TABLE(char) table = {0};
    switch ((Multiplicity)member->multiplicity) {
    case JUST_ONE: put_value(printer, out, member, place); break;
    case IN_ARRAY:
        put_char(out, '{');
        put_values(printer, out, member, place, member->count);
        put_char(out, '}');
        break;
    case IN_TABLE:
        memcpy(&table, place, sizeof table);
        put_format(out, "{%s, %u}",
                   table.count ? define_values(printer, member, table.items, table.count) : "NULL",
                   table.count);
        break;
    case IN_RELATIVE_TABLE: put_relative_table(printer, out, member, place); break;
    case ENDED_BY_ZERO:
        table.items = load_pointer(place);
        while (load_integer(table.items + table.count++ * member->size, member->size))
            continue;
        put_string(out, define_values(printer, member, table.items, table.count));
        break;
    }
}

static bool is_zero(const Member *member, const char *place)
{
    if (member->multiplicity == IN_RELATIVE_TABLE)
        return !((const RelativeTable *)(const void *)place)->count;
    size_t size = member->multiplicity == IN_ARRAY   ? (size_t)member->size * member->count
                  : member->multiplicity == JUST_ONE ? member->size
                                                     : sizeof(void *);
    while (size && !place[size - 1])
        size--;
    return !size;
}

/* Omits members that are zero, except the first: C11 has no empty initializer. */
static void put_struct(TablePrinter *printer, Buffer *out, const Member *members, const char *owner)
{
    const char *separator = "{";
    for (const Member *member = members; member->name; member++) {
        if (member != members && is_zero(member, owner + member->offset))
            continue;
        put_format(out, "%s.%s = ", separator, member->name);
        put_member(printer, out, member, owner + member->offset);
        separator = ", ";
    }
    put_char(out, '}');
}

static void print_target(TablePrinter *printer, const Target *target)
{
    Buffer initializer = buffer_make(printer->out.context);
    put_struct(printer, &initializer, target_members, (const char *)target);
    put_format(&printer->out, "const Target %s_target = %s;\n", target->name, buffer_string(&initializer));
    buffer_release(&initializer);
}

/* ---- The header ---- */

/* PREFIX_NAME, in capitals. A name that starts with the prefix, as lanai-hi does, does not get it twice. */
static void define_name(Buffer *out, const char *prefix, const char *kind, Text name, const char *format,
                        uint64_t value)
{
    size_t length = strlen(prefix);
    if (name.length > length && name.data[length] == '-' && strncasecmp(name.data, prefix, length) == 0)
        name = text_drop(name, length + 1);
    put_format(out, "#define %s_%s", prefix, kind);
    for (size_t i = 0; i < name.length; i++)
        put_char(out,
                 isalnum((unsigned char)name.data[i]) ? (char)toupper((unsigned char)name.data[i]) : '_');
    put_format(out, " %s(%lld)\n", format, (long long)value);
}

static void print_header(Buffer *out, const char *prefix, const Target *target)
{
    put_format(out, "#ifndef %s_NAMES_H\n#define %s_NAMES_H\n\n#include \"mir/target.h\"\n\n", prefix,
               prefix);
    for (uint32_t i = 0; i < target->features.count; i++)
        define_name(out, prefix, "", text_of(target->features.items[i].name), "UINT64_C",
                    target->features.items[i].bit);
    for (uint32_t i = 0; i < target->constants.count; i++)
        define_name(out, prefix, "", text_of(target->constants.items[i].name), "",
                    (uint64_t)target->constants.items[i].value);
    for (uint32_t i = 1; i < target->registers.count; i++)
        define_name(out, prefix, "", target->registers.items[i].name, "PHYSICAL", i);
    for (uint32_t i = 1; i < target->classes.count; i++)
        define_name(out, prefix, "", target->classes.items[i].name, "", i);
    for (uint32_t i = 1; i < target->subregisters.count; i++)
        define_name(out, prefix, "", target->subregisters.items[i], "", i);
    for (uint32_t i = 1; i < target->operand_flags.count; i++)
        define_name(out, prefix, "", target->operand_flags.items[i].name, "", i);
    for (uint32_t i = 0; i < target->fields.count; i++)
        define_name(out, prefix, "FIELD_", target->fields.items[i]->name, "", i);
    put_string(out, "\nenum {\n");
    for (uint32_t i = 0; i < target->opcodes.count; i++) {
        put_format(out, "    %s_", prefix);
        for (const char *at = target->opcodes.items[i].name.data; *at; at++)
            put_char(out, (char)(*at == '-' ? '_' : *at));
        put_format(out, " = FIRST_TARGET_OPCODE + %u,\n", i);
    }
    put_string(out, "};\n\n#endif\n");
}

/* ---- The program ---- */

static void embed_files(Description *d, const RuleFile *file)
{
    if (file->base)
        embed_files(d, file->base);
    APPEND(d, d->target.files, (DescriptionFile){file->source->name, file->source->text.data});
}

/* Opens a file, and follows its `extends` to the file that extends no other. That file is made to extend
 * `base`. */
static const RuleFile *open_on(Arena *arena, const char *path, const RuleFile *base)
{
    const RuleFile *file = rule_file_open(arena, source_from_file(arena, path));
    RuleFile *first = (RuleFile *)file;
    while (first && first->base)
        first = (RuleFile *)first->base;
    if (first)
        first->base = base;
    return file;
}

static const Target *read_target(Arena *arena, const char *path)
{
    const RuleFile *file = open_on(arena, GENERIC_TARGET, open_on(arena, GENERIC_COMBINES, NULL));
    if (strcmp(path, GENERIC_TARGET) != 0)
        file = open_on(arena, path, file);
    Description *d = file ? description_create(arena, NULL) : NULL;
    if (!d)
        return NULL;
    Location location;
    d->target.name = rule_file_triple(file, &location).data;
    d->is_for_build = true;
    embed_files(d, file);
    return description_read_file(d, file) ? description_publish(d) : NULL;
}

/* Prints the files as the array `name`, which an empty entry ends. */
static void print_texts(TablePrinter *printer, const char *name, char **paths)
{
    Buffer entries = buffer_make(printer->out.context);
    for (; *paths; paths++) {
        const Source *source = source_from_file(printer->arena, *paths);
        put_format(&entries, "    {\"%s\", ", *paths);
        put_string_value(printer, &entries, source ? source->text.data : NULL);
        put_string(&entries, "},\n");
    }
    put_format(&printer->out, "const DescriptionFile %s[] = {\n%s    {0}};\n", name, buffer_string(&entries));
    buffer_release(&entries);
}

/* Numbers the fields level by level, so that the children of each are neighbours. The C compiler warns of a
 * number that outgrows its member of StoredField. */
static void print_document(TablePrinter *printer, const char *name, const char *path)
{
    const Source *source = source_from_file(printer->arena, path);
    const Field *root = source ? read_rule_document(printer->arena, source) : NULL;
    ARRAY(const Field *) order = {0};
    if (!root || !ARRAY_PUSH(printer->arena, order, root))
        return;
    Context *context = printer->out.context;
    Buffer fields = buffer_make(context), strings = buffer_make(context);
    for (uint32_t i = 0; i < order.count; i++) {
        const Field *field = order.items[i];
        put_format(&fields, "\n    {%u, %u, %zu, %zu, %u, %u, %u, %d, %d, %d, %d},",
                   field->first ? order.count : 0, field->next ? i + 1 : 0, field->key.length,
                   field->text.length, field->key_offset, field->offset, field->line, field->kind,
                   field->is_flow, field->is_quoted, field->is_literal);
        put_characters(&strings, field->key);
        put_string(&strings, ", ");
        put_characters(&strings, field->text);
        put_string(&strings, ",\n");
        FOR_EACH_FIELD (child, field)
            ARRAY_PUSH(printer->arena, order, child);
    }
    const char *fields_name = define_array(printer, "StoredField", &fields);
    const char *strings_name = define_array(printer, "char", &strings);
    put_format(&printer->out, "const StoredDocument %s = {%s, %u, %s};\n", name, fields_name, order.count,
               strings_name);
}

int main(int argc, char **argv)
{
    enum { FIRST_FILE = 4 };
    gisel_context *context = argc > FIRST_FILE && chdir(argv[3]) == 0 ? gisel_context_create(NULL) : NULL;
    if (!context) {
        (void)fputs(
            "usage: print-tables (header PREFIX | tables HOOKS | texts HEADER | parsed NAME) ROOT FILE...\n",
            stderr);
        return 1;
    }
    Arena arena = arena_make(context);
    TablePrinter printer = {&arena, buffer_make(context)};
    bool is_header = strcmp(argv[1], "header") == 0;
    put_format(&printer.out, "/* Printed from %s. Do not edit. */\n", argv[FIRST_FILE]);
    bool is_text = strcmp(argv[1], "texts") == 0, is_parsed = strcmp(argv[1], "parsed") == 0;
    const char *const headers[] = {"targets/description/description.h", "targets/generic.h",
                                   is_parsed ? "mir/text/stored_document.h" : argv[2]};
    for (size_t i = 0; !is_header && i < COUNT_OF(headers); i++)
        put_format(&printer.out, "#include \"%s\"\n", headers[i]);
    if (is_text)
        print_texts(&printer, "machine_files", argv + FIRST_FILE);
    if (is_parsed)
        print_document(&printer, argv[2], argv[FIRST_FILE]);
    for (int i = FIRST_FILE; i < argc && !is_text && !is_parsed; i++) {
        const Target *target = read_target(&arena, argv[i]);
        if (target && is_header)
            print_header(&printer.out, argv[2], target);
        else if (target)
            print_target(&printer, target);
    }
    bool has_failed = context->failed;
    has_failed |= fputs(has_failed ? gisel_context_error(context) : buffer_string(&printer.out),
                        has_failed ? stderr : stdout) < 0;
    buffer_release(&printer.out);
    arena_clear(&arena);
    gisel_context_destroy(context);
    return has_failed;
}
