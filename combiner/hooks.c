/* The hooks of the generic combines: the rewrites and guards that the rows of combines.yaml cannot
 * express. */
#include "combiner/hooks.h"

#include "mir/analysis/known_bits.h"
#include "mir/builder/formula.h"

/* An integer or an address as base + index + constant, in its low bits. `index` may be NO_REGISTER. */
typedef struct Sum {
    Register base, index;
    uint64_t constant;
} Sum;

static bool is_integer_cast(Opcode opcode)
{
    return opcode == G_PTRTOINT || opcode == G_INTTOPTR || opcode == G_TRUNC || opcode == G_ZEXT ||
           opcode == G_SEXT;
}

/* Looks through additions and casts that keep all the bits of `reg`. With `takes_index` one of the terms that
 * it passes may be a variable. */
static Sum sum_of(const Builder *b, Register reg, bool takes_index)
{
    enum { LONGEST_CHAIN = 8 };
    Sum sum = {reg};
    for (unsigned step = 0; step < LONGEST_CHAIN; step++) {
        const Instruction *def = register_def(b->function, sum.base);
        bool is_addition = def->opcode == G_ADD || def->opcode == G_PTR_ADD;
        if (!is_addition && !is_integer_cast(def->opcode))
            break;
        uint32_t source_bits = bits_of(b, register_at(def, def->operand_count - 1));
        if (source_bits < bits_of(b, reg) || source_bits > 64)
            break;
        int64_t constant = 0;
        if (is_addition && !is_constant(b->function, register_at(def, 2), &constant)) {
            if (!takes_index || sum.index)
                break;
            sum.index = register_at(def, 2);
        }
        sum.constant += (uint64_t)constant;
        sum.base = register_at(def, 1);
    }
    return sum;
}

/* x - y + addend, if x and y have a common base: (p + i + c) - (p + j + d) is i - j + (c - d). Either index
 * may be absent. */
static Value cancel_base(Builder *b, Register x, Register y, int64_t addend)
{
    Type type = type_of(b, x);
    /* Bit 0 lets x have an index, and bit 1 lets y have one. */
    for (unsigned indexed = 0; indexed < 4; indexed++) {
        Sum left = sum_of(b, x, indexed & 1), right = sum_of(b, y, indexed & 2);
        if (left.base != right.base)
            continue;
        Value rest =
            like(b, x, sign_extend(left.constant - right.constant + (uint64_t)addend, type_bits(type)));
        Value j = right.index ? resize(b, G_ANYEXT, type, right.index) : NO_REGISTER;
        if (!left.index)
            return j ? sub(b, rest, j) : rest;
        Value i = resize(b, G_ANYEXT, type, left.index);
        return add(b, j ? sub(b, i, j) : i, rest);
    }
    return NO_REGISTER;
}

/* x + y, if x or y is the negation or the complement of a value that has a common base with the other. */
static Value cancel_in_sum(Builder *b, Register x, Register y)
{
    const Function *function = b->function;
    Value sum = NO_REGISTER;
    for (unsigned is_swapped = 0; is_swapped < 2 && !sum; is_swapped++) {
        Register added = is_swapped ? y : x;
        const Instruction *other = register_def(function, is_swapped ? x : y);
        if (other->opcode == G_SUB && is_constant_equal(function, register_at(other, 1), 0))
            sum = cancel_base(b, added, register_at(other, 2), 0);
        else if (other->opcode == G_XOR && is_constant_equal(function, register_at(other, 2), -1))
            sum = cancel_base(b, added, register_at(other, 1), -1); /* ~z is -z - 1. */
    }
    return sum;
}

/* Cancels a common base between the two offsets of (p + x) + y. LLVM's optimizer makes that form of
 * p[end - start - 1]. An offset narrower than the pointer could wrap, and is left alone. */
static Value cancel_in_address(Builder *b, Register pointer, Register offset)
{
    const Function *function = b->function;
    const Instruction *base = register_def(function, pointer);
    if (base->opcode != G_PTR_ADD || type_at(function, base, 2) != type_of(b, offset) ||
        bits_of(b, offset) < bits_of(b, pointer) || register_def(function, offset)->opcode == G_CONSTANT ||
        is_relocated_offset(function, offset))
        return NO_REGISTER;
    Value difference = cancel_in_sum(b, register_at(base, 2), offset);
    return difference ? pointer_add(b, register_at(base, 1), difference) : NO_REGISTER;
}

Value cancel_common_base(Builder *b, const Instruction *instruction)
{
    Register x = register_at(instruction, 1), y = register_at(instruction, 2);
    if (instruction->opcode == G_SUB)
        return cancel_base(b, x, y, 0);
    return instruction->opcode == G_ADD ? cancel_in_sum(b, x, y) : cancel_in_address(b, x, y);
}

/* The values that a register may have, both ends included. Signed values have their sign bit flipped, so that
 * all compare as unsigned. */
typedef struct ValueRange {
    uint64_t least, most;
} ValueRange;

/* Bounds the register by its known zero bits, or else by its known sign bits. */
static ValueRange range_of(const Builder *b, Register reg, bool is_signed)
{
    uint32_t bits = bits_of(b, reg);
    uint64_t bias = is_signed ? (uint64_t)1 << (bits - 1) : 0;
    Wide value;
    if (is_wide_constant(b->function, reg, &value))
        return (ValueRange){value.word ^ bias, value.word ^ bias};
    uint64_t ones = nonzero_bits(b->function, reg) & low_mask(bits);
    if (!(ones & bias))
        return (ValueRange){bias, ones ^ bias};
    uint64_t reach = bias >> (known_sign_bits(b->function, reg) - 1);
    return (ValueRange){bias - reach, bias + (reach - 1)};
}

static bool always_holds(Condition condition, ValueRange x, ValueRange y)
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

Value decide_comparison_by_range(Builder *b, const Instruction *instruction)
{
    Condition condition = (Condition)instruction->operands[1].immediate;
    Register x = register_at(instruction, 2), y = register_at(instruction, 3);
    if (register_def(b->function, y)->opcode != G_CONSTANT || !type_is_scalar(type_of(b, x)))
        return NO_REGISTER;
    ValueRange left = range_of(b, x, condition_is_signed(condition)),
               right = range_of(b, y, condition_is_signed(condition));
    bool holds = always_holds(condition, left, right);
    if (!holds && !always_holds(condition_inverse(condition), left, right))
        return NO_REGISTER;
    return constant(b, type_at(b->function, instruction, 0), holds);
}

bool is_only_accessed(const Function *function, Register address)
{
    enum { MOST_USES = 16 }; /* Keeps the combiner linear. */
    if (register_use_count(function, address) > MOST_USES)
        return false;
    FOR_EACH_USE (use, function, address) {
        Opcode user = operand_instruction(use)->opcode;
        bool is_access = user == G_LOAD || user == G_ZEXTLOAD || user == G_SEXTLOAD || user == G_STORE;
        if (!(use->flags & IS_DEBUG_USE) && (!is_access || use->position != 1))
            return false;
    }
    return true;
}

bool is_relocated_offset(const Function *function, Register offset)
{
    const Instruction *load = register_def(function, offset);
    if (!function->target->is_relocated_offset || load->opcode != G_LOAD)
        return false;
    const Instruction *address = def_at(function, load, 1);
    return address->opcode == G_GLOBAL_VALUE && address->operands[1].kind == OPERAND_GLOBAL &&
           function->target->is_relocated_offset(address->operands[1].symbol);
}
