/* Builds generic instructions on IR values, with special care for floating-point formats. An LLT has a size
 * but no format, and the legalizer takes each size for the IEEE format. So bfloat, which is the upper half of
 * a float, is computed here in float, and x86_fp80 and ppc_fp128 are refused. */
#include "irtranslator/translator.h"

void check_float_format(Translator *t, const IrType *type, Opcode opcode)
{
    if (has_float_format(type, FLOAT_X87) || has_float_format(type, FLOAT_DOUBLE_DOUBLE))
        REFUSE(t, "arithmetic on %s is not supported; use double or fp128", ir_type_name(t->types, type));
    else if (is_bfloat(type) && (!opcode_is(opcode, LANEWISE) || opcode == G_INTRINSIC_FPTRUNC_ROUND))
        REFUSE(t, "%.*s on bfloat is not supported; convert to float first",
               TEXT_FORMAT(shared_opcodes[opcode].name));
}

static Register extend_bfloat(Translator *t, Register value)
{
    Builder *b = &t->builder;
    return emit(b, shl_by(b, convert(b, G_ANYEXT, type_with_element_bits(type_of(b, value), 32), value), 16));
}

static Register round_to_bfloat(Translator *t, Register value)
{
    Builder *b = &t->builder;
    Type type = type_of(b, value);
    uint32_t bits = type_element_bits(type);
    Register *lanes = build_unmerge(b, type_element(type), value);
    if (!lanes)
        return NO_REGISTER;
    static const char *const routines[] = {"__truncsfbf2", "__truncdfbf2", "__trunctfbf2"};
    const char *name = routines[bits / 64]; /* From 32, 64 or 128 bits. */
    module_need_routine(t->module, name);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        lanes[i] = build_library_call(t, name, s16, lanes[i]);
    return build_merge(b, type_with_element(type, s16), lanes, type_lanes(type));
}

/* An integer is converted to bfloat by way of float, and rounding twice must give what rounding once would.
 * So the low bits that a float cannot hold are replaced by a sticky bit just above them, which is set if any
 * of them was. */
static Register round_to_odd(Builder *b, Register x, bool is_signed)
{
    enum { KEPT_BITS = 22 }; /* With the sticky bit, these fit a float's 24-bit significand. */
    if (bits_of(b, x) <= KEPT_BITS)
        return x;
    Value magnitude = bor(b, is_signed ? bxor(b, x, sign_of(b, x)) : x, like(b, x, 1));
    Value lost = lshr_by(b, lshr(b, like(b, x, -1), unary(b, G_CTLZ_ZERO_UNDEF, magnitude)), KEPT_BITS);
    return emit(b, band(b, bor(b, x, add(b, band(b, x, lost), lost)), bnot(b, lost)));
}

/* a * b + c in double, such that rounding the result to bfloat is the only rounding that counts. The product
 * has 16 bits, and is exact. An addend far below the product can only break a tie, but the sum would lose it,
 * so it is raised to 2^-30 of the product, where the sum is exact. */
static Register fuse_bfloats(Builder *b, const Register floats[3])
{
    enum { FRACTION_BITS = 52, LOWEST_ADDEND = 30 };
    Type type = type_with_element_bits(type_of(b, floats[0]), 64);
    Value product =
        binary(b, G_FMUL, convert(b, G_FPEXT, type, floats[0]), convert(b, G_FPEXT, type, floats[1]));
    Value addend = convert(b, G_FPEXT, type, floats[2]), magnitude = unary(b, G_FABS, addend);
    Value least =
        sub(b, unary(b, G_FABS, product), like(b, product, (int64_t)LOWEST_ADDEND << FRACTION_BITS));
    Value raised = binary(b, G_FCOPYSIGN, binary(b, G_SMAX, magnitude, least), addend);
    return emit(
        b, binary(b, G_FADD, product, choose(b, compare_with(b, ICMP_EQ, magnitude, 0), addend, raised)));
}

/* Builds an instruction with one or two results. */
static void build_results(Translator *t, InstrDesc desc, const Type *types, uint32_t count, Register *results)
{
    if (count == 1) {
        desc.type = types[0];
        results[0] = build_from_desc(&t->builder, &desc);
        return;
    }
    Pair pair = build_pair(&t->builder, desc.opcode, types[0], types[1], desc.sources[0], desc.sources[1],
                           NO_REGISTER);
    results[0] = pair.first;
    results[1] = pair.second;
}

/* Extends bfloat sources to float, and rounds bfloat results back. An operation that only changes the sign
 * bit needs neither. */
static void build_floating(Translator *t, InstrDesc desc, const IrType *type, IrValue *const *sources,
                           Register *results)
{
    bool only_sets_sign = desc.opcode == G_FNEG || desc.opcode == G_FABS || desc.opcode == G_FCOPYSIGN;
    for (uint32_t i = 0; i < desc.source_count; i++) {
        check_float_format(t, sources[i]->type, desc.opcode);
        if (is_bfloat(sources[i]->type) && !only_sets_sign)
            desc.sources[i] = extend_bfloat(t, desc.sources[i]);
    }
    if (is_bfloat(type) && (desc.opcode == G_SITOFP || desc.opcode == G_UITOFP))
        desc.sources[0] = round_to_odd(&t->builder, desc.sources[0], desc.opcode == G_SITOFP);
    uint32_t working_bits = desc.opcode == G_FPTRUNC ? bits_of(&t->builder, desc.sources[0]) : 32;
    Type types[2] = {0};
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        const IrType *leaf = type->leaves[i].type;
        check_float_format(t, leaf, desc.opcode);
        bool is_widened = is_bfloat(leaf) && !only_sets_sign;
        types[i] = is_widened ? type_with_element_bits(leaf->low, working_bits) : leaf->low;
    }
    if ((desc.opcode == G_FPEXT || desc.opcode == G_FPTRUNC) &&
        types[0] == type_of(&t->builder, desc.sources[0]))
        results[0] = desc.sources[0];
    else if (is_bfloat(type) && (desc.opcode == G_FMA || desc.opcode == G_STRICT_FMA))
        results[0] = fuse_bfloats(&t->builder, desc.sources);
    else
        build_results(t, desc, types, type->leaf_count, results);
    for (uint32_t i = 0; i < type->leaf_count && !has_failed(t); i++)
        if (types[i] != type->leaves[i].type->low)
            results[i] = round_to_bfloat(t, results[i]);
}

void build_generic(Translator *t, InstrDesc desc, const IrType *type, IrValue *const *sources,
                   Register *results)
{
    for (uint32_t i = 0; i < desc.source_count; i++)
        desc.sources[i] = register_of(t, sources[i]);
    if (opcode_is(desc.opcode, FLOATING)) {
        build_floating(t, desc, type, sources, results);
    } else {
        Type types[] = {type->leaves[0].type->low, type->leaves[type->leaf_count - 1].type->low};
        build_results(t, desc, types, type->leaf_count, results);
    }
}

Register combine_bfloats(Translator *t, Opcode opcode, Register x, Register y)
{
    static const struct {
        Opcode step, update, reduction;
    } steps[] = {
        {G_FADD, G_ATOMICRMW_FADD, G_VECREDUCE_SEQ_FADD},
        {G_FSUB, G_ATOMICRMW_FSUB},
        {G_FMUL, .reduction = G_VECREDUCE_SEQ_FMUL},
        {G_FMAXNUM, G_ATOMICRMW_FMAX, G_VECREDUCE_FMAX},
        {G_FMINNUM, G_ATOMICRMW_FMIN, G_VECREDUCE_FMIN},
        {G_FMAXIMUM, G_ATOMICRMW_FMAXIMUM, G_VECREDUCE_FMAXIMUM},
        {G_FMINIMUM, G_ATOMICRMW_FMINIMUM, G_VECREDUCE_FMINIMUM},
    };
    size_t i = 0;
    while (i + 1 < COUNT_OF(steps) && steps[i].update != opcode && steps[i].reduction != opcode)
        i++;
    x = extend_bfloat(t, x);
    y = extend_bfloat(t, y);
    return round_to_bfloat(t, build_binary(&t->builder, steps[i].step, x, y, 0));
}
