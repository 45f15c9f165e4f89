/* The interpreter's values: how they are resized, kept in virtual and physical registers, and printed. */
#include "exec/interpreter/interpreter.h"

Datum undefined_datum(Interpreter *interp, uint32_t bits, Poison poison)
{
    return (Datum){interp->domain.junk(&interp->domain, bits), full_mask(interp, bits), poison};
}

Datum part_of(Interpreter *interp, Datum whole, uint64_t offset, uint32_t bits)
{
    if (!offset && bits == width_of(whole))
        return whole;
    return (Datum){wide_extract(&interp->scratch, whole.bits, offset, bits, false),
                   wide_extract(&interp->scratch, whole.undefined, offset, bits, false), whole.poison};
}

Datum anyext_or_trunc(Interpreter *interp, Datum value, uint32_t bits)
{
    uint32_t old_bits = width_of(value);
    if (bits <= 64 && old_bits <= 64) {
        uint64_t added = low_mask(bits) & ~low_mask(old_bits),
                 junk = added ? next_junk(&interp->memory) & added : 0;
        return (Datum){{.bits = bits, .word = (value.bits.word & low_mask(bits)) | junk},
                       {.bits = bits, .word = (value.undefined.word & low_mask(bits)) | added},
                       is_defined(value) ? NOT_POISON : value.poison};
    }
    Datum result = part_of(interp, value, 0, bits);
    if (bits > old_bits) {
        Arena *arena = &interp->scratch;
        Datum added = undefined_datum(interp, bits, NOT_POISON);
        result.bits = wide_or(arena, result.bits, wide_shift_left(arena, added.bits, old_bits));
        result.undefined =
            wide_or(arena, result.undefined, wide_shift_left(arena, added.undefined, old_bits));
        result.poison = is_defined(value) ? NOT_POISON : value.poison;
    }
    return result;
}

bool depend_on(Interpreter *interp, Datum value, const char *use)
{
    if (is_defined(value))
        return true;
    interp->is_nondeterministic = true;
    /* Legalized code may compute poison and then mask it away, as machine code does. */
    if (value.poison == POISON && interp->faults_on_poison && !interp->function->is_legalized)
        return stop(interp, FAULTED, "%s is poison", use);
    return true;
}

void store_wide_slot(uint64_t *words, uint32_t bits, Datum value)
{
    uint64_t count = divide_up(bits, 64);
    words[0] = value.poison;
    for (uint64_t i = 0; i < count; i++) {
        words[1 + i] = wide_word(value.bits, i) & low_mask(bits - 64 * i);
        words[1 + count + i] = wide_word(value.undefined, i) & low_mask(bits - 64 * i);
    }
}

void clear_register(Interpreter *interp, Register reg)
{
    RegisterSlot slot = interp->slots[reg];
    memset(interp->frame_words + slot.offset, 0, slot_size(slot.bits) * sizeof(uint64_t));
}

/* ORs `part` into an integer of `bits` bits at bit `offset`, and drops what does not fit. */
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

void write_part(Interpreter *interp, Register reg, uint64_t offset, Datum part)
{
    RegisterSlot slot = interp->slots[reg];
    uint64_t *words = interp->frame_words + slot.offset;
    deposit(words + 1, slot.bits, offset, part.bits);
    if (is_defined(part))
        return;
    words[0] = MAX(words[0], (uint64_t)part.poison);
    deposit(words + 1 + divide_up(slot.bits, 64), slot.bits, offset, part.undefined);
}

/* All the PHIs of a block read their sources before any writes its result. */
void copy_phis(Interpreter *interp, const Block *from, const Block *to)
{
    const Instruction *phi;
    uint64_t used = 0;
    for (phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        uint32_t bits = bits_at(interp, phi, 0), position = 1;
        while (position + 1 < phi->operand_count && phi->operands[position + 1].block != from)
            position += 2;
        if (!ARRAY_RESERVE(&interp->arena, interp->phi_values, used + slot_size(bits)))
            return;
        store_slot(interp->phi_values.items + used, bits,
                   position + 1 < phi->operand_count ? value_at(interp, phi, position)
                                                     : undefined_datum(interp, bits, NOT_POISON));
        used += slot_size(bits);
    }
    used = 0;
    for (phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        write_virtual(interp, register_at(phi, 0),
                      load_slot(interp->phi_values.items + used, bits_at(interp, phi, 0)));
        used += slot_size(bits_at(interp, phi, 0));
    }
}

static PhysicalSlot *physical_slot(Interpreter *interp, Register reg)
{
    while (interp->physicals.count <= physical_number(reg))
        if (!ARRAY_PUSH(&interp->arena, interp->physicals, (PhysicalSlot){0}))
            return NULL;
    PhysicalSlot *slot = &interp->physicals.items[physical_number(reg)];
    if (!slot->owner)
        slot->owner = first_overlapping(interp->module->target, reg);
    return &interp->physicals.items[physical_number(slot->owner)];
}

bool peek_physical(Interpreter *interp, Register reg, Datum *value)
{
    const PhysicalSlot *slot = physical_slot(interp, reg);
    if (slot && slot->is_written)
        *value = load_slot(slot->words.items, slot->bits);
    return slot && slot->is_written;
}

void forget_physical(Interpreter *interp, Register reg)
{
    PhysicalSlot *slot = physical_slot(interp, reg);
    if (slot)
        slot->is_written = false;
}

Datum read_physical(Interpreter *interp, Register reg, Type type)
{
    const Convention *convention = interp->convention;
    uint32_t bits = type_bits(type);
    Datum value;
    if (is_stack_pointer(interp, reg))
        return number_datum(interp, bits, interp->stack_pointer);
    if (convention && (reg == convention->zero_register || reg == convention->ones_register))
        return defined_datum(
            wide_from_signed(&interp->scratch, bits, reg == convention->zero_register ? 0 : -1));
    if (convention && reg == convention->thread_pointer) /* With 0 here, a TLS offset is an address. */
        return number_datum(interp, bits, 0);
    if (peek_physical(interp, reg, &value))
        return anyext_or_trunc(interp, value, bits);
    return interp->isolation ? interp->isolation->read_input(interp, reg, type)
                             : undefined_datum(interp, bits, NOT_POISON);
}

void write_physical(Interpreter *interp, Register reg, Datum value)
{
    if (is_stack_pointer(interp, reg)) {
        if (depend_on(interp, value, "the stack pointer"))
            move_stack_pointer(interp, wide_word(value.bits, 0));
        return;
    }
    PhysicalSlot *slot = physical_slot(interp, reg);
    if (!slot || !ARRAY_RESERVE(&interp->arena, slot->words, slot_size(width_of(value))))
        return;
    slot->is_written = true;
    slot->bits = width_of(value);
    store_slot(slot->words.items, slot->bits, value);
}

void write_operand(Interpreter *interp, const Operand *operand, Datum value)
{
    if (is_virtual(operand->reg))
        write_virtual(interp, operand->reg, anyext_or_trunc(interp, value, interp->slots[operand->reg].bits));
    else if (operand->reg)
        write_physical(interp, operand->reg, value);
}

void put_hex_number(Buffer *out, Wide value)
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
    if (type_bits(type) != width_of(value))
        type = scalar_type(width_of(value));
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
