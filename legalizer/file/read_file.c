/* Reads the top level of a rule file: its version, the file or target that it extends, and its features,
 * expansions and sets. read_expression.c reads the individual rules. */
#include "legalizer/file/rule_file.h"
#include "legalizer/file/template.h"
#include "mir/text/documents.h"
#include "support/attempt.h"
#include "support/caller.h"

enum { MOST_EXTENDED_FILES = 16 };

Rules *blame_value(const FileReader *reader, const Field *field)
{
    reader->rules->place =
        (RulePlace){reader->source->name, field->line + 1, {reader->source, field->offset}};
    return reader->rules;
}

Rules *blame_key(const FileReader *reader, const Field *field)
{
    blame_value(reader, field)->place.location.offset = field->key_offset;
    return reader->rules;
}

bool expect_field(const FileReader *reader, const Field *field, FieldKind kind, const char *what)
{
    /* A YAML escape can put a NUL in a scalar. As a C string, that scalar would be a different name. */
    return (field->kind == kind &&
            (kind != FIELD_SCALAR || strlen(field->text.data) == field->text.length)) ||
           rules_fail(blame_value(reader, field), "expected %s", what);
}

bool check_keys(const FileReader *reader, const Field *map, const char *what, const char *const *keys)
{
    return check_field_keys(reader->rules->module->context, reader->source, map, what, keys);
}

bool check_field_keys(Context *context, const Source *file, const Field *map, const char *what,
                      const char *const *keys)
{
    FOR_EACH_FIELD (field, map) {
        Location location = {file, field->key_offset};
        const char *const *key = keys;
        while (*key && !text_is(field->key, *key))
            key++;
        if (!*key) {
            Nearest nearest = {field->key};
            for (key = keys; *key; key++)
                nearest_offer(&nearest, text_of(*key));
            return fail_unknown(context, location, what, &nearest);
        }
        if (field_find(map, field->key) != field)
            return fail(context, location, "'%s' is given twice", *key);
    }
    return true;
}

const Field *read_rule_document(Arena *arena, const Source *source)
{
    Context *context = arena->context;
    YamlReader *yaml = yaml_reader_open(context, source);
    FieldKind kind;
    const Field *root = yaml && yaml_reader_peek(yaml, &kind) ? yaml_reader_take(yaml, arena) : NULL;
    const Field *second = root && yaml_reader_peek(yaml, &kind) ? yaml_reader_take(yaml, arena) : NULL;
    yaml_reader_close(yaml);
    if (!root || root->kind != FIELD_MAP)
        fail(context, (Location){source, root ? root->offset : 0},
             "a rule file is a YAML map, with keys such as 'extends' and 'sets'");
    else if (second)
        fail(context, (Location){source, second->offset}, "a rule file has only one YAML document");
    return context->failed ? NULL : root;
}

/* The version is checked before anything else, since a newer file may differ in any other way. */
static bool check_version(Context *context, const Source *source, const Field *version)
{
    uint64_t number = RULE_FILE_VERSION;
    if (version && (!text_to_unsigned(version->text, &number) || !number))
        return fail(context, (Location){source, version->offset},
                    "expected the number of a version, such as %d", RULE_FILE_VERSION);
    return number <= RULE_FILE_VERSION ||
           fail(context, (Location){source, version->offset},
                "this file has version %llu of the format, and gisel %s reads up to version %d; use a newer "
                "gisel",
                (unsigned long long)number, gisel_version(), RULE_FILE_VERSION);
}

/* A relative path starts at the folder of the file that contains it. An error is reported at the path. */
static const Source *open_extended(Arena *arena, const Source *source, const Field *path)
{
    Buffer full = buffer_make(arena->context);
    const char *slash = strrchr(source->name, '/');
    if (slash && path->text.data[0] != '/')
        put_text(&full, text_between(source->name, slash + 1));
    put_text(&full, path->text);
    Text error;
    Attempt attempt = attempt_begin(arena->context);
    const Source *extended = source_from_file(arena, buffer_string(&full));
    if (!attempt_end(attempt, arena, &error))
        fail(arena->context, (Location){source, path->offset}, "%s", error.data);
    buffer_release(&full);
    return extended;
}

const RuleFile *rule_file_open(Arena *arena, const Source *source)
{
    const RuleFile *first = NULL, **link = &first;
    for (unsigned count = 0; source; count++) {
        RuleFile *file = ARENA_NEW(arena, RuleFile);
        const Field *root = read_rule_document(arena, source), *extends = field_find(root, TEXT("extends"));
        if (!file || !root || !check_version(arena->context, source, field_find(root, TEXT("version"))))
            return NULL;
        bool is_path = extends && extends->text.length && strpbrk(extends->text.data, "./");
        *file = (RuleFile){source, root, NULL, is_path ? NULL : extends};
        *link = file;
        link = &file->base;
        if (is_path && count == MOST_EXTENDED_FILES)
            fail(arena->context, (Location){source, extends->offset},
                 "more than %d files extend each other; does one extend itself?", MOST_EXTENDED_FILES);
        source = is_path && !arena->context->failed ? open_extended(arena, source, extends) : NULL;
    }
    return arena->context->failed ? NULL : first;
}

const Field *rule_file_has(const RuleFile *file, const char *key)
{
    while (file && !field_find(file->root, text_of(key)))
        file = file->base;
    return file ? field_find(file->root, text_of(key)) : NULL;
}

Text rule_file_triple(const RuleFile *file, Location *location)
{
    *location = NOWHERE;
    for (; file; file = file->base) {
        const Field *target = field_find(file->root, TEXT("target"));
        target = target ? target : file->extended_triple;
        target = target ? target : file->extended_target;
        if (target && target->text.length) {
            *location = (Location){file->source, target->offset};
            return target->text;
        }
    }
    return TEXT("generic");
}

/* Like expect_field for a list or map, except that a missing or empty value counts as an empty one. */
static bool expect_items(const FileReader *reader, const Field *field, FieldKind kind, const char *what)
{
    return !field || (field->kind == FIELD_SCALAR && !field->text.length) ||
           expect_field(reader, field, kind, what);
}

/* first_item and next_item iterate over a list. A single scalar counts as a list of one item. */
static const Field *first_item(const Field *field)
{
    return field && field->kind == FIELD_LIST ? field->first : field;
}

static const Field *next_item(const Field *field, const Field *item)
{
    return item == field ? NULL : item->next;
}

/* Evaluates the `when` of a set or rule: each +feature must be on, and each -feature off. */
static bool condition_holds(const FileReader *reader, const Field *owner)
{
    const Field *when = owner->kind == FIELD_MAP ? field_find(owner, TEXT("when")) : NULL;
    bool holds = true;
    for (const Field *item = first_item(when); item; item = next_item(when, item)) {
        if (!expect_field(reader, item, FIELD_SCALAR, "a feature, as in +m or -m"))
            return false;
        bool is_off = text_starts_with(item->text, "-");
        holds &= rules_have_feature(blame_value(reader, item), feature_name(item->text)) != is_off;
    }
    return holds;
}

static bool read_expansion(const FileReader *reader, const Field *field)
{
    static const char *const keys[] = {"operands", "body", NULL};
    Arena *arena = reader->rules->arena;
    if (!expect_field(reader, field, FIELD_MAP, "'operands' and 'body'") ||
        !check_keys(reader, field, "key of an expansion", keys))
        return false;
    const Field *operands = field_find(field, TEXT("operands")), *body = field_find(field, TEXT("body"));
    if (!operands || !operands->first || !body)
        return rules_fail(blame_key(reader, field),
                          "an expansion needs a list of 'operands', results first, and a 'body'");
    Template *template = ARENA_NEW(arena, Template);
    CustomAction *action = ARENA_NEW(arena, CustomAction);
    if (!template || !action || !expect_field(reader, operands, FIELD_LIST, "a list of names") ||
        !expect_field(reader, body, FIELD_SCALAR, "lines of MIR, after a |"))
        return false;
    FOR_EACH_FIELD (operand, operands) {
        size_t length = operand->text.length
                            ? peek_template_name(&(Scanner){arena->context, .at = operand->text.data}).length
                            : 0;
        if (!length || length < operand->text.length)
            return rules_fail(blame_value(reader, operand),
                              "expected a name of letters, digits and underscores, without its %%");
        ARRAY_PUSH(arena, template->variables, operand->text);
    }
    template->name = field->key.data;
    template->body = field_source(arena, reader->source, body);
    *action = (CustomAction){template->name, .template = template, .check_template = template_suits};
    return !arena->context->failed && read_template(blame_value(reader, operands), template) &&
           rules_register(blame_key(reader, field), OPERATOR_METHOD, action);
}

static Opcode read_opcode(const FileReader *reader, const Field *field)
{
    return expect_field(reader, field, FIELD_SCALAR, "an opcode")
               ? rules_find_opcode(blame_value(reader, field), field->text)
               : 0;
}

static bool read_rules(const FileReader *reader, const Field *list, RuleSet *set, bool has_condition)
{
    if (!set || !expect_items(reader, list, FIELD_LIST, "a list of rules"))
        return false;
    FOR_EACH_FIELD (item, list) {
        RuleExpr method;
        if (!read_rule_expr(reader, item, OPERATOR_METHOD, &method))
            return false;
        set->is_conditional = has_condition || field_find(item, TEXT("when"));
        RuleSet *receiver = gisel_when(set, condition_holds(reader, item));
        blame_value(reader, item);
        rule_set_add(receiver, &method);
    }
    set->is_conditional = false;
    return true;
}

static bool read_set(const FileReader *reader, const Field *field)
{
    static const char *const keys[] = {"ops", "when", "rules", "alias_of", NULL};
    Rules *rules = reader->rules;
    if (!expect_field(reader, field, FIELD_MAP, "a set, with 'ops' and 'rules'") ||
        !check_keys(reader, field, "key of a set", keys))
        return false;
    const Field *ops = field_find(field, TEXT("ops")), *list = field_find(field, TEXT("rules"));
    const Field *alias_of = field_find(field, TEXT("alias_of"));
    if (!ops || !list == !alias_of)
        return rules_fail(blame_value(reader, field), "a set needs 'ops', and either 'rules' or 'alias_of'");
    bool holds = condition_holds(reader, field);
    Opcode original = alias_of ? read_opcode(reader, alias_of) : 0;
    ARRAY(Opcode) opcodes = {0};
    for (const Field *item = first_item(ops); item && !rules->is_broken; item = next_item(ops, item)) {
        /* Each opcode is checked on its own, so that an error points at it. */
        Opcode opcode = read_opcode(reader, item);
        if (opcode && dropped_set(rules, &opcode, 1) && original && holds)
            (gisel_alias_action_definitions)(rules, original, opcode);
        ARRAY_PUSH(rules->arena, opcodes, opcode);
    }
    if (alias_of || rules->module->context->failed)
        return !rules->module->context->failed;
    blame_value(reader, ops);
    RuleSet *set = holds ? gisel_rules_for_opcodes(rules, opcodes.items, opcodes.count)
                         : dropped_set(rules, opcodes.items, opcodes.count);
    return read_rules(reader, list, set, field_find(field, TEXT("when")));
}

static bool check_extended_target(const FileReader *reader, const Field *field)
{
    const Module *module = reader->rules->module;
    Text own = text_of(module->target->name);
    if (!expect_field(reader, field, FIELD_SCALAR, "the name of a target, or the path of a rule file"))
        return false;
    if (!field->text.length)
        return rules_fail(blame_value(reader, field),
                          "expected the name of a target, or the path of a rule file");
    if (text_is(field->text, "generic") && reader->rules->built_in)
        return true;
    /* The name may leave out the suffix for the byte order: bpf stands for bpfel and bpfeb. */
    Text rest = text_drop(own, field->text.length);
    if (reader->rules->built_in && text_starts_with(own, field->text.data) &&
        (!rest.length || text_is(rest, "el") || text_is(rest, "eb")))
        return true;
    if (!module->target->foreign && reader->rules->built_in)
        return rules_fail(blame_value(reader, field), "the file extends '%s', but the target is '%s'",
                          field->text.data, own.data);
    return rules_fail(blame_value(reader, field), "the file extends '%s', but the target is %.*s%s",
                      field->text.data, TEXT_FORMAT(module->triple),
                      text_equal(field->text, module->triple) ? ", which has no built-in rules" : "");
}

static bool read_each(const FileReader *reader, const Field *items, FieldKind kind, const char *what,
                      bool (*read)(const FileReader *reader, const Field *item))
{
    if (!expect_items(reader, items, kind, what))
        return false;
    FOR_EACH_FIELD (item, items)
        if (!read(reader, item))
            return false;
    return true;
}

static bool apply_sets(const RuleFile *file, Rules *rules, bool uses_built_in)
{
    const FileReader reader = {rules, file->source};
    const Field *root = file->root;
    if ((file->base && !apply_sets(file->base, rules, uses_built_in)) ||
        (file->extended_target && !check_extended_target(&reader, file->extended_target)))
        return false;
    RuleLayer *target_rules = file->extended_target || uses_built_in ? rules->built_in : NULL;
    rules_begin_layer(rules, file->base ? rules->top : target_rules);
    return read_each(&reader, field_find(root, TEXT("libcalls")), FIELD_MAP, "routines, each under its name",
                     read_libcall) &&
           read_each(&reader, field_find(root, TEXT("costs")), FIELD_MAP, "costs, as in {G_MUL: 3}",
                     read_cost) &&
           read_each(&reader, field_find(root, TEXT("expansions")), FIELD_MAP,
                     "expansions, each under its name", read_expansion) &&
           read_each(&reader, field_find(root, TEXT("sets")), FIELD_LIST, "a list of sets", read_set);
}

/* Drops the expansions, routines and costs of any file that was applied before. */
static void forget_last_file(Rules *rules)
{
    rules->libcalls.count = rules->costs.count = 0;
    const Table *actions = &rules->named[OPERATOR_METHOD];
    for (TableEntry *entry = actions->entries; entry && entry < actions->entries + actions->capacity; entry++)
        if (entry->value && ((const CustomAction *)entry->value)->template)
            entry->value = NULL;
}

bool rule_file_apply(const RuleFile *file, Rules *rules)
{
    if (!file || !rules)
        return false;
    forget_last_file(rules);
    rules->is_broken = false;
    /* A machine description without `sets` takes its legalization rules from the hook that it names. */
    apply_sets(file, rules, rule_file_has(file, "classes") && !rule_file_has(file, "sets"));
    rules->place = (RulePlace){"<unknown>"};
    rules->is_broken = rules->module->context->failed;
    return !rules->is_broken;
}
