/* Looks up the names of a target's opcodes, registers, classes, banks, fields and features. */
#include "mir/rewrite/parse.h"

/* Each kind of row starts with its name. */
typedef struct NameList {
    const void *rows;
    uint32_t count;
    size_t row_size;
} NameList;

#define NAMES_OF(table) ((NameList){(table).items, (table).count, sizeof *(table).items})

static Text name_in(NameList list, uint32_t index)
{
    return *(const Text *)(const void *)((const char *)list.rows + index * list.row_size);
}

/* Row 0 of these tables is unused, so 0 means that no row has the name. */
static unsigned find_in(NameList list, Text name)
{
    for (uint32_t i = 1; i < list.count; i++)
        if (text_equal(name_in(list, i), name))
            return i;
    return 0;
}

static unsigned scan_in(Scanner *scanner, NameList list, const char *what)
{
    Nearest nearest = {scanner_take_word(scanner, "a name")};
    unsigned found = find_in(list, nearest.written);
    for (uint32_t i = 1; !found && i < list.count; i++)
        nearest_offer(&nearest, name_in(list, i));
    return found ? found : scanner_fail_unknown(scanner, what, &nearest);
}

Opcode find_opcode(const TargetNames *names, Text name)
{
    return (Opcode)(uintptr_t)table_find(&names->opcodes, name);
}

unsigned find_class(const Target *target, Text name)
{
    return find_in(NAMES_OF(target->classes), name);
}

unsigned find_bank(const Target *target, Text name)
{
    return find_in(NAMES_OF(target->banks), name);
}

Register find_physical_register(const Target *target, Text name)
{
    unsigned number = find_in(NAMES_OF(target->registers), name);
    return number ? PHYSICAL(number) : NO_REGISTER;
}

const OperandField *find_field(const Target *target, Text name)
{
    for (uint32_t i = 0; i < target->fields.count; i++)
        if (text_equal(target->fields.items[i]->name, name))
            return target->fields.items[i];
    return NULL;
}

const NamedNumber *find_named_number(const Target *target, Text name)
{
    for (uint32_t i = target->constants.count; i--;)
        if (text_is(name, target->constants.items[i].name))
            return &target->constants.items[i];
    return NULL;
}

Opcode scan_opcode(Scanner *scanner, const TargetNames *names)
{
    Nearest nearest = {scanner_take_word(scanner, "an instruction")};
    Opcode opcode = find_opcode(names, nearest.written);
    if (opcode)
        return opcode;
    for (Opcode shared = 1; shared < SHARED_OPCODE_COUNT; shared++)
        nearest_offer(&nearest, shared_opcodes[shared].name);
    for (uint32_t i = 0; i < names->target->opcodes.count; i++)
        nearest_offer(&nearest, names->target->opcodes.items[i].name);
    return scanner_fail_unknown(scanner, "instruction", &nearest);
}

unsigned scan_class(Scanner *scanner, const Target *target)
{
    return scan_in(scanner, NAMES_OF(target->classes), "class");
}

unsigned scan_bank(Scanner *scanner, const Target *target)
{
    return scan_in(scanner, NAMES_OF(target->banks), "bank");
}

Register scan_physical_register(Scanner *scanner, const Target *target)
{
    unsigned number = scan_in(scanner, NAMES_OF(target->registers), "register");
    return number ? PHYSICAL(number) : NO_REGISTER;
}

unsigned scan_modifier(Scanner *scanner, const Target *target, bool is_of_register)
{
    return is_of_register ? scan_in(scanner, NAMES_OF(target->subregisters), "subregister")
                          : scan_in(scanner, NAMES_OF(target->operand_flags), "target flag");
}

static FeatureSet option_feature(Text name)
{
    if (text_is(name, "small_code_model"))
        return FEATURE_SMALL_CODE_MODEL;
    return text_is(name, "pic") ? FEATURE_POSITION_INDEPENDENT : 0;
}

bool scan_feature(Scanner *scanner, const Target *target, FeatureTest *test)
{
    bool is_unwanted = !scanner_accept(scanner, "+") && scanner_accept(scanner, "-");
    Nearest nearest = {scanner_peek_name(scanner, "-.")};
    if (!nearest.written.length)
        return scanner_fail(scanner, scanner->at, "expected a feature, as in +m or -m");
    scanner_skip(scanner, nearest.written.length);
    const FeatureName *feature = find_feature(target, nearest.written);
    FeatureSet bit = feature ? feature->bit : option_feature(nearest.written);
    if (feature && !bit)
        return scanner_fail(scanner, nearest.written.data, "%s cannot be tested here: %s", feature->name,
                            feature->is_cpu ? "every cpu has it" : "only the first 62 features can");
    for (uint32_t i = 0; !bit && i < target->features.count; i++)
        nearest_offer(&nearest, text_of(target->features.items[i].name));
    *(is_unwanted ? &test->unwanted : &test->wanted) |= bit;
    return bit || scanner_fail_unknown(scanner, "feature", &nearest);
}

bool accept_number_range(Scanner *scanner, NumberRange *range)
{
    Text word = scanner_peek_name(scanner, "");
    uint64_t bits;
    if (!word.length || !strchr("sui", word.data[0]) || !text_to_unsigned(text_drop(word, 1), &bits))
        return false;
    scanner->at++;
    *range = (NumberRange){.bits = (uint8_t)scanner_take_number(scanner, "a number of bits", 1, 128)};
    range->signedness = word.data[0] == 's'   ? RANGE_SIGNED
                        : word.data[0] == 'u' ? RANGE_UNSIGNED
                                              : RANGE_EITHER;
    return true;
}
