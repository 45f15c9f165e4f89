/* The type rules of each instruction. What passes here is safe to translate. */
#include "ir/ir.h"

typedef struct Check {
    IrTypes *types;
    IrValue *value;
    Location location;
} Check;

bool ir_is_integer(const IrValue *value, int64_t *result)
{
    if (value->opcode == IR_INTEGER) {
        *result = sign_extend(wide_word(value->bits, 0), value->bits.bits);
        return true;
    }
    if (value->type->kind != TYPE_VECTOR || value->type->element->kind != TYPE_INTEGER)
        return false;
    *result = 0;
    if (value->opcode != IR_SPLAT && value->opcode != IR_MEMBERS)
        return value->opcode == IR_ZERO;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!ir_is_integer(value->operands[i], result) ||
            !wide_equal(value->operands[i]->bits, value->operands[0]->bits))
            return false;
    return true;
}

bool ir_have_one_type(const IrInterface *a, const IrInterface *b)
{
    bool holds = a->result.type == b->result.type && a->is_variadic == b->is_variadic &&
                 a->fixed_count == b->fixed_count;
    for (uint32_t i = 0; holds && i < a->fixed_count; i++)
        holds = a->parameters[i].type == b->parameters[i].type;
    return holds;
}

const IrValue *ir_next_variable_index(IrIndexWalk *walk, uint64_t *stride)
{
    while (++walk->position < walk->value->operand_count) {
        const IrValue *index = walk->value->operands[walk->position];
        int64_t number = 0;
        bool is_known = ir_is_integer(index, &number);
        if (walk->position > 1 && walk->type->kind == TYPE_STRUCT) {
            walk->offset += walk->type->offsets[number];
            walk->type = walk->type->fields[number];
            continue;
        }
        walk->type = walk->position > 1 ? walk->type->element : walk->type;
        *stride = walk->type->size;
        if (is_known)
            walk->offset += (uint64_t)number * *stride;
        else if (*stride)
            return index;
    }
    return NULL;
}

static IrType *operand_type(const Check *check, uint32_t position)
{
    return check->value->operands[position]->type;
}

static bool refuse(const Check *check, const char *message)
{
    return fail(check->types->module->context, check->location, "%s", message);
}

static bool require(const Check *check, bool holds, uint32_t position, const char *wanted)
{
    return holds ||
           fail(check->types->module->context, check->location, "expected %s, but an operand has type %s",
                wanted, ir_type_name(check->types, operand_type(check, position)));
}

static bool require_type(const Check *check, uint32_t position, const IrType *type)
{
    return operand_type(check, position) == type ||
           require(check, false, position, ir_type_name(check->types, type));
}

static bool require_kind(const Check *check, uint32_t position, IrTypeKind kind)
{
    static const char *const names[] = {[TYPE_LABEL] = "a label",
                                        [TYPE_INTEGER] = "an integer",
                                        [TYPE_POINTER] = "a pointer",
                                        [TYPE_VECTOR] = "a vector"};
    return require(check, operand_type(check, position)->kind == kind, position, names[kind]);
}

static bool require_lanes(const Check *check, uint32_t position, IrTypeKind kind)
{
    static const char *const names[] = {
        [TYPE_INTEGER] = "integers", [TYPE_FLOAT] = "floating-point numbers", [TYPE_POINTER] = "pointers"};
    return require(check, ir_lane_type(operand_type(check, position))->kind == kind, position, names[kind]);
}

static bool require_count(const Check *check, uint32_t fewest, uint32_t most)
{
    uint32_t count = check->value->operand_count;
    return (count >= fewest && count <= most) || refuse(check, "wrong number of operands");
}

static bool gives(const Check *check, IrType *type)
{
    check->value->type = type;
    return true;
}

/* ---- Operations ---- */

static bool check_arithmetic(const Check *check)
{
    Opcode operation = check->value->operation;
    uint32_t count = operation == G_FNEG ? 1 : 2;
    return require_count(check, count, count) &&
           require_lanes(check, 0, opcode_is(operation, FLOATING) ? TYPE_FLOAT : TYPE_INTEGER) &&
           require_type(check, count - 1, operand_type(check, 0)) && gives(check, operand_type(check, 0));
}

static bool is_valid_bitcast(const IrTypes *types, const IrType *from, const IrType *to)
{
    if (from->kind < TYPE_INTEGER || to->kind < TYPE_INTEGER || ir_is_aggregate(from) || ir_is_aggregate(to))
        return false;
    bool has_pointers = ir_lane_type(from)->kind == TYPE_POINTER || ir_lane_type(to)->kind == TYPE_POINTER;
    return ir_type_bits(types, from) == ir_type_bits(types, to) &&
           (!has_pointers || ir_lane_type(from) == ir_lane_type(to));
}

static bool is_valid_cast(const IrTypes *types, Opcode operation, const IrType *from, const IrType *to)
{
    // clang-format off
    static const struct { Opcode operation; IrTypeKind from, to; int growth; } casts[] = {
        {G_ZEXT,           TYPE_INTEGER, TYPE_INTEGER,  1},
        {G_SEXT,           TYPE_INTEGER, TYPE_INTEGER,  1},
        {G_TRUNC,          TYPE_INTEGER, TYPE_INTEGER, -1},
        {G_PTRTOINT,       TYPE_POINTER, TYPE_INTEGER,  0},
        {G_INTTOPTR,       TYPE_INTEGER, TYPE_POINTER,  0},
        {G_ADDRSPACE_CAST, TYPE_POINTER, TYPE_POINTER,  0},
        {G_FPEXT,          TYPE_FLOAT,   TYPE_FLOAT,    1},
        {G_FPTRUNC,        TYPE_FLOAT,   TYPE_FLOAT,   -1},
        {G_FPTOSI,         TYPE_FLOAT,   TYPE_INTEGER,  0},
        {G_FPTOUI,         TYPE_FLOAT,   TYPE_INTEGER,  0},
        {G_SITOFP,         TYPE_INTEGER, TYPE_FLOAT,    0},
        {G_UITOFP,         TYPE_INTEGER, TYPE_FLOAT,    0},
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        if (casts[i].operation != operation)
            continue;
        if (!ir_same_shape(from, to) || ir_lane_type(from)->kind != casts[i].from ||
            ir_lane_type(to)->kind != casts[i].to || from == to)
            return false;
        uint64_t before = ir_type_bits(types, from), after = ir_type_bits(types, to);
        return !casts[i].growth || (casts[i].growth > 0 ? after > before : after < before);
    }
    return is_valid_bitcast(types, from, to);
}

static bool check_cast(const Check *check)
{
    if (!require_count(check, 1, 1))
        return false;
    const IrType *from = operand_type(check, 0), *to = check->value->type;
    return is_valid_cast(check->types, check->value->operation, from, to) ||
           fail(check->types->module->context, check->location, "this cast cannot turn %s into %s",
                ir_type_name(check->types, from), ir_type_name(check->types, to));
}

static bool check_compare(const Check *check)
{
    if (!require_count(check, 2, 2))
        return false;
    IrType *type = operand_type(check, 0);
    IrTypeKind kind = check->value->operation <= FCMP_TRUE       ? TYPE_FLOAT
                      : ir_lane_type(type)->kind == TYPE_POINTER ? TYPE_POINTER
                                                                 : TYPE_INTEGER;
    return require_lanes(check, 0, kind) && require_type(check, 1, type) &&
           gives(check, ir_type_with_element(check->types, type, ir_integer_type(check->types, 1)));
}

static bool check_select(const Check *check)
{
    if (!require_count(check, 3, 3))
        return false;
    IrType *condition = operand_type(check, 0), *type = operand_type(check, 1);
    bool fits = ir_is_boolean(condition) ||
                (ir_is_boolean(ir_lane_type(condition)) && ir_same_shape(condition, type));
    return require(check, fits, 0, "i1, or an i1 for each lane") && require_type(check, 2, type) &&
           gives(check, type);
}

static bool check_element_pointer(const Check *check)
{
    IrValue *value = check->value;
    if (!require_count(check, 1, UINT32_MAX) || !require_lanes(check, 0, TYPE_POINTER) ||
        (value->operand_count > 1 && !ir_lay_out(check->types, value->pointee, check->location)))
        return false;
    IrType *result = operand_type(check, 0);
    const IrType *current = value->pointee;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        const IrType *index = operand_type(check, i);
        if (result->kind != TYPE_VECTOR)
            result = ir_type_with_element(check->types, index, result);
        if (!require_lanes(check, i, TYPE_INTEGER) ||
            !require(check, index->kind != TYPE_VECTOR || ir_same_shape(index, result), i,
                     "vectors of one length"))
            return false;
        if (i == 1)
            continue;
        int64_t field = 0;
        if (current->kind < TYPE_VECTOR)
            return refuse(check, "getelementptr has more indices than its type has levels");
        if (current->kind == TYPE_STRUCT &&
            (!ir_is_integer(value->operands[i], &field) || (uint64_t)field >= current->field_count))
            return refuse(check, "an index into a struct must be a constant that names one of its fields");
        current = ir_member_type(current, (uint64_t)field);
    }
    return gives(check, result);
}

static bool is_valid_mask(const IrValue *mask, uint64_t lanes)
{
    if (mask->opcode == IR_INTEGER)
        return mask->bits.word < lanes;
    if (mask->opcode != IR_MEMBERS && mask->opcode != IR_SPLAT)
        return mask->opcode == IR_ZERO || mask->opcode == IR_UNDEFINED;
    for (uint32_t i = 0; i < mask->operand_count; i++)
        if (!is_valid_mask(mask->operands[i], lanes))
            return false;
    return true;
}

static bool check_shuffle(const Check *check)
{
    if (!require_count(check, 3, 3) || !require_kind(check, 0, TYPE_VECTOR))
        return false;
    const IrType *source = operand_type(check, 0), *mask = operand_type(check, 2);
    bool is_mask = mask->kind == TYPE_VECTOR && mask->element == ir_integer_type(check->types, 32);
    return require_type(check, 1, source) && require(check, is_mask, 2, "a vector of i32") &&
           (is_valid_mask(check->value->operands[2], 2 * source->number) ||
            refuse(check, "a shuffle mask must hold constants that name lanes of the two vectors")) &&
           gives(check, ir_type_with_element(check->types, mask, source->element));
}

static bool check_member(const Check *check)
{
    const IrValue *value = check->value;
    uint32_t first = value->opcode == IR_INSERT_MEMBER ? 2 : 1;
    if (!require_count(check, first + 1, UINT32_MAX))
        return false;
    IrType *type = operand_type(check, 0);
    for (uint32_t i = first; i < value->operand_count; i++) {
        int64_t index;
        if (!ir_is_aggregate(type) || !ir_is_integer(value->operands[i], &index) ||
            (uint64_t)index >= ir_member_count(type))
            return refuse(check, "the indices name no member of the aggregate");
        type = ir_member_type(type, (uint64_t)index);
    }
    return first == 1 ? gives(check, type)
                      : require_type(check, 1, type) && gives(check, operand_type(check, 0));
}

/* ---- Memory ---- */

static bool check_access(const Check *check, uint32_t pointer, IrType *type, Ordering forbidden)
{
    Ordering ordering = check->value->memory.ordering;
    if (!require_kind(check, pointer, TYPE_POINTER) || !ir_lay_out(check->types, type, check->location))
        return false;
    if (!ordering)
        return true;
    bool is_one_way = forbidden != ORDERING_UNORDERED;
    if (ordering == forbidden || (is_one_way && ordering == ORDERING_ACQUIRE_RELEASE))
        return refuse(check, "this instruction cannot have that ordering");
    return (!ir_is_aggregate(type) && type->widest_leaf >= 8 && is_power_of_two(type->widest_leaf)) ||
           refuse(check, "an atomic access must be to a scalar or vector of 1, 2, 4, 8... bytes");
}

static bool check_modify(const Check *check)
{
    Opcode operation = check->value->operation;
    IrType *type = operand_type(check, 1);
    bool fits = operation == G_ATOMICRMW_XCHG ||
                (opcode_is(operation, FLOATING) ? require_lanes(check, 1, TYPE_FLOAT)
                                                : require_kind(check, 1, TYPE_INTEGER));
    return fits && check_access(check, 0, type, ORDERING_UNORDERED) && gives(check, type);
}

static bool check_exchange(const Check *check)
{
    IrType *fields[] = {operand_type(check, 1), ir_integer_type(check->types, 1)};
    Ordering failure = check->value->memory.failure_ordering;
    if (failure == ORDERING_UNORDERED || failure == ORDERING_RELEASE || failure == ORDERING_ACQUIRE_RELEASE)
        return refuse(check, "a failed cmpxchg cannot have that ordering");
    return (fields[0]->kind == TYPE_POINTER || require_kind(check, 1, TYPE_INTEGER)) &&
           require_type(check, 2, fields[0]) && check_access(check, 0, fields[0], ORDERING_UNORDERED) &&
           gives(check, ir_intern_type(check->types,
                                       (IrType){.kind = TYPE_STRUCT, .fields = fields, .field_count = 2}));
}

/* ---- Control ---- */

static bool check_switch(const Check *check)
{
    const IrValue *value = check->value;
    if (!require_kind(check, 0, TYPE_INTEGER))
        return false;
    for (uint32_t i = 2; i < value->operand_count; i += 2)
        if (!require_type(check, i, operand_type(check, 0)) ||
            (value->operands[i]->opcode != IR_INTEGER &&
             !refuse(check, "a case must be an integer constant")))
            return false;
    return true;
}

bool ir_check_value(IrTypes *types, IrValue *value, Location location)
{
    const Check *check = &(Check){types, value, location};
    switch (value->opcode) {
    case IR_ARITHMETIC: return check_arithmetic(check);
    case IR_CAST: return check_cast(check);
    case IR_COMPARE: return check_compare(check);
    case IR_SELECT: return check_select(check);
    case IR_ELEMENT_POINTER: return check_element_pointer(check);
    case IR_EXTRACT_LANE:
        return require_count(check, 2, 2) && require_kind(check, 0, TYPE_VECTOR) &&
               require_kind(check, 1, TYPE_INTEGER) && gives(check, operand_type(check, 0)->element);
    case IR_INSERT_LANE:
        return require_count(check, 3, 3) && require_kind(check, 0, TYPE_VECTOR) &&
               require_type(check, 1, operand_type(check, 0)->element) &&
               require_kind(check, 2, TYPE_INTEGER) && gives(check, operand_type(check, 0));
    case IR_SHUFFLE: return check_shuffle(check);
    case IR_EXTRACT_MEMBER:
    case IR_INSERT_MEMBER: return check_member(check);
    case IR_FREEZE: return require_count(check, 1, 1) && gives(check, operand_type(check, 0));
    case IR_ALLOCA:
        return ir_lay_out(types, value->pointee, location) &&
               (!value->operand_count || require_kind(check, 0, TYPE_INTEGER));
    case IR_LOAD: return check_access(check, 0, value->type, ORDERING_RELEASE);
    case IR_STORE: return check_access(check, 1, operand_type(check, 0), ORDERING_ACQUIRE);
    case IR_MODIFY: return check_modify(check);
    case IR_EXCHANGE: return check_exchange(check);
    case IR_FENCE:
        return value->memory.ordering >= ORDERING_ACQUIRE || refuse(check, "a fence must acquire or release");
    case IR_VA_ARG:
    case IR_INDIRECT_BRANCH: return require_kind(check, 0, TYPE_POINTER);
    case IR_CALL_BRANCH:
        return value->operands[0]->opcode == IR_ASSEMBLY || refuse(check, "callbr must call inline assembly");
    case IR_BRANCH: return value->operand_count == 1 || require_type(check, 0, ir_integer_type(types, 1));
    case IR_SWITCH: return check_switch(check);
    default: return true;
    }
}
