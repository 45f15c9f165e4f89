/* The semantics of arithmetic, comparisons, casts, pointer operations, reductions and atomicrmw. */
#include "mir/function.h"
#include "mir/semantics/terms.h"

static Bits condition_holds(Domain *d, Condition condition, Bits x, Bits y)
{
    bool is_signed = condition_is_signed(condition);
    switch (condition_unsigned(condition)) {
    case ICMP_EQ: return equals(d, x, y);
    case ICMP_NE: return differs(d, x, y);
    case ICMP_ULT: return less(d, x, y, is_signed);
    case ICMP_UGT: return less(d, y, x, is_signed);
    case ICMP_UGE: return inverted(d, less(d, x, y, is_signed));
    default: return inverted(d, less(d, y, x, is_signed));
    }
}

static Bits signs_differ(Domain *d, Bits x, Bits y)
{
    return sign_of(d, apply(d, BITS_XOR, x, y));
}

/* An addition, subtraction or multiplication, which is poison if it wraps despite nuw or nsw. */
static Bits wrapping(Domain *d, Primitive primitive, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0], y = operation->sources[1];
    if (operation->flags & FLAG_NUW)
        poison_if(d, outcome, outgrows(d, exactly(d, primitive, x, y, false), x.bits, false));
    if (operation->flags & FLAG_NSW)
        poison_if(d, outcome, outgrows(d, exactly(d, primitive, x, y, true), x.bits, true));
    return apply(d, primitive, x, y);
}

/* The quotient rounds towards zero, and the remainder has the sign of the dividend. */
static void divide(Domain *d, const Operation *operation, bool is_signed, Outcome *outcome)
{
    Bits x = operation->sources[0], y = operation->sources[1];
    Bits dividend = is_signed ? magnitude(d, x) : x, divisor = is_signed ? magnitude(d, y) : y;
    Bits quotient = apply(d, BITS_DIVIDE, dividend, divisor);
    Bits remainder = apply(d, BITS_REMAINDER, dividend, divisor);
    outcome->is_undefined = is_zero(d, y);
    if (operation->flags & FLAG_EXACT)
        poison_if(d, outcome, is_set(d, remainder));
    if (is_signed) {
        Bits is_negative = signs_differ(d, x, y);
        Bits is_too_large = both(d, inverted(d, is_negative), sign_of(d, quotient)); /* INT_MIN / -1 */
        outcome->is_undefined = either(d, outcome->is_undefined, is_too_large);
        quotient = negated_if(d, is_negative, quotient);
        remainder = negated_if(d, sign_of(d, x), remainder);
    }
    outcome->results[0] = operation->opcode == G_SREM || operation->opcode == G_UREM ? remainder : quotient;
    outcome->results[1] = remainder;
}

static Bits truncated(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0];
    uint32_t bits = operation->result_bits[0];
    if (operation->flags & FLAG_NUW)
        poison_if(d, outcome, outgrows(d, x, bits, false));
    if (operation->flags & FLAG_NSW)
        poison_if(d, outcome, outgrows(d, x, bits, true));
    return resized(d, x, bits, false);
}

/* G_PTR_ADD. For nusw, the pointer counts as unsigned and the offset as signed. */
static Bits pointer_sum(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits pointer = operation->sources[0], offset = resized(d, operation->sources[1], pointer.bits, true);
    Bits sum = plus(d, pointer, offset), went_down = less(d, sum, pointer, false);
    if (operation->flags & FLAG_NUW)
        poison_if(d, outcome, went_down);
    if (operation->flags & FLAG_NUSW)
        poison_if(d, outcome, differs(d, went_down, sign_of(d, offset)));
    return sum;
}

/* G_SCMP and G_UCMP: -1, 0 or 1 as x is less than, equal to or greater than y. */
static Bits three_way(Domain *d, Bits x, Bits y, uint32_t bits, bool is_signed)
{
    Bits is_greater = resized(d, less(d, y, x, is_signed), bits, false);
    return choose(d, less(d, x, y, is_signed), number(d, bits, -1), is_greater);
}

/* A G_ASSERT_* hint gives its source, or poison if the asserted fact is false. */
static Bits asserted(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0];
    uint64_t immediate = (uint64_t)operation->immediate;
    if (operation->opcode == G_ASSERT_ALIGN && immediate > 1)
        poison_if(d, outcome, is_set(d, field(d, x, 0, floor_log2(immediate))));
    if (operation->opcode != G_ASSERT_ALIGN && immediate && immediate < x.bits)
        poison_if(d, outcome, outgrows(d, x, (uint32_t)immediate, operation->opcode == G_ASSERT_SEXT));
    return x;
}

bool semantics_of(Domain *d, const Operation *operation, Outcome *outcome)
{
    Opcode opcode = operation->opcode;
    Bits x = operation->sources[0], y = operation->sources[1];
    uint32_t bits = operation->result_bits[0];
    Bits *result = &outcome->results[0];
    outcome->is_poison = outcome->is_undefined = number(d, 1, 0);
    switch (opcode) {
    case G_ADD: *result = wrapping(d, BITS_ADD, operation, outcome); break;
    case G_SUB: *result = wrapping(d, BITS_SUBTRACT, operation, outcome); break;
    case G_MUL: *result = wrapping(d, BITS_MULTIPLY, operation, outcome); break;
    case G_AND: *result = both(d, x, y); break;
    case G_XOR: *result = apply(d, BITS_XOR, x, y); break;
    case G_OR:
        *result = either(d, x, y);
        if (operation->flags & FLAG_DISJOINT)
            poison_if(d, outcome, is_set(d, both(d, x, y)));
        break;
    case G_UDIV:
    case G_UREM:
    case G_UDIVREM: divide(d, operation, false, outcome); break;
    case G_SDIV:
    case G_SREM:
    case G_SDIVREM: divide(d, operation, true, outcome); break;
    case G_ABS: *result = magnitude(d, x); break;
    case G_UMIN:
    case G_SMIN: *result = choose(d, less(d, x, y, opcode == G_SMIN), x, y); break;
    case G_UMAX:
    case G_SMAX: *result = choose(d, less(d, x, y, opcode == G_SMAX), y, x); break;

    case G_ICMP:
        *result = resized(d, condition_holds(d, (Condition)operation->immediate, x, y), bits, false);
        if (operation->flags & FLAG_SAMESIGN)
            poison_if(d, outcome, signs_differ(d, x, y));
        break;
    case G_UCMP:
    case G_SCMP: *result = three_way(d, x, y, bits, opcode == G_SCMP); break;
    case G_SELECT: *result = choose(d, is_zero(d, x), operation->sources[2], y); break;

    case G_TRUNC: *result = truncated(d, operation, outcome); break;
    case G_SEXT: *result = resized(d, x, bits, true); break;
    case G_ZEXT:
        *result = resized(d, x, bits, false);
        if (operation->flags & FLAG_NNEG)
            poison_if(d, outcome, sign_of(d, x));
        break;
    case G_ANYEXT:
        *result = bits > x.bits ? joined(d, d->junk(d, bits - x.bits), x) : resized(d, x, bits, false);
        break;
    case G_SEXT_INREG:
        *result = resized(d, resized(d, x, (uint32_t)operation->immediate, false), bits, true);
        break;
    case G_PTRTOINT:
    case G_INTTOPTR:
    case G_ADDRSPACE_CAST: *result = resized(d, x, bits, false); break;
    case G_PTR_ADD: *result = pointer_sum(d, operation, outcome); break;
    /* A mask that is narrower than the pointer is extended with ones. */
    case G_PTRMASK: *result = both(d, x, inverted(d, resized(d, inverted(d, y), bits, false))); break;

    case G_IMPLICIT_DEF: *result = d->junk(d, bits); break;
    case G_FREEZE: /* The caller stops the poison of the source. */
    case G_CONSTANT_FOLD_BARRIER: *result = x; break;
    case G_ASSERT_SEXT:
    case G_ASSERT_ZEXT:
    case G_ASSERT_ALIGN: *result = asserted(d, operation, outcome); break;
    default: return semantics_of_bits(d, operation, outcome) || semantics_of_range(d, operation, outcome);
    }
    return true;
}

/* Each binary opcode, with the reduction and the atomicrmw that apply it; 0 where there is none. */
// clang-format off
static const struct {
    Opcode binary, reduction, atomic;
} combinations[] = {
    {G_ADD,      G_VECREDUCE_ADD,      G_ATOMICRMW_ADD},
    {G_SUB,      0,                    G_ATOMICRMW_SUB},
    {G_MUL,      G_VECREDUCE_MUL,      0},
    {G_AND,      G_VECREDUCE_AND,      G_ATOMICRMW_AND},
    {G_OR,       G_VECREDUCE_OR,       G_ATOMICRMW_OR},
    {G_XOR,      G_VECREDUCE_XOR,      G_ATOMICRMW_XOR},
    {G_SMAX,     G_VECREDUCE_SMAX,     G_ATOMICRMW_MAX},
    {G_SMIN,     G_VECREDUCE_SMIN,     G_ATOMICRMW_MIN},
    {G_UMAX,     G_VECREDUCE_UMAX,     G_ATOMICRMW_UMAX},
    {G_UMIN,     G_VECREDUCE_UMIN,     G_ATOMICRMW_UMIN},
    {G_USUBSAT,  0,                    G_ATOMICRMW_USUB_SAT},
    {G_FADD,     G_VECREDUCE_FADD,     G_ATOMICRMW_FADD},
    {G_FADD,     G_VECREDUCE_SEQ_FADD, 0},
    {G_FSUB,     0,                    G_ATOMICRMW_FSUB},
    {G_FMUL,     G_VECREDUCE_FMUL,     0},
    {G_FMUL,     G_VECREDUCE_SEQ_FMUL, 0},
    {G_FMAXNUM,  G_VECREDUCE_FMAX,     G_ATOMICRMW_FMAX},
    {G_FMINNUM,  G_VECREDUCE_FMIN,     G_ATOMICRMW_FMIN},
    {G_FMAXIMUM, G_VECREDUCE_FMAXIMUM, G_ATOMICRMW_FMAXIMUM},
    {G_FMINIMUM, G_VECREDUCE_FMINIMUM, G_ATOMICRMW_FMINIMUM},
};
// clang-format on

Opcode combining_opcode(Opcode opcode)
{
    for (size_t i = 0; opcode && i < COUNT_OF(combinations); i++)
        if (combinations[i].reduction == opcode || combinations[i].atomic == opcode)
            return combinations[i].binary;
    return 0;
}

Bits semantics_of_combining(Domain *d, Opcode opcode, Bits old, Bits operand)
{
    Bits zero = number(d, old.bits, 0), one = number(d, old.bits, 1);
    switch (opcode) {
    case G_ATOMICRMW_XCHG: return operand;
    case G_ATOMICRMW_NAND: return inverted(d, both(d, old, operand));
    case G_ATOMICRMW_UINC_WRAP: return choose(d, less(d, old, operand, false), plus(d, old, one), zero);
    case G_ATOMICRMW_UDEC_WRAP:
        return choose(d, either(d, is_zero(d, old), less(d, operand, old, false)), operand,
                      minus(d, old, one));
    case G_ATOMICRMW_USUB_COND: return choose(d, less(d, old, operand, false), old, minus(d, old, operand));
    default: break;
    }
    Operation step = {
        .opcode = combining_opcode(opcode), .result_bits = {old.bits}, .sources = {old, operand}};
    Outcome outcome;
    return semantics_of(d, &step, &outcome) ? outcome.results[0] : old;
}

uint32_t poison_flags_of(Opcode opcode)
{
    switch (opcode) {
    case G_ADD:
    case G_SUB:
    case G_MUL:
    case G_SHL:
    case G_TRUNC: return FLAG_NUW | FLAG_NSW;
    case G_UDIV:
    case G_SDIV:
    case G_LSHR:
    case G_ASHR: return FLAG_EXACT;
    case G_OR: return FLAG_DISJOINT;
    case G_ZEXT: return FLAG_NNEG;
    case G_ICMP: return FLAG_SAMESIGN;
    case G_PTR_ADD: return FLAG_NUW | FLAG_NUSW;
    default: return 0;
    }
}
