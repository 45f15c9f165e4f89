#include "targets/lanai/assembly.h"

#include "codegen/mc/listing.h"
#include "codegen/mc/syntax.h"
#include "targets/lanai/lanai.h"

#include <strings.h>

/* ---- Registers ---- */

static const char *const register_names[32] = {[2] = "pc",   [4] = "sp",   [5] = "fp",  [8] = "rv",
                                               [10] = "rr1", [11] = "rr2", [15] = "rca"};

static bool read_register(Text name, int64_t *number)
{
    uint64_t digits;
    if (name.length >= 2 && name.data[0] == 'r' && text_to_unsigned(text_drop(name, 1), &digits)) {
        *number = (int64_t)digits;
        return digits < COUNT_OF(register_names);
    }
    for (size_t i = 0; name.length <= 3 && i < COUNT_OF(register_names); i++) {
        if (register_names[i] && text_is(name, register_names[i])) {
            *number = (int64_t)i;
            return true;
        }
    }
    return false;
}

bool lanai_is_register_name(Text name)
{
    int64_t number;
    return read_register(name, &number);
}

/* The last two are registers to llvm-mc. */
bool lanai_is_reserved_word(Text name)
{
    return name.length == 2 &&
           (strncasecmp(name.data, "hi", 2) == 0 || strncasecmp(name.data, "lo", 2) == 0 ||
            text_is(name, "sw") || text_is(name, "sr"));
}

static void put_register(Buffer *text, int64_t number)
{
    put_char(text, '%');
    if (register_names[number]) {
        put_string(text, register_names[number]);
    } else {
        put_char(text, 'r');
        put_signed(text, number);
    }
}

static bool take_register(AsmScanner *scanner, int64_t *number)
{
    const char *start = scanner->at;
    scan_character(scanner, '%');
    if (read_register(scan_word(scanner), number))
        return true;
    scanner->at = start;
    return false;
}

static void print_register(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                           unsigned position)
{
    (void)machine;
    put_register(text, instruction->operands[position]);
}

static bool scan_register(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    return take_register(scanner, &instruction->operands[position]);
}

/* ---- Constants ---- */

static void put_signed_hex(Buffer *text, int64_t value)
{
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    put_string(text, value < 0 ? "-0x" : "0x");
    put_hex(text, magnitude, floor_log2(magnitude) / 4 + 1, false);
}

/* llvm-mc lets no operand start with a quote, ignores the escapes of the first name in hi() and lo(), and
 * takes a sum for an address only if it starts with a name. This one is free: no private symbol has an empty
 * name. */
#define ZERO ".L"

static bool starts_with_zero(const TargetMC *machine, const MCInstruction *instruction)
{
    if (!instruction->plus)
        return false;
    Text name = instruction->plus->name;
    return instruction->modifier ? needs_escapes(name) : needs_quotes(machine, name);
}

void lanai_prepare_listing(Object *object, const MCInstruction *instruction)
{
    if (object->listing && starts_with_zero(object->mc, instruction))
        list_source(object, TEXT(".set " ZERO ", 0"));
}

/* llvm-mc wants a plus sign after the symbol even where the addend is negative. */
static void print_address(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                          unsigned position)
{
    static const char *const openings[] = {"", "hi(", "lo("};
    put_string(text, openings[instruction->modifier]);
    if (starts_with_zero(machine, instruction))
        put_string(text, ZERO "+");
    print_symbol(text, machine, instruction->plus);
    if (instruction->operands[position]) {
        put_char(text, '+');
        put_signed(text, instruction->operands[position]);
    }
    if (instruction->modifier)
        put_char(text, ')');
}

static void print_number(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                         unsigned position)
{
    if (is_symbolic(instruction, position))
        print_address(text, machine, instruction, position);
    else
        put_signed_hex(text, instruction->operands[position]);
}

/* hi(...) or lo(...). */
static bool scan_part(AsmScanner *scanner, MCInstruction *instruction, unsigned position, uint8_t half)
{
    MCValue value;
    if (!scan_keyword(scanner, half == LANAI_HIGH_HALF ? "hi" : "lo") || !scan_character(scanner, '(') ||
        !scan_expression(scanner, &value) || !scan_character(scanner, ')'))
        return false;
    if (value.plus || value.minus)
        instruction->modifier = half;
    else
        value.addend = value.addend >> (half == LANAI_HIGH_HALF ? 16 : 0) & 0xffff;
    return set_operand(scanner, instruction, position, value);
}

typedef struct Half {
    unsigned shift;
    uint32_t rest; /* What the other half holds. */
} Half;

static Half half_at(const TargetMC *machine, const MCInstruction *instruction, unsigned position)
{
    const Notation *notation = field_of(machine, instruction, position)->notation;
    return notation == &lanai_low        ? (Half){0, 0}
           : notation == &lanai_high     ? (Half){16, 0}
           : notation == &lanai_low_mask ? (Half){0, 0xffff0000}
                                         : (Half){16, 0xffff};
}

static void print_half(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                       unsigned position)
{
    Half half = half_at(machine, instruction, position);
    if (is_symbolic(instruction, position))
        print_address(text, machine, instruction, position);
    else
        put_signed_hex(text, instruction->operands[position] << half.shift | half.rest);
}

/* Zero and all ones can be had from either half. As in LLVM, zero is low and all ones high. */
static bool scan_half(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    Half half = half_at(scanner->object->mc, instruction, position);
    const char *start = scanner->at;
    if (!half.rest &&
        scan_part(scanner, instruction, position, half.shift ? LANAI_HIGH_HALF : LANAI_LOW_HALF))
        return true;
    scanner->at = start;
    int64_t number;
    if (!scan_number(scanner, &number))
        return false;
    uint32_t word = (uint32_t)number;
    if (number < INT32_MIN || number > UINT32_MAX || (word & ~(0xffffU << half.shift)) != half.rest ||
        (word == UINT32_MAX && !half.shift)) {
        scanner->complaint = "the constant does not lie in one half of a word";
        return false;
    }
    instruction->operands[position] = word >> half.shift & 0xffff;
    return true;
}

/* ---- Conditions ---- */

/* Each row has the name that is printed, and then another. */
static const char *const condition_names[][2] = {
    {"t"},  {"f", "never"}, {"ugt", "hi"}, {"ule", "ls"}, {"ult", "cc"}, {"uge", "cs"}, {"ne"}, {"eq"},
    {"vc"}, {"vs"},         {"pl"},        {"mi"},        {"ge"},        {"lt"},        {"gt"}, {"le"},
};

static void print_condition(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                            unsigned position)
{
    (void)machine;
    put_string(text, condition_names[instruction->operands[position]][0]);
}

static bool scan_condition(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    const char *start = scanner->at;
    while (scanner->at < scanner->end && *scanner->at >= 'a' && *scanner->at <= 'z')
        scanner->at++;
    Text name = text_between(start, scanner->at);
    for (size_t i = 0; name.length && i < COUNT_OF(condition_names); i++) {
        if (text_is(name, condition_names[i][0]) || text_is(name, condition_names[i][1])) {
            instruction->operands[position] = (int64_t)i;
            return true;
        }
    }
    return false;
}

/* After an operation, `.f` means that it sets the flags. */
static void print_suffix(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                         unsigned position)
{
    (void)machine;
    int64_t condition = instruction->operands[position];
    if (condition != LANAI_ALWAYS) {
        put_char(text, '.');
        put_string(text, condition_names[condition][condition == LANAI_NEVER]);
    }
}

static bool scan_suffix(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    if (scanner->at == scanner->end || *scanner->at != '.')
        return true;
    const char *start = ++scanner->at;
    return scan_condition(scanner, instruction, position) && !text_is(text_between(start, scanner->at), "f");
}

/* ---- Addresses. A star before the base updates it before the access, and one after it afterwards. ---- */

int64_t lanai_access_mode(bool has_offset, bool updates_before, bool updates_after)
{
    if (!has_offset)
        return 0;
    return (updates_after ? 0 : LANAI_MODE_ADDS) | (updates_before || updates_after ? LANAI_MODE_UPDATES : 0);
}

static void put_base(Buffer *text, int64_t base, int64_t mode, const char *update)
{
    put_char(text, '[');
    if ((mode & LANAI_MODE_UPDATES) && (mode & LANAI_MODE_ADDS))
        put_string(text, update);
    put_register(text, base);
    if ((mode & LANAI_MODE_UPDATES) && !(mode & LANAI_MODE_ADDS))
        put_string(text, update);
}

static int64_t access_size(Opcode opcode)
{
    switch (opcode) {
    case LANAI_LDW_RI:
    case LANAI_SW_RI: return 4;
    case LANAI_LDHs_RI:
    case LANAI_LDHz_RI:
    case LANAI_STH_RI: return 2;
    default: return 1;
    }
}

static void print_displaced(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                            unsigned position)
{
    int64_t mode = instruction->operands[position + 2],
            offset = mode ? instruction->operands[position + 1] : 0;
    int64_t step = access_size(instruction->opcode);
    const char *update = "*";
    if (is_symbolic(instruction, position + 1))
        print_address(text, machine, instruction, position + 1);
    else if ((mode & LANAI_MODE_UPDATES) && (offset == step || offset == -step))
        update = offset > 0 ? "++" : "--";
    else
        put_signed(text, offset);
    put_base(text, instruction->operands[position], mode, update);
    put_char(text, ']');
}

/* `*`, or where there is a `step`, `++` or `--`, which also give the offset. */
static bool scan_update(AsmScanner *scanner, int64_t step, int64_t *offset)
{
    char sign = scan_peek(scanner);
    if (!step || (sign != '+' && sign != '-') || scanner->end - scanner->at < 2 || scanner->at[1] != sign)
        return scan_character(scanner, '*');
    scanner->at += 2;
    *offset = sign == '+' ? step : -step;
    return true;
}

/* `[0x7fff]` is an offset from r0, unless the word at that address has an instruction of its own. */
static bool scan_absolute(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    int64_t address;
    if (!scan_number(scanner, &address) || address > UINT32_MAX ||
        (access_size(instruction->opcode) == 4 && address >= 0 && address < 1 << 21 && address % 4 == 0))
        return false;
    instruction->operands[position + 1] = address < 0 ? address : sign_extend((uint64_t)address, 32);
    instruction->operands[position + 2] = lanai_access_mode(address != 0, false, false);
    return scan_character(scanner, ']');
}

static bool scan_displaced(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    int64_t *offset = &instruction->operands[position + 1];
    bool has_offset = scan_peek(scanner) != '[';
    const char *start = scanner->at;
    if (has_offset && !scan_part(scanner, instruction, position + 1, LANAI_LOW_HALF)) {
        scanner->at = start;
        if (!scan_number(scanner, offset))
            return false;
    }
    if (!scan_character(scanner, '['))
        return false;
    int64_t step = has_offset ? 0 : access_size(instruction->opcode);
    bool updates_before = scan_update(scanner, step, offset);
    if (!take_register(scanner, &instruction->operands[position]))
        return !has_offset && !updates_before && scan_absolute(scanner, instruction, position);
    bool updates_after = !updates_before && scan_update(scanner, step, offset);
    instruction->operands[position + 2] =
        lanai_access_mode(*offset || is_symbolic(instruction, position + 1), updates_before, updates_after);
    return scan_character(scanner, ']');
}

static const struct {
    const char *name;
    int64_t mode;
} operations[] = {
    {"add", LANAI_MODE_OPERATION(0)},     {"addc", LANAI_MODE_OPERATION(1)},
    {"sub", LANAI_MODE_OPERATION(2)},     {"subb", LANAI_MODE_OPERATION(3)},
    {"and", LANAI_MODE_OPERATION(4)},     {"or", LANAI_MODE_OPERATION(5)},
    {"xor", LANAI_MODE_OPERATION(6)},     {"sh", LANAI_MODE_SHIFT},
    {"sha", LANAI_MODE_ARITHMETIC_SHIFT},
};

static void print_indexed(Buffer *text, const TargetMC *machine, const MCInstruction *instruction,
                          unsigned position)
{
    (void)machine;
    int64_t mode = instruction->operands[position + 2], joining = LANAI_MODE_ADDS | LANAI_MODE_UPDATES;
    const char *name = "?";
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        name = operations[i].mode == (mode & ~joining) ? operations[i].name : name;
    put_base(text, instruction->operands[position], mode, "*");
    put_char(text, ' ');
    put_string(text, mode & joining ? name : "add");
    put_char(text, ' ');
    put_register(text, mode & joining ? instruction->operands[position + 1] : 0);
    put_char(text, ']');
}

/* `%r9[%r3]` is `[%r3 add %r9]`. */
static bool scan_indexed(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    int64_t *index = &instruction->operands[position + 1], mode = 0;
    bool is_index_first = take_register(scanner, index);
    if (!scan_character(scanner, '['))
        return false;
    bool updates_before = scan_character(scanner, '*');
    if (!take_register(scanner, &instruction->operands[position]))
        return false;
    bool updates_after = !updates_before && scan_character(scanner, '*');
    if (!is_index_first) {
        size_t i = 0;
        while (i < COUNT_OF(operations) && !scan_keyword(scanner, operations[i].name))
            i++;
        if (i == COUNT_OF(operations) || !take_register(scanner, index))
            return false;
        mode = operations[i].mode;
    }
    instruction->operands[position + 2] =
        mode | lanai_access_mode(*index || mode, updates_before, updates_after);
    return scan_character(scanner, ']');
}

void lanai_print_address(Buffer *text, Text base, int64_t offset)
{
    put_signed(text, offset);
    put_string(text, "[%");
    put_text(text, base);
    put_char(text, ']');
}

const Notation lanai_register = {print_register, scan_register, .is_register = true};
const Notation lanai_number = {print_number, scan_operand};
const Notation lanai_low = {print_half, scan_half}, lanai_high = {print_half, scan_half};
const Notation lanai_low_mask = {print_half, scan_half}, lanai_high_mask = {print_half, scan_half};
const Notation lanai_condition = {print_condition, scan_condition};
const Notation lanai_condition_suffix = {print_suffix, scan_suffix};
const Notation lanai_displaced = {print_displaced, scan_displaced, .is_register = true};
const Notation lanai_indexed = {print_indexed, scan_indexed, .is_register = true};
