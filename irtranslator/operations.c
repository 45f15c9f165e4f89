/* Translates the pure operations: arithmetic, casts, compares, and the operations on vectors and aggregates.
 * MIR has no vector of one lane, and uses a scalar instead. */
#include "irtranslator/translator.h"

static Register build_floating_operation(Translator *t, const IrValue *value, Opcode opcode,
                                         int64_t immediate)
{
    Register result = NO_REGISTER;
    InstrDesc desc = {.opcode = opcode,
                      .flags = value->flags,
                      .immediate = immediate,
                      .source_count = value->operand_count};
    build_generic(t, desc, value->type, value->operands, &result);
    return result;
}

/* Builds the one generic instruction for an arithmetic operation, a cast or a compare. Only floating point
 * needs the checks and conversions of build_generic. */
static ALWAYS_INLINE Register build_plain(Translator *t, const IrValue *value, Opcode opcode,
                                          int64_t immediate)
{
    if (opcode_is(opcode, FLOATING))
        return build_floating_operation(t, value, opcode, immediate);
    Register x = register_of(t, value->operands[0]);
    Register y = value->operand_count > 1 ? register_of(t, value->operands[1]) : NO_REGISTER;
    return build_from_desc(
        &t->builder,
        &(InstrDesc){opcode, value->flags, value->type->low, immediate, value->operand_count, {x, y}});
}

static NEVER_INLINE Register translate_cast(Translator *t, const IrValue *cast)
{
    Builder *b = &t->builder;
    const IrValue *source = cast->operands[0];
    Type from = source->type->low, to = cast->type->low;
    switch (cast->operation) {
    case G_BITCAST:
        /* This is how LLVM's constant hoisting asks that a constant stay in a register. */
        if (source->opcode == IR_INTEGER && source->type == cast->type)
            return build_unary(b, G_CONSTANT_FOLD_BARRIER, to, register_of(t, source));
        return build_reinterpret(b, to, register_of(t, source));
    case G_PTRTOINT: {
        Type integer = type_with_element_bits(from, type_element_bits(from));
        return emit(b, resize(b, G_ZEXT, to, convert(b, G_PTRTOINT, integer, register_of(t, source))));
    }
    case G_INTTOPTR: {
        Type integer = type_with_element_bits(to, type_element_bits(to));
        return build_unary(b, G_INTTOPTR, to, resize(b, G_ZEXT, integer, register_of(t, source)));
    }
    default: return build_plain(t, cast, cast->operation, 0);
    }
}

Register translate_compare(Translator *t, const IrValue *compare)
{
    Condition condition = compare->operation;
    if (condition == FCMP_FALSE || condition == FCMP_TRUE)
        return build_constant(&t->builder, compare->type->low, condition == FCMP_TRUE ? -1 : 0);
    return build_plain(t, compare, condition <= FCMP_TRUE ? G_FCMP : G_ICMP, condition);
}

/* Only integer compares are repeated: a floating-point compare may become a costly library call. */
Register condition_of(Translator *t, const IrValue *value)
{
    if (value->opcode != IR_COMPARE || value->is_constant || value->operation <= FCMP_TRUE ||
        value->type->kind == TYPE_VECTOR || t->blocks[value->block->index].block == t->builder.block)
        return register_of(t, value);
    ARRAY_PUSH(t->scratch, t->maybe_dead, register_of(t, value));
    return translate_compare(t, value);
}

static NEVER_INLINE void translate_select(Translator *t, const IrValue *select, Register *results)
{
    const Register *if_true = leaves_of(t, select->operands[1]);
    const Register *if_false = leaves_of(t, select->operands[2]);
    Register condition = condition_of(t, select->operands[0]);
    for (uint32_t i = 0; if_true && if_false && i < select->type->leaf_count; i++) {
        Type type = select->type->leaves[i].type->low;
        results[i] = build_from_desc(
            &t->builder,
            &(InstrDesc){G_SELECT, select->flags, type, 0, 3, {condition, if_true[i], if_false[i]}});
    }
}

/* Translates an extractelement or an insertelement. */
static NEVER_INLINE Register translate_lane(Translator *t, const IrValue *value)
{
    Builder *b = &t->builder;
    bool inserts = value->opcode == IR_INSERTELEMENT;
    const IrValue *vector = value->operands[0], *index = value->operands[value->operand_count - 1];
    if (vector->type->number == 1)
        return register_of(t, value->operands[inserts ? 1 : 0]);
    if (index->opcode == IR_INTEGER && !is_constant_lane(index, vector->type))
        return build_undefined(b, value->type->low);
    if (index->opcode == IR_INTEGER && !inserts && has_many_parts(vector->type)) {
        Register lane = NO_REGISTER;
        extract_parts(t, vector, (uint32_t)wide_word(index->bits, 0), 1, &lane);
        return lane;
    }
    Register whole = register_of(t, vector);
    Register lane = inserts ? register_of(t, value->operands[1]) : NO_REGISTER;
    Value position = resize(b, G_ZEXT, index_type(t, module_pointer_type(t->module)), register_of(t, index));
    return emit(b, inserts ? term(b, G_INSERT_VECTOR_ELT, value->type->low, 0, whole, lane, position)
                           : term(b, G_EXTRACT_VECTOR_ELT, value->type->low, 0, whole, position, 0));
}

/* Builds a shuffle lane by lane. This serves a source or result of one lane, since G_SHUFFLE_VECTOR takes and
 * gives only vectors. */
static Register shuffle_by_lanes(Translator *t, const IrType *type, Register first, Register second,
                                 const int32_t *mask)
{
    Builder *b = &t->builder;
    Type element = type->element->low, index = index_type(t, module_pointer_type(t->module));
    int32_t count = (int32_t)type_lanes(type_of(b, first));
    Value *lanes = ARENA_ARRAY(t->scratch, Value, type->number);
    if (!lanes)
        return NO_REGISTER;
    for (uint64_t i = 0; i < type->number; i++) {
        Value source = mask[i] < count ? first : second;
        if (mask[i] < 0)
            lanes[i] = undefined(b, element);
        else
            lanes[i] = count == 1 ? source
                                  : term(b, G_EXTRACT_VECTOR_ELT, element, 0, source,
                                         constant(b, index, mask[i] % count), 0);
    }
    return build_merge(b, type->low, lanes, type->number);
}

Register build_shuffle(Translator *t, const IrType *type, Register first, Register second,
                       const int32_t *mask)
{
    if (!type_is_vector(type->low) || !type_is_vector(type_of(&t->builder, first)))
        return shuffle_by_lanes(t, type, first, second, mask);
    Instruction *shuffle = build_instruction(&t->builder, G_SHUFFLE_VECTOR, 4);
    Register result = add_result(t->function, shuffle, type->low);
    add_use(t->function, shuffle, first);
    add_use(t->function, shuffle, second);
    add_operand(t->function, shuffle,
                (Operand){.kind = OPERAND_SHUFFLE_MASK, .offset = (int64_t)type->number, .mask = mask});
    return result;
}

/* A short result from long vectors: only the chosen lanes are extracted. */
static Register pick_lanes(Translator *t, const IrValue *shuffle, const int32_t *mask)
{
    Register lanes[MOST_PARTS_COPIED] = {0};
    uint32_t given = (uint32_t)shuffle->operands[0]->type->number;
    for (uint64_t i = 0; i < shuffle->type->number; i++) {
        if (mask[i] < 0)
            lanes[i] = build_undefined(&t->builder, shuffle->type->element->low);
        else
            extract_parts(t, shuffle->operands[(uint32_t)mask[i] / given], (uint32_t)mask[i] % given, 1,
                          &lanes[i]);
    }
    return has_failed(t) ? NO_REGISTER
                         : build_merge(&t->builder, shuffle->type->low, lanes, shuffle->type->number);
}

static NEVER_INLINE Register translate_shuffle(Translator *t, const IrValue *shuffle)
{
    const IrValue *lanes = shuffle->operands[2];
    int32_t *mask = ARENA_ARRAY(&t->function->arena, int32_t, shuffle->type->number);
    if (!mask)
        return NO_REGISTER;
    for (uint64_t i = 0; i < shuffle->type->number; i++) {
        const IrValue *lane =
            lanes->operand_count ? lanes->operands[lanes->opcode == IR_SPLAT ? 0 : i] : lanes;
        if (lane->opcode == IR_UNDEF)
            mask[i] = -1;
        else
            mask[i] = lane->opcode == IR_ZERO ? 0 : (int32_t)lane->bits.word;
    }
    if (has_many_parts(shuffle->operands[0]->type) && !has_many_parts(shuffle->type))
        return pick_lanes(t, shuffle, mask);
    Register first = register_of(t, shuffle->operands[0]);
    Register second = register_of(t, shuffle->operands[1]);
    return build_shuffle(t, shuffle->type, first, second, mask);
}

uint32_t first_leaf_of_member(const IrValue *value)
{
    const IrType *type = value->operands[0]->type;
    uint64_t first = 0;
    for (uint32_t i = value->opcode == IR_INSERTVALUE ? 2 : 1; i < value->operand_count; i++) {
        uint64_t index = wide_word(value->operands[i]->bits, 0);
        first += type->kind == TYPE_STRUCT ? type->first_leaves[index] : index * type->element->leaf_count;
        type = ir_member_type(type, index);
    }
    return (uint32_t)first;
}

/* Translates an extractvalue or an insertvalue, which only rearranges the list of registers. */
static NEVER_INLINE void translate_member(Translator *t, const IrValue *value, Register *results)
{
    bool inserts = value->opcode == IR_INSERTVALUE;
    uint32_t first = first_leaf_of_member(value);
    if (!inserts && has_many_parts(value->operands[0]->type)) {
        extract_parts(t, value->operands[0], first, value->type->leaf_count, results);
        return;
    }
    const Register *whole = leaves_of(t, value->operands[0]);
    const Register *member = inserts ? leaves_of(t, value->operands[1]) : whole;
    if (!whole || !member)
        return;
    memcpy(results, whole + (inserts ? 0 : first), value->type->leaf_count * sizeof *results);
    if (inserts)
        memcpy(results + first, member, value->operands[1]->type->leaf_count * sizeof *results);
}

static NEVER_INLINE void translate_freeze(Translator *t, const IrValue *freeze, Register *results)
{
    const Register *leaves = leaves_of(t, freeze->operands[0]);
    for (uint32_t i = 0; leaves && i < freeze->type->leaf_count; i++)
        results[i] = build_unary(&t->builder, G_FREEZE, freeze->type->leaves[i].type->low, leaves[i]);
}

void translate_operation(Translator *t, const IrValue *value, Register *results)
{
    switch (value->opcode) {
    case IR_ARITHMETIC: *results = build_plain(t, value, value->operation, 0); break;
    case IR_CAST: *results = translate_cast(t, value); break;
    case IR_COMPARE: *results = translate_compare(t, value); break;
    case IR_SELECT: translate_select(t, value, results); break;
    case IR_GETELEMENTPTR: *results = translate_getelementptr(t, value); break;
    case IR_EXTRACTELEMENT:
    case IR_INSERTELEMENT: *results = translate_lane(t, value); break;
    case IR_SHUFFLEVECTOR: *results = translate_shuffle(t, value); break;
    case IR_FREEZE: translate_freeze(t, value, results); break;
    default: translate_member(t, value, results); break;
    }
}
