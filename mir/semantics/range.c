/* The semantics of operations whose exact result may not fit: high products, averages, overflow, saturation
 * and fixed point. Each computes the exact result in enough bits, and then truncates, tests or clamps it. */
#include "mir/semantics/terms.h"

/* Saturates `exact`, which is signed and wider than `bits`. The minimum is ~maximum for either signedness. */
static Bits clamped(Domain *d, Bits exact, uint32_t bits, bool is_signed)
{
    Bits most = d->literal(d, wide_low_mask(d->arena, bits, is_signed ? bits - 1 : bits));
    Bits nearest_bound = choose(d, sign_of(d, exact), inverted(d, most), most);
    return choose(d, outgrows(d, exact, bits, is_signed), nearest_bound, resized(d, exact, bits, false));
}

/* Extends x by one bit, so that its value is kept when it is read as signed. */
static Bits as_signed(Domain *d, Bits x, bool is_signed)
{
    return resized(d, x, x.bits + 1, is_signed);
}

/* The exact result of a binary operation, as a signed number even if the sources are unsigned. */
static Bits signed_result(Domain *d, Primitive primitive, const Operation *operation, bool is_signed)
{
    Bits x = as_signed(d, operation->sources[0], is_signed),
         y = as_signed(d, operation->sources[1], is_signed);
    return exactly(d, primitive, x, y, true);
}

/* Sets the wrapped result and the overflow bit. G_UADDE and its like also take a carry or borrow. */
static void overflowing(Domain *d, Primitive primitive, const Operation *operation, bool is_signed,
                        Outcome *outcome)
{
    Bits x = operation->sources[0], exact = exactly(d, primitive, x, operation->sources[1], is_signed);
    if (shared_opcodes[operation->opcode].signature == SIGNATURE_CARRY)
        exact = apply(d, primitive, exact, resized(d, is_set(d, operation->sources[2]), exact.bits, false));
    outcome->results[0] = resized(d, exact, x.bits, false);
    outcome->results[1] = resized(d, outgrows(d, exact, x.bits, is_signed), operation->result_bits[1], false);
}

static Bits average(Domain *d, Bits x, Bits y, bool is_signed, bool rounds_up)
{
    Bits sum = exactly(d, BITS_ADD, x, y, is_signed);
    return field(d, plus(d, sum, number(d, sum.bits, rounds_up)), 1, x.bits);
}

static Bits saturating_shift(Domain *d, Bits x, Bits amount, bool is_signed, Outcome *outcome)
{
    poison_if(d, outcome, reaches(d, amount, x.bits));
    Bits wide = resized(d, x, 2 * x.bits + 1, is_signed);
    return clamped(d, apply(d, BITS_SHIFT_LEFT, wide, resized(d, amount, wide.bits, false)), x.bits,
                   is_signed);
}

static uint32_t scale_of(const Operation *operation)
{
    return (uint32_t)MIN((uint64_t)operation->immediate, operation->sources[0].bits);
}

/* floor(x * y / 2^scale) */
static Bits fixed_product(Domain *d, const Operation *operation, bool is_signed)
{
    Bits product = signed_result(d, BITS_MULTIPLY, operation, is_signed);
    return apply(d, BITS_SHIFT_RIGHT_SIGNED, product, number(d, product.bits, scale_of(operation)));
}

/* floor(x * 2^scale / y). For a negative quotient, floor(-a / b) is -((a + b - 1) / b). */
static Bits fixed_quotient(Domain *d, const Operation *operation, bool is_signed, Outcome *outcome)
{
    uint32_t scale = scale_of(operation), bits = operation->sources[0].bits + scale + 2;
    Bits x = resized(d, operation->sources[0], bits, is_signed);
    Bits y = resized(d, operation->sources[1], bits, is_signed);
    outcome->is_undefined = is_zero(d, y);
    Bits is_negative = sign_of(d, apply(d, BITS_XOR, x, y)), divisor = magnitude(d, y);
    Bits dividend = apply(d, BITS_SHIFT_LEFT, magnitude(d, x), number(d, bits, scale));
    dividend = choose(d, is_negative, plus(d, dividend, minus(d, divisor, number(d, bits, 1))), dividend);
    return negated_if(d, is_negative, apply(d, BITS_DIVIDE, dividend, divisor));
}

static Bits poison_on_overflow(Domain *d, Bits exact, uint32_t bits, bool is_signed, Outcome *outcome)
{
    poison_if(d, outcome, outgrows(d, exact, bits, is_signed));
    return resized(d, exact, bits, false);
}

bool semantics_of_range(Domain *d, const Operation *operation, Outcome *outcome)
{
    Bits x = operation->sources[0], y = operation->sources[1];
    uint32_t bits = operation->result_bits[0];
    bool is_signed = opcode_is(operation->opcode, SIGNED);
    Bits *result = &outcome->results[0];
    switch (operation->opcode) {
    case G_UMULH:
    case G_SMULH: *result = field(d, exactly(d, BITS_MULTIPLY, x, y, is_signed), bits, bits); break;
    case G_ABDU:
    case G_ABDS: *result = field(d, magnitude(d, exactly(d, BITS_SUBTRACT, x, y, is_signed)), 0, bits); break;
    case G_UAVGFLOOR:
    case G_SAVGFLOOR: *result = average(d, x, y, is_signed, false); break;
    case G_UAVGCEIL:
    case G_SAVGCEIL: *result = average(d, x, y, is_signed, true); break;

    case G_UADDO:
    case G_SADDO:
    case G_UADDE:
    case G_SADDE: overflowing(d, BITS_ADD, operation, is_signed, outcome); break;
    case G_USUBO:
    case G_SSUBO:
    case G_USUBE:
    case G_SSUBE: overflowing(d, BITS_SUBTRACT, operation, is_signed, outcome); break;
    case G_UMULO:
    case G_SMULO: overflowing(d, BITS_MULTIPLY, operation, is_signed, outcome); break;

    case G_TRUNC_SSAT_S: *result = clamped(d, x, bits, true); break;
    case G_TRUNC_SSAT_U: *result = clamped(d, x, bits, false); break;
    case G_TRUNC_USAT_U: *result = clamped(d, as_signed(d, x, false), bits, false); break;
    case G_UADDSAT:
    case G_SADDSAT:
        *result = clamped(d, signed_result(d, BITS_ADD, operation, is_signed), bits, is_signed);
        break;
    case G_USUBSAT:
    case G_SSUBSAT:
        *result = clamped(d, signed_result(d, BITS_SUBTRACT, operation, is_signed), bits, is_signed);
        break;
    case G_USHLSAT:
    case G_SSHLSAT: *result = saturating_shift(d, x, y, is_signed, outcome); break;

    case G_UMULFIX:
    case G_SMULFIX:
        *result = poison_on_overflow(d, fixed_product(d, operation, is_signed), bits, is_signed, outcome);
        break;
    case G_UMULFIXSAT:
    case G_SMULFIXSAT: *result = clamped(d, fixed_product(d, operation, is_signed), bits, is_signed); break;
    case G_UDIVFIX:
    case G_SDIVFIX:
        *result =
            poison_on_overflow(d, fixed_quotient(d, operation, is_signed, outcome), bits, is_signed, outcome);
        break;
    case G_UDIVFIXSAT:
    case G_SDIVFIXSAT:
        *result = clamped(d, fixed_quotient(d, operation, is_signed, outcome), bits, is_signed);
        break;
    default: return false;
    }
    return true;
}
