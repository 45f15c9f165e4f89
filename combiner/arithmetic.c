/* Peepholes on sums, products, quotients, logic, shifts and addresses. */
#include "combiner/rewriter.h"

/* An instruction as `x op y`, with the value of y if that is a constant. */
typedef struct Binary {
    Opcode opcode;
    Register x, y;
    int64_t constant;
    bool has_constant, is_private; /* The second: its result has one use. */
} Binary;

static Binary binary_of(const Builder *b, const Instruction *instruction)
{
    const GenericSignature *signature = generic_signature(instruction->opcode);
    if (signature != &generic_signatures[SIGNATURE_BINARY] &&
        signature != &generic_signatures[SIGNATURE_SHIFT])
        return (Binary){0};
    Binary binary = {instruction->opcode, register_at(instruction, 1), register_at(instruction, 2)};
    binary.has_constant = is_constant(b->function, binary.y, &binary.constant);
    binary.is_private = register_use_count(b->function, register_at(instruction, 0)) == 1;
    return binary;
}

static Binary source(const Builder *b, Register reg)
{
    return binary_of(b, register_def(b->function, reg));
}

static bool is_negation(const Builder *b, Binary binary)
{
    return binary.opcode == G_SUB && is_constant_equal(b->function, binary.x, 0);
}

/* (x op c) op d is x op (c op d). With other users the inner result stays, and x would live longer for
 * nothing. */
static Value join_constants(Builder *b, Binary outer)
{
    Binary inner = outer.has_constant ? source(b, outer.x) : (Binary){0};
    if (inner.opcode != outer.opcode || !inner.has_constant || !inner.is_private)
        return NO_REGISTER;
    return binary(b, outer.opcode, inner.x, binary(b, outer.opcode, inner.y, outer.y));
}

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

/* x + y, if one of them is the negation or the complement of a value that has a common base with the other.
 */
static Value cancel_in_sum(Builder *b, Register x, Register y)
{
    Value sum = NO_REGISTER;
    for (unsigned is_swapped = 0; is_swapped < 2 && !sum; is_swapped++) {
        Register added = is_swapped ? y : x;
        Binary other = source(b, is_swapped ? x : y);
        if (is_negation(b, other))
            sum = cancel_base(b, added, other.y, 0);
        else if (other.opcode == G_XOR && other.has_constant && other.constant == -1) /* ~z is -z - 1. */
            sum = cancel_base(b, added, other.x, -1);
    }
    return sum;
}

Value combine_add(Builder *b, const Instruction *instruction)
{
    Binary sum = binary_of(b, instruction), left = source(b, sum.x), right = source(b, sum.y);
    if (is_negation(b, right))
        return sub(b, sum.x, right.y);
    if (is_negation(b, left) && left.is_private)
        return sub(b, sum.y, left.y);
    Value difference = cancel_in_sum(b, sum.x, sum.y);
    return difference ? difference : join_constants(b, sum);
}

Value combine_subtract(Builder *b, const Instruction *instruction)
{
    Binary difference = binary_of(b, instruction), left = source(b, difference.x),
           right = source(b, difference.y);
    if (difference.x == difference.y)
        return like(b, difference.x, 0);
    if (difference.has_constant && difference.constant != INT32_MIN) /* Its negative fits no immediate. */
        return add(b, difference.x, negate(b, difference.y));
    if (is_negation(b, right))
        return add(b, difference.x, right.y);
    if (left.opcode == G_ADD && (left.x == difference.y || left.y == difference.y))
        return left.x == difference.y ? left.y : left.x;
    return cancel_base(b, difference.x, difference.y, 0);
}

static uint64_t unsigned_constant(const Builder *b, Binary binary)
{
    return binary.has_constant ? (uint64_t)binary.constant & low_mask(bits_of(b, binary.x)) : 0;
}

Value combine_multiply(Builder *b, const Instruction *instruction)
{
    Binary product = binary_of(b, instruction);
    if (is_power_of_two(unsigned_constant(b, product)))
        return shl_by(b, product.x, floor_log2(unsigned_constant(b, product)));
    return product.has_constant && product.constant == -1 ? negate(b, product.x) : join_constants(b, product);
}

static bool is_not_negative(const Builder *b, Register reg)
{
    return !(nonzero_bits(b->function, reg) >> (bits_of(b, reg) - 1));
}

Value combine_divide(Builder *b, const Instruction *instruction)
{
    Binary division = binary_of(b, instruction);
    uint64_t divisor = unsigned_constant(b, division);
    bool is_quotient = division.opcode == G_SDIV || division.opcode == G_UDIV;
    if (opcode_is(division.opcode, SIGNED)) {
        if (!is_not_negative(b, division.y))
            return NO_REGISTER;
        if (is_not_negative(b, division.x))
            return binary(b, is_quotient ? G_UDIV : G_UREM, division.x, division.y);
        bool is_shift = is_quotient && (instruction->flags & FLAG_EXACT) && is_power_of_two(divisor);
        return is_shift ? ashr_by(b, division.x, floor_log2(divisor)) : NO_REGISTER;
    }
    if (!is_power_of_two(divisor))
        return NO_REGISTER;
    return is_quotient ? lshr_by(b, division.x, floor_log2(divisor))
                       : band(b, division.x, like(b, division.x, (int64_t)(divisor - 1)));
}

Value combine_logic(Builder *b, const Instruction *instruction)
{
    const Function *function = b->function;
    Binary logic = binary_of(b, instruction);
    if (logic.opcode == G_XOR && logic.x == logic.y)
        return like(b, logic.x, 0);
    if (logic.opcode == G_AND && logic.has_constant &&
        !(nonzero_bits(function, logic.x) & (uint64_t)logic.constant))
        return like(b, logic.x, 0);
    const Instruction *def = register_def(function, logic.x);
    if (logic.opcode == G_XOR && unsigned_constant(b, logic) == 1 && def->opcode == G_ICMP &&
        register_use_count(function, logic.x) == 1)
        return term(b, G_ICMP, type_of(b, logic.x), condition_inverse((Condition)def->operands[1].immediate),
                    register_at(def, 2), register_at(def, 3), NO_REGISTER);
    return join_constants(b, logic);
}

static bool is_proper_shift(const Builder *b, Binary shift)
{
    return opcode_is(shift.opcode, SHIFTS) && shift.has_constant && shift.constant >= 0 &&
           shift.constant < bits_of(b, shift.x);
}

Value combine_shift(Builder *b, const Instruction *instruction)
{
    Binary outer = binary_of(b, instruction), inner = source(b, outer.x);
    if (!is_proper_shift(b, outer))
        return NO_REGISTER;
    uint32_t bits = bits_of(b, outer.x), amount = (uint32_t)outer.constant;
    if (outer.opcode != G_SHL && !(nonzero_bits(b->function, outer.x) >> amount))
        return like(b, outer.x, 0);
    if (outer.opcode == G_ASHR && known_sign_bits(b->function, outer.x) == bits)
        return outer.x;
    if (!is_proper_shift(b, inner) || !inner.is_private || bits_of(b, outer.y) <= floor_log2(bits))
        return NO_REGISTER;
    uint32_t total = amount + (uint32_t)inner.constant;
    if (inner.opcode == outer.opcode)
        return total >= bits && outer.opcode != G_ASHR
                   ? like(b, outer.x, 0)
                   : binary(b, outer.opcode, inner.x, like(b, outer.y, MIN(total, bits - 1)));
    if (inner.opcode != G_SHL || inner.constant != amount)
        return NO_REGISTER;
    /* Up and down again is an extension. A wider mask would take more room than the shifts. */
    if (outer.opcode == G_ASHR)
        return sign_extend_in_place(b, inner.x, bits - amount);
    return bits - amount <= 32 ? zero_extend_in_place(b, inner.x, bits - amount) : NO_REGISTER;
}

Value combine_sign_extension(Builder *b, const Instruction *instruction)
{
    Register x = register_at(instruction, 1);
    uint32_t kept = (uint32_t)instruction->operands[2].immediate;
    uint64_t ones = nonzero_bits(b->function, x);
    if (kept == 1 && ones == 1)
        return negate(b, x);
    return ones >> (kept - 1) & 1 ? NO_REGISTER : zero_extend_in_place(b, x, kept - 1);
}

static bool is_only_accessed(const Function *function, Register address)
{
    enum { MOST_USES = 16 };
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

static bool is_small_step(Binary step, Opcode opcode)
{
    return step.opcode == opcode && step.has_constant && fits_signed(step.constant, 9);
}

static bool is_relocated_offset(const Function *function, Register offset)
{
    const Instruction *load = register_def(function, offset);
    if (!function->target->is_relocated_offset || load->opcode != G_LOAD)
        return false;
    const Instruction *address = def_at(function, load, 1);
    return address->opcode == G_GLOBAL_VALUE && address->operands[1].kind == OPERAND_GLOBAL &&
           function->target->is_relocated_offset(address->operands[1].symbol);
}

/* Moves a constant to the outside of an address, where loads and stores add it for nothing. */
Value combine_address(Builder *b, const Instruction *instruction)
{
    Binary address = binary_of(b, instruction);
    if (address.has_constant || bits_of(b, address.y) < bits_of(b, address.x)) /* A short offset wraps. */
        return NO_REGISTER;
    if (is_relocated_offset(b->function, address.y))
        return NO_REGISTER;
    Binary base = source(b, address.x), offset = source(b, address.y), index = {0};
    /* The optimizer spreads the terms of p[end - start - 1] over two additions. */
    if (base.opcode == G_PTR_ADD && type_of(b, base.y) == type_of(b, address.y)) {
        Value difference = cancel_in_sum(b, base.y, address.y);
        if (difference)
            return pointer_add(b, base.x, difference);
    }
    if (offset.opcode == G_SHL && offset.has_constant && offset.constant >= 0 && offset.constant <= 4)
        index = source(b, offset.x);
    bool in_offset = offset.is_private && is_small_step(offset, G_ADD);
    bool in_index = offset.is_private && index.is_private && is_small_step(index, G_ADD);
    bool in_base = base.is_private && is_small_step(base, G_PTR_ADD);
    if ((!in_offset && !in_index && !in_base) || !is_only_accessed(b->function, register_at(instruction, 0)))
        return NO_REGISTER;
    if (in_offset)
        return pointer_add(b, pointer_add(b, address.x, offset.x), offset.y);
    if (in_index)
        return pointer_add(b, pointer_add(b, address.x, shl(b, index.x, offset.y)),
                           shl(b, index.y, offset.y));
    return pointer_add(b, pointer_add(b, base.x, address.y), base.y);
}
