/* Peepholes on comparisons and selects. */
#include "combiner/rewriter.h"

/* Both ends belong to it. Signed values have their sign bit flipped, so that all compare as unsigned. */
typedef struct Range {
    uint64_t least, most;
} Range;

static Range range_of(const Builder *b, Register reg, bool is_signed)
{
    uint32_t bits = bits_of(b, reg);
    uint64_t bias = is_signed ? (uint64_t)1 << (bits - 1) : 0;
    Wide value;
    if (is_wide_constant(b->function, reg, &value))
        return (Range){value.word ^ bias, value.word ^ bias};
    uint64_t ones = nonzero_bits(b->function, reg) & low_mask(bits);
    if (!(ones & bias))
        return (Range){bias, ones ^ bias};
    uint64_t reach = bias >> (known_sign_bits(b->function, reg) - 1);
    return (Range){bias - reach, bias + (reach - 1)};
}

static bool always_holds(Condition condition, Range x, Range y)
{
    switch (condition_unsigned(condition)) {
    case ICMP_EQ: return x.most <= y.least && y.most <= x.least;
    case ICMP_NE: return x.most < y.least || y.most < x.least;
    case ICMP_UGT: return x.least > y.most;
    case ICMP_UGE: return x.least >= y.most;
    case ICMP_ULT: return x.most < y.least;
    default: return x.most <= y.least;
    }
}

/* x is compared with zero for equality. */
static Value combine_zero_test(Builder *b, Condition condition, Type type, Register x)
{
    const Function *function = b->function;
    const Instruction *def = register_def(function, x);
    if (def->opcode == G_ZEXT && def_at(function, def, 1)->opcode == G_ICMP)
        def = def_at(function, def, 1);
    if (def->opcode == G_ICMP) {
        Condition inner = (Condition)def->operands[1].immediate;
        return term(b, G_ICMP, type, condition == ICMP_NE ? inner : condition_inverse(inner),
                    register_at(def, 2), register_at(def, 3), NO_REGISTER);
    }
    if ((def->opcode == G_XOR || def->opcode == G_SUB) && register_use_count(function, x) == 1)
        return term(b, G_ICMP, type, condition, register_at(def, 1), register_at(def, 2), NO_REGISTER);
    if (nonzero_bits(function, x) != 1)
        return NO_REGISTER;
    Value bit = resize(b, G_ZEXT, type, x);
    return condition == ICMP_NE ? bit : bxor(b, bit, constant(b, type, 1));
}

Value combine_compare(Builder *b, const Instruction *instruction)
{
    Condition condition = (Condition)instruction->operands[1].immediate;
    Register x = register_at(instruction, 2), y = register_at(instruction, 3);
    Type type = type_at(b->function, instruction, 0);
    if (x == y)
        return constant(b, type, always_holds(condition, (Range){0}, (Range){0}));
    int64_t value;
    if (!is_constant(b->function, y, &value) || !type_is_scalar(type_of(b, x)))
        return NO_REGISTER;
    Range left = range_of(b, x, condition_is_signed(condition)),
          right = range_of(b, y, condition_is_signed(condition));
    if (always_holds(condition, left, right) || always_holds(condition_inverse(condition), left, right))
        return constant(b, type, always_holds(condition, left, right));
    if (!value && condition_is_equality(condition))
        return combine_zero_test(b, condition, type, x);
    /* Machines compare with zero most cheaply. */
    Condition with_zero = value == 1 && condition == ICMP_SLT    ? ICMP_SLE
                          : value == -1 && condition == ICMP_SGT ? ICMP_SGE
                                                                 : condition;
    if (with_zero == condition || bits_of(b, x) == 1)
        return NO_REGISTER;
    return term(b, G_ICMP, type, with_zero, x, like(b, x, 0), NO_REGISTER);
}

Value combine_choice(Builder *b, const Instruction *instruction)
{
    const Function *function = b->function;
    Register condition = register_at(instruction, 1);
    Type type = type_at(function, instruction, 0);
    int64_t if_true, if_false;
    if (!type_is_scalar(type) || !is_constant(function, register_at(instruction, 2), &if_true) ||
        !is_constant(function, register_at(instruction, 3), &if_false))
        return NO_REGISTER;
    if (if_true == if_false)
        return register_at(instruction, 2);
    bool is_truth =
        !if_false && (if_true == 1 || type_bits(type) == 1) && nonzero_bits(function, condition) == 1;
    return is_truth ? resize(b, G_ZEXT, type, condition) : NO_REGISTER;
}
