/* The actions on shifts, funnel shifts, rotations and bit-field extracts. A shift by the width or more is
 * poison, so no expansion lets an amount get that large. */
#include "legalizer/actions/integer/parts.h"

/* Moving n parts by a variable distance takes n log n selects. Past this many parts, they go through the
 * stack. */
enum { MOST_SELECTED_PARTS = 16 };

static uint32_t width_of(const Legalizer *legalizer, const Instruction *instruction)
{
    return type_element_bits(type_at(legalizer->function, instruction, 0));
}

/* Returns amount % n, in a type that can hold n - 1. An amount whose type cannot hold n needs no
 * reduction. */
static Value modulo(Builder *b, Value amount, uint32_t n)
{
    if (!can_count_to(type_of(b, amount), n))
        return resize(
            b, G_ZEXT,
            type_with_element_bits(type_of(b, amount), MAX(8, next_power_of_two(floor_log2(n) + 1))), amount);
    return is_power_of_two(n) ? band(b, amount, like(b, amount, n - 1))
                              : binary(b, G_UREM, amount, like(b, amount, n));
}

/* Returns n - 1 - amount, for an amount below n. */
static Value complement(Builder *b, Value amount, uint32_t n)
{
    Value most = like(b, amount, n - 1);
    return is_power_of_two(n) ? bxor(b, amount, most) : sub(b, most, amount);
}

/* Returns the top half of high:low << amount, or the bottom half of high:low >> amount, for an amount below
 * w. The other source must move by w - amount, which may be w, so it moves in two steps. */
static Value funnel(Builder *b, bool goes_left, Value high, Value low, Value amount, uint32_t w)
{
    if (w == 1)
        return goes_left ? high : low;
    Value rest = complement(b, amount, w);
    return goes_left ? bor(b, shl(b, high, amount), lshr(b, lshr_by(b, low, 1), rest))
                     : bor(b, lshr(b, low, amount), shl(b, shl_by(b, high, 1), rest));
}

/* Like funnel, for a constant amount. */
static Value funnel_by(Builder *b, bool goes_left, Value high, Value low, uint32_t amount, uint32_t w)
{
    if (!amount)
        return goes_left ? high : low;
    uint32_t up = goes_left ? amount : w - amount;
    return bor(b, shl_by(b, high, up), lshr_by(b, low, w - up));
}

bool widen_shift(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return (index ? resize_unsigned : widen_plainly)(legalizer, instruction, index, type);
}

/* A shift of a value that has been split into parts. The parts are numbered towards the side from which bits
 * are shifted in, so that one loop serves both directions: part i takes bits from part i + 1, and `fill`
 * stands for every part past the last. */
typedef struct WideShift {
    Builder *b;
    Opcode opcode;
    PartList parts;
    Value fill;
    uint32_t part_bits;
} WideShift;

/* Returns part i in that numbering. */
static Value *part_at(WideShift *shift, uint64_t i)
{
    if (i >= shift->parts.count)
        return &shift->fill;
    return &shift->parts.at[shift->opcode == G_SHL ? shift->parts.count - 1 - i : i];
}

static void shift_by_constant(WideShift *shift, uint32_t amount)
{
    Builder *b = shift->b;
    uint32_t skipped = amount / shift->part_bits, bits = amount % shift->part_bits;
    bool goes_left = shift->opcode == G_SHL;
    for (uint32_t i = 0; i < shift->parts.count; i++) {
        Value own = *part_at(shift, i + skipped), next = *part_at(shift, i + skipped + 1);
        if (i + skipped + 1 < shift->parts.count)
            own = funnel_by(b, goes_left, goes_left ? own : next, goes_left ? next : own, bits,
                            shift->part_bits);
        else if (i + skipped < shift->parts.count)
            own = binary(b, shift->opcode, own, like(b, own, bits));
        *part_at(shift, i) = own;
    }
}

/* Shifts by a variable amount that is below the size of a part. */
static void shift_within_parts(WideShift *shift, Value amount)
{
    bool goes_left = shift->opcode == G_SHL;
    for (uint32_t i = 0; i < shift->parts.count; i++) {
        Value own = *part_at(shift, i), next = *part_at(shift, i + 1);
        *part_at(shift, i) = i + 1 == shift->parts.count
                                 ? binary(shift->b, shift->opcode, own, amount)
                                 : funnel(shift->b, goes_left, goes_left ? own : next, goes_left ? next : own,
                                          amount, shift->part_bits);
    }
}

/* A barrel shifter: bit k of the distance moves all parts by 2^k positions. The distance is `scaled` /
 * `unit`, where the unit is a power of two. */
static void move_parts_by_selects(WideShift *shift, Value scaled, uint32_t unit)
{
    Builder *b = shift->b;
    for (uint32_t step = 1; step < shift->parts.count; step *= 2) {
        Value bit = like(b, scaled, (int64_t)step * unit);
        Value stays = 2 * step >= shift->parts.count ? compare(b, ICMP_ULT, scaled, bit)
                                                     : compare_with(b, ICMP_EQ, band(b, scaled, bit), 0);
        for (uint32_t i = 0; i < shift->parts.count; i++)
            *part_at(shift, i) = choose(b, stays, *part_at(shift, i), *part_at(shift, i + step));
    }
}

/* Stores the parts, followed by as many copies of the fill, and reloads them from `distance` parts further
 * on. The distance is frozen and clamped, so that poison cannot lead outside the stack object. */
static void move_parts_through_stack(Legalizer *legalizer, WideShift *shift, Value distance)
{
    Builder *b = shift->b;
    uint32_t count = shift->parts.count, bytes = shift->part_bits / 8;
    Type part = scalar_type(shift->part_bits);
    MemOperand access = mem_operand_make(0, part, bytes);
    Type offset = layout_index_type(&b->function->module->layout, module_pointer_type(b->function->module));
    distance = unary(b, G_FREEZE, resize(b, G_ZEXT, offset, distance));
    distance = choose(b, compare_with(b, ICMP_ULT, distance, count), distance, like(b, distance, 0));
    /* The parts are emitted before the first store, since their own expansions may use the scratch object. */
    for (uint32_t i = 0; i <= count; i++)
        emit(b, *part_at(shift, i));
    Register base = build_scratch(legalizer, (uint64_t)2 * count * bytes, bytes);
    for (uint32_t i = 0; i < 2 * count; i++)
        build_store(b, *part_at(shift, i), build_offset(b, base, (int64_t)i * bytes), access);
    Value start = pointer_add(b, base, shl_by(b, distance, floor_log2(bytes)));
    for (uint32_t i = 0; i < count; i++)
        *part_at(shift, i) = build_load(b, G_LOAD, part, build_offset(b, start, (int64_t)i * bytes), access);
}

/* Shifts by amount % part_bits within the parts, and then by amount / part_bits whole parts. */
static void shift_by_variable(Legalizer *legalizer, WideShift *shift, Value amount, uint32_t w)
{
    Builder *b = shift->b;
    Type part = scalar_type(shift->part_bits);
    amount = resize(b, G_ZEXT, can_count_to(part, w - 1) ? part : counter_type(legalizer, w), amount);
    shift_within_parts(shift, resize(b, G_ZEXT, part, modulo(b, amount, shift->part_bits)));
    if (!is_power_of_two(shift->part_bits))
        move_parts_by_selects(shift, binary(b, G_UDIV, amount, like(b, amount, shift->part_bits)), 1);
    else if (shift->parts.count <= MOST_SELECTED_PARTS || shift->part_bits < 8)
        move_parts_by_selects(shift, amount, shift->part_bits);
    else
        move_parts_through_stack(legalizer, shift, lshr_by(b, amount, floor_log2(shift->part_bits)));
}

/* If the narrow type could not hold an amount of w - 1, the amount keeps its type and the value is split
 * instead. */
bool narrow_shift(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    uint32_t w = width_of(legalizer, instruction);
    if (index == 1 && can_count_to(type, w - 1))
        return resize_unsigned(legalizer, instruction, index, type);
    Opcode opcode = instruction->opcode, extension = opcode == G_SHL ? G_ANYEXT : extension_for(instruction);
    WideShift shift = {b, opcode, split(b, register_at(instruction, 1), type, extension),
                       .part_bits = type_bits(type)};
    if (!shift.parts.count)
        return false;
    shift.fill = shift_down(b, shift.parts.at[shift.parts.count - 1], shift.part_bits, opcode == G_ASHR);
    uint64_t amount;
    if (is_unsigned_constant(b->function, register_at(instruction, 2), &amount))
        shift_by_constant(&shift, (uint32_t)MIN(amount, w));
    else
        shift_by_variable(legalizer, &shift, register_at(instruction, 2), w);
    return replace_with_parts(legalizer, instruction, shift.parts);
}

/* With s all ones if x is negative: x >>s n = ((x ^ s) >>u n) ^ s */
bool lower_arithmetic_shift(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), s = negate(b, lshr_by(b, x, width_of(legalizer, instruction) - 1));
    return replace_with(legalizer, instruction,
                        bxor(b, lshr(b, bxor(b, x, s), register_at(instruction, 2)), s));
}

/* The operands of a funnel shift, whose amount counts modulo w. A rotation is a funnel shift of x:x. */
typedef struct FunnelShift {
    bool goes_left;
    Value high, low, amount;
} FunnelShift;

static FunnelShift funnel_of(const Instruction *instruction)
{
    uint32_t last = instruction->operand_count - 1;
    return (FunnelShift){instruction->opcode == G_FSHL || instruction->opcode == G_ROTL,
                         register_at(instruction, 1), register_at(instruction, last - 1),
                         register_at(instruction, last)};
}

/* The low source moves to the top of its register, so that it touches the high one:
 *
 *     fshl(x, y, n) = fshl(x, y << (W - w), n % w)
 *     fshr(x, y, n) = fshr(x, y << (W - w), n % w + W - w)
 *
 * The two sources then differ, so a rotation cannot be widened this way, and is lowered. */
bool widen_funnel(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_unsigned(legalizer, instruction, index, type);
    if (instruction->opcode == G_ROTL || instruction->opcode == G_ROTR)
        return lower_funnel(legalizer, instruction);
    Builder *b = &legalizer->builder;
    FunnelShift f = funnel_of(instruction);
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

/* Expresses a rotation by another rotation or funnel shift that is legal. Returns NO_REGISTER if there is
 * none. */
static Value rotate_by_legal_opcode(Legalizer *legalizer, Opcode lowered, FunnelShift f, uint32_t w)
{
    Builder *b = &legalizer->builder;
    Type type = type_of(b, f.high), amount = type_of(b, f.amount);
    Opcode same = f.goes_left ? G_ROTL : G_ROTR, opposite = f.goes_left ? G_ROTR : G_ROTL;
    Opcode funnel_opcode = f.goes_left ? G_FSHL : G_FSHR;
    if (same != lowered && rules_allow(legalizer->rules, same, type, amount))
        return binary(b, same, f.high, f.amount);
    if (is_power_of_two(w) && can_count_to(amount, w - 1) &&
        rules_allow(legalizer->rules, opposite, type, amount))
        return binary(b, opposite, f.high, negate(b, f.amount));
    if (funnel_opcode != lowered && rules_allow(legalizer->rules, funnel_opcode, type, amount))
        return term(b, funnel_opcode, type, 0, f.high, f.high, f.amount);
    return NO_REGISTER;
}

/* Where w is a power of two, rotl(x, n) = x << n % w | x >> -n % w. */
bool lower_funnel(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    FunnelShift f = funnel_of(instruction);
    uint32_t w = width_of(legalizer, instruction);
    Value rotated =
        f.high == f.low ? rotate_by_legal_opcode(legalizer, instruction->opcode, f, w) : NO_REGISTER;
    if (rotated)
        return replace_with(legalizer, instruction, rotated);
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

/* Narrows G_SBFX, G_UBFX and the saturating shifts. Their bit positions, of type index 1, can be truncated if
 * w still fits. These opcodes have no form by parts, so anything else is lowered. */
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
