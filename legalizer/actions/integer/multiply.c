/* The actions on multiplication: by a constant, by parts, the high half of a product, and its overflow. */
#include "legalizer/actions/integer/loop.h"
#include "legalizer/actions/integer/parts.h"
#include "mir/analysis/known_bits.h"

/* An unrolled product grows with the square of its parts. Past this many, a loop is used. */
enum { MOST_UNROLLED_PARTS = 8 };

/* Tests whether the target or its library multiplies in this type, so that a G_MUL of the type is
 * progress. */
static bool multiplies_in(Legalizer *legalizer, Type type)
{
    gisel_action action = action_for(legalizer, G_MUL, type, NO_TYPE);
    return action == GISEL_LEGAL || action == GISEL_LIBCALL || action == GISEL_CUSTOM;
}

static Type doubled(Type type)
{
    return type_with_element_bits(type, 2 * (uint64_t)type_element_bits(type));
}

/* Returns the next digit, -1, 0 or 1, of the factor's non-adjacent form. That form writes a run of ones,
 * 0111, as 1000 - 1, and has the fewest nonzero digits of any signed-digit form. */
static int next_digit(Wide factor, uint32_t position, bool *carry)
{
    bool bit = wide_bit(factor, position);
    if (bit == *carry)
        return 0;
    *carry = wide_bit(factor, position + 1);
    return *carry ? -1 : 1;
}

/* The low 64 digits of a non-adjacent form: a bit for each digit that is 1, and for each that is -1. */
typedef struct SignedDigits {
    uint64_t plus, minus;
} SignedDigits;

/* Finds disjoint pairs of nonzero digits that lie `distance` apart, and are equal or opposite. Returns a bit
 * for the lower digit of each pair. */
static uint64_t find_pairs(SignedDigits digits, uint32_t distance, bool are_opposite)
{
    SignedDigits upper = are_opposite ? (SignedDigits){digits.minus, digits.plus} : digits;
    uint64_t pairs = (digits.plus & upper.plus >> distance) | (digits.minus & upper.minus >> distance);
    return pairs & ~(pairs << distance);
}

/* Finds the pair of digits that recurs most often, as 101 does in 101000101, so that it can be computed once.
 * Returns x times that pair, or NO_REGISTER if no pair recurs. Sets `lower_ends` to the position of each
 * occurrence, and `covered` to all the digits that the occurrences cover. */
static Value share_pair(Builder *b, Value x, SignedDigits digits, uint64_t *lower_ends, uint64_t *covered)
{
    Value pair = NO_REGISTER;
    int most = 1;
    for (uint32_t distance = 2; distance < 64 && (digits.plus | digits.minus) >> distance; distance++) {
        for (int are_opposite = 0; are_opposite <= 1; are_opposite++) {
            uint64_t pairs = find_pairs(digits, distance, are_opposite);
            if (!(pairs & (pairs - 1)) /* Fewer than two pairs. */ || __builtin_popcountll(pairs) <= most)
                continue;
            most = __builtin_popcountll(pairs);
            pair = binary(b, are_opposite ? G_SUB : G_ADD, x, shl_by(b, x, distance));
            *lower_ends = pairs;
            *covered = pairs | pairs << distance;
        }
    }
    return pair;
}

/* x * sum(d[i] 2^i) = sum(d[i] (x << i)) */
bool multiply_by_shifts(Legalizer *legalizer, Instruction *instruction, uint32_t most_terms)
{
    Builder *b = &legalizer->builder;
    Wide factor;
    Value x = register_at(instruction, 1);
    if (is_wide_constant(b->function, x, &factor))
        x = register_at(instruction, 2);
    else if (!is_wide_constant(b->function, register_at(instruction, 2), &factor))
        return false;
    SignedDigits low = {0};
    bool carry = false;
    uint32_t terms = 0;
    for (uint32_t i = 0; i < factor.bits; i++) {
        int digit = next_digit(factor, i, &carry);
        if (digit && ++terms > most_terms)
            return false;
        if (digit && i < 64)
            *(digit > 0 ? &low.plus : &low.minus) |= (uint64_t)1 << i;
    }
    uint64_t lower_ends = 0, covered = 0;
    /* Two occurrences of a pair take four terms. */
    Value pair = terms >= 4 ? share_pair(b, x, low, &lower_ends, &covered) : NO_REGISTER;
    Value added = like(b, x, 0), subtracted = added;
    carry = false;
    for (uint32_t i = 0; i < factor.bits; i++) {
        int digit = next_digit(factor, i, &carry);
        uint64_t bit = i < 64 ? (uint64_t)1 << i : 0;
        Value *sum = digit > 0 ? &added : &subtracted;
        bool is_upper_end = bit & covered & ~lower_ends; /* The lower digit's term covers this digit. */
        if (digit && !is_upper_end)
            *sum = add(b, shl_by(b, bit & lower_ends ? pair : x, i), *sum);
    }
    return replace_with(legalizer, instruction, sub(b, added, subtracted));
}

/* Horner's rule, a bit at a time from the top of y: product = 2 product + (y < 0 ? x : 0). */
bool lower_multiply(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2), product = like(b, x, 0);
    enum { MOST_TERMS = 32 }; /* Enough for any factor of 64 bits. */
    if (multiply_by_shifts(legalizer, instruction, MOST_TERMS))
        return true;
    CountedLoop loop = loop_begin(legalizer, instruction, bits_of(b, x), &product, &y);
    product = add(b, add(b, product, product), band(b, x, sign_of(b, y)));
    loop_end(legalizer, &loop, product, add(b, y, y));
    return replace_with(legalizer, instruction, product);
}

/* Adds one row of a long multiplication: sum += x * digit, truncated to the parts of `sum`. The low halves of
 * the partial products are added first, and then the high halves, one part further up. */
static void add_row(Legalizer *legalizer, PartList sum, PartList x, Value digit)
{
    Builder *b = &legalizer->builder;
    PartList halves = parts_make(b, sum.count);
    for (uint32_t place = 0; place < 2; place++) {
        for (uint32_t i = 0; i + place < MIN(halves.count, x.count + place); i++)
            halves.at[i] = binary(b, place ? G_UMULH : G_MUL, x.at[i], digit);
        add_parts(legalizer, G_UADDE, parts_from(sum, place), halves, NO_REGISTER);
    }
}

static PartList product_unrolled(Legalizer *legalizer, PartList x, Value multiplier, Type part,
                                 Opcode extension)
{
    Builder *b = &legalizer->builder;
    PartList y = split_into(b, multiplier, part, extension, x.count);
    PartList sum = split_into(b, constant(b, part, 0), part, G_ZEXT, x.count);
    for (uint32_t i = 0; i < y.count; i++)
        add_row(legalizer, parts_from(sum, i), x, y.at[i]);
    return sum;
}

/* Horner's rule, a part at a time from the top of y. The parts move up through the PHIs, so the loop needs no
 * memory. */
static PartList product_in_loop(Legalizer *legalizer, Instruction *instruction, PartList x, Value y,
                                Type part)
{
    Builder *b = &legalizer->builder;
    uint32_t size = type_bits(part), digits = (uint32_t)divide_up(bits_of(b, y), size);
    Type whole = scalar_type((uint64_t)x.count * size);
    Value product = constant(b, whole, 0);
    y = resize(b, G_ZEXT, scalar_type((uint64_t)digits * size), y);
    CountedLoop loop = loop_begin(legalizer, instruction, digits, &product, &y);
    PartList sum = split(b, shl_by(b, product, size), part, G_ANYEXT);
    add_row(legalizer, sum, x, resize(b, G_ANYEXT, part, lshr_by(b, y, (uint64_t)(digits - 1) * size)));
    loop_end(legalizer, &loop, join(b, whole, sum), shl_by(b, y, size));
    return sum;
}

/* G_MUL and G_UMULH, by long multiplication (Knuth, TAOCP volume 2, section 4.3.1, algorithm M). */
bool narrow_multiply(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    bool is_high = instruction->opcode == G_UMULH;
    if (!is_high && multiply_by_shifts(legalizer, instruction, 1))
        return true;
    Value y = register_at(instruction, 2);
    Type narrow = type_of(b, y), wide = is_high ? doubled(narrow) : narrow;
    Opcode extension = is_high ? G_ZEXT : G_ANYEXT;
    uint32_t count = (uint32_t)divide_up(type_bits(wide), type_bits(type));
    PartList x = split_into(b, register_at(instruction, 1), type, extension, count);
    if (!x.count)
        return false;
    PartList parts = count <= MOST_UNROLLED_PARTS ? product_unrolled(legalizer, x, y, type, extension)
                                                  : product_in_loop(legalizer, instruction, x, y, type);
    Value product = lshr_by(b, join(b, wide, parts), is_high ? type_bits(narrow) : 0);
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, narrow, product));
}

/* mulh(x, y) = (ext x * ext y) >> w if W >= 2w, and else mulh(x << (W - w), ext y) */
bool widen_high_product(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Opcode extension = extension_for(instruction);
    Value x = register_at(instruction, 1), y = resize(b, extension, type, register_at(instruction, 2));
    uint32_t w = bits_of(b, x), added = type_element_bits(type) - w;
    Value high = added >= w
                     ? lshr_by(b, mul(b, resize(b, extension, type, x), y), w)
                     : binary(b, instruction->opcode, shl_by(b, resize(b, G_ANYEXT, type, x), added), y);
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, type_of(b, x), high));
}

/* Computes umulh(x, y) from halves of h bits. With x = x1 2^h + x0 and y likewise, no product of two halves
 * overflows, even with another half added to it. */
static Value high_product_of_halves(Builder *b, Value x, Value y, uint32_t h)
{
    Value x0 = zero_extend_in_place(b, x, h), x1 = lshr_by(b, x, h);
    Value y0 = zero_extend_in_place(b, y, h), y1 = lshr_by(b, y, h);
    Value first = add(b, mul(b, x1, y0), lshr_by(b, mul(b, x0, y0), h));
    Value second = add(b, mul(b, x0, y1), zero_extend_in_place(b, first, h));
    return add(b, add(b, mul(b, x1, y1), lshr_by(b, first, h)), lshr_by(b, second, h));
}

/* Read as unsigned, a negative x is 2^w too large. So
 *
 *     smulh(x, y) = umulh(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0) */
bool lower_high_product(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    Type type = type_of(b, x);
    uint32_t w = type_element_bits(type);
    if (w % 2 || multiplies_in(legalizer, doubled(type)))
        return widen_high_product(legalizer, instruction, 0, doubled(type));
    if (instruction->opcode == G_UMULH)
        return replace_with(legalizer, instruction, high_product_of_halves(b, x, y, w / 2));
    Value excess = add(b, band(b, sign_of(b, x), y), band(b, sign_of(b, y), x));
    return replace_with(legalizer, instruction, sub(b, binary(b, G_UMULH, x, y), excess));
}

/* The product overflows if it is not the extension of its low w bits. If W < 2w, the wide product may
 * overflow too. */
bool widen_checked_product(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_condition(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    Opcode extension = extension_for(instruction);
    uint32_t w = bits_of(b, register_at(instruction, 0));
    Value x = resize(b, extension, type, register_at(instruction, 2));
    Value y = resize(b, extension, type, register_at(instruction, 3));
    Pair wide = {mul(b, x, y), constant(b, type_of_condition(type), 0)};
    if (type_element_bits(type) < 2 * w)
        wide = build_pair(b, instruction->opcode, type, type_of_condition(type), x, y, NO_REGISTER);
    Value loses_bits = compare(b, ICMP_NE, wide.first, extend_in_place(b, extension, wide.first, w));
    return replace_with_flag(legalizer, instruction, wide.first, bor(b, loses_bits, wide.second));
}

bool narrow_checked_product(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return index == 1 ? resize_condition(legalizer, instruction, index, type)
                      : lower_checked_product(legalizer, instruction);
}

/* The product overflows if its high half is not the extension of its low half. */
bool lower_checked_product(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 2), y = register_at(instruction, 3), low = mul(b, x, y);
    Type type = type_of(b, x);
    bool is_signed = is_signed_operation(instruction);
    Opcode high = is_signed ? G_SMULH : G_UMULH;
    if (!rules_allow(legalizer->rules, high, type, NO_TYPE) && multiplies_in(legalizer, doubled(type)))
        return widen_checked_product(legalizer, instruction, 0, doubled(type));
    Value extension = shift_down(b, low, type_element_bits(type), is_signed);
    return replace_with_flag(legalizer, instruction, low,
                             compare(b, ICMP_NE, binary(b, high, x, y), extension));
}
