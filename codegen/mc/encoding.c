/* Derives the layouts by which encoding.h encodes instructions, patches their fields, and decodes them. */
#include "codegen/mc/encoding.h"

FieldLayout lay_out_field(const OperandField *field)
{
    if (!field)
        return (FieldLayout){.span = UINT64_MAX, .is_plain = true};
    NumberRange range = field->range;
    FieldLayout layout = {.span = low_mask(range.bits),
                          .unencoded_bits = low_mask(range.scale_log2),
                          .symbolic_bits = field->symbolic_bits};
    if (range.signedness != RANGE_UNSIGNED && range.bits < 64)
        layout.bias = layout.span / 2 + 1;
    if (range.signedness == RANGE_EITHER)
        layout.span += layout.bias;
    /* The pieces take the value's bits from the lowest encoded one up. */
    unsigned lowest = range.scale_log2;
    for (size_t i = 0; i < COUNT_OF(field->pieces) && field->pieces[i].width; i++) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        layout.pieces[layout.piece_count++] = (PieceMove){
            low_mask(width) << shift % 64, (uint8_t)((shift - lowest) % 64), (uint8_t)(shift / 64)};
        lowest += width;
    }
    layout.is_plain = layout.piece_count <= 1 && !layout.pieces[0].word && !layout.unencoded_bits;
    return layout;
}

void lay_out_encoding(Encoding *encoding, const TargetSignature *signature)
{
    encoding->operand_count = signature->operand_count;
    encoding->tied = signature->tied;
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++) {
        const OperandField *field = signature->fields[i];
        if (!field)
            continue;
        encoding->fields |= (uint64_t)(field->number + 1) << 8 * i;
        if (field->class_id)
            encoding->register_fields |= (uint8_t)(1U << i);
        else if (i < signature->operand_count)
            encoding->number_fields |= (uint8_t)(1U << i);
    }
}

/* The inverse of deposit: gathers an operand's value from the pieces of its field. */
static int64_t extract(const InstructionBits *bits, const OperandField *field)
{
    uint64_t value = 0;
    for (size_t i = COUNT_OF(field->pieces); i--;) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        value = value << width | ((shift < 64 ? bits->first : bits->second) >> shift % 64 & low_mask(width));
    }
    value <<= field->range.scale_log2;
    return field->range.signedness == RANGE_UNSIGNED ? (int64_t)value : sign_extend(value, field->range.bits);
}

static const FieldLayout *layout_of(const TargetMC *machine, const Encoding *encoding, unsigned position)
{
    return &machine->layouts.items[layout_index(encoding, position)];
}

int misfit_operand(const TargetMC *machine, const MCInstruction *instruction)
{
    const Encoding *encoding = encoding_of(machine, instruction->opcode);
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (!layout_holds(layout_of(machine, encoding, i), (uint64_t)instruction->operands[i]) &&
            !is_symbolic(instruction, i))
            return (int)i;
    return -1;
}

void patch_field(const TargetMC *machine, const OperandField *field, int64_t value, uint8_t *bytes)
{
    const FieldLayout *layout = &machine->layouts.items[field->number + 1];
    for (const PieceMove *piece = layout->pieces; piece < layout->pieces + layout->piece_count; piece++) {
        uint8_t *at = bytes + (size_t)piece->word * machine->unit;
        uint64_t others = load_instruction_word(machine, at) & ~piece->mask;
        store_instruction_word(machine, at, others | moved_bits(piece, (uint64_t)value));
    }
}

/* Whether every bit outside the operand fields equals the row's fixed bits. */
static bool has_encoding(const TargetMC *machine, const InstructionBits *bits, const Encoding *encoding)
{
    InstructionBits operands = {0};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        deposit(&operands, layout_of(machine, encoding, i), UINT64_MAX);
    bool has_second_word = encoding->size > machine->unit;
    return (bits->first & ~operands.first) == encoding->bits &&
           (!has_second_word || (bits->second & ~operands.second) == encoding->second_bits);
}

unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction)
{
    size_t unit = machine->unit;
    InstructionBits bits = {count >= unit ? load_instruction_word(machine, bytes) : 0,
                            count >= 2 * unit ? load_instruction_word(machine, bytes + unit) : 0};
    for (uint32_t row = 0; row < machine->encodings.count; row++) {
        const Encoding *encoding = &machine->encodings.items[row];
        if ((bits.first & encoding->bits) != encoding->bits || !encoding->has_bits ||
            encoding->size > count || !has_encoding(machine, &bits, encoding))
            continue;
        *instruction = (MCInstruction){.opcode = (Opcode)(FIRST_TARGET_OPCODE + row)};
        for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++) {
            const OperandField *field = field_of(machine, instruction, i);
            instruction->operands[i] = field ? extract(&bits, field) : 0;
        }
        return encoding->size;
    }
    return 0;
}
