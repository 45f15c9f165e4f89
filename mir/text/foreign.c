/* The growable tables of a foreign target. */
#include "mir/text/foreign.h"

struct ForeignTarget {
    Target target;
    Arena *arena;
    uint16_t (*guess_properties)(const char *opcode);
    ARRAY(TargetOpcode) opcodes;
    ARRAY(PhysicalRegister) registers;
    ARRAY(RegisterClass) classes;
    ARRAY(RegisterBank) banks;
    ARRAY(Text) subregisters;
    ARRAY(TargetFlag) operand_flags;
};

/* Appends a row, publishes the grown table in the Target, and yields the row's index; 0 without memory. */
#define ADD_ROW(foreign, table, ...)                                                                 \
    (ARRAY_PUSH((foreign)->arena, (foreign)->table, __VA_ARGS__)                                     \
         ? ((foreign)->target.table.items = (foreign)->table.items, (foreign)->target.table.count++) \
         : 0)

uint32_t foreign_add(ForeignTarget *foreign, NameKind kind, Text name)
{
    uint32_t row;
    switch (kind) {
    case NAME_OPCODE:
        row = ADD_ROW(foreign, opcodes,
                      (TargetOpcode){.name = name, .properties = foreign->guess_properties(name.data)});
        return foreign->arena->context->failed ? 0 : FIRST_TARGET_OPCODE + row;
    case NAME_REGISTER: return ADD_ROW(foreign, registers, (PhysicalRegister){.name = name});
    case NAME_CLASS: return ADD_ROW(foreign, classes, (RegisterClass){.name = name});
    case NAME_BANK: return ADD_ROW(foreign, banks, (RegisterBank){.name = name});
    case NAME_SUBREGISTER: return ADD_ROW(foreign, subregisters, name);
    default: return ADD_ROW(foreign, operand_flags, (TargetFlag){name});
    }
}

void foreign_note_branch(ForeignTarget *foreign, Opcode opcode)
{
    foreign->opcodes.items[opcode - FIRST_TARGET_OPCODE].properties |= TERMINATES;
}

const Target *foreign_target_create(Module *module, const char *name, const char *data_layout,
                                    uint16_t (*guess_properties)(const char *opcode))
{
    ForeignTarget *foreign = ARENA_NEW(&module->arena, ForeignTarget);
    if (!foreign)
        return NULL;
    foreign->arena = &module->arena;
    foreign->guess_properties = guess_properties;
    foreign->target =
        (Target){.name = name, .data_layout = data_layout, .function_alignment = 1, .foreign = foreign};
    for (NameKind kind = NAME_REGISTER; kind < NAME_KIND_COUNT; kind++) /* The unused entries 0. */
        foreign_add(foreign, kind, TEXT(""));
    return module->context->failed ? NULL : &foreign->target;
}

void foreign_take_rewrites(ForeignTarget *foreign, const Target *described)
{
    Target *target = &foreign->target;
    target->features = described->features;
    target->constants = described->constants;
    target->functions = described->functions;
    target->hooks = described->hooks;
    target->combines = described->combines;
    target->description = described->description;
}
