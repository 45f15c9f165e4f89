/* The names in expressions: variables, constants, conditions, subregister indices and functions. */
#include "mir/rewrite/parser.h"

/* Calls are inlined, so this counts the terms of their bodies too, and stops a function that calls itself. */
enum { MOST_REWRITE_TERMS = 1024 };

unsigned find_variable(const RewriteParser *parser, Text name)
{
    unsigned variable = name.length ? parser->rewrite->variable_count : 0;
    while (variable && !text_equal(parser->variables[variable].name, name))
        variable--;
    return variable;
}

unsigned add_variable(RewriteParser *parser, Text name, VariableSort sort)
{
    Scanner *scanner = &parser->base.scanner;
    if (parser->rewrite->variable_count == MOST_VARIABLES - 1)
        return scanner_fail(scanner, scanner->at, "a rewrite has at most %d names", MOST_VARIABLES - 1);
    parser->variables[++parser->rewrite->variable_count] = (TreeVariable){name, sort};
    return parser->rewrite->variable_count;
}

unsigned scan_variable(RewriteParser *parser)
{
    Scanner *scanner = &parser->base.scanner;
    Nearest nearest = {scanner_peek_name(scanner, "")};
    if (!nearest.written.length)
        return scanner_fail(scanner, scanner->at, "expected a name or a number");
    scanner_skip(scanner, nearest.written.length);
    unsigned variable = parser->call ? 0 : find_variable(parser, nearest.written);
    if (variable)
        return variable;
    for (unsigned i = 1; i <= parser->rewrite->variable_count; i++)
        nearest_offer(&nearest, parser->variables[i].name);
    for (uint32_t i = 0; i < parser->target->constants.count; i++)
        nearest_offer(&nearest, text_of(parser->target->constants.items[i].name));
    return scanner_fail_unknown(scanner, "variable", &nearest);
}

bool require_value(RewriteParser *parser, unsigned variable, const char *position)
{
    TreeVariable *info = &parser->variables[variable];
    info->is_evaluated = true;
    if (parser->is_means || info->sort == SORT_CONSTANT || info->sort == SORT_NUMBER)
        return true;
    if (info->sort != SORT_REGISTER)
        return scanner_fail(&parser->base.scanner, position,
                            "a constant is needed here, and %.*s cannot be one", TEXT_FORMAT(info->name));
    info->sort = SORT_CONSTANT;
    return true;
}

static const FunctionArgument *accept_parameter(RewriteParser *parser)
{
    Text name = scanner_peek_name(&parser->base.scanner, "");
    for (uint32_t i = 0; parser->call && i < parser->call->count; i++) {
        if (text_equal(parser->call->arguments[i].name, name)) {
            scanner_skip(&parser->base.scanner, name.length);
            return &parser->call->arguments[i];
        }
    }
    return NULL;
}

/* The argument of a query or predicate. Within a function it is a parameter that stands for a variable. */
static unsigned scan_subject(RewriteParser *parser, bool needs_register)
{
    Scanner *scanner = &parser->base.scanner;
    const char *start = scanner->at;
    const FunctionArgument *argument = accept_parameter(parser);
    if (argument && argument->nodes->kind != TREE_VALUE)
        return scanner_fail(scanner, start, "the argument for this parameter must be a name");
    unsigned variable = argument ? (unsigned)argument->nodes->number : scan_variable(parser);
    VariableSort sort = parser->variables[variable].sort;
    if (variable && needs_register && sort != SORT_REGISTER && sort != SORT_CONSTANT && sort != SORT_RESULT)
        return scanner_fail(scanner, start, "a register is needed here");
    return variable;
}

static uint32_t read_variable(ExpressionParser *base, TreeQuery query)
{
    RewriteParser *parser = (RewriteParser *)base;
    const char *start = base->scanner.at;
    unsigned variable = scan_subject(parser, query != QUERY_UNSIGNED);
    if (parser->is_means && query != QUERY_BITS && query != QUERY_UNSIGNED)
        scanner_fail(&base->scanner, start, "a meaning cannot depend on the code around the instruction");
    return query == QUERY_UNSIGNED && !require_value(parser, variable, start) ? 0 : variable;
}

bool scan_function_parameters(Scanner *scanner, FunctionCall *call)
{
    scanner_expect(scanner, "(");
    do {
        if (call->count == MOST_FUNCTION_PARAMETERS)
            return scanner_fail(scanner, scanner->at, "a function has at most %d parameters",
                                MOST_FUNCTION_PARAMETERS);
        call->arguments[call->count++].name = scanner_take_word(scanner, "the name of a parameter");
    } while (scanner_accept(scanner, ","));
    return scanner_expect(scanner, ")") && scanner_expect(scanner, "->");
}

/* Parses the arguments, takes their nodes off the list, and parses the function's body in their place. */
static bool inline_function(RewriteParser *parser, const NamedFunction *function, const char *position)
{
    ExpressionParser *base = &parser->base;
    Source text = {function->name, text_of(function->text)};
    Scanner body = scanner_make(base->scanner.context, &text, false);
    body.call = scanner_locate(&base->scanner, position);
    FunctionCall call = {0};
    scan_function_parameters(&body, &call);
    for (uint32_t i = 0; i < call.count; i++) {
        uint32_t first = base->nodes.count;
        if (!parse_expression(base) || !scanner_expect(&base->scanner, i + 1 < call.count ? "," : ")"))
            return false;
        const TreeNode *nodes = &base->nodes.items[first];
        if (!(call.arguments[i].nodes = arena_duplicate(base->arena, nodes, nodes->size * sizeof *nodes)))
            return false;
        base->nodes.count = first;
    }
    Scanner caller = base->scanner;
    const FunctionCall *outer = parser->call;
    base->scanner = body;
    parser->call = &call;
    bool is_parsed = parse_expression(base);
    base->scanner = caller;
    parser->call = outer;
    return is_parsed;
}

static bool fail_unknown_function(RewriteParser *parser, Text name)
{
    const Target *target = parser->target;
    Nearest nearest = {name};
    offer_built_in_functions(&nearest);
    for (uint32_t i = 0; i < target->functions.count; i++)
        nearest_offer(&nearest, text_of(target->functions.items[i].name));
    for (uint32_t i = 0; i < target->hooks.count && !parser->is_means; i++)
        if (strcmp(target->hooks.items[i]->kind, "predicate") == 0)
            nearest_offer(&nearest, text_of(target->hooks.items[i]->name));
    return scanner_fail_unknown(&parser->base.scanner, "function", &nearest);
}

static bool read_call(RewriteParser *parser, Text name)
{
    Scanner *scanner = &parser->base.scanner;
    const Target *target = parser->target;
    for (uint32_t i = target->functions.count; i--;)
        if (text_is(name, target->functions.items[i].name))
            return inline_function(parser, &target->functions.items[i], name.data);
    uint32_t hook = parser->is_means ? 0 : parser->names->find_predicate(parser->names, name);
    if (!hook)
        return fail_unknown_function(parser, name);
    TreeNode predicate = {TREE_PREDICATE, .opcode = (uint16_t)(hook - 1),
                          .number = scan_subject(parser, true)};
    return scanner_expect(scanner, ")") && add_tree_node(&parser->base, name.data, predicate);
}

static bool copy_argument(ExpressionParser *base, const TreeNode *nodes)
{
    base->terms += nodes->size;
    for (uint32_t i = 0; i < nodes->size; i++)
        ARRAY_PUSH(base->arena, base->nodes, nodes[i]);
    return !scanner_has_failed(&base->scanner);
}

/* The number that the name of a constant, of a condition or of a subregister index stands for. */
static bool is_named_number(const Target *target, Text name, int64_t *number)
{
    const NamedNumber *constant = find_named_number(target, name);
    if (constant) {
        *number = constant->value;
        return true;
    }
    Condition condition;
    for (*number = 1; *number < target->subregisters.count; ++*number)
        if (text_equal(target->subregisters.items[*number], name))
            return true;
    if (!condition_from_name(name, false, &condition))
        return false;
    *number = condition;
    return true;
}

static bool read_name(ExpressionParser *base)
{
    RewriteParser *parser = (RewriteParser *)base;
    Scanner *scanner = &base->scanner, ahead = *scanner;
    Text name = scanner_peek_name(scanner, "");
    scanner_skip(&ahead, name.length);
    if (parser->is_means && scanner_accept(scanner, "$"))
        return add_tree_node(
            base, name.data,
            (TreeNode){TREE_PHYSICAL, .number = scan_physical_register(scanner, parser->target)});
    if (name.length && scanner_accept(&ahead, "(")) {
        *scanner = ahead;
        return read_call(parser, name);
    }
    const FunctionArgument *argument = accept_parameter(parser);
    if (argument)
        return copy_argument(base, argument->nodes);
    int64_t number;
    if ((parser->call || !find_variable(parser, name)) && is_named_number(parser->target, name, &number)) {
        *scanner = ahead;
        return add_tree_node(base, name.data, (TreeNode){TREE_NUMBER, .number = number});
    }
    return add_tree_node(base, name.data, (TreeNode){TREE_VALUE, .number = scan_variable(parser)});
}

RewriteParser parser_make(TargetNames *names, const Source *text, Rewrite *rewrite)
{
    relative_set(&rewrite->text, text->text.data);
    ExpressionParser base = {scanner_make(names->arena->context, text, false), names->arena,
                             .most_terms = MOST_REWRITE_TERMS, .read_name = read_name,
                             .read_variable = read_variable};
    return (RewriteParser){base, names, names->target, rewrite};
}
