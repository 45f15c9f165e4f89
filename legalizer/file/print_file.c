/* Prints rules as a rule file that stands alone: all layers are flattened into one, and conditions on
 * features have already been decided. */
#include "legalizer/file/rule_file.h"
#include "legalizer/file/template.h"
#include "mir/text/print.h"
#include "mir/text/printer.h"

enum { LINE_WIDTH = 110 };

/* With `ends_in_number`, the last entry is the alignment of a memory descriptor. */
static void put_types(Buffer *out, const Type *types, size_t count, bool ends_in_number)
{
    put_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        put_string(out, i ? ", " : "");
        if (ends_in_number && i + 1 == count)
            put_unsigned(out, types[i]);
        else
            print_type(out, types[i]);
    }
    put_char(out, ']');
}

static void put_lists(Buffer *out, const RuleExpr *expr, bool is_product)
{
    const gisel_type_list *lists = expr->lists;
    uint32_t width = expr->width;
    if (!is_product && width == 1) {
        put_types(out, lists->types, lists->count, false);
        return;
    }
    put_char(out, '[');
    for (size_t i = 0; i < (is_product ? width : lists->count / width); i++) {
        put_string(out, i ? ", " : "");
        if (is_product)
            put_types(out, lists[i].types, lists[i].count, false);
        else
            put_types(out, lists->types + i * width, width, width == MEM_DESC_WIDTH);
    }
    put_char(out, ']');
}

static void put_subexpression(Buffer *out, const RuleExpr *part)
{
    put_char(out, '{');
    print_rule_expr(out, part);
    put_char(out, '}');
}

static void put_argument(Buffer *out, const RuleExpr *expr, const RuleParameter *parameter)
{
    uint64_t value = parameter->kind < ARGUMENT_TUPLES ? rule_expr_value(expr, parameter) : 0;
    switch (parameter->kind) {
    case ARGUMENT_TUPLES:
    case ARGUMENT_LISTS: put_lists(out, expr, parameter->kind == ARGUMENT_LISTS); break;
    case ARGUMENT_PREDICATES:
        put_char(out, '[');
        for (uint32_t i = 0; i < expr->predicate_count; i++) {
            put_string(out, i ? ", " : "");
            put_subexpression(out, expr->predicates[i]);
        }
        put_char(out, ']');
        break;
    case ARGUMENT_PREDICATE: put_subexpression(out, expr->predicate); break;
    case ARGUMENT_MUTATION: put_subexpression(out, expr->mutation); break;
    case ARGUMENT_NAME: put_string(out, expr->name); break;
    case ARGUMENT_ORDERING: put_string(out, rule_ordering_name(value)); break;
    default:
        if (is_type_of_index(value))
            put_format(out, "type(%u)", (unsigned)index_in(value));
        else if (parameter->kind <= ARGUMENT_NUMBER_OR_INDEX)
            put_unsigned(out, value);
        else
            print_type(out, value);
    }
}

static bool is_default(const RuleExpr *expr, const RuleParameter *parameter)
{
    if (parameter->kind == ARGUMENT_MUTATION)
        return !expr->mutation;
    return parameter->fallback != NO_DEFAULT && rule_expr_value(expr, parameter) == parameter->fallback;
}

void print_rule_expr(Buffer *out, const RuleExpr *expr)
{
    unsigned count = 0, printed = 0;
    FOR_EACH_PARAMETER (parameter, expr->op)
        count += !is_default(expr, parameter);
    put_string(out, expr->op->name);
    if (count)
        put_string(out, count > 1 ? ": {" : ": ");
    FOR_EACH_PARAMETER (parameter, expr->op) {
        if (is_default(expr, parameter))
            continue;
        if (count > 1)
            put_format(out, "%s%s: ", printed++ ? ", " : "", parameter->key);
        put_argument(out, expr, parameter);
    }
    put_string(out, count > 1 ? "}" : "");
}

static void put_template(Buffer *out, const Template *template)
{
    put_format(out, "  %s:\n    operands: [", template->name);
    for (uint32_t i = 0; i < template->operand_count; i++)
        put_format(out, "%s%.*s", i ? ", " : "", TEXT_FORMAT(template->variables.items[i]));
    put_string(out, "]\n    body: |\n");
    for (Text rest = template->body->text; rest.length;) {
        Text line = text_split(&rest, '\n');
        line = text_drop(line, strspn(line.data, " \t"));
        if (line.length)
            put_format(out, "      %.*s\n", TEXT_FORMAT(line));
    }
}

/* Prints the expansions that some rule uses, in the order of their first use. */
static void put_templates(Buffer *out, const Rules *rules)
{
    Arena arena = arena_make(out->context);
    Table printed = {0};
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        FOR_EACH_RULE (at, rules, opcode) {
            const CustomAction *named = at.rule->expr->named;
            if (!named || !named->template || table_find(&printed, text_of(named->name)))
                continue;
            put_string(out, printed.count ? "" : "expansions:\n");
            put_template(out, named->template);
            TableEntry *entry = table_insert(&arena, &printed, text_of(named->name));
            if (entry)
                entry->value = (void *)named;
        }
    }
    arena_clear(&arena);
}

static bool have_same_sets(const Rules *rules, Opcode a, Opcode b)
{
    for (const RuleLayer *layer = rules->top; layer; layer = layer->below)
        if (layer->sets[a] != layer->sets[b])
            return false;
    return true;
}

/* Prints one set for all the opcodes that share the sets of `first` in every layer. */
static void put_set(Buffer *out, const Rules *rules, Opcode first, bool *is_printed)
{
    size_t column = strlen("  - ops: [");
    put_string(out, "  - ops: [");
    for (Opcode opcode = first; opcode < SHARED_OPCODE_COUNT; opcode++) {
        if (!have_same_sets(rules, first, opcode))
            continue;
        Text name = shared_opcodes[opcode].name;
        bool wraps = column + name.length + 3 > LINE_WIDTH;
        if (opcode != first)
            put_string(out, wraps ? ",\n          " : ", ");
        put_text(out, name);
        column = (wraps ? strlen("  - ops: [") : column + 2) + name.length;
        is_printed[opcode] = true;
    }
    put_string(out, "]\n    rules:\n");
    const RuleExpr *last = NULL;
    FOR_EACH_RULE (at, rules, first) {
        /* A method such as clamp_scalar expands into two rules, but is printed once. */
        if (at.rule->written != last) {
            last = at.rule->written;
            put_string(out, "      - ");
            print_rule_expr(out, last);
            put_char(out, '\n');
        }
        if (rule_always_holds(at.rule)) /* Later rules are unreachable. */
            break;
    }
}

void print_sets(Buffer *out, Rules *rules)
{
    bool is_printed[SHARED_OPCODE_COUNT] = {0};
    put_templates(out, rules);
    put_string(out, "sets:\n");
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (!is_printed[opcode] && next_rule(&(RuleCursor){rules->top, opcode}))
            put_set(out, rules, opcode, is_printed);
}
