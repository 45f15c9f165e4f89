/* Folds operations on scalar constants, so that a front end can build an initializer as it builds any other
 * expression. What would be poison, undefined or a NaN is left as an instruction. */
#include "ir/builder/builder.h"

#include "mir/semantics/semantics.h"

#include <math.h>

/* Whether the type is float or double, in which the host can compute. */
static bool is_host_float(const IrType *type)
{
    return type->kind == TYPE_FLOAT && (type->number == FLOAT_SINGLE || type->number == FLOAT_DOUBLE);
}

static double float_of(const IrValue *constant)
{
    union {
        uint64_t bits;
        double value;
    } wide = {constant->opcode == IR_FLOAT ? constant->bits.word : 0};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)wide.bits};
    return constant->type->number == FLOAT_SINGLE ? (double)narrow.value : wide.value;
}

static BuiltValue *fold_integers(IrBuilder *ir, const IrValue *value)
{
    bool is_comparison = value->opcode == IR_COMPARE;
    Operation operation = {is_comparison ? G_ICMP : value->operation,
                           0,
                           {(uint32_t)value->type->number},
                           is_comparison ? value->operation : 0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operation.sources[i] = value->operands[i]->bits;
    Domain domain = concrete_domain(arena_of(ir));
    Outcome outcome;
    if (!semantics_of(&domain, &operation, &outcome) || outcome.is_poison.word || outcome.is_undefined.word)
        return NULL;
    BuiltValue *result = gisel_ir_int(ir, type_handle(ir, value->type), 0);
    if (result)
        result->value.bits = outcome.results[0];
    return result;
}

/* The integer is converted once, to the result's own format, since rounding twice can differ. */
static BuiltValue *fold_to_float(IrBuilder *ir, const IrValue *value)
{
    Wide source = value->operands[0]->bits;
    if (source.bits > 64 || (value->operation != G_SITOFP && value->operation != G_UITOFP))
        return NULL;
    bool is_negative = value->operation == G_SITOFP && sign_extend(source.word, source.bits) < 0;
    uint64_t magnitude = is_negative ? 0 - (uint64_t)sign_extend(source.word, source.bits) : source.word;
    double rounded = value->type->number == FLOAT_SINGLE ? (double)(float)magnitude : (double)magnitude;
    return gisel_ir_float(ir, type_handle(ir, value->type), is_negative ? -rounded : rounded);
}

/* A double has over twice the digits of a float, so computing in double and rounding again is exact. */
static BuiltValue *fold_floats(IrBuilder *ir, const IrValue *value)
{
    gisel_ir_type *type = type_handle(ir, value->type);
    double a = float_of(value->operands[0]), b = float_of(value->operands[value->operand_count - 1]), result;
    if (value->opcode ==
        IR_COMPARE) { /* A condition has a bit each for equal, greater, less and unordered. */
        unsigned relation = isunordered(a, b) ? 3 : a < b ? 2 : a > b;
        return gisel_ir_int(ir, type, value->operation >> relation & 1);
    }
    if (value->operation == G_FPTOSI || value->operation == G_FPTOUI) {
        bool is_signed = value->operation == G_FPTOSI;
        double limit = ldexp(1, (int)MIN(value->type->number - is_signed, 63));
        return trunc(a) >= (is_signed ? -limit : 0) && a < limit ? gisel_ir_int(ir, type, (int64_t)a) : NULL;
    }
    switch (value->operation) {
    case G_FADD: result = a + b; break;
    case G_FSUB: result = a - b; break;
    case G_FMUL: result = a * b; break;
    case G_FDIV: result = a / b; break;
    case G_FNEG: result = -a; break;
    case G_FPEXT:
    case G_FPTRUNC: result = a; break;
    default: return NULL;
    }
    return isnan(result) ? NULL : gisel_ir_float(ir, type, result);
}

/* Returns the constant that the instruction computes, or NULL if it must stay an instruction. */
static BuiltValue *fold(IrBuilder *ir, const IrValue *value)
{
    const IrValue *first = value->operands[0];
    if (value->opcode == IR_SELECT)
        return (BuiltValue *)value->operands[first->bits.word ? 1 : 2];
    if (first->opcode != IR_INTEGER)
        return fold_floats(ir, value);
    if (value->type->kind == TYPE_INTEGER)
        return fold_integers(ir, value);
    return is_host_float(value->type) ? fold_to_float(ir, value) : NULL;
}

BuiltValue *ir_fold_or_append(IrBuilder *ir, BuiltValue *node)
{
    if (!node || ir->context.failed)
        return NULL;
    IrValue *value = &node->value;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = value->operands[i];
        bool is_float =
            (operand->opcode == IR_FLOAT || operand->opcode == IR_ZERO) && is_host_float(operand->type);
        if (operand->opcode != IR_INTEGER && !is_float)
            return ir_append(ir, node);
    }
    ir->blamed_instruction = value;
    BuiltValue *folded = ir_check_value(&ir->types, value, NOWHERE) ? fold(ir, value) : NULL;
    if (!folded)
        return ir_append(ir, node);
    folded->is_folded = true;
    return folded;
}
