/* Reads the sections `subregisters`, `classes`, `moves`, `mappings` and `copy_costs`: the target's registers
 * and register banks. */
#include "targets/description/reader.h"

enum { MOST_CLASSES = 64, MOST_REGISTERS = 4096, MOST_SUBREGISTERS = 64 };

void read_subregister(Description *d, const Field *entry)
{
    Text name = checked_name(d, text_of_field(d, entry)->text, value_location(d, entry));
    check_limit(d, value_location(d, entry), d->target.subregisters.count, MOST_SUBREGISTERS,
                "subregister indices");
    APPEND(d, d->target.subregisters, name);
}

/* ---- Lists of registers ---- */

/* A name such as f10_d, taken apart at its first number. */
typedef struct NumberedName {
    Text prefix, suffix;
    uint64_t number;
    bool has_number;
} NumberedName;

static NumberedName split_name(Text name)
{
    size_t start = 0, end;
    while (start < name.length && !is_digit(name.data[start]))
        start++;
    for (end = start; end < name.length && is_digit(name.data[end]);)
        end++;
    NumberedName split = {{name.data, start}, text_drop(name, end)};
    split.has_number = text_to_unsigned((Text){name.data + start, end - start}, &split.number);
    return split;
}

typedef ARRAY(Text) NameList;

/* Reads a name, or a range such as f10_d..f17_d. */
static NameList scan_name_range(Description *d, Scanner *scanner)
{
    NameList names = {0};
    Text word = scanner_take_word(scanner, "the name of a register");
    if (!scanner_accept(scanner, "..")) {
        ARRAY_PUSH(d->arena, names, text_copy(d->arena, word));
        return names;
    }
    NumberedName first = split_name(word), last = split_name(scanner_take_word(scanner, "the last register"));
    if (!first.has_number || !last.has_number || !text_equal(first.prefix, last.prefix) ||
        !text_equal(first.suffix, last.suffix) || last.number - first.number >= MOST_REGISTERS)
        scanner_fail(scanner, word.data,
                     "a range runs between names that differ only in a rising number, as in r0..r7");
    for (uint64_t i = 0; !d->context->failed && i <= last.number - first.number; i++) {
        Buffer name = buffer_make(d->context);
        put_format(&name, "%.*s%llu%.*s", TEXT_FORMAT(first.prefix), (unsigned long long)first.number + i,
                   TEXT_FORMAT(first.suffix));
        ARRAY_PUSH(d->arena, names, text_copy(d->arena, (Text){name.data, name.length}));
        buffer_release(&name);
    }
    return names;
}

void scan_registers(Description *d, Scanner *scanner, RegisterList *list)
{
    Scanner start = *scanner;
    NameList names = scan_name_range(d, scanner);
    for (uint32_t i = 0; i < names.count && !d->context->failed; i++) {
        Register reg = find_physical_register(&d->target, names.items[i]);
        /* scan_physical_register reports an unknown first name itself. */
        if (!reg && scan_physical_register(&start, &d->target))
            scanner_fail(scanner, start.at, "no register is named '%s'", names.items[i].data);
        if (list->count == MOST_REGISTERS)
            scanner_fail(scanner, start.at, "a list has at most %d registers", MOST_REGISTERS);
        ARRAY_PUSH(d->arena, *list, reg);
    }
}

RegisterList read_registers(Description *d, const Field *field)
{
    RegisterList list = {0};
    if (!field)
        return list;
    for (Scanner scanner = scan_field(d, field); !scanner_at_end(&scanner); scanner_accept(&scanner, ","))
        scan_registers(d, &scanner, &list);
    return d->context->failed ? (RegisterList){0} : list;
}

/* ---- Classes ---- */

/* MIR has one space of names for classes and banks. */
static Text new_class_or_bank_name(Description *d, Text name, Location location)
{
    if (find_class(&d->target, name) || find_bank(&d->target, name))
        fail(d->context, location, "a class or a bank has this name already");
    return checked_name(d, name, location);
}

/* A bank is made when a class first names it. */
static unsigned read_bank(Description *d, const Field *field)
{
    Text name = text_of_field(d, field)->text;
    if (!find_bank(&d->target, name))
        APPEND(d, d->target.banks, (RegisterBank){new_class_or_bank_name(d, name, value_location(d, field))});
    check_limit(d, value_location(d, field), d->target.banks.count - 1, MOST_BANKS, "banks");
    return find_bank(&d->target, name);
}

/* Reads a class's registers, and creates those that are new. Hardware numbers count up from 0, or from a
 * number that the list gives, as in sp=4. A register that is already in an earlier class keeps that class and
 * its number. */
static RegisterList read_members(Description *d, const Field *field, uint16_t class_id)
{
    RegisterList members = {0};
    uint64_t number = 0;
    for (Scanner scanner = scan_field(d, field); !scanner_at_end(&scanner); scanner_accept(&scanner, ",")) {
        NameList names = scan_name_range(d, &scanner);
        if (scanner_accept(&scanner, "="))
            number = scanner_take_number(&scanner, "the number of a register", 0, MOST_REGISTERS);
        for (uint32_t i = 0; i < names.count && !d->context->failed; i++, number++) {
            check_limit(d, value_location(d, field), MAX(d->target.registers.count, members.count),
                        MOST_REGISTERS, "registers");
            if (!find_physical_register(&d->target, names.items[i]))
                APPEND(d, d->target.registers,
                       (PhysicalRegister){names.items[i], class_id, (uint16_t)number});
            ARRAY_PUSH(d->arena, members, find_physical_register(&d->target, names.items[i]));
        }
    }
    return members;
}

static void mark_registers(Description *d, const Field *field, RegisterUse use)
{
    RegisterList list = read_registers(d, field);
    if (!list.count ||
        !grow_table(d, &d->target.registers.items, d->target.registers.count, sizeof(PhysicalRegister)))
        return;
    for (uint32_t i = 0; i < list.count; i++)
        ((PhysicalRegister *)d->target.registers.items)[physical_number(list.items[i])].use = (uint8_t)use;
}

static void read_assembly_names(Description *d, const Field *field, RegisterList members)
{
    if (!field ||
        !grow_table(d, &d->target.registers.items, d->target.registers.count, sizeof(PhysicalRegister)))
        return;
    PhysicalRegister *registers = (PhysicalRegister *)d->target.registers.items;
    uint32_t count = 0;
    for (Scanner scanner = scan_field(d, field); !scanner_at_end(&scanner); scanner_accept(&scanner, ",")) {
        NameList names = scan_name_range(d, &scanner);
        for (uint32_t i = 0; i < names.count && count++ < members.count; i++)
            registers[physical_number(members.items[count - 1])].assembly_name = names.items[i].data;
    }
    if (count != members.count)
        fail(d->context, value_location(d, field), "expected %u names, one for each register", members.count);
}

void read_class(Description *d, const Field *entry)
{
    static const char *const keys[] = {"bits",           "bank",           "registers",
                                       "reserved",       "invariant",      "holds_vectors",
                                       "holds_narrower", "assembly_names", NULL};
    if (!expect_map(d, entry, "key of a class", keys))
        return;
    check_limit(d, key_location(d, entry), d->target.classes.count, MOST_CLASSES, "classes");
    const Field *bank = field_find(entry, TEXT("bank")), *vectors = field_find(entry, TEXT("holds_vectors"));
    RegisterClass added = {.bits = (uint16_t)read_number(d, required_key(d, entry, "bits"), 1, UINT16_MAX)};
    added.bank = bank ? (uint16_t)read_bank(d, bank) : 0;
    added.name = new_class_or_bank_name(d, entry->key, key_location(d, entry));
    added.holds_vectors = vectors && read_truth(d, vectors);
    const Field *narrower = field_find(entry, TEXT("holds_narrower"));
    added.holds_narrower = narrower && read_truth(d, narrower);
    RegisterList members =
        read_members(d, required_key(d, entry, "registers"), (uint16_t)d->target.classes.count);
    added.members.items = members.items;
    added.members.count = members.count;
    APPEND(d, d->target.classes, added);
    read_assembly_names(d, field_find(entry, TEXT("assembly_names")), members);
    mark_registers(d, field_find(entry, TEXT("reserved")), REGISTER_RESERVED);
    mark_registers(d, field_find(entry, TEXT("invariant")), REGISTER_INVARIANT);
}

static const Rewrite *read_move(Description *d, const Field *field, unsigned result_count,
                                const char *const *parameters)
{
    Rewrite *move = field ? ARENA_NEW(d->arena, Rewrite) : NULL;
    return move && parse_instruction_template(&d->names, text_of_field(d, field), result_count, parameters,
                                              move)
               ? move
               : NULL;
}

/* The key of `entry` is the class of the source. */
static void read_cross_copy(Description *d, const Field *entry, unsigned to)
{
    Scanner key = scan_key(d, entry);
    CrossCopy copy = {(uint8_t)to, (uint8_t)scan_class(&key, &d->target)};
    copy.move = read_move(d, entry, 1, (const char *const[]){"source", NULL});
    APPEND(d, d->codegen.cross_copies, copy);
}

void read_moves(Description *d, const Field *entry)
{
    static const char *const keys[] = {"copy", "spill", "reload", "clear", "from", NULL};
    Scanner key = scan_key(d, entry);
    unsigned class_id = scan_class(&key, &d->target);
    if (!expect_map(d, entry, "kind of move", keys) ||
        !grow_table(d, &d->target.classes.items, d->target.classes.count, sizeof(RegisterClass)))
        return;
    RegisterClass *changed = (RegisterClass *)&d->target.classes.items[class_id];
    changed->copy = read_move(d, required_key(d, entry, "copy"), 1, (const char *const[]){"source", NULL});
    changed->spill =
        read_move(d, required_key(d, entry, "spill"), 0, (const char *const[]){"source", "slot", NULL});
    changed->reload = read_move(d, required_key(d, entry, "reload"), 1, (const char *const[]){"slot", NULL});
    changed->clear = read_move(d, field_find(entry, TEXT("clear")), 1, (const char *const[]){NULL});
    const Field *sources = field_find(entry, TEXT("from"));
    if (sources && sources->kind != FIELD_MAP)
        fail(d->context, value_location(d, sources), "expected instructions by the class of their source");
    else
        FOR_EACH_FIELD (source, sources)
            read_cross_copy(d, source, class_id);
}

/* ---- Banks ---- */

/* The text is a bank for each register operand, and then perhaps the size of an access, as in "float int
 * /32". */
static void read_mapped_banks(Description *d, const Field *field, MappingRow *row)
{
    Scanner scanner = scan_field(d, field);
    do
        row->banks[row->bank_count++] = (uint8_t)scan_bank(&scanner, &d->target);
    while (scanner_accept(&scanner, ","),
           !scanner_at_end(&scanner) && *scanner.at != '/' && row->bank_count < MAPPED_OPERANDS);
    if (scanner_accept(&scanner, "/"))
        row->memory_bits = (uint32_t)scanner_take_number(&scanner, "a number of bits", 1, UINT32_MAX);
    scanner_finish(&scanner);
}

void read_mapping(Description *d, const Field *entry)
{
    static const char *const keys[] = {"ops", "banks", "bits", "cost", "when", NULL};
    if (!expect_map(d, entry, "key of a mapping", keys))
        return;
    const Field *cost = field_find(entry, TEXT("cost"));
    MappingRow row = {d->file->name, entry->line + 1,
                      .cost = cost ? (uint32_t)read_number(d, cost, 0, UINT32_MAX) : 1};
    const Field *bits = field_find(entry, TEXT("bits"));
    row.bits = bits ? (uint32_t)read_number(d, bits, 1, UINT32_MAX) : 0;
    row.when = read_feature_test(d, field_find(entry, TEXT("when")));
    read_mapped_banks(d, required_key(d, entry, "banks"), &row);
    for (Scanner ops = scan_field(d, required_key(d, entry, "ops")); !scanner_at_end(&ops);
         scanner_accept(&ops, ",")) {
        const char *start = ops.at;
        row.opcode = (uint16_t)scan_opcode(&ops, &d->names);
        unsigned earlier = 0;
        for (uint32_t i = 0; i < d->mappings.count; i++)
            earlier += d->mappings.items[i].opcode == row.opcode;
        if (!opcode_is(row.opcode, GENERIC))
            scanner_fail(&ops, start, "a mapping is for a generic opcode");
        else if (earlier == MOST_MAPPINGS)
            scanner_fail(&ops, start, "an opcode has at most %d mappings", MOST_MAPPINGS);
        else
            ARRAY_PUSH(d->arena, d->mappings, row);
    }
}

static unsigned read_known_bank(Description *d, const Field *field)
{
    Scanner scanner = scan_field(d, field);
    unsigned bank = scan_bank(&scanner, &d->target);
    return scanner_finish(&scanner) ? bank : 0;
}

void read_copy_cost(Description *d, const Field *entry)
{
    static const char *const keys[] = {"from", "to", "cost", NULL};
    if (!expect_map(d, entry, "key of a copy's cost", keys))
        return;
    BankCopy copy = {.from = (uint8_t)read_known_bank(d, required_key(d, entry, "from"))};
    copy.to = (uint8_t)read_known_bank(d, required_key(d, entry, "to"));
    copy.cost = (uint32_t)read_number(d, required_key(d, entry, "cost"), 0, UINT32_MAX);
    APPEND(d, d->bank_model.copies, copy);
}

void publish_mappings(Description *d)
{
    BankModel *model = &d->bank_model;
    MappingRow *rows = ARENA_ARRAY(d->arena, MappingRow, d->mappings.count);
    if (!rows)
        return;
    model->rows.items = rows;
    model->rows.count = 0;
    for (Opcode opcode = 0; opcode <= SHARED_OPCODE_COUNT; opcode++) {
        model->starts[opcode] = (uint16_t)model->rows.count;
        for (uint32_t i = 0; i < d->mappings.count; i++)
            if (d->mappings.items[i].opcode == opcode)
                rows[model->rows.count++] = d->mappings.items[i];
    }
    d->target.bank_model = model;
}
