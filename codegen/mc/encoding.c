/* Encodes instructions as bytes and decodes them again, by the rows of a TargetMC. */
#include "codegen/mc/target_mc.h"

/* The second word is used only by an instruction that is two units long. */
typedef struct InstructionBits {
    uint64_t words[2];
} InstructionBits;

uint64_t load_instruction_word(const TargetMC *mc, const uint8_t *bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < mc->unit; i++)
        word = word << 8 | bytes[mc->is_big_endian ? i : mc->unit - 1 - i];
    return mc->reorder_word ? mc->reorder_word(word) : word;
}

void store_instruction_word(const TargetMC *mc, uint8_t *bytes, uint64_t word)
{
    if (mc->reorder_word)
        word = mc->reorder_word(word);
    if (mc->is_big_endian)
        word = __builtin_bswap64(word) >> (64 - 8 * mc->unit);
    uint8_t in_order[sizeof word];
    for (unsigned i = 0; i < sizeof word; i++)
        in_order[i] = (uint8_t)(word >> 8 * i);
    memcpy(bytes, in_order, mc->unit);
}

/* ORs an operand's value into its field, whose pieces take the value's bits from the lowest up. */
static inline void deposit(InstructionBits *bits, const OperandField *field, uint64_t value)
{
    value >>= field->range.scale_log2;
    for (size_t i = 0; i < COUNT_OF(field->pieces) && field->pieces[i].width; i++) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        bits->words[shift / 64] |= (value & low_mask(width)) << shift % 64;
        value >>= width;
    }
}

/* The inverse of deposit: gathers an operand's value from the pieces of its field. */
static int64_t extract(const InstructionBits *bits, const OperandField *field)
{
    uint64_t value = 0;
    for (size_t i = COUNT_OF(field->pieces); i--;) {
        unsigned shift = field->pieces[i].shift, width = field->pieces[i].width;
        value = value << width | (bits->words[shift / 64] >> shift % 64 & low_mask(width));
    }
    value <<= field->range.scale_log2;
    return field->range.signedness == RANGE_UNSIGNED ? (int64_t)value : sign_extend(value, field->range.bits);
}

int misfit_operand(const TargetMC *machine, const MCInstruction *instruction)
{
    const TargetSignature *signature = encoding_of(machine, instruction->opcode)->signature;
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (signature->fields[i] && !range_holds(signature->fields[i]->range, instruction->operands[i]) &&
            !is_symbolic(instruction, i))
            return (int)i;
    return -1;
}

unsigned encode_instruction(const TargetMC *machine, const MCInstruction *instruction, uint8_t *bytes)
{
    const Encoding *encoding = encoding_of(machine, instruction->opcode);
    InstructionBits bits = {{encoding->bits, encoding->second_bits}};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++) {
        const OperandField *field = encoding->signature->fields[i];
        if (field && is_symbolic(instruction, i))
            bits.words[0] |= field->symbolic_bits;
        else if (field)
            deposit(&bits, field, (uint64_t)instruction->operands[i]);
    }
    store_instruction_word(machine, bytes, bits.words[0]);
    if (encoding->size > machine->unit)
        store_instruction_word(machine, bytes + machine->unit, bits.words[1]);
    return encoding->size;
}

void patch_field(const TargetMC *machine, const OperandField *field, int64_t value, uint8_t *bytes)
{
    InstructionBits mask = {{0}}, bits = {{0}};
    deposit(&mask, field, UINT64_MAX);
    deposit(&bits, field, (uint64_t)value);
    for (size_t i = 0; i < COUNT_OF(mask.words); i++, bytes += machine->unit)
        if (mask.words[i])
            store_instruction_word(machine, bytes,
                                   (load_instruction_word(machine, bytes) & ~mask.words[i]) | bits.words[i]);
}

/* Whether every bit outside the operand fields equals the row's fixed bits. */
static bool has_encoding(const InstructionBits *bits, const Encoding *encoding, bool has_second_word)
{
    InstructionBits operands = {{0}};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
        if (encoding->signature->fields[i])
            deposit(&operands, encoding->signature->fields[i], UINT64_MAX);
    return (bits->words[0] & ~operands.words[0]) == encoding->bits &&
           (!has_second_word || (bits->words[1] & ~operands.words[1]) == encoding->second_bits);
}

unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction)
{
    InstructionBits bits = {{0}};
    for (size_t i = 0; i < COUNT_OF(bits.words) && (i + 1) * machine->unit <= count; i++)
        bits.words[i] = load_instruction_word(machine, bytes + i * machine->unit);
    for (uint32_t row = 0; row < machine->encodings.count; row++) {
        const Encoding *encoding = &machine->encodings.items[row];
        const TargetSignature *signature = encoding->signature;
        if ((bits.words[0] & encoding->bits) != encoding->bits || !encoding->syntax || encoding->expansion ||
            encoding->size > count || !has_encoding(&bits, encoding, encoding->size > machine->unit))
            continue;
        *instruction = (MCInstruction){.opcode = (Opcode)(FIRST_TARGET_OPCODE + row)};
        for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++)
            instruction->operands[i] = signature->fields[i] ? extract(&bits, signature->fields[i]) : 0;
        return encoding->size;
    }
    return 0;
}
