/* Prints and parses Lanai's operands, in the syntax of llvm-mc.
 *
 * An address may update its base register. A star before the base, as in `4[*%r3]`, updates it before the
 * access, and a star after it does so afterwards. `++` and `--` stand for a star whose offset is the size of
 * the access. */
#include "targets/lanai/assembly.h"

#include "codegen/mc/listing.h"
#include "codegen/mc/syntax.h"
#include "targets/lanai/lanai.h"

#include <strings.h>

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

/* llvm-mc takes `hi` and `lo` for operators, and `sw` and `sr` for registers. */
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

static void print_register(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                           unsigned position)
{
    (void)mc;
    put_register(text, instruction->operands[position]);
}

static bool scan_register(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    return take_register(scanner, &instruction->operands[position]);
}

static void put_signed_hex(Buffer *text, int64_t value)
{
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    put_string(text, value < 0 ? "-0x" : "0x");
    put_hex(text, magnitude, floor_log2(magnitude) / 4 + 1, false);
}

/* llvm-mc lets no operand start with a quote, and ignores the escapes of the first name in hi() and lo().
 * Such a name is therefore printed as `.L+"name"`, where the symbol .L is set to 0. `0+` would not do, as
 * llvm-mc takes a sum for an address only if it starts with a name. No private symbol is just .L. */
#define ZERO_SYMBOL ".L"

static bool needs_zero_symbol(const TargetMC *mc, const MCInstruction *instruction)
{
    if (!instruction->plus)
        return false;
    Text name = instruction->plus->name;
    return instruction->modifier ? needs_escapes(name) : needs_quotes(mc, name);
}

void lanai_prepare_listing(Object *object, const MCInstruction *instruction)
{
    if (needs_zero_symbol(object->mc, instruction))
        list_source(object, TEXT(".set " ZERO_SYMBOL ", 0"));
}

/* llvm-mc wants a plus sign after the symbol even where the addend is negative. */
static void print_address(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                          unsigned position)
{
    static const char *const openings[] = {"", "hi(", "lo("};
    put_string(text, openings[instruction->modifier]);
    if (needs_zero_symbol(mc, instruction))
        put_string(text, ZERO_SYMBOL "+");
    print_symbol(text, mc, instruction->plus);
    if (instruction->operands[position]) {
        put_char(text, '+');
        put_signed(text, instruction->operands[position]);
    }
    if (instruction->modifier)
        put_char(text, ')');
}

static void print_number(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                         unsigned position)
{
    if (is_symbolic(instruction, position))
        print_address(text, mc, instruction, position);
    else
        put_signed_hex(text, instruction->operands[position]);
}

/* Scans hi(...) or lo(...), as `half` says. */
static bool scan_hi_or_lo(AsmScanner *scanner, MCInstruction *instruction, unsigned position, uint8_t half)
{
    MCValue value;
    if (!scan_keyword(scanner, half == LANAI_HI ? "hi" : "lo") || !scan_character(scanner, '(') ||
        !scan_expression(scanner, &value) || !scan_character(scanner, ')'))
        return false;
    if (value.plus || value.minus)
        instruction->modifier = half;
    else
        value.addend = value.addend >> (half == LANAI_HI ? 16 : 0) & 0xffff;
    return set_operand(scanner, instruction, position, value);
}

/* A 16-bit immediate stands for the word `immediate << shift | other_half`. */
typedef struct ImmediateHalf {
    unsigned shift;
    uint32_t other_half;
} ImmediateHalf;

static ImmediateHalf half_at(const TargetMC *mc, const MCInstruction *instruction, unsigned position)
{
    const Notation *notation = field_of(mc, instruction, position)->notation;
    unsigned shift = notation == &lanai_high || notation == &lanai_high_mask ? 16 : 0;
    bool is_mask = notation == &lanai_low_mask || notation == &lanai_high_mask;
    return (ImmediateHalf){shift, is_mask ? ~(0xffffU << shift) : 0};
}

static void print_half(Buffer *text, const TargetMC *mc, const MCInstruction *instruction, unsigned position)
{
    ImmediateHalf half = half_at(mc, instruction, position);
    if (is_symbolic(instruction, position))
        print_address(text, mc, instruction, position);
    else
        put_signed_hex(text, instruction->operands[position] << half.shift | half.other_half);
}

/* Either half can encode zero and all ones. As in LLVM, zero takes the low half, and all ones the high. */
static bool scan_half(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    ImmediateHalf half = half_at(scanner->object->mc, instruction, position);
    const char *start = scanner->at;
    if (!half.other_half && scan_hi_or_lo(scanner, instruction, position, half.shift ? LANAI_HI : LANAI_LO))
        return true;
    scanner->at = start;
    int64_t number;
    if (!scan_number(scanner, &number))
        return false;
    uint32_t word = (uint32_t)number;
    if (number < INT32_MIN || number > UINT32_MAX || (word & ~(0xffffU << half.shift)) != half.other_half ||
        (word == UINT32_MAX && !half.shift)) {
        scanner->complaint = "the constant does not lie in one half of a word";
        return false;
    }
    instruction->operands[position] = word >> half.shift & 0xffff;
    return true;
}

/* By LanaiCondition: the name that is printed, and a synonym. */
static const char *const condition_names[][2] = {
    {"t"},  {"f", "never"}, {"ugt", "hi"}, {"ule", "ls"}, {"ult", "cc"}, {"uge", "cs"}, {"ne"}, {"eq"},
    {"vc"}, {"vs"},         {"pl"},        {"mi"},        {"ge"},        {"lt"},        {"gt"}, {"le"},
};

static void print_condition(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                            unsigned position)
{
    (void)mc;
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

/* As a suffix, "false" is spelled `.never`, since `.f` means that the operation sets the flags. */
static void print_suffix(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                         unsigned position)
{
    (void)mc;
    int64_t condition = instruction->operands[position];
    if (condition != LANAI_ALWAYS) {
        put_char(text, '.');
        put_string(text, condition_names[condition][condition == LANAI_NEVER ? 1 : 0]);
    }
}

static bool scan_suffix(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    if (scanner->at == scanner->end || *scanner->at != '.')
        return true;
    const char *start = ++scanner->at;
    return scan_condition(scanner, instruction, position) && !text_is(text_between(start, scanner->at), "f");
}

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

static void print_displaced(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                            unsigned position)
{
    int64_t mode = instruction->operands[position + 2];
    int64_t offset = mode ? instruction->operands[position + 1] : 0;
    int64_t step = access_size(instruction->opcode);
    const char *update = "*";
    if (is_symbolic(instruction, position + 1))
        print_address(text, mc, instruction, position + 1);
    else if ((mode & LANAI_MODE_UPDATES) && (offset == step || offset == -step))
        update = offset > 0 ? "++" : "--";
    else
        put_signed(text, offset);
    put_base(text, instruction->operands[position], mode, update);
    put_char(text, ']');
}

/* Scans the mark of an update: `*`, or, if `step` is not 0, `++` or `--`, which also set the offset. */
static bool scan_update(AsmScanner *scanner, int64_t step, int64_t *offset)
{
    char sign = scan_peek(scanner);
    if (!step || (sign != '+' && sign != '-') || scanner->end - scanner->at < 2 || scanner->at[1] != sign)
        return scan_character(scanner, '*');
    scanner->at += 2;
    *offset = sign == '+' ? step : -step;
    return true;
}

/* Scans `[0x7fff]` as an offset from r0. An aligned word below 2^21 is left to the rows LDADDR and STADDR. */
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
    if (has_offset && !scan_hi_or_lo(scanner, instruction, position + 1, LANAI_LO)) {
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
} index_operations[] = {
    {"add", LANAI_MODE_OPERATION(0)},     {"addc", LANAI_MODE_OPERATION(1)},
    {"sub", LANAI_MODE_OPERATION(2)},     {"subb", LANAI_MODE_OPERATION(3)},
    {"and", LANAI_MODE_OPERATION(4)},     {"or", LANAI_MODE_OPERATION(5)},
    {"xor", LANAI_MODE_OPERATION(6)},     {"sh", LANAI_MODE_SHIFT},
    {"sha", LANAI_MODE_ARITHMETIC_SHIFT},
};

/* With neither P nor Q set, the address is the base alone, which is printed as `[base add %r0]`. */
static void print_indexed(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                          unsigned position)
{
    (void)mc;
    int64_t mode = instruction->operands[position + 2], p_and_q = LANAI_MODE_ADDS | LANAI_MODE_UPDATES;
    const char *name = "?";
    for (size_t i = 0; i < COUNT_OF(index_operations); i++)
        if (index_operations[i].mode == (mode & ~p_and_q))
            name = index_operations[i].name;
    put_base(text, instruction->operands[position], mode, "*");
    put_char(text, ' ');
    put_string(text, mode & p_and_q ? name : "add");
    put_char(text, ' ');
    put_register(text, mode & p_and_q ? instruction->operands[position + 1] : 0);
    put_char(text, ']');
}

/* `%r9[%r3]` is another spelling of `[%r3 add %r9]`. */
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
        while (i < COUNT_OF(index_operations) && !scan_keyword(scanner, index_operations[i].name))
            i++;
        if (i == COUNT_OF(index_operations) || !take_register(scanner, index))
            return false;
        mode = index_operations[i].mode;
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

const Notation lanai_register = {print_register, scan_register};
const Notation lanai_number = {print_number, scan_operand};
const Notation lanai_low = {print_half, scan_half}, lanai_high = {print_half, scan_half};
const Notation lanai_low_mask = {print_half, scan_half}, lanai_high_mask = {print_half, scan_half};
const Notation lanai_condition = {print_condition, scan_condition};
const Notation lanai_condition_suffix = {print_suffix, scan_suffix};
const Notation lanai_displaced = {print_displaced, scan_displaced};
const Notation lanai_indexed = {print_indexed, scan_indexed};
