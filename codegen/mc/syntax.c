/* Prints instructions as assembly text and parses them again, by the syntax in their rows. */
#include "codegen/mc/syntax.h"

bool needs_quotes(const TargetMC *machine, Text name)
{
    for (size_t i = 0; i < name.length; i++)
        if (!is_name_character(name.data[i]))
            return true;
    /* `.5` is a number, and `.` the current place. */
    size_t start = name.length && name.data[0] == '.';
    return start == name.length || is_digit(name.data[start]) || name.data[0] == '$' ||
           is_register_name(machine, name) || (machine->is_reserved_word && machine->is_reserved_word(name));
}

bool needs_escapes(Text name)
{
    return text_has(name, '"') || text_has(name, '\\');
}

void print_quoted(Buffer *text, Text string)
{
    put_char(text, '"');
    for (size_t i = 0; i < string.length; i++) {
        uint8_t byte = (uint8_t)string.data[i];
        if (byte == '"' || byte == '\\' || byte == '\n') {
            put_char(text, '\\');
            put_char(text, (char)(byte == '\n' ? 'n' : byte));
        } else if (byte < ' ' || byte > '~') {
            const char octal[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                                  (char)('0' + (byte & 7))};
            put_bytes(text, octal, sizeof octal);
        } else {
            put_char(text, (char)byte);
        }
    }
    put_char(text, '"');
}

/* Unlike a string, a name has no escapes for arbitrary bytes, so such bytes are printed unchanged. */
void print_assembly_name(Buffer *text, const TargetMC *machine, Text name)
{
    if (!needs_quotes(machine, name)) {
        put_text(text, name);
        return;
    }
    put_char(text, '"');
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] == '"' || name.data[i] == '\\')
            put_char(text, '\\');
        put_char(text, name.data[i]);
    }
    put_char(text, '"');
}

void print_symbol(Buffer *text, const TargetMC *machine, const ObjectSymbol *symbol)
{
    print_assembly_name(text, machine, symbol->name);
}

void print_expression(Buffer *text, const TargetMC *machine, MCValue value)
{
    if (value.plus)
        print_symbol(text, machine, value.plus);
    if (value.plus && value.addend > 0)
        put_char(text, '+');
    if (!value.plus || value.addend)
        put_signed(text, value.addend);
    if (value.minus) {
        put_char(text, '-');
        print_symbol(text, machine, value.minus);
    }
}

static const Notation *notation_of(const OperandField *field)
{
    return field->notation ? field->notation : &plain_notation;
}

/* Whether each operand that the alias's syntax omits has the value that the alias implies. */
static bool alias_applies(const Alias *alias, const MCInstruction *instruction)
{
    unsigned written = 0;
    for (const char *at = alias->syntax; (at = strchr(at, '$')); at++)
        written |= 1U << (at[1] - '0');
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (!(written >> i & 1) &&
            (instruction->operands[i] != alias->operands[i] || is_symbolic(instruction, i)))
            return false;
    return true;
}

void print_machine_instruction(Buffer *text, const TargetMC *machine, const MCInstruction *instruction)
{
    const char *syntax = form_of(machine, instruction->opcode)->syntax;
    for (uint32_t i = 0; i < machine->aliases.count; i++) {
        const Alias *alias = &machine->aliases.items[i];
        if (alias->opcode == instruction->opcode && alias->is_printed && alias_applies(alias, instruction))
            syntax = alias->syntax;
    }
    for (; *syntax; syntax++) {
        if (*syntax == '$') {
            unsigned position = (unsigned)(*++syntax - '0');
            notation_of(field_of(machine, instruction, position))
                ->print(text, machine, instruction, position);
        } else {
            put_char(text, *syntax);
        }
    }
}

bool set_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position, MCValue value)
{
    instruction->operands[position] = value.addend;
    if (!value.plus && !value.minus)
        return true;
    if (instruction->plus || instruction->minus) {
        scanner->complaint = "only one operand can depend on a symbol";
        return false;
    }
    instruction->symbolic = (uint8_t)position;
    instruction->plus = value.plus;
    instruction->minus = value.minus;
    return true;
}

bool scan_operand(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    MCValue value;
    return scan_expression(scanner, &value) && set_operand(scanner, instruction, position, value);
}

/* Parses the operand for a `$N`. An operand that the syntax has twice, as in `$0 = -$0`, must be the same
 * both times. */
static bool scan_placeholder(AsmScanner *scanner, MCInstruction *instruction, unsigned position,
                             unsigned *seen)
{
    int64_t before = instruction->operands[position];
    bool is_repeated = *seen >> position & 1;
    *seen |= 1U << position;
    const OperandField *field = field_of(scanner->object->mc, instruction, position);
    return notation_of(field)->scan(scanner, instruction, position) &&
           (!is_repeated || instruction->operands[position] == before);
}

/* Matches the statement against one syntax string. Blanks may stand anywhere except inside a word, and are
 * required only between two words. */
static bool scan_syntax(AsmScanner *scanner, const char *syntax, MCInstruction *instruction)
{
    unsigned seen = 0;
    bool is_in_word = false;
    for (; *syntax; syntax++) {
        if (*syntax == '$') {
            if (!scan_placeholder(scanner, instruction, (unsigned)(*++syntax - '0'), &seen))
                return false;
            is_in_word = false;
        } else if (*syntax == ' ') {
            if (scanner->at < scanner->end && is_name_character(scanner->at[0]) &&
                is_name_character(scanner->at[-1]))
                return false;
            is_in_word = false;
        } else {
            if (!is_in_word || !is_name_character(*syntax))
                scan_peek(scanner);
            if (scanner->at == scanner->end || *scanner->at != *syntax)
                return false;
            scanner->at++;
            is_in_word = is_name_character(*syntax);
        }
    }
    return !scan_peek(scanner);
}

/* Tries one row or alias. On failure, the error of a row whose text matches replaces that of earlier rows. */
static bool try_syntax(AsmScanner *scanner, const char *syntax, MCInstruction *instruction)
{
    AsmScanner attempt = *scanner;
    attempt.complaint = NULL;
    if (!syntax || !scan_syntax(&attempt, syntax, instruction)) {
        scanner->complaint = scanner->complaint ? scanner->complaint : attempt.complaint;
        return false;
    }
    if (misfit_operand(scanner->object->mc, instruction) >= 0) {
        scanner->complaint = "an operand is out of range";
        return false;
    }
    scanner->at = scanner->end;
    return true;
}

bool scan_instruction(AsmScanner *scanner, MCInstruction *instruction)
{
    const TargetMC *machine = scanner->object->mc;
    for (uint32_t i = 0; i < machine->aliases.count; i++) {
        const Alias *alias = &machine->aliases.items[i];
        *instruction = (MCInstruction){.opcode = alias->opcode};
        memcpy(instruction->operands, alias->operands, sizeof alias->operands);
        if (try_syntax(scanner, alias->syntax, instruction))
            return true;
    }
    for (uint32_t row = 0; row < machine->encodings.count; row++) {
        *instruction = (MCInstruction){.opcode = (Opcode)(FIRST_TARGET_OPCODE + row)};
        if (try_syntax(scanner, machine->forms.items[row].syntax, instruction))
            return true;
    }
    return false;
}
