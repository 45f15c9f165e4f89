/* The default notation of operands, for the fields of a description that name no C hook. A field with `words`
 * is written as the word for its value; a register field has the names of its registers there. Any other
 * field is an expression, which may stand in the operator of a target flag, as in %hi(x + 4). A distance is
 * written from the instruction, as in .+8. */
#include "codegen/mc/syntax.h"
#include "mir/rewrite/expression.h"

static void print_plain(Buffer *text, const TargetMC *mc, const MCInstruction *instruction, unsigned position)
{
    const OperandField *field = field_of(mc, instruction, position);
    int64_t value = instruction->operands[position];
    if (is_symbolic(instruction, position)) {
        const char *operator_name = mc->flags.items[instruction->modifier].syntax;
        if (operator_name) {
            put_string(text, operator_name);
            put_char(text, '(');
        }
        print_expression(text, mc, operand_expression(instruction, position));
        put_string(text, operator_name ? ")" : "");
    } else if ((uint64_t)value < field->words.count && *field->words.items[value]) {
        put_string(text, field->class_id ? mc->register_prefix : "");
        put_string(text, field->words.items[value]);
    } else {
        if (field->is_relative && mc->counts_from_start)
            put_string(text, value < 0 ? "." : ".+");
        put_signed(text, value);
    }
}

static bool accept_text(AsmScanner *scanner, const char *text)
{
    scan_peek(scanner);
    if (!text_starts_with(text_between(scanner->at, scanner->end), text))
        return false;
    scanner->at += strlen(text);
    return true;
}

/* Scans a register of the class's bank, and gives its hardware number. `class_id` is 0 for any class. */
static bool scan_register(AsmScanner *scanner, unsigned class_id, int64_t *number)
{
    const Target *target = scanner->object->module->target;
    const RegisterClass *wanted = &target->classes.items[class_id];
    accept_text(scanner, target->mc->register_prefix);
    Register reg = find_assembly_register(target, scan_word(scanner), wanted->bits);
    const PhysicalRegister *found = &target->registers.items[physical_number(reg)];
    *number = found->number;
    return reg && (!class_id || target->classes.items[found->class_id].bank == wanted->bank);
}

/* Whether a parenthesis and a register come next. The offset of an address is then omitted, as in (a0). */
static bool sees_base_register(AsmScanner ahead)
{
    return scan_character(&ahead, '(') && scan_register(&ahead, 0, &(int64_t){0});
}

/* Scans one of the field's `words`, and gives its index. The longest wins, since one word may be a prefix of
 * another, as lt is of ltu. */
static bool scan_field_word(AsmScanner *scanner, const OperandField *field, int64_t *value)
{
    const char *end = scanner->at;
    for (uint32_t i = 0; i < field->words.count; i++) {
        AsmScanner attempt = *scanner;
        if (*field->words.items[i] && accept_text(&attempt, field->words.items[i]) && attempt.at > end) {
            end = attempt.at;
            *value = i;
        }
    }
    bool is_found = end > scanner->at;
    scanner->at = end;
    return is_found;
}

static bool scan_plain(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    const Target *target = scanner->object->module->target;
    const OperandField *field = field_of(target->mc, instruction, position);
    if (field->class_id)
        return scan_register(scanner, field->class_id, &instruction->operands[position]);
    if (sees_base_register(*scanner))
        return true;
    if (field->words.count)
        return scan_field_word(scanner, field, &instruction->operands[position]);
    for (uint32_t flag = 1; flag < target->operand_flags.count; flag++) {
        const char *operator_name = target->operand_flags.items[flag].syntax;
        AsmScanner attempt = *scanner;
        MCValue value;
        if (!operator_name || !accept_text(&attempt, operator_name) || !scan_character(&attempt, '('))
            continue;
        *scanner = attempt;
        if (!scan_expression(scanner, &value) || !scan_character(scanner, ')'))
            return false;
        if (value_is_absolute(value))
            value.addend =
                evaluate_on_number(rewrite_nodes(target->operand_flags.items[flag].function), value.addend);
        else
            instruction->modifier = (uint8_t)flag;
        return set_operand(scanner, instruction, position, value);
    }
    AsmScanner ahead = *scanner;
    return !scan_register(&ahead, 0, &(int64_t){0}) && scan_operand(scanner, instruction, position);
}

const Notation plain_notation = {print_plain, scan_plain};
