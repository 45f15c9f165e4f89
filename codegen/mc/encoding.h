/* Encodes instructions as bytes and decodes them again, by the rows of a TargetMC. The encoder is inline,
 * since every instruction of an object passes through it. */
#ifndef CODEGEN_MC_ENCODING_H
#define CODEGEN_MC_ENCODING_H

#include "codegen/mc/byte_order.h"
#include "codegen/mc/target_mc.h"

/* These two precompute the encoder's tables when a description is read. `field` is NULL for entry 0 of
 * TargetMC.layouts. */
FieldLayout lay_out_field(const OperandField *field);
void lay_out_encoding(Encoding *encoding, const TargetSignature *signature);

/* Returns the position of the first operand that is a number and does not fit; -1 if there is none. */
int misfit_operand(const TargetMC *machine, const MCInstruction *instruction);
/* Replaces one operand of the instruction at `bytes`. */
void patch_field(const TargetMC *machine, const OperandField *field, int64_t value, uint8_t *bytes);
/* Returns the size, or 0 if the bytes start no instruction. Where rows share an encoding, the first wins. */
unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction);

static inline uint64_t load_instruction_word(const TargetMC *mc, const uint8_t *bytes)
{
    uint64_t word = load_in_order(bytes, mc->unit, mc->is_big_endian);
    return mc->reorder_word ? mc->reorder_word(word) : word;
}

static inline void store_instruction_word(const TargetMC *mc, uint8_t *bytes, uint64_t word)
{
    if (UNLIKELY(mc->reorder_word))
        word = mc->reorder_word(word);
    store_in_order(bytes, word, mc->unit, mc->is_big_endian);
}

static inline bool layout_holds(const FieldLayout *layout, uint64_t value)
{
    return value + layout->bias <= layout->span && !(value & layout->unencoded_bits);
}

static inline uint64_t moved_bits(const PieceMove *piece, uint64_t value)
{
    return (value << (piece->rotation & 63) | value >> (-piece->rotation & 63)) & piece->mask;
}

/* The second word is used only by an instruction that is two units long. */
typedef struct InstructionBits {
    uint64_t first, second;
} InstructionBits;

/* ORs an operand's value into the pieces of its field. */
static inline void deposit(InstructionBits *bits, const FieldLayout *layout, uint64_t value)
{
    for (const PieceMove *piece = layout->pieces; piece < layout->pieces + layout->piece_count; piece++) {
        if (piece->word)
            bits->second |= moved_bits(piece, value);
        else
            bits->first |= moved_bits(piece, value);
    }
}

/* Computes the bits of an instruction, with zero for a symbolic operand. Returns false if an operand does not
 * fit. */
static ALWAYS_INLINE bool encode_operands(const TargetMC *machine, const Encoding *encoding,
                                          const MCInstruction *instruction, InstructionBits *result)
{
    InstructionBits bits = {encoding->bits, encoding->second_bits};
    uint64_t fields = encoding->fields;
    if (instruction->plus || instruction->minus) {
        bits.first |= machine->layouts.items[layout_index(encoding, instruction->symbolic)].symbolic_bits;
        fields &= ~((uint64_t)UINT8_MAX << 8 * instruction->symbolic);
    }
    for (const int64_t *operand = instruction->operands; fields; fields >>= 8, operand++) {
        const FieldLayout *layout = &machine->layouts.items[fields & UINT8_MAX];
        uint64_t value = (uint64_t)*operand;
        if (UNLIKELY(value + layout->bias >
                     layout->span)) /* This is all of layout_holds for a plain field. */
            return false;
        if (UNLIKELY(!layout->is_plain)) {
            if (!layout_holds(layout, value))
                return false;
            deposit(&bits, layout, value);
        } else {
            bits.first |= moved_bits(layout->pieces, value);
        }
    }
    *result = bits;
    return true;
}

static inline void store_instruction(const TargetMC *machine, InstructionBits bits, unsigned size,
                                     uint8_t *bytes)
{
    unsigned unit = machine->unit;
    store_instruction_word(machine, bytes, bits.first);
    if (size > unit)
        store_instruction_word(machine, bytes + unit, bits.second);
}

/* Returns the size of the instruction, or 0 if an operand does not fit. */
static inline unsigned encode_instruction(const TargetMC *machine, const MCInstruction *instruction,
                                          uint8_t *bytes)
{
    const Encoding *encoding = encoding_of(machine, instruction->opcode);
    InstructionBits bits;
    if (!encode_operands(machine, encoding, instruction, &bits))
        return 0;
    store_instruction(machine, bits, encoding->size, bytes);
    return encoding->size;
}

#endif
