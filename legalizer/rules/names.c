/* Resolves the names that rules use: opcodes, custom actions, callbacks and features. An unknown name gets an
 * error that suggests the nearest known one. */
#include "legalizer/rules/rules.h"

void rules_break(Rules *rules)
{
    Text error = text_of(gisel_context_error(rules->module->context));
    if (!rules->is_broken || !rules->error.length)
        rules->error = text_copy(rules->arena, text_split(&error, '\n'));
    rules->is_broken = true;
}

bool rules_fail(Rules *rules, const char *format, ...)
{
    Context *context = rules->module->context;
    Buffer message = buffer_make(context);
    if (!rules->place.location.source && rules->place.line)
        put_format(&message, "%s:%u: ", rules->place.file, rules->place.line);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    report(context, GISEL_ERROR, rules->place.location, buffer_string(&message));
    buffer_release(&message);
    rules_break(rules);
    return false;
}

bool rules_fail_unknown(Rules *rules, const char *what, const Nearest *nearest)
{
    Buffer message = buffer_make(rules->module->context);
    put_unknown(&message, what, nearest);
    rules_fail(rules, "%s", buffer_string(&message));
    buffer_release(&message);
    return false;
}

static void offer_keys(Nearest *nearest, const Table *table)
{
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value)
            nearest_offer(nearest, (Text){table->entries[i].key, table->entries[i].length});
}

Opcode rules_find_opcode(Rules *rules, Text name)
{
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (text_equal(name, shared_opcodes[opcode].name))
            return opcode;
    Nearest nearest = {name};
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (opcode_has_rules(opcode))
            nearest_offer(&nearest, shared_opcodes[opcode].name);
    return rules_fail_unknown(rules, "opcode", &nearest);
}

/* Indexed by OperatorKind. */
static const char *const named_kinds[] = {"custom action", "predicate callback", "mutation callback"};

bool rules_register(Rules *rules, OperatorKind kind, const CustomAction *named)
{
    Text name = text_of(named->name);
    if (!is_plain_name(name) || name.data[0] == '-' || name.data[0] == '.')
        return rules_fail(rules, "'%.*s' cannot name a %s; use letters, digits and underscores",
                          TEXT_FORMAT(name), named_kinds[kind]);
    TableEntry *entry = table_insert(rules->arena, &rules->named[kind], name);
    if (entry && entry->value)
        return rules_fail(rules, "there is a %s named '%s' already", named_kinds[kind], named->name);
    if (entry)
        entry->value = (void *)named;
    return entry;
}

void rules_register_actions(Rules *rules, const CustomAction *actions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        rules_register(rules, OPERATOR_METHOD, &actions[i]);
}

const CustomAction *rules_find_named(Rules *rules, OperatorKind kind, Text name)
{
    const CustomAction *named = table_find(&rules->named[kind], name);
    if (!named) {
        Nearest nearest = {name};
        offer_keys(&nearest, &rules->named[kind]);
        rules_fail_unknown(rules, named_kinds[kind], &nearest);
    }
    return named;
}

/* Registers a function from the public API, with a copy of its name. */
static bool register_copy(Rules *rules, OperatorKind kind, CustomAction named)
{
    if (!rules)
        return false;
    if (!named.act && !named.test && !named.mutate)
        return rules_fail(rules, "a %s needs a function", named_kinds[kind]);
    named.name = text_copy(rules->arena, text_of(named.name)).data;
    const CustomAction *copy = arena_duplicate(rules->arena, &named, sizeof named);
    return copy && rules_register(rules, kind, copy);
}

static const void *register_callback(Rules *rules, OperatorId op, CustomAction named)
{
    RuleExpr expr = rule_expr_make(&rule_operators[op]);
    expr.name = named.name;
    return register_copy(rules, expr.op->kind, named) ? rule_expr_create(rules, &expr) : NULL;
}

void(gisel_rules_register_action)(gisel_rules *rules, const char *name, gisel_action_function *function,
                                  void *user)
{
    register_copy(rules, OPERATOR_METHOD, (CustomAction){name, .act = function, .user = user});
}

const gisel_predicate *(gisel_predicate_callback)(gisel_rules * rules, const char *name,
                                                  gisel_predicate_function *function, void *user)
{
    return register_callback(rules, PREDICATE_callback, (CustomAction){name, .test = function, .user = user});
}

const gisel_mutation *(gisel_mutation_callback)(gisel_rules * rules, const char *name,
                                                gisel_mutation_function *function, void *user)
{
    return register_callback(rules, MUTATION_callback,
                             (CustomAction){name, .mutate = function, .user = user});
}

/* Tests a feature that the target does not know. The last item of -mattr that names the feature decides.
 * Without such an item, the feature is on if `is_on` is set or its name is the cpu's. */
static bool is_switched_on(const Module *module, Text name, bool is_on)
{
    is_on |= text_equal(name, module->cpu);
    for (Text rest = module->attributes; rest.length;) {
        Text item = text_split(&rest, ',');
        if (text_equal(feature_name(item), name))
            is_on = !text_starts_with(item, "-");
    }
    return is_on;
}

/* The name of a cpu is a feature too, which every cpu that includes it has: v4 has the feature v3. */
bool rules_have_feature(Rules *rules, Text name)
{
    const Module *module = rules->module;
    const Target *target = module->target;
    const FeatureName *known = find_feature(target, name);
    if (known)
        return known->bit || known->is_cpu ? module_has(module, known->bit)
                                           : is_switched_on(module, name, known->is_default);
    Nearest nearest = {name};
    for (uint32_t i = 0; i < target->features.count; i++)
        nearest_offer(&nearest, text_of(target->features.items[i].name));
    return rules_fail_unknown(rules, "feature", &nearest);
}

bool(gisel_rules_have_feature)(gisel_rules *rules, const char *name)
{
    if (!rules)
        return false;
    if (rules->module->target->foreign && !find_feature(rules->module->target, text_of(name)))
        return name && is_switched_on(rules->module, text_of(name), false);
    return rules_have_feature(rules, text_of(name));
}
