/* Values, and the registers that hold them. */
#include "exec/interpreter/interpreter.h"

Datum undefined_datum(Interpreter *interpreter, uint32_t bits, Poison poison)
{
    return (Datum){interpreter->domain.junk(&interpreter->domain, bits),
                   wide_from_signed(&interpreter->scratch, bits, -1), poison};
}

Datum part_of(Interpreter *interpreter, Datum whole, uint64_t offset, uint32_t bits)
{
    if (!offset && bits == whole.bits.bits)
        return whole;
    return (Datum){wide_extract(&interpreter->scratch, whole.bits, offset, bits, false),
                   wide_extract(&interpreter->scratch, whole.undefined, offset, bits, false), whole.poison};
}

Datum fitted(Interpreter *interpreter, Datum value, uint32_t bits)
{
    uint32_t known = value.bits.bits;
    if (bits <= 64 && known <= 64) {
        uint64_t added = low_mask(bits) & ~low_mask(known),
                 junk = added ? next_junk(&interpreter->memory) & added : 0;
        return (Datum){{.bits = bits, .word = (value.bits.word & low_mask(bits)) | junk},
                       {.bits = bits, .word = (value.undefined.word & low_mask(bits)) | added},
                       is_defined(value) ? NOT_POISON : value.poison};
    }
    Datum result = part_of(interpreter, value, 0, bits);
    if (bits > known) {
        Arena *arena = &interpreter->scratch;
        Datum added = undefined_datum(interpreter, bits, NOT_POISON);
        result.bits = wide_or(arena, result.bits, wide_shift_left(arena, added.bits, known));
        result.undefined = wide_or(arena, result.undefined, wide_shift_left(arena, added.undefined, known));
        result.poison = is_defined(value) ? NOT_POISON : value.poison;
    }
    return result;
}

bool depend_on(Interpreter *interpreter, Datum value, const char *use)
{
    if (is_defined(value))
        return true;
    interpreter->is_doubtful = true;
    /* The legalizer may compute poison and mask it away, as a machine can. */
    if (value.poison == POISON && interpreter->faults_on_poison && !interpreter->function->is_legalized)
        return stop(interpreter, FAULTED, "%s is poison", use);
    return true;
}

void store_wide_cell(uint64_t *words, uint32_t bits, Datum value)
{
    uint64_t count = divide_up(bits, 64);
    words[0] = value.poison;
    for (uint64_t i = 0; i < count; i++) {
        words[1 + i] = wide_word(value.bits, i) & low_mask(bits - 64 * i);
        words[1 + count + i] = wide_word(value.undefined, i) & low_mask(bits - 64 * i);
    }
}

void clear_register(Interpreter *interpreter, Register reg)
{
    Cell cell = interpreter->cells[reg];
    memset(interpreter->frame_words + cell.offset, 0, cell_size(cell.bits) * sizeof(uint64_t));
}

/* What would pass the end of `words` is dropped. */
static void deposit(uint64_t *words, uint32_t bits, uint64_t offset, Wide part)
{
    uint64_t end = MIN(offset + part.bits, bits);
    for (uint64_t at = offset, i = 0; at < end; at += 64, i++) {
        uint64_t word = wide_word(part, i) & low_mask(end - at), shift = at % 64;
        words[at / 64] |= word << shift;
        if (shift && word >> (64 - shift))
            words[at / 64 + 1] |= word >> (64 - shift);
    }
}

void put_part(Interpreter *interpreter, Register reg, uint64_t offset, Datum part)
{
    Cell cell = interpreter->cells[reg];
    uint64_t *words = interpreter->frame_words + cell.offset;
    deposit(words + 1, cell.bits, offset, part.bits);
    if (is_defined(part))
        return;
    words[0] = MAX(words[0], (uint64_t)part.poison);
    deposit(words + 1 + divide_up(cell.bits, 64), cell.bits, offset, part.undefined);
}

/* All the PHIs of a block read their sources before any writes its result. */
void copy_phis(Interpreter *interpreter, const Block *from, const Block *to)
{
    const Instruction *phi;
    uint64_t used = 0;
    for (phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        uint32_t bits = bits_at(interpreter, phi, 0), position = 1;
        while (position + 1 < phi->operand_count && phi->operands[position + 1].block != from)
            position += 2;
        if (!ARRAY_RESERVE(&interpreter->arena, interpreter->staging, used + cell_size(bits)))
            return;
        store_cell(interpreter->staging.items + used, bits,
                   position + 1 < phi->operand_count ? get_at(interpreter, phi, position)
                                                     : undefined_datum(interpreter, bits, NOT_POISON));
        used += cell_size(bits);
    }
    used = 0;
    for (phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        set(interpreter, register_at(phi, 0),
            load_cell(interpreter->staging.items + used, bits_at(interpreter, phi, 0)));
        used += cell_size(bits_at(interpreter, phi, 0));
    }
}

/* ---- Physical registers ---- */

/* A register that carries arguments or results shares its place with its low half. */
static Physical *physical(Interpreter *interpreter, Register reg)
{
    const Convention *convention = interpreter->convention;
    if (convention && convention->low_half) {
        for (uint32_t i = 0; i < convention->argument_registers.count; i++)
            if (convention->low_half(convention->argument_registers.items[i]) == reg)
                reg = convention->argument_registers.items[i];
        for (uint32_t i = 0; i < convention->result_registers.count; i++)
            if (convention->low_half(convention->result_registers.items[i]) == reg)
                reg = convention->result_registers.items[i];
    }
    while (interpreter->physicals.count <= physical_number(reg))
        if (!ARRAY_PUSH(&interpreter->arena, interpreter->physicals, (Physical){0}))
            return NULL;
    return &interpreter->physicals.items[physical_number(reg)];
}

static bool is_stack_pointer(const Interpreter *interpreter, Register reg)
{
    return interpreter->convention && reg == interpreter->convention->stack_pointer;
}

bool peek_physical(Interpreter *interpreter, Register reg, Datum *value)
{
    const Physical *place = physical(interpreter, reg);
    if (place && place->is_written)
        *value = load_cell(place->words.items, place->bits);
    return place && place->is_written;
}

void forget_physical(Interpreter *interpreter, Register reg)
{
    Physical *place = physical(interpreter, reg);
    if (place)
        place->is_written = false;
}

Datum read_physical(Interpreter *interpreter, Register reg, Type type)
{
    const Convention *convention = interpreter->convention;
    uint32_t bits = type_bits(type);
    Datum value;
    if (is_stack_pointer(interpreter, reg))
        return number_datum(interpreter, bits, interpreter->stack_pointer);
    if (convention && (reg == convention->zero_register || reg == convention->ones_register))
        return defined_datum(
            wide_from_signed(&interpreter->scratch, bits, reg == convention->zero_register ? 0 : -1));
    if (peek_physical(interpreter, reg, &value))
        return fitted(interpreter, value, bits);
    return interpreter->surroundings ? interpreter->surroundings->input(interpreter, reg, type)
                                     : undefined_datum(interpreter, bits, NOT_POISON);
}

void write_physical(Interpreter *interpreter, Register reg, Datum value)
{
    if (is_stack_pointer(interpreter, reg)) {
        if (depend_on(interpreter, value, "the stack pointer"))
            move_stack_pointer(interpreter, wide_word(value.bits, 0));
        return;
    }
    Physical *place = physical(interpreter, reg);
    if (!place || !ARRAY_RESERVE(&interpreter->arena, place->words, cell_size(value.bits.bits)))
        return;
    place->is_written = true;
    place->bits = value.bits.bits;
    store_cell(place->words.items, place->bits, value);
}

/* ---- Text ---- */

static void put_hex_number(Buffer *out, Wide value)
{
    put_string(out, "0x");
    for (uint64_t digit = MAX(divide_up(wide_active_bits(value), 4), 1); digit--;)
        put_hex(out, wide_word(value, digit / 16) >> digit % 16 * 4, 1, false);
}

static void put_lane(Buffer *out, Wide bits, Wide undefined, Poison poison, bool is_pointer)
{
    Arena arena = arena_make(out->context);
    Wide all = wide_from_signed(&arena, bits.bits, -1);
    if (wide_equal(undefined, all)) {
        put_string(out, poison == POISON ? "poison" : "undefined");
    } else if (!wide_is_zero(undefined)) {
        put_hex_number(out, wide_and(&arena, bits, wide_xor(&arena, undefined, all)));
        put_string(out, " with undefined bits ");
        put_hex_number(out, undefined);
    } else if (is_pointer) {
        put_hex_number(out, bits);
    } else {
        put_wide(out, bits, bits.bits > 1);
    }
    arena_clear(&arena);
}

void put_datum(Buffer *out, Datum value, Type type)
{
    if (type_bits(type) != value.bits.bits)
        type = scalar_type(value.bits.bits);
    Arena arena = arena_make(out->context);
    uint32_t bits = type_element_bits(type);
    put_string(out, type_is_vector(type) ? "<" : "");
    for (uint64_t lane = 0; lane < type_lanes(type); lane++) {
        put_string(out, lane ? ", " : "");
        put_lane(out, wide_extract(&arena, value.bits, lane * bits, bits, false),
                 wide_extract(&arena, value.undefined, lane * bits, bits, false), value.poison,
                 type_is_pointer(type_element(type)));
    }
    put_string(out, type_is_vector(type) ? ">" : "");
    arena_clear(&arena);
}
