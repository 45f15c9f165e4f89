/* Lowering, widening and narrowing of floating-point opcodes. */
#include "legalizer/actions/floats.h"

unsigned float_type_indices(Opcode opcode)
{
    switch (opcode) {
    case G_FCOPYSIGN:
    case G_FPEXT:
    case G_FPTRUNC:
    case G_INTRINSIC_FPTRUNC_ROUND: return TYPE_0 | TYPE_1;
    case G_SITOFP:
    case G_UITOFP: return TYPE_0;
    default: return shared_opcodes[opcode].widening == WIDENING_FLOAT ? TYPE_0 : TYPE_1;
    }
}

bool has_float_formats(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    unsigned indices = float_type_indices(instruction->opcode);
    return (!(indices & TYPE_0) || fraction_bits(query.types[0])) &&
           (!(indices & TYPE_1) || fraction_bits(query.types[1]));
}

Opcode non_strict_opcode(Opcode opcode)
{
    switch (opcode) {
    case G_STRICT_FADD: return G_FADD;
    case G_STRICT_FSUB: return G_FSUB;
    case G_STRICT_FMUL: return G_FMUL;
    case G_STRICT_FDIV: return G_FDIV;
    case G_STRICT_FREM: return G_FREM;
    case G_STRICT_FMA: return G_FMA;
    case G_STRICT_FSQRT: return G_FSQRT;
    case G_STRICT_FLDEXP: return G_FLDEXP;
    default: return opcode;
    }
}

/* modf(x) is x - trunc(x) with the sign of x, and zero for an infinity. */
static bool lower_modf(Legalizer *legalizer, Instruction *instruction, Value x)
{
    Builder *b = &legalizer->builder;
    Value whole = unary(b, G_INTRINSIC_TRUNC, x);
    Value is_infinite = compare(b, ICMP_EQ, float_magnitude(b, x), float_infinity(b, type_of(b, x)));
    Value fraction = choose(b, is_infinite, like(b, x, 0), binary(b, G_FSUB, x, whole));
    return replace_results(legalizer, instruction, (Value[]){binary(b, G_FCOPYSIGN, fraction, x), whole}, 2);
}

/* powi(x, n) = pow(x, (float)n), except for the sign: a large n rounds to an even float, so the parity must
 * come from the integer. */
static Value integer_power(Builder *b, Value x, Value exponent)
{
    Value power = binary(b, G_FPOW, x, convert(b, G_SITOFP, type_of(b, x), exponent));
    /* Truncating to s1 leaves the lowest bit. */
    Value is_odd = resize(b, G_ZEXT, type_of_condition(type_of(b, x)), exponent);
    return binary(b, G_FCOPYSIGN, power, choose(b, is_odd, x, like(b, x, 0)));
}

/* Returns the instruction's result in terms of other floating-point opcodes, or else of integer opcodes.
 * Returns NO_REGISTER if neither is possible. */
static Value lowered_value(Builder *b, const Instruction *instruction, const Operands *operands)
{
    Value x = operands->sources[0], y = operands->sources[1];
    Type type = operands->results[0];
    Opcode opcode = instruction->opcode;
    switch (opcode) {
    case G_FSUB: return binary(b, G_FADD, x, unary(b, G_FNEG, y));
    case G_FMAD: return binary(b, G_FADD, binary(b, G_FMUL, x, y), operands->sources[2]);
    case G_FPOWI: return integer_power(b, x, spread(b, type, y));
    case G_FRINT:
    case G_FNEARBYINT: return unary(b, G_INTRINSIC_ROUNDEVEN, x);
    case G_INTRINSIC_LRINT:
    case G_INTRINSIC_LLRINT: return convert(b, G_FPTOSI, type, unary(b, G_FRINT, x));
    case G_LROUND:
    case G_LLROUND: return convert(b, G_FPTOSI, type, unary(b, G_INTRINSIC_ROUND, x));
    case G_FPEXT: /* From half to double or quad, by way of single. */
        return bits_of(b, x) < 32 && type_element_bits(type) > 32
                   ? convert(b, G_FPEXT, type, convert(b, G_FPEXT, type_with_element(type, s32), x))
                   : NO_REGISTER;
    case G_FPTOSI:
    case G_FPTOUI: return integer_from_float_bits(b, type, x, opcode == G_FPTOSI, false);
    case G_FPTOSI_SAT:
    case G_FPTOUI_SAT: return integer_from_float_bits(b, type, x, opcode == G_FPTOSI_SAT, true);
    case G_SITOFP:
    case G_UITOFP: return float_bits_from_integer(b, type, x, opcode == G_SITOFP);
    default: return float_operation_in_bits(b, instruction);
    }
}

bool lower_float_constant(Legalizer *legalizer, Instruction *instruction)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return replace_with(legalizer, instruction,
                        build_wide_constant(&legalizer->builder, type, instruction->operands[1].wide));
}

bool lower_float(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Opcode opcode = instruction->opcode;
    bool needs_only_sign_bit = opcode == G_FNEG || opcode == G_FABS || opcode == G_FCOPYSIGN;
    if (!needs_only_sign_bit && !has_float_formats(b->function, instruction))
        return false;
    if (non_strict_opcode(opcode) != opcode) {
        instruction_set_opcode(b->function, instruction, non_strict_opcode(opcode));
        return true;
    }
    Operands operands = operands_of(b->function, instruction);
    Value x = operands.sources[0];
    if (opcode == G_FMODF)
        return lower_modf(legalizer, instruction, x);
    if (opcode == G_FSINCOS)
        return replace_results(legalizer, instruction, (Value[]){unary(b, G_FSIN, x), unary(b, G_FCOS, x)},
                               2);
    Value result = lowered_value(b, instruction, &operands);
    return result && replace_with(legalizer, instruction, result);
}

/* Widens the integer of a conversion, or an exponent. A saturating conversion saturates to the wide type, and
 * again when it is truncated. */
static bool widen_integer_operand(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    switch (instruction->opcode) {
    case G_FPTOSI_SAT: return convert_operands(legalizer, instruction, TYPE_0, type, 0, G_TRUNC_SSAT_S);
    case G_FPTOUI_SAT: return convert_operands(legalizer, instruction, TYPE_0, type, 0, G_TRUNC_USAT_U);
    case G_UITOFP: return convert_operands(legalizer, instruction, TYPE_1, type, G_ZEXT, 0);
    default: return convert_operands(legalizer, instruction, 1U << index, type, G_SEXT, G_TRUNC);
    }
}

/* Computes in a wider format, and rounds the result. For + - * / and the square root this double rounding is
 * harmless if the wide significand has at least 2p + 2 bits, where p is the narrow precision (Figueroa, "When
 * is double rounding innocuous?", 1995). Each IEEE format meets this bound for the next narrower format. */
bool widen_float(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    if (!(float_type_indices(instruction->opcode) >> index & 1))
        return widen_integer_operand(legalizer, instruction, index, type);
    if (!fraction_bits(type) || !has_float_formats(b->function, instruction))
        return false;
    Operands operands = operands_of(b->function, instruction);
    Value x = operands.sources[0];
    Type result = operands.results[0];
    switch (non_strict_opcode(instruction->opcode)) {
    case G_FNEG: /* A conversion would change the bits of a NaN, or the class of a subnormal. */
    case G_FABS:
    case G_FCOPYSIGN:
    case G_IS_FPCLASS:
    case G_FMINNUM_IEEE:
    case G_FMAXNUM_IEEE:
    case G_FMAD: return lower_float(legalizer, instruction);
    case G_FMA:
        /* Double rounding can change an FMA's result. It is harmless only for half computed in double or
         * wider: half's exponent range is so small that the wide sum keeps any addend that could break a
         * tie. */
        if (type_element_bits(result) > 16)
            return false;
        type = scalar_type(MAX(type_element_bits(type), 64));
        break;
    case G_SITOFP:
    case G_UITOFP:
        /* Avoid double rounding: widen only if every integer that is inexact in the wide format overflows the
         * narrow format anyway. */
        if (bits_of(b, x) > fraction_bits(type) + 1 && exponent_bias(result) > fraction_bits(type))
            return lower_float(legalizer, instruction);
        break;
    case G_FPEXT:
        if (index == 1 && type_element_bits(type) >= type_element_bits(result))
            return false;
        break;
    case G_FPTRUNC:
    case G_INTRINSIC_FPTRUNC_ROUND:
        if (index == 0)
            return false;
        break;
    default: break;
    }
    return convert_operands(legalizer, instruction, 1U << index, type, G_FPEXT, G_FPTRUNC);
}

/* Only integer operands can be narrowed, and only where no result changes. Anything else is lowered. */
bool narrow_float(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Opcode opcode = non_strict_opcode(instruction->opcode);
    Type format = type_at(legalizer->function, instruction, 1);
    uint32_t bits = type_element_bits(type);
    /* Scaling by 2^(4 * bias) overflows any nonzero number, and by its inverse underflows any finite one. So
     * the exponent may saturate to a type that holds 4 * bias. */
    if (opcode == G_FLDEXP && index == 1)
        return fraction_bits(format) && (uint64_t)exponent_bias(format) * 4 <= low_mask(bits - 1) &&
               convert_operands(legalizer, instruction, TYPE_1, type, G_TRUNC_SSAT_S, 0);
    /* Every finite number of the format must fit the narrow integer. */
    if ((opcode == G_FPTOSI || opcode == G_FPTOUI) && index == 0 && fraction_bits(format) &&
        exponent_bias(format) + 1 < bits)
        return convert_operands(legalizer, instruction, TYPE_0, type, 0,
                                opcode == G_FPTOSI ? G_SEXT : G_ZEXT);
    return lower_float(legalizer, instruction);
}
