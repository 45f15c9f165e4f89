/* Scans the words, strings and expressions of assembly text. Expressions are parsed by precedence climbing,
 * with the precedences of the GNU assembler. */
#include "codegen/mc/expression.h"
#include "codegen/mc/syntax.h"
#include "support/limits.h"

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

/* Decodes the escape that follows a backslash, and moves the cursor past it. */
static char scan_escape(const char **cursor, const char *end)
{
    static const char letters[] = "bfnrt", replacements[] = "\b\f\n\r\t";
    const char *at = *cursor, *letter = memchr(letters, *at, sizeof letters - 1);
    unsigned value = 0;
    if (*at >= '0' && *at <= '7') {
        while (at < end && at < *cursor + 3 && *at >= '0' && *at <= '7')
            value = value * 8 + (unsigned)(*at++ - '0');
    } else if ((*at | 0x20) == 'x') {
        for (at++; at < end && hex_digit(*at) >= 0; at++)
            value = value * 16 + (unsigned)hex_digit(*at);
    } else {
        value = (uint8_t)(letter ? replacements[letter - letters] : *at);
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

static bool fail_with(AsmScanner *scanner, const char *complaint)
{
    scanner->complaint = complaint;
    return false;
}

/* An assigned symbol stands for the value that it has now, since it may be assigned again later. */
static MCValue current_value(ObjectSymbol *symbol)
{
    return symbol_extras(symbol).definition ? symbol_extras(symbol).definition->left
                                            : (MCValue){.plus = symbol};
}

static bool apply_operator(AsmScanner *scanner, AsmOperator operation, MCValue *left, MCValue right)
{
    const char *complaint = expression_apply(scanner->object, operation, left, right);
    return !complaint || fail_with(scanner, complaint);
}

/* Reads a word that starts with a digit: a reference to a numeric label, or an integer as C writes it. */
static bool read_number_or_label(AsmScanner *scanner, Text word, MCValue *value)
{
    uint64_t number = 0;
    char last = word.data[word.length - 1];
    Text digits = {word.data, word.length - 1};
    if ((last == 'b' || last == 'f') && text_to_unsigned(digits, &number)) {
        *value = (MCValue){numeric_label(scanner->object, digits, last == 'f')};
        return value->plus || fail_with(scanner, "no label with that number comes before it");
    }
    while (text_has(TEXT("lLuU"), word.data[word.length - 1]))
        word.length--;
    unsigned base = word.data[0] == '0' ? 8 : 10;
    if (base == 8 && word.length > 2 && text_has(TEXT("xXbB"), word.data[1])) {
        base = text_has(TEXT("xX"), word.data[1]) ? 16 : 2;
        word = text_drop(word, 2);
    }
    number = 0;
    for (size_t i = 0; i < word.length; i++) {
        unsigned digit = (unsigned)hex_digit(word.data[i]);
        if (digit >= base)
            return fail_with(scanner, "a number is malformed");
        if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit, &number))
            return fail_with(scanner, "a number has more than 64 bits");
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

static bool scan_binary(AsmScanner *scanner, unsigned outer_precedence, MCValue *value);

static bool scan_atom(AsmScanner *scanner, MCValue *value)
{
    Object *object = scanner->object;
    if (scan_character(scanner, '\''))
        return scan_character_constant(scanner, value);
    Text name = scan_word(scanner);
    if (name.length && is_digit(name.data[0]))
        return read_number_or_label(scanner, name, value);
    if (text_is(name, "."))
        *value = (MCValue){object->section->symbol, NULL, (int64_t)object->section->size};
    else if (name.length ? !is_register_name(object->mc, name) : scan_string(scanner, &name))
        *value = current_value(object_symbol(object, name));
    else
        return false;
    return true;
}

/* Scans an atom, a parenthesis or a unary operator. LIMIT_ASSEMBLY_NESTING bounds the recursion. */
static bool scan_unary(AsmScanner *scanner, MCValue *value) // NOLINT(misc-no-recursion)
{
    char sign = scan_peek(scanner);
    if (!sign || !strchr("(+-~!", sign))
        return scan_atom(scanner, value);
    _Static_assert(LIMIT_ASSEMBLY_NESTING == 100, "the message names it");
    if (scanner->depth == LIMIT_ASSEMBLY_NESTING)
        return fail_with(scanner, "an expression is nested deeper than the limit of 100");
    scanner->at++;
    scanner->depth++;
    bool is_read = sign == '(' ? scan_binary(scanner, 0, value) && scan_character(scanner, ')')
                               : scan_unary(scanner, value);
    scanner->depth--;
    if (!is_read || sign == '(' || sign == '+')
        return is_read;
    /* -x = 0 - x,  ~x = -1 ^ x,  !x = (0 == x) & 1 */
    MCValue operand = *value;
    *value = (MCValue){.addend = sign == '~' ? -1 : 0};
    if (sign != '!')
        return apply_operator(scanner, sign == '-' ? ASM_SUB : ASM_XOR, value, operand);
    return apply_operator(scanner, ASM_EQ, value, operand) &&
           apply_operator(scanner, ASM_AND, value, (MCValue){.addend = 1});
}

/* The first match wins, so `<<` stands before `<`. A higher precedence binds more tightly. */
static const struct {
    const char *spelling;
    AsmOperator operation;
    unsigned precedence;
} operators[] = {
    {"||", ASM_LOGICAL_OR, 1}, {"&&", ASM_LOGICAL_AND, 2}, {"==", ASM_EQ, 3}, {"!=", ASM_NE, 3},
    {"<>", ASM_NE, 3},         {"<=", ASM_LE, 3},          {">=", ASM_GE, 3}, {"<<", ASM_SHL, 6},
    {">>", ASM_SHR, 6},        {"<", ASM_LT, 3},           {">", ASM_GT, 3},  {"+", ASM_ADD, 4},
    {"-", ASM_SUB, 4},         {"|", ASM_OR, 5},           {"^", ASM_XOR, 5}, {"&", ASM_AND, 5},
    {"*", ASM_MUL, 6},         {"/", ASM_DIV, 6},          {"%", ASM_MOD, 6},
};

/* Scans operands that are joined by operators which bind more tightly than `outer_precedence`. */
static bool scan_binary(AsmScanner *scanner, unsigned outer_precedence,
                        MCValue *value) // NOLINT(misc-no-recursion)
{
    if (!scan_unary(scanner, value))
        return false;
    while (scan_peek(scanner)) {
        size_t i = 0;
        while (i < COUNT_OF(operators) &&
               !text_starts_with(text_between(scanner->at, scanner->end), operators[i].spelling))
            i++;
        if (i == COUNT_OF(operators) || operators[i].precedence <= outer_precedence)
            break;
        scanner->at += strlen(operators[i].spelling);
        MCValue right;
        if (!scan_binary(scanner, operators[i].precedence, &right) ||
            !apply_operator(scanner, operators[i].operation, value, right))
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
    if (scan_expression(scanner, &value) && value_is_absolute(value)) {
        *number = value.addend;
        return true;
    }
    scanner->at = start;
    return false;
}
