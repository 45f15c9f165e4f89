/* Reads the body of an expansion. A line is
 *
 *     results = flags OPCODE sources ; comment
 *
 * as in MIR, but types may be left out, and a source may be an expression. */
#include "legalizer/file/template.h"
#include "legalizer/file/type_text.h"
#include "mir/text/syntax.h"

/* In one operand. It bounds the recursion of reading and evaluating. */
enum { MOST_TERMS = 64 };

typedef struct Variable {
    uint32_t number;
    bool is_defined, is_read; /* By the body. */
} Variable;

typedef struct Reader {
    Rules *rules;
    Template *template;
    Table variables;
    const char *at;
    uint32_t terms;
} Reader;

static Location here(const Reader *reader)
{
    return location_at(reader->template->body, reader->at);
}

/* The rules, set to report at this location. */
static Rules *blaming(const Reader *reader, Location location)
{
    reader->rules->place.location = location;
    return reader->rules;
}

static void skip(Reader *reader, size_t count)
{
    reader->at += count;
    reader->at += strspn(reader->at, " \t");
    if (*reader->at == ';')
        reader->at += strcspn(reader->at, "\n");
}

static bool take(Reader *reader, const char *token)
{
    bool is_there = strncmp(reader->at, token, strlen(token)) == 0;
    skip(reader, is_there ? strlen(token) : 0);
    return is_there;
}

static bool require(Reader *reader, const char *token)
{
    return take(reader, token) || rules_fail(blaming(reader, here(reader)), "expected '%s'", token);
}

static Text name_at(const char *start)
{
    const char *end = start;
    while (is_variable_character(*end))
        end++;
    return text_between(start, end);
}

static Text take_name(Reader *reader)
{
    Text name = name_at(reader->at);
    skip(reader, name.length);
    return name;
}

static const Expression *make(Reader *reader, Expression expression)
{
    if (reader->rules->module->context->failed)
        return NULL;
    return arena_duplicate(reader->rules->arena, &expression, sizeof expression);
}

/* ---- Expressions ---- */

/* `reads` tells a use of the value from one of its type. */
static const Expression *read_variable(Reader *reader, ExpressionKind kind, bool reads)
{
    Location location = here(reader);
    if (!require(reader, "%"))
        return NULL;
    Nearest nearest = {take_name(reader)};
    Variable *variable = table_find(&reader->variables, nearest.written);
    if (!variable) {
        for (uint32_t i = 0; i < reader->template->variables.count; i++)
            nearest_offer(&nearest, reader->template->variables.items[i]);
        rules_fail_unknown(blaming(reader, location), "operand or earlier register", &nearest);
        return NULL;
    }
    variable->is_read |= reads;
    return make(reader, (Expression){kind, variable->number, .location = location});
}

static const Expression *read_expression(Reader *reader, unsigned level);

static const Expression *read_number(Reader *reader)
{
    Expression number = {EXPRESSION_NUMBER, .location = here(reader)};
    number.value = strncmp(reader->at, "0x", 2) == 0 ? 16 : 10;
    number.digits = text_drop(take_name(reader), number.value == 16 ? 2 : 0);
    bool is_valid = number.digits.length && number.digits.length <= LIMIT_DIGITS;
    for (size_t i = 0; i < number.digits.length; i++)
        is_valid &= (unsigned)hex_digit(number.digits.data[i]) < number.value;
    if (!is_valid)
        rules_fail(blaming(reader, number.location),
                   "expected a decimal number, or 0x and a hexadecimal one");
    return make(reader, number);
}

static const Expression *read_call(Reader *reader)
{
    static const char *const names[] = {"bits", "log2", "repeat"};
    Expression call = {.location = here(reader)};
    Nearest nearest = {take_name(reader)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_offer(&nearest, text_of(names[i]));
    if (!nearest.written.length || *reader->at != '(')
        rules_fail(blaming(reader, call.location), "expected a register, as in %%x, or a number");
    else if (!text_equal(nearest.written, nearest.name))
        rules_fail_unknown(blaming(reader, call.location), "function", &nearest);
    if (reader->rules->module->context->failed || !require(reader, "("))
        return NULL;
    if (text_is(nearest.name, "bits")) {
        const Expression *bits = read_variable(reader, EXPRESSION_BITS, false);
        return bits && require(reader, ")") ? bits : NULL;
    }
    call.kind = text_is(nearest.name, "log2") ? EXPRESSION_LOG2 : EXPRESSION_REPEAT;
    call.left = read_expression(reader, 0);
    if (call.left && call.kind == EXPRESSION_REPEAT && require(reader, ","))
        call.right = read_expression(reader, 0);
    return require(reader, ")") ? make(reader, call) : NULL;
}

static const Expression *read_term(Reader *reader)
{
    Location location = here(reader);
    if (++reader->terms > MOST_TERMS) {
        rules_fail(blaming(reader, location), "an operand has more than the limit of %d terms", MOST_TERMS);
        return NULL;
    }
    if (take(reader, "-"))
        return make(reader, (Expression){EXPRESSION_NEGATE, .left = read_term(reader), .location = location});
    if (take(reader, "(")) {
        const Expression *inner = read_expression(reader, 0);
        return inner && require(reader, ")") ? inner : NULL;
    }
    if (*reader->at == '%')
        return read_variable(reader, EXPRESSION_VARIABLE, true);
    return is_digit(*reader->at) ? read_number(reader) : read_call(reader);
}

/* Of operators that bind at least as tightly as `level`. The order is C's. */
static const Expression *read_expression(Reader *reader, unsigned level)
{
    static const struct {
        const char *token;
        unsigned level;
    } operators[] = {{"<<", 0}, {"+", 1}, {"-", 1}, {"*", 2}, {"/", 2}}; /* From EXPRESSION_SHIFT on. */
    const Expression *left = read_term(reader);
    while (left) {
        Location location = here(reader);
        unsigned i = 0;
        while (i < COUNT_OF(operators) && (operators[i].level < level || !take(reader, operators[i].token)))
            i++;
        if (i == COUNT_OF(operators))
            break;
        const Expression *right = read_expression(reader, operators[i].level + 1);
        left = make(reader,
                    (Expression){EXPRESSION_SHIFT + i, .left = left, .right = right, .location = location});
    }
    return left;
}

/* ---- Operands ---- */

/* What may follow a register: (TYPE) or :_(TYPE). */
static bool read_spot_type(Reader *reader, Spot *spot)
{
    if (take(reader, ":") ? !require(reader, "_") || !require(reader, "(") : !take(reader, "("))
        return !reader->rules->module->context->failed;
    if (take(reader, "type(")) {
        spot->like = read_variable(reader, EXPRESSION_VARIABLE, false);
    } else if (take(reader, "s(")) {
        spot->bits = read_expression(reader, 0);
    } else {
        Text text = {reader->at, strcspn(reader->at, ")\n")};
        spot->type = read_type_text(blaming(reader, here(reader)), text);
        skip(reader, text.length);
        return spot->type && require(reader, ")");
    }
    return (spot->like || spot->bits) && require(reader, ")") && require(reader, ")");
}

static const Expression *read_condition(Reader *reader, bool is_float)
{
    Location location = here(reader);
    Nearest nearest = {take_name(reader)};
    Condition condition;
    if (condition_from_name(nearest.written, is_float, &condition))
        return require(reader, ")")
                   ? make(reader, (Expression){EXPRESSION_CONDITION, condition, .location = location})
                   : NULL;
    for (unsigned i = is_float ? FCMP_FALSE : ICMP_EQ; i <= (is_float ? FCMP_TRUE : ICMP_SLE); i++)
        nearest_offer(&nearest, text_of(condition_name((Condition)i)));
    rules_fail_unknown(blaming(reader, location), "condition", &nearest);
    return NULL;
}

static bool read_source(Reader *reader, Spot *spot)
{
    if (take(reader, "intpred("))
        return (spot->value = read_condition(reader, false));
    if (take(reader, "floatpred("))
        return (spot->value = read_condition(reader, true));
    if (reader->at[0] == 'i' && is_digit(reader->at[1])) { /* As in G_CONSTANT i32 5. */
        Location location = here(reader);
        uint64_t bits = 0;
        if (!text_to_unsigned(text_drop(take_name(reader), 1), &bits) || !bits || bits > LIMIT_VALUE_BITS)
            return rules_fail(blaming(reader, location), "an integer has from 1 to %d bits",
                              LIMIT_VALUE_BITS);
        spot->type = scalar_type(bits);
    }
    spot->value = read_expression(reader, 0);
    return spot->value &&
           (spot->type || spot->value->kind != EXPRESSION_VARIABLE || read_spot_type(reader, spot));
}

static Variable *declare(Reader *reader, Text name, uint32_t number)
{
    Arena *arena = reader->rules->arena;
    TableEntry *entry = table_insert(arena, &reader->variables, name);
    if (entry)
        entry->value = arena_duplicate(arena, &(Variable){number}, sizeof(Variable));
    return entry ? entry->value : NULL;
}

/* Results are defined once their line has been read, so that it cannot use them. */
static bool define_result(Reader *reader, Spot *spot)
{
    Template *template = reader->template;
    Expression result = *spot->value;
    Variable *variable = table_find(&reader->variables, result.digits);
    if (variable && (variable->is_defined || variable->is_read))
        return rules_fail(blaming(reader, result.location),
                          "%%%.*s has been %s already; each register is defined once, before its uses",
                          TEXT_FORMAT(result.digits), variable->is_defined ? "defined" : "read");
    if (!variable && ARRAY_PUSH(reader->rules->arena, template->variables, result.digits))
        variable = declare(reader, result.digits, template->variables.count - 1);
    if (!variable)
        return false;
    variable->is_defined = true;
    result.value = variable->number;
    return (spot->value = make(reader, result));
}

/* ---- Statements ---- */

static bool has_plain_slots(Opcode opcode)
{
    const GenericSignature *signature = generic_signature(opcode);
    for (uint32_t i = 0; i < signature->slot_count; i++)
        if (signature->slots[i] == SLOT_FLOAT || signature->slots[i] >= SLOT_BLOCK)
            return false;
    return true;
}

/* Whether its results are all that it does, and registers, numbers and conditions all that it takes. */
static bool is_plain_computation(Opcode opcode)
{
    return opcode_has_rules(opcode) && !opcode_is(opcode, LOADS | STORES | EFFECTS | TERMINATES) &&
           has_plain_slots(opcode);
}

static bool read_opcode(Reader *reader, Statement *statement)
{
    for (const FlagName *flag = instruction_flag_names; flag->name.length;) {
        bool is_there = text_equal(name_at(reader->at), flag->name);
        skip(reader, is_there ? flag->name.length : 0);
        statement->flags |= is_there ? flag->flag : 0;
        flag = is_there ? instruction_flag_names : flag + 1;
    }
    Rules *rules = blaming(reader, statement->location = here(reader));
    Text name = take_name(reader);
    statement->opcode =
        name.length ? rules_find_opcode(rules, name) : rules_fail(rules, "expected an opcode");
    return statement->opcode == COPY || is_plain_computation(statement->opcode) ||
           rules_fail(rules,
                      "an expansion cannot use %.*s: it computes values from registers and integers, without "
                      "memory or branches",
                      TEXT_FORMAT(name));
}

static bool has_its_operands(Reader *reader, const Statement *statement)
{
    const GenericSignature *signature = statement->opcode == COPY ? &generic_signatures[SIGNATURE_UNARY]
                                                                  : generic_signature(statement->opcode);
    uint32_t results = statement->result_count, sources = statement->operands.count - results;
    Rules *rules = blaming(reader, statement->location);
    const char *name = shared_opcodes[statement->opcode].name.data;
    if (statement->opcode == G_UNMERGE_VALUES)
        return (results > 1 && sources == 1) ||
               rules_fail(rules, "%s has several results and one source", name);
    if (signature->is_variadic)
        return (results == 1 && sources > 1) ||
               rules_fail(rules, "%s has one result and several sources", name);
    return (results == signature->def_count && statement->operands.count == signature->slot_count) ||
           rules_fail(rules, "%s has %u operands, of which %u %s", name, signature->slot_count,
                      signature->def_count, signature->def_count == 1 ? "is a result" : "are results");
}

static bool at_line_end(const Reader *reader)
{
    return *reader->at == '\n' || !*reader->at;
}

static bool read_statement(Reader *reader)
{
    Arena *arena = reader->rules->arena;
    Statement statement = {0};
    do {
        Expression result = {EXPRESSION_VARIABLE, .location = here(reader)};
        if (!take(reader, "%") || !(result.digits = take_name(reader)).length)
            return rules_fail(blaming(reader, result.location),
                              "expected a result, as in %%sum = G_ADD %%a, %%b");
        Spot spot = {make(reader, result)};
        reader->terms = 0;
        if (!spot.value || !read_spot_type(reader, &spot) || !ARRAY_PUSH(arena, statement.operands, spot))
            return false;
    } while (take(reader, ","));
    statement.result_count = statement.operands.count;
    if (!require(reader, "=") || !read_opcode(reader, &statement))
        return false;
    for (bool has_more = !at_line_end(reader); has_more; has_more = take(reader, ",")) {
        Spot spot = {0};
        reader->terms = 0;
        if (!read_source(reader, &spot) || !ARRAY_PUSH(arena, statement.operands, spot))
            return false;
    }
    if (!at_line_end(reader))
        return rules_fail(blaming(reader, here(reader)), "expected ',' or the end of the line");
    for (uint32_t i = 0; i < statement.result_count; i++)
        if (!define_result(reader, &statement.operands.items[i]))
            return false;
    return has_its_operands(reader, &statement) && ARRAY_PUSH(arena, reader->template->statements, statement);
}

bool read_template(Rules *rules, Template *template)
{
    Location location = rules->place.location;
    Reader reader = {rules, template, .at = template->body->text.data};
    template->operand_count = template->variables.count;
    for (uint32_t i = 0; i < template->operand_count; i++) {
        if (table_find(&reader.variables, template->variables.items[i]))
            return rules_fail(rules, "two operands are named '%.*s'",
                              TEXT_FORMAT(template->variables.items[i]));
        if (!declare(&reader, template->variables.items[i], i))
            return false;
    }
    for (skip(&reader, 0); *reader.at; skip(&reader, *reader.at == '\n'))
        if (!at_line_end(&reader) && !read_statement(&reader))
            return false;
    for (uint32_t i = 0; i < template->operand_count; i++) {
        Text name = template->variables.items[i];
        bool is_defined = ((const Variable *)table_find(&reader.variables, name))->is_defined;
        if (is_defined ? template->result_count++ != i : i == 0)
            return rules_fail(blaming(&reader, location),
                              "the body must define the results, which are the first operands; it %s %%%.*s",
                              is_defined ? "defines" : "does not define", TEXT_FORMAT(name));
    }
    return true;
}

bool template_suits(Rules *rules, const Template *template, Opcode opcode)
{
    const OpcodeInfo *info = &shared_opcodes[opcode];
    const GenericSignature *signature = &generic_signatures[info->signature];
    const char *name = info->name.data;
    if (!is_plain_computation(opcode))
        return rules_fail(
            rules,
            "an expansion cannot stand for %s, which does more than compute from registers and integers",
            name);
    return signature->is_variadic ||
           (template->operand_count == signature->slot_count &&
            template->result_count == signature->def_count) ||
           rules_fail(rules,
                      "%s has %u operands, %u of them results, but the expansion %s has %u and defines %u",
                      name, signature->slot_count, signature->def_count, template->name,
                      template->operand_count, template->result_count);
}
