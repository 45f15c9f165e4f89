/* Maps IR values to virtual registers, and builds the values that have none: constants, the addresses of
 * static allocas, and deferred insertions. */
#include "irtranslator/translator.h"

Wide copy_to_function(Translator *t, Wide bits)
{
    if (bits.bits <= 64 || !bits.words)
        return bits;
    return wide_from_words(&t->function->arena, bits.bits, bits.words, wide_word_count(bits));
}

static NEVER_INLINE Register build_vector_constant(Translator *t, const IrValue *value)
{
    uint64_t count = value->type->number;
    Register *lanes = ARENA_ARRAY(t->scratch, Register, count);
    if (!lanes)
        return NO_REGISTER;
    for (uint64_t i = 0; i < count; i++)
        lanes[i] = i && value->opcode == IR_SPLAT ? lanes[0] : register_of(t, value->operands[i]);
    return build_merge(&t->builder, value->type->low, lanes, count);
}

static NEVER_INLINE Register build_deferred_vector(Translator *t, const IrValue *insertion)
{
    uint32_t count = (uint32_t)insertion->type->number;
    Register *lanes = ARENA_ARRAY(t->scratch, Register, count);
    if (lanes)
        extract_parts(t, insertion, 0, count, lanes);
    return has_failed(t) ? NO_REGISTER : build_merge(&t->builder, insertion->type->low, lanes, count);
}

static NEVER_INLINE Register build_block_address(Translator *t, const IrValue *value)
{
    const Label *label = arena_duplicate(&t->function->arena, &value->label, sizeof value->label);
    Operand operand = {.kind = OPERAND_BLOCK_ADDRESS, .offset = 0, .label = label};
    return label ? build_address(&t->builder, value->type->low, operand) : NO_REGISTER;
}

static NEVER_INLINE Register build_expression(Translator *t, const IrValue *value)
{
    Register result = NO_REGISTER;
    translate_operation(t, value, &result);
    return result;
}

/* The rare cases are not inlined here, so that the common ones save few registers. */
Register build_value(Translator *t, const IrValue *value)
{
    Builder *b = &t->builder;
    Type type = value->type->low;
    switch (value->opcode) {
    case IR_INTEGER: return build_wide_constant(b, type, copy_to_function(t, value->bits));
    case IR_FLOAT:
        return build_float_constant(b, (FloatFormat)value->type->number, copy_to_function(t, value->bits));
    case IR_ZERO: return build_constant(b, type, 0);
    case IR_UNDEF: return build_undefined(b, type);
    case IR_GLOBAL:
        if (value->symbol->is_thread_local && !t->module->target->convention->thread_pointer)
            REFUSE(t, "@%.*s is thread-local, and %s has no thread pointer; make it a plain global",
                   TEXT_FORMAT(value->symbol->spelling), t->module->target->name);
        return build_address(b, type, global_operand(value->symbol));
    case IR_BLOCK_ADDRESS: return build_block_address(t, value);
    case IR_AGGREGATE:
    case IR_SPLAT: return build_vector_constant(t, value);
    case IR_CALLBR: return value_from_asm_register(t, type, t->bindings[value->id].reg);
    case IR_ALLOCA:
        if (!ir_is_static_alloca(value))
            return t->bindings[value->id].reg;
        return build_address(b, type, index_operand(OPERAND_STACK, t->bindings[value->id].frame_object));
    default:
        return is_deferred_insertion(value) ? build_deferred_vector(t, value) : build_expression(t, value);
    }
}

static Register build_leaf(Translator *t, const IrValue *aggregate, uint32_t index)
{
    Type type = aggregate->type->leaves[index].type->low;
    switch (aggregate->opcode) {
    case IR_ZERO: return build_constant(&t->builder, type, 0);
    case IR_BYTES: return build_constant(&t->builder, type, aggregate->text.data[index]);
    case IR_CALLBR: return value_from_asm_register(t, type, t->bindings[aggregate->id].leaves[index]);
    default: return build_undefined(&t->builder, type);
    }
}

static void build_leaves(Translator *t, const IrValue *value, Register *leaves)
{
    if (!ir_is_aggregate(value->type)) {
        leaves[0] = register_of(t, value);
    } else if (is_deferred_insertion(value)) {
        extract_parts(t, value, 0, value->type->leaf_count, leaves);
    } else if (value->opcode == IR_AGGREGATE) {
        for (uint32_t i = 0; i < value->operand_count; i++) {
            build_leaves(t, value->operands[i], leaves);
            leaves += value->operands[i]->type->leaf_count;
        }
    } else if (value->is_constant && ir_is(value, IR_MAY_BE_CONSTANT)) {
        translate_operation(t, value, leaves);
    } else {
        for (uint32_t i = 0; i < value->type->leaf_count; i++)
            leaves[i] = build_leaf(t, value, i);
    }
}

const Register *build_all_leaves(Translator *t, const IrValue *value)
{
    Register *leaves = arena_allocate(t->scratch, value->type->leaf_count * sizeof *leaves);
    if (!leaves)
        return NULL;
    if (ir_is_aggregate(value->type))
        build_leaves(t, value, memset(leaves, 0, value->type->leaf_count * sizeof *leaves));
    else
        *leaves = build_value(t, value);
    return leaves;
}
