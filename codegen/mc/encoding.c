/* Encodes instructions as bytes and decodes them again, by the rows of a TargetMC. */
#include "codegen/mc/target_mc.h"

/* The second word is used only by an instruction that is two units long. */
typedef struct InstructionBits {
    uint64_t words[2];
} InstructionBits;

static unsigned field_width(const BitField *field)
{
    return (unsigned)field->pieces[0].width + field->pieces[1].width + field->scale_log2;
}

static inline void deposit(InstructionBits *bits, const BitField *field, uint64_t value)
{
    value >>= field->scale_log2;
    for (size_t i = 0; i < COUNT_OF(field->pieces) && field->pieces[i].width; i++) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        bits->words[shift / 64] |= (value & low_mask(width)) << shift % 64;
        value >>= width;
    }
}

static int64_t extract(const InstructionBits *bits, const BitField *field)
{
    uint64_t value = 0;
    for (size_t i = COUNT_OF(field->pieces); i--;) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        value = value << width | (bits->words[shift / 64] >> shift % 64 & low_mask(width));
    }
    value <<= field->scale_log2;
    return field->range == RANGE_UNSIGNED ? (int64_t)value : sign_extend(value, field_width(field));
}

bool field_fits(const BitField *field, int64_t value)
{
    unsigned width = field_width(field);
    return !((uint64_t)value & low_mask(field->scale_log2)) &&
           ((field->range != RANGE_SIGNED && (uint64_t)value <= low_mask(width)) ||
            (field->range != RANGE_UNSIGNED && fits_signed(value, width)));
}

int misfit_operand(const TargetMC *machine, const MCInstruction *instruction)
{
    const Layout *layout = encoding_of(machine, instruction->opcode)->layout;
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (layout->fields[i] && !field_fits(layout->fields[i], instruction->operands[i]) &&
            !is_symbolic(instruction, i))
            return (int)i;
    return -1;
}

unsigned encode_instruction(const TargetMC *machine, const MCInstruction *instruction, uint8_t *bytes)
{
    const Encoding *encoding = encoding_of(machine, instruction->opcode);
    InstructionBits bits = {{encoding->bits, 0}};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++) {
        const BitField *field = encoding->layout->fields[i];
        if (field && is_symbolic(instruction, i))
            bits.words[0] |= field->symbolic_bits;
        else if (field)
            deposit(&bits, field, (uint64_t)instruction->operands[i]);
    }
    machine->store_word(bytes, bits.words[0]);
    if (encoding->layout->size > machine->unit)
        machine->store_word(bytes + machine->unit, bits.words[1]);
    return encoding->layout->size;
}

void patch_field(const TargetMC *machine, const BitField *field, int64_t value, uint8_t *bytes)
{
    InstructionBits mask = {{0}}, bits = {{0}};
    deposit(&mask, field, UINT64_MAX);
    deposit(&bits, field, (uint64_t)value);
    for (size_t i = 0; i < COUNT_OF(mask.words); i++, bytes += machine->unit)
        if (mask.words[i])
            machine->store_word(bytes, (machine->load_word(bytes) & ~mask.words[i]) | bits.words[i]);
}

/* Whether every bit outside the operand fields equals the row's fixed bits. */
static bool has_encoding(const InstructionBits *bits, const Encoding *encoding, bool has_second_word)
{
    InstructionBits operands = {{0}};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (encoding->layout->fields[i])
            deposit(&operands, encoding->layout->fields[i], UINT64_MAX);
    return (bits->words[0] & ~operands.words[0]) == encoding->bits &&
           !(has_second_word && (bits->words[1] & ~operands.words[1]));
}

unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction)
{
    InstructionBits bits = {{0}};
    for (size_t i = 0; i < COUNT_OF(bits.words) && (i + 1) * machine->unit <= count; i++)
        bits.words[i] = machine->load_word(bytes + i * machine->unit);
    for (uint32_t row = 0; row < machine->encoding_count; row++) {
        const Encoding *encoding = &machine->encodings[row];
        const Layout *layout = encoding->layout;
        if ((bits.words[0] & encoding->bits) != encoding->bits || !encoding->syntax || layout->size > count ||
            !has_encoding(&bits, encoding, layout->size > machine->unit))
            continue;
        *instruction = (MCInstruction){.opcode = (Opcode)(FIRST_TARGET_OPCODE + row)};
        for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
            instruction->operands[i] = layout->fields[i] ? extract(&bits, layout->fields[i]) : 0;
        return layout->size;
    }
    return 0;
}
