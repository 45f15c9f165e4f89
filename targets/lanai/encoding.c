/* Where Lanai's operands lie, how its pseudo-instructions expand, and what its objects look like. */
#include "codegen/mc/emit.h"
#include "mir/text/error.h"
#include "targets/lanai/assembly.h"
#include "targets/lanai/lanai.h"

// clang-format off
static const BitField rd           = {&lanai_register,         {{23, 5}}};
static const BitField rs1          = {&lanai_register,         {{18, 5}}};
static const BitField rs2          = {&lanai_register,         {{11, 5}}};
static const BitField low          = {&lanai_low,              {{0, 16}}, .relocations[LANAI_LOW_HALF] = LANAI_RELOCATION_LOW};
static const BitField high         = {&lanai_high,             {{0, 16}}, .relocations[LANAI_HIGH_HALF] = LANAI_RELOCATION_HIGH};
static const BitField low_ones     = {&lanai_low_mask,         {{0, 16}}};
static const BitField high_ones    = {&lanai_high_mask,        {{0, 16}}};
static const BitField amount       = {&lanai_number,           {{0, 16}}, RANGE_SIGNED};
static const BitField split        = {&lanai_number,           {{0, 16}, {18, 5}}, RANGE_UNSIGNED, {LANAI_RELOCATION_SPLIT}};
static const BitField destination  = {&lanai_number,           {{2, 23}}, RANGE_UNSIGNED, {LANAI_RELOCATION_BRANCH}, .scale_log2 = 2};
static const BitField distance     = {&lanai_number,           {{2, 14}}, RANGE_SIGNED, .scale_log2 = 2};
static const BitField predicate    = {&lanai_condition_suffix, {{16, 1}, {0, 3}}};
static const BitField choice       = {&lanai_condition,        {{16, 1}, {0, 3}}};
static const BitField condition    = {&lanai_condition,        {{0, 1}, {25, 3}}};
static const BitField base         = {&lanai_displaced,        {{18, 5}}};
static const BitField indexed_base = {&lanai_indexed,          {{18, 5}}};
static const BitField offset       = {NULL,                    {{0, 16}}, RANGE_SIGNED, .relocations[LANAI_LOW_HALF] = LANAI_RELOCATION_LOW};
static const BitField short_offset = {NULL,                    {{0, 10}}, RANGE_SIGNED};
static const BitField mode         = {NULL,                    {{16, 2}}};
static const BitField short_mode   = {NULL,                    {{10, 2}}};
static const BitField indexed_mode = {NULL,                    {{16, 2}, {3, 8}}};

static const Layout nothing         = {4};
static const Layout three_words     = {12};
static const Layout rr              = {4, {&rd, &rs1, &rs2, &predicate}};
static const Layout rr_select       = {4, {&rd, &rs1, &rs2, &choice}};
static const Layout rr_compare      = {4, {&rs1, &rs2}};
static const Layout ri_low          = {4, {&rd, &rs1, &low}};
static const Layout ri_high         = {4, {&rd, &rs1, &high}};
static const Layout ri_mask_low     = {4, {&rd, &rs1, &low_ones}};
static const Layout ri_mask_high    = {4, {&rd, &rs1, &high_ones}};
static const Layout ri_shift        = {4, {&rd, &rs1, &amount}};
static const Layout ri_compare_low  = {4, {&rs1, &low}};
static const Layout ri_compare_high = {4, {&rs1, &high}};
static const Layout high_constant   = {4, {&rd, &high}};
static const Layout long_constant   = {4, {&rd, &split}};
static const Layout count           = {4, {&rd, &rs1}};
static const Layout flag            = {4, {&rs1, &condition}};
static const Layout rm              = {4, {&rd, &base, &offset, &mode}};
static const Layout spls            = {4, {&rd, &base, &short_offset, &short_mode}};
static const Layout rrm             = {4, {&rd, &indexed_base, &rs2, &indexed_mode}};
static const Layout absolute        = {4, {&rd, &split}};
static const Layout jump            = {4, {&destination}};
static const Layout jump_if         = {4, {&destination, &condition}};
static const Layout relative_if     = {4, {&distance, &condition}};
static const Layout jump_register   = {4, {&rs2}};
static const Layout register_if     = {4, {&rs1, &choice}};
static const Layout registers_if    = {4, {&rs1, &rs2, &choice}};

enum { PC = 2, SP = 4, RCA = 15 };

static const uint8_t register_numbers[] = {
    0,
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
    PC, SP, 5, 8, 10, 11, RCA,
    UINT8_MAX, /* The flags fit no field. */
};

static const Alias aliases[] = {
    {LANAI_ADD_R,    true,  "mov $1, $0"},
    {LANAI_AND_I_HI, false, "mov $2, $0", {0, 1}}, /* As in LLVM, this is how 0xffff is made. */
    {LANAI_ADD_I_LO, true,  "mov $2, $0"},
    {LANAI_ADD_I_HI, true,  "mov $2, $0"},
    {LANAI_AND_I_LO, false, "mov $2, $0", {0, 1}},
    {LANAI_LDW_RI,   false, "uld $1, $0"},
};
// clang-format on

static const Encoding encodings[] = {
#define INSTRUCTION(name, form, properties, layout, bits, syntax) {layout, bits, syntax},
#include "targets/lanai/instructions.def"
#undef INSTRUCTION
};

static uint64_t load_word(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static void store_word(uint8_t *bytes, uint64_t word)
{
    for (unsigned i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> (24 - 8 * i));
}

/* The caller pushes the return address, which is past these two, the branch and its delay slot. */
static void lower_call(Object *object, MCInstruction *call)
{
    emit_instruction(object, &(MCInstruction){LANAI_ADD_I_LO, .operands = {RCA, PC, 16}});
    emit_instruction(
        object,
        &(MCInstruction){LANAI_SW_RI, .operands = {RCA, SP, -4, LANAI_MODE_ADDS | LANAI_MODE_UPDATES}});
    if (call->opcode == LANAI_CALL)
        call->opcode = LANAI_BT;
    else
        *call = (MCInstruction){LANAI_ADD_R, .operands = {PC, call->operands[0]}};
}

/* In MIR an access ends in LLVM's code for an operation, with these bits for an update of the base. */
enum {
    UPDATES_BEFORE = 0x40,
    UPDATES_AFTER = 0x80,
    SHIFT_LEFT = 0x17,
    SHIFT_RIGHT = 0x27,
    ARITHMETIC_SHIFT = 0x37
};

static void lower_access(const Instruction *instruction, MCInstruction *access, bool is_indexed)
{
    int64_t code = access->operands[3], operation = code & ~(UPDATES_BEFORE | UPDATES_AFTER), joining = 0;
    if (is_indexed && (operation == SHIFT_LEFT || operation == SHIFT_RIGHT))
        joining = LANAI_MODE_SHIFT;
    else if (is_indexed && operation == ARITHMETIC_SHIFT)
        joining = LANAI_MODE_ARITHMETIC_SHIFT;
    else if (is_indexed && operation >= 0 && operation < 7)
        joining = LANAI_MODE_OPERATION(operation);
    else if (operation)
        fail_on(instruction->block->function, instruction, NULL, "this access has no such operation");
    access->operands[3] =
        joining | lanai_access_mode(access->operands[2] || joining || is_symbolic(access, 2),
                                    code & UPDATES_BEFORE, code & UPDATES_AFTER);
}

/* Several instructions can share one text. This picks the one that an assembler makes of it. */
static void choose_canonical_form(MCInstruction *lowered, const Layout *layout)
{
    int64_t *operands = lowered->operands;
    if (lowered->plus)
        return;
    if ((layout == &ri_high && !operands[2]) || (layout == &ri_compare_high && !operands[1])) {
        lowered->opcode--;
    } else if (layout == &ri_mask_low && operands[2] == 0xffff) {
        lowered->opcode++;
    } else if (layout == &high_constant && !operands[1]) {
        lowered->opcode = LANAI_ADD_I_LO;
    } else if (lowered->opcode == LANAI_ADD_I_LO && !operands[1] && operands[2] == 0xffff) {
        *lowered = (MCInstruction){LANAI_AND_I_HI, .operands = {operands[0], 1, 0}};
    } else if (layout == &long_constant && field_fits(&split, operands[1])) {
        int64_t upper = operands[1] >> 16, lower = operands[1] & 0xffff;
        if (lower == 0xffff)
            *lowered = (MCInstruction){LANAI_AND_I_HI, .operands = {operands[0], 1, upper}};
        else if (!upper)
            *lowered = (MCInstruction){LANAI_ADD_I_LO, .operands = {operands[0], 0, lower}};
        else if (!lower)
            *lowered = (MCInstruction){LANAI_ADD_I_HI, .operands = {operands[0], 0, upper}};
    }
}

static void lower(Object *object, const Instruction *instruction, MCInstruction *lowered)
{
    const Layout *layout = encoding_of(object->mc, lowered->opcode)->layout;
    lanai_prepare_listing(object, lowered);
    if (layout == &three_words)
        lower_call(object, lowered);
    else if (layout == &rm || layout == &spls || layout == &rrm)
        lower_access(instruction, lowered, layout == &rrm);
    else
        choose_canonical_form(lowered, layout);
}

static uint8_t data_relocation(const ObjectSymbol *symbol, unsigned size)
{
    (void)symbol;
    return size == 4 ? LANAI_RELOCATION_DATA : 0;
}

const TargetMC lanai_mc = {
    .encodings = encodings,
    .encoding_count = COUNT_OF(encodings),
    .aliases = TABLE_OF(aliases),
    .register_numbers = register_numbers,
    .unit = 4,
    .no_operation = LANAI_NOP,
    .modifier_shifts = {[LANAI_HIGH_HALF] = 16},
    .load_word = load_word,
    .store_word = store_word,
    .comment = '!',
    .register_prefix = "%",
    .is_register_name = lanai_is_register_name,
    .is_reserved_word = lanai_is_reserved_word,
    .print_address = lanai_print_address,
    .elf_machine = LANAI_ELF_MACHINE,
    .has_explicit_addends = true,
    .has_stack_note = true,
    .has_section_groups = true,
    .data_relocation = data_relocation,
    .lower = lower,
};
