/* Reads a rule expression from YAML: a method, a predicate or a mutation, with the arguments that the
 * operator's parameters call for. The recursion is as deep as the YAML, whose nesting is limited. */
#include "legalizer/file/rule_file.h"
#include "legalizer/file/type_text.h"

static const char *const kind_names[] = {"method", "predicate", "mutation"};

static bool is_absent(const Field *field)
{
    return !field || (field->kind == FIELD_SCALAR && !field->text.length && !field->is_quoted);
}

static uint32_t item_count(const Field *list)
{
    uint32_t count = 0;
    FOR_EACH_FIELD (item, list)
        count++;
    return count;
}

static bool read_number(const FileReader *reader, const Field *field, uint64_t *number)
{
    return expect_field(reader, field, FIELD_SCALAR, "a number") &&
           ((text_to_unsigned(field->text, number) && *number <= INT32_MAX) ||
            rules_fail(blame_value(reader, field), "expected a number from 0 to %d", INT32_MAX));
}

static bool read_type(const FileReader *reader, const Field *field, Type *type)
{
    if (!expect_field(reader, field, FIELD_SCALAR, "a type"))
        return false;
    *type = read_type_text(blame_value(reader, field), field->text);
    return *type != NO_TYPE;
}

static bool read_ordering(const FileReader *reader, const Field *field, uint64_t *ordering)
{
    if (!expect_field(reader, field, FIELD_SCALAR, "an atomic ordering"))
        return false;
    *ordering = rule_ordering_from_name(field->text);
    if (rule_ordering_name(*ordering))
        return true;
    Nearest nearest = {field->text};
    for (uint64_t i = 0; i <= ORDERING_SEQUENTIAL; i++)
        if (rule_ordering_name(i))
            nearest_offer(&nearest, text_of(rule_ordering_name(i)));
    return rules_fail_unknown(blame_value(reader, field), "ordering", &nearest);
}

/* Reads an argument that fits a uint64_t. Some kinds also accept type(i), for GISEL_TYPE_OF(i). */
static bool read_value(const FileReader *reader, const Field *field, ArgumentKind kind, uint64_t *value)
{
    Text text = field->text;
    if ((kind == ARGUMENT_NUMBER_OR_INDEX || kind == ARGUMENT_TYPE_OR_INDEX) &&
        text.length == strlen("type(0)") && text_starts_with(text, "type(") && is_digit(text.data[5]) &&
        text.data[6] == ')') {
        *value = GISEL_TYPE_OF(text.data[5] - '0');
        return true;
    }
    if (kind == ARGUMENT_ORDERING)
        return read_ordering(reader, field, value);
    return kind <= ARGUMENT_NUMBER_OR_INDEX ? read_number(reader, field, value)
                                            : read_type(reader, field, value);
}

static bool read_types(const FileReader *reader, const Field *field, gisel_type_list *list)
{
    if (!expect_field(reader, field, FIELD_LIST, "a list of types"))
        return false;
    Type *types = ARENA_ARRAY(reader->rules->arena, Type, item_count(field) + 1);
    *list = (gisel_type_list){types, 0};
    FOR_EACH_FIELD (item, field)
        if (!types || !read_type(reader, item, &types[list->count++]))
            return false;
    return true;
}

/* Reads a list of types, or a list of tuples that are all as long as the first. */
static bool read_tuples(const FileReader *reader, const Field *field, const RuleParameter *parameter,
                        RuleExpr *expr)
{
    gisel_type_list *list = ARENA_NEW(reader->rules->arena, gisel_type_list);
    expr->lists = list;
    expr->width = field->first ? 1 : parameter->least;
    if (!list || !field->first || field->first->kind != FIELD_LIST)
        return list && read_types(reader, field, list);
    if (!expect_field(reader, field, FIELD_LIST, "a list of types"))
        return false;
    expr->width = item_count(field->first);
    if (expr->width < parameter->least || expr->width > parameter->most)
        return true; /* check_argument reports the wrong width. */
    Type *types = ARENA_ARRAY(reader->rules->arena, Type, (size_t)item_count(field) * expr->width);
    list->types = types;
    FOR_EACH_FIELD (entry, field) {
        if (entry->kind != FIELD_LIST || item_count(entry) != expr->width)
            return rules_fail(blame_value(reader, entry), "expected a list of %u, like the first entry",
                              expr->width);
        FOR_EACH_FIELD (item, entry) {
            bool is_alignment = expr->width == MEM_DESC_WIDTH && !item->next;
            if (!types || !(is_alignment ? read_number : read_type)(reader, item, &types[list->count++]))
                return false;
        }
    }
    return true;
}

/* Reads the lists of a Cartesian product. A flat list of types counts as one list. */
static bool read_product(const FileReader *reader, const Field *field, RuleExpr *expr)
{
    if (!expect_field(reader, field, FIELD_LIST, "lists of types"))
        return false;
    bool is_one_list = !field->first || field->first->kind != FIELD_LIST;
    expr->width = is_one_list ? 1 : item_count(field);
    gisel_type_list *lists = ARENA_ARRAY(reader->rules->arena, gisel_type_list, expr->width);
    expr->lists = lists;
    if (!lists || is_one_list)
        return lists && read_types(reader, field, lists);
    FOR_EACH_FIELD (item, field)
        if (!read_types(reader, item, lists++))
            return false;
    return true;
}

static const RuleExpr *read_subexpression(const FileReader *reader, const Field *field, OperatorKind kind)
{
    RuleExpr part;
    return read_rule_expr(reader, field, kind, &part) ? rule_expr_create(blame_value(reader, field), &part)
                                                      : NULL;
}

static bool read_predicates(const FileReader *reader, const Field *field, RuleExpr *expr)
{
    if (!expect_field(reader, field, FIELD_LIST, "a list of predicates"))
        return false;
    const RuleExpr **parts = ARENA_ARRAY(reader->rules->arena, const RuleExpr *, item_count(field) + 1);
    expr->predicates = parts;
    if (!parts)
        return false;
    FOR_EACH_FIELD (item, field) {
        parts[expr->predicate_count] = read_subexpression(reader, item, OPERATOR_PREDICATE);
        if (!parts[expr->predicate_count++])
            return false;
    }
    return true;
}

static bool read_unchecked(const FileReader *reader, const Field *field, const RuleParameter *parameter,
                           RuleExpr *expr)
{
    uint64_t value = 0;
    switch (parameter->kind) {
    case ARGUMENT_TUPLES: return read_tuples(reader, field, parameter, expr);
    case ARGUMENT_LISTS: return read_product(reader, field, expr);
    case ARGUMENT_PREDICATES: return read_predicates(reader, field, expr);
    case ARGUMENT_PREDICATE: return (expr->predicate = read_subexpression(reader, field, OPERATOR_PREDICATE));
    case ARGUMENT_MUTATION: return (expr->mutation = read_subexpression(reader, field, OPERATOR_MUTATION));
    case ARGUMENT_NAME:
        expr->name = field->text.data;
        return expect_field(reader, field, FIELD_SCALAR, "a name");
    default: break;
    }
    bool is_read = read_value(reader, field, parameter->kind, &value);
    rule_expr_set_value(expr, parameter, value);
    return is_read;
}

/* `field` may be absent. The argument then takes its default, or is reported as missing at `owner`. */
static bool read_argument(const FileReader *reader, const Field *owner, const Field *field,
                          const RuleParameter *parameter, RuleExpr *expr)
{
    if (!is_absent(field))
        return read_unchecked(reader, field, parameter, expr) &&
               check_argument(blame_value(reader, field), expr, parameter);
    if (parameter->kind < ARGUMENT_TUPLES)
        rule_expr_set_value(expr, parameter, parameter->fallback);
    return parameter->fallback != NO_DEFAULT ||
           rules_fail(blame_key(reader, owner), "%s needs '%s'", expr->op->name, parameter->key);
}

/* The three ways to write arguments: `op: a`, `op: [a, b]` and `op: {key: a, key: b}`. */
typedef enum ArgumentSyntax { SINGLE_ARGUMENT, BY_POSITION, BY_KEY } ArgumentSyntax;

/* Decides which syntax the value uses. A list is a single argument if the first parameter takes a list,
 * unless its items are a list and then a name or a mutation. A map with one key is a single argument if the
 * first parameter takes a predicate and the key names no parameter. */
static ArgumentSyntax syntax_of(const RuleOperator *op, const Field *value)
{
    const RuleParameter *first = next_parameter(op, NULL);
    if (!value || value->kind == FIELD_SCALAR)
        return SINGLE_ARGUMENT;
    if (value->kind == FIELD_LIST) {
        const Field *item = value->first;
        bool takes_list = first && first->kind >= ARGUMENT_TUPLES && first->kind <= ARGUMENT_PREDICATES;
        bool is_mixed = item && item->kind == FIELD_LIST && item->next && item->next->kind != FIELD_LIST;
        return takes_list && !(is_mixed && next_parameter(op, first)) ? SINGLE_ARGUMENT : BY_POSITION;
    }
    if (!first || first->kind != ARGUMENT_PREDICATE || item_count(value) != 1)
        return BY_KEY;
    FOR_EACH_PARAMETER (parameter, op)
        if (text_is(value->first->key, parameter->key))
            return BY_KEY;
    return SINGLE_ARGUMENT;
}

static bool read_arguments(const FileReader *reader, const Field *owner, const Field *value, RuleExpr *expr)
{
    const RuleOperator *op = expr->op;
    const char *keys[MOST_PARAMETERS + 1] = {0};
    uint32_t count = 0;
    FOR_EACH_PARAMETER (parameter, op)
        keys[count++] = parameter->key;
    ArgumentSyntax syntax = syntax_of(op, value);
    if (!count && !is_absent(value) && (value->first || value->kind == FIELD_SCALAR))
        return rules_fail(blame_value(reader, value), "%s takes no arguments", op->name);
    if (syntax == BY_POSITION && item_count(value) > count)
        return rules_fail(blame_value(reader, value), "%s takes at most %u argument%s", op->name, count,
                          count == 1 ? "" : "s");
    if (syntax == BY_KEY && !check_keys(reader, value, "argument", keys))
        return false;
    const Field *next = syntax == BY_POSITION ? value->first : value;
    FOR_EACH_PARAMETER (parameter, op) {
        const Field *field = syntax == BY_KEY ? field_find(value, text_of(parameter->key)) : next;
        next = syntax == BY_POSITION && next ? next->next : NULL;
        if (!read_argument(reader, owner, field, parameter, expr))
            return false;
    }
    return true;
}

static const RuleOperator *find_operator(Rules *rules, Text name, OperatorKind kind)
{
    const RuleOperator *misplaced = NULL;
    for (const RuleOperator *op = rule_operators; op < rule_operators + OPERATOR_COUNT; op++) {
        if (!text_is(name, op->name))
            continue;
        if (op->kind == kind)
            return op;
        misplaced = op;
    }
    Nearest nearest = {name};
    for (const RuleOperator *op = rule_operators; op < rule_operators + OPERATOR_COUNT; op++)
        if (op->kind == kind)
            nearest_offer(&nearest, text_of(op->name));
    if (misplaced)
        rules_fail(rules, "%s is a %s, but a %s belongs here", misplaced->name, kind_names[misplaced->kind],
                   kind_names[kind]);
    else
        rules_fail_unknown(rules, kind_names[kind], &nearest);
    return NULL;
}

bool read_rule_expr(const FileReader *reader, const Field *field, OperatorKind kind, RuleExpr *expr)
{
    /* An expression is a bare name, or a map whose only entry, besides a method's `when`, is `name:
     * arguments`. */
    const Field *entry = NULL;
    if (field->kind == FIELD_MAP) {
        FOR_EACH_FIELD (child, field) {
            if (kind == OPERATOR_METHOD && text_is(child->key, "when") &&
                child == field_find(field, child->key))
                continue;
            if (entry)
                return rules_fail(blame_key(reader, child),
                                  "only one %s can stand here%s, but '%.*s' follows '%.*s'", kind_names[kind],
                                  kind == OPERATOR_METHOD ? ", and its 'when'" : "", TEXT_FORMAT(child->key),
                                  TEXT_FORMAT(entry->key));
            entry = child;
        }
    }
    if (!entry && !field->text.length)
        return rules_fail(blame_value(reader, field), "expected a %s", kind_names[kind]);
    const RuleOperator *op = entry ? find_operator(blame_key(reader, entry), entry->key, kind)
                                   : find_operator(blame_value(reader, field), field->text, kind);
    *expr = rule_expr_make(op);
    return op && read_arguments(reader, entry ? entry : field, entry, expr);
}
