/* The MIR reader's symbol tables: the target's names, numbered objects, and virtual registers. */
#include "mir/text/parser.h"

#include "mir/text/print.h"

/* `most` is the largest number that the field in an Instruction, Operand or VirtualRegister can hold. */
// clang-format off
static const struct {
    const char *noun;
    uint32_t most;
} kinds[NAME_KIND_COUNT] = {
    [NAME_OPCODE]       = {"opcode",                 UINT16_MAX},
    [NAME_REGISTER]     = {"physical register",      PHYSICAL(0) - 1},
    [NAME_CLASS]        = {"register class or bank", UINT16_MAX},
    [NAME_BANK]         = {"register bank",          UINT16_MAX},
    [NAME_SUBREGISTER]  = {"subregister index",      UINT8_MAX},
    [NAME_OPERAND_FLAG] = {"target flag",            UINT8_MAX},
};
// clang-format on

static bool set_number(Arena *arena, Table *table, Text key, uint32_t number)
{
    TableEntry *entry = table_insert(arena, table, key);
    if (entry)
        entry->value = arena_duplicate(arena, &number, sizeof number);
    return entry && entry->value;
}

static uint32_t get_number(const Table *table, Text key)
{
    const uint32_t *number = table_find(table, key);
    return number ? *number : 0;
}

static void add_name(MirParser *parser, NameKind kind, Text name, uint32_t number)
{
    if (name.length)
        set_number(&parser->module->arena, &parser->names[kind], name, number);
}

bool index_target_names(MirParser *parser)
{
    const Target *target = parser->module->target;
    for (uint32_t i = 1; i < SHARED_OPCODE_COUNT; i++)
        add_name(parser, NAME_OPCODE, shared_opcodes[i].name, i);
    for (uint32_t i = 0; i < target->opcodes.count; i++)
        add_name(parser, NAME_OPCODE, target->opcodes.items[i].name, FIRST_TARGET_OPCODE + i);
    for (uint32_t i = 1; i < target->registers.count; i++)
        add_name(parser, NAME_REGISTER, target->registers.items[i].name, i);
    for (uint32_t i = 1; i < target->classes.count; i++)
        add_name(parser, NAME_CLASS, target->classes.items[i].name, i);
    for (uint32_t i = 1; i < target->banks.count; i++)
        add_name(parser, NAME_BANK, target->banks.items[i].name, i);
    for (uint32_t i = 1; i < target->subregisters.count; i++)
        add_name(parser, NAME_SUBREGISTER, target->subregisters.items[i], i);
    for (uint32_t i = 1; i < target->operand_flags.count; i++)
        add_name(parser, NAME_OPERAND_FLAG, target->operand_flags.items[i].name, i);
    return !parser->context->failed;
}

uint32_t find_name(const MirParser *parser, NameKind kind, Text name)
{
    return get_number(&parser->names[kind], name);
}

uint32_t resolve_name(MirParser *parser, NameKind kind, Text name)
{
    const Target *target = parser->module->target;
    uint32_t number = find_name(parser, kind, name);
    if (number)
        return number;
    if (!name.length)
        return parser_fail(parser, name.data, "expected the name of %s %s", kind == NAME_OPCODE ? "an" : "a",
                           kinds[kind].noun);
    if (!target->foreign)
        return parser_fail(parser, name.data, "%s has no %s '%.*s'", target->name, kinds[kind].noun,
                           TEXT_FORMAT(name));
    Text copy = text_copy(&parser->module->arena, name);
    number = foreign_add(target->foreign, kind, copy);
    if (number > kinds[kind].most)
        return parser_fail(parser, name.data, "this %s is one more than the limit of %u", kinds[kind].noun,
                           kinds[kind].most);
    add_name(parser, kind, copy, number);
    return parser->context->failed ? 0 : number;
}

Text spelling_of_name(Arena *arena, Text name)
{
    if (is_plain_name(name))
        return name;
    Buffer buffer = buffer_make(arena->context);
    print_name(&buffer, name);
    Text spelling = text_copy(arena, (Text){buffer.data, buffer.length});
    buffer_release(&buffer);
    return spelling;
}

uint32_t number_map_find_large(const NumberMap *map, uint32_t number)
{
    return get_number(&map->large, (Text){(const char *)&number, sizeof number});
}

/* A number goes in the array if the array then has at most about 8 slots for each entry, plus some slack for
 * small maps. So memory stays linear in the input, however large the numbers are. */
bool number_map_add(MirParser *parser, NumberMap *map, uint32_t number)
{
    Arena *arena = &parser->scratch;
    map->count++;
    if (number / 8 > map->count + 32) {
        const char *key = arena_duplicate(arena, &number, sizeof number);
        return key && set_number(arena, &map->large, (Text){key, sizeof number}, map->count);
    }
    while (map->small.count <= number)
        if (!ARRAY_PUSH(arena, map->small, 0))
            return false;
    map->small.items[number] = map->count;
    return true;
}

/* `register_notes` grows in step with the registers. Its entry 0 holds the lowest number above all that the
 * text uses, from which the printer numbers the registers that passes create. */
static Register create_register(MirParser *parser, uint32_t number)
{
    Function *function = parser->function;
    if (!function->register_notes.count &&
        !ARRAY_PUSH(&function->arena, function->register_notes, (RegisterNotes){0}))
        return NO_REGISTER;
    if (!ARRAY_PUSH(&function->arena, function->register_notes, (RegisterNotes){.number = number}))
        return NO_REGISTER;
    function->register_notes.items[0].number = MAX(function->register_notes.items[0].number, number + 1);
    return register_create(function, NO_TYPE);
}

Register add_numbered_register(MirParser *parser, uint32_t number)
{
    return number_map_add(parser, &parser->registers, number) ? create_register(parser, number) : NO_REGISTER;
}

Register named_register(MirParser *parser, Text name)
{
    Function *function = parser->function;
    Register reg = get_number(&parser->named_registers, name);
    if (reg)
        return reg;
    reg = create_register(parser, 0);
    if (!reg)
        return NO_REGISTER;
    parser->registers.count++; /* The map's indices must equal the Registers, so the map skips this one. */
    while (function->register_names.count <= reg)
        if (!ARRAY_PUSH(&function->arena, function->register_names, (Text){0}))
            return NO_REGISTER;
    function->register_names.items[reg] = name;
    return set_number(&parser->scratch, &parser->named_registers, name, reg) ? reg : NO_REGISTER;
}

/* The text does not say whether a foreign name is a class or a bank, so the name counts as a class until
 * guess_foreign_banks has run. */
bool constrain_register(MirParser *parser, Register reg, Text name)
{
    const Target *target = parser->module->target;
    VirtualRegister *info = register_info(parser->function, reg);
    Text before = register_constraint_name(target, info);
    if (text_equal(name, before) || text_equal(name, TEXT("_")))
        return true;
    if (info->class_id || info->bank)
        return parser_fail(parser, name.data, "this register already has the class or bank '%.*s'",
                           TEXT_FORMAT(before));
    info->class_id = (uint16_t)find_name(parser, NAME_CLASS, name);
    if (!info->class_id && !target->foreign)
        info->bank = (uint16_t)find_name(parser, NAME_BANK, name);
    if (!info->class_id && !info->bank)
        info->class_id = (uint16_t)resolve_name(parser, NAME_CLASS, name);
    return info->bank || info->class_id;
}
