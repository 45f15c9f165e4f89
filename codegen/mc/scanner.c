/* The words and expressions of assembly text, with the precedences of the GNU assembler. */
#include "codegen/mc/expression.h"
#include "codegen/mc/syntax.h"
#include "support/limits.h"

/* ---- Words ---- */

char scan_peek(AsmScanner *scanner)
{
    while (scanner->at < scanner->end &&
           (*scanner->at == ' ' || *scanner->at == '\t' || *scanner->at == '\r'))
        scanner->at++;
    return (char)(scanner->at < scanner->end ? *scanner->at : 0);
}

bool scan_character(AsmScanner *scanner, char character)
{
    if (scan_peek(scanner) != character)
        return false;
    scanner->at++;
    return true;
}

Text scan_word(AsmScanner *scanner)
{
    scan_peek(scanner);
    const char *start = scanner->at;
    while (scanner->at < scanner->end && is_name_character(*scanner->at))
        scanner->at++;
    return text_between(start, scanner->at);
}

bool scan_keyword(AsmScanner *scanner, const char *keyword)
{
    Text word = scan_word(scanner);
    if (text_is(word, keyword))
        return true;
    scanner->at = word.data;
    return false;
}

/* What follows a backslash. */
static char scan_escape(const char **cursor, const char *end)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *at = *cursor, *letter = memchr(letters, *at, sizeof letters - 1);
    unsigned value = 0;
    if (*at >= '0' && *at <= '7') {
        while (at < end && at < *cursor + 3 && *at >= '0' && *at <= '7')
            value = value * 8 + (unsigned)(*at++ - '0');
    } else if ((*at | 0x20) == 'x') {
        for (at++; at < end && hex_digit(*at) >= 0; at++)
            value = value * 16 + (unsigned)hex_digit(*at);
    } else {
        value = (uint8_t)(letter ? meanings[letter - letters] : *at);
        at++;
    }
    *cursor = at;
    return (char)value;
}

bool scan_string(AsmScanner *scanner, Text *string)
{
    if (scan_peek(scanner) != '"')
        return false;
    const char *start = scanner->at + 1, *close = start;
    while (close < scanner->end && *close != '"')
        close += *close == '\\' && close + 1 < scanner->end ? 2 : 1;
    if (close == scanner->end) {
        scanner->complaint = "a string has no end";
        return false;
    }
    scanner->at = close + 1;
    *string = text_between(start, close);
    char *decoded =
        memchr(start, '\\', string->length) ? arena_allocate(&scanner->object->arena, string->length) : NULL;
    if (!decoded)
        return true;
    *string = (Text){decoded, 0};
    while (start < close) {
        char character = *start++;
        decoded[string->length++] = (char)(character == '\\' ? scan_escape(&start, close) : character);
    }
    return true;
}

bool scan_name(AsmScanner *scanner, Text *name)
{
    if (is_digit(scan_peek(scanner)))
        return false;
    *name = scan_word(scanner);
    return name->length || scan_string(scanner, name);
}

/* ---- Values ---- */

static bool complain(AsmScanner *scanner, const char *complaint)
{
    scanner->complaint = complaint;
    return false;
}

/* An assigned symbol stands for the value that it has now, as it may be assigned again. */
static MCValue value_of(ObjectSymbol *symbol)
{
    return symbol->definition ? symbol->definition->left : (MCValue){.plus = symbol};
}

static bool operate(AsmScanner *scanner, Operator operation, MCValue *left, MCValue right)
{
    const char *complaint = expression_apply(scanner->object, operation, left, right);
    return !complaint || complain(scanner, complaint);
}

/* A number in any base, or a numeric label. */
static bool read_digits(AsmScanner *scanner, Text word, MCValue *value)
{
    uint64_t number = 0;
    char last = word.data[word.length - 1];
    if ((last == 'b' || last == 'f') && text_to_unsigned((Text){word.data, word.length - 1}, &number)) {
        *value = (MCValue){numeric_label(scanner->object, (Text){word.data, word.length - 1}, last == 'f')};
        return value->plus || complain(scanner, "no label with that number comes before it");
    }
    while ((word.data[word.length - 1] | 0x20) == 'l' || (word.data[word.length - 1] | 0x20) == 'u')
        word.length--;
    int prefix = word.length > 2 && word.data[0] == '0' ? word.data[1] | 0x20 : 0;
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : word.data[0] == '0' ? 8 : 10;
    number = 0;
    for (size_t i = base == 16 || base == 2 ? 2 : 0; i < word.length; i++) {
        unsigned digit = (unsigned)hex_digit(word.data[i]);
        if (digit >= base)
            return complain(scanner, "a number is malformed");
        if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit, &number))
            return complain(scanner, "a number has more than 64 bits");
    }
    *value = (MCValue){.addend = (int64_t)number};
    return true;
}

static bool scan_character_constant(AsmScanner *scanner, MCValue *value)
{
    if (scanner->end - scanner->at < 2)
        return false;
    char character = *scanner->at++;
    *value = (MCValue){
        .addend = (uint8_t)(character == '\\' ? scan_escape(&scanner->at, scanner->end) : character)};
    return scan_character(scanner, '\'');
}

static bool scan_binary(AsmScanner *scanner, unsigned weakest, MCValue *value);

static bool scan_atom(AsmScanner *scanner, MCValue *value)
{
    Object *object = scanner->object;
    if (scan_character(scanner, '\''))
        return scan_character_constant(scanner, value);
    Text name = scan_word(scanner);
    if (name.length && is_digit(name.data[0]))
        return read_digits(scanner, name, value);
    if (text_is(name, "."))
        *value = (MCValue){object->section->symbol, NULL, (int64_t)object->section->size};
    else if (name.length ? !object->mc->is_register_name(name) : scan_string(scanner, &name))
        *value = value_of(object_symbol(object, name));
    else
        return false;
    return true;
}

/* The recursion is bounded by LIMIT_ASSEMBLY_NESTING. */
static bool scan_unary(AsmScanner *scanner, MCValue *value) // NOLINT(misc-no-recursion)
{
    char sign = scan_peek(scanner);
    if (!sign || !strchr("(+-~!", sign))
        return scan_atom(scanner, value);
    _Static_assert(LIMIT_ASSEMBLY_NESTING == 100, "the message names it");
    if (scanner->depth == LIMIT_ASSEMBLY_NESTING)
        return complain(scanner, "an expression is nested deeper than the limit of 100");
    scanner->at++;
    scanner->depth++;
    bool is_read = sign == '(' ? scan_binary(scanner, 0, value) && scan_character(scanner, ')')
                               : scan_unary(scanner, value);
    scanner->depth--;
    if (!is_read || sign == '(' || sign == '+')
        return is_read;
    MCValue operand = *value;
    *value = (MCValue){.addend = sign == '~' ? -1 : 0};
    if (sign != '!')
        return operate(scanner, sign == '-' ? OPERATOR_MINUS : OPERATOR_XOR, value, operand);
    return operate(scanner, OPERATOR_EQUAL, value, operand) &&
           operate(scanner, OPERATOR_AND, value, (MCValue){.addend = 1});
}

/* ---- Operators ---- */

/* A spelling stands before those that it starts with. */
static const struct {
    const char *spelling;
    Operator operation;
    unsigned strength;
} operators[] = {
    {"||", OPERATOR_EITHER, 1},   {"&&", OPERATOR_BOTH, 2},    {"==", OPERATOR_EQUAL, 3},
    {"!=", OPERATOR_UNEQUAL, 3},  {"<>", OPERATOR_UNEQUAL, 3}, {"<=", OPERATOR_AT_MOST, 3},
    {">=", OPERATOR_AT_LEAST, 3}, {"<<", OPERATOR_LEFT, 6},    {">>", OPERATOR_RIGHT, 6},
    {"<", OPERATOR_LESS, 3},      {">", OPERATOR_GREATER, 3},  {"+", OPERATOR_PLUS, 4},
    {"-", OPERATOR_MINUS, 4},     {"|", OPERATOR_OR, 5},       {"^", OPERATOR_XOR, 5},
    {"&", OPERATOR_AND, 5},       {"*", OPERATOR_TIMES, 6},    {"/", OPERATOR_QUOTIENT, 6},
    {"%", OPERATOR_REMAINDER, 6},
};

static bool scan_binary(AsmScanner *scanner, unsigned weakest, MCValue *value) // NOLINT(misc-no-recursion)
{
    if (!scan_unary(scanner, value))
        return false;
    while (scan_peek(scanner)) {
        size_t i = 0;
        while (i < COUNT_OF(operators) &&
               !text_starts_with(text_between(scanner->at, scanner->end), operators[i].spelling))
            i++;
        if (i == COUNT_OF(operators) || operators[i].strength <= weakest)
            break;
        scanner->at += strlen(operators[i].spelling);
        MCValue right;
        if (!scan_binary(scanner, operators[i].strength, &right) ||
            !operate(scanner, operators[i].operation, value, right))
            return false;
    }
    return true;
}

bool scan_expression(AsmScanner *scanner, MCValue *value)
{
    const char *start = scanner->at;
    if (scan_binary(scanner, 0, value))
        return true;
    scanner->at = start;
    return false;
}

bool scan_number(AsmScanner *scanner, int64_t *number)
{
    const char *start = scanner->at;
    MCValue value;
    if (scan_expression(scanner, &value) && !value.plus && !value.minus) {
        *number = value.addend;
        return true;
    }
    scanner->at = start;
    return false;
}
