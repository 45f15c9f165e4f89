/* Types and expressions. */
#include "toy.h"

#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const Type BOOL = {.bits = 1}, I32 = {.bits = 32, .is_signed = true},
                  I64 = {.bits = 64, .is_signed = true};

/* ---- Types ---- */

static const struct {
    const char *name, *array_name;
    unsigned bits;
} types[] = {{"i8", "i8[]", 8},    {"u8", "u8[]", 8},    {"i16", "i16[]", 16},
             {"u16", "u16[]", 16}, {"i32", "i32[]", 32}, {"u32", "u32[]", 32},
             {"i64", "i64[]", 64}, {"u64", "u64[]", 64}, {"bool", "bool[]", 1}};

static const char *type_name(Type type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].bits == type.bits && (types[i].name[0] == 'i') == type.is_signed)
            return type.is_array ? types[i].array_name : types[i].name;
    return "nothing";
}

Type parse_scalar_type(Compiler *c)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (accept(c, types[i].name))
            return (Type){.bits = types[i].bits, .is_signed = types[i].name[0] == 'i'};
    fail(c, c->token, "expected a type such as i32");
}

gisel_ir_type *lower_type(const Compiler *c, Type type)
{
    if (type.is_array)
        return gisel_ir_pointer_type(c->ir, 0);
    return type.bits ? gisel_ir_int_type(c->ir, type.bits) : gisel_ir_void_type(c->ir);
}

static bool is_integer(Type type)
{
    return type.bits > 1 && !type.is_array;
}

static bool fits(Value value, Type type)
{
    Type own = value.type;
    if (!is_integer(own) || !is_integer(type))
        return own.bits == type.bits && own.is_signed == type.is_signed && own.is_array == type.is_array;
    if (!value.is_literal)
        return own.is_signed == type.is_signed ? own.bits <= type.bits
                                               : type.is_signed && own.bits < type.bits;
    uint64_t largest = UINT64_MAX >> (64 - type.bits + type.is_signed);
    return value.is_negative ? type.is_signed && value.magnitude <= largest + 1 : value.magnitude <= largest;
}

static gisel_ir_value *resize(Compiler *c, Value value, Type type)
{
    gisel_opcode opcode = type.bits < value.type.bits ? GISEL_G_TRUNC
                          : value.type.is_signed      ? GISEL_G_SEXT
                                                      : GISEL_G_ZEXT;
    return gisel_ir_cast(c->ir, opcode, value.ir, lower_type(c, type));
}

gisel_ir_value *convert(Compiler *c, Value value, Type type)
{
    if (!fits(value, type))
        fail(c, value.token, "expected %s, but this %s %s", type_name(type),
             value.is_literal ? "needs" : "is", type_name(value.type));
    if (!value.is_literal)
        return resize(c, value, type);
    return gisel_ir_int(c->ir, lower_type(c, type),
                        (int64_t)(value.is_negative ? 0 - value.magnitude : value.magnitude));
}

static Value literal(Compiler *c, Token token, uint64_t magnitude, bool is_negative)
{
    Value value = {I32, NULL, magnitude, true, is_negative && magnitude, token};
    value.type = fits(value, I32) ? I32 : fits(value, I64) || is_negative ? I64 : (Type){.bits = 64};
    value.ir = convert(c, value, value.type);
    return value;
}

static Value computed(Type type, gisel_ir_value *ir, Token token)
{
    return (Value){.type = type, .ir = ir, .token = token};
}

static Value require_integer(const Compiler *c, Value value)
{
    if (!is_integer(value.type))
        fail(c, value.token, "expected an integer, but this is %s", type_name(value.type));
    return value;
}

/* ---- Names ---- */

Symbol *find_symbol(const Compiler *c, const char *name)
{
    Symbol *symbol = c->symbols;
    while (symbol && strcmp(symbol->name.text, name) != 0)
        symbol = symbol->outer;
    return symbol;
}

static gisel_ir_value *parse_call(Compiler *c, const Symbol *function, Token name)
{
    gisel_ir_value *arguments[MOST_PARAMETERS];
    expect(c, "(");
    for (unsigned i = 0; i < function->parameter_count; i++) {
        if (sees(c, ")"))
            fail(c, c->token, "too few arguments for %s", name.text);
        if (i)
            expect(c, ",");
        arguments[i] = convert(c, parse_expression(c), function->parameters[i]);
    }
    expect(c, ")");
    locate(c, name);
    return gisel_ir_call(c->ir, function->ir, arguments, function->parameter_count);
}

/* reference = name | name "[" expression "]" | name "(" arguments ")" */
Value parse_reference(Compiler *c, bool *is_place)
{
    Token name = advance(c);
    const Symbol *symbol = find_symbol(c, name.text);
    if (!symbol)
        fail(c, name, name.kind == NAME ? "%s is not declared" : "unexpected '%s'",
             name.kind ? name.text : "end of file");
    *is_place = !symbol->is_function && (!symbol->type.is_array || sees(c, "["));
    if (symbol->is_function)
        return computed(symbol->type, parse_call(c, symbol, name), name);
    if (!symbol->type.is_array || !accept(c, "["))
        return computed(symbol->type, symbol->ir, name);

    Value index = require_integer(c, parse_expression(c));
    expect(c, "]");
    locate(c, name);
    Type element = {.bits = symbol->type.bits, .is_signed = symbol->type.is_signed};
    Type word = {.bits = 8 * (unsigned)gisel_ir_size_of(c->ir, lower_type(c, symbol->type))};
    gisel_ir_value *offset = resize(c, index, word);
    return computed(element, gisel_ir_getelementptr(c->ir, lower_type(c, element), symbol->ir, &offset, 1),
                    name);
}

/* ---- Operators ---- */

Value parse_number(Compiler *c)
{
    Token token = advance(c);
    return literal(c, token, token.number, false);
}

/* primary = number | "true" | "false" | "(" expression ")" | reference */
static Value parse_primary(Compiler *c)
{
    Token token = c->token;
    if (token.kind == NUMBER)
        return parse_number(c);
    if (accept(c, "true") || accept(c, "false"))
        return computed(BOOL, gisel_ir_int(c->ir, lower_type(c, BOOL), token.text[0] == 't'), token);
    if (accept(c, "(")) {
        Value value = parse_expression(c);
        expect(c, ")");
        return value;
    }
    bool is_place;
    Value value = parse_reference(c, &is_place);
    locate(c, token);
    if (is_place)
        value.ir = gisel_ir_load(c->ir, lower_type(c, value.type), value.ir);
    return value;
}

/* unary = ("-" | "~" | "!") unary | primary */
static Value parse_unary(Compiler *c)
{
    if (!sees(c, "-") && !sees(c, "~") && !sees(c, "!"))
        return parse_primary(c);
    descend(c);
    Token sign = advance(c);
    Value value = parse_unary(c);
    c->depth--;
    if (sign.text[0] == '-' && value.is_literal)
        return literal(c, sign, value.magnitude, !value.is_negative);
    gisel_ir_value *operand = sign.text[0] == '!' ? convert(c, value, BOOL) : require_integer(c, value).ir;
    gisel_ir_value *left = gisel_ir_int(c->ir, lower_type(c, value.type), sign.text[0] == '-' ? 0 : -1);
    locate(c, sign);
    return computed(value.type,
                    gisel_ir_binary(c->ir, sign.text[0] == '-' ? GISEL_G_SUB : GISEL_G_XOR, left, operand),
                    sign);
}

/* cast = unary ("as" type)* */
static Value parse_cast(Compiler *c)
{
    Value value = parse_unary(c);
    while (accept(c, "as")) {
        Token name = c->token;
        Type type = parse_scalar_type(c);
        if (!is_integer(type) || !(is_integer(value.type) || fits(value, BOOL)))
            fail(c, name, "%s cannot be cast to %s", type_name(value.type), type_name(type));
        value = computed(type, resize(c, value, type), value.token);
    }
    return value;
}

enum { LOGICAL_OR = 1, LOGICAL_AND, COMPARISON, BITWISE_OR, BITWISE_XOR, BITWISE_AND, SHIFT, SUM, PRODUCT };

// clang-format off
static const struct Operator {
    const char *text;
    unsigned level, if_unsigned, if_signed; /* An opcode, or for a comparison a condition. */
} operators[] = {
    {"||", LOGICAL_OR,  0,              0},              {"&&", LOGICAL_AND, 0,              0},
    {"==", COMPARISON,  GISEL_ICMP_EQ,  GISEL_ICMP_EQ},  {"!=", COMPARISON,  GISEL_ICMP_NE,  GISEL_ICMP_NE},
    {"<",  COMPARISON,  GISEL_ICMP_ULT, GISEL_ICMP_SLT}, {"<=", COMPARISON,  GISEL_ICMP_ULE, GISEL_ICMP_SLE},
    {">",  COMPARISON,  GISEL_ICMP_UGT, GISEL_ICMP_SGT}, {">=", COMPARISON,  GISEL_ICMP_UGE, GISEL_ICMP_SGE},
    {"|",  BITWISE_OR,  GISEL_G_OR,     GISEL_G_OR},     {"^",  BITWISE_XOR, GISEL_G_XOR,    GISEL_G_XOR},
    {"&",  BITWISE_AND, GISEL_G_AND,    GISEL_G_AND},    {"<<", SHIFT,       GISEL_G_SHL,    GISEL_G_SHL},
    {">>", SHIFT,       GISEL_G_LSHR,   GISEL_G_ASHR},   {"+",  SUM,         GISEL_G_ADD,    GISEL_G_ADD},
    {"-",  SUM,         GISEL_G_SUB,    GISEL_G_SUB},    {"*",  PRODUCT,     GISEL_G_MUL,    GISEL_G_MUL},
    {"/",  PRODUCT,     GISEL_G_UDIV,   GISEL_G_SDIV},   {"%",  PRODUCT,     GISEL_G_UREM,   GISEL_G_SREM},
};
// clang-format on

static Value parse_level(Compiler *c, unsigned level);

gisel_ir_block *new_block(const Compiler *c, const char *name)
{
    return gisel_ir_block_create(c->ir, c->function->ir, name);
}

/* The right side runs only if it decides the result. A variable carries that, so there is no phi to write. */
static Value parse_logic(Compiler *c, Value left, unsigned level)
{
    gisel_ir_block *right = new_block(c, "right"), *done = new_block(c, "done");
    gisel_ir_value *result = gisel_ir_alloca(c->ir, lower_type(c, BOOL), NULL);
    gisel_ir_store(c->ir, gisel_ir_int(c->ir, lower_type(c, BOOL), level == LOGICAL_OR), result);
    gisel_ir_br_if(c->ir, convert(c, left, BOOL), level == LOGICAL_OR ? done : right,
                   level == LOGICAL_OR ? right : done);
    gisel_ir_enter(c->ir, right);
    gisel_ir_store(c->ir, convert(c, parse_level(c, level + 1), BOOL), result);
    gisel_ir_br(c->ir, done);
    gisel_ir_enter(c->ir, done);
    return computed(BOOL, gisel_ir_load(c->ir, lower_type(c, BOOL), result), left.token);
}

static Value apply(Compiler *c, const struct Operator *operation, Value left, Value right)
{
    require_integer(c, left);
    require_integer(c, right);
    bool left_adapts =
        fits(left, right.type) && (!fits(right, left.type) || (left.is_literal && !right.is_literal));
    Type type = left_adapts && operation->level != SHIFT ? right.type : left.type;
    unsigned code = type.is_signed ? operation->if_signed : operation->if_unsigned;
    gisel_ir_value *a = convert(c, left, type);
    gisel_ir_value *b = operation->level == SHIFT ? resize(c, right, type) : convert(c, right, type);
    if (operation->level == COMPARISON)
        return computed(BOOL, gisel_ir_compare(c->ir, (gisel_ir_condition)code, a, b), left.token);
    if (operation->level == SHIFT) /* The IR leaves a shift by the width or more undefined. */
        b = gisel_ir_binary(c->ir, GISEL_G_AND, b, gisel_ir_int(c->ir, lower_type(c, type), type.bits - 1));
    return computed(type, gisel_ir_binary(c->ir, code, a, b), left.token);
}

/* expression = cast (operator cast)*, where all operators are of this level or bind more tightly. */
static Value parse_level(Compiler *c, unsigned level)
{
    Value left = parse_cast(c);
    for (;;) {
        const struct Operator *operation = operators;
        while (operation < operators + COUNT_OF(operators) && !sees(c, operation->text))
            operation++;
        if (operation == operators + COUNT_OF(operators) || operation->level < level)
            return left;
        Token sign = advance(c);
        if (operation->level <= LOGICAL_AND) {
            left = parse_logic(c, left, operation->level);
        } else {
            Value right = parse_level(c, operation->level + 1);
            locate(c, sign);
            left = apply(c, operation, left, right);
        }
    }
}

Value parse_expression(Compiler *c)
{
    descend(c);
    Value value = parse_level(c, LOGICAL_OR);
    c->depth--;
    return value;
}
