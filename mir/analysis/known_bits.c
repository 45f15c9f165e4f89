/* Known zero bits and known sign bits of generic virtual registers. Each query walks a few levels up the
 * definitions, and nothing is cached. */
#include "mir/analysis/known_bits.h"

/* The depth bounds the recursion, and the work to about 2^depth instructions. A PHI is examined only if it
 * has at most three inputs (a result and three pairs of operands), and its inputs only one level deep. */
enum { MAX_DEPTH = 5, MAX_PHI_OPERANDS = 7 };

static inline bool has_constant_amount(const Function *function, const Instruction *shift, uint32_t bits,
                                       uint32_t *amount)
{
    int64_t value;
    if (!is_constant(function, register_at(shift, 2), &value) || value < 0 || value >= bits)
        return false;
    *amount = (uint32_t)value;
    return true;
}

/* What the definition of `reg` tells without a look at its sources. */
static inline uint64_t nonzero_bits_of_leaf(const Function *function, const Instruction *def, Register reg)
{
    switch (def->opcode) {
    case G_ICMP:
    case G_FCMP: return 1;
    case G_ZEXTLOAD: return low_mask(type_bits(def->access->type));
    case G_CTLZ:
    case G_CTTZ:
    case G_CTPOP: return mask_through_highest(type_bits(type_at(function, def, 1)));
    default: break;
    }
    if (register_at(def, 0) == reg)
        return UINT64_MAX;
    const GenericSignature *signature = generic_signature(def->opcode); /* A second result may be a flag. */
    return signature == &generic_signatures[SIGNATURE_OVERFLOW] ||
                   signature == &generic_signatures[SIGNATURE_CARRY]
               ? 1
               : UINT64_MAX;
}

/* What `def` tells of its result `reg`, from the bits of its sources. */
static uint64_t nonzero_bits_of_result(const Function *function, const Instruction *def, Register reg,
                                       uint64_t demanded, unsigned depth);

/* Only the `demanded` bits of the answer mean anything. A source is not visited if it cannot change those. */
static inline uint64_t nonzero_bits_of(const Function *function, Register reg, uint64_t demanded,
                                       unsigned depth)
{
    const VirtualRegister *info = register_info(function, reg);
    if (!demanded || !is_small_scalar(info->type))
        return UINT64_MAX;
    const Instruction *def = info->def;
    uint64_t all = UINT64_MAX >> (64 - type_element_bits(info->type));
    if (!def)
        return all;
    if (def->opcode == G_CONSTANT)
        return def->operands[1].wide.word;
    bool has_sources = depth && (instruction_is(def, LANEWISE | HINT) || def->opcode == G_PHI);
    return all & (has_sources ? nonzero_bits_of_result(function, def, reg, demanded & all, depth)
                              : nonzero_bits_of_leaf(function, def, reg));
}

static uint64_t nonzero_bits_of_result(const Function *function, const Instruction *def, Register reg,
                                       uint64_t demanded, unsigned depth)
{
#define SOURCE(position, wanted) nonzero_bits_of(function, register_at(def, position), wanted, depth - 1)
    uint32_t amount;
    uint64_t ones = 0;
    uint32_t bits = type_element_bits(register_type(function, reg));
    switch (def->opcode) {
    case G_AND: ones = SOURCE(2, demanded); return ones & SOURCE(1, demanded & ones);
    case G_OR:
    case G_XOR:
    case G_SELECT:
        ones = SOURCE(def->operand_count - 1, demanded);
        return ones | SOURCE(def->operand_count - 2, demanded & ~ones);
    case G_SHL:
        return has_constant_amount(function, def, bits, &amount) ? SOURCE(1, demanded >> amount) << amount
                                                                 : UINT64_MAX;
    case G_LSHR:
        return has_constant_amount(function, def, bits, &amount)
                   ? SOURCE(1, demanded << amount) >> amount
                   : mask_through_highest(SOURCE(1, UINT64_MAX));
    case G_UDIV: return mask_through_highest(SOURCE(1, UINT64_MAX));
    case G_UREM:
        return mask_through_highest(SOURCE(1, UINT64_MAX)) & mask_through_highest(SOURCE(2, UINT64_MAX));
    case G_ZEXT:
    case G_TRUNC: return SOURCE(1, demanded);
    case G_ASSERT_ZEXT: return low_mask((uint64_t)def->operands[2].immediate);
    case G_PHI:
        if (def->operand_count > MAX_PHI_OPERANDS)
            return UINT64_MAX;
        for (uint32_t i = 1; i < def->operand_count; i += 2)
            ones |= nonzero_bits_of(function, register_at(def, i), demanded & ~ones, MIN(depth - 1, 1));
        return ones;
    default: return nonzero_bits_of_leaf(function, def, reg);
    }
#undef SOURCE
}

uint64_t nonzero_bits(const Function *function, Register reg)
{
    return nonzero_bits_of(function, reg, UINT64_MAX, MAX_DEPTH);
}

bool may_have_bits(const Function *function, Register reg, uint64_t mask)
{
    return nonzero_bits_of(function, reg, mask, MAX_DEPTH) & mask;
}

static uint32_t leading_zeros(uint64_t value, uint32_t bits)
{
    return value ? bits - 1 - floor_log2(value) : bits;
}

static uint32_t sign_bits_of(const Function *function, Register reg, unsigned depth)
{
#define SOURCE(position) sign_bits_of(function, register_at(def, position), depth - 1)
    Type type = register_type(function, reg);
    if (!is_small_scalar(type) || !depth)
        return 1;
    uint32_t bits = type_element_bits(type), amount, count = 1;
    const Instruction *def = register_def(function, reg);
    switch (def->opcode) {
    case G_CONSTANT: {
        int64_t value = sign_extend(def->operands[1].wide.word, bits);
        return leading_zeros((uint64_t)(value < 0 ? ~value : value), bits);
    }
    case G_ADD: /* Nothing is known of these common opcodes, so nonzero_bits_of need not be asked. */
    case G_SUB:
    case G_MUL:
    case G_LOAD:
    case COPY: return 1;
    case G_SEXT: return SOURCE(1) + bits - type_bits(type_at(function, def, 1));
    case G_SEXTLOAD: return bits - type_bits(def->access->type) + 1;
    case G_SEXT_INREG:
    case G_ASSERT_SEXT: return bits - (uint32_t)def->operands[2].immediate + 1;
    case G_ASHR:
        count = SOURCE(1) + (has_constant_amount(function, def, bits, &amount) ? amount : 0);
        return MIN(count, bits);
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_SELECT: { /* The result has at least the sign bits that the last two sources share. */
        uint32_t first = SOURCE(def->operand_count - 2);
        uint32_t second = first > 1 ? SOURCE(def->operand_count - 1) : 1;
        count = MIN(first, second);
        break;
    }
    default: break;
    }
    uint32_t zeros = leading_zeros(nonzero_bits_of(function, reg, UINT64_MAX, depth), bits);
    return MAX(count, zeros);
#undef SOURCE
}

uint32_t known_sign_bits(const Function *function, Register reg)
{
    return sign_bits_of(function, reg, MAX_DEPTH);
}
