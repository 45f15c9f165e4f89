/* The bank mappings of a described target. */
#include "targets/description/described.h"

static bool bank_holds(const Target *target, unsigned bank, Type type)
{
    return !type || class_for_type(target, type, bank);
}

/* False if a bank of the row has no class for the value that it would get. */
static bool map_operands(const Function *function, const Instruction *instruction, const MappingRow *row,
                         Mapping *mapping)
{
    if (row->access_bits &&
        (!instruction->access || type_bits(instruction->access->type) != row->access_bits))
        return false;
    *mapping = (Mapping){row->mapping.cost};
    for (uint32_t i = 0, next = 0; i < MAPPED_OPERANDS; i++) {
        bool is_register =
            i < instruction->operand_count && instruction->operands[i].kind == OPERAND_REGISTER;
        mapping->banks[i] = row->mapping.banks[MIN(next, row->bank_count - 1)];
        if (is_register &&
            !bank_holds(function->target, mapping->banks[i], type_at(function, instruction, i)))
            return false;
        next += is_register;
    }
    return true;
}

static size_t mappings_of(const BankModel *model, const Function *function, const Instruction *instruction,
                          Mapping mappings[MOST_MAPPINGS])
{
    const MappingRow *row = described(function->target)->mappings[instruction->opcode];
    if (!row)
        return single_bank_model.mappings(model, function, instruction, mappings);
    size_t count = 0;
    for (; row && count < MOST_MAPPINGS; row = row->next)
        count += map_operands(function, instruction, row, &mappings[count]);
    return count;
}

static uint32_t copy_cost(const BankModel *model, unsigned from, unsigned to, Type type)
{
    (void)type;
    const Described *target = (const void *)((const char *)model - offsetof(Described, bank_model));
    return target->copy_costs[from][to] + 1;
}

const BankModel described_bank_model = {mappings_of, copy_cost};

static unsigned read_bank(Row *row)
{
    Text name = row_word(row);
    unsigned bank = find_described_bank(row->target, name);
    return bank ? bank : row_fail(row, "no bank is named '%.*s'", TEXT_FORMAT(name));
}

bool gisel_target_add_mapping(gisel_target *target, gisel_opcode opcode, const char *banks, unsigned cost)
{
    if (!begin_description(target))
        return false;
    Row row = row_of(target, banks);
    MappingRow added = {{cost}};
    do
        added.mapping.banks[added.bank_count++] = (uint8_t)read_bank(&row);
    while (!row_has_ended(&row) && *row.at != '/' && added.bank_count < MAPPED_OPERANDS);
    if (row_accept(&row, "/") && !text_to_unsigned(row_word(&row), &added.access_bits))
        row_fail(&row, "expected a number of bits after the slash");
    if (!opcode_is(opcode, GENERIC))
        row_fail(&row, "a mapping is for a generic opcode");
    if (!row_finish(&row))
        return end_description(target);
    unsigned count = 0;
    MappingRow **last = &target->mappings[opcode];
    for (; *last; last = &(*last)->next)
        count++;
    if (count < MOST_MAPPINGS)
        *last = arena_duplicate(&target->arena, &added, sizeof added);
    else
        row_fail(&row, "an opcode has at most %d mappings", MOST_MAPPINGS);
    return end_description(target);
}

bool gisel_target_set_copy_cost(gisel_target *target, const char *from, const char *to, unsigned cost)
{
    if (!begin_description(target))
        return false;
    Row source = row_of(target, from), destination = row_of(target, to);
    unsigned first = read_bank(&source), second = read_bank(&destination);
    if (row_finish(&source) && row_finish(&destination))
        target->copy_costs[first][second] = cost - 1;
    return end_description(target);
}
