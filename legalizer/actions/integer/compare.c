/* The actions on G_ICMP, three-way comparisons, minimum and maximum, and G_SELECT. */
#include "legalizer/actions/integer/parts.h"
#include "mir/analysis/known_bits.h"

static Condition condition_of(const Instruction *comparison)
{
    return (Condition)comparison->operands[1].immediate;
}

/* Tests whether x = G_TRUNC wide, where `wide` is known to equal sext(x) but not known to equal zext(x). */
static bool is_sign_extended(const Function *function, Register x)
{
    const Instruction *def = register_def(function, x);
    if (def->opcode != G_TRUNC)
        return false;
    uint32_t bits = type_bits(register_type(function, x));
    Register wide = register_at(def, 1);
    return known_sign_bits(function, wide) > type_bits(register_type(function, wide)) - bits &&
           nonzero_bits(function, wide) > low_mask(bits);
}

/* Both extensions preserve equality and unsigned order, so those comparisons use whichever extension is
 * free. */
bool widen_compare(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    bool by_sign = index == 1 && (condition_is_signed(condition_of(instruction)) ||
                                  is_sign_extended(legalizer->function, register_at(instruction, 2)));
    return retype(legalizer, instruction, index, type, by_sign ? G_SEXT : G_ZEXT);
}

/* x == y when the OR of all x[i] ^ y[i] is zero. */
static Value compare_equality(Builder *b, Condition condition, PartList x, PartList y)
{
    Value differences = bxor(b, x.at[0], y.at[0]);
    for (uint32_t i = 1; i < x.count; i++)
        differences = bor(b, differences, bxor(b, x.at[i], y.at[i]));
    return compare_with(b, condition, differences, 0);
}

/* The highest part that differs decides. Only the top part is compared as signed. */
static Value compare_by_selects(Builder *b, Condition condition, PartList x, PartList y)
{
    Value holds = NO_REGISTER;
    for (uint32_t i = 0; i < x.count; i++) {
        Value here =
            compare(b, i + 1 == x.count ? condition : condition_unsigned(condition), x.at[i], y.at[i]);
        holds = i ? choose(b, compare(b, ICMP_EQ, x.at[i], y.at[i]), holds, here) : here;
    }
    return holds;
}

/* x <u y if x - y borrows. Flipping both sign bits turns a signed comparison into an unsigned one. */
static Value compare_by_borrow(Legalizer *legalizer, Condition condition, PartList x, PartList y)
{
    Builder *b = &legalizer->builder;
    uint32_t top = x.count - 1;
    if (condition_is_signed(condition)) {
        Value sign = single_bit(b, type_of(b, x.at[top]), bits_of(b, x.at[top]) - 1);
        x.at[top] = bxor(b, x.at[top], sign);
        y.at[top] = bxor(b, y.at[top], sign);
    }
    condition = condition_unsigned(condition);
    bool is_swapped = condition == ICMP_UGT || condition == ICMP_ULE;
    Value borrow = add_parts(legalizer, G_USUBE, is_swapped ? y : x, is_swapped ? x : y, NO_REGISTER);
    Value is_less = borrow ? resize(b, G_ZEXT, s1, borrow) : constant(b, s1, 0);
    return condition == ICMP_ULT || condition == ICMP_UGT ? is_less : bnot(b, is_less);
}

/* Counts the low parts of y that cannot affect the result: zeros in x < y, and all ones in x > y. So a test
 * of the sign needs only the top part. */
static uint32_t ignorable_low_parts(const Function *function, Condition condition, PartList y)
{
    condition = condition_unsigned(condition);
    int64_t ignorable = condition == ICMP_ULT || condition == ICMP_UGE ? 0 : -1;
    uint32_t count = 0;
    while (count + 1 < y.count && is_constant_equal(function, y.at[count], ignorable))
        count++;
    return count;
}

bool narrow_compare(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 0)
        return resize_unsigned(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    Condition condition = condition_of(instruction);
    Opcode extension = condition_is_signed(condition) ? G_SEXT : G_ZEXT;
    PartList x = split(b, register_at(instruction, 2), type, extension);
    PartList y = split(b, register_at(instruction, 3), type, extension);
    if (!y.count)
        return false;
    Value holds;
    if (condition_is_equality(condition)) {
        holds = compare_equality(b, condition, x, y);
    } else {
        uint32_t first = ignorable_low_parts(b->function, condition, y);
        x = parts_from(x, first);
        y = parts_from(y, first);
        bool has_borrow = rules_allow(legalizer->rules, G_USUBE, type, type) ||
                          rules_allow(legalizer->rules, G_USUBE, type, s1);
        holds = has_borrow && x.count > 1 ? compare_by_borrow(legalizer, condition, x, y)
                                          : compare_by_selects(b, condition, x, y);
    }
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), holds));
}

/* Pointers compare as their integers do. */
bool lower_compare(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 2), y = register_at(instruction, 3);
    if (!type_is_pointer(type_element(type_of(b, x))))
        return false;
    return replace_with(legalizer, instruction,
                        term(b, G_ICMP, type_at(b->function, instruction, 0), condition_of(instruction),
                             as_integer(b, x), as_integer(b, y), 0));
}

static Value is_less(Builder *b, const Instruction *instruction, Value x, Value y)
{
    return compare(b, is_signed_operation(instruction) ? ICMP_SLT : ICMP_ULT, x, y);
}

bool widen_three_way(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return retype(legalizer, instruction, index, type, extension_for(instruction));
}

/* The result is -1, 0 or 1, so it can be narrowed to as few as two bits. */
bool narrow_three_way(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return index == 0 && type_bits(type) >= 2 ? retype(legalizer, instruction, index, type, G_SEXT)
                                              : lower_three_way(legalizer, instruction);
}

/* cmp(x, y) = (y < x) - (x < y) */
bool lower_three_way(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, instruction, 0);
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    return replace_with(legalizer, instruction,
                        sub(b, resize(b, G_ZEXT, type, is_less(b, instruction, y, x)),
                            resize(b, G_ZEXT, type, is_less(b, instruction, x, y))));
}

bool lower_min_max(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1), y = register_at(instruction, 2);
    bool is_min = instruction->opcode == G_SMIN || instruction->opcode == G_UMIN;
    return replace_with(legalizer, instruction,
                        choose(b, is_less(b, instruction, is_min ? x : y, is_min ? y : x), x, y));
}

bool widen_select(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return (index ? resize_condition : widen_plainly)(legalizer, instruction, index, type);
}

bool narrow_select(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (index == 1)
        return resize_condition(legalizer, instruction, index, type);
    Builder *b = &legalizer->builder;
    PartList x = split(b, register_at(instruction, 2), type, G_ANYEXT);
    PartList y = split(b, register_at(instruction, 3), type, G_ANYEXT);
    for (uint32_t i = 0; i < y.count; i++)
        x.at[i] = choose(b, register_at(instruction, 1), x.at[i], y.at[i]);
    return replace_with_parts(legalizer, instruction, x);
}

/* c ? x : y = y ^ ((x ^ y) & sext c). The arm that is not chosen may be poison, so both are frozen. */
bool lower_select(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = unary(b, G_FREEZE, as_integer(b, register_at(instruction, 2)));
    Value y = unary(b, G_FREEZE, as_integer(b, register_at(instruction, 3)));
    Value condition = truth_of(b, register_at(instruction, 1));
    Type type = type_of(b, x);
    Value mask = resize(b, G_SEXT, type_with_element(type_of(b, condition), type_element(type)), condition);
    if (type_is_scalable(type) && type_of(b, mask) != type) {
        mask = convert(b, G_SPLAT_VECTOR, type, mask);
    } else if (type_of(b, mask) != type) {
        PartList lanes = parts_make(b, type_lanes(type));
        for (uint32_t i = 0; i < lanes.count; i++)
            lanes.at[i] = mask;
        mask = build_merge(b, type, lanes.at, lanes.count);
    }
    Value chosen = bxor(b, y, band(b, bxor(b, x, y), mask));
    return replace_with(legalizer, instruction,
                        from_integer(b, type_at(b->function, instruction, 0), chosen));
}
