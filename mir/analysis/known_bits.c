#include "mir/analysis/known_bits.h"

/* The depth bounds the recursion, and the work to 2^depth instructions. */
enum { DEPTH = 5, MOST_PHI_OPERANDS = 7 };

static bool is_small_scalar(Type type)
{
    return type_is_scalar(type) && type_bits(type) <= 64;
}

static bool shift_amount(const Function *function, const Instruction *shift, uint32_t bits, uint32_t *amount)
{
    int64_t value;
    if (!is_constant(function, register_at(shift, 2), &value) || value < 0 || value >= bits)
        return false;
    *amount = (uint32_t)value;
    return true;
}

/* All bits up to the highest of `ones`. */
static uint64_t up_to(uint64_t ones)
{
    return ones ? low_mask(floor_log2(ones) + 1) : 0;
}

static uint64_t ones_of(const Function *function, Register reg, unsigned depth);

static uint64_t ones_of_result(const Function *function, const Instruction *def, uint32_t bits,
                               unsigned depth)
{
#define SOURCE(position) ones_of(function, register_at(def, position), depth - 1)
    uint32_t amount;
    uint64_t ones = 0;
    switch (def->opcode) {
    case G_AND: return SOURCE(1) & SOURCE(2);
    case G_OR:
    case G_XOR: ones = SOURCE(1); return ones == low_mask(bits) ? ones : ones | SOURCE(2);
    case G_SELECT: return SOURCE(2) | SOURCE(3);
    case G_SHL: return shift_amount(function, def, bits, &amount) ? SOURCE(1) << amount : UINT64_MAX;
    case G_LSHR: return shift_amount(function, def, bits, &amount) ? SOURCE(1) >> amount : up_to(SOURCE(1));
    case G_UDIV: return up_to(SOURCE(1));
    case G_UREM: return up_to(SOURCE(1)) & up_to(SOURCE(2));
    case G_ZEXT:
    case G_TRUNC: return SOURCE(1);
    case G_ASSERT_ZEXT: return low_mask((uint64_t)def->operands[2].immediate);
    case G_PHI:
        if (def->operand_count > MOST_PHI_OPERANDS)
            return UINT64_MAX;
        for (uint32_t i = 1; i < def->operand_count && ones != low_mask(bits); i += 2)
            ones |= ones_of(function, register_at(def, i), MIN(depth - 1, 1));
        return ones;
    default: return UINT64_MAX;
    }
#undef SOURCE
}

static uint64_t ones_of(const Function *function, Register reg, unsigned depth)
{
    Type type = register_type(function, reg);
    if (!is_small_scalar(type))
        return UINT64_MAX;
    uint32_t bits = type_bits(type);
    const Instruction *def = register_def(function, reg);
    switch (def->opcode) {
    case G_CONSTANT: return def->operands[1].wide.word;
    case G_ICMP:
    case G_FCMP: return 1;
    case G_ZEXTLOAD: return low_mask(type_bits(def->access->type));
    case G_CTLZ:
    case G_CTTZ:
    case G_CTPOP: return low_mask(bits) & up_to(type_bits(type_at(function, def, 1)));
    default: break;
    }
    if (generic_signature(def->opcode)->def_count == 2) {
        bool is_flag = generic_signature(def->opcode) == &generic_signatures[SIGNATURE_OVERFLOW] ||
                       generic_signature(def->opcode) == &generic_signatures[SIGNATURE_CARRY];
        return is_flag && register_at(def, 1) == reg ? 1 : low_mask(bits);
    }
    return low_mask(bits) & (depth ? ones_of_result(function, def, bits, depth) : UINT64_MAX);
}

uint64_t nonzero_bits(const Function *function, Register reg)
{
    return ones_of(function, reg, DEPTH);
}

static uint32_t sign_bits_of(const Function *function, Register reg, unsigned depth)
{
#define SOURCE(position) sign_bits_of(function, register_at(def, position), depth - 1)
    Type type = register_type(function, reg);
    if (!is_small_scalar(type) || !depth)
        return 1;
    uint32_t bits = type_bits(type), amount, count = 1;
    const Instruction *def = register_def(function, reg);
    int64_t value;
    if (is_constant(function, reg, &value))
        return value == 0 || value == -1 ? bits
                                         : bits - 1 - floor_log2((uint64_t)(value < 0 ? ~value : value));
    switch (def->opcode) {
    case G_SEXT: return SOURCE(1) + bits - type_bits(type_at(function, def, 1));
    case G_SEXTLOAD: return bits - type_bits(def->access->type) + 1;
    case G_SEXT_INREG:
    case G_ASSERT_SEXT: return bits - (uint32_t)def->operands[2].immediate + 1;
    case G_ASHR:
        count = SOURCE(1) + (shift_amount(function, def, bits, &amount) ? amount : 0);
        return MIN(count, bits);
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_SELECT:
        count = SOURCE(def->operand_count - 2);
        amount = count > 1 ? SOURCE(def->operand_count - 1) : 1;
        count = MIN(count, amount);
        break;
    default: break;
    }
    uint64_t ones = ones_of(function, reg, depth);
    uint32_t zeros = ones ? bits - 1 - floor_log2(ones) : bits;
    return MAX(count, zeros);
#undef SOURCE
}

uint32_t known_sign_bits(const Function *function, Register reg)
{
    return sign_bits_of(function, reg, DEPTH);
}
