/* The handlers of the intrinsics that compute on integers, floats and vectors. */
#include "irtranslator/intrinsics.h"

enum { WIDEST_CARRYLESS_PRODUCT = 1024 }; /* The expansion is quadratic in the width. */

/* Builds one generic instruction, whose register sources are the first arguments of the call. */
static void build_opcode(const IntrinsicCall *c, Opcode opcode, int64_t immediate)
{
    const GenericSignature *signature = generic_signature(opcode);
    InstrDesc desc = {.opcode = opcode, .flags = c->call->flags, .immediate = immediate};
    for (uint32_t i = signature->def_count; i < signature->slot_count; i++)
        if (signature->slots[i] <= SLOT_T2)
            desc.source_count++;
    if (opcode_is(opcode, EFFECTS) &&
        text_is(c->arguments[c->argument_count - 1]->text, "!\"fpexcept.ignore\""))
        desc.flags |= FLAG_NOFPEXCEPT;
    build_generic(c->t, desc, c->call->type, c->arguments, c->results);
}

/* The detail is the opcode. If that takes an immediate, the last argument supplies it. */
void intrinsic_generic(const IntrinsicCall *c)
{
    const GenericSignature *signature = generic_signature(c->detail);
    bool has_immediate = signature->slots[signature->slot_count - 1] == SLOT_IMMEDIATE;
    build_opcode(c, c->detail, has_immediate ? (int64_t)constant_argument(c, c->argument_count - 1) : 0);
}

static void build_generic_or_refuse(const IntrinsicCall *c, bool holds, const char *complaint)
{
    if (holds)
        intrinsic_generic(c);
    else
        refuse_intrinsic(c, complaint);
}

static uint32_t result_bits(const IntrinsicCall *c)
{
    return type_element_bits(c->call->type->low);
}

void intrinsic_three_way(const IntrinsicCall *c)
{
    build_generic_or_refuse(c, result_bits(c) >= 2, "needs at least 2 bits for its result");
}

void intrinsic_byte_swap(const IntrinsicCall *c)
{
    build_generic_or_refuse(c, result_bits(c) % 16 == 0, "needs an even number of bytes");
}

void intrinsic_fixed_point(const IntrinsicCall *c)
{
    build_generic_or_refuse(c, constant_argument(c, 2) <= result_bits(c),
                            "has a scale that is larger than its type");
}

void intrinsic_pointer_mask(const IntrinsicCall *c)
{
    build_generic_or_refuse(c, c->arguments[1]->type->low == index_type(c->t, c->call->type->low),
                            "needs a mask as wide as an offset");
}

void intrinsic_count_zeros(const IntrinsicCall *c)
{
    Opcode if_never_zero = c->detail == G_CTLZ ? G_CTLZ_ZERO_UNDEF : G_CTTZ_ZERO_UNDEF;
    build_opcode(c, constant_argument(c, 1) ? if_never_zero : c->detail, 0);
}

/* clmul(x, y) is the exclusive or of x << i over the set bits i of y. */
void intrinsic_carryless_multiply(const IntrinsicCall *c)
{
    Builder *b = &c->t->builder;
    Register x = register_of(c->t, c->arguments[0]), y = register_of(c->t, c->arguments[1]);
    Value product = like(b, x, 0);
    if (result_bits(c) > WIDEST_CARRYLESS_PRODUCT)
        REFUSE(c->t, "this product is wider than the limit of %d bits", WIDEST_CARRYLESS_PRODUCT);
    for (uint32_t i = 0; i < result_bits(c) && !has_failed(c->t); i++) {
        Value is_set = sign_of(b, shl_by(b, y, result_bits(c) - 1 - i));
        product = emit(b, bxor(b, product, band(b, shl_by(b, x, i), is_set)));
    }
    *c->results = emit(b, product);
}

/* llvm.fmuladd may be fused or not, and in software fusing is slower. Unfused, the product is built into the
 * call's result register, so a copy of the call's IrValue names it as an operand of the sum. */
void intrinsic_multiply_add(const IntrinsicCall *c)
{
    const Target *target = c->t->module->target;
    uint32_t bits = type_element_bits(c->call->type->low);
    FeatureSet fused = bits == 32 ? target->float_fma_features : bits == 64 ? target->double_fma_features : 0;
    if (fused && module_has(c->t->module, fused)) {
        InstrDesc whole = {.opcode = G_FMA, .flags = c->call->flags, .source_count = 3};
        build_generic(c->t, whole, c->call->type, c->arguments, c->results);
        return;
    }
    IrValue product = *c->call;
    product.opcode = IR_ARITHMETIC;
    build_opcode(c, G_FMUL, 0);
    InstrDesc sum = {.opcode = G_FADD, .flags = c->call->flags, .source_count = 2};
    build_generic(c->t, sum, c->call->type, (IrValue *const[]){&product, c->arguments[2]}, c->results);
}

/* What stands between the quotes of !"text". */
static Text string_argument(const IntrinsicCall *c, uint32_t index)
{
    Text text = c->arguments[index]->text;
    return text_starts_with(text, "!\"") ? (Text){text.data + 2, text.length - 3} : TEXT("");
}

/* fpext, fptrunc, and llvm.fptrunc.round, whose second argument names a rounding mode. */
void intrinsic_convert_float(const IntrinsicCall *c)
{
    /* In the order of LLVM's numbers for them. */
    static const char *const modes[] = {"round.towardzero", "round.tonearest", "round.upward",
                                        "round.downward", "round.tonearestaway"};
    uint32_t from = type_element_bits(c->arguments[0]->type->low);
    size_t mode = 0;
    while (c->detail == G_INTRINSIC_FPTRUNC_ROUND && mode < COUNT_OF(modes) &&
           !text_is(string_argument(c, 1), modes[mode]))
        mode++;
    if (mode == COUNT_OF(modes))
        refuse_intrinsic(c, "needs a fixed rounding mode");
    else if (c->detail == G_FPEXT ? from >= result_bits(c) : from <= result_bits(c))
        refuse_intrinsic(c, "cannot convert between these types");
    else
        build_opcode(c, c->detail, (int64_t)mode);
}

/* The constrained fcmp and fcmps, whose arguments are (x, y, predicate, exception behaviour). */
void intrinsic_compare_floats(const IntrinsicCall *c)
{
    Condition condition;
    if (!condition_from_name(string_argument(c, 2), true, &condition)) {
        refuse_intrinsic(c, "needs a predicate such as olt");
        return;
    }
    /* As IEEE 754 has it, G_FCMP signals on a quiet NaN if and only if it tests an order. */
    bool tests_order =
        condition != FCMP_OEQ && condition != FCMP_UNE && condition != FCMP_ORD && condition != FCMP_UNO;
    bool must_signal =
        text_starts_with(c->call->operands[0]->symbol->name, "llvm.experimental.constrained.fcmps");
    if (has_float_environment(c->t->module) && tests_order != must_signal &&
        text_is(string_argument(c, 3), "fpexcept.strict"))
        refuse_intrinsic(
            c, "would raise other exceptions than it asks for; test for NaN first, or use fpexcept.ignore");
    else
        build_opcode(c, G_FCMP, condition);
}

static uint32_t argument_lane_count(const IntrinsicCall *c, uint32_t index)
{
    return (uint32_t)c->arguments[index]->type->number;
}

/* Reduces the lanes in order, starting from `start` unless that is NO_REGISTER. */
static void reduce_bfloats(const IntrinsicCall *c, Register start)
{
    const IrValue *vector = c->arguments[c->argument_count - 1];
    const Register *lanes = build_unmerge(&c->t->builder, s16, register_of(c->t, vector));
    for (uint32_t i = 0; lanes && i < vector->type->number; i++)
        start = start ? combine_bfloats(c->t, c->detail, start, lanes[i]) : lanes[i];
    *c->results = start;
}

void intrinsic_reduce(const IntrinsicCall *c)
{
    if (argument_lane_count(c, 0) == 1)
        *c->results = register_of(c->t, c->arguments[0]);
    else if (is_bfloat(c->call->type))
        reduce_bfloats(c, NO_REGISTER);
    else
        intrinsic_generic(c);
}

/* With the flag reassoc the lanes may be reduced in any order, and the start value is applied last. */
void intrinsic_reduce_in_order(const IntrinsicCall *c)
{
    bool adds = c->detail == G_VECREDUCE_SEQ_FADD;
    Opcode step = adds ? G_FADD : G_FMUL;
    if (is_bfloat(c->call->type)) {
        reduce_bfloats(c, register_of(c->t, c->arguments[0]));
        return;
    }
    if (argument_lane_count(c, 1) == 1 || !(c->call->flags & FLAG_REASSOC)) {
        build_opcode(c, argument_lane_count(c, 1) == 1 ? step : c->detail, 0);
        return;
    }
    InstrDesc reduction = {
        .opcode = adds ? G_VECREDUCE_FADD : G_VECREDUCE_FMUL, .flags = c->call->flags, .source_count = 1};
    build_generic(c->t, reduction, c->call->type, c->arguments + 1, c->results);
    *c->results =
        build_binary(&c->t->builder, step, register_of(c->t, c->arguments[0]), *c->results, c->call->flags);
}

/* compress(vector, mask, passthru). With one lane this is a select. */
void intrinsic_compress(const IntrinsicCall *c)
{
    IrValue *const choice[] = {c->arguments[1], c->arguments[0], c->arguments[2]};
    if (argument_lane_count(c, 0) == 1)
        build_generic(c->t, (InstrDesc){.opcode = G_SELECT, .source_count = 3}, c->call->type, choice,
                      c->results);
    else
        intrinsic_generic(c);
}

/* vector.insert(whole, part, first lane) and vector.extract(whole, first lane). */
void intrinsic_subvector(const IntrinsicCall *c)
{
    Builder *b = &c->t->builder;
    bool inserts = c->detail == G_INSERT_SUBVECTOR;
    const IrType *whole = c->arguments[0]->type, *part = inserts ? c->arguments[1]->type : c->call->type;
    uint64_t first = constant_argument(c, c->argument_count - 1);
    if (part->element != whole->element || first % part->number || first >= whole->number ||
        first + part->number > whole->number) {
        refuse_intrinsic(c, "needs a part that lies within the vector, at a multiple of its length");
    } else if (part == whole) {
        *c->results = register_of(c->t, c->arguments[inserts ? 1 : 0]);
    } else if (part->number > 1) {
        intrinsic_generic(c);
    } else {
        Value index = constant(b, index_type(c->t, module_pointer_type(c->t->module)), (int64_t)first);
        Register vector = register_of(c->t, c->arguments[0]);
        *c->results = emit(b, inserts ? term(b, G_INSERT_VECTOR_ELT, whole->low, 0, vector,
                                             register_of(c->t, c->arguments[1]), index)
                                      : term(b, G_EXTRACT_VECTOR_ELT, part->low, 0, vector, index, 0));
    }
}

/* Builds a shuffle of the first and the last argument, whose mask is `start + i / 2 * step + i % 2 *
 * odd_step` for lane i. */
static Register permute(const IntrinsicCall *c, const IrType *type, int32_t start, int32_t step,
                        int32_t odd_step)
{
    int32_t *mask = ARENA_ARRAY(&c->t->function->arena, int32_t, type->number);
    if (!mask)
        return NO_REGISTER;
    for (int32_t i = 0; i < (int32_t)type->number; i++)
        mask[i] = start + i / 2 * step + i % 2 * odd_step;
    Register first = register_of(c->t, c->arguments[0]);
    return build_shuffle(c->t, type, first, register_of(c->t, c->arguments[c->argument_count - 1]), mask);
}

static bool is_half_of(const IntrinsicCall *c, const IrType *half, const IrType *whole)
{
    bool holds = half->element == whole->element && 2 * half->number == whole->number;
    if (!holds)
        refuse_intrinsic(c, "needs one vector that is twice as long as the two others");
    return holds;
}

/* The mask is n - 1, n - 2, ..., 0, for n lanes. */
void intrinsic_reverse(const IntrinsicCall *c)
{
    *c->results = permute(c, c->call->type, (int32_t)argument_lane_count(c, 0) - 1, -2, -1);
}

/* The mask is 0, n, 1, n + 1, ..., for two vectors of n lanes. */
void intrinsic_interleave(const IntrinsicCall *c)
{
    if (is_half_of(c, c->arguments[0]->type, c->call->type))
        *c->results = permute(c, c->call->type, 0, 1, (int32_t)argument_lane_count(c, 0));
}

/* The masks are 0, 2, 4, ... and 1, 3, 5, ... */
void intrinsic_deinterleave(const IntrinsicCall *c)
{
    for (int32_t i = 0; i < 2 && is_half_of(c, c->call->type->fields[i], c->arguments[0]->type); i++)
        c->results[i] = permute(c, c->call->type->fields[i], i, 4, 2);
}

/* If the detail is 1 or the offset is negative, the offset counts from the end of the first vector. */
void intrinsic_splice(const IntrinsicCall *c)
{
    int64_t offset, count = argument_lane_count(c, 0);
    if (!ir_is_integer(c->arguments[2], &offset) || offset < -count || offset > count) {
        refuse_intrinsic(c, "needs a constant offset within the vector");
        return;
    }
    IntrinsicCall pair = *c;
    pair.argument_count = 2;
    int64_t start = c->detail || offset < 0 ? count - MAX(offset, -offset) : offset;
    *c->results = permute(&pair, c->call->type, (int32_t)start, 2, 1);
}

/* Lane i is base + i < limit, without wrapping. */
void intrinsic_active_lanes(const IntrinsicCall *c)
{
    Builder *b = &c->t->builder;
    const IrType *type = c->call->type;
    Value *lanes = ARENA_ARRAY(c->t->scratch, Value, type->number);
    if (!ir_is_boolean(type->element) || c->arguments[0]->type->kind != TYPE_INTEGER)
        refuse_intrinsic(c, "is called with the wrong types");
    if (has_failed(c->t))
        return;
    Register base = register_of(c->t, c->arguments[0]), limit = register_of(c->t, c->arguments[1]);
    Value room = resize(b, G_ZEXT, scalar_type(MAX(bits_of(b, base), 32)), binary(b, G_USUBSAT, limit, base));
    for (uint64_t i = 0; i < type->number; i++)
        lanes[i] = compare_with(b, ICMP_UGT, room, (int64_t)i);
    *c->results = build_merge(b, type->low, lanes, type->number);
}

void intrinsic_step_vector(const IntrinsicCall *c)
{
    const IrType *type = c->call->type;
    Value *lanes = ARENA_ARRAY(c->t->scratch, Value, type->number);
    if (!lanes)
        return;
    for (uint64_t i = 0; i < type->number; i++)
        lanes[i] = constant(&c->t->builder, type_element(type->low), (int64_t)i);
    *c->results = build_merge(&c->t->builder, type->low, lanes, type->number);
}
