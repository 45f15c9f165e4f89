/* The right side of a rewrite, which is also the form of an instruction's `means`:
 *
 *     right = {step ";"} (step | value {"," value})
 *     step  = [(name | "$" register) "="] value
 *     value = head ["(" value {"," value} ")"] | name ["." modifier] | "$" register | expression
 */
#include "mir/rewrite/parser.h"

/* What an operand must be: a register of a class, an OPERAND_TYPE_ value, or one of these. */
enum { WANTS_REGISTER = 0, WANTS_CONDITION = 0xfe, WANTS_FLOAT_CONDITION };

typedef struct OperandTypes {
    unsigned def_count, count;
    uint8_t types[MOST_TARGET_OPERANDS];
} OperandTypes;

static bool parse_value(RewriteParser *parser, unsigned wanted, unsigned depth, unsigned *def_count);

static bool wants_register(unsigned wanted)
{
    return wanted < OPERAND_TYPE_IMMEDIATE;
}

/* A combine builds plain computations. A meaning may also access memory and branch. */
static bool find_generic_operands(const RewriteParser *parser, Opcode opcode, OperandTypes *operands)
{
    const GenericSignature *signature = generic_signature(opcode);
    *operands =
        (OperandTypes){signature->def_count, (unsigned)(signature->slot_count - signature->def_count)};
    for (unsigned i = 0; i < operands->count; i++) {
        Slot slot = (Slot)signature->slots[signature->def_count + i];
        if (slot == SLOT_FLOAT || slot == SLOT_OTHER)
            return false;
        operands->types[i] = slot <= SLOT_T2          ? WANTS_REGISTER
                             : slot == SLOT_BLOCK     ? OPERAND_TYPE_ANY
                             : slot != SLOT_PREDICATE ? OPERAND_TYPE_IMMEDIATE
                             : opcode == G_FCMP       ? WANTS_FLOAT_CONDITION
                                                      : WANTS_CONDITION;
    }
    if (!opcode_is(opcode, GENERIC) || signature->is_variadic || signature->def_count > 1)
        return false;
    return parser->is_means || is_combinable(opcode) || opcode == G_CONSTANT || opcode == G_IMPLICIT_DEF;
}

static bool find_target_operands(const Target *target, Opcode opcode, OperandTypes *operands)
{
    const TargetSignature *signature =
        opcode >= FIRST_TARGET_OPCODE ? target_opcode(target, opcode)->signature : NULL;
    if (signature) {
        *operands =
            (OperandTypes){signature->def_count, (unsigned)(signature->operand_count - signature->def_count)};
        for (unsigned i = 0; i < operands->count; i++) {
            const OperandField *field = signature->fields[signature->def_count + i];
            uint8_t type = signature->operands[signature->def_count + i];
            /* A field of numbers that takes `any` takes symbols too, but no register. */
            operands->types[i] =
                type == OPERAND_TYPE_ANY && field && !field->class_id ? OPERAND_TYPE_IMMEDIATE : type;
        }
    } else if (opcode == SUBREG_TO_REG) {
        *operands = (OperandTypes){1, 3, {OPERAND_TYPE_IMMEDIATE, WANTS_REGISTER, OPERAND_TYPE_IMMEDIATE}};
    } else {
        *operands = (OperandTypes){opcode != MEMBARRIER, opcode == COPY, {WANTS_REGISTER}};
    }
    return signature || opcode == SUBREG_TO_REG || opcode == COPY || opcode == IMPLICIT_DEF ||
           opcode == MEMBARRIER;
}

/* The class of an inner result: the instruction's own, else its user's, else that of what it copies. */
static uint8_t class_of_result(const RewriteParser *parser, const TreeNode *node, unsigned wanted)
{
    const Target *target = parser->target;
    if (node->opcode >= FIRST_TARGET_OPCODE)
        return target_opcode(target, node->opcode)->signature->operands[0];
    if (wanted && wants_register(wanted))
        return (uint8_t)wanted;
    if (node->opcode == COPY && node[1].kind == TREE_PHYSICAL)
        return (uint8_t)target->registers.items[physical_number((Register)node[1].number)].class_id;
    return 1;
}

static bool parse_instruction(RewriteParser *parser, unsigned wanted, unsigned depth, unsigned *def_count)
{
    Scanner *scanner = &parser->base.scanner;
    const char *start = scanner->at;
    TreeNode node = {TREE_INSTRUCTION};
    OperandTypes operands;
    if (depth == MOST_TREE_DEPTH)
        return scanner_fail(scanner, start, "a tree is at most %d deep", MOST_TREE_DEPTH);
    if (!scan_instruction_head(parser, &node))
        return false;
    Text name = opcode_name(parser->target, node.opcode);
    if (parser->builds_generic && !find_generic_operands(parser, node.opcode, &operands))
        return scanner_fail(scanner, start,
                            "%.*s cannot stand here: only a generic opcode that computes one result can",
                            TEXT_FORMAT(name));
    if (!parser->builds_generic && !find_target_operands(parser->target, node.opcode, &operands))
        return scanner_fail(scanner, start,
                            "%.*s cannot stand here: a pattern makes instructions of the target",
                            TEXT_FORMAT(name));
    if (parser->is_means && opcode_is(node.opcode, LOADS | STORES) && !node.memory_bits)
        return scanner_fail(scanner, start, "give the size of the access, as in %.*s/32", TEXT_FORMAT(name));

    uint32_t first = parser->base.nodes.count;
    unsigned given = 0;
    if (scanner_accept(scanner, "(") && !scanner_accept(scanner, ")")) {
        do
            parse_value(parser, given < operands.count ? operands.types[given] : OPERAND_TYPE_ANY, depth + 1,
                        NULL);
        while (++given && scanner_accept(scanner, ","));
        scanner_expect(scanner, ")");
    }
    if (given != operands.count)
        return scanner_fail(scanner, start, "%.*s, which takes %u operands, is given %u", TEXT_FORMAT(name),
                            operands.count, given);
    if (def_count)
        *def_count = operands.def_count;
    else if (operands.def_count != 1)
        return scanner_fail(scanner, start, "an instruction with one result is needed here");
    if (!add_tree_parent(&parser->base, start, first, node))
        return false;
    TreeNode *added = &parser->base.nodes.items[first];
    if (!parser->builds_generic && !added->class_id && operands.def_count)
        added->class_id = class_of_result(parser, added, wanted);
    return true;
}

/* Whether a bare variable means its numeric value, and not the operand that it is bound to. */
static bool stands_for_value(VariableSort sort, unsigned wanted)
{
    switch (sort) {
    case SORT_NUMBER: return true;
    case SORT_CONSTANT: return !wants_register(wanted);
    case SORT_REGISTER:
    case SORT_RESULT: return !wants_register(wanted) && wanted != OPERAND_TYPE_ANY;
    default: return false;
    }
}

/* A bare variable is first parsed as a numeric value. If it means the bound operand, this changes the node,
 * and reads any modifier. */
static bool finish_variable(RewriteParser *parser, TreeNode *node, unsigned wanted, const char *start)
{
    Scanner *scanner = &parser->base.scanner;
    const TreeVariable *variable = &parser->variables[node->number];
    VariableSort sort = variable->sort;
    if (parser->rewrite->guard && !parser->is_means && node->number == parser->base.nodes.items[0].variable)
        return scanner_fail(scanner, start, "the right side replaces this result, so it cannot use it");
    if (stands_for_value(sort, wanted))
        return true;
    *node = (TreeNode){TREE_VARIABLE, .variable = (uint8_t)node->number, .size = 1, .offset = node->offset};
    if (scanner_accept(scanner, "."))
        node->modifier = (uint8_t)scan_modifier(scanner, parser->target, sort != SORT_OTHER);
    return sort != SORT_OTHER || !wants_register(wanted) ||
           scanner_fail(scanner, start, "a register is needed here, and %.*s is none",
                        TEXT_FORMAT(variable->name));
}

/* With `def_count` an instruction may have any number of results, which is stored there. */
static bool parse_value(RewriteParser *parser, unsigned wanted, unsigned depth, unsigned *def_count)
{
    ExpressionParser *base = &parser->base;
    Scanner *scanner = &base->scanner;
    const char *start = scanner->at;
    Text name = scanner_peek_name(scanner, "");
    Condition condition;
    if (!count_term(base))
        return false;
    if (wanted == WANTS_FLOAT_CONDITION && !find_variable(parser, name) &&
        condition_from_name(name, true, &condition)) {
        scanner_skip(scanner, name.length);
        return add_tree_node(base, start, (TreeNode){TREE_NUMBER, .number = condition});
    }
    if (sees_instruction(parser))
        return wants_register(wanted) || wanted == OPERAND_TYPE_ANY
                   ? parse_instruction(parser, wanted, depth, def_count)
                   : scanner_fail(scanner, start,
                                  "this operand is no register, so no instruction can compute it");
    if (!parser->is_means && !parser->builds_generic && scanner_accept(scanner, "$"))
        return add_tree_node(
            base, start,
            (TreeNode){TREE_PHYSICAL, .number = scan_physical_register(scanner, parser->target)});
    uint32_t first = base->nodes.count;
    if (!parse_expression(base))
        return false;
    TreeNode *node = &base->nodes.items[first];
    if (node->kind == TREE_VALUE && !finish_variable(parser, node, wanted, start))
        return false;
    /* A combine materializes a number as a G_CONSTANT, but a pattern must name the instruction that does
     * so. */
    return node->kind == TREE_VARIABLE || parser->builds_generic ||
           (!wants_register(wanted) && (wanted != OPERAND_TYPE_BLOCK || parser->is_expansion)) ||
           scanner_fail(scanner, start, "a number cannot stand here; a register or a block is needed");
}

/* Reads `$register =` if that comes next. */
static Register accept_physical_binding(RewriteParser *parser)
{
    Scanner ahead = parser->base.scanner;
    if ((parser->builds_generic && !parser->is_means) || !scanner_accept(&ahead, "$"))
        return NO_REGISTER;
    Register reg = scan_physical_register(&ahead, parser->target);
    if (scanner_sees(&ahead, "==") || !scanner_accept(&ahead, "="))
        return NO_REGISTER;
    parser->base.scanner = ahead;
    return reg;
}

/* In a meaning, the first operand of this name is assigned: the result, not the source that is tied to it. */
static unsigned variable_to_assign(RewriteParser *parser, Text name)
{
    for (unsigned i = 1; i <= parser->rewrite->variable_count; i++)
        if (text_equal(parser->variables[i].name, name))
            return parser->is_means || parser->is_expansion
                       ? i
                       : scanner_fail(&parser->base.scanner, name.data,
                                      "%.*s stands for something else already", TEXT_FORMAT(name));
    return add_variable(parser, name, SORT_RESULT);
}

/* Returns the number of values that the step leaves for the results of the left side. */
static unsigned parse_step(RewriteParser *parser)
{
    const char *start = parser->base.scanner.at;
    uint32_t first = parser->base.nodes.count;
    Register physical = accept_physical_binding(parser);
    Text name = physical ? (Text){0} : accept_binding(&parser->base.scanner);
    unsigned def_count = 1;
    bool is_assigned = physical || name.length;
    if (!parse_value(parser, WANTS_REGISTER, 0, is_assigned ? NULL : &def_count) || !is_assigned)
        return def_count;
    TreeNode assignment = {TREE_ASSIGN, .variable = physical ? 0 : (uint8_t)variable_to_assign(parser, name),
                           .number = physical};
    add_tree_parent(&parser->base, start, first, assignment);
    return 0;
}

bool parse_right_side(RewriteParser *parser, unsigned result_count)
{
    Scanner *scanner = &parser->base.scanner;
    Rewrite *rewrite = parser->rewrite;
    rewrite->steps = (uint16_t)parser->base.nodes.count;
    const char *last;
    unsigned count;
    do {
        rewrite->results = (uint16_t)parser->base.nodes.count;
        last = scanner->at;
        count = parse_step(parser);
        if (count && scanner_sees(scanner, ";"))
            return scanner_fail(scanner, last, "this result is lost; give it a name, as in t = ...");
    } while (scanner_accept(scanner, ";"));
    if (!count)
        rewrite->results = (uint16_t)parser->base.nodes.count;
    for (bool is_list = count == 1; is_list && scanner_accept(scanner, ","); count++)
        parse_value(parser, WANTS_REGISTER, 0, NULL);
    if (count != result_count)
        return scanner_fail(scanner, last, "the right side must end with %s, and has %u",
                            result_count == 0   ? "no result"
                            : result_count == 1 ? "one result"
                                                : "two results",
                            count);
    return !scanner_has_failed(scanner);
}
