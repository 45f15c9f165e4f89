/* Parses the C-like expressions of a rewrite by precedence climbing, into an array of TreeNodes in preorder.
 * expressions.def lists the operators, functions and queries. */
#include "mir/rewrite/expression.h"

typedef struct OperatorSyntax {
    const char *spelling;
    uint8_t operand_count, precedence;
    bool is_function;
} OperatorSyntax;

static const OperatorSyntax operators[] = {
#define OPERATOR(name, spelling, operand_count, precedence) {spelling, operand_count, precedence, false},
#define FUNCTION(name, spelling, operand_count) {spelling, operand_count, 0, true},
#include "mir/rewrite/expressions.def"
};

static const struct {
    const char *spelling;
    bool takes_variable;
} queries[] = {
#define QUERY(name, spelling, takes_variable) {spelling, takes_variable},
#include "mir/rewrite/expressions.def"
};

bool add_tree_node(ExpressionParser *parser, const char *position, TreeNode node)
{
    return add_tree_parent(parser, position, parser->nodes.count, node);
}

bool add_tree_parent(ExpressionParser *parser, const char *position, uint32_t first, TreeNode node)
{
    if (scanner_has_failed(&parser->scanner) || !ARRAY_PUSH(parser->arena, parser->nodes, node))
        return false;
    TreeNode *parent = &parser->nodes.items[first];
    node.size = (uint16_t)(parser->nodes.count - first);
    node.offset = scanner_locate(&parser->scanner, position).offset;
    /* In preorder a parent precedes its operands, so the operands move up by one place. */
    memmove(parent + 1, parent, (node.size - 1U) * sizeof node);
    *parent = node;
    FOR_EACH_TREE_OPERAND (operand, parent)
        parent->operand_count++;
    return true;
}

bool count_term(ExpressionParser *parser)
{
    return ++parser->terms <= parser->most_terms ||
           scanner_fail(&parser->scanner, parser->scanner.at, "this has more than the limit of %u terms",
                        parser->most_terms);
}

void offer_built_in_functions(Nearest *nearest)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].is_function)
            nearest_offer(nearest, text_of(operators[i].spelling));
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        nearest_offer(nearest, text_of(queries[i].spelling));
}

static bool is_numeral(Text text)
{
    unsigned base = text_starts_with(text, "0x") ? 16 : 10;
    Text digits = text_drop(text, base == 16 ? 2 : 0);
    for (size_t i = 0; i < digits.length; i++)
        if ((unsigned)hex_digit(digits.data[i]) >= base)
            return false;
    return digits.length && digits.length <= LIMIT_DIGITS;
}

static bool parse_number(ExpressionParser *parser)
{
    Scanner *scanner = &parser->scanner;
    Text text = scanner_peek_name(scanner, ".");
    uint64_t value = 0;
    bool fits = number_from_text(text, &value);
    if (!is_numeral(text))
        return scanner_fail(scanner, text.data, "expected a decimal number, or 0x and a hexadecimal one");
    if (!fits && !parser->allows_wide_numbers)
        return scanner_fail(scanner, text.data, "a number in a rewrite has at most 64 bits");
    scanner_skip(scanner, text.length);
    /* A wide number stays in the source text: its node holds only the position and length of the numeral. */
    if (parser->allows_wide_numbers && (!fits || value > INT64_MAX))
        return add_tree_node(parser, text.data, (TreeNode){TREE_WIDE_NUMBER, .number = (int64_t)text.length});
    return add_tree_node(parser, text.data, (TreeNode){TREE_NUMBER, .number = (int64_t)value});
}

static bool accept_call(Scanner *scanner, const char *name)
{
    Scanner ahead = *scanner;
    if (!scanner_accept_word(&ahead, name) || !scanner_accept(&ahead, "("))
        return false;
    *scanner = ahead;
    return true;
}

static bool parse_call_or_name(ExpressionParser *parser)
{
    Scanner *scanner = &parser->scanner;
    const char *start = scanner->at;
    uint32_t first = parser->nodes.count;
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (!operators[i].is_function || !accept_call(scanner, operators[i].spelling))
            continue;
        for (unsigned count = 1; parse_expression(parser) && count < operators[i].operand_count; count++)
            scanner_expect(scanner, ",");
        return scanner_expect(scanner, ")") &&
               add_tree_parent(parser, start, first, (TreeNode){TREE_OPERATOR, .opcode = (uint16_t)i});
    }
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (!accept_call(scanner, queries[i].spelling))
            continue;
        const char *argument = scanner->at;
        uint32_t variable = queries[i].takes_variable ? parser->read_variable(parser, (TreeQuery)i) : 0;
        return scanner_expect(scanner, ")") &&
               add_tree_node(parser, argument,
                             (TreeNode){TREE_QUERY, .opcode = (uint16_t)i, .number = variable});
    }
    return parser->read_name(parser);
}

/* Returns the index in `operators` of the prefix or infix operator that comes next, or -1. The arrow "->"
 * ends an expression, and is not a minus. */
static int operator_ahead(const Scanner *scanner, bool is_prefix)
{
    for (size_t i = 0; i < COUNT_OF(operators) && !scanner_sees(scanner, "->"); i++)
        if (!operators[i].is_function && (operators[i].operand_count == 1) == is_prefix &&
            scanner_sees(scanner, operators[i].spelling))
            return (int)i;
    return -1;
}

/* term = prefix-operator term | "(" expression ")" | number | call | name */
static bool parse_term(ExpressionParser *parser)
{
    Scanner *scanner = &parser->scanner;
    const char *start = scanner->at;
    uint32_t first = parser->nodes.count;
    if (!count_term(parser))
        return false;
    int prefix = operator_ahead(scanner, true);
    if (prefix >= 0) {
        scanner_skip(scanner, 1);
        return parse_term(parser) &&
               add_tree_parent(parser, start, first, (TreeNode){TREE_OPERATOR, .opcode = (uint16_t)prefix});
    }
    if (scanner_accept(scanner, "("))
        return parse_expression(parser) && scanner_expect(scanner, ")");
    return is_digit(*start) ? parse_number(parser) : parse_call_or_name(parser);
}

/* Parses a term, and then the infix operators that bind at least as tightly as `precedence`, with their right
 * operands. All associate to the left, except ?:. */
static bool parse_operators(ExpressionParser *parser, unsigned precedence)
{
    Scanner *scanner = &parser->scanner;
    uint32_t first = parser->nodes.count;
    parse_term(parser);
    for (int infix;
         (infix = operator_ahead(scanner, false)) >= 0 && operators[infix].precedence >= precedence;) {
        const char *position = scanner->at;
        scanner_skip(scanner, strlen(operators[infix].spelling));
        if (infix != EXPR_CONDITIONAL)
            parse_operators(parser, operators[infix].precedence + 1U);
        else if (parse_expression(parser) && scanner_expect(scanner, ":"))
            parse_expression(parser);
        add_tree_parent(parser, position, first, (TreeNode){TREE_OPERATOR, .opcode = (uint16_t)infix});
    }
    return !scanner_has_failed(scanner);
}

bool parse_expression(ExpressionParser *parser)
{
    return parse_operators(parser, 0);
}
