/* Shifts, funnel shifts, rotations and bit fields. A shift by the width or more is poison, so no expansion
 * lets an amount get there. */
#include "legalizer/actions/integer/parts.h"

/* Up to this many, parts move through selects, of which n parts take n log n. More go through the stack. */
enum { MOST_SELECTED_PARTS = 16 };

static uint32_t width_of(const Legalizer *legalizer, const Instruction *instruction)
{
    return type_element_bits(type_at(legalizer->function, instruction, 0));
}

/* amount % n, in a type that can count to n - 1. */
static Value modulo(Builder *b, Value amount, uint32_t n)
{
    if (!can_count_to(type_of(b, amount), n))
        return resize(
            b, G_ZEXT,
            type_with_element_bits(type_of(b, amount), MAX(8, next_power_of_two(floor_log2(n) + 1))), amount);
    return is_power_of_two(n) ? band(b, amount, like(b, amount, n - 1))
                              : binary(b, G_UREM, amount, like(b, amount, n));
}

/* n - 1 - amount, for an amount below n. */
static Value complement(Builder *b, Value amount, uint32_t n)
{
    Value most = like(b, amount, n - 1);
    return is_power_of_two(n) ? bxor(b, amount, most) : sub(b, most, amount);
}

/* The top half of high:low << amount, or the bottom half of high:low >> amount, for an amount below w. The
 * other source moves by w - amount in two steps, as that may be w. */
static Value funnel(Builder *b, bool goes_left, Value high, Value low, Value amount, uint32_t w)
{
    if (w == 1)
        return goes_left ? high : low;
    Value rest = complement(b, amount, w);
    return goes_left ? bor(b, shl(b, high, amount), lshr(b, lshr_by(b, low, 1), rest))
                     : bor(b, lshr(b, low, amount), shl(b, shl_by(b, high, 1), rest));
}

static Value funnel_by(Builder *b, bool goes_left, Value high, Value low, uint32_t amount, uint32_t w)
{
    if (!amount)
        return goes_left ? high : low;
    uint32_t up = goes_left ? amount : w - amount;
    return bor(b, shl_by(b, high, up), lshr_by(b, low, w - up));
}

/* ---- Shifts ---- */

bool widen_shift(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return (index ? resize_unsigned : widen_plainly)(legalizer, instruction, index, type);
}

/* A shift of a row of parts. Places count in the direction from which bits come, so that one loop serves both
 * directions: place i takes bits from place i + 1, and past the last place comes `fill`. */
typedef struct Row {
    Builder *b;
    Opcode opcode;
    Parts parts;
    Value fill;
    uint32_t size;
} Row;

static Value *place(Row *row, uint64_t i)
{
    if (i >= row->parts.count)
        return &row->fill;
    return &row->parts.at[row->opcode == G_SHL ? row->parts.count - 1 - i : i];
}

static void shift_row_by(Row *row, uint32_t amount)
{
    Builder *b = row->b;
    uint32_t places = amount / row->size, bits = amount % row->size;
    bool goes_left = row->opcode == G_SHL;
    for (uint32_t i = 0; i < row->parts.count; i++) {
        Value own = *place(row, i + places), next = *place(row, i + places + 1);
        if (i + places + 1 < row->parts.count)
            own = funnel_by(b, goes_left, goes_left ? own : next, goes_left ? next : own, bits, row->size);
        else if (i + places < row->parts.count)
            own = binary(b, row->opcode, own, like(b, own, bits));
        *place(row, i) = own;
    }
}

/* For an amount below the size of a part. */
static void shift_within_parts(Row *row, Value amount)
{
    bool goes_left = row->opcode == G_SHL;
    for (uint32_t i = 0; i < row->parts.count; i++) {
        Value own = *place(row, i), next = *place(row, i + 1);
        *place(row, i) = i + 1 == row->parts.count ? binary(row->b, row->opcode, own, amount)
                                                   : funnel(row->b, goes_left, goes_left ? own : next,
                                                            goes_left ? next : own, amount, row->size);
    }
}

/* A barrel shifter: bit k of the distance moves all parts by 2^k places. `scaled` is the distance times
 * `unit`, a power of two, plus anything less. */
static void move_parts_by_selects(Row *row, Value scaled, uint32_t unit)
{
    Builder *b = row->b;
    for (uint32_t step = 1; step < row->parts.count; step *= 2) {
        Value bit = like(b, scaled, (int64_t)step * unit);
        Value stays = 2 * step >= row->parts.count ? compare(b, ICMP_ULT, scaled, bit)
                                                   : compare_with(b, ICMP_EQ, band(b, scaled, bit), 0);
        for (uint32_t i = 0; i < row->parts.count; i++)
            *place(row, i) = choose(b, stays, *place(row, i), *place(row, i + step));
    }
}

/* The places and as many fills are stored, and loaded again from `distance` places further. A distance that
 * is poison or too large must not lead out of the object. */
static void move_parts_through_stack(Legalizer *legalizer, Row *row, Value distance)
{
    Builder *b = row->b;
    uint32_t count = row->parts.count, bytes = row->size / 8;
    Type part = scalar_type(row->size);
    MemOperand access = mem_operand_make(0, part, bytes);
    Type offset = layout_index_type(&b->function->module->layout, module_pointer_type(b->function->module));
    distance = unary(b, G_FREEZE, resize(b, G_ZEXT, offset, distance));
    distance = choose(b, compare_with(b, ICMP_ULT, distance, count), distance, like(b, distance, 0));
    for (uint32_t i = 0; i <= count;
         i++) /* Before the first store, as their own expansions may need the object. */
        emit(b, *place(row, i));
    Register base = build_scratch(legalizer, (uint64_t)2 * count * bytes, bytes);
    for (uint32_t i = 0; i < 2 * count; i++)
        build_store(b, *place(row, i), build_offset(b, base, (int64_t)i * bytes), access);
    Value start = pointer_add(b, base, shl_by(b, distance, floor_log2(bytes)));
    for (uint32_t i = 0; i < count; i++)
        *place(row, i) = build_load(b, G_LOAD, part, build_offset(b, start, (int64_t)i * bytes), access);
}

static void shift_row(Legalizer *legalizer, Row *row, Value amount, uint32_t w)
{
    Builder *b = row->b;
    Type part = scalar_type(row->size);
    amount = resize(b, G_ZEXT, can_count_to(part, w - 1) ? part : counter_type(legalizer, w), amount);
    shift_within_parts(row, resize(b, G_ZEXT, part, modulo(b, amount, row->size)));
    if (!is_power_of_two(row->size))
        move_parts_by_selects(row, binary(b, G_UDIV, amount, like(b, amount, row->size)), 1);
    else if (row->parts.count <= MOST_SELECTED_PARTS || row->size < 8)
        move_parts_by_selects(row, amount, row->size);
    else
        move_parts_through_stack(legalizer, row, lshr_by(b, amount, floor_log2(row->size)));
}

/* An amount whose new type could not count to w - 1 keeps its bits, and the value is split instead. */
bool narrow_shift(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t w = width_of(legalizer, instruction);
    if (index == 1 && can_count_to(type, w - 1))
        return resize_unsigned(legalizer, instruction, index, type);
    Opcode opcode = instruction->opcode, extension = opcode == G_SHL ? G_ANYEXT : extension_for(instruction);
    Row row = {b, opcode, split(b, register_at(instruction, 1), type, extension), .size = type_bits(type)};
    if (!row.parts.count)
        return false;
    row.fill = shift_down(b, row.parts.at[row.parts.count - 1], row.size, opcode == G_ASHR);
    uint64_t amount;
    if (is_unsigned_constant(b->function, register_at(instruction, 2), &amount))
        shift_row_by(&row, (uint32_t)MIN(amount, w));
    else
        shift_row(legalizer, &row, register_at(instruction, 2), w);
    return replace_with_parts(legalizer, instruction, row.parts);
}

/* With s all ones if x is negative: x >>s n = ((x ^ s) >>u n) ^ s */
bool lower_arithmetic_shift(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), s = negate(b, lshr_by(b, x, width_of(legalizer, instruction) - 1));
    return replace_with(legalizer, instruction,
                        bxor(b, lshr(b, bxor(b, x, s), register_at(instruction, 2)), s));
}

/* ---- Funnel shifts and rotations. A rotation is a funnel shift of x:x. Amounts count modulo w. ---- */

typedef struct Funnel {
    bool goes_left;
    Value high, low, amount;
} Funnel;

static Funnel funnel_of(const Instruction *instruction)
{
    uint32_t last = instruction->operand_count - 1;
    return (Funnel){instruction->opcode == G_FSHL || instruction->opcode == G_ROTL,
                    register_at(instruction, 1), register_at(instruction, last - 1),
                    register_at(instruction, last)};
}

/* The low source moves to the top of its register, so that it touches the high one:
 *
 *     fshl(x, y, n) = fshl(x, y << (W - w), n % w)
 *     fshr(x, y, n) = fshr(x, y << (W - w), n % w + W - w)
 *
 * That is no rotation any more, so a rotation is lowered. */
bool widen_funnel(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_unsigned(legalizer, instruction, index, type);
    if (instruction->opcode == G_ROTL || instruction->opcode == G_ROTR)
        return lower_funnel(legalizer, instruction);
    Builder *b = &legalizer->builder;
    Funnel f = funnel_of(instruction);
    uint32_t w = width_of(legalizer, instruction), added = type_element_bits(type) - w;
    Value amount = resize(b, G_ZEXT, type, modulo(b, f.amount, w));
    Value wide = term(b, instruction->opcode, type, 0, resize(b, G_ANYEXT, type, f.high),
                      shl_by(b, resize(b, G_ANYEXT, type, f.low), added),
                      add(b, amount, constant(b, type, f.goes_left ? 0 : added)));
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, type_of(b, f.high), wide));
}

bool narrow_funnel(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t w = width_of(legalizer, instruction);
    if (index == 0 || !can_count_to(type, w - 1))
        return lower_funnel(legalizer, instruction);
    Value amount = funnel_of(instruction).amount;
    amount = resize(b, G_ZEXT, type, is_power_of_two(w) ? amount : modulo(b, amount, w));
    instruction_set_register(b->function, instruction, instruction->operand_count - 1, emit(b, amount));
    return true;
}

/* By the rotation or funnel shift that the machine has. NO_REGISTER if it has none. */
static Value rotate_by_relative(Legalizer *legalizer, Opcode lowered, Funnel f, uint32_t w)
{
    Builder *b = &legalizer->builder;
    Type type = type_of(b, f.high), amount = type_of(b, f.amount);
    Opcode same = f.goes_left ? G_ROTL : G_ROTR, opposite = f.goes_left ? G_ROTR : G_ROTL;
    Opcode doubled = f.goes_left ? G_FSHL : G_FSHR;
    if (same != lowered && rules_allow(legalizer->rules, same, type, amount))
        return binary(b, same, f.high, f.amount);
    if (is_power_of_two(w) && can_count_to(amount, w - 1) &&
        rules_allow(legalizer->rules, opposite, type, amount))
        return binary(b, opposite, f.high, negate(b, f.amount));
    if (doubled != lowered && rules_allow(legalizer->rules, doubled, type, amount))
        return term(b, doubled, type, 0, f.high, f.high, f.amount);
    return NO_REGISTER;
}

/* Where w is a power of two, rotl(x, n) = x << n % w | x >> -n % w. */
bool lower_funnel(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Funnel f = funnel_of(instruction);
    uint32_t w = width_of(legalizer, instruction);
    Value relative = f.high == f.low ? rotate_by_relative(legalizer, instruction->opcode, f, w) : NO_REGISTER;
    if (relative)
        return replace_with(legalizer, instruction, relative);
    Register n = emit(b, modulo(b, f.amount, w));
    uint64_t known;
    if (is_unsigned_constant(b->function, n, &known))
        return replace_with(legalizer, instruction,
                            funnel_by(b, f.goes_left, f.high, f.low, (uint32_t)known, w));
    if (f.high != f.low || !is_power_of_two(w))
        return replace_with(legalizer, instruction, funnel(b, f.goes_left, f.high, f.low, n, w));
    Value back = modulo(b, negate(b, n), w);
    return replace_with(
        legalizer, instruction,
        bor(b, shl(b, f.high, f.goes_left ? n : back), lshr(b, f.high, f.goes_left ? back : n)));
}

/* ---- Bit fields ---- */

/* For the opcodes whose type index 1 has positions up to w, and that have no form by parts. */
bool narrow_field(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1 && can_count_to(type, width_of(legalizer, instruction)))
        return resize_unsigned(legalizer, instruction, index, type);
    return lower(legalizer, instruction);
}

/* bfx(x, lowest, width) = width ? (x << (w - width - lowest)) >> (w - width) : 0 */
bool lower_field(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    Type type = type_of(b, x);
    Value lowest = resize(b, G_ZEXT, type, spread(b, type, register_at(instruction, 2)));
    Value width = resize(b, G_ZEXT, type, spread(b, type, register_at(instruction, 3)));
    Value unused = sub(b, constant(b, type, type_element_bits(type)), width);
    Value field = binary(b, is_signed_operation(instruction) ? G_ASHR : G_LSHR,
                         shl(b, x, sub(b, unused, lowest)), unused);
    return replace_with(legalizer, instruction,
                        choose(b, compare_with(b, ICMP_NE, width, 0), field, like(b, x, 0)));
}
