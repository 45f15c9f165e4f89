/* Parses a template: the generic MIR that a rule file gives as the expansion of an instruction. A line is
 *
 *     results = flags OPCODE sources ; comment
 *
 * as in MIR, but types may be left out, and a source may be an expression. */
#include "legalizer/file/template.h"
#include "legalizer/file/type_text.h"
#include "mir/rewrite/parse.h"

/* The most terms in the expression of one operand. The limit bounds the recursion of parser and evaluator. */
enum { MOST_TERMS = 64 };

typedef struct TemplateVariable {
    uint32_t number;
    bool is_defined, is_read; /* By the statements parsed so far. */
} TemplateVariable;

typedef struct TemplateReader {
    ExpressionParser parser; /* Must be first: callbacks cast the parser to a TemplateReader. */
    Rules *rules;
    Template *template;
    Table variables;
} TemplateReader;

/* Sets the location at which the next error is reported, and returns the rules, to pass to rules_fail. */
static Rules *blaming(const TemplateReader *reader, Location location)
{
    reader->rules->place.location = location;
    return reader->rules;
}

static Text take_name(Scanner *scanner)
{
    Text name = peek_template_name(scanner);
    scanner_skip(scanner, name.length);
    return name;
}

/* ---- Expressions ---- */

/* Parses %name and returns the variable's number. `reads_value` is false where only the variable's type is
 * needed, as in bits(%x) and type(%x). */
static uint32_t scan_template_variable(TemplateReader *reader, bool reads_value)
{
    Scanner *scanner = &reader->parser.scanner;
    Location location = scanner_location(scanner);
    if (!scanner_expect(scanner, "%"))
        return 0;
    Nearest nearest = {take_name(scanner)};
    TemplateVariable *variable = table_find(&reader->variables, nearest.written);
    if (!variable) {
        for (uint32_t i = 0; i < reader->template->variables.count; i++)
            nearest_offer(&nearest, reader->template->variables.items[i]);
        return fail_unknown(scanner->context, location, "operand or earlier register", &nearest);
    }
    variable->is_read |= reads_value;
    return variable->number;
}

static uint32_t read_query_argument(ExpressionParser *parser, TreeQuery query)
{
    return query == QUERY_BITS
               ? scan_template_variable((TemplateReader *)parser, false)
               : scanner_fail(&parser->scanner, parser->scanner.at, "an expansion can only ask for bits()");
}

static bool read_name(ExpressionParser *parser)
{
    Scanner *scanner = &parser->scanner;
    const char *start = scanner->at;
    if (scanner_sees(scanner, "%"))
        return add_tree_node(
            parser, start,
            (TreeNode){TREE_VALUE, .number = scan_template_variable((TemplateReader *)parser, true)});
    Nearest nearest = {take_name(scanner)};
    if (!nearest.written.length || !scanner_sees(scanner, "("))
        return scanner_fail(scanner, start, "expected a register, as in %%x, or a number");
    offer_built_in_functions(&nearest);
    return scanner_fail_unknown(scanner, "function", &nearest);
}

/* Returns NULL after an error. */
static const TreeNode *read_expression(TemplateReader *reader)
{
    ExpressionParser *parser = &reader->parser;
    parser->nodes.count = 0;
    if (!parse_expression(parser))
        return NULL;
    return arena_duplicate(parser->arena, parser->nodes.items, parser->nodes.count * sizeof(TreeNode));
}

/* Returns NULL after an error. */
static TreeNode *make_leaf(const TemplateReader *reader, Location location, TreeKind kind, int64_t number)
{
    TreeNode leaf = {(uint8_t)kind, .size = 1, .offset = location.offset, .number = number};
    return scanner_has_failed(&reader->parser.scanner)
               ? NULL
               : arena_duplicate(reader->parser.arena, &leaf, sizeof leaf);
}

/* ---- Operands ---- */

/* Parses the optional (TYPE) or :_(TYPE) after a register. TYPE is a MIR type, type(%x) or s(expression). */
static bool read_operand_type(TemplateReader *reader, TemplateOperand *operand)
{
    Scanner *scanner = &reader->parser.scanner;
    if (scanner_accept(scanner, ":") ? !scanner_expect(scanner, "_") || !scanner_expect(scanner, "(")
                                     : !scanner_accept(scanner, "("))
        return !scanner_has_failed(scanner);
    if (scanner_accept(scanner, "type(")) {
        Location location = scanner_location(scanner);
        operand->like = make_leaf(reader, location, TREE_VALUE, scan_template_variable(reader, false));
        scanner_expect(scanner, ")");
    } else if (scanner_accept(scanner, "s(")) {
        operand->bits = read_expression(reader);
        scanner_expect(scanner, ")");
    } else {
        Text text = {scanner->at, strcspn(scanner->at, ")\n")};
        operand->type = read_type_text(blaming(reader, scanner_location(scanner)), text);
        scanner_skip(scanner, text.length);
    }
    return scanner_expect(scanner, ")");
}

static const TreeNode *read_condition(TemplateReader *reader, bool is_float)
{
    Scanner *scanner = &reader->parser.scanner;
    Location location = scanner_location(scanner);
    Nearest nearest = {take_name(scanner)};
    Condition condition = FCMP_FALSE;
    for (unsigned i = is_float ? FCMP_FALSE : ICMP_EQ; i <= (is_float ? FCMP_TRUE : ICMP_SLE); i++)
        nearest_offer(&nearest, text_of(condition_name((Condition)i)));
    if (!condition_from_name(nearest.written, is_float, &condition))
        scanner_fail_unknown(scanner, "condition", &nearest);
    scanner_expect(scanner, ")");
    return make_leaf(reader, location, TREE_NUMBER, condition);
}

static bool read_source(TemplateReader *reader, TemplateOperand *operand)
{
    Scanner *scanner = &reader->parser.scanner;
    const char *start = scanner->at;
    operand->is_condition = scanner_accept(scanner, "intpred(") || scanner_accept(scanner, "floatpred(");
    if (operand->is_condition)
        return (operand->value = read_condition(reader, *start == 'f'));
    if (start[0] == 'i' && is_digit(start[1])) { /* As in G_CONSTANT i32 5. */
        uint64_t bits = 0;
        if (!text_to_unsigned(text_drop(take_name(scanner), 1), &bits) || !bits || bits > LIMIT_VALUE_BITS)
            return scanner_fail(scanner, start, "an integer has from 1 to %d bits", LIMIT_VALUE_BITS);
        operand->type = scalar_type(bits);
    }
    operand->value = read_expression(reader);
    return operand->value &&
           (operand->type || operand->value->kind != TREE_VALUE || read_operand_type(reader, operand));
}

static TemplateVariable *declare(TemplateReader *reader, Text name, uint32_t number)
{
    Arena *arena = reader->rules->arena;
    TableEntry *entry = table_insert(arena, &reader->variables, name);
    if (entry)
        entry->value = arena_duplicate(arena, &(TemplateVariable){number}, sizeof(TemplateVariable));
    return entry ? entry->value : NULL;
}

/* Defines a result after its whole statement is parsed, so that the statement's sources cannot refer to the
 * result. Until then `operand->value` only records where the name is, so the name is scanned again. */
static bool define_result(TemplateReader *reader, TemplateOperand *operand)
{
    Template *template = reader->template;
    Scanner rescan = reader->parser.scanner;
    rescan.at = template->body->text.data + operand->value->offset;
    Location location = scanner_location(&rescan);
    scanner_accept(&rescan, "%");
    Text name = peek_template_name(&rescan);
    TemplateVariable *variable = table_find(&reader->variables, name);
    if (variable && (variable->is_defined || variable->is_read))
        return rules_fail(blaming(reader, location),
                          "%%%.*s has been %s already; each register is defined once, before its uses",
                          TEXT_FORMAT(name), variable->is_defined ? "defined" : "read");
    if (!variable && ARRAY_PUSH(reader->rules->arena, template->variables, name))
        variable = declare(reader, name, template->variables.count - 1);
    if (!variable)
        return false;
    variable->is_defined = true;
    return (operand->value = make_leaf(reader, location, TREE_VALUE, variable->number));
}

/* ---- Statements ---- */

/* Whether every operand of the opcode is a register, an integer or a predicate. */
static bool has_plain_slots(Opcode opcode)
{
    const GenericSignature *signature = generic_signature(opcode);
    for (uint32_t i = 0; i < signature->slot_count; i++)
        if (signature->slots[i] == SLOT_FLOAT || signature->slots[i] >= SLOT_BLOCK)
            return false;
    return true;
}

/* Whether the opcode has no side effects or memory accesses, and takes only registers, integers and
 * predicates. */
static bool is_plain_computation(Opcode opcode)
{
    return opcode_has_rules(opcode) && !opcode_is(opcode, LOADS | STORES | EFFECTS | TERMINATES) &&
           has_plain_slots(opcode);
}

static bool read_opcode(TemplateReader *reader, Statement *statement)
{
    Scanner *scanner = &reader->parser.scanner;
    for (uint32_t flag; (flag = accept_instruction_flag(scanner));)
        statement->flags |= flag;
    Rules *rules = blaming(reader, statement->location = scanner_location(scanner));
    Text name = take_name(scanner);
    statement->opcode =
        name.length ? rules_find_opcode(rules, name) : rules_fail(rules, "expected an opcode");
    return statement->opcode == COPY || is_plain_computation(statement->opcode) ||
           rules_fail(rules,
                      "an expansion cannot use %.*s: it computes values from registers and integers, without "
                      "memory or branches",
                      TEXT_FORMAT(name));
}

/* Fails the rules unless the statement has as many results and sources as its opcode requires. */
static bool has_its_operands(TemplateReader *reader, const Statement *statement)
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

static bool at_line_end(const Scanner *scanner)
{
    return *scanner->at == '\n' || !*scanner->at;
}

static bool read_statement(TemplateReader *reader)
{
    Scanner *scanner = &reader->parser.scanner;
    Arena *arena = reader->rules->arena;
    Statement statement = {0};
    do {
        const char *start = scanner->at;
        TemplateOperand result = {make_leaf(reader, scanner_location(scanner), TREE_VALUE, 0)};
        if (!scanner_accept(scanner, "%") || !take_name(scanner).length)
            return scanner_fail(scanner, start, "expected a result, as in %%sum = G_ADD %%a, %%b");
        reader->parser.terms = 0;
        if (!read_operand_type(reader, &result) || !ARRAY_PUSH(arena, statement.operands, result))
            return false;
    } while (scanner_accept(scanner, ","));
    statement.result_count = statement.operands.count;
    if (!scanner_expect(scanner, "=") || !read_opcode(reader, &statement))
        return false;
    for (bool has_more = !at_line_end(scanner); has_more; has_more = scanner_accept(scanner, ",")) {
        TemplateOperand source = {0};
        reader->parser.terms = 0;
        if (!read_source(reader, &source) || !ARRAY_PUSH(arena, statement.operands, source))
            return false;
    }
    if (!at_line_end(scanner))
        return scanner_fail(scanner, scanner->at, "expected ',' or the end of the line");
    for (uint32_t i = 0; i < statement.result_count; i++)
        if (!define_result(reader, &statement.operands.items[i]))
            return false;
    return has_its_operands(reader, &statement) && ARRAY_PUSH(arena, reader->template->statements, statement);
}

bool read_template(Rules *rules, Template *template)
{
    Location location = rules->place.location;
    TemplateReader reader = {{scanner_make(rules->module->context, template->body, true), rules->arena,
                              .most_terms = MOST_TERMS, .allows_wide_numbers = true, .read_name = read_name,
                              .read_variable = read_query_argument},
                             rules,
                             template};
    Scanner *scanner = &reader.parser.scanner;
    template->operand_count = template->variables.count;
    for (uint32_t i = 0; i < template->operand_count; i++) {
        if (table_find(&reader.variables, template->variables.items[i]))
            return rules_fail(rules, "two operands are named '%.*s'",
                              TEXT_FORMAT(template->variables.items[i]));
        if (!declare(&reader, template->variables.items[i], i))
            return false;
    }
    for (; *scanner->at; scanner_skip(scanner, *scanner->at == '\n')) {
        if (!at_line_end(scanner) && !read_statement(&reader)) {
            rules->is_broken = true;
            return false;
        }
    }
    for (uint32_t i = 0; i < template->operand_count; i++) {
        Text name = template->variables.items[i];
        bool is_defined = ((const TemplateVariable *)table_find(&reader.variables, name))->is_defined;
        /* The operands that the body defines must be a non-empty prefix of the operand list. */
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
