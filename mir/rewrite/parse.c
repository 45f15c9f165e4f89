/* The outline of a rewrite:
 *
 *     rewrite = [(class | type) ":"] left ["when" feature {"," feature}] ["if" expression] "->" right
 *     means   = ["if" expression "->"] right
 */
#include "mir/rewrite/parser.h"

#include "mir/rewrite/shape.h"
#include "mir/text/syntax.h"

uint32_t accept_instruction_flag(Scanner *scanner)
{
    for (const FlagName *flag = instruction_flag_names; flag->name.length; flag++)
        if (scanner_accept_word(scanner, flag->name.data))
            return flag->flag;
    return 0;
}

/* Any name in capitals before a parenthesis counts as an instruction, so that a misspelt opcode is reported
 * as an unknown opcode. */
bool sees_instruction(const RewriteParser *parser)
{
    Scanner ahead = parser->base.scanner;
    if (find_variable(parser, scanner_peek_name(&ahead, "")))
        return false;
    while (accept_instruction_flag(&ahead) || scanner_accept_word(&ahead, "ordered"))
        continue;
    Text name = scanner_peek_name(&ahead, "-");
    scanner_skip(&ahead, name.length);
    bool is_capitalized = name.length && name.data[0] >= 'A' && name.data[0] <= 'Z';
    return find_opcode(parser->names, name) || (is_capitalized && (*ahead.at == '(' || *ahead.at == '/'));
}

Text accept_binding(Scanner *scanner)
{
    Scanner ahead = *scanner;
    Text name = scanner_peek_name(&ahead, "");
    scanner_skip(&ahead, name.length);
    if (!name.length || scanner_sees(&ahead, "==") || !scanner_accept(&ahead, "="))
        return (Text){0};
    *scanner = ahead;
    return name;
}

/* head = {flag} opcode ["/" bits] [":" (sN | variable | class)] */
bool scan_instruction_head(RewriteParser *parser, TreeNode *node)
{
    Scanner *scanner = &parser->base.scanner;
    for (uint32_t flag; (flag = accept_instruction_flag(scanner));)
        node->flags |= flag;
    node->opcode = (uint16_t)scan_opcode(scanner, parser->names);
    const char *slash = scanner->at;
    if (scanner_accept(scanner, "/"))
        node->memory_bits = (uint16_t)scanner_take_number(scanner, "a number of bits", 1, UINT16_MAX);
    if (node->memory_bits && !opcode_is(node->opcode, LOADS | STORES))
        return scanner_fail(scanner, slash, "only a generic load or store has a size of access");
    if (!scanner_accept(scanner, ":"))
        return !scanner_has_failed(scanner);
    Text word = scanner_peek_name(scanner, "");
    if (find_variable(parser, word)) {
        node->number = scan_variable(parser);
    } else if (word.length > 1 && word.data[0] == 's' && is_digit(word.data[1])) {
        scanner->at++;
        node->bits = (uint16_t)scanner_take_number(scanner, "a number of bits", 1, 128);
    } else if ((node->class_id = (uint8_t)scan_class(scanner, parser->target))) {
        node->bits = parser->target->classes.items[node->class_id].bits;
    }
    return !scanner_has_failed(scanner);
}

/* sN, or vNsN for a vector. NO_TYPE if the word is neither. */
static Type type_from_word(Text word)
{
    uint64_t lanes = 1, bits = 0;
    Text before = text_split(&word, 's');
    bool is_valid =
        (!before.length || (before.data[0] == 'v' && text_to_unsigned(text_drop(before, 1), &lanes))) &&
        text_to_unsigned(word, &bits) && lanes && lanes <= UINT16_MAX && bits && bits <= UINT16_MAX;
    return is_valid ? vector_type(lanes, scalar_type(bits)) : NO_TYPE;
}

static void parse_root_constraint(RewriteParser *parser)
{
    Scanner *scanner = &parser->base.scanner, ahead = *scanner;
    Text word = scanner_peek_name(scanner, "-");
    scanner_skip(&ahead, word.length);
    if (find_opcode(parser->names, word) || !scanner_accept(&ahead, ":"))
        return;
    parser->rewrite->type = find_class(parser->target, word) ? NO_TYPE : type_from_word(word);
    if (!parser->rewrite->type)
        parser->rewrite->class_id = (uint8_t)scan_class(scanner, parser->target);
    if (parser->rewrite->class_id && parser->builds_generic)
        scanner_fail(scanner, word.data,
                     "a combine runs before registers have classes; give a type, such as s32");
    *scanner = ahead;
}

/* A variable that an expression computes with is a constant. */
static void require_values(RewriteParser *parser)
{
    const TreeNode *nodes = parser->base.nodes.items;
    for (uint32_t i = 0; i < parser->base.nodes.count; i++)
        if (nodes[i].kind == TREE_VALUE)
            require_value(parser, (unsigned)nodes[i].number, rewrite_text(parser->rewrite) + nodes[i].offset);
}

/* Returns whether there is a guard. */
static bool parse_guard(RewriteParser *parser)
{
    parser->rewrite->guard = (uint16_t)parser->base.nodes.count;
    if (!scanner_accept_word(&parser->base.scanner, "if") || !parse_expression(&parser->base))
        return false;
    require_values(parser); /* Parsing the right side depends on which names are constants. */
    return true;
}

static bool finish(RewriteParser *parser)
{
    enum { MOST_TERMS_IN_ALL = 1 << 20 }; /* Families and inlining can make a short file very large. */
    if ((parser->names->term_count += parser->base.terms) > MOST_TERMS_IN_ALL)
        scanner_fail(&parser->base.scanner, rewrite_text(parser->rewrite),
                     "the description has more than the limit of %d terms in all", MOST_TERMS_IN_ALL);
    if (scanner_finish(&parser->base.scanner)) {
        require_values(parser);
        finish_left_side(parser);
    }
    relative_set(&parser->rewrite->nodes.first, parser->base.nodes.items);
    parser->rewrite->nodes.count = parser->base.nodes.count;
    return !scanner_has_failed(&parser->base.scanner);
}

bool parse_rewrite(TargetNames *names, const Source *text, RewriteKind kind, Rewrite *rewrite)
{
    RewriteParser parser = parser_make(names, text, rewrite);
    Scanner *scanner = &parser.base.scanner;
    parser.builds_generic = kind == REWRITE_COMBINE;
    parse_root_constraint(&parser);
    if (!parse_left_side(&parser))
        return false;
    rewrite->opcode = parser.base.nodes.items[0].opcode;
    for (bool has_more = scanner_accept_word(scanner, "when"); has_more;
         has_more = scanner_accept(scanner, ","))
        scan_feature(scanner, parser.target, &rewrite->when);
    parse_guard(&parser);
    if (!scanner_expect(scanner, "->") ||
        !parse_right_side(&parser, generic_signature(rewrite->opcode)->def_count) || !finish(&parser))
        return false;
    set_rewrite_shape(rewrite);
    return true;
}

bool parse_means(TargetNames *names, const Source *text, const TargetSignature *signature, Rewrite *rewrite)
{
    RewriteParser parser = parser_make(names, text, rewrite);
    parser.builds_generic = parser.is_means = true;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        unsigned type = signature->operands[i];
        VariableSort sort = type == OPERAND_TYPE_IMMEDIATE ? SORT_NUMBER
                            : type == OPERAND_TYPE_BLOCK   ? SORT_OTHER
                                                           : SORT_RESULT;
        add_variable(&parser, text_of(signature->names[i]), sort);
    }
    if (parse_guard(&parser))
        scanner_expect(&parser.base.scanner, "->");
    if (!parse_right_side(&parser, 0) || !finish(&parser))
        return false;
    for (unsigned result = 0; result < signature->def_count; result++) {
        bool is_assigned = false;
        FOR_EACH_STEP (step, rewrite)
            is_assigned |= step->kind == TREE_ASSIGN && step->variable == result + 1;
        if (!is_assigned)
            return scanner_fail(&parser.base.scanner, text->text.data,
                                "the meaning must give result %u a value by its name, as in rd = G_ADD(a, b)",
                                result + 1);
    }
    return true;
}

bool parse_instruction_template(TargetNames *names, const Source *text, unsigned result_count,
                                const char *const *parameters, Rewrite *rewrite)
{
    RewriteParser parser = parser_make(names, text, rewrite);
    for (; *parameters; parameters++)
        add_variable(&parser, text_of(*parameters), SORT_BASE);
    if (!parse_right_side(&parser, result_count) || !finish(&parser))
        return false;
    const TreeNode *root = rewrite_nodes(rewrite);
    bool is_flat = root->kind == TREE_INSTRUCTION && root->opcode >= FIRST_TARGET_OPCODE &&
                   root->size == rewrite->nodes.count;
    FOR_EACH_TREE_OPERAND (operand, root)
        is_flat &=
            operand->kind == TREE_VARIABLE || operand->kind == TREE_NUMBER || operand->kind == TREE_PHYSICAL;
    return is_flat ||
           scanner_fail(
               &parser.base.scanner, text->text.data,
               "expected one instruction of the target, with only names, numbers and registers as operands");
}

static bool require_arithmetic(RewriteParser *parser)
{
    for (uint32_t i = 0; i < parser->base.nodes.count; i++)
        if (parser->base.nodes.items[i].kind == TREE_QUERY ||
            parser->base.nodes.items[i].kind == TREE_PREDICATE)
            return scanner_fail(&parser->base.scanner, rewrite_text(parser->rewrite),
                                "this can only compute with numbers");
    return true;
}

/* Whether a step is one instruction of the target, with no instruction or new name in it. */
static bool is_machine_step(const TreeNode *step, unsigned operand_count)
{
    const TreeNode *root = step->kind == TREE_ASSIGN ? step + 1 : step;
    for (const TreeNode *node = root + 1; node < next_sibling(root); node++)
        if (node->kind == TREE_INSTRUCTION)
            return false;
    return root->kind == TREE_INSTRUCTION && root->opcode >= FIRST_TARGET_OPCODE &&
           step->variable <= operand_count;
}

bool parse_expansion(TargetNames *names, const Source *text, const TargetSignature *signature,
                     Rewrite *rewrite)
{
    RewriteParser parser = parser_make(names, text, rewrite);
    parser.is_expansion = true;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        unsigned type = signature->operands[i];
        add_variable(&parser, text_of(signature->names[i]),
                     type < OPERAND_TYPE_IMMEDIATE    ? SORT_RESULT
                     : type == OPERAND_TYPE_IMMEDIATE ? SORT_NUMBER
                                                      : SORT_OTHER);
    }
    add_variable(&parser, TEXT("start"), SORT_OTHER);
    if (!parse_right_side(&parser, 0) || !finish(&parser) || !require_arithmetic(&parser))
        return false;
    FOR_EACH_STEP (step, rewrite)
        if (!is_machine_step(step, signature->operand_count))
            return scanner_fail(
                &parser.base.scanner, text->text.data + step->offset,
                "expected one instruction of the target, whose result goes to an operand or a $register");
    return true;
}

bool parse_function(TargetNames *names, const Source *text, bool is_of_number, Rewrite *rewrite)
{
    RewriteParser parser = parser_make(names, text, rewrite);
    FunctionCall call = {0};
    scan_function_parameters(&parser.base.scanner, &call);
    for (uint32_t i = 0; i < call.count; i++)
        add_variable(&parser, call.arguments[i].name, SORT_CONSTANT);
    if (is_of_number && call.count != 1)
        return scanner_fail(&parser.base.scanner, text->text.data, "this function takes one parameter");
    return parse_expression(&parser.base) && finish(&parser) &&
           (!is_of_number || require_arithmetic(&parser));
}

bool parse_constant(TargetNames *names, const Source *text, int64_t *value)
{
    Rewrite rewrite = {0};
    RewriteParser parser = parser_make(names, text, &rewrite);
    if (!parse_expression(&parser.base) || !finish(&parser) || !require_arithmetic(&parser))
        return false;
    *value = evaluate_on_number(rewrite_nodes(&rewrite), 0);
    return true;
}
