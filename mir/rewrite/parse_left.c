/* The left side of a rewrite:
 *
 *     instruction = [name "="] ["ordered"] head ["(" operand {"," operand} ")"]
 *     operand     = instruction | number | constant | condition
 *                 | name [":" (class | range | field)] | "address(" name "," name "," (bits | field) ")"
 */
#include "mir/rewrite/parser.h"

static bool parse_instruction(RewriteParser *parser, unsigned depth);

static unsigned bind_new(RewriteParser *parser, Text name, VariableSort sort)
{
    Scanner *scanner = &parser->base.scanner;
    if (!name.length || is_digit(name.data[0]))
        return scanner_fail(scanner, name.data, "expected a name, a number or an instruction");
    if (find_variable(parser, name))
        return scanner_fail(scanner, name.data, "%.*s stands for something else already", TEXT_FORMAT(name));
    return add_variable(parser, name, sort);
}

static Text take_name(Scanner *scanner)
{
    Text name = scanner_peek_name(scanner, "");
    scanner_skip(scanner, name.length);
    return name;
}

static bool holds_numbers(const OperandField *field)
{
    return field && !field->class_id && field->range.bits;
}

/* Reads the name of an immediate field, and returns its range. With `or_class`, the suggestions for a
 * misspelt name include register classes. */
static NumberRange scan_field_range(RewriteParser *parser, bool or_class)
{
    const Target *target = parser->target;
    Nearest nearest = {scanner_take_word(&parser->base.scanner, "a field or a number of bits")};
    const OperandField *field = find_field(target, nearest.written);
    if (holds_numbers(field))
        return field->range;
    for (uint32_t i = 0; i < target->fields.count; i++)
        if (holds_numbers(target->fields.items[i]))
            nearest_offer(&nearest, target->fields.items[i]->name);
    for (uint32_t i = 1; or_class && i < target->classes.count; i++)
        nearest_offer(&nearest, target->classes.items[i].name);
    scanner_fail_unknown(&parser->base.scanner, or_class ? "class or field of numbers" : "field of numbers",
                         &nearest);
    return (NumberRange){0};
}

/* A constant is matched by its sign-extended value, so uN takes no negative one, however large N is. */
static NumberRange scan_constant_range(RewriteParser *parser)
{
    NumberRange range;
    if (!accept_number_range(&parser->base.scanner, &range))
        return scan_field_range(parser, true);
    range.bits = (uint8_t)MIN(range.bits, range.signedness == RANGE_UNSIGNED ? 63 : 64);
    return range;
}

static bool parse_address(RewriteParser *parser, const char *start)
{
    Scanner *scanner = &parser->base.scanner;
    TreeNode node = {TREE_ADDRESS, .range.signedness = RANGE_SIGNED};
    node.variable = (uint8_t)bind_new(parser, take_name(scanner), SORT_BASE);
    scanner_expect(scanner, ",");
    node.number = bind_new(parser, take_name(scanner), SORT_NUMBER);
    scanner_expect(scanner, ",");
    if (is_digit(*scanner->at))
        node.range.bits = (uint8_t)scanner_take_number(scanner, "a number of bits", 1, 64);
    else
        node.range = scan_field_range(parser, false);
    return scanner_expect(scanner, ")") && add_tree_node(&parser->base, start, node);
}

static VariableSort sort_of_slot(Slot slot)
{
    if (slot <= SLOT_T2)
        return SORT_REGISTER;
    return slot == SLOT_IMMEDIATE || slot == SLOT_INTEGER || slot == SLOT_PREDICATE ? SORT_NUMBER
                                                                                    : SORT_OTHER;
}

static bool parse_variable(RewriteParser *parser, Slot slot)
{
    Scanner *scanner = &parser->base.scanner;
    Text name = take_name(scanner);
    VariableSort sort = sort_of_slot(slot);
    TreeNode node = {TREE_SAME, .variable = (uint8_t)find_variable(parser, name)};
    if (node.variable) {
        VariableSort first = parser->variables[node.variable].sort;
        bool was_register = first == SORT_REGISTER || first == SORT_CONSTANT || first == SORT_RESULT;
        if (sort == SORT_REGISTER ? !was_register : sort != SORT_NUMBER || first != SORT_NUMBER)
            return scanner_fail(scanner, name.data, "only a register or an immediate can be matched twice");
        parser->variables[node.variable].is_evaluated |= sort == SORT_NUMBER;
        return add_tree_node(&parser->base, name.data, node);
    }
    node = (TreeNode){TREE_ANY, .variable = (uint8_t)bind_new(parser, name, sort)};
    if (!scanner_accept(scanner, ":"))
        return add_tree_node(&parser->base, name.data, node);
    if (!find_class(parser->target, scanner_peek_name(scanner, "-"))) {
        node.kind = TREE_CONSTANT;
        node.range = scan_constant_range(parser);
        require_value(parser, node.variable, name.data);
    } else {
        node.class_id = (uint8_t)scan_class(scanner, parser->target);
        if (sort != SORT_REGISTER || parser->builds_generic)
            scanner_fail(scanner, name.data, "only a register in a pattern has a class");
    }
    return add_tree_node(&parser->base, name.data, node);
}

static bool parse_operand(RewriteParser *parser, Opcode user, Slot slot, unsigned depth)
{
    Scanner *scanner = &parser->base.scanner, ahead = *scanner;
    const char *start = scanner->at;
    Text name = scanner_peek_name(scanner, "");
    Condition condition;
    if (slot == SLOT_PREDICATE && condition_from_name(name, user == G_FCMP, &condition)) {
        scanner_skip(scanner, name.length);
        return add_tree_node(&parser->base, start, (TreeNode){TREE_NUMBER, .number = condition});
    }
    const NamedNumber *constant = find_named_number(parser->target, name);
    if (constant || *start == '-' || is_digit(*start)) {
        bool is_negative = scanner_accept(scanner, "-");
        uint64_t value =
            constant ? (uint64_t)constant->value : scanner_take_number(scanner, "a number", 0, UINT64_MAX);
        scanner_skip(scanner, constant ? name.length : 0);
        if (sort_of_slot(slot) == SORT_OTHER)
            return scanner_fail(scanner, start, "this operand cannot be a number");
        return add_tree_node(&parser->base, start,
                             (TreeNode){TREE_NUMBER, .number = (int64_t)(is_negative ? 0 - value : value)});
    }
    bool is_address = scanner_accept_word(&ahead, "address") && scanner_accept(&ahead, "(");
    if (!is_address && !sees_instruction(parser) && !accept_binding(&ahead).length)
        return parse_variable(parser, slot);
    if (slot > SLOT_T2)
        return scanner_fail(scanner, start, "this operand is no register, so no instruction defines it");
    if (!is_address)
        return parse_instruction(parser, depth + 1);
    *scanner = ahead;
    return parser->builds_generic ? scanner_fail(scanner, start, "only a pattern can match an address")
                                  : parse_address(parser, start);
}

/* Checks that the opcode may stand here. A matched inner instruction is in effect moved to the root, so its
 * result must not depend on its position. The combiner visits only such instructions. */
static bool check_opcode(RewriteParser *parser, const char *position, Opcode opcode, bool is_root)
{
    Scanner *scanner = &parser->base.scanner;
    Text name = opcode_name(parser->target, opcode);
    if (!opcode_is(opcode, GENERIC) || generic_signature(opcode)->is_variadic)
        return scanner_fail(
            scanner, position,
            "%.*s cannot be matched: the left side takes generic opcodes with a fixed number of operands",
            TEXT_FORMAT(name));
    if (is_root && parser->builds_generic && !is_combinable(opcode))
        return scanner_fail(scanner, position,
                            "%.*s cannot be combined, as it does not just compute from its sources",
                            TEXT_FORMAT(name));
    return is_root || !opcode_is(opcode, LOADS | STORES | EFFECTS | TERMINATES) ||
           scanner_fail(scanner, position, "%.*s cannot be folded into another instruction",
                        TEXT_FORMAT(name));
}

static bool parse_instruction(RewriteParser *parser, unsigned depth)
{
    Scanner *scanner = &parser->base.scanner;
    if (depth == MOST_TREE_DEPTH)
        return scanner_fail(scanner, scanner->at, "a tree is at most %d deep", MOST_TREE_DEPTH);
    Text binding = accept_binding(scanner);
    TreeNode node = {TREE_INSTRUCTION,
                     .variable = binding.length ? (uint8_t)bind_new(parser, binding, SORT_RESULT) : 0};
    bool is_ordered = scanner_accept_word(scanner, "ordered");
    const char *start = scanner->at;
    if (!count_term(&parser->base) || !scan_instruction_head(parser, &node) ||
        !check_opcode(parser, start, node.opcode, depth == 0))
        return false;
    const GenericSignature *signature = generic_signature(node.opcode);
    if (node.number || ((node.variable || node.bits) && !signature->def_count))
        return scanner_fail(scanner, start,
                            "on the left only a result has a name or a type, and the type is written as s32");
    node.swap_bit = opcode_is(node.opcode, COMMUTES) && !is_ordered;
    uint32_t first = parser->base.nodes.count;
    unsigned position = signature->def_count;
    if (scanner_accept(scanner, "(") && !scanner_accept(scanner, ")")) {
        bool has_more = true;
        for (; has_more && position < signature->slot_count; has_more = scanner_accept(scanner, ","))
            parse_operand(parser, node.opcode, (Slot)signature->slots[position++], depth);
        position += has_more;
        if (!has_more)
            scanner_expect(scanner, ")");
    }
    if (position != signature->slot_count)
        return scanner_fail(scanner, start, "%s has %d sources", shared_opcodes[node.opcode].name.data,
                            signature->slot_count - signature->def_count);
    return add_tree_parent(&parser->base, start, first, node);
}

bool parse_left_side(RewriteParser *parser)
{
    return parse_instruction(parser, 0);
}

/* ---- What depends on the rest of the rewrite ---- */

/* Makes the left side match only constants where the rewrite needs their values. */
static void mark_constants(RewriteParser *parser)
{
    for (uint32_t i = 0; i < parser->rewrite->guard; i++) {
        TreeNode *node = &parser->base.nodes.items[i];
        if (node->kind == TREE_ANY && parser->variables[node->variable].is_evaluated) {
            node->kind = TREE_CONSTANT;
            node->range = (NumberRange){RANGE_SIGNED, 64};
        }
    }
}

/* Whether commuting the sources can give a new match, which needs sources that differ in form. Constants are
 * already canonicalized to the right. */
static bool gains_by_swapping(const RewriteParser *parser, const TreeNode *instruction)
{
    const TreeNode *first = instruction + 1, *second = next_sibling(first);
    if (second->kind == TREE_CONSTANT || second->kind == TREE_NUMBER)
        return false;
    if (first->kind == TREE_ANY && second->kind == TREE_SAME && first->variable == second->variable)
        return false;
    if (first->kind != TREE_ANY || second->kind != TREE_ANY || first->class_id != second->class_id)
        return true;
    /* Two plain names differ if the rest of the left side, or the guard, tells them apart. */
    for (uint32_t i = 0; i < parser->rewrite->steps; i++) {
        const TreeNode *node = &parser->base.nodes.items[i];
        bool is_asked = node->kind == TREE_QUERY || node->kind == TREE_PREDICATE;
        int64_t variable = is_asked ? node->number : node->kind == TREE_SAME ? node->variable : 0;
        if (variable == first->variable || variable == second->variable)
            return true;
    }
    return false;
}

/* parse_instruction has set the swap bit of each instruction that may be commuted. */
static void number_swap_bits(RewriteParser *parser)
{
    enum { ALL_SWAP_BITS = 0xf }; /* A match may try every combination, so there are few. */
    Rewrite *rewrite = parser->rewrite;
    for (uint32_t i = 0; i < rewrite->guard; i++) {
        TreeNode *node = &parser->base.nodes.items[i];
        bool swaps = node->swap_bit && gains_by_swapping(parser, node);
        if (swaps && rewrite->swap_mask == ALL_SWAP_BITS)
            scanner_fail(&parser->base.scanner, rewrite_text(rewrite) + node->offset,
                         "a rewrite commutes at most 4 instructions; put `ordered` before this one");
        node->swap_bit = swaps ? (uint8_t)(rewrite->swap_mask + 1) : 0;
        rewrite->swap_mask |= node->swap_bit;
    }
}

/* A name in the place of a condition matches every condition. If the rewrite never looks at it, it is
 * probably a misspelt condition, and the rewrite would be wrong. */
static void check_conditions(RewriteParser *parser)
{
    const TreeNode *nodes = parser->base.nodes.items;
    for (const TreeNode *node = nodes; node < nodes + parser->rewrite->guard; node++) {
        if (node->kind != TREE_INSTRUCTION || !opcode_has_signature(node->opcode, SIGNATURE_COMPARE) ||
            node[1].kind != TREE_ANY)
            continue;
        Nearest nearest = {parser->variables[node[1].variable].name};
        if (nearest.written.data[0] == '_')
            continue;
        bool is_float = node->opcode == G_FCMP;
        for (Condition c = is_float ? FCMP_FALSE : ICMP_EQ; c <= (is_float ? FCMP_TRUE : ICMP_SLE); c++)
            nearest_offer(&nearest, text_of(condition_name(c)));
        scanner_fail_unknown(&parser->base.scanner, "condition", &nearest);
    }
}

void finish_left_side(RewriteParser *parser)
{
    mark_constants(parser);
    check_conditions(parser);
    number_swap_bits(parser);
}
