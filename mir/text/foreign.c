/* The growable tables of a foreign target, and its default calling convention. */
#include "mir/text/foreign.h"

#include "mir/builder/calls.h"
#include "mir/inline_assembly.h"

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
    Convention convention;
    uint32_t convention_register_count; /* The convention's registers come first in `registers`. */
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

static Register convention_register(ForeignTarget *foreign, Text name)
{
    for (uint32_t i = 1; i < foreign->registers.count; i++)
        if (text_equal(foreign->registers.items[i].name, name))
            return PHYSICAL(i);
    return PHYSICAL(foreign_add(foreign, NAME_REGISTER, text_copy(foreign->arena, name)));
}

static const Register *convention_registers(ForeignTarget *foreign, const char *names, uint32_t *count)
{
    ARRAY(Register) list = {0};
    for (Text rest = text_of(names); rest.length;)
        ARRAY_PUSH(foreign->arena, list, convention_register(foreign, text_split(&rest, ' ')));
    *count = list.count;
    return list.items;
}

static Opcode convention_opcode(ForeignTarget *foreign, const char *name, uint16_t properties)
{
    Opcode opcode = foreign_add(foreign, NAME_OPCODE, text_of(name));
    if (opcode)
        foreign->opcodes.items[opcode - FIRST_TARGET_OPCODE].properties = OPAQUE | EFFECTS | properties;
    return opcode;
}

/* Every value travels in words of a pointer's size: in registers while they last, and then on the stack. */
static void define_convention(ForeignTarget *foreign, const ForeignCalls *calls)
{
    static const ConstraintLetters no_letters;
    DataLayout layout;
    data_layout_parse(&layout, text_of(foreign->target.data_layout));
    Convention *convention = &foreign->convention;
    convention->word = scalar_type(type_bits(layout_pointer_type(&layout, 0)));
    convention->arguments.items =
        convention_registers(foreign, calls->arguments, &convention->arguments.count);
    convention->results.items = convention_registers(foreign, calls->results, &convention->results.count);
    convention->stack_pointer = convention_register(foreign, text_of(calls->stack_pointer));
    convention->call = convention_opcode(foreign, calls->call, CALLS);
    convention->indirect_call = convention_opcode(foreign, calls->indirect_call, CALLS);
    convention->ret = convention_opcode(foreign, calls->ret, TERMINATES | BARRIER | RETURNS);
    convention->frame_setup = convention_opcode(foreign, "CALLSEQ_START", 0);
    convention->frame_destroy = convention_opcode(foreign, "CALLSEQ_END", 0);
    convention->register_mask = calls->register_mask;
    convention->aligns_pairs = calls->traits & ALIGNS_PAIRS;
    convention->has_structured_va_list = calls->traits & STRUCTURED_VA_LIST;
    convention->letters = &no_letters;
    convention->has_predicated_calls = calls->traits & PREDICATED_CALLS;
    foreign->convention_register_count = foreign->registers.count;
    foreign->target.convention = convention;
}

bool follows_default_convention(const Function *function)
{
    uint32_t count = function->target->foreign->convention_register_count;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            for (uint32_t i = 0; i < at->operand_count; i++)
                if (at->operands[i].kind == OPERAND_REGISTER && is_physical(at->operands[i].reg) &&
                    physical_number(at->operands[i].reg) >= count)
                    return false;
    return true;
}

const Target *foreign_target_create(Module *module, const char *name, const char *data_layout,
                                    const ForeignCalls *calls,
                                    uint16_t (*guess_properties)(const char *opcode))
{
    ForeignTarget *foreign = ARENA_NEW(&module->arena, ForeignTarget);
    if (!foreign)
        return NULL;
    foreign->arena = &module->arena;
    foreign->guess_properties = guess_properties;
    foreign->target = (Target){.name = name,
                               .data_layout = data_layout,
                               .function_alignment = 1,
                               .stack_alignment = 16,
                               .foreign = foreign};
    for (NameKind kind = NAME_REGISTER; kind < NAME_KIND_COUNT; kind++) /* The unused entries 0. */
        foreign_add(foreign, kind, TEXT(""));
    define_convention(foreign, calls);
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
