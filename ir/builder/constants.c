/* The builder's constants: numbers, aggregates, strings, block addresses and inline assembly. */
#include "ir/builder/builder.h"

#include "support/limits.h"

#include <math.h>

static BuiltValue *new_constant(IrBuilder *ir, IrOpcode opcode, IrType *type, size_t capacity)
{
    BuiltValue *node = ir_lay_out(&ir->types, type, NOWHERE) ? ir_new_node(ir, opcode, type, capacity) : NULL;
    if (node)
        node->value.is_constant = true;
    return node;
}

BuiltValue *ir_finish_constant(IrBuilder *ir, BuiltValue *node)
{
    node->value.is_constant = true;
    node->function = NULL;
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        node->depth = MAX(node->depth, ((BuiltValue *)node->value.operands[i])->depth + 1);
    if (node->depth >= LIMIT_NESTING)
        return ir_misuse(ir, "a constant is nested deeper than the limit of %d", LIMIT_NESTING);
    return ir_check_value(&ir->types, &node->value, NOWHERE) ? node : NULL;
}

/* Returns the scalar type, or the element type of a vector, which must be of this kind. NULL after an
 * error. */
static IrType *lane_type(IrBuilder *ir, gisel_ir_type *handle, IrTypeKind kind, const char *call)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, handle, call))
        return NULL;
    IrType *type = type_behind(handle), *lane = type->kind == TYPE_VECTOR ? type->element : type;
    if (lane->kind != kind)
        return ir_misuse(ir, "%s needs %s type, not %s", call,
                         kind == TYPE_INTEGER ? "an integer" : "a floating-point",
                         ir_type_name(&ir->types, type));
    return ir_require_value(&ir->types, type, NOWHERE) ? lane : NULL;
}

/* A scalar constant with these bits, or a splat of it if `handle` is a vector type. */
static BuiltValue *number(IrBuilder *ir, gisel_ir_type *handle, IrType *lane, Wide bits)
{
    BuiltValue *scalar = new_constant(ir, lane->kind == TYPE_INTEGER ? IR_INTEGER : IR_FLOAT, lane, 0);
    if (!scalar)
        return NULL;
    scalar->value.bits = bits;
    if (type_behind(handle) == lane)
        return scalar;
    BuiltValue *splat = new_constant(ir, IR_SPLAT, type_behind(handle), 1);
    if (splat)
        splat->value.operands[splat->value.operand_count++] = &scalar->value;
    return splat;
}

gisel_ir_value *gisel_ir_int(gisel_ir *ir, gisel_ir_type *type, int64_t value)
{
    IrType *lane = lane_type(ir, type, TYPE_INTEGER, __func__);
    if (!lane)
        return NULL;
    unsigned bits = (unsigned)lane->number;
    if (!fits_signed(value, bits) && (uint64_t)value > low_mask(bits))
        return ir_misuse(ir, "%lld does not fit i%u", (long long)value, bits);
    return number(ir, type, lane, wide_from_signed(arena_of(ir), bits, value));
}

gisel_ir_value *gisel_ir_wide_int(gisel_ir *ir, gisel_ir_type *type, const uint64_t *words, size_t count)
{
    IrType *lane = lane_type(ir, type, TYPE_INTEGER, __func__);
    if (!lane || !ir_accept_list(ir, words, count, __func__))
        return NULL;
    Wide bits = wide_from_words(arena_of(ir), (uint32_t)lane->number, words, count);
    for (size_t i = 0; i < count; i++)
        if (wide_word(bits, i) != words[i])
            return ir_misuse(ir, "the words do not fit i%u", bits.bits);
    return number(ir, type, lane, bits);
}

/* The bits of the nearest IEEE half, with ties to even: 11 significant bits, and no steps finer than 2^-24.
 * From 65520 up a number rounds to infinity, which is 0x7c00. A quiet NaN is 0x7e00. */
static uint64_t half_bits(double magnitude)
{
    if (isnan(magnitude) || magnitude >= 65520)
        return isnan(magnitude) ? 0x7e00 : 0x7c00;
    int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    double steps = ldexp(magnitude, 10 - exponent);
    return ((uint64_t)(exponent + 14) << 10) + (uint64_t)(steps - remainder(steps, 1));
}

/* The same number as an IEEE quad: a sign, 15 bits of exponent with a bias of 16383, and 112 bits of
 * fraction. */
static Wide quad_bits(Arena *arena, double value)
{
    uint64_t words[2] = {0, (uint64_t)!!signbit(value) << 63};
    if (!isfinite(value)) {
        /* The exponent is all ones, and a quiet NaN also has the top bit of the fraction. */
        words[1] |= (uint64_t)(isnan(value) ? 0x7fff8 : 0x7fff0) << 44;
    } else if (value != 0) {
        int exponent = ilogb(value);
        uint64_t fraction = (uint64_t)ldexp(fabs(value), 52 - exponent) & low_mask(52);
        words[0] = fraction << 60;
        words[1] |= (uint64_t)(exponent + 16383) << 48 | fraction >> 4;
    }
    return wide_from_words(arena, 128, words, 2);
}

static Wide float_bits(Arena *arena, FloatFormat format, double value)
{
    union {
        double as_double;
        float as_float;
        uint64_t long_word;
        uint32_t word;
    } pun = {value};
    switch (format) {
    case FLOAT_HALF: return (Wide){16, .word = (signbit(value) ? 0x8000U : 0) | half_bits(fabs(value))};
    case FLOAT_SINGLE: pun.as_float = (float)value; return (Wide){32, .word = pun.word};
    case FLOAT_DOUBLE: return (Wide){64, .word = pun.long_word};
    default: return quad_bits(arena, value);
    }
}

gisel_ir_value *gisel_ir_float(gisel_ir *ir, gisel_ir_type *type, double value)
{
    IrType *lane = lane_type(ir, type, TYPE_FLOAT, __func__);
    return lane ? number(ir, type, lane, float_bits(arena_of(ir), (FloatFormat)lane->number, value)) : NULL;
}

gisel_ir_value *gisel_ir_zero(gisel_ir *ir, gisel_ir_type *type)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, type, __func__))
        return NULL;
    return type_behind(type)->kind == TYPE_INTEGER ? gisel_ir_int(ir, type, 0)
                                                   : new_constant(ir, IR_ZERO, type_behind(type), 0);
}

gisel_ir_value *gisel_ir_poison(gisel_ir *ir, gisel_ir_type *type)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, type, __func__))
        return NULL;
    BuiltValue *node = new_constant(ir, IR_UNDEF, type_behind(type), 0);
    if (node)
        node->value.is_poison = true;
    return node;
}

bool ir_accept_constant(IrBuilder *ir, const BuiltValue *value, const IrType *type, const char *call)
{
    if (!ir_accept_value(ir, value, call))
        return false;
    if (!value->value.is_constant)
        ir_misuse(ir, "%s needs a constant, and %%%.*s is none", call, TEXT_FORMAT(value->value.name));
    else if (value->value.type != type)
        ir_misuse(ir, "%s expected a constant of type %s, but got one of type %s", call,
                  ir_type_name(&ir->types, type), ir_type_name(&ir->types, value->value.type));
    return !ir->context.failed;
}

gisel_ir_value *gisel_ir_aggregate(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *const *members,
                                   size_t count)
{
    if (!ir_begin(ir) || !ir_accept_type(ir, type, __func__) ||
        !ir_accept_list(ir, (const void *)members, count, __func__))
        return NULL;
    IrType *whole = type_behind(type);
    if (!ir_has_members(whole) || ir_member_count(whole) != count)
        return ir_misuse(ir, "%s is no struct, array or vector of %zu members",
                         ir_type_name(&ir->types, whole), count);
    BuiltValue *node = new_constant(ir, count ? IR_AGGREGATE : IR_ZERO, whole, count);
    for (size_t i = 0; node && i < count; i++) {
        if (!ir_accept_constant(ir, members[i], ir_member_type(whole, i), __func__))
            return NULL;
        node->value.operands[node->value.operand_count++] = &members[i]->value;
    }
    return node ? ir_finish_constant(ir, node) : NULL;
}

gisel_ir_value *gisel_ir_bytes(gisel_ir *ir, const void *bytes, size_t count)
{
    gisel_ir_type *type = gisel_ir_array_type(ir, gisel_ir_int_type(ir, 8), count);
    BuiltValue *node = type && ir_accept_list(ir, bytes, count, __func__)
                           ? new_constant(ir, IR_BYTES, type_behind(type), 0)
                           : NULL;
    if (node)
        node->value.text = text_copy(arena_of(ir), (Text){bytes, count});
    return node;
}

gisel_ir_value *gisel_ir_string(gisel_ir *ir, const char *string)
{
    if (!ir_begin(ir) || !ir_accept_string(ir, string, __func__))
        return NULL;
    BuiltValue *bytes = gisel_ir_bytes(ir, string, strlen(string) + 1);
    BuiltValue *global = gisel_ir_global(ir, NULL, gisel_ir_type_of(ir, bytes));
    gisel_ir_set_initializer(ir, global, bytes);
    gisel_ir_set_attribute(ir, global, GISEL_IR_CONSTANT);
    gisel_ir_set_alignment(ir, global, 1);
    return global;
}

gisel_ir_value *gisel_ir_blockaddress(gisel_ir *ir, gisel_ir_block *block)
{
    if (!ir_begin(ir) || !ir_accept_block(ir, block, __func__))
        return NULL;
    BuiltValue *node = new_constant(ir, IR_BLOCK_ADDRESS, ir_pointer_type(&ir->types, 0), 0);
    if (node)
        node->value.label = (Label){&block->function->symbol, block->block.label.name};
    block->block.label.use_count++;
    block->block.is_address_taken = true;
    return node;
}

gisel_ir_value *gisel_ir_asm(gisel_ir *ir, gisel_ir_type *type, const char *text, const char *constraints)
{
    if (!ir_begin(ir) || !ir_accept_function_type(ir, type, __func__))
        return NULL;
    IrInlineAsm assembly = {.text = text_copy(arena_of(ir), text_of(text)), .has_side_effects = true};
    assembly.constraints = text_copy(arena_of(ir), text_of(constraints));
    const IrInlineAsm *kept = arena_duplicate(arena_of(ir), &assembly, sizeof assembly);
    BuiltValue *node = ir_new_node(ir, IR_INLINE_ASM, ir_pointer_type(&ir->types, 0), 0);
    if (node) {
        node->value.assembly = kept;
        node->value.pointee = type_behind(type);
    }
    return node;
}
