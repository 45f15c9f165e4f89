/* Reads and prints the keys `libcalls` and `costs` of a rule file. */
#include "legalizer/actions/floats.h"
#include "legalizer/actions/libcall.h"
#include "legalizer/file/rule_file.h"
#include "legalizer/file/type_text.h"
#include "mir/text/print.h"
#include "mir/text/printer.h"
#include "mir/verify/verify.h"

enum { MOST_ENTRIES = 1024, MOST_COST = 1000000 };

static Type read_scalar_type(const FileReader *reader, const Field *field, Opcode opcode, unsigned index)
{
    if (!expect_field(reader, field, FIELD_SCALAR, "a type"))
        return NO_TYPE;
    Type type = read_type_text(blame_value(reader, field), field->text);
    if (type && (!type_is_scalar(type) || type_bits(type) > 128 || type_bits(type) % 8))
        rules_fail(reader->rules, "a routine takes scalars of whole bytes, up to s128");
    else if (type && opcode_is(opcode, FLOATING) && (float_type_indices(opcode) >> index & 1) &&
             !fraction_bits(type))
        rules_fail(reader->rules, "no floating-point format has %u bits", type_bits(type));
    return type;
}

bool read_libcall(const FileReader *reader, const Field *entry)
{
    static const char *const keys[] = {"op", "type", "types", NULL};
    Rules *rules = reader->rules;
    if (!expect_field(reader, entry, FIELD_MAP, "'op' and 'type'") ||
        !check_keys(reader, entry, "key of a routine", keys))
        return false;
    const Field *op = field_find(entry, TEXT("op")), *type = field_find(entry, TEXT("type")),
                *types = field_find(entry, TEXT("types"));
    bool is_pair =
        types && types->kind == FIELD_LIST && types->first && types->first->next && !types->first->next->next;
    if (!op || (type ? types != NULL : !is_pair))
        return rules_fail(blame_key(reader, entry),
                          "a routine needs an 'op', and a 'type' or a list of two 'types'");
    if (!entry->key.length || strlen(entry->key.data) != entry->key.length ||
        own_libcall_named(rules, entry->key))
        return rules_fail(blame_key(reader, entry), "expected a name that no other routine has");
    if (rules->libcalls.count == MOST_ENTRIES)
        return rules_fail(blame_key(reader, entry), "rules can name at most %d routines", MOST_ENTRIES);
    OwnLibcall own = {entry->key.data};
    if (expect_field(reader, op, FIELD_SCALAR, "an opcode"))
        own.opcode = non_strict_opcode(rules_find_opcode(blame_value(reader, op), op->text));
    own.types[0] = read_scalar_type(reader, type ? type : types->first, own.opcode, 0);
    own.types[1] = read_scalar_type(reader, type ? type : types->first->next, own.opcode, 1);
    if (rules->is_broken)
        return false;
    bool takes_numbers =
        !opcode_is(own.opcode, ARTIFACT) && own.opcode != G_FREEZE && own.opcode != G_CONSTANT_FOLD_BARRIER &&
        type_suits_index(own.opcode, 0, own.types[0]) &&
        (opcode_type_index_count(own.opcode) < 2 || type_suits_index(own.opcode, 1, own.types[1]));
    if (!takes_numbers || !complete_own_libcall(&own))
        return rules_fail(
            blame_value(reader, op),
            "a routine can stand only for arithmetic on registers, without a condition or an immediate");
    return ARRAY_PUSH(rules->arena, rules->libcalls, own);
}

bool read_cost(const FileReader *reader, const Field *entry)
{
    Rules *rules = blame_key(reader, entry);
    CostEntry cost = {entry->key};
    Text type = entry->key, name = text_split(&type, ' ');
    if (text_starts_with(name, "G_")) {
        cost.opcode = rules_find_opcode(rules, name);
        cost.type = cost.opcode && type.length ? read_type_text(rules, type) : NO_TYPE;
    } else if (!text_is(cost.key, "default") && !text_is(cost.key, "call") && !text_is(cost.key, "libcall") &&
               !is_libcall_name(rules, cost.key)) {
        rules_fail(
            rules,
            "expected an opcode, a routine that the legalizer calls, or one of default, call and libcall");
    }
    if (rules->costs.count == MOST_ENTRIES)
        rules_fail(rules, "rules can have at most %d costs", MOST_ENTRIES);
    uint64_t number;
    if (rules->is_broken)
        return false;
    if (entry->kind != FIELD_SCALAR || !text_to_unsigned(entry->text, &number) || number > MOST_COST)
        return rules_fail(blame_value(reader, entry), "expected a whole number from 0 to %d", MOST_COST);
    cost.cost = (uint32_t)number;
    return ARRAY_PUSH(rules->arena, rules->costs, cost);
}

static bool is_overridden(const Rules *rules, uint32_t index)
{
    for (uint32_t i = index + 1; i < rules->costs.count; i++)
        if (text_equal(rules->costs.items[i].key, rules->costs.items[index].key))
            return true;
    return false;
}

void print_libcalls_and_costs(Buffer *out, const Rules *rules)
{
    for (uint32_t i = 0; i < rules->libcalls.count; i++) {
        const OwnLibcall *own = &rules->libcalls.items[i];
        put_string(out, i ? "  " : "libcalls:\n  ");
        put_yaml_scalar(out, text_of(own->name), false);
        put_format(out, ": {op: %s, types: [s%u, s%u]}\n", shared_opcodes[own->opcode].name.data,
                   type_bits(own->types[0]), type_bits(own->types[1]));
    }
    put_string(out, rules->costs.count ? "costs:\n" : "");
    for (uint32_t i = 0; i < rules->costs.count; i++) {
        if (is_overridden(rules, i))
            continue;
        put_string(out, "  ");
        put_yaml_scalar(out, rules->costs.items[i].key, false);
        put_format(out, ": %u\n", rules->costs.items[i].cost);
    }
}
